// Products, comparisons and the other integer operations that SSE has only for
// some widths of lane.
#include "X86VectorBuilder.h"

#include "dagsel/SelectionDAG/Analysis.h"

namespace dagsel::X86 {

static bool fitsUnsigned(const SelectionDAG &DAG, SDValue V, unsigned Bits) {
  return maskedValueIsZero(
      DAG, V, lowBits(DAG.getType(V).getScalarSizeInBits()) & ~lowBits(Bits));
}

/// A factor of 2^N + 1 or 2^N - 1 takes a shift and one more step.
static SDValue multiplyByShifting(const VectorBuilder &B, SDValue X,
                                  SDValue Y) {
  std::optional<uint64_t> Factor = getConstantOrSplatValue(B.DAG, Y);
  MVT VT = B.DAG.getType(X);
  if (!Factor || *Factor == lowBits(VT.getScalarSizeInBits()))
    return {};
  for (int Rest : {0, 1, -1}) {
    if (!std::has_single_bit(*Factor - Rest))
      continue;
    SDValue Shifted =
        B.apply(ISD::SHL, VT, X, std::countr_zero(*Factor - Rest));
    return Rest == 0 ? Shifted
                     : B.apply(Rest > 0 ? ISD::ADD : ISD::SUB, VT, Shifted, X);
  }
  return {};
}

static SDValue multiplyBytes(const VectorBuilder &B, SDValue X, SDValue Y) {
  MVT VT = B.I16;
  SDValue Even = B.apply(ISD::AND, VT, B.apply(ISD::MUL, VT, X, Y), 0xff);
  SDValue OddX = B.apply(ISD::AND, VT, X, 0xff00);
  SDValue Odd = B.apply(ISD::MUL, VT, OddX, B.apply(ISD::SRL, VT, Y, 8));
  return B.apply(ISD::OR, B.I8, Even, Odd);
}

/// The low (0) or high (1) half of the full product of each 32-bit lane.
static SDValue multiplyDwords(const VectorBuilder &B, ISD::NodeType Opc,
                              SDValue X, SDValue Y, int Half) {
  auto OddLanes = [&](SDValue V) {
    return getSplatValue(B.DAG, V, /*AllowUndefs=*/false)
               ? V
               : B.shuffle(B.I32, V, {}, {1, AnyLane, 3, AnyLane});
  };
  SDValue Even = B.binary(Opc, B.I64, X, Y), OddX = OddLanes(X);
  SDValue Odd = B.binary(Opc, B.I64, OddX, OddLanes(Y));
  return B.shuffle(B.I32, Even, Odd, {Half, Half + 4, Half + 2, Half + 6});
}

/// The same low halves, without what only clears or sign-extends the high ones.
static SDValue getLowHalves(const SelectionDAG &DAG, SDValue V) {
  const Node &N = DAG[V];
  if (N.Opc == X86ISD::SEXTLOW ||
      (N.Opc == ISD::AND && getConstantOrSplat(DAG, N.Ops[1]) == lowBits(32)))
    return N.Ops[0];
  return V;
}

static SDValue multiplyQwords(const VectorBuilder &B, SDValue X, SDValue Y) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = B.I64;
  auto Multiply = [&](SDValue U, SDValue V) {
    V = getLowHalves(DAG, V);
    return B.binary(X86ISD::PMULUDQ, VT, getLowHalves(DAG, U), V);
  };
  if (B.has(FeatureSSE41) && computeNumSignBits(DAG, X) > 32 &&
      computeNumSignBits(DAG, Y) > 32)
    return B.binary(X86ISD::PMULDQ, VT, getLowHalves(DAG, X),
                    getLowHalves(DAG, Y));
  SDValue Cross = DAG.getConstant(0, VT);
  for (auto [U, V] : {std::pair{X, Y}, {Y, X}})
    if (!fitsUnsigned(DAG, U, 32))
      Cross = B.apply(ISD::ADD, VT, Cross,
                      Multiply(V, B.apply(ISD::SRL, VT, U, 32)));
  SDValue Low = Multiply(X, Y);
  return B.apply(ISD::ADD, VT, Low, B.apply(ISD::SHL, VT, Cross, 32));
}

/// For dwords that are sign extensions of their low words.
static SDValue clearHighWords(const VectorBuilder &B, SDValue V) {
  const Node &N = B.DAG[V];
  if (N.Opc == X86ISD::SEXT && N.Payload == 16)
    return B.unary(X86ISD::ZEXT, B.I32, N.Ops[0], 16);
  if (N.Opc == X86ISD::VSRAI && N.Payload == 16)
    return B.unary(X86ISD::VSRLI, B.I32, N.Ops[0], 16);
  return fitsUnsigned(B.DAG, V, 16) ? V : B.apply(ISD::AND, B.I32, V, 0xffff);
}

