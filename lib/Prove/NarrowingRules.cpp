// A narrowing row is right if, wherever Machine/Narrowing.cpp would use it, the
// narrow form does what the wide one does, and to the flags too if they are
// live.

#include "Prove/Instructions.h"
#include "dagsel/Prove/Rule.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

static z3::expr isPredicated(Query &Q, const InstrModel &Instr,
                             ArrayRef<Value> Slots) {
  for (const NamedOperand &Operand : Instr.Operands)
    if (Operand.Def->isSubClassOf("PredicateOperand"))
      return Slots[Operand.FirstSlot].Bits != getAlways(Q.Z, Operand);
  return Q.Z.bool_val(false);
}

static z3::expr writesFlags(Query &Q, const InstrModel &Instr,
                            ArrayRef<Value> Slots) {
  return Q.Desc.Flags.empty() ? Q.Z.bool_val(false)
                              : writesFlag(Q, Instr, Slots, Q.Desc.Flags[0]);
}

static void assumeOperandsFit(Query &Q, const InstrModel &Instr,
                              ArrayRef<Value> Slots) {
  const TargetModel &Target = *Q.Desc.Target;
  for (auto [Slot, Given] : zip(Instr.Slots, Slots)) {
    if (Slot.isTied())
      Q.Assumptions.push_back(Given.Bits == Slots[Slot.TiedTo].Bits);
    if (Slot.Range != 0)
      Q.Assumptions.push_back(isInRange(Given.Bits, Target.Ranges[Slot.Range]));
    if (Slot.FixedReg != 0 && !Slot.isOptionalDef())
      Q.Assumptions.push_back(
          Given.Bits ==
          State(Q).getRegister(Target.Registers[Slot.FixedReg].Def));
  }
}

static std::vector<Value> getNarrowSlots(Query &Q, const InstrModel &Narrow,
                                         const InstrModel &Wide,
                                         ArrayRef<Value> WideSlots,
                                         bool Commutes) {
  std::vector<Value> Slots;
  std::vector<bool> IsKept(Wide.Slots.size());
  for (const NamedOperand &Operand : Narrow.Operands) {
    if (Operand.Def->isSubClassOf("OptionalDefOperand")) {
      Slots.push_back({toBit(Operand.Def->getValueAsBit("IsSetUnlessPredicated")
                                 ? !isPredicated(Q, Wide, WideSlots)
                                 : writesFlags(Q, Wide, WideSlots))});
      continue;
    }
    for (unsigned Part = 0; Part != Operand.NumSlots; ++Part) {
      unsigned From = Wide.getOperand(Operand.Name).FirstSlot + Part;
      IsKept[From] = true;
      if (unsigned Use = From - Wide.NumDefs; Commutes && Use < 2)
        From = Wide.NumDefs + 1 - Use;
      Slots.push_back(WideSlots[From]);
    }
  }
  for (auto [No, Slot] : enumerate(Wide.Slots))
    if (!IsKept[No] && !Slot.isOptionalDef())
      Q.Assumptions.push_back(WideSlots[No].Bits == 0);
  return Slots;
}

static void claimNarrowing(Query &Q, const InstrModel &Narrow,
                           const InstrModel &Wide, bool Commutes) {
  std::vector<Value> WideSlots = getSlotInputs(Q, Wide);
  std::vector<Value> Slots =
      getNarrowSlots(Q, Narrow, Wide, WideSlots, Commutes);
  assumeOperandsFit(Q, Wide, WideSlots);
  assumeOperandsFit(Q, Narrow, Slots);
  z3::expr AreLive = toTruth(Q.getInput("the flags are live", 1));
  Q.Assumptions.push_back(
      z3::implies(AreLive, writesFlags(Q, Narrow, Slots) ==
                               writesFlags(Q, Wide, WideSlots)));

  State Before(Q), After(Q);
  std::vector<z3::expr> Wanted =
      execute(Q, Before, Side::Source, Wide, WideSlots);
  std::vector<z3::expr> Defs = execute(Q, After, Side::Result, Narrow, Slots);
  z3::expr Always = Q.Z.bool_val(true);
  for (auto [Operand, Def] : zip(Narrow.Operands, Defs))
    Q.Goals.push_back({"$" + Operand.Name.str(), Always,
                       Wanted[Wide.getOperand(Operand.Name).FirstSlot], Def});
  for (const State *Changed : {&Before, &After})
    for (const Record *Register : make_first_range(Changed->Registers))
      Q.Goals.push_back({Register->getName().str(),
                         Register->isSubClassOf("Flag") ? AreLive : Always,
                         Before.getRegister(Register),
                         After.getRegister(Register)});
  After.mustMatch(Before, Always);
}

std::vector<Rule> listNarrowings(const Description &Desc) {
  std::vector<Rule> Rules;
  if (!Desc.Target)
    return Rules;
  auto GetModel = [&](const Record *Def) {
    return &Desc.Target->Instrs[Desc.Target->numberOf(Def)];
  };
  for (const Record *Row : definitionsOf(Desc.Records, "Narrowing")) {
    if (!Desc.Target->appliesIn(Row, *Desc.Mode))
      continue;
    const InstrModel *Narrow = GetModel(Row),
                     *Wide = GetModel(Row->getValueAsDef("WideForm"));
    std::vector<Instance> Instances;
    for (bool Commutes : {false, true})
      if (!Commutes || Wide->Def->getValueAsBit("isCommutable"))
        Instances.push_back(
            {Commutes ? "commuted operands" : "the same operands",
             [=](Query &Q) { claimNarrowing(Q, *Narrow, *Wide, Commutes); }});
    Rules.push_back(
        {Row, (Wide->Def->getName() + " narrows to " + Row->getName()).str(),
         [=] { return Instances; }});
  }
  return Rules;
}

} // namespace dagsel::prove
