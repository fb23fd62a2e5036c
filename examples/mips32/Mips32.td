// MIPS32 release 2, big-endian, with an FPU and the o32 ABI. Its code is not
// position-independent, and links with gcc's and glibc's in an executable.

include "dagsel/Target/LoadStore.td"

def Mips32 : LoadStoreTarget {
  let Architecture = "mips";
  let PointerType = i32;
  let IsBigEndian = true;
  let TrapsOnMisalignedAccess = true;
  let HasOnlyStaticCode = true;
  let RefusedFeatures = "soft-float single-float nan2008 mips1 mips2 mips32 mips32r6 mips16 micromips";
}

// Registers.

class Integer<string name, int n> : Register<["$"#name], n, n>;
def ZERO : Integer<"zero", 0>;
def AT   : Integer<"at", 1>;
foreach n = 0...1 in def V#n : Integer<"v"#n, !add(2, n)>;
foreach n = 0...3 in def A#n : Integer<"a"#n, !add(4, n)>;
foreach n = 0...7 in def T#n : Integer<"t"#n, !add(8, n)>;
foreach n = 0...7 in def S#n : Integer<"s"#n, !add(16, n)>;
foreach n = 8...9 in def T#n : Integer<"t"#n, !add(16, n)>;
def SP : Integer<"sp", 29>;
def FP : Integer<"fp", 30>;
def RA : Integer<"ra", 31>;
// Even ones work in both modes of the FPU. Those from 20 on must be saved, and
// unwind tables would have to describe each as two halves, so they stay unused.
defvar Floats = [0, 2, 4, 6, 8, 10, 12, 14, 16, 18];
foreach n = Floats in def F#n : Register<["$f"#n], n, !add(32, n)>;

def GPR : RegisterClass<[i32, i1], 4, (add V0, V1, (sequence "A%u", 0, 3),
    (sequence "T%u", 0, 9), (sequence "S%u", 0, 7), FP)>;
def FPR32 : RegisterClass<[f32], 4, !dag(add, !foreach(n, Floats, !cast<Register>("F"#n)), ?)>;
def FPR64 : RegisterClass<[f64], 8, (add FPR32)>;
/// Position-independent callees find their data from their own address in T9.
def InT9 : FixedRegister<GPR, T9>;
def InV1 : FixedRegister<GPR, V1>;

// Operands, relocations and formats.

def mem : MemoryOperand<(ops GPR, i32imm), 0>;
def addr : BaseAndOffset<-32768, 32767>;
def simm16 : ImmWhere<i32, (IsInt Imm, 16)>;
def uimm16 : ImmWhere<i32, (IsUInt Imm, 16)>;
def uimm5 : ImmWhere<i32, (IsUInt Imm, 5)>;
def half : RangedImmediate<0, 65535>;
def amount : RangedImmediate<0, 31>;

def FixupJump : FixupKind<4>, AddendField<26, 2>;
def FixupHigh : FixupKind<5>, AddendPart<16, 16, 0x8000>;
def FixupLow  : FixupKind<6>, AddendPart<16>;
def FixupThreadHigh : FixupKind<49>;
def FixupThreadLow  : FixupKind<50>;

class Inst<dag defs, dag uses, string asm, dag encoding, list<dag> pattern = [],
           int words = 1> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let AsmString = asm;
  let Encoding = encoding;
  let Pattern = pattern;
  let Size = !mul(4, words);
}
/// One word, with the operands of these names in its four register fields.
class Word<int opcode, int rest, string rs = "", string rt = "", string rd = "",
           string sa = ""> {
  dag E = !foldl((encode (word 4, !or(!shl(opcode, 26), rest))), [0, 1, 2, 3], steps, i,
      !if(!empty([rs, rt, rd, sa][i]), steps,
          !con(steps, (encode !con(!dag(bitField, ?, [[rs, rt, rd, sa][i]]),
                                   (bitField !sub(21, !mul(5, i)), 5))))));
}
defvar Immediate = (encode (bitField $i, 0, 16));

// Integers.

class RRR<string name, int opcode, int function>
    : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), name#"\t$d, $a, $b",
           Word<opcode, function, "a", "b", "d">.E>;
class RRI<string name, int opcode, DAGOperand kind = i32imm>
    : Inst<(outs GPR:$d), (ins GPR:$a, kind:$i), name#"\t$d, $a, $i",
           !con(Word<opcode, 0, "a", "d">.E, Immediate)>;
def ADDU : RRR<"addu", 0, 0x21>;
def SUBU : RRR<"subu", 0, 0x23>;
def AND  : RRR<"and", 0, 0x24>;
def OR   : RRR<"or", 0, 0x25>;
def XOR  : RRR<"xor", 0, 0x26>;
def NOR  : RRR<"nor", 0, 0x27>;
def SLT  : RRR<"slt", 0, 0x2A>;
def SLTU : RRR<"sltu", 0, 0x2B>;
def MUL  : RRR<"mul", 0x1C, 0x02>;
def ADDIU : RRI<"addiu", 0x09>, SignedReach<16>;
def SLTI  : RRI<"slti", 0x0A>, SignedReach<16>;
def SLTIU : RRI<"sltiu", 0x0B>, SignedReach<16>;
def ANDI : RRI<"andi", 0x0C, half>;
def ORI  : RRI<"ori", 0x0D, half>;
def XORI : RRI<"xori", 0x0E, half>;

multiclass Operation<SDPatternOperator op, Instruction rr, Instruction ri, ImmLeaf fits> {
  def : Pat<(op i32:$a, $b), (rr $a, $b)>;
  def : Pat<(op i32:$a, fits:$i), (ri $a, $i)>;
}
defm : Operation<add, ADDU, ADDIU, simm16>;
defm : Operation<setlt, SLT, SLTI, simm16>;
defm : Operation<setult, SLTU, SLTIU, simm16>;
defm : Operation<and, AND, ANDI, uimm16>;
defm : Operation<or, OR, ORI, uimm16>;
defm : Operation<xor, XOR, XORI, uimm16>;
def : Pat<(sub i32:$a, $b), (SUBU $a, $b)>;
def : Pat<(mul i32:$a, $b), (MUL $a, $b)>;
def : Pat<(not i32:$a), (NOR $a, ZERO)>;
def : Pat<(seteq i32:$a, 0), (SLTIU $a, 1)>;
def : Pat<(setne i32:$a, 0), (SLTU ZERO, $a)>;
def : Pat<(seteq i32:$a, $b), (SLTIU (XOR $a, $b), 1)>;
def : Pat<(setne i32:$a, $b), (SLTU ZERO, (XOR $a, $b))>;
def : ExpandCondCodes<[SETLE, SETGT, SETGE, SETULE, SETUGT, SETUGE], [i32]>;

multiclass Shift<string name, SDNode op, int function, int rotates = 0> {
  def NAME : Inst<(outs GPR:$d), (ins GPR:$a, amount:$i), name#"\t$d, $a, $i",
      Word<0, !or(function, !shl(rotates, 21)), "", "a", "d", "i">.E,
      [(set $d, (op $a, uimm5:$i))]>;
  def V : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), name#"v\t$d, $a, $b",
      Word<0, !or(function, 4, !shl(rotates, 6)), "b", "a", "d">.E,
      [(set $d, (op i32:$a, $b))]>;
}
defm SLL  : Shift<"sll", shl, 0>;
defm SRL  : Shift<"srl", srl, 2>;
defm SRA  : Shift<"sra", sra, 3>;
defm ROTR : Shift<"rotr", rotr, 2, 1>;

class Shuffle<string name, int kind>
    : Inst<(outs GPR:$d), (ins GPR:$a), name#"\t$d, $a",
           Word<0x1F, !or(!shl(kind, 6), 0x20), "", "a", "d">.E>;
def WSBH : Shuffle<"wsbh", 0x02>;
def SEB  : Shuffle<"seb", 0x10>;
def SEH  : Shuffle<"seh", 0x18>;
def : Pat<(bswap i32:$a), (ROTR (WSBH $a), 16)>;
def : Pat<(sext_inregi8 i32:$a), (SEB $a)>;
def : Pat<(sext_inregi16 i32:$a), (SEH $a)>;
def CLZ : Inst<(outs GPR:$d), (ins GPR:$a), "clz\t$d, $a",
    Word<0x1C, 0x20, "a", "d", "d">.E, [(set $d, (ctlz i32:$a))]>;

/// The result is fetched at once, so nothing lives in HI or LO.
class ViaHiLo<string start, int function, bit isHigh, SDNode op>
    : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b),
           start#"$a, $b\n\tmf"#!if(isHigh, "hi", "lo")#"\t$d",
           !con(Word<0, function, "a", "b">.E, Word<0, !if(isHigh, 0x10, 0x12), "", "", "d">.E),
           [(set $d, (op i32:$a, $b))], 2>;
