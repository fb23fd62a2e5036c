#include "Prove/Programs/Toolbox.h"

#include "Prove/Graph.h"
#include "Prove/Instructions.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

std::optional<int64_t> ConstantLeaf::apply(int64_t Constant) {
  Compute.set(0, Constant);
  Compute.run();
  return Compute.get(0) != 0 ? std::optional<int64_t>(Compute.get(1))
                             : std::nullopt;
}

Toolbox::Toolbox(const Description &Desc) : Desc(Desc) {
  for (const SourcePattern &Pattern : Desc.Patterns->Sources)
    for (unsigned Opcode : Pattern.Instrs)
      Users[Desc.Target->Instrs[Opcode].Def].push_back(&Pattern);
}

bool Toolbox::isOrdinary(const InstrModel &Instr) const {
  const Record *Def = Instr.Def;
  auto IsSet = [&](StringRef Field) {
    return !Def->isValueUnset(Field) && Def->getValueAsBit(Field);
  };
  return Desc.findMeaning(Def) && !Instr.IsVariadic &&
         !Def->isSubClassOf("Narrowing") &&
         !Def->getValueAsString("AsmString").contains('\n') &&
         none_of(std::array{"isPseudo", "isTerminator", "hasSideEffects"},
                 IsSet) &&
         none_of(Users.lookup(Def), [](const SourcePattern *Pattern) {
           return Pattern->Implies.HasSideEffects;
         });
}

std::vector<Tool> Toolbox::compile(const InstrModel &Instr) const {
  Query Q(getContext(), Desc, {.IsAbstract = true});
  std::vector<Value> Slots = getSlotInputs(Q, Instr);
  std::vector<z3::expr> Inputs;
  Inputs.reserve(Slots.size());
  for (const Value &Slot : Slots)
    Inputs.push_back(Slot.Bits);
  std::vector<const NamedOperand *> Operands;
  for (const NamedOperand &Operand :
       drop_begin(Instr.Operands, Instr.NumDefs)) {
    if (Operand.Def->isSubClassOf("PredicateOperand"))
      Slots[Operand.FirstSlot].Bits = getAlways(Q.Z, Operand);
    else if (Instr.Slots[Operand.FirstSlot].isOptionalDef())
      Slots[Operand.FirstSlot].Bits = Q.Z.bv_val(0, 1);
    else if (Operand.Def->isSubClassOf("OperandWithDefaultOps"))
      return {};
    else
      Operands.push_back(&Operand);
  }
  for (auto [Slot, Given] : zip(Instr.Slots, Slots))
    if (Slot.isTied())
      Slots[Slot.TiedTo] = Given;

  State Machine(Q);
  std::vector<z3::expr> Results =
      execute(Q, Machine, Side::Source, Instr, Slots);
  z3::expr Address = Q.Z.bv_val(0, 1);
  bool Stores = !Machine.Writes.empty();
  if (!Q.Obstacle.empty() || Operands.empty() || Machine.Writes.size() > 1 ||
      (Stores && !Results.empty()))
    return {};
  if (Stores) {
    Results.push_back(Machine.Writes[0].Data);
    Address = Machine.Writes[0].Address;
  }
  std::vector<Tool> Tools;
  for (auto [Def, Result] : enumerate(Results))
    if (auto Compute = Calculator::compile(
            Inputs, {Q.getAssumptions(), Result, Address})) {
      Compute->setOthers(scramble(Def));
      Tools.push_back({&Instr, static_cast<unsigned>(Def), Stores, Operands,
                       std::move(*Compute)});
    }
  return Tools;
}

std::optional<std::vector<const Record *>>
Toolbox::findPredicates(const InstrModel &Instr, FeatureMask Features) const {
  std::vector<const Record *> Owners;
  if (Instr.Def->getValueAsListInit("Predicates")->empty())
    for (const SourcePattern *Pattern : Users.lookup(Instr.Def))
      Owners.push_back(Pattern->Def);
  if (Owners.empty())
    Owners.push_back(Instr.Def);
  std::optional<std::vector<const Record *>> Fewest;
  for (const Record *Owner : Owners) {
    auto Predicates = toRecords(Owner->getValueAsListOfDefs("Predicates"));
    if (isSubset(Desc.Target->featuresOf(Owner, "Required"), Features) &&
        (Desc.Target->featuresOf(Owner, "Excluded") & Features) == 0 &&
        (!Fewest || Predicates.size() < Fewest->size()))
      Fewest = Predicates;
  }
  return Fewest;
}

