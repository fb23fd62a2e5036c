// The meaning of the nodes that neither touch memory nor branch.
#pragma once

#include "Evaluate/Lanes.h"

namespace dagsel::eval {

struct Outcome {
  RuntimeValue First{}, Second{};
  const char *Fault = nullptr;
};

/// Nothing if it is not such a node.
std::optional<Outcome> evaluatePure(const SelectionDAG &DAG,
                                    const NodeDesc &Desc,
                                    llvm::ArrayRef<RuntimeValue> Operands);

inline RuntimeValue makeUndefined(MVT VT) {
  return {VT, std::vector(VT.getNumLanes(),
                          Lane::undefined(VT.getScalarSizeInBits()))};
}

/// The bits of a value, as the one integer that has the same layout in memory.
struct Packed {
  explicit Packed(unsigned Width)
      : Bits(Width, 0), Undefined(llvm::APInt::getAllOnes(Width)),
        Poison(Width, 0) {}

  void insert(const Lane &Part, unsigned Offset);
  Lane extract(unsigned Width, unsigned Offset) const;

  llvm::APInt Bits, Undefined, Poison;
};
/// `Width` may leave room for undefined padding.
Packed pack(const RuntimeValue &Value, unsigned Width, bool IsBigEndian);
RuntimeValue unpack(const Packed &Whole, MVT VT, bool IsBigEndian);

} // namespace dagsel::eval
