// The scalar operations that X86Actions.td calls `Custom`.

#include "X86Lowering.h"
#include "X86.h"
#include "X86VectorLowering.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace dagsel;
using llvm::ArrayRef;

namespace {

SDValue getFrameAddress(SelectionDAG &DAG, uint64_t Depth) {
  return followFrameChain(DAG, DAG.getNode(X86ISD::FRAME_POINTER, MVT::i64),
                          Depth);
}

SDValue getReturnAddress(SelectionDAG &DAG, uint64_t Depth) {
  if (Depth != 0)
    return loadField(DAG, getFrameAddress(DAG, Depth), 8, MVT::i64);
  uint32_t Slot = DAG.addFrameObject({.Size = 8,
                                      .Offset = -8,
                                      .Log2Align = 3,
                                      .Role = FrameObject::IncomingArgument});
  return loadField(DAG, DAG.getFrameIndex(Slot), 0, MVT::i64);
}

/// No value for an operation that takes a compare-and-swap loop.
SDValue lowerAtomicUpdate(SelectionDAG &DAG, const NodeDesc &Desc) {
  switch (MemOperand::unpack(Desc.Payload).Operation) {
  case AtomicOperation::Swap:
    return DAG.getNode(X86ISD::EXCHANGE, Desc.VT, Desc.Ops);
  case AtomicOperation::Add:
    return DAG.getNode(X86ISD::EXCHANGE_ADD, Desc.VT, Desc.Ops);
  case AtomicOperation::Sub:
    return DAG.getNode(X86ISD::EXCHANGE_ADD, Desc.VT,
                       DAG.getNegative(Desc.Ops[0]), Desc.Ops[1]);
  default:
    return {};
  }
}

/// The x87 unit and SSE each have a mode of their own. Like the C library, this
/// sets both and reads the first.
SDValue lowerRounding(SelectionDAG &DAG, const NodeDesc &Desc) {
  static constexpr uint8_t Codes[] = {3, 0, 2, 1};
  constexpr RoundingField OfX87{10, 2, Codes}, OfSSE{13, 2, Codes};
  SDValue Slot = DAG.createStackTemporary(4, 4);
  auto Read = [&](ISD::NodeType Store, MVT VT) {
    DAG.getNode(Store, MVT::Other, Slot);
    return loadField(DAG, Slot, 0, VT);
  };
  auto Write = [&](ISD::NodeType Load, SDValue Register) {
    storeField(DAG, Slot, 0, Register);
    return DAG.getNode(Load, MVT::Other, Slot);
  };
  SDValue Control = Read(X86ISD::FNSTCW, MVT::i16);
  if (Desc.Opc == ISD::GET_ROUNDING)
    return OfX87.extract(DAG, Control);
  Write(X86ISD::FLDCW, OfX87.insert(DAG, Control, Desc.Ops[0]));
  Control = Read(X86ISD::STMXCSR, MVT::i32);
  return Write(X86ISD::LDMXCSR, OfSSE.insert(DAG, Control, Desc.Ops[0]));
}

} // namespace

SDValue X86Lowering::lowerThreadLocal(SelectionDAG &DAG,
                                      SymbolId Variable) const {
  TLSModel Model = chooseTLSModel(DAG, Variable, IsPIC);
  SDValue Name = DAG.getGlobalAddress(Variable);
  if (Model == TLSModel::LocalExec)
    return DAG.getNode(X86ISD::TLS_LOCAL_EXEC, MVT::i64, Name);
  if (Model == TLSModel::InitialExec)
    return DAG.getNode(X86ISD::TLS_INITIAL_EXEC, MVT::i64, Name);
  return DAG.getNode(DAG.Info.LibraryAvoidsPLT ? X86ISD::TLS_THROUGH_GOT
                                               : X86ISD::TLS_GENERAL_DYNAMIC,
                     MVT::i64, Name, DAG.getExternalSymbol("__tls_get_addr"));
}

std::optional<ValuePair>
X86Lowering::lowerOperation(SelectionDAG &DAG, const NodeDesc &Desc) const {
  MVT OperandVT = Desc.Ops.empty() ? MVT() : DAG.getType(Desc.Ops[0]);
  if (Desc.VT.isVector() || OperandVT.isVector())
    return lowerX86VectorOperation(*this, DAG, Desc);

  switch (Desc.Opc) {
  case ISD::FRAMEADDR:
    return {{getFrameAddress(DAG, Desc.Payload)}};
  case ISD::RETURNADDR:
    return {{getReturnAddress(DAG, Desc.Payload)}};
  case ISD::TLS_ADDRESS:
    return {{lowerThreadLocal(DAG, static_cast<SymbolId>(Desc.Payload))}};
  case ISD::GET_ROUNDING:
  case ISD::SET_ROUNDING:
    return {{lowerRounding(DAG, Desc)}};
  case ISD::VAARG:
    return {{lowerVAArg(DAG, Desc.Ops[0], Desc.VT)}};
  case ISD::VACOPY:
    lowerVACopy(DAG, Desc.Ops[0], Desc.Ops[1]);
    return {{DAG.getChain()}};
  case ISD::ATOMIC_CMP_SWAP:
    return swapPairIfEqual(DAG, Desc, X86ISD::EXCHANGE_PAIR, X86ISD::PAIR);
  case ISD::ATOMIC_LOAD:
    return {{DAG.getBitcast(
        MVT::i128, DAG.getNode(X86ISD::LOAD_PAIR, MVT::v2i64, Desc.Ops))}};
  case ISD::ATOMIC_RMW:
    if (SDValue Old = lowerAtomicUpdate(DAG, Desc))
      return {{Old}};
    return std::nullopt;
  default:
    if (Desc.VT == MVT::f80 || OperandVT == MVT::f80)
      return {{lowerLongDouble(DAG, Desc)}};
    return std::nullopt;
  }
}

