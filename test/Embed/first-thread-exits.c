// The code stays while any thread runs.
// RUN: %clang -O2 %s -o %t.bc && dag-llc -run %t.bc | FileCheck %s
// CHECK: alone
#include <pthread.h>
#include <stdio.h>

static pthread_t First;

static void *outlive(void *Unused) {
  pthread_join(First, NULL);
  puts("alone");
  return Unused;
}

int main(void) {
  First = pthread_self();
  pthread_t Second;
  pthread_create(&Second, NULL, outlive, NULL);
  pthread_exit(NULL);
}
