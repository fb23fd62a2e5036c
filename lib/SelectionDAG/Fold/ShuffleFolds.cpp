// The canonical form of VECTOR_SHUFFLE:
//  - both inputs have the type of the result, and they differ;
//  - a lane that is known to be undefined is -1 in the mask;
//  - the first defined lane comes from the first input;
//  - an input that gives no lane is UNDEF.
#include "SelectionDAG/Fold/VectorFolds.h"

#include "SelectionDAG/Fold/Folds.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include <algorithm>

namespace dagsel {

namespace {

/// Collects the lanes of a shuffle, in canonical form.
class ShuffleBuilder {
public:
  ShuffleBuilder(const SelectionDAG &DAG, int NumLanes)
      : DAG(DAG), NumLanes(NumLanes) {}

  void addUndefined() { Mask.push_back(-1); }

  /// Returns false if the lane would need a third input.
  bool add(SDValue Vector, int Lane) {
    if (isUndefinedLane(Vector, Lane)) {
      addUndefined();
      return true;
    }
    int Input = !Inputs[0] || Inputs[0] == Vector ? 0 : 1;
    if (Inputs[Input] && Inputs[Input] != Vector)
      return false;
    Inputs[Input] = Vector;
    Mask.push_back(Input * NumLanes + Lane);
    return true;
  }

  bool isIdentity() const {
    for (int Lane = 0; Lane != NumLanes; ++Lane)
      if (Mask[Lane] >= 0 && Mask[Lane] != Lane)
        return false;
    return true;
  }

  bool isSplat() const {
    int Any = std::ranges::max(Mask);
    return std::ranges::all_of(Mask, [&](int M) { return M < 0 || M == Any; });
  }

  std::array<SDValue, 2> Inputs{};
  ShuffleMask Mask;

private:
  bool isUndefinedLane(SDValue Vector, int Lane) const {
    switch (DAG.getOpcode(Vector)) {
    case ISD::BUILD_VECTOR:
      return DAG.isUndef(DAG.getOperand(Vector, Lane));
    case ISD::SCALAR_TO_VECTOR:
      return Lane != 0;
    case ISD::VECTOR_SHUFFLE:
      return DAG.getShuffleMask(DAG[Vector].Payload)[Lane] < 0;
    default:
      return DAG.isUndef(Vector);
    }
  }

