// Puts into words why a fold does not apply to each node of a graph.

#include "dagsel/SelectionDAG/FoldProbe.h"
#include "dagsel/View/GraphView.h"

#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {

static std::string formatObstacle(const FoldProbe::Obstacle &Found,
                                  const SelectionDAG &DAG,
                                  const TextOptions &Options) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  llvm::StringRef Rest = Found.Text;
  for (SDValue V : Found.Values) {
    auto [Before, After] = Rest.split("{}");
    TextWriter(OS << Before, DAG, Options).writeBriefOperand(V);
    Rest = After;
  }
  OS << Rest;
  return Text;
}

void addObstacles(View &Made, const SelectionDAG &DAG,
                  const TextOptions &Options, const NodeItems &ItemOf,
                  llvm::StringRef FoldName, bool Combines) {
  FoldProbe Probe(DAG, FoldName);
  Made.Obstacles.resize(Made.Items.size());
  for (SDValue V{1}; V.Id != DAG.size(); ++V.Id) {
    if (ItemOf[V.Id] == None || DAG.getOpcode(V) == ISD::RESULT)
      continue;
    std::string &Text = Made.Obstacles[ItemOf[V.Id]];
    if (Probe.isCombine() && !Combines)
      Text = "it is a combine, and those are off at -O0";
    else if (auto Found = Probe.findObstacle(V))
      Text = formatObstacle(*Found, DAG, Options);
    else if (Probe.isCombine() && Made.Stage != Combined)
      Text = "nothing is in its way here; combines come on the way to stage "
             "combined";
    else if (!DAG.isFolding())
      Text = "folding is off";
    else
      Text = "nothing is in its way now, but the node or its uses took this "
             "form only after it was tried";
  }
}

} // namespace dagsel::view
