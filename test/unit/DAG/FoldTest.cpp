// The folds and combines that are written in C++, with near misses.

#include "Catch.h"
#include "Graph.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

using namespace dagsel;
using namespace dagsel::test;

namespace {

/// Without a result, the source must stay as it is.
struct Case {
  const char *Source, *Result = Source;
};

void checkFolds(std::initializer_list<Case> Cases) {
  Graph G;
  for (const Case &Each : Cases) {
    INFO(Each.Source);
    CHECK(G.fold(Each.Source) == Each.Result);
  }
}

void checkCombines(std::initializer_list<Case> Cases, bool IsBigEndian = false,
                   const TargetLowering *Target = nullptr) {
  Graph G({.IsBigEndian = IsBigEndian});
  G.DAG.setTarget(Target);
  for (const Case &Each : Cases) {
    INFO(Each.Source);
    CHECK(G.combine(Each.Source) == Each.Result);
  }
}

/// It has indexed accesses that step by up to 255, and a joint division. It can
/// do nothing else, and no access that is not aligned.
class SmallTarget : public TargetLowering {
public:
  SmallTarget()
      : TargetLowering({.LegalTypes = ~0U,
                        .Actions = Rows,
                        .ExpandedCondCodes = {},
                        .NodeNames = {},
                        .EffectNodeNames = {},
                        .RegisterNames = {}},
                       0, {}) {}

  bool isLegalIndexedOffset(IndexedMode, MVT, int64_t Offset) const override {
    return Offset >= -255 && Offset <= 255;
  }
  std::optional<ValuePair> lowerOperation(SelectionDAG &,
                                          const NodeDesc &) const override {
    return std::nullopt;
  }
  ArgumentUsage layOutArguments(const Signature &,
                                llvm::MutableArrayRef<ArgPart>) const override {
    return {};
  }
  bool layOutResults(const Signature &,
                     llvm::MutableArrayRef<ArgPart>) const override {
    return false;
  }

private:
  static constexpr uint32_t All = (1U << NumSimpleTypes) - 1;
  static constexpr std::array<ActionRow, 4> Rows{
      {{0, All, All, ISD::INDEXED_LOAD, LegalizeAction::Legal},
       {0, All, All, ISD::INDEXED_STORE, LegalizeAction::Legal},
       {0, All, All, ISD::STORE, LegalizeAction::Legal},
       {0, All, All, ISD::SDIVREM, LegalizeAction::Legal}}};
};

} // namespace

// clang-format off
TEST_CASE("constants fold") {
  checkFolds({
    {"(add 2147483647 1)", "-2147483648"},
    {"(sdiv -7 2)", "-3"},
    {"(srem -7 2)", "-1"},
    {"(udiv 7 0)", "undef"},
    {"(mulhu -1 -1)", "-2"},
    {"(rotl 1 33)", "2"},
    {"(ctlz 1)", "31"},
    {"(saddsat 100:i8 100)", "127"},
    {"(umul_lohi.second 65536 65536)", "1"},
    {"(uaddo.second -1 1)", "1"},
    {"(shl 1:i128 100)", "1267650600228229401496703205376"},
    {"(sign_extend:i64 -1:i8)", "-1"},
    {"(zero_extend:i64 -1:i8)", "255"},
    {"(setult 1 -1)", "1"},
    {"(fadd 1.5:f32 2)", "3.5"},
    {"(fp_to_sint:i32 -2.75:f64)", "-2"},
    {"(bitcast:i32 1:f32)", "1065353216"},
    {"(select 1:i1 x y)", "x"},
    {"(select 0:i1 x y)", "y"},
    {"(add 1 x)", "(add x 1)"},
    {"(fadd f 0)"},
  });
}

TEST_CASE("undef folds in each position") {
  checkFolds({
    {"(add undef x)", "undef"}, {"(sub x undef)", "undef"}, {"(sub undef x)", "undef"},
    {"(xor x undef)", "undef"}, {"(and x undef)", "0"}, {"(mul undef x)", "0"},
    {"(or undef x)", "-1"}, {"(smin x undef)", "x"}, {"(umin x undef)", "0"},
    {"(udiv x undef)", "undef"}, {"(udiv undef x)", "0"},
    {"(shl x undef)", "undef"}, {"(shl undef x)", "0"},
    {"(rotl x undef)", "x"}, {"(fshl x y undef)", "x"}, {"(ctpop undef)", "0"},
    {"(truncate:i8 undef:i32)", "undef"}, {"(zero_extend:i64 undef:i32)", "0"},
    {"(fadd f undef)", "NaN"}, {"(fneg undef:f32)", "undef"},
    {"(setule x undef)", "1"}, {"(setolt f undef)", "0"},
    {"(select undef:i1 x y)", "y"}, {"(select c undef y)", "y"}, {"(select c x undef)", "x"},
    {"(uaddo.second x undef)", "0"},
    {"(freeze undef)", "0"},
    {"(load:i32 undef:i64)", "undef"}, {"(store undef:i32 p)", ""},
    {"(store.volatile undef:i32 p)", "(store.i32 undef p)"},
  });
}

