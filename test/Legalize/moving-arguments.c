// The stack arguments of a call lie below the latest dynamic allocation, so an
// address among them is good for one call only.
// RUN: %run %s | FileCheck %s
// CHECK: 2 1002 7
// CHECK-NEXT: 2 1003 8
// CHECK-NEXT: 2 1004 9
// CHECK-NEXT: 2 1005 10

#include <stdio.h>

struct Small {
  long Words[3];
};
struct Large {
  long Words[1000];
};

struct Small First = {{1, 1, 2}};
struct Large Second = {.Words[999] = 1001};
volatile int Size = 4096, Rounds = 2;
char Next = 7;

__attribute__((noinline)) void show(struct Small A, struct Large B,
                                    const char *Mark) {
  printf("%ld %ld %d\n", A.Words[2], B.Words[999], *Mark);
}

int main(void) {
  for (int I = 0; I != Rounds; ++I) {
    char *Mark = __builtin_alloca(Size);
    *Mark = Next++;
    ++Second.Words[999];
    show(First, Second, Mark);
    Mark = __builtin_alloca(Size);
    *Mark = Next++;
    ++Second.Words[999];
    show(First, Second, Mark);
  }
}
