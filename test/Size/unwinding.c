// An unwinder gets out of outlined code, whether that was called or jumped to.
//
// RUN: %clang --target=riscv64-linux-gnu -Oz -fasynchronous-unwind-tables %s -o %t.bc
// RUN: %run %t.bc -mtriple=riscv64-linux-gnu | FileCheck %s
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=CODE
// RUN: %clang --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=vfpv3-d16 -Oz \
// RUN:   -funwind-tables %s -o %t.bc
// RUN: %run %t.bc -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=CODE
// CHECK: 8 of 8 reached main
// CODE-LABEL: called1:
// CODE: {{call|bl}} outlined.
// CODE-LABEL: jumped1:
// CODE: {{tail|b.w}} outlined.
//
// Exceptions pass through it too.
// DEFINE: %{source} = -std=c++14 -w %root/test/Unwind/Inputs/Exceptions.cpp
// RUN: riscv64-linux-gnu-g++ -std=c++14 -w -c %root/test/Unwind/Inputs/Peer.cpp -o %t.peer.o
// RUN: %clang --target=riscv64-linux-gnu -Oz %{source} -o %t.bc
// RUN: %run %t.bc -mtriple=riscv64-linux-gnu -- %t.peer.o -lstdc++ | grep terminate

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unwind.h>

#define APART __attribute__((noinline))
static volatile long Sink;
APART long opaque(long X) { return Sink = X; }

// ARM's unwinder takes a function's first instruction for part of the function
// before, so the fault must come later.
#define MIX(P, X)                                                              \
  *Valid = X;                                                                  \
  (P)[1] = (P)[0] * (X) + ((P)[2] >> 3 ^ (P)[3]);                              \
  (P)[4] = (P)[5] * (P)[6] - ((P)[7] << 9 | (P)[8])
#define FAMILY(N)                                                              \
  APART long called##N(volatile long *P, volatile long *Valid) {               \
    long X = opaque(N);                                                        \
    MIX(P, X);                                                                 \
    return opaque(N) + N;                                                      \
  }                                                                            \
  APART long jumped##N(volatile long *P, volatile long *Valid) {               \
    volatile long Room[20];                                                    \
    long X = Room[3] = opaque(N);                                              \
    P[9] = P[10] * X ^ P[11] >> 5;                                             \
    return P[12] * P[13] + Room[3];                                            \
  }
FAMILY(1)
FAMILY(2)
FAMILY(3)
FAMILY(4)

static long (*volatile Subjects[])(volatile long *, volatile long *) = {
    called1, called2, called3, called4, jumped1, jumped2, jumped3, jumped4};
static sigjmp_buf Back;
static void *volatile InMain;
static volatile int NumReached;

static _Unwind_Reason_Code visit(struct _Unwind_Context *Frame, void *Unused) {
  if ((_Unwind_GetIP(Frame) | 1) != ((_Unwind_Ptr)InMain | 1))
    return _URC_NO_REASON;
  ++NumReached;
  return _URC_END_OF_STACK;
}

static void onFault(int Signal) {
  _Unwind_Backtrace(visit, 0);
  siglongjmp(Back, 1);
}

APART static long enter(int No) {
  InMain = __builtin_return_address(0);
  return Subjects[No](0, &Sink) + 1;
}

int main(void) {
  signal(SIGSEGV, onFault);
  for (volatile int No = 0; No != 8; ++No)
    if (!sigsetjmp(Back, 1))
      Sink = enter(No);
  printf("%d of 8 reached main\n", NumReached);
}
