// gprof counts the calls, on each target. The arguments survive the profiler.

// DEFINE: %{count} = rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %{count} && %clang -O2 -pg %s -o a.bc && %llc -filetype=obj a.bc && cc -pg a.o
// RUN: ./a.out | FileCheck %s && gprof -bp | FileCheck %s --check-prefix=CALLS
// RUN: %{count} && %clang -O2 -pg -mfentry %s -o a.bc && %llc -filetype=obj a.bc && cc -pg a.o
// RUN: ./a.out | FileCheck %s && gprof -bp | FileCheck %s --check-prefix=CALLS
// RUN: %{count} && %clang -O2 -pg --target=aarch64-linux-gnu %s -o a.bc
// RUN: %run a.bc -mtriple=aarch64-linux-gnu -- -pg | FileCheck %s
// RUN: %{count} && %clang -O2 -pg --target=riscv64-linux-gnu %s -o a.bc
// RUN: %run a.bc -mtriple=riscv64-linux-gnu -- -pg | FileCheck %s
// RUN: %{count} && %clang -O2 -pg --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=vfpv3-d16 \
// RUN:   -meabi gnu %s -o a.bc
// RUN: %llc -filetype=obj a.bc && arm-linux-gnueabihf-gcc -pg a.o
// RUN: qemu-arm -L /usr/arm-linux-gnueabihf a.out | FileCheck %s
// RUN: arm-linux-gnueabihf-gprof -bp | FileCheck %s --check-prefix=CALLS
// CHECK: 123 0 0
// CALLS: 41 {{.*}} add
//
// RUN: %clang -O2 -finstrument-functions-after-inlining %s -o %t.bc
// RUN: %run %t.bc | FileCheck %s --check-prefix=HOOKS
// HOOKS: 123 41 41

#include <stdio.h>

__attribute__((noinline)) int add(int Sum, int A, double B) {
  __asm__ volatile("");
  return Sum + A + (int)B;
}

static volatile int Entries, Exits, One = 1;
__attribute__((no_instrument_function)) void
__cyg_profile_func_enter(void *Function, void *Caller) {
  Entries += Function == (void *)add && Caller;
}
__attribute__((no_instrument_function)) void
__cyg_profile_func_exit(void *Function, void *Caller) {
  Exits += Function == (void *)add && Caller;
}

int main(void) {
  int Sum = 0;
  for (int I = 0; I != 41; ++I)
    Sum = add(Sum, One, One * 2.0);
  printf("%d %d %d\n", Sum, Entries, Exits);
}
