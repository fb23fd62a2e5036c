// What the branches on the way to a block have shown of the values of a graph.
#pragma once

#include "Optimize/Flow.h"

namespace dagsel::opt {

/// The integers from `First` to `First + Span`, which may wrap around.
struct Interval {
  uint64_t First = 0, Span = 0;
  /// All the bits of their type.
  uint64_t Mask = 0;
  bool IsEmpty = false;

  /// Those that stand in this relation to a constant of up to 64 bits.
  static Interval of(ISD::CondCode CC, const Node &Constant);
  bool contains(uint64_t Value) const {
    return !IsEmpty && ((Value - First) & Mask) <= Span;
  }
  bool contains(const Interval &Other) const {
    return contains(Other.First) &&
           Other.Span <= Span - ((Other.First - First) & Mask);
  }
};

/// Blocks must come in the order of their Flow. Keeps its memory from one
/// function to the next.
class Facts {
public:
  void reset(const SelectionDAG &Result, const Flow &Shape);
  /// In the blocks that `B` dominates, the i1 `Cond` has this value.
  void assume(SDValue Cond, bool Value, uint32_t B, unsigned Depth = 0);
  std::optional<bool> decide(SDValue Cond, uint32_t B);

private:
  struct Fact {
    /// No value if the fact is that an i1 is true, as SETNE, or false.
    SDValue Right;
    ISD::CondCode CC;
    uint32_t Block, Next;
  };
  void add(SDValue Left, ISD::CondCode CC, SDValue Right, uint32_t B);
  std::optional<bool> decide(SDValue Left, ISD::CondCode CC, SDValue Right,
                             uint32_t B);
  bool implies(const Fact &Known, ISD::CondCode CC, SDValue Right) const;
  bool isComparison(const Node &N) const {
    return N.Opc == ISD::SETCC && DAG->getType(N.Ops[0]).isScalarInteger();
  }

  const SelectionDAG *DAG = nullptr;
  const Flow *Graph = nullptr;
  /// By value: the latest fact that has it on the left.
  std::vector<uint32_t> Latest;
  std::vector<Fact> All;
};

} // namespace dagsel::opt
