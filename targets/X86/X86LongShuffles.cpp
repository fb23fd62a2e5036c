// Turns a shuffle of 256 bits into AVX instructions.
//
// Most of them work within each half, and the few that cross over move only
// wide lanes. Each form here is one way to combine the two kinds. Those that
// apply are all built, and the cheapest is kept.
#include "X86VectorBuilder.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::X86 {
namespace {

using llvm::ArrayRef;

bool agree(int &Known, int Value) {
  if (Known == AnyLane)
    Known = Value;
  return Known == Value;
}

/// The position of `Value`, which is appended if it is new.
int findOrAdd(LongMask &List, int Value) {
  if (!llvm::is_contained(List, Value))
    List.push_back(Value);
  return static_cast<int>(std::ranges::find(List, Value) - List.begin());
}

/// Adds up the instructions that a new value takes.
class Cost {
public:
  static constexpr int Load = 1, Within = 2, Crossing = 3;

  /// The nodes before `FirstNew` are there anyway. Later ones that exist may be
  /// left over from forms that lost.
  Cost(const SelectionDAG &DAG, uint32_t FirstNew, SDValue V)
      : DAG(DAG), FirstNew(FirstNew) {
    add(V);
  }
  int Total = 0;

private:
  void add(SDValue V) {
    const Node &N = DAG[V];
    if (!N.VT.isVector() || llvm::is_contained(Seen, V))
      return;
    Seen.push_back(V);
    // Halves that were joined for this shuffle alone need not be.
    if (V.Id < FirstNew && N.Opc != ISD::CONCAT_VECTORS &&
        N.Opc != ISD::BUILD_VECTOR)
      return;
    Total += getOwn(N);
    for (SDValue Op : DAG.operands(N))
      add(Op);
  }

  static int getOwn(const Node &N) {
    switch (unsigned{N.Opc}) {
    case ISD::BITCAST:
    case ISD::UNDEF:
    case ISD::INSERT_SUBVECTOR:
    case ISD::SCALAR_TO_VECTOR:
      return 0;
    case ISD::BUILD_VECTOR:
    case ISD::LOAD:
      return Load;
    case ISD::EXTRACT_SUBVECTOR:
      return N.Payload == 0 ? 0 : Crossing;
    case ISD::CONCAT_VECTORS:
    case X86ISD::PERMD:
    case X86ISD::PERMQ:
    case X86ISD::PERM2:
      return Crossing;
    default:
      return Within;
    }
  }

  const SelectionDAG &DAG;
  uint32_t FirstNew;
  SmallList<SDValue, 16> Seen;
};

/// As a ByteShuffle is, for twice as many bytes. The halves of the inputs are
/// numbered from 0 to 3.
class LongShuffle : VectorBuilder {
public:
  LongShuffle(const VectorBuilder &Builder, bool IsFloat, SDValue A, SDValue B,
              ArrayRef<int> Mask);
  /// The result may have any long type.
  SDValue lower() const;

private:
  LongMask inLanesOf(int LaneWidth) const;
  /// Whether each byte that is read stays within its so many bytes.
  bool staysWithin(int Size) const;
  template <typename Mapping> LongMask map(Mapping NewByte) const;
  SDValue get(SDValue A, SDValue B, ArrayRef<int> Mask) const {
    return LongShuffle(*this, IsFloat, A, B, Mask).lower();
  }
  SDValue getInput(int Input) const {
    return Inputs[Input] ? Inputs[Input] : DAG.getConstant(0, I32);
  }
  SDValue getSourceHalf(int Half) const {
    return getHalf(Inputs[Half / 2], Half % 2);
  }
  SDValue getConstant(ArrayRef<int> Values) const;
  MVT getDwordType() const { return IsFloat || !hasIntegers() ? F32 : I32; }

  SDValue asBroadcast() const;
  SDValue asRepeated() const;
  SDValue asBlend() const;
  SDValue asShufpd() const;
  SDValue asExtension() const;
  SDValue asWholeHalves() const;
  SDValue asPermutation() const;
  SDValue asTwoHalves() const;
  SDValue asHalvesLast() const;
  SDValue asQwordsLast() const;
  SDValue asQwordsFirst() const;
  template <bool Exchanged> SDValue asHalvesFirst() const;
  SDValue asBlendFirst() const;
  SDValue asBlendLast() const;
  SDValue asZerosLast() const;

