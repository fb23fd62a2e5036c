// Operations written in terms of simpler ones. Each formula holds at any width,
// and for scalars and vectors alike.

#include "SelectionDAG/Legalize/Scalars.h"
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

using namespace dagsel;
using llvm::APInt;

namespace {

class Expander {
public:
  Expander(SelectionDAG &DAG, const NodeDesc &Desc)
      : DAG(DAG), Desc(Desc), Opc(Desc.Opc), VT(Desc.VT),
        Bits(VT.getScalarSizeInBits()), A(DAG, Desc.Ops[0]),
        B(DAG, Desc.Ops.size() > 1 ? Desc.Ops[1] : SDValue()) {}

  std::optional<ValuePair> expand();

private:
  bool isLegal(ISD::NodeType Other) const {
    return DAG.getTarget()->isOperationLegal(Other, VT);
  }
  /// The same, or custom, in the registers that would do it.
  bool has(ISD::NodeType Other) const {
    const TargetLowering &TLI = *DAG.getTarget();
    return TLI.isOperationLegalOrCustom(
        Other, VT.isVector() ? getVectorRegister(TLI, VT) : VT);
  }
  /// A power of two, at least 8, of low bits above which the operand has zeros.
  unsigned countActiveBits() const {
    if (Bits > 64)
      return Bits;
    uint64_t MayBeSet = ~computeKnownWord(DAG, A).Zero & lowBits(Bits);
    return std::min(Bits, std::bit_ceil<unsigned>(
                              std::max<int>(std::bit_width(MayBeSet), 8)));
  }
  /// Whether the sum and the difference of the operands cannot wrap.
  bool hasSpareBit(bool IsSigned) const {
    return Bits > 1 &&
           isExtendedFrom(DAG, getExtension(IsSigned), A, Bits - 1) &&
           isExtendedFrom(DAG, getExtension(IsSigned), B, Bits - 1);
  }
  MVT getIntegerType(unsigned Width) const {
    return VT.changeElementType(MVT::getInteger(Width));
  }
  Term getSignBit(Term Like) const {
    return Like.constant(APInt::getSignMask(Like.bits()));
  }

  SDValue expandInteger();
  SDValue expandFloat();
  ValuePair multiplyInFull(bool IsSigned);
  Term multiplyHighByHalves(bool IsSigned);
  ValuePair checkOverflow();
  ValuePair shiftParts();
  Term rotate(bool IsLeft);
  Term funnelShift(bool IsLeft, Term High, Term Low, Term Amount);
  Term saturate();
  Term measureDistance(bool IsSigned);
  Term average();
  Term countOnes();
  Term findParity();
  Term countZeros();
  Term swapBytes();
  Term reverseBits();
  Term chooseFloat();
  Term convertSaturating(bool IsSigned);

