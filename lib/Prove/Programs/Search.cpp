// Every way to give instructions their operands is computed on samples, and
// only one that agrees with the fragment on all of them goes to the solver.

#include "Prove/Programs/Search.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {
namespace {

constexpr unsigned NumSamples = 40;
using SampleValues = std::array<Bits128, NumSamples>;

/// What the fragment's registers hold, and what it makes of them.
struct Samples {
  std::vector<SampleValues> Inputs;
  SampleValues Result{}, Address{};
  /// The bits of the result that are defined.
  SampleValues Mask{};
  Calculator::Burden Heaviest = Calculator::Light;
};

/// Random bits come first, since they tell most instructions apart at once.
Bits128 drawInput(const Fragment &F, unsigned Round, unsigned Input,
                  unsigned Width) {
  Bits128 Random = scramble(Round * 64 + Input), Choice = scramble(Random);
  if (Round < 4)
    return Random;
  const FragmentNode &Other = F.Nodes[(Choice >> 8) % F.Nodes.size()];
  Bits128 Near = (Choice >> 32) % 3 - 1;
  switch (static_cast<unsigned>(Choice % 8)) {
  case 0:
  case 1:
    return Random % std::min(Width, 32U);
  case 2:
    return Near;
  case 3:
    return (Bits128{1} << (Width - 1)) + Near;
  case 4:
    return Other.Value + Near;
  case 5:
    // The same for all inputs that draw it.
    return scramble(~Round);
  default:
    return Random;
  }
}

std::optional<Samples> drawSamples(const Description &Desc, const Fragment &F) {
  SourcePattern Pattern = *Draft{Desc, F}.getPattern();
  std::vector<TypedNode> Trees = assignTypes(
      Desc, parsePattern(Pattern.Source, Pattern.Def, *Desc.Types).front(),
      Desc.Target->LegalTypes);
  if (Trees.empty())
    return std::nullopt;
  Query Q(getContext(), Desc, {.IsAbstract = true});
  Graph Source(Q, Side::Source, false);
  NodeValue Root = Source.match(Trees.front());
  if (!Q.Obstacle.empty())
    return std::nullopt;
  ArrayRef<Access> Writes = Source.Machine.Writes;
  std::vector<z3::expr> Inputs,
      Outputs{Q.getAssumptions() && !toTruth(Root.Poison),
              Writes.empty() ? Source.represent(Root.VT, Root.Bits)
                             : Writes[0].Data,
              Writes.empty() ? Q.Z.bv_val(0, 1) : Writes[0].Address};
  for (unsigned I = 0; I != F.Inputs.size(); ++I)
    Outputs.push_back(
        Source.Named.at(getInputName(I)).Facts.at("register").Bits);
  for (const NamedTerm &Input : Q.Inputs)
    Inputs.push_back(Input.Bits);
  std::optional<Calculator> Compute = Calculator::compile(Inputs, Outputs);
  if (!Compute)
    return std::nullopt;

  Samples Drawn{std::vector<SampleValues>(F.Inputs.size())};
  Drawn.Heaviest = Compute->Heaviest;
  unsigned Count = 0;
  for (unsigned Round = 0; Round != 30 * NumSamples; ++Round) {
    for (auto [I, Input] : enumerate(Inputs))
      Compute->set(I, drawInput(F, Round, I, std::min(widthOf(Input), 128U)));
    Compute->setOthers(~Bits128{0});
    Compute->run();
    Bits128 WithOnes = Compute->get(Tool::Result);
    Compute->setOthers(0);
    Compute->run();
    if (Compute->get(Tool::IsAllowed) == 0)
      continue;
    Drawn.Result[Count] = Compute->get(Tool::Result);
    Drawn.Mask[Count] = ~(WithOnes ^ Drawn.Result[Count]) &
                        getLowOnes(widthOf(Outputs[Tool::Result]));
    Drawn.Address[Count] = Compute->get(Tool::Address);
    for (auto [I, Values] : enumerate(Drawn.Inputs))
      Values[Count] = Compute->get(Tool::Address + 1 + I);
    if (++Count == NumSamples)
      return Drawn;
  }
  return std::nullopt;
}

class Search {
public:
  Search(const Description &Desc, Toolbox &Box, const Fragment &F,
         const Samples &Drawn, unsigned Limit, Answers &Known)
      : Desc(Desc), Target(*Desc.Target), Box(Box), F(F), Drawn(Drawn),
        Limit(Limit), Known(Known), AllInputs(F.Nodes[0].Inputs),
        IsStore(F.Nodes[0].VT == MVT::Other) {
    RegUnitMask Units = 0;
    for (const FragmentNode &N : F.Nodes) {
      if (N.VT != MVT::Other)
        Units |= getUnits(N.VT);
      if (N.Role != FragmentNode::Constant)
        continue;
      for (ConstantLeaf &Leaf : Box.getLeaves(N.VT))
        if (std::optional<int64_t> Immediate = Leaf.apply(N.Value))
          addImmediate(*Immediate);
    }
    for (int64_t Common : {0, 1, -1, 32})
      addImmediate(Common);
    if (!F.Inputs.empty())
      addImmediate(F.Inputs[0].getScalarSizeInBits() - 1);
    for (Tool *Each : Box.getTools(F.Features, Units))
      if (Each->Compute.Heaviest <= Drawn.Heaviest)
        Tools.push_back(Each);
  }

