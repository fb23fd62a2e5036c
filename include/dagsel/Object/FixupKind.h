// How a field is filled in once the address of a symbol is known.
#pragma once

#include <cstdint>

namespace dagsel {

/// One of those below, or of the target's own. A smaller number is a relocation
/// type, which passes to the file as it is and means nothing in another format.
using FixupKind = uint32_t;

/// Whole little-endian fields, for the address or its distance from the field.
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

} // namespace dagsel
