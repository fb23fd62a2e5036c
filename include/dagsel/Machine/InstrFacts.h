// What is known of one instruction besides its opcode and its operands. Few
// instructions have any facts, so those are kept aside.
#pragma once

#include "dagsel/Machine/InstrDesc.h"

#include <optional>

namespace dagsel {

/// What an instruction of a prologue or an epilogue does to the frame.
struct FrameEffect {
  enum Kind : uint8_t {
    /// SP += Offset. Not needed if StackFromAnchor will undo it.
    MoveStack,
    /// The caller's Reg is now at SP + Offset, a multiple of four.
    Save,
    /// Reg has the caller's value again, and is no longer anchored.
    Restore,
    /// Reg = SP + Offset, and it stays so, whatever becomes of SP.
    Anchor,
    /// SP = Reg + Offset, where Reg is anchored.
    StackFromAnchor,
    /// The return address gets its signature, or loses it.
    ToggleSignature,
  };
  Kind Role = MoveStack;
  PhysReg Reg = 0;
  int32_t Offset = 0;

  bool operator==(const FrameEffect &) const = default;
};

/// One value of a stack map.
struct SiteValue {
  /// As the standard section numbers them.
  enum Kind : uint8_t {
    InRegister = 1, ///< `Base`.
    Address,        ///< `Base + Offset`, which is that of `Object`.
    InSlot,         ///< At that address.
    Constant,       ///< `Offset`.
  };
  Kind Role = Constant;
  PhysReg Base = 0;
  uint16_t Size = 0;
  /// The virtual register whose slot it is in.
  uint32_t Kept = 0;
  /// Allocation finds the slot, and frame layout the address.
  uint32_t Object = 0;
  int64_t Offset = 0;
};

/// A trap, a call or an access that has a tag, a stack map, or both.
struct MachineSite {
  uint64_t Tag = 0, MapId = 0;
  /// A range of MachineFunction::SiteValues.
  uint32_t FirstValue = 0, NumValues = 0;
  /// No-ops after the call fill it up to this size.
  uint16_t PatchBytes = 0;
  /// Those of StackMap::Flag.
  uint8_t Flags = 0;
  bool IsCall = false;
};

struct InstrFacts {
  static constexpr uint32_t None = UINT32_MAX;

  /// Where it comes from: the position that it, or the instruction that it was
  /// made for, had when MachineFunction::trackSources was called. With a
  /// MachineTrace, a greater number stands for a cause.
  uint32_t Source = None;
  /// A range of MachineFunction::FrameEffects.
  uint32_t FirstEffect = 0, NumEffects = 0;
  /// For a variadic instruction: where the descriptors of its further operands
  /// start in MachineFunction::Constraints.
  uint32_t FirstConstraint = None;
  /// For a return or a tail call: how far the stack pointer then lies above
  /// where it was on entry.
  int32_t Popped = 0;
  /// With debug info: a list of what it puts where, in DebugNotes::Placements.
  uint32_t Placed = None;
  /// A position in MachineFunction::Sites.
  uint32_t Site = None;
  /// For a variadic instruction: what it writes, in place of its ImplicitDefs.
  std::optional<RegUnitMask> Clobbers{};
};

} // namespace dagsel
