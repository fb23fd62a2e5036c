// The 16-bit forms of the C extension. Selection knows nothing of them: the
// narrowing pass puts each in place of its wide form wherever the operands fit.

let isAllocatable = false in {
  def GPRC : RegisterClass<[], 8, (add S0, S1, (sequence "A%u", 0, 5))>;
  def FPRC : RegisterClass<[], 8, (add FS0, FS1, (sequence "FA%u", 0, 5))>;
  def NotZero : RegisterClass<[], 8, (add GPR, RA, SP, T6)>;
  def AnyGPR : RegisterClass<[], 8, (add NotZero, ZERO)>;
}
def IsSP : FixedRegister<AnyGPR, SP>;
def IsZero : FixedRegister<AnyGPR, ZERO>;
def simm6 : RangedImmediate<-32, 31>;
def shamt : RangedImmediate<1, 63>;
def equality : RangedImmediate<CondEQ, CondNE> { let PrintMethod = "printCondition"; }

class Compressed<Instruction wide, dag defs, dag uses, string asm, int opcode,
                 dag fields = (encode)>
    : RVInst<defs, uses, asm, !con((encode (word 2, opcode)), fields)>, Narrowing<wide>,
      Requires<[HasC]> {
  let mayLoad = wide.mayLoad;
  let mayStore = wide.mayStore;
  let Defs = wide.Defs;
  let isBranch = wide.isBranch;
  let isIndirectBranch = wide.isIndirectBranch;
  let isCall = wide.isCall;
  let isReturn = wide.isReturn;
  let isTerminator = wide.isTerminator;
  let isBarrier = wide.isBarrier;
}

// Arithmetic.

defvar Imm6 = (encode (bitField $imm, 2, 5), (bitSlice $imm, 12, 1, 5));
defvar FullRd = (encode (bitField $rd, 7, 5));
defvar ShortRd = (encode (bitField $rd, 7, 3));

class Move<Instruction wide>
    : Compressed<wide, (outs NotZero:$rd), (ins NotZero:$rs1), "c.mv\t$rd, $rs1", 0x8002,
                 !con(FullRd, (encode (bitField $rs1, 2, 5)))>;
def C_MV : Move<MV>;
/// First, since the other forms of ADDI reserve an immediate of zero.
def C_MV_ADDI : Move<ADDI>;
def C_LI : Compressed<ADDI, (outs NotZero:$rd), (ins IsZero:$rs1, simm6:$imm),
    "c.li\t$rd, $imm", 0x4001, !con(FullRd, Imm6)>;
def C_ADDI4SPN : Compressed<ADDI, (outs GPRC:$rd), (ins IsSP:$rs1, RangedImmediate<4, 1020, 4>:$imm),
    "c.addi4spn\t$rd, sp, $imm", 0x0000,
    (encode (bitField $rd, 2, 3), (bitSlice $imm, 11, 2, 4), (bitSlice $imm, 7, 4, 6),
            (bitSlice $imm, 6, 1, 2), (bitSlice $imm, 5, 1, 3))>;
class Upper<int least, int most>
    : Compressed<LUI, (outs GPR:$rd), (ins RangedImmediate<least, most>:$imm),
                 "c.lui\t$rd, $imm", 0x6001, !con(FullRd, Imm6)>;
def C_LUI : Upper<1, 31>;
def C_LUI_NEGATIVE : Upper<0xFFFE0, 0xFFFFF>;

