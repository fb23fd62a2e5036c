// A sweep legalizes as it goes, so by the time that it meets a node, the
// operands may have been split, promoted or expanded. These combines look at
// the old graph instead, where they are still whole, and build from the new
// values of the leaves that they reach. What lay between is left for dead.
#pragma once

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Legalize/Term.h"
#include "dagsel/SelectionDAG/Schedule.h"

namespace dagsel {

/// One is made for each node. Values are old unless they are Terms or results.
class EarlyCombiner {
public:
  /// `Desc` is `Root` with its new operands.
  EarlyCombiner(Combiner &Late, SDValue Root, const NodeDesc &Desc)
      : Old(*Late.Old), Desc(Desc), Late(Late), DAG(Late.getDAG()),
        TLI(Late.TLI), Root(Root) {}

  /// No value if it finds nothing.
  SDValue combine();

  SelectionDAG &getDAG() const { return DAG; }
  ValuePair getNode(const NodeDesc &Part) { return Late.getNode(Part); }
  bool hasOneUse(SDValue V) const {
    return Late.Order->getNumUses(V) == 1 && Old[V].Block == Old[Root].Block;
  }
  /// The new value of one that the root is computed from.
  Term take(SDValue V) const;

  const SelectionDAG &Old;
  const NodeDesc &Desc;

private:
  using Values = llvm::ArrayRef<SDValue>;

  SDValue combineCompare(const Node &Left);
  SDValue reduceMask(const Node &Cast);
  SDValue combineVector();
  /// A plain load that would read the same where the root is.
  bool canReload(SDValue V) const;
  /// The register for a vector with such lanes, or no type.
  MVT getRegister(MVT VT) const;

  // LaneMoves.cpp
  class LaneTracer;
  SDValue dropUnreadLanes();
  SDValue mergeShuffleChain();

  // Vectorize.cpp
  enum class Column : uint8_t { Mixed, Uniform, Loads, Extracts, Operations };
  bool canScalarize(SDValue V, unsigned Level) const;
  SDValue scalarize(SDValue V, SDValue Index);
  SDValue scalarizeLane();
  Column classify(Values Lanes, unsigned Level) const;
  SDValue findFirstLoad(Values Lanes) const;
  SDValue vectorize(Values Lanes, unsigned Level);
  SDValue vectorizeLanes();

  // WideLanes.cpp
  bool canTruncate(SDValue V, unsigned Level) const;
  Term truncate(SDValue V);
  SDValue narrowLanes();
  SDValue sumLanes();

  Combiner &Late;
  SelectionDAG &DAG;
  const TargetLowering *TLI;
  SDValue Root;
};

} // namespace dagsel
