// Gives the instruction of a statement its operands, each with a constraint of
// its own. A clobber is a dead def that is early, so no input can be there.

#include "ISel/PatternEmitter.h"

#include "dagsel/Machine/CallConv.h"
#include "dagsel/Support/InlineAssembly.h"

using namespace dagsel;
using llvm::ArrayRef;

static std::optional<RegClassId> findClassOf(const MachineTables &Tables,
                                             PhysReg Reg) {
  for (auto [Id, Class] : llvm::enumerate(Tables.RegClasses))
    if (Class.IsAllocatable && llvm::is_contained(Class.Order, Reg))
      return Id;
  return std::nullopt;
}

struct PatternEmitter::StatementOperands {
  llvm::SmallVector<MachineOperand, 16> Ops;
  llvm::SmallVector<OperandDesc, 16> Slots;
  RegUnitMask NamedReads = 0, NamedWrites = 0;
  /// Clobbers that overlap an output, and so can be no def.
  RegUnitMask AlsoWritten = 0;
  unsigned NumFree = 0;

  void add(MachineOperand Op, OperandDesc Slot) {
    Ops.push_back(Op);
    Slots.push_back(Slot);
  }
  void addRegister(const MachineFunction &MF, MachineOperand Op,
                   RegClassId Class, bool IsEarly, int TiedTo = -1) {
    add(Op, {OperandDesc::Register,
             static_cast<uint8_t>(IsEarly ? OperandDesc::EarlyClobber : 0),
             Class, Op.FixedReg, static_cast<int8_t>(TiedTo)});
    (Op.IsDef ? NamedWrites : NamedReads) |= MF.getUnits(Op.FixedReg);
    NumFree += Op.FixedReg == 0;
  }
};

void PatternEmitter::addAddress(StatementOperands &List, SDValue Address) {
  if (!Target.SelectAsmAddress)
    return List.addRegister(MF, MachineOperand::use(getRegister(Address)),
                            getClassOf(Address), /*IsEarly=*/false);
  llvm::SmallVector<MachineOperand, 4> Parts(Target.AsmAddress.size());
  Target.SelectAsmAddress(*this, Address, Parts.data());
  for (auto [Part, Slot] : llvm::zip_equal(Parts, Target.AsmAddress)) {
    List.add(resolveComplex(Part, Slot), Slot);
    List.NumFree += Part.isVirtual();
  }
}

void PatternEmitter::addClobbers(StatementOperands &List,
                                 ArrayRef<PhysReg> Clobbers) {
  // The widest come last in the tables, and cover their parts.
  llvm::SmallVector<PhysReg, 16> Sorted(Clobbers);
  std::ranges::sort(Sorted, std::greater());
  for (PhysReg Reg : Sorted) {
    std::optional<RegClassId> Class = findClassOf(*MF.Tables, Reg);
    // A function that makes calls saves its return address.
    MF.HasCalls |= !Class && Reg == MF.Tables->Frames->ReturnAddress;
    if (Class && !(MF.getUnits(Reg) & List.NamedWrites))
      List.addRegister(MF, MachineOperand::def(createRegister(*Class), Reg),
                       *Class, /*IsEarly=*/true);
    else if (Class)
      List.AlsoWritten |= MF.getUnits(Reg);
  }
}

/// Gives a lone output the register of an input that dies here. That is always
/// allowed, other compilers tend to do it, and some code counts on it.
static void shareRegister(llvm::MutableArrayRef<OperandDesc> Slots,
                          ArrayRef<MachineOperand> Ops, ArrayRef<int> Dying) {
  auto IsDef = [](MachineOperand Op) { return Op.IsDef; };
  auto Output = llvm::find_if(Ops, IsDef) - Ops.begin();
  if (llvm::count_if(Ops, IsDef) != 1 || Ops[Output].FixedReg ||
      Slots[Output].Flags || Output > INT8_MAX ||
      llvm::any_of(Slots, [](OperandDesc Slot) { return Slot.TiedTo >= 0; }))
    return;
  for (int Input : Dying)
    if (Input > Output && !Ops[Input].FixedReg &&
        Slots[Input].RegClass == Slots[Output].RegClass) {
      Slots[Input].TiedTo = static_cast<int8_t>(Output);
      return;
    }
}

