// The replacements that wait for the next sweep.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace dagsel {

/// Keys are the ids of values.
struct Edits {
  llvm::DenseMap<uint32_t, SDValue> Replacements;
  llvm::DenseMap<uint32_t, std::vector<SDValue>> Operands;
  /// The values that the edits bring in, which may have no user yet.
  std::vector<SDValue> Roots;
};

/// Answers what the operands of a node are after the edits.
class EditedGraph {
public:
  EditedGraph(const SelectionDAG &DAG, const Edits &Pending);

  /// The operands of `User`, before any of them is replaced.
  llvm::ArrayRef<SDValue> operands(SDValue User) const;
  /// What `User` gets in place of `V`.
  SDValue resolve(SDValue User, SDValue V) const;

private:
  const SelectionDAG &DAG;
  const Edits &Pending;
  /// Each user that keeps a replaced value, with that value.
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> Exempt;
};

} // namespace dagsel
