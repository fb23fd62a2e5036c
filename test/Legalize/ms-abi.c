// Variadic functions with Microsoft's convention. Each half of the program runs
// with the other half as clang compiles it.

// DEFINE: %{target} =
// DEFINE: %{cc} = clang --target=%{target} -O2 -fPIE -c %s
// DEFINE: %{run} = %run %t.bc -mtriple=%{target} -- %t.o | FileCheck %s
// DEFINE: %{all} = %{cc} -DCALLEE -emit-llvm -o %t.bc && %{cc} -o %t.o && %{run} && \
// DEFINE:   %{cc} -emit-llvm -o %t.bc && %{cc} -DCALLEE -o %t.o && %{run}
// REDEFINE: %{target} = x86_64-linux-gnu
// RUN: %{all}
// REDEFINE: %{target} = aarch64-linux-gnu
// RUN: %{all}

// CHECK:      0.5: 1.5 2 3.5 4+5+6 7 8.5 9 10.5 11, and again 1.5
// CHECK-NEXT: after nine: 10 11.5
// CHECK-NEXT: x18 is kept: 1

#include <stdio.h>

#define MS __attribute__((ms_abi))
struct Three {
  long A, B, C;
};
MS void show(double First, const char *Kinds, ...);
MS void showLast(long, long, long, long, long, long, long, long, long, ...);
MS void callBack(void (*)(void));

#ifdef CALLEE
MS void show(double First, const char *Kinds, ...) {
  __builtin_ms_va_list List, Copy;
  __builtin_ms_va_start(List, Kinds);
  __builtin_ms_va_copy(Copy, List);
  printf("%.1f:", First);
  for (; *Kinds; ++Kinds) {
    if (*Kinds == 'd') {
      printf(" %.1f", __builtin_va_arg(List, double));
    } else if (*Kinds == 'i') {
      printf(" %d", __builtin_va_arg(List, int));
    } else {
      struct Three *Value = __builtin_va_arg(List, struct Three *);
      printf(" %ld+%ld+%ld", Value->A, Value->B, Value->C);
    }
  }
  printf(", and again %.1f\n", __builtin_va_arg(Copy, double));
}

MS void showLast(long A, long B, long C, long D, long E, long F, long G, long H, long I, ...) {
  __builtin_ms_va_list List;
  __builtin_ms_va_start(List, I);
  printf("after nine: %d", __builtin_va_arg(List, int));
  printf(" %.1f\n", __builtin_va_arg(List, double));
}

MS void callBack(void (*Callee)(void)) { Callee(); }

#else
#ifdef __aarch64__
// dagsel itself never uses X18, so these two are machine code.
__attribute__((section(".text"), aligned(4))) static const unsigned Code[] = {
    0xAA1203E1, 0xAA0003F2, 0xAA0103E0, 0xD65F03C0}; // Exchanges it with X0.
static long (*volatile exchange)(long) = (long (*)(long))Code;
#else
static long exchange(long Value) { return 18; }
#endif
static void overwrite(void) { exchange(0); }

int main(void) {
  // A large struct goes by reference.
  show(0.5, "didsididi", 1.5, 2, 3.5, (struct Three){4, 5, 6}, 7, 8.5, 9, 10.5, 11);
  showLast(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11.5);
  exchange(18);
  callBack(overwrite);
  printf("x18 is kept: %d\n", exchange(0) == 18);
}
#endif
