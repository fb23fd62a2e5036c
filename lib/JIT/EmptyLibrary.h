// Reserves addresses in a way that makes them known to every unwinder.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dagsel::jit {

/// Loads a shared library that has nothing but `Size` bytes of addresses, for
/// good, and returns their start or null. The dynamic linker will say that its
/// .eh_frame_hdr lies in them, at `IndexOffset`.
uint8_t *loadEmptyLibrary(uint16_t Machine, size_t Size, size_t IndexOffset,
                          size_t IndexSize);

} // namespace dagsel::jit
