// Each kind of operand of x86-64's inline assembly.

// RUN: %run %s | FileCheck %s --match-full-lines
// RUN: %clang -O0 %s -o %t.bc && %run %t.bc | FileCheck %s --match-full-lines
// RUN: dag-llc -O0 -run %t.bc | FileCheck %s --match-full-lines
// RUN: %clang -O2 %s -o %t.bc && dag-llc -run %t.bc | FileCheck %s --match-full-lines
// RUN: dag-dump %t.bc --stage=built -o %t.dag && %run %t.dag | FileCheck %s --match-full-lines
// RUN: dag-llc -filetype=obj %t.bc -o %t.o && dag-llc -j3 -filetype=obj %t.bc -o - | cmp - %t.o

#include <cpuid.h>
#include <stdio.h>

#define APART __attribute__((noinline))
typedef int Four __attribute__((vector_size(16)));
volatile long Seven = 7;
long Table[4] = {10, 20, 30, 40};

APART static void registers(long A) {
  long Sum = A, Early;
  __asm__("addq %1, %0" : "+r"(Sum) : "r"(A + 1) : "cc");
  __asm__("movq $100, %0; addq %1, %0" : "=&r"(Early) : "r"(A));
  unsigned short Swapped = A * 0x101 + 1;
  __asm__("xchgb %b0, %h0" : "+Q"(Swapped));
  unsigned __int128 Product;
  __asm__("mulq %2" : "=A"(Product) : "a"(-1L), "rm"(A));
  register long Ten __asm__("r10") = A;
  __asm__("leal 1(%%r10), %k0" : "=r"(Ten) : "0"(Ten));
  unsigned Leaf, B, C, D;
  __cpuid(0, Leaf, B, C, D);
  // CHECK: 15 107 807 6 8 1
  printf("%ld %ld %x %ld %ld %d\n", Sum, Early, Swapped, (long)(Product >> 64), Ten, Leaf > 0);
}

APART static void memory(long Index) {
  long Local[2] = {1, 2}, Far, High, Address;
  __asm__("incq %0; addq $5, %1" : "+m"(Local[0]), "+m"(Local[1]));
  __asm__("movq %1, %0" : "=r"(Far) : "m"(Table[Index - 5]));
  __asm__("movq %H1, %0" : "=r"(High) : "o"(*(long(*)[2])Table));
  __asm__("leaq %a1, %0" : "=r"(Address) : "p"(&Table[3]));
  long Either;
  __asm__("movq %1, %0" : "=r,m"(Either) : "I,r"(Index));
  // CHECK-NEXT: 2 7 30 20 40 7
  printf("%ld %ld %ld %ld %ld %ld\n", Local[0], Local[1], Far, High, *(long *)Address, Either);
}

APART static void constants(void) {
  long A, B, C;
  __asm__("movq %1, %0; addq $%c2, %0; addq $%n3, %0" : "=r"(A) : "i"(-5), "n"(100), "K"(3));
  __asm__("movq %P1(%%rip), %0" : "=r"(B) : "i"(&Table[1]));
  __asm__("{movq %1, %0|mov %0, %1}; jmp .Lover%=; ud2; .Lover%=:" : "=r"(C) : "g"(9));
  // CHECK-NEXT: 92 20 9
  printf("%ld %ld %ld\n", A, B, C);
}

APART static void flags(long A) {
  _Bool Below, Equal;
  int Carry;
  __asm__("cmpq $8, %2" : "=@ccb"(Below), "=@ccz"(Equal) : "r"(A));
  __asm__("btq $3, %1" : "=@ccnc"(Carry) : "r"(A));
  // CHECK-NEXT: 1 0 1
  printf("%d %d %d\n", Below, Equal, Carry);
}

APART static void floats(double X) {
  Four Vector = {1, 2, 3, 4};
  __asm__("paddd %0, %0" : "+x"(Vector));
  double Root, Scaled, Sum;
  __asm__("sqrtsd %1, %0" : "=x"(Root) : "xm"(X * X));
  long double Long = -X;
  __asm__("fabs" : "+t"(Long));
  __asm__("fscale" : "=t"(Scaled) : "0"(X), "u"(2.0));
  __asm__("faddp" : "=t"(Sum) : "0"(X), "u"(1.5f) : "st(1)");
  float Copy;
  __asm__("fld %1" : "=&t"(Copy) : "f"(X));
  long Packed = 0x100000002;
  __asm__("paddd %0, %0" : "+y"(Packed));
  __asm__ volatile("emms");
  // CHECK-NEXT: 8 7 7 28 8.5 7 200000004
  printf("%d %g %Lg %g %g %g %lx\n", Vector[3], Root, Long, Scaled, Sum, Copy, Packed);
}

// No input may be in a register that is clobbered, and no value may stay there.
APART static long crowded(long A) {
  long B = A + 1, C = A + 2, D = A + 3, E = A + 4, F = A + 5, G = A + 6, Out;
  double Kept = A * 0.5;
  __asm__("xorl %%eax, %%eax; xorl %%ebx, %%ebx; xorl %%ecx, %%ecx; xorl %%edx, %%edx;"
          "xorl %%edi, %%edi; xorl %%r12d, %%r12d; pxor %%xmm0, %%xmm0; pxor %%xmm1, %%xmm1;"
          "leaq (%1,%2), %0; addq %3, %0; addq %4, %0; addq %5, %0; addq %6, %0; addq %7, %0"
          : "=&r"(Out)
          : "r"(A), "r"(B), "r"(C), "r"(D), "r"(E), "r"(F), "r"(G)
          : "rax", "rbx", "rcx", "rdx", "rdi", "r12", "ymm0", "xmm1");
  return Out + A + (long)(2 * Kept);
}

#define FOUR(N) "g"(Seven + N), "g"(Seven + N + 1), "g"(Seven + N + 2), "g"(Seven + N + 3)
APART static long manyOperands(void) {
  long Out;
  __asm__("movq %1, %0; addq %10, %0; addq %20, %0"
          : "=&r"(Out) : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16));
  return Out;
}

APART static int jumps(long A) {
  long Doubled;
  _Bool IsZero;
  __asm__ goto("leaq (%2,%2), %0; cmpq $7, %2; je %l[seven]; ja %l[more]"
               : "=&r"(Doubled), "=@ccz"(IsZero) : "r"(A) : "cc" : seven, more);
  return Doubled + IsZero;
seven:
  return 100 + Doubled + IsZero;
more:
  return 200 + Doubled + IsZero;
}

register unsigned long StackPointer __asm__("rsp");
APART long triple(long A) { return 3 * A; }
APART static long calls(long A) {
  volatile long Local = A;
  long Out;
  unsigned long Before = StackPointer;
  __asm__ volatile("subq $128, %%rsp; call %P2; addq $128, %%rsp"
                   : "=a"(Out), "+r"(StackPointer) : "i"(triple), "D"(A) : "memory", "rcx", "rdx", "rsi");
  return Out + Local + (Before == StackPointer);
}

__attribute__((naked)) static long naked(long A, long B, long C, long D, long E, long F,
                                         long Seventh) {
  __asm__("leaq (%rdi,%rsi), %rax; addq 8(%rsp), %rax; ret");
}

int main(void) {
  registers(Seven);
  memory(Seven);
  constants();
  flags(Seven);
  floats(Seven);
  // CHECK-NEXT: 84 49 12 115 216 29 10
  printf("%ld %ld %d %d %d %ld %ld\n", crowded(Seven), manyOperands(), jumps(Seven - 1),
         jumps(Seven), jumps(Seven + 1), calls(Seven), naked(1, 2, 0, 0, 0, 0, Seven));
}
