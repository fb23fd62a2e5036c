// Turns the result of a pattern into the steps that emit its instructions.

#include "dagsel/Patterns/Expression.h"
#include "dagsel/Patterns/PatternSet.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <set>

using namespace llvm;

namespace dagsel::tblgen {
namespace {

EmitStep step(EmitStep::Kind Op, unsigned Slot = 0, unsigned Arg = 0) {
  return {Op, static_cast<uint8_t>(Slot), static_cast<uint16_t>(Arg)};
}

class ResultLowering {
public:
  ResultLowering(PatternSet &Set, SourcePattern &Pattern,
                 const PatternNode &Tree, const Bindings &Names)
      : Target(Set.Target), Operands(Set.Operands), Pattern(Pattern),
        Tree(Tree), Names(Names) {}

  std::vector<EmitStep> run() {
    Pattern.Instrs.clear();
    for (const Init *Result : Pattern.Results)
      lowerStatement(cast<DagInit>(Result));
    if (NextResult < Tree.getNumResults())
      fail("the matched node has " + Twine(Tree.getNumResults()) +
           " results, but the instructions define " + Twine(NextResult));
    for (const auto &[Name, Bound] : Names)
      if (!Bound.IsRepeated && !UsedSlots.contains(Bound.Slot))
        fail("the operand $" + Name +
             " is matched but never used; leave out its name if that is meant");
    materializeFirst();
    Steps.push_back(step(EmitStep::Done));
    return std::move(Steps);
  }

private:
  [[noreturn]] void fail(const Twine &Message) const {
    PrintFatalError(Pattern.Def, Message);
  }

  const Record *headOf(const DagInit *Dag) const {
    return Dag->getOperatorAsDef(Pattern.Def->getLoc());
  }

  const Binding &lookUp(StringRef Name) {
    auto Found = Names.find(Name.str());
    if (Found == Names.end())
      fail("the operand $" + Name + " is not bound by the matched pattern");
    UsedSlots.insert(Found->second.Slot);
    return Found->second;
  }

  const Binding &soleArgument(const DagInit *Dag) {
    if (Dag->getNumArgs() != 1 || !Dag->getArgName(0))
      fail("'" + headOf(Dag)->getName() +
           "' takes one operand of the matched pattern");
    return lookUp(Dag->getArgNameStr(0));
  }

  unsigned newTemporary() {
    if (NumTemporaries == MaxPatternTemporaries)
      fail("the result has too many instructions");
    return NumTemporaries++;
  }

  void lowerStatement(const DagInit *Dag) {
    StringRef Head = headOf(Dag)->getName();
    if (Head == "flagsOf") {
      const Binding &Bound = soleArgument(Dag);
      if (!Bound.Node->isOperator("setcc"))
        fail("'flagsOf' needs a setcc");
      Steps.push_back(step(EmitStep::Compare, Bound.Slot));
    } else if (Head == "reuse") {
      const Binding &Bound = soleArgument(Dag);
      checkClass(Bound.Node->Type.Set, Target.classOf(Tree.Type.Set),
                 "the reused operand");
      Steps.push_back(step(EmitStep::Reuse, Bound.Slot, NextResult++));
    } else {
      lowerInstruction(Dag, /*DefinesResults=*/!Dag->getName());
    }
  }

  /// Values move between classes for free only if those share registers.
  void checkClass(TypeSet Types, RegClassId Class, const Twine &What) const {
    for (TypeSet Type : members(Types))
      checkOverlap(Target.classOf(Type), Class,
                   What + ", of type " + Target.Types.describe(Type) + ",");
  }
  void checkOverlap(RegClassId Has, RegClassId Wanted,
                    const Twine &What) const {
    if (!(Target.RegClasses[Has].Units & Target.RegClasses[Wanted].Units))
      fail("type conflict: " + What + " is in '" +
           Target.RegClasses[Has].Def->getName() + "', but must be in '" +
           Target.RegClasses[Wanted].Def->getName() + "'");
  }

