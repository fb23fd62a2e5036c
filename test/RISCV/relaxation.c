// The linker shortens calls and addresses, and all that spans them still works.

// RUN: run-riscv rv32imc ilp32 %s | FileCheck %s
// RUN: run-riscv rv32im ilp32 %s -mcmodel=medany | FileCheck %s
// RUN: run-riscv rv64imac lp64 %s -mcmodel=medlow | FileCheck %s
// RUN: run-riscv rv32imc ilp32 %s -funwind-tables | FileCheck %s
// CHECK: 0 wrong

// DEFINE: %{flags} =
// DEFINE: %{show} = %clang --target=riscv32 -march=rv32imc -O2 %{flags} %s -o - \
// DEFINE:   | %llc -relocation-model=static -filetype=obj -o %t.o \
// DEFINE:   && link-riscv rv32imc ilp32 %t.o -o %t \
// DEFINE:   && llvm-objdump -d --disassemble-symbols=choose %t
// RUN: %{show} | FileCheck %s --check-prefix=SHORT --implicit-check-not=jalr
// SHORT: jal {{.*}} <step>
// REDEFINE: %{flags} = -mno-relax
// RUN: %{show} | FileCheck %s --check-prefix=LONG
// LONG: jalr {{.*}} <step>

int printf(const char *, ...);
#define APART __attribute__((noinline))

volatile int Total;
extern int Absent __attribute__((weak));

APART int step(int By) { return Total += By; }

#define FOUR(Code) Code Code Code Code
APART int choose(int Case) {
  switch (Case) {
  case 0:
    return step(1) + 1;
  case 1:
    return step(2) * 3;
  case 2:
    return step(3) ^ 5;
  case 3:
    return step(4) - Total;
  case 4:
    // Past the reach of a conditional branch, until the linker is done.
    if (Total != 0) {
      FOUR(FOUR(FOUR(FOUR(step(1); step(-1);))))
    }
    return 44;
  case 5:
    return step(6) << 2;
  }
  return -1;
}

APART __attribute__((aligned(64))) int jump(int Case) {
  static const int Distances[] = {&&First - &&First, &&Second - &&First,
                                  &&Third - &&First};
  goto *(&&First + Distances[Case]);
First:
  step(1);
Second:
  step(10);
Third:
  return step(100) + 1;
}

__attribute__((section(".text"), aligned(32))) const int AmongCode = 5;
__thread int PerThread = 6, Spacer[1000], FarPerThread;

int main(void) {
  static const int Chosen[] = {2, 9, 3, 0, 44, 64, -1}, Jumped[] = {112, 111, 101};
  int NumWrong = &Absent != 0;
  for (int I = 0; I != 7; ++I)
    NumWrong += choose(I) != Chosen[I];
  for (int I = 0; I != 3; ++I) {
    Total = 0;
    NumWrong += jump(I) != Jumped[I];
  }
  int (*volatile Aligned)(int) = jump;
  NumWrong += (unsigned long)Aligned % 64 != 0;
  const int *volatile Data = &AmongCode;
  NumWrong += (unsigned long)Data % 32 != 0 || *Data != 5;
  for (int I = 0; I != 1000; ++I)
    Spacer[I] = step(0) + FarPerThread++;
  NumWrong += PerThread != 6 || FarPerThread != 1000;
  printf("%d wrong\n", NumWrong);
}
