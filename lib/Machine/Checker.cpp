// First the form of each instruction is checked. The allocator's moves and
// constants are recognized by theirs; all others must be those of the original,
// in order.
//
// Then the code runs backwards. Each use is a need: this place must hold the
// low bytes of that value. A move passes a need on to its source, an edge turns
// one for a parameter into one for its argument, and a def meets it. Any other
// write of the place is a fault, and so is reaching the entry. Going forwards
// would track all that places happen to hold, which can be quadratically more.
//
// A stack map is a use of each value that it lists. A collector changes only
// the listed slot, so no later code may need that value from any other place.
//
// It shares no code with the allocator.

#include "Machine/Checker.h"

#include "Machine/NeedMap.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <map>
#include <optional>
#include <set>

namespace dagsel {
namespace {

/// All the registers, or FirstSlot plus a frame object.
using Place = uint32_t;
constexpr Place InRegisters = 0, FirstSlot = 1;

/// A target may keep a register from the allocator, and still pass a value in
/// it.
RegUnitMask findPassingUnits(const MachineFunction &MF,
                             const TargetInstrInfo &TII) {
  RegUnitMask Passing = 0;
  for (const MachineInstr &MI : MF.Instrs)
    if (MF.getDesc(MI).isCall() || MI.Opcode == TargetOpcode::ARGUMENTS)
      for (MachineOperand Op : MF.operands(MI))
        Passing |= MF.getUnits(Op.FixedReg);
  return Passing & ~TII.TargetInstrInfo::getReservedUnits(MF);
}

class Checker {
public:
  Checker(const MachineFunction &Before, const MachineFunction &After,
          const TargetInstrInfo &TII, RegUnitMask SavedUnits)
      : Before(Before), After(After), Reserved(TII.getReservedUnits(Before)),
        Forbidden(
            (Before.CalleeSavedUnits & ~SavedUnits) |
            (Reserved & ~Before.NamedUnits & ~findPassingUnits(Before, TII))) {}
  llvm::Error run();

private:
  struct Value {
    /// Equal constants, and a copy and its source, have the same name. One that
    /// is undefined has none, and is found everywhere.
    std::optional<uint32_t> Name;
    /// For a parameter: its position in Params, and the slots that have been
    /// asked for it.
    uint32_t Position = UINT32_MAX;
    std::set<Place> Slots{};
  };
  struct IncomingEdge {
    uint32_t From;
    const MachineEdge *Old;
    /// The moves of the block that was put on it.
    llvm::ArrayRef<MachineInstr> Moves;
  };
  struct BlockState {
    std::vector<IncomingEdge> Incoming;
    /// The moves at its start may belong to an edge, so they run as part of it.
    llvm::ArrayRef<MachineInstr> Leading, Body;
    NeedMaps::Map AtEnd = NeedMaps::Empty;
    bool IsQueued = true;
  };

  bool isConstant(const MachineFunction &MF, const MachineInstr &MI) const;
  bool isInserted(const MachineInstr &MI) const {
    return MI.Opcode == TargetOpcode::COPY || isConstant(After, MI);
  }
  uint32_t nameConstant(const MachineFunction &MF, const MachineInstr &MI);
  void nameValues();
  uint8_t getSize(uint32_t Reg) const {
    return Before.Tables->RegClasses[Before.VirtRegClasses[Reg]].Size;
  }
  RegUnitMask getUnits(PhysReg Reg) const {
    return Before.Tables->Registers[Reg].Units;
  }
  void require(bool Holds, const llvm::Twine &Otherwise) {
    if (!Holds && Fault.empty())
      Fault = Otherwise.str();
  }

  // Form.
  void checkWrite(MachineOperand Op);
  void checkInserted(const MachineInstr &MI);
  const char *findFault(llvm::ArrayRef<MachineOperand> Old,
                        const MachineInstr &New) const;
  void checkOriginal(const MachineInstr &Old, const MachineInstr &New);
  void checkEdge(uint32_t From, const MachineEdge &Old, uint32_t NewTarget);
  void checkBlock(uint32_t Id);

