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
    /// The one block that has them all, and the block of the earliest.
    uint32_t OnlyBlock = None, EarliestBlock = None;
    /// The first and the last point in that block.
    uint32_t First = None, Last = 0;
  };
  /// The place before an instruction, or at the end of a block.
  struct Point {
    /// The physical registers, such as the flags, that are live here.
    RegUnitMask Live = 0;
    /// A list of the instructions that have moved here.
    uint32_t FirstArrival = None;
    /// The instruction after this point has moved away.
    bool HasLeft = false, IsSealed = false;
  };
  struct Arrival {
    MachineInstr MI;
    uint32_t Next;
  };

  void addUse(uint32_t Value, uint32_t Block, uint32_t At);
  bool onlyReads(const MachineInstr &MI) const;
  uint32_t findPointForLoad(const MachineInstr &MI, uint32_t Block,
                            uint32_t At) const;
  uint32_t findPoint(const MachineInstr &MI, uint32_t &Block,
                     uint32_t At) const;
  void arrive(MachineInstr MI, uint32_t At);
  bool isBackEdge(uint32_t Block, uint32_t Latch) const;
  bool isWantedByLastUser(uint32_t Value, uint32_t Block) const;
  void passCopy(const MachineInstr &MI, uint32_t Block, uint32_t At);
  void visitBlock(uint32_t Id);
  void reorder();

  MachineFunction *MF = nullptr;
  const FlowGraph *Flow = nullptr;
  std::vector<Uses> Values;
  /// Before instruction I of block B is point I + B.
  std::vector<Point> Points;
  std::vector<Arrival> Arrivals;
  /// The point before the terminators of the block at hand.
  uint32_t BlockExit = 0;
};

} // namespace dagsel
