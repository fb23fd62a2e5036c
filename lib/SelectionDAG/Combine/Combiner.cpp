#include "SelectionDAG/Combine/Combiner.h"

namespace dagsel {
class CombineContext {
public:
  SelectionDAG *DAG = nullptr;
};
} // namespace dagsel

using namespace dagsel;

Combiner::Combiner() : Context(std::make_unique<CombineContext>()) {}
Combiner::~Combiner() = default;

void Combiner::begin(const SelectionDAG &, const Schedule &,
                     SelectionDAG &New) {
  Context->DAG = &New;
}

ValuePair Combiner::combine(SDValue, const NodeDesc &Desc) {
  return Context->DAG->getNode(Desc);
}
