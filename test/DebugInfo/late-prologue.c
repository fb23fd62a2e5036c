// Arguments and the call stack are right before a late prologue, on an early
// exit, and after the prologue has moved the arguments to saved registers.

// RUN: %clang -O2 -g %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=CODE
// RUN: %llc -filetype=obj %t.bc -o %t.o && cc %t.o -o %t
// RUN: gdb -nx -batch -ex 'break late-prologue.c:22' -ex 'break stop' -ex run -ex bt \
// RUN:   -ex 'info locals' -ex continue -ex bt -ex up -ex 'info locals' %t 2>&1 | FileCheck %s

#define APART __attribute__((noinline))
volatile long Source = 5;

APART void stop(void) { __asm__ volatile("" ::: "memory"); }

// CODE-LABEL: work:
// CODE-NOT: push
// CODE: testq
// CODE: pushq
APART long work(long Depth, long Extra) {
  long Scaled = Source * Extra;
  if (Depth == 0) {
    Source = Scaled;
    return 0;
  }
  stop();
  Source = Scaled;
  return Depth + Extra;
}

// CHECK:      #0 {{.*}}work (Depth=0, Extra=3)
// CHECK-NEXT: #1 {{.*}}main
// CHECK-NEXT: Scaled = 15
// CHECK:      #1 {{.*}}work (Depth=10, Extra=4)
// CHECK-NEXT: #2 {{.*}}main
// CHECK:      Scaled = 60
int main(void) {
  long First = work(Source - 5, Source - 2);
  return First + work(Source - 5, Source - 11) != 14;
}
