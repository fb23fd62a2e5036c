// Each thread has its own copy under every model, in a program and in a shared
// library. The linker checks the general-dynamic sequence byte for byte.
// RUN: %run %s -- -pthread | FileCheck %s
// RUN: clang -O2 -fPIC -emit-llvm -c %s -o %t.bc
// RUN: %run %t.bc -relocation-model=pic -- -pthread | FileCheck %s
// RUN: %llc -relocation-model=pic -filetype=obj %t.bc -o %t.o
// RUN: cc -shared %t.o -o %t.so
// RUN: cc %t.so -pthread -o %t
// RUN: %t | FileCheck %s
// RUN: %llc -relocation-model=pic %t.bc -o - | FileCheck %s --check-prefix=ASM
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf -- -pthread | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu -- -pthread | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu -- -pthread | FileCheck %s

// CHECK:      11 22 33 4.5
// CHECK-NEXT: 101 202 303 45.0
// CHECK-NEXT: 12 24 36 9.0

// ASM-DAG: General@{{tlsgd|TLSGD}}
// ASM-DAG: Initial@{{gottpoff|GOTTPOFF}}

#include <pthread.h>
#include <stdio.h>

__thread int General = 1;
__thread long Initial[3] __attribute__((tls_model("initial-exec"))) = {0, 0, 2};
static __thread short Local = 3;
__thread double Zeroed;

static __attribute__((noinline)) void *add(void *Amount) {
  long N = (long)Amount;
  General += N;
  Initial[2] += 2 * N;
  Local += 3 * N;
  Zeroed += N == 100 ? 45 : 4.5;
  printf("%d %ld %d %.1f\n", General, Initial[2], Local, Zeroed);
  return NULL;
}

int main(void) {
  add((void *)10);
  pthread_t Other;
  pthread_create(&Other, NULL, add, (void *)100);
  pthread_join(Other, NULL);
  add((void *)1);
}
