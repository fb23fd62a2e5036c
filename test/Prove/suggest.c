// With patterns deleted, --suggest finds them again; and it finds those of a new instruction.

// REQUIRES: prover
// RUN: %clang --target=riscv64-linux-gnu -march=rv64gc_zba_zbb -O2 %s -o %t.bc
// RUN: dag-prove --suggest %t.bc | FileCheck %s --check-prefix=NONE
// NONE-NOT: def
// NONE: // 0 found

// RUN: dag-prove --suggest %t.bc > %t.td \
// RUN:   --without='> (ANDN|ORN|XNOR|SH[13]ADD|ADD_UW|XORI|SLTI|FMSUB_D)$|add iPTR:.a, simm12'
// RUN: FileCheck %s < %t.td

// What it prints can be pasted, and is then proved.
// RUN: sed '1i include "RISCVSemantics.td"' %t.td > %t.pasted.td
// RUN: dag-prove -I %root/targets/RISCV %t.pasted.td --only=pasted | FileCheck %s --check-prefix=PASTED
// PASTED: {{^1[0-9]}} proved {{.*}}, 0 refuted, 0 timed out, 0 not expressible

// RUN: dag-prove --suggest -I %root/targets/RISCV %S/Inputs/new-instruction.td %t.bc \
// RUN:   | FileCheck %s --check-prefix=NEW
// NEW: def : Pat<(xor (and i64:$a, i64:$b), i64:$c), (ANDXOR $a, $b, $c)>;

// An operand that may be shifted also takes a plain register.
// RUN: %clang --target=aarch64-linux-gnu -O2 %s -o %t.arm.bc
// RUN: dag-prove --suggest %t.arm.bc --without=ANDXnot | FileCheck %s --check-prefix=PLAIN
// PLAIN: (ANDXnot ${{.}}, (ops ${{.}}, 0))

// RUN: not dag-prove --suggest --target=thumb2 %t.bc 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: it is not for the target Thumb2

typedef unsigned long u64;
#define FUNCTION(name, T, value)                                               \
  T name(T a, T b, T c) { return value; }

// CHECK-DAG: def : Pat<(and {{.*}}(xor i64:${{.}}, -1){{.*}}), (ANDN {{.*}})>, Requires<[HasZbb]>;
FUNCTION(and_not, u64, a & ~b)
// CHECK-DAG: (ORN $
FUNCTION(or_not, u64, a | ~b)
// CHECK-DAG: (XNOR $
FUNCTION(same_bits, u64, ~(a ^ b))
// CHECK-DAG: (SH1ADD $
FUNCTION(twice, u64, a * 2 + b)
// CHECK-DAG: (SH3ADD $
FUNCTION(eightfold, u64, a * 8 + b)
// CHECK-DAG: (ADD_UW $
FUNCTION(low_word, u64, (unsigned)a + b)
// CHECK-DAG: def : Pat<(add i64:$a, simm12:$i), (ADDI $a, $i)>;
FUNCTION(plus, u64, a + 100)
// CHECK-DAG: def : Pat<(xor i64:$a, simm12:$i), (XORI $a, $i)>;
FUNCTION(flipped, u64, a ^ 85)
// CHECK-DAG: def : Pat<(i1 (setlt i64:$a, simm12:$i)), (SLTI $a, $i)>;
FUNCTION(below, long, a < 50)
// CHECK-DAG: (FMSUB_D $
FUNCTION(negated, double, __builtin_fma(a, b, -c))

FUNCTION(mixed, u64, (a & b) ^ c)
