// RUN: %run %s | FileCheck %s
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// CHECK: 1 1 1 1 1: 14
// RUN: %clang %s -o - | dag-llc -filetype=obj | llvm-readelf -S - | grep 'zeros *NOBITS'

#include <stdio.h>

#pragma clang section bss = "zeros" data = "values" rodata = "fixed"
#pragma clang section relro = "addresses" text = "code"
int Zero;
int Value = 5;
const int Fixed = 6;
int *const Address = &Value;
int three(void) { return 3; }
#pragma clang section bss = "" data = "" rodata = "" relro = "" text = ""

extern char __start_zeros[], __start_values[], __start_fixed[],
    __start_addresses[], __start_code[];

static int isAt(const volatile void *volatile Object, const char *Start) {
  return ((long)Object & ~1L) == (long)Start;
}

int main(void) {
  printf("%d %d %d %d %d: %d\n", isAt(&Zero, __start_zeros),
         isAt(&Value, __start_values), isAt(&Fixed, __start_fixed),
         isAt(&Address, __start_addresses), isAt(three, __start_code),
         Zero + *Address + Fixed + three());
}
