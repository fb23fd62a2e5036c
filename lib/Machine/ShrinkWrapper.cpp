// A block is plain if it makes no call, touches no frame object and lies in no
// loop. The trunk is the plain blocks from the entry up to one block, which the
// prologue then comes before. The exits are those that branch off the trunk and
// reach a return by plain blocks alone. An exit that the rest of the function
// also leads to is copied.
//
// The allocator knows nothing of this, and has moved arguments to callee-saved
// registers as early as it could. So the trunk and the exits use a caller-saved
// register in the place of each, at best the one that the argument came in, and
// the moves follow the prologue. Only a bounded part of the function is read.

#include "Machine/ShrinkWrapper.h"

#include "Machine/BlockCopies.h"
#include "Machine/Tracing.h"
#include "dagsel/Machine/BlockEditor.h"
#include "dagsel/Machine/DebugNotes.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

static constexpr uint32_t MaxPlainInstrs = 64, MaxExitDepth = 3;
static constexpr uint32_t MaxCopiedInstrs = 8, MaxFramedInstrsRead = 24;
/// The change, and each instruction that it copies, must save this many
/// instructions on an average call.
static constexpr float MinWrappingGain = 0.5F, MinGainPerCopy = 0.25F;

/// These conventions and attributes want something done at every entry.
bool ShrinkWrapper::isAllowed() const {
  const FunctionInfo &Info = MF->Info;
  return MF->IsOptimized && !Info.OptimizeForSize && !Info.MinimizeSize &&
         TII->canShrinkWrap() &&
         (MF->Convention == CallConv::C || MF->Convention == CallConv::Fast) &&
         !MF->NeedsFramePointer && !Info.IsNaked && !Info.CallsReturnsTwice &&
         !Info.SavesAllIntegers && !Info.SignsInLeaf && !Info.HasSites &&
         Info.PinnedRegister == 0 && Info.NumEntryNops == 0 &&
         Info.EntryHook == SymbolId::None;
}

/// Whether a stand-in could take the place of each saved register of `MI`.
bool ShrinkWrapper::canRename(const MachineInstr &MI) const {
  const InstrDesc &Desc = MF->getDesc(MI);
  llvm::ArrayRef<MachineOperand> Ops = MF->operands(MI);
  for (unsigned No = 0; No != Ops.size(); ++No) {
    if (!Ops[No].isPhysical() || !(MF->getUnits(Ops[No].Value) & FrameUnits))
      continue;
    bool IsFixed = MI.Opcode >= TargetOpcode::ARGUMENTS &&
                   (No >= Desc.NumOperands || Desc.OperandList[No].FixedReg);
    if (IsFixed || (MF->getUnits(Ops[No].Value) & ~GeneralUnits))
      return false;
  }
  return true;
}

inline bool ShrinkWrapper::isPlain(const MachineInstr &MI) const {
  const InstrDesc &Desc = MF->getDesc(MI);
  if (MI.Opcode > TargetOpcode::ARGUMENTS &&
      MI.Opcode < TargetOpcode::FirstTargetOpcode)
    return false;
  if (Desc.isReturn()
          ? MF->getFacts(MI).Popped != 0
          : Desc.isCall() || Desc.isIndirectBranch() ||
                Desc.isNotDuplicable() || Desc.hasRegisterList() ||
                ((Desc.ImplicitUses | Desc.ImplicitDefs) & FrameUnits))
    return false;
  RegUnitMask Named = 0;
  for (MachineOperand Op : MF->operands(MI)) {
    if (Op.isPhysical())
      Named |= MF->getUnits(Op.Value);
    else if (Op.Role == MachineOperand::FrameIndex)
      return false;
  }
  return !(Named & FrameUnits) || canRename(MI);
}

bool ShrinkWrapper::isPlain(uint32_t Id) {
  const MachineBlock &Block = MF->Blocks[Id];
  if (Flow.getLoopOf(Id) != 0 || Block.NumEdges > 2 ||
      Block.Label != SymbolId::None || Block.NumInstrs >= Budget)
    return false;
  llvm::ArrayRef<MachineInstr> Instrs = MF->instrs(Block);
  if (Block.NumEdges == 0 &&
      (Instrs.empty() || !MF->getDesc(Instrs.back()).isReturn()))
    return false;
  for (const MachineInstr &MI : Instrs)
    if (!isPlain(MI))
      return false;
  Budget -= Block.NumInstrs + 1;
  return true;
}

