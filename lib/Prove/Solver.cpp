// A claim is tried in ever dearer ways. The first can only prove it:
//
//  1. with products, quotients, floats and loads as unknown functions;
//  2. exactly, with a small share of the limit;
//  3. once for each value of inputs that can have only a few;
//  4. exactly, with the whole limit;
//  5. on a few examples, which can only refute it.
//
// Where the source has choices, the obvious ones are tried before a quantifier.

#include "dagsel/Prove/Solver.h"

#include "Prove/Conditions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace dagsel::prove {
namespace {

z3::expr isMissed(const Goal &G) { return G.Applies && G.Expected != G.Actual; }

z3::expr missesAnyGoal(const Query &Q) {
  z3::expr_vector Any(Q.Z);
  for (const Goal &G : Q.Goals)
    Any.push_back(isMissed(G));
  return z3::mk_or(Any);
}

z3::expr_vector getChoices(const Query &Q) {
  z3::expr_vector All(Q.Z);
  for (const Choice &C : Q.Choices)
    All.push_back(C.Bits);
  return All;
}

/// The bits that the result has in the same place, or else its own unknown
/// bits in the same order.
z3::expr_vector guessChoices(const Query &Q, bool FromUnknowns) {
  z3::expr_vector Guesses(Q.Z);
  auto Next = Q.Unknowns.begin();
  for (const Choice &C : Q.Choices) {
    unsigned Width = widthOf(C.Bits);
    auto Found = std::find_if(Next, Q.Unknowns.end(), [&](const z3::expr &U) {
      return widthOf(U) == Width;
    });
    if (FromUnknowns && Found != Q.Unknowns.end()) {
      Guesses.push_back(*Found);
      Next = Found + 1;
      continue;
    }
    z3::expr Outcome = Q.Outcome.value_or(Q.Z.bv_val(0, 1));
    Guesses.push_back(getLane(resizeBits(Outcome, (C.Lane + 1) * Width, false),
                              C.Lane, Width));
  }
  return Guesses;
}

/// If this cannot be satisfied, the claim holds.
z3::expr failsWithGuesses(const Query &Q) {
  z3::expr Misses = missesAnyGoal(Q), Formula = Q.getAssumptions();
  for (bool FromUnknowns : {false, true})
    Formula = Formula &&
              Misses.substitute(getChoices(Q), guessChoices(Q, FromUnknowns));
  return Formula;
}

std::string describeCounterexample(const Query &Q, const z3::model &Model) {
  std::string Text;
  for (const NamedTerm &Input : Q.Inputs)
    if (z3::expr Bits = Model.eval(Input.Bits); Bits.is_numeral())
      Text += "  " + Input.Name + " = " + toHex(Bits) + "\n";
  for (const Goal &G : Q.Goals) {
    if (!Model.eval(isMissed(G), true).is_true())
      continue;
    if (StringRef(G.Subject).starts_with("that ") ||
        StringRef(G.Subject).starts_with("the requirement"))
      return Text + "  this fails: " + G.Subject + "\n";
    return Text + "  " + G.Subject + " should be " +
           toHex(Model.eval(G.Expected, true)) + ", but is " +
           toHex(Model.eval(G.Actual, true)) + "\n";
  }
  return Text;
}

/// Z3 gives up in the same way when its budget ends and when memory does.
z3::check_result checkWithinMemory(z3::solver &Solver) {
  z3::check_result Result = Solver.check();
  if (Result == z3::unknown &&
      llvm::StringRef(Solver.reason_unknown()).contains("memory"))
    llvm::PrintFatalError("Z3 failed: out of memory");
  return Result;
}

class Prover {
public:
  Prover(const Description &Desc, const Claim &Make, unsigned Limit,
         Answers &Known)
      : Z(getContext()), Desc(Desc), Make(Make), Limit(Limit), Known(Known) {}

