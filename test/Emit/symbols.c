// Aliases, indirect functions, constructors, and the addresses of blocks.

// RUN: %run %s | FileCheck %s
// RUN: %clang -O0 %s -o %t.bc && %run %t.bc | FileCheck %s

#include <stdio.h>

// CHECK: early
// CHECK-NEXT: later
// CHECK-NEXT: last
__attribute__((constructor)) static void last(void) { puts("last"); }
__attribute__((constructor(1000))) static void later(void) { puts("later"); }
__attribute__((constructor(200))) static void early(void) { puts("early"); }

int value = 11;
extern int other_name __attribute__((alias("value")));
static int twice(int x) { return 2 * x; }
int doubled(int) __attribute__((alias("twice")));
int doubled_again(int) __attribute__((weak, alias("doubled")));
static int (*choose(void))(int) { return twice; }
int chosen(int) __attribute__((ifunc("choose")));
extern int absent(void) __attribute__((weak));

__attribute__((noinline)) int by_distance(int i) {
  static const int distances[] = {&&a - &&a, &&b - &&a, &&c - &&a};
  goto *(&&a + distances[i]);
a:
  return 10;
b:
  return value;
c:
  return twice(value);
}

int main(void) {
  volatile int one = 1;
  ++*(volatile int *)&other_name;
  // CHECK-NEXT: 12 2 4 6 0
  printf("%d %d %d %d %d\n", *(volatile int *)&value, doubled(one),
         doubled_again(one + 1), chosen(one + 2), absent != 0);
  // CHECK-NEXT: 10 12 24
  printf("%d %d %d\n", by_distance(one - 1), by_distance(one),
         by_distance(one + 1));
}

// CHECK-NEXT: closing
// CHECK-NEXT: closed
__attribute__((destructor(200))) static void closed(void) { puts("closed"); }
__attribute__((destructor)) static void closing(void) { puts("closing"); }
