// Scalar idioms take the instructions that are made for them, and give what the
// plain forms do.
//
// RUN: %clang -O2 %s -o %t.bc
// RUN: %run %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %clang -O2 -march=x86-64-v3 %s -o %t.bc
// RUN: %run %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=V3
#include <stdint.h>

#define APART __attribute__((noinline))

// CHECK-LABEL: release:
// CHECK: lock subl $1, (%rdi)
// CHECK-NEXT: sete
APART _Bool release(int *P) { return __atomic_fetch_sub(P, 1, __ATOMIC_SEQ_CST) == 1; }
// CHECK-LABEL: claim:
// CHECK: lock btsl $4, (%rdi)
APART int claim(int *P) { return __atomic_fetch_or(P, 16, __ATOMIC_SEQ_CST) & 16; }
// CHECK-LABEL: toggle:
// CHECK: lock xorl %esi, (%rdi)
APART void toggle(int *P, int Bits) { __atomic_fetch_xor(P, Bits, __ATOMIC_SEQ_CST); }
// CHECK-LABEL: isOdd:
// CHECK: setnp
APART int isOdd(uint64_t X) { return __builtin_parityll(X); }
// CHECK-LABEL: countBelow:
// CHECK: adcl $0
APART int countBelow(int Count, unsigned A, unsigned B) { return Count + (A < B); }
// V3-LABEL: readBig:
// V3: movbel (%rdi), %eax
APART unsigned readBig(const int *P) { return __builtin_bswap32(*P); }
// V3-LABEL: lowBits:
// V3: bzhiq
APART uint64_t lowBits(uint64_t X, int N) { return X & ((UINT64_C(1) << N) - 1); }
// V3-LABEL: lessProduct:
// V3: vfnmadd213sd
APART double lessProduct(double A, double B, double C) { return C - A * B; }
// CHECK-LABEL: toggleIf:
// CHECK: j{{n?e}} toggle
APART void toggleIf(int *P, int Bits) {
  if (Bits)
    toggle(P, Bits);
}

volatile int Two = 2;

int main(void) {
  int Word = Two;
  if (release(&Word) || !release(&Word) || claim(&Word) || !claim(&Word))
    return 1;
  toggleIf(&Word, Two - 2);
  toggleIf(&Word, Two);
  return readBig(&Word) != 0x12000000 || isOdd(Word) || !isOdd((uint64_t)Two << 50) ||
         countBelow(Two, Two, -Two) != 3 || countBelow(Two, Two, Two) != 2 ||
         lowBits(-Two, Two + 38) != 0xfffffffffe || lessProduct(Two, Two + 1, Two) != -4;
}
