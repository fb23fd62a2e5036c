// Integer operations, from their definitions: most are done exactly, in a type
// that is wide enough, and then cut or clamped.

#include "Evaluate/Lanes.h"

namespace dagsel::eval {

using llvm::APInt;
using namespace ISD;

static LaneResult one(const APInt &Value) { return {Lane::defined(Value)}; }

static LaneResult halves(const APInt &Wide, unsigned Width) {
  return {Lane::defined(Wide.trunc(Width)),
          Lane::defined(Wide.extractBits(Width, Width))};
}

static bool isSigned(NodeType Opc) {
  return llvm::is_contained({MULHS, SDIV, SREM, SMIN, SMAX, SADDSAT, SSUBSAT,
                             SSHLSAT, ABDS, AVGFLOORS, AVGCEILS, SADDO, SSUBO,
                             SMULO, SMUL_LOHI, SDIVREM},
                            Opc);
}

static LaneResult divide(NodeType Opc, const APInt &A, const APInt &B,
                         unsigned Width) {
  if (B.isZero())
    return {.Fault = "divides by zero"};
  APInt Quotient = A.sdiv(B), Remainder = A - Quotient * B;
  if (isSigned(Opc) && !Quotient.isSignedIntN(Width))
    return {.Fault = "divides the least integer by -1"};
  if (Opc == SREM || Opc == UREM)
    return one(Remainder.trunc(Width));
  return {Lane::defined(Quotient.trunc(Width)),
          Lane::defined(Remainder.trunc(Width))};
}

static LaneResult evaluateExactly(const LaneOperation &Op, const APInt &First,
                                  const APInt &Second) {
  unsigned Width = First.getBitWidth(), Wide = 2 * Width + 2;
  bool Signed = isSigned(Op.Opc);
  auto Widen = [&](const APInt &V) {
    return Signed ? V.sext(Wide) : V.zext(Wide);
  };
  APInt A = Widen(First), B = Widen(Second);
  APInt Least =
      Widen(Signed ? APInt::getSignedMinValue(Width) : APInt(Width, 0));
  APInt Most = Widen(~Least.trunc(Width));
  auto Clamp = [&](const APInt &V) {
    return one((V.slt(Least) ? Least : V.sgt(Most) ? Most : V).trunc(Width));
  };
  auto Check = [&](const APInt &V) {
    return LaneResult{Lane::defined(V.trunc(Width)),
                      makeBoolean(V.slt(Least) || V.sgt(Most), Op.SecondVT)};
  };
  switch (Op.Opc) {
  case MULHU:
  case MULHS:
    return {halves(A * B, Width).Second};
  case SMUL_LOHI:
  case UMUL_LOHI:
    return halves(A * B, Width);
  case SMIN:
  case UMIN:
    return one(A.slt(B) ? First : Second);
  case SMAX:
  case UMAX:
    return one(A.sgt(B) ? First : Second);
  case SADDSAT:
  case UADDSAT:
    return Clamp(A + B);
  case SSUBSAT:
  case USUBSAT:
    return Clamp(A - B);
  case SSHLSAT:
  case USHLSAT:
    if (Second.uge(Width))
      return {Lane::poison(Width)};
    return Clamp(A << Second.getZExtValue());
  case ABDS:
  case ABDU:
    return one((A - B).abs().trunc(Width));
  case AVGFLOORS ... AVGCEILU:
    return one((A + B + (Op.Opc >= AVGCEILS)).extractBits(Width, 1));
  case SADDO:
  case UADDO:
    return Check(A + B);
  case SSUBO:
  case USUBO:
    return Check(A - B);
  case SMULO:
  case UMULO:
    return Check(A * B);
  default:
    return divide(Op.Opc, A, B, Width);
  }
}

static LaneResult shift(NodeType Opc, llvm::ArrayRef<APInt> Operands) {
  const APInt &A = Operands[0], &Amount = Operands.back();
  unsigned Width = A.getBitWidth();
  if (Opc >= SHL_PARTS) {
    APInt Both = Operands[1].concat(A);
    unsigned By = Amount.urem(2 * uint64_t{Width});
    return halves(Opc == SHL_PARTS   ? Both.shl(By)
                  : Opc == SRL_PARTS ? Both.lshr(By)
                                     : Both.ashr(By),
                  Width);
  }
  if (Opc >= ROTL) {
    APInt Both = A.concat(Operands[Opc >= FSHL]);
    unsigned By = Amount.urem(Width);
    return one(
        Both.extractBits(Width, Opc == ROTL || Opc == FSHL ? Width - By : By));
  }
  if (Amount.uge(Width))
    return {Lane::poison(Width)};
  unsigned By = Amount.getZExtValue();
  return one(Opc == SHL ? A.shl(By) : Opc == SRL ? A.lshr(By) : A.ashr(By));
}

static LaneResult reorderOrCountBits(NodeType Opc, const APInt &A) {
  unsigned Width = A.getBitWidth(), Count = 0;
  APInt Moved(Width, 0);
  if (Opc == BSWAP || Opc == BITREVERSE) {
    for (unsigned Bit = 0; Bit != Width; ++Bit)
      Moved.setBitVal((Width - 1 - Bit) ^ (Opc == BSWAP ? 7 : 0), A[Bit]);
    return one(Moved);
  }
  if (Opc >= CTLZ_ZERO_UNDEF && A.isZero())
    return {Lane::poison(Width)};
  bool FromTop = Opc == CTLZ || Opc == CTLZ_ZERO_UNDEF;
  if (Opc == CTPOP || Opc == PARITY)
    Count = Opc == CTPOP ? A.popcount() : A.popcount() % 2;
  else
    while (Count != Width && !A[FromTop ? Width - 1 - Count : Count])
      ++Count;
  return one(APInt(Width, Count));
}

static bool compare(CondCode CC, const APInt &A, const APInt &B) {
  bool IsLess = CC >= SETEQ ? A.slt(B) : A.ult(B);
  return (CC & (A == B ? 1 : IsLess ? 4 : 2)) != 0;
}

LaneResult evaluateInteger(const LaneOperation &Op,
                           llvm::ArrayRef<APInt> Operands) {
  const APInt &A = Operands[0], &B = Operands[Operands.size() > 1];
  unsigned Width = Op.VT.getSizeInBits();
  unsigned Inner = MVT::fromRaw(Op.Payload).getSizeInBits();
  switch (Op.Opc) {
  case FREEZE:
    return one(A);
  case AssertZext:
  case AssertSext:
    if (Op.Opc == AssertZext ? A.isIntN(Inner) : A.isSignedIntN(Inner))
      return one(A);
    return {Lane::poison(Width)};
  case ADD:
    return one(A + B);
  case SUB:
    return one(A - B);
  case MUL:
    return one(A * B);
  case AND:
    return one(A & B);
  case OR:
    return one(A | B);
  case XOR:
    return one(A ^ B);
  case SHL ... FSHR:
  case SHL_PARTS ... SRA_PARTS:
    return shift(Op.Opc, Operands);
  case ABS:
    return one(A.isNegative() ? -A : A);
  case CTPOP ... BITREVERSE:
    return reorderOrCountBits(Op.Opc, A);
  case ADD_PARTS:
    return halves(B.concat(A) + Operands[3].concat(Operands[2]), Width);
  case SUB_PARTS:
    return halves(B.concat(A) - Operands[3].concat(Operands[2]), Width);
  case BUILD_PAIR:
    return one(B.concat(A));
  case EXTRACT_ELEMENT:
    return one(A.extractBits(Width, Op.Payload * Width));
  case TRUNCATE:
  case ZERO_EXTEND:
    return one(A.zextOrTrunc(Width));
  case SIGN_EXTEND:
    return one(A.sext(Width));
  case ANY_EXTEND:
    return {{A.zext(Width), APInt::getBitsSetFrom(Width, A.getBitWidth())}};
  case SIGN_EXTEND_INREG:
    return one(A.trunc(Inner).sext(Width));
  case SETCC:
    return {makeBoolean(compare(CondCode(Op.Payload), A, B), Op.VT)};
  case SELECT:
  case VSELECT:
    if (!A.isZero() && !A.isAllOnes())
      return {Lane::poison(Width)};
    return one(Operands[A.isZero() ? 2 : 1]);
  default:
    return evaluateExactly(Op, A, B);
  }
}

} // namespace dagsel::eval
