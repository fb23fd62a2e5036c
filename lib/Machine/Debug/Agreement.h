// Finds the pairs that hold at the start of each block, whichever path leads
// there. A variable has a value, or a register holds one.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <queue>
#include <vector>

namespace dagsel {

class Agreement {
public:
  using Pair = std::pair<uint32_t, uint32_t>;
  /// More pairs are dropped, which keeps the time in proportion.
  static constexpr size_t MaxPairs = 256;

  llvm::ArrayRef<Pair> at(uint32_t Block) const {
    return llvm::ArrayRef(Pairs).slice(Blocks[Block].First,
                                       Blocks[Block].Count);
  }

  /// `Visit` works through a block, and calls arrive() for each way out.
  template <typename Visitor> void solve(size_t NumBlocks, Visitor Visit) {
    Blocks.assign(NumBlocks, {});
    Pairs.clear();
    for (arrive(0, {}); !Waiting.empty();) {
      uint32_t Next = Waiting.top();
      Waiting.pop();
      Blocks[Next].IsWaiting = false;
      Visit(Next);
    }
  }

  /// `Holding` is sorted.
  void arrive(uint32_t Block, llvm::ArrayRef<Pair> Holding) {
    State &To = Blocks[Block];
    if (!std::exchange(To.IsReached, true)) {
      Holding = Holding.take_front(MaxPairs);
      To.First = Pairs.size();
      To.Count = Holding.size();
      Pairs.insert(Pairs.end(), Holding.begin(), Holding.end());
    } else {
      Pair *First = Pairs.data() + To.First, *Kept = First;
      for (Pair Each : at(Block)) {
        while (!Holding.empty() && Holding.front() < Each)
          Holding = Holding.drop_front();
        if (!Holding.empty() && Holding.front() == Each)
          *Kept++ = Each;
      }
      if (std::exchange(To.Count, Kept - First) == Kept - First)
        return;
    }
    if (!std::exchange(To.IsWaiting, true))
      Waiting.push(Block);
  }

private:
  struct State {
    uint32_t First = 0, Count = 0;
    bool IsReached = false, IsWaiting = false;
  };
  std::vector<State> Blocks;
  std::vector<Pair> Pairs;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> Waiting;
};

} // namespace dagsel
