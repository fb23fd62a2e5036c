// Moves pure instructions down to where their results are needed.
#pragma once

#include "Machine/FlowGraph.h"

namespace dagsel {

class Sinker {
public:
  /// The function must be in SSA form.
  void run(MachineFunction &Function, const FlowGraph &Graph);

private:
  static constexpr uint32_t None = UINT32_MAX, Several = None - 1;
  /// The uses of a value that the walk has passed.
  struct Uses {
    /// The inverted number of the earliest block, over the last point in it.
    uint64_t Earliest = 0;
    uint32_t First = None, LatestBlock = 0;

    [[gnu::always_inline]] void add(uint32_t Block, uint32_t At) {
      Earliest = std::max(Earliest, uint64_t{~Block} << 32 | At);
      First = std::min(First, At);
      LatestBlock = std::max(LatestBlock, Block);
    }
    uint32_t getEarliestBlock() const { return ~(Earliest >> 32); }
    uint32_t getLast() const { return Earliest; }
    /// The one block that has them all, or Several, or None.
    uint32_t getOnlyBlock() const {
      return getEarliestBlock() < LatestBlock ? Several : getEarliestBlock();
    }
  };
  /// The place before an instruction, or at the end of a block.
  struct Point {
    /// The physical registers, such as the flags, that are live here.
    RegUnitMask Live = 0;
    /// A list of the instructions that have moved here.
    uint32_t FirstArrival = None;
    /// The instruction after this point has moved away.
    bool HasLeft = false;
  };
  struct Arrival {
    MachineInstr MI;
    uint32_t Next;
  };

  bool onlyReads(const MachineInstr &MI) const;
  uint32_t findPointForLoad(const MachineInstr &MI, uint32_t Block,
                            uint32_t At) const;
  uint32_t findPoint(const MachineInstr &MI, uint32_t &Block,
                     uint32_t At) const;
  void arrive(MachineInstr MI, uint32_t At);
  bool admits(uint32_t At, uint32_t Block, RegUnitMask Clobbered) const;
  bool isBackEdge(uint32_t Block, uint32_t Latch) const;
  bool isWantedByLastUser(uint32_t Value, uint32_t Block) const;
  void passCopy(const MachineInstr &MI, uint32_t Block, uint32_t At);
  uint32_t tryToMove(const MachineInstr &MI, uint32_t &Block, uint32_t At);
  RegUnitMask findLiveBefore(const MachineInstr &MI, RegUnitMask Live) const;
  void visitBlock(uint32_t Id);
  void reorder();

  MachineFunction *MF = nullptr;
  const FlowGraph *Flow = nullptr;
  /// By VirtReg. The last is a spare one.
  std::vector<Uses> Values;
  /// Before instruction I of block B is point I + B.
  FlatList<Point> Points;
  FlatList<Arrival> Arrivals;
  /// The point before the terminators of the block at hand.
  uint32_t BlockExit = 0;
};

} // namespace dagsel
