// Tables about the functions of the input, and about the target.

#include "Commands.h"

#include "dagsel/DAGText/NearestNames.h"
#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/Target/Subtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"

namespace dagsel::dump {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

constexpr unsigned ColumnWidth = 10;

Error list(const Request &R, llvm::raw_ostream &OS) {
  OS << llvm::right_justify("blocks", ColumnWidth);
  for (view::Kind K : R.Stages)
    OS << llvm::right_justify(view::KindNames[K], ColumnWidth);
  OS << "  function\n";
  for (SymbolId Id : R.Functions) {
    Expected<view::Function> F = R.Input.record(Id, R.Stages, false);
    if (!F)
      return F.takeError();
    OS << llvm::format_decimal(F->Stages[R.Stages[0]]->Blocks.size(),
                               ColumnWidth);
    for (view::Kind K : R.Stages)
      OS << llvm::format_decimal(F->Stages[K]->getSize(), ColumnWidth);
    OS << "  ";
    for (char C : F->Name)
      OS << (llvm::isASCII(C) && !llvm::isPrint(C) ? '?' : C);
    OS << '\n';
  }
  return Error::success();
}

namespace {

class Tally {
public:
  void add(const llvm::Twine &Name) { ++Counts[Name.str()]; }

  /// The total, and then the rows from the most frequent down.
  void print(llvm::raw_ostream &OS, const llvm::Twine &Title) const {
    std::vector<std::pair<int64_t, StringRef>> Rows;
    int64_t Total = 0;
    for (const auto &[Name, Count] : Counts) {
      Rows.emplace_back(-Count, Name);
      Total += Count;
    }
    std::ranges::sort(Rows);
    OS << Title << ": " << Total << '\n';
    for (auto [Negated, Name] : Rows)
      OS << llvm::format_decimal(-Negated, ColumnWidth) << "  " << Name << '\n';
  }

private:
  llvm::StringMap<int64_t> Counts;
};

struct Statistics {
  void add(const view::Function &F, view::Kind K);

  Tally Nodes, Shared, Folds, Patterns;
  size_t NumRoots = 0, NumFastRoots = 0;
};

void Statistics::add(const view::Function &F, view::Kind K) {
  const view::View &V = *F.Stages[K];
  if (isGraph(K))
    for (const view::Box &Each : V.Boxes)
      Nodes.add(StringRef(Each.Operation).split('<').first);
  else
    for (const view::Item &Each : V.Items) {
      StringRef Text = V.getText(Each);
      if (Each.Is == view::Item::Operation)
        Nodes.add((Text.contains(" = ") ? Text.split(" = ").second : Text)
                      .split(' ')
                      .first);
    }
  for (const std::string &Opcode : V.SharedOpcodes)
    Shared.add(Opcode);
  for (const view::Fold &Each : V.Folds)
    Folds.add(Each.getTitle());
  NumRoots += V.Groups.size();
  NumFastRoots +=
      std::ranges::count(V.Groups, true, &view::Group::IsFromFastTable);
  for (const view::Group &Each : V.Groups)
    Patterns.add(Each.Name + " (" + Each.Location + ")");
}

} // namespace

Error countNodes(const Request &R, llvm::raw_ostream &OS) {
  std::vector<Statistics> ByStage(R.Stages.size());
  R.Input.traceFolds();
  for (SymbolId Id : R.Functions) {
    Expected<view::Function> F = R.Input.record(Id, R.Stages, true);
    if (!F)
      return F.takeError();
    for (auto [K, Counted] : llvm::zip(R.Stages, ByStage))
      Counted.add(*F, K);
  }
  OS << "functions: " << R.Functions.size() << '\n';
  for (auto [K, Counted] : llvm::zip(R.Stages, ByStage)) {
    StringRef Name = view::KindNames[K];
    Counted.Nodes.print(OS << '\n',
                        Name + (isGraph(K) ? " nodes" : " instructions"));
    if (isGraph(K)) {
      Counted.Shared.print(OS, Name + " CSE hits");
      Counted.Folds.print(OS, Name + " folds");
    }
    if (K == view::Selected)
      Counted.Patterns.print(OS, Name + " patterns");
    if (Counted.NumFastRoots != 0)
      OS << llvm::format("selected by the fast table: %.1f%%\n",
                         100.0 * Counted.NumFastRoots / Counted.NumRoots);
  }
  return Error::success();
}

Error describeTarget(const CompilerOptions &Options,
                     std::optional<StringRef> Instruction,
                     llvm::raw_ostream &OS) {
  Module Empty;
  auto Made = Compiler::create(Empty, Options, llvm::nulls());
  if (!Made)
    return Made.takeError();
  const Subtarget &Target = (*Made)->getSubtarget();
  if (!Instruction) {
    printMatcherTable(OS, Target.getSelector(), Target.getLowering());
    return Error::success();
  }
  std::vector<StringRef> Known;
  for (const InstrDesc &Each : Target.getSelector().Machine->Instrs)
    Known.emplace_back(Each.Name);
  auto Found = llvm::find(Known, *Instruction);
  if (Found == Known.end())
    return llvm::createStringError("the target has no instruction '" +
                                   *Instruction + "'" +
                                   suggestNames(*Instruction, Known));
  printInstrDescription(OS, Target.getSelector(), Found - Known.begin());
  return Error::success();
}

} // namespace dagsel::dump
