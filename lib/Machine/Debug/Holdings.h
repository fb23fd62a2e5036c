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
    forgetUnits(Own.Writes);
    while (Own.LosesSlots && !FilledSlots.empty())
      forget(FilledSlots.back());
  }
  void place(const MachineInstr &MI) {
    const Step &Own = getStep(MI);
    if (Own.Placed != Placement::None)
      addPlaced(Own);
    if (Own.IsLast)
      Written = 0;
  }

  /// The values that have gained or lost a place, some more than once. The
  /// caller may clear it.
  std::vector<uint32_t> Moved;

  uint32_t getNumValues() const { return FirstPlaces.size(); }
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

  const Step &getStep(const MachineInstr &MI) const {
    return Steps[&MI - MF->Instrs.data()];
  }
  Step describe(const MachineInstr &MI) const;
  void addPlaced(const Step &Next);
  void set(uint32_t Where, uint32_t Value);
  void forget(uint32_t Where);
  void forgetUnits(RegUnitMask Units) {
    while (Units & FilledUnits)
      forget(RegisterOfUnit[findFirstUnit(Units & FilledUnits)]);
  }
  /// Lists in `Scratch` each place that has contents, in order.
  void listContents();
  void run(uint32_t Block);

  const MachineFunction *MF = nullptr;
  /// By block and in order, and where each block's start.
  std::vector<Start> Starts;
  std::vector<uint32_t> FirstStarts;
  std::vector<Step> Steps;
  Agreement Entries;
  /// By block: whether any edge leads to it.
  std::vector<bool> IsTarget;

  /// By place.
  std::vector<uint32_t> Contents;
  /// By value and by place: each value's places as a list, from the oldest. It
  /// ends at zero.
  std::vector<uint32_t> FirstPlaces, NextPlaces;
  /// The places that have contents: a bit for each register, and the slots in
  /// order.
  std::array<uint64_t, Placement::FirstSlot / 64> FilledRegisters{};
  std::vector<uint32_t> FilledSlots;
  size_t NumFilled = 0;
  RegUnitMask FilledUnits = 0;
  std::array<PhysReg, MaxRegUnits> RegisterOfUnit{};
  /// By the instructions that have been emitted for one, so far.
  RegUnitMask Written = 0;
  std::vector<Agreement::Pair> Scratch;
};

} // namespace dagsel
