// Locals share storage if, and only if, their lifetimes never overlap.
// RUN: %run %s | FileCheck %s
#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) uintptr_t locate(char *Local) {
  __asm__ volatile("" : "+r"(Local) : : "memory");
  return (uintptr_t)Local;
}

int main(int Count, char **Arguments) {
  char Outer[100];
  uintptr_t Always = locate(Outer), Early, Late = 0, Inner = 0;
  {
    char First[200];
    Early = locate(First);
  }
  for (int I = 0; I <= Count; ++I) {
    char Second[200];
    Late = locate(Second);
    if (I) {
      char Third[200];
      Inner = locate(Third);
    }
  }
  // CHECK: shared 1, overlapping 0 0 0
  printf("shared %d, overlapping %d %d %d\n", Early == Late || Early == Inner,
         Always == Early, Always == Late, Inner == Late);
  return 0;
}
