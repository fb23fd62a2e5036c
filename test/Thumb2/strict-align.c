// With +strict-align no access is misaligned, on a core that is told to fault at one.

// RUN: run-on-board cortex-m4f %s --clang=-mno-unaligned-access | FileCheck %s
// RUN: run-on-board cortex-m7 %s --clang=-mno-unaligned-access | FileCheck %s
// RUN: run-on-board cortex-m0 %s | FileCheck %s
// CHECK: 25.5 3

#include <stdio.h>

struct __attribute__((packed)) Record {
  char Tag;
  short Half;
  int Word;
  float Single;
  double Double;
} Records[3];
volatile int Count = 3;

__attribute__((noinline)) void fill(struct Record *At, int N) {
  for (int I = 0; I != N; ++I)
    *At++ = (struct Record){I, -I, 2 * I, I + 0.5f, 6};
}

__attribute__((noinline)) int sumWords(const struct Record *At, int N) {
  int Total = 0;
  for (; N--; ++At)
    Total += At->Word + At->Half;
  return Total;
}

int main(void) {
  volatile unsigned *Control = (unsigned *)0xE000ED14;
  enum { TrapsMisaligned = 8 };
  *Control |= TrapsMisaligned;
  fill(Records, Count);
  int Words = sumWords(Records, Count);
  double Total = 0;
  for (int I = 0; I != Count; ++I)
    Total += Records[I].Single + Records[I].Double + Records[I].Tag;
  *Control &= ~TrapsMisaligned;
  printf("%.1f %d\n", Total, Words);
}
