// Lets a target change instructions just after selection, while they still have
// virtual registers, and put blocks of its own in their place.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

#include "llvm/Support/Error.h"

namespace dagsel {

class TargetInstrInfo;

/// A target appends instructions to `MF`, and they go to the current block. It
/// begins its blocks in reverse postorder. The last stays open, and gets the
/// instructions that followed the one that is replaced.
class CustomInserter {
public:
  enum class Label : uint32_t {};
  struct Edge {
    Label Target;
    /// One for each parameter of the target.
    llvm::ArrayRef<VirtReg> Args{};
  };

  explicit CustomInserter(MachineFunction &MF) : MF(MF) {}

  /// Its parameters are defined by the edges that lead to it, as phis are.
  Label createBlock(llvm::ArrayRef<VirtReg> Params = {});
  /// Ends the current block and begins `Next`. With two edges, it must end in a
  /// conditional branch to `taken()`. With one, it needs no jump.
  void endBlock(llvm::ArrayRef<Edge> Edges, Label Next);
  /// The operand of a branch along the first edge.
  static MachineOperand taken() {
    return MachineOperand::indexed(MachineOperand::Successor, 0);
  }

  /// Calls the target's hooks for each instruction that asks for one.
  llvm::Error run(const TargetInstrInfo &TII);

  MachineFunction &MF;
  /// Afterwards, by instruction and by block: the position of the one that it
  /// came from.
  std::vector<uint32_t> InstrOrigins, BlockOrigins;

private:
  void beginBlock(uint32_t Id);
  llvm::Error rewriteBlock(uint32_t Id, const TargetInstrInfo &TII);

  /// The blocks as they were, and then the target's. A Label is a position
  /// here.
  std::vector<MachineBlock> Known;
  /// By those: its new position.
  std::vector<uint32_t> Positions;
};

} // namespace dagsel
