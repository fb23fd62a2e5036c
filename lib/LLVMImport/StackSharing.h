// Lets allocas whose lifetimes never overlap share their storage.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <vector>

namespace dagsel {

class SelectionDAG;

class StackSharing {
public:
  void beginFunction() { Markers.clear(); }
  /// The markers of a block must come together, and in order.
  void addMarker(BlockId Block, uint32_t Object, bool Starts) {
    Markers.push_back({Block, Object, Starts});
  }
  /// Sets FrameObject::SharedSlot, once all blocks have their edges.
  void assignSlots(SelectionDAG &DAG);

private:
  /// A bit for each candidate.
  using ObjectSet = uint64_t;
  static constexpr unsigned MaxCandidates = 64;

  struct Marker {
    BlockId Block;
    uint32_t Object;
    bool Starts;
  };
  struct BlockState {
    ObjectSet LiveIn = 0, Started = 0, Ended = 0;
  };

  void chooseCandidates(const SelectionDAG &DAG);
  void propagateLiveness(const SelectionDAG &DAG);

  std::vector<Marker> Markers;
  /// Frame objects, the largest first.
  std::vector<uint32_t> Candidates;
  /// By frame object: its bit, or zero.
  std::vector<ObjectSet> Bits;
  std::vector<BlockState> States;
  std::vector<BlockId> Worklist;
};

} // namespace dagsel
