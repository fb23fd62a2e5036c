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
    float Frequency;
  };
  struct Member {
    uint32_t Leader;
    /// A segment of its own, where the last search or join has stopped.
    uint32_t Finger;
    /// The block whose parameter it continues through ties, or zero.
    uint32_t Origin;
  };

  Segment *findDeath(uint32_t ValueId, uint32_t Slot);
  bool shouldCommute(const Tie &T, uint32_t First, uint32_t Second);
  void commute(const Tie &T);
  void settleTie(Tie &T);
  void findAffinities();
  void sortAffinities();

  uint32_t findLeader(uint32_t ValueId);
  bool interfere(uint32_t A, uint32_t B);
  void join(uint32_t To, uint32_t From);

  void makeWebs();
  bool canFold(const MachineInstr &MI, uint32_t ValueId, bool IsDef) const;
  void findFolds();
  void reviewTie(const Tie &T);
  void reviewEdgeCopies();
  void collectUses();

  Allocation &State;
  FlatList<Affinity> Affinities;
  /// For each run of affinities that are as frequent: a key over its position.
  FlatList<uint64_t> Runs;
  /// By value.
  FlatList<Member> Members;
  /// The values that have got another leader, in that order.
  FlatList<uint32_t> Joined;
  FlatList<uint32_t> Leaders;
  int64_t Budget = 0;
};

} // namespace dagsel::regalloc
