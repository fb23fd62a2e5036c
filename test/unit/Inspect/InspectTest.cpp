// What no input file can reach: graphs that are unfinished, and settings of
// the evaluator.

#include "Catch.h"

#include "dagsel/DAGText/Printer.h"
#include "dagsel/Evaluate/Evaluator.h"
#include "dagsel/Module/Module.h"
#include "dagsel/View/ViewGraph.h"

#include <set>

using namespace dagsel;

namespace {

struct EmptyFunction {
  EmptyFunction() {
    DAG.setFolding(false);
    DAG.beginFunction(M.getOrDeclareFunction("f"),
                      {.Params = Byte, .Results = Word});
  }

  ArgInfo Byte{MVT::i8}, Word{MVT::i16};
  Module M;
  SelectionDAG DAG{M, {}};
};

} // namespace

TEST_CASE_METHOD(EmptyFunction,
                 "An unfinished graph is drawn, but not verified") {
  DAG.getNodeWithImm(ISD::ROTL, DAG.getParam(BlockId::Entry, 0), 3);
  std::string Dot;
  llvm::raw_string_ostream OS(Dot);
  writeGraph(OS, DAG);
  CHECK(llvm::StringRef(Dot).contains("<b>rotl</b>"));
  CHECK(toString(verifyFunction(DAG)) ==
        "in function 'f': invalid graph: block bb0 has no terminator");
}

TEST_CASE_METHOD(EmptyFunction, "An endless loop ends at the limit of steps") {
  BlockId Loop = DAG.createBlock();
  DAG.createBr({Loop});
  DAG.setInsertBlock(Loop);
  DAG.createBr({Loop});
  Evaluator Machine(M, {}, {.MaxSteps = 100});
  llvm::Error Failure =
      Machine.run(DAG, RuntimeValue{MVT::i8, {Lane::undefined(8)}}).takeError();
  CHECK_FALSE(Failure.isA<UndefinedBehavior>());
  std::string Message = toString(std::move(Failure));
  CHECK(Message.ends_with("limit of 100 steps"));
}

TEST_CASE_METHOD(EmptyFunction,
                 "A seed chooses the undefined bits, and no others") {
  DAG.createRet(
      DAG.getAnyExtOrTrunc(DAG.getParam(BlockId::Entry, 0), MVT::i16));
  RuntimeValue Argument{MVT::i8, {Lane::defined(llvm::APInt(8, 42))}};
  Lane Required = cantFail(Evaluator(M, {}).run(DAG, Argument))[0].Lanes[0];
  std::set<uint64_t> Seen;
  for (uint64_t Seed = 0; Seed != 20; ++Seed) {
    Lane Chosen =
        cantFail(Evaluator(M, {}, {.ChoiceSeed = Seed}).run(DAG, Argument))[0]
            .Lanes[0];
    CHECK(Required.isRefinedBy(Chosen));
    CHECK_FALSE(Chosen.isRefinedBy(Required));
    CHECK_FALSE(Required.isRefinedBy(Lane::defined(Chosen.Bits ^ 1)));
    Seen.insert(Chosen.Bits.getZExtValue());
  }
  CHECK(Seen.size() > 3);
}
