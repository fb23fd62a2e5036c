// Variables lie more than 2 GiB from the code.

// RUN: %clang -O2 -mcmodel=medium %s -o %t.bc && %run %t.bc | FileCheck %s
// RUN: %clang -O2 -mcmodel=large %s -o %t.bc && %run %t.bc | FileCheck %s
// RUN: %clang -O2 -mcmodel=large -fno-pic %s -o %t.bc
// RUN: %run %t.bc -relocation-model=static -- -no-pie | FileCheck %s
// RUN: %clang -O2 -mcmodel=large -fno-pic --target=aarch64-linux-gnu -DHUGE=9 %s -o %t.bc
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu -relocation-model=static -- -no-pie | FileCheck %s
// RUN: %clang -O2 -mcmodel=large -fno-pic --target=riscv64-linux-gnu -DHUGE=9 %s -o %t.bc
// RUN: %run %t.bc -mtriple=riscv64-linux-gnu -relocation-model=static -- -no-pie | FileCheck %s
// RUN: %clang -O2 -mcmodel=medany --target=riscv64-linux-gnu -DHUGE=9 %s -o %t.bc
// RUN: %run %t.bc -mtriple=riscv64-linux-gnu | FileCheck %s
// CHECK: 1 2 3 4
//
// A kernel lies in the last 2 GiB.
// RUN: %clang -O2 -mcmodel=kernel -fno-pic -DHUGE=9 %s -o - \
// RUN:   | %llc -relocation-model=static -filetype=obj -o %t.o
// RUN: ld -Ttext=0xffffffff80000000 -e main --defsym printf=main %t.o -o %t
// It first runs somewhere else, and must still know where that will be.
// RUN: objdump -dr %t.o | FileCheck %s --check-prefix=KERNEL
// KERNEL-NOT: lea {{.*}}(%rip)
// KERNEL: R_X86_64_32S
// KERNEL-NOT: lea {{.*}}(%rip)

#include <stdio.h>

#ifndef HUGE
#define HUGE (5L << 29)
#endif

static volatile char First[HUGE], Second[HUGE];
volatile int Table[20000] = {3};
volatile int Small = 4;

int main(void) {
  First[HUGE - 1] = 1;
  Second[HUGE - 1] = 2;
  printf("%d %d %d %d\n", First[HUGE - 1], Second[HUGE - 1], Table[0], Small);
}
