// Empty assembly hides values, has its inputs computed, and honours the
// registers that it names.

// RUN: %run %s | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// RUN: %clang -O2 %s -o - | dag-dump --stage=built -o %t.dag
// RUN: %run %t.dag | FileCheck %s

#include <fenv.h>
#include <stdio.h>

#if defined __x86_64__
#define FLOAT "x"
#define FIRST "rdi"
#define SECOND "rsi"
#define FIRST_FLOAT "xmm0"
#define SAVED "r13"
#define STACK "rsp"
#elif defined __aarch64__
#define FLOAT "w"
#define FIRST "x0"
#define SECOND "x1"
#define FIRST_FLOAT "d0"
#define SAVED "x25"
#elif defined __riscv
#define FLOAT "f"
#define FIRST "a0"
#define SECOND "a1"
#define FIRST_FLOAT "fa0"
#define SAVED "s7"
#else
#define FLOAT "w"
#define FIRST "r0"
#define SECOND "r1"
#define FIRST_FLOAT "d0"
#define SAVED "r9"
#endif
#ifndef STACK
#define STACK "sp"
#endif
#define APART __attribute__((noinline))

volatile double Out, Huge = 1e300;

APART int hidesConstant(void) {
  double Zero = 0;
  __asm__("" : "+" FLOAT(Zero));
  Out = 1 / Zero;
  return fetestexcept(FE_DIVBYZERO) != 0;
}

APART int computesInput(void) {
  double Big = Huge;
  __asm__ volatile("" : : FLOAT(Big * Big));
  return fetestexcept(FE_OVERFLOW) != 0;
}

// It has its arguments only by naming their registers.
APART long readsRegisters(void) {
  register long A __asm__(FIRST), B __asm__(SECOND);
  register double C __asm__(FIRST_FLOAT);
  __asm__ volatile("" : "=r"(B), "=r"(A), "=" FLOAT(C));
  return 100 * A + 10 * B + (long)C;
}
long (*volatile Reader)(long, long, double) = (void *)readsRegisters;

APART long readsSaved(void) {
  register long Value __asm__(SAVED);
  __asm__ volatile("" : "=r"(Value));
  return Value;
}
APART long setsSaved(long X) {
  register long Value __asm__(SAVED) = X + 1;
  __asm__ volatile("" : : "r"(Value));
  return readsSaved() + 1;
}

// A collector finds the caller's value of a clobbered register on the stack.
APART int scanStack(long Complement, const long *Top) {
  for (const volatile long *Word = __builtin_frame_address(0); Word < Top; ++Word)
    if (~*Word == Complement)
      return 1;
  return 0;
}
APART int spillsSaved(long Complement, const long *Top) {
  __asm__ volatile("" : : : SAVED);
  return scanStack(Complement, Top) + 1;
}
volatile long Secret = 0x5A17C0DE;
APART int savesClobbered(void) {
  register const long *Top __asm__(STACK);
  __asm__ volatile("" : "=r"(Top));
  register long Value __asm__(SAVED) = Secret + 1;
  __asm__ volatile("" : : "r"(Value));
  return spillsSaved(~Secret - 1, Top) - 1;
}

typedef int Four __attribute__((vector_size(16)));
APART long keepsOddTypes(char Byte, long long Long) {
  long double Wide = 2;
  Four Vector = {1, 2, 3, 4};
  __asm__ volatile("" : "+r"(Byte), "+r"(Long), "+m"(Vector));
#ifdef __x86_64__
  __asm__ volatile("" : "+t"(Wide), "+x"(Vector));
#endif
  __asm__ volatile("" : "+m,r"(Byte));
  return Byte + Long + (long)Wide + Vector[3];
}

// CHECK: 1 1 123 42 1 36
int main(void) {
  int Hidden = hidesConstant(), Computed = computesInput();
  printf("%d %d %ld %ld %d %ld\n", Hidden, Computed, Reader(1, 2, 3),
         setsSaved(40), savesClobbered(), keepsOddTypes(10, 20));
}
