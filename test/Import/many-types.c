// A variable keeps its size, however many other types the module has.
// RUN: %run %s | FileCheck %s
// CHECK: 7 9
#include <stdio.h>

volatile char First[5000] = {1, [4999] = 7};

#define NAMED(N) volatile char Other##N[N + 1] = {9};
#define NUMBERED(N) NAMED(N)
#define L0(X) NUMBERED(__COUNTER__)
#define L1(X) L0(X) L0(X) L0(X) L0(X) L0(X) L0(X) L0(X) L0(X)
#define L2(X) L1(X) L1(X) L1(X) L1(X) L1(X) L1(X) L1(X) L1(X)
#define L3(X) L2(X) L2(X) L2(X) L2(X) L2(X) L2(X) L2(X) L2(X)
L3() L3() L3()

int main(void) { printf("%d %d\n", First[4999], Other1535[0]); }
