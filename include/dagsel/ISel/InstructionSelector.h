// Turns a legal graph into machine code, by a target's matcher table.
#pragma once

#include <memory>

namespace llvm {
class Error;
} // namespace llvm

namespace dagsel {

struct MachineFunction;
struct SDValue;
class SelectionDAG;
struct SelectionTrace;
struct TargetSelector;

/// Keeps its memory from one function to the next.
class InstructionSelector {
public:
  InstructionSelector();
  ~InstructionSelector();

  /// In the fast tier, a direct table of the patterns that cover one node is
  /// asked first. A node that it lacks goes to the full matcher.
  void setFastTier(bool Enabled);

  /// Replaces the contents of `MF`, and of `Trace` if there is one. If no
  /// pattern matches a node, the error names the function and the node, and
  /// says why each pattern failed.
  llvm::Error select(const SelectionDAG &DAG, const TargetSelector &Target,
                     MachineFunction &MF, SelectionTrace *Trace = nullptr);

  /// The node that the last selection failed on, or no value.
  SDValue getUnmatchedNode() const;

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel
