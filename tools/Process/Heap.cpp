#include "Process/Heap.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <climits>
#include <malloc.h>
#include <mutex>
#include <new>
#include <unistd.h>

// Huge pages are not asked for. They gain little, and in a virtual machine that
// hands free ones back to its host, they cost half as much time again.
void dagsel::prepareHeap() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_TOP_PAD, 4 << 20);
}

static const char *ToolName;

/// It allocates nothing, and only the first thread to come here speaks.
[[noreturn]] static void reportNoMemory() {
  static std::mutex First;
  First.lock();
  llvm::errs() << ToolName << ": error: out of memory\n";
  llvm::sys::RunInterruptHandlers();
  _exit(1);
}

void dagsel::exitWhenOutOfMemory(const char *Tool) {
  ToolName = Tool;
  std::set_new_handler(reportNoMemory);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    if (std::new_handler Handler = std::get_new_handler())
      Handler();
    reportNoMemory();
  });
}

void dagsel::throwWhenOutOfMemory() {
  if (std::get_new_handler() == reportNoMemory)
    std::set_new_handler(nullptr);
}
