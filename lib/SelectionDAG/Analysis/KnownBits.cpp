// Known bits. The real work is done on one word, which serves for the low word
// of a wider integer too. All the bits of one are followed only through the few
// operations that matter before such integers are split.

#include "SelectionDAG/Analysis/LaneSources.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/Support/KnownBits.h"

using namespace dagsel;

static KnownWord intersect(KnownWord A, KnownWord B) {
  return {A.Zero & B.Zero, A.One & B.One};
}

/// What holds for every value up to `Limit`.
static KnownWord atMost(uint64_t Limit) {
  return {~lowBits(std::bit_width(Limit)), 0};
}

static KnownWord signExtend(KnownWord Known, unsigned Bits) {
  if (Bits >= 64)
    return Known;
  return {static_cast<uint64_t>(llvm::SignExtend64(Known.Zero, Bits)),
          static_cast<uint64_t>(llvm::SignExtend64(Known.One, Bits))};
}

/// A bit of a sum is known if both operands' bits are, and the carry into it is
/// the same for the largest operands as for the smallest.
static KnownWord add(KnownWord A, KnownWord B, bool Carry) {
  uint64_t Largest = ~A.Zero + ~B.Zero + Carry;
  uint64_t Smallest = A.One + B.One + Carry;
  uint64_t Known = (A.Zero | A.One) & (B.Zero | B.One) & ~(Largest ^ Smallest);
  return {~Smallest & Known, Smallest & Known};
}

static KnownWord multiply(KnownWord A, KnownWord B, uint64_t All) {
  KnownWord Known;
  uint64_t Largest = 0;
  if (!__builtin_mul_overflow(~A.Zero & All, ~B.Zero & All, &Largest))
    Known = atMost(Largest);
  Known.Zero |= lowBits(std::countr_one(A.Zero) + std::countr_one(B.Zero));
  return Known;
}

static KnownWord computeForShift(const SelectionDAG &DAG, const Node &N,
                                 unsigned Depth, uint64_t Lanes) {
  unsigned Bits = N.VT.getScalarSizeInBits();
  std::optional<uint64_t> Amount = getConstantOrSplat(DAG, N.Ops[1]);
  if (Bits > 64 || (Amount && *Amount >= Bits) ||
      (!Amount && N.Opc == ISD::SRA))
    return {};
  KnownWord Known = computeKnownWord(DAG, N.Ops[0], Depth + 1, Lanes);
  if (!Amount)
    return N.Opc == ISD::SHL ? KnownWord{lowBits(std::countr_one(Known.Zero))}
                             : atMost(~Known.Zero & lowBits(Bits));
  if (N.Opc == ISD::SHL)
    return {~(~Known.Zero << *Amount), Known.One << *Amount};
  if (N.Opc == ISD::SRL)
    return {~((~Known.Zero & lowBits(Bits)) >> *Amount), Known.One >> *Amount};
  return signExtend({Known.Zero >> *Amount, Known.One >> *Amount},
                    Bits - *Amount);
}

/// The operations whose low bits depend on all bits of their operands.
static KnownWord computeForWholeWords(const SelectionDAG &DAG, const Node &N,
                                      unsigned Depth, uint64_t Lanes) {
  unsigned Bits = N.VT.getScalarSizeInBits();
  if (Bits > 64)
    return {};
  auto Operand = [&](unsigned I) {
    return computeKnownWord(DAG, N.Ops[I], Depth + 1, Lanes);
  };
  auto Largest = [&](unsigned I) { return ~Operand(I).Zero & lowBits(Bits); };
  switch (N.Opc) {
  case ISD::UDIV:
    return atMost(Largest(0) / std::max<uint64_t>(Operand(1).One, 1));
  case ISD::UREM:
    return atMost(std::min(Largest(0), Largest(1) - 1));
  case ISD::UMIN:
    return atMost(std::min(Largest(0), Largest(1)));
  case ISD::USUBSAT:
    return atMost(Largest(0));
  case ISD::ABDU:
  case ISD::AVGFLOORU:
  case ISD::AVGCEILU:
    return atMost(Largest(0) | Largest(1));
  case ISD::MULHU: {
    unsigned Width = std::bit_width(Largest(0)) + std::bit_width(Largest(1));
    return {~lowBits(std::max(Width, Bits) - Bits)};
  }
  case ISD::BSWAP: {
    KnownWord Known = Operand(0);
    return {llvm::byteswap(Known.Zero) >> (64 - Bits),
            llvm::byteswap(Known.One) >> (64 - Bits)};
  }
  default: {
    KnownWord A = Operand(0), B = Operand(1), Known = intersect(A, B);
    uint64_t Sign = uint64_t{1} << (Bits - 1);
    if (N.Opc == ISD::SMAX)
      Known.Zero |= (A.Zero | B.Zero) & Sign;
    else if (N.Opc == ISD::SMIN && (Known.Zero & Sign) != 0)
      Known.Zero |=
          atMost(std::min(~A.Zero & (Sign - 1), ~B.Zero & (Sign - 1))).Zero;
    return Known;
  }
  }
}

