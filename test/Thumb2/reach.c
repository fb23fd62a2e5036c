// Literals, tables, branches and frames that are too far for the short forms. The
// host's own compiler gives the right answers.

// DEFINE: %{thumb} = -mtriple=thumbv7a-linux-gnueabihf
// RUN: cc -O0 %s -o %t.host && %t.host > %t.wanted
// RUN: %clang --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=vfpv3-d16 -O1 \
// RUN:   -ffp-contract=off %s -o %t.bc
// RUN: %run %t.bc %{thumb} | diff - %t.wanted
// RUN: %llc %t.bc -o %t.s && FileCheck %s < %t.s

// The object has the code that llvm-mc makes of the text, tables included.
// RUN: %llc %t.bc -filetype=obj -o %t.o
// RUN: llvm-mc -triple=thumbv7a-linux-gnueabihf -filetype=obj %t.s -o %t.mc.o
// RUN: arm-linux-gnueabihf-gcc -s -Wl,--build-id=none %t.o -o %t.ours
// RUN: arm-linux-gnueabihf-gcc -s -Wl,--build-id=none %t.mc.o -o %t.theirs
// RUN: same-code %t.ours %t.theirs

#include <stdio.h>

#define X4(F, n) F((n) * 4) F((n) * 4 + 1) F((n) * 4 + 2) F((n) * 4 + 3)
#define X16(F, n)                                                              \
  X4(F, (n) * 4) X4(F, (n) * 4 + 1) X4(F, (n) * 4 + 2) X4(F, (n) * 4 + 3)
#define X64(F, n)                                                              \
  X16(F, (n) * 4) X16(F, (n) * 4 + 1) X16(F, (n) * 4 + 2) X16(F, (n) * 4 + 3)
#define X256(F) X64(F, 0) X64(F, 1) X64(F, 2) X64(F, 3)
#define KEEP __attribute__((noinline))

static volatile unsigned noise = 1;

// One block with more literals than a pool can hold, so it is jumped over.
// CHECK-LABEL: straight:
// CHECK: b.n [[AFTER:.LBB[0-9_]+]]
// CHECK-NEXT: .p2align 2
// CHECK: .long
// CHECK: [[AFTER]]:
#define STEP(n)                                                                \
  sum = sum * 0.5 + ((n) + 0.1);                                               \
  hash = (hash ^ noise) * (0x9E3779B1u + 2 * (n));
KEEP unsigned straight(double sum, unsigned hash) {
  X256(STEP)
  return hash + (unsigned)(sum * 1e6);
}

// CHECK-LABEL: near_cases:
// CHECK: tbb
#define CASE(n)                                                                \
  case n:                                                                      \
    value = value * ((n) + 2) + (noise << (n) % 7) + 0x12345 * (n);            \
    break;
KEEP unsigned near_cases(int which, unsigned value) {
  switch (which) { X4(CASE, 0) CASE(4) }
  return value;
}

// The loop's branches span the cases.
// CHECK-LABEL: far_cases:
// CHECK-DAG: tbh
// CHECK-DAG: b.w
// CHECK-DAG: b{{..}}.w
KEEP unsigned far_cases(int count, unsigned value) {
  for (int which = 0; which != count; ++which)
    switch (which) { X256(CASE) }
  return value;
}

// Some cases lead back to the table's own block.
KEEP unsigned backward_cases(const char *text, unsigned value) {
  for (;;)
    switch (*text++) {
      X4(CASE, 13)
    case '1':
    case '3':
      continue;
    case 0:
    case '2':
      return value;
    }
}

// With every register in use, a far store must borrow one.
#define DECLARE(n) unsigned v##n = noise + n;
#define USE(n) sum = sum * 3 + v##n;
#define EACH(F)                                                                \
  F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13)
KEEP unsigned large_frame(double x, int a, int b, int c, int d, int on_stack) {
  struct {
    char padding[70000];
    double real;
    unsigned word;
    signed char byte;
  } volatile far;
  unsigned sum = 0;
  EACH(DECLARE)
  far.word = v0;
  far.real = x;
  far.byte = v1;
  EACH(USE)
  return sum + far.word + (unsigned)far.real + far.byte + a + b + c + d +
         on_stack;
}

KEEP unsigned add_all(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  _Alignas(256) volatile char aligned[3];
  volatile unsigned dynamic[count];
  char *volatile address = (char *)aligned;
  unsigned sum = (unsigned long)address % 256;
  for (int i = 0; i != count; ++i)
    dynamic[i] = __builtin_va_arg(list, unsigned);
  sum += large_frame(1, 2, 3, 4, 5, 6);
  for (int i = 0; i != count; ++i)
    sum = sum * 5 + dynamic[i];
  __builtin_va_end(list);
  return sum;
}

int main(void) {
  printf("%u\n", straight(noise, 7));
  for (int which = -1; which != 6; ++which)
    printf("%u\n", near_cases(which, 3));
  printf("%u\n", far_cases(258 * noise, 5));
  printf("%u\n", backward_cases(noise ? "4153617" : "", 9));
  printf("%u\n", large_frame(2.5, 1, 2, 3, 4, 5));
  printf("%u\n", add_all(6, 1, 2, 3, 4, 5, 6));
}
