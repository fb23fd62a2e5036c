// Selects each function again, with a table in which every function that has a
// contract is wrapped. So the C++ is asked just what the compiler asks it.

#include "Prove/Programs/Answer.h"
#include "dagsel/DAGText/Printer.h"
#include "dagsel/ISel/InstructionSelector.h"
#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/Module/Module.h"
#include "dagsel/Patterns/Expression.h"
#include "dagsel/Prove/Solver.h"
#include "dagsel/Prove/Survey.h"

#include "llvm/ADT/Hashing.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {
namespace {

class ContractCheck;
struct WatchedSelector : TargetSelector {
  ContractCheck *Watcher;
};

class ContractCheck final : public Survey {
public:
  ContractCheck(const Description &Desc, unsigned Limit)
      : Desc(Desc), Nodes(Desc), Limit(Limit) {
    const StepOperands &Code = Desc.Patterns->Operands;
    for (const Record *Def : definitionsOf(Desc.Records, "PatFrags"))
      if (Desc.findContract(Def->getValueAsString("PredicateCode")))
        watch(Predicates, Code.Predicates, predicateBody(Def),
              Def->getValueAsString("PredicateCode"),
              Def->isValueUnset("Condition"));
    for (const Record *Def : definitionsOf(Desc.Records, "SDNodeXForm"))
      if (Def->isValueUnset("Expression"))
        watch(Transforms, Code.Transforms, transformBody(Def),
              Def->getValueAsString("XFormFunction"), true);
    for (const std::string &Function : Code.ComplexPatterns.values())
      watch(Complex, Code.ComplexPatterns, Function, Function, true);
  }

  Error add(const SelectionDAG &DAG, const TargetSelector &Target) override {
    const StepOperands &Code = Desc.Patterns->Operands;
    Real = Target.Matcher;
    if (Real->Predicates.size() != Code.Predicates.values().size() ||
        Real->Transforms.size() != Code.Transforms.values().size() ||
        Real->ComplexPatterns.size() != Code.ComplexPatterns.values().size())
      return createStringError(
          "the target was not built from this description");
    auto OwnPredicates = Real->Predicates.vec();
    auto OwnTransforms = Real->Transforms.vec();
    auto OwnComplex = Real->ComplexPatterns.vec();
    // The table has plain functions, so each wrapper has its number built in.
    [&]<size_t... I>(std::index_sequence<I...>) {
      auto Wrap = [](auto &Functions, ArrayRef<Watched> List,
                     const auto &Wrappers) {
        for (auto [Each, Wrapper] : zip(List, Wrappers))
          Functions[Each.Position] = Wrapper;
      };
      Wrap(OwnPredicates, Predicates, std::array{wrapPredicate<I>...});
      Wrap(OwnTransforms, Transforms, std::array{wrapTransform<I>...});
      Wrap(OwnComplex, Complex, std::array{wrapComplex<I>...});
    }(std::make_index_sequence<MaxWatched>());
    MatcherTable Table = *Real;
    Table.Predicates = OwnPredicates;
    Table.Transforms = OwnTransforms;
    Table.ComplexPatterns = OwnComplex;
    WatchedSelector Own{Target, this};
    Own.Matcher = &Table;
    checkLowering(DAG);
    return Selector.select(DAG, Own, Selected);
  }

