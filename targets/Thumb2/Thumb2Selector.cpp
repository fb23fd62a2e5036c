// The matcher table, and the functions that its patterns name.

#include "Thumb2.h"
#include "dagsel/LoadStore/Selection.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel::Thumb2 {
namespace {

using Operand = MachineOperand;

/// The second operand of `V`, if it is an `Opc` and that is a constant.
std::optional<uint32_t> getImmediateOf(const SelectionDAG &DAG, SDValue V,
                                       ISD::NodeType Opc) {
  if (DAG.getOpcode(V) != Opc)
    return std::nullopt;
  return DAG.getConstantValue(DAG[V].Ops[1]);
}

/// The same for a shift, or zero unless the amount is below 32.
uint32_t getShiftAmount(const SelectionDAG &DAG, SDValue V, ISD::NodeType Opc) {
  uint32_t Amount = getImmediateOf(DAG, V, Opc).value_or(0);
  return Amount < 32 ? Amount : 0;
}

// Shifted operands and bit fields.

/// A folded shift makes its user wide, so it pays only if the shift goes away.
bool selectShifted(const MatchContext &Context, SDValue V, Operand *Out) {
  const Node &N = Context.DAG[V];
  if (N.Opc < ISD::SHL || N.Opc > ISD::ROTR || !Context.hasOneUse(V))
    return false;
  uint32_t Amount = getShiftAmount(Context.DAG, V, N.Opc);
  ShiftKind Kind = N.Opc == ISD::SHL   ? ShiftLSL
                   : N.Opc == ISD::SRL ? ShiftLSR
                   : N.Opc == ISD::SRA ? ShiftASR
                                       : ShiftROR;
  Out[0] = MatchContext::inRegister(N.Ops[0]);
  Out[1] =
      Operand::imm((N.Opc == ISD::ROTL ? 32 - Amount : Amount) << 2 | Kind);
  return Amount != 0;
}

struct BitField {
  SDValue Source;
  /// Contiguous bits, or none.
  uint32_t Mask = 0;

