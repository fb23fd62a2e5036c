// Keeps one copy of the instructions that several blocks end with.
#pragma once

#include "Machine/FlowGraph.h"
#include "dagsel/Machine/TargetInstrInfo.h"

namespace dagsel {

class TailMerger {
public:
  /// Returns whether it has changed the function.
  bool run(MachineFunction &Function, const TargetInstrInfo &Target,
           FlowGraph &Graph);

private:
  struct Member {
    uint64_t Key;
    uint32_t Block;
    auto operator<=>(const Member &) const = default;
  };
  /// The entry block is no twin, so zero is empty.
  struct Entry {
    uint32_t Key = 0, Block = 0;
  };
  /// Members that leave alike and agree in their last `Depth` instructions.
  struct Group {
    uint32_t First, End, Depth, Level;
  };

  bool isCandidate(uint32_t Block) const;
  const MachineInstr *getFromEnd(uint32_t Block, uint32_t Depth) const;
  bool leaveAlike(uint32_t A, uint32_t B) const;
  bool agreeAt(uint32_t A, uint32_t B, uint32_t Depth) const;
  uint64_t hash(const MachineInstr &MI) const;
  bool areTwins(uint32_t A, uint32_t B) const;
  Entry &findEntry(uint64_t Hash);
  uint32_t &findTwin(uint32_t Block, uint64_t Shape);
  bool mergeTwins();
  void redirect(uint32_t From, uint32_t To, uint32_t Depth);
  template <typename Predicate> void addRuns(Group Whole, Predicate AreEqual);
  bool share(const Group &G);
  void refine(Group G);

  MachineFunction *MF = nullptr;
  const TargetInstrInfo *TII = nullptr;
  FlowGraph *Flow = nullptr;
  std::vector<Member> Members;
  std::vector<Group> Worklist;
  /// By block: the one that stands for it, and how many edges have led there.
  std::vector<uint32_t> Twins, NumEntries;
  /// The blocks that may share a tail.
  FlatList<uint32_t> Candidates;
  /// Open-addressed.
  std::vector<Entry> Table;
};

} // namespace dagsel
