// A division of 64 bits takes the instruction for 32 if its operands fit.
//
// RUN: %clang -O2 %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %clang -Os %s -o %t.small.bc
// RUN: %llc %t.small.bc -o - | FileCheck %s --check-prefix=SMALL
// RUN: %run %s
// RUN: %llc %t.bc -o %t.s && cc %t.s -o %t && %t

#define NOINLINE __attribute__((noinline))

// CHECK-LABEL: divideUnsigned:
// CHECK: {{[^i]}}divq
// CHECK: divl
// SMALL-NOT: divl
NOINLINE unsigned long divideUnsigned(unsigned long A, unsigned long B,
                                      unsigned long *Rest) {
  *Rest = A % B;
  return A / B;
}

// CHECK-LABEL: divideSigned:
// CHECK: idivq
// CHECK: {{[^i]}}divl
NOINLINE long divideSigned(long A, long B, long *Rest) {
  *Rest = A % B;
  return A / B;
}

int main(void) {
  static const volatile long Values[] = {
      1,  7,  0x7FFFFFFF,  0x80000000,   0xFFFFFFFF,   0x100000000,
      -1, -7, -0x80000000, -0x100000001, 0x123456789A, 0x7FFFFFFFFFFFFFFF};
  int Wrong = 0;
  for (int I = 0; I != 12; ++I)
    for (int J = 0; J != 12; ++J) {
      // The library divides these.
      __int128 A = Values[I], B = Values[J];
      unsigned __int128 X = (unsigned long)Values[I] * (unsigned __int128)2,
                        Y = (unsigned long)Values[J] * (unsigned __int128)2;
      long Rest;
      unsigned long UnsignedRest;
      Wrong |= divideSigned(A, B, &Rest) != A / B || Rest != A % B;
      Wrong |= divideUnsigned(A, B, &UnsignedRest) != X / Y ||
               UnsignedRest != X % Y / 2;
    }
  return Wrong;
}
