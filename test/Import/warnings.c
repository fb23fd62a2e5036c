// What is dropped gets a warning, and the program still runs.
// RUN: %clang -O2 -g -S %s -o - | sed 's/arg: 2/arg: 1/' > %t.ll
// RUN: %run %t.ll 2> %t.err
// RUN: FileCheck %s < %t.err
// CHECK: warning: the debug info is invalid, and is dropped

// The same holds for bitcode, and for debug info of another version.
// DEFINE: %{as} = llvm-as -disable-verify -disable-auto-upgrade-debug-info
// RUN: %{as} %t.ll -o - | %llc -o /dev/null 2>&1 | FileCheck %s
// RUN: %clang -O2 -g -S %s -o - | sed 's/Info Version", i32 3/Info Version", i32 2/' \
// RUN:   | %{as} | %llc -o /dev/null 2>&1 | FileCheck %s

// RUN: %clang -O2 -g %s -o - | %llc -o /dev/null 2>&1 | count 0

int main(int Count, char **Arguments) {
  int Local = Count - 1;
  return Local + (Arguments[Count] != 0);
}
