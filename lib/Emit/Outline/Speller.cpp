// A call overwrites the return address, and like a jump to another function it
// may overwrite the target's scratch registers. So their liveness, which is
// worked out here for the finished code, decides where a sequence may start.

#include "Emit/Outline/Speller.h"

#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Machine/BlockEditor.h"
#include "dagsel/Machine/CallConv.h"
#include "dagsel/Module/Module.h"

namespace dagsel::outline {

/// About what a function without a frame takes in .eh_frame.
static constexpr uint8_t FrameRecordSize = 20;

bool mayOutlineFrom(const MachineFunction &MF) {
  const FunctionInfo &Info = MF.Info;
  if (!Info.MinimizeSize || !MF.Outlining.Call || !MF.IsOptimized)
    return false;
  // A section of its own may be the only memory that works while it runs, and
  // the linker may drop a comdat. Other conventions keep scratch registers.
  const Symbol &Own = (*MF.Symbols)[Info.Symbol];
  return Own.Section.empty() && Own.Comdat.empty() &&
         llvm::is_contained({CallConv::C, CallConv::Fast, CallConv::AAPCS,
                             CallConv::AAPCSWithVFP},
                            MF.Convention) &&
         !Info.HasSites && !Info.IsNaked && !Info.KeepsCallsApart &&
         !Info.SignsReturnAddress && Info.NumEntryNops == 0 &&
         Info.EntryHook == SymbolId::None;
}

static RegUnitMask getLinkUnits(const MachineFunction &MF) {
  return MF.getUnits(MF.Tables->Frames->ReturnAddress);
}

/// Adds what the operands do not show: lists of saved registers, the address
/// that a return goes to, and whatever assembly may look at.
static RegAccess getFullAccess(const MachineFunction &MF,
                               const MachineInstr &MI) {
  RegAccess Access = getRegAccess(MF, MI);
  const InstrDesc &Desc = MF.getDesc(MI);
  RegUnitMask Link = getLinkUnits(MF);
  if (MachineFunction::isStatement(MI))
    Access.Reads |= Link;
  if (Desc.isReturn() && (Desc.isCall() || !Desc.mayLoad()))
    Access.Reads |= Link;
  for (const FrameEffect &Effect : MF.frameEffects(MI)) {
    // A register may be saved by way of another.
    if (Effect.Role == FrameEffect::Save)
      Access.Reads |= Link | MF.Outlining.Scratch;
    else if (Effect.Role == FrameEffect::Restore)
      Access.Writes |= MF.getUnits(Effect.Reg);
  }
  return Access;
}

/// Which of `Wanted` are live at the end of each block.
static std::vector<RegUnitMask> findLiveOuts(const MachineFunction &MF,
                                             RegUnitMask Wanted) {
  size_t NumBlocks = MF.Blocks.size();
  std::vector<std::vector<uint32_t>> Predecessors(NumBlocks + 1);
  std::vector<RegAccess> Summaries(NumBlocks);
  std::vector<uint32_t> Worklist;
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
    for (const MachineEdge &Edge : MF.edges(Block))
      Predecessors[Edge.Target].push_back(Id);
    // Where the last pass has cut a block up, the last part has the edges.
    llvm::ArrayRef<MachineInstr> Instrs = MF.instrs(Block);
    if (Block.NumEdges == 0 &&
        (Instrs.empty() || !MF.getDesc(Instrs.back()).isReturn()))
      Predecessors[Id + 1].push_back(Id);
    for (const MachineInstr &MI : Instrs) {
      RegAccess Access = getFullAccess(MF, MI);
      Summaries[Id].Reads |= Access.Reads & ~Summaries[Id].Writes & Wanted;
      Summaries[Id].Writes |= Access.Writes;
    }
    Worklist.push_back(Id);
  }

  std::vector<RegUnitMask> LiveOuts(NumBlocks);
  while (!Worklist.empty()) {
    uint32_t Id = Worklist.back();
    Worklist.pop_back();
    RegUnitMask LiveIn =
        Summaries[Id].Reads | (LiveOuts[Id] & ~Summaries[Id].Writes);
    for (uint32_t Before : Predecessors[Id])
      if (LiveIn & ~LiveOuts[Before]) {
        LiveOuts[Before] |= LiveIn;
        Worklist.push_back(Before);
      }
  }
  return LiveOuts;
}

static bool meansTheSameElsewhere(MachineOperand Op) {
  return Op.Role == MachineOperand::None || Op.isPhysical() ||
         Op.Role == MachineOperand::Immediate ||
         Op.Role == MachineOperand::Symbol;
}

/// A linker may turn a jump to a missing weak function into a no-op.
static bool mayBecomeJump(const MachineFunction &MF, const MachineInstr &Call) {
  if (Call.Opcode != MF.Outlining.Call || !MF.frameEffects(Call).empty() ||
      (MF.Outlining.Scratch & ~MF.getImplicitDefs(Call)))
    return false;
  const Symbol &Callee = (*MF.Symbols)[MF.operands(Call)[0].getSymbol()];
  return Callee.Link != Linkage::Weak || Callee.IsDefined;
}

