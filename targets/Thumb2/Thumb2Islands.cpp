// The last pass: IT blocks, table branches and literal pools.
//
// One walk copies the code, counting an upper bound of its size, with every
// branch at its longest. Literals wait in a pool until the first of their loads
// is about to lose sight of it. The pool then goes after the last instruction
// that does not fall through, or failing that, behind a jump of its own.

#include "Thumb2InstrInfo.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace dagsel {

using namespace Thumb2;
using llvm::ArrayRef;
using llvm::SmallVector;

namespace {

/// What VLDR and the 16-bit LDR reach.
constexpr int64_t LiteralReach = 1020;
/// A jump, padding, and the largest literal.
constexpr int64_t PoolOverhead = 4 + 2 + 8;
constexpr int64_t MaxITLength = 4;
constexpr int64_t TBBReach = 2 * 0xFF, TBHReach = 2 * 0xFFFF;

/// The number of a block as it was, or of one that this pass adds.
using Label = uint32_t;

MachineOperand toLabel(Label L) {
  return MachineOperand::indexed(MachineOperand::Block, L);
}

struct Literal {
  /// A symbol, or the low word of a number.
  MachineOperand Value;
  /// The offset from the symbol, or the high word of a double.
  int32_t Extra = 0;
  bool IsDouble = false;
  /// The addition of the PC, if it is relative.
  std::optional<Label> From{};

  bool operator==(const Literal &) const = default;
};

class IslandPlacer {
public:
  IslandPlacer(MachineFunction &MF, bool IsBaseline)
      : MF(MF), TableBranch(IsBaseline ? t1TBH : TBH),
        OldBlocks(MF.Blocks.begin(), MF.Blocks.end()),
        Labels(OldBlocks.size()) {}

  void run() {
    MF.restartInstrs();
    measureBlocks();
    MF.Blocks.clear();
    for (Current = 0; Current != OldBlocks.size(); ++Current) {
      copyBlock();
      bool IsLast = Current + 1 == OldBlocks.size();
      if (IsLast || (!fallsThrough(OldBlocks[Current]) &&
                     !poolCanWait(Sizes[Current + 1].ToBarrier)))
        emitPool();
    }
    if (TableBranch == TBH)
      shrinkTables();
    resolveLabels();
    MF.JumpTables.clear();
  }

private:
  struct BlockSize {
    /// Its offset if every literal had a pool of its own.
    int64_t WorstStart = 0;
    /// The code from its start to where control no longer falls through.
    int64_t ToBarrier = 0;
    int64_t Own = 0;
    /// It needs no IT, literal or table.
    bool IsPlain = true;
  };
  struct LabelPlace {
    uint32_t Block = 0;
    int64_t Offset = 0;
  };

  ArrayRef<MachineInstr> oldInstrs(const MachineBlock &Block) const {
    return {MF.OldInstrs.data() + Block.FirstInstr, Block.NumInstrs};
  }
  bool fallsThrough(const MachineBlock &Block) const {
    return Block.NumEdges != 0 &&
           (Block.NumInstrs == 0 ||
            !MF.getDesc(oldInstrs(Block).back()).isBarrier());
  }
  const MachineJumpTable &getTable(const MachineInstr &Switch) const {
    return MF.JumpTables[MF.operands(Switch)[1].Value];
  }

  bool loadsLiteral(const MachineInstr &MI) const {
    return MF.getDesc(MI).isPseudo() && !MF.getDesc(MI).isTerminator() &&
           !MachineFunction::isStatement(MI);
  }

  /// With its share of an IT, but without any literal or table trampolines.
  [[gnu::always_inline]] int64_t getMaxSize(const MachineInstr &MI) const {
    if (MI.Opcode == SWITCH)
      return Machine.Instrs[TableBranch].Size +
             2 * (int64_t{getTable(MI).NumEntries} + 1);
    if (MachineFunction::isStatement(MI))
      return MF.getStatement(MI).getSizeBound(MaxLineSize);
    const InstrDesc *Desc = &MF.getDesc(MI);
    if (loadsLiteral(MI))
      return MI.Opcode == ADDRESS ? 10 : 4;
    while (Desc->RelaxedForm != TargetOpcode::INVALID)
      Desc = &Machine.Instrs[Desc->RelaxedForm];
    return Desc->Size + (getPredicate(MF, MI) != COND_AL ? 2 : 0);
  }