TEST_CASE("conversions fold") {
  checkFolds({
    {"(zero_extend:i64 (zero_extend:i32 a))", "(zero_extend:i64 a)"},
    {"(sign_extend:i64 (zero_extend:i32 a))", "(zero_extend:i64 a)"},
    {"(any_extend:i64 (sign_extend:i32 a))", "(sign_extend:i64 a)"},
    {"(zero_extend:i64 (sign_extend:i32 a))"},
    {"(truncate:i8 (sign_extend:i32 a))", "a"},
    {"(truncate:i16 (sign_extend:i32 a))", "(sign_extend:i16 a)"},
    {"(truncate:i8 (truncate:i32 p))", "(truncate:i8 p)"},
    {"(zero_extend:i32 (truncate:i8 (srl x 24)))", "(srl x 24)"},
    {"(zero_extend:i32 (truncate:i8 (srl x 23)))"},
    {"(sign_extend:i32 (truncate:i8 (sra x 24)))", "(sra x 24)"},
    {"(sign_extend_inreg.i16 (sign_extend_inreg.i8 x))", "(sign_extend_inreg.i8 x)"},
    {"(sign_extend_inreg.i8 (any_extend:i32 a))", "(sign_extend:i32 a)"},
    {"(AssertZext.i16 (AssertZext.i8 x))", "(AssertZext.i8 x)"},
    {"(bitcast:i32 x)", "x"},
    {"(bitcast:i32 (bitcast:f32 x))", "x"},
    {"(fp_round:f32 (fp_extend:f64 f))", "f"},
    {"(fp_extend:f32 (fp_round:f16 f))"},
    {"(freeze (freeze x))", "(freeze x)"},
  });
}

TEST_CASE("comparisons fold") {
  checkFolds({
    {"(setlt 5 x)", "(setgt x 5)"},
    {"(setle x x)", "1"}, {"(setoeq f f)"}, {"(setueq f f)", "1"},
    {"(setuo f 1)", "(setuo f f)"},
    {"(setult x 0)", "0"}, {"(setugt x 0)", "(setne x 0)"}, {"(setult x 1)", "(seteq x 0)"},
    {"(setle x 2147483647)", "1"},
    {"(seteq c 0)", "(xor c 1)"},
    {"(setne (zero_extend:i32 c) 0)", "c"},
    {"(setlt (zero_extend:i32 a) 10)", "(setult a 10)"},
    {"(seteq (zero_extend:i32 a) 256)", "0"},
    {"(xor (setlt x y) 1)", "(setge x y)"},
    {"(xor (setolt f g) 1)", "(setuge f g)"},
  });
}

TEST_CASE("pairs and parts fold") {
  checkFolds({
    {"(extract_element.high:i32 (build_pair:i64 x y))", "y"},
    {"(extract_element.low:i32 (build_pair:i64 x y))", "x"},
    {"(build_pair:i64 (extract_element.low:i32 p) (extract_element.high:i32 p))", "p"},
    {"(truncate:i32 (build_pair:i64 x y))", "x"},
    {"(shl_parts x y (and z 63))", "(shl_parts x y z)"},
    {"(sra_parts x y (and z 127))", "(sra_parts x y z)"},
    {"(srl_parts x y (and z 31))"},
    {"(srl_parts.second x y 64)", "y"},
    {"(add_parts.second x y 0 0)", "y"},
    {"(saddo.second x 0)", "0"}, {"(umulo x 1)", "x"}, {"(usubo x x)", "0"},
  });
}

