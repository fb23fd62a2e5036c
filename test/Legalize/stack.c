// Dynamic allocation beside stack arguments and aligned locals; setjmp; and the
// addresses of frames.
// RUN: %run %s | FileCheck %s
// RUN: %clang -O0 %s -o %t.bc
// RUN: %run %t.bc | FileCheck %s

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
static volatile int One = 1;

struct Big {
  long Words[40];
};
APART long sum(struct Big B, const volatile char *P) {
  return B.Words[39] + *P;
}
APART int misalignment(const volatile void *P, int Align) {
  const volatile void *volatile Hidden = P;
  return (uintptr_t)Hidden % Align;
}

// Without releasing each round's array, this would need 10 GB of stack.
APART void allocate(int Size) {
  _Alignas(64) volatile char Fixed[3] = {5};
  char *Aligned = __builtin_alloca_with_align(Size, 8 * 256);
  memset(Aligned, 2, Size);
  struct Big B = {.Words[39] = 10};
  long Total = 0;
  for (int I = 0; I != 100000; ++I) {
    volatile char Array[100000 + I % 7 * One];
    Array[0] = 1;
    Total += sum(B, Array) + Array[0] + misalignment(Array, 16);
  }
  printf("%ld %d %d %d\n", Total, Aligned[0] + Aligned[Size - 1] + Fixed[0],
         misalignment(Aligned, 256), misalignment(Fixed, 64));
}

static jmp_buf Back;
APART void leave(int Value) { longjmp(Back, Value); }

// The values that the second return needs are dead on the path of the first.
APART void jump(void) {
  int A = One + 1, B = One + 2, C = One + 3, D = One + 4, E = One + 5;
  int F = One + 6, G = One + 7, H = One + 8;
  if (setjmp(Back)) {
    printf("%d %d %d %d %d %d %d %d\n", A, B, C, D, E, F, G, H);
    return;
  }
  int P = One, Q = One, R = One, S = One, T = One, U = One, V = One, W = One;
  misalignment(&One, 4);
  leave(P + Q * R + S * T + U * V + W);
}

APART int inner(void *Frame, void *Return) {
  void *Own = __builtin_frame_address(0);
  return (__builtin_frame_address(1) == Frame) +
         2 * (__builtin_return_address(1) == Return) +
         4 * (__builtin_return_address(0) == ((void **)Own)[1]);
}
APART int outer(void) {
  return inner(__builtin_frame_address(0), __builtin_return_address(0)) * One;
}

int main(void) {
  // CHECK: 1200000 9 0 0
  allocate(37 * One);
  // CHECK-NEXT: 2 3 4 5 6 7 8 9
  jump();
  // CHECK-NEXT: 7
  printf("%d\n", outer());
}
