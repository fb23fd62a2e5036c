// The combines for loops. Each function is compared with an unoptimized twin.
//
// RUN: %clang -O2 -fno-vectorize -fno-slp-vectorize %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %clang -Os -fno-vectorize %s -o %t.small.bc
// RUN: %llc %t.small.bc -o - | FileCheck %s --check-prefix=SMALL
//
// RUN: %run %t.bc
// RUN: %run %s
// RUN: %run %s -mtriple=aarch64-linux-gnu
// RUN: %run %s -mtriple=riscv64-linux-gnu
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf

typedef unsigned long Word;
enum { Side = 30 };
static Word Grid[Side][Side];
static volatile Word Seen;

#define TWINS(Name, ...)                                                       \
  __attribute__((noinline)) Word Name(Word N, Word K, Word *Flat) __VA_ARGS__  \
  __attribute__((noinline, optnone, section(".text.twins")))                   \
  static Word Name##Twin(Word N, Word K, Word *Flat) __VA_ARGS__
#define ROLLED _Pragma("nounroll")

// The copies of the body share a counter of bytes, and one more decides when to stop.
// CHECK-LABEL: column:
// CHECK-NOT: imul
// CHECK: 240(
// CHECK: 480(
// CHECK: 720(
// CHECK-NOT: imul
// CHECK: addq $960
// SMALL-LABEL: column:
// SMALL: imul
TWINS(column, {
  Word Sum = 0;
  _Pragma("unroll 4") for (Word I = 0; I < N; ++I) Sum += Grid[I][K];
  return Sum;
})

// CHECK-LABEL: stride:
// CHECK-NOT: imul
// CHECK: .cfi_endproc
TWINS(stride, {
  Word Sum = 0;
  ROLLED for (Word I = 0; I < N; ++I) Sum ^= Flat[I * K];
  return Sum;
})

// The products overflow, come in any order, and outnumber the new counters.
TWINS(manyProducts, {
  Word Sum = 0, Large = K * 0x9E3779B9 << 13;
  ROLLED for (Word I = N + 5; I > 4; I -= 3) {
    Seen = (I + 2) * Large;
    Sum += Seen ^ (I - 1) * Large ^ I * K ^ I * N ^ I * 1000003;
  }
  return Sum;
})

// The product is also used after the loop.
TWINS(lastProduct, {
  Word Product, I = K;
  ROLLED do Seen = Product = ++I * 77; while (I < N);
  return Product;
})

// CHECK-LABEL: countDown:
// CHECK: decq [[N:%r[a-z0-9]+]]
// CHECK-NEXT: cmpq $-1, [[N]]
// CHECK-NEXT: jne
TWINS(countDown, {
  ROLLED do Seen = N; while (N--);
  return Seen;
})

// The bound needs no register, and the step sets the flags.
// CHECK-LABEL: onlyCounts:
// CHECK: decq
// CHECK-NEXT: jne
TWINS(onlyCounts, {
  ROLLED for (Word I = 0; I != N; ++I) Seen = Seen * 3 + K;
  return Seen;
})

// A narrow counter wraps on the way to its bound.
TWINS(wrapsToBound, {
  unsigned char I = 250 + K, End = I + 3 * N;
  ROLLED do Seen = Seen * 3 + 1; while ((I += 3) != End);
  return Seen;
})

// An order cannot be tested on the next value, which may have wrapped.
// CHECK-LABEL: oldValueLeaves:
// CHECK-NOT: lea
// CHECK: .cfi_endproc
TWINS(oldValueLeaves, {
  Word I = N;
  ROLLED do Seen = I; while (I-- > K);
  return Seen;
})

// The latch is reached by a jump, and becomes part of that path.
TWINS(twoPaths, {
  Word Sum = 0;
  ROLLED for (Word I = 0; I != N; ++I) {
    if (Flat[I] & 1)
      Seen = I, Sum += K;
    else
      Sum = Sum * 3 + Seen;
  }
  return Sum;
})

int main(void) {
  for (int I = 0; I != Side * Side; ++I)
    Grid[I / Side][I % Side] = I * 2654435761u >> 7;
  int Wrong = 0;
#define COMPARE(Name)                                                          \
  Seen = 0, Got = Name(N, K, *Grid);                                           \
  Seen = 0, Wrong |= Got != Name##Twin(N, K, *Grid)
  for (Word N = 0, Got; N != Side; ++N)
    for (Word K = 0; K < Side; K += 7) {
      COMPARE(column);
      COMPARE(stride);
      COMPARE(manyProducts);
      COMPARE(lastProduct);
      COMPARE(countDown);
      COMPARE(onlyCounts);
      COMPARE(wrapsToBound);
      COMPARE(oldValueLeaves);
      COMPARE(twoPaths);
    }
  return Wrong;
}
