// Code may compute only the bits and lanes that it reads, and a tail call may
// overwrite an argument. A debugger must then not show what is left.

// RUN: %clang -O2 -g %s -o %t.bc
// RUN: %llc -filetype=obj %t.bc -o %t.o && cc %t.o -o %t
// RUN: gdb -nx -batch -ex 'break stop' -ex 'break *passesOn' -ex run -ex up -ex 'info locals' \
// RUN:   -ex continue -ex up -ex 'info locals' -ex continue -ex 'display passesOn::X' \
// RUN:   -ex si -ex si -ex si -ex si -ex si -ex si -ex si %t 2>&1 | FileCheck %s

#define APART __attribute__((noinline))
typedef int Four __attribute__((vector_size(16)));
volatile int One = 1;

APART void stop(void) { __asm__ volatile("" ::: "memory"); }

// CHECK-LABEL: in lowHalf
// CHECK: Product = {{30000000000|<optimized out>}}
APART int lowHalf(long A, long B) {
  long Product = A * B;
  stop();
  return (int)Product;
}

// CHECK-LABEL: in twoLanes
// CHECK: Twice = {{[{]2, 4, 6, 8}|<optimized out>}}
APART int twoLanes(int A, int B, int C, int D) {
  Four Twice = (Four){A, B, C, D} << 1;
  stop();
  One = Twice[0] / 2;
  return Twice[1];
}

#define SIX long A, long B, long C, long D, long E, long F
APART long swapped(SIX, long X, long Y) { return A + B + C + D + E + F + X - Y; }

// CHECK: passesOn::X = 100
// CHECK-NOT: passesOn::X = 201
APART long passesOn(SIX, long X, long Y) {
  return swapped(A, B, C, D, E, F, Y + 1, X + 1);
}

int main(void) {
  One += lowHalf(100000L * One, 300000L * One) == 0;
  twoLanes(One, One + 1, One + 2, One + 3);
  return passesOn(One, One, One, One, One, One, 100 * One, 200 * One) == 0;
}
