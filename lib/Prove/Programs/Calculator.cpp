#include "Prove/Programs/Calculator.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace dagsel::prove {

Bits128 scramble(Bits128 X) {
  constexpr Bits128 Odd =
      Bits128{0x9E3779B97F4A7C15} << 64 | 0xD1B54A32D192ED03;
  for (unsigned Round = 0; Round != 3; ++Round)
    X = (X ^ X >> 67 ^ 1) * Odd;
  return X ^ X >> 64;
}

static unsigned getTermWidth(const z3::expr &Term) {
  return Term.is_bv() ? widthOf(Term) : Term.is_bool() ? 1 : UINT_MAX;
}

/// Makes one kind of each family, or Z3_OP_INTERNAL of what cannot be computed.
static Z3_decl_kind getStepKind(const z3::expr &Term) {
  switch (Z3_decl_kind Kind = Term.decl().decl_kind()) {
  case Z3_OP_UNINTERPRETED:
    return StringSwitch<Z3_decl_kind>(Term.decl().name().str())
        .Case("bvmul!", Z3_OP_BMUL)
        .Case("bvudiv!", Z3_OP_BUDIV)
        .Case("bvsdiv!", Z3_OP_BSDIV)
        .Case("bvurem!", Z3_OP_BUREM)
        .Case("bvsrem!", Z3_OP_BSREM)
        .Default(Kind);
  case Z3_OP_AND:
    return Z3_OP_BAND;
  case Z3_OP_OR:
    return Z3_OP_BOR;
  case Z3_OP_XOR:
    return Z3_OP_BXOR;
  case Z3_OP_NOT:
    return Z3_OP_BNOT;
  case Z3_OP_BUDIV_I:
    return Z3_OP_BUDIV;
  case Z3_OP_BSDIV_I:
    return Z3_OP_BSDIV;
  case Z3_OP_BUREM_I:
    return Z3_OP_BUREM;
  case Z3_OP_BSREM_I:
    return Z3_OP_BSREM;
  default:
    // Simplification leaves no others.
    return is_contained({Z3_OP_ITE, Z3_OP_EQ, Z3_OP_BADD, Z3_OP_BMUL,
                         Z3_OP_BAND, Z3_OP_BOR, Z3_OP_BXOR, Z3_OP_BNOT,
                         Z3_OP_BSHL, Z3_OP_BLSHR, Z3_OP_BASHR, Z3_OP_ULEQ,
                         Z3_OP_SLEQ, Z3_OP_CONCAT, Z3_OP_EXTRACT,
                         Z3_OP_SIGN_EXT},
                        Kind)
               ? Kind
               : Z3_OP_INTERNAL;
  }
}

uint32_t Calculator::addValue(unsigned Width, Bits128 Bits) {
  Values.push_back(Bits);
  Masks.push_back(getLowOnes(Width));
  return Values.size() - 1;
}

std::optional<uint32_t> Calculator::addOperation(const z3::expr &Term,
                                                 unsigned Width) {
  Z3_decl_kind Kind = getStepKind(Term);
  std::vector<uint32_t> Args;
  for (unsigned I = 0; I != Term.num_args(); ++I)
    if (std::optional<uint32_t> Arg = add(Term.arg(I)))
      Args.push_back(*Arg);
    else
      return std::nullopt;
  if (Kind == Z3_OP_INTERNAL)
    return std::nullopt;
  if (Term.decl().decl_kind() == Z3_OP_UNINTERPRETED &&
      Kind != Z3_OP_UNINTERPRETED)
    Heaviest = std::max(Heaviest, Kind == Z3_OP_BMUL ? Multiplies : Divides);
  auto Append = [&](uint32_t A, uint32_t B, uint32_t C, unsigned Amount) {
    Steps.push_back(
        {Kind, addValue(Width), A, B, C, getTermWidth(Term.arg(0)), Amount});
    return Steps.back().To;
  };
  if (Kind == Z3_OP_UNINTERPRETED) {
    std::string Name = Term.decl().name().str();
    Args.resize(3, addValue(1));
    return Append(Args[0], Args[1], Args[2],
                  xxh3_64bits(Name) << 1 | (Name != "fpDiv!"));
  }
  if (Kind == Z3_OP_ITE)
    return Append(Args[0], Args[1], Args[2], 0);
  if (Args.size() == 1)
    return Append(Args[0], Args[0], 0, Kind == Z3_OP_EXTRACT ? Term.lo() : 0);
  uint32_t Result = Args[0];
  for (unsigned I = 1; I != Args.size(); ++I)
    Result = Append(Result, Args[I], 0, getTermWidth(Term.arg(I)));
  return Result;
}

