// Finds the pairs that hold at the start of each block, whichever path leads
// there. A variable has a value, or a register holds one.
#pragma once

#include "dagsel/Support/Growth.h"

#include "llvm/ADT/ArrayRef.h"

#include <queue>
#include <vector>

namespace dagsel {

class Agreement {
public:
  using Pair = std::pair<uint32_t, uint32_t>;
  /// More pairs are dropped, which keeps the time in proportion.
  static constexpr size_t MaxPairs = 256;

  /// Orders them as pairs are ordered, with one comparison.
  static uint64_t getRank(Pair P) { return uint64_t{P.first} << 32 | P.second; }
  static void sort(std::vector<Pair> &List) {
    std::ranges::sort(List, {}, [](Pair P) { return getRank(P); });
  }

  llvm::ArrayRef<Pair> at(uint32_t Block) const {
    return llvm::ArrayRef(Pairs).slice(Blocks[Block].First,
                                       Blocks[Block].Count);
  }

  /// `Visit` works through a block, and calls arrive() for each way out.
  template <typename Visitor> void solve(size_t NumBlocks, Visitor Visit) {
    Blocks.assign(NumBlocks, {});
    Pairs.clear();
    reserveAmply(Pairs, UsualPairs * NumBlocks);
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
      const Pair *Old = First, *OldEnd = First + To.Count;
      // Which of the two is ahead is hard to predict.
      for (const Pair *New = Holding.begin();
           Old != OldEnd && New != Holding.end();) {
        uint64_t OldRank = getRank(*Old), NewRank = getRank(*New);
        *Kept = *Old;
        Kept += OldRank == NewRank;
        Old += OldRank <= NewRank;
        New += NewRank <= OldRank;
      }
      if (std::exchange(To.Count, Kept - First) == Kept - First)
        return;
    }
    if (!std::exchange(To.IsWaiting, true))
      Waiting.push(Block);
  }

private:
  static constexpr size_t UsualPairs = 16;

  struct State {
    uint32_t First = 0, Count = 0;
    bool IsReached = false, IsWaiting = false;
  };
  std::vector<State> Blocks;
  std::vector<Pair> Pairs;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> Waiting;
};

} // namespace dagsel
