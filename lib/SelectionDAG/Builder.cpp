// The shorthands of SelectionDAG: constants, common operations and memory.

#include "SelectionDAG/Request.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/APFloat.h"

using namespace dagsel;
using llvm::APFloat;
using llvm::APInt;
using llvm::ArrayRef;

APInt SelectionDAG::getConstantBits(SDValue V) const {
  const Node &N = Nodes[V.Id];
  unsigned Bits = N.VT.getScalarSizeInBits();
  if (Bits <= 64)
    return {Bits, N.Payload};
  return {Bits,
          ArrayRef(&Store->WideWords[N.Ops[0].Id], APInt::getNumWords(Bits))};
}

APFloat SelectionDAG::getConstantFPValue(SDValue V) const {
  return {getType(V).getFloatSemantics(), getConstantBits(V)};
}

SDValue SelectionDAG::getConstant(uint64_t Value, MVT VT) {
  unsigned Bits = VT.getScalarSizeInBits();
  if (Bits > 64 || VT.isVector()) [[unlikely]]
    return getConstant(APInt(Bits, Value & lowBits(Bits)), VT);
  return getLeaf(ISD::Constant, VT, Value & lowBits(Bits));
}

SDValue SelectionDAG::getSignedConstant(int64_t Value, MVT VT) {
  unsigned Bits = VT.getScalarSizeInBits();
  if (Bits > 64) [[unlikely]]
    return getConstant(APInt(Bits, Value, /*isSigned=*/true), VT);
  return getConstant(Value, VT);
}

SDValue SelectionDAG::getConstant(const APInt &Value, MVT VT) {
  return getConstantFromBits(Value, VT);
}

SDValue SelectionDAG::getConstantFromBits(const APInt &Bits, MVT VT) {
  unsigned Width = VT.getScalarSizeInBits();
  if (Bits.getBitWidth() != Width)
    return getConstantFromBits(Bits.zextOrTrunc(Width), VT);
  ISD::NodeType Opc = VT.isInteger() ? ISD::Constant : ISD::ConstantFP;
  SDValue Lane = Width <= 64
                     ? getLeaf(Opc, VT.getScalarType(), Bits.getZExtValue())
                     : getWideLeaf(Opc, VT.getScalarType(), Bits);
  return VT.isVector() ? getSplat(VT, Lane) : Lane;
}

SDValue SelectionDAG::getConstantFP(double Value, MVT VT) {
  return getConstantFP(APFloat(Value), VT);
}

SDValue SelectionDAG::getConstantFP(const APFloat &Value, MVT VT) {
  // Converting would quiet a signalling NaN even within one format.
  if (&Value.getSemantics() == &VT.getFloatSemantics())
    return getConstantFromBits(Value.bitcastToAPInt(), VT);
  APFloat Converted = Value;
  bool LosesInfo = false;
  Converted.convert(VT.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                    &LosesInfo);
  return getConstantFromBits(Converted.bitcastToAPInt(), VT);
}

SDValue SelectionDAG::getUNDEF(MVT VT) {
  // The register of an i1 holds 0 or 1, even if it does not matter which.
  if (VT == MVT::i1 && isLegalizing())
    return getConstant(0, VT);
  return getLeaf(ISD::UNDEF, VT, 0);
}

SDValue SelectionDAG::getGlobalAddress(SymbolId Symbol, int32_t Offset) {
  return getLeaf(ISD::GlobalAddress, Layout.PointerVT,
                 uint64_t{static_cast<uint32_t>(Offset)} << 32 | index(Symbol));
}

SDValue SelectionDAG::getLibraryFunction(llvm::StringRef Name) {
  SDValue Address = getExternalSymbol(Name);
  if (!Info.LibraryAvoidsPLT)
    return Address;
  const Symbol &Callee = getModule()[(*this)[Address].getSymbol()];
  return Callee.IsDSOLocal && !Callee.IsFar
             ? Address
             : getNode(ISD::OPAQUE, getPointerType(), Address);
}

SDValue SelectionDAG::getExternalSymbol(llvm::StringRef FunctionName) {
  return getGlobalAddress(TheModule->getOrDeclareFunction(FunctionName));
}

SDValue SelectionDAG::getFrameIndex(uint32_t Object) {
  return getLeaf(ISD::FrameIndex, Layout.PointerVT, Object);
}

SDValue SelectionDAG::getSetCC(SDValue A, SDValue B, ISD::CondCode CC, MVT VT) {
  if (!VT)
    VT = getType(A).changeElementType(MVT::i1);
  return answer({ISD::SETCC, VT, {A, B}, CC}).First;
}

SDValue SelectionDAG::getSelect(SDValue Cond, SDValue IfTrue, SDValue IfFalse) {
  return getNode(getType(Cond).isVector() ? ISD::VSELECT : ISD::SELECT,
                 getType(IfTrue), Cond, IfTrue, IfFalse);
}

SDValue SelectionDAG::getNOT(SDValue V) {
  return getNodeWithImm(ISD::XOR, V, -1);
}

SDValue SelectionDAG::getNegative(SDValue V) {
  MVT VT = getType(V);
  return getNode(ISD::SUB, VT, getConstant(0, VT), V);
}

SDValue SelectionDAG::getNodeWithImm(ISD::NodeType Opc, SDValue A,
                                     int64_t Imm) {
  MVT VT = getType(A);
  return getNode(Opc, VT, A, getSignedConstant(Imm, VT));
}

