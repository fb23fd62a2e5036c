// RUN: %clang -O2 -masm=intel %s -o %t.bc && %run %t.bc | FileCheck %s
// RUN: %clang -O0 -masm=intel %s -o %t.bc && %run %t.bc | FileCheck %s
// CHECK: 66 1 4

#include <stdio.h>

long Table[4] = {10, 20, 30, 40};
volatile long Two = 2;

int main(void) {
  long Sum, Local = 3;
  _Bool IsZero;
  __asm__("mov %0, %3; add %0, %4; add %0, %5; {error|add %0, %6}; inc qword ptr %2; cmp %0, 66"
          : "=&r"(Sum), "=@ccz"(IsZero), "+m"(Local)
          : "m"(Table[Two]), "m"(Table[1]), "i"(14), "r"(Two));
  printf("%ld %d %ld\n", Sum, IsZero, Local);
}
