#include "ISel/ConstantPool.h"

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/APInt.h"

using namespace dagsel;
using llvm::APInt;

static void appendBytes(PoolConstant &Constant, const SelectionDAG &DAG,
                        const APInt &Bits) {
  unsigned Size = Bits.getBitWidth() / 8;
  for (unsigned I = 0; I != Size; ++I)
    Constant.Bytes[Constant.Size++] = Bits.extractBitsAsZExtValue(
        8, 8 * (DAG.getDataLayout().IsBigEndian ? Size - 1 - I : I));
}

uint32_t ConstantPool::addValue(MachineFunction &MF, const SelectionDAG &DAG,
                                SDValue V) {
  PoolConstant Constant;
  for (SDValue Lane : DAG.getOpcode(V) == ISD::BUILD_VECTOR ? DAG.operands(V)
                                                            : llvm::ArrayRef(V))
    appendBytes(Constant, DAG,
                DAG.isUndef(Lane)
                    ? APInt::getZero(DAG.getType(Lane).getSizeInBits())
                    : DAG.getConstantBits(Lane));
  Constant.Size = std::bit_ceil(Constant.Size);
  return add(MF, Constant);
}

uint32_t ConstantPool::addSplat(MachineFunction &MF, const SelectionDAG &DAG,
                                uint64_t Word) {
  PoolConstant Constant;
  appendBytes(Constant, DAG, APInt(64, Word));
  appendBytes(Constant, DAG, APInt(64, Word));
  return add(MF, Constant);
}

uint32_t ConstantPool::add(MachineFunction &MF, const PoolConstant &Constant) {
  auto [A, B, C, D] = std::bit_cast<std::array<uint64_t, 4>>(Constant.Bytes);
  auto [Found, IsNew] =
      Positions.try_emplace({A, B, C, D, Constant.Size}, MF.Constants.size());
  if (IsNew)
    MF.Constants.push_back(Constant);
  return Found->second;
}
