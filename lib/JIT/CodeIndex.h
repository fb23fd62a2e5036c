// From an address in an arena's code to its module and its unwind record.
#pragma once

#include "dagsel/JIT/Arena.h"

namespace dagsel::jit {

/// Readers take no lock. Whoever changes it holds that of the arenas.
class CodeIndex {
public:
  /// A module takes whole granules, and more of them than it has frames.
  static constexpr size_t Granule = 64;

  /// How much room it needs for so much code, as zeros that follow the code.
  static size_t getSize(size_t CodeSize);
  CodeIndex(uint8_t *Code, size_t CodeSize);

  /// `Frames` are in order of address.
  void add(llvm::ArrayRef<uint8_t> Range, const Image *Owner,
           llvm::ArrayRef<FrameRecord> Frames);
  void remove(llvm::ArrayRef<uint8_t> Range);
  const Image *find(const void *Address) const;

private:
  struct Entry;
  struct Header;
  void set(size_t Slot, const void *Function, const void *Record);
  void reset(size_t First, size_t End);

  uint8_t *Code;
  size_t CodeSize;
  Header *Table;
  Entry *Entries;
  /// A frame's record that covers no address.
  const uint8_t *NoRecord;
  const Image **Owners;
};

} // namespace dagsel::jit
