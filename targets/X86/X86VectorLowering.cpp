// Sends each vector operation to its lowering, and tells what is known of the
// nodes that those make.
#include "X86VectorLowering.h"
#include "X86VectorBuilder.h"

#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/Support/KnownBits.h"

namespace dagsel {

using X86::VectorBuilder;

/// (vselect (X < Y), X, Y) is just what MINPS does, for NaNs and zeros too.
static SDValue matchMinOrMax(const VectorBuilder &B, MVT VT, SDValue Cond,
                             SDValue IfTrue, SDValue IfFalse) {
  const Node &N = B.DAG[Cond];
  if (N.Opc != X86ISD::CMPP || !VT.isFloatingPoint())
    return {};
  if (N.Payload == X86::CMP_NLT)
    std::swap(IfTrue, IfFalse);
  else if (N.Payload != X86::CMP_LT)
    return {};
  if (N.Ops[0] == B.peek(IfTrue) && N.Ops[1] == B.peek(IfFalse))
    return B.binary(X86ISD::MINP, VT, IfTrue, IfFalse);
  if (N.Ops[1] == B.peek(IfTrue) && N.Ops[0] == B.peek(IfFalse))
    return B.binary(X86ISD::MAXP, VT, IfTrue, IfFalse);
  return {};
}

static SDValue lowerSelect(const VectorBuilder &B, const NodeDesc &Desc) {
  SDValue Cond = Desc.Ops[0], IfTrue = Desc.Ops[1], IfFalse = Desc.Ops[2];
  if (SDValue Extreme = matchMinOrMax(B, Desc.VT, Cond, IfTrue, IfFalse))
    return Extreme;
  // With all zeros or all ones on one side, one logic instruction does it.
  auto IsTrivial = [&](SDValue V) {
    return isBuildVectorAllZeros(B.DAG, V) || isBuildVectorAllOnes(B.DAG, V);
  };
  if (!B.has(X86::FeatureSSE41) || IsTrivial(IfTrue) || IsTrivial(IfFalse))
    return {};
  MVT VT = Desc.VT.isInteger() ? MVT::v16i8 : Desc.VT;
  return B.as(Desc.VT, B.DAG.getNode(X86ISD::BLENDV, VT, B.peek(IfFalse),
                                     B.peek(IfTrue), B.peek(Cond)));
}

static SDValue lowerOperation(const VectorBuilder &B, const NodeDesc &Desc) {
  switch (Desc.Opc) {
  case ISD::BUILD_VECTOR:
  case ISD::INSERT_VECTOR_ELT:
  case ISD::EXTRACT_VECTOR_ELT:
  case ISD::VECTOR_SHUFFLE:
  case ISD::SIGN_MASK:
    return B.lowerLanes(Desc);
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA:
    return B.lowerShift(Desc);
  case ISD::VSELECT:
    return lowerSelect(B, Desc);
  default:
    if (Desc.VT.isInteger() && B.DAG.getType(Desc.Ops[0]).isInteger())
      return B.lowerIntegers(Desc);
    return B.lowerFloats(Desc);
  }
}

std::optional<ValuePair> lowerX86VectorOperation(const TargetLowering &TLI,
                                                 SelectionDAG &DAG,
                                                 const NodeDesc &Desc) {
  if (SDValue Lowered = lowerOperation({TLI, DAG}, Desc))
    return ValuePair{Lowered};
  return std::nullopt;
}

SDValue combineX86VectorNode(const TargetLowering &, SelectionDAG &,
                             const NodeDesc &) {
  return {};
}

// An operand of a target node may have lanes of any width. What is known of it
// helps only if they have the width that the instruction reads.

static llvm::KnownBits getKnownBits(const SelectionDAG &DAG, SDValue V,
                                    unsigned Bits, unsigned Depth) {
  return DAG.getType(V) == lanesOf(Bits) ? computeKnownBits(DAG, V, Depth + 1)
                                         : llvm::KnownBits(Bits);
}

static unsigned getNumSignBits(const SelectionDAG &DAG, SDValue V,
                               unsigned Bits, unsigned Depth) {
  return DAG.getType(V) == lanesOf(Bits) ? computeNumSignBits(DAG, V, Depth + 1)
                                         : 1;
}

void computeKnownBitsForX86VectorNode(const SelectionDAG &DAG, SDValue V,
                                      llvm::KnownBits &Known, unsigned Depth) {
  const Node &N = DAG[V];
  unsigned Bits = N.VT.getScalarSizeInBits();
  switch (unsigned{N.Opc}) {
  case X86ISD::PEXTRB:
    return Known.Zero.setBitsFrom(8);
  case X86ISD::PEXTRW:
  case X86ISD::PSADBW:
    return Known.Zero.setBitsFrom(16);
  case X86ISD::ZEXTL:
  case X86ISD::ZEXTH:
    Known = getKnownBits(DAG, N.Ops[0], Bits / 2, Depth).zext(Bits);
    return;
  case X86ISD::VSHLI:
  case X86ISD::VSRLI: {
    if (Bits == 8)
      return;
    llvm::KnownBits Source = getKnownBits(DAG, N.Ops[0], Bits, Depth);
    auto Amount = llvm::KnownBits::makeConstant(llvm::APInt(Bits, N.Payload));
    Known = N.Opc == X86ISD::VSHLI ? llvm::KnownBits::shl(Source, Amount)
                                   : llvm::KnownBits::lshr(Source, Amount);
    return;
  }
  case X86ISD::PACKSS:
  case X86ISD::PACKUS: {
    llvm::KnownBits Source =
        getKnownBits(DAG, N.Ops[0], 2 * Bits, Depth)
            .intersectWith(getKnownBits(DAG, N.Ops[1], 2 * Bits, Depth));
    if (Source.countMinLeadingZeros() > Bits)
      Known = Source.trunc(Bits);
    return;
  }
  default:
    return;
  }
}

unsigned computeNumSignBitsForX86VectorNode(const SelectionDAG &DAG, SDValue V,
                                            unsigned Depth) {
  const Node &N = DAG[V];
  unsigned Bits = N.VT.getScalarSizeInBits();
  switch (unsigned{N.Opc}) {
  case X86ISD::PCMPEQ:
  case X86ISD::PCMPGT:
  case X86ISD::CMPP:
    return Bits;
  case X86ISD::VSRAI:
    return std::min<uint64_t>(Bits, getNumSignBits(DAG, N.Ops[0], Bits, Depth) +
                                        N.Payload);
  case X86ISD::PACKSS: {
    unsigned Least = std::min(getNumSignBits(DAG, N.Ops[0], 2 * Bits, Depth),
                              getNumSignBits(DAG, N.Ops[1], 2 * Bits, Depth));
    return Least > Bits ? Least - Bits : 1;
  }
  default:
    return 1;
  }
}

} // namespace dagsel
