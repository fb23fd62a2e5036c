// Legalizes the nodes that move lanes or bits without computing.
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"

#include "dagsel/SelectionDAG/VectorQueries.h"
#include "dagsel/Support/SmallList.h"

#include <algorithm>

namespace dagsel {

using llvm::ArrayRef;

SDValue VectorLegalizer::getLane(SDValue V, unsigned Lane) {
  MVT VT = DAG.getType(V), Element = VT.getScalarType();
  if (DAG.getOpcode(V) != ISD::LEGAL_PARTS) {
    LaneList Lanes;
    appendKnownLanes(DAG, V, Lanes);
    return Lanes[Lane];
  }
  ArrayRef<SDValue> Parts = DAG.operands(V);
  MVT PartVT = DAG.getType(Parts[0]);
  if (!PartVT.isVector()) {
    size_t PerLane = Parts.size() / VT.getNumLanes();
    return L.joinParts(Element, Parts.slice(Lane * PerLane, PerLane));
  }
  SDValue Part = Parts[Lane / PartVT.getNumLanes()];
  Lane %= PartVT.getNumLanes();
  if (!isMask(VT) || !TLI.isOperationLegal(ISD::SIGN_MASK, MVT::v16i8) ||
      !TLI.isOperationLegalOrCustom(ISD::SIGN_MASK, PartVT))
    return fromLane(DAG.getExtractVectorElt(Part, Lane), Element);
  // If one instruction gathers the signs, that serves all the lanes.
  SDValue Bit = DAG.getNodeWithImm(
      ISD::AND, DAG.getNode(ISD::SIGN_MASK, MVT::i32, Part), 1 << Lane);
  return DAG.getSetCC(Bit, DAG.getConstant(0, MVT::i32), ISD::SETNE);
}

/// Lanes that are not given are undefined.
SDValue VectorLegalizer::lowerBuildVector(MVT VT, ArrayRef<SDValue> Given) {
  LaneList Lanes(Given.begin(), Given.end());
  Lanes.resize(VT.getNumLanes(), DAG.getUNDEF(VT.getScalarType()));
  if (TLI.isTypeLegal(VT))
    return DAG.getLoad(
        VT, spill(Lanes),
        MemOperand::aligned(std::min(VT.getStoreSize(), SpillAlign)));
  return join(VT, buildParts(Lanes, getRegister(VT)));
}

/// Whether `Index` is `Lane`. Its type may be too narrow to count that far.
static SDValue isLane(SelectionDAG &DAG, SDValue Index, unsigned Lane) {
  return DAG.getSetCC(DAG.getZExtOrTrunc(Index, MVT::i32),
                      DAG.getConstant(Lane, MVT::i32), ISD::SETEQ);
}

/// The lane that a constant index names. Any lane will do for one past the end.
static std::optional<unsigned> getConstantLane(const SelectionDAG &DAG,
                                               SDValue Index, MVT VT) {
  std::optional<uint64_t> Lane = DAG.getConstantValue(Index);
  return Lane ? std::optional<unsigned>(*Lane % VT.getNumLanes())
              : std::nullopt;
}

SDValue VectorLegalizer::lowerExtractElt(const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0], Index = Desc.Ops[1];
  MVT VT = DAG.getType(V);
  std::optional<unsigned> Lane = getConstantLane(DAG, Index, VT);
  if (Lane && !TLI.isTypeLegal(VT))
    return getLane(V, *Lane);
  if (getRegister(VT))
    return extractThroughMemory(V, Index);
  SDValue Result = getLane(V, 0);
  for (unsigned I = 1; I != VT.getNumLanes(); ++I) {
    SDValue Lane = getLane(V, I);
    Result = DAG.getSelect(isLane(DAG, Index, I), Lane, Result);
  }
  return Result;
}

SDValue VectorLegalizer::lowerInsertElt(const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0], Scalar = Desc.Ops[1], Index = Desc.Ops[2];
  MVT VT = Desc.VT, PartVT = choosePartType(VT, V);
  std::optional<unsigned> Lane = getConstantLane(DAG, Index, VT);
  if (PartVT && (!Lane || TLI.isTypeLegal(VT)))
    return insertThroughMemory(V, Scalar, Index);
  if (PartVT) {
    PartList Parts = split(V);
    SDValue &Part = Parts[*Lane / PartVT.getNumLanes()];
    Part = DAG.getNode(ISD::INSERT_VECTOR_ELT, PartVT, Part,
                       toLane(Scalar, PartVT),
                       DAG.getConstant(*Lane % PartVT.getNumLanes(), MVT::i32));
    return join(VT, Parts);
  }
  if (Lane) {
    PartList Parts = split(V), Inserted = buildParts(Scalar, PartVT);
    std::ranges::copy(Inserted, Parts.begin() + *Lane * Inserted.size());
    return join(VT, Parts);
  }
  LaneList Lanes;
  for (unsigned I = 0; I != VT.getNumLanes(); ++I) {
    SDValue Old = getLane(V, I);
    Lanes.push_back(DAG.getSelect(isLane(DAG, Index, I), Scalar, Old));
  }
  return DAG.getBuildVector(VT, Lanes);
}

