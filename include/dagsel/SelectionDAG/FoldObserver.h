// How to watch the folds and combines at work.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

namespace dagsel {

class SelectionDAG;

/// A rule of a .td file, or a fold that is written in C++.
struct FoldRule {
  const char *Name;
  /// Such as "Folds.td:41", and the rule as written there or in words.
  const char *Location = "", *Text = "";
};

/// Every rule of the .td files.
llvm::ArrayRef<FoldRule> getFoldRules();

/// A combine has put `Heir`, or nothing, in the place of a node that it had
/// already made. Both are of the graph that is being filled.
struct Succession {
  SDValue Gone, Heir;
  enum Kind : uint8_t {
    Moved,    ///< The heir is the same operation, in another place.
    Absorbed, ///< The heir does its work along with other work.
  } How;
};

/// See SelectionDAG::setObserver. A sweep hands the observer of its source on
/// to the graph that it fills.
class FoldObserver {
public:
  virtual ~FoldObserver() = default;

  /// The folds that built `Result` have been reported before this one. An
  /// effect that was left out has no result.
  virtual void folded(const SelectionDAG &DAG, const FoldRule &Rule,
                      const NodeDesc &Request, ValuePair Result) = 0;
  /// The CSE map answered a request for an operation with this older node.
  virtual void shared(const SelectionDAG &DAG, SDValue Existing) = 0;
  /// From a sweep that records origins: what was made or reported in `DAG`
  /// since the last call came of copying `Old`, which may be no value.
  virtual void copied(const SelectionDAG & /*DAG*/, SDValue /*Old*/) {}
  /// From the same, before the combine that did it is reported.
  virtual void succeeded(const SelectionDAG & /*DAG*/, Succession /*Change*/) {}
};

} // namespace dagsel
