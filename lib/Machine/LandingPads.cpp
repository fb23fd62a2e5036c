// Up to here an invoke has been a call that always returns, followed by a
// branch, so the allocator needs no notion of exceptions.

#include "Machine/Unwinding.h"
#include "dagsel/Support/ExceptionTable.h"

#include "llvm/Support/Error.h"

namespace dagsel {
namespace {

using Code = EdgeFiller::Code;

class PadPreparer {
public:
  PadPreparer(MachineFunction &MF, const UnwindConvention &ABI,
              EdgeFiller &Edges)
      : MF(MF), ABI(ABI), Edges(Edges), SharedEntries(Edges.NumOldBlocks) {}

  /// Fails if the block has no call.
  bool prepare(uint32_t Id) {
    std::optional<Code> Tail =
        Edges.cutTail(Id, [&](MachineInstr MI) { return mayThrow(MF, MI); });
    if (!Tail)
      return false;
    llvm::ArrayRef<MachineInstr> Last = MF.instrs(MF.Blocks[Id]).take_back(2);
    bool HasSelector = MF.operands(Last[1]).back().getImm() != 0;
    uint32_t UnwindEdge = MF.Blocks[Id].FirstEdge;
    addEntry(Id, UnwindEdge, HasSelector, copyForPad(Last[0], *Tail));
    if (!Tail->empty())
      Edges.putOnEdge(Id, UnwindEdge + 1, *Tail);
    return true;
  }

private:
  RegUnitMask getUnits(MachineOperand Op) const {
    return Op.isPhysical() ? MF.Tables->Registers[Op.Value].Units : 0;
  }

  /// Leaves out what only receives the results, of which there are none.
  Code copyForPad(MachineInstr Call, const Code &Tail) {
    Code Kept;
    RegUnitMask Junk = MF.getImplicitDefs(Call);
    for (MachineInstr MI : Tail) {
      llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
      if (MI.Opcode == TargetOpcode::COPY && (getUnits(Ops[1]) & Junk)) {
        Junk |= getUnits(Ops[0]);
        continue;
      }
      // A callee that pops its arguments has moved the stack either way.
      if (MF.getDesc(MI).hasSideEffects() &&
          MI.Opcode != MF.Tables->Frames->StackRestore)
        continue;
      for (MachineOperand Op : Ops)
        Junk &= Op.IsDef ? ~getUnits(Op) : EdgeFiller::AllUnits;
      Kept.push_back(Edges.copy(MI));
    }
    return Kept;
  }

  MachineInstr makeStore(uint32_t Object, PhysReg Reg) {
    return MF.makeInstr(
        TargetOpcode::COPY,
        {MachineOperand::indexed(MachineOperand::FrameIndex, Object),
         MachineOperand::physical(Reg), MachineOperand::imm(ABI.PointerClass)});
  }

  /// Calls that need no moves of their own enter their pad at one place.
  void addEntry(uint32_t From, uint32_t Edge, bool HasSelector, Code Moves) {
    uint32_t Pad = MF.Edges[Edge].Target;
    bool IsShared = Moves.empty() && !Edges.hasOneEntry(Pad);
    if (IsShared && SharedEntries[Pad] != 0) {
      MF.Edges[Edge].Target = SharedEntries[Pad];
      return;
    }
    const ExceptionTable &Table = *MF.Info.Exceptions;
    if (HasSelector)
      Moves.insert(Moves.begin(),
                   makeStore(Table.SelectorObject, ABI.SelectorRegister));
    Moves.insert(Moves.begin(),
                 makeStore(Table.ExceptionObject, ABI.ExceptionRegister));
    Edges.putOnEdge(From, Edge, Moves);
    if (IsShared)
      SharedEntries[Pad] = MF.Edges[Edge].Target;
  }

  MachineFunction &MF;
  const UnwindConvention &ABI;
  EdgeFiller &Edges;
  /// By landing pad: a block, or zero.
  std::vector<uint32_t> SharedEntries;
};

} // namespace

llvm::Error prepareLandingPads(MachineFunction &MF, const TargetInstrInfo &TII,
                               EdgeFiller Edges) {
  const UnwindConvention *ABI = TII.getUnwindConvention();
  if (!ABI)
    return llvm::createStringError(
        "landing pads are not supported on this target");
  PadPreparer Preparer(MF, *ABI, Edges);
  // Backwards, so that a shared entry ranks after all the calls that use it.
  for (uint32_t Id = Edges.NumOldBlocks; Id-- != 0;)
    if (Edges.endsWith(Id, TargetOpcode::UNWIND_EDGE) && !Preparer.prepare(Id))
      return llvm::createStringError("a br_unwind follows no call");
  return llvm::Error::success();
}

} // namespace dagsel