/// Takes each lane from the same lane of the input that `InputAt` names.
static SDValue blend(SelectionDAG &DAG, ArrayRef<SDValue> Inputs,
                     ArrayRef<int> InputAt) {
  SDValue Result = Inputs[0];
  int NumLanes = InputAt.size();
  for (int Input = 1; Input != std::ssize(Inputs); ++Input) {
    ShuffleMask Mask;
    for (int I = 0; I != NumLanes; ++I)
      Mask.push_back(InputAt[I] == Input                    ? NumLanes + I
                     : InputAt[I] < 0 || InputAt[I] > Input ? -1
                                                            : I);
    Result = DAG.getVectorShuffle(Result, Inputs[Input], Mask);
  }
  return Result;
}

/// Builds one part from lanes of any number of others. With more than two, each
/// half of them is packed into the first lanes of a register, which makes the
/// steps of a transposition regular.
SDValue VectorLegalizer::gatherPart(MVT PartVT, ArrayRef<SDValue> Sources,
                                    ArrayRef<LaneRef> Lanes) {
  LaneList Used;
  auto GetInput = [&](LaneRef Ref) -> size_t {
    return std::ranges::find(Used, Sources[Ref.Source]) - Used.begin();
  };
  for (LaneRef Ref : Lanes)
    if (Ref.Lane >= 0 && GetInput(Ref) == Used.size())
      Used.push_back(Sources[Ref.Source]);
  if (Used.empty())
    return DAG.getUNDEF(PartVT);

  int PerPart = PartVT.getNumLanes();
  // If no two narrow lanes come from the same place in their parts, as in every
  // third byte, blends and one permutation do.
  if (Used.size() > 2 && PerPart > 4) {
    ShuffleMask InputAt(PerPart, -1), Permutation(PerPart, -1);
    bool Collides = false;
    for (size_t I = 0; I != Lanes.size(); ++I)
      if (int Lane = Permutation[I] = Lanes[I].Lane; Lane >= 0)
        Collides |= std::exchange(InputAt[Lane], GetInput(Lanes[I])) >= 0;
    if (!Collides)
      return DAG.getVectorShuffle(blend(DAG, Used, InputAt),
                                  DAG.getUNDEF(PartVT), Permutation);
  }

  size_t FirstGroup = (Used.size() + 1) / 2;
  std::array<bool, 2> IsPacked{FirstGroup > 1, Used.size() - FirstGroup > 1};
  std::array<LaneMap, 2> Groups;
  ShuffleMask Mask(PerPart, -1);
  for (size_t I = 0; I != Lanes.size(); ++I) {
    if (Lanes[I].Lane < 0)
      continue;
    int Group = GetInput(Lanes[I]) >= FirstGroup;
    Mask[I] = Group * PerPart +
              (IsPacked[Group] ? Groups[Group].size() : Lanes[I].Lane);
    Groups[Group].push_back(Lanes[I]);
  }
  SDValue A = IsPacked[0] ? gatherPart(PartVT, Sources, Groups[0]) : Used[0];
  SDValue B =
      IsPacked[1] ? gatherPart(PartVT, Sources, Groups[1]) : Used.back();
  return DAG.getVectorShuffle(A, B, Mask);
}

