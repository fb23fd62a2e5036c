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

bool fitsImmediate(const MachineTables &Tables, const OperandDesc &Slot,
                   MachineOperand Op) {
  return Op.Role == MachineOperand::Immediate &&
         Tables.Ranges[Slot.Range].contains(Op.getImm());
}

/// An operand of the wide form that the row lacks and that is not zero, or -1.
int findUndroppable(const NarrowingRow &Row, const MachineOperand *Wide) {
  for (unsigned Left = Row.DroppedSlots; Left; Left &= Left - 1)
    if (MachineOperand Op = Wide[std::countr_zero(Left)];
        Op.Role != MachineOperand::Immediate || Op.Value != 0)
      return std::countr_zero(Left);
  return -1;
}

class Narrower {
public:
  Narrower(const MachineFunction &MF, FeatureMask Features,
           llvm::raw_ostream *Reasons)
      : MF(MF), Tables(*MF.Tables), Table(Tables.Narrowing),
        FlagUnits(Tables.Registers[Table.Flags].Units), Features(Features),
        Reasons(Reasons) {}

  /// Calls `Visit` with the block and the position of each instruction, the
  /// opcode that it should have, and if that is a new one, the operands that
  /// its descriptor lists.
  template <typename Visitor> void run(Visitor Visit) {
    // Only tail merging parts a reader of the flags from their writer.
    bool FlagsCrossBlocks =
        MF.IsOptimized &&
        llvm::any_of(MF.Blocks, [&](const MachineBlock &Block) {
          return Block.IsSharedTail && readsFlagsOnEntry(Block);
        });
    for (BlockId = 0; BlockId != MF.Blocks.size(); ++BlockId) {
      const MachineBlock &Block = MF.Blocks[BlockId];
      FlagsAreLive = FlagsCrossBlocks;
      for (Position = Block.NumInstrs; Position-- != 0;) {
        const MachineInstr &MI = MF.Instrs[Block.FirstInstr + Position];
        if (FlagUnits)
          Access = getFlagAccess(MI);
        uint16_t Opcode = narrow(MI);
        Visit(BlockId, Block.FirstInstr + Position, Opcode, Ops.data());
        FlagsAreLive = Access.Reads || (FlagsAreLive && !Access.Writes);
      }
    }
  }

private:
  [[gnu::always_inline]] FlagAccess
  getFlagAccess(const MachineInstr &MI) const {
    RegAccess All = getRegAccess(MF, MI);
    return {(All.Reads & FlagUnits) != 0, (All.Writes & FlagUnits) != 0};
  }

  bool readsFlagsOnEntry(const MachineBlock &Block) const {
    for (const MachineInstr &MI : MF.instrs(Block))
      if (FlagAccess First = getFlagAccess(MI); First.Reads || First.Writes)
        return First.Reads;
    return false;
  }

