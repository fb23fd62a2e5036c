// The nodes that touch no memory, as terms.
#pragma once

#include "Terms.h"

#include "Prove/Graph.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::refine {

class Operations {
public:
  Operations(prove::Query &Q, const SelectionDAG &DAG, OpenBits &Open);

  /// The lanes of each result. A node that cannot be expressed is noted in the
  /// query, and gives none.
  std::vector<Terms> apply(const NodeDesc &Desc, llvm::ArrayRef<Terms> Operands,
                           llvm::ArrayRef<MVT> OperandTypes);
  /// An operation on one lane.
  Term apply(ISD::NodeType Opc, MVT VT, const Terms &Operands, MVT OperandType,
             uint64_t Payload = 0);
  /// Lane 0 comes first in memory, so on a big-endian machine it is highest.
  Terms reinterpret(Terms Lanes, unsigned Width) const;

  /// What must hold of the nodes since the last call for their behavior to be
  /// defined, and for no float operation to have met a signalling NaN.
  z3::expr takeRequirement() { return std::exchange(IsDefined, True); }
  z3::expr takeSignalling() { return std::exchange(Signals, False); }

private:
  std::vector<Term> applyMeaning(const NodeDesc &Desc, const Terms &Operands,
                                 llvm::ArrayRef<MVT> OperandTypes);
  std::vector<Term> applyToLane(const NodeDesc &Desc, const Terms &Operands,
                                llvm::ArrayRef<MVT> OperandTypes);
  Terms moveLanes(const NodeDesc &Desc, llvm::ArrayRef<Terms> Operands);
  Term reduce(const NodeDesc &Desc, llvm::ArrayRef<Terms> Operands);
  void checkFloats(const NodeDesc &Desc, const Terms &Operands, MVT From);
  Term poisonIf(const z3::expr &Condition, Term Value);

  prove::Query &Q;
  const SelectionDAG &DAG;
  OpenBits &Open;
  prove::Graph Meanings;
  std::map<ISD::NodeType, const llvm::Record *> Records;
  const z3::expr True, False;
  z3::expr IsDefined, Signals;
};

} // namespace dagsel::refine
