// The listing that lets a viewer follow an instruction into the graph.

#include "LLVMImport/FunctionImporter.h"
#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/SelectionDAG/FoldObserver.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Support/Path.h"

namespace dagsel {

/// LLVM walks the whole module to print any part of it, so the module is
/// printed once, and cut up.
class FunctionImporter::ModuleText : llvm::AssemblyAnnotationWriter {
public:
  explicit ModuleText(const llvm::Module &IR) : Slots(&IR, false) {
    IR.print(Stream, this);
  }

  std::string get(const llvm::Instruction &I) const {
    auto [Start, End] = Ranges.lookup(&I);
    llvm::SmallVector<llvm::StringRef> Words;
    SplitString(llvm::StringRef(Text).slice(Start, End).split(", !").first,
                Words);
    return join(Words, " ");
  }

  llvm::ModuleSlotTracker Slots;

private:
  void emitInstructionAnnot(const llvm::Instruction *I,
                            llvm::formatted_raw_ostream &OS) override {
    OS.flush();
    Ranges[I].first = Text.size();
  }
  void printInfoComment(const llvm::Value &V,
                        llvm::formatted_raw_ostream &OS) override {
    OS.flush();
    Ranges[&V].second = Text.size();
  }

  std::string Text;
  llvm::raw_string_ostream Stream{Text};
  llvm::DenseMap<const llvm::Value *, std::pair<size_t, size_t>> Ranges;
};

namespace {

/// Each instruction that has been begun, with the size of the graph before it.
using StepList = std::vector<std::pair<const llvm::Instruction *, uint32_t>>;

/// Stands before the observer of a graph, and notes when each fold came.
class FoldClock final : public FoldObserver {
public:
  FoldClock(SelectionDAG &DAG, const StepList &Steps)
      : Graph(DAG), Next(DAG.getObserver()), Steps(Steps) {
    Graph.setObserver(Next ? this : nullptr);
  }
  FoldClock(const FoldClock &) = delete;
  ~FoldClock() override { Graph.setObserver(Next); }

  std::vector<const llvm::Instruction *> Subjects;

private:
  void folded(const SelectionDAG &DAG, const FoldRule &Rule,
              const NodeDesc &Request, ValuePair Result) override {
    Subjects.push_back(Steps.empty() ? nullptr : Steps.back().first);
    Next->folded(DAG, Rule, Request, Result);
  }
  void shared(const SelectionDAG &DAG, SDValue Existing) override {
    Next->shared(DAG, Existing);
  }

  SelectionDAG &Graph;
  FoldObserver *Next;
  const StepList &Steps;
};

IRListing::Value::Kind classifyForListing(const llvm::Value &V) {
  if (llvm::isa<llvm::Argument, llvm::PHINode>(V))
    return IRListing::Value::Parameter;
  if (llvm::isa<llvm::BranchInst>(V))
    return IRListing::Value::Jump;
  return llvm::cast<llvm::Instruction>(V).isTerminator()
             ? IRListing::Value::Terminator
             : IRListing::Value::Plain;
}

} // namespace

llvm::Expected<IRListing> FunctionImporter::buildAndList(SymbolId Function,
                                                         SelectionDAG &Graph) {
  StepList Taken;
  FoldClock Clock(Graph, Taken);
  Steps = &Taken;
  llvm::Error Failure = build(Function, Graph);
  Steps = nullptr;
  if (Failure)
    return Failure;
  if (Symbols.getThunkCallee(Function) != SymbolId::None)
    return IRListing();

  const llvm::Function &F = Symbols.getFunction(Function);
  if (!Printed)
    Printed = std::make_shared<ModuleText>(*F.getParent());
  llvm::ModuleSlotTracker &Slots = Printed->Slots;
  Slots.incorporateFunction(F);
  auto Spell = [&](const llvm::Value &V, bool WithType = false) {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    if (WithType) {
      V.getType()->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
      OS << ' ';
    }
    if (!V.getType()->isVoidTy())
      V.printAsOperand(OS, /*PrintType=*/false, Slots);
    return Text;
  };

  IRListing Listing;
  llvm::DenseMap<const llvm::Value *, uint32_t> Positions;
  auto Add = [&](const llvm::Value &V, std::string Text) {
    Positions[&V] = Listing.Values.size();
    Listing.Values.push_back({classifyForListing(V),
                              llvm::isa<llvm::Argument>(V), Spell(V),
                              std::move(Text)});
    if (!V.getType()->isVoidTy() && Mapped.lookUp(&V))
      appendValue(&V, Listing.Values.back().Results);
  };
  llvm::raw_string_ostream Header(Listing.Header);
  F.getReturnType()->print(Header << "define ", false, /*NoDetails=*/true);
  Header << ' ' << Spell(F);
  Listing.NumArguments = F.arg_size();
  for (const llvm::Argument &Arg : F.args())
    Add(Arg, Spell(Arg, /*WithType=*/true));
  for (const llvm::BasicBlock &Block : F) {
    std::string Label = Spell(Block).substr(1);
    Listing.Blocks.push_back({Label,
                              Block.hasName() ? Block.getName().str() : Label,
                              getState(Block).Id, Block.size()});
    for (const llvm::Instruction &I : Block) {
      Add(I, Printed->get(I));
      if (const llvm::DILocation *At = I.getDebugLoc()) {
        llvm::SmallString<128> Path(
            At->getFilename().starts_with("/") ? "" : At->getDirectory());
        llvm::sys::path::append(Path, At->getFilename());
        Listing.Values.back().Path = Path.str();
        Listing.Values.back().Line = At->getLine();
      }
    }
  }

  for (size_t I = 0; I != Taken.size(); ++I) {
    IRListing::Value &Entry = Listing.Values[Positions[Taken[I].first]];
    Entry.WasBuilt = true;
    uint32_t End = I + 1 == Taken.size() ? Graph.size() : Taken[I + 1].second;
    for (SDValue V{Taken[I].second}; V.Id != End; ++V.Id)
      if (Graph.getOpcode(V) != ISD::BlockParam)
        Entry.Nodes.push_back(V);
    for (const llvm::Value *Op : Taken[I].first->operand_values())
      if (auto Found = Positions.find(Op); Found != Positions.end())
        Entry.Operands.push_back(Found->second);
  }
  for (const llvm::Instruction *I : Clock.Subjects)
    Listing.FoldSubjects.push_back(I ? Positions[I] : ~0U);
  return Listing;
}

} // namespace dagsel
