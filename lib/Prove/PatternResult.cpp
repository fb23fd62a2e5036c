// This reads a result as Patterns/LowerResult.cpp does, which has checked it.

#include "Prove/PatternResult.h"

#include "Prove/Instructions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

z3::expr flagsTellOf(Query &Q, State &Machine, const NodeValue &Comparison) {
  const auto &Promises =
      Q.Desc.Records.getAllDerivedDefinitions("FlagsAfterCompare");
  if (Promises.empty())
    Q.giveUp("there is no FlagsAfterCompare");
  Interpreter Step(Q, Machine, Side::Result);
  Step.Ambient = Comparison.Facts;
  z3::expr Holds = Q.Z.bool_val(true);
  for (const Record *Promise : Promises)
    Holds =
        Holds &&
        toTruth(
            Step.evaluate(Promise->getValueAsDag("Body"), {}, Promise).Bits);
  return Holds;
}

namespace {

class ResultRunner {
public:
  ResultRunner(Query &Q, Graph &Source, const NodeValue &Root, State &Machine,
               const Record *Owner)
      : Q(Q), Target(*Q.Desc.Target), Source(Source), Root(Root),
        Machine(Machine), Owner(Owner) {}

  void runStatement(const DagInit *Dag) {
    StringRef Head = getHead(Dag)->getName();
    if (Head == "flagsOf") {
      for (const Record *Flag : Q.Desc.Flags)
        Machine.setRegister(
            Flag, Q.Z.bool_val(true),
            Q.getInput(Flag->getName() + " after $" + Dag->getArgNameStr(0),
                       1));
      Q.Assumptions.push_back(flagsTellOf(Q, Machine, getSoleOperand(Dag)));
    } else if (Head == "reuse") {
      Results.push_back(getSoleOperand(Dag).Facts.at("register").Bits);
    } else if (Head == "IMPLICIT_DEF") {
      Results.push_back(
          Q.makeUnknown(Side::Result, widthOf(Root.Facts.at("register").Bits)));
    } else if (std::vector<z3::expr> Defs = runInstruction(Dag);
               !Dag->getName()) {
      append_range(Results, Defs);
    }
  }

  std::vector<z3::expr> Results;

private:
  const Record *getHead(const DagInit *Dag) const {
    return Dag->getOperatorAsDef(Owner->getLoc());
  }
  const NodeValue &getSoleOperand(const DagInit *Dag) const {
    return Source.Named.find(Dag->getArgNameStr(0))->second;
  }

  /// Returns its defs, or the one that resultOf picks.
  std::vector<z3::expr> runInstruction(const DagInit *Dag) {
    StringRef Name = Dag->getNameStr();
    std::optional<int64_t> Picked;
    if (getHead(Dag)->getName() == "resultOf") {
      Picked = cast<IntInit>(Dag->getArg(0))->getValue();
      Dag = cast<DagInit>(Dag->getArg(1));
    }
    const InstrModel &Instr = Target.Instrs[Target.numberOf(getHead(Dag))];
    std::vector<Value> Slots;
    std::string Suffix =
        " before " + Instr.Def->getName().str() + " #" + utostr(++NumSteps);
    for (unsigned I = 0; I != Instr.NumDefs; ++I)
      Slots.push_back(getSlotInput(Q, Instr.Slots[I],
                                   "$" + Instr.Operands[I].Name + Suffix));
    bool UsesDefaults =
        Dag->getNumArgs() != Instr.Operands.size() - Instr.NumDefs;
    unsigned Next = 0;
    for (const NamedOperand &Operand :
         drop_begin(Instr.Operands, Instr.NumDefs)) {
      ArrayRef<OperandDesc> Wanted =
          ArrayRef(Instr.Slots).slice(Operand.FirstSlot, Operand.NumSlots);
      if (UsesDefaults && Operand.Def->isSubClassOf("OperandWithDefaultOps")) {
        addOperand(Operand.Def->getValueAsDag("DefaultOps"), "", Wanted, Slots);
        continue;
      }
      addOperand(Dag->getArg(Next), Dag->getArgNameStr(Next), Wanted, Slots);
      ++Next;
    }
    requireOrdinaryRegisters(Instr, Slots);
    for (auto [Slot, Given] : zip(Instr.Slots, Slots)) {
      if (Slot.Role == OperandDesc::Register && !Slot.isOptionalDef())
        Given = {Given.resize(Q.Desc.getClassWidth(Slot.RegClass))};
      if (Slot.isTied())
        Slots[Slot.TiedTo] = Given;
    }
    std::vector<z3::expr> Defs =
        execute(Q, Machine, Side::Result, Instr, Slots);
    if (Picked)
      Defs = {Defs[*Picked]};
    if (!Name.empty() && !Defs.empty())
      Temporaries.insert_or_assign(Name.str(), Value{Defs.front()});
    return Defs;
  }

  void requireOrdinaryRegisters(const InstrModel &Instr,
                                ArrayRef<Value> Slots) {
    StringRef Name = Instr.Def->getName();
    for (const NamedOperand &Operand : Instr.Operands) {
      if (!Slots[Operand.FirstSlot].MayBeConstant)
        continue;
      for (const Record *Def :
           Q.Desc.Records.getAllDerivedDefinitions("ExcludesConstant"))
        if (is_contained(Def->getValueAsListOfStrings("Operands"),
                         Operand.Name) &&
            Regex(("^(" + Def->getValueAsString("Instructions") + ")$").str())
                .match(Name))
          Q.require(Side::Result, Q.Z.bool_val(false),
                    "that $" + Operand.Name + " of " + Name +
                        " is no constant register");
    }
  }

