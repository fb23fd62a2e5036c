// What an encoding has room for, and what a call clobbers, on top of Mini32.

// DEFINE: %{tblgen} = dag-tblgen -I %root/include -I %root/examples/mini32 %s
// DEFINE: %{case} =
// DEFINE: %{fails} = not %{tblgen} -D%{case} 2>&1 | FileCheck %s --check-prefix=%{case}

include "Mini32.td"

class WithField<dag steps, DAGOperand operand = i32imm>
    : Inst<0x50, (outs GPR:$a), (ins operand:$c), "op\t$a, $c", !con(A, steps)>;

// RUN: %{tblgen} -gen-descriptors | FileCheck %s
// A call that lists nothing clobbers R1 to R6, TMP and LR.
// CHECK: {"CALL", {{.*}}, RegUnitMask{0x0}, RegUnitMask{0x607e}, INVALID
// CHECK: {"FORGETFUL", {{.*}}, RegUnitMask{0x0}, RegUnitMask{0x607e}, INVALID
let isCall = true in
def FORGETFUL : Inst<0x43, (outs), (ins GPR:$a, variable_ops), "callr\t$a", A>;
// One without variable_ops has a convention of its own.
// CHECK: {"HELPER", {{.*}}, RegUnitMask{0x0}, RegUnitMask{0x4000}, INVALID
let isCall = true, Defs = [LR] in
def HELPER : Inst<0x43, (outs), (ins GPR:$a), "callr\t$a", A>;

// CHECK: Ranges
// CHECK-DAG: {-2048, 2047, 0}
def SIGNED : WithField<(encode (bitField $c, 16, 12))>, SignedReach<12>;
// CHECK-DAG: {0, 1023, 0}
def UNSIGNED : WithField<(encode (bitField $c, 16, 10))>, Reach<0, 1000>;
// CHECK-DAG: {-1024, 1020, 3}
def SCALED : WithField<(encode (bitSlice $c, 16, 9, 2))>, SignedReach<11>;
// CHECK-DAG: {-64, 119, 8}
def SLICED : WithField<(encode (bitField $c, 16, 3), (bitSlice $c, 24, 3, 4))>;
// CHECK-DAG: {1, 32, 0}
def WRAPPING : WithField<(encode (bitField $c, 16, 5))>, Reach<1, 32>;
// CHECK-DAG: {-300, 300, 0}
def OWN_STEP : WithField<(encode (EncodingStep<"own"> $c))>, Reach<-300, 300>;
// CHECK-DAG: {-4, 3, 0}
def SIGNED_BY_USE : WithField<(encode (bitField $c, 16, 3))>;
def : Pat<(ctpop ImmWhere<i32, (IsInt Imm, 3)>:$c), (SIGNED_BY_USE $c)>;
// One number may be spread over several instructions.
// CHECK-DAG: {-8388608, 16777215, 0}
def UPPER : WithField<(encode (bitSlice $c, 16, 11, 13))>;
def LOWER : WithField<(encode (bitField $c, 16, 13))>;
def : Pat<(ctlz (i32 imm:$c)), (OR (UPPER $c), (LOWER $c))>;

// REDEFINE: %{case} = REACH
// RUN: %{fails}
#ifdef REACH
// REACH: fields.td:[[#@LINE+1]]:{{[0-9]+}}: error: the 12-bit field that 'BAD' has for $c cannot hold all of -4096 to 4095
def BAD : WithField<(encode (bitField $c, 16, 12))>, SignedReach<13>;
#endif

// REDEFINE: %{case} = RANGE
// RUN: %{fails}
#ifdef RANGE
// RANGE: error: the 4-bit field that 'BAD' has for $c cannot hold all of 0 to 16
def BAD : WithField<(encode (bitField $c, 16, 4)), RangedImmediate<0, 16>>;
#endif

// REDEFINE: %{case} = BRANCH
// RUN: %{fails}
#ifdef BRANCH
// The distance counts from the second word.
// BRANCH: error: the 20-bit field that 'BAD' has for $to cannot hold all of -2097152 to 2097148
let Size = 8 in
def BAD : Inst<0, (outs), (ins block:$to), "", (encode (word 4, 0x40), (bitSlice $to, 12, 20, 2))>,
          SignedReach<22, 4>;
#endif

// REDEFINE: %{case} = REGISTER
// RUN: %{fails}
#ifdef REGISTER
// REGISTER: error: the 3-bit field that 'BAD' has for $c cannot name both R1 and R8
def BAD : WithField<(encode (bitField $c, 16, 3)), GPR>;
#endif

// REDEFINE: %{case} = NAMED
// RUN: %{fails}
#ifdef NAMED
// NAMED: error: the 4-bit field that 'ADD' has for $c cannot name both R1 and COUNTER
def COUNTER : Register<["counter"], 16>;
def : Pat<(bswap i32:$b), (ADD $b, COUNTER)>;
#endif

// REDEFINE: %{case} = WORD
// RUN: %{fails}
#ifdef WORD
// WORD: error: (bitField {{.*}}$c, 20, 16) lies outside its word or its operand
def BAD : WithField<(encode (bitField $c, 20, 16))>;
#endif
