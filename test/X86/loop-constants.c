// A tight loop keeps its constants in registers, and finds an element of 24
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

// A call would take the register.
// CHECK-LABEL: scaleEach:
// CHECK: call
// CHECK-NEXT: mulsd {{.*}}(%rip),
__attribute__((noinline)) void scaleEach(double *Values, long Count, double (*Get)(double)) {
  for (long I = 0; I < Count; ++I)
    Values[I] = Get(Values[I]) * 1.5;
}

// CHECK-LABEL: hash:
// CHECK: movabsq {{.*}}, [[PRIME:%r[a-z0-9]+]]
// CHECK: .LBB
// CHECK: imulq [[PRIME]],
__attribute__((noinline)) long hash(const unsigned long *Words, long Count) {
  long Hash = 0;
  for (long I = 0; I < Count; ++I)
    Hash ^= Words[I] * 0x100000001;
  return Hash;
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
  scaleEach(Rows[0], 3 * One, scaleOne);
  static const unsigned long Words[] = {1, 6};
  return scaleOne(getLast(Rows, One)) != 81 || Rows[0][1] != 4.5 || hash(Words, 2 * One) != 0x700000007;
}
