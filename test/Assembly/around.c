// Assembly in a file changes nothing for the code around it.

// An unusual name is no weak reference, which would leave an archive unread.
// RUN: clang -DLIBRARY -c %s -o %t.o && rm -f %t.a && ar rc %t.a %t.o
// RUN: %run %s -- %t.a | FileCheck %s
// CHECK: 42

// A choice of processor ends with its statement.
// RUN: %clang --target=aarch64-linux-gnu -march=armv8.2-a -O2 %s -o %t.bc
// RUN: %llc -filetype=obj %t.bc -o - | llvm-objdump -d - | grep ldadd

// A function with vectors leaves d8 alone, unless a statement names it.
// RUN: echo 'double f(double A) { register double D __asm__("d8") = A; \
// RUN:   __asm__("nop" : "+w"(D) : : "lr", "v9"); return D; }' \
// RUN:   | %clang --target=aarch64-linux-gnu -O2 -x c - -o - | %llc -o - | grep 'fmov.d8'

#include <stdio.h>

int größe(void);

#ifdef LIBRARY
int größe(void) { return 42; }
#else
int Count;

int main(void) {
#ifdef __aarch64__
  __asm__ volatile(".arch armv8-a");
#endif
  __asm__ volatile("nop");
  printf("%d\n", größe() + __atomic_fetch_add(&Count, 1, __ATOMIC_RELAXED));
}
#endif
