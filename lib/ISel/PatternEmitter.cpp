#include "ISel/PatternEmitter.h"

#include "ISel/Explain.h"
#include "dagsel/Machine/CallConv.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/Growth.h"

#include "llvm/ADT/SmallVector.h"

using namespace dagsel;
using llvm::ArrayRef;

PatternEmitter::PatternEmitter(const SelectionDAG &DAG,
                               const TargetSelector &Target,
                               const Schedule &Order, MachineFunction &MF,
                               SelectionStorage &Storage, SelectionTrace *Trace)
    : Matcher(DAG, Target, Order), MF(MF), Storage(Storage), Trace(Trace),
      NumClasses(Target.Machine->RegClasses.size()) {
  refill(Storage.RegisterOf, DAG.size(), NoRegister);
  Storage.Aliases.clear();
  Storage.Pool.clear();
  RegisterOf = Storage.RegisterOf.data();
}

void PatternEmitter::makeRoomForRegisters() {
  RoomForRegisters += NumRegisters + DAG.size();
  MF.VirtRegClasses.resize(RoomForRegisters);
  Classes = MF.VirtRegClasses.data();
}

VirtReg PatternEmitter::materialize(SDValue Leaf) {
  VirtReg Reg = createRegister(getClassOf(Leaf));
  select(Leaf, false, Reg);
  return Reg;
}

void PatternEmitter::selectUnmatched(SDValue Root, bool IsCompare) {
  if (!selectRuntimeNode(Root) && !Unmatched) {
    Unmatched = Root;
    Failure = describeFailure(*this, Root, IsCompare);
  }
}

void PatternEmitter::selectAndTrace(SDValue Root, bool IsCompare,
                                    VirtReg LeafResult) {
  auto Number = static_cast<uint32_t>(Trace->Roots.size());
  Match M(IsCompare);
  const MatchStep *Fast =
      Storage.IsFastTier ? match(M, getFastStep(M, start(M, Root))) : nullptr;
  Trace->Roots.push_back(
      {Root,
       Block,
       IsCompare,
       Fast != nullptr,
       Fast ? std::vector<PatternAttempt>{{getPatternText(
                                               Table,
                                               Table.Patterns[Fast->Arg].Info),
                                           ""}}
            : tryEachPattern(*this, Root, IsCompare),
       {}});
  if (LeafResult != NoRegister) {
    Trace->ValueOfRegister.resize(NumRegisters);
    Trace->ValueOfRegister[index(LeafResult)] = Root;
  }
  size_t FirstInstr = MF.Instrs.size(), FirstInput = Inputs.size();
  matchAndEmit(Root, IsCompare, LeafResult);

  // The roots that this one selected on its way have claimed their own.
  std::vector<uint32_t> &Owners = Trace->RootOfInstr;
  Owners.resize(MF.Instrs.size(), SelectionTrace::NoRoot);
  std::replace(Owners.begin() + FirstInstr, Owners.end(),
               SelectionTrace::NoRoot, Number);
  SelectedRoot &Selected = Trace->Roots[Number];
  if (Selected.getMatch())
    Selected.Covered =
        findCoveredNodes(DAG, Root, ArrayRef(Inputs).drop_front(FirstInput));
  Inputs.resize(FirstInput);
  Inputs.push_back(Root);
}

struct PatternEmitter::Emission {
  const Match &M;
  VirtReg LeafResult;
  VirtReg Temporaries[MaxPatternTemporaries];

  Emission(const Match &M, VirtReg LeafResult) : M(M), LeafResult(LeafResult) {}
  [[gnu::always_inline]] VirtReg getResult(PatternEmitter &Emitter,
                                           unsigned Number) const {
    return LeafResult != NoRegister
               ? LeafResult
               : Emitter.getHomeRegister(M[0].getValue(Number));
  }
};

[[gnu::always_inline]] void
PatternEmitter::emit(const Match &M, const EmitStep *Step, VirtReg LeafResult) {
  Emission State(M, LeafResult);
  while (Step->Op != EmitStep::Done) {
    if (Step->Op == EmitStep::Instruction) {
      Step = emitInstruction(State, Step);
      continue;
    }
    SDValue V = M[Step->Slot];
    if (Step->Op == EmitStep::Materialize)
      State.Temporaries[Step->Arg] = getRegister(V);
    else if (Step->Op == EmitStep::Compare)
      select(V, true, NoRegister);
    else
      reuse(V, State.getResult(*this, Step->Arg));
    ++Step;
  }
}