  void measureBlocks() {
    Sizes.resize(OldBlocks.size() + 1);
    for (auto [Id, Block] : llvm::enumerate(OldBlocks)) {
      BlockSize &Size = Sizes[Id];
      int64_t Added = 0;
      for (const MachineInstr &MI : oldInstrs(Block)) {
        Size.Own += getMaxSize(MI);
        Size.IsPlain &= getPredicate(MF, MI) == COND_AL;
        if (MI.Opcode == SWITCH || loadsLiteral(MI)) {
          Added +=
              MI.Opcode == SWITCH ? 4 * getTable(MI).NumEntries : PoolOverhead;
          Size.IsPlain = false;
        }
      }
      Size.ToBarrier = Size.Own;
      Sizes[Id + 1].WorstStart = Size.WorstStart + Size.Own + Added;
    }
    for (size_t Id = OldBlocks.size(); Id-- != 0;)
      if (fallsThrough(OldBlocks[Id]))
        Sizes[Id].ToBarrier += Sizes[Id + 1].ToBarrier;
  }

  // The new code.

  Label makeLabel() {
    Labels.emplace_back();
    return Labels.size() - 1;
  }

  MachineBlock &startBlock(Label L) {
    catchUp();
    Labels[L] = {static_cast<uint32_t>(MF.Blocks.size()), Offset};
    MachineBlock &Block = MF.Blocks.emplace_back();
    Block.FirstInstr = MF.Instrs.size();
    return Block;
  }

  /// Adds the instructions that have been appended to the last block.
  void catchUp() {
    if (MF.Blocks.empty())
      return;
    MachineBlock &Block = MF.Blocks.back();
    for (; Block.FirstInstr + Block.NumInstrs != MF.Instrs.size();
         ++Block.NumInstrs)
      Offset += getMaxSize(MF.Instrs[Block.FirstInstr + Block.NumInstrs]);
  }

  void copyBlock() {
    const MachineBlock &Old = OldBlocks[Current];
    startBlock(Current).Label = Old.Label;
    ArrayRef<MachineInstr> Rest = oldInstrs(Old);
    if (const BlockSize &Size = Sizes[Current];
        Size.IsPlain && (Pool.empty() || poolCanWait(Size.Own))) {
      MF.Instrs.append(Rest.begin(), Rest.end());
      MF.Blocks.back().NumInstrs = Rest.size();
      Offset += Size.Own;
      Rest = {};
    }
    while (!Rest.empty()) {
      ArrayRef<MachineInstr> Unit = Rest.take_front(countInseparable(Rest));
      Rest = Rest.drop_front(Unit.size());
      if (!Pool.empty()) {
        int64_t Size = 0;
        for (const MachineInstr &MI : Unit)
          Size += getMaxSize(MI);
        if (!poolCanWait(Size))
          jumpOverPool();
      }
      if (getPredicate(MF, Unit[0]) != COND_AL)
        emitIT(Unit);
      for (MachineInstr MI : Unit)
        copyInstr(MI);
    }
    MF.Blocks.back().FirstEdge = Old.FirstEdge;
    MF.Blocks.back().NumEdges = Old.NumEdges;
  }

  void copyInstr(MachineInstr MI) {
    if (MI.Opcode == SWITCH)
      emitTableBranch(MI);
    else if (loadsLiteral(MI))
      emitLiteralLoad(MI);
    else
      MF.Instrs.push_back(MI);
  }

