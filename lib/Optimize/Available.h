// The values of a graph that a block may use in place of new ones: those of
// equal operations, and those that memory is known to hold.
#pragma once

#include "Optimize/Memory.h"

namespace dagsel::opt {

/// Blocks must come in the order of their Flow. Keeps its memory from one
/// function to the next.
class Available {
public:
  /// The contents of memory at some point. Zero is that at the entry.
  using State = uint32_t;

  void reset(const SelectionDAG &Result, const Flow &Shape,
             const Memory &Analysis, size_t NumNodes);

  /// A value equal to the arithmetic `V` that `B` may use, or else `V`.
  SDValue number(SDValue V, uint32_t B);

  State write(State Before, const Place &Where);
  State join(llvm::ArrayRef<State> Incoming);
  /// Notes that `Where` holds `V`.
  void remember(const Place &Where, SDValue V, State Now, uint32_t B,
                bool IsReadOnly);
  /// A value that starts where `Where` does and is at least as long, or none.
  SDValue recall(const Place &Where, State Now, uint32_t B, bool IsReadOnly);

private:
  struct Step {
    Place Written;
    /// The state before it or, with a count, a range of `Joined`.
    Range Earlier;
    uint32_t Visit = 0;
  };
  struct Operation {
    SDValue Value;
    uint32_t Block = 0;
  };
  struct Content {
    int64_t Offset = 0;
    uint32_t Base = 0, Size = 0, Block = 0;
    SDValue Value;
    State Since = 0;
    Place::Kind Of = Place::Unknown;
    bool IsReadOnly = false;

    bool startsAt(const Place &Where) const {
      return Of == Where.Of && Base == Where.Base && Offset == Where.Offset;
    }
  };

  Content &getContent(const Place &Where);
  bool isUnchanged(const Place &Where, State Since, State Now);

  const SelectionDAG *DAG = nullptr;
  const Flow *Graph = nullptr;
  const Memory *Heap = nullptr;
  /// In both tables, an entry gives way to any other with the same hash.
  std::vector<Operation> Operations;
  std::vector<Content> Contents;
  std::vector<Step> Steps;
  std::vector<State> Joined, Open;
  uint32_t NumVisits = 0;
};

} // namespace dagsel::opt
