#include "Common/Heap.h"

#include <climits>
#include <malloc.h>

// Huge pages are not asked for. They gain little, and in a virtual machine that
// hands free ones back to its host, they cost half as much time again.
void dagsel::prepareHeap() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_TOP_PAD, 4 << 20);
}