  [[gnu::always_inline]] Obstacle::Kind checkOperand(const OperandDesc &Slot,
                                                     MachineOperand Op) const {
    if (Slot.Role == OperandDesc::Immediate)
      return fitsImmediate(Tables, Slot, Op) ? Obstacle::None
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
  /// `Old` has those of `MI`, perhaps commuted.
  [[gnu::always_inline]] Obstacle tryRow(const NarrowingRow &Row,
                                         const MachineInstr &MI,
                                         const MachineOperand *Old) {
    if (Row.Required & ~Features)
      return {Obstacle::Feature};
    const InstrDesc &Narrow = Tables.Instrs[Row.Narrow];
    bool SetsFlags = (Narrow.ImplicitDefs & FlagUnits) != 0;
    const OperandDesc *Slots = Narrow.OperandList;
    for (unsigned No = 0, End = Narrow.NumOperands; No != End; ++No) {
      if (Slots[No].isOptionalDef()) {
        bool Sets = Row.SetsFlagsUnlessPredicated ? !isPredicated(MF, MI)
                                                  : Access.Writes;
        (Sets ? MachineOperand::physical(Table.Flags, true) : MachineOperand())
            .writeTo(&Ops[No]);
        SetsFlags |= Sets;
        continue;
      }
      const MachineOperand &Op = Old[Row.Sources[No]];
      if (Obstacle::Kind Reason = checkOperand(Slots[No], Op))
        return {Reason, static_cast<uint8_t>(No)};
      Ops[No] = Op;
    }
    if (int No = findUndroppable(Row, Old); No >= 0)
      return {Obstacle::Dropped, static_cast<uint8_t>(No)};
    if (FlagsAreLive && SetsFlags != Access.Writes)
      return {SetsFlags ? Obstacle::WouldSetFlags : Obstacle::WouldNotSetFlags};
    return {};
  }

  uint16_t narrow(const MachineInstr &MI) {
    llvm::ArrayRef<NarrowingRow> Rows = Table.getRows(MI.Opcode);
    if (Rows.empty())
      return MI.Opcode;
    const InstrDesc &Wide = MF.getDesc(MI);
    const MachineOperand *Given = MF.operands(MI).data();
    if (Wide.isCommutable()) {
      Commuted.assign(Given, Given + Wide.NumOperands);
      std::swap(Commuted[Wide.NumDefs], Commuted[Wide.NumDefs + 1]);
    }
    for (const NarrowingRow &Row : Rows)
      for (unsigned Turn = 0; Turn <= unsigned{Wide.isCommutable()}; ++Turn)
        if (!tryRow(Row, MI, Turn == 0 ? Given : Commuted.data()).Reason)
          return Row.Narrow;
    if (Reasons != nullptr)
      explain(MI, Rows);
    return MI.Opcode;
  }

  [[gnu::cold]] void explain(const MachineInstr &MI,
                             llvm::ArrayRef<NarrowingRow> Rows) {
    *Reasons << "  " << MF.getDesc(MI).Name << ", instruction " << Position
             << " of block " << getBlockName(MF, BlockId) << ", stays wide\n";
    for (const NarrowingRow &Row : Rows) {
      *Reasons << "    " << Tables.Instrs[Row.Narrow].Name << " ("
               << Row.Location << "): ";
      describe(tryRow(Row, MI, MF.operands(MI).data()), Row, MF.operands(MI));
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
  std::array<MachineOperand, NarrowingRow::MaxOperands> Ops;
  llvm::SmallVector<MachineOperand, 8> Commuted;
};

} // namespace

void narrowInstructions(MachineFunction &MF, FeatureMask Features,
                        llvm::raw_ostream *Reasons) {
  Narrower(MF, Features, Reasons)
      .run([&](uint32_t, uint32_t At, uint16_t Opcode,
               const MachineOperand *Ops) {
        MachineInstr Wide = MF.Instrs[At];
        if (Wide.Opcode == Opcode)
          return;
        // Copying them all is quicker than a branch on their number.
        MachineInstr MI = MF.remakeInstr(Wide, Opcode, {});
        std::memcpy(MF.Operands.extend(NarrowingRow::MaxOperands), Ops,
                    NarrowingRow::MaxOperands * sizeof(*Ops));
        MI.NumOperands = MF.getDesc(MI).NumOperands;
        MF.Operands.pop_back_n(NarrowingRow::MaxOperands - MI.NumOperands);
        for (unsigned No = MF.getDesc(Wide).NumOperands; No < Wide.NumOperands;
             ++No, ++MI.NumOperands)
          MF.Operands.push_back(MF.operands(Wide)[No]);
        MF.Instrs[At] = MI;
      });
}

std::vector<NarrowedBlock> previewNarrowing(const MachineFunction &MF,
                                            FeatureMask Features) {
  std::vector<NarrowedBlock> Blocks(MF.Blocks.size());
  Narrower(MF, Features, nullptr)
      .run([&](uint32_t Id, uint32_t At, uint16_t Opcode,
               const MachineOperand *) {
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
            ? !fitsImmediate(*MF.Tables, Slot, Op)
            : Slot.FixedReg != 0 && Op.isVirtual())
      return false;
  }
  return findUndroppable(Row, Ops.data()) < 0;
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
