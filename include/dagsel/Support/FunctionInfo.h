// What is known of a function apart from its code. It travels unchanged from
// the graph to the machine code.
#pragma once

#include "dagsel/Support/Ids.h"

#include <memory>
#include <vector>

namespace dagsel {

struct AsmStatement;
struct ExceptionTable;
namespace debug {
struct Function;
} // namespace debug

/// How far the stack may grow between two probes: half of the smallest guard
/// page. The other half is for what the caller, and the part of the prologue
/// that saves registers, may have left untouched.
inline constexpr int64_t ProbeInterval = 2048;

struct FunctionInfo {
  SymbolId Symbol = SymbolId::None;
  /// If it is set, no call of another symbol returns twice.
  SymbolId ReturnsTwiceCallee = SymbolId::None;
  bool OptimizeForSize = false;
  /// With that: smaller code is wanted even if it is much slower.
  bool MinimizeSize = false;
  bool KeepFramePointer = false;
  /// The same, but only if it turns out to make calls.
  bool KeepFramePointerUnlessLeaf = false;
  /// Even if it sets up no frame pointer, it leaves the caller's in place.
  bool ReservesFramePointer = false;
  bool NoRedZone = false;
  bool NoJumpTables = false;
  /// It may run at another address than it is linked for, as a kernel does at
  /// first. A symbol that it takes the address of still has the linker's value.
  bool HasAbsoluteAddresses = false;
  /// Only its own floats and vectors may go in their registers.
  bool NoImplicitFloat = false;
  /// The processor may take a denormal operand for zero.
  bool FlushesDenormals = false;
  /// Nothing unwinds through it.
  bool NoUnwindTable = false;
  /// No two calls or traps may become one, so that a crash shows which it was.
  bool KeepsCallsApart = false;
  /// The calls that lowering adds take their addresses from the GOT.
  bool LibraryAvoidsPLT = false;
  /// Its frame holds every callee-saved integer register, for a garbage
  /// collector to find.
  bool SavesAllIntegers = false;
  /// It calls setjmp or the like.
  bool CallsReturnsTwice = false;
  /// It touches each page as its stack grows, so as to skip no guard page.
  bool ProbesStack = false;
  /// Its frame has an object that is exposed as a Guard.
  bool HasStackGuard = false;
  /// An indirect call, and an indirect jump, may land only on a marker.
  bool MarksEntry = false, MarksJumpTargets = false;
  /// Whether it signs a return address that it saves, and one that it does not.
  bool SignsReturnAddress = false, SignsInLeaf = false;
  bool SignsWithKeyB = false;
  /// Its body is assembly, which makes any frame and returns by itself.
  bool IsNaked = false;
  /// It handles an interrupt that has pushed a word more, which it must pop.
  bool HasErrorCode = false;
  /// It has tagged nodes or stack maps.
  bool HasSites = false;
  /// No value is given this register, and only write_pinned changes it.
  PhysReg PinnedRegister = 0;
  /// Its caller gets that register back as it was, like any saved one.
  bool RestoresPinned = false;
  /// For -O3: whether calls of it are to be inlined never, whatever its size,
  /// or more readily than others.
  bool IsNeverInlined = false, IsAlwaysInlined = false, IsWorthInlining = false;
  /// If it is weak, any definition that may win over it does the same.
  bool HasEqualRivals = false;
  /// How many no-ops follow any marker at its entry, for others to patch.
  uint16_t NumEntryNops = 0;
  /// In bytes, or zero: how well the stack is aligned at its entry if that is
  /// less than the ABI says, and how well it must align the stack itself.
  uint16_t KnownStackAlign = 0, WantedStackAlign = 0;
  /// The target's profiler, if it calls that before its prologue.
  SymbolId EntryHook = SymbolId::None;
  /// A larger frame deserves a warning.
  uint32_t QuietFrameSize = UINT32_MAX;
  /// Null unless it has landing pads.
  std::shared_ptr<const ExceptionTable> Exceptions{};
  /// Null unless it has inline assembly.
  std::shared_ptr<const std::vector<AsmStatement>> Statements{};
  /// Null unless it has debug info.
  std::shared_ptr<const debug::Function> Debug{};
};

/// A piece of the stack frame, named by its position in the function's list.
struct FrameObject {
  enum Kind : uint8_t {
    Local,
    Spill,
    /// Lies `Offset` bytes after the first argument passed on the stack.
    IncomingArgument,
    /// The arguments of the next call: at the stack pointer, at most one.
    OutgoingArguments,
  };
  /// With a stack guard, objects lie in this order from low addresses to high.
  /// So a buffer that overflows meets only other buffers before the guard.
  enum Exposure : uint8_t { Hidden, Addressed, Buffer, Guard };
  uint64_t Size = 0;
  int64_t Offset = 0;
  /// Locals with the same non-zero number are never live together, and share
  /// their storage.
  uint32_t SharedSlot = 0;
  uint8_t Log2Align = 0;
  Kind Role = Local;
  Exposure Exposed = Hidden;
};

} // namespace dagsel
