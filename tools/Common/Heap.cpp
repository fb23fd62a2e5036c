#include "Common/Heap.h"

#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

void dagsel::prepareHeap() {
  constexpr int Megabyte = 1 << 20;
  // Address space only: a page costs memory once it is touched.
  constexpr int Reserve = 128 * Megabyte;
  mallopt(M_MMAP_THRESHOLD, 32 * Megabyte);
  mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
  mallopt(M_TOP_PAD, Reserve);
  // Threads allocate too seldom to need heaps of their own.
  mallopt(M_ARENA_MAX, 1);

  // Growing the heap by a block that ends on a huge page's boundary makes all
  // that follows eligible. The block itself is never touched or freed.
  char *Start = static_cast<char *>(sbrk(0));
  constexpr uintptr_t HugePage = 2 * Megabyte;
  size_t Gap = HugePage - reinterpret_cast<uintptr_t>(Start) % HugePage;
  static void *volatile Filler;
  Filler = std::malloc(Gap + HugePage);
  char *End = static_cast<char *>(sbrk(0));
  if (Filler && End > Start + Gap)
    madvise(Start + Gap, End - (Start + Gap), MADV_HUGEPAGE);
}
