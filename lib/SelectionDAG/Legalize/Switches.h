// Turns a switch into comparisons, bit tests and jump tables.
#pragma once

#include "SelectionDAG/Legalize/Term.h"

namespace dagsel {

/// Keeps its memory from one switch to the next.
class SwitchLowering {
public:
  void lower(SelectionDAG &Graph, SDValue Selector,
             llvm::ArrayRef<SwitchCase> Cases, llvm::ArrayRef<Edge> To,
             bool DefaultIsUnreachable);

private:
  /// The values from `Low` to `High`, both included.
  struct Interval {
    int64_t Low, High;
    /// One less than the number of values, so that it cannot overflow.
    uint64_t span() const { return static_cast<uint64_t>(High) - Low; }
  };
  /// Consecutive values that take one edge.
  struct Run : Interval {
    uint64_t Weight;
    uint32_t EdgeIndex;
  };
  /// Adjacent runs that are tested together.
  struct Cluster : Interval {
    enum Kind : uint8_t { SingleRun, BitTests, JumpTable };
    uint32_t FirstRun, NumRuns;
    uint64_t NumValues, Weight;
    Kind Role = SingleRun;
  };
  /// A part of the search tree that is still to be built.
  struct Subtree {
    BlockId Block;
    uint32_t FirstCluster, NumClusters;
    Interval Bounds;
    uint64_t DefaultWeight;
  };

  llvm::ArrayRef<Run> runsOf(const Cluster &C) const {
    return llvm::ArrayRef(Runs).slice(C.FirstRun, C.NumRuns);
  }
  Term value() const { return {*DAG, Value}; }
  /// The edge, with the weight scaled to fit.
  Edge weigh(Edge To, uint64_t Weight) const;

  void compareOneByOne(llvm::ArrayRef<SwitchCase> Cases);
  Interval normalizeValue();
  void findRuns(llvm::ArrayRef<SwitchCase> Cases, bool AreSigned,
                Interval Bounds);
  bool isDense(const Cluster &C) const;
  bool suitsBitTests(const Cluster &C) const;
  void findClusters();
  void shareEdgeArguments();
  void splitSubtree(const Subtree &Tree);
  void emitLeaf(const Subtree &Tree);
  SDValue isWithin(Interval Range, Interval Bounds) const;
  void emitBitTests(const Cluster &C, int64_t Base, Term Offset);
  void emitJumpTable(const Cluster &C, Interval Range, Term Offset);

  SelectionDAG *DAG = nullptr;
  SDValue Value;
  bool HasDefault = true, HasWeights = false;
  unsigned WeightShift = 0;
  std::vector<Edge> Edges, TableEdges;
  std::vector<Run> Runs;
  std::vector<Cluster> Groups, Clusters;
  std::vector<uint64_t> WeightBefore;
  std::vector<Subtree> Pending;
  /// By edge: a count, or a position in `TableEdges`.
  std::vector<uint32_t> PerEdge;
  std::vector<uint32_t> Table;
};

} // namespace dagsel
