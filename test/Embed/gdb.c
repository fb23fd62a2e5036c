// gdb's backtrace goes through compiled frames by name, in a file or in memory.
//
// RUN: %clang -O2 %s -o %t.bc
// RUN: %llc -filetype=obj %t.bc -o %t.o && cc %t.o -o %t
// DEFINE: %{gdb} = gdb -nx -batch -ex run -ex backtrace --args
// RUN: %{gdb} %t 2>&1 | FileCheck %s
// RUN: %{gdb} dag-llc -jit-gdb -run %t.bc 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,JIT
// CHECK:      #0 {{.*}} in inner ()
// CHECK-NEXT: #1 {{.*}} in middle ()
// CHECK-NEXT: #2 {{.*}} in outer ()
// CHECK-NEXT: #3 {{.*}} in main ()
// JIT:        #{{[0-9]+}} {{.*}}main (

#define APART __attribute__((noinline))

APART static int inner(volatile char *Bytes) {
  if (*Bytes)
    __builtin_trap();
  return 0;
}

APART int middle(int Size) {
  char Buffer[Size];
  Buffer[0] = 1;
  return inner(Buffer) + Size;
}

APART int outer(int Size) { return middle(Size) * middle(Size + 1) + Size; }

int main(int Count, char **Arguments) { return outer(Count) + 1; }
