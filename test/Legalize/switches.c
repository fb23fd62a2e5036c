// Each switch has the shape that it should, and agrees with plain comparisons
// on every value near its cases and at the ends of its type.
// RUN: %run %s | FileCheck %s
// RUN: %clang -O0 %s -o %t.bc
// RUN: %run %t.bc | FileCheck %s
// RUN: %clang -O2 %s -o - | %llc -o - | FileCheck %s --check-prefix=ASM
// CHECK: 0 wrong

#include <limits.h>
#include <stdio.h>

static volatile int Taken;
#define ACTION(N)                                                              \
  static __attribute__((noinline)) void take##N(void) { Taken = N; }
ACTION(1) ACTION(2) ACTION(3) ACTION(4) ACTION(5) ACTION(6)

#define AS_CASE(Value, N)                                                      \
  case Value:                                                                  \
    goto To##N;
#define LABEL(N) To##N : return take##N();
#define AS_TEST(Value, N) Seen += N * (Copy == (Value));
#define AS_ELEMENT(Value, N) Value,
#define SWITCH(Name, Type, Key, Cases)                                         \
  __attribute__((noinline)) void Name(Type X) {                                \
    switch (Key) { Cases(AS_CASE) }                                            \
    return;                                                                    \
    LABEL(1) LABEL(2) LABEL(3) LABEL(4) LABEL(5) LABEL(6)                      \
  }                                                                            \
  static int check_##Name(void) {                                              \
    static const long Near[] = {Cases(AS_ELEMENT) 0, INT_MIN, LONG_MIN};       \
    int Wrong = 0;                                                             \
    for (unsigned I = 0; I != sizeof Near / sizeof *Near; ++I)                 \
      for (int Step = -70; Step != 70; ++Step) {                               \
        Type X = (unsigned long)Near[I] + Step;                                \
        volatile Type Copy = Key;                                              \
        int Seen = Taken = 0;                                                  \
        Cases(AS_TEST) Name(X);                                                \
        Wrong += Seen != Taken;                                                \
      }                                                                        \
    return Wrong;                                                              \
  }

// ASM-LABEL: {{^}}dense:
// ASM: cmpl $7,
// ASM: jmpq *
#define DENSE(F) F(-2, 1) F(-1, 2) F(0, 3) F(2, 4) F(3, 5) F(5, 6)
SWITCH(dense, int, X, DENSE)

// The mask leaves nothing for a range check to do.
// ASM-LABEL: {{^}}masked:
// ASM-NOT: cmp
// ASM: jmpq *
#define MASKED(F) F(0, 1) F(1, 2) F(2, 3) F(4, 4) F(5, 5) F(6, 6)
SWITCH(masked, int, X & 7, MASKED)

// ASM-LABEL: {{^}}bits:
// ASM-NOT: jmpq *
// ASM: btq
// ASM-NOT: jmpq *
#define BITS(F) F(9, 1) F(10, 1) F(13, 1) F(32, 1) F(44, 2) F(59, 2) F(61, 2)
SWITCH(bits, unsigned char, X, BITS)

// ASM-LABEL: {{^}}sparse:
// ASM-NOT: jmpq *
#define SPARSE(F)                                                              \
  F(LONG_MIN, 1) F(-5000, 2) F(7, 3) F(8, 3) F(9, 3) F(1000, 4)                \
  F(1L << 32, 5) F(LONG_MAX - 1, 6) F(LONG_MAX, 1)
SWITCH(sparse, long, X, SPARSE)

// ASM-LABEL: {{^}}islands:
// ASM-COUNT-2: jmpq *
#define ISLANDS(F)                                                             \
  F(INT_MIN, 1) F(INT_MIN + 1, 2) F(INT_MIN + 2, 3) F(INT_MIN + 4, 4) F(0, 5)  \
  F(INT_MAX - 4, 6) F(INT_MAX - 2, 1) F(INT_MAX - 1, 2) F(INT_MAX, 3)
SWITCH(islands, int, X, ISLANDS)

// The likely case is tested before the others of its leaf.
// ASM-LABEL: {{^}}weighted:
// ASM-NOT: cmp
// ASM: cmpl $9000,
#define WEIGHTED(F) F(10, 1) F(500, 2) F(9000, 3)
SWITCH(weighted, int, __builtin_expect(X, 9000), WEIGHTED)

#define WIDE(F) F(-1, 1) F(0, 2) F(1, 3) F(2, 4) F(LONG_MAX, 5)
SWITCH(wide, __int128, X * 3, WIDE)

int main(void) {
  printf("%d wrong\n", check_dense() + check_masked() + check_bits() +
                           check_sparse() + check_islands() + check_weighted() +
                           check_wide());
}
