#include "JIT/ThreadLocals.h"

#include "llvm/Support/StringSaver.h"

#include <dlfcn.h>

namespace dagsel::jit {

ThreadLocals::~ThreadLocals() {
  if (HasKey)
    pthread_key_delete(Key);
}

const char *ThreadLocals::keep(llvm::StringRef Name) {
  return llvm::StringSaver(Storage).save(Name).data();
}

void *ThreadLocals::getAddress(const Cells *Variable) {
  ThreadLocals *Owner = Variable->Owner;
  if (!Owner)
    return dlsym(RTLD_DEFAULT, Variable->Name);
  auto *Copy = static_cast<uint8_t *>(pthread_getspecific(Owner->Key));
  if (!Copy) {
    std::lock_guard Held(Owner->Mutex);
    Copy = static_cast<uint8_t *>(
        Owner->Storage.Allocate(Owner->InitialBytes.size(), Owner->Alignment));
    std::ranges::copy(Owner->InitialBytes, Copy);
    pthread_setspecific(Owner->Key, Copy);
  }
  return Copy + Variable->Offset;
}

} // namespace dagsel::jit
