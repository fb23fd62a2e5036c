// Runs a function in the reference evaluator.

#include "Commands.h"

#include "dagsel/DAGText/TokenStream.h"
#include "dagsel/Evaluate/Evaluator.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace dagsel::dump {
namespace {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// Builds each function when it is first called.
class Bodies {
public:
  explicit Bodies(view::Recorder &Input) : Input(Input) {}

  Expected<const SelectionDAG *> find(SymbolId Id) {
    if (auto Found = Built.find(Id); Found != Built.end())
      return &Found->second;
    if (!llvm::is_contained(Input.getSource().functions(), Id))
      return nullptr;
    const SelectionDAG &Model = Input.getCompiler().getDAG();
    SelectionDAG &DAG =
        Built.try_emplace(Id, Input.getModule(), Model.getDataLayout())
            .first->second;
    DAG.setTarget(Model.getTarget());
    DAG.setFolding(Model.isFolding());
    if (Error Failure = Input.getSource().buildFunction(Id, DAG))
      return Failure;
    return &DAG;
  }

private:
  view::Recorder &Input;
  std::map<SymbolId, SelectionDAG> Built;
};

/// A number, `undef`, `@symbol`, or for a vector `<lane, ...>`.
Expected<RuntimeValue> readArgument(TokenStream &Tokens, MVT VT,
                                    const Module &M, Evaluator &Machine) {
  RuntimeValue Value{VT};
  unsigned Width = VT.getScalarSizeInBits();
  Token Start = Tokens.peek();
  if (Start.Is == Token::Symbol && VT.isScalarInteger()) {
    SymbolId Id = M.findSymbol(Tokens.unquote(Tokens.take()));
    if (Id == SymbolId::None)
      Tokens.fail(Start, "the input has no symbol '" + Start.Text + "'");
    Expected<uint64_t> Address = Machine.getAddress(Id);
    if (!Address)
      return Address.takeError();
    Value.Lanes = {Lane::defined(llvm::APInt(64, *Address).zextOrTrunc(Width))};
    return Value;
  }
  auto ReadLane = [&] {
    Value.Lanes.push_back(
        Tokens.accept("undef")
            ? Lane::undefined(Width)
            : Lane::defined(Tokens.readLiteral(VT.getScalarType())));
  };
  if (VT.isVector()) {
    Tokens.expect("<");
    Tokens.readList(">", ReadLane);
  } else {
    ReadLane();
  }
  if (Value.Lanes.size() != VT.getNumLanes())
    Tokens.fail(Start, VT.getName() + " has " + llvm::Twine(VT.getNumLanes()) +
                           " lanes");
  return Value;
}

} // namespace

Error evaluate(const Request &R, StringRef Arguments, llvm::raw_ostream &OS) {
  if (Error Failure = requireOneFunction(R, "--eval"))
    return Failure;
  if (R.Stages != std::vector{view::Built})
    return llvm::createStringError(
        "--eval runs the graph as it is read; for a later stage, write that "
        "to a .dag file first");
  Bodies Functions(R.Input);
  Expected<const SelectionDAG *> Body = Functions.find(R.Functions[0]);
  if (!Body)
    return Body.takeError();
  const SelectionDAG &DAG = **Body;
  Evaluator Machine(
      DAG.getModule(), DAG.getDataLayout(),
      {.FindBody = [&](SymbolId Id) { return Functions.find(Id); }});

  std::vector<std::string> Types;
  for (uint32_t I = 0; I != DAG.getNumParams(BlockId::Entry); ++I)
    Types.push_back(DAG.getType(DAG.getParam(BlockId::Entry, I)).getName());
  std::string Usage = "the function takes (" + llvm::join(Types, ", ") + ")";
  TokenStream Tokens({Arguments, "--eval"});
  std::vector<RuntimeValue> Values;
  for (uint32_t I = 0; I != Types.size(); ++I) {
    if (Tokens.atEnd() || (I != 0 && !Tokens.accept(",")))
      Tokens.fail(Tokens.peek(), Usage);
    if (Error Failure =
            readArgument(Tokens, DAG.getType(DAG.getParam(BlockId::Entry, I)),
                         DAG.getModule(), Machine)
                .moveInto(Values.emplace_back()))
      return Failure;
  }
  if (!Tokens.atEnd())
    Tokens.fail(Tokens.peek(), Usage);
  if (Error Failure = Tokens.takeError())
    return Failure;

  Expected<std::vector<RuntimeValue>> Results = Machine.run(DAG, Values);
  if (!Results)
    return Results.takeError();
  for (const RuntimeValue &Each : *Results)
    OS << Each.VT.getName() << ' ' << Each.str() << '\n';
  return Error::success();
}

} // namespace dagsel::dump
