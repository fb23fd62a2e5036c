// Sharing, the queries, and what a sweep does to a graph.

#include "Graph.h"
#include "Catch.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/Schedule.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/KnownBits.h"

using namespace dagsel;
using namespace dagsel::test;

namespace {

class Flow : public Graph {
public:
  /// Ends a block with a store of `V`, which keeps it alive.
  void finish(SDValue V) {
    DAG.getStore(V, build("p"), MemOperand::aligned(1));
    DAG.createRet();
  }
  /// Makes a block that stores `Text` and returns.
  BlockId createExit(llvm::StringRef Text) {
    BlockId From = DAG.getInsertBlock(), Exit = DAG.createBlock();
    DAG.setInsertBlock(Exit);
    finish(build(Text));
    DAG.setInsertBlock(From);
    return Exit;
  }
  /// What a block of the result stores last.
  std::string showStored(BlockId B) const {
    SDValue Store = Swept[Swept.getTerminator(B)].getChain();
    return show(Swept, Swept.getOperand(Store, 0));
  }
  std::string showCondition(BlockId B) const {
    return show(Swept, Swept.getOperand(Swept.getTerminator(B), 0));
  }
  BlockId getSuccessor(BlockId B, unsigned I) const {
    return Swept.edges(B)[I].Target;
  }
};

} // namespace

TEST_CASE_METHOD(Graph, "equal requests share a node") {
  SDValue Sum = build("(add x y)");
  CHECK(build("(add y x)") == Sum);
  CHECK(NumShared == 1);
  CHECK(build("(sub x y)") != build("(sub y x)"));
  CHECK(build("(select c x y)") != build("(select c x z)"));
  CHECK(build("(setlt x y)") != build("(setult x y)"));
  CHECK(build("(shl 1:i128 100)") == build("(shl 2:i128 99)"));
  CHECK(build("(shl 1:i128 100)") != build("(shl 1:i128 101)"));

  SDValue Constant = build("5");
  DAG.setInsertBlock(DAG.createBlock());
  CHECK(build("(add x y)") != Sum);
  CHECK(build("5") == Constant);
}

TEST_CASE_METHOD(Graph, "a block that is taken up again shares its nodes") {
  auto BuildAll = [&] {
    return std::array{build("(add x y)"), build("(sub x y)"),
                      build("(load:i32 p)")};
  };
  BlockId Second = DAG.createBlock(), Third = DAG.createBlock();
  auto InEntry = BuildAll();
  DAG.setInsertBlock(Second);
  auto InSecond = BuildAll();
  CHECK(InSecond != InEntry);
  CHECK(BuildAll() == InSecond);
  DAG.setInsertBlock(BlockId::Entry);
  CHECK(BuildAll() == InEntry);
  DAG.setInsertBlock(Third);
  auto InThird = BuildAll();
  DAG.setInsertBlock(Second);
  CHECK(BuildAll() == InSecond);
  DAG.setInsertBlock(Third);
  CHECK(BuildAll() == InThird);
}

TEST_CASE_METHOD(Graph, "sharing survives the growth of the map") {
  auto Make = [&](int I) {
    return DAG.getNodeWithImm(ISD::XOR, build("x"), I);
  };
  std::vector<SDValue> First;
  for (int I = 1; I != 5000; ++I)
    First.push_back(Make(I));
  uint32_t Size = DAG.size();
  CHECK(std::ranges::all_of(
      First, [&, I = 0](SDValue V) mutable { return Make(++I) == V; }));
  CHECK(DAG.size() == Size);
}

TEST_CASE_METHOD(Graph, "loads are shared within an epoch, and effects never") {
  SDValue Load = build("(load:i32 p)");
  CHECK(build("(load:i32 p)") == Load);
  build("(store x q)");
  SDValue Store = DAG.getChain();
  CHECK(build("(load:i32 p)") != Load);
  build("(store x q)");
  CHECK(DAG[DAG.getChain()].getChain() == Store);
  CHECK(build("(load.volatile:i32 p)") != build("(load.volatile:i32 p)"));
}

