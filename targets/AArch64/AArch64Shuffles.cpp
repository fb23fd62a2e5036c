// Turns a shuffle into NEON instructions: one if it is regular, two or a few
// copies of lanes if those are wide, and otherwise a look-up of each byte.

#include "AArch64VectorLowering.h"

#include <algorithm>

namespace dagsel::AArch64 {
namespace {

/// An instruction that moves the lanes of two registers in a fixed way.
struct Permutation {
  ISD::NodeType Opc;
  /// The bytes of a lane, and those of a register.
  int Width, Size;
  int Imm = 0;

  /// Where byte I of the result comes from. The second register starts at 16.
  int getByte(int I) const {
    int Lane = I / Width, Count = Size / Width, From = 0;
    if (Opc == AArch64ISD::ZIP1 || Opc == AArch64ISD::ZIP2)
      From =
          Lane / 2 + Lane % 2 * Count + (Opc == AArch64ISD::ZIP2) * Count / 2;
    else if (Opc == AArch64ISD::UZP1 || Opc == AArch64ISD::UZP2)
      From = 2 * Lane + (Opc == AArch64ISD::UZP2);
    else if (Opc == AArch64ISD::TRN1 || Opc == AArch64ISD::TRN2)
      From = (Lane & ~1) + Lane % 2 * Count + (Opc == AArch64ISD::TRN2);
    else if (Opc == AArch64ISD::EXT)
      From = Lane + Imm;
    else if (Opc == AArch64ISD::DUPLANE)
      From = Imm;
    else // A reversal within groups of `Imm` bytes.
      From = Lane ^ (Imm / Width - 1);
    return From / Count * RegisterBytes + From % Count * Width + I % Width;
  }
};
using PermutationList = llvm::SmallVector<Permutation, 32>;

/// Those that keep lanes of `Width` bytes whole, the cheapest first.
PermutationList listPermutations(int Width, int Size) {
  using namespace AArch64ISD;
  PermutationList All;
  for (int Each = std::min(Width, Size / 2); Each <= Size / 2; Each *= 2) {
    for (ISD::NodeType Opc : {ZIP1, ZIP2, UZP1, UZP2, TRN1, TRN2})
      if (Each < Size / 2 || Opc == ZIP1 || Opc == ZIP2)
        All.push_back({Opc, Each, Size});
    for (int Group = 2 * Each; Group <= 8; Group *= 2)
      All.push_back({Group == 8   ? REV64
                     : Group == 4 ? REV32
                                  : REV16,
                     Each, Size, Group});
  }
  for (int Amount = Width; Amount < Size; Amount += Width)
    All.push_back({EXT, 1, Size, Amount});
  return All;
}

class Shuffle : VectorNodeBuilder, ByteShuffle {
public:
  Shuffle(const VectorNodeBuilder &Builder, SDValue A, SDValue B,
          llvm::ArrayRef<int> Mask)
      : VectorNodeBuilder(Builder), ByteShuffle(Builder, A, B, Mask) {
    if (std::all_of(Bytes.begin() + 8, Bytes.end(),
                    [](int M) { return M == AnyLane; }))
      Size = 8;
  }

  /// The result may have any vector type. It is half a register only if the
  /// other half is undefined.
  SDValue lower() const {
    if (SDValue Result = getTrivialResult(DAG))
      return Result;
    for (auto Form :
         {&Shuffle::asExtension, &Shuffle::asTruncation, &Shuffle::asSplat,
          &Shuffle::asShift, &Shuffle::asOneStep, &Shuffle::asBlend,
          &Shuffle::asTwoSteps, &Shuffle::asLaneCopies})
      if (SDValue Result = (this->*Form)())
        return Result;
    return asLookUp();
  }

private:
  static MVT getType(int LaneWidth, int Bytes) {
    return MVT::getVector(MVT::getInteger(8 * LaneWidth), Bytes / LaneWidth);
  }

  SDValue emit(const Permutation &Step, SDValue A, SDValue B) const {
    MVT VT = getType(Step.Width, Step.Size);
    if (Step.Opc == AArch64ISD::DUPLANE)
      return unary(Step.Opc, VT, A, Step.Imm);
    if (Step.Size == 8) {
      A = getHalf(*this, A);
      B = getHalf(*this, B);
    }
    if (Step.Opc == AArch64ISD::EXT || Step.Imm == 0)
      return binary(Step.Opc, VT, A, B, Step.Imm);
    return unary(Step.Opc, VT, A);
  }

  /// Lanes with zeros between them, once or several times over.
  SDValue asExtension() const {
    for (int Each = std::min(Width, 4); Each != 0 && HasZeros; Each /= 2) {
      auto Form = matchInterleaving(Each);
      if (!Form || Form->Operands[1] != ZeroLane ||
          (!isIdentity(Form->Pairs) &&
           (Each > 2 || 4 * getLanesRead(Lanes).size() > Lanes.size())))
        continue;
      SDValue Half =
          getHalf(*this, as(lanesOf(8 * Each), Inputs[0]), Form->Half);
      SDValue Wide = DAG.getNode(ISD::ZERO_EXTEND, lanesOf(16 * Each), Half);
      return Shuffle(*this, Wide, {}, Form->Pairs).lower();
    }
    return {};
  }

