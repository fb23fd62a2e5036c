#include "RISCVLowering.h"

#include "RISCV.h"
#include "dagsel/Module/Module.h"

using namespace dagsel;
using llvm::MutableArrayRef;

/// Linux completes such an access in its trap handler, but far too slowly.
bool RISCVLowering::trapsOnMisalignedAccess() const {
  return !hasFeatures(RISCV::FeatureFastMisaligned);
}

MVT RISCVLowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                  bool IsResult) const {
  if (Arg.VT == MVT::f16)
    return MVT::f32;
  if (Arg.VT.isScalarInteger() && Arg.VT.getSizeInBits() < 64 &&
      (Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)))
    return MVT::i64;
  return LoadStoreLowering::getPassingType(Arg, Sig, IsResult);
}

/// An i32 with no attribute goes out sign-extended, as C wants it, but is not
/// trusted to come in so.
static void widenWords(MutableArrayRef<ArgPart> Parts) {
  for (ArgPart &Part : Parts)
    if (Part.VT == MVT::i32)
      Part.VT = MVT::i64;
}

ArgumentUsage
RISCVLowering::layOutArguments(const Signature &Sig,
                               MutableArrayRef<ArgPart> Parts) const {
  ArgumentUsage Used = LoadStoreLowering::layOutArguments(Sig, Parts);
  widenWords(Parts);
  return Used;
}

bool RISCVLowering::layOutResults(const Signature &Sig,
                                  MutableArrayRef<ArgPart> Parts) const {
  widenWords(Parts);
  return LoadStoreLowering::layOutResults(Sig, Parts);
}

SDValue RISCVLowering::lowerThreadLocal(SelectionDAG &DAG,
                                        SymbolId Variable) const {
  TLSModel Model = getTLSModel(DAG, Variable);
  SDValue Name = DAG.getGlobalAddress(Variable);
  if (Model == TLSModel::LocalExec)
    return DAG.getNode(RISCVISD::TLS_LOCAL_EXEC, MVT::i64, Name);
  if (Model == TLSModel::InitialExec)
    return DAG.getNode(RISCVISD::TLS_INITIAL_EXEC, MVT::i64, Name);
  ArgInfo Pointer{MVT::i64};
  SDValue Address;
  DAG.getCall(DAG.getExternalSymbol("__tls_get_addr"),
              DAG.getNode(RISCVISD::TLS_INDEX, MVT::i64, Name),
              {Pointer, Pointer}, Address);
  return Address;
}

/// A byte or a half is swapped within the aligned word that holds it.
static ValuePair lowerCompareAndSwap(SelectionDAG &DAG, const NodeDesc &Desc) {
  MVT MemVT = MemOperand::unpack(Desc.Payload).MemVT;
  SDValue Address = Desc.Ops[0], Expected = Desc.Ops[1];
  if (!MemVT || MemVT == Desc.VT) {
    SDValue Old = DAG.getNode(RISCVISD::CMP_SWAP, Desc.VT, Desc.Ops);
    return {Old, DAG.getSetCC(Old, Expected, ISD::SETEQ)};
  }
  SDValue Byte = DAG.getNodeWithImm(ISD::AND, Address, 3);
  SDValue Shift =
      DAG.getZExtOrTrunc(DAG.getNodeWithImm(ISD::SHL, Byte, 3), MVT::i32);
  auto Place = [&](SDValue V) {
    return DAG.getNode(ISD::SHL, MVT::i32, DAG.getZeroExtendInReg(V, MemVT),
                       Shift);
  };
  Expected = Place(Expected);
  SDValue New = Place(Desc.Ops[2]);
  SDValue Mask = Place(DAG.getAllOnesConstant(MVT::i32));
  SDValue Word = DAG.getNode(
      RISCVISD::MASKED_CMP_SWAP, MVT::i32,
      {DAG.getNodeWithImm(ISD::AND, Address, -4), Expected, New, Mask});
  SDValue Old = DAG.getNode(ISD::AND, MVT::i32, Word, Mask);
  return {DAG.getNode(ISD::SRL, MVT::i32, Old, Shift),
          DAG.getSetCC(Old, Expected, ISD::SETEQ)};
}

/// Nothing for an update that takes a loop around a compare-and-swap.
static std::optional<ValuePair> lowerAtomicAccess(SelectionDAG &DAG,
                                                  NodeDesc Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  MVT VT = Desc.Opc == ISD::ATOMIC_STORE ? DAG.getType(Desc.Ops[0]) : Desc.VT;
  if (!Mem.MemVT)
    Mem.MemVT = VT;
  std::array<SDValue, 2> Negated;
  if (Desc.Opc == ISD::ATOMIC_RMW) {
    if (Mem.MemVT != VT || Mem.Operation == AtomicOperation::Nand)
      return std::nullopt;
    if (Mem.Operation == AtomicOperation::Sub) {
      Mem.Operation = AtomicOperation::Add;
      Desc.Ops = Negated = {DAG.getNegative(Desc.Ops[0]), Desc.Ops[1]};
    }
  }
  Desc.Payload = Mem.pack();
  return DAG.getRawNode(Desc);
}

std::optional<ValuePair>
RISCVLowering::lowerOperation(SelectionDAG &DAG, const NodeDesc &Desc) const {
  switch (Desc.Opc) {
  case ISD::TLS_ADDRESS:
    return {{lowerThreadLocal(DAG, static_cast<SymbolId>(Desc.Payload))}};
  case ISD::ATOMIC_CMP_SWAP:
    return lowerCompareAndSwap(DAG, Desc);
  case ISD::ATOMIC_LOAD:
  case ISD::ATOMIC_STORE:
  case ISD::ATOMIC_RMW:
    return lowerAtomicAccess(DAG, Desc);
  default:
    return LoadStoreLowering::lowerOperation(DAG, Desc);
  }
}