  void resolveLabels() {
    catchUp();
    for (const MachineInstr &MI : MF.Instrs)
      if (MF.getDesc(MI).NamesBlock ||
          MI.Opcode < TargetOpcode::FirstTargetOpcode)
        for (MachineOperand &Op : MF.operands(MI))
          if (Op.Role == MachineOperand::Block)
            Op.Value = Labels[Op.Value].Block;
    for (MachineEdge &Edge : MF.Edges)
      Edge.Target = Labels[Edge.Target].Block;
  }

  // IT blocks.

  /// The length of the IT block that starts here, or of a call with its edge to
  /// a landing pad, or one.
  size_t countInseparable(ArrayRef<MachineInstr> Instrs) const {
    if (Instrs.size() == 2 && Instrs[1].Opcode == TargetOpcode::UNWIND_EDGE)
      return 2;
    CondCode CC = getPredicate(MF, Instrs[0]);
    size_t Count = 1;
    while (CC != COND_AL && Count != MaxITLength && Count != Instrs.size() &&
           (getPredicate(MF, Instrs[Count]) | 1) == (CC | 1))
      ++Count;
    return Count;
  }

  /// The mask has the low bit of each later condition, and then a one.
  void emitIT(ArrayRef<MachineInstr> Instrs) {
    uint32_t Mask = 0;
    for (const MachineInstr &MI : Instrs.drop_front())
      Mask = Mask << 1 | (getPredicate(MF, MI) & 1);
    MF.append(IT,
              {immediate(getPredicate(MF, Instrs[0])),
               immediate((Mask << 1 | 1) << (MaxITLength - Instrs.size()))});
  }

  // Literals.

  bool poolCanWait(int64_t Bytes) {
    catchUp();
    return Offset + Bytes + PoolOverhead <=
           std::min(Deadline, Offset + LiteralReach - PoolSize);
  }

  Label addLiteral(const Literal &New) {
    auto *Found =
        std::ranges::find(Pool, New, &std::pair<Literal, Label>::first);
    if (Found != Pool.end())
      return Found->second;
    catchUp();
    Deadline = std::min(Deadline, Offset + LiteralReach - PoolSize);
    PoolSize += New.IsDouble ? 8 : 4;
    return Pool.emplace_back(New, makeLabel()).second;
  }

  void emitLiteralLoad(MachineInstr MI) {
    ArrayRef<MachineOperand> Ops = MF.operands(MI);
    MachineOperand To = Ops[0];
    uint8_t Flag = Ops[1].TargetFlags;
    Literal New{Ops[1]};
    if (MI.Opcode == ADDRESS) {
      New.Extra = Ops[2].getImm();
      if (Flag != MO_ABSOLUTE && Flag != MO_TPOFF)
        New.From = makeLabel();
    } else {
      int64_t Bits = MF.getImm(Ops[1]);
      New = {immediate(Bits), 0, MI.Opcode == VCONSTD};
      New.Extra = New.IsDouble ? static_cast<int32_t>(Bits >> 32) : 0;
    }
    bool IsLow = isLowRegister(To.getPhysReg());
    uint16_t Load = IsLow ? tLDRpc : LDRpc;
    if (MI.Opcode == VCONSTS || MI.Opcode == VCONSTD)
      Load = New.IsDouble ? VLDRpcD : VLDRpcS;
    MF.Instrs.push_back(MF.remakeInstr(
        MI, Load, {To, toLabel(addLiteral(New)), immediate(COND_AL)}));
    if (!New.From)
      return;
    startBlock(*New.From);
    MachineOperand Address = useOf(To.getPhysReg());
    emit(MF, ADDpc, {To, Address});
    if (Flag == MO_GOT || Flag == MO_GOTTPOFF)
      emit(MF, IsLow ? tLDRi : LDRi, {To, Address, immediate(0)});
  }

