// Numbers as a target keeps them in memory.
#pragma once

#include <cstdint>

namespace dagsel {

/// Writes the low `Size` bytes of `Value`, which are at most eight.
inline void writeNumber(uint8_t *Field, uint64_t Value, unsigned Size,
                        bool IsBigEndian) {
  for (unsigned I = 0; I != Size; ++I)
    Field[IsBigEndian ? Size - 1 - I : I] = Value >> 8 * I;
}

inline uint64_t readNumber(const uint8_t *Field, unsigned Size,
                           bool IsBigEndian) {
  uint64_t Value = 0;
  for (unsigned I = 0; I != Size; ++I)
    Value |= uint64_t{Field[IsBigEndian ? Size - 1 - I : I]} << 8 * I;
  return Value;
}

template <typename ByteList>
void appendNumber(ByteList &Bytes, uint64_t Value, unsigned Size,
                  bool IsBigEndian) {
  Bytes.resize_for_overwrite(Bytes.size() + Size);
  writeNumber(Bytes.end() - Size, Value, Size, IsBigEndian);
}

} // namespace dagsel
