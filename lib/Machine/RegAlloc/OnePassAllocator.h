// The allocator for unoptimized code.
#pragma once

#include "Machine/RegAlloc/EdgeSplitter.h"
#include "Machine/RegAlloc/Homes.h"
#include "Machine/RegAlloc/ParallelMove.h"

namespace dagsel::regalloc {

class OnePassAllocator {
public:
  explicit OnePassAllocator(Allocation &State)
      : State(State), Stays(State), Pending(State), Edges(State) {}
  /// Sets `LiveOuts` to the units that may be live after each block. Fails if
  /// one instruction needs more registers than there are.
  bool run(std::vector<RegUnitMask> &LiveOuts);
  Location getHome(VirtReg Reg) const { return Values[index(Reg)].Home; }

private:
  struct Value {
    /// Where it can always be found, once it has such a place.
    Location Home;
    uint32_t LastUse = 0;
    Homes::StayId Stay = 0;
    /// The scratch register that has a copy, or else `HomeReg`.
    PhysReg Reg = 0;
    /// Its home, if that is a register, and one that a use will want.
    PhysReg HomeReg = 0, Hint = 0;
    /// Its stay ends at its last use.
    bool LeavesHome = false;
  };
  struct BlockState {
    /// The position of its first instruction, or else of its edges.
    uint32_t Start;
    bool StartsStrand, PassesArgs;
  };
  /// A virtual def of the instruction at hand.
  struct Result {
    uint32_t Id = None;
    /// The value that is tied to it, or None.
    uint32_t Tied = None;
    PhysReg Reg = 0;
    /// The positions of the def and of the tied use, which is zero if none.
    uint16_t No = 0, TiedNo = 0;
  };
  /// The units that the instruction at hand has claimed.
  struct Claims {
    RegUnitMask FixedUses = 0, Clobbered = 0, Uses = 0, Defs = 0;
  };

  static constexpr unsigned MaxPlainOperands = 7, NotPlain = UINT8_MAX;

  // OnePassSurvey.cpp
  void ensureScratch(const MachineInstr &Call, RegClassId Class);
  void surveyFixed(const MachineInstr &MI, const InstrDesc &Desc);
  void surveyInstr(const MachineInstr &MI, const InstrDesc &Desc);
  void surveyBlock(uint32_t Id);
  void survey();

  // OnePassAllocator.cpp
  RegClassId getClassOf(uint32_t Id) const {
    return State.MF->VirtRegClasses[Id];
  }
  bool needsHome(uint32_t Id) const { return Values[Id].LastUse > *StrandEnd; }
  void moveIn(uint32_t Id, Homes::StayId Stay);
  void giveHome(uint32_t Id, uint32_t Start, uint32_t Block);
  bool inheritHome(uint32_t Id, uint32_t Start, uint32_t Donor);
  void releaseIfDead(uint32_t Id);

  Location locate(uint32_t Id) const {
    return Values[Id].Reg ? Location::reg(Values[Id].Reg) : Values[Id].Home;
  }
  void move(Location To, uint32_t Id, Move::Reason Why);
  void hold(uint32_t Id, PhysReg Reg);
  void drop(uint32_t Id);
  void save(RegUnitMask Units, uint32_t IfUsedAfter);
  void forget(RegUnitMask Units);
  PhysReg evict(RegClassId Class, RegUnitMask Blocked);
  PhysReg takeScratch(RegClassId Class, RegUnitMask Blocked, PhysReg Hint);

  bool accepts(RegClassId Class, PhysReg Reg, RegUnitMask Blocked = 0) const;
  Location placeUse(const MachineInstr &MI, unsigned No, RegClassId Class);
  PhysReg placeDef(uint32_t Id, OperandDesc Rule, uint32_t Source);
  void keepResult(uint32_t Id, PhysReg Reg);
  void givePlainHome(uint32_t Def, uint32_t Donor);
  PhysReg placeTiedDef(const MachineInstr &MI, unsigned TiedNo);
  void allocatePlain(const MachineInstr &MI, unsigned Uses);
  void listOperands(const MachineInstr &MI);
  void placeFixedUses(const MachineInstr &MI);
  void allocateInstr(MachineInstr MI);
  void allocateKeep(MachineInstr MI);

  void giveParamHome(uint32_t Block, uint32_t No);
  bool addEdgeMoves(const MachineEdge &Edge);
  bool allowsEarlyMoves(const MachineBlock &Old) const;
  void allocateEdges(uint32_t Id, const MachineBlock &Old,
                     std::vector<RegUnitMask> &LiveOuts);
  void allocateBlock(uint32_t Id, std::vector<RegUnitMask> &LiveOuts);

  Allocation &State;
  Homes Stays;
  ParallelMove Pending;
  EdgeSplitter Edges;
  /// By VirtReg. The last is a spare one.
  FlatList<Value> Values;
  FlatList<BlockState> Blocks;
  /// By position: a bit for each virtual use, or NotPlain.
  FlatList<uint8_t> UseMasks;
  /// The last position of each strand, and that of the one at hand.
  FlatList<uint32_t> StrandEnds;
  const uint32_t *StrandEnd = nullptr;
  /// Of an instruction that is not plain.
  FlatList<uint16_t> UseList;
  FlatList<Result> DefList;
  FlatList<uint32_t> DyingList;
  /// By unit: the value that it has a copy of.
  std::array<uint32_t, MaxRegUnits> Holders{};
  RegUnitMask Occupied = 0, NotScratch = 0;
  /// What fixed operands and clobbers take anywhere in the function.
  RegUnitMask FixedUnits = 0;
  Claims Claimed;
  uint32_t CurrentBlock = 0, Position = 0;
  bool HasFailed = false;
};

} // namespace dagsel::regalloc
