// What the users of each value want of it. There are no use lists, so one walk
// from users to operands finds this out before a combining sweep starts.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace dagsel {

class Schedule;
class SelectionDAG;

struct UseFacts {
  /// The bits that its only user does not read. Zero if it has several, and for
  /// a vector or a value of over 64 bits.
  uint64_t Unread = 0;
  /// The ZERO_EXTEND or SIGN_EXTEND of it that a load had best do itself, or
  /// else a user that reads it as a signed number, or a store that only copies
  /// it.
  SDValue Extension{};
  /// A user that is an OR, or an ADD of a constant. If there are several, it is
  /// the first in the schedule.
  SDValue Arithmetic{};
};

/// Keeps its memory from one function to the next.
class UseAnalysis {
public:
  /// Without `FindsSums`, an ADD need not be noted as `Arithmetic`.
  void compute(const SelectionDAG &DAG, const Schedule &Order, bool FindsSums);
  const UseFacts &operator[](SDValue V) const { return Facts[V.Id]; }
  /// The lanes of a vector that none of its users reads.
  uint64_t getUnreadLanes(const SelectionDAG &DAG, const Schedule &Order,
                          SDValue V) const;

private:
  /// The uses of a vector that read only some lanes, and all of those lanes.
  struct LaneUses {
    uint32_t Count = 0;
    uint64_t Read = 0;
  };

  void visitVector(const SelectionDAG &DAG, const Schedule &Order, SDValue V);
  void visit(const SelectionDAG &DAG, const Schedule &Order, SDValue V);

  std::vector<UseFacts> Facts;
  llvm::DenseMap<uint32_t, LaneUses> Lanes;
};

} // namespace dagsel