TEST_CASE("bits that nothing reads are not computed") {
  checkCombines({
    {"(truncate:i8 (add (and x 255) y))", "(truncate:i8 (add x y))"},
    {"(truncate:i8 (add (and x 127) y))"},
    {"(truncate:i8 (srl (and x 255) y))"},
    {"(shl (or x 65536) 16)", "(shl x 16)"},
    {"(truncstore.i8 (sign_extend_inreg.i8 x) p)", "(truncstore.i8 x p)"},
    {"(shl (sign_extend:i32 a) 24)", "(shl (any_extend:i32 a) 24)"},
    {"(shl (sign_extend:i32 a) 23)"},
    {"(and (add p 4294967294) 4294967295)", "(zero_extend:i64 (add (truncate:i32 p) -2))"},
    {"(and (add p q) 8589934591)"},
  });
}

TEST_CASE("loads extend and narrow") {
  checkCombines({
    {"(zero_extend:i32 (load:i8 p))", "(zextload.i8:i32 p)"},
    {"(sign_extend:i64 (load:i32 p))", "(sextload.i32:i64 p)"},
    {"(any_extend:i64 (load:i32 p))", "(extload.i32:i64 p)"},
    {"(truncate:i8 (load:i32 p))", "(load:i8 p)"},
    {"(truncate:i8 (srl (load:i32 p) 16))", "(load:i8 (add p 2))"},
    {"(truncate:i8 (srl (load:i32 p) 12))"},
    {"(and (load:i32 p) 65535)", "(zextload.i16:i32 p)"},
    {"(sra (load:i32 p) 24)", "(sextload.i8:i32 (add p 3))"},
    {"(sign_extend_inreg.i8 (load:i32 p))", "(sextload.i8:i32 p)"},
    {"(seteq (and (load:i32 p) 512) 0)", "(seteq (and (load:i8 (add p 1)) 2) 0)"},
    {"(seteq (and (load:i32 p) 384) 0)"},
    {"(seteq (and (load:i32 p) 255) 7)", "(seteq (load:i8 p) 7)"},
    {"(bitcast:f32 (load:i32 p))", "(load:f32 p)"},
    // These would read bytes that the load did not, or fewer than it must.
    {"(truncate:i16 (zextload.i8:i32 p))"},
    {"(truncate:i8 (load.volatile:i32 p))", "(load:i32 p) (truncate:i8 (load:i32 p))"},
  });
  checkCombines({
    {"(truncate:i8 (load:i32 p))", "(load:i8 (add p 3))"},
    {"(srl (load:i32 p) 16)", "(zextload.i16:i32 p)"},
  }, /*IsBigEndian=*/true);
}

TEST_CASE("loads of adjacent bytes merge") {
  const char *LowFirst = "(or (zero_extend:i32 (load:i8 p)) (shl (zero_extend:i32 (load:i8 (add p 1))) 8))";
  const char *HighFirst = "(or (shl (zero_extend:i16 (load:i8 p)) 8) (zero_extend:i16 (load:i8 (add p 1))))";
  checkCombines({
    {LowFirst, "(zextload.i16:i32 p)"},
    {HighFirst, "(bswap (load:i16 p))"},
    {"(or (zextload.i8:i32 p) (shl (zextload.i8:i32 (add p 2)) 8))"},
    {"(or (zextload.i8:i32 p) (shl (zextload.i8:i32 (add q 1)) 8))"},
    {"(or (zextload.i8:i32 p) (shl (zextload.i8:i32 (add p 1)) 9))"},
  });
  checkCombines({{HighFirst, "(load:i16 p)"}}, /*IsBigEndian=*/true);
}

TEST_CASE("a load takes the value that was stored") {
  checkCombines({
    {"(store x p) (load:i32 p)", "(store.i32 x p) x"},
    {"(truncstore.i8 x p) (load:i8 p)", "(truncstore.i8 x p) (truncate:i8 x)"},
    {"(store x p) (store y (add p 4)) (load:i32 p)", "(store.i32 x p) (store.i32 y (add p 4)) x"},
    {"(store.i32 x p) (store.i32 y (add p 3)) (load:i32 p)"},
    {"(store.i32 x p) (store.i32 y q) (load:i32 p)"},
    {"(store.i32 x p) (load:i64 p)"},
    {"(store.volatile x p) (load:i32 p)", "(store.i32 x p) (load:i32 p)"},
  });
}

