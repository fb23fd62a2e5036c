// The order of the passes.
#pragma once

#include "Optimize/Replay.h"

namespace dagsel::opt {

/// A body that is ready for its last replay.
struct Prepared {
  std::shared_ptr<const Body> Code;
  bool HasLoops = false;
  /// Nothing has changed since a replay simplified it.
  bool IsSimplified = false;
};

/// All that one thread needs. Keeps its memory from one function to the next.
class Driver {
public:
  explicit Driver(const Library &Known) : W(Known), Replay(W) {}

  /// Returns false for a function that is to stay as it is.
  static bool read(const SelectionDAG &DAG, Records &Shared, Body &Into);
  /// Does what its callers gain by, and tells `Known` of it. `Scratch` is
  /// overwritten. If the result has no code, the function is to stay as it is,
  /// and `Scratch` has not been touched.
  Prepared prepare(const Body &Raw, Library &Known, SelectionDAG &Scratch);
  /// Does the rest, and leaves the result in `DAG`.
  void finish(const Prepared &Function, SelectionDAG &DAG);

private:
  Gain reshape();
  uint64_t findWrites();

  Workspace W;
  Replayer Replay;
};

} // namespace dagsel::opt
