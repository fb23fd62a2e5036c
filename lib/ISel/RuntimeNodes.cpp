// The nodes for stack maps and for the pinned register, which are the same on
// every target.

#include "ISel/PatternEmitter.h"

#include "dagsel/Support/StackMap.h"

using namespace dagsel;

void PatternEmitter::emitKeep(VirtReg New, VirtReg Old) {
  MF.append(TargetOpcode::KEEP,
            {MachineOperand::def(New), MachineOperand::use(Old)});
}

bool PatternEmitter::selectRuntimeNode(SDValue Root) {
  PhysReg Pinned = DAG.Info.PinnedRegister;
  llvm::ArrayRef<SDValue> Ops = DAG.operands(Root);
  switch (DAG.getOpcode(Root)) {
  case ISD::KEEP:
  case ISD::RELOCATE:
    if (isInRegister(Root))
      emitKeep(getHomeRegister(Root), getRegister(Ops[0]));
    return true;
  case ISD::STACK_MAP:
    // What nothing relocates must still outlive the call.
    for (SDValue V : Ops.drop_front(StackMap::FirstValueOperand))
      if (DAG.getOpcode(V) == ISD::KEEP && !isInRegister(V))
        emitKeep(createRegister(getClassOf(V)), getRegister(V));
    return DAG.Info.HasSites;
  case ISD::READ_PINNED:
    if (isInRegister(Root))
      MF.append(TargetOpcode::PINNED_COPY,
                {MachineOperand::def(getHomeRegister(Root)),
                 MachineOperand::physical(Pinned),
                 MachineOperand::imm(getClassOf(Root))});
    return Pinned != 0;
  case ISD::WRITE_PINNED:
    MF.append(TargetOpcode::PINNED_COPY,
              {MachineOperand::physical(Pinned, /*IsDef=*/true),
               MachineOperand::use(getRegister(Ops[0])),
               MachineOperand::imm(getClassOf(Ops[0]))});
    return Pinned != 0;
  default:
    return false;
  }
}
