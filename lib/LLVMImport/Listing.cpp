// The listing that lets a viewer follow an instruction into the graph.

#include "LLVMImport/FunctionImporter.h"
#include "dagsel/LLVMImport/IRListing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/FormattedStream.h"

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

llvm::Expected<IRListing> FunctionImporter::buildAndList(SymbolId Function,
                                                         SelectionDAG &Graph) {
  std::vector<std::pair<const llvm::Instruction *, uint32_t>> Taken;
  Steps = &Taken;
  llvm::Error Failure = build(Function, Graph);
  Steps = nullptr;
  if (Failure)
    return Failure;
  if (Symbols.getThunkCallee(Function) != SymbolId::None)
    return IRListing();

  llvm::DenseMap<const llvm::Value *, std::vector<SDValue>> NodesOf;
  for (size_t I = 0; I != Taken.size(); ++I) {
    uint32_t End = I + 1 == Taken.size() ? Graph.size() : Taken[I + 1].second;
    for (SDValue V{Taken[I].second}; V.Id != End; ++V.Id)
      if (Graph.getOpcode(V) != ISD::BlockParam)
        NodesOf[Taken[I].first].push_back(V);
  }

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
  auto Describe = [&](const llvm::Value &V, std::string Text) {
    IRListing::Value Entry{Spell(V), std::move(Text), NodesOf.lookup(&V)};
    if (!V.getType()->isVoidTy() && Mapped.lookUp(&V))
      appendValue(&V, Entry.Nodes);
    return Entry;
  };

  IRListing Listing;
  llvm::raw_string_ostream Header(Listing.Header);
  F.getReturnType()->print(Header << "define ", false, /*NoDetails=*/true);
  Header << ' ' << Spell(F);
  for (const llvm::Argument &Arg : F.args())
    Listing.Arguments.push_back(Describe(Arg, Spell(Arg, /*WithType=*/true)));
  for (const llvm::BasicBlock &Block : F) {
    Listing.Blocks.push_back({Spell(Block).substr(1)});
    for (const llvm::Instruction &I : Block)
      Listing.Blocks.back().Instructions.push_back(
          Describe(I, Printed->get(I)));
  }
  return Listing;
}

} // namespace dagsel
