// Mini32: an invented 32-bit processor with no multiplier, no floats and no flags.
//
// Every instruction is one little-endian word:
//
//   31            16 15  12 11   8 7       0
//   | immediate, or c |  b  |  a  | opcode |
//
// where a, b and c are registers, and c is the low four bits of its field.

include "dagsel/Target/LoadStore.td"

def Mini32 : Target {
  let PointerType = i32;
}

// Registers.

def ZERO : Register<["zero"], 0>;
foreach n = 1...12 in
  def R#n : Register<["r"#n], n>;
def TMP : Register<["tmp"], 13>;
def LR  : Register<["lr"], 14>;
def SP  : Register<["sp"], 15>;

// Listing a type makes it legal. Every other one is widened, split or softened
// into these. An i1 is 0 or 1.
def GPR : RegisterClass<[i32, i1], 4, (sequence "R%u", 1, 12)>;
/// For the address of a tail call: no argument is there, and no epilogue writes it.
def InR5 : FixedRegister<GPR, R5>;

// Operands and formats.

def mem : MemoryOperand<(ops GPR, i32imm), 0>;
def addr : BaseAndOffset<-32768, 32767>;
def simm16 : ImmWhere<i32, (IsInt Imm, 16)>;

// Relocations: a whole word, a distance, and the two halves of an address.
defvar R_32 = 1;
defvar R_PC32 = 2;
defvar R_HIGH = 3;
defvar R_LOW = 4;
/// The upper 24 bits of the word are the address, in words.
defvar R_CALL = 5;

class Inst<int opcode, dag defs, dag uses, string asm, dag fields = (encode),
           list<dag> pattern = []> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let AsmString = asm;
  let Encoding = !con((encode (word 4, opcode)), fields);
  let Pattern = pattern;
  let Size = 4;
}
defvar A = (encode (bitField $a, 8, 4));
defvar AB = !con(A, (encode (bitField $b, 12, 4)));

class RRR<int opcode, string name>
    : Inst<opcode, (outs GPR:$a), (ins GPR:$b, GPR:$c), name#"\t$a, $b, $c",
           !con(AB, (encode (bitField $c, 16, 4)))>;
class RRI<int opcode, string name>
    : Inst<opcode, (outs GPR:$a), (ins GPR:$b, i32imm:$c), name#"\t$a, $b, $c",
           !con(AB, (encode (bitField $c, 16, 16)))>,
      SignedReach<16>;

// Arithmetic. Adding 0x10 to an opcode makes c a signed immediate.