  /// As a truncation, the low halves of lanes may join what made the lanes.
  SDValue asTruncation() const {
    MVT VT = DAG.getType(Inputs[0]);
    int Each = VT.getScalarSizeInBits() / 16;
    if (!VT.isInteger() || Each == 0 || HasZeros ||
        (Inputs[1] && DAG.getType(Inputs[1]) != VT))
      return {};
    Permutation Unzip{AArch64ISD::UZP1, Each, RegisterBytes};
    auto From = match([&](int I) { return Unzip.getByte(I); });
    if (!From || (Size != 8 && !Inputs[1]) || getLanesRead(Lanes).size() == 1)
      return {};
    auto Truncate = [&](Source S) {
      return DAG.getNode(ISD::TRUNCATE, getType(Each, 8), Inputs[S]);
    };
    SDValue Low = Truncate((*From)[0]);
    if (Size == 8)
      return Low;
    SDValue High = Truncate((*From)[1]);
    return DAG.getRawNode({ISD::CONCAT_VECTORS, lanesOf(8 * Each), {Low, High}})
        .First;
  }

  SDValue asSplat() const {
    LaneMask Read = getLanesRead(Lanes);
    if (HasZeros || Read.size() != 1)
      return {};
    if (Width == Size)
      return getHalf(*this, Inputs[0], true);
    // Only at the type of a product can it be a factor's lane.
    MVT VT = getType(Width, Size), Own = DAG.getType(Inputs[0]).getScalarType();
    if (Own.getSizeInBits() == VT.getScalarSizeInBits())
      VT = VT.changeElementType(Own);
    return unary(AArch64ISD::DUPLANE, VT, Inputs[0], Read[0]);
  }

  SDValue asOneStep() const {
    for (int Bytes = Size; Bytes <= RegisterBytes; Bytes *= 2)
      for (const Permutation &Step : listPermutations(1, Bytes))
        if (auto From = match([&](int I) { return Step.getByte(I % Bytes); })) {
          SDValue First = getSource(DAG, (*From)[0]);
          return emit(Step, First, getSource(DAG, (*From)[1]));
        }
    return {};
  }

  /// Bytes that all move by one distance within wider lanes, and leave zeros.
  SDValue asShift() const {
    int Down = (getRotation() + 8) % RegisterBytes - 8;
    for (int Each = 2; Each <= 8 && !Inputs[1] && Down != 0; Each *= 2) {
      auto From = match([&](int I) {
        int Within = I % Each + Down;
        return Within >= 0 && Within < Each ? I + Down : RegisterBytes;
      });
      if (From && (*From)[0] == 0 && (*From)[1] == ZeroLane)
        return unary(Down > 0 ? AArch64ISD::USHRI : AArch64ISD::SHLI,
                     lanesOf(8 * Each), Inputs[0], 8 * std::abs(Down));
    }
    return {};
  }

  /// The source that has the most lanes in place, and how many it has not.
  std::pair<Source, int> findBase() const {
    std::pair<Source, int> Best{0, INT_MAX};
    for (Source Base : {0, 1, ZeroLane}) {
      int Copies = Base == ZeroLane;
      for (int I = 0; I != std::ssize(Lanes); ++I)
        Copies += !isKept(Base, I);
      if (Copies < Best.second)
        Best = {Base, Copies};
    }
    return Best;
  }
  bool isKept(Source Base, int I) const {
    return Lanes[I] == AnyLane ||
           Lanes[I] == (Base < 0 ? Base : Base * std::ssize(Lanes) + I);
  }

  SDValue asBlend() const {
    if (!isInPlace() || (Inputs[1] && HasZeros) || findBase().second <= 2)
      return {};
    LaneValues Kept;
    for (int I = 0; I != RegisterBytes; ++I) {
      // A mask whose halves are alike needs no pool.
      int M = Bytes[I] == AnyLane ? Bytes[I ^ 8] : Bytes[I];
      Kept.push_back(
          DAG.getConstant(M >= 0 && M < RegisterBytes ? 0xff : 0, MVT::i8));
    }
    SDValue Mask = DAG.getBuildVector(MVT::v16i8, Kept);
    if (Inputs[1])
      return DAG.getNode(AArch64ISD::BSL, MVT::v16i8, Mask, Inputs[0],
                         Inputs[1]);
    return DAG
        .getRawNode({ISD::AND, MVT::v16i8, {as(MVT::v16i8, Inputs[0]), Mask}})
        .First;
  }