[[gnu::noinline]] static KnownWord computeForMovedLanes(const SelectionDAG &DAG,
                                                        const Node &N,
                                                        unsigned Depth,
                                                        uint64_t Lanes) {
  std::optional<KnownWord> Known;
  visitLaneSources(DAG, N, Lanes, [&](SDValue Source, uint64_t Taken) {
    KnownWord Own =
        Source ? computeKnownWord(DAG, Source, Depth + 1, Taken) : KnownWord();
    Known = intersect(Known.value_or(Own), Own);
    return (Known->Zero | Known->One) != 0;
  });
  return Known.value_or(KnownWord());
}

[[gnu::noinline]] static KnownWord computeForBitcast(const SelectionDAG &DAG,
                                                     const Node &N,
                                                     unsigned Depth,
                                                     uint64_t Lanes) {
  MVT From = DAG.getType(N.Ops[0]);
  unsigned Bits = N.VT.getScalarSizeInBits(), Each = From.getScalarSizeInBits();
  unsigned Wide = std::max(Bits, Each), Narrow = std::min(Bits, Each);
  if (!From.isVector() || DAG.getDataLayout().IsBigEndian || Wide > 64 ||
      Narrow % 8 != 0 || Wide % Narrow != 0 ||
      std::max(From.getNumLanes(), N.VT.getNumLanes()) > MaxTrackedLanes)
    return {};
  unsigned Ratio = Wide / Narrow;
  uint64_t Firsts = 0, Source = rescaleLanes(Lanes, N.VT, From);
  for (unsigned I = 0; I < MaxTrackedLanes; I += Ratio)
    Firsts |= uint64_t{1} << I;
  if (Bits > Each) {
    KnownWord Known;
    for (unsigned I = 0; I != Ratio; ++I) {
      KnownWord Part =
          computeKnownWord(DAG, N.Ops[0], Depth + 1, Source & Firsts << I);
      Known = {Known.Zero | Part.Zero << I * Each,
               Known.One | Part.One << I * Each};
    }
    return Known;
  }
  KnownWord Whole = computeKnownWord(DAG, N.Ops[0], Depth + 1, Source);
  KnownWord Known{~uint64_t{0}, ~uint64_t{0}};
  for (unsigned I = 0; I != Ratio; ++I)
    if ((Lanes & Firsts << I) != 0)
      Known = intersect(Known, {Whole.Zero >> I * Bits, Whole.One >> I * Bits});
  return Known;
}

static llvm::KnownBits computeForTargetNode(const SelectionDAG &DAG, SDValue V,
                                            unsigned Depth) {
  llvm::KnownBits Known(DAG.getType(V).getScalarSizeInBits());
  if (const TargetLowering *TLI = DAG.getTarget())
    TLI->computeKnownBitsForTargetNode(DAG, V, Known, Depth);
  return Known;
}

static bool isMadeByTarget(const SelectionDAG &DAG, const Node &N) {
  return ISD::isTargetOpcode(N.Opc == ISD::RESULT ? DAG.getOpcode(N.Ops[0])
                                                  : N.Opc);
}

