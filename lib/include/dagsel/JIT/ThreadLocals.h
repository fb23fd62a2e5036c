// The thread-local variables of a module that the dynamic linker never saw.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <atomic>
#include <forward_list>
#include <string>

namespace dagsel::jit {

/// Unlike a pthread_t, it is never given to another thread. It is not zero.
uint64_t getThreadNumber();

/// A thread gets its copy when it first asks. It lasts until the module goes,
/// or a later thread takes it over. Nothing is kept in the thread, or freed
/// when it ends, since the destructors of its keys may still need the copy.
class ThreadLocals {
public:
  /// What the module's code passes to __tls_get_addr, or calls as a descriptor.
  struct Cells {
    void (*Resolver)();
    void *(*GetAddress)(const Cells *);
    ThreadLocals *Owner;
    /// The variable among the initial bytes or, without an owner, the name of
    /// one of the process.
    const void *Original;
  };

  ThreadLocals(llvm::ArrayRef<uint8_t> InitialBytes, size_t Align)
      : InitialBytes(InitialBytes), Align{Align} {}
  ThreadLocals(const ThreadLocals &) = delete;
  ThreadLocals &operator=(const ThreadLocals &) = delete;
  ~ThreadLocals();

  /// A copy of the name that lasts as long as this does.
  const char *keep(llvm::StringRef Name);
  /// The calling thread's copy of a variable. Only its first call takes a lock.
  void *find(const void *Original);
  /// Stands in for __tls_get_addr.
  static void *getAddress(const Cells *Variable);

private:
  struct Copy;
  struct Table;
  uint8_t *makeCopy();

  llvm::ArrayRef<uint8_t> InitialBytes;
  std::align_val_t Align;
  std::atomic<Table *> Copies = nullptr;
  std::forward_list<std::string> Names;
};

} // namespace dagsel::jit