  bool IsFloat, HasZeros = false;
  std::array<SDValue, 2> Inputs{};
  LongMask Bytes, Lanes;
  int Width = RegisterBytes;
};

} // namespace

LongShuffle::LongShuffle(const VectorBuilder &Builder, bool IsFloat, SDValue A,
                         SDValue B, ArrayRef<int> Mask)
    : VectorBuilder(Builder), IsFloat(IsFloat) {
  std::array From{peek(A), B ? peek(B) : DAG.getUNDEF(I32)};
  std::array IsZero{isBuildVectorAllZeros(DAG, From[0]),
                    isBuildVectorAllZeros(DAG, From[1])};
  int Count = static_cast<int>(Mask.size()), Size = LongBytes / Count;
  for (int Lane : Mask) {
    if (Lane >= 0 && IsZero[Lane / Count])
      Lane = ZeroLane;
    else if (Lane >= 0 && DAG.isUndef(From[Lane / Count]))
      Lane = AnyLane;
    HasZeros |= Lane == ZeroLane;
    if (Lane >= 0) {
      int Input = Inputs[0] && Inputs[0] != From[Lane / Count];
      Inputs[Input] = From[Lane / Count];
      Lane = Input * Count + Lane % Count;
    }
    for (int Byte = 0; Byte != Size; ++Byte)
      Bytes.push_back(Lane < 0 ? Lane : Lane * Size + Byte);
  }
  while ((Lanes = inLanesOf(Width)).empty())
    Width /= 2;
}

LongMask LongShuffle::inLanesOf(int LaneWidth) const {
  LongMask Wide(LongBytes / LaneWidth, AnyLane);
  for (int I = 0; I != LongBytes; ++I)
    if (int M = Bytes[I];
        M != AnyLane &&
        ((M >= 0 && M % LaneWidth != I % LaneWidth) ||
         !agree(Wide[I / LaneWidth], M < 0 ? M : M / LaneWidth)))
      return {};
  return Wide;
}

bool LongShuffle::staysWithin(int Size) const {
  for (int I = 0; I != LongBytes; ++I)
    if (Bytes[I] >= 0 && Bytes[I] % LongBytes / Size != I / Size)
      return false;
  return true;
}

/// The mask, with `NewByte(position, source)` for each byte that is read.
template <typename Mapping> LongMask LongShuffle::map(Mapping NewByte) const {
  LongMask Mapped = Bytes;
  for (int I = 0; I != LongBytes; ++I)
    if (Bytes[I] >= 0)
      Mapped[I] = NewByte(I, Bytes[I]);
  return Mapped;
}

SDValue LongShuffle::getConstant(ArrayRef<int> Values) const {
  MVT VT = ints(256 / Values.size());
  LongValues Constants;
  for (int Value : Values)
    Constants.push_back(DAG.getSignedConstant(Value, VT.getScalarType()));
  return DAG.getBuildVector(VT, Constants);
}

SDValue LongShuffle::asBroadcast() const {
  int Lane = AnyLane;
  if (HasZeros || Width == RegisterBytes || (Width < 4 && !hasIntegers()) ||
      !llvm::all_of(Lanes, [&](int M) { return M < 0 || agree(Lane, M); }))
    return {};
  return broadcast(Inputs[0], Lane * Width, Width);
}

/// Both halves are shuffled alike.
SDValue LongShuffle::asRepeated() const {
  if (!staysWithin(RegisterBytes))
    return {};
  LaneMask Each(RegisterBytes, AnyLane);
  LongMask Own = map([](int, int M) {
    return M / LongBytes * RegisterBytes + M % RegisterBytes;
  });
  for (int I = 0; I != LongBytes; ++I)
    if (Own[I] != AnyLane && !agree(Each[I % RegisterBytes], Own[I]))
      return {};
  return hasIntegers() || Width >= 4
             ? shuffle(getDwordType(), Inputs[0], Inputs[1], Each)
             : SDValue();
}

