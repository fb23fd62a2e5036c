// clang's plugin takes each ABI. -Werror forbids it to leave anything to LLVM.

// REQUIRES: plugin, plain-libraries
// DEFINE: %{arch} = rv32imac
// DEFINE: %{abi} = ilp32
// DEFINE: %{flags} =
// DEFINE: %{check} = clang -fpass-plugin=%build/lib/dagsel-clang.so --target=riscv32-unknown-elf \
// DEFINE:   -march=%{arch} -mabi=%{abi} -Werror %{flags} -c %s -o %t.o \
// DEFINE:   && link-riscv %{arch} %{abi} %t.o -o %t && qemu-riscv32 %t | FileCheck %s
// RUN: %{check}
// REDEFINE: %{flags} = -Os -g -msave-restore -mcmodel=medany -ffunction-sections
// RUN: %{check}
// REDEFINE: %{arch} = rv32imafc
// REDEFINE: %{abi} = ilp32f
// RUN: %{check}
// REDEFINE: %{arch} = rv32imafdc
// REDEFINE: %{abi} = ilp32d
// REDEFINE: %{flags} = -O2 -mcmodel=medlow -msmall-data-limit=8
// RUN: %{check}
// CHECK: 7 3.75 -2 5

int printf(const char *, ...);

volatile long double Wide = 1.25L;
_Atomic unsigned char Count = 250;
__thread int PerThread = 4;

int main(void) {
  Count += 13;
  __asm__("addi %0, %0, 1" : "+r"(PerThread));
  printf("%d %g %d %d\n", Count, (double)(Wide * 3), (int)(long long)(Wide * -2), PerThread);
}
