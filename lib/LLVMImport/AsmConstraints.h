// Chooses a place for each operand of inline assembly.
#pragma once

#include "dagsel/SelectionDAG/AsmLowering.h"

namespace dagsel {

struct AsmRequest {
  /// The codes of each alternative, such as "r" and "m".
  std::vector<std::vector<std::string>> Alternatives;
  AsmValue Value;
  bool IsEarly = false;
  /// The statement is given its address, and not its value.
  bool IsIndirect = false;
  /// That address, or the value of an input.
  SDValue Argument{};

  // What is chosen.
  AsmPlace Place{};
  std::optional<unsigned> TiedTo{};
  /// For each part, its register, or zero if the allocator is to choose.
  std::vector<PhysReg> Registers{};
};

/// The outputs come first. Returns why not, if it cannot.
std::string placeOperands(const TargetLowering &Target,
                          llvm::MutableArrayRef<AsmRequest> Requests,
                          llvm::ArrayRef<PhysReg> Clobbers);

} // namespace dagsel