def MULH  : ViaHiLo<"mult\t", 0x18, true, mulhs>;
def MULHU : ViaHiLo<"multu\t", 0x19, true, mulhu>;
def DIV   : ViaHiLo<"div\t$$zero, ", 0x1A, false, sdiv>;
def REM   : ViaHiLo<"div\t$$zero, ", 0x1A, true, srem>;
def DIVU  : ViaHiLo<"divu\t$$zero, ", 0x1B, false, udiv>;
def REMU  : ViaHiLo<"divu\t$$zero, ", 0x1B, true, urem>;
def : Legal<[add, sub, mul, mulhs, mulhu, sdiv, srem, udiv, urem, shl, srl, sra, rotr,
             bswap, ctlz, setcc], [i32]>;
def : Legal<[sext_inreg], [i32], [i8, i16]>;

def : Pat<(and i1:$a, $b), (AND $a, $b)>;
def : Pat<(or i1:$a, $b), (OR $a, $b)>;
def : Pat<(xor i1:$a, $b), (XOR $a, $b)>;
def : Pat<(not i1:$a), (XORI $a, 1)>;
def : Pat<(i1 (trunc $a)), (ANDI $a, 1)>;
def : Pat<(zext i1:$a), (reuse $a)>;
def : Pat<(anyext i1:$a), (reuse $a)>;
def : Legal<[and, or, xor, select, freeze], [i1, i32]>;
def : Legal<[zext, anyext], [i32], [i1]>;
def : Legal<[trunc], [i1], [i32]>;

