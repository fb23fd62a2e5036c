// Each rule of the .td files has an example here. The example must come out as
// shown, and must keep its value when its constants and widths are changed,
// which finds a condition that is too weak.

#include "Catch.h"
#include "Graph.h"

#include <random>

using namespace dagsel;
using namespace dagsel::test;

namespace {

struct Example {
  const char *Rule, *Source, *Result;
};

// clang-format off
constexpr auto Examples = std::to_array<Example>({
  {"AddZero", "(add x 0)", "x"},
  {"AddConstants", "(add (add x 1) 2)", "(add x 3)"},
  {"AddToSubFrom", "(add (sub 5 x) 2)", "(sub 7 x)"},
  {"AddOneToNot", "(add (xor x -1) 1)", "(sub 0 x)"},
  {"AddNegation", "(add (sub 0 y) x)", "(sub x y)"},
  {"AddBack", "(add y (sub x y))", "x"},
  {"SubZero", "(sub x 0)", "x"},
  {"SubSelf", "(sub x x)", "0"},
  {"SubConstant", "(sub x 5)", "(add x -5)"},
  {"SubFromOnes", "(sub -1 x)", "(xor x -1)"},
  {"SubNegation", "(sub x (sub 0 y))", "(add x y)"},
  {"SubAddend", "(sub (add y x) y)", "x"},
  {"SubOwnSum", "(sub x (add y x))", "(sub 0 y)"},
  {"SubOwnDifference", "(sub x (sub x y))", "y"},
  {"SubSumFromConstant", "(sub 9 (add x 2))", "(sub 7 x)"},
  {"MulZero", "(mul 0 x)", "0"},
  {"MulOne", "(mul x 1)", "x"},
  {"MulMinusOne", "(mul x -1)", "(sub 0 x)"},
  {"MulConstants", "(mul (mul x 3) 5)", "(mul x 15)"},
  {"MulPowerOf2", "(mul x 8)", "(shl x 3)"},
  {"MulHighUnsignedZero", "(mulhu x 0)", "0"},
  {"MulHighUnsignedOne", "(mulhu x 1)", "0"},
  {"MulHighSignedZero", "(mulhs x 0)", "0"},
  {"UDivOne", "(udiv x 1)", "x"},
  {"SDivOne", "(sdiv x 1)", "x"},
  {"SDivMinusOne", "(sdiv x -1)", "(sub 0 x)"},
  {"URemOne", "(urem x 1)", "0"},
  {"SRemOne", "(srem x 1)", "0"},
  {"SRemMinusOne", "(srem x -1)", "0"},
  {"UDivPowerOf2", "(udiv x 16)", "(srl x 4)"},
  {"URemPowerOf2", "(urem x 16)", "(and x 15)"},
  {"UDivShiftedOne", "(udiv x (shl 1 y))", "(srl x y)"},
  {"URemShiftedOne", "(urem x (shl 1 y))", "(and x (add (shl 1 y) -1))"},
  {"AndZero", "(and x 0)", "0"},
  {"AndOnes", "(and x -1)", "x"},
  {"AndSelf", "(and x x)", "x"},
  {"AndOwnNot", "(and (xor x -1) x)", "0"},
  {"AndAbsorbs", "(and x (or y x))", "x"},
  {"AndConstants", "(and (and x 12) 10)", "(and x 8)"},
  {"AndKeepsAll", "(and (srl x 24) 255)", "(srl x 24)"},
  {"AndShiftedMask", "(and (srl (and x 255) 4) 3)", "(and (srl x 4) 3)"},
  {"OrZero", "(or x 0)", "x"},
  {"OrOnes", "(or x -1)", "-1"},
  {"OrSelf", "(or x x)", "x"},
  {"OrOwnNot", "(or x (xor x -1))", "-1"},
  {"OrAbsorbs", "(or (and x y) x)", "x"},
  {"OrConstants", "(or (or x 1) 4)", "(or x 5)"},
  {"XorZero", "(xor x 0)", "x"},
  {"XorSelf", "(xor x x)", "0"},
  {"XorTwice", "(xor y (xor y x))", "x"},
  {"XorConstants", "(xor (xor x 3) 5)", "(xor x 6)"},
  {"ShlByZero", "(shl x 0)", "x"},
  {"SrlByZero", "(srl x 0)", "x"},
  {"SraByZero", "(sra x 0)", "x"},
  {"ShlOfZero", "(shl 0 x)", "0"},
  {"SrlOfZero", "(srl 0 x)", "0"},
  {"SraOfZero", "(sra 0 x)", "0"},
  {"ShlOversized", "(shl x 32)", "undef"},
  {"SrlOversized", "(srl x 32)", "undef"},
  {"SraOversized", "(sra x -1)", "undef"},
  {"ShlTwice", "(shl (shl x 2) 29)", "(shl x 31)"},
  {"SrlTwice", "(srl (srl x 2) 29)", "(srl x 31)"},
  {"ShlAllOut", "(shl (shl x 2) 30)", "0"},
  {"SrlAllOut", "(srl (srl x 2) 30)", "0"},
  {"SraTwice", "(sra (sra x 20) 20)", "(sra x 31)"},
  {"SraOfOnes", "(sra -1 x)", "-1"},
  {"SrlClearsAll", "(srl (and x 15) 4)", "0"},
  {"SignOfSra", "(srl (sra x 5) 31)", "(srl x 31)"},
  {"RotlByZero", "(rotl x 0)", "x"},
  {"RotrByZero", "(rotr x 0)", "x"},
  {"FshlByZero", "(fshl x y 0)", "x"},
  {"FshrByZero", "(fshr x y 0)", "y"},
  {"FshlOfOneValue", "(fshl x x y)", "(rotl x y)"},
  {"FshrOfOneValue", "(fshr x x y)", "(rotr x y)"},
  {"SMinSelf", "(smin x x)", "x"},
  {"SMaxSelf", "(smax x x)", "x"},
  {"UMinSelf", "(umin x x)", "x"},
  {"UMaxSelf", "(umax x x)", "x"},
  {"UMinZero", "(umin x 0)", "0"},
  {"UMaxZero", "(umax x 0)", "x"},
  {"AbsTwice", "(abs (abs x))", "(abs x)"},
  {"BswapTwice", "(bswap (bswap h))", "h"},
  {"BitreverseTwice", "(bitreverse (bitreverse x))", "x"},
  {"SelectSame", "(select c x x)", "x"},
  {"SelectOnNot", "(select (xor c 1) x y)", "(select c y x)"},
  {"SelectAgainIfTrue", "(select c (select c x y) z)", "(select c x z)"},
  {"SelectAgainIfFalse", "(select c x (select c y z))", "(select c x z)"},
  {"SelectIsAnd", "(select c d 0)", "(and c d)"},
  {"SelectIsOr", "(select c 1 d)", "(or c d)"},
  {"SelectIsAndNot", "(select c 0 d)", "(and (xor c 1) d)"},
  {"SelectIsOrNot", "(select c d 1)", "(or (xor c 1) d)"},
  {"GreaterThanMinusOne", "(setgt x -1)", "(setge x 0)"},
  {"AtMostMinusOne", "(setle x -1)", "(setlt x 0)"},
  {"LessThanOne", "(setlt x 1)", "(setle x 0)"},
  {"AtLeastOne", "(setge x 1)", "(setgt x 0)"},
  {"BitIsItself", "(seteq (and x 4) 4)", "(setne (and x 4) 0)"},
  {"FNegTwice", "(fneg (fneg f))", "f"},
  {"FAbsTwice", "(fabs (fabs f))", "(fabs f)"},
  {"FAbsOfFNeg", "(fabs (fneg f))", "(fabs f)"},
  {"FAddNegation", "(fadd (fneg g) f)", "(fsub f g)"},
  {"FSubNegation", "(fsub f (fneg g))", "(fadd f g)"},
  {"FCopyOwnSign", "(fcopysign f f)", "f"},

  {"SignedMin", "(select (setlt x y) x y)", "(smin x y)"},
  {"SignedMax", "(select (setge x y) x y)", "(smax x y)"},
  {"SignedDistance", "(select (setgt x y) (sub x y) (sub y x))", "(abds x y)"},
  {"SignedSpread", "(sub (smax x y) (smin y x))", "(abds x y)"},
  {"SignedBelowKeeps", "(select (setlt x 10) x 9)", "(smin x 9)"},
  {"SignedBelowReplaces", "(select (setlt x 10) 9 x)", "(smax x 9)"},
  {"SignedAboveKeeps", "(select (setgt x 8) x 9)", "(smax x 9)"},
  {"SignedAboveReplaces", "(select (setgt x 8) 9 x)", "(smin x 9)"},
  {"SignedAverage", "(truncate:i8 (srl (add (sign_extend:i32 a) (sign_extend:i32 b)) 1))", "(avgfloors a b)"},
  {"SignedRoundedAverage", "(truncate:i8 (sra (add (add (sign_extend:i32 a) 1) (sign_extend:i32 b)) 1))", "(avgceils a b)"},
  {"SignedAverageOfBits", "(add (and x y) (sra (xor x y) 1))", "(avgfloors x y)"},
  {"SignedRoundedAverageOfBits", "(sub (or x y) (sra (xor x y) 1))", "(avgceils x y)"},
  {"SignedWideDistance", "(abs (sub (sign_extend:i32 a) (sign_extend:i32 b)))", "(zero_extend:i32 (abds a b))"},
  {"UnsignedMin", "(select (setult x y) x y)", "(umin x y)"},
  {"UnsignedMax", "(select (setuge x y) x y)", "(umax x y)"},
  {"UnsignedDistance", "(select (setugt x y) (sub x y) (sub y x))", "(abdu x y)"},
  {"UnsignedSpread", "(sub (umax x y) (umin y x))", "(abdu x y)"},
  {"UnsignedBelowKeeps", "(select (setult x 10) x 9)", "(umin x 9)"},
  {"UnsignedBelowReplaces", "(select (setult x 10) 9 x)", "(umax x 9)"},
  {"UnsignedAboveKeeps", "(select (setugt x 8) x 9)", "(umax x 9)"},
  {"UnsignedAboveReplaces", "(select (setugt x 8) 9 x)", "(umin x 9)"},
  {"UnsignedAverage", "(truncate:i8 (srl (add (zero_extend:i32 a) (zero_extend:i32 b)) 1))", "(avgflooru a b)"},
  {"UnsignedRoundedAverage", "(truncate:i8 (sra (add (add (zero_extend:i32 a) 1) (zero_extend:i32 b)) 1))", "(avgceilu a b)"},
  {"UnsignedAverageOfBits", "(add (and x y) (srl (xor x y) 1))", "(avgflooru x y)"},
  {"UnsignedRoundedAverageOfBits", "(sub (or x y) (srl (xor x y) 1))", "(avgceilu x y)"},
  {"UnsignedWideDistance", "(abs (sub (zero_extend:i32 a) (zero_extend:i32 b)))", "(zero_extend:i32 (abdu a b))"},
  {"SelectIsAbs", "(select (setgt x -1) x (sub 0 x))", "(abs x)"},
  {"SelectIsNegatedAbs", "(select (setlt x 0) x (sub 0 x))", "(sub 0 (abs x))"},
  {"SignFlipIsAbs", "(sub (xor x (sra x 31)) (sra x 31))", "(abs x)"},
  {"SelectIsSubSat", "(select (setugt x y) (sub x y) 0)", "(usubsat x y)"},
  {"SelectIsSubSatOfConstant", "(select (setult x 9) 0 (sub x 9))", "(usubsat x 9)"},
  {"ExcessOfMax", "(sub (umax x y) y)", "(usubsat x y)"},
  {"ExcessOverMin", "(sub x (umin x y))", "(usubsat x y)"},
  {"EitherExcess", "(or (usubsat x y) (usubsat y x))", "(abdu x y)"},
  {"SelectIsAddSat", "(select (setult (add x y) x) -1 (add x y))", "(uaddsat x y)"},
  {"ClampedSum", "(truncate:i8 (smin (smax (add (sign_extend:i32 a) (sign_extend:i32 b)) -128) 127))", "(saddsat a b)"},
  {"ClampedDifference", "(truncate:i8 (smax (smin (sub (sign_extend:i32 a) (sign_extend:i32 b)) 127) -128))", "(ssubsat a b)"},
  {"CappedSum", "(truncate:i8 (umin (add (zero_extend:i32 a) (zero_extend:i32 b)) 255))", "(uaddsat a b)"},
  {"CappedSignedSum", "(truncate:i8 (smin (add (zero_extend:i32 a) (zero_extend:i32 b)) 255))", "(uaddsat a b)"},
  {"FlooredDifference", "(truncate:i8 (smax (sub (zero_extend:i32 a) (zero_extend:i32 b)) 0))", "(usubsat a b)"},
  {"NarrowedMax", "(select (setlt x -127) -128 (truncate:i8 x))", "(truncate:i8 (smax x -128))"},
  {"NarrowedMin", "(select (setgt x 127) 127 (truncate:i8 x))", "(truncate:i8 (smin x 127))"},
  {"NarrowedMaxThenMin", "(select (setlt x 99) (truncate:i8 (smax x -9)) 99)", "(truncate:i8 (smin (smax x -9) 99))"},
  {"NarrowedMinThenMax", "(select (setgt x -9) (truncate:i8 (smin x 99)) -9)", "(truncate:i8 (smax (smin x 99) -9))"},
  {"LowBitOfCount", "(and (ctpop x) 1)", "(parity x)"},
  {"LowBitOfResizedCount", "(and (truncate:i32 (ctpop p)) 1)", "(truncate:i32 (parity p))"},
  {"CountIsOdd", "(truncate:i1 (ctpop x))", "(truncate:i1 (parity x))"},

  {"ShiftOfSum", "(shl (add x 3) 2)", "(add (shl x 2) 12)"},
  {"ShiftOfProduct", "(shl (mul x 3) 2)", "(mul x 12)"},
  {"MulNegatedPowerOf2", "(mul x -4)", "(sub 0 (shl x 2))"},
  {"AddShiftedNegation", "(add x (shl (sub 0 y) 2))", "(sub x (shl y 2))"},
  {"NegateDifference", "(sub 0 (sub x y))", "(sub y x)"},
  {"AddSignOfBit", "(add x (sign_extend:i32 c))", "(sub x (zero_extend:i32 c))"},
  {"ShlOfSrl", "(shl (srl x 3) 3)", "(and x -8)"},
  {"ShlOfSra", "(shl (sra x 3) 3)", "(and x -8)"},
  {"SrlOfShl", "(srl (shl x 24) 24)", "(and x 255)"},
  {"SraOfShlExtendsI8", "(sra (shl x 24) 24)", "(sign_extend:i32 (truncate:i8 x))"},
  {"SraOfShlExtendsI16", "(sra (shl x 16) 15)", "(shl (sign_extend:i32 (truncate:i16 x)) 1)"},
  {"SraOfShlExtendsI32", "(sra (shl p 32) 29)", "(shl (sign_extend:i64 (truncate:i32 p)) 3)"},
  {"SraOfHighSum", "(sra (add p 8589934592) 32)", "(sign_extend:i64 (add (truncate:i32 (srl p 32)) 2))"},
  {"TruncateShifts", "(truncate:i8 (srl (shl x 3) 24))", "(truncate:i8 (srl x 21))"},
  {"SraOfSignBits", "(sra (sign_extend:i32 c) 3)", "(sign_extend:i32 c)"},
  {"RotateFromShifts", "(or (srl x 25) (shl x 7))", "(rotl x 7)"},
  {"ExtendMasked", "(zero_extend:i64 (and a -4))", "(and (any_extend:i64 a) 252)"},
  {"MaskExtends", "(and (any_extend:i64 h) 65535)", "(zero_extend:i64 h)"},
  {"ExtendLowBit", "(zero_extend:i32 (truncate:i1 x))", "(and x 1)"},
  {"ExtendNonNegative", "(sign_extend:i64 (srl h 1))", "(zero_extend:i64 (srl h 1))"},
  {"SignBitAsOne", "(zero_extend:i32 (setlt x 0))", "(srl x 31)"},
  {"SignBitAsMask", "(sign_extend:i32 (setlt p 0))", "(truncate:i32 (sra p 63))"},
  {"SelectNext", "(select c 8 7)", "(add (zero_extend:i32 c) 7)"},
  {"SelectPrevious", "(select (seteq x y) 7 8)", "(add (zero_extend:i32 (setne x y)) 7)"},
  {"SelectBitOrZero", "(select c 16 0)", "(shl (zero_extend:i32 c) 4)"},
  {"SelectZeroOrBit", "(select (setlt x y) 0 16)", "(shl (zero_extend:i32 (setge x y)) 4)"},
  {"SelectOnFrozen", "(select (freeze (setlt z 5)) x y)", "(select (setlt (freeze z) 5) x y)"},
  {"DifferenceIsZero", "(setne (sub x y) 0)", "(setne x y)"},
  {"XorIsZero", "(seteq (xor x y) 0)", "(seteq x y)"},
  {"SumIsConstant", "(seteq (add x 3) 10)", "(seteq x 7)"},
  {"ShiftedBitsAreZero", "(setne (and (srl x 4) 3) 0)", "(setne (and x 48) 0)"},
  {"WideMaskIsZero", "(seteq (and p 68719476720) 0)", "(seteq (truncate:i32 (srl p 4)) 0)"},
  {"BelowLargePowerOf2", "(setult p 4294967296)", "(seteq (srl p 32) 0)"},
  {"AboveLargeMask", "(setugt p 4294967295)", "(setne (srl p 32) 0)"},
});
// clang-format on

/// Numbers near the places where rules go wrong.
uint64_t pickNumber(std::mt19937_64 &Random) {
  uint64_t Bit = uint64_t{1} << Random() % 64;
  switch (Random() % 6) {
  case 0:
    return Random() % 66;
  case 1:
    return Bit + Random() % 3 - 1;
  case 2:
    return -Bit;
  case 3:
    return Random() % 7 - 3;
  case 4:
    return (Random() >> 32) << Random() % 33;
  default:
    return Random();
  }
}

/// Combines the function as written, and compares the two on some arguments.
void checkValueIsKept(Graph &G, const std::string &Source,
                      std::mt19937_64 &Random) {
  G.DAG.setFolding(false);
  G.define(Source);
  G.sweep(/*Combine=*/true);
  for (unsigned Trial = 0; Trial != 8; ++Trial) {
    std::array<uint64_t, Graph::NumParams> Args{};
    std::ranges::generate(Args, [&] { return pickNumber(Random); });
    std::optional<uint64_t> Expected = G.evaluate(G.DAG, Args);
    if (Expected && G.evaluate(G.Swept, Args) != Expected)
      FAIL(Graph::show(G.DAG) << " became " << Graph::show(G.Swept));
  }
}

/// The example with `To`, three parameters of one type, for x, y and z.
std::string renameParams(std::string Source, llvm::StringRef To) {
  for (size_t I = 1; I != Source.size(); ++I)
    if (Source[I - 1] == ' ' && Source[I] >= 'x' && Source[I] <= 'z')
      Source[I] = To[Source[I] - 'x'];
  return Source;
}

} // namespace

