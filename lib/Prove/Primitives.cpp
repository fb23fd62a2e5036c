// The primitives of Semantics.td that only compute, as terms of Z3.

#include "Prove/Interpreter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace dagsel::prove {

int64_t getKnownNumber(const Value &V, const Record *Owner) {
  z3::expr Simple = V.Bits.is_numeral() ? V.Bits : V.Bits.simplify();
  if (!Simple.is_numeral())
    PrintFatalError(Owner, "a width, a position or a count must be constant");
  return static_cast<int64_t>(
      resizeBits(Simple, 64, false).get_numeral_uint64());
}

namespace {

using BinaryMaker = Z3_ast (*)(Z3_context, Z3_ast, Z3_ast);

class PrimitiveCall {
public:
  PrimitiveCall(Query &Q, StringRef Name, std::vector<Value> Args,
                const Record *Owner)
      : Q(Q), Z(Q.Z), Name(Name), Args(std::move(Args)), Owner(Owner) {}

  Value run() {
    if (Name == "partOf") {
      // In a whole graph, the operand of a node may be known only by its bits.
      if (Args[0].IsPoison && Args[0].Parts.empty()) {
        Q.giveUp("the parts of an operand are not known");
        return Args[0];
      }
      if (number(1) >= Args[0].Parts.size())
        fail("finds no such part");
      return Args[0].Parts[number(1)];
    }
    if (Name == "widthOf")
      return makeNumber(Z, widthOf(Args[0].Bits));
    Value Result = Name.starts_with("fp") ? Value{computeFloat()} : compute();
    // Widths and conditions that are known must look so.
    if (areAllKnown())
      Result.Bits = Result.Bits.simplify();
    return Result;
  }

private:
  [[noreturn]] void fail(const Twine &Message) const {
    PrintFatalError(Owner, "'" + Name + "' " + Message);
  }
  uint64_t number(unsigned I) const { return getKnownNumber(Args[I], Owner); }
  unsigned width(unsigned I) const {
    constexpr unsigned MaxWidth = 4096;
    if (number(I) == 0 || number(I) > MaxWidth)
      fail("cannot make " + Twine(number(I)) + " bits");
    return number(I);
  }
  bool areAllKnown() const {
    return all_of(Args, [](const Value &Arg) { return Arg.Bits.is_numeral(); });
  }
  z3::expr wrap(Z3_ast Term) const { return {Z, Term}; }

  /// Gives the operands from `First` on one width. Returns whether none had
  /// one.
  bool unify(unsigned First) {
    MutableArrayRef<Value> List = MutableArrayRef(Args).drop_front(First);
    const auto *Sized =
        find_if(List, [](const Value &V) { return !V.IsUnsized; });
    if (Sized == List.end())
      return true;
    unsigned Width = widthOf(Sized->Bits);
    for (Value &Arg : List) {
      if (!Arg.IsUnsized && widthOf(Arg.Bits) != Width)
        fail("has operands of " + Twine(Width) + " and of " +
             Twine(widthOf(Arg.Bits)) + " bits");
      Arg = {Arg.resize(Width)};
    }
    return false;
  }

  Value compute() {
    if (Name == "zeroExt" || Name == "signExt")
      return {resizeBits(Args[0].Bits, width(1), Name == "signExt")};
    if (Name == "bitsAt")
      return {slice()};
    if (Name == "concat") {
      std::vector<z3::expr> Pieces;
      for (const Value &Arg : reverse(Args)) {
        if (Arg.IsUnsized)
          fail("needs operands that have a width");
        Pieces.push_back(Arg.Bits);
      }
      return {joinLanes(Pieces)};
    }
    if (Name == "ite") {
      bool IsUnsized = unify(1);
      return {z3::ite(toTruth(Args[0].Bits), Args[1].Bits, Args[2].Bits),
              IsUnsized};
    }
    bool IsUnsized = unify(0);
    if (BinaryMaker Compare = StringSwitch<BinaryMaker>(Name)
                                  .Case("bveq", Z3_mk_eq)
                                  .Case("bvult", Z3_mk_bvult)
                                  .Case("bvslt", Z3_mk_bvslt)
                                  .Default(nullptr))
      return {toBit(wrap(Compare(Z, Args[0].Bits, Args[1].Bits)))};
    z3::expr Result = Args[0].Bits;
    if (Name == "bvnot")
      return {widthOf(Result) == 1 ? toBit(!toTruth(Result)) : ~Result,
              IsUnsized};
    for (const Value &Arg : drop_begin(Args))
      Result = combine(Result, Arg.Bits);
    return {Result, IsUnsized};
  }

