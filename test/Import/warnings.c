// What is dropped gets a warning, and the program still runs.
// RUN: %clang -O2 -g %s -o %t.bc
// RUN: %run %t.bc 2> %t.err
// RUN: FileCheck %s < %t.err
// CHECK: warning: debug info is dropped

// RUN: %clang -O2 %s -o - | %llc -o /dev/null 2>&1 | count 0

int main(int Count, char **Arguments) {
  int Local = Count - 1;
  return Local + (Arguments[Count] != 0);
}
