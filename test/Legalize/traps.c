// A trap stops the program, and a prefetch of nothing does not.
// RUN: %clang -O2 %s -o %t.bc
// RUN: %llc %t.bc -filetype=obj -o %t.o
// RUN: cc %t.o -o %t
// RUN: %t
// RUN: not --crash %t trap
// RUN: not --crash %t debug trap
// RUN: %llc %t.bc -o - | FileCheck %s

int main(int NumArgs, char **Args) {
  // CHECK: prefetchnta
  // CHECK: prefetcht2
  // CHECK: prefetcht1
  // CHECK: prefetcht0
  __builtin_prefetch(Args[NumArgs], 0, 0);
  __builtin_prefetch(Args[NumArgs], 1, 1);
  __builtin_prefetch(Args[NumArgs], 0, 2);
  __builtin_prefetch(Args[NumArgs], 1, 3);
  if (NumArgs == 2)
    __builtin_trap();
  if (NumArgs == 3)
    __builtin_debugtrap();
}
