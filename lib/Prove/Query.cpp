#include "dagsel/Prove/Query.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace dagsel::prove {

z3::expr toBit(const z3::expr &Truth) {
  z3::context &Z = Truth.ctx();
  if (Truth.is_true() || Truth.is_false())
    return Z.bv_val(int{Truth.is_true()}, 1);
  return z3::ite(Truth, Z.bv_val(1, 1), Z.bv_val(0, 1));
}

z3::expr toTruth(const z3::expr &Bits) {
  z3::context &Z = Bits.ctx();
  z3::expr Zero = Z.bv_val(0, widthOf(Bits));
  if (Bits.is_numeral())
    return Z.bool_val(!z3::eq(Bits, Zero));
  // Undoing toBit leaves equations where the solver can substitute them.
  if (Bits.is_ite() && Bits.arg(1).is_numeral() && !z3::eq(Bits.arg(1), Zero) &&
      z3::eq(Bits.arg(2), Zero))
    return Bits.arg(0);
  return Bits != Zero;
}

z3::expr resizeBits(const z3::expr &Bits, unsigned Width, bool IsSigned) {
  unsigned Has = widthOf(Bits);
  if (Has == Width)
    return Bits;
  z3::expr Resized = Width < Has ? Bits.extract(Width - 1, 0)
                     : IsSigned  ? z3::sext(Bits, Width - Has)
                                 : z3::zext(Bits, Width - Has);
  return Bits.is_numeral() ? Resized.simplify() : Resized;
}

z3::expr joinLanes(ArrayRef<z3::expr> Lanes) {
  z3::expr Joined = Lanes.front();
  for (const z3::expr &Lane : Lanes.drop_front())
    Joined = z3::concat(Lane, Joined);
  return Joined;
}

z3::expr getLane(const z3::expr &Bits, unsigned Lane, unsigned Width) {
  if (Width == widthOf(Bits))
    return Bits;
  return Bits.extract((Lane + 1) * Width - 1, Lane * Width);
}

APInt toAPInt(const z3::expr &Numeral) {
  return {widthOf(Numeral), Z3_get_numeral_string(Numeral.ctx(), Numeral), 10};
}

z3::expr toNumeral(z3::context &Z, const APInt &Number) {
  return Z.bv_val(toString(Number, 10, false).c_str(), Number.getBitWidth());
}

std::string toHex(const z3::expr &Numeral) {
  return "0x" + toString(toAPInt(Numeral), 16, false, false, false);
}

z3::context &getContext() {
  static z3::context *const Shared = [] {
    // z3::context does not check that it got one.
    Z3_context Made = Z3_mk_context_rc(z3::config());
    if (!Made)
      PrintFatalError("Z3 failed: out of memory");
    z3::context *Z = &(*new z3::scoped_context(Made))();
    Z3_set_error_handler(*Z, [](Z3_context Context, Z3_error_code Code) {
      PrintFatalError(Twine("Z3 failed: ") + Z3_get_error_msg(Context, Code));
    });
    return Z;
  }();
  return *Shared;
}

z3::solver makeSolver(z3::context &Z, unsigned Budget) {
  auto Step = [&](const char *Name) { return z3::tactic(Z, Name); };
  z3::solver Solver =
      (Step("propagate-values") & Step("solve-eqs") & Step("simplify") &
       Step("ackermannize_bv") & Step("simplify") &
       z3::cond(z3::probe(Z, "is-qfbv"), Step("bit-blast") & Step("sat"),
                Step("smt")))
          .mk_solver();
  Solver.set("rlimit", Budget);
  return Solver;
}

std::vector<z3::expr> findVariables(const z3::expr &Term) {
  std::vector<z3::expr> Variables, Pending{Term};
  DenseSet<unsigned> Seen;
  while (!Pending.empty()) {
    z3::expr Next = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(Next.id()).second)
      continue;
    if (Next.is_const() && Next.decl().decl_kind() == Z3_OP_UNINTERPRETED)
      Variables.push_back(Next);
    for (unsigned I = Next.num_args(); I != 0; --I)
      Pending.push_back(Next.arg(I - 1));
  }
  return Variables;
}

z3::expr Query::getInput(const Twine &Name, unsigned Width) {
  std::string Spelling = Name.str();
  for (const NamedTerm &Input : Inputs)
    if (Input.Name == Spelling && widthOf(Input.Bits) == Width)
      return Input.Bits;
  auto Fixed = std::ranges::find(Way.Fixed, Spelling, &NamedTerm::Name);
  Inputs.push_back({Spelling, Fixed != Way.Fixed.end()
                                  ? Fixed->Bits
                                  : Z.bv_const(Spelling.c_str(), Width)});
  return Inputs.back().Bits;
}

z3::expr Query::makeUnknown(Side Owner, unsigned Width, unsigned Lane) {
  std::string Name = "unknown!" + utostr(Choices.size() + Unknowns.size());
  z3::expr Bits = Z.bv_const(Name.c_str(), Width);
  if (Owner == Side::Source)
    Choices.push_back({Bits, Lane});
  else
    Unknowns.push_back(Bits);
  return Bits;
}

z3::expr Query::readInitialMemory(const z3::expr &Address, unsigned Bytes) {
  auto Read = [&](const z3::expr &At, unsigned Width) {
    return Z.function("memory", At.get_sort(), Z.bv_sort(Width))(At);
  };
  IsHard |= Bytes > 1;
  if (Way.IsAbstract)
    return Read(Address, 8 * Bytes);
  std::vector<z3::expr> Lanes;
  for (unsigned I = 0; I != Bytes; ++I) {
    z3::expr At = Address + static_cast<int>(I);
    Lanes.push_back(Way.FixMemory ? Way.FixMemory(At) : Read(At, 8));
  }
  return joinLanes(Lanes);
}

void Query::require(Side Owner, const z3::expr &Truth, const Twine &Subject) {
  if (Owner == Side::Source)
    Assumptions.push_back(Truth);
  else
    Goals.push_back(
        {Subject.str(), Z.bool_val(true), Z.bv_val(1, 1), toBit(Truth)});
}

z3::expr Query::getAssumptions() const {
  z3::expr_vector All(Z);
  for (const z3::expr &Assumption : Assumptions)
    All.push_back(Assumption);
  return z3::mk_and(All);
}

void Query::giveUp(const Twine &Reason) {
  if (Obstacle.empty())
    Obstacle = Reason.str();
}

} // namespace dagsel::prove
