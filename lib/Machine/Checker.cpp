// Runs the allocated code symbolically. The state is a set of facts: this place
// holds the low bytes of that value. Moves copy facts, writes destroy them, and
// a join keeps those that all paths agree on. The allocator's moves and
// constants are recognized by their form; all other instructions must be those
// of the original, in order. It is plain rather than fast, and shares no code
// with the allocator.

#include "Machine/Checker.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <optional>
#include <set>

namespace dagsel {
namespace {

/// A register, or FirstSlot plus a frame object.
using Place = uint32_t;
constexpr Place FirstSlot = 256;
constexpr uint8_t AllBytes = 255;

struct Fact {
  Place Where;
  uint32_t Value;
  /// How many of the value's bytes are there.
  uint8_t Size;
  /// In a slot that holds a whole register: the part that had the value.
  PhysReg Part = 0;
  auto operator<=>(const Fact &) const = default;
};

/// A sorted list of facts.
class Facts {
public:
  std::vector<Fact> List;

  std::vector<Fact> at(Place Where) const {
    auto Found = std::ranges::equal_range(List, Where, {}, &Fact::Where);
    return {Found.begin(), Found.end()};
  }
  void add(Fact New) { List.insert(std::ranges::lower_bound(List, New), New); }
  /// Keeps what `Other` has too. Returns whether that changed anything.
  bool meet(const Facts &Other) {
    std::vector<Fact> Common;
    for (Fact Mine : List)
      for (Fact Theirs : Other.at(Mine.Where))
        if (Theirs.Value == Mine.Value && Theirs.Part == Mine.Part)
          Common.push_back(std::min(Mine, Theirs));
    std::swap(List, Common);
    return List != Common;
  }
};

class Checker {
public:
  Checker(const MachineFunction &Before, const MachineFunction &After,
          const TargetInstrInfo &TII, RegUnitMask SavedUnits)
      : Before(Before), After(After), Commuted(Before), TII(TII),
        Forbidden((TII.getCalleeSavedUnits() & ~SavedUnits) |
                  TII.getReservedUnits(Before)) {}
  llvm::Error run();

private:
  bool isConstant(const MachineFunction &MF, const MachineInstr &MI) const;
  uint32_t nameConstant(const MachineFunction &MF, const MachineInstr &MI);
  void nameValues();
  uint8_t getSize(uint32_t Reg) const {
    return Before.Tables->RegClasses[Before.VirtRegClasses[Reg]].Size;
  }
  RegUnitMask getUnits(Place Where) const {
    return Where < FirstSlot ? Before.Tables->Registers[Where].Units : 0;
  }

  void clobber(Facts &State, Place Where, RegUnitMask Units) const;
  void write(Facts &State, Place Where);
  void runMove(Facts &State, Place To, Place From, uint8_t Size);
  bool runInserted(Facts &State, const MachineInstr &MI);
  void rename(Facts &State, llvm::ArrayRef<VirtReg> To,
              llvm::ArrayRef<VirtReg> From) const;
  bool holds(const Facts &State, Place Where, uint32_t Reg) const;
  const char *findFault(const Facts &State, llvm::ArrayRef<MachineOperand> Old,
                        const MachineInstr &New) const;
  void runOriginal(Facts &State, const MachineInstr &Old,
                   const MachineInstr &New);
  void runBlock(uint32_t Id);
  void followEdge(Facts State, const MachineEdge &Old, uint32_t NewTarget);

  const MachineFunction &Before, &After;
  /// The original, with each commutable instruction commuted.
  MachineFunction Commuted;
  const TargetInstrInfo &TII;
  RegUnitMask Forbidden;

