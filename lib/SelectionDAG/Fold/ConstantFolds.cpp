// Integer operations on constants. What real programs fold is done on machine
// words; wide integers and the rarer operations go through APInt.

#include "SelectionDAG/Fold/ConstantFolds.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/APInt.h"

using namespace dagsel;
using llvm::APInt;

/// `Order` compares the operands as the condition's signedness asks.
static bool holds(ISD::CondCode CC, std::strong_ordering Order) {
  return (CC & (Order == 0 ? 1 : Order > 0 ? 2 : 4)) != 0;
}

/// Gives nothing for a result that is undefined, too.
static std::optional<uint64_t> foldWords(const NodeDesc &Desc, const Node &Left,
                                         const Node &Right) {
  uint64_t A = Left.getZExtValue(), B = Right.getZExtValue();
  int64_t SignedA = Left.getSExtValue(), SignedB = Right.getSExtValue();
  unsigned Bits = Left.VT.getScalarSizeInBits();
  switch (Desc.Opc) {
  case ISD::ADD:
    return A + B;
  case ISD::SUB:
    return A - B;
  case ISD::MUL:
    return A * B;
  case ISD::AND:
    return A & B;
  case ISD::OR:
    return A | B;
  case ISD::XOR:
    return A ^ B;
  case ISD::SHL:
    return B < Bits ? std::optional(A << B) : std::nullopt;
  case ISD::SRL:
    return B < Bits ? std::optional(A >> B) : std::nullopt;
  case ISD::SRA:
    return B < Bits ? std::optional<uint64_t>(SignedA >> B) : std::nullopt;
  case ISD::UDIV:
    return B != 0 ? std::optional(A / B) : std::nullopt;
  case ISD::UREM:
    return B != 0 ? std::optional(A % B) : std::nullopt;
  case ISD::TRUNCATE:
  case ISD::ZERO_EXTEND:
  case ISD::ANY_EXTEND:
    return A;
  case ISD::SIGN_EXTEND:
    return SignedA;
  case ISD::SETCC: {
    auto CC = static_cast<ISD::CondCode>(Desc.Payload);
    return holds(CC, ISD::isSignedIntSetCC(CC) ? SignedA <=> SignedB : A <=> B);
  }
  default:
    return std::nullopt;
  }
}

static APInt funnelLeft(const APInt &High, const APInt &Low, unsigned Amount) {
  return High.shl(Amount) | Low.lshr(High.getBitWidth() - Amount);
}

static bool isUndefined(ISD::NodeType Opc, const APInt &A, const APInt &B) {
  switch (Opc) {
  case ISD::SDIV:
  case ISD::SREM:
  case ISD::SDIVREM:
    return B.isZero() || (A.isMinSignedValue() && B.isAllOnes());
  case ISD::UDIV:
  case ISD::UREM:
  case ISD::UDIVREM:
  case ISD::CTLZ_ZERO_UNDEF:
  case ISD::CTTZ_ZERO_UNDEF:
    return B.isZero();
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA:
  case ISD::SSHLSAT:
  case ISD::USHLSAT:
    return B.uge(A.getBitWidth());
  default:
    return false;
  }
}

static std::optional<APInt> foldUnary(const NodeDesc &Desc, const APInt &A) {
  unsigned Bits = Desc.VT.getScalarSizeInBits();
  switch (Desc.Opc) {
  case ISD::ABS:
    return A.abs();
  case ISD::CTPOP:
    return APInt(Bits, A.popcount());
  case ISD::PARITY:
    return APInt(Bits, A.popcount() % 2);
  case ISD::CTLZ:
  case ISD::CTLZ_ZERO_UNDEF:
    return APInt(Bits, A.countl_zero());
  case ISD::CTTZ:
  case ISD::CTTZ_ZERO_UNDEF:
    return APInt(Bits, A.countr_zero());
  case ISD::BSWAP:
    return Bits % 16 == 0 ? std::optional(A.byteSwap()) : std::nullopt;
  case ISD::BITREVERSE:
    return A.reverseBits();
  case ISD::TRUNCATE:
  case ISD::ZERO_EXTEND:
  case ISD::ANY_EXTEND:
  case ISD::AssertZext:
  case ISD::AssertSext:
  case ISD::BITCAST:
    return A.zextOrTrunc(Bits);
  case ISD::SIGN_EXTEND:
    return A.sext(Bits);
  case ISD::SIGN_EXTEND_INREG:
    return A.trunc(MVT::fromRaw(Desc.Payload).getScalarSizeInBits()).sext(Bits);
  case ISD::EXTRACT_ELEMENT:
    return A.extractBits(Bits, Desc.Payload * Bits);
  default:
    return std::nullopt;
  }
}

