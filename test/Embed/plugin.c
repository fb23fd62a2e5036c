// REQUIRES: plugin, plain-libraries
// DEFINE: %{clang} = clang -fpass-plugin=%build/lib/dagsel-clang.so
//
// The object is the one that dag-llc makes.
// RUN: %{clang} -O2 -Werror -c %s -o %t.o
// RUN: %clang -O2 %s -o - | dag-llc -filetype=obj | cmp - %t.o
// RUN: cc %t.o -o %t && %t | FileCheck %s
// RUN: %{clang} -O0 -Werror -fno-pic -S %s -o %t.s
// RUN: cc -no-pie %t.s -o %t && %t | FileCheck %s
// CHECK: 42
//
// It follows the options that leave no trace in the IR.
// RUN: %{clang} -O2 -Werror -ffunction-sections -fdata-sections -c %s -o %t.o
// RUN: llvm-readelf -S %t.o | FileCheck %s --check-prefix=SECTIONS
// RUN: cc -Wl,--gc-sections %t.o -o %t && %t | FileCheck %s
// SECTIONS: .text.main
// SECTIONS: .data.Six
//
// RUN: %{clang} -O2 -DREFUSED %s -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: %t | FileCheck %s
// RUN: not %{clang} -O2 -DREFUSED -Werror -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FATAL
// WHY: warning: dagsel leaves this file to LLVM: in function 'refused': the attribute 'no_caller_saved_registers'
// FATAL: error: dagsel leaves this file to LLVM
//
// RUN: %{clang} -fstack-size-section -c %s -o %t.o 2>&1 | grep "LLVM: the option '-fstack-size-section'"
// RUN: %{clang} --target=thumbv7m-none-eabi -frwpi -c -x c /dev/null -o %t.o 2>&1 | grep "'-frwpi'"
// RUN: %{clang} -g -gz -c %s -o %t.o 2>&1 | grep "'-gz'"
//
// RUN: %{clang} -g -Werror -gsplit-dwarf -c %s -o %t.o && cc %t.o -o %t
// RUN: gdb -nx -batch -ex 'print &Six' %t | grep '(volatile int \*)'

#include <stdio.h>

volatile int Six = 6;

#ifdef REFUSED
__attribute__((no_caller_saved_registers, target("general-regs-only"))) void refused(void) {}
#endif

int main(void) {
  printf("%d\n", Six * 7);
}