  struct Temporary {
    unsigned Number = 0;
    RegClassId Class = 0;
  };

  /// Returns its first def, or the one that resultOf picks.
  std::optional<Temporary> lowerInstruction(const DagInit *Dag,
                                            bool DefinesResults) {
    StringRef Name = Dag->getNameStr();
    std::optional<int64_t> Picked;
    if (headOf(Dag)->getName() == "resultOf") {
      if (Dag->getNumArgs() != 2 || !isa<IntInit>(Dag->getArg(0)) ||
          !isa<DagInit>(Dag->getArg(1)))
        fail("'resultOf' takes a number and an instruction");
      Picked = cast<IntInit>(Dag->getArg(0))->getValue();
      Dag = cast<DagInit>(Dag->getArg(1));
    }
    const Record *Def = headOf(Dag);
    if (!Def->isSubClassOf("Instruction"))
      fail("'" + Def->getName() + "' is not an instruction");
    unsigned Opcode = Target.numberOf(Def);
    const InstrModel &Instr = Target.Instrs[Opcode];
    if (Picked && (*Picked < 0 || *Picked >= Instr.NumDefs))
      fail("'" + Def->getName() + "' has no def " + Twine(*Picked));
    if (Instr.Slots.size() > MaxFixedOperands)
      fail("'" + Def->getName() + "' has more than " + Twine(MaxFixedOperands) +
           " operands");

    std::vector<EmitStep> Uses = lowerUses(Instr, Dag);
    Pattern.Instrs.push_back(Opcode);
    Steps.push_back(step(EmitStep::Instruction, Instr.Slots.size(), Opcode));
    std::optional<Temporary> Chosen;
    for (unsigned I = 0; I != Instr.NumDefs; ++I) {
      RegClassId Class = Instr.Slots[I].RegClass;
      bool HasClass = Opcode >= TargetOpcode::FirstTargetOpcode;
      if (DefinesResults && Picked.value_or(I) == I &&
          NextResult < Tree.getNumResults()) {
        if (HasClass && NextResult == 0)
          checkClass(Tree.Type.Set, Class, "the result");
        Steps.push_back(step(EmitStep::DefResult, NextResult++,
                             HasClass ? Class : EmitStep::AnyClass));
        continue;
      }
      if (!HasClass)
        fail("'" + Def->getName() +
             "' has no register class, so it cannot make a temporary");
      Steps.push_back(step(EmitStep::DefTemporary, newTemporary(), Class));
      if (Picked.value_or(0) == I)
        Chosen = {Steps.back().Slot, Class};
    }
    append_range(Steps, Uses);
    if (Chosen && !Name.empty())
      Temporaries[Name] = *Chosen;
    return Chosen;
  }

  std::vector<EmitStep> lowerUses(const InstrModel &Instr, const DagInit *Dag) {
    ArrayRef<NamedOperand> Wanted =
        ArrayRef(Instr.Operands).drop_front(Instr.NumDefs);
    auto HasDefault = [](const NamedOperand &Op) {
      return Op.Def->isSubClassOf("OperandWithDefaultOps");
    };
    bool UseDefaults = Dag->getNumArgs() != Wanted.size();
    size_t Required = Wanted.size() - count_if(Wanted, HasDefault);
    if (UseDefaults && Dag->getNumArgs() != Required)
      fail("'" + Instr.Def->getName() + "' takes " + Twine(Required) +
           " operands, not " + Twine(Dag->getNumArgs()));
    std::vector<EmitStep> Uses;
    unsigned Next = 0;
    for (const NamedOperand &Operand : Wanted) {
      ArrayRef<OperandDesc> Slots =
          ArrayRef(Instr.Slots).slice(Operand.FirstSlot, Operand.NumSlots);
      if (UseDefaults && HasDefault(Operand)) {
        lowerOperand(Operand.Def->getValueAsDag("DefaultOps"), "", Slots, Uses);
        continue;
      }
      lowerOperand(Dag->getArg(Next), Dag->getArgNameStr(Next), Slots, Uses);
      ++Next;
    }
    return Uses;
  }