class Select<string name, RegisterClass rc, dag encoding>
    : Inst<(outs rc:$d), (ins rc:$old, rc:$a, GPR:$c), name#"\t$d, $a, $c", encoding,
           [(set $d, (select $c, rc:$a, $old))]> {
  let Constraints = "$old = $d";
}
def MOVN : Select<"movn", GPR, Word<0, 0x0B, "a", "c", "d">.E>;
let isMoveReg = true in
def MOVE : Inst<(outs GPR:$d), (ins GPR:$a), "move\t$d, $a", Word<0, 0x25, "a", "", "d">.E>;

// Constants and addresses.

class Address<string prefix, FixupKind high, FixupKind low>
    : Inst<(outs GPR:$d), (ins symbolic:$s),
           "lui\t$d, %"#prefix#"hi($s)\n\taddiu\t$d, $d, %"#prefix#"lo($s)",
           !con(Word<0x0F, 0, "", "d">.E, (encode (relocate $s, high)),
                Word<0x09, 0, "d", "d">.E, (encode (relocate $s, low))), [], 2>;
let isReMaterializable = true in {
  let isMoveImm = true, isAsCheapAsAMove = true in
  def SMALL : Inst<(outs GPR:$d), (ins i32imm:$i), "li\t$d, $i",
      !con(Word<0x09, 0, "", "d">.E, Immediate), [(set $d, simm16:$i)]>, SignedReach<16>;
  let isMoveImm = true in
  def LARGE : Inst<(outs GPR:$d), (ins i32imm:$i),
      "lui\t$d, ($i >> 16) & 65535\n\tori\t$d, $d, $i & 65535",
      !con(Word<0x0F, 0, "", "d">.E, (encode (bitSlice $i, 0, 16, 16)),
           Word<0x0D, 0, "d", "d">.E, Immediate), [(set $d, (i32 imm:$i))], 2>;
  def LA : Address<"", FixupHigh, FixupLow>;
  def LA_THREAD : Address<"tprel_", FixupThreadHigh, FixupThreadLow>;
}
def : Pat<(i1 imm:$i), (SMALL (zextImm $i))>;
def : Pat<(globaladdr:$g), (LA (ops (symbolOf $g, 0), (symbolOffset $g)))>;

// Thread-locals of the executable lie at a fixed distance from the thread pointer.
def RDHWR : Inst<(outs InV1:$d), (ins), "rdhwr\t$d, $$29", Word<0x1F, 0xE83B, "", "d">.E>;
def : Pat<(tls_address:$g), (ADDU (LA_THREAD (ops (symbolOf $g, 0), 0)), (RDHWR))>;
def : Legal<[tls_address], [i32]>;

