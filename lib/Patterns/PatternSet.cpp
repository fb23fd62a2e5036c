#include "dagsel/Patterns/PatternSet.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

std::string locationOf(const Record *Def) {
  SMLoc Loc = Def->getLoc().front();
  unsigned Buffer = SrcMgr.FindBufferContainingLoc(Loc);
  StringRef Path = SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier();
  return (sys::path::filename(Path) + ":" +
          Twine(SrcMgr.FindLineNumber(Loc, Buffer)))
      .str();
}

/// Reads (set $def..., source) as Pat<source, (INSTR $use...)>.
static SourcePattern patternOf(const InstrModel &Instr,
                               const DagInit *Pattern) {
  const Record *Def = Instr.Def;
  RecordKeeper &Records = Def->getRecords();
  std::vector<Handed<Init> *> Uses;
  std::vector<Handed<StringInit> *> Names;
  for (const NamedOperand &Operand : drop_begin(Instr.Operands, Instr.NumDefs))
    if (!Operand.Def->isSubClassOf("OperandWithDefaultOps")) {
      Uses.push_back(UnsetInit::get(Records));
      Names.push_back(StringInit::get(Records, Operand.Name));
    }
  SourcePattern Result{
      Def,
      Pattern,
      {DagInit::get(withoutConst(Def)->getDefInit(), nullptr, Uses, Names)},
      {}};
  if (Pattern->getOperatorAsDef(Def->getLoc())->getName() != "set")
    return Result;

  if (Pattern->getNumArgs() < 2)
    PrintFatalError(Def, "'set' needs a def and a pattern");
  unsigned Last = Pattern->getNumArgs() - 1;
  for (unsigned I = 0; I != Last; ++I)
    if (I >= Instr.NumDefs ||
        Pattern->getArgNameStr(I) != Instr.Operands[I].Name)
      PrintFatalError(
          Def, "'set' must name the first defs of the instruction, in order");
  // The class of the def constrains the type of the root, as in (GPR (add
  // ...)).
  Result.Source =
      DagInit::get(withoutConst(Instr.Operands[0].Def)->getDefInit(), nullptr,
                   {Pattern->getArg(Last)}, {Pattern->getArgName(Last)});
  return Result;
}

PatternSet::PatternSet(const TargetModel &Target) : Target(Target) {
  std::vector<SourcePattern> All;
  for (const InstrModel &Instr : Target.Instrs) {
    const ListInit *Patterns = Instr.Def->getValueAsListInit("Pattern");
    if (Patterns->size() > 1)
      PrintFatalError(Instr.Def, "an instruction has at most one pattern; "
                                 "write the others as Pat records");
    if (!Patterns->empty())
      All.push_back(patternOf(Instr, cast<DagInit>(Patterns->getElement(0))));
  }
  for (const Record *Def : definitionsOf(Target.Records, "Pattern"))
    All.push_back({Def,
                   Def->getValueAsDag("PatternToMatch"),
                   elementsOf(Def->getValueAsListInit("ResultInstrs")),
                   {}});
  sort(All, [](const SourcePattern &A, const SourcePattern &B) {
    return A.Def->getID() < B.Def->getID();
  });
  for (SourcePattern &Pattern : All)
    addSource(std::move(Pattern));

  for (RootRules &Root : make_second_range(Roots))
    for (auto &[Key, Rules] : Root.ByType) {
      // The type, or the pattern's own test of features, may imply the mode.
      for (MatchRule &Rule : Rules)
        if (Rule.OnlyIn && any_of(Target.Modes, [&](const PointerMode &Other) {
              return &Other != Rule.OnlyIn &&
                     Target.appliesIn(Sources[Rule.Source].Def, Other) &&
                     !(Key & Target.getAbsentTypes(Other));
            }))
          addModeTest(Rule);
      sort(Rules, [](const MatchRule &A, const MatchRule &B) {
        return std::tie(B.Complexity, A.Cost, A.Position) <
               std::tie(A.Complexity, B.Cost, B.Position);
      });
    }
}

void PatternSet::addModeTest(MatchRule &Rule) {
  FeatureTest Wanted{Rule.OnlyIn->Required, Rule.OnlyIn->Excluded};
  uint16_t Arg = Operands.FeatureTests.intern(Wanted);
  Rule.Tests.insert(
      Rule.Tests.begin(),
      {{MatchStep::Features, 0, 0, Arg, 0},
       "pointers of " + Target.Types.describe(Rule.OnlyIn->Types.Pointer)});
}

void PatternSet::addSource(SourcePattern Pattern) {
  SourcePattern &Added = Sources.emplace_back(std::move(Pattern));
  const Record *Def = Added.Def;
  // An alternative that does not suit the types is dropped, if another does.
  std::string Conflict;
  bool AnySuits = false;
  auto MayApply = [&](const PointerMode &Mode) {
    return Target.appliesIn(Def, Mode);
  };
  for (const PointerMode &Mode : make_filter_range(Target.Modes, MayApply))
    for (PatternNode &Tree : parsePattern(Added.Source, Def, Mode.Types)) {
      if (std::string Found = inferTypes(Tree, Mode.Types, Target.LegalTypes);
          !Found.empty()) {
        Conflict = Found;
        continue;
      }
      AnySuits = true;
      std::as_const(Tree).walk([&](const PatternNode &N) {
        Added.Implies.MayLoad |= N.hasProperty("SDNPMayLoad");
        Added.Implies.MayStore |= N.hasProperty("SDNPMayStore");
        Added.Implies.HasSideEffects |= N.hasProperty("SDNPSideEffect");
      });
      std::vector<const Record *> RootNodes;
      if (Tree.Role == PatternNode::Operator)
        RootNodes = {Tree.Def};
      else if (Tree.Role == PatternNode::Integer)
        RootNodes = {Target.Records.getDef("imm")};
      else if (Tree.Role == PatternNode::Complex)
        RootNodes = toRecords(Tree.Def->getValueAsListOfDefs("RootNodes"));
      if (RootNodes.empty())
        PrintFatalError(Def, "the root of a pattern must be a node, or a "
                             "ComplexPattern with roots");
      for (const PatternNode &Variant : commutedVariants(Tree))
        for (const Record *Root : RootNodes)
          addRules(Variant, Root, Mode);
    }
  if (!AnySuits)
    PrintFatalError(Def, Conflict);
}

