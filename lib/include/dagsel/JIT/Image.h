// One module in memory, and all that must be undone when it goes.
#pragma once

#include "dagsel/JIT/Arena.h"
#include "dagsel/JIT/Debuggers.h"
#include "dagsel/JIT/JITModule.h"
#include "dagsel/JIT/LinkerNames.h"
#include "dagsel/JIT/ThreadLocals.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <atomic>
#include <map>
#include <mutex>

namespace dagsel {
class ModuleSource;
struct ObjectFile;
class TargetEmitter;
struct CompilerOptions;
} // namespace dagsel

namespace dagsel::jit {

/// The variable that holds the target of a redirectable function. It has a name
/// of its own, so that no module can take it for code, or code for it.
inline std::string getTargetName(std::string_view Function) {
  return std::string(Function) + ".target";
}

/// A symbol that a module defines.
struct Export {
  /// For a thread-local, that of its initial value.
  void *Address = nullptr;
  ThreadLocals *PerThread = nullptr;
  bool IsHidden = false, IsWeak = false;
  /// Whether it is a variable of the size and the alignment of a pointer.
  bool CanHoldAddress = false;

  /// Its address for the calling thread.
  void *locate() const {
    return PerThread ? PerThread->find(Address) : Address;
  }
  bool redirect(const void *Target) const;
};

/// The modules that see each other's names.
struct Namespace {
  /// Only among modules whose constructors have run. Hold the lock.
  Image *findDefiner(llvm::StringRef Name) const;

  std::mutex Mutex;
  /// The text of a name belongs to its image.
  llvm::DenseMap<llvm::StringRef, Image *> Definers;
};

/// Once it has been started, only close() may end it.
class Image {
public:
  using Routine = void (*)();

  /// What wrappers call the image, and atThreadExit().
  static constexpr llvm::StringLiteral HandleName = "__dagsel_image";
  static constexpr llvm::StringLiteral AtThreadExitName =
      "__dagsel_at_thread_exit";

  explicit Image(const embed::JITNamespace *Joined);
  ~Image();

  /// Finds a name in its namespace, and keeps the module that defines it.
  std::optional<Export> bind(llvm::StringRef Name);
  /// Adds its exports to its namespace. They are seen once it has been started.
  llvm::Error claimNames();
  /// Lists must come in order of rank.
  void addRoutines(RoutineList Kind, llvm::ArrayRef<Routine> Pointers);
  /// Runs the constructors. They get the arguments of main: those of the
  /// process, or these.
  void start();
  void start(int Count, char **Arguments);
  /// Withdraws its names. When no other module is bound to it, the calling
  /// thread's thread-locals are destroyed. When all other threads have
  /// destroyed theirs, the module's destructors run and the image is deleted.
  void close();
  /// Stands in for __cxa_thread_atexit.
  static int atThreadExit(void (*Function)(void *), void *Object, Image *Owner);

  Allocation Memory;
  llvm::StringMap<Export> Exports;
  std::atomic<bool> HasStarted = false;
  /// Whether the C library may hold functions to run, under the address of this
  /// image, which is the module's __dso_handle.
  bool HasExitHandlers = false;
  uint8_t FramePointerNumber = 0;
  /// Its SiteTables.
  llvm::ArrayRef<uint8_t> Sites;
  std::unique_ptr<ThreadLocals> PerThread;
  std::unique_ptr<GDBEntry> Debugged;

private:
  struct ThreadDestructor;
  /// By the number of the thread, and then oldest first.
  using ThreadDestructorMap = std::multimap<uint64_t, ThreadDestructor *>;
  using ImageList = llvm::SmallVector<Image *, 0>;

  void withdrawNames();
  void runOwnThreadDestructors();
  /// Takes a user away. If the image goes, it returns those that it held.
  ImageList release();
  /// Takes a holder from each. A chain of modules may be too long to recurse
  /// on.
  static void letGo(llvm::ArrayRef<Image *> Images);

  /// Constructors run from first to last, destructors from last to first.
  std::vector<Routine> Constructors, Destructors;
  std::shared_ptr<Namespace> Names;
  /// The modules that it is bound to.
  ImageList Held;
  /// The owner, and each module that is bound to it.
  std::atomic<size_t> Holders = 1;
  /// The holders as one, and each destructor that a thread has yet to finish.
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