/// The users of the result have their operands already. If the source has no
/// register yet it takes theirs, and otherwise they are renamed at the end.
void PatternEmitter::reuse(SDValue Source, VirtReg Result) {
  RegClassId Class = MF.VirtRegClasses[index(Result)];
  if (DAG[Source].Block != BlockId::None && !isInRegister(Source)) {
    RegisterOf[Source.Id] = Result;
    // Reading the class of the source first keeps its spelling in dumps.
    MF.VirtRegClasses[index(Result)] = getClassOf(Source);
  }
  VirtReg Reg = getRegister(Source);
  constrain(Reg, Class);
  if (Reg != Result)
    Storage.Aliases.emplace_back(Result, Reg);
}

/// A load that is folded into another root is never volatile or atomic.
static void describeAccess(MachineInstr &MI, const Node &Root) {
  if (!ISD::hasTrait(Root.Opc, ISD::Memory))
    return;
  MemOperand Mem = Root.getMemOperand();
  MI.IsOrdered = Mem.IsVolatile || Mem.Ordering != AtomicOrdering::NotAtomic;
  MI.Log2Align = Mem.Log2Align;
}

/// A list goes where a nearby one has the same first value, and otherwise just
/// above the nearest, so that values which live together need no copies.
[[gnu::noinline]] static void placeRegisterList(MachineFunction &MF,
                                                const MachineInstr &MI) {
  constexpr unsigned Step = 4, MaxDistance = 64;
  auto GetFirst = [&](const MachineInstr &Of) {
    return llvm::find_if(MF.operands(Of),
                         [](MachineOperand Op) { return Op.FixedReg != 0; });
  };
  MachineOperand Own = *GetFirst(MI);
  const OperandDesc &Slot =
      MF.getDesc(MI).OperandList[GetFirst(MI) - MF.operands(MI).begin()];
  unsigned Place = 0;
  for (const MachineInstr &Near :
       ArrayRef(MF.Instrs.data(), MF.Instrs.size()).take_back(MaxDistance)) {
    if (!MF.getDesc(Near).hasRegisterList())
      continue;
    MachineOperand Other = *GetFirst(Near);
    Place = Other.FixedReg + (Other.Value == Own.Value ? 0 : Step);
    if (Other.Value == Own.Value)
      break;
  }
  if (!llvm::is_contained(MF.Tables->RegClasses[Slot.RegClass].Order,
                          Place + Step - 1) ||
      Place < Own.FixedReg)
    return;
  for (unsigned No = 0; No != MI.NumOperands; ++No)
    if (PhysReg &Fixed = MF.Operands[MI.FirstOperand + No].FixedReg; Fixed != 0)
      Fixed += Place - Own.FixedReg;
}

