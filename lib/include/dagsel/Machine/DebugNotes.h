// Debug info from selection until the code is written.
#pragma once

#include "dagsel/DebugInfo/Function.h"
#include "dagsel/Machine/MachineFunction.h"

#include "llvm/ADT/DenseMap.h"

namespace dagsel {

/// Once an instruction has run, a register or a spill slot holds a value.
struct Placement {
  static constexpr uint32_t None = InstrFacts::None;
  /// A register, or this plus a frame object.
  static constexpr uint32_t FirstSlot = 256;
  uint32_t Where = 0;
  /// The number that `Tracked` gives it, or None.
  uint32_t Value = None;
  /// Another of the same instruction.
  uint32_t Next = None;
};

/// The Source of an instruction is a position among the selected ones. Past
/// those, there is one for the end of each selected block.
struct DebugNotes {
  /// What a selected call passes in a register.
  struct CallArgument {
    uint32_t Source;
    PhysReg Reg;
    debug::TermRange Value;
  };

  /// What a selected edge passes for a parameter that no binding names. If a
  /// variable has that value on each edge, the parameter is the variable.
  struct EdgeArgument {
    uint32_t Edge;
    debug::TermRange Passed, Param;
  };

  unsigned WordBits = 0;
  bool IsBigEndian = false;
  uint32_t NumBlocks = 0;
  debug::Notes Selected;
  /// In order of their calls.
  std::vector<CallArgument> CallArguments;
  /// In order of their edges.
  std::vector<EdgeArgument> EdgeArguments;

  /// By virtual register: a number of its own if some term has it, or None.
  std::vector<uint32_t> Tracked;
  std::vector<Placement> Placements;
  /// Pairs of Sources. The first now runs for both.
  std::vector<std::pair<uint32_t, uint32_t>> Merged;

  /// Without optimization, by the edge of a jump that needed no code: its
  /// Source.
  llvm::DenseMap<uint32_t, uint32_t> LostJumps;

  std::shared_ptr<debug::Code> Finished;

  uint32_t findTracked(uint32_t Reg) const {
    return Reg < Tracked.size() ? Tracked[Reg] : Placement::None;
  }
  void addPlacement(InstrFacts &Facts, uint32_t Where, uint32_t Value) {
    Placements.push_back({Where, Value, Facts.Placed});
    Facts.Placed = Placements.size() - 1;
  }
  /// The registers or slots that `MI` fills are now those that `Rename` gives.
  void movePlacements(MachineFunction &MF, MachineInstr &MI,
                      llvm::function_ref<uint32_t(uint32_t)> Rename);
  /// After a pass of the client's: makes the Sources positions again.
  void renumber(MachineFunction &MF);
  /// `Both` has the facts of the earlier of two instructions, and does the work
  /// of `Late` too.
  void noteJoined(MachineFunction &MF, MachineInstr &Both, MachineInstr Late);
  /// `Kept` now also runs where its twin `Gone` did, on other values.
  void noteShared(const MachineFunction &MF, MachineInstr Kept,
                  MachineInstr Gone);
};

} // namespace dagsel