multiclass Operation<int opcode, SDPatternOperator op, ValueType result = i32> {
  defvar name = !tolower(NAME);
  def NAME : RRR<opcode, name>;
  def I : RRI<!add(opcode, 0x10), name#"i">;
  def : Pat<(result (op i32:$b, $c)), (!cast<Instruction>(NAME) $b, $c)>;
  def : Pat<(result (op $b, simm16:$c)), (!cast<Instruction>(NAME#"I") $b, $c)>;
}
defm ADD  : Operation<0x00, add>;
defm SUB  : Operation<0x01, sub>;
defm AND  : Operation<0x02, and>;
defm OR   : Operation<0x03, or>;
defm XOR  : Operation<0x04, xor>;
defm SHL  : Operation<0x05, shl>;
defm SHR  : Operation<0x06, srl>;
defm SAR  : Operation<0x07, sra>;
defm SEQ  : Operation<0x08, seteq, i1>;
defm SLT  : Operation<0x09, setlt, i1>;
defm SLTU : Operation<0x0A, setult, i1>;
def : Legal<[add, sub, shl, srl, sra, setcc], [i32]>;
def : Legal<[and, or, xor, select, freeze], [i1, i32]>;
// The legalizer swaps and negates the other conditions into those three.
def : ExpandCondCodes<[SETNE, SETLE, SETGT, SETGE, SETULE, SETUGT, SETUGE], [i32]>;

def : Pat<(and i1:$b, $c), (AND $b, $c)>;
def : Pat<(or i1:$b, $c), (OR $b, $c)>;
def : Pat<(xor i1:$b, $c), (XOR $b, $c)>;
def : Pat<(not i1:$b), (XORI $b, 1)>;
def : Pat<(i1 (trunc $b)), (ANDI $b, 1)>;
def : Pat<(zext i1:$b), (reuse $b)>;
def : Pat<(anyext i1:$b), (reuse $b)>;
def : Legal<[zext, anyext], [i32], [i1]>;
def : Legal<[trunc], [i1], [i32]>;

/// a = c if b is not zero. The tie keeps the old value otherwise.
let Constraints = "$old = $a" in
def CMOV : Inst<0x0B, (outs GPR:$a), (ins GPR:$old, GPR:$b, GPR:$c), "cmov\t$a, $b, $c",
                !con(AB, (encode (bitField $c, 16, 4))),
                [(set $a, (select $b, $c, $old))]>;

let isMoveReg = true in
def MOV : Inst<0x10, (outs GPR:$a), (ins GPR:$b), "mov\t$a, $b", AB>;

// Constants and addresses. `high` loads the upper half and clears the lower, and
// `low` sets the lower half.

class TwoHalves<dag uses, dag upper, dag lower, list<dag> pattern = []>
    : Inst<0x20, (outs GPR:$a), uses, "high\t$a, $c\n\tlow\t$a, $c",
           !con(A, upper, (encode (word 4, 0x21)), A, lower), pattern> {
  let Size = 8;
}
let isReMaterializable = true in {
  let isMoveImm = true, isAsCheapAsAMove = true in
  def SMALL : Inst<0x10, (outs GPR:$a), (ins i32imm:$c), "addi\t$a, zero, $c",
                   !con(A, (encode (bitField $c, 16, 16))), [(set $a, simm16:$c)]>;
  let isMoveImm = true in
  def LARGE : TwoHalves<(ins i32imm:$c), (encode (bitSlice $c, 16, 16, 16)),
                        (encode (bitField $c, 16, 16)), [(set $a, (i32 imm:$c))]>;
  def ADDRESS : TwoHalves<(ins symbolic:$c), (encode (relocate $c, R_HIGH)),
                          (encode (relocate $c, R_LOW))>;
}
def : Pat<(i1 imm:$c), (SMALL (zextImm $c))>;
def : Pat<(globaladdr:$g), (ADDRESS (ops (symbolOf $g, 0), (symbolOffset $g)))>;

// Memory. Any address will do, aligned or not.

defvar AtAddress = !con(A, (encode (bitField $p, 12, 4), (bitPart $p, 1, 16, 16, 0)));
class Load<int opcode, string name, SDPatternOperator op>
    : Inst<opcode, (outs GPR:$a), (ins mem:$p), name#"\t$a, $p", AtAddress,
           [(set $a, (i32 (op addr:$p)))]>,
      SignedReach<16>;
class Store<int opcode, string name, SDPatternOperator op>
    : Inst<opcode, (outs), (ins GPR:$a, mem:$p), name#"\t$a, $p", AtAddress,
           [(op i32:$a, addr:$p)]>,
      SignedReach<16>;
class AnyOf<list<SDPatternOperator> loads>
    : PatFrags<(ops node:$p), !foreach(op, loads, (op node:$p))>;

def LDB : Load<0x30, "ldb", AnyOf<[zextloadi8, extloadi8]>>;
def LDH : Load<0x31, "ldh", AnyOf<[zextloadi16, extloadi16]>>;
def LDW : Load<0x32, "ldw", load>;
def STB : Store<0x34, "stb", truncstorei8>;
def STH : Store<0x35, "sth", truncstorei16>;
def STW : Store<0x36, "stw", store>;
def : Legal<[load, store], [i32]>;
// With no sextload here, the legalizer adds two shifts.
def : Legal<[zextload, extload, truncstore], [i32], [i8, i16]>;

// Control. Distances are in words, from the instruction itself.

class Branch<int opcode, string name, string inverse>
    : Inst<opcode, (outs), (ins block:$to, GPR:$a), name#"\t$a, $to",
           !con(A, (encode (bitSlice $to, 12, 20, 2)))>,
      SignedReach<22, 4>, InvertsTo<inverse>;
class Direct<int opcode, string name, SDNode op>
    : Inst<opcode, (outs), (ins symbolic:$to, variable_ops), name#"\t$to",
           (encode (relocate $to, R_CALL)), [(op wholeSymbol:$to)]>;

let isBranch = true, isTerminator = true in {
  def BZ  : Branch<0x40, "bz", "BNZ">;
  def BNZ : Branch<0x41, "bnz", "BZ">;
  let isBarrier = true in {
    def B : Inst<0x40, (outs), (ins block:$to), "b\t$to", (encode (bitSlice $to, 12, 20, 2))>,
            SignedReach<22, 4>;
    let isIndirectBranch = true in
    def JR : Inst<0x42, (outs), (ins GPR:$a), "jr\t$a", A, [(brind $a)]>;
  }
}
def : Pat<(brcond $c), (BNZ taken, $c)>;
def : Pat<(brcond (not $c)), (BZ taken, $c)>;
def : Pat<(brcond (seteq i32:$a, 0)), (BZ taken, $a)>;
def : Pat<(brcond (not (seteq i32:$a, 0))), (BNZ taken, $a)>;

let isCall = true, Defs = [R1, R2, R3, R4, R5, R6, TMP, LR] in {
  def CALL : Direct<0x44, "call", call>;
  def CALLR : Inst<0x43, (outs), (ins GPR:$a, variable_ops), "callr\t$a", A, [(call $a)]>;
}
let isReturn = true, isTerminator = true, isBarrier = true in {
  def RET : Inst<0xE42, (outs), (ins variable_ops), "jr\tlr", (encode), [(ret)]>;
  let isCall = true in {
    def TAIL : Direct<0x45, "jump", tail_call>;
    def TAILR : Inst<0x42, (outs), (ins InR5:$a, variable_ops), "jr\t$a", A, [(tail_call $a)]>;
  }
}

// The ABI.

def : CallingConvention {
  let IntegerArguments = [R1, R2, R3, R4];
  let IntegerResults = [R1, R2];
  let VariadicPairsStartEven = true;
  let SplitsValues = true;
  let CalleeSaved = [R7, R8, R9, R10, R11, R12];
  let SavedAs = GPR;
  let StackPointer = SP;
  let StackAlignment = 16;
  let ReturnAddress = LR;
  let FramePointer = R12;
  let BasePointer = R11;
  let Scratch = TMP;
}

def : Moves<[GPR], MOV, LDW, STW>;
def : FrameInstructions {
  let AddImmediate = ADDI;
  let LoadImmediate = LARGE;
  let Add = ADD;
  let And = AND;
  let Jump = B;
}
defm "" : FrameOperations<GPR>;

def : ElfFormat {
  let Machine = 0x4D32;
  let AbsoluteRelocations = [0, 0, R_32, 0];
  let RelativeRelocations = [0, 0, R_PC32, 0];
  let Log2FunctionAlign = 2;
  let Nop = [0];
}
