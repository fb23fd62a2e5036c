#include "dagsel/View/ViewGraph.h"

#include "dagsel/Module/Module.h"
#include "dagsel/View/GraphView.h"
#include "dagsel/View/Writers.h"

namespace dagsel {

static view::View makeView(const SelectionDAG &DAG) {
  view::NodeItems ItemOf;
  return makeGraphView(DAG.hasEntryRegisters() ? view::Legalized : view::Built,
                       DAG, {}, ItemOf);
}

void writeGraph(llvm::raw_ostream &OS, const SelectionDAG &DAG) {
  writeDot(OS, DAG.getModule()[DAG.Info.Symbol].Name, makeView(DAG));
}

std::string viewGraph(const SelectionDAG &DAG) {
  llvm::Expected<std::string> Picture =
      drawPicture(DAG.getModule()[DAG.Info.Symbol].Name, makeView(DAG), "svg");
  if (!Picture)
    return toString(Picture.takeError());
  llvm::Expected<std::string> Path = view::showInViewer(*Picture, "svg");
  return Path ? *Path : toString(Path.takeError());
}

} // namespace dagsel