  void lowerOperand(const Init *Arg, StringRef Name,
                    ArrayRef<OperandDesc> Slots, std::vector<EmitStep> &Uses) {
    const auto *Dag = dyn_cast<DagInit>(Arg);
    if (Dag && headOf(Dag)->getName() == "ops" &&
        Dag->getNumArgs() == Slots.size()) {
      for (unsigned I = 0; I != Slots.size(); ++I)
        lowerOperand(Dag->getArg(I), Dag->getArgNameStr(I), Slots.slice(I, 1),
                     Uses);
      return;
    }
    if (!Dag && !Name.empty() && !Temporaries.contains(Name))
      if (const Binding &Bound = lookUp(Name);
          Bound.Node->Role == PatternNode::Complex &&
          Bound.Node->Def->getValueAsInt("NumOperands") == std::ssize(Slots))
        return Uses.push_back(
            step(EmitStep::Complex, Bound.FirstOperand, Slots.size()));
    if (Slots.size() != 1)
      fail("an operand of " + Twine(Slots.size()) +
           " parts needs a ComplexPattern with as many, or (ops ...)");
    Uses.push_back(Dag            ? lowerComputed(Dag, Slots[0])
                   : Name.empty() ? lowerFixed(Arg, Slots[0])
                                  : lowerNamed(Name, Slots[0]));
  }

  void expectRegister(const OperandDesc &Slot, bool IsRegister,
                      const Twine &What) const {
    if (IsRegister != (Slot.Role == OperandDesc::Register))
      fail(What +
           (IsRegister
                ? " is a register, but the instruction takes an immediate"
                : " is an immediate, but the instruction takes a register"));
  }

  EmitStep useTemporary(Temporary Temp, const OperandDesc &Slot,
                        const Twine &What) const {
    expectRegister(Slot, true, What);
    checkOverlap(Temp.Class, Slot.RegClass, What);
    return step(EmitStep::UseTemporary, Temp.Number, Slot.RegClass);
  }

  EmitStep transform(const Record *XForm, const Binding &Bound) {
    return step(EmitStep::Transform, Bound.Slot,
                Operands.Transforms.intern(transformBody(XForm)));
  }

  EmitStep lowerComputed(const DagInit *Dag, const OperandDesc &Slot) {
    const Record *Head = headOf(Dag);
    std::string What = "the result of '" + Head->getName().str() + "'";
    if (Head->getName() == "splatInPool") {
      if (Dag->getNumArgs() != 1 || !isa<IntInit>(Dag->getArg(0)))
        fail("'splatInPool' takes one number");
      return step(
          EmitStep::PoolSplat, 0,
          Operands.Integers.intern(cast<IntInit>(Dag->getArg(0))->getValue()));
    }
    if (Head->getName() == "symbolOf")
      return lowerSymbol(Dag);
    if (Head->isSubClassOf("SDNodeXForm")) {
      expectRegister(Slot, false, What);
      return transform(Head, soleArgument(Dag));
    }
    std::optional<Temporary> Temp = lowerInstruction(Dag, false);
    if (!Temp)
      fail("'" + Head->getName() +
           "' defines nothing, so it cannot be an operand");
    return useTemporary(*Temp, Slot, What);
  }

  EmitStep lowerSymbol(const DagInit *Dag) {
    if (Dag->getNumArgs() != 2 || !Dag->getArgName(0) ||
        !isa<IntInit>(Dag->getArg(1)))
      fail("'symbolOf' takes an operand of the matched pattern and a number");
    const Binding &Bound = lookUp(Dag->getArgNameStr(0));
    if (!Bound.Node->isOperator("globaladdr") &&
        !Bound.Node->isOperator("tls_address"))
      fail("'symbolOf' needs a globaladdr or a tls_address");
    return step(EmitStep::Symbol, Bound.Slot,
                cast<IntInit>(Dag->getArg(1))->getValue());
  }