ShrinkWrapper::Kind ShrinkWrapper::classify(uint32_t Id, unsigned Depth) {
  if (Kinds[Id] != Kind::Unknown || Depth > MaxExitDepth)
    return Kinds[Id];
  if (!isPlain(Id))
    return Kinds[Id] = Kind::NeedsFrame;
  bool Exits = llvm::all_of(MF->edges(MF->Blocks[Id]), [&](MachineEdge Edge) {
    return classify(Edge.Target, Depth + 1) == Kind::OnlyExits;
  });
  return Kinds[Id] = Exits ? Kind::OnlyExits : Kind::Plain;
}

void ShrinkWrapper::reach(const Member &From, uint32_t Edge) {
  uint32_t Target = MF->Edges[Edge].Target;
  auto Known = std::ranges::find(Open, Target, &Member::Original);
  Member &To = Known != Open.end() ? *Known : Open.emplace_back();
  To.Original = To.Id = Target;
  To.NumEdgesIn += From.Id == From.Original;
  To.Frequency += From.Frequency * Flow.getProbability(Edge);
}

ShrinkWrapper::Member ShrinkWrapper::takeFirstOpen() {
  auto First = std::ranges::min_element(
      Open, {}, [&](const Member &M) { return Flow.getRank(M.Original); });
  Member Taken = *First;
  Open.erase(First);
  return Taken;
}

/// Of the trunks that let most calls leave early, finds the shortest.
bool ShrinkWrapper::findTrunk() {
  Kinds.assign(MF->Blocks.size(), Kind::Unknown);
  Kinds[0] = Kind::Plain;
  Open.assign(1, {.Frequency = 1});
  EarlyShare = 0;
  NumInTrunk = 0;
  for (float Share = 0; !Open.empty();) {
    Member Next = takeFirstOpen();
    Next.IsUnavoidable = Open.empty();
    if (Next.IsUnavoidable && Share > EarlyShare) {
      EarlyShare = Share;
      NumInTrunk = Members.size();
      FirstFramed = Next.Id;
    }
    if (Kinds[Next.Id] != Kind::Plain ||
        Next.NumEdgesIn != Flow.countPredecessors(Next.Id))
      break;
    Members.push_back(Next);
    const MachineBlock &Block = MF->Blocks[Next.Id];
    for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges;
         ++E) {
      if (classify(MF->Edges[E].Target, 0) == Kind::OnlyExits)
        Share += Next.Frequency * Flow.getProbability(E);
      else
        reach(Next, E);
    }
  }
  Members.resize(NumInTrunk);
  return NumInTrunk != 0;
}

bool ShrinkWrapper::findExits() {
  Open.clear();
  NumCopiedInstrs = 0;
  // The copies will follow the block of the prologue.
  uint32_t NextCopy = MF->Blocks.size() + 1;
  for (size_t I = 0; I != Members.size() || !Open.empty(); ++I) {
    if (I == Members.size()) {
      Member &Exit = Members.emplace_back(takeFirstOpen());
      if (Exit.NumEdgesIn != Flow.countPredecessors(Exit.Id)) {
        NumCopiedInstrs += MF->Blocks[Exit.Id].NumInstrs;
        Exit.Id = NextCopy++;
      }
    }
    const MachineBlock &Block = MF->Blocks[Members[I].Original];
    for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges;
         ++E)
      if (Kinds[MF->Edges[E].Target] == Kind::OnlyExits)
        reach(Members[I], E);
  }
  return NumCopiedInstrs <= MaxCopiedInstrs;
}