TEST_CASE_METHOD(Graph, "a TokenFactor keeps independent effects") {
  build("(store x p)");
  SDValue First = DAG.getChain();
  DAG.setChain({});
  build("(store z r)");
  DAG.setChain({});
  build("(store y q)");
  SDValue Second = DAG.getChain();
  CHECK(DAG.getTokenFactor({First, {}, First}) == First);
  CHECK(DAG.getOpcode(DAG.getTokenFactor({First, Second})) == ISD::TokenFactor);
  DAG.createRet();
  sweep(/*Combine=*/false);
  CHECK(show(Swept) == "(store.i32 x p) (store.i32 y q)");
}

TEST_CASE_METHOD(Graph, "known bits and sign bits") {
  auto Known = [&](const char *Text) {
    KnownWord Word = computeKnownWord(DAG, build(Text));
    return std::pair(Word.Zero, Word.One);
  };
  using Bits = std::pair<uint64_t, uint64_t>;
  CHECK(Known("(or (and a 15) 64)") == Bits(0xb0, 0x40));
  CHECK(Known("(add (shl a 4) 3)") == Bits(0x0c, 0x03));
  CHECK(Known("(zextload.i8:i16 p)") == Bits(0xff00, 0));
  CHECK(Known("(select c 12:i8 4)") == Bits(0xf3, 0x04));
  CHECK(Known("(urem a 10)") == Bits(0xf0, 0));
  CHECK(Known("(any_extend:i16 a)") == Bits(0, 0));
  CHECK(Known("(freeze (and a 1))") == Bits(0, 0));
  CHECK(computeKnownBits(DAG, build("(zero_extend:i128 p)"))
            .countMinLeadingZeros() == 64);
  CHECK(computeNumSignBits(DAG, build("(sign_extend:i32 a)")) == 25);
  CHECK(computeNumSignBits(DAG, build("(add (sra x 8) (sra y 12))")) == 8);
  CHECK(computeNumSignBits(DAG, build("x")) == 1);
}

TEST_CASE_METHOD(Graph, "values that cannot occur") {
  CHECK(isKnownNeverZero(DAG, build("(or x 4)")));
  CHECK(isKnownNeverZero(DAG, build("(select c 1 2)")));
  CHECK_FALSE(isKnownNeverZero(DAG, build("(add x 4)")));
  CHECK(isKnownNeverNaN(DAG, build("(fneg (sint_to_fp:f32 x))")));
  CHECK_FALSE(isKnownNeverNaN(DAG, build("(fsqrt (sint_to_fp:f32 x))")));
}

TEST_CASE_METHOD(Graph, "addresses") {
  CHECK(isBaseWithConstantOffset(DAG, build("(add p 4)")));
  CHECK(isBaseWithConstantOffset(DAG, build("(or (shl p 3) 4)")));
  CHECK_FALSE(isBaseWithConstantOffset(DAG, build("(or (shl p 2) 4)")));

  SDValue Slot = DAG.createStackTemporary(64, 16);
  SDValue Field = DAG.getNodeWithImm(ISD::OR, Slot, 8);
  PointerInfo Info = inferPointerInfo(DAG, Field);
  CHECK(Info.FrameObject == 0U);
  CHECK(Info.Offset == 8);
  CHECK(inferPointerAlign(DAG, Slot) == 16);
  CHECK(inferPointerAlign(DAG, Field) == 8);
  CHECK_FALSE(mayAlias(DAG, inferPointerInfo(DAG, Slot), 8, Info, 8));
  CHECK(mayAlias(DAG, inferPointerInfo(DAG, Slot), 9, Info, 8));
  CHECK(mayAlias(DAG, inferPointerInfo(DAG, build("p")), 1, Info, 1));
  CHECK_FALSE(mayAlias(DAG,
                       inferPointerInfo(DAG, DAG.createStackTemporary(64, 1)),
                       64, Info, 8));
}