  /// One step on the inputs, and another on its result and one of the three.
  SDValue asTwoSteps() const {
    if (findBase().second <= 2 || HasZeros)
      return {};
    PermutationList Steps = listPermutations(Width, Size), Firsts = Steps;
    for (int Lane = 0; Lane * Width != Size && Width != Size; ++Lane)
      Firsts.push_back({AArch64ISD::DUPLANE, Width, Size, Lane});
    int NumInputs = Inputs[1] ? 2 : 1;
    for (const Permutation &First : Firsts)
      for (int Pair = 0; Pair != NumInputs * NumInputs; ++Pair) {
        Sources Given{Pair / NumInputs, Pair % NumInputs};
        auto IsMadeOf = [&](int Byte, int M) {
          int From = First.getByte(Byte);
          return M == Given[From / RegisterBytes] * RegisterBytes +
                          From % RegisterBytes;
        };
        for (const Permutation &Second : Steps) {
          // For each operand, a bit for each of the three that it may be.
          std::array<unsigned, 2> Choices{7, 7};
          for (int I = 0; I != Size && Choices[0] && Choices[1]; I += Width)
            if (int M = Lanes[I / Width] * Width, From = Second.getByte(I);
                M >= 0)
              Choices[From / RegisterBytes] &=
                  IsMadeOf(From % RegisterBytes, M) |
                  (M % RegisterBytes == From % RegisterBytes)
                      << (M / RegisterBytes + 1);
          if (!Choices[0] || !Choices[1])
            continue;
          std::array Values{
              getWhole(*this, emit(First, Inputs[Given[0]], Inputs[Given[1]])),
              Inputs[0], Inputs[1]};
          return emit(Second, Values[std::countr_zero(Choices[0])],
                      Values[std::countr_zero(Choices[1])]);
        }
      }
    return {};
  }

  SDValue asLaneCopies() const {
    auto [Base, Copies] = findBase();
    // A look-up takes three instructions with its constant, and two inputs may
    // need copies to make a list.
    if (Copies > (Inputs[1] ? 4 : 3))
      return {};
    int Count = static_cast<int>(Lanes.size());
    MVT VT = lanesOf(8 * Width);
    SDValue Result = getSource(DAG, Base);
    LaneMask Left;
    for (int I = 0; I != Count; ++I)
      if (!isKept(Base, I))
        Left.push_back(I);
    // A lane of the base that is read before it is written can be read from
    // the result, and then the base need not be kept.
    uint32_t Written = 0;
    while (!Left.empty()) {
      auto Next = std::ranges::find_if(Left, [&](int I) {
        return std::ranges::none_of(
            Left, [&](int Other) { return Lanes[Other] == Base * Count + I; });
      });
      Next = Next == Left.end() ? Left.begin() : Next;
      int I = *Next, M = Lanes[I];
      Left.erase(Next);
      if (M == ZeroLane) {
        SDValue Zero = DAG.getConstant(0, Width == 8 ? MVT::i64 : MVT::i32);
        Result = DAG.getNode(AArch64ISD::INS, VT, std::array{Result, Zero}, I);
      } else {
        bool IsIntact = M / Count == Base && (Written >> M % Count & 1) == 0;
        Result =
            binary(AArch64ISD::INSLANE, VT, Result,
                   IsIntact ? Result : Inputs[M / Count], I + M % Count * 16);
      }
      Written |= 1U << I;
    }
    return Result;
  }

  SDValue asLookUp() const {
    SDValue Table = as(MVT::v16i8, Inputs[0]);
    // The low halves of two inputs fit in one register.
    bool Packs = Inputs[1] && std::ranges::none_of(Bytes, [](int M) {
                   return M >= 0 && M % RegisterBytes >= 8;
                 });
    if (Packs)
      Table = as(MVT::v16i8,
                 binary(AArch64ISD::ZIP1, MVT::v2i64, Inputs[0], Inputs[1]));
    else if (Inputs[1])
      Table = DAG.getNode(AArch64ISD::LIST2, MVT::v16i8, Table,
                          as(MVT::v16i8, Inputs[1]));
    SDValue Indices = getByteConstant(DAG, [&](int M) {
      return M < 0 ? 0xff : Packs && M >= RegisterBytes ? M - 8 : M;
    });
    return DAG.getNode(Inputs[1] && !Packs ? AArch64ISD::TBL2
                                           : AArch64ISD::TBL1,
                       MVT::v16i8, Table, Indices);
  }

  /// The bytes of the result that matter: all, or just the low half.
  int Size = RegisterBytes;
};

} // namespace

SDValue lowerShuffle(const VectorNodeBuilder &B, MVT VT, SDValue First,
                     SDValue Second, llvm::ArrayRef<int> Mask) {
  SDValue Result = Shuffle(B, First, Second, Mask).lower();
  if (!isHalf(VT))
    return B.as(VT, getWhole(B, Result));
  return B.as(VT, isHalf(B.DAG.getType(Result)) ? Result : getHalf(B, Result));
}

} // namespace dagsel::AArch64
