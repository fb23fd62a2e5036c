// The pipeline keeps no origins, as they cost time. After a failure the
// function is compiled once more, with them.

#include "dagsel/Compiler/FailureSource.h"

#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/SelectionDAG/Rewriter.h"

namespace dagsel {
namespace {

class UnmatchedNodeFinder final : public StageObserver {
public:
  /// A node of the built graph, or no value.
  SDValue getOrigin() const {
    for (const SelectedRoot &Each : Trace.Roots)
      if (!Each.getMatch())
        return Sweep ? Sweep->getOrigin(Each.Root) : Each.Root;
    return {};
  }

private:
  bool wantsStage(Stage S) const override { return S == Stage::Selected; }
  void observeSweep(Stage, const Rewriter &Last,
                    const SelectionDAG &) override {
    Sweep = &Last;
  }
  SelectionTrace *getSelectionTrace() override { return &Trace; }

  const Rewriter *Sweep = nullptr;
  SelectionTrace Trace;
};

} // namespace

llvm::Error addFailureSource(llvm::Error Failure, ModuleSource &Source,
                             Module &M, SymbolId Function,
                             CompilerOptions Options) {
  std::string Message = toString(std::move(Failure));
  // A trace is slow, and a refusal must be quick.
  if (!llvm::StringRef(Message).contains("cannot select"))
    return llvm::createStringError(Message);

  UnmatchedNodeFinder Finder;
  Options.Observer = &Finder;
  Options.Output = FileType::None;
  Options.Times = nullptr;
  auto Again = cantFail(Compiler::create(M, Options, llvm::nulls()));
  consumeError(Source.buildFunction(Function, Again->getDAG()));
  consumeError(Again->compileFunction());
  if (SDValue Origin = Finder.getOrigin())
    if (std::string Text =
            Source.findSourceText(Function, Again->getDAG(), Origin);
        !Text.empty())
      Message += "\n  it came from: " + Text;
  return llvm::createStringError(Message);
}

} // namespace dagsel
