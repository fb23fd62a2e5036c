// Functions that are called on a stack that is less aligned than the ABI says.

// RUN: %run %s | FileCheck %s
// RUN: %clang -O2 -mstackrealign -DBY_FLAG %s -o %t.bc && %run %t.bc | FileCheck %s
// RUN: %clang -O2 -mstack-alignment=8 -DBY_FLAG %s -o %t.bc
// RUN: dag-llc -filetype=obj %t.bc -o %t.o && cc %t.o -o %t && %t | FileCheck %s
// CHECK: 0 0 36

#include <stdint.h>
#include <stdio.h>

#ifdef BY_FLAG
#define REALIGNS __attribute__((noinline))
#else
#define REALIGNS __attribute__((noinline, force_align_arg_pointer))
#endif

typedef int Vector __attribute__((vector_size(16)));

__attribute__((noinline)) static long offset(void *volatile Address) {
  return (long)((uintptr_t)Address % 16);
}

REALIGNS long local(void) {
  volatile Vector V = {1, 2, 3, 4};
  return offset((void *)&V);
}

volatile int Size = 3;
REALIGNS long dynamic(void) { return offset(__builtin_alloca(Size)); }

volatile Vector Source = {5, 7, 11, 13};
/// The vector is spilled around the call.
REALIGNS long spills(void) {
  Vector V = Source;
  Size += (int)offset((void *)&Source);
  V += Source;
  return (V[0] + V[1] + V[2] + V[3]) / 2;
}

/// It leaves the stack eight bytes off.
__attribute__((naked)) static long misaligned(long (*Callee)(void)) {
  __asm__("call *%rdi; ret");
}

__attribute__((force_align_arg_pointer)) int main(void) {
  long A = misaligned(local), B = misaligned(dynamic), C = misaligned(spills);
  char Text[] = {(char)('0' + A), ' ', (char)('0' + B), ' ', (char)('0' + C / 10), (char)('0' + C % 10), 0};
  puts(Text);
}
