// What the passes after selection added and removed, and why, for people.
#pragma once

#include "dagsel/Machine/BlockNamer.h"
#include "dagsel/Machine/InstrFacts.h"

#include <vector>

namespace dagsel {

struct MachineFunction;

/// Why there is an instruction that selection did not make.
struct Cause {
  /// Such as "spill" or "prologue"; docs/machine-code.md lists them.
  const char *Name;
  std::string Why;
  // What it was made for, as far as that is known: a selected instruction, the
  // virtual register that it moves, or the selected block that it leaves.
  uint32_t Source = InstrFacts::None, Value = InstrFacts::None,
           Block = InstrFacts::None;
};

struct MachineTrace {
  /// By position in MachineFunction::Blocks. Whoever asks for the trace names
  /// the selected blocks. Block layout keeps the list up, and names new ones.
  std::vector<std::string> BlockNames;
  BlockNamer Namer;

  /// By Source, so there is one for each selected instruction: why nothing
  /// stems from it any more, or null.
  std::vector<const char *> WhyRemoved;
  /// The Sources after those stand for these.
  std::vector<Cause> Causes;
  /// Pairs of Sources. The second has taken over the work of the first.
  std::vector<std::pair<uint32_t, uint32_t>> Merged;
  /// By VirtReg: why it does not have one register throughout, or nothing.
  std::vector<std::string> WhySplit;

  /// Null for a selected instruction.
  const Cause *findCause(uint32_t Source) const {
    return Source >= WhyRemoved.size() && Source != InstrFacts::None
               ? &Causes[Source - WhyRemoved.size()]
               : nullptr;
  }
};

/// Such as "bb3" if the function has no trace.
std::string getBlockName(const MachineFunction &MF, uint32_t Id);

} // namespace dagsel
