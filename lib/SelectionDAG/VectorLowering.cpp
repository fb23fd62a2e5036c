#include "dagsel/SelectionDAG/VectorLowering.h"

#include <algorithm>

namespace dagsel {

using llvm::ArrayRef;

ByteShuffle::ByteShuffle(const VectorNodeBuilder &Builder, SDValue A, SDValue B,
                         ArrayRef<int> Mask) {
  const SelectionDAG &DAG = Builder.DAG;
  std::array<SDValue, 2> From{Builder.peek(A), B ? Builder.peek(B) : SDValue()};
  std::array<bool, 2> IsZero{isBuildVectorAllZeros(DAG, A),
                             B && isBuildVectorAllZeros(DAG, B)};
  int Count = static_cast<int>(Mask.size()), Size = RegisterBytes / Count;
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

bool ByteShuffle::isIdentity(ArrayRef<int> Mask) {
  for (int I = 0; I != std::ssize(Mask); ++I)
    if (Mask[I] != AnyLane && Mask[I] != I)
      return false;
  return true;
}

LaneMask ByteShuffle::getLanesRead(ArrayRef<int> Mask) {
  LaneMask Read;
  for (int M : Mask)
    if (M >= 0 && std::ranges::count(Read, M) == 0)
      Read.push_back(M);
  return Read;
}

LaneMask ByteShuffle::inLanesOf(int LaneWidth) const {
  LaneMask Wide(RegisterBytes / LaneWidth, AnyLane);
  // Divisions by a variable would take most of a shuffle's time.
  int Shift = std::countr_zero(static_cast<unsigned>(LaneWidth));
  for (int I = 0; I != RegisterBytes; ++I) {
    int M = Bytes[I];
    if (M != AnyLane && ((M >= 0 && ((M ^ I) & (LaneWidth - 1)) != 0) ||
                         !agree(Wide[I >> Shift], M < 0 ? M : M >> Shift)))
      return {};
  }
  return Wide;
}

bool ByteShuffle::isInPlace() const {
  for (int I = 0; I != RegisterBytes; ++I)
    if (Bytes[I] >= 0 && Bytes[I] % RegisterBytes != I)
      return false;
  return true;
}

std::optional<ByteShuffle::Sources>
ByteShuffle::match(llvm::function_ref<int(int)> ByteAt) const {
  Sources Operands{AnyLane, AnyLane};
  for (int I = 0; I != RegisterBytes; ++I) {
    int M = Bytes[I], From = ByteAt(I);
    if (M != AnyLane &&
        ((M >= 0 && M % RegisterBytes != From % RegisterBytes) ||
         !agree(Operands[From / RegisterBytes], M < 0 ? M : M / RegisterBytes)))
      return std::nullopt;
  }
  // An operand that does not matter had better be one that is there anyway.
  agree(Operands[0], Operands[1]);
  agree(Operands[1], Operands[0]);
  return Operands;
}

int ByteShuffle::getRotation() const {
  auto First = std::ranges::find_if(Bytes, [](int M) { return M >= 0; });
  return (*First + RegisterBytes - static_cast<int>(First - Bytes.begin())) %
         RegisterBytes;
}

std::optional<ByteShuffle::Interleaving>
ByteShuffle::matchInterleaving(int LaneWidth) const {
  LaneMask Narrow = inLanesOf(LaneWidth);
  int Count = RegisterBytes / LaneWidth;
  Interleaving Form;
  Form.Pairs.assign(Count / 2, AnyLane);
  for (int I = 0; I != Count; ++I) {
    int M = Narrow[I];
    if (M >= 0 && (!agree(Form.Operands[I % 2], M / Count) ||
                   !agree(Form.Half, M % Count / (Count / 2)) ||
                   !agree(Form.Pairs[I / 2], M % (Count / 2))))
      return std::nullopt;
  }
  for (int I = 0; I != Count; ++I)
    if (Narrow[I] == ZeroLane && !agree(Form.Pairs[I / 2], ZeroLane) &&
        !agree(Form.Operands[I % 2], ZeroLane))
      return std::nullopt;
  agree(Form.Operands[0], Form.Operands[1]);
  agree(Form.Operands[1], Form.Operands[0]);
  return Form;
}

SDValue
ByteShuffle::getByteConstant(SelectionDAG &DAG,
                             llvm::function_ref<uint64_t(int)> ValueOf) const {
  LaneValues Values;
  for (int M : Bytes)
    Values.push_back(DAG.getConstant(ValueOf(M), MVT::i8));
  return DAG.getBuildVector(MVT::v16i8, Values);
}

SDValue ByteShuffle::getTrivialResult(SelectionDAG &DAG) const {
  if (!Inputs[0])
    return HasZeros ? getSource(DAG, ZeroLane) : DAG.getUNDEF(MVT::v4i32);
  if (isIdentity(Lanes))
    return Inputs[0];
  std::optional<ConstantBits> Bits = getBitsOfConstant(DAG, Inputs[0]);
  if (Inputs[1] || !Bits)
    return {};
  return getByteConstant(DAG, [&](int M) {
    return M < 0 ? 0 : Bits->Value.extractBitsAsZExtValue(8, 8 * M);
  });
}

} // namespace dagsel