std::optional<uint32_t> Calculator::add(const z3::expr &Term) {
  constexpr size_t MaxSteps = 2000;
  if (auto Found = Places.find(Term.id()); Found != Places.end())
    return Found->second;
  unsigned Width = getTermWidth(Term);
  if (Width > 128 || Steps.size() > MaxSteps || !Term.is_app())
    return std::nullopt;
  std::optional<uint32_t> Place;
  if (Term.is_true() || Term.is_false()) {
    Place = addValue(1, Term.is_true());
  } else if (Term.is_numeral()) {
    APInt Number = toAPInt(Term).zext(128);
    Place = addValue(Width, Bits128{Number.getRawData()[1]} << 64 |
                                Number.getRawData()[0]);
  } else if (Term.is_const()) {
    Place = Others.emplace_back(addValue(Width));
  } else {
    Place = addOperation(Term, Width);
  }
  if (Place)
    Places[Term.id()] = *Place;
  return Place;
}

std::optional<Calculator> Calculator::compile(ArrayRef<z3::expr> Inputs,
                                              ArrayRef<z3::expr> Outputs) {
  Calculator Made;
  for (const z3::expr &Input : Inputs)
    Made.Places.try_emplace(Input.id(), Made.addValue(widthOf(Input)));
  // Ids are unique only among terms that are alive together.
  std::vector<z3::expr> Simple;
  for (const z3::expr &Output : Outputs) {
    z3::params Options(Output.ctx());
    Options.set("elim_sign_ext", false);
    std::optional<uint32_t> Place =
        Made.add(Simple.emplace_back(Output.simplify(Options)));
    if (!Place)
      return std::nullopt;
    Made.Results.push_back(*Place);
  }
  Made.Places.shrink_and_clear();
  return Made;
}

void Calculator::setOthers(Bits128 Bits) {
  for (uint32_t Place : Others)
    set(Place, Bits);
}

void Calculator::run() {
  Bits128 *V = Values.data();
  const Bits128 *Mask = Masks.data();
  for (const Step &S : Steps) {
    Bits128 A = V[S.A], B = V[S.B], R = 0;
    auto Signed = [&](Bits128 X) {
      return static_cast<__int128>(X << (128 - S.Width)) >> (128 - S.Width);
    };
    switch (S.Kind) {
    case Z3_OP_ITE:
      R = A != 0 ? B : V[S.C];
      break;
    case Z3_OP_EQ:
      R = A == B;
      break;
    case Z3_OP_ULEQ:
      R = A <= B;
      break;
    case Z3_OP_SLEQ:
      R = Signed(A) <= Signed(B);
      break;
    case Z3_OP_BADD:
      R = A + B;
      break;
    case Z3_OP_BMUL:
      R = A * B;
      break;
    case Z3_OP_BUDIV:
      R = B == 0 ? ~B : A / B;
      break;
    case Z3_OP_BUREM:
      R = B == 0 ? A : A % B;
      break;
    case Z3_OP_BSDIV:
      R = B == 0            ? (Signed(A) < 0 ? 1 : ~B)
          : Signed(B) == -1 ? -A
                            : Signed(A) / Signed(B);
      break;
    case Z3_OP_BSREM:
      R = B == 0 ? A : Signed(B) == -1 ? 0 : Signed(A) % Signed(B);
      break;
    case Z3_OP_BAND:
      R = A & B;
      break;
    case Z3_OP_BOR:
      R = A | B;
      break;
    case Z3_OP_BXOR:
      R = A ^ B;
      break;
    case Z3_OP_BNOT:
      R = ~A;
      break;
    case Z3_OP_BSHL:
      R = B < S.Width ? A << B : 0;
      break;
    case Z3_OP_BLSHR:
      R = B < S.Width ? A >> B : 0;
      break;
    case Z3_OP_BASHR:
      R = Signed(A) >> (B < S.Width ? B : S.Width - 1);
      break;
    case Z3_OP_CONCAT:
      R = A << S.Amount | B;
      break;
    case Z3_OP_EXTRACT:
      R = A >> S.Amount;
      break;
    case Z3_OP_SIGN_EXT:
      R = Signed(A);
      break;
    default:
      // The low bit of the amount says that the first two operands commute.
      R = scramble(scramble(A) + scramble((S.Amount & 1) != 0 ? B : ~B) +
                   scramble(V[S.C] + S.Amount));
    }
    V[S.To] = R & Mask[S.To];
  }
}

} // namespace dagsel::prove