MachineInstr PatternEmitter::makeStatement(SDValue Root) {
  RegisterAssignment Registers = DAG.getRegisters(Root);
  const AsmStatement &Statement = (*DAG.Info.Statements)[Registers.Statement];
  bool IsUsed = !Statement.IsPure;
  for (size_t No = 0; No != Registers.Results.size(); ++No)
    IsUsed |= isInRegister(Root.getValue(No));
  if (!IsUsed)
    return MF.makeInstr(TargetOpcode::BARRIER, {});

  StatementOperands List;
  List.add(MF.makeImm(Registers.Statement),
           {OperandDesc::Immediate, 0, 0, 0, -1});
  llvm::SmallVector<int, 16> FirstSlots, Dying;
  unsigned NumInputs = 0, NumOutputs = 0;
  for (const AsmOperand &Operand : Statement.Operands) {
    FirstSlots.push_back(static_cast<int>(List.Ops.size()));
    if (Operand.Role == AsmOperand::Memory)
      addAddress(List, DAG.getOperand(Root, NumInputs++));
    for (int I = 0;
         Operand.Role == AsmOperand::Register && I != Operand.NumParts; ++I) {
      SDValue V = Operand.IsOutput ? Root.getValue(NumOutputs)
                                   : DAG.getOperand(Root, NumInputs);
      MachineOperand Op =
          Operand.IsOutput
              ? MachineOperand::def(getHomeRegister(V),
                                    Registers.Results[NumOutputs++])
              : MachineOperand::use(getRegister(V),
                                    Registers.Operands[NumInputs++]);
      constrain(Op.getVirtReg(), getClassOf(V));
      if (!Op.IsDef && DAG[V].Block == Block && hasOneUse(V))
        Dying.push_back(static_cast<int>(List.Ops.size()));
      List.addRegister(MF, Op, getClassOf(V), Operand.IsEarly && Op.IsDef,
                       Operand.TiedTo < 0 ? -1
                                          : FirstSlots[Operand.TiedTo] + I);
    }
  }
  shareRegister(List.Slots, List.Ops, Dying);
  addClobbers(List, Statement.Clobbers);
  // A machine instruction counts its operands in a byte, and ties in less.
  if (List.Ops.size() + Statement.Operands.size() > UINT8_MAX && !Unmatched) {
    Unmatched = Root;
    Failure = "inline assembly has too many operands";
  }

  // Any four registers can be had without saving one.
  constexpr size_t FewRegisters = 4;
  MF.HasTightStatement |=
      List.NumFree != 0 &&
      List.NumFree + countUnits(List.NamedReads | List.NamedWrites) >
          FewRegisters;
  MF.HasCalls |= Statement.MakesCalls;
  MF.NamedUnits |=
      List.NamedReads | (Statement.Text.empty() ? 0 : List.NamedWrites);
  MachineInstr MI = MF.makeInstr(Statement.isEmpty() ? TargetOpcode::BARRIER
                                                     : TargetOpcode::INLINE_ASM,
                                 List.Ops);
  RegUnitMask Written = MF.getDesc(MI).ImplicitDefs | List.AlsoWritten;
  // An unwinder gives a landing pad back only the registers that C saves.
  if (Statement.MayUnwind)
    Written |= MF.Tables->Frames->getSaves(CallConv::C).Clobbers;
  InstrFacts &Facts = MF.editFacts(MI);
  Facts.FirstConstraint = MF.Constraints.size();
  Facts.Clobbers = Written;
  llvm::append_range(MF.Constraints, List.Slots);
  return MI;
}
