// A tight loop keeps its float constants in registers, and finds an element of 24
// bytes without a multiplication.
//
// RUN: %clang -O2 -fno-vectorize -fno-unroll-loops %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %run %t.bc

// CHECK-LABEL: scale:
// CHECK: movsd {{.*}}(%rip), [[FACTOR:%xmm[0-9]+]]
// CHECK: .LBB
// CHECK: mulsd [[FACTOR]],
__attribute__((noinline)) void scale(double *Values, long Count) {
  for (long I = 0; I < Count; ++I)
    Values[I] = Values[I] * Values[I] * 1.5;
}

// CHECK-LABEL: scaleOne:
// CHECK: mulsd {{.*}}(%rip), %xmm0
__attribute__((noinline)) double scaleOne(double Value) { return Value * 1.5; }

// CHECK-LABEL: getLast:
// CHECK: leaq (%rsi,%rsi,2), [[INDEX:%r[a-z]+]]
// CHECK-NEXT: movsd 16(%rdi,[[INDEX]],8)
__attribute__((noinline)) double getLast(double (*Rows)[3], long Row) {
  return Rows[Row][2];
}

int main(void) {
  static volatile long One = 1;
  double Rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
  scale(Rows[1], 3 * One);
  return scaleOne(getLast(Rows, One)) != 81;
}