SDValue LongShuffle::asBlend() const {
  if (!staysWithin(1) || (HasZeros && Inputs[1]))
    return {};
  auto IsSecond = [&](int I) {
    return Bytes[I] == ZeroLane || Bytes[I] >= LongBytes;
  };
  LongMask Chosen(LongBytes, 0);
  unsigned Imm = 0;
  for (int I = 0; I != LongBytes; ++I) {
    Chosen[I] = IsSecond(I) == HasZeros ? 0 : -1;
    Imm |= unsigned{IsSecond(I)} << I / 4;
  }
  if (Width >= 4)
    return binary(X86ISD::BLENDPS, getDwordType(), Inputs[0], getInput(1), Imm);
  SDValue Mask = getConstant(Chosen);
  if (HasZeros)
    return apply(ISD::AND, I8, Inputs[0], Mask);
  return hasIntegers()
             ? DAG.getNode(X86ISD::BLENDV, I8, Inputs[0], Inputs[1], Mask)
             : SDValue();
}

SDValue LongShuffle::asShufpd() const {
  if (Width < 8 || !staysWithin(RegisterBytes) || (HasZeros && Inputs[1]))
    return {};
  std::array Operands{AnyLane, AnyLane};
  unsigned Imm = 0;
  for (auto [I, M] : llvm::enumerate(inLanesOf(8))) {
    if (M != AnyLane && !agree(Operands[I % 2], M < 0 ? 1 : M / 4))
      return {};
    Imm |= std::max(M, 0) % 2 << I;
  }
  SDValue Even = getInput(Operands[0] == 1);
  return binary(X86ISD::SHUFPD, F64, Even, getInput(Operands[1] == 1), Imm);
}

SDValue LongShuffle::asExtension() const {
  return Inputs[1] ? SDValue() : matchExtension(Inputs[0], Bytes);
}

SDValue LongShuffle::asWholeHalves() const {
  constexpr int Cleared = 8;
  if (Width != RegisterBytes)
    return {};
  auto Choose = [](int M) { return M < 0 ? Cleared : M; };
  return binary(X86ISD::PERM2, I64, Inputs[0], Inputs[Inputs[1] ? 1 : 0],
                Choose(Lanes[0]) | Choose(Lanes[1]) << 4);
}

/// One instruction that can put the lanes of one input in any order.
SDValue LongShuffle::asPermutation() const {
  bool IsWithin = staysWithin(RegisterBytes);
  if (Inputs[1] || (!IsWithin && (HasZeros || Width < 4 || !hasIntegers())))
    return {};
  if (HasZeros || Width < 4)
    return hasIntegers() ? binary(X86ISD::PSHUFB, I8, Inputs[0],
                                  getConstant(map([](int, int M) {
                                    return M % RegisterBytes;
                                  })))
                         : SDValue();
  if (IsWithin)
    return binary(X86ISD::PERMILV, F32, Inputs[0], getConstant(inLanesOf(4)));
  if (Width == 4)
    return binary(X86ISD::PERMD, getDwordType(), getConstant(Lanes), Inputs[0]);
  unsigned Imm = 0;
  for (auto [I, M] : llvm::enumerate(inLanesOf(8)))
    Imm |= (M < 0 ? I : M) << 2 * I;
  return unary(X86ISD::PERMQ, I64, Inputs[0], Imm);
}

/// Each half of the result is a short shuffle, or a blend of two. This form
/// always applies.
SDValue LongShuffle::asTwoHalves() const {
  VectorBuilder Short = forHalves();
  MVT VT = IsFloat ? Short.F32 : Short.I32;
  std::array<SDValue, 2> Halves;
  for (int Half = 0; Half != 2; ++Half) {
    LongMask Sources;
    std::array Masks{LaneMask(RegisterBytes, AnyLane),
                     LaneMask(RegisterBytes, AnyLane)};
    LaneMask Blend(RegisterBytes, AnyLane);
    for (int I = 0; I != RegisterBytes; ++I) {
      int M = Bytes[Half * RegisterBytes + I];
      if (M == AnyLane)
        continue;
      int Source = M < 0 ? 0 : findOrAdd(Sources, M / RegisterBytes);
      Masks[Source / 2][I] =
          M < 0 ? M : Source % 2 * RegisterBytes + M % RegisterBytes;
      Blend[I] = Source / 2 * RegisterBytes + I;
    }
    std::array<SDValue, 4> From;
    for (size_t I = 0; I != From.size(); ++I)
      From[I] =
          I < Sources.size() ? getSourceHalf(Sources[I]) : DAG.getUNDEF(VT);
    Halves[Half] = Short.shuffle(VT, From[0], From[1], Masks[0]);
    if (Sources.size() > 2)
      Halves[Half] =
          Short.shuffle(VT, Halves[Half],
                        Short.shuffle(VT, From[2], From[3], Masks[1]), Blend);
  }
  return join(IsFloat ? F32 : I32, Halves[0], Halves[1]);
}

