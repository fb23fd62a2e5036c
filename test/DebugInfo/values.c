// In optimized code, a variable is right or else is optimized out: after folds,
// in halves, in spill slots, and in memory that a callee fills.

// RUN: %clang -O2 -g %s -o %t.bc
// RUN: %llc -filetype=obj %t.bc -o %t.o && cc %t.o -o %t
// RUN: gdb -nx -batch -ex 'break stop' -ex run -ex up -ex 'info locals' \
// RUN:   -ex continue -ex up -ex 'info locals' -ex continue -ex up -ex 'info locals' \
// RUN:   -ex continue -ex up -ex 'info args' %t 2>&1 | FileCheck %s

#define APART __attribute__((noinline))
volatile long Source = 5;

APART void stop(void) { __asm__ volatile("" ::: "memory"); }

// CHECK-LABEL: in folded
// CHECK-DAG: Narrow = -6 '\372'
// CHECK-DAG: Sum = 253
// CHECK-DAG: IsLarge = true
// CHECK-DAG: Wide = 4611686018427387904250
APART long folded(int Seed) {
  signed char Narrow = (signed char)Seed;
  int Sum = Seed + 3;
  _Bool IsLarge = Seed > 100;
  __int128 Wide = ((__int128)Seed << 64) + Source * 50;
  stop();
  volatile int Kept = Seed;
  return (long)(Wide >> Source) + Kept;
}

// CHECK-LABEL: in spilled
// CHECK-DAG: A = 5
// CHECK-DAG: D = 20
// CHECK-DAG: H = 40
// CHECK-DAG: Half = 2.5
APART long spilled(void) {
  long A = Source, B = Source * 2, C = Source * 3, D = Source * 4;
  long E = Source * 5, F = Source * 6, G = Source * 7, H = Source * 8;
  double Half = (double)Source / 2;
  stop();
  Source = A, Source = B, Source = C, Source = D;
  Source = E, Source = F, Source = G, Source = H;
  Source = A;
  return (long)Half;
}

APART void fill(long *Out) { *Out = Source + 1; }

// CHECK-LABEL: in filled
// CHECK: Result = 6
APART long filled(void) {
  long Result = 0;
  fill(&Result);
  stop();
  return Result;
}

// Only its caller still knows the argument.
// CHECK-LABEL: in forgotten
// CHECK: Given = 41
APART long forgotten(long Given) {
  Source = Given;
  stop();
  return Source;
}

int main(void) {
  Source += folded(245 + (int)Source) & 0;
  Source += spilled() & 0;
  Source += filled() & 0;
  return forgotten(41) != 41;
}
