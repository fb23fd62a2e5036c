// Two accesses become a pair even if the allocator gave them the same register.
//
// RUN: %clang -O2 --target=aarch64-linux-gnu -fno-vectorize -fno-slp-vectorize -fno-unroll-loops %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu

#define NOINLINE __attribute__((noinline))

// CHECK-LABEL: weigh:
// CHECK: ldp
// CHECK-NOT: ldr
// CHECK: ret
NOINLINE long weigh(const long *Pair, long A, long B, long *Rest) {
  A = (Pair[0] ^ A) * B;
  return (Pair[1] ^ A) * B;
}

// CHECK-LABEL: fill:
// CHECK: stp
// CHECK-NOT: str
// CHECK: ret
NOINLINE void fill(long *Pair, long A) {
  Pair[0] = A + 7;
  Pair[1] = A ^ 12;
}

// A load that steps its base has also extended its value.
// CHECK-LABEL: sumBytes:
// CHECK: ldrb {{.*}}], #1
// CHECK-NOT: {{and|uxt|ubf}}
// CHECK: ret
NOINLINE long sumBytes(const unsigned char *Next, const unsigned char *End, long Factor) {
  long Sum = 0;
  while (Next != End)
    Sum ^= *Next++ * Factor;
  return Sum;
}

int main(void) {
  static volatile long One = 1;
  long Pair[2];
  fill(Pair, One);
  static const unsigned char Bytes[] = {200, 1};
  return weigh(Pair, One, 2 * One, Pair) != 62 || sumBytes(Bytes, Bytes + 2 * One, One) != 201;
}
