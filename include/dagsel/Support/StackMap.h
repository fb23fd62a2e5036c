// What a stack_map node asks for. docs/runtimes.md has the whole picture.
#pragma once

#include <cstdint>

namespace dagsel::StackMap {

/// The operands of the node. The first two are constants.
enum Operand : uint8_t { FlagsOperand, PatchBytesOperand, FirstValueOperand };

enum Flag : uint8_t {
  /// It goes to .llvm_stackmaps. If not, its values are references, and it goes
  /// to the table of sites. The other flags need this one.
  Standard = 1,
  /// Its address is the start of the call, and not the return address.
  AtStart = 2,
  /// No-ops take the place of the call instruction.
  OmitsCall = 4,
  /// It lists the registers that code which is patched in must keep.
  ListsLiveRegisters = 8,
  /// The registers of the result and of the arguments are its first values.
  ListsPassedValues = 16,
  AllFlags = 31,
};

/// The standard section counts the values of a record in 16 bits.
inline constexpr uint32_t MaxStandardValues = UINT16_MAX - UINT8_MAX;
inline constexpr uint32_t MaxPatchBytes = UINT16_MAX;

} // namespace dagsel::StackMap
