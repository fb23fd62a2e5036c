// Most rules concern one instruction or one block. The flags need a memory: an
// instruction that reads them must still have the writer that it had before the
// pass, and instructions are known again by their Source.

#include "Machine/Verifier.h"

#include "dagsel/Machine/BlockEditor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>

using llvm::Error;
using llvm::Twine;

namespace dagsel {

static Error complain(MachineStage After, size_t Block, const Twine &Fault) {
  constexpr const char *Names[] = {"selection",    "sinking",      "allocation",
                                   "frame layout", "block layout", "narrowing",
                                   "finishing"};
  return llvm::createStringError(Twine("wrong machine code after ") +
                                 Names[index(After)] + ", in bb" +
                                 Twine(Block) + ": " + Fault);
}

static bool isNumber(MachineOperand Op) {
  return Op.Role == MachineOperand::Immediate ||
         Op.Role == MachineOperand::WideImmediate;
}

static std::string describeMisfit(const InstrDesc &Desc, int64_t Value,
                                  const ImmediateRange &Range) {
  return (Twine(Value) + " does not fit its field in " + Desc.Name +
          ", which holds " + Twine(Range.Min) + " to " + Twine(Range.Max) +
          (Range.ZeroBits
               ? " without the bits 0x" + llvm::utohexstr(Range.ZeroBits)
               : ""))
      .str();
}

Error checkImmediates(const MachineFunction &MF) {
  if (MF.Tables->Ranges.size() <= 1)
    return Error::success();
  const InstrDesc *Descs = MF.Tables->Instrs.data();
  for (const MachineInstr &MI : MF.Instrs) {
    const InstrDesc &Desc = Descs[MI.Opcode];
    for (uint32_t Left = Desc.RangedOperands; Left; Left &= Left - 1) {
      unsigned No = std::countr_zero(Left);
      MachineOperand Op = MF.operands(MI)[No];
      const ImmediateRange &Range =
          MF.Tables->Ranges[Desc.OperandList[No].Range];
      if (!Range.contains(MF.getImm(Op)) && isNumber(Op)) [[unlikely]]
        return llvm::createStringError(
            describeMisfit(Desc, MF.getImm(Op), Range));
    }
  }
  return Error::success();
}

namespace {

class FormChecker {
public:
  FormChecker(const MachineFunction &MF, MachineStage After)
      : MF(MF), After(After), IsDefined(MF.VirtRegClasses.size()) {
    for (const RegClassDesc &Class : MF.Tables->RegClasses)
      Allocatable |= Class.IsAllocatable ? Class.Units : 0;
  }

  Error run() {
    for (; BlockId != MF.Blocks.size() && Fault.empty(); ++BlockId)
      checkBlock(MF.Blocks[BlockId]);
    return Fault.empty() ? Error::success()
                         : complain(After, BlockId - 1, Fault);
  }

private:
  bool require(bool Holds, const Twine &Otherwise) {
    if (!Holds && Fault.empty())
      Fault = Otherwise.str();
    return Holds;
  }
  bool require(bool Holds, const MachineInstr &MI, const char *Otherwise) {
    return Holds ||
           require(false, Twine(MF.getDesc(MI).Name) + " " + Otherwise);
  }

  /// Reverse postorder puts a def before all of its uses.
  void checkValue(uint32_t Reg, bool IsDef) {
    if (!require(Reg < IsDefined.size(), "%" + Twine(Reg) + " does not exist"))
      return;
    require(IsDefined[Reg] != IsDef,
            "%" + Twine(Reg) +
                (IsDef ? " is defined twice" : " is used before its def"));
    IsDefined[Reg] = true;
  }

  /// What holds of an operand, whatever its descriptor says.
  void checkKind(const MachineInstr &MI, MachineOperand Op) {
    bool IsLaidOut = After >= MachineStage::BlockLayout;
    switch (Op.Role) {
    case MachineOperand::Virtual:
      require(After < MachineStage::Allocation, MI, "has a virtual register");
      break;
    case MachineOperand::Physical:
      require(Op.Value < MF.Tables->Registers.size(), MI,
              "has a register that does not exist");
      break;
    case MachineOperand::FrameIndex:
      require(After < MachineStage::FrameLayout && Op.Value < MF.Frame.size(),
              MI, "has a frame object that has no place");
      break;
    case MachineOperand::Successor:
      require(!IsLaidOut && Op.Value < MF.Blocks[BlockId].NumEdges, MI,
              "names a successor that its block lacks");
      break;
    case MachineOperand::Block:
      require(IsLaidOut && Op.Value < MF.Blocks.size(), MI,
              "names a block that does not exist");
      break;
    default:
      break;
    }
  }

