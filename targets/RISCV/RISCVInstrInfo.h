// What RISC-V adds to frames: constants, patchable entries and handlers.
#pragma once

#include "dagsel/LoadStore/InstrInfo.h"

namespace dagsel {

class RISCVInstrInfo final : public LoadStoreInstrInfo {
public:
  RISCVInstrInfo(const LoadStoreTables &Tables, FeatureMask Features);

private:
  RegUnitMask getReservedUnits(const MachineFunction &MF) const override;
  void planFrame(const MachineFunction &MF, FrameLayout &Frame) const override;
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override;
  void emitLastSteps(MachineFunction &MF, const FrameLayout &Frame,
                     MachineInstr Return) const override;
  OutliningRules getOutliningRules() const override;
  uint16_t getProbeLoop() const override;
  void expandPseudo(MachineFunction &MF, MachineInstr MI) const override;

  /// FS0 to FS11, if the ABI preserves less of them than they hold.
  RegUnitMask Unpreserved = 0;
};

} // namespace dagsel
