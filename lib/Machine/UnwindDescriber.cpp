// Prologues and epilogues say what they do to the frame. One walk over the
// edges then finds the state in which each block is entered, and a second, in
// the order of the code, marks every change. So the description is exact at
// each instruction, as a signal handler or a profiler needs.

#include "Machine/Unwinding.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace dagsel {

void UnwindDescriber::apply(const FrameEffect &Effect, State &Now) {
  PhysReg StackPointer = MF->Unwinding->StackPointer;
  switch (Effect.Role) {
  case FrameEffect::MoveStack:
    Now.Depth -= Effect.Offset;
    break;
  case FrameEffect::Save: {
    Slot Place{Effect.Reg, Effect.Offset - Now.Depth};
    size_t Number = std::ranges::find(Slots, Place) - Slots.begin();
    if (Number == Slots.size())
      Slots.push_back(Place);
    assert(Number < 64 && "more saved registers than any ABI has");
    Now.Saved |= uint64_t{1} << Number;
    break;
  }
  case FrameEffect::Restore:
    for (size_t Number = 0; Number != Slots.size(); ++Number)
      if (Slots[Number].Reg == Effect.Reg)
        Now.Saved &= ~(uint64_t{1} << Number);
    if (Now.Base == Effect.Reg)
      Now.Base = StackPointer;
    break;
  case FrameEffect::Anchor:
    if (Now.Base == StackPointer) {
      Now.Base = Effect.Reg;
      Now.BaseDepth = Now.Depth - Effect.Offset;
    }
    break;
  case FrameEffect::StackFromAnchor:
    if (Now.Base == Effect.Reg)
      Now.Depth = Now.BaseDepth - Effect.Offset;
    break;
  case FrameEffect::ToggleSignature:
    Now.IsSigned = !Now.IsSigned;
    break;
  }
  if (Now.Base == StackPointer)
    Now.BaseDepth = Now.Depth;
}

void UnwindDescriber::apply(uint32_t Block, uint32_t At, State &Now) {
  for (const FrameEffect &Effect :
       MF->frameEffects(MF->Instrs[MF->Blocks[Block].FirstInstr + At]))
    apply(Effect, Now);
}

/// Returns whether some block other than the entry passes a change on.
bool UnwindDescriber::findChanges() {
  Changes.clear();
  uint32_t *First = FirstChanges.restart(MF->Blocks.size() + 1);
  *First++ = 0;
  bool IsPassedOn = false;
  for (const MachineBlock &Block : MF->Blocks) {
    bool IsEntry = &Block == MF->Blocks.data();
    // Only tail merging and shrink-wrapping put effects anywhere else.
    if (MF->IsOptimized || IsEntry || Block.NumEdges == 0)
      for (const MachineInstr &MI : MF->instrs(Block))
        if (!MF->frameEffects(MI).empty()) [[unlikely]] {
          Changes.push_back(&MI - MF->instrs(Block).data());
          IsPassedOn |=
              !IsEntry && !MF->getDesc(MF->instrs(Block).back()).isReturn();
        }
    *First++ = Changes.size();
  }
  return IsPassedOn;
}

/// Returns the number of the state that the block leaves.
uint32_t UnwindDescriber::findExitState(uint32_t Block, uint32_t Entry) {
  if (changesOf(Block).empty())
    return Entry;
  State Now = States[Entry];
  for (uint32_t At : changesOf(Block))
    apply(Block, At, Now);
  States.push_back(Now);
  return States.size() - 1;
}

void UnwindDescriber::followEdges() {
  IsTarget.assign(MF->Blocks.size() + 1, false);
  IsTarget.back() = true;
  for (const MachineBlock &Block : MF->Blocks)
    for (const MachineEdge &Edge : MF->edges(Block))
      IsTarget[Edge.Target] = true;
  Worklist.assign(1, 0);
  while (!Worklist.empty()) {
    uint32_t Id = Worklist.back();
    Worklist.pop_back();
    llvm::ArrayRef<MachineEdge> Edges = MF->edges(MF->Blocks[Id]);
    // Where the last pass has cut a block up, the last part has the edges.
    MachineEdge ToNextPart{.Target = Id + 1};
    if (Edges.empty() && IsTarget[Id + 1])
      continue;
    uint32_t Exit = findExitState(Id, Entries[Id]);
    for (const MachineEdge &Edge : Edges.empty() ? ToNextPart : Edges)
      if (Entries[Edge.Target] == NoState) {
        Entries[Edge.Target] = Exit;
        Worklist.push_back(Edge.Target);
      }
  }
}

