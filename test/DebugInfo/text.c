// Locations survive in .dag text, and dag-dump shows the source.

// RUN: %clang -O1 -g %s -o %t.bc
// RUN: dag-dump %t.bc -o %t.dag && FileCheck %s --check-prefix=DAG < %t.dag
// RUN: dag-dump %t.dag | diff - %t.dag
// RUN: dag-dump %t.bc --stage=combined -o %t.combined.dag
// DEFINE: %{gdb} = gdb -nx -batch -ex 'break text.c:25' -ex run -ex backtrace %t 2>&1 | FileCheck %s
// RUN: %llc -filetype=obj %t.dag -o %t.o && cc %t.o -o %t && %{gdb}
// RUN: %llc -filetype=obj %t.combined.dag -o %t.o && cc %t.o -o %t && %{gdb}
// CHECK:      #0 {{.*}}triple () at {{.*}}text.c:25
// CHECK-NEXT: #1 {{.*}}main () at {{.*}}text.c:28
//
// DAG:      function @triple{{.*}} source "{{.*}}text.c" line 23
// DAG:        line 25 column 10
// DAG-NEXT:   load<
//
// RUN: dag-dump %t.bc --source --function=triple | FileCheck %s --check-prefix=SOURCE
// SOURCE:      ; text.c:25: return Kept * 3;
// SOURCE-NEXT: load volatile
// RUN: not dag-dump %t.dag --source 2>&1 | grep 'needs IR with debug info'

volatile int Kept;
__attribute__((noinline)) int triple(int Value) {
  Kept = Value;
  return Kept * 3;
}

int main(int Count, char **Arguments) { return triple(Count) - 3; }