/// What the trunk leaves for the rest of the function, or somewhat more.
RegUnitMask ShrinkWrapper::findLiveAtFrame() const {
  RegUnitMask Written = 0, Live = 0;
  for (const Member &M : members().take_front(NumInTrunk)) {
    for (const MachineInstr &MI : MF->instrs(MF->Blocks[M.Id]))
      Written |= getRegAccess(*MF, MI).Writes;
    if (llvm::any_of(MF->edges(MF->Blocks[M.Id]),
                     [&](MachineEdge E) { return E.Target == FirstFramed; }))
      Live |= Usage.LiveOuts[M.Id];
  }
  llvm::ArrayRef<MachineInstr> Instrs = MF->instrs(MF->Blocks[FirstFramed]);
  RegUnitMask Needed = Instrs.size() <= MaxFramedInstrsRead
                           ? Usage.LiveOuts[FirstFramed]
                           : ~RegUnitMask{0};
  for (MachineInstr MI :
       llvm::reverse(Instrs.take_front(MaxFramedInstrsRead))) {
    RegAccess Here = getRegAccess(*MF, MI);
    Needed = (Needed & ~Here.Writes) | Here.Reads;
  }
  return Written & Live & Needed;
}

/// Lists the saved registers that `MI` names, and keeps them to their classes.
void ShrinkWrapper::noteOperands(const MachineInstr &MI) {
  llvm::ArrayRef<MachineOperand> Ops = MF->operands(MI);
  for (unsigned No = 0; No != Ops.size(); ++No) {
    MachineOperand Op = Ops[No];
    if (!Op.isPhysical() || !(MF->getUnits(Op.Value) & MF->CalleeSavedUnits))
      continue;
    auto Known = std::ranges::find(StandIns, Op.Value, &StandIn::Saved);
    StandIn &Own = Known != StandIns.end() ? *Known : StandIns.emplace_back();
    Own.Saved = Op.getPhysReg();
    if (MI.Opcode == TargetOpcode::COPY && Own.Hint == 0)
      Own.Hint = Ops[1 - No].getPhysReg();
    if (MI.Opcode >= TargetOpcode::FirstTargetOpcode)
      Own.Conflicts |=
          ~MF->Tables->RegClasses[MF->getDesc(MI).OperandList[No].RegClass]
               .Units;
  }
}

/// `Live` is what is read after `MI`. The two sides of a copy may be one.
void ShrinkWrapper::noteConflicts(const MachineInstr &MI, RegUnitMask Writes,
                                  RegUnitMask Live) {
  if (MI.Opcode == TargetOpcode::COPY)
    Live &= ~MF->getUnits(MF->operands(MI)[1].Value);
  else if (llvm::any_of(MF->getDesc(MI).operands(),
                        [](OperandDesc Op) { return Op.isEarlyClobber(); }))
    Live |= getRegAccess(*MF, MI).Reads;
  for (StandIn &Each : StandIns) {
    RegUnitMask Own = MF->getUnits(Each.Saved);
    if (Writes & Own)
      Each.Conflicts |= Live | Writes;
    else if (Live & Own)
      Each.Conflicts |= Writes;
  }
}

/// Fails if members may read what the caller has left in a saved register.
bool ShrinkWrapper::findConflicts() {
  for (const Member &M : Members)
    for (const MachineInstr &MI : MF->instrs(MF->Blocks[M.Original]))
      noteOperands(MI);
  LiveAtFrame = findLiveAtFrame();
  for (Member &M : llvm::reverse(Members)) {
    const MachineBlock &Block = MF->Blocks[M.Original];
    for (const MachineEdge &Edge : MF->edges(Block)) {
      auto Next = std::ranges::find(Members, Edge.Target, &Member::Original);
      M.LiveOut |= Next == Members.end() ? LiveAtFrame : Next->LiveIn;
    }
    M.LiveIn = M.LiveOut;
    for (const MachineInstr &MI : llvm::reverse(MF->instrs(Block))) {
      RegAccess Here = getRegAccess(*MF, MI);
      // Of the saved registers, a return reads only what members leave alone.
      if (const InstrDesc &Desc = MF->getDesc(MI); Desc.isReturn()) {
        Here = {Desc.ImplicitUses & ~MF->CalleeSavedUnits, 0};
        for (MachineOperand Op : MF->operands(MI))
          Here.Reads |= MF->getUnits(Op.isPhysical() ? Op.Value : 0);
      }
      if ((Here.Writes & GeneralUnits) &&
          ((Here.all() | M.LiveIn) & MF->CalleeSavedUnits))
        noteConflicts(MI, Here.Writes, M.LiveIn);
      M.LiveIn = (M.LiveIn & ~Here.Writes) | Here.Reads;
    }
  }
  return !(Members.front().LiveIn & MF->CalleeSavedUnits);
}

