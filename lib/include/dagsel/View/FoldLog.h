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
  void succeeded(const SelectionDAG &DAG, Succession Change) override;

  /// Gives what has been collected to `Made`, the view of `DAG`. `ItemOfBuilt`
  /// has the item that each node of the built graph stands for in
  /// Function::getFoldedStage. `Subjects`, if given, has one for each fold.
  void moveInto(View &Made, const SelectionDAG &DAG, const TextOptions &Options,
                const NodeItems &ItemOfBuilt,
                llvm::ArrayRef<uint32_t> Subjects = {});

private:
  struct Entry {
    const FoldRule *Rule;
    NodeDesc Request;
    std::vector<SDValue> Operands;
    ValuePair Result;
    /// Nodes of the graph that was being filled, and once the entry has been
    /// formatted, of the built one.
    SDValue Subject;
    std::vector<SDValue> Unused;
    /// In a sweep, these are set as soon as the node has been copied, because
    /// the next sweep but one overwrites the graph.
    std::string Before{}, After{};
  };

  static void format(Entry &Each, const SelectionDAG &DAG,
                     const TextOptions &Options);

  std::vector<Entry> Entries;
  size_t NumFormatted = 0;
  /// Those that the next fold has dropped, and those that have moved.
  std::vector<SDValue> Dropped;
  std::vector<Succession> Moves;
  std::vector<std::string> SharedOpcodes;
  /// The graph that is being filled, and by the ids of that one and of its
  /// source: the node of the built graph.
  const SelectionDAG *Filling = nullptr;
  std::vector<SDValue> Origins, SourceOrigins;
};

} // namespace dagsel::view