  /// Bits past the top are zeros.
  z3::expr slice() const {
    unsigned Width = width(2);
    z3::expr Bits = Args[0].Bits, Position = Args[1].Bits;
    if (Position.is_numeral() && number(1) < widthOf(Bits) &&
        number(1) + Width <= widthOf(Bits))
      return Bits.extract(number(1) + Width - 1, number(1));
    unsigned Common = std::max(widthOf(Bits), widthOf(Position));
    return resizeBits(z3::lshr(resizeBits(Bits, Common, false),
                               resizeBits(Position, Common, false)),
                      Width, false);
  }

  z3::expr combine(const z3::expr &A, const z3::expr &B) {
    if (widthOf(A) == 1 && Name == "bvand")
      return toBit(toTruth(A) && toTruth(B));
    if (widthOf(A) == 1 && Name == "bvor")
      return toBit(toTruth(A) || toTruth(B));
    if (Name == "bvshl" && Q.Way.ShiftsMultiply && B.simplify().is_numeral())
      return A * z3::shl(Z.bv_val(1, widthOf(A)), B).simplify();
    if (Name == "bvmul" ? !A.is_numeral() && !B.is_numeral()
                        : !B.is_numeral() && (Name.ends_with("div") ||
                                              Name.ends_with("rem"))) {
      Q.IsHard = true;
      if (Q.Way.IsAbstract)
        return abstract({A, B}, widthOf(A));
    }
    BinaryMaker Make = StringSwitch<BinaryMaker>(Name)
                           .Case("bvadd", Z3_mk_bvadd)
                           .Case("bvsub", Z3_mk_bvsub)
                           .Case("bvmul", Z3_mk_bvmul)
                           .Case("bvudiv", Z3_mk_bvudiv)
                           .Case("bvsdiv", Z3_mk_bvsdiv)
                           .Case("bvurem", Z3_mk_bvurem)
                           .Case("bvsrem", Z3_mk_bvsrem)
                           .Case("bvand", Z3_mk_bvand)
                           .Case("bvor", Z3_mk_bvor)
                           .Case("bvxor", Z3_mk_bvxor)
                           .Case("bvshl", Z3_mk_bvshl)
                           .Case("bvlshr", Z3_mk_bvlshr)
                           .Case("bvashr", Z3_mk_bvashr)
                           .Default(nullptr);
    if (!Make)
      fail("is not a primitive that dag-prove knows");
    return wrap(Make(Z, A, B));
  }

  z3::expr abstract(ArrayRef<z3::expr> Operands, unsigned Width) const {
    z3::sort_vector Sorts(Z);
    z3::expr_vector Terms(Z);
    for (const z3::expr &Operand : Operands) {
      Sorts.push_back(Operand.get_sort());
      Terms.push_back(Operand);
    }
    z3::func_decl Function =
        Z.function((Name + "!").str().c_str(), Sorts, Z.bv_sort(Width));
    if (!Q.Way.Commutes ||
        !is_contained({"bvmul", "fpAdd", "fpMul", "fpFma"}, Name))
      return Function(Terms);
    // Any commutative function can be written so.
    z3::expr_vector Swapped(Z);
    for (unsigned I = 0; I != Operands.size(); ++I)
      Swapped.push_back(Operands[I < 2 ? 1 - I : I]);
    return Function(Terms) & Function(Swapped);
  }

