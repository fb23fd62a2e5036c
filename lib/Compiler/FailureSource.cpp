// The pipeline keeps no origins, as they cost time. After a failure the
// function is compiled once more, with them.

#include "dagsel/Compiler/FailureSource.h"

#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/SelectionDAG/FoldObserver.h"
#include "dagsel/SelectionDAG/Rewriter.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {
namespace {

/// Knows, for each node of the latest graph, the fold that made it.
class MakerTracker final : public FoldObserver {
public:
  /// By id. It may end early.
  std::vector<const FoldRule *> Makers;

private:
  /// The nodes of a result that are younger than the request are the fold's,
  /// unless a fold within it has made them.
  void folded(const SelectionDAG &DAG, const FoldRule &Rule,
              const NodeDesc &Request, ValuePair Result) override {
    enter(DAG);
    uint32_t FirstNew = NumSettled;
    for (SDValue Op : Request.Ops)
      FirstNew = std::max(FirstNew, Op.Id + 1);
    std::vector<SDValue> Open{Result.First, Result.Second};
    while (!Open.empty()) {
      SDValue V = Open.back();
      Open.pop_back();
      if (V.Id >= FirstNew && !Makers[V.Id]) {
        Makers[V.Id] = &Rule;
        llvm::append_range(Open, DAG.operands(V));
      }
    }
  }
  void shared(const SelectionDAG &, SDValue) override {}
  /// The copy of a node, or what it is lowered to, has the same maker.
  void copied(const SelectionDAG &DAG, SDValue Old) override {
    enter(DAG);
    for (; NumSettled != DAG.size(); ++NumSettled)
      if (!Makers[NumSettled] && Old.Id < SourceMakers.size() &&
          DAG[{NumSettled}].Block != BlockId::None)
        Makers[NumSettled] = SourceMakers[Old.Id];
  }
  void enter(const SelectionDAG &DAG) {
    if (Filling != &DAG) {
      Filling = &DAG;
      SourceMakers = std::exchange(Makers, {});
      NumSettled = 1;
    }
    Makers.resize(DAG.size());
  }

  const SelectionDAG *Filling = nullptr;
  std::vector<const FoldRule *> SourceMakers;
  /// The nodes below it came of earlier nodes of the source.
  uint32_t NumSettled = 1;
};

class UnmatchedNodeFinder final : public StageObserver {
public:
  /// No value if there is none.
  SDValue getUnmatched() const {
    for (const SelectedRoot &Each : Trace.Roots)
      if (!Each.getMatch())
        return Each.Root;
    return {};
  }
  /// A node of the built graph, or no value.
  SDValue getOrigin(SDValue V) const { return Sweep ? Sweep->getOrigin(V) : V; }
  SDValue getReplacement(SDValue Built) const {
    return Sweep ? Sweep->getReplacement(Built) : Built;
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
  // At -O3, the source is the optimizer.
  Options.OptLevel = std::min(Options.OptLevel, 2U);
  auto Again = cantFail(Compiler::create(M, Options, llvm::nulls()));
  MakerTracker Folds;
  Again->getDAG().setObserver(&Folds);
  consumeError(Source.buildFunction(Function, Again->getDAG()));
  std::vector<const FoldRule *> BuiltMakers = Folds.Makers;
  consumeError(Again->compileFunction());
  Again->getDAG().setObserver(nullptr);

  SDValue Unmatched = Finder.getUnmatched();
  const FoldRule *Maker =
      Unmatched.Id < Folds.Makers.size() ? Folds.Makers[Unmatched.Id] : nullptr;
  // A constant or an address is copied along with its user.
  for (uint32_t Id = 0; !Maker && Unmatched && Id != BuiltMakers.size(); ++Id)
    if (Finder.getReplacement({Id}) == Unmatched)
      Maker = BuiltMakers[Id];
  if (Maker)
    Message += std::string("\n  it was made by the fold ") + Maker->Name +
               " (" + Maker->Location + ")";
  if (SDValue Origin = Finder.getOrigin(Unmatched))
    if (std::string Text =
            Source.findSourceText(Function, Again->getDAG(), Origin);
        !Text.empty())
      Message += "\n  it came from: " + Text;
  return llvm::createStringError(Message);
}

} // namespace dagsel
