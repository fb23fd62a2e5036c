// Stands before a writer. From the first function that wants the least size, it
// keeps the functions until the module ends, and then makes functions of the
// sequences that they repeat.

#include "Emit/Outline/Editing.h"
#include "Emit/Outline/Speller.h"
#include "dagsel/Emit/FileWriter.h"
#include "dagsel/Machine/DebugNotes.h"
#include "dagsel/Module/Module.h"

#include "llvm/Support/Error.h"

namespace dagsel {
namespace {

class Outliner final : public FileWriter {
public:
  Outliner(Module &M, std::unique_ptr<FileWriter> Next)
      : M(M), Next(std::move(Next)) {}

  llvm::Error addFunction(const MachineFunction &MF,
                          const TargetEmitter &Target) override {
    if (Functions.empty() && !outline::mayOutlineFrom(MF)) [[likely]]
      return Next->addFunction(MF, Target);
    MachineFunction &Copy =
        Functions.emplace_back(std::make_unique<Kept>(Kept{MF, &Target, {}}))
            ->Code;
    if (MF.Debug)
      Copy.Debug = std::make_shared<DebugNotes>(*MF.Debug);
    outline::compactInstrs(Copy);
    return llvm::Error::success();
  }

  llvm::Error finish() override {
    if (!Functions.empty())
      outlineRepeats();
    for (std::unique_ptr<Kept> &Each : std::exchange(Functions, {})) {
      if (llvm::Error Failure = Next->addFunction(Each->Code, *Each->Target))
        return llvm::createStringError("in function '" +
                                       M[Each->Code.Info.Symbol].Name +
                                       "': " + toString(std::move(Failure)));
      Each.reset();
    }
    return Next->finish();
  }

private:
  struct Kept {
    MachineFunction Code;
    const TargetEmitter *Target;
    std::vector<outline::Sequence> Moved;
  };

  SymbolId addName() {
    std::string Name;
    do
      Name = "outlined." + std::to_string(NumNames++);
    while (M.findSymbol(Name) != SymbolId::None);
    Symbol New;
    New.Name = Name;
    New.Link = Linkage::Internal;
    New.IsDefined = New.IsDSOLocal = true;
    return M.addSymbol(New);
  }

  void outlineRepeats() {
    outline::Speller Letters;
    // By letter: its function, and its position there.
    std::vector<std::pair<Kept *, uint32_t>> Origins;
    for (const std::unique_ptr<Kept> &Each : Functions) {
      if (!outline::mayOutlineFrom(Each->Code))
        continue;
      Letters.spell(Each->Code, *Each->Target);
      for (const MachineBlock &Block : Each->Code.Blocks)
        for (uint32_t No = 0; No <= Block.NumInstrs; ++No)
          Origins.emplace_back(Each.get(), Block.FirstInstr + No);
    }

    for (const outline::Repeat &Found : outline::findRepeats(Letters.Text)) {
      SymbolId Name = addName();
      for (uint32_t Start : Found.Starts) {
        auto [Owner, First] = Origins[Start];
        Owner->Moved.push_back({First, First + Found.Length, Name});
      }
      const Kept &Model = *Origins[Found.Starts.back()].first;
      Functions.push_back(std::make_unique<Kept>(Kept{
          makeFunction(Model.Code, Model.Moved.back()), Model.Target, {}}));
    }
    for (const std::unique_ptr<Kept> &Each : Functions)
      if (!Each->Moved.empty()) {
        std::ranges::sort(Each->Moved, {}, &outline::Sequence::First);
        replaceByCalls(Each->Code, Each->Moved);
      }
  }

  Module &M;
  std::unique_ptr<FileWriter> Next;
  std::vector<std::unique_ptr<Kept>> Functions;
  unsigned NumNames = 0;
};

} // namespace

std::unique_ptr<FileWriter> createOutliner(Module &M,
                                           std::unique_ptr<FileWriter> Next) {
  return std::make_unique<Outliner>(M, std::move(Next));
}

} // namespace dagsel
