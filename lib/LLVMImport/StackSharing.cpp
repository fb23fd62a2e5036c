// An alloca that has a lifetime.start is dead until one runs, and again after a
// lifetime.end. A forward data flow finds where each may be live; two conflict
// if one may be live where the other starts. Only the 64 largest take part, so
// a set is one word and a block is visited at most 65 times.

#include "LLVMImport/StackSharing.h"

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

void StackSharing::chooseCandidates(const SelectionDAG &DAG) {
  Candidates.clear();
  for (const Marker &M : Markers)
    if (M.Starts)
      Candidates.push_back(M.Object);
  llvm::ArrayRef<FrameObject> Frame = DAG.frameObjects();
  std::ranges::sort(Candidates, [&](uint32_t A, uint32_t B) {
    return std::pair(Frame[B].Size, A) < std::pair(Frame[A].Size, B);
  });
  Candidates.erase(llvm::unique(Candidates), Candidates.end());
  if (Candidates.size() > MaxCandidates)
    Candidates.resize(MaxCandidates);

  Bits.assign(Frame.size(), 0);
  for (auto [Position, Object] : llvm::enumerate(Candidates))
    Bits[Object] = ObjectSet{1} << Position;
}

void StackSharing::propagateLiveness(const SelectionDAG &DAG) {
  States.assign(DAG.getNumBlocks(), {});
  for (const Marker &M : Markers) {
    BlockState &State = States[index(M.Block)];
    if (M.Starts) {
      State.Started |= Bits[M.Object];
      Worklist.push_back(M.Block);
    } else {
      State.Started &= ~Bits[M.Object];
      State.Ended |= Bits[M.Object];
    }
  }
  Worklist.erase(llvm::unique(Worklist), Worklist.end());
  while (!Worklist.empty()) {
    BlockId Block = Worklist.back();
    Worklist.pop_back();
    const BlockState &State = States[index(Block)];
    ObjectSet LiveOut = (State.LiveIn & ~State.Ended) | State.Started;
    for (const Edge &E : DAG.edges(Block)) {
      ObjectSet &LiveIn = States[index(E.Target)].LiveIn;
      if (LiveOut & ~LiveIn) {
        LiveIn |= LiveOut;
        Worklist.push_back(E.Target);
      }
    }
  }
}

void StackSharing::assignSlots(SelectionDAG &DAG) {
  // After a longjmp, control arrives along an edge that the graph lacks.
  if (Markers.size() < 3 || DAG.Info.CallsReturnsTwice)
    return;
  chooseCandidates(DAG);
  if (Candidates.size() < 2)
    return;
  propagateLiveness(DAG);

  std::array<ObjectSet, MaxCandidates> LiveAtStart{};
  for (const Marker &M : Markers) {
    ObjectSet &Live = States[index(M.Block)].LiveIn;
    ObjectSet Bit = Bits[M.Object];
    if (M.Starts && Bit)
      LiveAtStart[std::countr_zero(Bit)] |= Live;
    Live = M.Starts ? Live | Bit : Live & ~Bit;
  }

  struct Slot {
    ObjectSet Members = 0, Conflicts = 0;
  };
  std::array<Slot, MaxCandidates> Slots;
  for (auto [Position, Object] : llvm::enumerate(Candidates)) {
    ObjectSet Bit = Bits[Object], Conflicts = LiveAtStart[Position];
    Slot &Chosen = *std::ranges::find_if(Slots, [&](const Slot &S) {
      return !(S.Members & Conflicts) && !(S.Conflicts & Bit);
    });
    if (Chosen.Members) {
      uint32_t First = Candidates[std::countr_zero(Chosen.Members)];
      DAG.getFrameObject(First).SharedSlot = First + 1;
      DAG.getFrameObject(Object).SharedSlot = First + 1;
    }
    Chosen.Members |= Bit;
    Chosen.Conflicts |= Conflicts;
  }
}

} // namespace dagsel
