// Collects the folds and the CSE hits while one stage is made.
#pragma once

#include "dagsel/SelectionDAG/FoldObserver.h"
#include "dagsel/View/GraphView.h"

namespace dagsel::view {

class FoldLog final : public FoldObserver {
public:
  void folded(const SelectionDAG &DAG, const FoldRule &Rule,
              const NodeDesc &Request, ValuePair Result) override;
  void shared(const SelectionDAG &DAG, SDValue Existing) override;
  void copied(const SelectionDAG &DAG, SDValue Old) override;

  /// Gives what has been collected to `Made`, the view of `DAG`.
  void moveInto(View &Made, const SelectionDAG &DAG, const TextOptions &Options,
                const NodeItems &BuiltItems);

private:
  struct Entry {
    std::string Rule;
    NodeDesc Request;
    std::vector<SDValue> Operands;
    ValuePair Result;
    /// In a sweep, these are set as soon as the node has been copied, because
    /// the next sweep but one overwrites the graph.
    std::string Change{};
    SDValue Origin{};
  };

  std::vector<Entry> Entries;
  size_t NumFormatted = 0;
  std::vector<std::string> SharedOpcodes;
  /// The graph that is being filled, and by the ids of that one and of its
  /// source: the node of the built graph.
  const SelectionDAG *Filling = nullptr;
  std::vector<SDValue> Origins, SourceOrigins;
};

} // namespace dagsel::view
