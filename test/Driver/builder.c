// RUN: builder-example > %t.o
// RUN: cc %s %t.o -o %t && %t | FileCheck %s
// CHECK: 0 -5 4294967289

// The page about the builder shows this very program.
// RUN: sed -n '/^```cpp/,/^```$/{/^```/!p}' %root/docs/builder.md \
// RUN:   | diff - %root/examples/Builder.cpp
#include <stdio.h>

long sum(const int *Values, unsigned long Count);

int main(void) {
  const int Values[] = {-5, 2147483647, 2147483647};
  printf("%ld %ld %ld\n", sum(0, 0), sum(Values, 1), sum(Values, 3));
}