SDValue VectorLegalizer::lowerPermutation(const NodeDesc &Desc) {
  int NumLanes = Desc.VT.getNumLanes(), First = Desc.Payload;
  int InputLanes = DAG.getType(Desc.Ops.back()).getNumLanes();
  LaneMap Map;
  for (int I = 0; I != NumLanes; ++I) {
    if (Desc.Opc == ISD::EXTRACT_SUBVECTOR) {
      Map.push_back({0, First + I});
    } else if (Desc.Opc == ISD::INSERT_SUBVECTOR) {
      bool IsInserted = I >= First && I < First + InputLanes;
      Map.push_back({IsInserted, IsInserted ? I - First : I});
    } else {
      int M = Desc.Opc == ISD::CONCAT_VECTORS
                  ? I
                  : DAG.getShuffleMask(Desc.Payload)[I];
      Map.push_back({static_cast<unsigned>(M / InputLanes), M % InputLanes});
    }
    if (Map.back().Lane < 0 || DAG.isUndef(Desc.Ops[Map.back().Source]))
      Map.back() = {};
  }

  MVT PartVT = choosePartType(Desc.VT, Desc.Ops);
  if (!PartVT || hasLegalTypes(Desc)) {
    LaneList Lanes;
    for (LaneRef Ref : Map)
      Lanes.push_back(Ref.Lane < 0 ? DAG.getUNDEF(Desc.VT.getScalarType())
                                   : DAG.getExtractVectorElt(
                                         Desc.Ops[Ref.Source], Ref.Lane));
    return DAG.getBuildVector(Desc.VT, Lanes);
  }

  // Number the parts of all operands together.
  if (int Most = DAG.getType(Desc.Ops[0]).getNumLanes(); Most > NumLanes)
    PartVT = getRegisterOf(TLI, PartVT.getScalarType(), Most);
  PartList Sources, Result;
  SmallList<unsigned, 4> FirstPart;
  for (SDValue Op : Desc.Ops) {
    FirstPart.push_back(Sources.size());
    if (DAG.isUndef(Op))
      continue;
    PartList Parts = getRegister(DAG.getType(Op))
                         ? split(Op, PartVT)
                         : buildParts(getLane(Op, 0), PartVT);
    Sources.insert(Sources.end(), Parts.begin(), Parts.end());
  }
  int PerPart = PartVT.getNumLanes();
  for (LaneRef &Ref : Map)
    if (Ref.Lane >= 0)
      Ref = {FirstPart[Ref.Source] + Ref.Lane / PerPart, Ref.Lane % PerPart};
  for (int Lane = 0; Lane < NumLanes; Lane += PerPart)
    Result.push_back(gatherPart(
        PartVT, Sources,
        ArrayRef<LaneRef>(Map).drop_front(Lane).take_front(PerPart)));
  return join(Desc.VT, Result);
}

SDValue VectorLegalizer::lowerSignMask(const NodeDesc &Desc) {
  MVT VT = DAG.getType(Desc.Ops[0]);
  SDValue V = DAG.getBitcast(VT.changeTypeToInteger(), Desc.Ops[0]);
  SDValue Result = DAG.getConstant(0, Desc.VT);
  for (unsigned I = 0; I != VT.getNumLanes(); ++I) {
    SDValue Sign = DAG.getNodeWithImm(ISD::SRL, DAG.getExtractVectorElt(V, I),
                                      VT.getScalarSizeInBits() - 1);
    Result = DAG.getNode(
        ISD::OR, Desc.VT, Result,
        DAG.getNodeWithImm(ISD::SHL, DAG.getZExtOrTrunc(Sign, Desc.VT), I));
  }
  return Result;
}

SDValue BitReader::read(unsigned Bits) {
  MVT VT = MVT::getInteger(Bits);
  SDValue Result;
  for (unsigned Filled = 0; Filled != Bits;) {
    unsigned Width = DAG.getType(Pieces[0]).getSizeInBits();
    SDValue Taken = DAG.getZExtOrTrunc(
        DAG.getNodeWithImm(ISD::SRL, Pieces[0], Consumed), VT);
    Result = !Result ? Taken
                     : DAG.getNode(ISD::OR, VT, Result,
                                   DAG.getNodeWithImm(ISD::SHL, Taken, Filled));
    unsigned Count = std::min(Bits - Filled, Width - Consumed);
    Filled += Count;
    Consumed = (Consumed + Count) % Width;
    if (Consumed == 0)
      Pieces = Pieces.drop_front();
  }
  return Result;
}

/// The width of the words in which a dense vector leaves its registers.
static unsigned getWordBits(MVT VT) {
  return std::min(64U, std::bit_ceil(VT.getSizeInBits()));
}