PlatformABI X86Lowering::getPlatformABI() const {
  using namespace llvm::ELF;
  return {.Name = "sysv",
          .PropertyType = GNU_PROPERTY_X86_FEATURE_1_AND,
          .BranchTargetsBit = GNU_PROPERTY_X86_FEATURE_1_IBT,
          .ShadowStackBit = GNU_PROPERTY_X86_FEATURE_1_SHSTK,
          .HasGuardInThreadBlock = IsLinux,
          .Nop = "\x90",
          .EntryHook = "__fentry__",
          .HasLargeSections = true,
          .FloatRefusal =
              getFeatures() & (X86::FeatureSSE2 | X86::FeatureSoftFloat)
                  ? ""
                  : "floats without the feature 'sse2' need 'soft-float'"};
}

/// As LLVM numbers them.
static constexpr unsigned SpaceOfGS = 256, SpaceOfFS = 257;

bool X86Lowering::isSegment(unsigned AddressSpace) const {
  return AddressSpace == SpaceOfGS || AddressSpace == SpaceOfFS;
}

SDValue X86Lowering::getSegmentAddress(SelectionDAG &DAG, unsigned AddressSpace,
                                       SDValue Offset) const {
  return DAG.getNode(X86ISD::IN_SEGMENT, MVT::i64, llvm::ArrayRef(Offset),
                     AddressSpace == SpaceOfGS ? X86::SegmentGS
                                               : X86::SegmentFS);
}

unsigned X86Lowering::findGuardSegment(llvm::StringRef Register,
                                       bool IsKernel) const {
  if (Register.empty())
    return IsKernel ? SpaceOfGS : SpaceOfFS;
  return Register == "gs" ? SpaceOfGS : Register == "fs" ? SpaceOfFS : 0;
}

SDValue X86Lowering::loadStackGuard(SelectionDAG &DAG) const {
  return IsLinux ? DAG.getNode(X86ISD::STACK_GUARD, MVT::i64)
                 : TargetLowering::loadStackGuard(DAG);
}

SDValue X86Lowering::combineNode(SelectionDAG &DAG,
                                 const NodeDesc &Desc) const {
  return combineX86VectorNode(*this, DAG, Desc);
}

std::optional<SDValue>
X86Lowering::buildIntrinsic(SelectionDAG &DAG, llvm::StringRef Name, MVT VT,
                            ArrayRef<SDValue> Args) const {
  if (Name == "llvm.x86.rdtsc")
    return DAG.getNode(ISD::READCYCLECOUNTER, VT);
  if (Name == "llvm.x86.xgetbv")
    return DAG.getNode(X86ISD::XGETBV, VT, Args);
  return buildX86VectorIntrinsic(DAG, Name, VT, Args);
}

/// (carry, a, b) gives the new carry and the sum or the difference.
std::optional<ValuePair>
X86Lowering::buildIntrinsicPair(SelectionDAG &DAG, llvm::StringRef Name,
                                ArrayRef<SDValue> Args) const {
  bool Adds = Name.starts_with("llvm.x86.addcarry.");
  if (!Adds && !Name.starts_with("llvm.x86.subborrow."))
    return std::nullopt;
  MVT VT = DAG.getType(Args[1]);
  auto Step = [&](SDValue A, SDValue B) {
    return DAG.getNode(
        {Adds ? ISD::UADDO : ISD::USUBO, VT, {A, B}, 0, MVT::i1});
  };
  SDValue CarryIn =
      DAG.getSetCC(Args[0], DAG.getConstant(0, MVT::i8), ISD::SETNE);
  auto [Partial, FirstCarry] = Step(Args[1], Args[2]);
  auto [Result, SecondCarry] = Step(Partial, DAG.getZExtOrTrunc(CarryIn, VT));
  SDValue Carry = DAG.getNode(ISD::OR, MVT::i1, FirstCarry, SecondCarry);
  return {{DAG.getZExtOrTrunc(Carry, MVT::i8), Result}};
}

void X86Lowering::computeKnownBitsForTargetNode(const SelectionDAG &DAG,
                                                SDValue V,
                                                llvm::KnownBits &Known,
                                                unsigned Depth) const {
  computeKnownBitsForX86VectorNode(DAG, V, Known, Depth);
}

unsigned X86Lowering::computeNumSignBitsForTargetNode(const SelectionDAG &DAG,
                                                      SDValue V,
                                                      unsigned Depth) const {
  return computeNumSignBitsForX86VectorNode(DAG, V, Depth);
}