  SelectionDAG &DAG;
  const NodeDesc &Desc;
  ISD::NodeType Opc;
  MVT VT;
  unsigned Bits;
  Term A, B;
};

Term Expander::multiplyHighByHalves(bool IsSigned) {
  unsigned Half = Bits / 2;
  Term Mask = A.constant(APInt::getLowBitsSet(Bits, Half));
  Term LowA = A & Mask, HighA = A >> Half, LowB = B & Mask, HighB = B >> Half;
  Term First = HighA * LowB;
  First = (LowA * LowB >> Half) + First;
  Term Second = LowA * HighB;
  Second = (First & Mask) + Second;
  Term SecondCarry = Second >> Half, FirstCarry = First >> Half;
  Term High = HighA * HighB + FirstCarry + SecondCarry;
  if (!IsSigned)
    return High;
  Term ForB = B.signMask() & A, ForA = A.signMask() & B;
  return High - ForA - ForB;
}

ValuePair Expander::multiplyInFull(bool IsSigned) {
  ISD::NodeType Both = IsSigned ? ISD::SMUL_LOHI : ISD::UMUL_LOHI;
  ISD::NodeType High = IsSigned ? ISD::MULHS : ISD::MULHU;
  if (isLegal(Both))
    return A.applyForPair(Both, B);
  if (isLegal(High))
    return {A * B, A.apply(High, B)};
  // A product of twice the register width would be expanded into this request.
  const TargetLowering &TLI = *DAG.getTarget();
  MVT WideVT = getIntegerType(std::max(2 * Bits, VT.isVector() ? 0U : 32U));
  if (VT.isVector() ? Bits > 32 && Bits % 2 == 0
                    : !TLI.isTypeLegal(WideVT) &&
                          (TLI.isTypeLegal(VT) ||
                           (Bits % 2 == 0 && Bits >= 64 &&
                            TLI.isTypeLegal(getIntegerType(Bits / 2)))))
    return {A * B, multiplyHighByHalves(IsSigned)};
  Term Wide = A.extend(getExtension(IsSigned), WideVT);
  Wide = Wide * B.extend(getExtension(IsSigned), WideVT);
  return {Wide.resize(VT), (Wide >> Bits).resize(VT)};
}

ValuePair Expander::checkOverflow() {
  auto Flag = [&](Term X, ISD::CondCode CC, Term Y) {
    return DAG.getSetCC(X, Y, CC, Desc.SecondVT);
  };
  Term Zero = A.constant(0);
  if (Opc == ISD::UMULO || Opc == ISD::SMULO) {
    auto [Low, High] = multiplyInFull(Opc == ISD::SMULO);
    return {Low, Flag(A.with(High), ISD::SETNE,
                      Opc == ISD::SMULO ? A.with(Low).signMask() : Zero)};
  }
  Term Result = Opc == ISD::UADDO || Opc == ISD::SADDO ? A + B : A - B;
  if (Opc == ISD::UADDO)
    return {Result, Flag(Result, ISD::SETULT, A)};
  if (Opc == ISD::USUBO)
    return {Result, Flag(A, ISD::SETULT, B)};
  // Without overflow, the result lies on the side of A that B's sign says.
  if (std::optional<uint64_t> Step = getConstantOrSplat(DAG, B);
      Step && has(ISD::ADD))
    return {Result,
            Flag(Result,
                 (*Step >> (Bits - 1) != 0) == (Opc == ISD::SADDO) ? ISD::SETGT
                                                                   : ISD::SETLT,
                 A)};
  if (!VT.isVector() && Bits >= 32 && isLegal(ISD::SETCC)) {
    Term Fell = Result.is(ISD::SETLT, A);
    return {Result,
            Fell ^ B.is(Opc == ISD::SADDO ? ISD::SETLT : ISD::SETGT, Zero)};
  }
  Term Changed = Result ^ A;
  return {Result, Flag(Changed & (B ^ (Opc == ISD::SADDO ? Result : A)),
                       ISD::SETLT, Zero)};
}

ValuePair Expander::shiftParts() {
  Term Amount(DAG, Desc.Ops[2]);
  Term Within = Amount & (Bits - 1);
  Term Crosses = (Amount & Bits).is(ISD::SETNE, 0);
  if (Opc == ISD::SHL_PARTS) {
    Term High = A.with(DAG.getNode(ISD::FSHL, VT, B, A, Amount));
    Term Low = A << Within;
    return {Crosses.select(A.constant(0), Low), Crosses.select(Low, High)};
  }
  bool IsSigned = Opc == ISD::SRA_PARTS;
  Term Low = A.with(DAG.getNode(ISD::FSHR, VT, B, A, Amount));
  Term High = B.apply(IsSigned ? ISD::SRA : ISD::SRL, Within);
  return {Crosses.select(High, Low),
          Crosses.select(IsSigned ? B.signMask() : B.constant(0), High)};
}

Term Expander::rotate(bool IsLeft) {
  ISD::NodeType Opposite = IsLeft ? ISD::ROTR : ISD::ROTL;
  if (isLegal(Opposite))
    return A.with(DAG.getRawNode({Opposite, VT, {A, -B}}).First);
  if (!std::has_single_bit(Bits) || getConstantOrSplat(DAG, B))
    return funnelShift(IsLeft, A, A, B);
  Term Forward = A.apply(IsLeft ? ISD::SHL : ISD::SRL, B & (Bits - 1));
  return Forward | A.apply(IsLeft ? ISD::SRL : ISD::SHL, -B & (Bits - 1));
}

Term Expander::funnelShift(bool IsLeft, Term High, Term Low, Term Amount) {
  bool IsPowerOf2 = std::has_single_bit(Bits);
  Amount = IsPowerOf2 ? Amount & (Bits - 1) : Amount.apply(ISD::UREM, Bits);
  std::optional<uint64_t> Known = getConstantOrSplat(DAG, Amount);
  if (Bits == 1 || Known == 0)
    return IsLeft ? High : Low;
  if (Known) {
    uint64_t Left = IsLeft ? *Known : Bits - *Known;
    High = High << Left;
    return High | Low >> (Bits - Left);
  }
  // The other shift takes two steps, since in all it may be the whole width.
  Term Rest = IsPowerOf2 ? Amount ^ (Bits - 1) : A.constant(Bits - 1) - Amount;
  High = IsLeft ? High << Amount : High << 1 << Rest;
  return High | (IsLeft ? Low >> 1 >> Rest : Low >> Amount);
}

Term Expander::saturate() {
  if (Opc == ISD::UADDSAT && isLegal(ISD::UMIN))
    return A.apply(ISD::UMIN, ~B) + B;
  if (Opc == ISD::USUBSAT && isLegal(ISD::UMAX))
    return A.apply(ISD::UMAX, B) - B;
  if (Opc == ISD::UADDSAT && !VT.isVector()) {
    Term Sum = A + B;
    return Sum.is(ISD::SETULT, A).select(A.constant(-1), Sum);
  }
  if (Opc == ISD::USUBSAT && !VT.isVector()) {
    Term Difference = A - B;
    return A.is(ISD::SETULT, B).select(A.constant(0), Difference);
  }
  bool IsSigned =
      Opc == ISD::SADDSAT || Opc == ISD::SSUBSAT || Opc == ISD::SSHLSAT;
  // A signed result overflows in the direction of the first operand's sign.
  Term Limit = IsSigned ? A.signMask() ^ ~getSignBit(A)
                        : A.constant(Opc == ISD::USUBSAT ? 0 : -1);
  if (Opc == ISD::SSHLSAT || Opc == ISD::USHLSAT) {
    Term Shifted = A << B;
    return Shifted.apply(IsSigned ? ISD::SRA : ISD::SRL, B)
        .is(ISD::SETNE, A)
        .select(Limit, Shifted);
  }
  auto Checked = static_cast<ISD::NodeType>(ISD::SADDO + (Opc - ISD::SADDSAT));
  auto [Result, Overflow] =
      DAG.getNode({Checked, VT, {A, B}, 0, getIntegerType(1)});
  return A.with(Overflow).select(Limit, Result);
}

Term Expander::measureDistance(bool IsSigned) {
  ISD::NodeType Most = IsSigned ? ISD::SMAX : ISD::UMAX;
  if (VT.isVector() && !IsSigned && Bits <= 16 && has(ISD::USUBSAT)) {
    Term Excess = A.apply(ISD::USUBSAT, B);
    return Excess | B.apply(ISD::USUBSAT, A);
  }
  if (isLegal(Most)) {
    Term Greater = A.apply(Most, B);
    return Greater - A.apply(IsSigned ? ISD::SMIN : ISD::UMIN, B);
  }
  Term Difference = A - B;
  if (hasSpareBit(IsSigned))
    return Difference.apply(ISD::ABS);
  Term IsLess = A.is(IsSigned ? ISD::SETLT : ISD::SETULT, B);
  if (!VT.isVector())
    return IsLess.select(B - A, Difference);
  Term Sign = IsLess.sext(VT);
  return (Difference ^ Sign) - Sign;
}

Term Expander::average() {
  bool IsSigned = Opc == ISD::AVGFLOORS || Opc == ISD::AVGCEILS;
  bool RoundsUp = Opc >= ISD::AVGCEILS;
  ISD::NodeType Halve = IsSigned ? ISD::SRA : ISD::SRL;
  if (Bits == 1)
    return RoundsUp != IsSigned ? A | B : A & B;
  if (hasSpareBit(IsSigned))
    return (A + B + int64_t{RoundsUp}).apply(Halve, 1);
  if (MVT WideVT = Bits < 32 ? MVT::i32 : MVT::i64;
      !VT.isVector() && (Bits < 32 || (Bits == 32 && IsSigned)) &&
      DAG.getTarget()->isTypeLegal(WideVT)) {
    Term Wide = A.extend(getExtension(IsSigned), WideVT);
    return Wide.apply(Opc, B.extend(getExtension(IsSigned), WideVT)).resize(VT);
  }
  if (IsSigned && RoundsUp && Bits == 8 && has(ISD::AVGCEILU)) {
    Term Sign = getSignBit(A), Raised = A ^ Sign;
    return Raised.apply(ISD::AVGCEILU, B ^ Sign) ^ Sign;
  }
  // The bits that both have count in full, and the others half.
  Term Half = (A ^ B).apply(Halve, 1);
  return RoundsUp ? (A | B) - Half : (A & B) + Half;
}

Term Expander::countOnes() {
  unsigned Active = countActiveBits();
  // One product spreads a byte's bits to the nibbles, and one adds those up.
  if (constexpr int64_t Nibbles = 0x11111111;
      Active == 8 && VT == MVT::i32 && isLegal(ISD::MUL))
    return (A * 0x08040201 >> 3 & Nibbles) * Nibbles >> 28;
  auto Repeat = [&](uint8_t Byte) {
    return A.constant(APInt::getSplat(Active, APInt(8, Byte)));
  };
  Term Sums = A - (A >> 1 & Repeat(0x55));
  Term Even = Sums & Repeat(0x33);
  Sums = Even + (Sums >> 2 & Repeat(0x33));
  Sums = (Sums + (Sums >> 4)) & Repeat(0x0f);
  if (Active == 8)
    return Sums;
  if (Active > 16 && isLegal(ISD::MUL))
    return Sums * Repeat(1) >> (Active - 8) & 0xff;
  for (unsigned Shift = 8; Shift < Active; Shift *= 2)
    Sums = Sums + (Sums >> Shift);
  return Sums & (2 * Active - 1);
}

Term Expander::findParity() {
  if (has(ISD::CTPOP))
    return A.apply(ISD::CTPOP) & 1;
  Term Folded = A;
  for (unsigned Shift = std::bit_ceil(countActiveBits()) / 2; Shift != 0;
       Shift /= 2)
    Folded = Folded ^ Folded >> Shift;
  return Folded & 1;
}

Term Expander::countZeros() {
  bool Leading = Opc == ISD::CTLZ || Opc == ISD::CTLZ_ZERO_UNDEF;
  ISD::NodeType Total = Leading ? ISD::CTLZ : ISD::CTTZ;
  ISD::NodeType Partial = Leading ? ISD::CTLZ_ZERO_UNDEF : ISD::CTTZ_ZERO_UNDEF;
  if (isLegal(Total))
    return A.with(DAG.getRawNode({Total, VT, A}).First);
  if (isLegal(Partial)) {
    Term Count = A.apply(Partial);
    return A.is(ISD::SETEQ, 0).select(A.constant(Bits), Count);
  }
  if (!Leading) {
    Term Below = A - 1;
    Below = Below & ~A;
    if (!isLegal(ISD::CTPOP) && isLegal(ISD::CTLZ))
      return A.constant(Bits) - Below.apply(ISD::CTLZ);
    return Below.apply(ISD::CTPOP);
  }
  Term Smeared = A;
  unsigned Active = countActiveBits();
  for (unsigned Shift = 1; Shift < Active; Shift *= 2)
    Smeared = Smeared | Smeared >> Shift;
  // The mask tells what the shifts have hidden from the analysis.
  Term Zeros = ~Smeared & A.constant(APInt::getLowBitsSet(Bits, Active));
  return Zeros.apply(ISD::CTPOP) + (Bits - Active);
}

/// Exchanges each group of `Size` bits with its neighbour.
Term swapNeighbours(Term V, unsigned Size) {
  Term Mask = V.constant(
      APInt::getSplat(V.bits(), APInt::getLowBitsSet(2 * Size, Size)));
  Term Raised = (V & Mask) << Size;
  return Raised | (V >> Size & Mask);
}

/// If `V` only puts loaded bytes side by side, as a misaligned load does: notes
/// each at its position, from `First` on.
bool findLoadedBytes(const SelectionDAG &DAG, SDValue V, uint64_t First,
                     llvm::MutableArrayRef<SDValue> Bytes, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  const Node &N = DAG[V];
  if (Depth == MaxDepth || First >= Bytes.size())
    return false;
  auto Find = [&](SDValue Part, uint64_t At) {
    return findLoadedBytes(DAG, Part, At, Bytes, Depth + 1);
  };
  if (N.Opc == ISD::OR)
    return Find(N.Ops[0], First) && Find(N.Ops[1], First);
  if (N.Opc == ISD::SHL) {
    uint64_t Shift = DAG.getConstantValue(N.Ops[1]).value_or(1);
    return Shift % 8 == 0 && Find(N.Ops[0], First + Shift / 8);
  }
  return N.Opc == ISD::ZEXTLOAD && N.getMemOperand().MemVT == MVT::i8 &&
         !std::exchange(Bytes[First], V);
}

Term Expander::swapBytes() {
  // A narrow value has been promoted already.
  bool IsPromoted = DAG[A].Opc == ISD::LEGAL_PARTS && DAG[A].NumInlineOps == 1;
  Term Held = IsPromoted ? A.with(DAG[A].Ops[0]) : A;
  if (PartList Bytes(Bits / 8); findLoadedBytes(DAG, Held, 0, Bytes)) {
    Term Swapped = Held.constant(0);
    for (auto [Position, Byte] : llvm::enumerate(llvm::reverse(Bytes)))
      if (Byte)
        Swapped = Swapped | Held.with(Byte)
                                << static_cast<int64_t>(8 * Position);
    return Swapped.resize(VT);
  }
  Term Result = A;
  for (unsigned Size = 8; 2 * Size < Bits; Size *= 2)
    Result = swapNeighbours(Result, Size);
  return Bits == 8 ? A : Result.apply(ISD::ROTL, Bits / 2);
}

Term Expander::reverseBits() {
  Term Result = Bits == 8 ? A : A.apply(ISD::BSWAP);
  for (unsigned Size : {4, 2, 1})
    Result = swapNeighbours(Result, Size);
  return Result;
}

Term Expander::chooseFloat() {
  bool IsMin = Opc == ISD::FMINNUM || Opc == ISD::FMINIMUM;
  Term Chosen = A.is(IsMin ? ISD::SETOLT : ISD::SETOGT, B).select(A, B);
  if (Opc == ISD::FMINNUM || Opc == ISD::FMAXNUM)
    return isKnownNeverNaN(DAG, B) ? Chosen
                                   : B.is(ISD::SETUO, B).select(A, Chosen);
  // Equal values differ at most in the sign of a zero.
  Term Merged = A.asInteger();
  Merged = Merged.apply(IsMin ? ISD::OR : ISD::AND, B.asInteger()).bitcast(VT);
  Chosen = A.is(ISD::SETOEQ, B).select(Merged, Chosen);
  Term NaN = A.apply(ISD::FADD, B);
  return A.is(ISD::SETUO, B).select(NaN, Chosen);
}

Term Expander::convertSaturating(bool IsSigned) {
  Term Result = A.convert(IsSigned ? ISD::FP_TO_SINT : ISD::FP_TO_UINT, VT)
                    .apply(ISD::FREEZE);
  auto Clamp = [&](ISD::CondCode Beyond, const APInt &Limit) {
    llvm::APFloat Bound(A.type().getFloatSemantics());
    Bound.convertFromAPInt(Limit, IsSigned, llvm::APFloat::rmTowardZero);
    Result = A.is(Beyond, DAG.getConstantFP(Bound, A.type()))
                 .select(Result.constant(Limit), Result);
  };
  Clamp(ISD::SETULT, llvm::APSInt::getMinValue(Bits, !IsSigned));
  Clamp(ISD::SETOGT, llvm::APSInt::getMaxValue(Bits, !IsSigned));
  return IsSigned ? A.is(ISD::SETUO, A).select(Result.constant(0), Result)
                  : Result;
}

SDValue Expander::expandInteger() {
  bool HasOddWidth = Bits < 8 || !std::has_single_bit(Bits);
  MVT RoundVT = getIntegerType(std::max(8U, std::bit_ceil(Bits)));
  switch (Opc) {
  case ISD::MULHU:
  case ISD::MULHS:
    return multiplyInFull(Opc == ISD::MULHS).Second;
  case ISD::ROTL:
  case ISD::ROTR:
    return rotate(Opc == ISD::ROTL);
  case ISD::FSHL:
  case ISD::FSHR:
    return funnelShift(Opc == ISD::FSHL, A, B, A.with(Desc.Ops[2]));
  case ISD::SMIN:
    return A.is(ISD::SETLT, B).select(A, B);
  case ISD::SMAX:
    return A.is(ISD::SETGT, B).select(A, B);
  case ISD::UMIN:
    return A.is(ISD::SETULT, B).select(A, B);
  case ISD::UMAX:
    return A.is(ISD::SETUGT, B).select(A, B);
  case ISD::ABS: {
    Term Sign = A.signMask();
    return (A ^ Sign) - Sign;
  }
  case ISD::SADDSAT:
  case ISD::UADDSAT:
  case ISD::SSUBSAT:
  case ISD::USUBSAT:
  case ISD::SSHLSAT:
  case ISD::USHLSAT:
    return saturate();
  case ISD::ABDS:
  case ISD::ABDU:
    return measureDistance(Opc == ISD::ABDS);
  case ISD::AVGFLOORS... ISD::AVGCEILU:
    return average();
  case ISD::PARITY:
    return findParity();
  case ISD::CTPOP:
    if (HasOddWidth)
      return A.zext(RoundVT).apply(Opc).resize(VT);
    // Beyond this the count does not fit in the byte that collects it.
    return Bits > 128 ? SDValue() : countOnes();
  case ISD::CTLZ:
  case ISD::CTTZ:
  case ISD::CTLZ_ZERO_UNDEF:
  case ISD::CTTZ_ZERO_UNDEF:
    return countZeros();
  case ISD::BSWAP:
  case ISD::BITREVERSE:
    if (HasOddWidth)
      return (A.resize(RoundVT).apply(Opc) >>
              (RoundVT.getScalarSizeInBits() - Bits))
          .resize(VT);
    return Opc == ISD::BSWAP ? swapBytes() : reverseBits();
  case ISD::SIGN_EXTEND_INREG: {
    unsigned Padding = Bits - MVT::fromRaw(Desc.Payload).getScalarSizeInBits();
    return (A << Padding).apply(ISD::SRA, Padding);
  }
  case ISD::BUILD_PAIR: {
    Term Low = A.zext(VT);
    return Low | B.zext(VT) << Bits / 2;
  }
  case ISD::EXTRACT_ELEMENT:
    return (A >> Desc.Payload * Bits).resize(VT);
  case ISD::FP_TO_SINT_SAT:
  case ISD::FP_TO_UINT_SAT:
    return convertSaturating(Opc == ISD::FP_TO_SINT_SAT);
  default:
    return {};
  }
}

SDValue Expander::expandFloat() {
  if (Opc >= ISD::FMINNUM && Opc <= ISD::FMAXIMUM)
    return chooseFloat();
  if (Opc != ISD::FNEG && Opc != ISD::FABS && Opc != ISD::FCOPYSIGN)
    return {};
  Term Result = A.asInteger();
  Term Sign = getSignBit(Result);
  Result = Opc == ISD::FNEG ? Result ^ Sign : Result & ~Sign;
  if (Opc == ISD::FCOPYSIGN)
    Result = Result | (B.asInteger() & Sign);
  return Result.bitcast(VT);
}

std::optional<ValuePair> Expander::expand() {
  if (Opc >= ISD::SADDO && Opc <= ISD::UMULO)
    return checkOverflow();
  if (Opc == ISD::SMUL_LOHI || Opc == ISD::UMUL_LOHI)
    return multiplyInFull(Opc == ISD::SMUL_LOHI);
  if (Opc >= ISD::SHL_PARTS && Opc <= ISD::SRA_PARTS)
    return shiftParts();
  if (Opc == ISD::ADD_PARTS || Opc == ISD::SUB_PARTS) {
    bool IsAdd = Opc == ISD::ADD_PARTS;
    auto [Low, Carry] = DAG.getNode({IsAdd ? ISD::UADDO : ISD::USUBO,
                                     VT,
                                     {A, Desc.Ops[2]},
                                     0,
                                     getIntegerType(1)});
    ISD::NodeType Step = IsAdd ? ISD::ADD : ISD::SUB;
    return ValuePair{
        Low, B.apply(Step, Desc.Ops[3]).apply(Step, A.with(Carry).zext(VT))};
  }
  if (SDValue Result = VT.isInteger() ? expandInteger() : expandFloat())
    return ValuePair{Result};
  return std::nullopt;
}

} // namespace

std::optional<ValuePair> dagsel::expandOperation(SelectionDAG &DAG,
                                                 const NodeDesc &Desc) {
  if (Desc.Ops.empty())
    return std::nullopt;
  return Expander(DAG, Desc).expand();
}