/// Bigger and more particular patterns go first.
static int complexityOf(const PatternNode &Tree, ArrayRef<Test> Tests) {
  int Complexity = 0;
  Tree.walk([&](const PatternNode &N) {
    if (N.Role == PatternNode::Complex)
      Complexity += N.Def->getValueAsInt("Complexity");
    else if (N.Role != PatternNode::Any)
      Complexity += N.Role == PatternNode::Integer ? 6 : 3;
  });
  return Complexity + count_if(Tests, [](const Test &T) {
           return is_contained({MatchStep::Predicate, MatchStep::CondCode,
                                MatchStep::Same, MatchStep::Features},
                               T.Step.Op);
         });
}

void PatternSet::addRules(const PatternNode &Tree, const Record *Root,
                          const PointerMode &Mode) {
  SourcePattern &Pattern = Sources.back();
  ISD::NodeType Opc = Target.opcodeOf(Root);
  const Record *Profile = Root->getValueAsDef("TypeProfile");
  bool HasResult = Profile->getValueAsInt("NumResults") > 0;
  bool KeyIsOperand = Profile->getValueAsInt("NumOperands") > 0 &&
                      (!HasResult || ISD::hasTrait(Opc, ISD::KeyedByOperand));
  if (KeyIsOperand && Tree.Role == PatternNode::Complex)
    PrintFatalError(Pattern.Def, "a ComplexPattern cannot be the root for '" +
                                     Root->getName() + "'");
  Pattern.IsOrdered |= ISD::hasTrait(Opc, ISD::Effect);
  RootRules &Rules = Roots[Opc];
  Rules.Node = Root;
  Rules.KeySlot = KeyIsOperand;

  // A node with no typed key, such as a call, is tried whatever its type.
  bool HasKey = KeyIsOperand || HasResult;
  TypeSet Keys = !HasKey ? typeBit(SimpleType::Other)
                         : (KeyIsOperand ? Tree.Children[0] : Tree).Type.Set;
  for (TypeSet Key : members(Keys & ~Target.getAbsentTypes(Mode))) {
    PatternNode Typed = Tree;
    if (HasKey && Key != Keys) {
      (KeyIsOperand ? Typed.Children[0] : Typed).Type.Set = Key;
      if (!inferTypes(Typed, Mode.Types, Target.LegalTypes).empty())
        continue;
    }
    Bindings Names;
    MatchRule Rule;
    Rule.Source = Sources.size() - 1;
    Rule.Tests = lowerToTests(*this, Mode.Types, Typed, Rules.KeySlot,
                              Pattern.Def, OpenedSlots[Opc], Names);
    Rule.Emit = lowerResult(*this, Pattern, Typed, Names);
    Rule.Complexity = complexityOf(Typed, Rule.Tests) +
                      Pattern.Def->getValueAsInt("AddedComplexity");
    auto NoteIgnored = [&](const Record *Def) {
      Rule.IsIgnoredByFastTier |= Def->getValueAsBit("FastISelShouldIgnore");
    };
    for (unsigned Instr : Pattern.Instrs) {
      Rule.Cost += 256 + Target.Instrs[Instr].Def->getValueAsInt("Size");
      NoteIgnored(Target.Instrs[Instr].Def);
    }
    Tree.walk(
        [&](const PatternNode &N) { for_each(N.Fragments, NoteIgnored); });

    // Commuting (add $a, $b) gives the same tests, and so nothing new. Nor does
    // the other type of pointers, for most patterns.
    std::vector<MatchRule> &List = Rules.ByType[Key];
    Rule.Position = List.size();
    Rule.OnlyIn = &Mode;
    auto Twin = find_if(List, [&](const MatchRule &Other) {
      return Other.Source == Rule.Source &&
             std::ranges::equal(Other.Tests, Rule.Tests, {}, &Test::Step,
                                &Test::Step) &&
             (!Other.OnlyIn || Other.OnlyIn == &Mode ||
              Other.Emit == Rule.Emit);
    });
    if (Twin == List.end())
      List.push_back(std::move(Rule));
    else if (Twin->OnlyIn != &Mode)
      Twin->OnlyIn = nullptr;
  }
}

std::string PatternSet::getName(const SourcePattern &Pattern) const {
  std::vector<StringRef> Names;
  Names.reserve(Pattern.Instrs.size());
  for (unsigned Instr : Pattern.Instrs)
    Names.push_back(Target.Instrs[Instr].Def->getName());
  return Names.empty() ? "no instruction" : join(Names, ", ");
}

} // namespace dagsel::tblgen