  /// How far a list of registers is from where its descriptor has it.
  unsigned getListMove(const MachineInstr &MI) const {
    if (MF.getDesc(MI).hasRegisterList())
      for (auto [Slot, Op] :
           llvm::zip(MF.getDesc(MI).operands(), MF.operands(MI)))
        if (Slot.FixedReg != 0)
          return Op.Value - Slot.FixedReg;
    return 0;
  }

  void checkRegister(const MachineInstr &MI, MachineOperand Op,
                     const OperandDesc &Slot) {
    const RegClassDesc &Class = MF.Tables->RegClasses[Slot.RegClass];
    if (Op.isVirtual()) {
      RegClassId Has = MF.VirtRegClasses[Op.Value];
      require(Slot.FixedReg != 0 ||
                  (MF.Tables->RegClasses[Has].Units & Class.Units) != 0,
              MI, "has a value of the wrong class");
      return;
    }
    if (Slot.FixedReg != 0)
      require(Op.Value == Slot.FixedReg + getListMove(MI), MI,
              "lacks its fixed register");
    // A class lists only the members that can be allocated.
    else if (MF.getUnits(Op.Value) & Allocatable)
      require(llvm::is_contained(Class.Order, Op.getPhysReg()), MI,
              "has a register outside its class");
    if (Slot.isTied())
      require(MF.operands(MI)[Slot.TiedTo].Value == Op.Value, MI,
              "has tied operands that differ");
  }

  void checkSlot(const MachineInstr &MI, MachineOperand Op,
                 const OperandDesc &Slot) {
    bool IsRegister = Op.isVirtual() || Op.isPhysical();
    bool InAddress = (Slot.Flags & OperandDesc::InAddress) != 0;
    if (Slot.Role == OperandDesc::Register) {
      if (IsRegister)
        return checkRegister(MI, Op, Slot);
      require(InAddress || Slot.isOptionalDef() ||
                  (Op.Role == MachineOperand::FrameIndex &&
                   MF.getDesc(MI).MemoryForm != TargetOpcode::INVALID),
              MI, "lacks a register");
      return;
    }
    require(!IsRegister, MI, "has a register in place of a constant");
    // Frame layout brings the offsets of addresses into range.
    if (Slot.Range == 0 || !isNumber(Op) ||
        (InAddress && After < MachineStage::FrameLayout))
      return;
    const ImmediateRange &Range = MF.Tables->Ranges[Slot.Range];
    if (!Range.contains(MF.getImm(Op)))
      require(false, describeMisfit(MF.getDesc(MI), MF.getImm(Op), Range));
  }

  void checkInstr(const MachineInstr &MI) {
    const InstrDesc &Desc = MF.getDesc(MI);
    llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
    for (MachineOperand Op : Ops)
      checkKind(MI, Op);
    for (bool Defs : {false, true})
      for (MachineOperand Op : Ops)
        if (Op.isVirtual() && Op.IsDef == Defs)
          checkValue(Op.Value, Defs);
    if (MI.Opcode < TargetOpcode::FirstTargetOpcode) {
      require(After < MachineStage::FrameLayout ||
                  MI.Opcode >= TargetOpcode::UNWIND_EDGE,
              MI, "is not an instruction of the target");
      return;
    }
    require(Desc.isVariadic() ? Ops.size() >= Desc.NumOperands
                              : Ops.size() == Desc.NumOperands,
            MI, "has the wrong number of operands");
    for (unsigned No = 0; No != Ops.size() && Fault.empty(); ++No) {
      if (No < Desc.NumOperands &&
          (Ops[No].isVirtual() || Ops[No].isPhysical()))
        require(Ops[No].IsDef ==
                    (No < Desc.NumDefs || Desc.OperandList[No].isOptionalDef()),
                MI, "has a use and a def mixed up");
      if (const OperandDesc *Slot = MF.findConstraint(MI, Desc, No))
        checkSlot(MI, Ops[No], *Slot);
    }
  }

  /// `Last` is null if the block is empty.
  void checkExit(const MachineBlock &Block, const InstrDesc *Last) {
    llvm::ArrayRef<MachineEdge> Edges = MF.edges(Block);
    if (After < MachineStage::BlockLayout) {
      require(Edges.size() < 2 || (Last && Last->isTerminator()),
              "nothing chooses between its successors");
      require(Edges.empty() || !Last || !Last->isReturn(),
              "it returns, but has a successor");
    } else if (After != MachineStage::Finishing) {
      // The target's last changes need not keep the edges up to date.
      require(Edges.empty() || (Last && Last->isBarrier()) ||
                  llvm::any_of(Edges,
                               [&](const MachineEdge &Edge) {
                                 return Edge.Target == BlockId + 1;
                               }),
              "it runs into a block that is not its successor");
    }
  }

