// The account of a function, or of one node: the folds that led to it, and the
// patterns that were tried on it.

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
    Expected<std::vector<bool>> Found = findValue(F, Stage, Name);
    if (Found)
      Kept = follow(F, Stage, std::move(*Found));
    return Found.takeError();
  }
  void writeFolds(view::Kind Stage);
  void writePatterns();

private:
  bool isKept(view::Kind Stage, uint32_t Item) const {
    return !Kept || (Item != view::None && (*Kept)[Stage][Item]);
  }

  const view::Function &F;
  llvm::raw_ostream &OS;
  std::optional<view::ItemSets> Kept;
};

void Explainer::writeFolds(view::Kind Stage) {
  const view::View &Built = *F.Stages[view::Built];
  OS << "folds on the way to stage " << view::KindNames[Stage] << ":\n";
  std::optional<uint32_t> Last;
  for (const view::Fold &Each : F.Stages[Stage]->Folds) {
    if (!isKept(view::Built, Each.Item))
      continue;
    bool HasHeading = Stage != view::Built && Each.Item != view::None;
    if (std::exchange(Last, Each.Item) != Each.Item && HasHeading)
      OS << "  from " << Built.getText(Built.Items[Each.Item]) << '\n';
    OS.indent(HasHeading ? 4 : 2) << Each.Rule << ": " << Each.Change << '\n';
  }
  if (!Last)
    OS << "  none\n";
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

} // namespace

Error explain(const Request &R, llvm::StringRef Node, llvm::raw_ostream &OS) {
  if (!Node.empty())
    if (Error Failure = requireOneFunction(R, "--explain=NODE"))
      return Failure;
  view::Kind Last = std::clamp(R.Stages.back(), view::Built,
                               Node.empty() ? view::Allocated : view::Selected);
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
    Account.writeFolds(view::Built);
    if (Graph != view::Built)
      Account.writeFolds(Graph);
    if (Last >= view::Selected)
      Account.writePatterns();
    if (!F->WhyWide.empty())
      OS << "narrowing:\n" << F->WhyWide;
  }
  return Error::success();
}

} // namespace dagsel::dump
