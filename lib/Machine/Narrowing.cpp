// Each block is walked backwards, knowing whether the flags will be read. An
// instruction takes the first row of the target's table that accepts its
// operands, as they are or commuted. The pass knows only descriptors: a narrow
// form's register classes, ties and ranges are its conditions.

#include "Machine/Narrowing.h"

#include "dagsel/Machine/BlockEditor.h"
#include "dagsel/Machine/MachineTrace.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel {
namespace {

struct Obstacle {
  enum Kind : uint8_t {
    None,
    Feature,
    Register,
    Tie,
    Immediate,
    Dropped,
    WouldSetFlags,
    WouldNotSetFlags,
  };
  Kind Reason = None;
  /// In the narrow form, but in the wide one for a dropped operand.
  uint8_t Slot = 0;
};

struct FlagAccess {
  bool Reads = false, Writes = false;
};

class Narrower {
public:
  Narrower(const MachineFunction &MF, FeatureMask Features,
           llvm::raw_ostream *Reasons)
      : MF(MF), Tables(*MF.Tables), Table(Tables.Narrowing),
        FlagUnits(Tables.Registers[Table.Flags].Units), Features(Features),
        Reasons(Reasons) {}

  /// Calls `Visit` with the block and the position of each instruction, the
  /// opcode that it should have, and if that is a new one, its operands.
  template <typename Visitor> void run(Visitor Visit) {
    // Only tail merging parts a reader of the flags from their writer.
    bool FlagsCrossBlocks =
        MF.IsOptimized &&
        llvm::any_of(MF.Blocks, [&](const MachineBlock &Block) {
          return readsFlagsOnEntry(Block);
        });
    for (BlockId = 0; BlockId != MF.Blocks.size(); ++BlockId) {
      const MachineBlock &Block = MF.Blocks[BlockId];
      FlagsAreLive = FlagsCrossBlocks;
      for (Position = Block.NumInstrs; Position-- != 0;) {
        const MachineInstr &MI = MF.Instrs[Block.FirstInstr + Position];
        Access = getFlagAccess(MI);
        uint16_t Opcode = narrow(MI);
        Visit(BlockId, Block.FirstInstr + Position, Opcode, Ops);
        FlagsAreLive = Access.Reads || (FlagsAreLive && !Access.Writes);
      }
    }
  }

private:
  FlagAccess getFlagAccess(const MachineInstr &MI) const {
    RegAccess All = getRegAccess(MF, MI);
    return {(All.Reads & FlagUnits) != 0, (All.Writes & FlagUnits) != 0};
  }

  bool readsFlagsOnEntry(const MachineBlock &Block) const {
    for (const MachineInstr &MI : MF.instrs(Block))
      if (FlagAccess First = getFlagAccess(MI); First.Reads || First.Writes)
        return First.Reads;
    return false;
  }

  Obstacle::Kind checkOperand(const OperandDesc &Slot,
                              MachineOperand Op) const {
    if (Slot.Role == OperandDesc::Immediate)
      return Op.Role == MachineOperand::Immediate &&
                     Tables.Ranges[Slot.Range].contains(Op.getImm())
                 ? Obstacle::None
                 : Obstacle::Immediate;
    if (Slot.Role != OperandDesc::Register)
      return Obstacle::None;
    if (!Op.isPhysical() ||
        (Slot.FixedReg != 0 ? Op.getPhysReg() != Slot.FixedReg
                            : (Tables.Registers[Op.Value].Units &
                               ~Tables.RegClasses[Slot.RegClass].Units) != 0))
      return Obstacle::Register;
    return Slot.isTied() && Op.Value != Ops[Slot.TiedTo].Value ? Obstacle::Tie
                                                               : Obstacle::None;
  }

