// Instructions are ordered, and values joined, so that few copies are needed.
//
// RUN: %clang -O2 -fno-vectorize -fno-unroll-loops %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %run %t.bc
// RUN: %run %s -mtriple=aarch64-linux-gnu
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf

#define NOINLINE __attribute__((noinline))
typedef unsigned long long Word;

// What overwrites a value comes after its other users, even if it also loads.
// CHECK-LABEL: mix:
// CHECK-NOT: movq %r
// CHECK: xorq (%rsi), %rdi
// CHECK-NOT: movq %r
// CHECK: shrq $32, %rdi
NOINLINE Word mix(Word Data, const Word *Key, Word Sum) {
  Word Keyed = Data ^ *Key, Total = Sum + Data;
  Word Low = (unsigned)Keyed;
  return Low * (Keyed >> 32) ^ Total;
}

// A load stays before a store that may change what it reads.
NOINLINE Word loadThenStore(Word Data, const Word *From, Word *To) {
  Word Keyed = Data ^ *From;
  *To = Data;
  return Keyed;
}

// Both values leave the loop. The copy goes into an LEA, and not on the way back.
// CHECK-LABEL: churn:
// CHECK: .p2align
// CHECK-NEXT: [[LOOP:.LBB[0-9_]+]]:
// CHECK-NEXT: leaq
// CHECK: jne [[LOOP]]
NOINLINE Word churn(Word State, Word Factor, Word Count) {
  Word Turned;
  do {
    Turned = __builtin_rotateleft64(State + Count, 31);
    State = Turned * Factor;
  } while (--Count);
  return State ^ Turned;
}

// The result of all three early exits is set once.
// CHECK-LABEL: check:
// CHECK: movl $-2,
// CHECK-NOT: $-2,
// CHECK: .cfi_endproc
NOINLINE int check(int A, int B, int C, volatile int *Seen) {
  if (A != 1)
    return -2;
  *Seen = B;
  if (A > B)
    return -2;
  *Seen = C;
  return C == 0 ? -2 : *Seen;
}

int main(void) {
  static volatile Word Three = 3;
  Word Key = Three << 32, Cell = 5;
  int Wrong = mix(Three, &Key, 1) != (9 ^ 4);
  Wrong |= loadThenStore(Three, &Cell, &Cell) != 6 || Cell != 3;
  Wrong |= churn(0, Three, Three - 2) != 1ULL << 32;
  for (int I = 0, Seen; I <= Three; ++I)
    Wrong |= check(I != 0, I != 1, I - 2, &Seen) != (I == 3 ? 1 : -2);
  return Wrong;
}