bool ShrinkWrapper::chooseStandIns() {
  llvm::ArrayRef<PhysReg> Choices =
      MF->Tables->RegClasses[TII->Convention.PointerClass].Order;
  RegUnitMask Barred = MF->CalleeSavedUnits | TII->getReservedUnits(*MF);
  auto Try = [&](StandIn &Own, PhysReg Reg) {
    if (Own.Free != 0 || (MF->getUnits(Reg) & (Own.Conflicts | Barred)))
      return;
    Own.Free = Reg;
    for (StandIn &Other : StandIns)
      if (Other.Conflicts & MF->getUnits(Own.Saved))
        Other.Conflicts |= MF->getUnits(Reg);
  };
  for (StandIn &Each : StandIns)
    if (llvm::is_contained(Choices, Each.Hint))
      Try(Each, Each.Hint);
  for (StandIn &Each : StandIns)
    for (PhysReg Reg : Choices)
      Try(Each, Reg);
  return llvm::all_of(StandIns, [](const StandIn &S) { return S.Free != 0; });
}

/// In the prologue and in an epilogue, one instruction is counted for each
/// register, and one for the stack pointer.
static unsigned countFrameInstrs(const FrameLayout &Frame) {
  return 2 * (countUnits(Frame.SavedUnits) + (Frame.Adjustment != 0));
}

bool ShrinkWrapper::pays(const FrameLayout &Frame) const {
  float NumNewMoves = llvm::count_if(StandIns, [&](const StandIn &Each) {
    return Each.Free != Each.Hint && (LiveAtFrame & MF->getUnits(Each.Saved));
  });
  float Gain = EarlyShare * static_cast<float>(countFrameInstrs(Frame)) -
               (1 - EarlyShare) * NumNewMoves;
  return Gain >=
         MinWrappingGain + MinGainPerCopy * static_cast<float>(NumCopiedInstrs);
}

PhysReg ShrinkWrapper::rename(PhysReg Reg) const {
  auto Found = std::ranges::find(StandIns, Reg, &StandIn::Saved);
  return Found == StandIns.end() ? Reg : Found->Free;
}

RegUnitMask ShrinkWrapper::renameUnits(RegUnitMask Units) const {
  RegUnitMask Renamed = Units & ~MF->CalleeSavedUnits;
  for (const StandIn &Each : StandIns)
    if (Units & MF->getUnits(Each.Saved))
      Renamed |= MF->getUnits(Each.Free);
  return Renamed;
}

/// Tells a debugger which value the move puts in `Saved`: the last that the
/// trunk has placed there, if it does so on every path.
void ShrinkWrapper::describeMove(MachineInstr &Move, PhysReg Saved) {
  const std::vector<Placement> &Placements = MF->Debug->Placements;
  uint32_t Value = Placement::None;
  for (const Member &M : members().take_front(NumInTrunk))
    for (const MachineInstr &MI : MF->instrs(MF->Blocks[M.Id])) {
      if (!(getRegAccess(*MF, MI).Writes & MF->getUnits(Saved)))
        continue;
      Value = Placement::None;
      for (uint32_t At = MF->getFacts(MI).Placed; At != Placement::None;
           At = Placements[At].Next)
        if (M.IsUnavoidable && Placements[At].Where == Saved)
          Value = Placements[At].Value;
    }
  if (Value != Placement::None)
    MF->Debug->addPlacement(MF->editFacts(Move), Saved, Value);
}