  std::optional<Draft> findOne() {
    for (Tool *Last : Tools)
      if (canEnd(*Last))
        forEachUse(*Last, AllInputs, nullptr, [&](const ToolUse &Use) {
          if (agrees(Use, nullptr))
            tryToProve({Use});
        });
    return Found;
  }

  std::optional<Draft> findTwo() {
    std::vector<Partial> Firsts = listFirstSteps();
    for (Tool *Last : Tools)
      if (canEnd(*Last))
        for (const Partial &First : Firsts)
          forEachUse(*Last, AllInputs & ~First.Inputs, &First,
                     [&](const ToolUse &Use) {
                       if (agrees(Use, &First))
                         tryToProve({First.Use, Use});
                     });
    return Found;
  }

private:
  /// The first of two instructions.
  struct Partial {
    ToolUse Use;
    unsigned Inputs = 0;
    RegUnitMask Units = 0;
    SampleValues Values{};
  };
  using Visitor = function_ref<void(const ToolUse &)>;

  bool isOver() const { return Found || TriesLeft == 0 || ProofsLeft == 0; }
  void addImmediate(int64_t Value) {
    if (!is_contained(Immediates, Value))
      Immediates.push_back(Value);
  }
  RegUnitMask getUnits(MVT VT) const {
    return Target.RegClasses[Target.classOf(typeBit(VT.getSimple()))].Units;
  }
  RegUnitMask getUnits(const OperandDesc &Slot) const {
    return Slot.Role == OperandDesc::Register
               ? Target.RegClasses[Slot.RegClass].Units
               : 0;
  }
  bool canEnd(const Tool &T) const {
    return IsStore ? T.Stores
                   : !T.Stores && (getUnits(T.Instr->Slots[T.Def]) &
                                   getUnits(F.Nodes[0].VT)) != 0;
  }

  std::vector<Argument> listCompounds(ArrayRef<OperandDesc> Slots) const {
    std::vector<Argument> List;
    for (auto [I, Match] : enumerate(F.Matches))
      if (equal(Slots, Match.Slots, [](OperandDesc Slot, MachineOperand Op) {
            return Op.isVirtual() == (Slot.Role == OperandDesc::Register);
          }))
        List.push_back({Argument::Match, static_cast<int64_t>(I), nullptr,
                        F.Nodes[Match.Node].Inputs});
    // A register with zeros for the rest, as one that is not shifted.
    auto IsImmediate = [](OperandDesc Slot) {
      return Slot.Role == OperandDesc::Immediate;
    };
    for (unsigned I = 0; I != F.Inputs.size(); ++I)
      if ((Slots[0].Flags & OperandDesc::InAddress) == 0 &&
          (getUnits(F.Inputs[I]) & getUnits(Slots[0])) != 0 &&
          all_of(Slots.drop_front(), IsImmediate))
        List.push_back({Argument::Input, I, nullptr, 1U << I});
    for (const Record *Def :
         Desc.Records.getAllDerivedDefinitions("ComplexPattern"))
      for (unsigned I = 0; I != F.Inputs.size(); ++I)
        if ((F.Addresses >> I & 1) != 0 && !Def->isAnonymous() &&
            (Slots[0].Flags & OperandDesc::InAddress) != 0 &&
            Def->getValueAsBit("AlwaysMatches") &&
            Def->getValueAsInt("NumOperands") == std::ssize(Slots))
          List.push_back({Argument::Address, I, Def, 1U << I});
    return List;
  }