  // Needs.
  NeedList &at(Place Where);
  NeedMaps::Map commit();
  void addNeed(Place Where, Need New);
  NeedList takeNeeds(Place Where, RegUnitMask Units);
  void requireMet(bool IsMet) {
    require(IsMet, "an operand does not hold its value");
  }
  void undoDef(MachineOperand Op, uint32_t Name, uint8_t Size);
  void undoMove(MachineOperand To, MachineOperand From, uint8_t Size);
  void undoStackMap(const MachineSite &Site);
  void undo(llvm::ArrayRef<MachineInstr> Instrs);
  void undoParams(const MachineEdge &Edge);
  void undoBlock(uint32_t Id);

  const MachineFunction &Before, &After;
  RegUnitMask Reserved, Forbidden;

  /// By virtual register.
  std::vector<Value> Values;
  std::map<std::vector<int64_t>, uint32_t> ConstantNames;
  std::vector<BlockState> Blocks;
  /// By position in After.Instrs. Null for those that the allocator inserted.
  std::vector<const MachineInstr *> Originals;

  NeedMaps Maps;
  /// The needs at the current point: those of a map, apart from the changes.
  NeedMaps::Map Current = NeedMaps::Empty;
  std::map<Place, NeedList> Changes;
  llvm::SmallVector<uint32_t> Queue;
  /// Needs only grow, so a fault found on the way is one at the end.
  std::string Fault;
};

} // namespace

static Place getPlace(MachineOperand Op) {
  return Op.isPhysical() ? InRegisters : FirstSlot + Op.Value;
}

/// Zero for a slot.
static PhysReg getRegister(MachineOperand Op) {
  return Op.isPhysical() ? Op.getPhysReg() : 0;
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
  uint32_t Fresh = Values.size() + ConstantNames.size();
  return ConstantNames.try_emplace(Key, Fresh).first->second;
}

void Checker::nameValues() {
  for (uint32_t Reg = 0; Reg != Before.VirtRegClasses.size(); ++Reg)
    Values.push_back({.Name = Reg});
  for (const MachineBlock &Block : Before.Blocks) {
    for (auto [No, Param] : llvm::enumerate(Before.params(Block)))
      Values[index(Param)].Position = Block.FirstParam + No;
    for (const MachineInstr &MI : Before.instrs(Block)) {
      llvm::ArrayRef<MachineOperand> Ops = Before.operands(MI);
      if (MI.Opcode == TargetOpcode::IMPLICIT_DEF)
        Values[Ops[0].Value].Name.reset();
      else if (MI.Opcode == TargetOpcode::COPY)
        Values[Ops[0].Value].Name = Values[Ops[1].Value].Name;
      else if (isConstant(Before, MI))
        Values[Ops[0].Value].Name = nameConstant(Before, MI);
    }
  }
}

void Checker::checkWrite(MachineOperand Op) {
  require(!(getUnits(getRegister(Op)) & Forbidden),
          "a reserved or unsaved register is written");
}

void Checker::checkInserted(const MachineInstr &MI) {
  llvm::ArrayRef<MachineOperand> Ops = After.operands(MI);
  llvm::ArrayRef<RegClassDesc> Classes = After.Tables->RegClasses;
  checkWrite(Ops[0]);
  if (MI.Opcode != TargetOpcode::COPY) {
    RegClassId Class = After.getDesc(MI).OperandList[0].RegClass;
    return require(
        llvm::is_contained(Classes[Class].Order, getRegister(Ops[0])),
        "a constant is made outside its class");
  }
  require(Ops[0].isPhysical() || Ops[1].isPhysical(),
          "a move is from memory to memory");
  for (MachineOperand Op : Ops.take_front(2))
    require(Op.isPhysical() ||
                After.Frame[Op.Value].Size >= Classes[Ops[2].getImm()].Size,
            "a spill slot is too small");
}

const char *Checker::findFault(llvm::ArrayRef<MachineOperand> Old,
                               const MachineInstr &MI) const {
  const InstrDesc &Desc = After.getDesc(MI);
  llvm::ArrayRef<MachineOperand> New = After.operands(MI);
  for (unsigned No = 0; No != Old.size(); ++No) {
    if (!Old[No].isVirtual()) {
      if (Old[No] != New[No])
        return "an operand has changed";
      continue;
    }
    PhysReg Reg = getRegister(New[No]);
    if (Old[No].FixedReg && Reg != Old[No].FixedReg)
      return "an operand is not in its fixed register";
    if (No >= Desc.NumOperands && !New[No].isPhysical())
      return "a variadic operand is not in a register";
    if (!After.findConstraint(MI, Desc, No))
      continue;

    const OperandDesc &Wanted = *After.findConstraint(MI, Desc, No);
    if (Wanted.TiedTo >= 0 && (New[Wanted.TiedTo].Role != New[No].Role ||
                               New[Wanted.TiedTo].Value != New[No].Value))
      return "tied operands differ";
    if (MI.Opcode == TargetOpcode::KEEP) {
      if (!New[No].isPhysical() &&
          After.Frame[New[No].Value].Size < getSize(Old[No].Value))
        return "a spill slot is too small";
    } else if (!New[No].isPhysical()) {
      bool IsFolded = No == Desc.MemoryOperand ||
                      Desc.OperandList[Desc.MemoryOperand].TiedTo == int(No);
      if (!Desc.MemoryForm || !IsFolded ||
          After.Frame[New[No].Value].Size < Desc.MemorySize)
        return "an operand cannot be in memory";
    } else if (!Old[No].FixedReg && Wanted.TiedTo < 0 &&
               !llvm::is_contained(
                   After.Tables->RegClasses[Wanted.RegClass].Order, Reg)) {
      return "an operand is not in its class";
    }
    for (unsigned Other = 0; Old[No].IsDef && Other != Old.size(); ++Other) {
      const OperandDesc *Slot = After.findConstraint(MI, Desc, Other);
      bool IsTied = Slot && Slot->TiedTo == int(No);
      bool MustDiffer =
          Old[Other].IsDef || (Wanted.isEarlyClobber() && !IsTied);
      // Where both are fixed, the program has asked for the overlap.
      if (Old[No].FixedReg && Old[Other].FixedReg && !Old[Other].IsDef &&
          No >= Desc.NumOperands)
        continue;
      if (Other != No && Old[Other].isVirtual() && MustDiffer &&
          (getUnits(Reg) & getUnits(getRegister(New[Other]))))
        return "a def overlaps another operand";
    }
  }
  return nullptr;
}

void Checker::checkOriginal(const MachineInstr &Old, const MachineInstr &New) {
  const InstrDesc &Desc = Before.getDesc(Old);
  if (const char *Found = findFault(Before.operands(Old), New))
    require(false, llvm::Twine(Desc.Name) + ": " + Found);
  for (auto [Was, Is] : llvm::zip(Before.operands(Old), After.operands(New))) {
    // Assembly may name a register that no other code is given.
    if (Was.isVirtual() && Was.IsDef &&
        !(Was.FixedReg &&
          (Old.Opcode == TargetOpcode::BARRIER ||
           Old.Opcode == TargetOpcode::INLINE_ASM) &&
          (getUnits(Was.FixedReg) & Reserved)))
      checkWrite(Is);
    require(!Desc.isReturn() ||
                !(getUnits(getRegister(Is)) & Before.CalleeSavedUnits),
            "the epilogue overwrites an operand");
  }
  Originals[&New - After.Instrs.data()] = &Old;
}

void Checker::checkEdge(uint32_t From, const MachineEdge &Old,
                        uint32_t NewTarget) {
  llvm::ArrayRef<MachineInstr> Moves;
  if (NewTarget >= Before.Blocks.size()) {
    Moves = After.instrs(After.Blocks[NewTarget]);
    NewTarget = After.edges(After.Blocks[NewTarget]).front().Target;
  }
  require(NewTarget == Old.Target, "an edge has a new target");
  for (const MachineInstr &MI : Moves) {
    if (!isInserted(MI))
      return require(false, "an edge has more than moves");
    checkInserted(MI);
  }
  Blocks[Old.Target].Incoming.push_back({From, &Old, Moves});
}

void Checker::checkBlock(uint32_t Id) {
  llvm::ArrayRef<MachineInstr> Rest = After.instrs(After.Blocks[Id]);
  auto TakeInserted = [&] {
    for (; !Rest.empty() && isInserted(Rest.front()); Rest = Rest.drop_front())
      checkInserted(Rest.front());
  };
  if (Id != 0)
    TakeInserted();
  Blocks[Id].Leading = After.instrs(After.Blocks[Id]).drop_back(Rest.size());
  Blocks[Id].Body = Rest;
  bool IsTerminated = false;
  for (const MachineInstr &MI : Before.instrs(Before.Blocks[Id])) {
    if (MI.Opcode == TargetOpcode::IMPLICIT_DEF ||
        MI.Opcode == TargetOpcode::COPY || isConstant(Before, MI))
      continue;
    if (!IsTerminated)
      TakeInserted();
    const InstrDesc &Desc = Before.getDesc(MI);
    if (Rest.empty() || Rest.front().Opcode != MI.Opcode ||
        Rest.front().NumOperands != MI.NumOperands)
      return require(false, llvm::Twine(Desc.Name) + " is missing");
    checkOriginal(MI, Rest.front());
    Rest = Rest.drop_front();
    IsTerminated |= Desc.isTerminator();
  }
  if (!IsTerminated)
    TakeInserted();
  require(Rest.empty(), "there is code after the last instruction");
  for (auto [Old, New] : llvm::zip(Before.edges(Before.Blocks[Id]),
                                   After.edges(After.Blocks[Id])))
    checkEdge(Id, Old, New.Target);
}

NeedList &Checker::at(Place Where) {
  auto [Found, IsNew] = Changes.try_emplace(Where);
  if (IsNew)
    llvm::append_range(Found->second, Maps.get(Current, Where));
  return Found->second;
}

NeedMaps::Map Checker::commit() {
  for (const auto &[Where, Needs] : std::exchange(Changes, {}))
    if (Maps.get(Current, Where) != llvm::ArrayRef(Needs))
      Current = Maps.set(Current, Where, Needs);
  return Current;
}

void Checker::addNeed(Place Where, Need New) {
  NeedList &Needs = at(Where);
  Need *Next = llvm::lower_bound(Needs, New);
  if (Next == Needs.end() || *Next != New)
    Needs.insert(Next, New);
  if (Where != InRegisters && New.Name < Values.size() &&
      Values[New.Name].Position != UINT32_MAX)
    Values[New.Name].Slots.insert(Where);
}

/// Removes the needs of a slot, or those of the registers that overlap `Units`.
NeedList Checker::takeNeeds(Place Where, RegUnitMask Units) {
  NeedList Taken;
  llvm::erase_if(at(Where), [&](Need N) {
    bool IsHit = Where != InRegisters || (getUnits(N.Reg) & Units);
    if (IsHit)
      Taken.push_back(N);
    return IsHit;
  });
  return Taken;
}

/// `Size` is how much is written if `Op` is a slot.
void Checker::undoDef(MachineOperand Op, uint32_t Name, uint8_t Size) {
  for (Need N : takeNeeds(getPlace(Op), getUnits(getRegister(Op))))
    requireMet(N.Name == Name && N.Reg == getRegister(Op) &&
               (Op.isPhysical() || N.Size <= Size));
}

void Checker::undoMove(MachineOperand To, MachineOperand From, uint8_t Size) {
  for (Need N : takeNeeds(getPlace(To), getUnits(getRegister(To)))) {
    requireMet(N.Size <= Size);
    if (N.Reg == getRegister(To)) {
      N.Reg = getRegister(From);
    } else {
      // A part of a register survives if the whole is stored and loaded again.
      PhysReg Whole = getRegister(To.isPhysical() ? To : From);
      requireMet(To.isPhysical() != From.isPhysical() &&
                 !(getUnits(N.Reg) & ~getUnits(Whole)));
    }
    addNeed(getPlace(From), N);
  }
}

/// A value lives on in the block of its call, so its needs are among the
/// changes.
void Checker::undoStackMap(const MachineSite &Site) {
  llvm::SmallDenseMap<uint32_t, Place, 16> Listed;
  for (const SiteValue &V : After.values(Site)) {
    if (V.Role != SiteValue::InSlot)
      continue;
    if (V.Object >= After.Frame.size() ||
        After.Frame[V.Object].Role != FrameObject::Spill)
      return require(false, "a stack map names what is no spill slot");
    Listed[V.Kept] = FirstSlot + V.Object;
    addNeed(FirstSlot + V.Object, {V.Kept, getSize(V.Kept), 0});
  }
  for (const auto &[Where, Needs] : Changes)
    for (Need N : Needs)
      if (auto Found = Listed.find(N.Name); Found != Listed.end())
        require(Found->second == Where,
                "a value outlives a call where its stack map does not say");
}

void Checker::undo(llvm::ArrayRef<MachineInstr> Instrs) {
  for (const MachineInstr &MI : llvm::reverse(Instrs)) {
    llvm::ArrayRef<MachineOperand> Ops = After.operands(MI);
    const MachineInstr *Old = Originals[&MI - After.Instrs.data()];
    if (!Old) {
      if (MI.Opcode == TargetOpcode::COPY)
        undoMove(Ops[0], Ops[1],
                 After.Tables->RegClasses[Ops[2].getImm()].Size);
      else
        undoDef(Ops[0], nameConstant(After, MI), 0);
      continue;
    }
    const InstrDesc &Desc = After.getDesc(MI);
    for (auto [Was, Is] : llvm::zip(Before.operands(*Old), Ops))
      if (Was.isVirtual() && Was.IsDef)
        undoDef(Is, Was.Value,
                MI.Opcode == TargetOpcode::KEEP ? getSize(Was.Value)
                                                : Desc.MemorySize);
    if (const MachineSite *Site = After.findSite(MI))
      undoStackMap(*Site);
    requireMet(takeNeeds(InRegisters, After.getImplicitDefs(MI)).empty());
    for (auto [Was, Is] : llvm::zip(Before.operands(*Old), Ops)) {
      if (!Was.isVirtual() || Was.IsDef)
        continue;
      if (std::optional<uint32_t> Name = Values[Was.Value].Name)
        addNeed(getPlace(Is), {*Name, getSize(Was.Value), getRegister(Is)});
    }
  }
}

void Checker::undoParams(const MachineEdge &Edge) {
  const MachineBlock &Target = Before.Blocks[Edge.Target];
  std::set<Place> Places{InRegisters};
  for (VirtReg Param : Before.params(Target))
    Places.insert(Values[index(Param)].Slots.begin(),
                  Values[index(Param)].Slots.end());
  for (Place Where : Places) {
    for (Need N : std::exchange(at(Where), {})) {
      uint32_t Position =
          N.Name < Values.size() ? Values[N.Name].Position : UINT32_MAX;
      if (Position - Target.FirstParam >= Target.NumParams) {
        addNeed(Where, N);
        continue;
      }
      // Above its argument's bytes, a parameter may hold anything.
      uint32_t Arg = index(Before.args(Edge)[Position - Target.FirstParam]);
      if (std::optional<uint32_t> Name = Values[Arg].Name)
        addNeed(Where, {*Name, std::min(N.Size, getSize(Arg)), N.Reg});
    }
  }
}

void Checker::undoBlock(uint32_t Id) {
  BlockState &Block = Blocks[Id];
  Block.IsQueued = false;
  Current = Block.AtEnd;
  undo(Block.Body);
  NeedMaps::Map AtStart = commit();
  requireMet(Id != 0 || AtStart == NeedMaps::Empty);
  for (const IncomingEdge &Edge : Block.Incoming) {
    Current = AtStart;
    undoParams(*Edge.Old);
    undo(Block.Leading);
    undo(Edge.Moves);
    BlockState &From = Blocks[Edge.From];
    uint32_t Known = Maps.countNeeds(From.AtEnd);
    From.AtEnd = Maps.unite(From.AtEnd, commit());
    if (Maps.countNeeds(From.AtEnd) != Known &&
        !std::exchange(From.IsQueued, true))
      Queue.push_back(Edge.From);
  }
}

llvm::Error Checker::run() {
  auto Report = [&](uint32_t Id) {
    return llvm::createStringError("wrong register allocation in block " +
                                   llvm::Twine(Id) + ": " + Fault);
  };
  nameValues();
  Blocks.resize(Before.Blocks.size());
  Originals.resize(After.Instrs.size());
  for (uint32_t Id = 0; Id != Blocks.size(); ++Id) {
    checkBlock(Id);
    if (!Fault.empty())
      return Report(Id);
  }
  // One sweep, and then the loops. The outermost was queued last, so its needs
  // go round before those of the loops in it, and each is visited about twice.
  for (uint32_t Unswept = Blocks.size(); Unswept != 0 || !Queue.empty();) {
    uint32_t Id = Unswept != 0 ? --Unswept : Queue.pop_back_val();
    undoBlock(Id);
    if (!Fault.empty())
      return Report(Id);
  }
  return llvm::Error::success();
}

llvm::Error checkAllocation(MachineFunction Before,
                            const MachineFunction &After,
                            const TargetInstrInfo &TII, RegUnitMask SavedUnits,
                            llvm::ArrayRef<MachineInstr> Commuted) {
  for (const MachineInstr &MI : Commuted)
    if (Before.getDesc(MI).isCommutable())
      TII.commute(Before, MI);
  return Checker(Before, After, TII, SavedUnits).run();
}

} // namespace dagsel
