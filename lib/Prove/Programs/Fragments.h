// The pieces of real graphs that took several instructions.
#pragma once

#include "Prove/Programs/Nodes.h"
#include "dagsel/ISel/InstructionSelector.h"
#include "dagsel/ISel/TargetSelector.h"

namespace dagsel::prove {

struct FragmentNode {
  enum Kind : uint8_t { Input, Constant, Operator };
  Kind Role;
  MVT VT;
  /// The number of an input, or a constant.
  int64_t Value = 0;
  /// An SDNode, or a PatFrag that also gives its condition or narrow type.
  const llvm::Record *Head = nullptr;
  /// Positions in the fragment.
  std::vector<unsigned> Operands{};
  /// A bit for each input at or below it.
  unsigned Inputs = 0;
};

/// What a ComplexPattern yields for one node. A virtual register has the
/// number of an input.
struct ComplexMatch {
  const llvm::Record *Def;
  unsigned Node;
  std::vector<MachineOperand> Slots;
};

struct Fragment {
  /// A tree, with the root first.
  std::vector<FragmentNode> Nodes;
  std::vector<MVT> Inputs;
  /// A bit for each input that is the address of a load or a store.
  unsigned Addresses = 0;
  std::vector<ComplexMatch> Matches;
  FeatureMask Features = 0;
  /// How many instructions it took, at least, and how often it was met.
  unsigned Cost = 0, Count = 0;
  /// The shapes of the smaller fragments in it.
  std::vector<std::string> Parts;
};

class FragmentCollector {
public:
  explicit FragmentCollector(const Description &Desc)
      : Desc(Desc), Records(Desc) {}

  llvm::Error add(const SelectionDAG &DAG, const TargetSelector &Target);

  /// By shape, and then by constants.
  std::map<std::string, std::map<std::vector<int64_t>, Fragment>> Shapes;

private:
  class Function;
  const Description &Desc;
  NodeRecords Records;
  InstructionSelector Selector;
  MachineFunction Selected;
};

} // namespace dagsel::prove