  ArrayRef<Argument> getArguments(const Tool &T, const NamedOperand &Operand) {
    auto [Entry, IsNew] = Arguments.try_emplace(&Operand);
    std::vector<Argument> &List = Entry->second;
    if (!IsNew)
      return List;
    ArrayRef<OperandDesc> Slots =
        ArrayRef(T.Instr->Slots).slice(Operand.FirstSlot, Operand.NumSlots);
    if (Slots.size() != 1)
      return List = listCompounds(Slots);
    if (Slots[0].Role == OperandDesc::Immediate) {
      for (int64_t Value : Immediates)
        if (Slots[0].Range == 0 ||
            Target.Ranges[Slots[0].Range].contains(Value))
          List.push_back({Argument::Immediate, Value});
      return List;
    }
    for (unsigned I = 0; I != F.Inputs.size(); ++I)
      if ((getUnits(F.Inputs[I]) & getUnits(Slots[0])) != 0)
        List.push_back({Argument::Input, I, nullptr, 1U << I});
    // A constant register is in no class, but goes with those of pointers.
    for (const RegisterModel &Register : Target.Registers)
      if (const Record *Meaning = Desc.findMeaning(Register.Def);
          Meaning && Slots[0].FixedReg == 0 && !Slots[0].isTied() &&
          (getUnits(Desc.getType(Desc.Types->Pointer)) & getUnits(Slots[0])) !=
              0)
        List.push_back({Argument::Register, Meaning->getValueAsInt("Constant"),
                        Register.Def});
    return List;
  }

  /// Visits the uses that read the inputs `Needed`, and `First` if it is set.
  void forEachUse(Tool &T, unsigned Needed, const Partial *First,
                  Visitor Visit) {
    ToolUse Use{&T};
    extend(Use, Needed, First, First != nullptr, Visit);
  }
  void extend(ToolUse &Use, unsigned Needed, const Partial *First,
              bool NeedsFirst, Visitor Visit) {
    const Tool &T = *Use.Used;
    size_t Left = T.Operands.size() - Use.Arguments.size();
    if (isOver() || (F.Matches.empty() &&
                     Left < size_t{NeedsFirst} + std::popcount(Needed)))
      return;
    if (Left == 0) {
      if (Needed == 0 && !NeedsFirst) {
        --TriesLeft;
        Visit(Use);
      }
      return;
    }
    const NamedOperand &Operand = *T.Operands[Use.Arguments.size()];
    auto Try = [&](const Argument &Arg, bool StillNeedsFirst) {
      Use.Arguments.push_back(Arg);
      extend(Use, Needed & ~Arg.Inputs, First, StillNeedsFirst, Visit);
      Use.Arguments.pop_back();
    };
    if (NeedsFirst && Operand.NumSlots == 1 &&
        (getUnits(T.Instr->Slots[Operand.FirstSlot]) & First->Units) != 0)
      Try({Argument::Earlier}, false);
    if (!NeedsFirst || Left > 1)
      for (const Argument &Arg : getArguments(T, Operand))
        Try(Arg, NeedsFirst);
  }

  /// Returns whether the instruction allows those operands.
  bool compute(const ToolUse &Use, const Partial *First,
               unsigned Sample) const {
    Calculator &Compute = Use.Used->Compute;
    for (unsigned I = 0; I != Use.Arguments.size(); ++I) {
      const Argument &Arg = Use.Arguments[I];
      const NamedOperand &Operand = *Use.Used->Operands[I];
      for (unsigned Part = 0; Part != Operand.NumSlots; ++Part) {
        Bits128 Bits = Arg.Value;
        if (Arg.Role == Argument::Input || Arg.Role == Argument::Address)
          Bits = Part == 0 ? Drawn.Inputs[Arg.Value][Sample] : 0;
        else if (Arg.Role == Argument::Earlier)
          Bits = First->Values[Sample];
        else if (Arg.Role == Argument::Match) {
          MachineOperand Op = F.Matches[Arg.Value].Slots[Part];
          Bits = Op.isVirtual() ? Drawn.Inputs[Op.Value][Sample] : Op.getImm();
        }
        Compute.set(Operand.FirstSlot + Part, Bits);
      }
    }
    Compute.run();
    return Compute.get(Tool::IsAllowed) != 0;
  }

