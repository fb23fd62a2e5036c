// memcpy, memmove and memset of each small size touch exactly their bytes.
// RUN: %run %s | FileCheck %s
// RUN: %clang -O2 %s -o - | %llc -o - | FileCheck %s --check-prefix=ASM
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
// CHECK: 0 wrong

#include <stdio.h>
#include <string.h>

enum { Room = 1200, Start = 40 };
static unsigned char Actual[Room];
static volatile unsigned char Expected[Room];
static const char Text[Room] = "Forty characters, and then only zeros...";
static int Wrong;

static void reset(void) {
  for (int I = 0; I != Room; ++I)
    Expected[I] = Actual[I] = I * 7 + 1;
}

/// Byte I of the range should now be `From[I * Step]` as it was before.
static __attribute__((noinline)) void
expect(int Size, const volatile void *From, int Step) {
  unsigned char Old[Room];
  for (int I = 0; I != Size; ++I)
    Old[I] = ((const volatile unsigned char *)From)[I * Step];
  for (int I = 0; I != Room; ++I)
    Wrong += Actual[I] !=
             (I >= Start && I < Start + Size ? Old[I - Start] : Expected[I]);
  reset();
}

static unsigned char *volatile To = Actual + Start;
static volatile unsigned char Byte = 0xA7;

#define CHECK_SIZE(N)                                                          \
  memcpy(To, To + 600, N), expect(N, Expected + Start + 600, 1);               \
  __builtin_memcpy_inline(To, To + 600, N);                                    \
  expect(N, Expected + Start + 600, 1);                                        \
  memcpy(To, Text + 3, N), expect(N, Text + 3, 1);                             \
  memmove(To, To + 3, N), expect(N, Expected + Start + 3, 1);                  \
  memmove(To, To - 5, N), expect(N, Expected + Start - 5, 1);                  \
  memset(To, Byte, N), expect(N, &Byte, 0);                                    \
  __builtin_memset_inline(To, Byte, N), expect(N, &Byte, 0);                   \
  memset(To, 'x', N), expect(N, "x", 0);
#define CHECK_FOUR(N)                                                          \
  CHECK_SIZE(N) CHECK_SIZE(N + 1) CHECK_SIZE(N + 2) CHECK_SIZE(N + 3)

// ASM-LABEL: {{^}}fromString:
// ASM-NOT: (%rip)
// ASM: retq
void fromString(char *P) { memcpy(P, "0123456789", 11); }

// ASM-LABEL: {{^}}largest:
// ASM-NOT: memcpy
// ASM: retq
void largest(char *P, const char *Q) { memcpy(P, Q, 128); }

// ASM-LABEL: {{^}}tooLarge:
// ASM: memcpy
void tooLarge(char *P, const char *Q) { memcpy(P, Q, 129); }

// ASM-LABEL: {{^}}neverCalls:
// ASM-NOT: memcpy
// ASM: retq
void neverCalls(char *P, const char *Q) { __builtin_memcpy_inline(P, Q, 500); }

int main(void) {
  reset();
  CHECK_FOUR(0) CHECK_FOUR(4) CHECK_FOUR(8) CHECK_FOUR(12) CHECK_FOUR(16)
  CHECK_FOUR(23) CHECK_FOUR(31) CHECK_FOUR(46) CHECK_FOUR(127) CHECK_FOUR(255)
  CHECK_SIZE(511)
  printf("%d wrong\n", Wrong);
}