static std::optional<APInt> foldBinary(const NodeDesc &Desc, const APInt &A,
                                       const APInt &B) {
  using namespace llvm::APIntOps;
  switch (Desc.Opc) {
  case ISD::ADD:
    return A + B;
  case ISD::SUB:
    return A - B;
  case ISD::MUL:
    return A * B;
  case ISD::MULHU:
    return mulhu(A, B);
  case ISD::MULHS:
    return mulhs(A, B);
  case ISD::SDIV:
    return A.sdiv(B);
  case ISD::UDIV:
    return A.udiv(B);
  case ISD::SREM:
    return A.srem(B);
  case ISD::UREM:
    return A.urem(B);
  case ISD::AND:
    return A & B;
  case ISD::OR:
    return A | B;
  case ISD::XOR:
    return A ^ B;
  case ISD::SHL:
    return A.shl(B);
  case ISD::SRL:
    return A.lshr(B);
  case ISD::SRA:
    return A.ashr(B);
  case ISD::ROTL:
    return A.rotl(B);
  case ISD::ROTR:
    return A.rotr(B);
  case ISD::SMIN:
    return smin(A, B);
  case ISD::SMAX:
    return smax(A, B);
  case ISD::UMIN:
    return umin(A, B);
  case ISD::UMAX:
    return umax(A, B);
  case ISD::SADDSAT:
    return A.sadd_sat(B);
  case ISD::UADDSAT:
    return A.uadd_sat(B);
  case ISD::SSUBSAT:
    return A.ssub_sat(B);
  case ISD::USUBSAT:
    return A.usub_sat(B);
  case ISD::SSHLSAT:
    return A.sshl_sat(B);
  case ISD::USHLSAT:
    return A.ushl_sat(B);
  case ISD::ABDS:
    return abds(A, B);
  case ISD::ABDU:
    return abdu(A, B);
  case ISD::AVGFLOORS:
    return avgFloorS(A, B);
  case ISD::AVGFLOORU:
    return avgFloorU(A, B);
  case ISD::AVGCEILS:
    return avgCeilS(A, B);
  case ISD::AVGCEILU:
    return avgCeilU(A, B);
  case ISD::BUILD_PAIR:
    return B.concat(A);
  case ISD::SETCC: {
    auto CC = static_cast<ISD::CondCode>(Desc.Payload);
    bool IsLess = ISD::isSignedIntSetCC(CC) ? A.slt(B) : A.ult(B);
    return APInt(1, holds(CC, (A == B ? 0 : IsLess ? -1 : 1) <=> 0));
  }
  default:
    return std::nullopt;
  }
}

