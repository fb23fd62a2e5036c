// Says what a variable's value is in terms of the values that a stage keeps.
#pragma once

#include "dagsel/DebugInfo/Function.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// A leaf for a value of this type.
debug::Term makeLeaf(const SelectionDAG &DAG, uint16_t Op, uint32_t Id, MVT VT);

class ValueTranslator {
public:
  /// Appends the terms for a value that lives on, or returns false.
  using Keeper = llvm::function_ref<bool(SDValue)>;

  ValueTranslator(const SelectionDAG &DAG, std::vector<debug::Term> &Terms,
                  Keeper Keep)
      : DAG(DAG), Out{Terms, DAG.getPointerType().getSizeInBits(),
                      DAG.getDataLayout().IsBigEndian},
        Keep(Keep) {}

  /// `Old` has values of the graph for its leaves. One that is not kept is
  /// replaced by how it is computed, if DWARF can say that.
  debug::TermRange translate(llvm::ArrayRef<debug::Term> Old, bool IsAddress);

private:
  debug::TermRange translatePieces(llvm::ArrayRef<debug::Term> Old,
                                   bool IsAddress);
  /// With `MaySplit` it may append pieces.
  bool add(SDValue V, bool MaySplit = false);
  bool addLeaf(SDValue V, bool MaySplit);
  bool addPieces(SDValue V);
  bool addOperation(const Node &N);
  bool addComparison(const Node &N);
  bool addBinary(const Node &N, unsigned Op, debug::Widening How);

  const SelectionDAG &DAG;
  debug::TermBuilder Out;
  Keeper Keep;
  /// How many more nodes the binding at hand may look at.
  unsigned Budget = 0;
};

} // namespace dagsel
