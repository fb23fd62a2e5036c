// What an object tells the linker, with and without an assembler on the way.

// DEFINE: %{flags} =
// DEFINE: %{check} = %clang --target=riscv32 -march=rv32imc_zifencei -fno-pic \
// DEFINE:   -msmall-data-limit=8 %{flags} %s -o - \
// DEFINE:   | %llc -relocation-model=static -filetype=obj -o %t.o \
// DEFINE:   && llvm-readelf -A %t.o | FileCheck %s --check-prefix=ATTRIBUTE \
// DEFINE:   && llvm-objdump -t %t.o | FileCheck %s \
// DEFINE:   && link-riscv rv32imc ilp32 %t.o -o %t && qemu-riscv32 %t
// RUN: %{check}
// REDEFINE: %{flags} = -DASSEMBLY
// RUN: %{check}

// ATTRIBUTE: Stack alignment is 16-bytes
// ATTRIBUTE: Value: rv32i2p1_m2p0_c2p0_zifencei2p0_zmmul1p0_zca1p0{{$}}

// RUN: echo | %llc -mtriple=riscv32 -mattr=+m,+zbb,+unaligned-scalar-mem -filetype=obj -o - \
// RUN:   | llvm-readelf -A - | FileCheck %s --check-prefix=OPTIONS
// OPTIONS: Value: rv32i2p1_m2p0_zmmul1p0_zbb1p0{{$}}
// OPTIONS: Description: Unaligned access

#ifdef ASSEMBLY
__asm__("fence.i");
#endif

// CHECK-DAG: .sdata {{.*}} Small
// CHECK-DAG: .sbss {{.*}} Zero
// CHECK-DAG: {{ }}.data {{.*}} Large
// CHECK-DAG: .rodata {{.*}} Constant
long long Small = 1;
char Zero, Large[9] = {2};
const int Constant = 3;

int main(void) { return Small + Zero + Large[0] != Constant; }
