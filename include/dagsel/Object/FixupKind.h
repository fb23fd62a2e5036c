// How a field is filled in once the address of a symbol is known.
#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace dagsel {

/// One of those below, or of the target's own. A smaller number is a relocation
/// type, which passes to the file as it is and means nothing in another format.
using FixupKind = uint32_t;

/// Whole fields of data, for the address or its distance from the field.
enum : FixupKind {
  FixupAbsolute8 = 1U << 24,
  FixupAbsolute16,
  FixupAbsolute32,
  FixupAbsolute64,
  FixupRelative8,
  FixupRelative16,
  FixupRelative32,
  FixupRelative64,
  FirstTargetFixup,
};

/// The bytes that one of those fills, or zero for any other kind.
constexpr unsigned getDataSize(FixupKind Kind) {
  return Kind >= FixupAbsolute8 && Kind < FirstTargetFixup ? 1 << Kind % 4 : 0;
}

/// What a fixup takes the address of, in the JIT.
enum class FixupGoal : uint8_t {
  Symbol,
  /// The symbol if it is in reach, or else a stub that jumps to it.
  Callee,
  /// A cell that holds the address of the symbol.
  AddressCell,
  /// The argument of __tls_get_addr, which is also a descriptor.
  ThreadLocalCells,
};

/// A row of a target's `Fixups`, which dag-tblgen makes of its description.
struct FixupDesc {
  uint32_t ElfType = 0;
  bool NeedsSymbol = false;
  FixupGoal Goal = FixupGoal::Symbol;
};

inline FixupDesc describeFixup(llvm::ArrayRef<FixupDesc> Rows, FixupKind Kind) {
  if (Kind >= FixupAbsolute8)
    return Rows[Kind - FixupAbsolute8];
  const auto *Row = std::ranges::find(Rows, Kind, &FixupDesc::ElfType);
  return Row == Rows.end() ? FixupDesc{Kind} : *Row;
}

} // namespace dagsel
