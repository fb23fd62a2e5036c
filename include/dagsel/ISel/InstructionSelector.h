// Turns a legal graph into machine code, by a target's matcher table.
#pragma once

#include <memory>

namespace llvm {
class Error;
} // namespace llvm

namespace dagsel {

struct MachineFunction;
class SelectionDAG;
struct TargetSelector;

/// Keeps its memory from one function to the next.
class InstructionSelector {
public:
  InstructionSelector();
  ~InstructionSelector();

  /// Replaces the contents of `MF`. Fails, naming the function and the node,
  /// if no pattern matches.
  llvm::Error select(const SelectionDAG &DAG, const TargetSelector &Target,
                     MachineFunction &MF);

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel
