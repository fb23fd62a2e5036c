// At -O3 debug info changes no code. A backtrace has the calls that were
// inlined, and a variable is right or is not shown.

// RUN: %clang -O2 -g -Xclang -disable-llvm-passes %s -o %t.slots.bc
// RUN: opt -passes=sroa %t.slots.bc -o %t.values.bc
// DEFINE: %{kind} = slots
// DEFINE: %{check} = %llc -O3 -filetype=obj %t.%{kind}.bc -o %t.o && \
// DEFINE:   llvm-dwarfdump --verify --quiet %t.o && \
// DEFINE:   opt -strip-debug %t.%{kind}.bc | %llc -O3 -filetype=obj -o %t.bare.o && \
// DEFINE:   llvm-objcopy --strip-debug %t.o %t.stripped.o && same-code %t.stripped.o %t.bare.o && cc %t.o -o %t && \
// DEFINE:   gdb -nx -batch -ex 'break stop' -ex run -ex backtrace -ex 'frame 3' \
// DEFINE:   -ex 'print Kept' -ex 'print Total' -ex 'print Limit' %t 2>&1 | FileCheck %s
// RUN: %{check}
// REDEFINE: %{kind} = values
// RUN: %{check}

int *volatile Seen;
volatile int Three = 3;
__attribute__((noinline)) void stop(void) { __asm__ volatile("" ::: "memory"); }

static void add(int *To, int More) {
  *To += More;
  if (*To > 2)
    // CHECK: #1 {{.*}} add ({{.*}}) at {{.*}}debug.c:[[#@LINE+1]]
    stop();
}

static void step(int *To, int Index) {
  // CHECK-NEXT: #2 {{.*}}step ({{.*}}) at {{.*}}debug.c:[[#@LINE+1]]
  add(To, Index + 1);
}

__attribute__((noinline)) int sum(int Limit) {
  int Total = 0, Kept[2] = {7, 0};
  Seen = Kept;
  for (int I = 0; I < Limit; ++I) {
    Kept[1] = I;
    // CHECK-NEXT: #3 {{.*}}sum ({{.*}}) at {{.*}}debug.c:[[#@LINE+1]]
    step(&Total, I);
  }
  Seen = 0;
  return Total;
}

// CHECK-NEXT: #4 {{.*}} main
// CHECK:      $1 = {7, 1}
// CHECK-NEXT: $2 = {{3|<optimized out>}}
// CHECK-NEXT: $3 = {{3|<optimized out>}}
int main(void) { return sum(Three) != 6; }
