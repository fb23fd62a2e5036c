#include "Prove/Instructions.h"

#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

Value getSlotInput(Query &Q, const OperandDesc &Slot, const Twine &Name) {
  if (Slot.isOptionalDef())
    return {Q.getInput(Name, 1)};
  if (Slot.Role == OperandDesc::Register)
    return {Q.getInput(Name, Q.Desc.getClassWidth(Slot.RegClass))};
  return {Q.getInput(Name, 64), true};
}

std::vector<Value> getSlotInputs(Query &Q, const InstrModel &Instr) {
  std::vector<Value> Slots;
  for (const NamedOperand &Operand : Instr.Operands)
    for (unsigned Part = 0; Part != Operand.NumSlots; ++Part)
      Slots.push_back(getSlotInput(
          Q, Instr.Slots[Slots.size()],
          "$" + Operand.Name +
              (Operand.NumSlots == 1 ? "" : "." + std::to_string(Part))));
  return Slots;
}

z3::expr getAlways(z3::context &Z, const NamedOperand &Predicate) {
  const Init *Default = Predicate.Def->getValueAsDag("DefaultOps")->getArg(0);
  return Z.bv_val(cast<IntInit>(Default)->getValue(), 64);
}

z3::expr isInRange(const z3::expr &Immediate, ImmediateRange Range) {
  z3::context &Z = Immediate.ctx();
  return Immediate >= Z.bv_val(Range.Min, 64) &&
         Immediate <= Z.bv_val(Range.Max, 64) &&
         (Immediate & Z.bv_val(Range.ZeroBits, 64)) == 0;
}

z3::expr writesFlag(const Query &Q, const InstrModel &Instr,
                    ArrayRef<Value> Slots, const Record *Flag) {
  const Record *Register = Flag->getValueAsDef("Holder");
  if (is_contained(Instr.Def->getValueAsListOfDefs("Defs"), Register))
    return Q.Z.bool_val(true);
  for (auto [Slot, Given] : zip(Instr.Slots, Slots))
    if (Slot.isOptionalDef() &&
        Slot.FixedReg == Q.Desc.Target->numberOf(Register))
      return toTruth(Given.Bits);
  return Q.Z.bool_val(false);
}

static Value readOperand(const Query &Q, Interpreter &Step, const Record *Def,
                         ArrayRef<Value> Parts) {
  if (Def->isSubClassOf("FixedRegister"))
    Def = Def->getValueAsDef("RegClass");
  if (const Record *Meaning = Q.Desc.findMeaning(Def))
    return Step.call(Meaning, Parts);
  if (Parts.size() == 1)
    return Parts.front();
  z3::expr Sum = Parts.front().resize(Q.Desc.PointerWidth);
  for (const Value &Part : Parts.drop_front())
    Sum = Sum + Part.resize(Q.Desc.PointerWidth);
  return {Sum};
}

/// Binds each operand to its meaning, and makes a predicate guard the rest.
static void readOperands(Query &Q, Interpreter &Step, const InstrModel &Instr,
                         ArrayRef<Value> Slots) {
  for (const NamedOperand &Operand : Instr.Operands) {
    ArrayRef<Value> Parts = Slots.slice(Operand.FirstSlot, Operand.NumSlots);
    Value Whole = readOperand(Q, Step, Operand.Def, Parts);
    Whole.Parts = Parts;
    if (Operand.Def->isSubClassOf("PredicateOperand")) {
      if (!Q.Desc.findMeaning(Operand.Def))
        PrintFatalError(Operand.Def, "a predicate needs OperandSemantics");
      Step.Guard = (Step.Guard && toTruth(Whole.Bits)).simplify();
    }
    if (Operand.FirstSlot < Instr.NumDefs)
      Step.Outputs.emplace(Operand.Name, Parts.front().Bits);
    Step.Ambient.emplace(Operand.Name, std::move(Whole));
  }
}

std::vector<z3::expr> execute(Query &Q, State &Machine, Side Owner,
                              const InstrModel &Instr, ArrayRef<Value> Slots) {
  StringRef Name = Instr.Def->getName();
  for (auto [Slot, Given] : zip(Instr.Slots, Slots))
    if (Slot.Range != 0)
      Q.require(Owner,
                isInRange(Given.resize(64), Q.Desc.Target->Ranges[Slot.Range]),
                "that an immediate of " + Name + " is in its range");

  const State Before = Machine;
  Interpreter Step(Q, Machine, Owner);
  readOperands(Q, Step, Instr, Slots);
  if (const Record *Meaning = Q.Desc.findMeaning(Instr.Def))
    Step.evaluate(Meaning->getValueAsDag("Body"), {}, Meaning);
  else
    Q.giveUp("the instruction " + Name + " has no semantics");

  for (const Record *Flag : Q.Desc.Flags) {
    z3::expr IsDeclared = writesFlag(Q, Instr, Slots, Flag);
    if (is_contained(Step.AssignedRegisters, Flag))
      Q.require(Side::Result,
                IsDeclared ||
                    Machine.getRegister(Flag) == Before.getRegister(Flag),
                "that " + Name + " declares its write of " + Flag->getName());
    else if (!IsDeclared.is_false())
      Machine.setRegister(Flag, Step.Guard && IsDeclared,
                          Q.makeUnknown(Owner, 1));
  }
  for (const Record *Register : Instr.Def->getValueAsListOfDefs("Defs"))
    if (!is_contained(Step.AssignedRegisters, Register) &&
        none_of(Q.Desc.Flags, [&](const Record *Flag) {
          return Flag->getValueAsDef("Holder") == Register;
        }))
      Machine.setRegister(
          Register, Step.Guard,
          Q.makeUnknown(Owner, Q.Desc.getRegisterWidth(Register)));

  std::vector<z3::expr> Defs;
  for (const NamedOperand &Operand : Instr.Operands)
    if (Operand.FirstSlot < Instr.NumDefs)
      Defs.push_back(Step.Outputs.find(Operand.Name)->second);
  return Defs;
}

} // namespace dagsel::prove
