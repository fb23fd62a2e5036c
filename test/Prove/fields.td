// These semantics know nothing of fields, but a value must still fit its own.
// REQUIRES: prover
// RUN: not dag-prove %s -I %root/examples/mini32 --only=^fields --list-proved | FileCheck %s

include "Mini32.td"
include "dagsel/Target/Semantics.td"

class AddsField<dag steps>
    : Inst<0x50, (outs GPR:$a), (ins GPR:$b, i32imm:$c), "", !con(AB, steps)>;
def SIGNED : AddsField<(encode (bitField $c, 16, 12))>, SignedReach<12>;
def UNSIGNED : AddsField<(encode (bitField $c, 16, 12))>, Reach<0, 4095>;
def SCALED : AddsField<(encode (bitSlice $c, 16, 12, 2))>, SignedReach<14>;
def UNDECLARED : AddsField<(encode (bitField $c, 16, 12))>;
def : Semantics<"(UN)?SIGNED SCALED UNDECLARED", (set $a, (bvadd $b, (lowPart $c, 32)))>;

class Adds<Instruction instr, int least, int most>
    : Pat<(add $b, ImmWhere<i32, (InRange Imm, least, most)>:$c), (instr $b, $c)> {
  let AddedComplexity = 100;
}
// CHECK: proved: {{.*}} -> SIGNED
def : Adds<SIGNED, 1000, 2047>;
// CHECK: refuted: {{.*}} -> SIGNED
// CHECK: that an immediate of SIGNED is in its range
def : Adds<SIGNED, 2049, 4095>;
// CHECK: refuted: {{.*}} -> UNSIGNED
def : Adds<UNSIGNED, -1, 0>;
// CHECK: proved: {{.*}} -> SCALED
def : Adds<SCALED, 5000, 5000>;
// CHECK: refuted: {{.*}} -> SCALED
def : Adds<SCALED, 6000, 6001>;
// The first of these shows that the field has a sign.
// CHECK: proved: {{.*}} -> UNDECLARED
def : Adds<UNDECLARED, -2048, -2>;
// CHECK: refuted: {{.*}} -> UNDECLARED
def : Adds<UNDECLARED, 1, 2048>;

// CHECK: {{^}}3 proved (0 given contracts), 4 refuted
