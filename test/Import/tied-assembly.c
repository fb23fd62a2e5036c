// An output of empty assembly gets as many bytes as it has, even when the input
// that shares its place is wider or narrower.

// RUN: %clang -O0 %s -o %t.bc
// RUN: %run %t.bc | FileCheck %s
// RUN: %run %s | FileCheck %s
// CHECK: 55667788 1 ffffff99

#include <stdio.h>

struct {
  unsigned Low, Next;
} Pair = {0, 1};

int main(void) {
  __asm__("" : "=g"(Pair.Low) : "0"((void *)0x1122334455667788));
  unsigned long Wide;
  __asm__("" : "=g"(Wide) : "0"(0xffffff99U));
  printf("%x %x %x\n", Pair.Low, Pair.Next, (unsigned)Wide);
}
