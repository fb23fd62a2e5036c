// A second convention, which saves more registers than C's. Each half of the
// program runs with the other half as clang compiles it.

// DEFINE: %{target} =
// DEFINE: %{cc} = clang --target=%{target} -O2 -fPIE -fexceptions -c %s
// DEFINE: %{run} = %run %t.bc -mtriple=%{target} -- %t.o %t.other.o -pthread
// DEFINE: %{all} = %{cc} -DOTHER -o %t.other.o && \
// DEFINE:   %{cc} -DCALLEE -emit-llvm -o %t.bc && %{cc} -DCALLER -o %t.o && \
// DEFINE:   %{run} | FileCheck %s && \
// DEFINE:   %{cc} -DCALLER -DPAD -emit-llvm -o %t.bc && %{cc} -DCALLEE -o %t.o && \
// DEFINE:   %{run} | FileCheck %s --check-prefixes=CHECK,PAD && \
// DEFINE:   %llc %t.bc -o - | FileCheck %s --check-prefix=KEPT
// REDEFINE: %{target} = x86_64-linux-gnu
// RUN: %{all}
// REDEFINE: %{target} = aarch64-linux-gnu
// RUN: %{all}
//
// Lowered calls keep their convention in the text of a graph.
// RUN: dag-dump %t.bc --stage=combined > %t.dag
// RUN: FileCheck %s --check-prefix=TEXT < %t.dag
// RUN: %llc %t.dag -o - | FileCheck %s --check-prefix=KEPT
// TEXT: lowered_call<() preserve_mostcc>

// CHECK:      none: 1015
// CHECK-NEXT: one: 1057
// CHECK-NEXT: two: 1022
// CHECK-NEXT: in memory: 1021
// CHECK-NEXT: leaf: 1024
// CHECK-NEXT: variadic: 1045
// CHECK-NEXT: last call: 1015
// PAD-NEXT:   landing pad: 1015

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#define MOST __attribute__((preserve_most))
struct Two {
  long A, B;
};
struct Three {
  long A, B, C;
};
void overwriteRegisters(void);
MOST void none(void);
MOST long one(long A, long B);
MOST struct Two two(long A);
MOST struct Three three(long A);
MOST long leaf(long A);
MOST long variadic(int Count, ...);
MOST void lastCall(void (*Callee)(void));
MOST void leave(void);

#ifdef OTHER
void overwriteRegisters(void) {
#ifdef __x86_64__
  __asm__ volatile(".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"
                   "movq $-1, %\\r\n.endr");
#else
  __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                   "mov x\\n, -1\n.endr");
#endif
}
#endif

#ifdef CALLEE
MOST void none(void) {
  overwriteRegisters();
  overwriteRegisters();
}
MOST long one(long A, long B) {
  overwriteRegisters();
  return A * B;
}
MOST struct Two two(long A) {
  overwriteRegisters();
  return (struct Two){A, A + 1};
}
MOST struct Three three(long A) {
  overwriteRegisters();
  return (struct Three){A, A + 1, A + 2};
}
MOST long leaf(long A) {
  volatile long Slot = A;
  return Slot * Slot;
}
MOST long variadic(int Count, ...) {
  va_list List;
  long Sum = 0;
  va_start(List, Count);
  while (Count--)
    Sum += va_arg(List, long);
  va_end(List);
  return Sum;
}
// A jump would leave the callee to write what this promises to keep.
MOST void lastCall(void (*Callee)(void)) { Callee(); }
MOST void leave(void) {
  overwriteRegisters();
  pthread_exit(0);
}
#endif

#ifdef CALLER
volatile long One = 1;

// More values than C's convention keeps in registers on either target.
#define EACH(Do)                                                               \
  Do(1) Do(2) Do(3) Do(4) Do(5) Do(6) Do(7) Do(8) Do(9) Do(10) Do(11) Do(12)   \
      Do(13) Do(14)
#define MAKE(N) long V##N = One + N - 1;
#define ADD(N) +(V##N * (One + N - 1))
#define ACROSS(Name, Call)                                                     \
  {                                                                            \
    EACH(MAKE) long Result = (Call);                                           \
    printf(Name ": %ld\n", Result EACH(ADD));                                  \
  }

// KEPT-LABEL: keepsInRegisters:
// KEPT-NOT: {{, -?[0-9]*\(%rsp\)|str.x.*\[sp, #}}
// KEPT: {{callq|bl}} none
// KEPT-NOT: {{\(%rsp\),|ldr.x.*\[sp, #}}
// KEPT: ret
long keepsInRegisters(void) {
  MAKE(1) MAKE(2) MAKE(3) MAKE(4) MAKE(5) MAKE(6) MAKE(7) MAKE(8) MAKE(9)
  MAKE(10) MAKE(11) MAKE(12) MAKE(13)
  none();
  return V1 ^ V2 ^ V3 ^ V4 ^ V5 ^ V6 ^ V7 ^ V8 ^ V9 ^ V10 ^ V11 ^ V12 ^ V13;
}

// The unwinder restores only the registers that C saves.
#define LIST(N) V##N,
static void show(long (*Values)[14]) {
  long Sum = 0;
#define WEIGH(N) Sum += (*Values)[N - 1] * (One + N - 1);
  EACH(WEIGH)
  printf("landing pad: %ld\n", Sum);
}
static void *unwound(void *Unused) {
  EACH(MAKE)
  __attribute__((cleanup(show))) long Values[14] = {EACH(LIST)};
  leave();
  return Unused;
}

int main(void) {
  struct Two Pair;
  struct Three Triple;
  ACROSS("none", (none(), 0))
  ACROSS("one", one(6, 7))
  ACROSS("two", (Pair = two(3), Pair.A + Pair.B))
  ACROSS("in memory", (Triple = three(1), Triple.A + Triple.B + Triple.C))
  ACROSS("leaf", leaf(3))
  ACROSS("variadic", variadic(2, 10L, 20L))
  ACROSS("last call", (lastCall(overwriteRegisters), 0))
#ifdef PAD
  pthread_t Thread;
  if (pthread_create(&Thread, 0, unwound, 0) == 0)
    pthread_join(Thread, 0);
#endif
}
#endif
