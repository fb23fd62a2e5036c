// Moves, spills and branches.

#include "X86InstrInfo.h"

#include <utility>

namespace dagsel {

using namespace X86;

namespace {
struct MoveOpcodes {
  uint16_t Copy, Load, Store;
};
} // namespace

static constexpr MoveOpcodes chooseMoves(RegClassId Class, bool HasAVX) {
  switch (Class) {
  case GR64RegClass:
    return {MOV64rr, MOV64rm, MOV64mr};
  case FR32RegClass:
    return HasAVX ? MoveOpcodes{VMOVAPSrr, VMOVSSrm, VMOVSSmr}
                  : MoveOpcodes{MOVAPSrr, MOVSSrm, MOVSSmr};
  case FR64RegClass:
    return HasAVX ? MoveOpcodes{VMOVAPSrr, VMOVSDrm, VMOVSDmr}
                  : MoveOpcodes{MOVAPSrr, MOVSDrm, MOVSDmr};
  case VR256RegClass:
    if (HasAVX)
      return {VMOVAPSYrr, VMOVUPSYrm, VMOVUPSYmr};
    [[fallthrough]];
  case VR128RegClass:
    return HasAVX ? MoveOpcodes{VMOVAPSrr, VMOVUPSrm, VMOVUPSmr}
                  : MoveOpcodes{MOVAPSrr, MOVAPSrm, MOVAPSmr};
  default:
    return {MOV32rr, MOV32rm, MOV32mr};
  }
}

static MoveOpcodes getMoves(RegClassId Class, bool HasAVX) {
  static constexpr auto Table = [] {
    std::array<std::array<MoveOpcodes, 2>, NumRegClasses> ByClass{};
    for (size_t Id = 0; Id != ByClass.size(); ++Id)
      ByClass[Id] = {chooseMoves(Id, false), chooseMoves(Id, true)};
    return ByClass;
  }();
  return Table[Class][HasAVX];
}

static constexpr MachineOperand NoIndex;

static MachineOperand offsetOf(StackAddress Address) {
  return MachineOperand::imm(static_cast<int32_t>(Address.Offset));
}

void X86InstrInfo::emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                            RegClassId Class) const {
  MF.append(getMoves(Class, HasAVX).Copy, {defOf(To), useOf(From)});
}

void X86InstrInfo::emitReload(MachineFunction &MF, PhysReg To,
                              StackAddress From, RegClassId Class) const {
  MF.append(getMoves(Class, HasAVX).Load,
            {defOf(To), useOf(From.Base), NoIndex, offsetOf(From)});
}

void X86InstrInfo::emitSpill(MachineFunction &MF, StackAddress To, PhysReg From,
                             RegClassId Class) const {
  MF.append(getMoves(Class, HasAVX).Store,
            {useOf(To.Base), NoIndex, offsetOf(To), useOf(From)});
}

void X86InstrInfo::emitAddImmediate(MachineFunction &MF, PhysReg To,
                                    PhysReg From, int64_t Amount) const {
  if (Amount == 0)
    MF.append(MOV64rr, {defOf(To), useOf(From)});
  else
    MF.append(LEA64r, {defOf(To), useOf(From), NoIndex, MF.makeImm(Amount)});
}

void X86InstrInfo::emitMemoryForm(MachineFunction &MF, MachineInstr MI,
                                  StackAddress Slot) const {
  const InstrDesc &Desc = MF.getDesc(MI);
  int DroppedDef = Desc.OperandList[Desc.MemoryOperand].TiedTo;
  MachineInstr Folded = MF.remakeInstr(MI, Desc.MemoryForm, {});
  for (int No = 0; No != MI.NumOperands; ++No) {
    if (No == Desc.MemoryOperand)
      MF.Operands.append({useOf(Slot.Base), NoIndex, offsetOf(Slot)});
    else if (No != DroppedDef)
      MF.Operands.push_back(MF.Operands[MI.FirstOperand + No]);
  }
  Folded.NumOperands = MF.Operands.size() - Folded.FirstOperand;
  MF.Instrs.push_back(Folded);
}

void X86InstrInfo::emitFrameAccess(MachineFunction &MF, MachineInstr MI,
                                   unsigned OperandNo,
                                   StackAddress Object) const {
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  Ops[OperandNo] = useOf(Object.Base);
  Ops[OperandNo + AddrDisplacement].Value += offsetOf(Object).Value;
  MF.Instrs.push_back(MI);
}

bool X86InstrInfo::invertBranch(MachineFunction &MF, MachineInstr &MI) const {
  if (!MF.getDesc(MI).isConditionalBranch())
    return false;
  MF.operands(MI).back().Value ^= 1;
  return true;
}

void X86InstrInfo::emitJump(MachineFunction &MF, MachineOperand Target) const {
  MF.append(JMP_1, {Target});
}

void X86InstrInfo::emitJumpTargetMarker(MachineFunction &MF) const {
  MF.append(ENDBR64, {});
}

/// A table is read-only, and its index has been checked.
bool X86InstrInfo::exemptTableJump(MachineInstr &Jump) const {
  if (Jump.Opcode != JMP64r)
    return false;
  Jump.Opcode = JMP64r_NOTRACK;
  return true;
}

} // namespace dagsel