let Constraints = "$rs1 = $rd" in {
  class WithImmediate<Instruction wide, string mnemonic, int opcode, RegisterClass rc,
                      Operand range>
      : Compressed<wide, (outs rc:$rd), (ins rc:$rs1, range:$imm), mnemonic#"\t$rd, $imm",
                   opcode, !con(!if(!eq(rc, GPRC), ShortRd, FullRd), Imm6)>;
  class WithRegister<Instruction wide, string mnemonic, int opcode>
      : Compressed<wide, (outs GPRC:$rd), (ins GPRC:$rs1, GPRC:$rs2), mnemonic#"\t$rd, $rs2",
                   opcode, !con(ShortRd, (encode (bitField $rs2, 2, 3)))>;
  def C_ADD : Compressed<ADD, (outs NotZero:$rd), (ins NotZero:$rs1, NotZero:$rs2),
      "c.add\t$rd, $rs2", 0x9002, !con(FullRd, (encode (bitField $rs2, 2, 5)))>;
}
def C_ADDI  : WithImmediate<ADDI, "c.addi", 0x0001, NotZero, simm6>;
let Predicates = [HasC, IsRV64] in
def C_ADDIW : WithImmediate<ADDIW, "c.addiw", 0x2001, NotZero, simm6>;
def C_SLLI  : WithImmediate<SLLI, "c.slli", 0x0002, NotZero, shamt>;
def C_SRLI  : WithImmediate<SRLI, "c.srli", 0x8001, GPRC, shamt>;
def C_SRAI  : WithImmediate<SRAI, "c.srai", 0x8401, GPRC, shamt>;
def C_ANDI  : WithImmediate<ANDI, "c.andi", 0x8801, GPRC, simm6>;
def C_SUB  : WithRegister<SUB, "c.sub", 0x8C01>;
def C_XOR  : WithRegister<XOR, "c.xor", 0x8C21>;
def C_OR   : WithRegister<OR, "c.or", 0x8C41>;
def C_AND  : WithRegister<AND, "c.and", 0x8C61>;
let Predicates = [HasC, IsRV64] in {
  def C_SUBW : WithRegister<SUBW, "c.subw", 0x9C01>;
  def C_ADDW : WithRegister<ADDW, "c.addw", 0x9C21>;
}
/// Its encoding with zero is reserved.
class MoveSP<int least, int most>
    : Compressed<ADDI, (outs IsSP:$rd), (ins IsSP:$rs1, RangedImmediate<least, most, 16>:$imm),
    "c.addi16sp\tsp, $imm", 0x6101,
    (encode (bitSlice $imm, 12, 1, 9), (bitSlice $imm, 6, 1, 4), (bitSlice $imm, 5, 1, 6),
            (bitSlice $imm, 3, 2, 7), (bitSlice $imm, 2, 1, 5))>;
def C_ADDI16SP : MoveSP<16, 496>;
def C_ADDI16SP_NEGATIVE : MoveSP<-512, -16>;

// Loads and stores. An offset is scaled, so its high bits take the place of its
// low ones.

class Scaled<DAGOperand base, int count, int log2Size>
    : MemoryOperand<(ops base, RangedImmediate<0, !shl(!sub(count, 1), log2Size),
                                               !shl(1, log2Size)>), 0>;

/// `k` is the log2 of the size. The opcode of the store has its top bit set.
multiclass Transfer<string name, int opcode, int k, RegisterClass few, RegisterClass loaded,
                    RegisterClass stored> {
  defvar load = !subst("?", "L", name);
  defvar store = !subst("?", "S", name);
  defvar Load = !cast<Instruction>(load);
  defvar Store = !cast<Instruction>(store);
  defvar near = Scaled<GPRC, 32, k>;
  defvar fromRegister = !con((encode (bitField $p, 7, 3), (bitPart $p, 1, 10, 3, 3)),
      !if(!eq(k, 2), (encode (bitPart $p, 1, 6, 1, 2), (bitPart $p, 1, 5, 1, 6)),
                     (encode (bitPart $p, 1, 5, 2, 6))));
  def NAME#load : Compressed<Load, (outs few:$rd), (ins near:$p), "c."#!tolower(load)#"\t$rd, $p",
      opcode, !con(fromRegister, (encode (bitField $rd, 2, 3)))>;
  def NAME#store : Compressed<Store, (outs), (ins few:$v, near:$p), "c."#!tolower(store)#"\t$v, $p",
      !or(opcode, 0x8000), !con(fromRegister, (encode (bitField $v, 2, 3)))>;

  defvar onStack = Scaled<IsSP, 64, k>;
  def NAME#load#"SP" : Compressed<Load, (outs loaded:$rd), (ins onStack:$p),
      "c."#!tolower(load)#"sp\t$rd, $p", !or(opcode, 2),
      !con(FullRd, (encode (bitPart $p, 1, 12, 1, 5), (bitPart $p, 1, !add(2, k), !sub(5, k), k),
                           (bitPart $p, 1, 2, k, 6)))>;
  def NAME#store#"SP" : Compressed<Store, (outs), (ins stored:$v, onStack:$p),
      "c."#!tolower(store)#"sp\t$v, $p", !or(opcode, 0x8002),
      (encode (bitField $v, 2, 5), (bitPart $p, 1, !add(7, k), !sub(6, k), k),
              (bitPart $p, 1, 7, k, 6))>;
}
defm C_ : Transfer<"?W", 0x4000, 2, GPRC, NotZero, AnyGPR>;
// The two widths give one opcode different meanings.
let Predicates = [HasC, IsRV64] in
defm C_ : Transfer<"?D", 0x6000, 3, GPRC, NotZero, AnyGPR>;
let Predicates = [HasC, Has32Bit] in
defm C_ : Transfer<"F?W", 0x6000, 2, FPRC, FPR32, FPR32>;
defm C_ : Transfer<"F?D", 0x2000, 3, FPRC, FPR64, FPR64>;

