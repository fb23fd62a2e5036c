// A variable follows its value into the register that makes a pair possible.
//
// RUN: %clang -O2 -g --target=aarch64-linux-gnu %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=CODE
// RUN: %llc -filetype=obj %t.bc -o %t.o
// RUN: llvm-dwarfdump --name=First --name=Second %t.o | FileCheck %s

long finish(long, long);

// CODE: ldp x8, x9, [x2]
// CHECK:     "First"
// CHECK-NOT: DW_TAG
// CHECK:     DW_OP_reg8
// CHECK:     "Second"
// CHECK:     DW_OP_reg9
long scale(long X, long Y, long *Factors) {
  long First = Factors[0];
  X *= First;
  long Second = Factors[1];
  Y *= Second;
  return finish(X, Y);
}
