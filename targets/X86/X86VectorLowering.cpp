// Sends each vector operation to its lowering, and tells what is known of the
// nodes that those make.
#include "X86VectorLowering.h"
#include "X86Lowering.h"
#include "X86VectorBuilder.h"

#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/Support/KnownBits.h"

namespace dagsel {

using namespace X86;

/// The same signs as a mask has, for an instruction that reads only those.
static SDValue getSigns(const VectorBuilder &B, SDValue Mask) {
  const Node &N = B.DAG[Mask];
  if (N.Opc == X86ISD::PCMPGT && isBuildVectorAllZeros(B.DAG, N.Ops[0]))
    return N.Ops[1];
  return N.Opc == X86ISD::VSRAI ? N.Ops[0] : B.peek(Mask);
}

static SDValue lowerSelect(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue Cond = Desc.Ops[0], IfTrue = Desc.Ops[1], IfFalse = Desc.Ops[2];
  MVT VT = Desc.VT;
  if (DAG.getType(Cond) != VT.changeTypeToInteger())
    return DAG.getSelect(DAG.getSExtOrTrunc(Cond, VT.changeTypeToInteger()),
                         IfTrue, IfFalse);
  // With all zeros or all ones on one side, one logic instruction does it,
  // unless it is a minimum or a maximum.
  auto IsTrivial = [&](SDValue V) {
    return isBuildVectorAllZeros(DAG, V) || isBuildVectorAllOnes(DAG, V);
  };
  bool IsExtreme =
      DAG.getOpcode(Cond) == ISD::SETCC &&
      std::ranges::is_permutation(DAG.operands(Cond), Desc.Ops.drop_front());
  if ((!IsExtreme && (IsTrivial(IfTrue) || IsTrivial(IfFalse))) ||
      (VT.getScalarSizeInBits() < 32 && !B.hasIntegers()))
    return {};
  if (SDValue Signs = getSigns(B, Cond);
      Signs != B.peek(Cond) && VT != B.I16 && B.has(FeatureSSE41))
    return DAG.getNode(X86ISD::BLENDV, VT, B.peek(IfFalse), B.peek(IfTrue),
                       Signs);
  return DAG.getRawNode(Desc).First;
}

static SDValue lowerComparison(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  MVT From = DAG.getType(Desc.Ops[0]), Own = From.changeTypeToInteger();
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  if (Desc.VT != Own)
    return DAG.getSExtOrTrunc(DAG.getSetCC(Desc.Ops[0], Desc.Ops[1], CC, Own),
                              Desc.VT);
  if (From.isInteger())
    return B.lowerIntegers(Desc);
  if (CC == ISD::SETFALSE || CC == ISD::SETTRUE)
    return DAG.getSignedConstant(CC == ISD::SETTRUE ? -1 : 0, Own);
  return DAG.getRawNode(Desc).First;
}

/// A base that all the addresses share, and a scale, go in the instruction.
static SDValue gather(const VectorBuilder &B, SDValue Addresses, SDValue Mask,
                      SDValue Others) {
  SelectionDAG &DAG = B.DAG;
  SDValue Base = DAG.getConstant(0, MVT::i64), Indices = Addresses;
  if (const Node &Sum = DAG[Addresses]; Sum.Opc == ISD::ADD)
    for (unsigned I = 0; I != 2; ++I)
      if (const Node &Splat = DAG[Sum.Ops[I]]; Splat.Opc == X86ISD::BROADCAST) {
        Base = DAG.getExtractVectorElt(B.as(MVT::v2i64, Splat.Ops[0]), 0);
        Indices = Sum.Ops[1 - I];
      }
  uint64_t Scale = 1;
  if (const Node &N = DAG[Indices]; N.Opc == X86ISD::VSHLI && N.Payload <= 3) {
    Scale <<= N.Payload;
    Indices = B.as(N.VT, N.Ops[0]);
  }
  if (const Node &N = DAG[Indices]; N.Opc == X86ISD::SEXT && N.Payload == 32)
    Indices = B.as(MVT::v4i32, N.Ops[0]);
  return DAG.getNode(X86ISD::GATHER, DAG.getType(Others),
                     {Others, Base, Indices, Mask}, Scale);
}

static SDValue lowerMaskedAccess(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  bool Stores = Desc.Opc == ISD::MSTORE;
  SDValue Data = Desc.Ops[Stores ? 0 : 2], Address = Desc.Ops[Stores];
  SDValue Mask = DAG.getSExtOrTrunc(Desc.Ops[Stores + 1],
                                    DAG.getType(Data).changeTypeToInteger());
  if (Stores)
    return DAG.getNode(X86ISD::MASKSTORE, MVT::Other, Data, Address,
                       getSigns(B, Mask));
  // A gather waits for the other lanes, even if they do not matter.
  if (DAG.isUndef(Data))
    Data = B.as(Desc.VT, DAG.getConstant(0, DAG.getType(Mask)));
  if (Desc.Opc == ISD::MGATHER)
    return gather(B, Address, getSigns(B, Mask), Data);
  SDValue Loaded =
      DAG.getNode(X86ISD::MASKLOAD, Desc.VT, Address, getSigns(B, Mask));
  return isBuildVectorAllZeros(DAG, Data) ? Loaded
                                          : DAG.getSelect(Mask, Loaded, Data);
}

/// For integer lanes, if there is AVX but not AVX2.
static SDValue doEachHalf(const VectorBuilder &B, const NodeDesc &Desc) {
  MVT VT = B.forHalves().fill(Desc.VT.getScalarType());
  std::array<SDValue, 2> Halves;
  for (int Half = 0; Half != 2; ++Half) {
    FixedList<SDValue, 2> Ops;
    for (SDValue Op : Desc.Ops)
      Ops.push_back(B.as(VT, B.getHalf(Op, Half)));
    Halves[Half] = B.DAG.getNode(Desc.Opc, VT, Ops, Desc.Payload);
  }
  return B.join(Desc.VT, Halves[0], Halves[1]);
}

SDValue X86::lowerVectorOperation(const TargetLowering &TLI, SelectionDAG &DAG,
                                  const NodeDesc &Desc) {
  MVT From = DAG.getType(Desc.Ops[0]);
  VectorBuilder B(TLI, DAG,
                  (Desc.VT.isVector() && isLong(Desc.VT)) || isLong(From));
  switch (Desc.Opc) {
  case ISD::BUILD_VECTOR:
  case ISD::SCALAR_TO_VECTOR:
  case ISD::INSERT_VECTOR_ELT:
  case ISD::EXTRACT_VECTOR_ELT:
  case ISD::VECTOR_SHUFFLE:
  case ISD::SIGN_MASK:
    return B.lowerLanes(Desc);
  case ISD::CONCAT_VECTORS:
  case ISD::EXTRACT_SUBVECTOR:
  case ISD::INSERT_SUBVECTOR:
    return B.lowerParts(Desc);
  case ISD::VSELECT:
    return lowerSelect({TLI, DAG, isLong(Desc.VT)}, Desc);
  case ISD::FP_ROUND... ISD::UINT_TO_FP:
    return B.lowerConversion(Desc);
  case ISD::MLOAD... ISD::MGATHER:
    return lowerMaskedAccess(B, Desc);
  default:
    break;
  }
  if (!B.hasIntegers() && From == Desc.VT)
    return doEachHalf(B, Desc);
  switch (Desc.Opc) {
  case ISD::SHL... ISD::ROTR:
    return B.lowerShift(Desc);
  case ISD::SETCC:
    return lowerComparison(B, Desc);
  case ISD::CTPOP:
  case ISD::CTLZ:
  case ISD::CTLZ_ZERO_UNDEF:
  case ISD::BITREVERSE:
    return B.lowerBitCount(Desc);
  default:
    return B.lowerIntegers(Desc);
  }
}

SDValue X86Lowering::extendLanes(SelectionDAG &DAG, SDValue V, unsigned First,
                                 MVT VT, bool IsSigned) const {
  if (!hasFeatures(FeatureSSE41) || DAG[V].isLiteralOrVector())
    return {};
  unsigned Bits = DAG.getType(V).getScalarSizeInBits();
  return VectorBuilder(*this, DAG, isLong(VT))
      .extend(VT, V, static_cast<int>(First * Bits / 8), Bits, IsSigned);
}

unsigned X86Lowering::getCostOfAnyShuffle(MVT VT) const {
  if (!hasFeatures(FeatureSSSE3))
    return TargetLowering::getCostOfAnyShuffle(VT);
  return isLong(VT) ? 4 : 1;
}

// An operand of a target node may have lanes of any width. What is known of it
// helps only if they have the width that the instruction reads.

static bool hasLanesOf(const SelectionDAG &DAG, SDValue V, unsigned Bits) {
  return DAG.getType(V).getScalarType() == MVT::getInteger(Bits);
}

static llvm::KnownBits getKnownBits(const SelectionDAG &DAG, SDValue V,
                                    unsigned Bits, unsigned Depth) {
  return hasLanesOf(DAG, V, Bits) ? computeKnownBits(DAG, V, Depth + 1)
                                  : llvm::KnownBits(Bits);
}

static unsigned getNumSignBits(const SelectionDAG &DAG, SDValue V,
                               unsigned Bits, unsigned Depth) {
  return hasLanesOf(DAG, V, Bits) ? computeNumSignBits(DAG, V, Depth + 1) : 1;
}

void X86Lowering::computeKnownBitsForTargetNode(const SelectionDAG &DAG,
                                                SDValue V,
                                                llvm::KnownBits &Known,
                                                unsigned Depth) const {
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
  case X86ISD::ZEXT:
    Known = getKnownBits(DAG, N.Ops[0], N.Payload, Depth).zext(Bits);
    return;
  case X86ISD::BROADCAST:
    if (const Node &Source = DAG[N.Ops[0]]; Source.Opc == ISD::SCALAR_TO_VECTOR)
      Known = getKnownBits(DAG, Source.Ops[0], Bits, Depth);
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

unsigned X86Lowering::computeNumSignBitsForTargetNode(const SelectionDAG &DAG,
                                                      SDValue V,
                                                      unsigned Depth) const {
  const Node &N = DAG[V];
  unsigned Bits = N.VT.getScalarSizeInBits();
  switch (unsigned{N.Opc}) {
  case X86ISD::PCMPEQ:
  case X86ISD::PCMPGT:
  case X86ISD::CMPP:
    return Bits;
  case X86ISD::SEXT:
    return Bits - N.Payload + getNumSignBits(DAG, N.Ops[0], N.Payload, Depth);
  case X86ISD::SEXTLOW:
    return Bits / 2 + 1;
  case X86ISD::BROADCAST:
    if (const Node &Source = DAG[N.Ops[0]]; Source.Opc == ISD::SCALAR_TO_VECTOR)
      return getNumSignBits(DAG, Source.Ops[0], Bits, Depth);
    return 1;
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
