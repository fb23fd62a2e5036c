// A function makes its frame only once its early exits are past.
//
// RUN: %clang -O2 %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %clang -O2 -fcf-protection %s -o %t.marked.bc
// RUN: %llc %t.marked.bc -o - | FileCheck %s --check-prefix=MARKED
// RUN: %clang -Os %s -o %t.small.bc
// RUN: %llc %t.small.bc -o - | FileCheck %s --check-prefix=SMALL
// RUN: %clang -O2 --target=aarch64-linux-gnu -mbranch-protection=standard %s -o %t.a64.bc
// RUN: %llc %t.a64.bc -o - | FileCheck %s --check-prefix=A64
//
// RUN: %run %s
// RUN: %run %t.marked.bc
// RUN: %run %t.a64.bc -mtriple=aarch64-linux-gnu
// RUN: %run %s -mtriple=riscv64-linux-gnu
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf

#define NOINLINE __attribute__((noinline))

static int Calls;
NOINLINE long twice(long X) { return ++Calls, 2 * X; }
NOINLINE long thrice(long X) { return ++Calls, 3 * X; }

// The exit shares its block with the other path, and computes in a saved register.
// CHECK-LABEL: fibonacci:
// CHECK-NOT: push
// CHECK: cmpl
// CHECK: pushq
// MARKED-LABEL: fibonacci:
// MARKED: endbr64
// MARKED-NOT: push
// MARKED: cmpl
// MARKED-NOT: endbr64
// MARKED: .cfi_endproc
// SMALL-LABEL: fibonacci:
// SMALL: pushq
// SMALL: cmpl
NOINLINE long fibonacci(int N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}

struct Tree {
  const struct Tree *Left, *Right;
};

// CHECK-LABEL: getHeight:
// CHECK-NOT: push
// CHECK: testq %rdi, %rdi
// CHECK: pushq
// A64-LABEL: getHeight:
// A64: {{bti c|hint #34}}
// A64-NOT: sp
// A64: cb{{n?}}z
// A64: {{paciasp|hint #25}}
NOINLINE int getHeight(const struct Tree *T) {
  if (!T)
    return 0;
  int Left = getHeight(T->Left), Right = getHeight(T->Right);
  return 1 + (Left > Right ? Left : Right);
}

// Two tests lead to the frame, and a value is made before it.
// CHECK-LABEL: eitherTest:
// CHECK-NOT: push
// CHECK: imulq
// CHECK: pushq
NOINLINE long eitherTest(long A, long B, const volatile long *Limit) {
  long Product = A * B;
  if (Product < *Limit && B != *Limit)
    return Product;
  return twice(A) + twice(B) + Product;
}

// CHECK-LABEL: tailCall:
// CHECK-NOT: push
// CHECK: j{{[a-z]+}} thrice
// CHECK: pushq
NOINLINE long tailCall(long A, long B) {
  if (B == 0)
    return thrice(A);
  return twice(A) * B + A;
}

// Arguments on the stack are found through the frame.
NOINLINE long manyArguments(long A, long B, long C, long D, long E, long F,
                            long G, long H, long I) {
  if (A == 0)
    return B;
  return twice(A) + B + 2 * C + 3 * D + 4 * E + 5 * F + 6 * G + 7 * H + 8 * I;
}

// The exit needs the frame, so nothing moves.
// CHECK-LABEL: localInExit:
// CHECK: pushq
// CHECK: testq
NOINLINE long localInExit(long A) {
  volatile long Local;
  if (A == 0)
    return Local = 9, Local;
  return twice(A) + A;
}

int main(void) {
  static const struct Tree Leaf, Branch = {&Leaf}, Root = {&Leaf, &Branch};
  static volatile long Ten = 10;
  // These stay in saved registers across the calls.
  long Zero = Ten - 10, One = Ten - 9, Two = Ten - 8, Three = Ten - 7;
  int Wrong = fibonacci(Ten) != 55;
  Wrong += fibonacci(One) != 1;
  Wrong += getHeight(&Root + Zero) != 3;
  Wrong += eitherTest(Two, Three, &Ten) != 6;
  Wrong += eitherTest(Zero, 10, &Ten) != 20;
  Wrong += eitherTest(Three, 4, &Ten) != 26;
  Wrong += tailCall(Three, Zero) != 9;
  Wrong += tailCall(Three, Two) != 15;
  Wrong += manyArguments(Zero, Two, 3, 4, 5, 6, 7, 8, 9) != 2;
  Wrong += manyArguments(One, Two, 3, 4, 5, 6, 7, 8, 9) != 242;
  Wrong += localInExit(Zero) != 9 || localInExit(Two) != 6;
  return Wrong + (Zero + One + Two + Three != 6) + (Calls != 8);
}