/// Each half of the result is one half of a shuffle that treats both alike.
/// Another result can often use the other halves, as in an interleaving.
SDValue LongShuffle::asHalvesLast() const {
  std::array Sides{AnyLane, AnyLane};
  for (int I = 0; I != LongBytes; ++I)
    if (Bytes[I] >= 0 &&
        !agree(Sides[I / RegisterBytes], Bytes[I] / RegisterBytes % 2))
      return {};
  if (Width == RegisterBytes || Sides[0] < 0 || Sides[1] < 0 ||
      (Width < 4 && !hasIntegers()))
    return {};
  LongMask Own = map([](int, int M) {
    return M / LongBytes * RegisterBytes + M % RegisterBytes;
  });
  ArrayRef<int> Both = Own;
  SDValue Low = shuffle(getDwordType(), Inputs[0], Inputs[1],
                        Both.take_front(RegisterBytes));
  SDValue High = shuffle(getDwordType(), Inputs[0], Inputs[1],
                         Both.drop_front(RegisterBytes));
  return get(Low, High, {Sides[0], 2 + Sides[1]});
}

/// Each qword of the result is made in the half that has its bytes, as packs
/// make them.
SDValue LongShuffle::asQwordsLast() const {
  if (!hasIntegers() || staysWithin(RegisterBytes) ||
      (Width >= 8 && !Inputs[1]))
    return {};
  LongMask Places(4, AnyLane), Made(LongBytes, AnyLane);
  std::array NumMade{0, 0};
  for (int Qword = 0; Qword != 4; ++Qword) {
    ArrayRef<int> Own = ArrayRef<int>(Bytes).slice(size_t{8} * Qword, 8);
    int Side = AnyLane;
    for (int M : Own)
      if (M >= 0 && !agree(Side, M / RegisterBytes % 2))
        return {};
    if (Side == AnyLane && !llvm::is_contained(Own, ZeroLane))
      continue;
    agree(Side, NumMade[0] == 2);
    if (NumMade[Side] == 2)
      return {};
    Places[Qword] = 2 * Side + NumMade[Side]++;
    std::ranges::copy(Own, Made.begin() + ptrdiff_t{8} * Places[Qword]);
  }
  return get(get(Inputs[0], Inputs[1], Made), {}, Places);
}

/// Each input first brings its qwords to the halves that need them.
SDValue LongShuffle::asQwordsFirst() const {
  if (!hasIntegers() || staysWithin(RegisterBytes) || Width >= 8)
    return {};
  std::array<LongMask, 4> Needed;
  LongMask Rest = map([&](int I, int M) {
    int Half = M / LongBytes * 2 + I / RegisterBytes;
    return Half * RegisterBytes + 8 * findOrAdd(Needed[Half], M / 8 % 4) +
           M % 8;
  });
  for (LongMask &Qwords : Needed) {
    if (Qwords.size() > 2)
      return {};
    Qwords.resize(2, AnyLane);
  }
  auto Bring = [&](size_t Input) {
    const LongMask &Low = Needed[2 * Input], &High = Needed[2 * Input + 1];
    return get(getInput(static_cast<int>(Input)), {},
               {Low[0], Low[1], High[0], High[1]});
  };
  SDValue First = Bring(0);
  return get(First, Bring(1), Rest);
}

