// Second copies of allocated blocks.
#pragma once

#include "Machine/FlowGraph.h"

namespace dagsel {

/// Appends a block with the instructions and the successors of `Original`, and
/// returns its number. It takes over `Frequency`; the caller leads edges to it.
uint32_t copyBlock(MachineFunction &MF, FlowGraph &Flow, uint32_t Original,
                   float Frequency);

/// Puts a copy of a short test in the place of a jump to it, where that saves a
/// loop a taken branch. Keeps its memory from one function to the next.
class TestRepeater {
public:
  struct Repeat {
    uint32_t Original, Copy;
  };

  /// `Order` has the blocks as they will be laid out, and gains the copies.
  void run(MachineFunction &MF, FlowGraph &Flow, std::vector<uint32_t> &Order);

  /// What the last run has made, until the caller clears it.
  std::vector<Repeat> Repeats;

private:
  /// By block.
  std::vector<uint32_t> NumEntries, Followers;
};

} // namespace dagsel
