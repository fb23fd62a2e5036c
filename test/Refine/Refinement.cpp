// The claim is that for every input and for all the result's open bits, the
// source's open bits can be chosen so that it has undefined behavior or meets
// the goal. Z3 is poor at that quantifier. So a proof guesses the choices, and
// a counterexample stands only if no choice at all answers it. Both are exact;
// what lies between is undecided.

#include "Refinement.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::prove;

namespace dagsel::refine {
namespace {

struct Pair {
  Behavior Source, Result;
};

/// The bytes from `First` to `End`. If there are none, the goal is that the
/// result has no undefined behavior.
struct Stretch {
  uint64_t First = 0, End = 0;

  bool empty() const { return First == End; }
  ArrayRef<Term> of(const Behavior &Function) const {
    return ArrayRef(Function.Bytes).slice(First, End - First);
  }
};

z3::expr getMiss(const Pair &Both, Stretch Goal) {
  if (Goal.empty())
    return Both.Result.IsUndefined;
  z3::expr Miss = getContext().bool_val(false);
  // Whole values are easier than bytes, so they are cut only where poison is.
  for (ArrayRef<Term> Wanted = Goal.of(Both.Source), Got = Goal.of(Both.Result);
       !Wanted.empty();) {
    size_t Count = Wanted
                       .take_while([&](const Term &Byte) {
                         return z3::eq(Byte.IsPoison, Wanted[0].IsPoison);
                       })
                       .size();
    Term A = join(Wanted.take_front(Count)), B = join(Got.take_front(Count));
    Miss = either(Miss, !A.IsPoison && (B.IsPoison || A.Bits != B.Bits));
    Wanted = Wanted.drop_front(Count);
    Got = Got.drop_front(Count);
  }
  return Miss;
}

/// One goal, with the source's choices free in it.
class Question {
public:
  Question(const Pair &Both, Stretch Goal, bool AssumesDefined)
      : Both(Both), Goal(Goal), Miss(getMiss(Both, Goal)), Choices(Miss.ctx()) {
    if (AssumesDefined)
      Miss = Miss && !Both.Source.IsUndefined && !Both.Source.Signals;
    Miss = Miss.simplify();
    for (const z3::expr &Variable : findVariables(Miss))
      if (Both.Source.Open.owns(Variable))
        Choices.push_back(Variable);
      else
        Given.push_back(Variable);
  }

  /// Each choice is the next of the result's open bits that is wide enough.
  z3::expr missesWithSameBits() const {
    auto Next = Given.begin();
    return missesWith([&](const z3::expr &Choice) {
      unsigned Width = widthOf(Choice);
      if (Both.Source.Open.isNaNBits(Choice))
        return getResultNaNBits(Width);
      auto Found = std::find_if(Next, Given.end(), [&](const z3::expr &V) {
        return Both.Result.Open.owns(V) && widthOf(V) >= Width;
      });
      if (Found == Given.end())
        return Miss.ctx().bv_val(0, Width);
      Next = Found + 1;
      return resizeBits(*Found, Width, false);
    });
  }

  /// The folds take an `undef` for zeros, for ones, or for whatever gives the
  /// result. An `any_extend` makes the highest bits of that.
  z3::expr missesWithUsualGuesses() const {
    z3::expr All = missesWithSameBits();
    if (Choices.empty())
      return All;
    for (int Number : {0, -1})
      All = All && missesWith([&](const z3::expr &Choice) {
              return Miss.ctx().bv_val(Number, widthOf(Choice));
            });
    if (Goal.empty())
      return All;
    z3::expr Got = join(Goal.of(Both.Result)).Bits;
    z3::expr Plain = substitute(join(Goal.of(Both.Source)).Bits,
                                [&](const z3::expr &Choice) {
                                  return Miss.ctx().bv_val(0, widthOf(Choice));
                                });
    for (const z3::expr &Needed : {Got, Got - Plain, Plain - Got, Got ^ Plain})
      All = All && missesWith([&](const z3::expr &Choice) {
              unsigned Width = widthOf(Choice), Has = widthOf(Needed);
              return Width < Has ? Needed.extract(Has - 1, Has - Width)
                                 : resizeBits(Needed, Width, false);
            });
    return All;
  }

