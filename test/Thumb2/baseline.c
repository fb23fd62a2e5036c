// What 16-bit instructions reach only in several steps: far slots, far branches,
// tables, high registers, and frames of every shape.

// RUN: run-on-board cortex-m0 %s | FileCheck %s
// RUN: run-on-board cortex-m0 %s --clang=-O0 | FileCheck %s
// RUN: run-on-board cortex-m0 %s --clang=-mlong-calls | FileCheck %s
// RUN: run-on-board cortex-m23 %s --clang=-mexecute-only | FileCheck %s
// RUN: run-on-board cortex-m4f %s --clang='-mexecute-only -mlong-calls' | FileCheck %s

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))
#define TIMES8(X) X X X X X X X X

volatile int One = 1, Sink;
char Table[70000] = {[69999] = 9};

APART int farSlots(int N) {
  volatile char Bytes[3000];
  volatile short Halves[700];
  volatile int Words[700];
  Bytes[2999] = N, Halves[699] = -N, Words[699] = N * 100;
  return Bytes[2999] + Halves[699] * 2 + Words[699];
}

APART int farBranches(int N) {
  for (int I = 0; I != N; ++I) {
    if (I & 1) {
      TIMES8(TIMES8(Sink += 3;))
    } else {
      TIMES8(TIMES8(TIMES8(Sink += 0x10001;)))
    }
  }
  return Sink;
}

APART int choose(int N, int X) {
  switch (N) {
  case 0: return X + 7;
  case 1: return X * X;
  case 2: return X << 9;
  case 3: return X ^ N;
  case 4: return -X;
  case 5: return X / 3;
  default: return 0;
  }
}

APART int sum(int Count, ...) {
  va_list List;
  va_start(List, Count);
  int Total = 0;
  while (Count--)
    Total += va_arg(List, int);
  va_end(List);
  return Total;
}

APART int shaped(int N) {
  _Alignas(64) volatile int Aligned = N;
  volatile int Sized[N + 1];
  volatile uintptr_t Address = (uintptr_t)&Aligned;
  Sized[N] = sum(6, 1, 2, 3, 4, 5, Aligned);
  return Sized[N] + Address % 64;
}

APART void spoilHigh(void) { __asm__ volatile("mov r8, sp; mov r11, sp" ::: "r8", "r11"); }

APART int keepsHigh(int N) {
  __asm__ volatile("mov r8, %0; mov r11, %0" ::"l"(N) : "r8", "r11");
  spoilHigh();
  __asm__ volatile("mov %0, r8; add %0, r11" : "=l"(N));
  return N;
}

int main(void) {
  // CHECK: 495 9
  printf("%d %d\n", farSlots(5 * One), ((volatile char *)Table)[69999]);
  // CHECK-NEXT: 40004c0
  printf("%x\n", farBranches(3 * One));
  // CHECK-NEXT: 19 144 6144 15 -12 4 0
  for (int N = 0; N != 7 * One; ++N)
    printf("%d ", choose(N, 12));
  // CHECK-NEXT: 21 42
  printf("\n%d %d\n", shaped(6 * One), keepsHigh(21 * One));
}
