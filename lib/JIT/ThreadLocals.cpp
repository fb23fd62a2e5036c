#include "dagsel/JIT/ThreadLocals.h"

#include <dlfcn.h>
#include <memory>
#include <mutex>
#include <pthread.h>

namespace dagsel::jit {

uint64_t getThreadNumber() {
  static std::atomic<uint64_t> Last;
  static thread_local const uint64_t Own = ++Last;
  return Own;
}

struct ThreadLocals::Copy {
  /// Zero if the entry is free. A thread that gets the same one as an earlier
  /// thread can tell from this that the other has ended.
  std::atomic<pthread_t> Thread{};
  std::atomic<uint64_t> ThreadNumber = 0;
  uint8_t *Bytes = nullptr;
};

/// A hash table, at most half full, that may be read while it is added to.
struct ThreadLocals::Table {
  explicit Table(uint32_t Size) : Entries(new Copy[Size]), Size(Size) {}

  /// The thread's entry, or else the one that it would get.
  Copy &probe(pthread_t Thread) const {
    constexpr uint64_t GoldenRatio = 0x9E3779B97F4A7C15;
    for (uint64_t At = Thread * GoldenRatio >> 32;; ++At) {
      Copy &Entry = Entries[At & (Size - 1)];
      if (pthread_t Held = Entry.Thread; Held == Thread || Held == 0)
        return Entry;
    }
  }
  llvm::ArrayRef<Copy> entries() const { return {Entries.get(), Size}; }

  std::unique_ptr<Copy[]> Entries;
  uint32_t Size, NumUsed = 0;
  /// Other threads may still be reading the one that this has outgrown.
  std::unique_ptr<Table> Smaller;
};

ThreadLocals::~ThreadLocals() {
  if (std::unique_ptr<Table> Last{Copies})
    for (const Copy &Each : Last->entries())
      operator delete(Each.Bytes, Align);
}

const char *ThreadLocals::keep(llvm::StringRef Name) {
  return Names.emplace_front(Name).c_str();
}

uint8_t *ThreadLocals::makeCopy() {
  static constinit std::mutex Mutex;
  [[maybe_unused]] static const int Once = pthread_atfork(
      [] { Mutex.lock(); }, [] { Mutex.unlock(); }, [] { Mutex.unlock(); });
  std::lock_guard Held(Mutex);
  Table *Known = Copies;
  if (!Known || (2 * Known->NumUsed == Known->Size &&
                 !Known->probe(pthread_self()).Bytes)) {
    auto *Grown = new Table(Known ? 2 * Known->Size : 2);
    Grown->Smaller.reset(Known);
    for (const Copy &Each : Known ? Known->entries() : llvm::ArrayRef<Copy>())
      if (Each.Bytes) {
        Copy &Moved = Grown->probe(Each.Thread);
        Moved.Thread = Each.Thread.load();
        Moved.ThreadNumber = Each.ThreadNumber.load();
        Moved.Bytes = Each.Bytes;
        ++Grown->NumUsed;
      }
    Copies = Known = Grown;
  }
  Copy &Own = Known->probe(pthread_self());
  if (!Own.Bytes) {
    Own.Bytes =
        static_cast<uint8_t *>(operator new(InitialBytes.size(), Align));
    Own.Thread = pthread_self();
    ++Known->NumUsed;
  }
  std::ranges::copy(InitialBytes, Own.Bytes);
  Own.ThreadNumber = getThreadNumber();
  return Own.Bytes;
}

void *ThreadLocals::find(const void *Original) {
  const Table *Known = Copies;
  const Copy *Own = Known ? &Known->probe(pthread_self()) : nullptr;
  uint8_t *Bytes =
      Own && Own->ThreadNumber == getThreadNumber() ? Own->Bytes : makeCopy();
  return Bytes + (static_cast<const uint8_t *>(Original) - InitialBytes.data());
}

void *ThreadLocals::getAddress(const Cells *Variable) {
  if (Variable->Owner)
    return Variable->Owner->find(Variable->Original);
  return dlsym(RTLD_DEFAULT, static_cast<const char *>(Variable->Original));
}

} // namespace dagsel::jit
