// For passes that improve allocated code: what an instruction reads and writes,
// and changes to a block that keep the facts of its instructions.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

#include <algorithm>

namespace dagsel {

/// The flags count as a register.
struct RegAccess {
  RegUnitMask Reads = 0, Writes = 0;

  RegUnitMask all() const { return Reads | Writes; }
};

/// Whether it runs only if the flags meet a condition.
inline bool isPredicated(const MachineFunction &MF, const MachineInstr &MI) {
  const InstrDesc &Desc = MF.getDesc(MI);
  if (MF.Tables->Narrowing.Flags != 0)
    for (unsigned No = Desc.NumOperands; No-- != 0;)
      if (Desc.OperandList[No].isPredicate())
        return MF.operands(MI)[No].getImm() != MF.Tables->Narrowing.Always;
  return false;
}

/// Virtual registers do not count. A callee or a signal handler may read those
/// that are reserved, and so every instruction is taken to.
[[gnu::always_inline]] inline RegAccess getRegAccess(const MachineFunction &MF,
                                                     const MachineInstr &MI) {
  RegAccess Access{MF.getDesc(MI).ImplicitUses | MF.ReservedByUser,
                   MF.getImplicitDefs(MI)};
  for (MachineOperand Op : MF.operands(MI))
    if (Op.isPhysical())
      (Op.IsDef ? Access.Writes : Access.Reads) |= MF.getUnits(Op.Value);
  // What it may leave as it was is as good as read.
  if (isPredicated(MF, MI))
    Access.Reads |= Access.Writes | MF.getUnits(MF.Tables->Narrowing.Flags);
  return Access;
}

/// Edits the block that is the end of `MF.Instrs`, as in finishBlock. Nothing
/// may be appended while it lives. An erased instruction stays as INVALID,
/// which reads and writes nothing, until the editor goes.
class BlockEditor {
public:
  BlockEditor(MachineFunction &MF, uint32_t First)
      : MF(MF), Begin(MF.Instrs.data() + First),
        End(MF.Instrs.data() + MF.Instrs.size()) {}
  BlockEditor(const BlockEditor &) = delete;
  ~BlockEditor() {
    if (HasErased)
      MF.Instrs.resize(std::remove_if(Begin, End, isErased) - MF.Instrs.data());
  }

  static bool isErased(const MachineInstr &MI) {
    return MI.Opcode == TargetOpcode::INVALID;
  }
  MachineOperand &operand(const MachineInstr &MI, unsigned No) const {
    return MF.Operands[MI.FirstOperand + No];
  }
  RegUnitMask getUnits(MachineOperand Op) const {
    return Op.isPhysical() ? MF.getUnits(Op.Value) : 0;
  }
  RegAccess getAccess(const MachineInstr &MI) const {
    return getRegAccess(MF, MI);
  }

  void replace(MachineInstr &MI, uint16_t Opcode,
               llvm::ArrayRef<MachineOperand> Ops) {
    MI = MF.remakeInstr(MI, Opcode, Ops);
  }
  /// One instruction, in the place of `Stays`, does the work of both.
  void merge(MachineInstr &Stays, MachineInstr &Goes, uint16_t Opcode,
             llvm::ArrayRef<MachineOperand> Ops) {
    Stays = &Stays < &Goes ? MF.mergeInstrs(Stays, Goes, Opcode, Ops)
                           : MF.mergeInstrs(Goes, Stays, Opcode, Ops);
    erase(Goes);
  }
  /// Puts the first def of `MI` in another register. Its readers stay as they
  /// are.
  void renameResult(MachineInstr &MI, PhysReg Reg);
  void erase(MachineInstr &MI) {
    MI = {};
    HasErased = true;
  }

  /// Whether one of the `Reach` instructions before `MI` has its opcode. That
  /// is much quicker to see than what they write.
  bool followsItsLike(const MachineInstr &MI, unsigned Reach) const {
    // A loop of a fixed length is not mispredicted.
    ptrdiff_t Count = &MI - Begin, NumAlike = 0;
    if (Count != 0)
      for (ptrdiff_t Distance = 1; Distance <= Reach; ++Distance)
        NumAlike += (&MI)[-std::min(Distance, Count)].Opcode == MI.Opcode;
    return NumAlike != 0;
  }
  /// The last of the `Reach` instructions before `MI` that writes one of
  /// `Units`, or null. `Between` gains the accesses of those that it passes.
  MachineInstr *findWriter(MachineInstr &MI, RegUnitMask Units, unsigned Reach,
                           RegAccess &Between) const;
  /// Each user of a comparison is selected with its own copy of it. Erases this
  /// one, and says so, if the flags of another within `Reach` still hold.
  bool eraseRepeatedCompare(MachineInstr &MI, unsigned Reach);

  MachineFunction &MF;
  MachineInstr *const Begin, *const End;

private:
  bool HasErased = false;
};

} // namespace dagsel
