// The source lines and the scopes of finished code.
#pragma once

#include "dagsel/Machine/DebugNotes.h"

namespace dagsel {

/// What an instruction stands for.
struct SourcePoint {
  /// Its own Source, or that of the instruction that it serves.
  uint32_t Source = InstrFacts::None;
  /// It runs for several places in the source.
  bool IsShared = false;
  /// It is in a block that only finishes what its branch has begun.
  bool OnlyFollows = false;
};

/// Fills in the rows and the scopes of `Out`, and `Points` by position.
void findLines(const MachineFunction &MF, std::vector<SourcePoint> &Points,
               debug::Code &Out);

} // namespace dagsel
