#include "Compiler/Demands.h"

#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

llvm::Error checkProtections(const FunctionInfo &Info, const PlatformABI &ABI) {
  if ((Info.MarksEntry || Info.MarksJumpTargets) && ABI.BranchTargetsBit == 0)
    return llvm::createStringError(
        "'branch-target-enforcement' is not supported on this target");
  if ((Info.SignsReturnAddress || Info.SignsInLeaf) &&
      ABI.SignedReturnsBit == 0)
    return llvm::createStringError(
        "'sign-return-address' is not supported on this target");
  return llvm::Error::success();
}

bool hasFloats(const SelectionDAG &DAG) {
  for (SDValue V; V.Id != DAG.size(); ++V.Id)
    if (DAG.getType(V).isFloatingPoint())
      return true;
  return false;
}

bool hasFloatsOrVectors(const SelectionDAG &DAG) {
  for (SDValue V; V.Id != DAG.size(); ++V.Id)
    if (MVT VT = DAG.getType(V); VT.isVector() || VT.isFloatingPoint())
      return true;
  return false;
}

llvm::Error checkOnlyIntegerRegisters(const MachineFunction &MF,
                                      const SelectionDAG &DAG,
                                      const TargetSelector &Target) {
  llvm::ArrayRef<RegClassDesc> Classes = MF.Tables->RegClasses;
  RegUnitMask Integers =
      Classes[Target.Matcher
                  ->ClassOfType[index(DAG.getPointerType().getSimple())]]
          .Units;
  // Assembly may use or clobber what it likes.
  for (const MachineInstr &MI : MF.Instrs)
    for (MachineOperand Op : MF.operands(MI))
      if (Op.isVirtual() && MI.Opcode != TargetOpcode::INLINE_ASM &&
          MI.Opcode != TargetOpcode::BARRIER &&
          (Classes[MF.VirtRegClasses[Op.Value]].Units & Integers) == 0)
        return llvm::createStringError(
            "it needs float registers, which 'noimplicitfloat' forbids");
  return llvm::Error::success();
}

} // namespace dagsel