static Letter::Kind classify(const MachineFunction &MF, const MachineInstr &MI,
                             RegAccess Access) {
  const InstrDesc &Desc = MF.getDesc(MI);
  if (MI.Opcode < TargetOpcode::FirstTargetOpcode || Desc.isBranch() ||
      Desc.isNotDuplicable() || Desc.isTrap() || Desc.isMeta() ||
      !llvm::all_of(MF.operands(MI), meansTheSameElsewhere))
    return Letter::Fixed;
  bool HasTailCalls = MF.Outlining.TailCall != TargetOpcode::INVALID;
  if (Desc.isReturn())
    return HasTailCalls ? Letter::Return : Letter::Fixed;
  if (Desc.isCall())
    return HasTailCalls && mayBecomeJump(MF, MI) ? Letter::Call : Letter::Fixed;
  bool UsesFrame =
      !MF.frameEffects(MI).empty() || (Access.all() & getLinkUnits(MF)) ||
      (Access.Writes & MF.getUnits(MF.Tables->Frames->StackPointer));
  return UsesFrame ? Letter::OnlyInTail : Letter::Plain;
}

static uint8_t measure(const MachineFunction &MF, const MachineInstr &MI,
                       const TargetEmitter &Target) {
  if (MI.Opcode == MF.Outlining.Call || MI.Opcode == MF.Outlining.TailCall)
    return MF.Outlining.CallSize;
  std::array<uint8_t, CodeCursor::MaxInstrBytes> Bytes{};
  std::vector<OperandFixup> Fixups;
  CodeCursor Cursor{Bytes.data(), Bytes.data(), &Fixups};
  Target.encode(MF, MI, Cursor);
  return Cursor.Next - Cursor.Start;
}

uint32_t Speller::getId(const MachineFunction &MF, const MachineInstr &MI) {
  llvm::SmallVector<uint64_t, 16> Key{MI.Opcode, MF.Outlining.Return,
                                      MF.Outlining.CallSize,
                                      MF.needsUnwindTable()};
  // The further operands of a call or a return leave no trace in its bytes.
  const InstrDesc &Desc = MF.getDesc(MI);
  for (MachineOperand Op : MF.operands(MI).take_front(Desc.NumOperands))
    Key.push_back(std::bit_cast<uint64_t>(Op));
  // One table must describe the frame of all who share a tail.
  llvm::ArrayRef<FrameEffect> Effects =
      Desc.isReturn()
          ? llvm::ArrayRef(MF.FrameEffects).take_front(MF.NumPrologueEffects)
          : MF.frameEffects(MI);
  for (const FrameEffect &Effect : Effects)
    Key.append({Effect.Role, Effect.Reg, static_cast<uint64_t>(Effect.Offset)});
  llvm::StringRef Bytes(reinterpret_cast<const char *>(Key.data()),
                        Key.size_in_bytes());
  return Ids.try_emplace(Bytes, Ids.size() + 1).first->second;
}

void Speller::spell(const MachineFunction &MF, const TargetEmitter &Target) {
  const OutliningRules &Rules = MF.Outlining;
  RegUnitMask Link = getLinkUnits(MF);
  std::vector<RegUnitMask> LiveOuts = findLiveOuts(MF, Link | Rules.Scratch);
  // On the way to a trap only an unwinder would miss the return address.
  bool SavesLink = llvm::any_of(MF.FrameEffects, [&](const FrameEffect &E) {
    return E.Role == FrameEffect::Save && MF.getUnits(E.Reg) == Link;
  });
  Letter Common{.CallSize = Rules.CallSize,
                .ReturnSize = MF.Tables->Instrs[Rules.Return].Size};
  if (MF.needsUnwindTable() && !MF.Unwinding->DescribesBodyOnly)
    Common.Overhead = FrameRecordSize;
  for (auto [Block, LiveOut] : llvm::zip_equal(MF.Blocks, LiveOuts)) {
    size_t First = Text.size();
    Text.resize(First + Block.NumInstrs + 1, Common);
    if (Block.HoldsData)
      continue;
    RegUnitMask Live = LiveOut;
    for (uint32_t No = Block.NumInstrs; No-- != 0;) {
      const MachineInstr &MI = MF.instrs(Block)[No];
      RegAccess Access = getFullAccess(MF, MI);
      Live = (Live & ~Access.Writes) | Access.Reads;
      Letter &Each = Text[First + No];
      Each.IsBound = isPredicated(MF, MI);
      Each.MayFollowJump = !(Live & Rules.Scratch);
      Each.MayFollowCall = SavesLink && !(Live & Link);
      Each.Role = classify(MF, MI, Access);
      if (Each.Role == Letter::Fixed)
        continue;
      Each.Id = getId(MF, MI);
      Each.Size = measure(MF, MI, Target);
    }
  }
}

} // namespace dagsel::outline