TEST_CASE("stores truncate, merge and vanish") {
  const char *Halves = "(store (truncate:i16 x) p) (store (truncate:i16 (srl x 16)) (add p 2))";
  checkCombines({
    {"(store (truncate:i8 x) p)", "(truncstore.i8 x p)"},
    {"(store (bitcast:i32 f) p)", "(store.f32 f p)"},
    {"(store 1:f32 p)", "(store.i32 1065353216 p)"},
    {"(store (load:i32 p) p)", ""},
    {"(store x p) (store y p)", "(store.i32 y p)"},
    {"(store 1:i8 p) (store 2:i8 (add p 1)) (store 3:i8 (add p 2)) (store 4:i8 (add p 3))",
     "(store.i32 67305985 p)"},
    {"(store 2:i8 (add p 1)) (store x (add p 8)) (store 1:i8 p)",
     "(store.i32 x (add p 8)) (store.i16 513 p)"},
    {"(store 0:i64 p) (store 0:i64 (add p 8))", "(store.v2i64 (BUILD_VECTOR 0 0) p)"},
    {Halves, "(store.i32 x p)"},
    {"(truncstore.i8 (srl x 24) p) (truncstore.i8 (srl x 16) (add p 1)) "
     "(truncstore.i8 (srl x 8) (add p 2)) (truncstore.i8 x (add p 3))", "(store.i32 (bswap x) p)"},
    // Something comes between the two, or they are not two pieces of one value.
    {"(store 1:i8 p) (store x q) (store 2:i8 (add p 1))",
     "(store.i8 1 p) (store.i32 x q) (store.i8 2 (add p 1))"},
    {"(store.i32 x p) (store.i32 (load:i32 q) p)"},
    {"(truncstore.i8 x p) (truncstore.i8 (srl x 9) (add p 1))"},
    {"(truncstore.i16 (srl x 16) p) (truncstore.i16 x (add p 2))"},
    {"(store.volatile 1:i8 p) (store 2:i8 (add p 1))", "(store.i8 1 p) (store.i8 2 (add p 1))"},
  });
  checkCombines({
    {"(store 1:i8 p) (store 2:i8 (add p 1))", "(store.i16 258 p)"},
    {Halves, "(truncstore.i16 x p) (truncstore.i16 (srl x 16) (add p 2))"},
  }, /*IsBigEndian=*/true);
}

TEST_CASE("combines ask the target") {
  SmallTarget Target;
  checkCombines({
    {"(store (load:i32 p) q) (add p 4)",
     "(store.i32 (indexed_load.i32.post p 4) q) (indexed_load.i32.post.second p 4)"},
    {"(store x p) (add p -4)", "(indexed_store.i32.post x p -4) (indexed_store.i32.post x p -4)"},
    {"(store x (add p 4)) (add p 4)", "(indexed_store.i32.pre x p 4) (indexed_store.i32.pre x p 4)"},
    {"(store.i32 x p) (add p 256)"},
    {"(store.i32 x (add p 4))"},
    {"(add (sdiv x y) (srem x y))", "(add (sdivrem x y) (sdivrem.second x y))"},
    {"(udiv x 7)"},
    {"(zero_extend:i32 (load:i8 p))"},
    {"(store 1:i8 (add p 300)) (store 2:i8 (add p 301))",
     "(store.i8 1 (add p 300)) (store.i8 2 (add p 301))"},
  }, /*IsBigEndian=*/false, &Target);
}
// clang-format on

TEST_CASE_METHOD(Graph, "a load is not made again after a store") {
  SDValue Load = build("(load:i32 p)");
  build("(store x q)");
  DAG.getStore(DAG.getNode(ISD::AND, MVT::i32, Load, build("255")), build("r"),
               MemOperand::aligned(1));
  DAG.createRet();
  sweep(/*Combine=*/true);
  CHECK(show(Swept) == "(store.i32 x q) (store.i32 (and (load:i32 p) 255) r)");
}

TEST_CASE_METHOD(Graph, "an access to a frame object gets its alignment") {
  SDValue Slot = DAG.createStackTemporary(32, 16);
  DAG.getStore(build("p"), DAG.getMemBasePlusOffset(Slot, 4),
               MemOperand::aligned(1));
  DAG.createRet();
  sweep(/*Combine=*/true);
  SDValue Store = Swept[Swept.getTerminator(BlockId::Entry)].getChain();
  CHECK(Swept[Store].getMemOperand().getAlign() == 4);
}

TEST_CASE_METHOD(Graph, "an offset joins a symbol of this image") {
  SymbolId Near = M.addSymbol(
      {.Name = "near", .Section = "", .Comdat = "", .IsDSOLocal = true});
  CHECK(DAG.getMemBasePlusOffset(DAG.getGlobalAddress(Near, 4), 8) ==
        DAG.getGlobalAddress(Near, 12));
  SDValue Far = DAG.getMemBasePlusOffset(DAG.getExternalSymbol("far"), 8);
  CHECK(DAG.getOpcode(Far) == ISD::ADD);
}