  Verdict run(bool KnowsOrder) {
    Encoding Way{.IsAbstract = true, .KnowsOrder = KnowsOrder};
    Query Abstract = build(Way);
    if (!Abstract.Obstacle.empty())
      return {Verdict::NotExpressible, Abstract.Obstacle};
    Way.IsAbstract = false;
    Query Exact = Abstract.IsHard ? build(Way) : Abstract;

    z3::check_result CanApply = check(Exact.getAssumptions(), Limit);
    if (CanApply == z3::unsat)
      return {Verdict::Vacuous};
    Verdict Result{Verdict::TimedOut, "", Exact.Contracts};
    if (CanApply == z3::unknown)
      return Result;
    constexpr unsigned FirstShare = 50;
    shareConditions(Abstract.IsHard ? Abstract : Exact, [&](const z3::expr &F) {
      return check(F, Limit / FirstShare) == z3::unsat;
    });
    if (Abstract.IsHard &&
        check(failsWithGuesses(Abstract), Limit / FirstShare) == z3::unsat)
      Result.Status = Verdict::Proved;
    else
      Result = solve(Exact, Limit / FirstShare);
    if (Result.Status == Verdict::TimedOut)
      Result = solveByCases(Exact);
    if (Result.Status == Verdict::TimedOut)
      Result = solve(Exact, Limit);
    if (Result.Status == Verdict::TimedOut)
      Result = refuteByExamples(Exact);
    return Result;
  }

private:
  Query build(const Encoding &Way) const {
    Query Q(Z, Desc, Way);
    Make(Q);
    return Q;
  }

  z3::check_result check(const z3::expr &Formula, unsigned Budget) {
    z3::expr Simple = Formula.simplify();
    if (Simple.is_false())
      return z3::unsat;
    if (Simple.is_true()) {
      Model.emplace(Z);
      return z3::sat;
    }
    if (auto Found = Known.find(Simple.id()); Found != Known.end()) {
      Model = Found->second.Model;
      return Model ? z3::sat : z3::unsat;
    }
    z3::solver Solver = makeSolver(Z, Budget);
    Solver.add(Simple);
    z3::check_result Result = checkWithinMemory(Solver);
    Model =
        Result == z3::sat ? std::optional(Solver.get_model()) : std::nullopt;
    if (Result != z3::unknown)
      Known.emplace(Simple.id(), Answer{Simple, Model});
    return Result;
  }

  Verdict solve(const Query &Q, unsigned Budget) {
    z3::check_result Result = check(failsWithGuesses(Q), Budget);
    if (Result == z3::sat && !Q.Choices.empty())
      Result = check(Q.getAssumptions() &&
                         z3::forall(getChoices(Q), missesAnyGoal(Q)),
                     Budget);
    if (Result != z3::sat)
      return {Result == z3::unsat ? Verdict::Proved : Verdict::TimedOut, "",
              Q.Contracts};
    if (!Q.Omission.empty())
      return {Verdict::NotExpressible, Q.Omission};
    return {Verdict::Refuted, describeCounterexample(Q, *Model)};
  }

  /// All the values of the input that `Domain` allows, or none if they are
  /// many.
  std::vector<z3::expr> listValues(const z3::expr &Domain,
                                   const z3::expr &Input) {
    z3::solver Solver(Z, z3::solver::simple());
    Solver.set("rlimit", Limit);
    Solver.add(Domain);
    std::vector<z3::expr> Values;
    z3::check_result Result = checkWithinMemory(Solver);
    for (; Result == z3::sat && Values.size() != MaxValues;
         Result = checkWithinMemory(Solver))
      Solver.add(Input !=
                 Values.emplace_back(Solver.get_model().eval(Input, true)));
    return Result == z3::unsat ? Values : std::vector<z3::expr>();
  }

  using Case = std::vector<NamedTerm>;

