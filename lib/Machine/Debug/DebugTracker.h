// Follows a function that has debug info through the passes, which know little
// of it. Each of these is called at the time that it names.
#pragma once

#include "Machine/Debug/Assignments.h"
#include "Machine/Debug/Holdings.h"
#include "Machine/Debug/Lines.h"
#include "Machine/FrameLowering.h"

namespace dagsel {

class DebugTracker {
public:
  void afterSelection(MachineFunction &MF);
  /// `FindParam` gives where a parameter is as its block begins, or zero.
  void afterAllocation(
      MachineFunction &MF,
      llvm::function_ref<uint32_t(uint32_t Block, VirtReg)> FindParam);
  void afterShrinkWrapping(const ShrinkWrapper &Wrapper);
  /// `Copy` must be later than any block that it has been told of.
  void copyParams(uint32_t Original, uint32_t Copy);
  /// `Order` has, by block, the number that it had before.
  void afterBlockLayout(MachineFunction &MF, llvm::ArrayRef<uint32_t> Order);
  /// Sets MF.Debug->Finished.
  void finish(const MachineFunction &MF, const FrameLowering &Frames);

private:
  struct Def {
    uint32_t Source, OperandNo, Value;
  };

  void numberValues(MachineFunction &MF);

  Assignments Assigned;
  Holdings Held;
  uint32_t NumSelected = 0, NumSelectedBlocks = 0;
  /// By value: the register that it came in, or zero.
  std::vector<PhysReg> EntryRegisters;
  /// Of the values that are tracked, in order.
  std::vector<Def> Defs;
  /// The register of each is in `Where` until allocation. From block layout on,
  /// `Block` is an edge that leads to the block.
  std::vector<Holdings::Start> Params;
  std::vector<SourcePoint> Points;
};

} // namespace dagsel
