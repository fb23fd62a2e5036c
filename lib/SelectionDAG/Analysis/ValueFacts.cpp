// Constants, sign bits, and the values that a node can never have.

#include "SelectionDAG/Analysis/LaneSources.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/KnownBits.h"

using namespace dagsel;

/// The lane of a constant splat, or else `V` itself.
static SDValue peekThroughSplat(const SelectionDAG &DAG, SDValue V) {
  const Node &N = DAG[V];
  if (N.Opc == ISD::BUILD_VECTOR && N.Block == BlockId::None &&
      llvm::all_equal(DAG.operands(N)))
    return DAG.operands(N).front();
  return V;
}

std::optional<uint64_t> dagsel::getConstantOrSplat(const SelectionDAG &DAG,
                                                   SDValue V) {
  return DAG.getConstantValue(peekThroughSplat(DAG, V));
}

bool dagsel::isConstantOrSplatOf(const SelectionDAG &DAG, SDValue V,
                                 int64_t Value) {
  V = peekThroughSplat(DAG, V);
  const Node &N = DAG[V];
  unsigned Bits = N.VT.getScalarSizeInBits();
  return N.Opc == ISD::Constant && N.Payload == (Value & lowBits(Bits)) &&
         (Bits <= 64 || DAG.getConstantBits(V).trySExtValue() == Value);
}

bool dagsel::isNullConstant(const SelectionDAG &DAG, SDValue V) {
  return isConstantOrSplatOf(DAG, V, 0);
}

bool dagsel::isOneConstant(const SelectionDAG &DAG, SDValue V) {
  return isConstantOrSplatOf(DAG, V, 1);
}

bool dagsel::isAllOnesConstant(const SelectionDAG &DAG, SDValue V) {
  return isConstantOrSplatOf(DAG, V, -1);
}

static unsigned countKnownSignBits(const SelectionDAG &DAG, SDValue V,
                                   unsigned Depth, uint64_t Lanes) {
  unsigned Bits = DAG.getType(V).getScalarSizeInBits();
  if (Bits > 64)
    return computeKnownBits(DAG, V, Depth).countMinSignBits();
  KnownWord Known = computeKnownWord(DAG, V, Depth, Lanes);
  return std::max({std::countl_one(Known.Zero << (64 - Bits)),
                   std::countl_one(Known.One << (64 - Bits)), 1});
}

/// What follows from the sign bits of the operands. One or less says nothing.
static int propagateSignBits(const SelectionDAG &DAG, SDValue V, unsigned Depth,
                             uint64_t Lanes) {
  const Node &N = DAG[V];
  int Bits = N.VT.getScalarSizeInBits();
  auto Operand = [&](unsigned I) -> int {
    return computeNumSignBits(DAG, DAG.operands(N)[I], Depth + 1, Lanes);
  };
  auto Fewest = [&](unsigned First) {
    int Count = Bits;
    for (unsigned I = First; I != DAG.operands(N).size() && Count > 1; ++I)
      Count = std::min(Count, Operand(I));
    return Count;
  };
  auto Added = [&](MVT From) -> int {
    return Bits - static_cast<int>(From.getScalarSizeInBits());
  };
  auto Amount = [&](int Otherwise) -> int {
    std::optional<uint64_t> Known = getConstantOrSplat(DAG, N.Ops[1]);
    return Known && *Known < static_cast<uint64_t>(Bits) ? *Known : Otherwise;
  };

  switch (N.Opc) {
  case ISD::SIGN_EXTEND:
  case ISD::TRUNCATE:
    return Operand(0) + Added(DAG.getType(N.Ops[0]));
  case ISD::SIGN_EXTEND_INREG:
  case ISD::AssertSext:
    return std::max(Added(N.getPayloadType()) + 1, Operand(0));
  case ISD::INDEXED_LOAD:
    if (N.getMemOperand().IndexedExtension != Extension::Sign)
      return 1;
    [[fallthrough]];
  case ISD::SEXTLOAD:
    return Added(N.getMemOperand().MemVT) + 1;
  case ISD::SRA:
    return std::min(Bits, Operand(0) + Amount(0));
  case ISD::SHL:
    return Operand(0) - Amount(Bits);
  case ISD::SMIN:
  case ISD::SMAX:
    // A clamp gives one of its bounds, or something between them.
    if (const Node &Inner = DAG[N.Ops[0]];
        Inner.Opc == (N.Opc == ISD::SMIN ? ISD::SMAX : ISD::SMIN))
      return std::min<int>(
          Operand(1), computeNumSignBits(DAG, Inner.Ops[1], Depth + 1, Lanes));
    [[fallthrough]];
  case ISD::AND:
  case ISD::OR:
  case ISD::XOR:
  case ISD::UMIN:
  case ISD::UMAX:
  case ISD::AVGFLOORS:
  case ISD::AVGCEILS:
    return Fewest(0);
  case ISD::BUILD_VECTOR... ISD::VECTOR_SHUFFLE: {
    unsigned Count = Bits;
    auto Visit = [&](SDValue Source, uint64_t Taken) {
      Count = std::min(
          Count,
          Source ? computeNumSignBits(DAG, Source, Depth + 1, Taken) : 1);
      return Count > 1;
    };
    return visitLaneSources(DAG, N, Lanes, Visit) ? Count : 1;
  }
  case ISD::LEGAL_PARTS:
    return N.VT.isScalarInteger() && N.NumInlineOps == 1
               ? Operand(0) + Added(DAG.getType(N.Ops[0]))
               : 1;
  case ISD::SELECT:
  case ISD::VSELECT:
    return Fewest(1);
  case ISD::SUB:
    // The negation of zero or one.
    if (Bits <= 64 && isNullConstant(DAG, N.Ops[0]) &&
        (computeKnownWord(DAG, N.Ops[1], Depth + 1).Zero | 1) == lowBits(Bits))
      return Bits;
    [[fallthrough]];
  case ISD::ADD:
  case ISD::ABS:
    return Fewest(0) - 1;
  case ISD::MUL:
    return Operand(0) + Operand(1) - Bits - 1;
  case ISD::SREM:
    return Operand(0);
  case ISD::SETCC:
    return N.VT.isVector() ? Bits : 1;
  case ISD::BITCAST: {
    // Of the pieces of a lane, the lowest has the fewest.
    MVT From = DAG.getType(N.Ops[0]);
    int FromBits = From.getScalarSizeInBits();
    if (!From.isInteger() || FromBits % Bits != 0)
      return 1;
    int Count = computeNumSignBits(DAG, N.Ops[0], Depth + 1,
                                   rescaleLanes(Lanes, N.VT, From));
    return Count - (FromBits - Bits);
  }
  default:
    SDValue Maker = N.Opc == ISD::RESULT ? N.Ops[0] : V;
    if (ISD::isTargetOpcode(DAG.getOpcode(Maker)) && DAG.getTarget())
      return DAG.getTarget()->computeNumSignBitsForTargetNode(DAG, V, Depth);
    return 1;
  }
}

