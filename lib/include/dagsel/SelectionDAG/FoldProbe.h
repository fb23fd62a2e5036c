// Tells why a fold or a combine does not apply to a node.
#pragma once

#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <string>

namespace dagsel {

/// The names of all folds and combines, in .td files and in C++.
std::vector<llvm::StringRef> getFoldNames();

class FoldProbe {
public:
  struct Obstacle {
    /// Each `{}` stands for one of `Values`.
    std::string Text;
    std::vector<SDValue> Values{};
  };

  /// `Name` is one of getFoldNames(). A graph that has entry registers is taken
  /// to be legal, and a rule's result must then be legal too.
  FoldProbe(const SelectionDAG &DAG, llvm::StringRef Name);

  /// It is tried only by a sweep that combines.
  bool isCombine() const { return IsCombine; }
  /// The test that fails in the order of operands that gets furthest. Nothing
  /// if the rule would apply to the node as it now stands.
  std::optional<Obstacle> findObstacle(SDValue V);

private:
  Obstacle explainNamedFold() const;

  // The generated tests, and what they are written in terms of.
  bool tryRule(const NodeDesc &N);
  bool begin(ISD::NodeType Opc, bool FitsType);
  bool test(bool Holds, const char *Text,
            std::initializer_list<SDValue> Values = {});
  bool hasOneUse(SDValue V) const;
  bool canCreate(const SelectionDAG &, ISD::NodeType Opc, MVT VT,
                 MVT SecondVT = {}) const;
  bool canCompare(const SelectionDAG &, ISD::CondCode CC, MVT VT) const;
  bool canResize(const SelectionDAG &, ISD::NodeType Opc, MVT To,
                 MVT From) const;

  const SelectionDAG &DAG;
  Schedule Order;
  /// A position in getFoldNames().
  size_t Rule = 0;
  bool IsCombine = false;

  SDValue Root;
  Obstacle Furthest;
  unsigned NumPassed = 0, MostPassed = 0;
};

} // namespace dagsel