static ValuePair foldTwoResults(SelectionDAG &DAG, const NodeDesc &Desc,
                                const APInt &A, const APInt &B) {
  unsigned Bits = A.getBitWidth();
  auto Pair = [&](const APInt &First, const APInt &Second) {
    return ValuePair{DAG.getConstant(First, Desc.VT),
                     DAG.getConstant(Second, Desc.SecondVT)};
  };
  auto Halves = [&](const APInt &Whole) {
    return Pair(Whole, Whole.lshr(Bits));
  };
  auto WithOverflow = [&](APInt (APInt::*Operation)(const APInt &, bool &)
                              const) {
    bool Overflow = false;
    APInt Value = (A.*Operation)(B, Overflow);
    return Pair(Value, APInt(1, Overflow));
  };
  auto SecondWhole = [&] {
    return DAG.getConstantBits(Desc.Ops[3])
        .concat(DAG.getConstantBits(Desc.Ops[2]));
  };
  auto Amount = [&]() -> unsigned {
    return DAG.getConstantBits(Desc.Ops[2]).urem(2 * uint64_t{Bits});
  };
  switch (Desc.Opc) {
  case ISD::SADDO:
    return WithOverflow(&APInt::sadd_ov);
  case ISD::UADDO:
    return WithOverflow(&APInt::uadd_ov);
  case ISD::SSUBO:
    return WithOverflow(&APInt::ssub_ov);
  case ISD::USUBO:
    return WithOverflow(&APInt::usub_ov);
  case ISD::SMULO:
    return WithOverflow(&APInt::smul_ov);
  case ISD::UMULO:
    return WithOverflow(&APInt::umul_ov);
  case ISD::SMUL_LOHI:
    return Halves(A.sext(2 * Bits) * B.sext(2 * Bits));
  case ISD::UMUL_LOHI:
    return Halves(A.zext(2 * Bits) * B.zext(2 * Bits));
  case ISD::SDIVREM:
    return Pair(A.sdiv(B), A.srem(B));
  case ISD::UDIVREM:
    return Pair(A.udiv(B), A.urem(B));
  case ISD::ADD_PARTS:
    return Halves(B.concat(A) + SecondWhole());
  case ISD::SUB_PARTS:
    return Halves(B.concat(A) - SecondWhole());
  case ISD::SHL_PARTS:
    return Halves(B.concat(A).shl(Amount()));
  case ISD::SRL_PARTS:
    return Halves(B.concat(A).lshr(Amount()));
  case ISD::SRA_PARTS:
    return Halves(B.concat(A).ashr(Amount()));
  default:
    return {};
  }
}

static ValuePair foldAnyWidth(SelectionDAG &DAG, const NodeDesc &Desc) {
  APInt A = DAG.getConstantBits(Desc.Ops[0]);
  APInt B = DAG.getConstantBits(Desc.Ops[Desc.Ops.size() > 1]);
  if (isUndefined(Desc.Opc, A, B)) {
    SDValue Undefined = DAG.getUNDEF(Desc.VT);
    return {Undefined, Desc.SecondVT ? Undefined : SDValue()};
  }
  if (Desc.SecondVT)
    return foldTwoResults(DAG, Desc, A, B);

  std::optional<APInt> Result;
  if (Desc.Opc == ISD::FSHL || Desc.Opc == ISD::FSHR) {
    unsigned Bits = A.getBitWidth();
    unsigned Amount = DAG.getConstantBits(Desc.Ops[2]).urem(Bits);
    Result = funnelLeft(A, B, Desc.Opc == ISD::FSHL ? Amount : Bits - Amount);
  } else {
    Result = Desc.Ops.size() == 1 ? foldUnary(Desc, A) : foldBinary(Desc, A, B);
  }
  return {Result ? DAG.getConstantFromBits(*Result, Desc.VT) : SDValue()};
}

ValuePair dagsel::foldScalarConstants(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (Desc.Opc >= ISD::SELECT || Desc.Opc == ISD::LEGAL_PARTS)
    return {};
  const Node &A = DAG[Desc.Ops.front()], &B = DAG[Desc.Ops.back()];
  if (A.VT.isFloatingPoint() || Desc.VT.isFloatingPoint())
    return Desc.Opc == ISD::BITCAST ? foldAnyWidth(DAG, Desc)
                                    : ValuePair{foldFloatConstants(DAG, Desc)};
  if (A.VT.getScalarSizeInBits() <= 64 && B.VT.getScalarSizeInBits() <= 64 &&
      Desc.VT.getScalarSizeInBits() <= 64)
    if (std::optional<uint64_t> Word = foldWords(Desc, A, B))
      return {DAG.getConstant(*Word, Desc.VT)};
  return foldAnyWidth(DAG, Desc);
}