TEST_CASE_METHOD(Graph, "states of memory") {
  SDValue Base = build("(load:i32 p)"), Next = build("(load:i32 (add p 4))");
  CHECK(isConsecutiveLoad(DAG, Next, Base, 4, 1));
  CHECK(isConsecutiveLoad(DAG, Base, Next, 4, -1));
  CHECK_FALSE(isConsecutiveLoad(DAG, Next, Base, 2, 2));

  build("(store x q)");
  SDValue Store = DAG.getChain();
  CHECK_FALSE(
      isConsecutiveLoad(DAG, build("(load:i32 (add p 4))"), Base, 4, 1));
  DAG.getNode(ISD::PREFETCH, MVT::Other, build("p"));
  CHECK(reachesChainWithoutSideEffects(DAG, DAG.getChain(), Store));
  CHECK_FALSE(reachesChainWithoutSideEffects(DAG, DAG.getChain(), {}));
}

TEST_CASE_METHOD(Flow, "a sweep drops dead nodes and keeps origins") {
  SDValue Dead = build("(mul x (load:i32 q))"), Live = build("(add x y)");
  finish(Live);
  Sweeper.setRecordOrigins(true);
  sweep(/*Combine=*/false);
  CHECK(Swept.size() == DAG.size() - 2);
  CHECK_FALSE(Sweeper.getReplacement(Dead));
  CHECK(show(Swept, Sweeper.getReplacement(Live)) == "(add x y)");
  CHECK(Sweeper.getOrigin(Sweeper.getReplacement(Live)) == Live);
}

TEST_CASE_METHOD(Flow, "replacing a value") {
  SDValue Old = build("(mul x y)");
  SDValue First = build("(sub (mul x y) z)"), Second = build("(sub x z)");
  build("(store (sub (mul x y) z) q)");
  finish(Second);

  SECTION("makes equal users one") {
    Sweeper.replaceAllUsesWith(Old, build("x"));
    sweep(/*Combine=*/false);
    CHECK(show(Swept) == "(store.i32 (sub x z) q) (store.i32 (sub x z) p)");
    CHECK(Sweeper.getReplacement(First) == Sweeper.getReplacement(Second));
    CHECK(show(Swept, Sweeper.getReplacement(Old)) == "x");
  }
  SECTION("folds its users") {
    Sweeper.replaceAllUsesWith(Old, build("z"));
    sweep(/*Combine=*/false);
    CHECK(show(Swept) == "(store.i32 0 q) (store.i32 (sub x z) p)");
  }
  SECTION("by a younger one that is computed from it") {
    Sweeper.replaceAllUsesWith(Old, build("(abs (or (mul x y) 1))"));
    sweep(/*Combine=*/false);
    CHECK(show(Swept) == "(store.i32 (sub (abs (or (mul x y) 1)) z) q) "
                         "(store.i32 (sub x z) p)");
  }
  SECTION("by one that is replaced in turn") {
    Sweeper.replaceAllUsesWith(First, Second);
    Sweeper.replaceAllUsesWith(Second, build("y"));
    sweep(/*Combine=*/false);
    CHECK(show(Swept) == "(store.i32 y q) (store.i32 y p)");
  }
  SECTION("by a younger load is refused") {
    Sweeper.replaceAllUsesWith(Old, build("(load:i32 r)"));
    Sweeper.sweep(DAG, Swept, {});
    CHECK(
        llvm::StringRef(toString(Swept.takeError())).contains("not available"));
  }
  SECTION("in one node only") {
    Sweeper.updateNodeOperands(First, {build("x"), build("z")});
    sweep(/*Combine=*/false);
    CHECK(Sweeper.getReplacement(First) == Sweeper.getReplacement(Second));
    CHECK_FALSE(Sweeper.getReplacement(Old));
  }
}

