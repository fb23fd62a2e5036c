// __builtin_setjmp and __builtin_longjmp work alone and with clang's.

// DEFINE: %{target} = thumbv7a-linux-gnueabihf
// DEFINE: %{mode} = -mthumb
// DEFINE: %{cc} = clang --target=%{target} %{mode} -O2 -fPIE -c %s
// DEFINE: %{run} = %run %t.bc -mtriple=%{target} -- %t.o | FileCheck %s
// DEFINE: %{all} = %{cc} -DSETS -emit-llvm -o %t.bc && %{cc} -DJUMPS -o %t.o && %{run} && \
// DEFINE:   %{cc} -DJUMPS -emit-llvm -o %t.bc && %{cc} -DSETS -DPLAIN -o %t.o && %{run} && \
// DEFINE:   %{cc} -DJUMPS -DSETS -emit-llvm -o %t.bc && %{cc} -o %t.o && %{run}
// RUN: %{all}
// REDEFINE: %{target} = x86_64-linux-gnu
// REDEFINE: %{mode} =
// RUN: %{all}
// RUN: %{cc} -DJUMPS -fcf-protection -emit-llvm -o - | not %llc 2>&1 | FileCheck %s --check-prefix=SHADOW

// CHECK:      3 returns, kept 204 and 4.5, array 7, aligned 9
// CHECK-NEXT: the caller kept 204 and 4.5
// SHADOW: __builtin_longjmp with a shadow stack is not supported

#include <stdio.h>
#include <string.h>

extern volatile long One;
extern volatile double Half;
void descend(void **Buffer, int Depth);

#define EACH(Do) Do(1) Do(2) Do(3) Do(4) Do(5) Do(6) Do(7) Do(8)
#define MAKE(N) long V##N = One * N;
#define ADD(N) +V##N * (One * N)

#ifdef JUMPS
volatile long One = 1;
volatile double Half = 0.5;

// Each level has values of its own in the registers that a call preserves.
__attribute__((noinline)) void descend(void **Buffer, int Depth) {
  EACH(MAKE)
  double Scaled = Half * Depth;
  if (Depth == 0)
    __builtin_longjmp(Buffer, 1);
  descend(Buffer, Depth - One);
  printf("%ld %f\n", 0 EACH(ADD), Scaled);
}
#endif

#ifdef SETS
__attribute__((noinline)) static void returnThrice(int Length) {
  EACH(MAKE)
  double Kept = Half * 9;
  volatile int Array[Length], Returns = 0;
#ifndef PLAIN
  // With the array, this makes the frame need a base pointer.
  _Alignas(64)
#endif
      volatile int Aligned = 9;
  Array[Length - 1] = 7;
  void *Buffer[5], *Copy[5];
  __builtin_setjmp(Buffer);
  if (++Returns != 3)
    descend(memcpy(Copy, Buffer, sizeof Copy), 3);
  printf("%d returns, kept %ld and %.1f, array %d, aligned %d\n", Returns,
         0 EACH(ADD), Kept, Array[Length - 1], Aligned);
}

int main(void) {
  EACH(MAKE)
  double Kept = Half * 9;
  returnThrice(One + 4);
  printf("the caller kept %ld and %.1f\n", 0 EACH(ADD), Kept);
}
#endif
