// Vectors of 256 bits go to and from clang's code and inline assembly, in
// functions that ask for AVX by an attribute.
//
// RUN: clang -O1 -DTHEIRS -c %s -o %t.o
// RUN: %clang -O1 %s -o %t.bc
// RUN: %run %t.bc -- %t.o
//
// Clang puts arguments in YMM registers only if the whole file has AVX.
//
// RUN: clang -O1 -mavx -DTHEIRS -c %s -o %t.o
// RUN: %clang -O1 -mavx %s -o %t.bc
// RUN: %run %t.bc -- %t.o
// RUN: %llc %t.bc -o - | FileCheck %s
#include <stdarg.h>

#define AVX __attribute__((target("avx2"), noinline))
typedef int Long __attribute__((vector_size(32)));
#define NINE Long A, Long B, Long C, Long D, Long E, Long F, Long G, Long H, Long I
#define WEIGHTED A + 2 * B + 3 * C + 4 * D + 5 * E + 6 * F + 7 * G + 8 * H + 9 * I
#define SAVES_ALL __attribute__((preserve_all))

AVX Long theirSum(NINE);
AVX Long theirSecond(int Count, ...);
AVX Long callOurs(Long V);
AVX Long ourSum(NINE);
AVX SAVES_ALL void ourSaver(void);
void plain(void);

#ifdef THEIRS
AVX Long theirSum(NINE) { return WEIGHTED; }
AVX Long theirSecond(int Count, ...) {
  va_list List;
  va_start(List, Count);
  va_arg(List, Long);
  return va_arg(List, Long);
}
AVX Long callOurs(Long V) {
  V = ourSum(V, V, V, V, V, V, V, V, -V);
  ourSaver();
  return V;
}
AVX static void wipe(void) { __builtin_ia32_vzeroall(); }
void plain(void) { wipe(); }
#else
// CHECK-LABEL: ourSum:
// CHECK-NOT: vzeroupper
// CHECK: retq
AVX Long ourSum(NINE) { return WEIGHTED; }
AVX SAVES_ALL void ourSaver(void) { plain(); }

// CHECK-LABEL: twice:
// CHECK: vpaddd %ymm
// CHECK: vzeroupper
// CHECK-NEXT: retq
AVX void twice(Long *P) { __asm__("vpaddd %1, %1, %0" : "=x"(*P) : "x"(*P)); }

Long Start = {1, 2, 3, 4, 5, 6, 7, 8};

// CHECK-LABEL: check:
// CHECK: vzeroupper
// CHECK-NEXT: callq plain
AVX int check(void) {
  twice(&Start);
  Long V = Start, Sum = theirSum(V, V, V, V, V, V, V, V, -V);
  plain();
  Sum += callOurs(V) + theirSecond(2, -V, V);
  for (int I = 0; I != 8; ++I)
    if (Sum[I] != 110 * (I + 1))
      return 1;
  return 0;
}

int main(void) { return check(); }
#endif
