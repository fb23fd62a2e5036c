// RUN: %run %s | FileCheck %s
// RUN: %clang -O2 -fstack-protector-all -mstack-protector-guard-reg=fs \
// RUN:   -mstack-protector-guard-offset=0 %s -o %t.bc
// RUN: %run %t.bc | FileCheck %s
// RUN: dag-llc %t.bc -o - | grep -c '%%fs:0,' | grep -v '^[01]$'
// CHECK: 1 | 10 22 33 44 | 30 1 | 10 22

#include <asm/prctl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

struct Pair {
  long First, Second;
};
static volatile long Block[4] = {10, 20, 30, 40};
volatile int Three = 3;

int main(void) {
  // The thread's block starts with its own address.
  printf("%d | ", *(volatile pthread_t __seg_fs *)0 == pthread_self());
  syscall(SYS_arch_prctl, ARCH_SET_GS, Block);
  long __seg_gs *volatile Base = 0;
  long __seg_gs *Words = Base;
  Words[1] += 2;
  long Old = __atomic_fetch_add(&Words[2], 3, __ATOMIC_SEQ_CST);
  int Swapped = __sync_bool_compare_and_swap(&Words[Three], 40, 44);
  struct Pair Copy = *(struct Pair __seg_gs *)Base;
  printf("%ld %ld %ld %ld | %ld %d | %ld %ld\n", Block[0], Block[1], Block[2],
         Block[3], Old, Swapped, Copy.First, Copy.Second);
}
