// A float that has no instructions is compared with most constants by its bits.
// The libgcc of GCC 12 has no calls for halves on RISC-V, so this links only so.

// RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
// CHECK: 0 0 1 1 1 0

#include <stdio.h>

volatile _Float16 Half = -__builtin_inff16(), Nan = __builtin_nanf16("");
volatile long double Quad = 1.5L, Zero = -0.0L;

int main(void) {
  printf("%d %d %d %d %d %d\n", __builtin_isinf(Nan) != 0,
         Half == __builtin_inff16(), __builtin_isinf(Half) != 0, Quad == 1.5L,
         Zero == 0, Quad != 1.5L);
}