  bool report(raw_ostream &OS) override {
    ContractSet Unchecked, Used;
    unsigned NumPatterns = 0, NumResting = 0;
    for (const Rule &Pattern : listPatterns(Desc)) {
      std::optional<ContractSet> Contracts = findContracts(Pattern);
      if (!Contracts)
        continue;
      bool Rests = false;
      for (const Record *Contract : *Contracts) {
        Used.insert(Contract);
        if (Tallies[Contract].NumProved == 0 || Tallies[Contract].IsRefuted) {
          Unchecked.insert(Contract);
          Rests = true;
        }
      }
      ++NumPatterns;
      NumResting += Rests;
    }
    unsigned NumAnswers = 0;
    for (const Record *Contract : Used)
      NumAnswers += Tallies[Contract].NumProved;
    OS << Refutations;
    for (const Record *Contract : Unchecked)
      if (!Tallies[Contract].IsRefuted)
        OS << locationOf(Contract) << ": unchecked: " << getTitle(Contract)
           << ": "
           << (Contract->getValueAsBit("IsUncheckable")
                   ? "it speaks of more than the graph"
                   : Tallies[Contract].Obstacle)
           << '\n';
    OS << Used.size() - Unchecked.size() << " of " << Used.size()
       << " contracts checked on " << NumAnswers << " answers; " << NumResting
       << " of " << NumPatterns << " patterns ("
       << divideCeil(100 * NumResting, std::max(NumPatterns, 1U))
       << "%) rest on an unchecked one\n";
    return Refutations.empty();
  }

private:
  static constexpr size_t MaxWatched = 96;
  struct Watched {
    unsigned Position;
    const Record *Contract;
    /// The function asks nothing but what the contract's code does.
    bool IsWhole;
  };
  struct Tally {
    unsigned NumProved = 0;
    bool IsRefuted = false;
    /// Why the last answer was not proved.
    std::string Obstacle = "it was not asked";
  };

  static StringRef getTitle(const Record *Contract) {
    return Contract->getValueAsString("Code").trim().split('\n').first;
  }

  void watch(std::vector<Watched> &List, const Interner<std::string> &Bodies,
             const std::string &Body, StringRef Code, bool IsWhole) {
    const Record *Contract = Desc.findContract(Code);
    unsigned Position = find(Bodies.values(), Body) - Bodies.values().begin();
    if (Contract && !Contract->getValueAsBit("IsUncheckable") &&
        Position != Bodies.values().size() &&
        std::ranges::count(List, Position, &Watched::Position) == 0)
      List.push_back({Position, Contract, IsWhole});
  }

  static ContractCheck &getWatcher(const MatchContext &Context) {
    return *static_cast<const WatchedSelector &>(Context.Target).Watcher;
  }
  template <size_t I>
  static bool wrapPredicate(const MatchContext &Context, SDValue V) {
    return getWatcher(Context).askPredicate(I, Context, V);
  }
  template <size_t I>
  static int64_t wrapTransform(const MatchContext &Context, SDValue V) {
    return getWatcher(Context).askTransform(I, Context, V);
  }
  template <size_t I>
  static bool wrapComplex(const MatchContext &Context, SDValue V,
                          MachineOperand *Out) {
    return getWatcher(Context).askComplex(I, Context, V, Out);
  }

  bool askPredicate(size_t I, const MatchContext &Context, SDValue V) {
    auto [Position, Contract, IsWhole] = Predicates[I];
    bool Accepts = Real->Predicates[Position](Context, V);
    if (Accepts || (IsWhole && Contract->getValueAsBit("IsExact")))
      check({Contract, Context.DAG, V, {}, {}, !Accepts});
    return Accepts;
  }
  int64_t askTransform(size_t I, const MatchContext &Context, SDValue V) {
    int64_t Number = Real->Transforms[Transforms[I].Position](Context, V);
    check({Transforms[I].Contract, Context.DAG, V, {}, Number});
    return Number;
  }
  bool askComplex(size_t I, const MatchContext &Context, SDValue V,
                  MachineOperand *Out) {
    if (!Real->ComplexPatterns[Complex[I].Position](Context, V, Out))
      return false;
    const Record *Contract = Complex[I].Contract;
    check({Contract,
           Context.DAG,
           V,
           {Out, Contract->getValueAsDag("Parameters")->getNumArgs()}});
    return true;
  }

  void checkLowering(const SelectionDAG &DAG) {
    Order.compute(DAG);
    for (const Record *Def : definitionsOf(Desc.Records, "LoweringContract")) {
      auto Subjects = Def->getValueAsListOfDefs("Nodes");
      for (BlockId B : Order.blocks())
        for (SDValue V : Order.nodes(B))
          if (is_contained(Subjects, Nodes.find(DAG.getOpcode(V))))
            check({Def, DAG, V});
    }
  }