// Control. A branch that turns out not to reach goes back to its wide form.

let RelaxedForm = "J" in
def C_J : Compressed<J, (outs), (ins block:$to), "c.j\t$to", 0xA001,
    (encode (bitSlice $to, 12, 1, 11), (bitSlice $to, 11, 1, 4), (bitSlice $to, 9, 2, 8),
            (bitSlice $to, 8, 1, 10), (bitSlice $to, 7, 1, 6), (bitSlice $to, 6, 1, 7),
            (bitSlice $to, 3, 3, 1), (bitSlice $to, 2, 1, 5))>,
    SignedReach<12, 2>;
defvar AgainstZero = (encode (bitField $rs1, 7, 3), (bitField $cc, 13, 1));
let RelaxedForm = "BCC" in
def C_BCCZ : Compressed<BCC, (outs), (ins block:$to, GPRC:$rs1, IsZero:$rs2, equality:$cc),
    "c.b${cc}z\t$rs1, $to", 0xC001,
    !con(AgainstZero, (encode (bitSlice $to, 12, 1, 8), (bitSlice $to, 10, 2, 3),
                              (bitSlice $to, 5, 2, 6), (bitSlice $to, 3, 2, 1),
                              (bitSlice $to, 2, 1, 5)))>,
    SignedReach<9, 2>;

defvar ThroughRegister = (encode (bitField $to, 7, 5));
def C_JR : Compressed<JR, (outs), (ins GPR:$to), "c.jr\t$to", 0x8002, ThroughRegister>;
def C_TAILR : Compressed<TAILR, (outs), (ins GPR:$to, variable_ops), "c.jr\t$to", 0x8002,
    ThroughRegister>;
def C_CALLR : Compressed<CALLR, (outs), (ins GPR:$to, variable_ops), "c.jalr\t$to", 0x9002,
    ThroughRegister>;
def C_RET : Compressed<RET, (outs), (ins variable_ops), "c.jr\tra", 0x8082>;

let Constraints = "$f = $rd" in {
  defvar move = !con((encode (word 2, 0x8002)), FullRd, (encode (bitField $t, 2, 5)));
  def C_SELECTZ : Compressed<SELECT, (outs GPR:$rd),
      (ins GPR:$f, GPR:$t, GPRC:$rs1, IsZero:$rs2, equality:$cc),
      "c.b${cc:printInverse}z\t$rs1, 1f\n\tc.mv\t$rd, $t\n1:", 0xE011, !con(AgainstZero, move)>;
  def C_SELECT : RVInst<(outs GPR:$rd), (ins GPR:$f, GPR:$t, AnyGPR:$rs1, AnyGPR:$rs2, ccode:$cc),
      SkipUnless<2>.Asm#"c.mv\t$rd, $t\n1:", !con(SkipUnless<2>.E, move)>,
      Narrowing<SELECT>, Requires<[HasC]>;
}
