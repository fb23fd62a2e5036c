// The last changes to a function, once its blocks are in order.

#include "X86InstrInfo.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

using namespace X86;

static bool passesLongVector(const MachineFunction &MF, const MachineInstr &MI,
                             bool AsResult) {
  return llvm::any_of(MF.operands(MI).drop_front(MF.getDesc(MI).NumOperands),
                      [&](MachineOperand Op) {
                        return Op.IsDef == AsResult &&
                               Op.TargetFlags == MachineOperand::LongVector;
                      });
}

/// Whether other code runs next, and needs no upper half of a register.
static bool leavesUpperHalves(const MachineFunction &MF,
                              const MachineInstr &MI) {
  const InstrDesc &Desc = MF.getDesc(MI);
  return (Desc.isCall() || Desc.isReturn()) && !passesLongVector(MF, MI, false);
}

/// Whether an upper half may be in use after the instruction.
static bool isInUseAfter(const MachineFunction &MF, const MachineInstr &MI,
                         bool WasInUse) {
  const InstrDesc &Desc = MF.getDesc(MI);
  if (MF.isStatement(MI))
    return WasInUse ||
           llvm::any_of(MF.getStatement(MI).Operands, [](const AsmOperand &Op) {
             return Op.Role == AsmOperand::Register && Op.Bits > 128;
           });
  if (Desc.isCall())
    return !leavesUpperHalves(MF, MI) || passesLongVector(MF, MI, true);
  if (MI.Opcode == VZEROUPPER || MI.Opcode == VZEROALL)
    return false;
  return WasInUse || llvm::any_of(Desc.operands(), [](const OperandDesc &Op) {
           return Op.RegClass == VR256RegClass;
         });
}

/// Code without VEX, as a caller or a callee may be, runs slowly while an upper
/// half is in use.
static void clearUpperHalves(MachineFunction &MF) {
  std::vector<bool> InUseAtStart(MF.Blocks.size());
  std::vector<uint32_t> Pending;
  for (uint32_t Id = MF.Blocks.size(); Id-- != 0;)
    Pending.push_back(Id);
  while (!Pending.empty()) {
    const MachineBlock &Block = MF.Blocks[Pending.back()];
    bool InUse = InUseAtStart[Pending.back()];
    Pending.pop_back();
    for (const MachineInstr &MI : MF.instrs(Block))
      InUse = isInUseAfter(MF, MI, InUse);
    for (const MachineEdge &Edge : MF.edges(Block))
      if (InUse && !InUseAtStart[Edge.Target]) {
        InUseAtStart[Edge.Target] = true;
        Pending.push_back(Edge.Target);
      }
  }

  MF.restartInstrs();
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
    bool InUse = InUseAtStart[Id];
    uint32_t First = MF.Instrs.size();
    for (const MachineInstr &MI :
         llvm::ArrayRef(MF.OldInstrs)
             .slice(Block.FirstInstr, Block.NumInstrs)) {
      if (InUse && leavesUpperHalves(MF, MI)) {
        MF.append(VZEROUPPERlast, {});
        MF.passOnSource(MI, MF.Instrs.size() - 1);
      }
      MF.Instrs.push_back(MI);
      InUse = isInUseAfter(MF, MI, InUse);
    }
    Block.FirstInstr = First;
    Block.NumInstrs = MF.Instrs.size() - First;
  }
}

/// A conditional branch to a tail call, or over one, becomes a conditional jump
/// to the callee. `Id` is the block that has only the call, which it loses.
static void branchToCallee(MachineFunction &MF, uint32_t Id) {
  auto LeadsHere = [&](const MachineEdge &Edge) { return Edge.Target == Id; };
  MachineBlock *From = nullptr;
  for (MachineBlock &Block : MF.Blocks)
    if (llvm::any_of(MF.edges(Block), LeadsHere) && std::exchange(From, &Block))
      return;
  if (!From || From->NumInstrs < 2)
    return;
  MachineInstr &Branch = MF.Instrs[From->FirstInstr + From->NumInstrs - 1];
  if (Branch.Opcode != JCC_1 || (&Branch)[-1].Opcode == JCC_1)
    return;
  MachineOperand Condition = MF.operands(Branch).back();
  if (uint32_t Target = MF.operands(Branch).front().Value; Target != Id) {
    if (Target != Id + 1)
      return;
    Condition.Value ^= 1;
  }
  MachineInstr Call = MF.instrs(MF.Blocks[Id]).front();
  Branch =
      MF.remakeInstr(Call, TAILJCC, {MF.operands(Call).front(), Condition});
  MF.Blocks[Id].NumInstrs = 0;
}

void X86InstrInfo::finishFunction(MachineFunction &MF) const {
  if (HasAVX && ClearsUpper && !savesWholeVectors(MF) &&
      llvm::is_contained(MF.VirtRegClasses, VR256RegClass))
    clearUpperHalves(MF);
  // Each takes a look at all edges.
  constexpr unsigned MaxTailCalls = 16;
  unsigned NumTried = 0;
  if (MF.IsOptimized)
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks))
      if (Block.NumInstrs == 1 && MF.instrs(Block)[0].Opcode == TAILJMPd &&
          Block.Label == SymbolId::None && ++NumTried <= MaxTailCalls)
        branchToCallee(MF, Id);
}

} // namespace dagsel