  /// Leaves the narrow form's operands in `Ops` if nothing is in the way.
  Obstacle tryRow(const NarrowingRow &Row, const MachineInstr &MI,
                  bool Commute) {
    if (Row.Required & ~Features)
      return {Obstacle::Feature};
    const InstrDesc &Wide = MF.getDesc(MI), &Narrow = Tables.Instrs[Row.Narrow];
    llvm::ArrayRef<MachineOperand> Old = MF.operands(MI);
    bool SetsFlags = (Narrow.ImplicitDefs & FlagUnits) != 0;
    Ops.clear();
    for (uint8_t No = 0; No != Narrow.NumOperands; ++No) {
      const OperandDesc &Slot = Narrow.OperandList[No];
      if (Slot.isOptionalDef()) {
        bool Sets = Row.SetsFlagsUnlessPredicated ? !isPredicated(MF, MI)
                                                  : Access.Writes;
        Ops.push_back(Sets ? MachineOperand::physical(Table.Flags, true)
                           : MachineOperand());
        SetsFlags |= Sets;
        continue;
      }
      unsigned From = Row.Sources[No];
      if (unsigned Use = From - Wide.NumDefs; Commute && Use < 2)
        From = Wide.NumDefs + 1 - Use;
      if (Obstacle::Kind Reason = checkOperand(Slot, Old[From]))
        return {Reason, No};
      Ops.push_back(Old[From]);
    }
    for (uint8_t No = 0; Row.DroppedSlots >> No != 0; ++No)
      if ((Row.DroppedSlots >> No & 1) != 0 &&
          (Old[No].Role != MachineOperand::Immediate || Old[No].Value != 0))
        return {Obstacle::Dropped, No};
    if (FlagsAreLive && SetsFlags != Access.Writes)
      return {SetsFlags ? Obstacle::WouldSetFlags : Obstacle::WouldNotSetFlags};
    llvm::append_range(Ops, Old.drop_front(Wide.NumOperands));
    return {};
  }

  uint16_t narrow(const MachineInstr &MI) {
    llvm::ArrayRef<NarrowingRow> Rows = Table.getRows(MI.Opcode);
    for (const NarrowingRow &Row : Rows) {
      Obstacle::Kind Reason = tryRow(Row, MI, false).Reason;
      if (Reason == Obstacle::None ||
          (MF.getDesc(MI).isCommutable() &&
           tryRow(Row, MI, true).Reason == Obstacle::None))
        return Row.Narrow;
    }
    if (Reasons != nullptr && !Rows.empty())
      explain(MI, Rows);
    return MI.Opcode;
  }

  void explain(const MachineInstr &MI, llvm::ArrayRef<NarrowingRow> Rows) {
    *Reasons << "  " << MF.getDesc(MI).Name << ", instruction " << Position
             << " of block " << getBlockName(MF, BlockId) << ", stays wide\n";
    for (const NarrowingRow &Row : Rows) {
      *Reasons << "    " << Tables.Instrs[Row.Narrow].Name << " ("
               << Row.Location << "): ";
      describe(tryRow(Row, MI, false), Row, MF.operands(MI));
      *Reasons << '\n';
    }
  }

  void describe(Obstacle Found, const NarrowingRow &Row,
                llvm::ArrayRef<MachineOperand> Old) const {
    llvm::raw_ostream &OS = *Reasons;
    if (Found.Reason == Obstacle::Feature) {
      OS << "the subtarget lacks it";
      return;
    }
    if (Found.Reason == Obstacle::WouldSetFlags) {
      OS << "it would overwrite flags that are read later";
      return;
    }
    if (Found.Reason == Obstacle::WouldNotSetFlags) {
      OS << "it would not set the flags that are read later";
      return;
    }
    if (Found.Reason == Obstacle::Dropped) {
      OS << "it has no room for the operand " << Old[Found.Slot].getImm();
      return;
    }
    const OperandDesc &Slot = Tables.Instrs[Row.Narrow].OperandList[Found.Slot];
    MachineOperand Op = Old[Row.Sources[Found.Slot]];
    if (Found.Reason == Obstacle::Immediate) {
      const ImmediateRange &Range = Tables.Ranges[Slot.Range];
      OS << Op.getImm();
      if (Op.getImm() < Range.Min || Op.getImm() > Range.Max)
        OS << " is not between " << Range.Min << " and " << Range.Max;
      else if ((Range.ZeroBits & (Range.ZeroBits + 1)) == 0)
        OS << " is not a multiple of " << Range.ZeroBits + 1;
      else
        OS << " has bits for which there is no room";
      return;
    }
    OS << Tables.Registers[Op.Value].Name << " is not ";
    if (Found.Reason == Obstacle::Tie)
      OS << "the destination";
    else if (Slot.FixedReg != 0)
      OS << Tables.Registers[Slot.FixedReg].Name;
    else
      OS << "in " << Tables.RegClasses[Slot.RegClass].Name;
  }

