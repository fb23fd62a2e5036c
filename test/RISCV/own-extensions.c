// Assembly allows a function its own extensions, and allows the others no more than
// the module has. Otherwise their sext.b would become the instruction of Zbb.

// RUN: %clang --target=riscv32 -march=rv32ic -O2 %s -o - | %llc -o %t.s
// RUN: riscv64-unknown-elf-as -march=rv32i %t.s -o %t.o
// RUN: llvm-objdump -d --mattr=+m,+zbb %t.o | FileCheck %s

// CHECK-LABEL: <own>:
// CHECK: mul
// CHECK: cpop
__attribute__((target("arch=+m,+zbb"))) int own(int A, int B) {
  return __builtin_popcount(A * B);
}

// CHECK-LABEL: <plain>:
// CHECK-NEXT: slli
// CHECK-NEXT: srai
int plain(int A) {
  __asm__("sext.b %0, %0" : "+r"(A));
  return A;
}
