#include "dagsel/Emit/Relaxation.h"

#include "Emit/FunctionEncoder.h"

namespace dagsel {

[[gnu::cold]] std::vector<MachineInstr>
getRelaxedInstrs(const MachineFunction &MF, const TargetEmitter &Target) {
  std::vector<MachineInstr> Instrs(MF.Instrs.begin(), MF.Instrs.end());
  FunctionEncoder Encoder;
  if (!Target.getFormat().AssemblerRelaxesBranches &&
      !errorToBool(Encoder.layOut(MF, Target, /*OnlyMeasure=*/true)))
    Encoder.applyRelaxation(Instrs);
  return Instrs;
}

} // namespace dagsel
