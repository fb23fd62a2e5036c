// The operands of inline assembly on the targets that load and store.

// DEFINE: %{target} =
// DEFINE: %{flags} =
// DEFINE: %{check} = %run %s -mtriple=%{target} | FileCheck %s --match-full-lines && \
// DEFINE:   %clang --target=%{target} %{flags} -O0 %s -o %t.bc && \
// DEFINE:   %run %t.bc -mtriple=%{target} | FileCheck %s --match-full-lines
// REDEFINE: %{target} = aarch64-linux-gnu
// RUN: %{check}
// REDEFINE: %{target} = riscv64-linux-gnu
// RUN: %{check}
// REDEFINE: %{target} = thumbv7a-linux-gnueabihf
// REDEFINE: %{flags} = -mthumb -mfpu=neon
// RUN: %{check}

#include <stdio.h>

#define APART __attribute__((noinline))
typedef int Four __attribute__((vector_size(16)));
volatile long Seven = 7;

#if defined __aarch64__
#define LOAD "ldr %0, %1"
#define SET(R) "mov " R ", #0;"
#define IF_EQUAL "cmp %1, %2; b.eq"
#define ADD_FLOATS "fadd %d0, %d1, %d1"
#define FLOAT "w"
#define SAVED "x20"
#define CLOBBERS "x0", "x1", "x2", "x8", "x9", "x20", "lr"
#define CLEAR SET("x0") SET("x1") SET("x2") SET("x8") SET("x9") SET("x20") SET("x30")
#define RETURN "add x0, x0, x1; ret"
#elif defined __riscv
#define LOAD "ld %0, %1"
#define SET(R) "li " R ", 0;"
#define IF_EQUAL "beq %1, %2,"
#define ADD_FLOATS "fadd.d %0, %1, %1"
#define FLOAT "f"
#define SAVED "s4"
#define CLOBBERS "a0", "a1", "a2", "a3", "t0", "s4", "ra"
#define CLEAR SET("a0") SET("a1") SET("a2") SET("a3") SET("t0") SET("s4") SET("ra")
#define RETURN "add a0, a0, a1; ret"
#else
#define LOAD "ldr %0, %1"
#define SET(R) "mov " R ", #0;"
#define IF_EQUAL "cmp %1, %2; beq"
#define ADD_FLOATS "vadd.f64 %P0, %P1, %P1"
#define FLOAT "w"
#define SAVED "r8"
#define CLOBBERS "r0", "r1", "r2", "r12", "r8", "lr"
#define CLEAR SET("r0") SET("r1") SET("r2") SET("r12") SET("r8") SET("lr")
#define RETURN "add r0, r0, r1; bx lr"
#endif

APART static void common(long A) {
  long Sum, Loaded, Local[2] = {A, A + 1};
  double Twice;
  __asm__("add %0, %1, %2" : "=r"(Sum) : "r"(A), "Ir"(5));
  __asm__("add %0, %0, %1" : "+r"(Sum) : "Ir"(0x123457));
  __asm__(LOAD : "=r"(Loaded) : "m"(Local[1]));
  __asm__(ADD_FLOATS : "=" FLOAT(Twice) : FLOAT(A + 0.25));
  register long Named __asm__(SAVED) = A;
  __asm__("add %0, " SAVED ", " SAVED : "=r"(Named) : "0"(Named));
  // CHECK: 123463 8 14.5 14
  printf("%lx %ld %g %ld\n", Sum, Loaded, Twice, Named);
}

APART static long crowded(long A) {
  long Out;
  __asm__(CLEAR "add %0, %1, %2; add %0, %0, %3; add %0, %0, %4"
          : "=&r"(Out) : "r"(A), "r"(A + 1), "r"(A + 2), "r"(A + 3) : CLOBBERS);
  return Out + A;
}

APART static long jumps(long A) {
  long Twice;
  __asm__ goto("add %0, %1, %1;" IF_EQUAL " %l3" : "=&r"(Twice) : "r"(A), "r"(7L) : : seven);
  return Twice;
seven:
  return 100 + Twice;
}

// Branches and literals must reach across text of any size.
APART static double spans(long A) {
  double Sum = 1.1 * A;
  for (long Left = A; Left != 0; --Left) {
    if (Left & 4)
      __asm__ volatile(".rept 9000; nop; .endr");
    Sum += 2.3;
  }
  return Sum;
}

__attribute__((naked)) static long naked(long A, long B) { __asm__(RETURN); }

/// Each gives 42.
APART static long own(long A) {
#if defined __aarch64__
  int IsLower, Word;
  __asm__("cmp %w1, #8" : "=@cclo"(IsLower) : "r"((int)A));
  __asm__("add %w0, %w1, %w2; and %w0, %w0, %3" : "=r"(Word) : "r"((int)A), "rZ"(0), "K"(0xfe));
  Four Vector = {1, 2, 3, 4};
  __asm__("mul %0.4s, %0.4s, %1.s[1]" : "+w"(Vector) : "x"(Vector));
  register long Stub __asm__("x17") = A;
  __asm__("add %0, x17, #20" : "+r"(Stub));
  return IsLower + Word + Vector[3] + Stub;
#elif defined __riscv
  long Sum, Old, Cell = A;
  __asm__("add%i2 %0, %z1, %2" : "=r"(Sum) : "rJ"(0), "rI"(20));
  __asm__("amoadd.d %0, %2, %1" : "=r"(Old), "+A"(Cell) : "r"(A));
  int Negative = -A;
  __asm__("slt %0, %1, zero" : "=r"(Negative) : "r"(Negative));
  return Sum + Old + Cell + Negative;
#else
  long long Long = A - 8, Copy;
  __asm__("adds %Q0, %Q0, #2; adc %R0, %R0, #3" : "+r"(Long) : : "cc");
  __asm__("ldrexd %0, %H0, %1; clrex" : "=r"(Copy) : "Q"(Long));
  long Low = A;
  __asm__("adds.n %0, %0, %1" : "+l"(Low) : "I"(23) : "cc");
#ifdef __ARM_NEON
  Four Vector = {1, 2, 3, 4};
  __asm__("vadd.i32 %q0, %q0, %q0" : "+w"(Vector));
  Low += Vector[3];
#else
  Low += 8;
#endif
  return (Copy >> 32) + (long)Copy + Low;
#endif
}

int main(void) {
  common(Seven);
  // CHECK-NEXT: 41 12 114 23.8 9 42
  printf("%ld %ld %ld %g %ld %ld\n", crowded(Seven), jumps(Seven - 1), jumps(Seven),
         spans(Seven), naked(Seven, 2), own(Seven));
}
