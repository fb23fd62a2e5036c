// The matcher table, and the functions that its patterns name.

#include "AArch64.h"
#include "AArch64Immediates.h"
#include "dagsel/LoadStore/Selection.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel::AArch64 {
namespace {

bool selectOrZero(const MatchContext &Context, SDValue V, MachineOperand *Out) {
  *Out = Context.DAG.getConstantValue(V) == 0U ? MachineOperand::physical(ZR)
                                               : MatchContext::inRegister(V);
  return true;
}

/// Writes a register and the numbers that follow it.
bool write(MachineOperand *Out, SDValue V, auto... Numbers) {
  *Out = MatchContext::inRegister(V);
  ((*++Out = MachineOperand::imm(static_cast<int32_t>(Numbers))), ...);
  return true;
}

/// Folding a value that is in a register anyway only keeps its operand alive.
bool isWorthFolding(const MatchContext &Context, SDValue V) {
  return !Context.isInRegister(V);
}

/// The amount, if the node is that shift by a constant in range.
std::optional<unsigned> matchShift(const SelectionDAG &DAG, const Node &N,
                                   ISD::NodeType Opc) {
  if (N.Opc != Opc)
    return std::nullopt;
  uint64_t Amount = DAG.getConstantValue(N.Ops[1]).value_or(~uint64_t{0});
  return Amount < N.VT.getSizeInBits() ? std::optional<unsigned>(Amount)
                                       : std::nullopt;
}

/// The low bits of a register, extended.
struct LowBits {
  SDValue Source;
  unsigned Width = 0;
  bool IsSigned = false;
};

LowBits matchLowBits(const SelectionDAG &DAG, const Node &N) {
  if (N.Opc == ISD::SIGN_EXTEND_INREG)
    return {N.Ops[0], N.getPayloadType().getSizeInBits(), true};
  if (N.Opc == ISD::AND) {
    uint64_t Mask = DAG.getConstantValue(N.Ops[1]).value_or(0);
    return llvm::isMask_64(Mask)
               ? LowBits{N.Ops[0], unsigned(std::popcount(Mask))}
               : LowBits{};
  }
  if ((N.Opc != ISD::ZERO_EXTEND && N.Opc != ISD::SIGN_EXTEND) ||
      DAG.getType(N.Ops[0]) != MVT::i32)
    return {};
  bool IsSigned = N.Opc == ISD::SIGN_EXTEND;
  LowBits Inner = matchLowBits(DAG, DAG[N.Ops[0]]);
  return Inner.Source && Inner.IsSigned == IsSigned
             ? Inner
             : LowBits{N.Ops[0], 32, IsSigned};
}

/// As the instructions number it, if they can do it.
std::optional<unsigned> encodeExtension(LowBits Low) {
  if (Low.Width != 8 && Low.Width != 16 && Low.Width != 32)
    return std::nullopt;
  return std::countr_zero(Low.Width / 8) + (Low.IsSigned ? SignedExtension : 0);
}

template <bool MayRotate>
bool selectShifted(const MatchContext &Context, SDValue V,
                   MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  if (N.Opc < ISD::SHL || N.Opc > (MayRotate ? ISD::ROTR : ISD::SRA))
    return false;
  std::optional<unsigned> Amount = matchShift(Context.DAG, N, N.Opc);
  if (!Amount || !isWorthFolding(Context, V))
    return false;
  if (N.Opc == ISD::ROTL)
    Amount = -*Amount % N.VT.getSizeInBits();
  unsigned Kind = std::min<unsigned>(N.Opc - ISD::SHL, SHIFT_ROR);
  return write(Out, N.Ops[0], Kind << 6 | *Amount);
}

bool selectExtended(const MatchContext &Context, SDValue V,
                    MachineOperand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  if (!isWorthFolding(Context, V))
    return false;
  std::optional<unsigned> Shift = matchShift(DAG, DAG[V], ISD::SHL);
  SDValue Extended = Shift ? DAG[V].Ops[0] : V;
  LowBits Low = matchLowBits(DAG, DAG[Extended]);
  std::optional<unsigned> Kind = encodeExtension(Low);
  return Kind && Shift <= 4U && isWorthFolding(Context, Extended) &&
         write(Out, Low.Source, *Kind << 3 | Shift.value_or(0));
}

/// A field that is shifted down and extended, or extended and shifted down.
template <bool IsSigned>
bool selectExtract(const MatchContext &Context, SDValue V,
                   MachineOperand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  const Node &N = DAG[V], &Inner = DAG[N.Ops[0]];
  unsigned Bits = N.VT.getSizeInBits();
  if (!isWorthFolding(Context, N.Ops[0]))
    return false;
  if (LowBits Low = matchLowBits(DAG, N); Low.Source) {
    const Node &Shift = Inner.Opc == ISD::TRUNCATE ? DAG[Inner.Ops[0]] : Inner;
    std::optional<unsigned> Down =
        matchShift(DAG, Shift, Shift.Opc == ISD::SRA ? ISD::SRA : ISD::SRL);
    return Down && *Down + Low.Width <= Bits &&
           write(Out, Shift.Ops[0], *Down, Low.Width);
  }
  std::optional<unsigned> Down =
      matchShift(DAG, N, IsSigned ? ISD::SRA : ISD::SRL);
  if (!Down)
    return false;
  if (std::optional<unsigned> Up = matchShift(DAG, Inner, ISD::SHL))
    return Up <= Down && write(Out, Inner.Ops[0], *Down - *Up, Bits - *Down);
  LowBits Low = matchLowBits(DAG, Inner);
  if (uint64_t Mask = Inner.Opc == ISD::AND
                          ? DAG.getConstantValue(Inner.Ops[1]).value_or(0)
                          : 0;
      llvm::isMask_64(Mask >> *Down))
    Low = {Inner.Ops[0], unsigned(std::bit_width(Mask))};
  return Low.IsSigned == IsSigned && Low.Width > *Down &&
         write(Out, Low.Source, *Down, Low.Width - *Down);
}

/// Low bits that are extended and shifted up, in either order.
template <bool IsSigned>
bool selectDeposit(const MatchContext &Context, SDValue V,
                   MachineOperand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  const Node &N = DAG[V], &Inner = DAG[N.Ops[0]];
  if (!isWorthFolding(Context, N.Ops[0]))
    return false;
  if (N.Opc == ISD::AND) {
    const Node &Shift =
        Inner.Opc == ISD::ANY_EXTEND ? DAG[Inner.Ops[0]] : Inner;
    std::optional<unsigned> Up = matchShift(DAG, Shift, ISD::SHL);
    uint64_t Mask = Up ? DAG.getConstantValue(N.Ops[1]).value_or(0) >> *Up : 0;
    return Up > 0U && llvm::isMask_64(Mask) &&
           *Up + std::popcount(Mask) <= Shift.VT.getSizeInBits() &&
           write(Out, Shift.Ops[0], *Up, std::popcount(Mask));
  }
  std::optional<unsigned> Up = matchShift(DAG, N, ISD::SHL);
  LowBits Low = matchLowBits(DAG, Inner);
  return Up > 0U && Low.Source && Low.IsSigned == IsSigned &&
         write(Out, Low.Source, *Up,
               std::min(Low.Width, N.VT.getSizeInBits() - *Up));
}

template <unsigned Log2>
bool selectOffset(const MatchContext &Context, SDValue V, MachineOperand *Out) {
  splitAddress(Context, V, {0, 4095 << Log2, (1 << Log2) - 1}, Out);
  if (Out[0] == MatchContext::inRegister(V))
    splitAddress(Context, V, {-256, 255, 0}, Out);
  return true;
}

/// How much of its work an address takes off the index, and the operands.
unsigned matchIndex(const MatchContext &Context, SDValue Base, SDValue Index,
                    unsigned Log2, MachineOperand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  bool IsScaled = Log2 != 0 && matchShift(DAG, DAG[Index], ISD::SHL) == Log2 &&
                  isWorthFolding(Context, Index);
  if (IsScaled)
    Index = DAG[Index].Ops[0];
  ISD::NodeType Opc = DAG.getOpcode(Index);
  LowBits Low = matchLowBits(DAG, DAG[Index]);
  if (Low.Source && (Opc == ISD::ZERO_EXTEND || Opc == ISD::SIGN_EXTEND))
    Low = {DAG[Index].Ops[0], 32, Opc == ISD::SIGN_EXTEND};
  bool IsExtended = Low.Width == 32 && isWorthFolding(Context, Index);
  unsigned Kind = IsExtended ? encodeExtension(Low).value_or(0) : NoExtension;
  Out[0] = MatchContext::inRegister(Base);
  write(Out + 1, IsExtended ? Low.Source : Index,
        Kind << 4 | (IsScaled ? 8 | Log2 : 0));
  return unsigned{IsScaled} + unsigned{IsExtended};
}

template <unsigned Log2>
bool selectIndexed(const MatchContext &Context, SDValue V,
                   MachineOperand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  const Node &N = DAG[V];
  if (N.Opc != ISD::ADD || !isWorthFolding(Context, V) ||
      DAG.getOpcode(N.Ops[1]) == ISD::Constant ||
      (N.Block != Context.getBlock() && !Context.hasOneUse(V)))
    return false;
  if (matchIndex(Context, N.Ops[1], N.Ops[0], Log2, Out) == 0)
    matchIndex(Context, N.Ops[0], N.Ops[1], Log2, Out);
  return true;
}

/// The linker scales the low bits of the address.
template <unsigned Log2>
bool selectAlignedSymbol(const MatchContext &Context, SDValue V,
                         MachineOperand *Out) {
  return selectNearSymbol(Context, V, Out) &&
         inferPointerAlign(Context.DAG, V) >> Log2 != 0;
}

template <bool IsPIC>
bool selectOwnFarSymbol(const MatchContext &Context, SDValue V,
                        MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  const Symbol &Named = Context.DAG.getModule()[N.getSymbol()];
  Out[0] = MachineOperand::symbol(N.getSymbol());
  Out[1] = MachineOperand::imm(N.getSymbolOffset());
  return Named.IsFar && Named.IsDSOLocal && Named.IsDefined &&
         Context.Target.IsPIC == IsPIC;
}

/// A 64-bit factor that its low half gives when extended.
template <bool IsSigned>
bool selectLongFactor(const MatchContext &Context, SDValue V,
                      MachineOperand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  const Node &N = DAG[V];
  if (N.Opc == (IsSigned ? ISD::SIGN_EXTEND : ISD::ZERO_EXTEND) &&
      DAG.getType(N.Ops[0]) == MVT::i32)
    return write(Out, N.Ops[0]);
  if (LowBits Low = matchLowBits(DAG, N);
      Low.Width == 32 && Low.IsSigned == IsSigned)
    return write(Out, Low.Source);
  return (IsSigned ? computeNumSignBits(DAG, V) > 32
                   : maskedValueIsZero(DAG, V, ~lowBits(32))) &&
         write(Out, V);
}

bool isStepping(const Node &N, bool IsPre, bool IsSigned) {
  MemOperand Mem = N.getMemOperand();
  return (Mem.Indexing == IndexedMode::PreIncrement) == IsPre &&
         (Mem.IndexedExtension == Extension::Sign) == IsSigned;
}

/// Whether every pattern for the node ends by writing a whole 32-bit register,
/// with zeros above the node's type.
bool isZeroAboveType(const SelectionDAG &DAG, const Node &N) {
  auto IsSetCC = [&](SDValue V) { return DAG.getOpcode(V) == ISD::SETCC; };
  if (N.VT == MVT::i1)
    return N.Opc == ISD::SETCC || (N.Opc >= ISD::AND && N.Opc <= ISD::XOR &&
                                   IsSetCC(N.Ops[0]) && IsSetCC(N.Ops[1]));
  return (N.Opc >= ISD::ADD && N.Opc <= ISD::BITREVERSE) ||
         ISD::isLoad(N.Opc) ||
         llvm::is_contained({ISD::SELECT, ISD::SIGN_EXTEND,
                             ISD::SIGN_EXTEND_INREG, ISD::INDEXED_LOAD,
                             AArch64ISD::UMOV},
                            N.Opc);
}

/// Unordered floats set the carry and the overflow flag.
int64_t getCondition(const SelectionDAG &DAG, const Node &SetCC) {
  // clang-format off
  static constexpr std::array<CondCode, ISD::SETTRUE> OfFloats{
      COND_EQ, COND_EQ, COND_GT, COND_GE, COND_MI, COND_LS, COND_EQ, COND_VC,
      COND_VS, COND_EQ, COND_HI, COND_PL, COND_LT, COND_LE, COND_NE};
  // By the outcomes for which it holds.
  static constexpr std::array<CondCode, 7>
      Signed{COND_EQ, COND_EQ, COND_GT, COND_GE, COND_LT, COND_LE, COND_NE},
      Unsigned{COND_EQ, COND_EQ, COND_HI, COND_HS, COND_LO, COND_LS, COND_NE};
  // clang-format on
  ISD::CondCode CC = SetCC.getCondCode();
  if (DAG.getType(SetCC.Ops[0]).isFloatingPoint())
    return OfFloats[CC];
  return (ISD::isUnsignedIntSetCC(CC) ? Unsigned : Signed)[CC & 7];
}

/// The flags N, Z, C and V of an outcome for which the condition holds.
int64_t getFlagsFor(int64_t Condition) {
  constexpr uint8_t N = 8, Z = 4, C = 2, V = 1;
  static constexpr std::array<uint8_t, COND_LE + 1> Flags{Z, 0, C, 0, N, 0, V,
                                                          0, C, 0, 0, N, 0, Z};
  return Flags[Condition];
}

} // namespace
} // namespace dagsel::AArch64

#include "AArch64GenMatcher.inc"
