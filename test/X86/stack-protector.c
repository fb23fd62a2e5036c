// An overflow meets the guard before the return address or another local.
//
// DEFINE: %{link} = -- -Wl,--wrap=__stack_chk_fail
// RUN: %clang -O2 -fstack-protector-strong %s -o %t.bc
// RUN: %run %t.bc %{link} | FileCheck %s
// RUN: %clang -O0 -fstack-protector %s -o %t.bc
// RUN: %run %t.bc %{link} | FileCheck %s
// CHECK:      fixed: 0 7
// CHECK-NEXT: fixed: 1 7
// CHECK-NEXT: leaf: 0
// CHECK-NEXT: leaf: 1
// CHECK-NEXT: dynamic: 0
// CHECK-NEXT: dynamic: 1
// CHECK-NEXT: jumps: 0
// CHECK-NEXT: jumps: 1
//
// Each level protects the functions that it should, and no others.
// DEFINE: %{protected} = %s -o - | %llc | grep -c 'call.*__stack_chk_fail'
// RUN: %clang -O2 -fstack-protector %{protected} | grep -x 4
// RUN: %clang -O2 -fstack-protector-strong %{protected} | grep -x 6
// RUN: %clang -O2 -fstack-protector-all %{protected} | grep -x 9

#include <setjmp.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static jmp_buf Detected;
static volatile int Seen;

APART void __wrap___stack_chk_fail(void) { longjmp(Detected, 1); }

APART long fill(volatile void *Bytes, long Count) {
  while (Count-- != 0)
    ((volatile char *)Bytes)[Count] = 'x';
  return Seen;
}

APART long fixed(long Extra) {
  volatile int Before = 7;
  char Buffer[16];
  volatile long After = 0;
  fill(&Before, 0);
  fill(&After, 0);
  fill(Buffer, sizeof(Buffer) + Extra);
  return Seen = Before + After;
}

APART long leaf(long Extra) {
  volatile char Buffer[16];
  for (long I = 0; I != 16 + Extra; ++I)
    Buffer[I] = 'x';
  return 0;
}

// It writes as far as the saved frame pointer.
APART long dynamic(long Extra) {
  char *Buffer = __builtin_alloca(16 + Extra);
  char *Frame = __builtin_frame_address(0);
  static volatile char *Start, *End;
  Start = Buffer;
  End = Extra ? Frame : Buffer + 16;
  while (Start != End)
    *Start++ = 'x';
  return 0;
}

APART long arrive(long Extra) { return Seen + Extra; }

APART long jumps(long Extra) {
  char Buffer[16];
  fill(Buffer, sizeof(Buffer) + Extra);
  __attribute__((musttail)) return arrive(0);
}

APART long smallArray(void) {
  int Numbers[1];
  return fill(Numbers, 4) + 1;
}

APART long addressTaken(void) {
  long Number;
  return fill(&Number, 8) + 1;
}

int main(void) {
  static const struct {
    const char *Name;
    long (*Function)(long);
  } Subjects[] = {
      {"fixed", fixed}, {"leaf", leaf}, {"dynamic", dynamic}, {"jumps", jumps}};
  static int I;
  for (; I != 8; ++I) {
    Seen = 0;
    if (setjmp(Detected) == 0) {
      Subjects[I / 2].Function(I % 2 * 8);
      printf("%s: 0 %d\n", Subjects[I / 2].Name, Seen);
    } else {
      printf("%s: 1 %d\n", Subjects[I / 2].Name, Seen);
    }
  }
}
