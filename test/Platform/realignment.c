// Functions that are called on a stack that is less aligned than the ABI says.

// RUN: %run %s | FileCheck %s
// RUN: %clang -O2 -mstackrealign -DBY_FLAG %s -o %t.bc && %run %t.bc | FileCheck %s
// RUN: %clang -O2 -mstack-alignment=8 -DBY_FLAG %s -o %t.bc
// RUN: dag-llc -filetype=obj %t.bc -o %t.o && cc %t.o -o %t && %t | FileCheck %s
// CHECK: 0 0 36
// CHECK: rotated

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

/// With no register free, a cycle of moves goes through a slot.
__attribute__((noinline)) unsigned rotate(volatile unsigned *In, int Rounds) {
  unsigned A = In[0], B = In[1], C = In[2], D = In[3], E = In[4], F = In[5],
           G = In[6], H = In[7], I = In[8], J = In[9], K = In[10], L = In[11],
           M = In[12], N = In[13], O = In[14], P = In[15];
#pragma clang loop unroll(disable)
  while (Rounds-- != 0) {
    unsigned First = A;
    A = B, B = C, C = D, D = E, E = F, F = G, G = H, H = I;
    I = J, J = K, K = L, L = M, M = N, N = O, O = P, P = First;
  }
  return A;
}

/// It leaves the stack eight bytes off.
__attribute__((naked)) static long misaligned(long (*Callee)(void)) {
  __asm__("call *%rdi; ret");
}

__attribute__((force_align_arg_pointer)) int main(void) {
  long A = misaligned(local), B = misaligned(dynamic), C = misaligned(spills);
  char Text[] = {(char)('0' + A), ' ', (char)('0' + B), ' ', (char)('0' + C / 10), (char)('0' + C % 10), 0};
  puts(Text);
  static volatile unsigned Numbers[16] = {[3] = 7};
  puts(rotate(Numbers, 16 + Size) == 7 ? "rotated" : "lost");
}
