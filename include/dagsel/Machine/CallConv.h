// What the machine passes need of a target's CallingConvention records.
// Target.td explains the fields.
#pragma once

#include "dagsel/Machine/Unwind.h"
#include "dagsel/Support/CallConv.h"

namespace dagsel {

struct SavedRegisters {
  /// In the order in which a prologue saves them.
  llvm::ArrayRef<PhysReg> Integers{}, Floats{};
  RegClassId FloatsSavedAs = 0;
  /// What a function must leave as it was: those, and the return address if
  /// values may be put there.
  RegUnitMask Units = 0;
  /// What a call may write, besides its results.
  RegUnitMask Clobbers = 0;
  /// Those of `Units` that are never allocated, so that no use of one is seen.
  RegUnitMask Unallocated = 0;
};

/// What all the conventions of a target have in common, and what each saves.
struct FrameConvention : UnwindConvention {
  PhysReg ReturnAddress = 0, FramePointer = 0, BasePointer = 0, Scratch = 0;
  uint8_t StackAlignment = 1, FramePointerBias = 0;
  bool OffsetsReachOnlyUp = false;
  uint32_t MaxFrameSize = 0;
  /// The instructions of StackOperations, or INVALID.
  uint16_t StackSave = 0, StackRestore = 0;
  std::array<SavedRegisters, NumCallConvs> Saves{};

  const SavedRegisters &getSaves(CallConv Convention) const {
    return Saves[index(Convention)];
  }
};

} // namespace dagsel