  void emitPool() {
    Offset += Pool.empty() ? 0 : 2;
    for (const auto &[Entry, L] : Pool) {
      MachineBlock &Block = startBlock(L);
      Block.HoldsData = true;
      Block.Log2Align = L == Pool.front().second ? 2 : 0;
      if (Entry.From)
        MF.append(WORDrel,
                  {Entry.Value, immediate(Entry.Extra), toLabel(*Entry.From)});
      else if (Entry.Value.Role == MachineOperand::Symbol)
        MF.append(WORDabs, {Entry.Value, immediate(Entry.Extra)});
      else
        MF.append(WORD, Entry.Value);
      if (Entry.IsDouble)
        MF.append(WORD, immediate(Entry.Extra));
    }
    Pool.clear();
    PoolSize = 0;
    Deadline = INT64_MAX;
  }

  void jumpOverPool() {
    Label After = makeLabel();
    MF.append(tB, toLabel(After));
    emitPool();
    startBlock(After);
  }

  // Table branches.

  /// A target that lies behind the table, or too far ahead, is reached through
  /// a jump after it.
  void emitTableBranch(MachineInstr MI) {
    const MachineJumpTable &Table = getTable(MI);
    MF.Instrs.push_back(MF.remakeInstr(MI, TableBranch, {MF.operands(MI)[0]}));
    Label Start = makeLabel();
    startBlock(Start).HoldsData = true;
    Tables.push_back(Start);

    SmallVector<std::pair<Label, Label>> Jumps;
    llvm::SmallDenseMap<Label, Label> JumpTo;
    // An even number of entries keeps the code after a table of bytes aligned.
    for (uint32_t I = 0; I != Table.NumEntries + Table.NumEntries % 2; ++I) {
      Label Target =
          MF.JumpTableEntries[Table.FirstEntry + I % Table.NumEntries];
      if (Target <= Current ||
          Sizes[Target].WorstStart - Sizes[Current].WorstStart + LiteralReach >
              TBHReach) {
        auto [Known, IsNew] = JumpTo.try_emplace(Target);
        if (IsNew)
          Known->second = Jumps.emplace_back(makeLabel(), Target).first;
        Target = Known->second;
      }
      MF.append(ENTRY2, {toLabel(Target), toLabel(Start), immediate(I)});
    }
    for (auto [Jump, Target] : Jumps) {
      if (!poolCanWait(4))
        emitPool();
      startBlock(Jump);
      MF.append(tB, toLabel(Target));
    }
  }

  void shrinkTables() {
    catchUp();
    for (Label Start : Tables) {
      const MachineBlock &Block = MF.Blocks[Labels[Start].Block];
      auto Entries = llvm::MutableArrayRef(MF.Instrs).slice(Block.FirstInstr,
                                                            Block.NumInstrs);
      int64_t Limit = Labels[Start].Offset + Block.NumInstrs + TBBReach;
      if (llvm::any_of(Entries, [&](const MachineInstr &Entry) {
            return Labels[MF.operands(Entry)[0].Value].Offset > Limit;
          }))
        continue;
      MF.Instrs[Block.FirstInstr - 1].Opcode = TBB;
      for (MachineInstr &Entry : Entries)
        Entry.Opcode = ENTRY1;
    }
  }

  MachineFunction &MF;
  const uint16_t TableBranch;
  const SmallVector<MachineBlock, 32> OldBlocks;
  SmallVector<BlockSize, 32> Sizes;
  SmallVector<LabelPlace, 64> Labels;
  SmallVector<Label> Tables;
  Label Current = 0;
  /// No less than the size of the instructions that are in blocks so far.
  int64_t Offset = 0;

  SmallVector<std::pair<Literal, Label>, 16> Pool;
  int64_t PoolSize = 0;
  /// The pool must start at this Offset or before.
  int64_t Deadline = INT64_MAX;
};

} // namespace

void Thumb2InstrInfo::finishFunction(MachineFunction &MF) const {
  bool IsBaseline = (Features & FeatureBaseline) != 0;
  IslandPlacer(MF, IsBaseline).run();
  // These grow in other ways, but to the same size at most.
  if (IsBaseline)
    for (MachineInstr &MI : MF.Instrs)
      if (MI.Opcode == tB || MI.Opcode == tBcc)
        MI.Opcode = MI.Opcode == tB ? t1B : t1Bcc;
}

} // namespace dagsel
