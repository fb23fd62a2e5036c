// Turns a shuffle into SSE instructions. AVX does the same to each half of a
// long vector.
//
// The forms are tried cheapest first. A form that
// takes several instructions asks for simpler shuffles: of wider lanes, without
// zeros, or with fewer inputs, which is why the recursion ends.
#include "X86VectorBuilder.h"

#include "dagsel/SelectionDAG/Analysis.h"

#include <algorithm>

namespace dagsel::X86 {
namespace {

using llvm::ArrayRef;

int positionOf(ArrayRef<int> Lanes, int Lane) {
  return static_cast<int>(std::ranges::find(Lanes, Lane) - Lanes.begin());
}

class Shuffle : VectorBuilder, ByteShuffle {
public:
  Shuffle(const VectorBuilder &Builder, bool IsFloat, SDValue A, SDValue B,
          ArrayRef<int> Given)
      : VectorBuilder(Builder), ByteShuffle(Builder, A, B, Given),
        IsFloat(IsFloat || !hasIntegers()) {}
  /// The result may have any vector type.
  SDValue lower() const;

private:
  static unsigned encodeFourLanes(ArrayRef<int> Four);
  SDValue get(SDValue A, SDValue B, ArrayRef<int> Mask) const {
    return Shuffle(*this, IsFloat, A, B, Mask).lower();
  }
  SDValue permute(SDValue V, ArrayRef<int> Mask) const {
    return get(V, {}, Mask);
  }
  /// The mask, with `Other` in place of each byte that `Keeps` rejects.
  template <typename Filter> LaneMask select(int Other, Filter Keeps) const;
  /// Shuffles the bytes of each key apart, and joins the results by OR. Gives
  /// no value if there are more than `MaxKeys`.
  template <typename KeyFn> SDValue splitBy(size_t MaxKeys, KeyFn KeyOf) const;

  SDValue getOperand(Source S) const {
    return S < 0 ? DAG.getConstant(0, I32) : Inputs[S];
  }

  SDValue asBroadcast() const;
  SDValue asExtension() const;
  SDValue asFourLanes() const;
  SDValue asLowLane() const;
  SDValue emitUnpack(const Interleaving &Form, int LaneWidth) const;
  SDValue asUnpack() const;
  SDValue asUnpackAndShuffle() const;
  SDValue asShift() const;
  SDValue asBlend() const;
  SDValue asShufps() const;
  SDValue asInsert() const;
  SDValue asRotate() const;
  SDValue prepareToPack(SDValue V, int Stride, int Size, int Offset) const;
  SDValue pack(SDValue A, SDValue B, int Stride, int Size) const;
  SDValue asPack() const;
  SDValue clearZeros() const;
  SDValue asTwoShufps() const;
  SDValue asByteLookup() const;
  SDValue permuteWithinHalves(SDValue V, ArrayRef<int> Words) const;
  SDValue permuteDwordsThenWords(SDValue V, ArrayRef<int> Words) const;
  SDValue permuteWords() const;
  SDValue permuteBytes() const;
  SDValue mergeNarrowLanes() const;

