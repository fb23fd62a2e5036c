// What GNU ld and objdump expect of an object, in each way of linking.

// DEFINE: %{thumb} = -mtriple=thumbv7a-linux-gnueabihf
// DEFINE: %{cc} = arm-linux-gnueabihf-gcc -Wl,--fatal-warnings
// DEFINE: %{qemu} = qemu-arm -L /usr/arm-linux-gnueabihf
// DEFINE: %{ir} = %clang --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=vfpv3-d16 -O2 %s
// RUN: %run %s %{thumb} | FileCheck %s --check-prefix=OUT
// RUN: %run %S/../Emit/symbols.c %{thumb} | FileCheck %S/../Emit/symbols.c

// RUN: %{ir} -o - | %llc -filetype=obj -o %t.o
// RUN: arm-linux-gnueabihf-readelf -h -s -A %t.o | FileCheck %s
// RUN: arm-linux-gnueabihf-objdump -d %t.o | FileCheck %s --check-prefix=CODE

// RUN: %{ir} -fno-pic -o - | %llc -relocation-model=static -filetype=obj -o %t.static.o
// RUN: %{cc} -no-pie %t.static.o -o %t.static
// RUN: %{qemu} %t.static | FileCheck %s --check-prefix=OUT

// RUN: %{ir} -fPIC -fstack-protector-all -o - | %llc -filetype=obj -o %t.pic.o
// RUN: %{cc} -shared -Wl,-z,text %t.pic.o -o %t.so
// RUN: %{cc} %t.so -o %t.shared
// RUN: %{qemu} %t.shared | FileCheck %s --check-prefix=OUT

// CHECK: Class: ELF32
// CHECK: Version5 EABI
// CHECK-DAG: NOTYPE LOCAL {{.*}} $t
// CHECK-DAG: NOTYPE LOCAL {{.*}} $d
// CHECK-DAG: : {{[0-9a-f]*[13579bdf]}} {{[0-9]+}} FUNC GLOBAL
// CHECK: Tag_CPU_arch: v7
// CHECK: Tag_THUMB_ISA_use: Thumb-2
// CHECK: Tag_FP_arch: VFPv3-D16
// CHECK: Tag_ABI_VFP_args: VFP registers
// CODE: add r{{[0-9]+}}, pc
// CODE: .word

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

__thread int shared_per_thread = 3;
__attribute__((tls_model("initial-exec"))) __thread int early_per_thread = 4;
static __thread volatile int own_per_thread[2] = {0, 5};
int table[2000] = {[1999] = 6};
_Atomic char byte = 120;
_Atomic short half = 1;
_Atomic int word = 2;
_Atomic long long pair = 0xFFFFFFFF;

// The C library calls back, so the address must say that it is Thumb code.
static int compare(const void *a, const void *b) {
  return *(const int *)b - *(const int *)a;
}

int main(void) {
  // OUT: 3 4 5 6
  printf("%d %d %d %d\n", shared_per_thread, early_per_thread, own_per_thread[1],
         table[1999]);
  qsort(table, 2000, sizeof(int), compare);
  // OUT-NEXT: 6 0
  printf("%d %d\n", table[0], table[1999]);

  int wrong = 7, right = 2;
  byte += 100;
  half ^= -1;
  int failed = atomic_compare_exchange_strong(&word, &wrong, 8);
  int swapped = atomic_compare_exchange_strong(&word, &right, 9);
  pair += 1;
  pair = pair * 2;
  // OUT-NEXT: 220 -2 0 2 1 9 200000000
  printf("%d %d %d %d %d %d %llx\n", byte, half, failed, wrong, swapped, word,
         pair);
}
