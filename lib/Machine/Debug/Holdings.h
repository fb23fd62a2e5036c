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
  /// The two halves of running an instruction.
  void overwrite(const MachineInstr &MI) {
    const Step &Own = getStep(MI);
    Written |= Own.Writes;
    if (Own.LosesSlots || (Own.Writes & FilledUnits))
      forgetWritten(Own);
  }
  void place(const MachineInstr &MI) {
    const Step &Own = getStep(MI);
    if (Own.Placed != Placement::None)
      addPlaced(Own);
    if (Own.IsLast)
      Written = 0;
  }

  /// Many values share each bit.
  static uint64_t getBit(uint32_t Value) { return uint64_t{1} << Value % 64; }
  /// The bits of the values that have gained or lost a place. The caller may
  /// clear it.
  uint64_t Moved = 0;

  bool holds(uint32_t Where, uint32_t Value) const {
    return Contents[Where] == Value;
  }
  /// The place that is likely to keep it longest, or zero.
  uint32_t find(uint32_t Value) const;

private:
  /// What an instruction does. Each is run several times.
  struct Step {
    RegUnitMask Writes = 0;
    uint32_t Placed = Placement::None;
    bool LosesSlots = false;
    /// Of several that were emitted for one, only the last has its result.
    bool IsLast = true;
  };
  struct Place {
    uint32_t Where;
    /// None for a slot.
    RegUnitMask Units;
  };

  const Step &getStep(const MachineInstr &MI) const {
    return Steps[&MI - MF->Instrs.data()];
  }
  Step describe(const MachineInstr &MI) const;
  void forgetWritten(const Step &Next);
  void addPlaced(const Step &Next);
  void set(uint32_t Where, uint32_t Value);
  template <typename Predicate> void forget(Predicate IsLost);
  void run(uint32_t Block);

  const MachineFunction *MF = nullptr;
  /// By block and in order, and where each block's start.
  std::vector<Start> Starts;
  std::vector<uint32_t> FirstStarts;
  std::vector<Step> Steps;
  Agreement Entries;
  /// By block: whether any edge leads to it.
  std::vector<bool> IsTarget;

  /// By place, and by value.
  std::vector<uint32_t> Contents, NumPlaces;
  /// The places that have contents, and at least the units of those.
  std::vector<Place> Filled;
  RegUnitMask FilledUnits = 0;
  /// By the instructions that have been emitted for one, so far.
  RegUnitMask Written = 0;
  std::vector<Agreement::Pair> Scratch;
  /// By place, for enter().
  std::vector<uint8_t> IsKept;
};

} // namespace dagsel
