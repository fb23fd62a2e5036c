// The allocator for unoptimized code.
#pragma once

#include "Machine/RegAlloc/EdgeSplitter.h"
#include "Machine/RegAlloc/ParallelMove.h"

namespace dagsel::regalloc {

class OnePassAllocator {
public:
  explicit OnePassAllocator(Allocation &State)
      : State(State), Pending(State), Edges(State) {}
  /// Sets `LiveOuts` to the units that may be live after each block. Fails if
  /// one instruction needs more registers than there are.
  bool run(std::vector<RegUnitMask> &LiveOuts);
  Location getHome(VirtReg Reg) const { return Values[index(Reg)].Home; }

private:
  struct Value {
    /// Where it can always be found, once it has such a place.
    Location Home;
    uint32_t LastUse = 0;
    /// Until the survey ends: the strand that defines it. Then: the next value
    /// whose home is released after the same block.
    uint32_t Link = 0;
    /// A loop whose header comes after this block must keep it.
    uint32_t DefBlock = 0;
    /// The scratch register that has a copy, and one that a use will want.
    PhysReg Reg = 0, Hint = 0;
    bool NeedsHome : 1 = false;
    /// A parameter has taken over its home.
    bool HasHeir : 1 = false;
    uint8_t NumDeferrals = 0;
  };
  struct BlockState {
    /// For a loop header: the last block that branches back to it.
    uint32_t LastLatch = 0;
    uint32_t FirstDeferred = None;
  };
  /// A virtual def of the instruction at hand.
  struct Result {
    uint32_t Id = None;
    /// The value that is tied to it, or None.
    uint32_t Tied = None;
    Location Place{};
    /// The positions of the def and of the tied use, which is zero if none.
    uint16_t No = 0, TiedNo = 0;
  };
  /// Two ways to go through the virtual operands of an instruction.
  struct PlainOperands;
  struct ListedOperands;
  /// The units that the instruction at hand has claimed.
  struct Claims {
    RegUnitMask FixedUses = 0, Clobbered = 0, Uses = 0, Defs = 0;
  };

  /// Enough for a def, a use and an address, or for a predicate and flags.
  static constexpr unsigned MaxPlainOperands = 6;
  static constexpr unsigned NotPlain = UINT8_MAX;

  // OnePassSurvey.cpp
  static unsigned findPlainOperands(MachineInstr MI, const InstrDesc &Desc,
                                    const MachineOperand *Ops);
  bool continuesPrevious(uint32_t Block) const;
  void survey();
  void ensureScratch(const MachineInstr &Call, RegClassId Class);

  // OnePassAllocator.cpp
  Location takeSlot(uint32_t Id);
  void giveHome(uint32_t Id, bool IsInLoop);
  bool inheritHome(uint32_t Param, uint32_t Arg);
  bool isKeptByLoop(const Value &V) const {
    return !Headers.empty() && Headers.back() > V.DefBlock;
  }
  void releaseHome(uint32_t Id);
  void releaseIfDead(uint32_t Id);

  Location locate(uint32_t Id) const {
    return Values[Id].Reg ? Location::reg(Values[Id].Reg) : Values[Id].Home;
  }
  void move(Location To, uint32_t Id, Move::Reason Why);
  void hold(uint32_t Id, PhysReg Reg);
  void drop(uint32_t Id);
  void save(RegUnitMask Units, uint32_t IfUsedAfter);
  void forget(RegUnitMask Units);
  PhysReg takeScratch(RegClassId Class, RegUnitMask Blocked, PhysReg Hint);

  bool accepts(RegClassId Class, Location Place, RegUnitMask Blocked) const;
  Location placeUse(const MachineInstr &MI, unsigned No);
  Location placeDef(const MachineInstr &MI, unsigned No, uint32_t Source);
  void placeFixedUses(const MachineInstr &MI);
  void listOperands(const MachineInstr &MI);
  void keepResult(uint32_t Id, Location Place);
  template <typename Operands>
  void allocateInstr(MachineInstr MI, unsigned Mask);
  void allocateKeep(MachineInstr MI);
  void addEdgeMoves(const MachineEdge &Edge);
  bool allowsEarlyMoves(const MachineBlock &Old) const;
  void allocateBlock(uint32_t Id, std::vector<RegUnitMask> &LiveOuts);

  Allocation &State;
  ParallelMove Pending;
  EdgeSplitter Edges;
  std::vector<Value> Values;
  std::vector<BlockState> Blocks;
  /// By instruction: what findPlainOperands gave.
  std::vector<uint8_t> VirtualMasks;
  /// What ListedOperands goes through.
  std::vector<uint16_t> UseList;
  std::vector<Result> DefList;
  std::vector<uint32_t> DyingList;
  std::vector<VirtReg> Released;
  /// The headers of the loops that may still be open, in order.
  std::vector<uint32_t> Headers;
  /// By log2 of the size.
  std::array<std::vector<uint32_t>, 8> FreeSlots;
  /// By unit: the value that it has a copy of.
  std::array<uint32_t, MaxRegUnits> Holders{};
  RegUnitMask Occupied = 0, NotScratch = 0, FreeHomes = 0;
  Claims Claimed;
  uint32_t CurrentBlock = 0, Position = 0;
  bool HasFailed = false;
};

} // namespace dagsel::regalloc
