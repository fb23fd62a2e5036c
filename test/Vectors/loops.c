// What clang's vectorizer makes of sums and of rounding, and streaming stores.

// RUN: %clang --target=aarch64-linux-gnu -mcpu=neoverse-n1 -O2 -fno-math-errno %s -o %t.bc
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu -- -lm
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=ARM
// RUN: %clang -march=x86-64-v3 -O2 -fno-math-errno %s -o %t.bc
// RUN: %run %t.bc -- -lm
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=X86
// RUN: %clang -O2 -fno-math-errno %s -o %t.bc
// RUN: %run %t.bc -- -lm
// RUN: %clang -march=x86-64-v3 -mno-vzeroupper -O2 %s -o %t.bc
// RUN: %llc %t.bc -o - | not grep vzeroupper

#include <math.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
enum { Count = 160 };
typedef int Four __attribute__((vector_size(16)));
signed char Signed[Count];
unsigned char Bytes[Count];
short Shorts[Count];
int Words[Count];
float Floats[Count], Rounded[Count];
long Longs[Count];

#define SUM(Name, T, Term)                                                     \
  APART T Name(int N) {                                                        \
    T Sum = 0;                                                                 \
    for (int I = 0; I != N; ++I)                                               \
      Sum += Term;                                                             \
    return Sum;                                                                \
  }                                                                            \
  APART int Name##IsRight(void) {                                              \
    volatile T Sum = 0;                                                        \
    for (int I = 0; I != Count; ++I)                                           \
      Sum += Term;                                                             \
    return Sum == Name(Count);                                                 \
  }

// ARM-LABEL: bytes:
// ARM: udot
SUM(bytes, int, Bytes[I])
// ARM-LABEL: products:
// ARM: sdot
SUM(products, int, Signed[I] * Signed[I])
SUM(mixed, int, Signed[I] * Bytes[I])
SUM(shorts, long, (long)Shorts[I] * Shorts[I])
SUM(words, long, Words[I])
SUM(wide, long, Bytes[I])

// X86-LABEL: roundAll:
// X86-NOT: call
// X86: vroundps
// X86-NOT: call
APART void roundAll(void) {
  for (int I = 0; I != Count; ++I) {
    Rounded[I] = roundf(Floats[I]);
    Longs[I] = lrintf(Floats[I]) + 3 * lroundf(Floats[I]);
  }
}

// X86-LABEL: stream:
// X86-DAG: vmovntps
// X86-DAG: movntil
// X86-DAG: movntiq
APART void stream(Four *Vector, int *Word, long *Long, Four Value) {
  __builtin_nontemporal_store(Value, Vector);
  __builtin_nontemporal_store(Value[1], Word);
  __builtin_nontemporal_store((long)Value[2] << 32, Long);
}

int main(void) {
  static const float Hard[] = {0.49999997F, -0.49999997F, 8388607.5F, 8388609.0F, -0.0F};
  for (int I = 0; I != Count; ++I) {
    Words[I] = rand() - RAND_MAX / 2;
    Signed[I] = Words[I] >> 3, Bytes[I] = Words[I], Shorts[I] = Words[I] >> 5;
    Floats[I] = I < 5 ? Hard[I] : (I - Count / 2) / 4.0F;
  }
  if (!bytesIsRight() || !productsIsRight() || !mixedIsRight() ||
      !shortsIsRight() || !wordsIsRight() || !wideIsRight())
    return 1;

  float (*volatile Round)(float) = roundf;
  long (*volatile Rint)(float) = lrintf;
  roundAll();
  for (int I = 0; I != Count; ++I) {
    float Wanted = Round(Floats[I]);
    if (Rounded[I] != Wanted || !signbit(Rounded[I]) != !signbit(Wanted) ||
        Longs[I] != Rint(Floats[I]) + 3 * (long)Wanted)
      return 2;
  }

  Four Vector;
  stream(&Vector, Words, Longs, (Four){1, 2, 3, 4});
  return Vector[3] != 4 || Words[0] != 2 || Longs[0] != 3L << 32;
}
