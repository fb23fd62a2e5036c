// The scalar operations that X86Actions.td calls `Custom`.

#include "X86Lowering.h"
#include "X86.h"
#include "X86VectorLowering.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"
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

/// An update whose old value is not needed whole, or no value.
SDValue lowerLockedUpdate(SelectionDAG &DAG, const NodeDesc &Desc) {
  using enum AtomicOperation;
  struct Form {
    AtomicOperation Operation;
    ISD::NodeType Whole, OneBit = ISD::UNDEF;
  };
  static constexpr std::array<Form, 5> Forms{
      {{Add, X86ISD::LOCKADD},
       {Sub, X86ISD::LOCKSUB},
       {Or, X86ISD::LOCKOR, X86ISD::LOCKBTS},
       {And, X86ISD::LOCKAND, X86ISD::LOCKBTR},
       {Xor, X86ISD::LOCKXOR, X86ISD::LOCKBTC}}};
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  const auto *Own = std::ranges::find(Forms, Mem.Operation, &Form::Operation);
  if (Own == Forms.end() || Mem.ResultUse == AtomicUse::All)
    return {};
  if (Mem.ResultUse == AtomicUse::None) {
    DAG.getNode(Own->Whole, MVT::Other, Desc.Ops);
    return DAG.getUNDEF(Desc.VT);
  }
  std::optional<uint64_t> Operand = DAG.getConstantValue(Desc.Ops[0]);
  if (!Operand || Own->OneBit == ISD::UNDEF || Desc.VT == MVT::i8)
    return {};
  uint64_t Changed = Mem.Operation == And
                         ? ~*Operand & lowBits(Desc.VT.getSizeInBits())
                         : *Operand;
  if (!std::has_single_bit(Changed))
    return {};
  int Bit = std::countr_zero(Changed);
  SDValue Old = DAG.getNode(Own->OneBit, MVT::i1, DAG.getConstant(Bit, Desc.VT),
                            Desc.Ops[1]);
  return DAG.getNodeWithImm(ISD::SHL, DAG.getZExtOrTrunc(Old, Desc.VT), Bit);
}

/// No value for an operation that takes a compare-and-swap loop.
SDValue lowerAtomicUpdate(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (SDValue Old = lowerLockedUpdate(DAG, Desc))
    return Old;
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

/// (mul X, 24) -> (shl (mul X, 3), 3). That is an LEA and the scale of an
/// index, which take one cycle in place of three.
[[gnu::noinline]] SDValue splitFactor(SelectionDAG &DAG, const NodeDesc &Desc) {
  uint64_t Factor = DAG.getConstantValue(Desc.Ops[1]).value_or(0);
  int Log2Scale = std::countr_zero(Factor);
  if (Desc.VT != MVT::i64 || DAG.Info.OptimizeForSize || Log2Scale < 1 ||
      Log2Scale > 3)
    return {};
  uint64_t Odd = Factor >> Log2Scale;
  if (Odd != 3 && Odd != 5 && Odd != 9)
    return {};
  return DAG.getNodeWithImm(
      ISD::SHL, DAG.getNodeWithImm(ISD::MUL, Desc.Ops[0], Odd), Log2Scale);
}

/// A choice between two float constants is one between their bits, which needs
/// no branch. After a comparison of that type, a mask does it better.
[[gnu::noinline]] SDValue chooseBits(SelectionDAG &DAG, const NodeDesc &Desc) {
  const Node &Cond = DAG[Desc.Ops[0]];
  if (DAG.getOpcode(Desc.Ops[1]) != ISD::ConstantFP ||
      DAG.getOpcode(Desc.Ops[2]) != ISD::ConstantFP ||
      (Cond.Opc == ISD::SETCC && DAG.getType(Cond.Ops[0]) == Desc.VT))
    return {};
  MVT Bits = Desc.VT == MVT::f32 ? MVT::i32 : MVT::i64;
  return DAG.getBitcast(Desc.VT,
                        DAG.getNode(ISD::SELECT, Bits, Desc.Ops[0],
                                    DAG.getBitcast(Bits, Desc.Ops[1]),
                                    DAG.getBitcast(Bits, Desc.Ops[2])));
}

/// The flags have the parity of a byte.
SDValue lowerParity(SelectionDAG &DAG, SDValue V) {
  MVT VT = DAG.getType(V);
  for (unsigned Half = VT.getSizeInBits() / 2; Half >= 8; Half /= 2) {
    MVT Narrow = Half == 8 ? MVT::i8 : MVT::i32;
    SDValue High =
        DAG.getAnyExtOrTrunc(DAG.getNodeWithImm(ISD::SRL, V, Half), Narrow);
    V = DAG.getNode(ISD::XOR, Narrow, DAG.getAnyExtOrTrunc(V, Narrow), High);
  }
  return DAG.getZExtOrTrunc(DAG.getNode(X86ISD::PARITY, MVT::i1, V), VT);
}

/// An XOR takes off the extra zeros, and joins the one that follows BSR.
SDValue countNarrowZeros(SelectionDAG &DAG, SDValue V) {
  MVT VT = DAG.getType(V);
  SDValue Count = DAG.getNode(ISD::CTLZ_ZERO_UNDEF, MVT::i32,
                              DAG.getZExtOrTrunc(V, MVT::i32));
  return DAG.getNodeWithImm(ISD::XOR, DAG.getZExtOrTrunc(Count, VT),
                            32 - VT.getSizeInBits());
}

bool convertsHalves(const SelectionDAG &DAG, const NodeDesc &Desc) {
  MVT From = DAG.getType(Desc.Ops[0]).getScalarType(),
      To = Desc.VT.getScalarType();
  return (From == MVT::f16 && To == MVT::f32) ||
         (From == MVT::f32 && To == MVT::f16);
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
  if (Desc.VT.isVector() || OperandVT.isVector()) {
    if (SDValue Lowered = X86::lowerVectorOperation(*this, DAG, Desc))
      return {{Lowered}};
    return std::nullopt;
  }

  switch (Desc.Opc) {
  case ISD::PARITY:
    return {{lowerParity(DAG, Desc.Ops[0])}};
  case ISD::CTLZ_ZERO_UNDEF:
    return {{countNarrowZeros(DAG, Desc.Ops[0])}};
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
    if (convertsHalves(DAG, Desc))
      return {{X86::convertHalves(*this, DAG, Desc)}};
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
  switch (Desc.Opc) {
  case ISD::MUL:
    return splitFactor(DAG, Desc);
  case ISD::SELECT:
    return Desc.VT == MVT::f32 || Desc.VT == MVT::f64 ? chooseBits(DAG, Desc)
                                                      : SDValue();
  case ISD::FMA:
    return isOperationLegal(ISD::FMA, Desc.VT)
               ? X86::combineFusedOperation(DAG, Desc)
               : SDValue();
  case ISD::FP_EXTEND:
  case ISD::FP_ROUND:
    return Desc.VT.isVector() && hasFeatures(X86::FeatureF16C) &&
                   convertsHalves(DAG, Desc)
               ? X86::convertHalves(*this, DAG, Desc)
               : SDValue();
  default:
    return {};
  }
}
