// Up to here an invoke has been a call that always returns, followed by a
// branch. So the allocator needs no notion of exceptions, but it may have put
// moves between the two, which the unwinder would skip. They go to the start of
// both edges instead.

#include "Machine/Unwinding.h"
#include "dagsel/Support/ExceptionTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace dagsel {
namespace {

using Code = llvm::SmallVector<MachineInstr, 8>;

class PadPreparer {
public:
  PadPreparer(MachineFunction &MF, const UnwindConvention &ABI, FlowGraph &Flow,
              RegisterUsage &Usage, uint32_t NumOldBlocks)
      : MF(MF), ABI(ABI), Flow(Flow), Usage(Usage), NumOldBlocks(NumOldBlocks),
        SharedEntries(NumOldBlocks) {}

  /// Fails if the block has no call.
  bool prepare(uint32_t Id) {
    MachineBlock &Block = MF.Blocks[Id];
    MachineInstr *First = &MF.Instrs[Block.FirstInstr];
    MachineInstr *Branch = First + Block.NumInstrs - 1, *AfterCall = Branch;
    while (AfterCall != First && !MF.getDesc(AfterCall[-1]).isCall())
      --AfterCall;
    if (AfterCall == First)
      return false;
    MachineInstr Call = AfterCall[-1];
    bool HasSelector = MF.operands(*Branch).back().getImm() != 0;
    Code Tail(AfterCall, Branch);
    *AfterCall = *Branch;
    Block.NumInstrs -= Tail.size();
    Usage.LiveOuts[Id] = AllUnits;

    uint32_t UnwindEdge = Block.FirstEdge;
    addEntry(Id, UnwindEdge, HasSelector, copyForPad(Call, Tail));
    if (!Tail.empty())
      putOnEdge(Id, UnwindEdge + 1, Tail);
    return true;
  }

private:
  static constexpr RegUnitMask AllUnits = ~RegUnitMask{0};

  RegUnitMask getUnits(MachineOperand Op) const {
    return Op.isPhysical() ? MF.Tables->Registers[Op.Value].Units : 0;
  }

  /// Leaves out what only receives the results, of which there are none.
  Code copyForPad(MachineInstr Call, const Code &Tail) {
    Code Kept;
    RegUnitMask Junk = MF.getImplicitDefs(Call);
    for (MachineInstr MI : Tail) {
      llvm::SmallVector<MachineOperand, 8> Ops(MF.operands(MI));
      if (MI.Opcode == TargetOpcode::COPY && (getUnits(Ops[1]) & Junk)) {
        Junk |= getUnits(Ops[0]);
        continue;
      }
      // A callee that pops its arguments has moved the stack either way.
      if (MF.getDesc(MI).hasSideEffects() &&
          MI.Opcode != MF.Tables->Frames->StackRestore)
        continue;
      for (MachineOperand Op : Ops)
        Junk &= Op.IsDef ? ~getUnits(Op) : AllUnits;
      Kept.push_back(MF.remakeInstr(MI, MI.Opcode, Ops));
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
    bool IsShared = Moves.empty() && !hasOneEntry(Pad);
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
    putOnEdge(From, Edge, Moves);
    if (IsShared)
      SharedEntries[Pad] = MF.Edges[Edge].Target;
  }

  bool hasOneEntry(uint32_t Block) const {
    return Block >= NumOldBlocks || (Flow.predecessors(Block).size() == 1 &&
                                     MF.Blocks[Block].Label == SymbolId::None);
  }

  void putOnEdge(uint32_t From, uint32_t Edge, const Code &Instrs) {
    uint32_t Target = MF.Edges[Edge].Target;
    if (!hasOneEntry(Target)) {
      MachineBlock New;
      New.FirstEdge = MF.Edges.size();
      New.NumEdges = 1;
      MF.Edges.push_back({.Target = Target});
      Flow.addBlockOnEdge(From, Edge, Target);
      Target = MF.Edges[Edge].Target = MF.Blocks.size();
      MF.Blocks.push_back(New);
      Usage.LiveOuts.push_back(AllUnits);
    }
    MachineBlock &Block = MF.Blocks[Target];
    uint32_t OldFirst = std::exchange(Block.FirstInstr, MF.Instrs.size());
    llvm::append_range(MF.Instrs, Instrs);
    for (uint32_t I = 0; I != Block.NumInstrs; ++I)
      MF.Instrs.push_back(MF.Instrs[OldFirst + I]);
    Block.NumInstrs += Instrs.size();
  }

  MachineFunction &MF;
  const UnwindConvention &ABI;
  FlowGraph &Flow;
  RegisterUsage &Usage;
  uint32_t NumOldBlocks;
  /// By landing pad: a block, or zero.
  std::vector<uint32_t> SharedEntries;
};

} // namespace

llvm::Error prepareLandingPads(MachineFunction &MF, const TargetInstrInfo &TII,
                               FlowGraph &Flow, RegisterUsage &Usage,
                               uint32_t NumOldBlocks) {
  const UnwindConvention *ABI = TII.getUnwindConvention();
  if (!ABI)
    return llvm::createStringError(
        "landing pads are not supported on this target");
  PadPreparer Preparer(MF, *ABI, Flow, Usage, NumOldBlocks);
  // Backwards, so that a shared entry ranks after all the calls that use it.
  for (uint32_t Id = NumOldBlocks; Id-- != 0;) {
    llvm::ArrayRef<MachineInstr> Instrs = MF.instrs(MF.Blocks[Id]);
    if (!Instrs.empty() && Instrs.back().Opcode == TargetOpcode::UNWIND_EDGE &&
        !Preparer.prepare(Id))
      return llvm::createStringError("a br_unwind follows no call");
  }
  return llvm::Error::success();
}

} // namespace dagsel
