// gdb finds a list and a function by their names, and reads the list whenever
// the function is called. So the list is a global, as is the state of the
// jitdump file. Both are local to this file, so that other JITs can have their
// own.

#include "dagsel/JIT/Debuggers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <fcntl.h>
#include <mutex>
#include <sys/mman.h>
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

/// Anyone can guess the name, and so could leave a link there.
static int openForPerf(const std::string &Name, int Flags = 0) {
  return open(Name.c_str(),
              O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | Flags,
              0600);
}

static llvm::Error appendAndClose(int File, const std::string &Name,
                                  llvm::StringRef Bytes) {
  if (File < 0)
    return llvm::createFileError(Name, llvm::errnoAsErrorCode());
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/true, /*unbuffered=*/true);
  Out << Bytes;
  Out.close();
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure ? llvm::createFileError(Name, Failure)
                 : llvm::Error::success();
}

llvm::Error appendToPerfMap(llvm::StringRef Lines) {
  std::string Name = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  return appendAndClose(openForPerf(Name), Name, Lines);
}

namespace {
/// The records of jitdump, which are in the host's byte order.
class DumpWriter {
public:
  template <typename... Numbers> void put(Numbers... Each) {
    (Bytes.append(reinterpret_cast<const char *>(&Each), sizeof Each), ...);
  }
  void putText(llvm::StringRef Text) { Bytes.append(Text).push_back(0); }
  void beginRecord(uint32_t Kind) {
    Start = Bytes.size();
    put(Kind, uint32_t{0}, Now);
  }
  void endRecord() {
    auto Size = static_cast<uint32_t>(Bytes.size() - Start);
    std::memcpy(&Bytes[Start + sizeof(uint32_t)], &Size, sizeof Size);
  }

  /// It is the clock of `perf record -k 1`.
  const uint64_t Now = std::chrono::nanoseconds(
                           std::chrono::steady_clock::now().time_since_epoch())
                           .count();
  std::string Bytes;

private:
  size_t Start = 0;
};
} // namespace

llvm::Error appendToJitDump(uint16_t Machine, llvm::StringRef Name,
                            llvm::ArrayRef<uint8_t> Code,
                            llvm::ArrayRef<ObjectFile::SourceLine> Lines) {
  constexpr uint32_t Magic = 0x4A695444, Version = 1, HeaderSize = 40;
  constexpr uint32_t CodeRecord = 0, LinesRecord = 2;
  static uint32_t Dumper = 0;
  static uint64_t NumDumped = 0;
  std::lock_guard Held(RegisteredMutex);
  auto Process = static_cast<uint32_t>(getpid());
  std::string Path = "/tmp/jit-" + std::to_string(Process) + ".dump";
  int File = openForPerf(Path, Dumper == Process ? 0 : O_TRUNC);
  DumpWriter Out;
  if (File >= 0 && std::exchange(Dumper, Process) != Process) {
    Out.put(Magic, Version, HeaderSize, uint32_t{Machine}, uint32_t{0}, Process,
            Out.Now, uint64_t{0});
    // perf learns of the file by seeing it mapped.
    std::ignore =
        mmap(nullptr, HeaderSize, PROT_READ | PROT_EXEC, MAP_PRIVATE, File, 0);
  }

  auto Address = uint64_t{reinterpret_cast<uintptr_t>(Code.data())};
  if (!Lines.empty()) {
    Out.beginRecord(LinesRecord);
    Out.put(Address, uint64_t{Lines.size() + 1});
    auto PutLine = [&](uint64_t Offset, const ObjectFile::SourceLine &Line) {
      Out.put(Address + Offset, Line.Number, Line.Discriminator);
      Out.putText(Line.Path);
    };
    for (const ObjectFile::SourceLine &Each : Lines)
      PutLine(Each.Offset, Each);
    // The last one only says where the one before it ends.
    PutLine(Code.size(), Lines.back());
    Out.endRecord();
  }
  Out.beginRecord(CodeRecord);
  Out.put(Process, static_cast<uint32_t>(gettid()), Address, Address,
          uint64_t{Code.size()}, NumDumped++);
  Out.putText(Name);
  llvm::append_range(Out.Bytes, Code);
  Out.endRecord();
  return appendAndClose(File, Path, Out.Bytes);
}

} // namespace dagsel::jit