// Memory.

class At<int opcode> {
  dag E = !con(Word<opcode, 0, "p", "v">.E, (encode (bitPart $p, 1, 0, 16, 0)));
}
class Load<string name, int opcode, SDPatternOperator op, RegisterClass rc = GPR,
           ValueType vt = i32>
    : Inst<(outs rc:$v), (ins mem:$p), name#"\t$v, $p", At<opcode>.E,
           [(set $v, (vt (op addr:$p)))]>, SignedReach<16>;
class Store<string name, int opcode, SDPatternOperator op, RegisterClass rc = GPR,
           ValueType vt = i32>
    : Inst<(outs), (ins rc:$v, mem:$p), name#"\t$v, $p", At<opcode>.E,
           [(op vt:$v, addr:$p)]>, SignedReach<16>;
class AnyOf<list<SDPatternOperator> loads>
    : PatFrags<(ops node:$p), !foreach(op, loads, (op node:$p))>;
def LB  : Load<"lb", 0x20, sextloadi8>;
def LH  : Load<"lh", 0x21, sextloadi16>;
def LW  : Load<"lw", 0x23, load>;
def LBU : Load<"lbu", 0x24, AnyOf<[zextloadi8, extloadi8]>>;
def LHU : Load<"lhu", 0x25, AnyOf<[zextloadi16, extloadi16]>>;
def SB  : Store<"sb", 0x28, truncstorei8>;
def SH  : Store<"sh", 0x29, truncstorei16>;
def SW  : Store<"sw", 0x2B, store>;
def LWC1 : Load<"lwc1", 0x31, load, FPR32, f32>;
def LDC1 : Load<"ldc1", 0x35, load, FPR64, f64>;
def SWC1 : Store<"swc1", 0x39, store, FPR32, f32>;
def SDC1 : Store<"sdc1", 0x3D, store, FPR64, f64>;
def : Legal<[load, store], [i32, f32, f64]>;
def : Legal<[sextload, zextload, extload, truncstore], [i32], [i8, i16]>;

// Floats.

class FloatWord<int format, int function, string ft, string fs, string fd>
    : Word<0x11, !or(!shl(format, 21), function), "", ft, fs, fd>;
class Unary<string name, int format, int function, RegisterClass to, RegisterClass from,
            list<dag> pattern = []>
    : Inst<(outs to:$d), (ins from:$a), name#"\t$d, $a",
           FloatWord<format, function, "", "a", "d">.E, pattern>;
class Binary<string name, int format, int function, RegisterClass rc, SDNode op>
    : Inst<(outs rc:$d), (ins rc:$a, rc:$b), name#"\t$d, $a, $b",
           FloatWord<format, function, "b", "a", "d">.E, [(set $d, (op rc:$a, $b))]>;
/// The flag is read at once, so nothing lives in it.
class Compare<string name, int format, int function, RegisterClass rc, PatFrag op>
    : Inst<(outs GPR:$d), (ins rc:$a, rc:$b),
           name#"\t$a, $b\n\tli\t$d, 1\n\tmovf\t$d, $$zero, $$fcc0",
           !con(FloatWord<format, function, "b", "a", "">.E, Word<0x09, 1, "", "d">.E,
                Word<0, 0x01, "", "", "d">.E), [(set $d, (i1 (op rc:$a, $b)))], 3>;
def MFC1 : Inst<(outs GPR:$d), (ins FPR32:$a), "mfc1\t$d, $a",
    FloatWord<0, 0, "d", "a", "">.E, [(set $d, (i32 (bitconvert f32:$a)))]>;
def MTC1 : Inst<(outs FPR32:$d), (ins GPR:$a), "mtc1\t$a, $d",
    FloatWord<4, 0, "a", "d", "">.E, [(set $d, (f32 (bitconvert i32:$a)))]>;