  bool IsFloat;
};

} // namespace

/// The immediate of PSHUFD and its kin. A splat stays one.
unsigned Shuffle::encodeFourLanes(ArrayRef<int> Four) {
  LaneMask Read = getLanesRead(Four);
  unsigned Imm = 0;
  for (int I = 0; I != 4; ++I) {
    int Lane = Four[I] < 0 ? I : Four[I];
    Imm |= (Read.size() == 1 ? Read[0] : Lane) % 4 << 2 * I;
  }
  return Imm;
}

template <typename Filter>
LaneMask Shuffle::select(int Other, Filter Keeps) const {
  LaneMask Kept = Bytes;
  for (int I = 0; I != RegisterBytes; ++I)
    if (Bytes[I] != AnyLane && !Keeps(I))
      Kept[I] = Other;
  return Kept;
}

template <typename KeyFn>
SDValue Shuffle::splitBy(size_t MaxKeys, KeyFn KeyOf) const {
  LaneMask Keys;
  for (int I = 0; I != RegisterBytes; ++I)
    Keys.push_back(Bytes[I] < 0 ? AnyLane : KeyOf(I));
  LaneMask Distinct = getLanesRead(Keys);
  if (Distinct.size() > MaxKeys)
    return {};
  SDValue Result;
  for (int Key : Distinct) {
    SDValue Part = get(Inputs[0], Inputs[1],
                       select(ZeroLane, [&](int I) { return Keys[I] == Key; }));
    Result = Result ? apply(ISD::OR, I64, Result, Part) : Part;
  }
  return Result;
}

/// It pays for narrow lanes, and for a lane in memory.
SDValue Shuffle::asBroadcast() const {
  if (IsLong || HasZeros || !has(Width < 4 ? FeatureAVX2 : FeatureAVX))
    return {};
  LaneMask Read = getLanesRead(Lanes);
  int Offset = Read[0] * Width;
  if (Read.size() != 1 ||
      ((Width >= 4 || Offset != 0) &&
       !reload(MVT::getInteger(8 * Width), Inputs[0], Offset)))
    return {};
  return broadcast(Inputs[0], Offset, Width);
}

SDValue Shuffle::asExtension() const {
  if (IsLong || !HasZeros || Inputs[1] || Bytes[0] != 0 || !has(FeatureSSE41))
    return {};
  return matchExtension(Inputs[0], Bytes);
}

/// Without AVX, PSHUFD serves floats too: it saves the copy that SHUFPS would
/// need.
SDValue Shuffle::asFourLanes() const {
  if (Inputs[1] || HasZeros || Width < 2)
    return {};
  if (Width >= 4)
    return unary(X86ISD::PSHUFD, IsFloat && has(FeatureAVX) ? F32 : I32,
                 Inputs[0], encodeFourLanes(inLanesOf(4)));
  std::array<bool, 2> Changes{};
  for (int I = 0; I != 8; ++I) {
    if (Lanes[I] >= 0 && Lanes[I] / 4 != I / 4)
      return {};
    Changes[I / 4] |= Lanes[I] >= 0 && Lanes[I] != I;
  }
  if (Changes[0] && Changes[1] && has(FeatureSSSE3))
    return {};
  return permuteWithinHalves(Inputs[0], Lanes);
}

/// The first lane, and zeros.
SDValue Shuffle::asLowLane() const {
  if (IsLong || Lanes[0] != 0 ||
      getLanesRead(ArrayRef<int>(Lanes).drop_front()).size() != 0)
    return {};
  if (Width == 8)
    return unary(X86ISD::MOVQ, I64, Inputs[0]);
  const Node &N = DAG[Inputs[0]];
  if (N.Opc == ISD::SCALAR_TO_VECTOR && N.VT == ints(8 * Width))
    return DAG.getNode(X86ISD::MOVD, I32,
                       DAG.getZExtOrTrunc(N.Ops[0], MVT::i32));
  return {};
}

SDValue Shuffle::emitUnpack(const Interleaving &Form, int LaneWidth) const {
  auto [First, Second] = Form.Operands;
  if (Second == ZeroLane && LaneWidth != 8 && hasIntegers())
    return unary(Form.Half ? X86ISD::ZEXTH : X86ISD::ZEXTL,
                 ints(16 * LaneWidth), Inputs[0]);
  MVT VT = ints(8 * LaneWidth);
  if (IsFloat && LaneWidth >= 4)
    VT = LaneWidth == 4 ? F32 : F64;
  SDValue A = getOperand(First);
  SDValue B = getOperand(Second);
  return binary(Form.Half ? X86ISD::UNPCKH : X86ISD::UNPCKL, VT, A, B);
}

SDValue Shuffle::asUnpack() const {
  for (int LaneWidth = Width; LaneWidth >= (hasIntegers() ? 1 : 4);
       LaneWidth /= 2)
    if (auto Form = matchInterleaving(LaneWidth);
        Form && isIdentity(Form->Pairs))
      return emitUnpack(*Form, LaneWidth);
  return {};
}

/// Splats of narrow lanes, and extensions by more than one step.
SDValue Shuffle::asUnpackAndShuffle() const {
  std::optional<Interleaving> Form =
      Width == 8 ? std::nullopt : matchInterleaving(Width);
  if (!Form)
    return {};
  SDValue Unpacked = emitUnpack(*Form, Width);
  return permute(Unpacked, Form->Pairs);
}

SDValue Shuffle::asShift() const {
  if (Inputs[1] || !hasIntegers())
    return {};
  int First = positionOf(Bytes, getLanesRead(Bytes)[0]);
  int Distance = First - Bytes[First];
  for (int Size = 2; Size <= RegisterBytes && Distance != 0; Size *= 2) {
    bool Fits = true;
    for (int I = 0; I != RegisterBytes; ++I) {
      int From = I % Size - Distance;
      Fits &= Bytes[I] == AnyLane ||
              Bytes[I] == (From < 0 || From >= Size ? ZeroLane : I - Distance);
    }
    bool IsWhole = Size == RegisterBytes;
    if (Fits)
      return unary(Distance > 0 ? X86ISD::VSHLI : X86ISD::VSRLI,
                   ints(IsWhole ? 8 : 8 * Size), Inputs[0],
                   std::abs(Distance) * (IsWhole ? 1 : 8));
  }
  return {};
}

SDValue Shuffle::asBlend() const {
  if (!Inputs[1] || HasZeros || Width < 2 || !isInPlace())
    return {};
  bool InWords =
      Width == 2 || (has(FeatureSSE41) && !has(FeatureAVX2) && !IsFloat);
  LaneMask Chosen = inLanesOf(InWords ? 2 : 4);
  unsigned FromSecond = 0, FromFirst = 0;
  for (int I = 0; I != std::ssize(Chosen); ++I)
    if (Chosen[I] >= 0)
      (Chosen[I] == I ? FromFirst : FromSecond) |= 1U << I;
  if (has(FeatureSSE41) && InWords)
    return binary(X86ISD::PBLENDW, I16, Inputs[0], Inputs[1], FromSecond);
  if (has(FeatureSSE41))
    return binary(X86ISD::BLENDPS, IsFloat ? F32 : I32, Inputs[0], Inputs[1],
                  FromSecond * (IsLong ? 0x11 : 1));
  if (InWords || (FromFirst != 1 && (Width != 8 || FromFirst > 3)))
    return {};
  return binary(X86ISD::MOVS, FromFirst == 1 ? F32 : F64, Inputs[1], Inputs[0]);
}

SDValue Shuffle::asShufps() const {
  if (Width < 4)
    return {};
  LaneMask Dwords = inLanesOf(4);
  Sources Operands{AnyLane, AnyLane};
  for (int I = 0; I != 4; ++I)
    if (int M = Dwords[I];
        M != AnyLane && !agree(Operands[I / 2], M < 0 ? M : M / 4))
      return {};
  SDValue Low = getOperand(Operands[0]);
  return binary(X86ISD::SHUFPS, F32, Low, getOperand(Operands[1]),
                encodeFourLanes(Dwords));
}

/// One lane comes from anywhere, and the others stay or are cleared.
SDValue Shuffle::asInsert() const {
  if (IsLong || Width < 4 || !has(FeatureSSE41))
    return {};
  LaneMask Dwords = inLanesOf(4);
  for (int Kept = 0; Kept != 2; ++Kept) {
    int Moved = AnyLane, Cleared = 0;
    bool Fits = static_cast<bool>(Inputs[Kept]);
    for (int I = 0; I != 4; ++I) {
      Cleared |= (Dwords[I] == ZeroLane) << I;
      Fits &= Dwords[I] < 0 || Dwords[I] == 4 * Kept + I || agree(Moved, I);
    }
    if (Fits && Moved != AnyLane)
      return binary(X86ISD::INSERTPS, F32, Inputs[Kept],
                    Inputs[Dwords[Moved] / 4],
                    Dwords[Moved] % 4 << 6 | Moved << 4 | Cleared);
  }
  return {};
}

SDValue Shuffle::asRotate() const {
  if (!has(FeatureSSSE3) || !hasIntegers() || HasZeros)
    return {};
  int Amount = getRotation();
  std::optional<Sources> Operands = match([&](int I) { return I + Amount; });
  if (!Operands)
    return {};
  return binary(X86ISD::PALIGNR, I8, Inputs[(*Operands)[1]],
                Inputs[(*Operands)[0]], Amount);
}

/// Brings the `Size` bytes at `Offset` in each lane of `Stride` bytes into a
/// range that the packs do not saturate.
SDValue Shuffle::prepareToPack(SDValue V, int Stride, int Size,
                               int Offset) const {
  MVT VT = ints(8 * Stride);
  if (Size == 1 || has(FeatureSSE41)) {
    V = apply(ISD::SRL, VT, V, 8 * Offset);
    return maskedValueIsZero(DAG, V, lowBits(8 * Stride) - lowBits(8 * Size))
               ? V
               : apply(ISD::AND, VT, V, Size == 1 ? 0xff : 0xffff);
  }
  V = as(VT, V);
  if (Offset == 0 && computeNumSignBits(DAG, V) > 16)
    return V;
  return apply(ISD::SRA, VT, apply(ISD::SHL, VT, V, 16 - 8 * Offset), 16);
}

SDValue Shuffle::pack(SDValue A, SDValue B, int Stride, int Size) const {
  if (Stride == 4)
    A = B =
        binary(has(FeatureSSE41) ? X86ISD::PACKUS : X86ISD::PACKSS, I16, A, B);
  return Size == 2 ? A : binary(X86ISD::PACKUS, I8, A, B);
}

/// Every second or fourth narrow lane of two vectors.
SDValue Shuffle::asPack() const {
  if (Width > 2 || HasZeros)
    return {};
  for (int Stride = 2 * Width; Stride <= 4; Stride *= 2) {
    int Offset = getLanesRead(Bytes)[0] % Stride / Width * Width;
    std::optional<Sources> Operands = match([&](int I) {
      return (I / Width * Stride + Offset + I % Width) % (2 * RegisterBytes);
    });
    if (!Operands)
      continue;
    MVT VT = ints(8 * Stride), Packed = ints(8 * Width);
    SDValue A = as(VT, Inputs[(*Operands)[0]]);
    SDValue B = as(VT, Inputs[(*Operands)[1]]);
    if (Offset == 0 && Stride == 2 * Width) {
      unsigned Bits = 8 * Width;
      if (std::min(computeNumSignBits(DAG, A), computeNumSignBits(DAG, B)) >
          Bits)
        return binary(X86ISD::PACKSS, Packed, A, B);
      if ((Width == 1 || has(FeatureSSE41)) &&
          maskedValueIsZero(DAG, A, lowBits(Bits) << Bits) &&
          maskedValueIsZero(DAG, B, lowBits(Bits) << Bits))
        return binary(X86ISD::PACKUS, Packed, A, B);
    }
    if (!Inputs[1] && has(FeatureSSSE3))
      return {};
    A = prepareToPack(A, Stride, Width, Offset);
    return pack(A, prepareToPack(B, Stride, Width, Offset), Stride, Width);
  }
  return {};
}

SDValue Shuffle::clearZeros() const {
  SDValue V = peek(get(Inputs[0], Inputs[1],
                       select(AnyLane, [&](int I) { return Bytes[I] >= 0; })));
  return apply(
      ISD::AND, DAG.getType(V).changeTypeToInteger(), V,
      repeat(getByteConstant(DAG, [](int M) { return M < 0 ? 0 : 0xff; })));
}

SDValue Shuffle::asTwoShufps() const {
  LaneMask Dwords = inLanesOf(4), Gathered(4, AnyLane);
  std::array<int, 2> Counts{};
  for (int M : getLanesRead(Dwords))
    if (int Slot = Counts[M / 4]++; Slot < 2)
      Gathered[M / 4 * 2 + Slot] = M;
  if (Counts[0] <= 2 && Counts[1] <= 2) {
    for (int &M : Dwords)
      M = M < 0 ? M : positionOf(Gathered, M);
    return permute(get(Inputs[0], Inputs[1], Gathered), Dwords);
  }
  // Three lanes come from one input. The fourth first joins its neighbour.
  int Major = Counts[1] > 2;
  int Odd = positionOf(Dwords, Gathered[2 * (1 - Major)]);
  SDValue Pair = get(Inputs[0], Inputs[1],
                     {Dwords[Odd], AnyLane, Dwords[Odd ^ 1], AnyLane});
  for (int &M : Dwords)
    M %= 4;
  Dwords[Odd] = 4;
  Dwords[Odd ^ 1] = 6;
  SDValue Rest = Inputs[Major];
  return binary(X86ISD::SHUFPS, F32, Odd < 2 ? Pair : Rest,
                Odd < 2 ? Rest : Pair, encodeFourLanes(Dwords));
}

SDValue Shuffle::asByteLookup() const {
  if (Inputs[1] || !has(FeatureSSSE3) || !hasIntegers())
    return {};
  return binary(
      X86ISD::PSHUFB, I8, Inputs[0],
      repeat(getByteConstant(DAG, [](int M) { return M < 0 ? 0x80 : M; })));
}

SDValue Shuffle::permuteWithinHalves(SDValue V, ArrayRef<int> Words) const {
  for (int Half = 0; Half != 2; ++Half) {
    LaneMask Own;
    for (int M : Words.slice(4 * Half, 4))
      Own.push_back(M < 0 ? M : M % 4);
    if (!isIdentity(Own))
      V = unary(Half ? X86ISD::PSHUFHW : X86ISD::PSHUFLW, I16, V,
                encodeFourLanes(Own));
  }
  return V;
}

/// Works if each half of the result reads at most two dwords.
SDValue Shuffle::permuteDwordsThenWords(SDValue V, ArrayRef<int> Words) const {
  LaneMask Dwords(4, AnyLane), Within(8, AnyLane);
  for (int I = 0; I != 8; ++I) {
    if (Words[I] < 0)
      continue;
    int Dword = Words[I] / 2, Slot = I / 2;
    if (Dwords[Slot ^ 1] == Dword || !agree(Dwords[Slot], Dword))
      Slot ^= 1;
    if (!agree(Dwords[Slot], Dword))
      return {};
    Within[I] = 2 * Slot + Words[I] % 2;
  }
  return permuteWithinHalves(permute(V, Dwords), Within);
}

SDValue Shuffle::permuteWords() const {
  if (SDValue Direct = permuteDwordsThenWords(Inputs[0], Lanes))
    return Direct;
  // In each half of the input, pair up the words that go to the same half.
  LaneMask Paired(8, AnyLane), Rest = Lanes;
  for (int Half = 0; Half != 2; ++Half) {
    std::array<LaneMask, 2> Wanted;
    for (int To = 0; To != 2; ++To)
      for (int M : getLanesRead(ArrayRef<int>(Lanes).slice(4 * To, 4)))
        if (M / 4 == Half)
          Wanted[To].push_back(M);
    bool CanPair = Wanted[0].size() <= 2 && Wanted[1].size() <= 2;
    for (int I = 0; I != 8; ++I) {
      if (Lanes[I] < 0 || Lanes[I] / 4 != Half)
        continue;
      if (CanPair)
        Rest[I] = 4 * Half + I / 4 * 2 + positionOf(Wanted[I / 4], Lanes[I]);
      Paired[Rest[I]] = Lanes[I];
    }
  }
  if (SDValue Result =
          permuteDwordsThenWords(permuteWithinHalves(Inputs[0], Paired), Rest))
    return Result;
  return splitBy(2, [&](int I) { return Bytes[I] / 8; });
}

/// SSE2 cannot move bytes freely, so each gets a word of its own.
SDValue Shuffle::permuteBytes() const {
  SDValue Low = unary(X86ISD::ZEXTL, I16, Inputs[0]);
  SDValue High = unary(X86ISD::ZEXTH, I16, Inputs[0]);
  SDValue First = get(Low, High, ArrayRef<int>(Bytes).take_front(8));
  SDValue Second = get(Low, High, ArrayRef<int>(Bytes).drop_front(8));
  return binary(X86ISD::PACKUS, I8, DAG.isUndef(First) ? Second : First,
                DAG.isUndef(Second) ? First : Second);
}

/// Bytes or words of two inputs.
SDValue Shuffle::mergeNarrowLanes() const {
  // Lanes that alternate between the inputs are first gathered in each.
  for (int Size = 8; Size >= Width; Size /= 2) {
    Sources Operands{AnyLane, AnyLane};
    std::array<LaneMask, 2> Gathered{LaneMask(RegisterBytes, AnyLane),
                                     LaneMask(RegisterBytes, AnyLane)};
    bool Fits = true;
    for (int I = 0; I != RegisterBytes; ++I) {
      if (Bytes[I] < 0)
        continue;
      Fits &= agree(Operands[I / Size % 2], Bytes[I] / RegisterBytes);
      Gathered[I / Size % 2][I / Size / 2 * Size + I % Size] = Bytes[I];
    }
    if (!Fits)
      continue;
    SDValue First = get(Inputs[0], Inputs[1], Gathered[0]);
    return binary(X86ISD::UNPCKL, ints(8 * Size), First,
                  get(Inputs[0], Inputs[1], Gathered[1]));
  }

  // Without PSHUFB, one permutation and a blend beat two permutations.
  LaneMask Blend(RegisterBytes, AnyLane), Permutation = Bytes;
  bool CanBlend = !has(FeatureSSSE3) && !isInPlace();
  for (int &M : Permutation)
    if (M >= 0) {
      CanBlend &= agree(Blend[M % RegisterBytes], M);
      M %= RegisterBytes;
    }
  if (CanBlend)
    return permute(get(Inputs[0], Inputs[1], Blend), Permutation);
  return splitBy(2, [&](int I) { return Bytes[I] / RegisterBytes; });
}

SDValue Shuffle::lower() const {
  if (!Inputs[0])
    return HasZeros ? getOperand(ZeroLane) : DAG.getUNDEF(I32);
  if (!IsLong || isIdentity(Lanes))
    if (SDValue Result = getTrivialResult(DAG))
      return Result;
  for (auto Form : {&Shuffle::asBroadcast, &Shuffle::asFourLanes,
                    &Shuffle::asLowLane, &Shuffle::asExtension,
                    &Shuffle::asUnpack, &Shuffle::asShift, &Shuffle::asBlend,
                    &Shuffle::asShufps, &Shuffle::asRotate, &Shuffle::asPack})
    if (SDValue Result = (this->*Form)())
      return Result;
  if (HasZeros && isInPlace())
    return clearZeros();
  if (SDValue Result = asInsert())
    return Result;

  // An extension keeps its known zeros, and a splat needs no constant.
  bool PrefersUnpack = HasZeros ? Lanes[0] >= 0 && Lanes[1] == ZeroLane
                                : Width == 2 && getLanesRead(Lanes).size() == 1;
  if (PrefersUnpack && (!has(FeatureSSSE3) || has(FeatureSSE41) || !HasZeros))
    if (SDValue Result = asUnpackAndShuffle())
      return Result;
  if (SDValue Result = asByteLookup())
    return Result;
  if (HasZeros)
    return clearZeros();
  if (Width >= 4)
    return asTwoShufps();
  if (has(FeatureSSE41) && isInPlace())
    return DAG.getNode(X86ISD::BLENDV, I8, Inputs[0], Inputs[1],
                       repeat(getByteConstant(DAG, [](int M) {
                         return M < RegisterBytes ? 0 : 0xff;
                       })));
  if (SDValue Result = asUnpackAndShuffle())
    return Result;
  // Each distance that bytes move takes a shift and often an AND.
  if (SDValue Result = splitBy(has(FeatureSSSE3) ? 0
                               : Width == 1      ? 3
                               : Inputs[1]       ? 2
                                                 : 0,
                               [&](int I) {
                                 return Bytes[I] / RegisterBytes *
                                            RegisterBytes +
                                        Bytes[I] + RegisterBytes - I;
                               }))
    return Result;
  if (Inputs[1])
    return mergeNarrowLanes();
  return Width == 2 ? permuteWords() : permuteBytes();
}

SDValue VectorBuilder::shuffle(MVT VT, SDValue A, SDValue B,
                               ArrayRef<int> Lanes) const {
  return as(VT, Shuffle(*this, VT.isFloatingPoint(), A, B, Lanes).lower());
}

} // namespace dagsel::X86