[[gnu::always_inline]] const EmitStep *
PatternEmitter::emitInstruction(Emission &State, const EmitStep *Step) {
  const Match &M = State.M;
  uint16_t Opcode = Step->Arg;
  const InstrDesc &Desc = MF.Tables->Instrs[Opcode];
  // The operands are written where they will stay. Filling a register may add
  // others behind them, and so move them all.
  const unsigned NumOperands = Step->Slot;
  const uint32_t First = MF.Operands.size();
  MF.Operands.extend(NumOperands);
  unsigned Count = 0;
  auto Put = [&](MachineOperand Op) __attribute__((always_inline)) {
    Op.writeTo(&MF.Operands[First + Count]);
  };
  auto AddRegister = [&](VirtReg Reg,
                         bool IsDef) __attribute__((always_inline)) {
    if (Step->Arg != EmitStep::AnyClass)
      constrain(Reg, Step->Arg);
    Put({MachineOperand::Virtual, IsDef, Desc.OperandList[Count].FixedReg, 0,
         index(Reg)});
  };
  for (++Step; Count != NumOperands; ++Step, ++Count) {
    switch (Step->Op) {
    case EmitStep::DefResult:
      AddRegister(State.getResult(*this, Step->Slot), true);
      break;
    case EmitStep::DefTemporary:
      AddRegister(State.Temporaries[Step->Slot] = createRegister(Step->Arg),
                  true);
      break;
    case EmitStep::UseValue:
      AddRegister(getRegister(M[Step->Slot]), false);
      break;
    case EmitStep::UseTemporary:
      AddRegister(State.Temporaries[Step->Slot], false);
      break;
    case EmitStep::Leaf:
      Put(getLeafOperand(M[Step->Slot]));
      break;
    case EmitStep::Symbol:
      Put(MachineOperand::symbol(DAG[M[Step->Slot]].getSymbol(), Step->Arg));
      break;
    case EmitStep::Literal:
      Put(MF.makeImm(Table.Integers[Step->Arg]));
      break;
    case EmitStep::Transform:
      Put(MF.makeImm(Table.Transforms[Step->Arg](*this, M[Step->Slot])));
      break;
    case EmitStep::Complex:
      for (unsigned I = 0; I != Step->Arg; ++I, ++Count)
        Put(resolveComplex(M.Complex[Step->Slot + I], Desc.OperandList[Count]));
      --Count;
      break;
    case EmitStep::Physical:
      Put(MachineOperand::physical(Step->Arg, Desc.OperandList[Count].Flags &
                                                  OperandDesc::OptionalDef));
      break;
    case EmitStep::PoolSplat:
      Put(MachineOperand::indexed(
          MachineOperand::ConstantPool,
          Storage.Pool.addSplat(MF, DAG, Table.Integers[Step->Arg])));
      break;
    case EmitStep::Absent:
      Put({});
      break;
    case EmitStep::Taken:
      Put(MachineOperand::indexed(MachineOperand::Successor, 0));
      break;
    case EmitStep::NotTaken:
      Put(MachineOperand::indexed(MachineOperand::Successor, 1));
      break;
    case EmitStep::JumpTable:
      Put(addJumpTable(M[0]));
      break;
    default:
      llvm_unreachable("not an operand");
    }
  }

  MachineInstr &MI =
      *MF.Instrs.extend(1) = {.Opcode = Opcode,
                              .NumOperands = static_cast<uint8_t>(NumOperands),
                              .FirstOperand = First};
  if (Desc.mayLoad() || Desc.mayStore())
    describeAccess(MI, DAG[M[0]]);
  if (Desc.isCall() || Desc.needsFramePointer() || Desc.isVariadic() ||
      Desc.hasRegisterList())
    finishUnusual(M[0]);
  return Step;
}

/// For the last instruction. The constants that it passes go before it.
void PatternEmitter::finishUnusual(SDValue Root) {
  MachineInstr MI = MF.Instrs.back();
  MF.Instrs.pop_back();
  const InstrDesc &Desc = MF.getDesc(MI);
  if (Desc.hasRegisterList())
    placeRegisterList(MF, MI);
  MF.HasCalls |= Desc.isCall() && !Desc.isReturn();
  MF.NeedsFramePointer |= Desc.needsFramePointer();
  MF.Instrs.push_back(Desc.isVariadic() ? addPassedValues(MI, Root) : MI);
}

void PatternEmitter::matchAndEmit(SDValue Root, bool IsCompare,
                                  VirtReg LeafResult) {
  Match M(IsCompare);
  unsigned Entry = start(M, Root);
  const MatchStep *Accept =
      Storage.IsFastTier ? match(M, getFastStep(M, Entry)) : nullptr;
  if (!Accept)
    Accept = match(M, Table.Entries[Entry]);
  if (!Accept) [[unlikely]]
    return selectUnmatched(Root, IsCompare);
  emit(M, &Table.EmitSteps[Accept->Jump], LeafResult);
}

MachineOperand PatternEmitter::getLeafOperand(SDValue V) {
  const Node &N = DAG[V];
  return N.Opc == ISD::FrameIndex
             ? MachineOperand::indexed(MachineOperand::FrameIndex, N.Payload)
             : MF.makeImm(N.getSExtValue());
}

MachineOperand PatternEmitter::addJumpTable(SDValue Branch) {
  // A pattern may name its table more than once.
  if (MF.JumpTables.empty() || MF.JumpTables.back().Block != BlockNumber) {
    ArrayRef<uint32_t> Entries = DAG.getJumpTable(Branch);
    MF.JumpTables.push_back({BlockNumber,
                             static_cast<uint32_t>(MF.JumpTableEntries.size()),
                             static_cast<uint32_t>(Entries.size())});
    llvm::append_range(MF.JumpTableEntries, Entries);
  }
  return MachineOperand::indexed(MachineOperand::JumpTable,
                                 MF.JumpTables.size() - 1);
}

