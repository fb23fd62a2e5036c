// A report of AddressSanitizer has files and lines, also of inlined code.

// RUN: %clang -O1 -g -fsanitize=address %s -o %t.bc
// RUN: %llc -filetype=obj %t.bc -o %t.o && clang -fsanitize=address %t.o -o %t
// RUN: not %t 2>&1 | FileCheck %s

#include <stdlib.h>

// CHECK: heap-buffer-overflow
// CHECK: #0 {{.*}} in peek {{.*}}sanitizer.c:[[#@LINE+1]]:46
static int peek(int *Cells, int At) { return Cells[At]; }

int main(int Count, char **Arguments) {
  int *volatile Cells = malloc(2 * sizeof(int));
  // CHECK-NEXT: #1 {{.*}} in main {{.*}}sanitizer.c:[[#@LINE+1]]:10
  return peek(Cells, Count + 1);
}
