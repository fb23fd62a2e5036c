#include "Common/Files.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/Path.h"

#include <array>
#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

namespace dagsel {

namespace {

/// While one exists, any way in which LLVM gives up becomes a refusal.
class ReaderGuard {
public:
  ReaderGuard(llvm::StringRef Tool, llvm::MemoryBufferRef Buffer) {
    Prefix = (Tool + ": error: " + Buffer.getBufferIdentifier() + ": ").str();
    llvm::install_fatal_error_handler(
        [](void *, const char *Reason, bool) { refuse(Reason); });
    OldNewHandler = std::set_new_handler([] { refuseAsDamaged(0); });

    // The handler must run even if the stack has overflowed.
    static std::array<char, 1 << 16> HandlerStack;
    stack_t Stack{HandlerStack.data(), 0, HandlerStack.size()};
    sigaltstack(&Stack, &OldStack);
    struct sigaction Action = {};
    Action.sa_handler = refuseAsDamaged;
    Action.sa_flags = SA_ONSTACK;
    for (size_t I = 0; I != Signals.size(); ++I)
      sigaction(Signals[I], &Action, &OldActions[I]);

    // A damaged count can ask for all the memory there is. Valid input needs
    // less than a tenth of this.
    getrlimit(RLIMIT_DATA, &OldLimit);
    rlimit Limit = OldLimit;
    Limit.rlim_cur = std::min<rlim_t>(
        Limit.rlim_cur, (rlim_t{1} << 30) + 1024 * Buffer.getBufferSize());
#if !LLVM_ADDRESS_SANITIZER_BUILD && !LLVM_THREAD_SANITIZER_BUILD
    setrlimit(RLIMIT_DATA, &Limit);
#endif
  }
  ReaderGuard(const ReaderGuard &) = delete;
  ReaderGuard &operator=(const ReaderGuard &) = delete;

  ~ReaderGuard() {
    setrlimit(RLIMIT_DATA, &OldLimit);
    for (size_t I = 0; I != Signals.size(); ++I)
      sigaction(Signals[I], &OldActions[I], nullptr);
    sigaltstack(&OldStack, nullptr);
    std::set_new_handler(OldNewHandler);
    llvm::remove_fatal_error_handler();
  }

private:
  /// Makes only calls that are safe in a signal handler.
  [[noreturn]] static void refuse(std::string_view Reason) {
    for (std::string_view Part : {std::string_view(Prefix), Reason, {"\n"}})
      if (write(STDERR_FILENO, Part.data(), Part.size()) < 0)
        break;
    _exit(1);
  }
  static void refuseAsDamaged(int) {
    refuse("LLVM cannot read the file: it is damaged, nested too deeply, or "
           "too large for the memory");
  }

  static constexpr std::array Signals = {SIGABRT, SIGBUS,  SIGFPE,
                                         SIGILL,  SIGSEGV, SIGTRAP};
  static inline std::string Prefix;
  std::array<struct sigaction, Signals.size()> OldActions{};
  std::new_handler OldNewHandler = nullptr;
  stack_t OldStack{};
  rlimit OldLimit{};
};

/// The bitcode reader would run LLVM's verifier on a module that has debug
/// info, whether or not that is wanted, and the importer would then run it
/// again.
void skipUpgradeOfDebugInfo() {
  if (llvm::cl::Option *Switch = llvm::cl::getRegisteredOptions().lookup(
          "disable-auto-upgrade-debug-info"))
    static_cast<llvm::cl::opt<bool> *>(Switch)->setValue(true);
}

} // namespace

llvm::Expected<std::unique_ptr<LLVMImporter>>
readIR(llvm::StringRef Tool, llvm::MemoryBufferRef Buffer, bool Verify) {
  ReaderGuard Guard(Tool, Buffer);
  skipUpgradeOfDebugInfo();
  auto Parsed = LLVMImporter::parse(Buffer, Verify);
  llvm::StringRef Name = Buffer.getBufferIdentifier();
  if (!Parsed && llvm::is_contained({".c", ".cc", ".cpp"},
                                    llvm::sys::path::extension(Name))) {
    llvm::consumeError(Parsed.takeError());
    return llvm::createStringError(
        "'" + Name + "' is not LLVM IR; make that with clang -emit-llvm -c");
  }
  return Parsed;
}

} // namespace dagsel
