// The unfolded graph says what is required: the evaluator tracks which bits of
// its results are undefined. Any other form of the function must give the
// remaining bits, however its own undefined values are chosen.

#include "Case.h"

#include "dagsel/DAGText/Printer.h"
#include "dagsel/Optimize/Optimizer.h"
#include "dagsel/SelectionDAG/Rewriter.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel::test {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;

Case::Case(Module &M, DataLayout Data, SymbolId Name, Recipe What)
    : What(What), Source(M, Data), Folded(M, Data), Swept(M, Data) {
  constexpr unsigned RunsPerFunction = 6;
  Source.setFolding(false);
  Layout = build(Source, Name, Called);
  Random Dice(What.Seed);
  for (unsigned I = 0; I != RunsPerFunction; ++I) {
    std::vector<uint8_t> Contents = Layout.makeContents(Dice, Data.IsBigEndian);
    if (auto After = expectedToOptional(run(Source, Contents, {})))
      Runs.emplace_back(Contents, std::move(*After));
  }
}

BufferLayout Case::build(SelectionDAG &DAG, SymbolId Name,
                         Helpers &Into) const {
  return What.IsProgram ? buildRandomProgram(DAG, Name, What.Seed, Into)
                        : buildRandomFunction(DAG, Name, What);
}

Error Case::optimize() {
  FunctionOptimizer Optimizer(Folded.getModule());
  for (auto &[Name, Helper] : Optimized) {
    Optimizer.run(Helper);
    if (Error Invalid = verifyFunction(Helper))
      return Invalid;
  }
  Optimizer.run(Folded);
  return Error::success();
}

Expected<const SelectionDAG &> Case::transform(Property P,
                                               const TargetLowering &Target) {
  SelectionDAG *Result = &Swept;
  Rewriter Sweeper;
  build(Folded, Source.Info.Symbol, Optimized);
  bool Optimizes = P == Property::Optimize || P == Property::OptimizeProgram;
  if (Error Invalid = Optimizes ? optimize() : Error::success())
    return Invalid;
  bool Legalizes = P == Property::Legalize || P == Property::LegalizeAndCombine;
  if (P == Property::Fold || Optimizes)
    Result = &Folded;
  else if (P == Property::Legalize)
    Sweeper.sweep(Source, Swept, {&Target, false});
  else if (Legalizes)
    Result = &Sweeper.legalize(Folded, Swept, Target, true);
  else
    Sweeper.sweep(Folded, Swept, {nullptr, true});

  if (Error Refusal = Result->takeError())
    return Refusal;
  if (Error Invalid = verifyFunction(*Result, Legalizes ? &Target : nullptr))
    return Invalid;
  return *Result;
}

Expected<Case::Results> Case::run(const SelectionDAG &DAG,
                                  ArrayRef<uint8_t> Contents,
                                  EvaluatorOptions Options) const {
  Options.FindBody = [&](SymbolId Name) -> Expected<const SelectionDAG *> {
    const Helpers &Bodies = &DAG == &Source ? Called : Optimized;
    return Bodies.contains(Name) ? &Bodies.at(Name) : nullptr;
  };
  Evaluator Machine(DAG.getModule(), DAG.getDataLayout(), std::move(Options));
  uint64_t Buffer = cantFail(Machine.allocate(Contents));
  MVT Pointer = DAG.getPointerType();
  RuntimeValue Address{Pointer,
                       {Lane::defined({Pointer.getSizeInBits(), Buffer})}};
  if (Error Failure = Machine.run(DAG, Address).takeError())
    return Failure;
  Results After;
  for (uint32_t Offset = 0; Offset != Layout.Size; ++Offset)
    After.push_back(cantFail(Machine.load(Buffer + Offset, MVT::i8)).Lanes[0]);
  return After;
}

Verdict Case::isRefinedBy(const SelectionDAG &DAG) const {
  for (auto [Choice, Run] : llvm::enumerate(Runs)) {
    const auto &[Contents, Wanted] = Run;
    Expected<Results> Got = run(DAG, Contents, {.ChoiceSeed = Choice});
    std::string Problem;
    if (!Got && !Got.errorIsA<UndefinedBehavior>()) {
      consumeError(Got.takeError());
      return {};
    }
    if (!Got)
      Problem = toString(Got.takeError());
    for (size_t At = 0; Problem.empty() && At != Layout.Size; ++At)
      if (!Wanted[At].isRefinedBy((*Got)[At]))
        Problem = "byte " + llvm::utostr(At) + " is " +
                  RuntimeValue{MVT::i8, {(*Got)[At]}}.str() + ", not " +
                  RuntimeValue{MVT::i8, {Wanted[At]}}.str();
    if (!Problem.empty())
      return {true, Problem + "\n" + printGraph(Source) +
                        getValues(Source, Contents, {}) + printGraph(DAG) +
                        getValues(DAG, Contents, Choice)};
  }
  return {!Runs.empty()};
}

std::string Case::getValues(const SelectionDAG &DAG, ArrayRef<uint8_t> Contents,
                            std::optional<uint64_t> Choice) const {
  std::string Text = "; ";
  auto Note = [&](SDValue V, const RuntimeValue &Value) {
    Text += "t" + llvm::utostr(V.Id) + "=" + Value.str() + " ";
  };
  consumeError(
      run(DAG, Contents, {.ChoiceSeed = Choice, .Watch = Note}).takeError());
  return Text + "\n";
}

std::string printGraph(const SelectionDAG &DAG, const TextOptions &Options) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  TextWriter(OS, DAG, Options).writeFunction();
  return Text;
}

SymbolId addSymbol(Module &M, Symbol::Kind Role, llvm::StringRef Name) {
  return M.addSymbol(
      {.Name = Name,
       .Section = {},
       .Comdat = {},
       .Role = Role,
       .Link = Name.empty() ? Linkage::Private : Linkage::External,
       .Log2Align = 3,
       .IsDefined = true,
       .IsDSOLocal = true});
}

} // namespace dagsel::test