static SDValue multiply(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue X = Desc.Ops[0], Y = Desc.Ops[1];
  // If one high word is zero, PMADDWD multiplies just the signed low words.
  if (Desc.VT == B.I32 && computeNumSignBits(DAG, X) > 16 &&
      computeNumSignBits(DAG, Y) > 16) {
    if (!fitsUnsigned(DAG, X, 16))
      Y = clearHighWords(B, Y);
    return B.binary(X86ISD::PMADDWD, Desc.VT, X, Y);
  }
  if (SDValue Shifted = multiplyByShifting(B, X, Y))
    return Shifted;
  if (Desc.VT == B.I8)
    return multiplyBytes(B, X, Y);
  if (Desc.VT == B.I64)
    return multiplyQwords(B, X, Y);
  return B.has(FeatureSSE41) ? DAG.getRawNode(Desc).First
                             : multiplyDwords(B, X86ISD::PMULUDQ, X, Y, 0);
}

static SDValue multiplyHigh(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue X = Desc.Ops[0], Y = Desc.Ops[1];
  MVT VT = Desc.VT;
  bool IsSigned = Desc.Opc == ISD::MULHS;
  if (VT == B.I64)
    return unrollVectorOp(DAG, Desc).First;
  if (VT == B.I8) {
    // With both bytes at the top of a word, the high word is their product.
    auto Products = [&](ISD::NodeType Align, int Imm) {
      SDValue U = B.apply(Align, B.I16, X, Imm);
      return B.apply(Desc.Opc, B.I16, U, B.apply(Align, B.I16, Y, Imm));
    };
    SDValue Even = B.apply(ISD::SRL, B.I16, Products(ISD::SHL, 8), 8);
    return B.apply(
        ISD::OR, VT, Even,
        B.apply(ISD::AND, B.I16, Products(ISD::AND, 0xff00), 0xff00));
  }
  if (IsSigned && B.has(FeatureSSE41))
    return multiplyDwords(B, X86ISD::PMULDQ, X, Y, 1);
  SDValue High = multiplyDwords(B, X86ISD::PMULUDQ, X, Y, 1);
  // Read as unsigned, a negative factor is 2^32 too large.
  if (IsSigned)
    for (auto [U, V] : {std::pair{X, Y}, {Y, X}})
      High =
          DAG.getNode(ISD::SUB, VT, High,
                      B.apply(ISD::AND, VT, V, B.apply(ISD::SRA, VT, U, 31)));
  return High;
}

static SDValue compareEqual(const VectorBuilder &B, MVT VT, SDValue X,
                            SDValue Y) {
  if (VT != B.I64 || B.has(FeatureSSE41))
    return B.binary(X86ISD::PCMPEQ, VT, X, Y);
  SDValue Halves = B.binary(X86ISD::PCMPEQ, B.I32, X, Y);
  return B.apply(ISD::AND, VT, Halves, B.shuffle(VT, Halves, {}, {1, 0, 3, 2}));
}

static SDValue compareGreater(const VectorBuilder &B, MVT VT, SDValue X,
                              SDValue Y, bool IsSigned) {
  bool InHalves = VT == B.I64 && !B.has(FeatureSSE42);
  if (InHalves && IsSigned && isBuildVectorAllZeros(B.DAG, X))
    return B.apply(ISD::SRA, VT, Y, 63);
  // Flipping the top bit turns the unsigned order into the signed one.
  uint64_t Flip =
      (IsSigned ? 0 : uint64_t{1} << (VT.getScalarSizeInBits() - 1)) |
      (InHalves ? uint64_t{1} << 31 : 0);
  X = B.apply(ISD::XOR, VT, X, static_cast<int64_t>(Flip));
  Y = B.apply(ISD::XOR, VT, Y, static_cast<int64_t>(Flip));
  if (!InHalves)
    return B.binary(X86ISD::PCMPGT, VT, X, Y);
  SDValue Greater = B.binary(X86ISD::PCMPGT, B.I32, X, Y);
  SDValue Equal = B.binary(X86ISD::PCMPEQ, B.I32, X, Y);
  SDValue ByLow =
      B.apply(ISD::AND, VT, Equal, B.shuffle(VT, Greater, {}, {0, 0, 2, 2}));
  return B.shuffle(VT, B.apply(ISD::OR, VT, Greater, ByLow), {}, {1, 1, 3, 3});
}

