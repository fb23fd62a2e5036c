#include "Terms.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::prove;

namespace dagsel::refine {

Term makeDefined(const z3::expr &Bits) {
  return {Bits, Bits.ctx().bool_val(false)};
}

z3::expr both(const z3::expr &A, const z3::expr &B) {
  return A.is_true() || B.is_false() || z3::eq(A, B) ? B
         : B.is_true() || A.is_false()               ? A
                                                     : A && B;
}

z3::expr either(const z3::expr &A, const z3::expr &B) {
  return A.is_false() || B.is_true() || z3::eq(A, B) ? B
         : B.is_false() || A.is_true()               ? A
                                                     : A || B;
}

z3::expr choose(const z3::expr &Condition, const z3::expr &A,
                const z3::expr &B) {
  return Condition.is_true() || z3::eq(A, B) ? A
         : Condition.is_false()              ? B
                                             : z3::ite(Condition, A, B);
}

Term choose(const z3::expr &Condition, const Term &A, const Term &B) {
  return {choose(Condition, A.Bits, B.Bits),
          choose(Condition, A.IsPoison, B.IsPoison), A.HasUndef || B.HasUndef};
}

static bool isKind(const z3::expr &Bits, Z3_decl_kind Kind) {
  return Bits.decl().decl_kind() == Kind;
}

// Z3 pushes a cut into the sum or product that it meets, and then no longer
// sees that the pieces make the whole. So cuts and joins undo each other here.

static z3::expr cutBits(const z3::expr &Bits, unsigned First, unsigned Width) {
  if (Width == widthOf(Bits))
    return Bits;
  if (isKind(Bits, Z3_OP_EXTRACT))
    return cutBits(Bits.arg(0), Bits.lo() + First, Width);
  if (isKind(Bits, Z3_OP_CONCAT) && Bits.num_args() == 2) {
    unsigned LowWidth = widthOf(Bits.arg(1));
    if (First >= LowWidth)
      return cutBits(Bits.arg(0), First - LowWidth, Width);
    if (First + Width <= LowWidth)
      return cutBits(Bits.arg(1), First, Width);
  }
  z3::expr Piece = Bits.extract(First + Width - 1, First);
  return Bits.is_numeral() ? Piece.simplify() : Piece;
}

static std::optional<z3::expr> mergeBits(const z3::expr &Low,
                                         const z3::expr &High) {
  if (Low.is_numeral() && High.is_numeral())
    return z3::concat(High, Low).simplify();
  if (isKind(Low, Z3_OP_EXTRACT) && isKind(High, Z3_OP_EXTRACT) &&
      z3::eq(Low.arg(0), High.arg(0)) && High.lo() == Low.hi() + 1)
    return cutBits(Low.arg(0), Low.lo(), widthOf(Low) + widthOf(High));
  return std::nullopt;
}

Term join(ArrayRef<Term> Pieces) {
  Term Whole = Pieces.front();
  std::vector<z3::expr> Runs{Whole.Bits};
  for (const Term &Piece : Pieces.drop_front()) {
    if (std::optional<z3::expr> Merged = mergeBits(Runs.back(), Piece.Bits))
      Runs.back() = *Merged;
    else
      Runs.push_back(Piece.Bits);
    Whole.IsPoison = either(Whole.IsPoison, Piece.IsPoison);
    Whole.HasUndef |= Piece.HasUndef;
  }
  Whole.Bits = joinLanes(Runs);
  return Whole;
}

Terms regroup(ArrayRef<Term> Pieces, unsigned Width) {
  Terms Groups, Current;
  unsigned Missing = Width;
  for (const Term &Piece : Pieces)
    for (unsigned First = 0; First != widthOf(Piece.Bits);) {
      unsigned Taken = std::min(Missing, widthOf(Piece.Bits) - First);
      Current.emplace_back(Piece).Bits = cutBits(Piece.Bits, First, Taken);
      First += Taken;
      Missing -= Taken;
      if (Missing == 0) {
        Groups.push_back(join(std::exchange(Current, {})));
        Missing = Width;
      }
    }
  if (!Current.empty()) {
    Current.push_back(makeDefined(getContext().bv_val(0, Missing)));
    Groups.push_back(join(Current));
  }
  return Groups;
}

z3::expr OpenBits::make(Kind Sort, unsigned Width) {
  std::string Name =
      (Part == Role::Source ? "choice!" : "any!") + utostr(Variables.size());
  Variables.push_back(getContext().bv_const(Name.c_str(), Width));
  Kinds.emplace(Variables.back().id(), Sort);
  return Variables.back();
}

z3::expr OpenBits::makeFixed(unsigned Width) {
  return make(Kind::Fixed, Width);
}

Term OpenBits::makeUndef(unsigned Width) {
  Term Any = makeDefined(make(Kind::Undef, Width));
  // A machine holds what it has computed.
  Any.HasUndef = Part != Role::LoweredResult;
  return Any;
}

z3::expr getResultNaNBits(unsigned Width) {
  return getContext().bv_const("nan", Width);
}

z3::expr OpenBits::makeNaNBits(unsigned Width) {
  return Part == Role::Source ? make(Kind::NaN, Width)
                              : getResultNaNBits(Width);
}

Term OpenBits::replaceUndefs(const Term &Value, Kind Sort) {
  if (!Value.HasUndef)
    return Value;
  z3::expr_vector From(getContext()), To(getContext());
  for (const z3::expr &Variable :
       findVariables(z3::concat(Value.Bits, toBit(Value.IsPoison))))
    if (owns(Variable) && Kinds.at(Variable.id()) == Kind::Undef) {
      From.push_back(Variable);
      To.push_back(make(Sort, widthOf(Variable)));
    }
  Term New = Value;
  return {New.Bits.substitute(From, To), New.IsPoison.substitute(From, To),
          Sort == Kind::Undef && !From.empty()};
}

z3::expr OpenBits::takeAsZeros(z3::expr Formula) const {
  z3::expr_vector From(getContext()), To(getContext());
  for (const z3::expr &Variable : Variables) {
    From.push_back(Variable);
    To.push_back(getContext().bv_val(0, widthOf(Variable)));
  }
  return Formula.substitute(From, To);
}

Term OpenBits::use(const Term &Value) {
  return replaceUndefs(Value, Kind::Undef);
}

Term OpenBits::freeze(const Term &Value) {
  Term Fixed = replaceUndefs(Value, Kind::Fixed);
  if (Fixed.IsPoison.is_false())
    return Fixed;
  return makeDefined(
      choose(Fixed.IsPoison, makeFixed(widthOf(Fixed.Bits)), Fixed.Bits));
}

} // namespace dagsel::refine