/// The bits above the type's width may be anything.
static KnownWord computeUnmasked(const SelectionDAG &DAG, SDValue V,
                                 unsigned Depth, uint64_t Lanes) {
  const Node &N = DAG[V];
  unsigned Bits = N.VT.getScalarSizeInBits();
  auto Operand = [&](unsigned I) {
    return computeKnownWord(DAG, N.Ops[I], Depth + 1, Lanes);
  };
  auto OperandBits = [&] {
    return DAG.getType(N.Ops[0]).getScalarSizeInBits();
  };
  // If nothing is known of one operand, the other is not worth a look.
  auto IsUnknown = [](KnownWord Known) {
    return (Known.Zero | Known.One) == 0;
  };

  switch (N.Opc) {
  case ISD::AND: {
    KnownWord A = Operand(0), B = Operand(1);
    return {A.Zero | B.Zero, A.One & B.One};
  }
  case ISD::OR: {
    KnownWord A = Operand(0), B = Operand(1);
    return {A.Zero & B.Zero, A.One | B.One};
  }
  case ISD::XOR:
  case ISD::ADD:
  case ISD::SUB: {
    KnownWord A = Operand(0);
    if (IsUnknown(A))
      return {};
    KnownWord B = Operand(1);
    if (N.Opc == ISD::XOR)
      return {(A.Zero & B.Zero) | (A.One & B.One),
              (A.Zero & B.One) | (A.One & B.Zero)};
    return N.Opc == ISD::ADD ? add(A, B, false) : add(A, {B.One, B.Zero}, true);
  }
  case ISD::MUL:
    return multiply(Operand(0), Operand(1), lowBits(Bits));
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA:
    return computeForShift(DAG, N, Depth, Lanes);
  case ISD::UDIV:
  case ISD::UREM:
  case ISD::UMIN:
  case ISD::UMAX:
  case ISD::SMIN:
  case ISD::SMAX:
  case ISD::USUBSAT:
  case ISD::MULHU:
  case ISD::BSWAP:
  case ISD::ABDU:
  case ISD::AVGFLOORU:
  case ISD::AVGCEILU:
    return computeForWholeWords(DAG, N, Depth, Lanes);
  case ISD::PARITY:
    return atMost(1);
  case ISD::CTPOP:
  case ISD::CTLZ:
  case ISD::CTTZ:
    return atMost(Bits);
  case ISD::CTLZ_ZERO_UNDEF:
  case ISD::CTTZ_ZERO_UNDEF:
    // For zero a machine may give anything. Were it trusted, that would spill
    // into the next lane where lanes are packed without a mask.
    return isKnownNeverZero(DAG, N.Ops[0], Depth + 1) ? atMost(Bits - 1)
                                                      : KnownWord();
  case ISD::TRUNCATE:
  case ISD::ANY_EXTEND:
  case ISD::BUILD_PAIR:
    return Operand(0);
  case ISD::ZERO_EXTEND: {
    KnownWord Known = Operand(0);
    return {Known.Zero | ~lowBits(OperandBits()), Known.One};
  }
  case ISD::AssertZext: {
    KnownWord Known = Operand(0);
    uint64_t Low = lowBits(N.getPayloadType().getScalarSizeInBits());
    return {Known.Zero | ~Low, Known.One & Low};
  }
  case ISD::SIGN_EXTEND:
    return signExtend(Operand(0), OperandBits());
  case ISD::SIGN_EXTEND_INREG:
  case ISD::AssertSext:
    return signExtend(Operand(0), N.getPayloadType().getScalarSizeInBits());
  case ISD::INDEXED_LOAD:
    if (N.getMemOperand().IndexedExtension != Extension::Zero)
      return {};
    [[fallthrough]];
  case ISD::ZEXTLOAD:
    return {~lowBits(N.getMemOperand().MemVT.getScalarSizeInBits())};
  case ISD::SELECT:
  case ISD::VSELECT: {
    KnownWord IfFalse = Operand(2);
    return IsUnknown(IfFalse) ? IfFalse : intersect(Operand(1), IfFalse);
  }
  case ISD::SIGN_MASK:
    return {~lowBits(DAG.getType(N.Ops[0]).getNumLanes())};
  case ISD::ULANESUM:
    return Bits > 64 ? KnownWord()
                     : atMost(lowBits(OperandBits()) * (Bits / OperandBits()));
  case ISD::BUILD_VECTOR... ISD::VECTOR_SHUFFLE:
    return computeForMovedLanes(DAG, N, Depth, Lanes);
  case ISD::BITCAST:
    return computeForBitcast(DAG, N, Depth, Lanes);
  case ISD::LEGAL_PARTS:
    return N.VT.isScalarInteger()
               ? computeKnownWord(DAG, DAG.getOperand(V, 0), Depth + 1)
               : KnownWord();
  case ISD::FrameIndex:
  case ISD::GlobalAddress:
    return {inferPointerAlign(DAG, V) - 1};
  default:
    if (!isMadeByTarget(DAG, N))
      return {};
    llvm::KnownBits Known = computeForTargetNode(DAG, V, Depth);
    return {*Known.Zero.getRawData(), *Known.One.getRawData()};
  }
}

