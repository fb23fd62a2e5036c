// A callee may read its caller's variadic arguments through a global va_list,
// so the caller's frame must outlast the call.
//
// RUN: %run %s | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// CHECK: 1 2 3

#include <stdarg.h>
#include <stdio.h>

va_list Open;

__attribute__((noinline)) void show(void) {
  volatile char Room[400];
  for (int I = 0; I != sizeof Room; ++I)
    Room[I] = 99;
  int First = va_arg(Open, int), Second = va_arg(Open, int);
  printf("%d %d %d\n", First, Second, va_arg(Open, int));
}

__attribute__((noinline)) void start(int Unused, ...) {
  va_start(Open, Unused);
  show();
  va_end(Open);
}

int main(void) { start(0, 1, 2, 3); }