unsigned dagsel::computeNumSignBits(const SelectionDAG &DAG, SDValue V,
                                    unsigned Depth, uint64_t Lanes) {
  int Count =
      Depth < MaxAnalysisDepth ? propagateSignBits(DAG, V, Depth, Lanes) : 1;
  return Count > 1 ? Count : countKnownSignBits(DAG, V, Depth, Lanes);
}

bool dagsel::isExtendedFrom(const SelectionDAG &DAG, Extension Kind, SDValue V,
                            unsigned Bits) {
  unsigned Width = DAG.getType(V).getScalarSizeInBits();
  if (Kind == Extension::Sign)
    return computeNumSignBits(DAG, V) > Width - Bits;
  return Kind == Extension::Any ||
         (Width <= 64 &&
          maskedValueIsZero(DAG, V, lowBits(Width) & ~lowBits(Bits)));
}

bool dagsel::isKnownNeverZero(const SelectionDAG &DAG, SDValue V,
                              unsigned Depth) {
  const Node &N = DAG[V];
  if (N.Opc == ISD::Constant)
    return !isNullConstant(DAG, V);
  if (Depth >= MaxAnalysisDepth)
    return false;
  auto NeverZero = [&](SDValue Op) {
    return isKnownNeverZero(DAG, Op, Depth + 1);
  };
  switch (N.Opc) {
  case ISD::FrameIndex:
    return true;
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
  case ISD::ROTL:
  case ISD::ROTR:
  case ISD::BSWAP:
  case ISD::BITREVERSE:
  case ISD::ABS:
  case ISD::CTPOP:
    return NeverZero(N.Ops[0]);
  case ISD::OR:
  case ISD::UMAX:
  case ISD::UADDSAT:
    return std::ranges::any_of(DAG.operands(N), NeverZero);
  case ISD::UMIN:
  case ISD::SMIN:
  case ISD::SMAX:
  case ISD::BUILD_VECTOR:
    return std::ranges::all_of(DAG.operands(N), NeverZero);
  case ISD::SELECT:
  case ISD::VSELECT:
    return NeverZero(N.Ops[1]) && NeverZero(N.Ops[2]);
  default:
    return computeKnownWord(DAG, V, Depth).One != 0;
  }
}

bool dagsel::isKnownNeverNaN(const SelectionDAG &DAG, SDValue V,
                             unsigned Depth) {
  const Node &N = DAG[V];
  if (N.Opc == ISD::ConstantFP)
    return !DAG.getConstantFPValue(V).isNaN();
  if (Depth >= MaxAnalysisDepth)
    return false;
  auto NeverNaN = [&](SDValue Op) {
    return isKnownNeverNaN(DAG, Op, Depth + 1);
  };
  switch (N.Opc) {
  case ISD::SINT_TO_FP:
  case ISD::UINT_TO_FP:
    return true;
  case ISD::FNEG:
  case ISD::FABS:
  case ISD::FCOPYSIGN:
  case ISD::FP_ROUND:
  case ISD::FP_EXTEND:
  case ISD::FFLOOR:
  case ISD::FCEIL:
  case ISD::FTRUNC:
  case ISD::FRINT:
  case ISD::FNEARBYINT:
  case ISD::FROUND:
  case ISD::FROUNDEVEN:
    return NeverNaN(N.Ops[0]);
  // One number is not enough for minnum: beside a signalling NaN, it may lose.
  case ISD::FMINNUM:
  case ISD::FMAXNUM:
  case ISD::FMINIMUM:
  case ISD::FMAXIMUM:
  case ISD::BUILD_VECTOR:
    return std::ranges::all_of(DAG.operands(N), NeverNaN);
  case ISD::SELECT:
  case ISD::VSELECT:
    return NeverNaN(N.Ops[1]) && NeverNaN(N.Ops[2]);
  default:
    return false;
  }
}
