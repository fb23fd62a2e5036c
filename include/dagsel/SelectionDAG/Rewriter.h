// The sweep, which is the only way that a graph changes: its live nodes are
// made again in a second DAG, where they are folded and shared afresh.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>

namespace dagsel {

class SelectionDAG;
class TargetLowering;

/// With the defaults, a sweep only applies replacements and removes dead
/// nodes, dead and trivial block parameters, and unreachable blocks.
struct SweepOptions {
  /// If set, the result is legal for this target.
  const TargetLowering *Target = nullptr;
  bool Combine = false;
  /// It is asked about each node that has one result and touches no memory. It
  /// builds an equal value in the new graph, or returns none.
  llvm::function_ref<SDValue(SelectionDAG &, const NodeDesc &)> Custom{};
  /// Legal nodes are copied as they stand, and not folded or shared again. It
  /// needs a target, and excludes combining.
  bool IsQuick = false;
  /// Values are made as late as they can be, so that few are live at once.
  bool SinksValues = false;
};

/// Keeps its memory from one function to the next.
class Rewriter {
public:
  Rewriter();
  ~Rewriter();

  /// Replaces the contents of `To`. A refusal is left in `To`.
  void sweep(const SelectionDAG &From, SelectionDAG &To, SweepOptions Options);
  /// Legalizes `DAG`, in as many sweeps as pay, or without
  /// `Combine` in a quick one. Both graphs are overwritten,
  /// and the one that is returned holds the result or the refusal.
  SelectionDAG &legalize(SelectionDAG &DAG, SelectionDAG &Scratch,
                         const TargetLowering &Target, bool Combine);

  // Edits to the graph that is swept next.

  /// Every user of `Old` gets `New` instead, apart from the nodes that `New`
  /// is computed from. `New` may be younger than those users if the nodes that
  /// must be made early for it neither read nor write memory, and it must be
  /// computed from values that are available at each of them.
  void replaceAllUsesWith(SDValue Old, SDValue New);
  /// The node `N` gets other operands, under the same conditions. It keeps its
  /// place among the effects.
  void updateNodeOperands(SDValue N, llvm::ArrayRef<SDValue> Ops);

  // What the last sweep did.

  /// What a value became. No value if it was dead. It holds across all the
  /// sweeps of legalize().
  SDValue getReplacement(SDValue Old) const;
  /// Off by default, and then it costs nothing.
  void setRecordOrigins(bool Enabled);
  /// The node that was being copied when `New` was made, or no value. After
  /// legalize(), it is a node of the graph that was passed in.
  SDValue getOrigin(SDValue New) const;
  /// While origins are recorded: the block that starts as `Old` did. None if
  /// that was never reached, or was joined to its predecessor.
  BlockId getBlockReplacement(BlockId Old) const;

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel
