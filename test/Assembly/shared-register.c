// Old code counts on an output landing in the register of the input.

// RUN: %run %s | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
// CHECK: 43

#include <stdio.h>

__attribute__((noinline)) long hide(long Unused, long A, long B) {
  long Product, Result;
  __asm__("" : "=r"(Product) : "r"(A * B));
  __asm__("nop" : "=r"(Result) : "r"(Product));
  return Result + 1;
}

int main(void) { printf("%ld\n", hide(0, 6, 7)); }