  void addOperand(const Init *Arg, StringRef Name, ArrayRef<OperandDesc> Wanted,
                  std::vector<Value> &Slots) {
    const auto *Dag = dyn_cast<DagInit>(Arg);
    if (Dag && getHead(Dag)->getName() == "ops") {
      for (unsigned I = 0; I != Wanted.size(); ++I)
        addOperand(Dag->getArg(I), Dag->getArgNameStr(I), Wanted.slice(I, 1),
                   Slots);
    } else if (Dag) {
      Slots.push_back(getComputed(Dag));
    } else if (Name.empty()) {
      Slots.push_back(getFixed(Arg, Wanted.front()));
    } else if (auto Found = Temporaries.find(Name);
               Found != Temporaries.end()) {
      Slots.push_back(Found->second);
    } else if (const NodeValue &Bound = Source.Named.find(Name)->second;
               Bound.Parts.size() == Wanted.size()) {
      append_range(Slots, Bound.Parts);
    } else {
      Slots.push_back(getNamed(Bound, Wanted.front()));
    }
  }

  Value getNamed(const NodeValue &Bound, const OperandDesc &Slot) {
    if (Slot.Role == OperandDesc::Register)
      return Bound.Facts.at("register");
    if (const Record *XForm = Bound.Node->Shape.getTransform())
      return transform(XForm, Bound);
    return {resizeBits(Bound.Bits, 64, true), true};
  }

  Value transform(const Record *XForm, const NodeValue &Bound) {
    auto Ask = [&](const Record *Where, StringRef Field, const Scope &Names) {
      return Source.ask(Bound, Where->getValueAsDag(Field), Where, Names);
    };
    if (!XForm->isValueUnset("Expression"))
      return {Ask(XForm, "Expression", {}).resize(64), true};
    const Record *Contract =
        Q.Desc.findContract(XForm->getValueAsString("XFormFunction"));
    if (!Contract)
      return giveUp("the transform " +
                    spell(withoutConst(XForm)->getDefInit()) +
                    " has no contract");
    StringRef Guard = Contract->getValueAsString("OnlyAfter").trim();
    if (!Guard.empty() &&
        none_of(Bound.Node->Shape.Fragments, [&](const Record *Fragment) {
          return Fragment->getValueAsString("PredicateCode").trim() == Guard;
        }))
      Q.require(Side::Result, Q.Z.bool_val(false),
                "that the transform comes after '" + Guard + "'");
    const DagInit *Parameters = Contract->getValueAsDag("Parameters");
    if (Parameters->getNumArgs() == 0)
      return {Ask(Contract, "Body", {}).resize(64), true};
    Value Made{Q.getInput("transform #" + Twine(++NumSteps), 64), true};
    Q.Assumptions.push_back(toTruth(
        Ask(Contract, "Body", {{Parameters->getArgNameStr(0).str(), Made}})
            .Bits));
    return Made;
  }

  Value getComputed(const DagInit *Dag) {
    const Record *Head = getHead(Dag);
    if (Head->isSubClassOf("SDNodeXForm"))
      return transform(Head, getSoleOperand(Dag));
    if (Head->getName() == "splatInPool")
      return putInPool(cast<IntInit>(Dag->getArg(0))->getValue());
    if (Head->getName() != "symbolOf")
      return {runInstruction(Dag).front()};
    if (cast<IntInit>(Dag->getArg(1))->getValue() != 0)
      return giveUp("the flags of a symbol have no semantics");
    const NodeValue &Symbol = getSoleOperand(Dag);
    Value Offset = transform(Q.Desc.Records.getDef("symbolOffset"), Symbol);
    return {resizeBits(Symbol.Bits, 64, true) - Offset.Bits, true};
  }

  Value putInPool(int64_t Half) {
    z3::expr Address =
        z3::concat(Q.getInput("the pool's entry for " + Twine(Half),
                              Q.Desc.PointerWidth - 4),
                   Q.Z.bv_val(0, 4));
    z3::expr Bytes = Machine.readMemory(Address, 16);
    Q.Assumptions.push_back(Bytes == Q.Z.bv_val(Half, 64).repeat(2));
    Source.Machine.Reads.push_back({Q.Z.bool_val(true), Address, Bytes});
    return {Address};
  }

  Value getFixed(const Init *Arg, const OperandDesc &Slot) {
    if (const auto *Number = dyn_cast<IntInit>(Arg))
      return makeNumber(Q.Z, Number->getValue());
    const Record *Def = cast<DefInit>(Arg)->getDef();
    StringRef Name = Def->getName();
    if (Slot.isOptionalDef())
      return {toBit(Q.Z.bool_val(Name != "zero_reg"))};
    if (Def->isSubClassOf("Register"))
      return {.Bits = Machine.getRegister(Def),
              .MayBeConstant = Q.Desc.findMeaning(Def) != nullptr};
    if (Name == "zero_reg")
      return makeNumber(Q.Z, 0);
    if (Name == "jumptable")
      return giveUp("a jump table has no semantics");
    return {Q.getInput(Name, Q.Desc.PointerWidth)};
  }

  Value giveUp(const Twine &Reason) {
    Q.giveUp(Reason);
    return makeNumber(Q.Z, 0);
  }

  Query &Q;
  const TargetModel &Target;
  Graph &Source;
  const NodeValue &Root;
  State &Machine;
  const Record *Owner;
  Scope Temporaries;
  unsigned NumSteps = 0;
};

} // namespace

std::vector<z3::expr> runResult(Query &Q, Graph &Source, const NodeValue &Root,
                                State &Machine, const SourcePattern &Pattern) {
  ResultRunner Runner(Q, Source, Root, Machine, Pattern.Def);
  for (const Init *Statement : Pattern.Results)
    Runner.runStatement(cast<DagInit>(Statement));
  return std::move(Runner.Results);
}

} // namespace dagsel::prove
