// Orders the blocks so that likely edges fall through, and completes branches.
#pragma once

#include "Machine/BlockCopies.h"
#include "Machine/TailMerger.h"

namespace dagsel {

class BlockLayout {
public:
  void run(MachineFunction &Function, const TargetInstrInfo &TII,
           FlowGraph &Graph);
  /// The position that each block had before. It is stale for a single block.
  llvm::ArrayRef<uint32_t> getOrder() const { return Order; }
  llvm::ArrayRef<TestRepeater::Repeat> getRepeats() const {
    return Tests.Repeats;
  }

private:
  static constexpr uint32_t None = UINT32_MAX;
  struct BlockState {
    /// Where a jump to it may go instead. Itself, unless it is empty.
    uint32_t Destination = None;
    /// Forward edges from blocks that should come first and are not yet placed.
    uint32_t NumWaiting = 0;
    uint32_t NextReady = None, Position = 0;
    /// The loop among whose blocks it is placed: for a header, the next one
    /// out.
    uint32_t EnclosingLoop = 0;
    bool IsCold = true, IsPlaced = false, HasJumpTable = false;
  };
  struct Link {
    uint32_t From, To;
  };
  /// The first block of an innermost loop.
  struct LoopTop {
    uint32_t Block, NumTightInstrs;
    bool IsFrequent;
  };
  /// A loop whose blocks are being placed, from `First` on.
  struct OpenLoop {
    uint32_t Id, First;
  };

  void threadEmptyBlocks();
  void sortByRank();
  void countWaitingEdges();
  bool isAwaited(uint32_t From, uint32_t To) const;
  uint32_t findEnclosingLoop(uint32_t Block) const;
  void place(uint32_t Block);
  uint32_t findFallthrough(uint32_t Block, uint32_t Loop) const;
  uint32_t findNext();
  float getTraffic(uint32_t From, uint32_t To) const;
  size_t findBottom(const OpenLoop &Loop) const;
  uint32_t countIfTight(const OpenLoop &Loop) const;
  void alignLoops(const TargetInstrInfo &TII);
  void closeLoop(const OpenLoop &Loop);
  void chooseOrder(const TargetInstrInfo &TII);
  bool isWorthRepeating(uint32_t Id) const;
  bool isShortDispatch(uint32_t Id, uint32_t Room) const;
  void repeat(uint32_t Id);
  void finishBranches(const TargetInstrInfo &TII, uint32_t Id);
  void copyBlocks(const TargetInstrInfo &TII);

  MachineFunction *MF = nullptr;
  const FlowGraph *Flow = nullptr;
  TailMerger Tails;
  TestRepeater Tests;
  FlatList<BlockState> States;
  FlatList<uint32_t> EmptyBlocks;
  FlatList<Link> Links;
  /// By loop: a stack of the blocks that wait for nothing.
  std::vector<uint32_t> FirstReady;
  std::vector<OpenLoop> OpenLoops;
  std::vector<uint32_t> ByRank, Order;
  std::vector<LoopTop> LoopTops;
  std::vector<MachineBlock> OldBlocks;
};

} // namespace dagsel
