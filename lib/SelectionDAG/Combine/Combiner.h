// The rewrites that need more than a fold may know: how a value is used, what
// the target can do, or what is in memory. A sweep passes each live node
// through here on its way from the old graph to the new one.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <memory>

namespace dagsel {

class CombineContext;
class Schedule;

/// Keeps its memory from one function to the next.
class Combiner {
public:
  Combiner();
  ~Combiner();

  /// Starts a sweep from `Old`, whose schedule is `Order`, into `New`, which
  /// has been reset and has a target.
  void begin(const SelectionDAG &Old, const Schedule &Order, SelectionDAG &New);

  /// Stands in for `New.getNode(Desc)`, where `Desc` is `OldNode` with the
  /// operands that it has in the new graph. Nodes must come in the order of the
  /// schedule. The result is right in every bit that a user of `OldNode` reads.
  ValuePair combine(SDValue OldNode, const NodeDesc &Desc);

private:
  std::unique_ptr<CombineContext> Context;
};

} // namespace dagsel
