// Copies, variadic functions and counts of bits need no other registers.

// RUN: %clang -O2 -mgeneral-regs-only %s -o %t.bc && %run %t.bc | FileCheck %s
// RUN: dag-llc %t.bc -o - | not grep xmm
// RUN: %clang -O2 -mgeneral-regs-only --target=aarch64-linux-gnu %s -o %t.bc
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: dag-llc %t.bc -o - | not grep -E '\b[vqds][0-9]+\b'
// CHECK: 55 8 9 11

#include <stdarg.h>

int printf(const char *, ...);

struct Large {
  long Words[9];
} From = {{1, 2, 3, 4, 5, 6, 7, 8, 9}}, To;
typedef int Vector __attribute__((vector_size(16)));
volatile Vector Lanes = {1, 2, 3, 4};
volatile long Bits = 0xFF00;

__attribute__((noinline)) long sum(int Count, ...) {
  va_list List;
  va_start(List, Count);
  long Sum = 0;
  while (Count-- != 0)
    Sum += va_arg(List, int);
  va_end(List);
  return Sum;
}

__attribute__((noinline)) void copy(void) { To = From; }

int main(void) {
  copy();
  Lanes = Lanes * 3 - 1;
  printf("%ld %d %ld %d\n", sum(10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
         __builtin_popcountl(Bits), To.Words[8], Lanes[3]);
}