  void checkBlock(const MachineBlock &Block) {
    bool IsSSA = After < MachineStage::Allocation;
    if (IsSSA)
      for (VirtReg Param : MF.params(Block))
        checkValue(index(Param), true);
    const InstrDesc *Last = nullptr;
    for (const MachineInstr &MI : MF.instrs(Block)) {
      if (!require(MI.Opcode < MF.Tables->Instrs.size(), "an unknown opcode"))
        return;
      checkInstr(MI);
      // Layout may put a copy of a block in the place of a jump to it.
      if (Last && Last->isTerminator())
        require(!Last->isBarrier() && (MF.getDesc(MI).isTerminator() ||
                                       After >= MachineStage::BlockLayout),
                MI, "follows a terminator");
      Last = &MF.getDesc(MI);
    }
    checkExit(Block, Last);
    if (IsSSA)
      for (const MachineEdge &Edge : MF.edges(Block))
        for (VirtReg Arg : MF.args(Edge))
          checkValue(index(Arg), false);
  }

  const MachineFunction &MF;
  MachineStage After;
  RegUnitMask Allocatable = 0;
  std::vector<bool> IsDefined;
  uint32_t BlockId = 0;
  std::string Fault;
};

} // namespace

/// What comparisons write, and what predicates read.
static RegUnitMask findFlagUnits(const MachineTables &Tables) {
  RegUnitMask Units = Tables.Registers[Tables.Narrowing.Flags].Units;
  for (const InstrDesc &Desc : Tables.Instrs)
    Units |= Desc.isCompare() ? Desc.ImplicitDefs : 0;
  return Units;
}

Error MachineVerifier::verifyFlags(const MachineFunction &MF,
                                   MachineStage After, RegUnitMask Unit,
                                   FlagHistory &History) {
  size_t NumSources = History.Writes.size();
  auto SourceOf = [&](const MachineInstr &MI) {
    return MF.getFacts(MI).Source;
  };
  auto IsIn = [&](const std::vector<bool> &Set, const MachineInstr &MI) {
    return SourceOf(MI) < NumSources && Set[SourceOf(MI)];
  };
  FlagHistory Now{.WriterFor = decltype(Now.WriterFor)(NumSources),
                  .Writes = std::vector<bool>(NumSources)};
  for (const MachineBlock &Block : MF.Blocks)
    for (const MachineInstr &MI : MF.instrs(Block))
      if (SourceOf(MI) < NumSources && (getRegAccess(MF, MI).Writes & Unit))
        Now.Writes[SourceOf(MI)] = true;

  auto StandsFor = [&](const MachineInstr &Writer, const MachineInstr &Old) {
    if (SourceOf(Writer) == SourceOf(Old) ||
        (Writer.Opcode == Old.Opcode &&
         MF.operands(Writer) == MF.operands(Old)))
      return true;
    // A peephole may drop a comparison whose work another instruction does.
    return After == MachineStage::FrameLayout && !IsIn(Now.Writes, Old) &&
           (IsIn(History.Writes, Writer) ||
            MF.getDesc(Writer).hasOptionalDef());
  };
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
    const MachineInstr *Writer = nullptr;
    for (const MachineInstr &MI : MF.instrs(Block)) {
      RegAccess Access = getRegAccess(MF, MI);
      uint32_t Source = SourceOf(MI);
      llvm::StringRef Name = MF.getDesc(MI).Name;
      // Tail merging may part a reader from its writer.
      if ((Access.Reads & Unit) && !Writer && After < MachineStage::BlockLayout)
        return complain(After, Id, Name + " reads flags that nothing has set");
      if ((Access.Reads & Unit) && Writer && Source < NumSources &&
          SourceOf(*Writer) != Source) {
        if (const std::optional<MachineInstr> &Old = History.WriterFor[Source];
            Old && !StandsFor(*Writer, *Old))
          return complain(After, Id,
                          Name + " needs the flags of " +
                              MF.getDesc(*Old).Name + ", but gets those of " +
                              MF.getDesc(*Writer).Name);
        Now.WriterFor[Source] = *Writer;
      }
      if (Access.Writes & Unit)
        Writer = &MI;
    }
  }
  History = std::move(Now);
  return Error::success();
}

Error MachineVerifier::verify(const MachineFunction &MF, MachineStage After) {
  if (Error Fault = FormChecker(MF, After).run())
    return Fault;
  if (After == MachineStage::Selection) {
    Flags = findFlagUnits(*MF.Tables);
    Histories.assign(countUnits(Flags),
                     {decltype(FlagHistory::WriterFor)(MF.Instrs.size()),
                      std::vector<bool>(MF.Instrs.size())});
  }
  RegUnitMask Left = Flags;
  for (FlagHistory &History : Histories) {
    if (Error Fault = verifyFlags(MF, After, Left & ~(Left - 1), History))
      return Fault;
    Left &= Left - 1;
  }
  return Error::success();
}

} // namespace dagsel
