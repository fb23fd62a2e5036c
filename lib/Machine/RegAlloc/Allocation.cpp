#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

void Allocation::summarize(const MachineTables &Tables) {
  std::ranges::transform(Tables.Registers, UnitsOf.begin(),
                         &RegisterDesc::Units);
  AllocatableUnits = 0;
  RegisterOfUnit = {};
  Classes.clear();
  for (const RegClassDesc &Class : Tables.RegClasses) {
    AllocatableUnits |= Class.IsAllocatable ? Class.Units : 0;
    RegUnitMask Leading = 0;
    for (PhysReg Reg : Class.Order) {
      RegUnitMask Own = UnitsOf[Reg];
      if (!Own || (Own & (Own - 1)) || (Leading & ~(Own - 1)))
        break;
      PhysReg &Known = RegisterOfUnit[findFirstUnit(Own)];
      if (Known != 0 && Known != Reg)
        break;
      Known = Reg;
      Leading |= Own;
    }
    Classes.push_back({Class.Units, Leading, Class.Size});
  }
}

OperandDesc getUnlistedConstraint(const MachineFunction &MF,
                                  const MachineInstr &MI, unsigned OperandNo) {
  const InstrDesc &Desc = MF.getDesc(MI);
  const OperandDesc *Given = MF.findConstraint(MI, Desc, OperandNo);
  if (Given && OperandNo >= Desc.NumOperands)
    return *Given;
  // The engine's own opcodes serve every class.
  OperandDesc Rule =
      Given ? *Given : OperandDesc{OperandDesc::Register, 0, 0, 0, -1};
  Rule.RegClass = MF.VirtRegClasses[MF.operands(MI)[OperandNo].Value];
  if (MI.Opcode == TargetOpcode::COPY && OperandNo == 1)
    Rule.TiedTo = 0;
  return Rule;
}

} // namespace dagsel::regalloc
