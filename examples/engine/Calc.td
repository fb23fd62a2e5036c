// The bytecode of a calculator. It has no memory and no calls, and its
// description has no encodings, no assembly and no frames.

include "dagsel/Target/Target.td"

def Calc : Target {
  let PointerType = i64;
}

// A class makes its types legal; an i1 is 0 or 1. These registers only number the
// arguments, since the allocator has slots of its own.
foreach n = 0...7 in
  def A#n : Register<["a"#n], n>;
def Slot : RegisterClass<[i64, i1], 8, (sequence "A%u", 0, 7)>;

class Op<dag defs, dag uses, list<dag> pattern = []> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let Pattern = pattern;
}
class Gives<dag uses, dag value> : Op<(outs Slot:$d), uses, [(set $d, value)]>;
class Binary<SDPatternOperator op> : Gives<(ins Slot:$a, Slot:$b), (op $a, $b)>;
class OfWords<SDPatternOperator op> : Gives<(ins Slot:$a, Slot:$b), (op i64:$a, $b)>;

def CONST  : Gives<(ins i64imm:$n), (i64 imm:$n)>;
def ADD    : OfWords<add>;
def ADDI   : Gives<(ins Slot:$a, i64imm:$n), (add i64:$a, imm:$n)>;
def SUB    : OfWords<sub>;
def MUL    : OfWords<mul>;
def MULADD : Gives<(ins Slot:$a, Slot:$b, Slot:$c), (add (oneuse (mul i64:$a, $b)), $c)>;
def SHL    : OfWords<shl>;
def SHR    : OfWords<srl>;
def SAR    : OfWords<sra>;
def AND    : Binary<and>;
def OR     : Binary<or>;
def XOR    : Binary<xor>;
def EQ     : OfWords<seteq>;
def LT     : OfWords<setlt>;
def LTU    : OfWords<setult>;
def SELECT : Gives<(ins Slot:$c, Slot:$a, Slot:$b), (select $c, $a, $b)>;

def : Pat<(i1 imm:$n), (CONST (zextImm $n))>;
def : Pat<(i1 (trunc $a)), (AND $a, (CONST 1))>;
def : Pat<(zext i1:$a), (reuse $a)>;
def : Pat<(anyext i1:$a), (reuse $a)>;

let isTerminator = true in {
  let isBranch = true in {
    def JNZ : Op<(outs), (ins Slot:$c, BranchTarget<>:$to)>;
    def JZ  : Op<(outs), (ins Slot:$c, BranchTarget<>:$to)>;
  }
  let isReturn = true, isBarrier = true in
  def RET : Op<(outs), (ins variable_ops), [(ret)]>;
}
def : Pat<(brcond $c), (JNZ $c, taken)>;
def : Pat<(brcond (not $c)), (JZ $c, taken)>;

// The legalizer makes every other operation, type and condition out of these.
def : Legal<[add, sub, mul, shl, srl, sra, setcc], [i64]>;
def : Legal<[and, or, xor, select, freeze], [i1, i64]>;
def : Legal<[zext, anyext], [i64], [i1]>;
def : Legal<[trunc], [i1], [i64]>;
def : ExpandCondCodes<[SETNE, SETLE, SETGT, SETGE, SETULE, SETUGT, SETUGE], [i64]>;
