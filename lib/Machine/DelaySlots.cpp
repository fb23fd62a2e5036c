// A slot gets an earlier instruction of its block, or else a no-op. That one
// stays before its branch, where it takes effect, until the unwind tables and
// the debug info have been made. Those go by position, and are still right once
// the two have changed places: a processor never stops between them, and a call
// returns to the end of the pair.

#include "Machine/DelaySlots.h"

#include "dagsel/Machine/BlockEditor.h"

#include <utility>

namespace dagsel {

/// What a branch reads and writes before its slot runs. So the arguments of a
/// call do not count, nor what its callee clobbers.
static RegAccess getEarlyAccess(const MachineFunction &MF, MachineInstr Branch,
                                const FrameConvention &ABI) {
  const InstrDesc &Desc = MF.getDesc(Branch);
  // A RelaxedForm may need the scratch register.
  RegAccess Access{Desc.ImplicitUses, MF.getUnits(ABI.Scratch)};
  for (MachineOperand Op : MF.operands(Branch).take_front(Desc.NumOperands))
    if (Op.isPhysical())
      (Op.IsDef ? Access.Writes : Access.Reads) |= MF.getUnits(Op.Value);
  if (isPredicated(MF, Branch))
    Access.Reads |= MF.getUnits(MF.Tables->Narrowing.Flags);
  if (!Desc.isCall() || !Desc.isVariadic())
    Access.Writes |= Desc.ImplicitDefs;
  if (Desc.isCall() != Desc.isReturn())
    (Desc.isCall() ? Access.Writes : Access.Reads) |=
        MF.getUnits(ABI.ReturnAddress);
  return Access;
}

/// Such an instruction neither moves nor lets another move past it.
static bool staysInPlace(const MachineFunction &MF, MachineInstr MI) {
  const InstrDesc &Desc = MF.getDesc(MI);
  return MI.Opcode < TargetOpcode::FirstTargetOpcode || Desc.hasDelaySlot() ||
         Desc.isCall() || Desc.isTerminator() || Desc.hasSideEffects() ||
         Desc.isTrap() || MI.IsOrdered;
}

/// Searches the end of `MF.Instrs`, from `First` on.
static MachineInstr *findDelayable(MachineFunction &MF, size_t First,
                                   RegAccess Later, unsigned SlotSize) {
  constexpr size_t MaxDistance = 8;
  bool LaterLoads = false, LaterStores = false;
  size_t Count = std::min(MF.Instrs.size() - First, MaxDistance);
  for (size_t Distance = 0; Distance != Count; ++Distance) {
    MachineInstr &MI = MF.Instrs.rbegin()[Distance];
    const InstrDesc &Desc = MF.getDesc(MI);
    // A signal handler may overwrite whatever lies below the stack pointer.
    bool ChangesFrame = !MF.frameEffects(MI).empty();
    if (staysInPlace(MF, MI) || (ChangesFrame && Distance != 0))
      break;
    RegAccess Own = getRegAccess(MF, MI);
    bool Conflicts = (Own.Writes & Later.all()) != 0 ||
                     (Own.Reads & Later.Writes) != 0 ||
                     (Desc.mayStore() && (LaterLoads || LaterStores)) ||
                     (Desc.mayLoad() && LaterStores);
    if (!Conflicts && Desc.Size == SlotSize)
      return &MI;
    if (ChangesFrame)
      break;
    Later.Reads |= Own.Reads;
    Later.Writes |= Own.Writes;
    LaterLoads |= Desc.mayLoad();
    LaterStores |= Desc.mayStore();
  }
  return nullptr;
}

static void appendDelayed(MachineFunction &MF, size_t First,
                          MachineInstr Branch, const FrameConvention &ABI) {
  uint16_t Nop = MF.Tables->DelaySlotNop;
  unsigned SlotSize = MF.Tables->Instrs[Nop].Size;
  const InstrDesc &Desc = MF.getDesc(Branch);
  // Of a longer call, nothing says what it does itself and what its callee
  // does.
  bool IsPlain = Desc.isCall() ? Desc.Size == SlotSize
                               : !Desc.mayLoad() && !Desc.mayStore();
  if (MF.IsOptimized && IsPlain)
    if (MachineInstr *Found = findDelayable(
            MF, First, getEarlyAccess(MF, Branch, ABI), SlotSize)) {
      std::rotate(Found, Found + 1, MF.Instrs.data() + MF.Instrs.size());
      return;
    }
  MF.append(Nop, {});
  if (Branch.HasFacts)
    MF.setSource(MF.Instrs.back(), MF.getFacts(Branch).Source);
}

void chooseDelayedInstrs(MachineFunction &MF, const FrameConvention &ABI) {
  MF.restartInstrs();
  for (MachineBlock &Block : MF.Blocks) {
    llvm::ArrayRef<MachineInstr> Old(
        MF.OldInstrs.data() + std::exchange(Block.FirstInstr, MF.Instrs.size()),
        Block.NumInstrs);
    for (MachineInstr MI : Old) {
      if (MF.getDesc(MI).hasDelaySlot())
        appendDelayed(MF, Block.FirstInstr, MI, ABI);
      MF.Instrs.push_back(MI);
    }
    Block.NumInstrs = MF.Instrs.size() - Block.FirstInstr;
  }
  MF.OldInstrs.clear();
}

void moveIntoDelaySlots(MachineFunction &MF) {
  for (size_t I = 1; I < MF.Instrs.size(); ++I)
    if (MF.getDesc(MF.Instrs[I]).hasDelaySlot())
      std::swap(MF.Instrs[I - 1], MF.Instrs[I]);
}

} // namespace dagsel
