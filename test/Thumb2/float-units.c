// What later float units compute themselves, and the intrinsics for their state.

// DEFINE: %{flags} = --clang=-fno-math-errno
// RUN: run-on-board cortex-m4f %s %{flags} | FileCheck %s
// RUN: run-on-board cortex-m33 %s %{flags} | FileCheck %s
// RUN: %clang --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=neon-fp-armv8 -fno-math-errno -O2 -fPIE %s -o %t.bc
// RUN: %run %t.bc -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s

#include <math.h>
#include <stdio.h>

volatile float Up = 2.5f, Down = -3.5f, Tenth = 0.1f;

int main(void) {
  // CHECK: 1.49012e-08 8.85 8.65
  printf("%g %g %g\n", fmaf(Tenth, 10, -1), fmaf(-Up, Down, Tenth), fmaf(Up, -Down, -Tenth));
  // CHECK-NEXT: -4 -3 3 2 -4 -3
  printf("%g %g %g %g %g %g\n", floorf(Down), ceilf(Down), roundf(Up), rintf(Up), nearbyintf(Down), truncf(Down));
  // CHECK-NEXT: 2.5 0.1
  printf("%g %g\n", fminf(Up, NAN * Down), fmaxf(Down, Tenth));

  // CHECK-NEXT: rounding 0, then 1
  enum { TowardZero = 3 << 22 };
  unsigned Old = __builtin_arm_get_fpscr();
  __builtin_arm_set_fpscr(Old | TowardZero);
  int Changed = __builtin_flt_rounds();
  __builtin_arm_set_fpscr(Old);
  __builtin_arm_dbg(3);
  printf("rounding %d, then %d\n", Changed, __builtin_flt_rounds());

  // CHECK-NEXT: sign bits: 29 21 63
  printf("sign bits: %d %d %d\n", __builtin_arm_cls((int)Down), __builtin_arm_cls64((long long)Up << 40),
         __builtin_arm_cls64((int)Tenth));
}