TEST_CASE("each rule rewrites its example") {
  Graph G;
  for (const Example &Each : Examples) {
    INFO(Each.Rule);
    CHECK(G.combine(Each.Source) == Each.Result);
    CHECK(G.Fired.contains(Each.Rule));
  }
}

TEST_CASE("each rule has an example, a place and a text") {
  for (const FoldRule &Rule : getFoldRules()) {
    llvm::StringRef Name = Rule.Name;
    INFO(Rule.Name);
    CHECK(std::ranges::any_of(
        Examples, [&](const Example &Each) { return Name == Each.Rule; }));
    CHECK(llvm::StringRef(Rule.Location).contains(".td:"));
    CHECK(llvm::StringRef(Rule.Text).contains(" -> "));
  }
}

TEST_CASE("rules keep the value at other constants and widths") {
  Graph G;
  std::mt19937_64 Random(1);
  G.Vary = [&](int64_t Written) -> int64_t {
    if (Random() % 2 != 0)
      return Written;
    return Random() % 2 != 0 ? Written + Random() % 3 - 1 : pickNumber(Random);
  };
  for (const Example &Each : Examples) {
    llvm::StringRef Source = Each.Source;
    if (Source.contains("(f") && !Source.contains("(fsh"))
      continue; // Floats, and freeze.
    if (Source.contains("any_extend"))
      continue;
    for (const char *Names : {"xyz", "pqr", "aba", "cdc"})
      for (unsigned Round = 0; Round != 30; ++Round)
        checkValueIsKept(
            G, renameParams(Each.Source, Source.contains(':') ? "xyz" : Names),
            Random);
  }
}

