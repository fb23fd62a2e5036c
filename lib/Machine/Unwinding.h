// The two passes that let an exception, a debugger or a profiler leave a frame.
#pragma once

#include "Machine/EdgeFiller.h"

namespace llvm {
class Error;
} // namespace llvm

namespace dagsel {

/// A tail call has left the frame by then.
inline bool mayThrow(const MachineFunction &MF, const MachineInstr &MI) {
  return (MF.getDesc(MI).isCall() && !MF.getDesc(MI).isReturn()) ||
         MI.Opcode == TargetOpcode::INLINE_ASM;
}

/// Follows allocation in a function that has landing pads. Afterwards each
/// UNWIND_EDGE comes right after its call, and its first edge leads to code
/// that the unwinder can enter.
llvm::Error prepareLandingPads(MachineFunction &MF, const TargetInstrInfo &TII,
                               EdgeFiller Edges);

/// Fills in MachineFunction::UnwindMarks. Keeps its memory between functions.
class UnwindDescriber {
public:
  void run(MachineFunction &MF, const TargetInstrInfo &TII);

private:
  static constexpr uint32_t NoState = UINT32_MAX;
  struct State {
    /// How far the CFA is above the stack pointer, and above `Base`.
    int64_t Depth = 0, BaseDepth = 0;
    /// A bit for each of `Slots`.
    uint64_t Saved = 0;
    /// The stack pointer or an anchored register.
    PhysReg Base = 0;
    bool IsSigned = false;
  };
  struct Slot {
    PhysReg Reg;
    int64_t Offset;
    bool operator==(const Slot &) const = default;
  };

  /// The positions in the block of the instructions that have frame effects.
  llvm::ArrayRef<uint32_t> changesOf(uint32_t Block) const {
    return {Changes.data() + FirstChanges[Block],
            Changes.data() + FirstChanges[Block + 1]};
  }
  void apply(const FrameEffect &Effect, State &Now);
  void apply(uint32_t Block, uint32_t At, State &Now);
  bool findChanges();
  uint32_t findExitState(uint32_t Block, uint32_t Entry);
  void followEdges();
  void findEntryStates(bool IsPassedOn);
  void markChange(uint32_t Position, const State &Now);
  void markFrame();
  void markCalls();

  MachineFunction *MF = nullptr;
  std::vector<uint32_t> Changes;
  /// By block, with one more for the end.
  FlatList<uint32_t> FirstChanges;
  std::vector<State> States;
  /// By block: a position in `States`, unless no path leads there.
  std::vector<uint32_t> Entries;
  std::vector<Slot> Slots;
  std::vector<uint32_t> Worklist;
  std::vector<uint8_t> IsTarget;
  /// What the marks so far have told.
  State Marked;
};

} // namespace dagsel