  bool agrees(const ToolUse &Use, const Partial *First) const {
    const Calculator &Compute = Use.Used->Compute;
    for (unsigned I = 0; I != NumSamples; ++I)
      if (!compute(Use, First, I) ||
          ((Compute.get(Tool::Result) ^ Drawn.Result[I]) & Drawn.Mask[I]) !=
              0 ||
          Compute.get(Tool::Address) != Drawn.Address[I])
        return false;
    return true;
  }

  /// One for each thing that an instruction can compute from the inputs.
  std::vector<Partial> listFirstSteps() {
    std::vector<Partial> List;
    std::set<SampleValues> Seen(Drawn.Inputs.begin(), Drawn.Inputs.end());
    for (Tool *T : Tools)
      if (!T->Stores)
        forEachUse(*T, 0, nullptr, [&](const ToolUse &Use) {
          Partial First{Use, 0, getUnits(T->Instr->Slots[T->Def])};
          for (const Argument &Arg : Use.Arguments)
            First.Inputs |= Arg.Inputs;
          for (unsigned I = 0; I != NumSamples; ++I) {
            if (First.Inputs == 0 || !compute(Use, nullptr, I))
              return;
            First.Values[I] = T->Compute.get(Tool::Result);
          }
          if (Seen.insert(First.Values).second)
            List.push_back(std::move(First));
        });
    return List;
  }

  bool isProved(const Draft &Candidate) {
    std::optional<SourcePattern> Pattern = Candidate.getPattern();
    return Pattern &&
           decide(Desc, makePatternRule(Desc, *Pattern), Limit, Known).Status ==
               Verdict::Proved;
  }

  void tryToProve(std::vector<ToolUse> Steps) {
    Draft Candidate{Desc, F, std::move(Steps)};
    if (!Candidate.getPattern())
      return;
    --ProofsLeft;
    if (!isProved(Candidate))
      return;
    Found.emplace(std::move(Candidate));
    for (unsigned Node = 0; Node != F.Nodes.size(); ++Node)
      if (F.Nodes[Node].Role == FragmentNode::Constant)
        generalize(Node);
  }

  /// Puts the broadest leaf that can be proved in the place of a constant.
  void generalize(unsigned Node) {
    for (ConstantLeaf &Leaf : Box.getLeaves(F.Nodes[Node].VT)) {
      std::optional<int64_t> Immediate = Leaf.apply(F.Nodes[Node].Value);
      Draft Broader = *Found;
      Broader.Leaves.emplace(Node, Leaf.Def);
      bool IsUsed = false;
      for (ToolUse &Step : Broader.Steps)
        for (Argument &Arg : Step.Arguments)
          if (Arg.Role == Argument::Immediate && Arg.Value == Immediate) {
            Arg = {Argument::Constant, Node};
            IsUsed = true;
          }
      if (IsUsed && isProved(Broader)) {
        Found.emplace(std::move(Broader));
        return;
      }
    }
  }

  const Description &Desc;
  const TargetModel &Target;
  Toolbox &Box;
  const Fragment &F;
  const Samples &Drawn;
  unsigned Limit;
  Answers &Known;
  unsigned AllInputs;
  bool IsStore;
  std::vector<Tool *> Tools;
  std::vector<int64_t> Immediates;
  std::map<const NamedOperand *, std::vector<Argument>> Arguments;
  /// Counts, and not times, so that what is found is the same on any machine.
  unsigned TriesLeft = 1'000'000, ProofsLeft = 8;
  std::optional<Draft> Found;
};

} // namespace

std::optional<Draft> searchForPattern(const Description &Desc, Toolbox &Box,
                                      const Fragment &Wanted, bool TriesPairs,
                                      unsigned Limit, Answers &Known) {
  std::optional<Samples> Drawn = drawSamples(Desc, Wanted);
  if (!Drawn)
    return std::nullopt;
  Search Attempt(Desc, Box, Wanted, *Drawn, Limit, Known);
  std::optional<Draft> Single = Attempt.findOne();
  return Single || !TriesPairs ? Single : Attempt.findTwo();
}

} // namespace dagsel::prove
