// Which registers and spill slots hold which values, at each instruction of the
// finished code. A value stays known until it is overwritten, however long it
// has been dead.
#pragma once

#include "Machine/Debug/Agreement.h"
#include "dagsel/Machine/DebugNotes.h"

namespace dagsel {

class Holdings {
public:
  /// An argument, or a parameter of a block, is in its place as that begins.
  struct Start {
    uint32_t Block, Where, Value;
    auto operator<=>(const Start &) const = default;
  };

  void analyze(const MachineFunction &MF, uint32_t NumValues,
               std::vector<Start> Starts);

  void enter(uint32_t Block);
  /// The two halves of running an instruction. Each returns whether anything
  /// has changed.
  bool overwrite(const MachineInstr &MI);
  bool place(const MachineInstr &MI, const MachineInstr *Next);

  bool holds(uint32_t Where, uint32_t Value) const {
    return Contents[Where] == Value;
  }
  /// The place that is likely to keep it longest, or zero.
  uint32_t find(uint32_t Value) const;

private:
  void set(uint32_t Where, uint32_t Value);
  template <typename Predicate> bool forget(Predicate IsLost);
  void run(uint32_t Block);

  const MachineFunction *MF = nullptr;
  std::vector<Start> Starts;
  Agreement Entries;
  /// By block: whether any edge leads to it.
  std::vector<bool> IsTarget;

  /// By place, and by value.
  std::vector<uint32_t> Contents, NumPlaces;
  /// The places that have contents, and at least the units of those.
  std::vector<uint32_t> Filled;
  RegUnitMask FilledUnits = 0;
  /// By the instructions that have been emitted for one, so far.
  RegUnitMask Written = 0;
  std::vector<Agreement::Pair> Scratch;
};

} // namespace dagsel
