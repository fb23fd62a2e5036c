// One module in memory, and all that must be undone when it goes.
#pragma once

#include "dagsel/JIT/Debuggers.h"
#include "dagsel/JIT/JITModule.h"
#include "dagsel/JIT/LinkerNames.h"
#include "dagsel/JIT/ThreadLocals.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Memory.h"

#include <atomic>
#include <map>

namespace dagsel {
class ModuleSource;
struct ObjectFile;
class TargetEmitter;
struct CompilerOptions;
} // namespace dagsel

namespace dagsel::jit {

/// Once it has been started, only close() may end it.
class Image {
public:
  using Routine = void (*)();

  /// Code addresses the data of its own module with 32 bits.
  static constexpr uint64_t MaxBytes = uint64_t{1} << 31;
  static constexpr const char *TooLarge =
      "the module needs more than the limit of 2 GiB of memory";
  /// What wrappers call the image, and atThreadExit().
  static constexpr llvm::StringLiteral HandleName = "__dagsel_image";
  static constexpr llvm::StringLiteral AtThreadExitName =
      "__dagsel_at_thread_exit";

  /// Lists must come in order of rank.
  void addRoutines(RoutineList Kind, llvm::ArrayRef<Routine> Pointers);
  /// Makes the unwind tables known, and runs the constructors. They get the
  /// arguments of main: those of the process, or these.
  void start();
  void start(int Count, char **Arguments);
  /// Destroys the calling thread's thread-locals. When all other threads have
  /// destroyed theirs, the module's destructors run and the image is deleted.
  void close();
  /// Stands in for __cxa_thread_atexit.
  static int atThreadExit(void (*Function)(void *), void *Object, Image *Owner);

  llvm::sys::OwningMemoryBlock Memory;
  llvm::StringMap<void *> Exports;
  /// The start of .eh_frame, which a zero length ends.
  uint8_t *FrameTable = nullptr;
  /// Whether the C library may hold functions to run, under the address of this
  /// image, which is the module's __dso_handle.
  bool HasExitHandlers = false;
  std::unique_ptr<ThreadLocals> PerThread;
  std::unique_ptr<GDBEntry> Debugged;

private:
  struct ThreadDestructor;
  /// By the number of the thread, and then oldest first.
  using ThreadDestructorMap = std::multimap<uint64_t, ThreadDestructor *>;

  void runOwnThreadDestructors();
  void release();

  /// Constructors run from first to last, destructors from last to first.
  std::vector<Routine> Constructors, Destructors;
  /// The owner, and each destructor that a thread has yet to finish.
  std::atomic<size_t> Users = 1;
  std::mutex Mutex;
  ThreadDestructorMap ThreadDestructors;
};

/// Links and spoils an object that was made for `Target`. Its code must be
/// position-independent, and take no undefined symbol to be near.
llvm::Expected<std::unique_ptr<Image>>
linkObject(ObjectFile &Object, const TargetEmitter &Target,
           const embed::JITOptions &Options);
/// Compiles and links. None of the module's code has run yet.
llvm::Expected<std::unique_ptr<Image>>
linkModule(ModuleSource &Source, CompilerOptions Options,
           const embed::JITOptions &Linking);
/// Starts the image, or passes on the error.
llvm::Expected<embed::JITModule>
startImage(llvm::Expected<std::unique_ptr<Image>> Linked);

} // namespace dagsel::jit
