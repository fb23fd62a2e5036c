// The size that is reported is the one that the frame has.

// REQUIRES: plugin, plain-libraries
// RUN: clang -fpass-plugin=%build/lib/dagsel-clang.so -O2 -fstack-usage -Wframe-larger-than=500 \
// RUN:   -Werror=backend-plugin -c %s -o %t.o 2> %t.said
// RUN: cc %t.o -o %t && %t > %t.size && cat %t.size %t.su %t.said | FileCheck %s
// CHECK: [[#SIZE:]]
// CHECK: stack-usage.c:[[#@LINE+13]]:large{{.}}[[#SIZE]]{{.}}static
// CHECK: varying{{.[0-9]+.}}dynamic
// CHECK: warning: stack frame size ([[#SIZE]]) exceeds limit (500) in 'large'
//
// RUN: %clang -O2 -Wframe-larger-than=500 %s -o - \
// RUN:   | dag-llc -stack-usage-file=%t.su -o %t.s 2>&1 | grep "'large': its frame of 10.. bytes"
// RUN: grep -- '-:large.10...static' %t.su

#include <stdio.h>

#define STACK_POINTER(To) __asm__ volatile("mov %%rsp, %0" : "=r"(To))

char *Inner;
__attribute__((noinline)) void large(void) {
  char Line[1000] = "";
  fputs(Line, stderr);
  STACK_POINTER(Inner);
}

void varying(int Size) { fgets(__builtin_alloca(Size), Size, stdin); }

int main(void) {
  char *Outer;
  STACK_POINTER(Outer);
  large();
  printf("%d\n", (int)(Outer - Inner - sizeof(void *)));
}
