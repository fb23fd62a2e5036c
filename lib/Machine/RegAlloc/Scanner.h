// Numbers the slots, takes the constants out, and lists what the later stages
// need to know of the operands.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

class Scanner {
public:
  explicit Scanner(Allocation &State) : State(State) {}
  void run();

private:
  /// The values that stand for a constant in the block and the loop that used
  /// it last.
  struct Sharing {
    RegClassId Class;
    uint32_t Block = None, BlockValue = None;
    uint32_t Loop = None, LoopValue = None;
  };

  void widenClasses();
  void scanBlock(uint32_t Block);
  void scanEdges(const MachineBlock &Block);
  void scanInstr(const MachineInstr &MI, const InstrDesc &Desc);
  void scanUse(const MachineInstr &MI, const InstrDesc &Desc, unsigned No);
  void scanMovedUse(const MachineInstr &MI, unsigned No, int DefNo);
  void scanDef(const MachineInstr &MI, const InstrDesc &Desc, unsigned No);
  void scanFixedDef(const MachineInstr &MI, unsigned No);
  void finishRareInstr(const MachineInstr &MI, const InstrDesc &Desc);
  void addUse(uint32_t ValueId, uint32_t Operand, Use What);
  void addDef(uint32_t ValueId, uint32_t Operand, Use What);

  void takeConstant(const MachineInstr &MI);
  uint32_t shareConstant(uint32_t ValueId);
  uint32_t findHoistingLoop(uint32_t Block) const;

  Allocation &State;
  /// By class, for the target that these tables describe.
  const MachineTables *KnownTables = nullptr;
  std::vector<RegClassId> WidestClasses;
  bool HasSubclasses = false;

  uint32_t CurrentBlock = 0, Slot = 0;
  /// Of a load or a store in this block.
  float Cost = 0;
  /// The fixed registers of the instruction at hand, and its clobbers.
  RegUnitMask Read = 0, Written = 0;
  /// The lists have room for all that the function can have.
  uint32_t NumReferences = 0;
  uint32_t *NextDefined = nullptr;
  FoldCandidate *NextFold = nullptr;
  FlatList<Sharing> Sharings;
  /// Open-addressed, with positions in State.Constants.
  std::vector<uint32_t> ConstantTable;
};

} // namespace dagsel::regalloc