static RegUnitMask getUnits(const MachineFunction &MF,
                            ArrayRef<PhysReg> Registers) {
  RegUnitMask Units = 0;
  for (PhysReg Reg : Registers)
    Units |= MF.Tables->Registers[Reg].Units;
  return Units;
}

/// The descriptor of a call has only the clobbers of C's convention.
static void setClobbers(MachineFunction &MF, MachineInstr &Call,
                        const RegisterAssignment &Registers,
                        RegUnitMask PartlySaved) {
  RegUnitMask Usual = MF.getDesc(Call).ImplicitDefs;
  RegUnitMask Own = MF.Tables->Frames->getSaves(Registers.Convention).Clobbers |
                    getUnits(MF, Registers.Results);
  // An unwinder gives a landing pad back only the registers that C saves.
  if (MF.Info.Exceptions)
    Own |= Usual;
  Own |= Usual & PartlySaved;
  if (Own == Usual) [[likely]]
    return;
  MF.editFacts(Call).Clobbers = Own;
  MF.CallsLoseBasePointer |=
      (Own & MF.getUnits(MF.Tables->Frames->BasePointer)) != 0;
}

[[gnu::noinline]] static void notePoppedBytes(MachineFunction &MF,
                                              MachineInstr &Exit,
                                              const SelectionDAG &DAG,
                                              SDValue Root) {
  const Node &Before = DAG[DAG[Root].getChain()];
  if (Before.Opc == ISD::POP_ARGUMENTS)
    MF.editFacts(Exit).Popped = DAG[Before.Ops[0]].getSExtValue();
}

MachineInstr PatternEmitter::addPassedValues(MachineInstr MI, SDValue Root) {
  ISD::NodeType Opc = DAG.getOpcode(Root);
  if (Opc == ISD::OPAQUE && DAG[DAG[Root].Ops[0]].Block != BlockId::None)
    return MF.makeInstr(MI.Opcode,
                        MachineOperand::use(getRegister(DAG[Root].Ops[0])));
  if (!ISD::hasRegisterAssignment(Opc))
    return MI;
  if (Opc == ISD::INLINE_ASM)
    return makeStatement(Root);
  llvm::SmallVector<MachineOperand, 2 * MaxFixedOperands> Ops(MF.operands(MI));
  RegisterAssignment Registers = DAG.getRegisters(Root);
  ArrayRef<SDValue> Passed =
      DAG.operands(Root).take_back(Registers.Operands.size());
  auto Pass = [&](MachineOperand Op, SDValue V) {
    if (DAG.getType(V).getSimple() >= SimpleType::v32i8)
      Op.TargetFlags = MachineOperand::LongVector;
    Ops.push_back(Op);
  };
  for (size_t I = 0; I != Passed.size(); ++I)
    Pass(MachineOperand::use(getRegister(Passed[I]), Registers.Operands[I]),
         Passed[I]);
  // A call clobbers the registers of its unused results anyway.
  for (size_t I = 0; I != Registers.Results.size(); ++I)
    if (SDValue Result = Root.getValue(I); isInRegister(Result))
      Pass(MachineOperand::def(getHomeRegister(Result), Registers.Results[I]),
           Result);
  if (Opc == ISD::LOWERED_RET && MF.Convention != CallConv::C)
    MF.CalleeSavedUnits &= ~getUnits(MF, Registers.Operands);
  MI = MF.makeInstr(MI.Opcode, Ops);
  if (Registers.Convention != CallConv::C && Opc == ISD::LOWERED_CALL) {
    // A callee may save only the low half of a register of 256 bits.
    RegClassId Long = Table.ClassOfType[index(SimpleType::v32i8)];
    bool HasLong = DAG.getTarget() && DAG.getTarget()->isTypeLegal(MVT::v32i8);
    setClobbers(MF, MI, Registers,
                HasLong ? MF.Tables->RegClasses[Long].Units : 0);
  }
  if (MF.Convention != CallConv::C && Opc != ISD::LOWERED_CALL)
    notePoppedBytes(MF, MI, DAG, Root);
  return MI;
}
