// One module in memory, and all that must be undone when it goes.
#pragma once

#include "JIT/Debuggers.h"
#include "JIT/ThreadLocals.h"
#include "dagsel/Embed/JIT.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Memory.h"

namespace dagsel {
class Subtarget;
} // namespace dagsel

namespace dagsel::jit {

class Image {
public:
  using Routine = void (*)();

  Image() = default;
  Image(const Image &) = delete;
  Image &operator=(const Image &) = delete;
  ~Image();

  /// Makes the unwind tables known, and runs the constructors.
  void start();

  llvm::sys::OwningMemoryBlock Memory;
  llvm::StringMap<void *> Exports;
  /// The start of .eh_frame, which a zero length ends.
  uint8_t *FrameTable = nullptr;
  /// Constructors run from first to last, destructors from last to first.
  std::vector<Routine> Constructors, Destructors;
  /// Whether the C library may hold functions to run, under the address of this
  /// image, which is the module's __dso_handle.
  bool HasExitHandlers = false;
  std::unique_ptr<ThreadLocals> PerThread;
  std::unique_ptr<GDBEntry> Debugged;

private:
  bool IsStarted = false;
};

/// Links and starts an object that dagsel has made for `Target`. Its code must
/// be position-independent, and take no undefined symbol to be near.
llvm::Expected<embed::JITModule> loadObject(llvm::StringRef Object,
                                            const Subtarget &Target,
                                            const embed::JITOptions &Options);

} // namespace dagsel::jit
