// A thread that exits unwinds through frames of each shape, and each landing pad
// finds the values that the function had in saved registers.

// DEFINE: %{target} =
// DEFINE: %{flags} =
// DEFINE: %{run} = %clang --target=%{target} %{flags} -O2 -fexceptions %s -o %t.bc && \
// DEFINE:   %run %t.bc -mtriple=%{target} -- -pthread | FileCheck %s
// REDEFINE: %{target} = riscv64-linux-gnu
// RUN: %{run}
// REDEFINE: %{target} = aarch64-linux-gnu
// RUN: %{run}
// REDEFINE: %{flags} = -fstack-clash-protection
// RUN: %{run}
// REDEFINE: %{target} = riscv64-linux-gnu
// RUN: %{run}
// REDEFINE: %{target} = thumbv7a-linux-gnueabihf
// REDEFINE: %{flags} = -mthumb
// RUN: %{run}
// REDEFINE: %{flags} = -mthumb -Xclang -default-function-attr -Xclang probe-stack=inline-asm
// RUN: %{run}

#include <pthread.h>
#include <stdio.h>

#define APART __attribute__((noinline))
volatile int One = 1;
void *volatile Escaped;

struct Kept {
  long Whole;
  double Real;
};
static void show(struct Kept *Values) {
  printf("%ld %g\n", Values->Whole, Values->Real);
}
#define KEEP(N)                                                                \
  __attribute__((cleanup(show))) struct Kept Values = {N * One, N * One + 0.5}

APART void large(void) {
  KEEP(1);
  char Buffer[100000];
  Escaped = Buffer;
  pthread_exit(0);
}
APART void aligned(void) {
  KEEP(2);
  _Alignas(256) char Buffer[300];
  Escaped = Buffer;
  large();
}
APART void dynamic(int Size, ...) {
  KEEP(3);
  __builtin_va_list Rest;
  __builtin_va_start(Rest, Size);
  Escaped = __builtin_alloca(Size + __builtin_va_arg(Rest, int));
  __builtin_va_end(Rest);
  aligned();
}
APART void *plain(void *Unused) {
  KEEP(4);
  dynamic(One * 70, 5);
  return Unused;
}

// CHECK: 1 1.5
// CHECK-NEXT: 2 2.5
// CHECK-NEXT: 3 3.5
// CHECK-NEXT: 4 4.5
int main(void) {
  pthread_t Thread;
  return pthread_create(&Thread, 0, plain, 0) || pthread_join(Thread, 0);
}
