// What RISC-V adds to frames: constants, patchable entries, handlers and the
// routines that save registers.
#pragma once

#include "dagsel/LoadStore/InstrInfo.h"

namespace dagsel {

class RISCVInstrInfo final : public LoadStoreInstrInfo {
public:
  RISCVInstrInfo(const LoadStoreTables &Tables, FeatureMask Features);

private:
  RegUnitMask getReservedUnits(const MachineFunction &MF) const override;
  RegUnitMask getCompactUnitsForSize() const override;
  void planFrame(const MachineFunction &MF, FrameLayout &Frame) const override;
  bool canShrinkWrap() const override;
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override;
  void emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                    MachineInstr Return) const override;
  void emitLastSteps(MachineFunction &MF, const FrameLayout &Frame,
                     MachineInstr Return) const override;
  OutliningRules getOutliningRules() const override;
  uint16_t getProbeLoop() const override;
  uint64_t getSmallFrameSize() const override;
  void expandPseudo(MachineFunction &MF, MachineInstr MI) const override;
  void finishBlock(MachineFunction &MF, uint32_t First,
                   RegUnitMask LiveOut) const override;

  // RISCVSaveRestore.cpp

  /// The top of a frame, as libgcc's routines make it.
  struct SharedSaves {
    /// RA, and then S0 and those after it, from the top down.
    llvm::SmallVector<PhysReg, 13> Registers;
    int64_t Size = 0;
  };
  /// Empty unless the function is to call them.
  SharedSaves findSharedSaves(const MachineFunction &MF,
                              const FrameLayout &Frame) const;
  /// The frame below those.
  FrameLayout getRest(FrameLayout Frame, const SharedSaves &Top) const;
  void planWithRoutines(const MachineFunction &MF, FrameLayout &Frame) const;
  void emitPrologueWithRoutine(MachineFunction &MF,
                               const FrameLayout &Frame) const;
  void emitEpilogueWithRoutine(MachineFunction &MF, const FrameLayout &Frame,
                               MachineInstr Return) const;

  /// FS0 to FS11, if the ABI preserves less of them than they hold.
  RegUnitMask Unpreserved = 0;
};

} // namespace dagsel