SDValue SelectionDAG::getBitcast(MVT VT, SDValue V) {
  return getType(V) == VT ? V : getNode(ISD::BITCAST, VT, V);
}

static SDValue resize(SelectionDAG &DAG, ISD::NodeType Extend, SDValue V,
                      MVT VT) {
  unsigned From = DAG.getType(V).getScalarSizeInBits();
  unsigned To = VT.getScalarSizeInBits();
  return From == To ? V
                    : DAG.getNode(From < To ? Extend : ISD::TRUNCATE, VT, V);
}

SDValue SelectionDAG::getZExtOrTrunc(SDValue V, MVT VT) {
  return resize(*this, ISD::ZERO_EXTEND, V, VT);
}

SDValue SelectionDAG::getSExtOrTrunc(SDValue V, MVT VT) {
  return resize(*this, ISD::SIGN_EXTEND, V, VT);
}

SDValue SelectionDAG::getAnyExtOrTrunc(SDValue V, MVT VT) {
  return resize(*this, ISD::ANY_EXTEND, V, VT);
}

SDValue SelectionDAG::getZeroExtendInReg(SDValue V, MVT From) {
  MVT VT = getType(V);
  unsigned Bits = From.getScalarSizeInBits();
  SDValue Mask =
      Bits <= 64
          ? getConstant(lowBits(Bits), VT)
          : getConstant(APInt::getLowBitsSet(VT.getScalarSizeInBits(), Bits),
                        VT);
  return getNode(ISD::AND, VT, V, Mask);
}

SDValue SelectionDAG::getSignExtendInReg(SDValue V, MVT From) {
  if (From.getScalarSizeInBits() == getType(V).getScalarSizeInBits())
    return V;
  return getNode(ISD::SIGN_EXTEND_INREG, getType(V), ArrayRef(V),
                 From.getScalarType().raw());
}

SDValue SelectionDAG::getSplat(MVT VT, SDValue Lane) {
  SmallList<SDValue, 64> Lanes(VT.getNumLanes(), Lane);
  return getBuildVector(VT, {Lanes.data(), Lanes.size()});
}

SDValue SelectionDAG::getExtractVectorElt(SDValue Vector, unsigned Lane) {
  return getNode(ISD::EXTRACT_VECTOR_ELT, getType(Vector).getScalarType(),
                 Vector, getConstant(Lane, Layout.PointerVT));
}

SDValue SelectionDAG::getLoad(MVT VT, SDValue Address, MemOperand Mem) {
  Mem.MemVT = VT;
  return answer({ISD::LOAD, VT, Address, Mem.pack()}).First;
}

SDValue SelectionDAG::getExtLoad(ISD::NodeType Opc, MVT VT, SDValue Address,
                                 MVT MemVT, MemOperand Mem) {
  Mem.MemVT = MemVT;
  return getNode(VT == MemVT ? ISD::LOAD : Opc, VT, ArrayRef(Address),
                 Mem.pack());
}

void SelectionDAG::getStore(SDValue Value, SDValue Address, MemOperand Mem) {
  Mem.MemVT = getType(Value);
  answer({ISD::STORE, MVT::Other, {Value, Address}, Mem.pack()});
}

void SelectionDAG::getTruncStore(SDValue Value, SDValue Address, MVT MemVT,
                                 MemOperand Mem) {
  Mem.MemVT = MemVT;
  getNode(getType(Value) == MemVT ? ISD::STORE : ISD::TRUNCSTORE, MVT::Other,
          std::array{Value, Address}, Mem.pack());
}

SDValue SelectionDAG::getTokenFactor(ArrayRef<SDValue> Chains) {
  if (!Folding)
    return appendNode({ISD::TokenFactor, MVT::Other, Chains}, InsertBlock);

  // A chain adds nothing if it is the start of the block, is listed twice, or
  // is what another of them continues from.
  SmallList<SDValue, 16> Needed, Implied{SDValue()};
  for (SDValue Each : Chains) {
    const Node &N = Nodes[Each.Id];
    if (N.HasChain)
      Implied.push_back(N.getChain());
    else
      Implied.insert(Implied.end(), operands(N).begin(), operands(N).end());
  }
  std::ranges::sort(Implied);
  for (SDValue Each : Chains)
    if (!std::ranges::binary_search(Implied, Each))
      Needed.push_back(Each);
  std::ranges::sort(Needed);
  Needed.erase(std::unique(Needed.begin(), Needed.end()), Needed.end());

  if (Needed.size() < 2)
    return Chain = Needed.empty() ? SDValue() : Needed.front();
  return appendNode(
      {ISD::TokenFactor, MVT::Other, {Needed.data(), Needed.size()}},
      InsertBlock);
}

uint32_t SelectionDAG::addFrameObject(const FrameObject &Object) {
  Frame.push_back(Object);
  if (Info.KnownStackAlign != 0 && Object.Role == FrameObject::IncomingArgument)
    Frame.back().Log2Align = std::min<uint8_t>(
        Object.Log2Align, std::countr_zero(Info.KnownStackAlign));
  return Frame.size() - 1;
}

SDValue SelectionDAG::createStackTemporary(uint64_t Size, uint64_t Align) {
  return getFrameIndex(addFrameObject(
      {.Size = Size,
       .Log2Align = static_cast<uint8_t>(std::countr_zero(Align))}));
}