/// Fails if the prologue would write a register that the trunk has a value in.
bool ShrinkWrapper::addPrologue(FrameLayout Frame) {
  MachineBlock Block;
  Block.FirstInstr = MF->Instrs.size();
  Frame.IsLate = true;
  TII->emitPrologue(*MF, Frame);
  RegUnitMask Written = 0;
  for (size_t I = Block.FirstInstr; I != MF->Instrs.size(); ++I)
    Written |= getRegAccess(*MF, MF->Instrs[I]).Writes;
  if (Written & renameUnits(LiveAtFrame)) {
    MF->Instrs.resize(Block.FirstInstr);
    MF->FrameEffects.clear();
    return false;
  }

  for (const StandIn &Each : StandIns) {
    if (!(LiveAtFrame & MF->getUnits(Each.Saved)))
      continue;
    MF->append(TargetOpcode::COPY,
               {MachineOperand::physical(Each.Saved, /*IsDef=*/true),
                MachineOperand::physical(Each.Free),
                MachineOperand::imm(TII->Convention.PointerClass)});
    if (MF->Debug) [[unlikely]]
      describeMove(MF->Instrs.back(), Each.Saved);
  }
  if (MF->Trace) [[unlikely]]
    addCause(
        *MF, llvm::MutableArrayRef(MF->Instrs).slice(Block.FirstInstr),
        {"prologue", "it sets up the frame, once the early exits are past"});
  Block.NumInstrs = MF->Instrs.size() - Block.FirstInstr;
  Block.FirstEdge = MF->Edges.size();
  Block.NumEdges = 1;
  MF->Edges.push_back({.Target = FirstFramed});
  MF->Blocks.push_back(Block);
  Flow.addBlockBetween(Members[NumInTrunk - 1].Id, FirstFramed, 1 - EarlyShare);
  Usage.LiveOuts.push_back(LiveAtFrame);
  return true;
}

void ShrinkWrapper::renameIn(MachineInstr &MI) {
  for (MachineOperand &Op : MF->operands(MI))
    if (Op.isPhysical() && (MF->getUnits(Op.Value) & FrameUnits))
      Op.Value = rename(Op.getPhysReg());
  if (MF->Debug)
    MF->Debug->movePlacements(*MF, MI,
                              [&](uint32_t Where) { return rename(Where); });
}

void ShrinkWrapper::rewriteMembers() {
  uint32_t Prologue = MF->Blocks.size() - 1;
  for (const Member &M : Members) {
    if (M.Id != M.Original) {
      copyBlock(*MF, Flow, M.Original, M.Frequency);
      Usage.LiveOuts.push_back(0);
    }
    Usage.LiveOuts[M.Id] = renameUnits(M.LiveOut);
    MachineBlock &Block = MF->Blocks[M.Id];
    for (uint32_t E = 0; E != Block.NumEdges; ++E) {
      uint32_t &Target = MF->Edges[Block.FirstEdge + E].Target;
      auto Next = std::ranges::find(Members, Target, &Member::Original);
      Target = Next == Members.end() ? Prologue : Next->Id;
    }
    auto Instrs = llvm::MutableArrayRef(MF->Instrs)
                      .slice(Block.FirstInstr, Block.NumInstrs);
    for (MachineInstr &MI : Instrs)
      renameIn(MI);
    auto DoesNothing = [&](const MachineInstr &MI) {
      return MI.Opcode == TargetOpcode::COPY &&
             MF->operands(MI)[0].Value == MF->operands(MI)[1].Value;
    };
    Block.NumInstrs = llvm::remove_if(Instrs, DoesNothing) - Instrs.begin();
  }
}

bool ShrinkWrapper::isFrameless(uint32_t Block) const {
  return std::ranges::find(Members, Block, &Member::Id) != Members.end();
}

bool ShrinkWrapper::run(MachineFunction &Function,
                        const TargetInstrInfo &Target,
                        const FrameLayout &Frame) {
  MF = &Function;
  TII = &Target;
  Members.clear();
  if (MF->Blocks.size() == 1 || !isAllowed() || countFrameInstrs(Frame) == 0)
    return false;
  const FrameConvention &ABI = TII->Convention;
  GeneralUnits = MF->Tables->RegClasses[ABI.PointerClass].Units;
  FrameUnits = MF->CalleeSavedUnits | MF->getUnits(ABI.StackPointer) |
               MF->getUnits(ABI.ReturnAddress);
  Budget = MaxPlainInstrs;
  // Whether it can pay is asked first with no moves, which is quicker.
  StandIns.clear();
  if (isPlain(0) && findTrunk() && findExits() && pays(Frame) &&
      findConflicts() && chooseStandIns() && pays(Frame) &&
      addPrologue(Frame)) {
    rewriteMembers();
    return true;
  }
  Members.clear();
  return false;
}

} // namespace dagsel