TEST_CASE("division by a constant needs no division") {
  Graph G;
  std::mt19937_64 Random(2);
  for (const char *Opcode : {"udiv", "sdiv", "urem", "srem"})
    for (const char *Dividend : {"a", "h", "x", "p", "(srl x 3)", "(srl p 1)"})
      for (int Round = -128; Round != 200; ++Round) {
        auto Divisor =
            static_cast<int64_t>(Round < 128 ? Round : pickNumber(Random) | 4);
        if (Divisor == 0)
          continue;
        checkValueIsKept(G,
                         std::string("(") + Opcode + " " + Dividend + " " +
                             std::to_string(Divisor) + ")",
                         Random);
        if (llvm::StringRef(Graph::show(G.Swept)).contains(Opcode))
          FAIL(Graph::show(G.Swept));
      }
}

TEST_CASE("identities hold for wide integers and for vectors") {
  Graph G;
  CHECK(G.fold("(add w 0)") == "w");
  CHECK(G.fold("(and w -1)") == "w");
  CHECK(G.fold("(or w -1)") == "-1");
  CHECK(G.fold("(mul v 1)") == "v");
  CHECK(G.fold("(xor (xor v -1) -1)") == "v");
  CHECK(G.fold("(add (add w 1) 2)") == "(add (add w 1) 2)");
}

TEST_CASE("a combine leaves a shared operand alone") {
  Graph G;
  CHECK(G.combine("(store (sub x y) p) (seteq (sub x y) 0)") ==
        "(store.i32 (sub x y) p) (seteq (sub x y) 0)");
}

TEST_CASE("rules with constants hold for splats") {
  Graph G;
  CHECK(G.fold("(add (add v 1) 2)") == G.fold("(add v 3)"));
  CHECK(G.fold("(mul v 8)") == G.fold("(shl v 3)"));
  CHECK(G.combine("(or (shl v 7) (srl v 25))") == G.fold("(rotl v 7)"));
  // This one only serves addresses.
  CHECK(G.combine("(shl (add v 3) 2)") == G.fold("(shl (add v 3) 2)"));
}

TEST_CASE("a comparison of a choice between constants is its condition") {
  Graph G;
  CHECK(G.fold("(seteq (select (setlt x y) 3 1) 3)") == "(setlt x y)");
  CHECK(G.fold("(seteq (select (setlt x y) 3 1) 1)") == "(setge x y)");
  CHECK(G.fold("(setugt (select c 3 1) 0)") == "1");
}
