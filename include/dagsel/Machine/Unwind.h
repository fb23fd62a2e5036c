// What an unwinder must know of a function. It is gathered from the frame
// effects of the finished code.
#pragma once

#include "dagsel/Machine/InstrDesc.h"

namespace dagsel {

/// The part of a target's ABI that concerns unwinding.
struct UnwindConvention {
  PhysReg StackPointer = 0;
  /// The DWARF number of the return address, or of the link register.
  uint8_t ReturnAddressColumn = 0;
  /// The size of the return address if a call pushes it, or else zero.
  uint8_t PushedByCall = 0;
  /// Where a landing pad is handed the exception and the selector.
  PhysReg ExceptionRegister = 0, SelectorRegister = 0;
  RegClassId PointerClass = 0;
  /// Its tables say only how to undo the prologue, and so need no frame marks.
  bool DescribesBodyOnly = false;
};

/// Something that holds from one place in the code on. The CFA is the value
/// that the stack pointer had before the call.
struct UnwindMark {
  enum Kind : uint8_t {
    /// The CFA is Column + Value. The second form keeps the last Column.
    DefineCFA,
    OffsetCFA,
    /// The caller's Column is at CFA + Value, or back in its register.
    Saved,
    Restored,
    /// The return address is now signed if it was not, or the reverse.
    SignatureToggled,
    /// The calls since the last such mark unwind to the block `Pad`, with the
    /// action `Value`.
    EndOfCalls,
  };
  static constexpr uint32_t NoPad = ~0U;

  /// How many instructions come before it, counted in the order of the blocks.
  uint32_t Position = 0;
  Kind Role = DefineCFA;
  /// A register, as DWARF numbers it.
  uint16_t Column = 0;
  int32_t Value = 0;
  uint32_t Pad = NoPad;
};

} // namespace dagsel
