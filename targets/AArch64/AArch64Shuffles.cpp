// Turns a shuffle into NEON instructions: one if it is regular, a few copies of
// lanes if those are wide, and otherwise a look-up of each byte.

#include "AArch64VectorLowering.h"

namespace dagsel::AArch64 {
namespace {

class Shuffle : VectorNodeBuilder, ByteShuffle {
public:
  Shuffle(const VectorNodeBuilder &Builder, SDValue A, SDValue B,
          llvm::ArrayRef<int> Mask)
      : VectorNodeBuilder(Builder), ByteShuffle(Builder, A, B, Mask) {}

  /// The result may have any vector type.
  SDValue lower() const {
    if (SDValue Result = getTrivialResult(DAG))
      return Result;
    for (auto Form :
         {&Shuffle::asSplat, &Shuffle::asZip, &Shuffle::asUnzipOrTranspose,
          &Shuffle::asReversal, &Shuffle::asRotation, &Shuffle::asTwoZips,
          &Shuffle::asLaneCopies})
      if (SDValue Result = (this->*Form)())
        return Result;
    return asLookUp();
  }

private:
  SDValue emit(ISD::NodeType Opc, int LaneWidth, Sources From,
               int Imm = 0) const {
    SDValue First = getSource(DAG, From[0]);
    return binary(Opc, lanesOf(8 * LaneWidth), First, getSource(DAG, From[1]),
                  Imm);
  }

  SDValue asSplat() const {
    LaneMask Read = getLanesRead(Lanes);
    if (HasZeros || Read.size() != 1)
      return {};
    return unary(AArch64ISD::DUPLANE, lanesOf(8 * Width), Inputs[0], Read[0]);
  }

  SDValue emitZip(const Interleaving &Form, int LaneWidth) const {
    if (Form.Operands[1] == ZeroLane && LaneWidth != 8)
      return unary(Form.Half ? AArch64ISD::ZEXTH : AArch64ISD::ZEXTL,
                   lanesOf(16 * LaneWidth), Inputs[0]);
    return emit(Form.Half ? AArch64ISD::ZIP2 : AArch64ISD::ZIP1, LaneWidth,
                Form.Operands);
  }

  SDValue asZip() const {
    for (int LaneWidth = Width; LaneWidth != 0; LaneWidth /= 2)
      if (auto Form = matchInterleaving(LaneWidth);
          Form && isIdentity(Form->Pairs))
        return emitZip(*Form, LaneWidth);
    return {};
  }

  /// An extension by more than one step.
  SDValue asTwoZips() const {
    auto Form =
        Width > 2 || Inputs[1] ? std::nullopt : matchInterleaving(Width);
    if (!Form || 4 * getLanesRead(Lanes).size() > Lanes.size())
      return {};
    return Shuffle(*this, emitZip(*Form, Width), {}, Form->Pairs).lower();
  }

  SDValue asUnzipOrTranspose() const {
    for (int Size = std::min(Width, 4); Size != 0; Size /= 2)
      for (int Odd : {0, 1}) {
        if (auto From = match(
                [&](int I) { return (I / Size * 2 + Odd) * Size + I % Size; }))
          return emit(Odd ? AArch64ISD::UZP2 : AArch64ISD::UZP1, Size, *From);
        if (auto From = match([&](int I) {
              return (I & ~Size) + Odd * Size + (I & Size ? RegisterBytes : 0);
            }))
          return emit(Odd ? AArch64ISD::TRN2 : AArch64ISD::TRN1, Size, *From);
      }
    return {};
  }

  SDValue asReversal() const {
    for (int Group = 2 * Width; Group <= 8 && !HasZeros; Group *= 2)
      if (match([&](int I) { return I ^ (Group - Width); }))
        return unary(Group == 8   ? AArch64ISD::REV64
                     : Group == 4 ? AArch64ISD::REV32
                                  : AArch64ISD::REV16,
                     lanesOf(8 * Width), Inputs[0]);
    return {};
  }

  SDValue asRotation() const {
    int Amount = getRotation();
    std::optional<Sources> From = match([&](int I) { return I + Amount; });
    return From ? emit(AArch64ISD::EXT, 1, *From, Amount) : SDValue();
  }

  /// Starts from the source that has the most lanes in place.
  SDValue asLaneCopies() const {
    int Count = static_cast<int>(Lanes.size());
    auto Keeps = [&](Source Base, int I) {
      return Lanes[I] == AnyLane ||
             Lanes[I] == (Base < 0 ? Base : Base * Count + I);
    };
    Source Best = 0;
    int Fewest = Count + 1;
    for (Source Base : {0, 1, ZeroLane}) {
      int Copies = 0;
      for (int I = 0; I != Count; ++I)
        Copies += !Keeps(Base, I);
      if (Copies < Fewest)
        std::tie(Best, Fewest) = std::pair{Base, Copies};
    }
    // A look-up takes three instructions for each input, with its constant.
    if (Fewest > (Inputs[1] ? 4 : 3))
      return {};
    SDValue Result = getSource(DAG, Best);
    for (int I = 0; I != Count; ++I)
      if (int M = Lanes[I]; !Keeps(Best, I))
        Result = binary(AArch64ISD::INSLANE, lanesOf(8 * Width), Result,
                        getSource(DAG, M < 0 ? M : M / Count),
                        I + (M < 0 ? 0 : M % Count * 16));
    return Result;
  }

  SDValue asLookUp() const {
    auto IndicesInto = [&](int Input) {
      return getByteConstant(DAG, [&](int M) {
        return M >= 0 && M / RegisterBytes == Input ? M % RegisterBytes : 0xff;
      });
    };
    if (Inputs[1] && !HasZeros && isInPlace())
      return DAG.getNode(
          AArch64ISD::BSL, MVT::v16i8,
          getByteConstant(DAG,
                          [](int M) { return M < RegisterBytes ? 0xff : 0; }),
          Inputs[0], Inputs[1]);
    SDValue Result =
        binary(AArch64ISD::TBL, MVT::v16i8, Inputs[0], IndicesInto(0));
    return Inputs[1] ? DAG.getNode(AArch64ISD::TBX, MVT::v16i8, Result,
                                   Inputs[1], IndicesInto(1))
                     : Result;
  }
};

} // namespace

SDValue lowerShuffle(const VectorNodeBuilder &B, MVT VT, SDValue First,
                     SDValue Second, llvm::ArrayRef<int> Mask) {
  return B.as(VT, Shuffle(B, First, Second, Mask).lower());
}

} // namespace dagsel::AArch64
