// Lets a front end build the legal graph at once, with no sweep after it.
//
// The front end must then do what a sweep would: take its arguments from the
// legalizer, split illegal values at edges, and ask for tail calls. What has to
// be known before the first node is made cannot be built this way: variadic
// parameters, a dynamic alloca, a call that returns twice.
#pragma once

#include "SelectionDAG/Legalize/Legalizer.h"

#include <functional>

namespace dagsel {

class DirectLegalizer {
public:
  /// Gives the target of the function, or null if it is to be swept after all.
  using TargetFinder =
      std::function<const TargetLowering *(const SelectionDAG &)>;

  explicit DirectLegalizer(TargetFinder FindTarget)
      : FindTarget(std::move(FindTarget)) {}

  /// For a graph that has been reset, and given its CPU and features. Unless
  /// the result is null, the graph legalizes until it is reset again.
  Legalizer *begin(SelectionDAG &DAG) {
    const TargetLowering *Target = FindTarget(DAG);
    if (!Target)
      return nullptr;
    DAG.setTarget(Target);
    DAG.setLegalizer(&L);
    L.beginFunction(DAG, DAG, *Target);
    return &L;
  }

private:
  TargetFinder FindTarget;
  Legalizer L;
};

} // namespace dagsel