  /// By virtual register. Equal constants, and a copy and its source, have the
  /// same name. One that is undefined has none, and is found everywhere.
  std::vector<std::optional<uint32_t>> Names;
  std::map<std::vector<int64_t>, uint32_t> ConstantNames;
  std::vector<std::optional<Facts>> Entries;
  std::set<uint32_t> Worklist;
  /// Facts only shrink, so a fault found on the way is one at the end.
  std::string Fault;
};

} // namespace

static Place getPlace(MachineOperand Op) {
  return Op.isPhysical() ? Op.Value : FirstSlot + Op.Value;
}

bool Checker::isConstant(const MachineFunction &MF,
                         const MachineInstr &MI) const {
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  return Desc.isReMaterializable() && !Desc.ImplicitDefs &&
         !Desc.ImplicitUses && !Ops[0].FixedReg &&
         llvm::none_of(Ops.drop_front(), [&](MachineOperand Op) {
           if (Op.Role != MachineOperand::FrameIndex)
             return Op.isVirtual() || Op.isPhysical();
           auto Role = MF.Frame[Op.Value].Role;
           return Role == FrameObject::Spill ||
                  (Role == FrameObject::OutgoingArguments &&
                   MF.NeedsFramePointer);
         });
}

uint32_t Checker::nameConstant(const MachineFunction &MF,
                               const MachineInstr &MI) {
  std::vector<int64_t> Key{MI.Opcode};
  for (MachineOperand Op : MF.operands(MI).drop_front())
    Key.insert(Key.end(), {Op.Role, Op.TargetFlags, MF.getImm(Op)});
  uint32_t Fresh = Names.size() + ConstantNames.size();
  return ConstantNames.try_emplace(Key, Fresh).first->second;
}

void Checker::nameValues() {
  for (uint32_t Reg = 0; Reg != Before.VirtRegClasses.size(); ++Reg)
    Names.emplace_back(Reg);
  for (const MachineBlock &Block : Before.Blocks) {
    for (const MachineInstr &MI : Before.instrs(Block)) {
      llvm::ArrayRef<MachineOperand> Ops = Before.operands(MI);
      if (MI.Opcode == TargetOpcode::IMPLICIT_DEF)
        Names[Ops[0].Value].reset();
      else if (MI.Opcode == TargetOpcode::COPY)
        Names[Ops[0].Value] = Names[Ops[1].Value];
      else if (isConstant(Before, MI))
        Names[Ops[0].Value] = nameConstant(Before, MI);
      else if (Before.getDesc(MI).isCommutable())
        TII.commute(Commuted, MI);
    }
  }
}

void Checker::clobber(Facts &State, Place Where, RegUnitMask Units) const {
  std::erase_if(State.List, [&](Fact F) {
    return F.Where == Where || (getUnits(F.Where) & Units) != 0;
  });
}

void Checker::write(Facts &State, Place Where) {
  if (getUnits(Where) & Forbidden)
    Fault = "a reserved or unsaved register is written";
  clobber(State, Where, getUnits(Where));
}

void Checker::runMove(Facts &State, Place To, Place From, uint8_t Size) {
  auto IsPartOf = [&](Place Part, Place Whole) {
    return Part < FirstSlot && !(getUnits(Part) & ~getUnits(Whole));
  };
  std::vector<Fact> Copied;
  for (Fact F : State.List) {
    F.Size = std::min(F.Size, Size);
    if (F.Where == From && !F.Part)
      Copied.push_back({To, F.Value, F.Size});
    else if (F.Where == From && IsPartOf(F.Part, To))
      Copied.push_back({F.Part, F.Value, F.Size});
    else if (To >= FirstSlot && IsPartOf(F.Where, From))
      Copied.push_back({To, F.Value, F.Size, static_cast<PhysReg>(F.Where)});
  }
  write(State, To);
  for (Fact F : Copied)
    State.add(F);
}

/// Returns false if the allocator did not insert this instruction.
bool Checker::runInserted(Facts &State, const MachineInstr &MI) {
  llvm::ArrayRef<MachineOperand> Ops = After.operands(MI);
  if (MI.Opcode == TargetOpcode::COPY) {
    const RegClassDesc &Class = After.Tables->RegClasses[Ops[2].getImm()];
    if (!Ops[0].isPhysical() && !Ops[1].isPhysical())
      Fault = "a move is from memory to memory";
    for (MachineOperand Op : Ops.take_front(2))
      if (!Op.isPhysical() && After.Frame[Op.Value].Size < Class.Size)
        Fault = "a spill slot is too small";
    runMove(State, getPlace(Ops[0]), getPlace(Ops[1]), Class.Size);
    return true;
  }
  if (!isConstant(After, MI))
    return false;
  RegClassId Class = After.getDesc(MI).OperandList[0].RegClass;
  if (!llvm::is_contained(After.Tables->RegClasses[Class].Order, Ops[0].Value))
    Fault = "a constant is made outside its class";
  write(State, getPlace(Ops[0]));
  State.add({getPlace(Ops[0]), nameConstant(After, MI), AllBytes});
  return true;
}

void Checker::rename(Facts &State, llvm::ArrayRef<VirtReg> To,
                     llvm::ArrayRef<VirtReg> From) const {
  std::multimap<uint32_t, Fact> ByValue;
  for (Fact F : State.List)
    ByValue.emplace(F.Value, F);
  std::set<VirtReg> Redefined(To.begin(), To.end());
  std::erase_if(State.List, [&](Fact F) {
    return Redefined.contains(static_cast<VirtReg>(F.Value));
  });
  for (auto [Param, Arg] : llvm::zip(To, From)) {
    if (!Names[index(Arg)]) {
      for (Place Where = 1; Where != FirstSlot + After.Frame.size(); ++Where)
        if (Where >= FirstSlot || Where < After.Tables->Registers.size())
          State.List.push_back({Where, index(Param), AllBytes});
      continue;
    }
    for (auto [Name, F] :
         llvm::make_range(ByValue.equal_range(*Names[index(Arg)])))
      State.List.push_back({F.Where, index(Param),
                            F.Size >= getSize(index(Arg)) ? AllBytes : F.Size,
                            F.Part});
  }
  std::ranges::sort(State.List);
}

bool Checker::holds(const Facts &State, Place Where, uint32_t Reg) const {
  return !Names[Reg] || llvm::any_of(State.at(Where), [&](Fact F) {
    return F.Value == Names[Reg] && !F.Part && F.Size >= getSize(Reg);
  });
}

const char *Checker::findFault(const Facts &State,
                               llvm::ArrayRef<MachineOperand> Old,
                               const MachineInstr &MI) const {
  const InstrDesc &Desc = After.getDesc(MI);
  llvm::ArrayRef<MachineOperand> New = After.operands(MI);
  for (unsigned No = 0; No != Old.size(); ++No) {
    if (!Old[No].isVirtual()) {
      if (Old[No] != New[No])
        return "an operand has changed";
      continue;
    }
    Place Where = getPlace(New[No]);
    if (!Old[No].IsDef && !holds(State, Where, Old[No].Value))
      return "an operand does not hold its value";
    if (Old[No].FixedReg && Where != Old[No].FixedReg)
      return "an operand is not in its fixed register";
    if (No >= Desc.NumOperands) {
      if (!New[No].isPhysical())
        return "a variadic operand is not in a register";
      continue;
    }

    const OperandDesc &Wanted = Desc.OperandList[No];
    if (Wanted.TiedTo >= 0 && getPlace(New[Wanted.TiedTo]) != Where)
      return "tied operands differ";
    if (!New[No].isPhysical()) {
      bool IsFolded = No == Desc.MemoryOperand ||
                      Desc.OperandList[Desc.MemoryOperand].TiedTo == int(No);
      if (!Desc.MemoryForm || !IsFolded ||
          After.Frame[New[No].Value].Size < Desc.MemorySize)
        return "an operand cannot be in memory";
    } else if (!Old[No].FixedReg && Wanted.TiedTo < 0 &&
               !llvm::is_contained(
                   After.Tables->RegClasses[Wanted.RegClass].Order, Where)) {
      return "an operand is not in its class";
    }
    for (unsigned Other = 0; Old[No].IsDef && Other != Old.size(); ++Other) {
      bool IsTied =
          Other < Desc.NumOperands && Desc.OperandList[Other].TiedTo == int(No);
      bool MustDiffer =
          Old[Other].IsDef || (Wanted.isEarlyClobber() && !IsTied);
      if (Other != No && Old[Other].isVirtual() && MustDiffer &&
          (getUnits(Where) & getUnits(getPlace(New[Other]))))
        return "a def overlaps another operand";
    }
  }
  return nullptr;
}

void Checker::runOriginal(Facts &State, const MachineInstr &Old,
                          const MachineInstr &New) {
  const InstrDesc &Desc = Before.getDesc(Old);
  if (Old.Opcode != New.Opcode || Old.NumOperands != New.NumOperands) {
    Fault = std::string(Desc.Name) + " is missing";
    return;
  }
  if (const char *Found = findFault(State, Before.operands(Old), New))
    if (findFault(State, Commuted.operands(Old), New))
      Fault = std::string(Desc.Name) + ": " + Found;
  if (Desc.isReturn())
    for (MachineOperand Op : After.operands(New))
      if (Op.isPhysical() && (getUnits(Op.Value) & TII.getCalleeSavedUnits()))
        Fault = "the epilogue overwrites an operand";

  clobber(State, 0, Desc.ImplicitDefs);
  for (auto [Was, Is] : llvm::zip(Before.operands(Old), After.operands(New))) {
    if (!Was.isVirtual() || !Was.IsDef)
      continue;
    uint32_t Value = Was.Value;
    std::erase_if(State.List, [&](Fact F) { return F.Value == Value; });
    write(State, getPlace(Is));
    State.add(
        {getPlace(Is), Value, Is.isPhysical() ? AllBytes : Desc.MemorySize});
  }
}

void Checker::followEdge(Facts State, const MachineEdge &Old,
                         uint32_t NewTarget) {
  if (NewTarget >= Before.Blocks.size()) {
    const MachineBlock &Split = After.Blocks[NewTarget];
    for (const MachineInstr &MI : After.instrs(Split))
      if (!runInserted(State, MI))
        Fault = "an edge has more than moves";
    NewTarget = After.edges(Split).front().Target;
  }
  if (NewTarget != Old.Target)
    Fault = "an edge has a new target";
  // An edge's moves may also be at the start of its target.
  for (const MachineInstr &MI : After.instrs(After.Blocks[NewTarget]))
    if (!runInserted(State, MI))
      break;
  rename(State, Before.params(Before.Blocks[Old.Target]), Before.args(Old));
  std::optional<Facts> &Entry = Entries[Old.Target];
  if (!Entry)
    Entry = std::move(State);
  else if (!Entry->meet(State))
    return;
  Worklist.insert(Old.Target);
}

void Checker::runBlock(uint32_t Id) {
  Facts State = *Entries[Id];
  llvm::ArrayRef<MachineInstr> Rest = After.instrs(After.Blocks[Id]);
  auto RunInserted = [&] {
    while (!Rest.empty() && runInserted(State, Rest.front()))
      Rest = Rest.drop_front();
  };
  while (Id != 0 && !Rest.empty() &&
         (Rest.front().Opcode == TargetOpcode::COPY ||
          isConstant(After, Rest.front())))
    Rest = Rest.drop_front();
  bool IsTerminated = false;
  for (const MachineInstr &MI : Before.instrs(Before.Blocks[Id])) {
    if (MI.Opcode == TargetOpcode::IMPLICIT_DEF ||
        MI.Opcode == TargetOpcode::COPY || isConstant(Before, MI))
      continue;
    if (!IsTerminated)
      RunInserted();
    runOriginal(State, MI, Rest.empty() ? MachineInstr() : Rest.front());
    if (!Fault.empty())
      return;
    Rest = Rest.drop_front();
    IsTerminated |= Before.getDesc(MI).isTerminator();
  }
  if (!IsTerminated)
    RunInserted();
  if (!Rest.empty())
    Fault = "there is code after the last instruction";
  for (auto [Old, New] : llvm::zip(Before.edges(Before.Blocks[Id]),
                                   After.edges(After.Blocks[Id])))
    followEdge(State, Old, New.Target);
}

llvm::Error Checker::run() {
  nameValues();
  Entries.resize(Before.Blocks.size());
  Entries[0].emplace();
  Worklist.insert(0);
  // Whole sweeps in reverse postorder, so that nested loops settle together.
  for (uint32_t Id = 0; !Worklist.empty();) {
    auto Next = Worklist.lower_bound(Id);
    Id = Worklist.extract(Next == Worklist.end() ? Worklist.begin() : Next)
             .value();
    runBlock(Id);
    if (!Fault.empty())
      return llvm::createStringError("wrong register allocation in block " +
                                     llvm::Twine(Id) + ": " + Fault);
  }
  return llvm::Error::success();
}

llvm::Error checkAllocation(const MachineFunction &Before,
                            const MachineFunction &After,
                            const TargetInstrInfo &TII,
                            RegUnitMask SavedUnits) {
  return Checker(Before, After, TII, SavedUnits).run();
}

} // namespace dagsel
