// Leaving a thread runs each frame's cleanup, with the registers that the frame
// had. The frames are small, large, dynamic and over-aligned.
//
// DEFINE: %{make} = %clang --target=aarch64-linux-gnu -O2 -fexceptions %s
// DEFINE: %{check} = %run %t.bc -mtriple=aarch64-linux-gnu -- -pthread
// RUN: %{make} -o %t.bc && %{check} | FileCheck %s
// RUN: %{make} -fomit-frame-pointer -o %t.bc && %{check} | FileCheck %s
//
// CHECK: 4 12 2.0
// CHECK-NEXT: 3 9 1.5
// CHECK-NEXT: 2 6 1.0
// CHECK-NEXT: 1 3 0.5
#include <pthread.h>
#include <stdio.h>

typedef struct {
  long Depth, Triple;
  double Half;
} Kept;

static inline void report(const Kept *Values) {
  printf("%ld %ld %.1f\n", Values->Depth, Values->Triple, Values->Half);
}

static void leave(long Depth) {
  (void)Depth;
  pthread_exit(0);
}

void *volatile Escaped;
void (*volatile Last)(long) = leave;

#define FRAME(Name, Next, Buffer)                                              \
  __attribute__((noinline)) void Name(long Depth) {                            \
    Buffer;                                                                    \
    Escaped = Bytes;                                                           \
    __attribute__((cleanup(report)))                                           \
    const Kept Values = {Depth, 3 * Depth, (double)Depth / 2};                 \
    Next(Depth + 1);                                                           \
  }
FRAME(aligned, Last, _Alignas(128) char Bytes[8])
FRAME(dynamic, aligned, char Bytes[Depth])
FRAME(large, dynamic, char Bytes[70000])
FRAME(small, large, char *Bytes = 0)

static void *start(void *Depth) {
  small(*(long *)Depth);
  return 0;
}

int main(void) {
  long Depth = 1;
  pthread_t Thread = 0;
  return pthread_create(&Thread, 0, start, &Depth) || pthread_join(Thread, 0);
}