TEST_CASE_METHOD(Flow, "a constant branch leaves one straight block") {
  SDValue Cond = build("(seteq x y)");
  DAG.createBrCond(Cond, {createExit("x")}, {createExit("y")});
  Sweeper.replaceAllUsesWith(Cond, build("0:i1"));
  sweep(/*Combine=*/false);
  CHECK(Swept.getNumBlocks() == 1);
  CHECK(show(Swept) == "(store.i32 y p)");
}

TEST_CASE_METHOD(Flow, "dead and unchanging parameters are dropped") {
  BlockId Loop = DAG.createBlock({MVT::i32, MVT::i32, MVT::i32});
  DAG.createBr({Loop, {build("x"), build("y"), build("z")}});
  DAG.setInsertBlock(Loop);
  SDValue Dead = DAG.getParam(Loop, 0), Step = DAG.getParam(Loop, 1);
  SDValue Sum = DAG.getNode(ISD::ADD, MVT::i32, DAG.getParam(Loop, 2), Step);
  DAG.getStore(Sum, build("p"), MemOperand::aligned(1));
  DAG.createBr({Loop, {DAG.getNodeWithImm(ISD::ADD, Dead, 1), Step, Sum}});
  sweep(/*Combine=*/false);
  BlockId NewLoop = getSuccessor(BlockId::Entry, 0);
  CHECK(Swept.getNumParams(NewLoop) == 1);
  CHECK(showStored(NewLoop) == "(add param y)");
}

TEST_CASE_METHOD(Flow, "a block that only a back edge still reaches is kept") {
  BlockId A = DAG.createBlock(), B = DAG.createBlock();
  bool EntersAtA = GENERATE(false, true);
  DAG.setFolding(false);
  DAG.createBrCond(DAG.getConstant(EntersAtA, MVT::i1), {A}, {B});
  DAG.setInsertBlock(A);
  build("(store x p)");
  DAG.createBr({B});
  DAG.setInsertBlock(B);
  build("(store y p)");
  DAG.createBr({A});
  sweep(/*Combine=*/false);
  BlockId First = getSuccessor(BlockId::Entry, 0);
  CHECK(showStored(First) == (EntersAtA ? "x" : "y"));
  CHECK(showStored(getSuccessor(First, 0)) == (EntersAtA ? "y" : "x"));
}

TEST_CASE_METHOD(Flow, "a branch on two conditions becomes two branches") {
  bool IsAnd = GENERATE(false, true);
  SDValue Cond =
      DAG.getNode(IsAnd ? ISD::AND : ISD::OR, MVT::i1, build("(setlt x y)"),
                  build("(seteq (load:i32 q) z)"));
  DAG.createBrCond(Cond, {createExit("x")}, {createExit("y")});
  sweep(/*Combine=*/true);
  BlockId Second = getSuccessor(BlockId::Entry, IsAnd ? 0 : 1);
  CHECK(showCondition(BlockId::Entry) == "(setlt x y)");
  CHECK(showStored(getSuccessor(BlockId::Entry, IsAnd ? 1 : 0)) ==
        (IsAnd ? "y" : "x"));
  CHECK(showCondition(Second) == "(seteq (load:i32 q) z)");
  CHECK(showStored(getSuccessor(Second, 0)) == "x");
  CHECK(showStored(getSuccessor(Second, 1)) == "y");
  Schedule Order;
  Order.compute(Swept);
  CHECK(Swept.getOpcode(Order.nodes(Second).front()) == ISD::LOAD);
}

TEST_CASE_METHOD(Flow, "a load does not sink past a store") {
  SDValue Cond = build("(and (setlt x y) (seteq (load:i32 q) z))");
  build("(store x r)");
  DAG.createBrCond(Cond, {createExit("x")}, {createExit("y")});
  sweep(/*Combine=*/true);
  Schedule Order;
  Order.compute(Swept);
  CHECK(Swept.getOpcode(Order.nodes(getSuccessor(BlockId::Entry, 0)).front()) ==
        ISD::SETCC);
}
