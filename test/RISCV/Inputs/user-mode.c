// Lets a program for picolibc run under qemu-user, which has loaded its data and
// given it a stack. Link with -nostartfiles.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { Write = 64, Exit = 93 };

static void callSystem(long Number, long First, const void *Second) {
  register long A0 __asm__("a0") = First, A2 __asm__("a2") = 1;
  register const void *A1 __asm__("a1") = Second;
  register long A7 __asm__("a7") = Number;
  __asm__ volatile("ecall" : "+r"(A0) : "r"(A1), "r"(A2), "r"(A7) : "memory");
}

static int put(char Byte, FILE *Stream) {
  callSystem(Write, 1, &Byte);
  return (unsigned char)Byte;
}
static FILE Console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin = &Console, *const stdout = &Console,
            *const stderr = &Console;

// Without any, picolibc's script leaves an empty segment at address zero.
static char SomeData __attribute__((used, retain)) = 1;

void _exit(int Status) {
  for (;;)
    callSystem(Exit, Status, NULL);
}
void abort(void) { _exit(134); }

void *sbrk(intptr_t Size) {
  static _Alignas(16) char Heap[1 << 21];
  static size_t Used;
  if (Used + Size > sizeof Heap)
    return (void *)-1;
  Used += Size;
  return Heap + Used - Size;
}

__asm__(".pushsection .text\n"
        ".globl _start\n"
        "_start:\n"
        ".option push\n"
        ".option norelax\n"
        "la gp, __global_pointer$\n"
        ".option pop\n"
        "la tp, __tls_base\n"
        "la a0, __bss_start\n"
        "li a1, 0\n"
        "la a2, __bss_end\n"
        "sub a2, a2, a0\n"
        "call memset\n"
        "call __libc_init_array\n"
        "li a0, 0\n"
        "call main\n"
        "call exit\n"
        ".popsection");
