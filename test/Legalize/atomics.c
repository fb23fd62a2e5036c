// Every atomic operation gives the right values, and none loses an update.
// RUN: %run %s -- -pthread -latomic | FileCheck %s
// RUN: %clang -O2 -mcx16 %s -o %t.bc
// RUN: %run %t.bc -- -pthread | FileCheck %s
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=ASM
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf -- -pthread | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu -- -pthread -latomic | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu -- -pthread -latomic | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu -mattr=+lse -- -pthread | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu -mattr=-outline-atomics -- -pthread | FileCheck %s
// CHECK: 0 wrong; 64 400000 400000 200000.0 400000

#pragma clang diagnostic ignored "-Watomic-alignment"
#include <pthread.h>
#include <stdio.h>

#define ORDER __ATOMIC_SEQ_CST
static int Wrong;

#ifdef __SIZEOF_INT128__
typedef __int128 Pair;
#else
typedef long long Pair;
#endif
enum { Half = 4 * sizeof(Pair) };

#define STEP(Operation, Operand, New)                                          \
  Wrong += __atomic_##Operation(P, Operand, ORDER) != Old;                     \
  Old = New;                                                                   \
  Wrong += __atomic_load_n(P, __ATOMIC_ACQUIRE) != Old;
#define CHECK_TYPE(Name, T)                                                    \
  __attribute__((noinline)) void Name(T *P, T X) {                             \
    T Old = 77, Guess = 5;                                                     \
    __atomic_store_n(P, Old, ORDER);                                           \
    STEP(fetch_add, X, Old + X)                                                \
    STEP(fetch_sub, 100, Old - 100)                                            \
    STEP(fetch_xor, X, Old ^ X)                                                \
    STEP(fetch_or, 9, Old | 9)                                                 \
    STEP(fetch_nand, X, ~(Old & X))                                            \
    STEP(fetch_and, -3, Old & -3)                                              \
    STEP(fetch_min, X, Old < X ? Old : X)                                      \
    STEP(fetch_max, 50, Old > 50 ? Old : 50)                                   \
    STEP(exchange_n, X, X)                                                     \
    Wrong += __atomic_compare_exchange_n(P, &Guess, 1, 0, ORDER, ORDER);       \
    Wrong += !__atomic_compare_exchange_n(P, &Guess, 2, 0, ORDER, ORDER);      \
    Wrong += Guess != X || *P != 2;                                            \
  }
CHECK_TYPE(bytes, signed char)
CHECK_TYPE(halves, unsigned short)
CHECK_TYPE(words, int)
CHECK_TYPE(longs, unsigned long)
CHECK_TYPE(pairs, Pair)

// ASM-LABEL: {{^}}release:
// ASM-NOT: {{xchg|mfence}}
// ASM: retq
void release(int *P) {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  __atomic_store_n(P, 1, __ATOMIC_RELEASE);
}

// ASM-LABEL: {{^}}sequential:
// ASM: mfence
// ASM: xchgl
void sequential(int *P) {
  __atomic_thread_fence(ORDER);
  __atomic_store_n(P, 1, ORDER);
}

static unsigned char Small;
static int Added, Guarded, Lock;
static double Sum;
static Pair Wide;

static void *contend(void *Unused) {
  for (int I = 0; I != 100000; ++I) {
    __atomic_fetch_add(&Small, I % 2, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&Added, -1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&Sum, 0.5, __ATOMIC_RELAXED);
    __atomic_fetch_add(&Wide, (Pair)1 << (Half - 4), __ATOMIC_RELAXED);
    while (__atomic_fetch_or(&Lock, 1, __ATOMIC_ACQUIRE))
      sched_yield();
    ++Guarded;
    __atomic_store_n(&Lock, 0, __ATOMIC_RELEASE);
  }
  return Unused;
}

int main(void) {
  Pair Room;
  bytes((void *)&Room, -90);
  halves((void *)&Room, 0xF123);
  words((void *)&Room, -123456789);
  longs((void *)&Room, -0x12345678UL);
  pairs(&Room, -((Pair)0x12345 << Half) - 11);
  pthread_t Threads[4];
  for (int I = 0; I != 4; ++I)
    pthread_create(&Threads[I], NULL, contend, NULL);
  for (int I = 0; I != 4; ++I)
    pthread_join(Threads[I], NULL);
  printf("%d wrong; %d %d %d %.1f %d\n", Wrong, Small, Added, Guarded, Sum,
         (int)(Wide >> (Half - 4)));
}
