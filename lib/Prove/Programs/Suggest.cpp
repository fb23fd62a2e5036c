// Searches the fragments, commonest first, and prints what is found.

#include "Prove/Programs/Search.h"
#include "dagsel/Prove/Survey.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {
namespace {

/// A matcher table without some of its patterns. Where one of those was tried,
/// the others are tried one by one.
struct ReducedTable {
  ReducedTable(const MatcherTable &Whole, const Regex &Without)
      : Table(Whole), Entries(Whole.Entries), Steps(Whole.Steps) {
    auto IsLeftOut = [&](const Candidate &Each) {
      const PatternInfo &Info = Whole.Infos[Whole.Patterns[Each.Pattern].Info];
      return Without.match((Twine(Whole.Strings + Info.Location) + ": " +
                            (Whole.Strings + Info.Source) + " -> " +
                            (Whole.Strings + Info.Name))
                               .str());
    };
    for (ArrayRef<Candidate> Rest = Whole.Candidates; !Rest.empty();) {
      uint16_t Entry = Rest[0].Entry;
      ArrayRef<Candidate> List = Rest.take_while(
          [&](const Candidate &Each) { return Each.Entry == Entry; });
      Rest = Rest.drop_front(List.size());
      std::vector<Candidate> Kept(List);
      erase_if(Kept, IsLeftOut);
      if (Kept.size() != List.size())
        addChain(Entry, Kept);
      append_range(Candidates, Kept);
    }
    sortStably(Candidates,
               [](Candidate A, Candidate B) { return A.Entry < B.Entry; });
    Table.Entries = Entries;
    Table.Steps = Steps;
    Table.Candidates = Candidates;
  }

  void addChain(uint16_t Entry, MutableArrayRef<Candidate> List) {
    auto Start = static_cast<uint16_t>(Steps.size());
    std::ranges::replace(Entries, Entry, Start);
    for (Candidate &Each : List) {
      Each.Entry = Start;
      auto Next = static_cast<uint16_t>(Steps.size() + Each.NumTests + 1);
      for (const CandidateTest &Test :
           Table.CandidateTests.slice(Each.FirstTest, Each.NumTests))
        Steps.emplace_back(Test.Step).Jump = Next;
      Steps.push_back({MatchStep::Accept, 0, 0, Each.Pattern,
                       Table.Patterns[Each.Pattern].FirstEmitStep});
    }
    Steps.push_back({MatchStep::Reject, 0, 0, 0, 0});
  }

  MatcherTable Table;
  std::vector<uint16_t> Entries;
  std::vector<MatchStep> Steps;
  std::vector<Candidate> Candidates;
};

class Suggester final : public Survey {
public:
  Suggester(const Description &Desc, SuggestOptions Options)
      : Desc(Desc), Options(Options), Collector(Desc), Box(Desc) {}

  Error add(const SelectionDAG &DAG, const TargetSelector &Target) override {
    TargetSelector Own = Target;
    if (Options.Without) {
      if (!Reduced)
        Reduced.emplace(*Target.Matcher, *Options.Without);
      if (Reduced->Steps.size() > UINT16_MAX)
        return createStringError("too many patterns are left out");
      Own.Matcher = &Reduced->Table;
    }
    return Collector.add(DAG, Own);
  }

  bool report(raw_ostream &OS) override {
    std::vector<Shape> Shapes = rankShapes();
    for (const Shape &Each : Shapes)
      search(Each);
    sortStably(Finds,
               [](const Find &A, const Find &B) { return A.Count > B.Count; });
    for (const Find &Each : Finds)
      OS << "// " << Each.Count << (Each.Count == 1 ? " time, " : " times, ")
         << Each.Cost << " instructions\n"
         << Each.Text << '\n';
    OS << "// " << Finds.size() << " found in " << Shapes.size() << " shapes\n";
    return true;
  }

private:
  struct Shape {
    StringRef Name;
    unsigned Count = 0;
    /// With different constants, the commonest first.
    std::vector<const Fragment *> Variants{};
  };
  struct Find {
    std::string Text;
    unsigned Count, Cost;
  };

  /// A part is at least as common as its whole, and so comes before it.
  std::vector<Shape> rankShapes() const {
    std::vector<Shape> Shapes;
    for (const auto &[Name, Variants] : Collector.Shapes) {
      Shape &Each = Shapes.emplace_back(Shape{Name});
      for (const Fragment &Variant : make_second_range(Variants)) {
        Each.Count += Variant.Count;
        Each.Variants.push_back(&Variant);
      }
      sortStably(Each.Variants, [](const Fragment *A, const Fragment *B) {
        return A->Count > B->Count;
      });
    }
    sortStably(Shapes, [](const Shape &A, const Shape &B) {
      return std::pair(B.Count, A.Name.size()) <
             std::pair(A.Count, B.Name.size());
    });
    return Shapes;
  }

  void search(const Shape &Each) {
    constexpr size_t MaxVariants = 8;
    for (const Fragment *Variant :
         ArrayRef(Each.Variants).take_front(MaxVariants)) {
      unsigned Saved = 0;
      for (const std::string &Part : Variant->Parts)
        Saved = std::max(Saved, Savings.lookup(Part));
      if (Variant->Cost < Saved + 2)
        continue;
      bool TriesPairs = Variant == Each.Variants[0] && Variant->Cost > 2 &&
                        Options.NumPairSearches != 0 && Saved == 0;
      Options.NumPairSearches -= TriesPairs;
      std::optional<Draft> Found = searchForPattern(
          Desc, Box, *Variant, TriesPairs, Options.Limit, Known);
      if (!Found)
        continue;
      Savings[Each.Name] = Variant->Cost - Found->Steps.size();
      std::string Text = spellPattern(*Found);
      auto Same = std::ranges::find(Finds, Text, &Find::Text);
      if (Same == Finds.end())
        Finds.push_back({Text, Variant->Count, Variant->Cost});
      else
        Same->Count += Variant->Count;
    }
  }

  std::string spellPattern(const Draft &Found) const {
    SourcePattern Pattern = *Found.getPattern();
    std::set<StringRef> Predicates;
    for (const ToolUse &Step : Found.Steps) {
      auto Needed =
          Box.findPredicates(*Step.Used->Instr, Found.Source.Features);
      for (const Record *Predicate : *Needed)
        Predicates.insert(Predicate->getName());
    }
    return "def : Pat<" + spell(Pattern.Source) + ", " +
           spell(Pattern.Results[0]) + ">" +
           (Predicates.empty()
                ? ""
                : ", Requires<[" + join(Predicates, ", ") + "]>") +
           ";";
  }

  const Description &Desc;
  SuggestOptions Options;
  FragmentCollector Collector;
  Toolbox Box;
  std::optional<ReducedTable> Reduced;
  Answers Known;
  /// The instructions that a find has saved, by its shape.
  StringMap<unsigned> Savings;
  std::vector<Find> Finds;
};

} // namespace

std::unique_ptr<Survey> suggestPatterns(const Description &Desc,
                                        SuggestOptions Options) {
  return std::make_unique<Suggester>(Desc, Options);
}

} // namespace dagsel::prove