  EmitStep lowerFixed(const Init *Arg, const OperandDesc &Slot) {
    if (const auto *Number = dyn_cast<IntInit>(Arg)) {
      expectRegister(Slot, false, Number->getAsString());
      return step(EmitStep::Literal, 0,
                  Operands.Integers.intern(Number->getValue()));
    }
    const auto *Def = dyn_cast<DefInit>(Arg);
    if (Def && Def->getDef()->isSubClassOf("Register"))
      return step(EmitStep::Physical, 0, Target.numberOf(Def->getDef()));
    for (auto [Spelling, Op] : {std::pair{"zero_reg", EmitStep::Absent},
                                {"taken", EmitStep::Taken},
                                {"not_taken", EmitStep::NotTaken},
                                {"jumptable", EmitStep::JumpTable}})
      if (Def && Def->getDef()->getName() == Spelling)
        return step(Op);
    fail("'" + Arg->getAsString() +
         "' cannot be the operand of an instruction");
  }

  EmitStep lowerNamed(StringRef Name, const OperandDesc &Slot) {
    if (auto Found = Temporaries.find(Name); Found != Temporaries.end())
      return useTemporary(Found->second, Slot, "$" + Name);
    const Binding &Bound = lookUp(Name);
    const PatternNode &N = *Bound.Node;
    if (Slot.Role == OperandDesc::Register) {
      if (Bound.Slot == 0)
        fail("$" + Name +
             " is the matched node itself, so it is not in a register yet");
      checkClass(N.Type.Set, Slot.RegClass, "$" + Name);
      return step(EmitStep::UseValue, Bound.Slot, Slot.RegClass);
    }
    if (const Record *XForm = N.getTransform())
      return transform(XForm, Bound);
    if (N.isOperator("globaladdr"))
      fail("$" + Name +
           " has a symbol and an offset; take them apart with "
           "'symbolOf' and 'symbolOffset'");
    expectRegister(Slot, !N.isConstant() && !N.isOperator("frameindex"),
                   "$" + Name);
    return step(EmitStep::Leaf, Bound.Slot);
  }

  /// Constants get their registers before the first of several instructions,
  /// where the flags are still free to clobber.
  void materializeFirst() {
    auto Emits = [](const EmitStep &S) {
      return S.Op == EmitStep::Instruction || S.Op == EmitStep::Compare;
    };
    if (count_if(Steps, Emits) < 2)
      return;
    std::vector<EmitStep> First;
    for (EmitStep &S : Steps) {
      if (S.Op != EmitStep::UseValue)
        continue;
      auto Known = std::ranges::find(First, S.Slot, &EmitStep::Slot);
      if (Known == First.end())
        Known = First.insert(
            Known, step(EmitStep::Materialize, S.Slot, newTemporary()));
      S = step(EmitStep::UseTemporary, Known->Arg, S.Arg);
    }
    Steps.insert(Steps.begin(), First.begin(), First.end());
  }

  const TargetModel &Target;
  StepOperands &Operands;
  SourcePattern &Pattern;
  const PatternNode &Tree;
  const Bindings &Names;
  std::vector<EmitStep> Steps;
  std::map<StringRef, Temporary> Temporaries;
  std::set<uint8_t> UsedSlots;
  unsigned NextResult = 0, NumTemporaries = 0;
};

} // namespace

std::vector<EmitStep> lowerResult(PatternSet &Set, SourcePattern &Pattern,
                                  const PatternNode &Tree,
                                  const Bindings &Names) {
  return ResultLowering(Set, Pattern, Tree, Names).run();
}

} // namespace dagsel::tblgen
