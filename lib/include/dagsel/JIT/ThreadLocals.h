// The thread-local variables of a module that the dynamic linker never saw.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

#include <mutex>
#include <pthread.h>

namespace dagsel::jit {

/// Unlike a pthread_t, it is never given to another thread. It is not zero.
uint64_t getThreadNumber();

/// A thread gets its copy when it first asks. It lasts until the module goes,
/// or a later thread takes it over.
class ThreadLocals {
public:
  /// What the module's code passes to __tls_get_addr, or calls as a descriptor.
  struct Cells {
    void (*Resolver)();
    void *(*GetAddress)(const Cells *);
    ThreadLocals *Owner;
    /// The offset in a copy or, without an owner, the name of a variable of the
    /// process.
    union {
      size_t Offset;
      const char *Name;
    };
  };

  ThreadLocals() : HasKey(pthread_key_create(&Key, nullptr) == 0) {}
  ThreadLocals(const ThreadLocals &) = delete;
  ThreadLocals &operator=(const ThreadLocals &) = delete;
  ~ThreadLocals();

  /// The system has only so many keys.
  bool isUsable() const { return HasKey; }
  /// A copy of the name that lasts as long as this does.
  const char *keep(llvm::StringRef Name);
  /// Stands in for __tls_get_addr.
  static void *getAddress(const Cells *Variable);

  llvm::ArrayRef<uint8_t> InitialBytes;
  llvm::Align Alignment;

private:
  struct Copy {
    uint64_t ThreadNumber = 0;
    uint8_t *Bytes = nullptr;
  };
  uint8_t *findCopy();

  /// Only a cache of `Copies`: a thread that ends loses the values of its keys
  /// while the destructors of other keys have yet to run.
  pthread_key_t Key{};
  bool HasKey;
  std::mutex Mutex;
  llvm::BumpPtrAllocator Storage;
  llvm::DenseMap<pthread_t, Copy> Copies;
};

} // namespace dagsel::jit
