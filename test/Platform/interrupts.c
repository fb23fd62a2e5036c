// A handler of x86's interrupts finds what the processor has pushed, and
// changes no register. Outside a kernel, a program can push the same.

// RUN: %run %s | FileCheck %s
// RUN: %clang -O0 %s -o %t.bc && %run %t.bc | FileCheck %s
// CHECK: plain: 0 1 2 3 -1
// CHECK: coded: 77 1 2 3 -1

#include <stdio.h>

struct Frame {
  volatile unsigned long Resume, Code, Flags, Stack, StackSegment;
};

static volatile long Seen;
static volatile double Float = 1;

__attribute__((noinline)) static void spoil(long Code) {
  long Flags = 0;
  __asm__ volatile("lea -128(%%rsp), %%rsp; pushf; pop %0; lea 128(%%rsp), %%rsp" : "=r"(Flags));
  __asm__ volatile("xor %%eax, %%eax; xor %%r11d, %%r11d; xorps %%xmm3, %%xmm3" ::: "rax", "r11", "xmm3");
  // Code that is called expects the direction flag to be clear.
  Seen = Code + (Flags & 0x400);
}

#pragma clang diagnostic ignored "-Wexcessive-regsave"
// Each skips an instruction of two bytes.
__attribute__((interrupt)) void plain(struct Frame *Pushed) {
  spoil(0);
  Pushed->Resume += 2;
}
__attribute__((interrupt)) void coded(struct Frame *Pushed, unsigned long Code) {
  spoil((long)Code);
  Pushed->Resume += 2;
}

#define INTERRUPT(Handler, PushCode)                                           \
  do {                                                                         \
    register long First __asm__("rax") = 1, Second __asm__("r11") = 2;         \
    register double Third __asm__("xmm3") = 3 * Float;                         \
    long Scratch = 0;                                                          \
    __asm__ volatile("lea -128(%%rsp), %%rsp; mov %%rsp, %3; std\n"            \
                     "mov %%ss, %%ecx; push %%rcx; push %3; pushf\n"           \
                     "mov %%cs, %%ecx; push %%rcx\n"                           \
                     "lea 1f(%%rip), %%rcx; push %%rcx\n" PushCode             \
                     "jmp " #Handler "\n"                                      \
                     "1: ud2; cld; sub %%rsp, %3; dec %3\n"                    \
                     "lea 128(%%rsp), %%rsp"                                   \
                     : "+r"(First), "+r"(Second), "+x"(Third), "+d"(Scratch)   \
                     :                                                         \
                     : "rcx", "memory", "cc");                                 \
    printf(#Handler ": %ld %ld %ld %g %ld\n", Seen, First, Second, Third,      \
           Scratch);                                                           \
  } while (0)

int main(void) {
  INTERRUPT(plain, "");
  INTERRUPT(coded, "push $77\n");
}