  using Guess = function_ref<z3::expr(const z3::expr &Choice)>;
  z3::expr missesWith(Guess Make) const { return substitute(Miss, Make); }
  /// Whether the choices meet the goal, with all else as in the model.
  z3::expr isAnswered(const z3::model &Example) const {
    z3::expr_vector From(Miss.ctx()), To(Miss.ctx());
    for (const z3::expr &Variable : Given) {
      From.push_back(Variable);
      To.push_back(Example.eval(Variable, true));
    }
    return !z3::expr(Miss).substitute(From, To);
  }

private:
  z3::expr substitute(z3::expr Formula, Guess Make) const {
    z3::expr_vector From(Miss.ctx()), To(Miss.ctx());
    for (const z3::expr &Variable : findVariables(Formula))
      if (Both.Source.Open.owns(Variable)) {
        From.push_back(Variable);
        To.push_back(Make(Variable));
      }
    return Formula.substitute(From, To);
  }

  const Pair &Both;
  Stretch Goal;
  z3::expr Miss;
  z3::expr_vector Choices;
  std::vector<z3::expr> Given;
};

class Judge {
public:
  explicit Judge(const Problem &Claim) : Claim(Claim) {}

  Outcome run() {
    Expected<Pair> Abstract = pairWithResult(
        translateSource(/*IsAbstract=*/true), /*IsAbstract=*/true);
    if (!Abstract)
      return {.Status = Outcome::NotExpressible,
              .Detail = toString(Abstract.takeError())};
    ExactSource.emplace(cantFail(translateSource(/*IsAbstract=*/false)));
    if (!isDefinedSomewhere())
      return {.Status = Outcome::NotExpressible,
              .Detail = "no input is known for which the source is defined"};
    const std::set<uint64_t> &Cuts = Abstract->Source.Boundaries;
    std::vector<Stretch> Goals(1);
    for (auto [First, End] : zip(Cuts, drop_begin(Cuts)))
      Goals.push_back({First, End});

    for (Stretch Goal : Goals) {
      if (!Goal.empty() && isUntouched(Abstract->Source, Goal) &&
          isUntouched(Abstract->Result, Goal))
        continue;
      Outcome::Kind Status = decide(*Abstract, Goal);
      Found.Status = std::max(Found.Status, Status);
      if (Status == Outcome::Refuted)
        break;
      if (Status == Outcome::Undecided && Found.Detail.empty())
        Found.Detail = describe(Goal) + ": " + Difficulty;
      if (!Goal.empty())
        ++(Status == Outcome::Proved ? Found.NumProved : Found.NumUndecided);
    }
    return Found;
  }

private:
  static bool isUntouched(const Behavior &Function, Stretch Goal) {
    return all_of(seq(Goal.First, Goal.End), [&](uint64_t At) {
      return z3::eq(Function.Bytes[At].Bits, getInitialByte(At)) &&
             Function.Bytes[At].IsPoison.is_false();
    });
  }
  static std::string describe(Stretch Goal) {
    return Goal.empty()
               ? "undefined behavior"
               : "bytes " + utostr(Goal.First) + " to " + utostr(Goal.End - 1);
  }

  Expected<Behavior> translateSource(bool IsAbstract) const {
    return translate(Claim.Desc, Claim.Source, Claim.BufferSize, Role::Source,
                     IsAbstract);
  }
  Expected<Pair> pairWithResult(Expected<Behavior> Source,
                                bool IsAbstract) const {
    if (!Source)
      return Source.takeError();
    Expected<Behavior> Result =
        translate(Claim.Desc, Claim.Result, Claim.BufferSize, Claim.ResultRole,
                  IsAbstract);
    if (!Result)
      return Result.takeError();
    return Pair{std::move(*Source), std::move(*Result)};
  }

  z3::check_result check(const z3::expr &Formula) {
    z3::expr Simple = Formula.simplify();
    if (Simple.is_false())
      return z3::unsat;
    z3::solver Solver = makeSolver(Simple.ctx(), Claim.Limit);
    Solver.add(Simple);
    z3::check_result Answer = Solver.check();
    if (Answer == z3::sat)
      Model = Solver.get_model();
    return Answer;
  }