  bool write(Operand *Out) const {
    Out[0] = MatchContext::inRegister(Source);
    Out[1] = Operand::imm(std::countr_zero(Mask));
    Out[2] = Operand::imm(std::popcount(Mask));
    return Mask != 0;
  }
};

bool needsRegisterAsMask(uint32_t Mask) {
  return !isModifiedImmediate(Mask) && !isModifiedImmediate(~Mask) &&
         Mask != 0xFFFF;
}

bool selectUnsignedField(const MatchContext &Context, SDValue V, Operand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  uint32_t Mask = getImmediateOf(DAG, V, ISD::AND).value_or(0);
  if (!llvm::isMask_32(Mask))
    return false;
  SDValue X = DAG[V].Ops[0];
  if (uint32_t Lowest = getShiftAmount(DAG, X, ISD::SRL);
      Lowest != 0 && !Context.isInRegister(X))
    return BitField{DAG[X].Ops[0], Mask << Lowest}.write(Out);
  return needsRegisterAsMask(Mask) && BitField{X, Mask}.write(Out);
}

bool selectSignedField(const MatchContext &Context, SDValue V, Operand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  SDValue X = DAG[V].Ops[0];
  uint32_t Right = getShiftAmount(DAG, V, ISD::SRA);
  uint32_t Left = getShiftAmount(DAG, X, ISD::SHL);
  return Left != 0 && Left <= Right && !Context.isInRegister(X) &&
         BitField{DAG[X].Ops[0], ~0U << Right >> Left}.write(Out);
}

bool selectClearedField(const MatchContext &Context, SDValue V, Operand *Out) {
  uint32_t Mask = getImmediateOf(Context.DAG, V, ISD::AND).value_or(~0U);
  return llvm::isShiftedMask_32(~Mask) && needsRegisterAsMask(Mask) &&
         BitField{Context.DAG[V].Ops[0], ~Mask}.write(Out);
}

/// If `V` is the low bits of some value, moved up and with zeros around them.
BitField findInsertedField(const SelectionDAG &DAG, SDValue V) {
  SDValue X = DAG[V].Ops[0];
  if (uint32_t Lowest = getShiftAmount(DAG, V, ISD::SHL)) {
    uint32_t Mask = getImmediateOf(DAG, X, ISD::AND).value_or(0);
    return llvm::isMask_32(Mask) ? BitField{DAG[X].Ops[0], Mask << Lowest}
                                 : BitField{X, ~0U << Lowest};
  }
  uint32_t Mask = getImmediateOf(DAG, V, ISD::AND).value_or(0);
  if (llvm::isMask_32(Mask))
    return {X, Mask};
  if (llvm::isShiftedMask_32(Mask) &&
      getShiftAmount(DAG, X, ISD::SHL) == uint32_t(std::countr_zero(Mask)))
    return {DAG[X].Ops[0], Mask};
  return {};
}

bool selectInsertedField(const MatchContext &Context, SDValue V, Operand *Out) {
  return findInsertedField(Context.DAG, V).write(Out);
}

/// Whether one operand of the OR keeps just the bits that the other leaves.
bool masksAreComplements(const SelectionDAG &DAG, const Node &Or) {
  return std::ranges::any_of(std::array{0, 1}, [&](unsigned Kept) {
    return getImmediateOf(DAG, Or.Ops[Kept], ISD::AND) ==
           ~findInsertedField(DAG, Or.Ops[1 - Kept]).Mask;
  });
}

// Addresses.

/// An undefined weak symbol may be null, which is no distance from the code.
SymbolFlag getAddressingOf(const MatchContext &Context, SymbolId Id) {
  const Symbol &S = Context.DAG.getModule()[Id];
  if (!Context.Target.IsPIC)
    return MO_ABSOLUTE;
  return S.IsDSOLocal && S.Role != Symbol::IndirectFunction &&
                 (S.IsDefined || S.Link != Linkage::Weak)
             ? MO_PCREL
             : MO_GOT;
}

bool selectGlobalBase(const MatchContext &Context, SDValue V, Operand *Out) {
  SymbolId Id = Context.DAG[V].getSymbol();
  Out[0] = Operand::symbol(Id, getAddressingOf(Context, Id));
  Out[1] = Operand::imm(0);
  return true;
}

bool selectDirectGlobal(const MatchContext &Context, SDValue V, Operand *Out) {
  selectGlobalBase(Context, V, Out);
  Out[1] = Operand::imm(Context.DAG[V].getSymbolOffset());
  return Out[0].TargetFlags != MO_GOT || Out[1].Value == 0;
}

bool selectNearGlobal(const MatchContext &Context, SDValue V, Operand *Out) {
  const Node &N = Context.DAG[V];
  return N.Opc == ISD::GlobalAddress && llvm::isUInt<12>(N.getSymbolOffset()) &&
         selectGlobalBase(Context, V, Out);
}

bool selectFlaggedSymbol(const MatchContext &Context, SDValue V, Operand *Out) {
  const Node &N = Context.DAG[V];
  Out[0] = Operand::symbol(Context.DAG[N.Ops[0]].getSymbol(), N.Payload);
  Out[1] = Operand::imm(0);
  return true;
}

bool selectCallee(const MatchContext &Context, SDValue V, Operand *Out) {
  const Node &N = Context.DAG[V];
  *Out = Operand::symbol(N.getSymbol());
  return N.Opc == ISD::GlobalAddress && N.getSymbolOffset() == 0 &&
         (Context.Target.Features & FeatureLongCalls) == 0;
}

bool selectIndexedAddress(const MatchContext &Context, SDValue V,
                          Operand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  const Node &N = DAG[V];
  // A sum from another block would keep two registers alive in place of one.
  if (N.Opc != ISD::ADD || N.Block != Context.getBlock() ||
      Context.isInRegister(V))
    return false;
  SDValue Base = N.Ops[0], Index = N.Ops[1];
  if (const Node &Offset = DAG[Index];
      Offset.Opc == ISD::Constant && (llvm::isInt<13>(Offset.getSExtValue()) ||
                                      DAG.getOpcode(Base) == ISD::FrameIndex))
    return false;
  auto GetScale = [&](SDValue Term) {
    uint32_t Amount = getShiftAmount(DAG, Term, ISD::SHL);
    return Amount <= 3 && !Context.isInRegister(Term) ? Amount : 0;
  };
  if (GetScale(Index) == 0)
    std::swap(Base, Index);
  uint32_t Scale = GetScale(Index);
  Out[0] = MatchContext::inRegister(Base);
  Out[1] = MatchContext::inRegister(Scale != 0 ? DAG[Index].Ops[0] : Index);
  Out[2] = Operand::imm(Scale);
  return true;
}

template <int64_t Size>
bool selectShortIndex(const MatchContext &Context, SDValue V, Operand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  const Node &N = DAG[V];
  if (N.Opc != ISD::ADD || N.Block != Context.getBlock() ||
      Context.isInRegister(V))
    return false;
  if (std::optional<uint64_t> Offset = DAG.getConstantValue(N.Ops[1]);
      Offset && ((*Offset <= 31 * Size && *Offset % Size == 0) ||
                 DAG.getOpcode(N.Ops[0]) == ISD::FrameIndex))
    return false;
  Out[0] = MatchContext::inRegister(N.Ops[0]);
  Out[1] = MatchContext::inRegister(N.Ops[1]);
  return true;
}

bool isIndexedAccess(const Node &N, IndexedMode Mode, unsigned Bits,
                     bool IsSigned) {
  MemOperand Mem = N.getMemOperand();
  return Mem.Indexing == Mode && Mem.MemVT.getSizeInBits() == Bits &&
         (Bits < 32 && Mem.IndexedExtension == Extension::Sign) == IsSigned;
}

// Floats and conditions.

/// VMOV has room for a sign, an exponent from -3 to 4, and four more bits.
std::optional<int64_t> encodeFloatImmediate(const Node &N) {
  bool IsDouble = N.VT == MVT::f64;
  unsigned FractionBits = IsDouble ? 52 : 23, ExponentBits = IsDouble ? 11 : 8;
  int64_t Exponent =
      static_cast<int64_t>((N.Payload >> FractionBits & lowBits(ExponentBits)) -
                           lowBits(ExponentBits - 1));
  if ((N.Payload & lowBits(FractionBits - 4)) != 0 || Exponent < -3 ||
      Exponent > 4)
    return std::nullopt;
  return N.Payload >> (FractionBits + ExponentBits) << 7 |
         ((Exponent + 3) ^ 4) << 4 | (N.Payload >> (FractionBits - 4) & 15);
}

/// After VCMP, "less" sets N alone, and "unordered" sets C and V.
int64_t getCondition(const SelectionDAG &DAG, const Node &SetCC) {
  bool IsFloat = DAG.getType(SetCC.Ops[0]).isFloatingPoint();
  // The sign flag alone is also right after the arithmetic that made the value.
  bool IsWithZero = DAG.getConstantValue(SetCC.Ops[1]) == 0U;
  switch (SetCC.getCondCode()) {
  case ISD::SETEQ:
  case ISD::SETOEQ:
    return COND_EQ;
  case ISD::SETNE:
  case ISD::SETUNE:
    return COND_NE;
  case ISD::SETGT:
  case ISD::SETOGT:
    return COND_GT;
  case ISD::SETGE:
  case ISD::SETOGE:
    return IsWithZero ? COND_PL : COND_GE;
  case ISD::SETLT:
    return IsWithZero ? COND_MI : COND_LT;
  case ISD::SETOLT:
    return COND_MI;
  case ISD::SETLE:
    return COND_LE;
  case ISD::SETOLE:
    return COND_LS;
  case ISD::SETUGT:
    return COND_HI;
  case ISD::SETUGE:
    return IsFloat ? COND_PL : COND_HS;
  case ISD::SETULT:
    return IsFloat ? COND_LT : COND_LO;
  case ISD::SETULE:
    return IsFloat ? COND_LE : COND_LS;
  case ISD::SETO:
    return COND_VC;
  case ISD::SETUO:
    return COND_VS;
  default:
    llvm_unreachable("no single condition tests this");
  }
}

} // namespace
} // namespace dagsel::Thumb2

#include "Thumb2GenMatcher.inc"