multiclass Precision<string s, int format, RegisterClass rc, ValueType vt, string fetch,
                     int fetchOpcode> {
  def _ADD : Binary<"add."#s, format, 0, rc, fadd>;
  def _SUB : Binary<"sub."#s, format, 1, rc, fsub>;
  def _MUL : Binary<"mul."#s, format, 2, rc, fmul>;
  def _DIV : Binary<"div."#s, format, 3, rc, fdiv>;
  def _SQRT : Unary<"sqrt."#s, format, 4, rc, rc, [(set $d, (fsqrt vt:$a))]>;
  def _MOV : Unary<"mov."#s, format, 6, rc, rc>;
  def _NEG : Unary<"neg."#s, format, 7, rc, rc, [(set $d, (fneg vt:$a))]>;
  def _MOVN : Select<"movn."#s, rc, FloatWord<format, 0x13, "c", "a", "d">.E>;
  def _EQ : Compare<"c.eq."#s, format, 0x32, rc, setoeq>;
  def _LT : Compare<"c.olt."#s, format, 0x34, rc, setolt>;
  def _LE : Compare<"c.ole."#s, format, 0x36, rc, setole>;
  def _TO_WORD : Unary<"trunc.w."#s, format, 0x0D, FPR32, rc>;
  def _OF_WORD : Unary<"cvt."#s#".w", 0x14, !add(format, 0x10), rc, FPR32>;
  def : Pat<(i32 (fp_to_sint vt:$a)), (MFC1 (!cast<Instruction>(NAME#"_TO_WORD") $a))>;
  def : Pat<(vt (sint_to_fp i32:$a)), (!cast<Instruction>(NAME#"_OF_WORD") (MTC1 $a))>;
  let isReMaterializable = true in
  def _CONSTANT : Inst<(outs rc:$d), (ins symbolic:$s),
      "lui\t$$at, %hi($s)\n\t"#fetch#"\t$d, %lo($s)($$at)",
      !con(Word<0x0F, 0x10000>.E, (encode (relocate $s, FixupHigh)),
           Word<fetchOpcode, 0x200000, "", "d">.E, (encode (relocate $s, FixupLow))),
      [(set $d, Pooled<vt, [fpimm]>:$s)], 2> { let Defs = [AT]; }
}
defm SINGLE : Precision<"s", 0x10, FPR32, f32, "lwc1", 0x31>;
defm DOUBLE : Precision<"d", 0x11, FPR64, f64, "ldc1", 0x35>;
def ROUND  : Unary<"cvt.s.d", 0x11, 0x20, FPR32, FPR64, [(set $d, (f32 (fpround f64:$a)))]>;
def EXTEND : Unary<"cvt.d.s", 0x10, 0x21, FPR64, FPR32, [(set $d, (f64 (fpextend f32:$a)))]>;
def : Legal<[fadd, fsub, fmul, fdiv, fsqrt, fneg, setcc, select, freeze], [f32, f64]>;
def : ExpandCondCodes<[SETOGT, SETOGE, SETONE, SETO, SETUO, SETUEQ, SETUGT, SETUGE,
                       SETULT, SETULE, SETUNE], [f32, f64]>;
def : Legal<[fpextend], [f64], [f32]>;
def : Legal<[fpround], [f32], [f64]>;
def : Legal<[fp_to_sint], [i32], [f32, f64]>;
def : Legal<[sint_to_fp], [f32, f64], [i32]>;
def : Legal<[bitconvert], [i32], [f32]>;
def : Legal<[bitconvert], [f32], [i32]>;

// Control. A branch counts words from its delay slot.

def NOP : Inst<(outs), (ins), "nop", Word<0, 0>.E>;
def : DelaySlots<NOP>;

class Branch<dag registers, string asm, dag encoding>
    : Inst<(outs), !con((ins block:$to), registers), asm#"$to",
           !con(encoding, (encode (distanceFrom 4), (bitSlice $to, 0, 16, 2)))>,
      Reach<-131068, 131072, 4>;
class BranchOnTwo<string name, int opcode, string inverse>
    : Branch<(ins GPR:$a, GPR:$b), name#"\t$a, $b, ", Word<opcode, 0, "a", "b">.E>,
      InvertsTo<inverse>;
class BranchOnSign<string name, int rest, string inverse>
    : Branch<(ins GPR:$a), name#"\t$a, ", Word<1, rest, "a">.E>, InvertsTo<inverse>;
class Direct<string name, int opcode, SDNode op>
    : Inst<(outs), (ins symbolic:$to, variable_ops), name#"\t$to",
           !con(Word<opcode, 0>.E, (encode (relocate $to, FixupJump))), [(op wholeSymbol:$to)]>;
class Indirect<string name, int rest, SDNode op>
    : Inst<(outs), (ins InT9:$a, variable_ops), name#"\t$a", Word<0, rest, "a">.E, [(op $a)]>;

let hasDelaySlot = true in {
  let isBranch = true, isTerminator = true in {
    def BEQ : BranchOnTwo<"beq", 4, "BNE">;
    def BNE : BranchOnTwo<"bne", 5, "BEQ">;
    def BLTZ : BranchOnSign<"bltz", 0, "BGEZ">;
    def BGEZ : BranchOnSign<"bgez", 0x10000, "BLTZ">;
    let isBarrier = true in {
      def B : Branch<(ins), "b\t", Word<4, 0>.E>;
      let isIndirectBranch = true in
      def JR : Inst<(outs), (ins GPR:$a), "jr\t$a", Word<0, 8, "a">.E, [(brind $a)]>;
    }
  }
  let isCall = true in {
    def JAL : Direct<"jal", 3, call>;
    def JALR : Indirect<"jalr", 0xF809, call>;
  }
  let isReturn = true, isTerminator = true, isBarrier = true in {
    def RET : Inst<(outs), (ins variable_ops), "jr\t$$ra", Word<0, 0x3E00008>.E, [(ret)]>;
    let isCall = true in {
      def TAIL : Direct<"j", 2, tail_call>;
      def TAILR : Indirect<"jr", 8, tail_call>;
    }
  }
}
def : Pat<(brcond $c), (BNE taken, $c, ZERO)>;
def : Pat<(brcond (not $c)), (BEQ taken, $c, ZERO)>;
def : Pat<(brcond (seteq i32:$a, $b)), (BEQ taken, $a, $b)>;
def : Pat<(brcond (setne i32:$a, $b)), (BNE taken, $a, $b)>;
def : Pat<(brcond (seteq i32:$a, 0)), (BEQ taken, $a, ZERO)>;
def : Pat<(brcond (setne i32:$a, 0)), (BNE taken, $a, ZERO)>;
def : Pat<(brcond (setlt i32:$a, 0)), (BLTZ taken, $a)>;

// A jump table holds distances from its own start.
def : Pattern<(br_jt $index), [
  (LA:$table (ops jumptable, 0)),
  (JR (ADDU (LW (ops (ADDU (SLL $index, 2), $table), 0)), $table))]>;

let isTrap = true in
def BREAK : Inst<(outs), (ins), "break", Word<0, 0x0D>.E, [(trap)]>;
def : Pat<(debugtrap), (BREAK)>;
def : Legal<[br_jt, trap, debugtrap], [OtherVT]>;

// The o32 ABI: arguments lie as in a struct whose first four words are in registers.

def : CallingConvention {
  let IntegerArguments = [A0, A1, A2, A3];
  let IntegerResults = [V0, V1, A0, A1];
  let FloatArguments = [F12, F14];
  let FloatResults = [F0, F2];
  let StructResult = V0;
  let StaticChain = T7;
  let ReservedArgumentBytes = 16;
  let OnlyLeadingFloats = true;
  let PairsStartEven = true;
  let SplitsValues = true;
  let SplitsByVal = true;
  let InRegFillsFromTop = true;
  let CalleeSaved = [S0, S1, S2, S3, S4, S5, S6, S7, FP];
  let SavedAs = GPR;
  let StackPointer = SP;
  let StackAlignment = 8;
  let ReturnAddress = RA;
  let FramePointer = FP;
  let BasePointer = S7;
  let Scratch = AT;
  let ExceptionRegister = A0;
  let SelectorRegister = A1;
}

def : Moves<[GPR], MOVE, LW, SW>;
def : Moves<[FPR32], SINGLE_MOV, LWC1, SWC1>;
def : Moves<[FPR64], DOUBLE_MOV, LDC1, SDC1>;
def : FrameInstructions {
  let AddImmediate = ADDIU;
  let LoadImmediate = LARGE;
  let Add = ADDU;
  let And = AND;
  let Jump = B;
}
defm "" : FrameOperations<GPR>;

def : ElfFormat {
  let Machine = 8;
  // Release 2, o32, may call position-independent code, and fills its own slots.
  let Flags = 0x70001005;
  let AddendsInPlace = true;
  let AbsoluteRelocations = [0, 0, 2, 0];   // R_MIPS_32
  let RelativeRelocations = [0, 0, 248, 0]; // R_MIPS_PC32
  let Log2FunctionAlign = 2;
  let Nop = [0];
  let AsmPreamble = "\t.abicalls\n\t.option\tpic0\n\t.set\tnoreorder\n\t.set\tnoat\n";
}