  std::vector<uint8_t> getContents(const z3::model &Example) const {
    std::vector<uint8_t> Contents;
    for (unsigned At = 0; At != Claim.BufferSize; ++At)
      Contents.push_back(
          Example.eval(getInitialByte(At), true).get_numeral_uint());
    return Contents;
  }

  /// If it is not, any result at all would be proved.
  bool isDefinedSomewhere() {
    z3::expr Excuse = ExactSource->IsUndefined || ExactSource->Signals;
    auto IsDefinedFor = [&](ArrayRef<uint8_t> Contents) {
      z3::expr_vector From(Excuse.ctx()), To(Excuse.ctx());
      for (auto [At, Byte] : enumerate(Contents)) {
        From.push_back(getInitialByte(At));
        To.push_back(Excuse.ctx().bv_val(Byte, 8));
      }
      return check(Excuse.substitute(From, To)) == z3::unsat;
    };
    return any_of(Claim.Samples, IsDefinedFor) ||
           (check(!Excuse) == z3::sat && IsDefinedFor(getContents(*Model)));
  }

  Outcome::Kind decide(const Pair &Abstract, Stretch Goal) {
    // Most goals hold whether or not the source is defined, and then the rest
    // of the function stays out of the formula.
    if (check(Question(Abstract, Goal, false).missesWithSameBits()) ==
        z3::unsat)
      return Outcome::Proved;
    if (!Abstract.Source.IsHard && !Abstract.Result.IsHard)
      return decideExactly(Abstract, Goal);
    if (check(Question(Abstract, Goal, true).missesWithUsualGuesses()) ==
        z3::unsat)
      return Outcome::Proved;
    if (!Exact) {
      Expected<Pair> Made = pairWithResult(*ExactSource, /*IsAbstract=*/false);
      if (!Made) {
        Difficulty = toString(Made.takeError());
        return Outcome::Undecided;
      }
      Exact.emplace(std::move(*Made));
    }
    return decideExactly(*Exact, Goal);
  }

  Outcome::Kind decideExactly(const Pair &Both, Stretch Goal) {
    constexpr unsigned MaxRounds = 4;
    Question Asked(Both, Goal, true);
    z3::expr Misses = Asked.missesWithUsualGuesses();
    Difficulty = "timed out";
    for (unsigned Round = 0; Round != MaxRounds; ++Round) {
      if (z3::check_result Answer = check(Misses); Answer != z3::sat)
        return Answer == z3::unsat ? Outcome::Proved : Outcome::Undecided;
      z3::model Example = *Model;
      z3::check_result Answer = check(Asked.isAnswered(Example));
      if (Answer == z3::unknown)
        return Outcome::Undecided;
      if (Answer == z3::unsat) {
        report(Both, Goal, Example);
        return Outcome::Refuted;
      }
      Misses = Misses && Asked.missesWith([&](const z3::expr &Choice) {
        return Model->eval(Choice, true);
      });
    }
    Difficulty = "no guess at the source's undefined values fits all inputs";
    return Outcome::Undecided;
  }

  void report(const Pair &Both, Stretch Goal, const z3::model &Example) {
    Found.Counterexample = getContents(Example);
    auto Show = [&](const Behavior &Function) {
      std::string Text;
      for (const Term &Byte : Goal.of(Function))
        Text +=
            Example.eval(Byte.IsPoison, true).is_true()
                ? " poison"
                : " " + utohexstr(
                            Example.eval(Byte.Bits, true).get_numeral_uint(),
                            true, 2);
      return Text;
    };
    Found.Detail = Goal.empty()
                       ? "only the result has undefined behavior"
                       : describe(Goal) + " should be" + Show(Both.Source) +
                             ", but are" + Show(Both.Result);
  }

  const Problem &Claim;
  Outcome Found;
  std::optional<Behavior> ExactSource;
  /// Made only if a goal needs it.
  std::optional<Pair> Exact;
  /// Of the last formula that was satisfied.
  std::optional<z3::model> Model;
  /// Why the last goal is undecided, if it is.
  std::string Difficulty;
};

} // namespace

Outcome proveRefinement(const Problem &Claim) { return Judge(Claim).run(); }

} // namespace dagsel::refine