/// Two vectors first get the halves that each half of the result reads.
template <bool Exchanged> SDValue LongShuffle::asHalvesFirst() const {
  if (Width == RegisterBytes || staysWithin(RegisterBytes))
    return {};
  std::array<LongMask, 2> Needed;
  LongMask Rest = map([&](int I, int M) {
    int Half = I / RegisterBytes;
    int Input = findOrAdd(Needed[Half], M / RegisterBytes) ^ (Exchanged & Half);
    return Input * LongBytes + Half * RegisterBytes + M % RegisterBytes;
  });
  for (LongMask &Halves : Needed) {
    if (Halves.size() > 2)
      return {};
    Halves.resize(2, AnyLane);
  }
  SDValue First =
      get(Inputs[0], Inputs[1], {Needed[0][0], Needed[1][Exchanged]});
  return get(First,
             get(Inputs[0], Inputs[1], {Needed[0][1], Needed[1][!Exchanged]}),
             Rest);
}

SDValue LongShuffle::asBlendFirst() const {
  if (!Inputs[1] || staysWithin(1))
    return {};
  LongMask Blend(LongBytes, AnyLane);
  for (int M : Bytes)
    if (M >= 0 && !agree(Blend[M % LongBytes], M))
      return {};
  return get(get(Inputs[0], Inputs[1], Blend), {},
             map([](int, int M) { return M % LongBytes; }));
}

/// Each input is shuffled alone. PSHUFB clears narrow lanes at no cost.
SDValue LongShuffle::asBlendLast() const {
  if (!Inputs[1] || staysWithin(1))
    return {};
  bool Clears = Width < 4;
  auto Alone = [&](int Input) {
    return get(
        Inputs[0], Inputs[1], map([&](int, int M) {
          return M / LongBytes == Input ? M : Clears ? ZeroLane : AnyLane;
        }));
  };
  SDValue First = Alone(0), Second = Alone(1);
  if (Clears)
    return apply(ISD::OR, I32, First, Second);
  LongMask Blend =
      map([](int I, int M) { return M / LongBytes * LongBytes + I; });
  for (int I = 0; I != LongBytes; ++I)
    if (Blend[I] == ZeroLane)
      Blend[I] = I;
  return get(First, Second, Blend);
}

SDValue LongShuffle::asZerosLast() const {
  if (!HasZeros || (staysWithin(1) && !Inputs[1]))
    return {};
  LongMask Moved = Bytes;
  std::ranges::replace(Moved, ZeroLane, AnyLane);
  return get(get(Inputs[0], Inputs[1], Moved), {},
             map([](int I, int) { return I; }));
}

SDValue LongShuffle::lower() const {
  if (!Inputs[0])
    return HasZeros ? getInput(0) : DAG.getUNDEF(I32);
  if (!Inputs[1] && !HasZeros && staysWithin(1))
    return Inputs[0];
  if (!Inputs[1] && DAG[Inputs[0]].isLiteralOrVector())
    return asTwoHalves();
  uint32_t FirstNew = std::max(Inputs[0].Id, Inputs[1] ? Inputs[1].Id : 0) + 1;
  SDValue Best;
  int Least = INT_MAX;
  using Form = SDValue (LongShuffle::*)() const;
  auto Try = [&](std::initializer_list<Form> Forms, int GoodEnough) {
    for (Form Build : Forms)
      if (SDValue V = Least > GoodEnough ? (this->*Build)() : SDValue())
        if (int Own = Cost(DAG, FirstNew, V).Total; Own < Least) {
          Least = Own;
          Best = V;
        }
  };
  using Self = LongShuffle;
  Try({&Self::asBlend, &Self::asRepeated, &Self::asShufpd, &Self::asBroadcast,
       &Self::asExtension, &Self::asPermutation, &Self::asTwoHalves,
       &Self::asWholeHalves},
      Cost::Within);
  // Each of these asks for simpler shuffles. Without AVX2, none of narrow lanes
  // has a better form than its two halves.
  if (hasIntegers() || Width >= 4)
    Try({&Self::asHalvesLast, &Self::asQwordsLast, &Self::asQwordsFirst,
         &Self::asHalvesFirst<false>, &Self::asHalvesFirst<true>,
         &Self::asBlendFirst, &Self::asBlendLast, &Self::asZerosLast},
        2 * Cost::Within);
  return Best;
}

SDValue VectorBuilder::shuffleLong(MVT VT, SDValue A, SDValue B,
                                   ArrayRef<int> Mask) const {
  return as(VT, LongShuffle(*this, VT.isFloatingPoint(), A, B, Mask).lower());
}

} // namespace dagsel::X86
