// A spill slot of 32 bytes is aligned to only 16. It is still kept whole across
// a second return, and used again once it is free.
//
// RUN: %clang -O2 -mavx2 %s -o %t.bc
// RUN: %run %t.bc
// RUN: %llc -O0 %t.bc -o /dev/null -stack-usage-file=- | FileCheck %s

#include <setjmp.h>

typedef long Long4 __attribute__((vector_size(32)));
#define APART __attribute__((noinline))

jmp_buf Place;
Long4 Rows[4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}};
long Hash;

APART void mix(Long4 Row) {
  for (int I = 0; I != 4; ++I)
    Hash = Hash * 3 + Row[I];
}
APART void jump(void) { longjmp(Place, 1); }

APART long addRows(int Rounds, int Jumps) {
  Long4 A = Rows[0], B = Rows[1], C = Rows[2];
  Hash = 0;
  for (int I = 0; I < Rounds; ++I) {
    if (setjmp(Place) == 0 && Jumps)
      jump();
    mix(A), mix(B), mix(C);
    A += B, B += C, C += Rows[3];
  }
  return Hash;
}

// CHECK: spillOften{{[[:space:]]+[0-9][0-9][[:space:]]}}
APART void spillOften(volatile Long4 *Row) {
#pragma unroll
  for (int I = 0; I != 20; ++I) {
    Long4 Kept = *Row;
    mix(Rows[0]);
    *Row = Kept;
  }
}

int main(void) {
  static const long Mixed[] = {1, 2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12,
                               6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28};
  long Wanted = 0;
  for (int I = 0; I != 24; ++I)
    Wanted = Wanted * 3 + Mixed[I];
  return addRows(2, 1) != Wanted;
}