  z3::sort getFormat(unsigned Width) const {
    for (auto [Size, Exponent] :
         {std::pair{16U, 5U}, {32U, 8U}, {64U, 11U}, {128U, 15U}})
      if (Size == Width)
        return Z.fpa_sort(Exponent, Size - Exponent);
    fail("knows no float of " + Twine(Width) + " bits");
  }

  z3::expr toFloat(unsigned I) const {
    return wrap(
        Z3_mk_fpa_to_fp_bv(Z, Args[I].Bits, getFormat(widthOf(Args[I].Bits))));
  }

  /// A NaN becomes the positive quiet one with no payload.
  z3::expr encode(Z3_ast Term) const {
    z3::expr Float = wrap(Term);
    unsigned Precision = Float.get_sort().fpa_sbits(),
             Width = Precision + Float.get_sort().fpa_ebits();
    return z3::ite(
        wrap(Z3_mk_fpa_is_nan(Z, Float)),
        toNumeral(Z, APInt::getBitsSet(Width, Precision - 2, Width - 1)),
        wrap(Z3_mk_fpa_to_ieee_bv(Z, Float)));
  }

  z3::expr getRoundingMode(uint64_t Number) const {
    constexpr std::array Modes{Z3_mk_fpa_rne, Z3_mk_fpa_rtn, Z3_mk_fpa_rtp,
                               Z3_mk_fpa_rtz, Z3_mk_fpa_rna};
    if (Number >= Modes.size())
      fail("knows no such rounding");
    return wrap(Modes[Number](Z));
  }

  z3::expr computeFloat() {
    bool Converts = Name.starts_with("fpFrom") || Name.starts_with("fpTo");
    if (!Converts && Name != "fpIntegral")
      unify(0);
    unsigned Width = Converts ? width(1) : widthOf(Args[0].Bits);
    Q.IsHard = true;
    if (Q.Way.IsAbstract && !areAllKnown()) {
      std::vector<z3::expr> Operands;
      Operands.reserve(Args.size());
      for (const Value &Arg : Args)
        Operands.push_back(Arg.Bits);
      return abstract(Operands, Width);
    }
    z3::expr Nearest = getRoundingMode(0);
    if (Name == "fpFromSigned" || Name == "fpFromUnsigned")
      return encode((Name == "fpFromSigned" ? Z3_mk_fpa_to_fp_signed
                                            : Z3_mk_fpa_to_fp_unsigned)(
          Z, Nearest, Args[0].Bits, getFormat(Width)));
    z3::expr A = toFloat(0);
    if (Name == "fpToFloat")
      return encode(Z3_mk_fpa_to_fp_float(Z, Nearest, A, getFormat(Width)));
    if (Name == "fpIntegral")
      return encode(
          Z3_mk_fpa_round_to_integral(Z, getRoundingMode(number(1)), A));
    if (Name == "fpSqrt")
      return encode(Z3_mk_fpa_sqrt(Z, Nearest, A));
    if (Name == "fpFma")
      return encode(Z3_mk_fpa_fma(Z, Nearest, A, toFloat(1), toFloat(2)));
    auto *Make = StringSwitch<decltype(&Z3_mk_fpa_add)>(Name)
                     .Case("fpAdd", Z3_mk_fpa_add)
                     .Case("fpMul", Z3_mk_fpa_mul)
                     .Case("fpDiv", Z3_mk_fpa_div)
                     .Default(nullptr);
    if (!Make)
      fail("is not a primitive that dag-prove knows");
    return encode(Make(Z, Nearest, A, toFloat(1)));
  }

  Query &Q;
  z3::context &Z;
  StringRef Name;
  std::vector<Value> Args;
  const Record *Owner;
};

} // namespace

Value applyPrimitive(Query &Q, StringRef Name, std::vector<Value> Args,
                     const Record *Owner) {
  return PrimitiveCall(Q, Name, std::move(Args), Owner).run();
}

} // namespace dagsel::prove
