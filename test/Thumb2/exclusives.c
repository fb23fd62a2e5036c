// The intrinsics from which CMSIS makes __LDREXW, __STREXW and their kin.

// RUN: run-on-board cortex-m4f %s | FileCheck %s
// RUN: run-on-board cortex-m33 %s | FileCheck %s --check-prefixes=CHECK,ORDERED
// RUN: run-on-board cortex-m23 %s | FileCheck %s --check-prefixes=CHECK,ORDERED
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s --check-prefixes=CHECK,PAIR

// RUN: %clang --target=thumbv7m-none-eabi -isystem /usr/lib/picolibc/arm-none-eabi/include %s -o - \
// RUN:   | llvm-dis | sed 's/"target-[a-z]*"="[^"]*"//g' > %t.ll
// RUN: not %llc -mtriple=thumbv6m-none-eabi %t.ll -o - 2>&1 | grep "intrinsic 'llvm.arm.ldrex"
// RUN: sed 's/elementtype(i16)/elementtype(i24)/' %t.ll | not %llc 2>&1 | grep "intrinsic 'llvm.arm.ldrex"

#include <stdint.h>
#include <stdio.h>

volatile struct {
  uint8_t Byte, Guard;
  uint16_t Half;
  uint32_t Word;
  uint64_t Pair;
} Cells = {0xF0, 0x55, 0xFFF0, 0x7FFFFFF0, 0xFFFFFFF0};

#define ADD(Load, Store, Cell)                                                 \
  while (__builtin_arm_##Store(__builtin_arm_##Load(&Cell) + 0x21, &Cell))
#define ADD_TO_EACH(Load, Store)                                               \
  ADD(Load, Store, Cells.Byte);                                                \
  ADD(Load, Store, Cells.Half);                                                \
  ADD(Load, Store, Cells.Word);                                                \
  printf("%x %x %x %x\n", Cells.Byte, Cells.Guard, Cells.Half, (unsigned)Cells.Word)

int main(void) {
  // CHECK: 11 55 11 80000011
  ADD_TO_EACH(ldrex, strex);

  // CHECK-NEXT: failed 1, and left 80000011
  __builtin_arm_ldrex(&Cells.Word);
  __builtin_arm_clrex();
  int Failed = __builtin_arm_strex(0, &Cells.Word);
  printf("failed %d, and left %x\n", Failed, (unsigned)Cells.Word);

#if __ARM_ARCH == 8
  // ORDERED-NEXT: 32 55 32 80000032
  ADD_TO_EACH(ldaex, stlex);
#elif __ARM_ARCH_PROFILE == 'A'
  // PAIR-NEXT: 100000011
  ADD(ldrex, strex, Cells.Pair);
  printf("%llx\n", Cells.Pair);
#endif
}