KnownWord dagsel::computeKnownWord(const SelectionDAG &DAG, SDValue V,
                                   unsigned Depth, uint64_t Lanes) {
  const Node &N = DAG[V];
  uint64_t All = lowBits(N.VT.getScalarSizeInBits());
  if (N.Opc == ISD::Constant || N.Opc == ISD::ConstantFP)
    return {~N.Payload & All, N.Payload};
  if (Depth >= MaxAnalysisDepth)
    return {};
  KnownWord Known = computeUnmasked(DAG, V, Depth, Lanes);
  return {Known.Zero & All, Known.One & All};
}

static llvm::KnownBits computeForWideValue(const SelectionDAG &DAG, SDValue V,
                                           unsigned Depth) {
  using llvm::KnownBits;
  const Node &N = DAG[V];
  unsigned Bits = N.VT.getScalarSizeInBits();
  auto Operand = [&](unsigned I) {
    return computeKnownBits(DAG, N.Ops[I], Depth + 1);
  };
  if (N.Opc == ISD::Constant || N.Opc == ISD::ConstantFP)
    return KnownBits::makeConstant(DAG.getConstantBits(V));
  if (Depth >= MaxAnalysisDepth)
    return {Bits};
  switch (N.Opc) {
  case ISD::AND:
    return Operand(0) & Operand(1);
  case ISD::OR:
    return Operand(0) | Operand(1);
  case ISD::XOR:
    return Operand(0) ^ Operand(1);
  case ISD::ADD:
  case ISD::SUB:
    return KnownBits::computeForAddSub(N.Opc == ISD::ADD, /*NSW=*/false,
                                       /*NUW=*/false, Operand(0), Operand(1));
  case ISD::MUL:
    return KnownBits::mul(Operand(0), Operand(1));
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA: {
    KnownBits Amount = Operand(1);
    if (!Amount.isConstant() || Amount.getConstant().uge(Bits))
      return {Bits};
    if (N.Opc == ISD::SHL)
      return KnownBits::shl(Operand(0), Amount);
    return N.Opc == ISD::SRL ? KnownBits::lshr(Operand(0), Amount)
                             : KnownBits::ashr(Operand(0), Amount);
  }
  case ISD::ZERO_EXTEND:
    return Operand(0).zext(Bits);
  case ISD::SIGN_EXTEND:
    return Operand(0).sext(Bits);
  case ISD::ANY_EXTEND:
  case ISD::TRUNCATE:
    return Operand(0).anyextOrTrunc(Bits);
  case ISD::BUILD_PAIR:
    return Operand(1).concat(Operand(0));
  case ISD::SELECT:
    return Operand(1).intersectWith(Operand(2));
  default:
    return isMadeByTarget(DAG, N) ? computeForTargetNode(DAG, V, Depth)
                                  : KnownBits(Bits);
  }
}

llvm::KnownBits dagsel::computeKnownBits(const SelectionDAG &DAG, SDValue V,
                                         unsigned Depth) {
  unsigned Bits = DAG.getType(V).getScalarSizeInBits();
  if (Bits > 64)
    return computeForWideValue(DAG, V, Depth);
  KnownWord Word = computeKnownWord(DAG, V, Depth);
  llvm::KnownBits Known(Bits);
  Known.Zero = Word.Zero;
  Known.One = Word.One;
  return Known;
}

bool dagsel::signBitIsZero(const SelectionDAG &DAG, SDValue V) {
  unsigned Bits = DAG.getType(V).getScalarSizeInBits();
  return Bits <= 64 ? maskedValueIsZero(DAG, V, uint64_t{1} << (Bits - 1))
                    : computeKnownBits(DAG, V).isNonNegative();
}

bool dagsel::haveNoCommonBitsSet(const SelectionDAG &DAG, SDValue A,
                                 SDValue B) {
  unsigned Bits = DAG.getType(A).getScalarSizeInBits();
  if (Bits > 64)
    return llvm::KnownBits::haveNoCommonBitsSet(computeKnownBits(DAG, A),
                                                computeKnownBits(DAG, B));
  return maskedValueIsZero(DAG, A,
                           ~computeKnownWord(DAG, B).Zero & lowBits(Bits));
}