ArrayRef<Tool *> Toolbox::getTools(FeatureMask Features, RegUnitMask Units) {
  auto [List, IsNew] = Lists.try_emplace({Features, Units});
  if (!IsNew)
    return List->second;
  auto IsAtHand = [&](const OperandDesc &Slot) {
    return Slot.Role == OperandDesc::Immediate || Slot.isOptionalDef() ||
           (Slot.Role == OperandDesc::Register &&
            (Desc.Target->RegClasses[Slot.RegClass].Units & Units) != 0);
  };
  for (const InstrModel &Instr : Desc.Target->Instrs) {
    if (!all_of(Instr.Slots, IsAtHand) || !isOrdinary(Instr) ||
        !findPredicates(Instr, Features))
      continue;
    if (!Compiled.contains(&Instr))
      Compiled.emplace(&Instr, compile(Instr));
    for (Tool &Each : Compiled[&Instr])
      List->second.push_back(&Each);
  }
  // Of two that do the same, the one with fewer operands is the plainer.
  sortStably(List->second, [](const Tool *A, const Tool *B) {
    return A->Instr->Slots.size() < B->Instr->Slots.size();
  });
  return List->second;
}

static std::optional<ConstantLeaf> compileLeaf(const Description &Desc,
                                               const Record *Def, MVT VT) {
  std::vector<PatternNode> Shapes =
      parsePattern(withoutConst(Def)->getDefInit(), Def, *Desc.Types);
  if (Shapes.size() != 1 || !Shapes[0].isOperator("imm") ||
      (Shapes[0].Type.Set & typeBit(VT.getSimple())) == 0)
    return std::nullopt;
  Query Q(getContext(), Desc, {.IsAbstract = true});
  Graph Source(Q, Side::Source, false);
  TypedNode Typed{Shapes[0], VT};
  NodeValue Matched = Source.match(Typed);
  z3::expr Immediate = resizeBits(Matched.Bits, 64, true);
  if (const Record *XForm = Shapes[0].getTransform()) {
    if (XForm->isValueUnset("Expression"))
      return std::nullopt;
    Immediate = Source.ask(Matched, XForm->getValueAsDag("Expression"), XForm)
                    .resize(64);
  }
  auto Compute =
      Calculator::compile(Matched.Bits, {Q.getAssumptions(), Immediate});
  if (!Compute || !Q.Omission.empty() || !Q.Obstacle.empty())
    return std::nullopt;
  ConstantLeaf Leaf{Def, std::move(*Compute)};
  for (unsigned Shift = 0; Shift != 63; ++Shift)
    for (int64_t Near = -16; Near != 17; ++Near)
      for (int64_t Sign : {1, -1})
        Leaf.Breadth +=
            Leaf.apply(Sign * ((int64_t{1} << Shift) + Near)).has_value();
  return Leaf;
}

std::vector<ConstantLeaf> &Toolbox::getLeaves(MVT VT) {
  auto [Found, IsNew] = Leaves.try_emplace(VT.getSimple());
  std::vector<ConstantLeaf> &List = Found->second;
  if (!IsNew)
    return List;
  std::vector<const Record *> Defs{Desc.Records.getDef("imm")};
  for (const Record *Def : definitionsOf(Desc.Records, "PatFrags"))
    if (!Def->isAnonymous() &&
        Def->getValueAsDag("Operands")->getNumArgs() == 0)
      Defs.push_back(Def);
  for (const Record *Def : Defs)
    if (std::optional<ConstantLeaf> Leaf = compileLeaf(Desc, Def, VT))
      List.push_back(std::move(*Leaf));
  sortStably(List, [](const ConstantLeaf &A, const ConstantLeaf &B) {
    return A.Breadth > B.Breadth;
  });
  return List;
}

} // namespace dagsel::prove