void UnwindDescriber::findEntryStates(bool IsPassedOn) {
  States.assign(1, Marked);
  bool IsUniform = !IsPassedOn && MF->Blocks.front().NumEdges != 0;
  Entries.assign(MF->Blocks.size(), IsUniform ? findExitState(0, 0) : NoState);
  Entries[0] = 0;
  if (!IsUniform)
    followEdges();
}

void UnwindDescriber::markChange(uint32_t Position, const State &Now) {
  auto Mark = [&](UnwindMark::Kind Role, PhysReg Reg, int64_t Value) {
    MF->UnwindMarks.push_back(
        {Position, Role,
         static_cast<uint16_t>(MF->Tables->Registers[Reg].DwarfNumber),
         static_cast<int32_t>(Value)});
  };
  if (Now.IsSigned != Marked.IsSigned)
    Mark(UnwindMark::SignatureToggled, 0, 0);
  if (Now.Base != Marked.Base)
    Mark(UnwindMark::DefineCFA, Now.Base, Now.BaseDepth);
  else if (Now.BaseDepth != Marked.BaseDepth)
    Mark(UnwindMark::OffsetCFA, Now.Base, Now.BaseDepth);
  for (uint64_t Gone = Marked.Saved & ~Now.Saved; Gone; Gone &= Gone - 1)
    Mark(UnwindMark::Restored, Slots[std::countr_zero(Gone)].Reg, 0);
  for (uint64_t New = Now.Saved & ~Marked.Saved; New; New &= New - 1) {
    const Slot &Place = Slots[std::countr_zero(New)];
    Mark(UnwindMark::Saved, Place.Reg, Place.Offset);
  }
  Marked = Now;
}

void UnwindDescriber::markFrame() {
  uint32_t Position = 0, Current = 0;
  for (uint32_t Id = 0; Id != MF->Blocks.size(); ++Id) {
    const MachineBlock &Block = MF->Blocks[Id];
    uint32_t First = std::exchange(Position, Position + Block.NumInstrs);
    if ((Entries[Id] == Current && changesOf(Id).empty()) ||
        Entries[Id] == NoState || Block.NumInstrs == 0 || Block.HoldsData)
      continue;
    State Now = States[Entries[Id]];
    markChange(First, Now);
    Current = changesOf(Id).empty() ? Entries[Id] : NoState;
    for (uint32_t At : changesOf(Id)) {
      apply(Id, At, Now);
      // What follows the last instruction is for the next block to say.
      if (At + 1 != Block.NumInstrs)
        markChange(First + At + 1, Now);
    }
  }
}

/// A call that no range covers would end the program, so the ranges leave no
/// gaps: each ends with the last of a run of calls that unwind alike.
void UnwindDescriber::markCalls() {
  std::vector<UnwindMark> Marks;
  uint32_t Position = 0;
  for (const MachineBlock &Block : MF->Blocks) {
    llvm::ArrayRef<MachineInstr> Instrs = MF->instrs(Block);
    for (const MachineInstr &MI : Instrs) {
      ++Position;
      if (!mayThrow(*MF, MI))
        continue;
      UnwindMark Run{Position, UnwindMark::EndOfCalls};
      if (const MachineInstr *Next = &MI + 1;
          Next != Instrs.end() && Next->Opcode == TargetOpcode::UNWIND_EDGE) {
        Run.Pad = MF->operands(*Next).front().Value;
        Run.Value = MF->operands(*Next).back().getImm();
      }
      if (!Marks.empty() && Marks.back().Pad == Run.Pad &&
          Marks.back().Value == Run.Value)
        Marks.pop_back();
      Marks.push_back(Run);
    }
  }
  std::ranges::merge(std::exchange(MF->UnwindMarks, {}), Marks,
                     std::back_inserter(MF->UnwindMarks), {},
                     &UnwindMark::Position, &UnwindMark::Position);
}

void UnwindDescriber::run(MachineFunction &Function,
                          const TargetInstrInfo &TII) {
  MF = &Function;
  MF->UnwindMarks.clear();
  MF->Unwinding = TII.getUnwindConvention();
  if (!MF->Unwinding)
    return;
  if (!MF->FrameEffects.empty() && MF->needsFrameMarks()) {
    int64_t Pushed = MF->Unwinding->PushedByCall;
    Marked = {Pushed, Pushed, 0, MF->Unwinding->StackPointer};
    Slots.clear();
    findEntryStates(findChanges());
    markFrame();
  }
  if (MF->Info.Exceptions)
    markCalls();
}

} // namespace dagsel
