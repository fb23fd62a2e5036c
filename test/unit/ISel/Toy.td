// An invented 32-bit target with one of each thing that a description can have.

include "dagsel/Target/Target.td"

def Toy : Target { let PointerType = i32; }

def Multiplier : SubtargetFeature<"mul">;
def Fused : SubtargetFeature<"fused", [Multiplier]>;
def HasMultiplier : Predicate<[Multiplier]>;
def HasFused : Predicate<[Fused]>;
def NoFused : Predicate<[], [Fused]>;

foreach n = 0...7 in
  def R#n : Register<["r"#n], n>;
def F0 : Register<["f0"]>;
def GPR : RegisterClass<[i32, i1], 4, (sequence "R%u", 0, 7)>;
def Low : RegisterClass<[i32], 4, (add R0, R1)>;
def FPR : RegisterClass<[f32], 4, (add F0)>;
def mem : MemoryOperand<(ops GPR, i32imm), 4>;

class Inst<dag defs, dag uses, list<dag> pattern = []> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let Pattern = pattern;
}
class RR<dag source> : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set $d, source)]>;
class RI<dag source> : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$b), [(set $d, source)]>;

// One predicate is an expression, and the other two are the same C++.
def simm8 : ImmWhere<i32, (IsInt Imm, 8)>;
def uimm4 : ImmLeaf<i32, [{ return Imm >= 0 && Imm < 16; }]>;
def nibble : ImmLeaf<i32, [{
  return Imm >= 0 && Imm < 16;
}]>;
def anyImm : ImmLeaf<i32, [{ return true; }]>;
def negated : SDNodeXForm<imm, [{ return -Imm; }]>;
def powerOf2 : ImmWhere<i32, (IsPowerOf2 UImm), ImmXForm<(TrailingZeros UImm)>>;
def positive : PatLeaf<(i32 node), [{ return signBitIsZero(DAG, V); }]>;
def address : ComplexPattern<iPTR, 2, "selectAddress"> { let AlwaysMatches = true; }
def alignedLoad : PatFrag<(ops node:$p), (load node:$p),
                          [{ return N.getMemOperand().getAlign() >= 4; }]>;
def doubled : PatFrags<(ops node:$x), [(shl node:$x, 1), (add node:$x, node:$x)]>;
def plusDoubled : PatFrag<(ops node:$x, node:$y), (add node:$x, (doubled node:$y))>;

def LI : Inst<(outs GPR:$d), (ins i32imm:$i), [(set $d, (i32 anyImm:$i))]>;
def ADD : RR<(i32 (add $a, $b))>;
def ADDI : RI<(add $a, simm8:$b)>;
def ADD2 : RR<(i32 (plusDoubled $a, $b))>;
def SUB : RR<(i32 (sub $a, $b))>;
def : Pat<(sub $a, simm8:$b), (ADDI $a, (negated $b))>;
def : Pat<(sub i32:$a, 256), (ADDI (ADDI $a, -128), -128)>;
def SHL : RR<(i32 (shl $a, $b))>;
def SHLI : RI<(shl $a, uimm4:$b)>;
def SRL : RR<(i32 (srl $a, $b))>;
def SRLI : RI<(srl $a, nibble:$b)>;
def SRA : RR<(i32 (sra $a, $b))>;
def : Pat<(sra positive:$a, $b), (SRL $a, $b)>;
def : Pat<(mul $a, powerOf2:$b), (SHLI $a, $b)>;
def MUL : RR<(i32 (mul $a, $b))>, Requires<[HasMultiplier]>;
def MULSUB : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c),
                  [(set $d, (i32 (sub $c, (oneuse (mul $a, $b)))))]>, Requires<[HasFused]>;
def : Pat<(i32 (abs $a)), (SUB (LI 0), $a)>, Requires<[NoFused]>;
def DIVREM : Inst<(outs GPR:$q, GPR:$r), (ins GPR:$a, GPR:$b),
                  [(set $q, $r, (i32 (udivrem $a, $b)))]>;
def : Pat<(i32 (urem $a, $b)), (resultOf 1, (DIVREM $a, $b))>;

// Of two patterns that are alike, the shorter instruction wins.
let Size = 4 in def ORWIDE : RR<(i32 (or $a, $b))>;
let Size = 2 in def ORSHORT : Inst<(outs Low:$d), (ins Low:$a, Low:$b),
                                   [(set $d, (or $a, (oneuse $b)))]>;
def AND : RR<(i32 (and $a, $b))>;
let FastISelShouldIgnore = true in {
  def ANDI : RI<(and $a, simm8:$b)>;
  def slowImm : ImmWhere<i32, (IsInt Imm, 8)>;
}
def XORI : RI<(xor $a, slowImm:$b)>;

def LOAD : Inst<(outs GPR:$d), (ins mem:$p), [(set $d, (i32 (load address:$p)))]>;
def ADDM : Inst<(outs GPR:$d), (ins GPR:$a, mem:$p),
                [(set $d, (i32 (add $a, (alignedLoad address:$p))))]>;
def STORE : Inst<(outs), (ins GPR:$v, mem:$p), [(store i32:$v, address:$p)]>;
def TRAP : Inst<(outs), (ins), [(trap)]>;
let isReturn = true, isTerminator = true, isBarrier = true in
def RET : Inst<(outs), (ins variable_ops), [(ret)]>;