static SDValue compare(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue X = Desc.Ops[0], Y = Desc.Ops[1];
  MVT VT = Desc.VT;
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  if (ISD::isEqualitySetCC(CC)) {
    SDValue Equal = compareEqual(B, VT, X, Y);
    return CC == ISD::SETEQ ? Equal : DAG.getNOT(Equal);
  }
  bool IsSigned = ISD::isSignedIntSetCC(CC) ||
                  (signBitIsZero(DAG, X) && signBitIsZero(DAG, Y));
  // What is left is X > Y, or its inverse X <= Y.
  if (CC == ISD::SETLT || CC == ISD::SETGE || CC == ISD::SETULT ||
      CC == ISD::SETUGE)
    std::swap(X, Y);
  bool HasMinimum = VT == B.I8 || (VT != B.I64 && B.has(FeatureSSE41));
  bool IsStrict = !ISD::isTrueWhenEqual(CC);
  if (!IsSigned && HasMinimum &&
      !(IsStrict &&
        (DAG[X].isLiteralOrVector() || DAG[Y].isLiteralOrVector()))) {
    SDValue AtMost = compareEqual(B, VT, DAG.getNode(ISD::UMIN, VT, X, Y), X);
    return IsStrict ? DAG.getNOT(AtMost) : AtMost;
  }
  if (IsStrict)
    return compareGreater(B, VT, X, Y, IsSigned);
  if (IsSigned && isBuildVectorAllZeros(DAG, X) &&
      (VT != B.I64 || B.has(FeatureSSE42)))
    return compareGreater(B, VT, Y, DAG.getAllOnesConstant(VT), true);
  if (!IsSigned && VT == B.I16) {
    SDValue Excess = DAG.getNode(ISD::USUBSAT, VT, X, Y);
    return compareEqual(B, VT, Excess, DAG.getConstant(0, VT));
  }
  return DAG.getNOT(compareGreater(B, VT, X, Y, IsSigned));
}

/// PHMINPOSUW finds the least unsigned word. Flipping bits gives the other
/// orders.
static SDValue findExtreme(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue V = Desc.Ops[0];
  MVT VT = DAG.getType(V);
  int64_t Top = int64_t{1} << (VT.getScalarSizeInBits() - 1);
  int64_t Flip = Desc.Opc == ISD::VECREDUCE_UMIN   ? 0
                 : Desc.Opc == ISD::VECREDUCE_UMAX ? -1
                 : Desc.Opc == ISD::VECREDUCE_SMIN ? Top
                                                   : Top - 1;
  V = B.apply(ISD::XOR, VT, V, Flip);
  if (VT == B.I8)
    V = B.apply(ISD::UMIN, VT, V, B.apply(ISD::SRL, B.I16, V, 8));
  V = B.as(VT, B.unary(X86ISD::PHMINPOSUW, B.I16, V));
  return DAG.getNodeWithImm(ISD::XOR, DAG.getExtractVectorElt(V, 0), Flip);
}

SDValue VectorBuilder::lowerIntegers(const NodeDesc &Desc) const {
  MVT VT = Desc.VT;
  SDValue X = Desc.Ops[0];
  switch (Desc.Opc) {
  case ISD::MUL:
    return multiply(*this, Desc);
  case ISD::MULHU:
  case ISD::MULHS:
    return multiplyHigh(*this, Desc);
  case ISD::SETCC:
    return compare(*this, Desc);
  case ISD::ABS:
    return DAG.getNode(X86ISD::BLENDV, VT, X, DAG.getNegative(X), X);
  case ISD::SLANESUM:
    return DAG.getNode(ISD::SDOTSUM, VT, X, DAG.getConstant(1, I16));
  case ISD::BSWAP: {
    LaneMask Reversed;
    for (int I = 0; I != 16; ++I)
      Reversed.push_back(I ^
                         static_cast<int>(VT.getScalarSizeInBits() / 8 - 1));
    return shuffle(VT, X, {}, Reversed);
  }
  case ISD::VECREDUCE_ADD:
    X = shuffle(I8, X, {}, {1, AnyLane});
    X = DAG.getNode(ISD::ULANESUM, I64,
                    DAG.getNode(ISD::ADD, I8, X, Desc.Ops[0]));
    return DAG.getExtractVectorElt(as(I8, X), 0);
  default:
    return findExtreme(*this, Desc);
  }
}

} // namespace dagsel::X86
