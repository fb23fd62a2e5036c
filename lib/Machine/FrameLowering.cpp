// The objects with the most references for their size go nearest the base
// register, where offsets are short. One pass then copies the code, expanding
// the allocator's moves and resolving frame indices on the way.

#include "Machine/FrameLowering.h"

#include "Machine/OperandSearch.h"
#include "Machine/ShrinkWrapper.h"
#include "Machine/Tracing.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <numeric>

namespace dagsel {

static bool isFrameIndex(MachineOperand Op) {
  return Op.Role == MachineOperand::FrameIndex;
}

void FrameLowering::countReferences(const MachineFunction &MF) {
  for (const SiteValue &V : MF.SiteValues)
    if (V.Role == SiteValue::Address)
      ++Areas[AreaOf[V.Object]].NumReferences;
  // This also counts the few operands that no instruction has any more.
  const MachineOperand *Ops = MF.Operands.data();
  constexpr size_t BatchSize = 8 * SearchWidth;
  for (size_t First = 0; First < MF.Operands.size(); First += BatchSize) {
    // The fewer loops over bits, the fewer are mispredicted.
    size_t Count = std::min(MF.Operands.size() - First, BatchSize);
    uint64_t Found = 0;
    for (size_t At = 0; At < Count; At += SearchWidth)
      Found |= uint64_t{matchOperands(Ops + First + At, FrameIndices)} << At;
    for (Found &= llvm::maskTrailingOnes<uint64_t>(Count); Found;
         Found &= Found - 1)
      ++Areas[AreaOf[Ops[First + std::countr_zero(Found)].Value]].NumReferences;
  }
}

bool FrameLowering::findAreas(const MachineFunction &MF,
                              const FrameConvention &ABI) {
  Order.clear();
  Areas.assign(MF.Frame.size(), {});
  AreaOf.resize(MF.Frame.size());
  if (MF.Frame.empty())
    return true;
  std::iota(AreaOf.begin(), AreaOf.end(), 0);
  for (uint32_t Id = 0; Id != MF.Frame.size(); ++Id)
    if (MF.Frame[Id].SharedSlot != 0)
      Order.push_back(Id);
  std::ranges::sort(Order, {}, [&](uint32_t Id) {
    return std::pair(MF.Frame[Id].SharedSlot, Id);
  });
  for (size_t I = 1; I < Order.size(); ++I)
    if (MF.Frame[Order[I]].SharedSlot == MF.Frame[Order[I - 1]].SharedSlot)
      AreaOf[Order[I]] = AreaOf[Order[I - 1]];

  countReferences(MF);
  uint64_t MaxSize = ABI.MaxFrameSize;
  Order.clear();
  for (uint32_t Id = 0; Id != MF.Frame.size(); ++Id) {
    const FrameObject &Object = MF.Frame[Id];
    Area &Room = Areas[AreaOf[Id]];
    if (Object.Role != FrameObject::OutgoingArguments &&
        Room.NumReferences == 0)
      continue;
    if (Object.Size > MaxSize || Object.Log2Align > llvm::Log2_64(MaxSize) ||
        Object.Offset > static_cast<int64_t>(MaxSize))
      return false;
    if (Object.Role == FrameObject::OutgoingArguments)
      Layout.OutgoingSize = std::max(
          Layout.OutgoingSize,
          llvm::alignTo(Object.Size,
                        std::max<uint64_t>(uint64_t{1} << Object.Log2Align,
                                           ABI.StackAlignment)));
    // An argument may need more alignment than the stack pointer always has.
    if (Object.Role != FrameObject::IncomingArgument)
      Layout.Log2LocalAlign = std::max(Layout.Log2LocalAlign, Object.Log2Align);
    if (Object.Role != FrameObject::Local && Object.Role != FrameObject::Spill)
      continue;
    Room.Size = std::max({Room.Size, Object.Size, uint64_t{1}});
    Room.Log2Align = std::max(Room.Log2Align, Object.Log2Align);
    Room.Exposed = std::max(Room.Exposed, Object.Exposed);
    if (AreaOf[Id] == Id)
      Order.push_back(Id);
  }
  return true;
}

void FrameLowering::placeAreas() {
  std::ranges::sort(Order, [&](uint32_t A, uint32_t B) {
    if (Areas[A].Exposed != Areas[B].Exposed)
      return Areas[A].Exposed < Areas[B].Exposed;
    uint64_t ForA = Areas[A].NumReferences * Areas[B].Size;
    uint64_t ForB = Areas[B].NumReferences * Areas[A].Size;
    return ForA != ForB ? ForA > ForB : A < B;
  });
  // The last stretch of padding is kept for a smaller object to fill.
  uint64_t End = 0, HoleStart = 0, HoleEnd = 0;
  for (uint32_t Id : Order) {
    Area &Room = Areas[Id];
    uint64_t Align = uint64_t{1} << Room.Log2Align;
    Room.Size = llvm::alignTo(Room.Size, Align);
    Room.Offset = llvm::alignTo(HoleStart, Align);
    if (Room.Offset + Room.Size <= HoleEnd &&
        Room.Exposed == FrameObject::Hidden) {
      HoleStart = Room.Offset + Room.Size;
      continue;
    }
    Room.Offset = llvm::alignTo(End, Align);
    if (Room.Offset != End) {
      HoleStart = End;
      HoleEnd = Room.Offset;
    }
    End = Room.Offset + Room.Size;
  }
  Layout.LocalSize = llvm::alignTo(End, uint64_t{1} << Layout.Log2LocalAlign);
}

StackAddress FrameLowering::getAddress(const MachineFunction &MF,
                                       MachineOperand Op) const {
  const FrameObject &Object = MF.Frame[Op.Value];
  if (Object.Role == FrameObject::OutgoingArguments)
    return {StackPointer, 0};
  if (Object.Role == FrameObject::IncomingArgument)
    return {Layout.IncomingArguments.Base,
            Layout.IncomingArguments.Offset + Object.Offset};
  // Below the base register, the near end is the top.
  const Area &Room = Areas[AreaOf[Op.Value]];
  uint64_t Offset = Layout.Locals.Offset < 0 && !MF.Info.HasStackGuard
                        ? Layout.LocalSize - Room.Offset - Room.Size
                        : Room.Offset;
  return {Layout.Locals.Base,
          Layout.Locals.Offset + static_cast<int64_t>(Offset)};
}

/// Only a target whose addresses reach the whole frame puts objects in one.
void FrameLowering::lowerStatement(MachineFunction &MF,
                                   const TargetInstrInfo &TII,
                                   MachineInstr MI) {
  for (unsigned No = 0; No != MI.NumOperands; ++No)
    if (MachineOperand Op = MF.operands(MI)[No]; isFrameIndex(Op)) {
      TII.emitFrameAccess(MF, MI, No, getAddress(MF, Op));
      MF.Instrs.pop_back();
    }
  MF.Instrs.push_back(MI);
}

[[gnu::always_inline]] inline void
FrameLowering::lower(MachineFunction &MF, const TargetInstrInfo &TII,
                     MachineInstr MI) {
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  if (MI.Opcode == TargetOpcode::COPY) {
    MachineOperand To = Ops[0], From = Ops[1];
    RegClassId Class = Ops[2].getImm();
    if (isFrameIndex(To))
      return TII.emitSpill(MF, getAddress(MF, To), From.getPhysReg(), Class);
    if (isFrameIndex(From))
      return TII.emitReload(MF, To.getPhysReg(), getAddress(MF, From), Class);
    return TII.emitCopy(MF, To.getPhysReg(), From.getPhysReg(), Class);
  }
  if (MI.Opcode < TargetOpcode::FirstTargetOpcode) {
    if (MI.Opcode >= TargetOpcode::UNWIND_EDGE)
      lowerStatement(MF, TII, MI);
    else if (MI.Opcode == TargetOpcode::PINNED_COPY)
      TII.emitCopy(MF, Ops[0].getPhysReg(), Ops[1].getPhysReg(),
                   Ops[2].getImm());
    return;
  }
  const InstrDesc &Desc = MF.getDesc(MI);
  if (Desc.isReturn())
    return TII.emitEpilogue(
        MF, Wrapper.isFrameless(CurrentBlock) ? NoFrame : Layout, MI);
  if (Desc.needsFramePointer()) [[unlikely]] {
    int64_t Outgoing = Layout.OutgoingSize;
    if (MI.Opcode == TII.Convention.StackSave)
      return TII.emitAddImmediate(MF, Ops[0].getPhysReg(), StackPointer,
                                  Outgoing);
    if (MI.Opcode == TII.Convention.StackRestore)
      return TII.emitAddImmediate(MF, StackPointer, Ops[0].getPhysReg(),
                                  -Outgoing);
  }

  if (!anyHolds(matchOperands(Ops.data(), FrameIndices) &
                    maskOperands(Ops.size()),
                Ops.size() > SearchWidth))
    return MF.Instrs.push_back(MI);
  const MachineOperand *Found = std::ranges::find_if(Ops, isFrameIndex);
  if (Found == Ops.end())
    MF.Instrs.push_back(MI);
  else if (MF.Frame[Found->Value].Role == FrameObject::Spill)
    TII.emitMemoryForm(MF, MI, getAddress(MF, *Found));
  else
    TII.emitFrameAccess(MF, MI, Found - Ops.begin(), getAddress(MF, *Found));
}

void FrameLowering::lowerBlock(MachineFunction &MF, const TargetInstrInfo &TII,
                               llvm::ArrayRef<MachineInstr> Block) {
  for (MachineInstr MI : Block)
    lower(MF, TII, MI);
}

void FrameLowering::lowerWithSources(MachineFunction &MF,
                                     const TargetInstrInfo &TII,
                                     llvm::ArrayRef<MachineInstr> Block) {
  for (MachineInstr MI : Block) {
    size_t First = MF.Instrs.size();
    lower(MF, TII, MI);
    if (MF.Trace && MF.getDesc(MI).isReturn())
      addCause(MF, llvm::MutableArrayRef(MF.Instrs).slice(First).drop_back(),
               {"epilogue", "it undoes the prologue", MF.getFacts(MI).Source});
    MF.passOnSource(MI, First);
  }
}

bool FrameLowering::run(MachineFunction &MF, const TargetInstrInfo &TII,
                        const RegisterUsage &Usage) {
  const FrameConvention &ABI = TII.Convention;
  StackPointer = ABI.StackPointer;
  Layout = {FrameShape(MF, ABI)};
  Layout.SavedUnits = Usage.SavedUnits | Layout.PointerUnits;
  if (MF.Info.SavesAllIntegers) [[unlikely]]
    for (PhysReg Reg : ABI.getSaves(MF.Convention).Integers)
      Layout.SavedUnits |= MF.getUnits(Reg) & MF.CalleeSavedUnits;
  if (MF.Info.RestoresPinned) [[unlikely]]
    Layout.SavedUnits |= MF.getUnits(MF.Info.PinnedRegister);
  Layout.Log2LocalAlign = Layout.Log2ForcedAlign;
  prepareSearches(MF);
  if (!findAreas(MF, ABI))
    return false;
  // The object that asked for it may have lost all its references.
  Layout.IsRealigned &=
      uint64_t{1} << Layout.Log2LocalAlign > Layout.KnownAlign;
  placeAreas();
  if (Layout.LocalSize + Layout.OutgoingSize > ABI.MaxFrameSize)
    return false;
  TII.planFrame(MF, Layout);
  if (Layout.Adjustment > ABI.MaxFrameSize)
    return false;

  bool IsWrapped = Wrapper.run(MF, TII, Layout);
  NoFrame.IncomingArguments = {StackPointer};
  prepareSearches(MF);

  // Not every convention counts the frame's pointers as saved registers.
  RegUnitMask AlwaysLive = MF.ReservedByUser | Layout.PointerUnits;
  MF.restartInstrs();
  for (uint32_t Id = 0; Id != MF.Blocks.size(); ++Id) {
    MachineBlock &Block = MF.Blocks[Id];
    uint32_t First = MF.Instrs.size();
    CurrentBlock = Id;
    if (Id == 0) {
      TII.emitPrologue(MF, IsWrapped ? NoFrame : Layout);
      MF.NumPrologueEffects = MF.FrameEffects.size();
      // It stands for ARGUMENTS.
      if (MF.Debug) [[unlikely]]
        for (MachineInstr &MI : MF.Instrs)
          MF.setSource(MI, 0);
      if (MF.Trace) [[unlikely]]
        addCause(MF, MF.Instrs,
                 {"prologue",
                  "it sets up the frame, or saves a register for the caller"});
    }
    llvm::ArrayRef Old(MF.OldInstrs.data() + Block.FirstInstr, Block.NumInstrs);
    if (MF.TracksSources || MF.Info.HasSites) [[unlikely]]
      lowerWithSources(MF, TII, Old);
    else
      lowerBlock(MF, TII, Old);
    TII.finishBlock(MF, First, Usage.LiveOuts[Id] | AlwaysLive);
    Block.FirstInstr = First;
    Block.NumInstrs = MF.Instrs.size() - First;
  }
  return true;
}

} // namespace dagsel
