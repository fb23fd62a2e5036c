#include "dagsel/JIT/ThreadLocals.h"

#include "llvm/Support/StringSaver.h"

#include <atomic>
#include <dlfcn.h>

namespace dagsel::jit {

uint64_t getThreadNumber() {
  static std::atomic<uint64_t> Last;
  static thread_local const uint64_t Own = ++Last;
  return Own;
}

ThreadLocals::~ThreadLocals() {
  if (HasKey)
    pthread_key_delete(Key);
}

const char *ThreadLocals::keep(llvm::StringRef Name) {
  return llvm::StringSaver(Storage).save(Name).data();
}

uint8_t *ThreadLocals::findCopy() {
  std::lock_guard Held(Mutex);
  Copy &Own = Copies[pthread_self()];
  if (!Own.Bytes)
    Own.Bytes = static_cast<uint8_t *>(
        Storage.Allocate(InitialBytes.size(), Alignment));
  if (std::exchange(Own.ThreadNumber, getThreadNumber()) != getThreadNumber())
    std::ranges::copy(InitialBytes, Own.Bytes);
  pthread_setspecific(Key, Own.Bytes);
  return Own.Bytes;
}

void *ThreadLocals::getAddress(const Cells *Variable) {
  ThreadLocals *Owner = Variable->Owner;
  if (!Owner)
    return dlsym(RTLD_DEFAULT, Variable->Name);
  auto *Bytes = static_cast<uint8_t *>(pthread_getspecific(Owner->Key));
  return (Bytes ? Bytes : Owner->findCopy()) + Variable->Offset;
}

} // namespace dagsel::jit
