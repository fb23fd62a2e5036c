// The account of a function, or of one node: the folds that led to it, the
// patterns that were tried on it, and what the allocator added.

#include "Commands.h"

#include "dagsel/View/Filter.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::dump {
namespace {

using llvm::Error;
using llvm::Expected;

class Explainer {
public:
  Explainer(const view::Function &F, llvm::raw_ostream &OS) : F(F), OS(OS) {}

  /// Leaves out what neither led to the node nor came of it.
  Error keepOnly(view::Kind Stage, llvm::StringRef Name) {
    Expected<view::ItemSets> Found = findValue(F, Stage, Name);
    if (Found)
      Kept = std::move(*Found);
    return Found.takeError();
  }
  void writeFolds(view::Kind Stage);
  void writeObstacles(llvm::StringRef Fold);
  void writePatterns();
  void writeAllocation();
  void writeFates();

private:
  bool isKept(view::Kind Stage, uint32_t Item) const {
    return !Kept || (Item != view::None && (*Kept)[Stage][Item]);
  }
  bool isKept(view::Kind Stage, const view::Fold &Each) const {
    view::Kind Source = F.getFoldedStage(Stage);
    return isKept(Source, Each.Subject) ||
           llvm::any_of(Each.Removed,
                        [&](uint32_t Gone) { return isKept(Source, Gone); });
  }

  const view::Function &F;
  llvm::raw_ostream &OS;
  std::optional<view::ItemSets> Kept;
};

void Explainer::writeFolds(view::Kind Stage) {
  const view::View &Source = *F.Stages[F.getFoldedStage(Stage)];
  OS << "folds on the way to stage " << view::KindNames[Stage] << ":\n";
  std::optional<uint32_t> Last;
  for (const view::Fold &Each : F.Stages[Stage]->Folds) {
    if (!isKept(Stage, Each))
      continue;
    bool HasHeading = Source.Stage != Stage && Each.Subject != view::None;
    if (std::exchange(Last, Each.Subject) != Each.Subject && HasHeading)
      OS << "  from " << Source.getText(Source.Items[Each.Subject]) << '\n';
    OS.indent(HasHeading ? 4 : 2) << Each.getTitle() << ": " << Each.Before
                                  << " -> " << Each.After << '\n';
  }
  if (!Last)
    OS << "  none\n";
}

void Explainer::writeObstacles(llvm::StringRef Fold) {
  OS << "why not " << Fold << ":\n";
  std::vector<const view::View *> Graphs;
  for (const std::optional<view::View> &V : F.Stages)
    if (V && isGraph(V->Stage))
      Graphs.push_back(&*V);
  for (const view::View *V : Graphs)
    for (const view::Fold &Each : V->Folds)
      if (Each.Name == Fold && isKept(V->Stage, Each)) {
        OS << "  it did fire, on the way to stage " << view::KindNames[V->Stage]
           << '\n';
        return;
      }
  for (const view::View *V : Graphs) {
    for (const view::Fold &Each : V->Folds)
      if (isKept(V->Stage, Each))
        OS << "  " << Each.Name << " took " << Each.Before << '\n';
    OS << "  at stage " << view::KindNames[V->Stage] << ":\n";
    if (!llvm::is_contained((*Kept)[V->Stage], true))
      OS << "    the value has no node\n";
    for (auto [Position, Each] : llvm::enumerate(V->Items))
      if (isKept(V->Stage, Position))
        OS << "    " << V->getText(Each) << "\n      " << V->Obstacles[Position]
           << '\n';
  }
}

void Explainer::writePatterns() {
  const view::View &V = *F.Stages[view::Selected];
  std::vector<bool> IsWanted(V.Groups.size());
  std::vector<uint32_t> Order;
  for (const view::Box &Each : V.Boxes)
    if (Each.Group != view::None && isKept(view::Combined, Each.Item) &&
        !IsWanted[Each.Group]) {
      IsWanted[Each.Group] = true;
      Order.push_back(Each.Group);
    }

  OS << "patterns:\n" << (Order.empty() ? "  none\n" : "");
  for (uint32_t Position : Order) {
    const view::Group &G = V.Groups[Position];
    OS << "  " << G.Subject << '\n';
    for (const std::string &Attempt : G.Attempts)
      OS << "    " << Attempt << '\n';
    OS << "      " << G.Pattern << '\n';
    for (uint32_t Made : G.Items)
      OS << "      " << V.getText(V.Items[Made]) << '\n';
  }
}

/// What the allocator added, under the selected value that it is for.
void Explainer::writeAllocation() {
  const view::View &Before = *F.Stages[view::Selected];
  const view::View &After = *F.Stages[view::Allocated];
  std::vector<std::vector<const view::Item *>> Moves(Before.Items.size());
  for (const view::Item &Each : After.Items)
    if (Each.Cause && llvm::is_contained({"spill", "reload", "copy"},
                                         llvm::StringRef(Each.Cause)))
      for (uint32_t Origin : Each.Origins)
        Moves[Origin].push_back(&Each);

  OS << "allocation:\n";
  bool HasAny = false;
  for (auto [Position, Value] : llvm::enumerate(Before.Items)) {
    if (!isKept(view::Selected, Position) ||
        (Value.Why.empty() && Moves[Position].empty()))
      continue;
    HasAny = true;
    OS << "  " << Before.getText(Value) << '\n';
    if (!Value.Why.empty())
      OS << "    " << Value.Why << '\n';
    for (const view::Item *Move : Moves[Position])
      OS << "    " << Move->Cause << " in " << After.Blocks[Move->Block].Name
         << ", " << After.getText(*Move) << ": " << Move->Why << '\n';
  }
  if (!HasAny)
    OS << "  no spills or copies\n";
}

void Explainer::writeFates() {
  const char *Heading = "no code of its own:\n";
  for (const std::optional<view::View> &V : F.Stages)
    if (V)
      for (auto [Position, Each] : llvm::enumerate(V->Items))
        if (!Each.Fate.empty() && isKept(V->Stage, Position))
          OS << std::exchange(Heading, "") << "  " << V->getText(Each)
             << "\n    " << Each.Fate << '\n';
}

} // namespace

Error explain(const Request &R, llvm::StringRef Node, llvm::StringRef Fold,
              llvm::raw_ostream &OS) {
  if (!Node.empty())
    if (Error Failure = requireOneFunction(R, "--explain=NODE"))
      return Failure;
  if (!Fold.empty())
    if (Error Failure = R.Input.probeFold(Fold))
      return Failure;
  view::Kind Last = std::max(R.Stages.back(), view::Built);
  view::Kind Graph = std::min(Last, view::Combined);
  R.Input.traceFolds();
  for (SymbolId Id : R.Functions) {
    Expected<view::Function> F = R.Input.record(Id, Last, true);
    if (!F)
      return F.takeError();
    Explainer Account(*F, OS);
    if (!Node.empty())
      if (Error Failure = Account.keepOnly(Graph, Node))
        return Failure;
    OS << (Id == R.Functions[0] ? "" : "\n") << "function " << F->Name << '\n';
    if (!Fold.empty())
      Account.writeObstacles(Fold);
    if (!Node.empty())
      Account.writeFates();
    Account.writeFolds(view::Built);
    if (Graph != view::Built)
      Account.writeFolds(Graph);
    if (Last >= view::Selected)
      Account.writePatterns();
    if (Last >= view::Allocated)
      Account.writeAllocation();
    if (Node.empty() && !F->WhyWide.empty())
      OS << "narrowing:\n" << F->WhyWide;
  }
  return Error::success();
}

} // namespace dagsel::dump