  const MachineFunction &MF;
  const MachineTables &Tables;
  const NarrowingTable &Table;
  RegUnitMask FlagUnits;
  FeatureMask Features;
  llvm::raw_ostream *Reasons;

  // The instruction at hand.
  uint32_t BlockId = 0, Position = 0;
  FlagAccess Access;
  bool FlagsAreLive = false;
  llvm::SmallVector<MachineOperand, 16> Ops;
};

} // namespace

void narrowInstructions(MachineFunction &MF, FeatureMask Features,
                        llvm::raw_ostream *Reasons) {
  Narrower(MF, Features, Reasons)
      .run([&](uint32_t, uint32_t At, uint16_t Opcode,
               llvm::ArrayRef<MachineOperand> Ops) {
        if (MachineInstr &MI = MF.Instrs[At]; MI.Opcode != Opcode)
          MI = MF.remakeInstr(MI, Opcode, Ops);
      });
}

std::vector<NarrowedBlock> previewNarrowing(const MachineFunction &MF,
                                            FeatureMask Features) {
  std::vector<NarrowedBlock> Blocks(MF.Blocks.size());
  Narrower(MF, Features, nullptr)
      .run([&](uint32_t Id, uint32_t At, uint16_t Opcode,
               llvm::ArrayRef<MachineOperand>) {
        NarrowedBlock &Block = Blocks[Id];
        if (Block.Bytes == 0)
          Block.LastOpcode = Opcode;
        uint8_t Size = MF.Tables->Instrs[Opcode].Size;
        // A predicate may take an instruction of its own.
        Block.Bytes += (Size ? Size : 4) + 2 * isPredicated(MF, MF.Instrs[At]);
      });
  return Blocks;
}

/// Virtual registers are taken to fit anywhere but in a fixed one.
static bool hasRoom(const MachineFunction &MF, const MachineInstr &MI,
                    const NarrowingRow &Row) {
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  for (auto [No, Slot] :
       llvm::enumerate(MF.Tables->Instrs[Row.Narrow].operands())) {
    if (Slot.isOptionalDef())
      continue;
    MachineOperand Op = Ops[Row.Sources[No]];
    if (Slot.Role == OperandDesc::Immediate
            ? Op.Role != MachineOperand::Immediate ||
                  !MF.Tables->Ranges[Slot.Range].contains(Op.getImm())
            : Slot.FixedReg != 0 && Op.isVirtual())
      return false;
  }
  for (uint8_t No = 0; Row.DroppedSlots >> No != 0; ++No)
    if ((Row.DroppedSlots >> No & 1) != 0 && Ops[No] != MachineOperand::imm(0))
      return false;
  return true;
}

ShortForm findShortForm(const MachineFunction &MF, const MachineInstr &MI,
                        FeatureMask Features) {
  ShortForm Best;
  for (const NarrowingRow &Row : MF.Tables->Narrowing.getRows(MI.Opcode)) {
    if ((Row.Required & ~Features) || !hasRoom(MF, MI, Row))
      continue;
    llvm::ArrayRef<OperandDesc> Slots =
        MF.Tables->Instrs[Row.Narrow].operands();
    const OperandDesc *Tied = std::ranges::find_if(Slots, &OperandDesc::isTied);
    if (Tied == Slots.end())
      return {true};
    Best = {true, Row.Sources[Tied - Slots.begin()]};
  }
  return Best;
}

} // namespace dagsel