  /// Values for up to two inputs that are as small as the amount of a shift, or
  /// else for one that has few, such as a power of two.
  std::vector<Case> listCases(const Query &Q) {
    z3::expr Applies = Z.bool_val(false);
    for (const Goal &G : Q.Goals)
      Applies = Applies || G.Applies;
    z3::expr Domain = Q.getAssumptions() && Applies;
    // Constants are the later operands.
    auto Operands =
        make_filter_range(reverse(Q.Inputs), [](const NamedTerm &T) {
          return T.Name.starts_with("$") && widthOf(T.Bits) >= 8;
        });
    std::vector<Case> Cases(1);
    auto Split = [&](const NamedTerm &Input, ArrayRef<z3::expr> Values) {
      for (const Case &Shorter : std::exchange(Cases, {}))
        for (const z3::expr &Bits : Values)
          Cases.emplace_back(Shorter).push_back({Input.Name, Bits});
    };
    for (const NamedTerm &Input : Operands)
      if (Cases[0].size() < 2 &&
          check(Domain && z3::uge(Input.Bits, MaxValues), Limit) == z3::unsat) {
        std::vector<z3::expr> Values;
        Values.reserve(MaxValues);
        for (int Number = 0; Number != MaxValues; ++Number)
          Values.push_back(Z.bv_val(Number, widthOf(Input.Bits)));
        Split(Input, Values);
      }
    for (const NamedTerm &Input : Operands)
      if (Cases[0].empty())
        if (auto Values = listValues(Domain, Input.Bits); !Values.empty())
          Split(Input, Values);
    return Cases[0].empty() ? std::vector<Case>() : Cases;
  }

  Verdict solveByCases(Query &Q) {
    z3::expr Formula = failsWithGuesses(Q).simplify();
    Verdict Result{Verdict::TimedOut};
    for (const Case &Fixed : listCases(Q)) {
      z3::expr_vector From(Z), To(Z);
      for (const NamedTerm &Input : Fixed) {
        From.push_back(Q.getInput(Input.Name, widthOf(Input.Bits)));
        To.push_back(Input.Bits);
      }
      Encoding Way = Q.Way;
      Way.Fixed = Fixed;
      Way.ShiftsMultiply = Q.IsHard;
      // Substituting is far quicker than building the query again.
      Result = Formula.substitute(From, To).simplify().is_false()
                   ? Verdict{Verdict::Proved, "", Q.Contracts}
                   : solve(build(Way), Limit);
      if (Result.Status != Verdict::Proved)
        break;
    }
    return Result;
  }

  /// A wrong product or quotient can be too large to search, yet easy to show.
  Verdict refuteByExamples(const Query &Q) {
    constexpr std::array<int64_t, 4> Examples{-1, 3, INT64_MIN + 5,
                                              0x3FD5555555AAAAAB};
    constexpr size_t NumRounds = Examples.size() * Examples.size();
    for (size_t Round = 0; Round != NumRounds; ++Round) {
      Encoding Way = Q.Way;
      size_t Digits = Round;
      // A contract may tie the parts of an operand to it, so they stay free.
      for (const NamedTerm &Input : Q.Inputs)
        if (Input.Name.starts_with("$") &&
            Input.Name.find_first_of(". ") == std::string::npos) {
          Way.Fixed.push_back(
              {Input.Name, Z.bv_val(Examples[Digits % Examples.size()],
                                    widthOf(Input.Bits))});
          Digits /= Examples.size();
        }
      if (Verdict Result = solve(build(Way), Limit / NumRounds);
          Result.Status == Verdict::Refuted)
        return Result;
    }
    return {Verdict::TimedOut};
  }

  static constexpr int MaxValues = 64;
  z3::context &Z;
  const Description &Desc;
  const Claim &Make;
  unsigned Limit;
  Answers &Known;
  /// Of the last formula that was satisfied.
  std::optional<z3::model> Model;
};

} // namespace

Verdict decide(const Description &Desc, const Rule &Subject, unsigned Limit,
               Answers &Known) {
  Verdict Worst{Verdict::Vacuous, "its precondition cannot be met"};
  ContractSet Contracts;
  for (const Instance &Case : Subject.Instantiate()) {
    Prover Attempt(Desc, Case.Make, Limit, Known);
    Verdict Result = Attempt.run(/*KnowsOrder=*/false);
    if (Result.Status == Verdict::Refuted)
      Result = Attempt.run(/*KnowsOrder=*/true);
    Contracts.merge(Result.Contracts);
    if (Result.Status == Verdict::TimedOut)
      Result.Detail = "timed out at " + Case.Label;
    if (Result.Status == Verdict::Refuted)
      return {Verdict::Refuted, "  at " + Case.Label + "\n" + Result.Detail};
    if (Result.Status > Worst.Status)
      Worst = Result;
  }
  Worst.Contracts = Contracts;
  return Worst;
}

} // namespace dagsel::prove
