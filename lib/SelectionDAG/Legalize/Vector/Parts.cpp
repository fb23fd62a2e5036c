// How vectors are laid out in parts, and how their lanes change width.
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"

#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include <algorithm>

namespace dagsel {

using llvm::ArrayRef;
using llvm::divideCeil;

MVT getVectorRegister(const TargetLowering &TLI, MVT VT) {
  unsigned Bits = VT.getScalarSizeInBits(), Lanes = VT.getNumLanes();
  MVT Bytes = getRegisterOf(TLI, MVT::i8);
  if (Lanes == 1 || Bits > 64 || !TLI.isTypeLegal(Bytes))
    return {};
  // A mask fills one register if it can, as the calling conventions expect.
  if (Bits == 1)
    Bits = std::min(64U, Bytes.getSizeInBits() / std::bit_ceil(Lanes));
  else if (MVT Floats = getRegisterOf(TLI, VT.getScalarType(), Lanes);
           VT.isFloatingPoint() && TLI.isTypeLegal(Floats))
    return Floats;
  return getRegisterOf(TLI, MVT::getInteger(std::max(8U, std::bit_ceil(Bits))),
                       Lanes);
}

PartLayout getVectorLayout(const Legalizer &L, MVT VT) {
  if (MVT PartVT = getVectorRegister(L.getTarget(), VT))
    return {PartVT, divideCeil(VT.getNumLanes(), PartVT.getNumLanes())};
  PartLayout Lane = L.getLayout(VT.getScalarType());
  return {Lane.PartVT, Lane.NumParts * VT.getNumLanes()};
}

void appendVectorParts(Legalizer &L, SDValue V, PartList &Parts) {
  MVT PartVT = getVectorRegister(L.getTarget(), L.getDAG().getType(V));
  PartList Split = VectorLegalizer(L).split(V, PartVT);
  Parts.insert(Parts.end(), Split.begin(), Split.end());
}

bool VectorLegalizer::isDense(MVT VT) const {
  return getRegister(VT).getScalarSizeInBits() == VT.getScalarSizeInBits();
}

bool VectorLegalizer::isNative(MVT VT) const {
  return getRegister(VT).getScalarType() == VT.getScalarType();
}

MVT VectorLegalizer::choosePartType(MVT VT, ArrayRef<SDValue> Values) const {
  MVT Register = getRegister(VT);
  if (!isMask(VT) || !Register)
    return Register;
  // The narrowest lanes make the fewest parts. Constants suit any width.
  MVT Narrowest;
  for (SDValue V : Values) {
    if (DAG.getOpcode(V) != ISD::LEGAL_PARTS)
      continue;
    MVT PartVT = DAG.getType(DAG.getOperand(V, 0));
    if (PartVT.isVector() && (!Narrowest || PartVT.getScalarSizeInBits() <
                                                Narrowest.getSizeInBits()))
      Narrowest = PartVT.getScalarType();
  }
  return Narrowest ? getRegisterOf(TLI, Narrowest, VT.getNumLanes()) : Register;
}

SDValue VectorLegalizer::toLane(SDValue Scalar, MVT PartVT) {
  MVT From = DAG.getType(Scalar), To = PartVT.getScalarType();
  if (From == To)
    return Scalar;
  if (From == MVT::i1)
    return DAG.getSExtOrTrunc(Scalar, To);
  if (From.isFloatingPoint())
    return DAG.getBitcast(To, Scalar);
  return DAG.getAnyExtOrTrunc(Scalar, To);
}

SDValue VectorLegalizer::fromLane(SDValue Lane, MVT Element) {
  return Element.isFloatingPoint() ? DAG.getBitcast(Element, Lane)
                                   : DAG.getAnyExtOrTrunc(Lane, Element);
}

PartList VectorLegalizer::buildParts(ArrayRef<SDValue> Lanes, MVT PartVT) {
  PartList Parts;
  if (!PartVT) {
    for (SDValue Lane : Lanes)
      L.appendParts(Lane, Parts);
    return Parts;
  }
  size_t PerPart = PartVT.getNumLanes();
  LaneList Held;
  for (size_t First = 0; First < Lanes.size(); First += PerPart) {
    ArrayRef<SDValue> Own = Lanes.drop_front(First).take_front(PerPart);
    Held.clear();
    bool IsConstant = true;
    for (SDValue Lane : Own) {
      Held.push_back(toLane(Lane, PartVT));
      IsConstant &= ISD::hasTrait(DAG.getOpcode(Lane), ISD::Leaf);
    }
    // Padding that repeats a constant keeps a splat a splat.
    while (Held.size() != PerPart)
      Held.push_back(IsConstant ? SDValue(Held[Held.size() - Own.size()])
                                : DAG.getUNDEF(PartVT.getScalarType()));
    Parts.push_back(DAG.getBuildVector(PartVT, Held));
  }
  return Parts;
}

PartList VectorLegalizer::split(SDValue V, MVT PartVT) {
  MVT VT = DAG.getType(V);
  if (TLI.isTypeLegal(VT) && VT.getSizeInBits() >= PartVT.getSizeInBits())
    return {V};
  if (LaneList Lanes; appendKnownLanes(DAG, V, Lanes))
    return buildParts(Lanes, PartVT);
  if (const Node &N = DAG[V]; N.Opc == ISD::EXTRACT_SUBVECTOR &&
                              N.Payload == 0 && DAG.getType(N.Ops[0]) == PartVT)
    return {N.Ops[0]};
  if (TLI.isTypeLegal(VT))
    return {DAG.getRawNode(
                   {ISD::INSERT_SUBVECTOR, PartVT, {DAG.getUNDEF(PartVT), V}})
                .First};
  ArrayRef<SDValue> Ops = DAG.operands(V);
  PartList Parts(Ops.begin(), Ops.end());
  if (!PartVT)
    return Parts;
  if (isMask(VT))
    Parts = resizeLanes(std::move(Parts), VT.getNumLanes(),
                        PartVT.getScalarSizeInBits(), Fill::Mask);
  Parts[0] = resizeVector(DAG, Parts[0], PartVT.getNumLanes());
  return Parts;
}

PartList VectorLegalizer::splitCondition(SDValue Cond, MVT DataVT) {
  MVT VT = DAG.getType(Cond), PartVT = DataVT.changeTypeToInteger();
  if (isDense(VT))
    return resizeLanes(split(Cond), VT.getNumLanes(),
                       PartVT.getScalarSizeInBits(), Fill::Mask);
  return split(DAG.getAnyExtOrTrunc(Cond, withIntegerLanes(VT, 1)), PartVT);
}

SDValue VectorLegalizer::join(MVT VT, ArrayRef<SDValue> Parts) {
  MVT PartVT = DAG.getType(Parts[0]);
  if (PartVT.isVector())
    if (MVT Own = getRegisterOf(TLI, PartVT.getScalarType(), VT.getNumLanes());
        Own != PartVT)
      return join(VT, resizeVector(DAG, Parts[0], Own.getNumLanes()));
  if (TLI.isTypeLegal(VT)) {
    if (VT == PartVT)
      return Parts[0];
    return TLI.isOperationLegalOrCustom(ISD::EXTRACT_SUBVECTOR, VT)
               ? DAG.getNode(ISD::EXTRACT_SUBVECTOR, VT, Parts)
               : DAG.getRawNode({ISD::EXTRACT_SUBVECTOR, VT, Parts}).First;
  }
  bool HasOwnWidth = PartVT.isVector() && PartVT != getRegister(VT);
  return DAG.getRawNode({ISD::LEGAL_PARTS, VT, Parts, HasOwnWidth}).First;
}

/// Spreads the lanes out with a shuffle, and reads the result as wider ones.
PartList VectorLegalizer::widenLanes(ArrayRef<SDValue> Parts, unsigned NumLanes,
                                     unsigned Bits, Fill How) {
  MVT To = getIntegerRegister(Bits, NumLanes);
  MVT From = reshape(To, DAG.getType(Parts[0]).getScalarType());
  unsigned FromBits = From.getScalarSizeInBits(),
           FromLanes = From.getNumLanes();
  unsigned Ratio = Bits / FromBits, ToLanes = To.getNumLanes();
  PartList Result;
  for (unsigned First = 0; First < NumLanes; First += ToLanes)
    if (SDValue Own =
            TLI.extendLanes(DAG, Parts[First / FromLanes], First % FromLanes,
                            To, How == Fill::Sign || How == Fill::Mask))
      Result.push_back(Own);
  if (Result.size() == divideCeil(NumLanes, ToLanes))
    return Result;

  // The sign comes from shifting the wide lane if the target can do that.
  bool ShiftsBack = How == Fill::Sign &&
                    TLI.isOperationLegalOrCustom(ISD::SRA, To) && Bits != 64;
  if (How == Fill::Sign && !ShiftsBack && Ratio > 2)
    return widenLanes(widenLanes(Parts, NumLanes, Bits / 2, How), NumLanes,
                      Bits, How);
  unsigned Slot = ShiftsBack != isBigEndian() ? Ratio - 1 : 0;

  Result.clear();
  ShuffleMask Mask;
  for (unsigned First = 0; First < NumLanes; First += ToLanes) {
    SDValue Part = resizeVector(DAG, Parts[First / FromLanes], FromLanes);
    SDValue Filler = How == Fill::Zero   ? DAG.getConstant(0, From)
                     : How == Fill::Mask ? Part
                     : How == Fill::Any || ShiftsBack
                         ? DAG.getUNDEF(From)
                         : DAG.getNodeWithImm(ISD::SRA, Part, FromBits - 1);
    Mask.clear();
    for (unsigned I = 0; I != FromLanes; ++I)
      Mask.push_back(First % FromLanes + I / Ratio +
                     (I % Ratio == Slot ? 0 : FromLanes));
    SDValue Wide = DAG.getBitcast(To, DAG.getVectorShuffle(Part, Filler, Mask));
    Result.push_back(ShiftsBack
                         ? DAG.getNodeWithImm(ISD::SRA, Wide, Bits - FromBits)
                         : Wide);
  }
  return Result;
}

/// Packs the low halves of the lanes of each two parts into one.
PartList VectorLegalizer::halveLanes(ArrayRef<SDValue> Parts,
                                     unsigned NumLanes) {
  MVT From = DAG.getType(Parts[0]);
  unsigned Bits = From.getScalarSizeInBits() / 2;
  MVT To = reshape(From, MVT::getInteger(Bits));
  unsigned ToLanes = To.getNumLanes();
  PartList Result;
  ShuffleMask Mask;
  for (size_t I = 0; I < Parts.size(); I += 2) {
    Mask.clear();
    for (unsigned Lane = 0; Lane != ToLanes; ++Lane)
      Mask.push_back(I / 2 * ToLanes + Lane < NumLanes
                         ? static_cast<int>(2 * Lane + isBigEndian())
                         : -1);
    SDValue Low = DAG.getBitcast(To, Parts[I]);
    SDValue High = I + 1 == Parts.size() ? DAG.getUNDEF(To)
                                         : DAG.getBitcast(To, Parts[I + 1]);
    Result.push_back(
        resizeVector(DAG, DAG.getVectorShuffle(Low, High, Mask),
                     getIntegerRegister(Bits, NumLanes).getNumLanes()));
  }
  return Result;
}

PartList VectorLegalizer::resizeLanes(PartList Parts, unsigned NumLanes,
                                      unsigned Bits, Fill How) {
  unsigned Current = DAG.getType(Parts[0]).getScalarSizeInBits();
  if (Current < Bits)
    return widenLanes(Parts, NumLanes, Bits, How);
  for (; Current != Bits; Current /= 2) {
    // A saturating pack truncates lanes that are known to fit. One AND makes
    // them fit for two steps.
    bool ClearsHighBits =
        How != Fill::Mask && Current == 32 && Bits == 8 &&
        !TLI.isOperationLegalOrCustom(ISD::TRUNCATE, MVT::v4i16, MVT::v4i32);
    for (SDValue &Part : Parts) {
      if (ClearsHighBits && computeNumSignBits(DAG, Part) <= Current - Bits)
        Part = DAG.getZeroExtendInReg(Part, MVT::i8);
      else if (How == Fill::Mask && computeNumSignBits(DAG, Part) != Current)
        Part = DAG.getRawNode(
                      {ISD::AssertSext, DAG.getType(Part), Part, MVT::i1.raw()})
                   .First;
    }
    Parts = halveLanes(Parts, NumLanes);
  }
  return Parts;
}

} // namespace dagsel
