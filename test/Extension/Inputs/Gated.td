// An extension with a feature, a newly legal operation and C++.
include "RISCV.td"

def XAcme : SubtargetFeature<"xacme">;
def Inner : SubtargetFeature<"inner">;
def HasXAcme : Predicate<[XAcme]>;

class Custom0<int funct3, dag uses, string asm, dag fields> : Instruction {
  let OutOperandList = (outs GPR:$rd);
  let InOperandList = uses;
  let AsmString = ".insn\t"#asm;
  let Encoding = !con((encode (word 4, !or(0x0b, !shl(funct3, 12))),
                              (bitField $rd, 7, 5), (bitField $rs1, 15, 5)), fields);
  let Size = 4;
}
def ACME_COUNT : Custom0<1, (ins GPR:$rs1), "r 0x0b, 1, 0, $rd, $rs1, zero", (encode)>;
def ACME_TIMES : Custom0<2, (ins GPR:$rs1, i32imm:$n), "i 0x0b, 2, $rd, $rs1, $n",
                         (encode (bitField $n, 20, 12))>;

def smallPrime : ImmLeaf<iPTR, [{ return isSmallPrime(Imm); }]>;

let Predicates = [HasXAcme] in {
  def : Pat<(ctpop iPTR:$a), (ACME_COUNT $a)>;
  def : Legal<[ctpop], [iPTR]>;
  def : Pat<(mul $a, smallPrime:$n), (ACME_TIMES $a, $n)>;
}
