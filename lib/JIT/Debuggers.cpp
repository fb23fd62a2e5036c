// gdb finds a list and a function by their names, and reads the list whenever
// the function is called. That makes the list the one global of the libraries.
// Both are local to this file, so that other JITs can have their own.

#include "dagsel/JIT/Debuggers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <fcntl.h>
#include <mutex>
#include <unistd.h>

namespace dagsel::jit {
namespace {

struct GDBList {
  enum Action : uint32_t { Nothing, Register, Unregister };
  uint32_t Version = 1;
  Action Last = Nothing;
  GDBEntry::Link *Subject = nullptr, *First = nullptr;
};

[[gnu::used]] GDBList Registered asm("__jit_debug_descriptor");
std::mutex RegisteredMutex;

[[gnu::used, gnu::noinline]] void stopInGDB() asm("__jit_debug_register_code");
void stopInGDB() { asm volatile("" : : "r"(&Registered) : "memory"); }

void notifyGDB(GDBList::Action What, GDBEntry::Link &Subject) {
  Registered.Last = What;
  Registered.Subject = &Subject;
  stopInGDB();
}

} // namespace

GDBEntry::GDBEntry(std::string Contents) : Object(std::move(Contents)) {
  std::lock_guard Held(RegisteredMutex);
  Listed = {Registered.First, nullptr, Object.data(), Object.size()};
  if (Listed.Next)
    Listed.Next->Previous = &Listed;
  Registered.First = &Listed;
  notifyGDB(GDBList::Register, Listed);
}

GDBEntry::~GDBEntry() {
  std::lock_guard Held(RegisteredMutex);
  (Listed.Previous ? Listed.Previous->Next : Registered.First) = Listed.Next;
  if (Listed.Next)
    Listed.Next->Previous = Listed.Previous;
  notifyGDB(GDBList::Unregister, Listed);
}

llvm::Error appendToPerfMap(llvm::StringRef Lines) {
  std::string Name = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  // Anyone can guess the name, and so could leave a link there.
  int File = open(Name.c_str(),
                  O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (File < 0)
    return llvm::createFileError(Name, llvm::errnoAsErrorCode());
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/true, /*unbuffered=*/true);
  Out << Lines;
  Out.close();
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure ? llvm::createFileError(Name, Failure)
                 : llvm::Error::success();
}

} // namespace dagsel::jit