LaneList VectorLegalizer::toBits(SDValue V) {
  MVT VT = DAG.getType(V);
  if (!VT.isVector())
    return {DAG.getBitcast(VT.changeTypeToInteger(), V)};
  LaneList Pieces;
  unsigned Left = VT.getSizeInBits();
  auto Append = [&](SDValue Word, unsigned Bits) {
    Bits = std::min(Bits, Left);
    if (Bits != 0)
      Pieces.push_back(DAG.getAnyExtOrTrunc(Word, MVT::getInteger(Bits)));
    Left -= Bits;
  };

  MVT PartVT = choosePartType(VT, V);
  if (isDense(VT) && !isBigEndian()) {
    MVT Words = reshape(PartVT, MVT::getInteger(getWordBits(VT)));
    for (SDValue Part : split(V))
      for (unsigned I = 0; I != Words.getNumLanes() && Left != 0; ++I)
        Append(DAG.getExtractVectorElt(DAG.getBitcast(Words, Part), I),
               getWordBits(VT));
    return Pieces;
  }
  if (isMask(VT) && PartVT && !isBigEndian()) {
    if (VT.getNumLanes() > PartVT.getNumLanes())
      PartVT = getRegister(VT);
    if (TLI.isOperationLegalOrCustom(ISD::SIGN_MASK, PartVT)) {
      for (SDValue Part : split(V, PartVT))
        Append(DAG.getNode(ISD::SIGN_MASK, MVT::i32, Part),
               PartVT.getNumLanes());
      return Pieces;
    }
  }
  MVT LaneVT = VT.getScalarType().changeTypeToInteger();
  for (unsigned I = 0; I != VT.getNumLanes(); ++I)
    Pieces.push_back(DAG.getBitcast(LaneVT, DAG.getExtractVectorElt(V, I)));
  if (isBigEndian())
    std::ranges::reverse(Pieces);
  return Pieces;
}

SDValue VectorLegalizer::fromBits(MVT VT, ArrayRef<SDValue> Pieces) {
  BitReader Reader(DAG, Pieces);
  unsigned Size = VT.getSizeInBits();
  if (!VT.isVector())
    return DAG.getBitcast(VT, Reader.read(Size));
  auto ReadWord = [&](unsigned Done, unsigned Bits, MVT WordVT) {
    return DAG.getAnyExtOrTrunc(Reader.read(std::min(Bits, Size - Done)),
                                WordVT);
  };

  LaneList Lanes;
  if (isDense(VT) && !isBigEndian()) {
    unsigned Bits = getWordBits(VT);
    for (unsigned Done = 0; Done < Size; Done += Bits)
      Lanes.push_back(ReadWord(Done, Bits, MVT::getInteger(Bits)));
    PartList Parts =
        buildParts(Lanes, reshape(getRegister(VT), MVT::getInteger(Bits)));
    for (SDValue &Part : Parts)
      Part = DAG.getBitcast(getRegister(VT), Part);
    return join(VT, Parts);
  }
  if (isMask(VT) && getRegister(VT) && !isBigEndian()) {
    // Each lane gets the byte that has its bit, and tests that bit.
    MVT Wide = withIntegerLanes(VT, Size <= 4 ? 32 : 16);
    LaneList Tested;
    for (unsigned I = 0; I != Size; ++I) {
      Lanes.push_back(I % 8 == 0 ? ReadWord(I, 8, Wide.getScalarType())
                                 : SDValue(Lanes.back()));
      Tested.push_back(DAG.getConstant(1 << I % 8, Wide.getScalarType()));
    }
    SDValue Bits = DAG.getBuildVector(Wide, Tested);
    return DAG.getSetCC(
        DAG.getNode(ISD::AND, Wide, DAG.getBuildVector(Wide, Lanes), Bits),
        Bits, ISD::SETEQ);
  }
  for (unsigned I = 0; I != VT.getNumLanes(); ++I)
    Lanes.push_back(DAG.getBitcast(VT.getScalarType(),
                                   Reader.read(VT.getScalarSizeInBits())));
  if (isBigEndian())
    std::ranges::reverse(Lanes);
  return DAG.getBuildVector(VT, Lanes);
}

SDValue VectorLegalizer::lowerBitcast(MVT VT, SDValue V) {
  MVT From = DAG.getType(V);
  if (TLI.isTypeLegal(From) && TLI.isTypeLegal(VT))
    return DAG.getRawNode({ISD::BITCAST, VT, V}).First;
  if (isDense(From) && isDense(VT)) {
    PartList Parts = split(V);
    for (SDValue &Part : Parts)
      Part = DAG.getBitcast(getRegister(VT), Part);
    return join(VT, Parts);
  }
  // A float is a lane already, and need not become an integer.
  auto IsLane = [&](MVT T) {
    return (T == MVT::f32 || T == MVT::f64) &&
           TLI.isTypeLegal(getRegisterOf(TLI, T));
  };
  if (isDense(From) && IsLane(VT))
    return DAG.getExtractVectorElt(
        DAG.getBitcast(getRegisterOf(TLI, VT), split(V)[0]), 0);
  if (isDense(VT) && IsLane(From))
    return join(VT, DAG.getBitcast(getRegister(VT),
                                   DAG.getNode(ISD::SCALAR_TO_VECTOR,
                                               getRegisterOf(TLI, From), V)));
  return fromBits(VT, toBits(V));
}

} // namespace dagsel
