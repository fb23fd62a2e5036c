// The memory that all modules of the process share.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dagsel {
class TargetEmitter;
} // namespace dagsel

namespace dagsel::jit {

class Arena;
class Image;

/// The module whose code or constants hold `Address`, or null. It takes no lock
/// and calls nothing, so a signal handler may use it. The image lasts only as
/// long as the caller knows its module to be loaded.
const Image *findImage(const void *Address);

/// A function, and its record in .eh_frame.
struct FrameRecord {
  const uint8_t *Function, *Record;
};

/// A module's two pieces of an arena, which are less than 2 GiB apart.
class Allocation {
public:
  /// Code addresses the data of its own module with 32 bits.
  static constexpr uint64_t MaxBytes = uint64_t{1} << 31;
  static constexpr const char *TooLarge =
      "the module needs more than the limit of 2 GiB of memory";

  struct Extent {
    uint64_t Size = 0, Align = 1;
  };

  Allocation() = default;
  Allocation(const Allocation &) = delete;
  Allocation &operator=(const Allocation &) = delete;
  ~Allocation();

  llvm::Error reserve(const TargetEmitter &Host, Extent Fixed, size_t NumFrames,
                      Extent Variables);
  /// Executable, and never writable.
  uint8_t *getFixed() const { return FixedStart; }
  /// They start as zeros.
  uint8_t *getVariables() const { return VariablesStart; }
  llvm::Error fill(llvm::ArrayRef<uint8_t> FixedBytes);
  /// Makes it known to findImage and to unwinders. `Frames` are in order of
  /// address, and are all those of `FrameTable`, which a zero length ends.
  void publish(const Image &Owner, llvm::ArrayRef<FrameRecord> Frames,
               uint8_t *FrameTable);

private:
  bool takeFrom(Arena &Source, Extent Fixed, Extent Variables);

  Arena *Home = nullptr;
  uint8_t *FixedStart = nullptr, *VariablesStart = nullptr;
  /// The table that libgcc has been given, if it cannot find the arena's index.
  uint8_t *Registered = nullptr;
  uint32_t FixedSize = 0, VariablesSize = 0;
  bool SharesPages = false;
};

} // namespace dagsel::jit
