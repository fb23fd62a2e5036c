// Fills the constant pool of a function, with each constant once.
#pragma once

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/Node.h"

#include "llvm/ADT/DenseMap.h"

namespace dagsel {

class SelectionDAG;

class ConstantPool {
public:
  void clear() { Positions.clear(); }

  /// These two return a position in `MF.Constants`. `V` is a constant, or a
  /// BUILD_VECTOR of constants and UNDEFs, of up to 32 bytes.
  uint32_t addValue(MachineFunction &MF, const SelectionDAG &DAG, SDValue V);
  /// Sixteen bytes that hold `Word` twice.
  uint32_t addSplat(MachineFunction &MF, const SelectionDAG &DAG,
                    uint64_t Word);

private:
  uint32_t add(MachineFunction &MF, const PoolConstant &Constant);

  /// By the words and the size.
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, uint64_t, uint64_t, uint32_t>,
                 uint32_t>
      Positions;
};

} // namespace dagsel
