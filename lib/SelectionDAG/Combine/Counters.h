// Strength reduction, for loops of one block.
#pragma once

#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace dagsel {

/// What a sweep does to the counters of one loop. A counter is a parameter that
/// each trip adds a constant to.
class LoopCounters {
public:
  /// Gives the new value of an old one.
  using Mapper = llvm::function_ref<SDValue(SDValue)>;

  /// Whether the block is a loop by itself, with one other way in.
  static bool isSimpleLoop(const SelectionDAG &Old, const Schedule &Order,
                           BlockId B);

  LoopCounters(const SelectionDAG &Old, const Schedule &Order,
               SelectionDAG &New)
      : Old(&Old), Order(&Order), New(&New) {}

  /// `Entry` leads into a simple loop. Makes what the loop will need in the new
  /// graph's insert block, or returns false if there is nothing to gain.
  bool plan(const Edge &Entry, Mapper Map);

  /// One for each new counter, whose parameters follow the loop's own: what the
  /// edge that is about to be made must pass.
  llvm::ArrayRef<SDValue> getArguments() const { return Values; }
  /// The new graph's insert block is the loop.
  void enter();
  /// For each node of the loop in turn: what takes its place, if anything.
  SDValue replace(SDValue V, Mapper Map);
  /// After those: steps the new counters. Returns the condition that takes the
  /// place of the branch's, if any.
  SDValue finish(Mapper Map);

private:
  /// `Counter + Offset`.
  struct Count {
    SDValue Counter;
    uint64_t Offset = 0;
  };
  /// A new counter, which stands for `(Counter + Offset) * Factor`.
  struct Multiple {
    Count Last;
    SDValue Factor;
    uint64_t FirstOffset = 0;
    /// What takes it from its last product to the first of the next trip.
    SDValue LastStep{};
  };
  /// A multiplication that becomes an addition of `Step` to a new counter.
  struct Product {
    SDValue Node, Step;
    uint32_t Multiple;
  };

  bool isInvariant(SDValue V) const { return (*Old)[V].Block != Loop; }
  SDValue getNext(SDValue Param) const {
    return Repeated[(*Old)[Param].Payload];
  }
  std::optional<uint64_t> findStep(SDValue Param) const;
  std::optional<Count> findCount(SDValue V) const;
  void planProduct(SDValue V, Mapper Map);
  void planTest(Mapper Map);
  SDValue moveOffsetOut(SDValue Sum, Mapper Map);

  const SelectionDAG *Old;
  const Schedule *Order;
  SelectionDAG *New;
  BlockId Loop = BlockId::None;
  /// The old arguments of its two edges.
  llvm::ArrayRef<SDValue> Initial, Repeated;

  llvm::SmallVector<Multiple, 2> Multiples;
  /// By Multiple, and then for any countdown: its latest value in the new
  /// graph.
  llvm::SmallVector<SDValue, 2> Values;
  /// In the order of the loop's nodes.
  llvm::SmallVector<Product, 8> Products;
  uint32_t NumReplaced = 0;
  /// The old nodes that have become a sum with a constant, in order.
  llvm::SmallVector<SDValue, 8> OffsetSums;
  /// If the exit is to test another counter: its old next value, and the bound.
  SDValue Tested, Bound;
  /// If it is to test a new counter for zero instead: the step of that.
  std::optional<uint64_t> Countdown;
};

} // namespace dagsel