  /// With `WithNumbers` unset, it is the same for other constants.
  static hash_code hashShape(const SelectionDAG &DAG, SDValue V, unsigned Depth,
                             bool WithNumbers) {
    const Node &N = DAG[V];
    hash_code Hash = hash_combine(
        N.Opc, N.VT.raw(), WithNumbers || N.Opc == ISD::SETCC ? N.Payload : 0);
    if (Depth != 0 && N.Opc != ISD::BlockParam)
      for (SDValue Op : DAG.operands(N))
        Hash = hash_combine(Hash, hashShape(DAG, Op, Depth - 1, WithNumbers));
    return Hash;
  }

  /// A program asks much the same again and again. Only constants are cheap
  /// enough to check by the hundred.
  bool isNew(const CodeAnswer &Given) {
    constexpr unsigned MaxVariants = 3, MaxConstants = 200;
    hash_code Kind = hash_combine(Given.Contract, Given.IsRefusal);
    for (MachineOperand Op : Given.Operands)
      Kind = hash_combine(Kind, Op.Role, Op.TargetFlags,
                          Op.isVirtual() && Op.Value == Given.Subject.Id);
    bool IsPassedOn = any_of(Given.Operands, [&](MachineOperand Op) {
      return Op.isVirtual() && Op.Value == Given.Subject.Id;
    });
    unsigned Depth = IsPassedOn ? 0 : 1;
    std::set<size_t> &Variants = Seen[hash_combine(
        Kind, hashShape(Given.DAG, Given.Subject, Depth, false))];
    return Variants.size() < (Given.DAG[Given.Subject].isLiteralOrVector()
                                  ? MaxConstants
                                  : MaxVariants) &&
           Variants.insert(hashShape(Given.DAG, Given.Subject, 2, true)).second;
  }

  void check(const CodeAnswer &Given) {
    Tally &Counts = Tallies[Given.Contract];
    if (Counts.IsRefuted || !isNew(Given))
      return;
    // The C++ may have looked further down than a quick proof does.
    Verdict Result;
    for (unsigned Depth : {3, 9}) {
      Instance Case{formatNode(Given.DAG, Given.Subject),
                    [&](Query &Q) { claimAnswer(Q, Nodes, Given, Depth); }};
      Result =
          decide(Desc, {Given.Contract, "", [&] { return std::vector{Case}; }},
                 Limit, Known);
      if (Result.Status != Verdict::Refuted)
        break;
    }
    Counts.NumProved += Result.Status == Verdict::Proved;
    Counts.IsRefuted = Result.Status == Verdict::Refuted;
    Counts.Obstacle = Result.Detail;
    if (Counts.IsRefuted)
      Refutations += (locationOf(Given.Contract) +
                      ": refuted: " + getTitle(Given.Contract) + "\n  in '" +
                      Given.DAG.getModule()[Given.DAG.Info.Symbol].Name +
                      "'\n" + Result.Detail)
                         .str();
  }

  /// Nothing if the pattern cannot be proved at all.
  std::optional<ContractSet> findContracts(const Rule &Pattern) const {
    ContractSet All;
    for (const Instance &Case : Pattern.Instantiate()) {
      Query Q(getContext(), Desc, {.IsAbstract = true});
      Case.Make(Q);
      if (!Q.Obstacle.empty())
        return std::nullopt;
      All.merge(Q.Contracts);
    }
    return All;
  }

  const Description &Desc;
  NodeRecords Nodes;
  unsigned Limit;
  std::vector<Watched> Predicates, Transforms, Complex;
  const MatcherTable *Real = nullptr;
  InstructionSelector Selector;
  MachineFunction Selected;
  Schedule Order;
  std::map<size_t, std::set<size_t>> Seen;
  Answers Known;
  DenseMap<const Record *, Tally> Tallies;
  std::string Refutations;
};

} // namespace

std::unique_ptr<Survey> checkContracts(const Description &Desc,
                                       unsigned Limit) {
  return std::make_unique<ContractCheck>(Desc, Limit);
}

} // namespace dagsel::prove
