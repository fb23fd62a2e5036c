// A page that other threads may be running cannot be made writable, even for a
// moment. So the kernel is asked to write it, through /proc/self/mem, as it
// does for a debugger; it also sees to the instruction caches. A second,
// writable mapping would do too, but it needs shared memory. A child of fork
// would then share code with its parent, and gdb could set no breakpoint.

#include "JIT/CodeWriter.h"

#include "dagsel/Emit/TargetLoader.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/Memory.h"

#include <fcntl.h>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>

namespace dagsel::jit {
namespace {

using llvm::sys::Memory;

/// It stays open, since opening it takes longer than the rest of loading.
class MemoryFile {
public:
  /// Negative if it cannot be opened.
  int get() {
    std::lock_guard Held(Mutex);
    if (Opener == getpid() && isStillOpen())
      return File;
    close();
    File = open("/proc/self/mem", O_RDWR | O_CLOEXEC);
    Opener = getpid();
    fstat(File, &Opened);
    return File;
  }
  void close() {
    if (isStillOpen())
      ::close(File);
    File = -1;
  }

  std::mutex Mutex;

private:
  /// A program may close all its files, and the number then goes to another.
  bool isStillOpen() const {
    struct stat Now{};
    return File >= 0 && fstat(File, &Now) == 0 && Now.st_ino == Opened.st_ino &&
           Now.st_dev == Opened.st_dev;
  }

  int File = -1;
  pid_t Opener = 0;
  struct stat Opened{};
};

constinit MemoryFile OwnMemory;

off_t getPosition(const void *Address) {
  return static_cast<off_t>(reinterpret_cast<uintptr_t>(Address));
}

/// A kernel may refuse such writes. An emulator may put the program at another
/// address, or go on running its translation of the old bytes.
bool tryWritingInPlace(const TargetLoader &Host) {
  const char *Known = "a mark", *Read = nullptr;
  constexpr ssize_t Width = sizeof(Read);
  if (pread(OwnMemory.get(), static_cast<void *>(&Read), Width,
            getPosition(static_cast<void *>(&Known))) != Width ||
      Read != Known)
    return false;
  std::error_code Failure;
  llvm::sys::OwningMemoryBlock Page(Memory::allocateMappedMemory(
      1, nullptr, Memory::MF_READ | Memory::MF_EXEC, Failure));
  auto Returns = [&](uint8_t Number) {
    std::array<uint8_t, TargetLoader::StubSize> Code{};
    Host.writeReturn(Code.data(), Number);
    return !writeInPlace(static_cast<uint8_t *>(Page.base()), Code) &&
           reinterpret_cast<int (*)()>(Page.base())() == Number;
  };
  return !Failure && Returns(1) && Returns(2);
}

} // namespace

bool canWriteInPlace(const TargetLoader &Host) {
  static const bool Works = [&] {
    // A child must not be left with a way to write its parent's memory.
    pthread_atfork([] { OwnMemory.Mutex.lock(); },
                   [] { OwnMemory.Mutex.unlock(); },
                   [] {
                     OwnMemory.close();
                     OwnMemory.Mutex.unlock();
                   });
    bool Succeeded = tryWritingInPlace(Host);
    if (std::lock_guard Held(OwnMemory.Mutex); !Succeeded)
      OwnMemory.close();
    return Succeeded;
  }();
  return Works && OwnMemory.get() >= 0;
}

std::error_code writeInPlace(uint8_t *To, llvm::ArrayRef<uint8_t> Bytes) {
  for (int File = OwnMemory.get(); !Bytes.empty();) {
    ssize_t Count = pwrite(File, Bytes.data(), Bytes.size(), getPosition(To));
    if (Count <= 0)
      return Count < 0 ? llvm::errnoAsErrorCode()
                       : std::make_error_code(std::errc::io_error);
    To += Count;
    Bytes = Bytes.drop_front(Count);
  }
  return {};
}

std::error_code writeWholePages(uint8_t *To, llvm::ArrayRef<uint8_t> Bytes) {
  llvm::sys::MemoryBlock Pages(To, Bytes.size());
  if (std::error_code Failure = Memory::protectMappedMemory(
          Pages, Memory::MF_READ | Memory::MF_WRITE))
    return Failure;
  std::ranges::copy(Bytes, To);
  return Memory::protectMappedMemory(Pages, Memory::MF_READ | Memory::MF_EXEC);
}

} // namespace dagsel::jit