  const SelectionDAG &DAG;
  int NumLanes;
};

} // namespace

/// Whether every lane holds the same defined value.
static bool isFullSplat(const SelectionDAG &DAG, SDValue V) {
  SDValue Source = peekThroughBitcasts(DAG, V);
  // Wider source lanes would put different halves in neighbouring lanes.
  if (DAG.getType(Source).getNumLanes() % DAG.getType(V).getNumLanes() != 0)
    return false;
  if (DAG.getOpcode(Source) != ISD::VECTOR_SHUFFLE)
    return static_cast<bool>(getSplatValue(DAG, Source, /*AllowUndefs=*/false));
  llvm::ArrayRef<int> Mask = DAG.getShuffleMask(DAG[Source].Payload);
  return Mask[0] >= 0 && std::ranges::count(Mask, Mask[0]) == std::ssize(Mask);
}

/// A shuffle of known scalars is a BUILD_VECTOR. That pays for constants and
/// splats; any other vector is cheaper to permute than to build again.
static SDValue foldKnownLanes(SelectionDAG &DAG, MVT VT, SDValue A, SDValue B,
                              llvm::ArrayRef<int> Mask) {
  LaneList Known, Lanes;
  if (!appendKnownLanes(DAG, A, Known) || !appendKnownLanes(DAG, B, Known))
    return {};
  SDValue Undefined = DAG.getUNDEF(VT.getScalarType()), Last;
  bool IsConstant = true, IsSplat = !DAG.isLegalizing();
  for (int M : Mask) {
    SDValue Lane = Lanes.emplace_back(M < 0 ? Undefined : Known[M]);
    if (Lane == Undefined)
      continue;
    ISD::NodeType Opc = DAG.getOpcode(Lane);
    IsConstant &= Opc == ISD::Constant || Opc == ISD::ConstantFP;
    IsSplat &= !Last || Last == Lane;
    Last = Lane;
  }
  return IsConstant || IsSplat ? DAG.getBuildVector(VT, Lanes) : SDValue();
}

/// Reads the lanes of `Desc`, through the inputs that are shuffles if `Merge`
/// is set. Returns false if they come from more than two vectors.
static bool collectLanes(const SelectionDAG &DAG, const NodeDesc &Desc,
                         bool Merge, ShuffleBuilder &Result) {
  int NumLanes = Desc.VT.getNumLanes();
  for (int M : DAG.getShuffleMask(Desc.Payload)) {
    SDValue Input = Desc.Ops[M >= NumLanes];
    if (Merge && M >= 0 && DAG.getOpcode(Input) == ISD::VECTOR_SHUFFLE) {
      M = DAG.getShuffleMask(DAG[Input].Payload)[M % NumLanes];
      Input = DAG.getOperand(Input, M >= NumLanes);
    }
    if (M < 0)
      Result.addUndefined();
    else if (!Result.add(Input, M % NumLanes))
      return false;
  }
  return true;
}

/// One shuffle for a shuffle of shuffles. Two regular masks of narrow lanes can
/// make one that a target has no instruction for, so those stay apart.
static SDValue mergeShuffles(SelectionDAG &DAG, const NodeDesc &Desc) {
  auto IsShuffle = [&](SDValue V) {
    return V && DAG.getOpcode(V) == ISD::VECTOR_SHUFFLE;
  };
  if (std::ranges::none_of(Desc.Ops, IsShuffle))
    return {};
  ShuffleBuilder Merged(DAG, Desc.VT.getNumLanes());
  if (!collectLanes(DAG, Desc, /*Merge=*/true, Merged))
    return {};
  if (!Merged.Inputs[0])
    return DAG.getUNDEF(Desc.VT);
  if (Merged.isIdentity())
    return Merged.Inputs[0];
  // Merging again and again would recurse along a chain of any length.
  if (std::ranges::any_of(Merged.Inputs, IsShuffle) ||
      (Desc.VT.getScalarSizeInBits() < 32 && !Merged.isSplat()))
    return {};
  SDValue B = Merged.Inputs[1] ? Merged.Inputs[1] : DAG.getUNDEF(Desc.VT);
  return DAG.getVectorShuffle(Merged.Inputs[0], B, Merged.Mask);
}

SDValue foldVectorShuffle(SelectionDAG &DAG, const NodeDesc &Desc) {
  ShuffleBuilder Canonical(DAG, Desc.VT.getNumLanes());
  collectLanes(DAG, Desc, /*Merge=*/false, Canonical);
  auto [A, B] = Canonical.Inputs;
  if (!A)
    return FOLD(ShuffleIsUndef, DAG.getUNDEF(Desc.VT));
  if (Canonical.isIdentity())
    return FOLD(ShuffleIsIdentity, A);
  if (!B && isFullSplat(DAG, A))
    return FOLD(ShuffleOfSplat, A);
  if (!B)
    B = DAG.getUNDEF(Desc.VT);
  if (A != Desc.Ops[0] || B != Desc.Ops[1] ||
      !std::ranges::equal(Canonical.Mask, DAG.getShuffleMask(Desc.Payload)))
    return FOLD(CanonicalShuffle, DAG.getVectorShuffle(A, B, Canonical.Mask));
  if (SDValue Built = foldKnownLanes(DAG, Desc.VT, A, B, Canonical.Mask))
    return FOLD(ShuffleOfKnownLanes, Built);
  return FOLD(ShuffleOfShuffles, mergeShuffles(DAG, Desc));
}

/// If the defined entries of `Mask` count up from some lane, that lane.
static std::optional<int> matchRun(llvm::ArrayRef<int> Mask) {
  std::optional<int> Start;
  for (int I = 0; I != std::ssize(Mask); ++I) {
    if (Mask[I] < 0)
      continue;
    if (Mask[I] < I || Start.value_or(Mask[I] - I) != Mask[I] - I)
      return std::nullopt;
    Start = Mask[I] - I;
  }
  return Start;
}

/// A mask that lays whole inputs end to end.
static SDValue matchConcat(SelectionDAG &DAG, MVT VT, SDValue A, SDValue B,
                           llvm::ArrayRef<int> Mask) {
  MVT InputVT = DAG.getType(A);
  int InputLanes = InputVT.getNumLanes();
  if (Mask.size() % InputLanes != 0)
    return {};
  LaneList Pieces;
  for (; !Mask.empty(); Mask = Mask.drop_front(InputLanes)) {
    llvm::ArrayRef<int> Piece = Mask.take_front(InputLanes);
    std::optional<int> Start = matchRun(Piece);
    if (Start == 0 || Start == InputLanes)
      Pieces.push_back(Start == 0 ? A : B);
    else if (std::ranges::max(Piece) < 0)
      Pieces.push_back(DAG.getUNDEF(InputVT));
    else
      return {};
  }
  return DAG.getNode(ISD::CONCAT_VECTORS, VT, Pieces);
}

/// No node has a mask of another length than its inputs, so this always folds.
static SDValue foldResizingShuffle(SelectionDAG &DAG, SDValue A, SDValue B,
                                   llvm::ArrayRef<int> Mask) {
  MVT InputVT = DAG.getType(A);
  int InputLanes = InputVT.getNumLanes(), NumLanes = Mask.size();
  MVT VT = MVT::getVector(InputVT.getScalarType(), NumLanes);
  std::array Inputs{A, B};
  NodeDesc Desc{ISD::VECTOR_SHUFFLE, VT, Inputs,
                DAG.getObserver() ? DAG.internShuffleMask(Mask) : 0};
  if (SDValue Concat = matchConcat(DAG, VT, A, B, Mask))
    return FOLD(ShuffleIsConcat, Concat);
  if (std::optional<int> Start = matchRun(Mask);
      Start && *Start % InputLanes + NumLanes <= InputLanes) {
    SDValue Part = DAG.getNode(ISD::EXTRACT_SUBVECTOR, VT,
                               std::array{*Start < InputLanes ? A : B},
                               *Start % InputLanes);
    return FOLD(ShuffleIsSubvector, Part);
  }

  if (InputLanes == 1 && std::ranges::max(Mask) == 0) {
    SDValue Scalar = DAG.getBitcast(InputVT.getScalarType(), A);
    // The splat of a lane would become this shuffle again.
    if (DAG.getOpcode(Scalar) != ISD::EXTRACT_VECTOR_ELT)
      return FOLD(ShuffleOfKnownLanes, DAG.getSplat(VT, Scalar));
  }

  int Common = std::max(NumLanes, InputLanes);
  ShuffleMask Padded(Common, -1);
  std::ranges::transform(Mask, Padded.begin(), [&](int M) {
    return M < InputLanes ? M : M - InputLanes + Common;
  });
  A = resizeVector(DAG, A, Common);
  B = resizeVector(DAG, B, Common);
  SDValue Shuffled = DAG.getVectorShuffle(A, B, Padded);
  return FOLD(ShuffleIsResized, resizeVector(DAG, Shuffled, NumLanes));
}

SDValue SelectionDAG::getVectorShuffle(SDValue A, SDValue B,
                                       llvm::ArrayRef<int> Mask) {
  if (Mask.size() != getType(A).getNumLanes())
    return foldResizingShuffle(*this, A, B, Mask);
  return getNode(ISD::VECTOR_SHUFFLE, getType(A), std::array{A, B},
                 internShuffleMask(Mask));
}

} // namespace dagsel
