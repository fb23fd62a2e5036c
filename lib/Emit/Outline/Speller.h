// Says of each instruction of a finished function whether it may move to
// another function, and which others are the same.
#pragma once

#include "Emit/Outline/Repeats.h"
#include "dagsel/Machine/MachineFunction.h"

#include "llvm/ADT/StringMap.h"

namespace dagsel {
class TargetEmitter;
} // namespace dagsel

namespace dagsel::outline {

/// Whether any of its code may be moved out.
bool mayOutlineFrom(const MachineFunction &MF);

class Speller {
public:
  /// Adds a letter for each instruction, and a Fixed one after each block.
  void spell(const MachineFunction &MF, const TargetEmitter &Target);

  std::vector<Letter> Text;

private:
  uint32_t getId(const MachineFunction &MF, const MachineInstr &MI);

  llvm::StringMap<uint32_t> Ids;
};

} // namespace dagsel::outline
