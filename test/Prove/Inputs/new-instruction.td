// An instruction that has semantics, but no pattern yet.

include "RISCVSemantics.td"

def ANDXOR : RVInst<(outs GPR:$rd), (ins GPR:$a, GPR:$b, GPR:$c), "andxor\t$rd, $a, $b, $c", (encode)>;
def : Semantics<"ANDXOR", (set $rd, (bvxor (bvand $a, $b), $c))>;
