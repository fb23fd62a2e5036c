// How undefined bits spread. A result's bit is defined if it is the same for
// every choice of the operands' undefined bits. A few such bits are all tried;
// for more, each kind of operation has a rule that errs toward undefined.

#include "Evaluate/Lanes.h"

namespace dagsel::eval {

using llvm::APInt;
using llvm::ArrayRef;
using namespace ISD;

constexpr unsigned MaxTriedBits = 6;

static bool isFloatOperation(const LaneOperation &Op) {
  return (Op.Opc >= FADD && Op.Opc <= FROUNDEVEN) ||
         (Op.Opc >= FP_ROUND && Op.Opc <= UINT_TO_FP) ||
         (Op.Opc == SETCC && Op.From.isFloatingPoint());
}

static LaneResult evaluate(const LaneOperation &Op, ArrayRef<APInt> Operands) {
  return isFloatOperation(Op) ? LaneResult{evaluateFloat(Op, Operands)}
                              : evaluateInteger(Op, Operands);
}

static void forget(Lane &Value, const APInt &Mask) {
  Value.Undefined |= Mask;
  Value.Bits &= ~Mask;
}

/// Makes `Result` stand for `Other` as well.
static void merge(LaneResult &Result, const LaneResult &Other) {
  if (Other.Fault)
    Result = Other;
  if (Result.Fault)
    return;
  for (Lane LaneResult::*Part : {&LaneResult::First, &LaneResult::Second}) {
    Lane &Mine = Result.*Part;
    const Lane &Theirs = Other.*Part;
    forget(Mine, Theirs.Undefined | (Theirs.Bits ^ Mine.Bits));
    Mine.IsPoison |= Theirs.IsPoison;
  }
}

/// Each bit of the result is a copy of one bit, or the AND or OR of two. Then
/// it is enough to try the undefined bits all clear and all set.
static bool isMonotonic(const LaneOperation &Op, ArrayRef<Lane> Operands) {
  switch (Op.Opc) {
  case SHL ... FSHR:
  case SHL_PARTS ... SRA_PARTS:
    return Operands.back().isDefined();
  case SELECT:
  case VSELECT:
    return Operands[0].isDefined();
  default:
    return llvm::is_contained({FREEZE, AssertZext, AND, OR, BSWAP, BITREVERSE,
                               BUILD_PAIR, EXTRACT_ELEMENT, FNEG, FABS,
                               FCOPYSIGN, TRUNCATE, ZERO_EXTEND, SIGN_EXTEND,
                               ANY_EXTEND, SIGN_EXTEND_INREG},
                              Op.Opc);
  }
}

static LaneResult tryEveryChoice(const LaneOperation &Op,
                                 ArrayRef<Lane> Operands,
                                 std::vector<APInt> Chosen) {
  std::vector<std::pair<APInt *, unsigned>> Open;
  for (auto [Operand, Bits] : llvm::zip(Operands, Chosen))
    for (APInt Rest = Operand.Undefined; !Rest.isZero(); Rest &= Rest - 1)
      Open.emplace_back(&Bits, Rest.countr_zero());
  LaneResult Result = evaluate(Op, Chosen);
  for (unsigned Choice = 1; Choice != 1U << Open.size(); ++Choice) {
    for (auto [I, Place] : llvm::enumerate(Open))
      Place.first->setBitVal(Place.second, Choice >> I & 1);
    merge(Result, evaluate(Op, Chosen));
  }
  return Result;
}

static LaneResult spreadUndefined(const LaneOperation &Op,
                                  ArrayRef<Lane> Operands) {
  bool IsMonotonic = isMonotonic(Op, Operands);
  std::vector<APInt> Least, Most;
  unsigned NumUndefined = 0;
  for (const Lane &Each : Operands) {
    Least.push_back(Each.Bits);
    Most.push_back(Each.Bits | Each.Undefined);
    // Arithmetic does not tell one NaN from another.
    if (IsMonotonic || !isFloatOperation(Op) ||
        !isSurelyQuietNaN(Each, Op.From))
      NumUndefined += Each.Undefined.popcount();
  }
  if (NumUndefined == 0)
    return evaluate(Op, Least);
  if (NumUndefined <= MaxTriedBits && !IsMonotonic && !isFloatOperation(Op))
    return tryEveryChoice(Op, Operands, std::move(Least));

  LaneResult Result = evaluate(Op, Least);
  if (Result.Fault)
    return Result;
  if (IsMonotonic) {
    merge(Result, evaluate(Op, Most));
    return Result;
  }
  unsigned Width = Op.VT.getSizeInBits();
  APInt Lost = APInt::getAllOnes(Width);
  switch (Op.Opc) {
  case XOR:
    Lost = Operands[0].Undefined | Operands[1].Undefined;
    break;
  case ADD:
  case SUB:
  case MUL:
    Lost.clearLowBits(
        (Operands[0].Undefined | Operands[1].Undefined).countr_zero());
    if (Op.Opc == MUL)
      Lost.clearLowBits(
          std::min(Width, Most[0].countr_zero() + Most[1].countr_zero()));
    break;
  case SDIV:
  case SREM:
  case SDIVREM:
    Least[0].setBitVal(Width - 1, Most[0].isNegative());
    merge(Result, evaluate(Op, {Least[0], Most[1]}));
    break;
  case SHL ... SRA:
  case SSHLSAT:
  case USHLSAT:
    merge(Result, evaluate(Op, Most));
    break;
  case AssertSext:
  case FP_TO_SINT:
  case FP_TO_UINT:
  case VSELECT:
    Result.First = Lane::poison(Width);
    break;
  default:
    break;
  }
  if (!Result.Fault) {
    forget(Result.First, Lost);
    Result.Second = Lane::undefined(Result.Second.Bits.getBitWidth());
  }
  return Result;
}

LaneResult evaluateLane(const LaneOperation &Op, ArrayRef<Lane> Operands) {
  LaneResult Result = spreadUndefined(Op, Operands);
  bool IsPoison = std::ranges::any_of(Operands, &Lane::IsPoison);
  if ((Op.Opc == SELECT || Op.Opc == VSELECT) && Operands[0].isDefined())
    IsPoison = Operands[Operands[0].Bits.isZero() ? 2 : 1].IsPoison;
  // A select between booleans folds to these, so they hide poison as it does.
  if ((Op.Opc == AND || Op.Opc == OR) && Operands[0].Bits.getBitWidth() == 1)
    for (const Lane &Operand : Operands)
      if (Operand.isDefined() && Operand.Bits.isOne() == (Op.Opc == OR))
        return {Operand};
  if (IsPoison && Op.Opc != FREEZE)
    for (Lane *Part : {&Result.First, &Result.Second})
      *Part = Lane::poison(Part->Bits.getBitWidth());
  return Result;
}

} // namespace dagsel::eval
