// A function whose only call is a tail call may still call outlined code, once
// a shared routine has saved its return address.
//
// RUN: run-riscv rv32imc ilp32 %s -Oz -msave-restore | FileCheck %s
// RUN: run-riscv rv64imafdc lp64d %s -Oz -msave-restore | FileCheck %s
// CHECK: 41 42 43

int printf(const char *, ...);
__attribute__((noinline, weak)) int sum(int A, int B) { return A + B; }

#define LOAD(I) int X##I = Words[I];
#define STORE(I) Words[I] = X##I;
#define SIX(DO, TENS)                                                          \
  DO(TENS##0) DO(TENS##1) DO(TENS##2) DO(TENS##3) DO(TENS##4) DO(TENS##5)
#define ALL(DO) SIX(DO, 1) SIX(DO, 2) SIX(DO, 3) SIX(DO, 4)
#define CROWDED(N)                                                             \
  __attribute__((noinline)) int crowded##N(volatile int *Words) {              \
    ALL(LOAD)                                                                  \
    Words[0] = N;                                                              \
    ALL(STORE)                                                                 \
    return sum(X10, N);                                                        \
  }
CROWDED(1)
CROWDED(2)
CROWDED(3)

int main(void) {
  static int Words[50] = {[10] = 40};
  printf("%d %d %d\n", crowded1(Words), crowded2(Words), crowded3(Words));
  return 0;
}
