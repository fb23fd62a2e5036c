// Joins values into webs, and lists the uses of each web.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

class Coalescer {
public:
  explicit Coalescer(Allocation &State) : State(State) {}
  void run();

private:
  /// A tie or an edge's argument, as the move that it would need.
  struct Affinity {
    uint32_t To, From;
  };
  /// The affinities of one block's ties, or of one edge.
  struct Group {
    float Frequency;
    uint32_t First, End;
  };

  Segment *findDeath(uint32_t ValueId, uint32_t Slot);
  bool shouldCommute(const Tie &T, uint32_t First, uint32_t Second);
  void settleTie(const Tie &T);
  void findAffinities();
  void closeGroup(float Frequency);

  uint32_t findLeader(uint32_t ValueId);
  bool interfere(uint32_t A, uint32_t B);
  void join(uint32_t To, uint32_t From);

  Web &getWeb(uint32_t ValueId);
  void addUse(uint32_t ValueId, Use New);
  void collectUses(const MachineInstr &MI, uint32_t Slot, float Cost);
  void collectParamUses(uint32_t Block);
  void collectArgUses(uint32_t Block);
  bool canFold(const MachineInstr &MI, unsigned OperandNo);

  Allocation &State;
  std::vector<Affinity> Affinities;
  /// Those of the block at hand whose instructions have a form without a tie.
  std::vector<Affinity> WeakTies;
  std::vector<Group> Groups;
  std::vector<uint32_t> Leaders;
  /// For a leader: the segment where the last join stopped.
  std::vector<uint32_t> Fingers;
  /// The block whose parameter a value continues through ties, or zero.
  std::vector<uint32_t> Origins;
  uint32_t NumUses = 0;
  int64_t Budget = 0;
};

} // namespace dagsel::regalloc
