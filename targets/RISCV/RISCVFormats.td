// Operands, and the words that instructions are made of.

def FixupCall : FixupKind<19, "Callee">;
def FixupGOTHigh : FixupKind<20, "AddressCell"> { let NeedsSymbol = true; }
def FixupInitialExecHigh : FixupKind<21>;
def FixupGeneralDynamicHigh : FixupKind<22, "ThreadLocalCells">;
def FixupHigh : FixupKind<23>;
def FixupLow : FixupKind<24> { let NeedsSymbol = true; }
def FixupLowOfStore : FixupKind<25> { let NeedsSymbol = true; }
def FixupAbsoluteHigh : FixupKind<26>;
def FixupAbsoluteLow : FixupKind<27>;
def FixupAbsoluteLowOfStore : FixupKind<28>;
def FixupLocalExecHigh : FixupKind<29>;
def FixupLocalExecLow : FixupKind<30>;
def FixupLocalExecAdd : FixupKind<32>;

// Major opcodes.
defvar OpLoad = 0x03;
defvar OpLoadFP = 0x07;
defvar OpImm = 0x13;
defvar OpAUIPC = 0x17;
defvar OpImm32 = 0x1B;
defvar OpStore = 0x23;
defvar OpStoreFP = 0x27;
defvar OpAtomic = 0x2F;
defvar OpReg = 0x33;
defvar OpLUI = 0x37;
defvar OpReg32 = 0x3B;
defvar OpFloat = 0x53;
defvar OpBranch = 0x63;
defvar OpJALR = 0x67;
defvar OpJAL = 0x6F;

def mem : MemoryOperand<(ops GPR, i32imm), 0>;
def addr : BaseAndOffset<-2048, 2047>;
/// The funct3 of a branch. Its low bit negates it.
def ccode : RangedImmediate<0, 7> { let PrintMethod = "printCondition"; }

def XLen : TypeChoice<[i32, i64]>;
def simm12 : ImmWhere<XLen, (IsInt Imm, 12)>;

let AlwaysMatches = true in {
  /// The constant 0 is the zero register.
  def orZero : ComplexPattern<iAny, 1, "selectOrZero", [], 0>;
  /// An operand of which only the low half is read needs no truncation.
  def lowHalf : ComplexPattern<i32, 1, "selectLowHalf", [], 0>;
  def count5 : ComplexPattern<XLen, 1, "selectShiftCount<5>", [], 0>;
  def count6 : ComplexPattern<XLen, 1, "selectShiftCount<6>", [], 0>;
}

// Each class below gives the steps of one word in `E`. A register is the name of
// an operand, or else one of "zero", "ra", "tp", "t0", "t1" and "t6".

class RegisterAt<string name, int at> {
  defvar fixed = !cond(!eq(name, "zero") : 0, !eq(name, "ra") : 1, !eq(name, "tp") : 4,
                       !eq(name, "t0") : 5, !eq(name, "t1") : 6, !eq(name, "t6") : 31,
                       true : -1);
  int Bits = !if(!lt(fixed, 0), 0, !shl(fixed, at));
  dag E = !if(!lt(fixed, 0), (encode !dag(bitField, [?, at, 5], [name, ?, ?])), (encode));
}

class Word<int opcode, int funct3, int high12, string rd, string rs1 = "zero",
           string rs2 = "zero"> {
  defvar fields = [RegisterAt<rd, 7>, RegisterAt<rs1, 15>, RegisterAt<rs2, 20>];
  defvar fixed = !or(opcode, !shl(funct3, 12), !shl(high12, 20));
  dag E = !foldl((encode (word 4, !foldl(fixed, fields, all, f, !or(all, f.Bits)))),
                 fields, all, f, !con(all, f.E));
}
class RType<int opcode, int funct3, int funct7, string rd = "rd", string rs1 = "rs1",
            string rs2 = "rs2">
    : Word<opcode, funct3, !shl(funct7, 5), rd, rs1, rs2>;

/// A branch by a fixed distance of less than 32 bytes, either way.
class ShortBranch<int funct3, string rs1, string rs2, int distance>
    : Word<!or(OpBranch, !shl(!and(distance, 0x1E), 7), !if(!lt(distance, 0), 0x80, 0)),
           funct3, !if(!lt(distance, 0), 0xFE0, 0), "zero", rs1, rs2>;

/// The first half of a reference to $sym. Its second half names this word.
class AUIPC<string rd, FixupKind relocation> {
  dag E = !con(Word<OpAUIPC, 0, 0, rd>.E, (encode (relocate $sym, relocation)));
}
/// The same, with the address itself in place of its distance.
class AbsoluteHigh<string rd> {
  dag E = !con(Word<OpLUI, 0, 0, rd>.E, (encode (relocate $sym, FixupAbsoluteHigh)));
  string Asm = "lui\t"#!if(!eq(rd, "rd"), "$rd", rd)#", %hi($sym)\n\t";
}
defvar AbsoluteLow = (encode (relocate $sym, FixupAbsoluteLow));
defvar LowPart = (encode (relocateToStart FixupLow));
defvar LowPartOfStore = (encode (relocateToStart FixupLowOfStore));

class RVInst<dag defs, dag uses, string asm, dag encoding, list<dag> pattern = []>
    : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let AsmString = asm;
  let Encoding = encoding;
  let Pattern = pattern;
  let Size = !foldl(0, !range(!size(encoding)), bytes, i,
      !add(bytes, !if(!eq(!getdagop(!getdagarg<dag>(encoding, i)), word),
                      !getdagarg<int>(!getdagarg<dag>(encoding, i), 0), 0)));
}

class RR<string mnemonic, int opcode, int funct3, int funct7, bit commutes = false>
    : RVInst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), mnemonic#"\t$rd, $rs1, $rs2",
             RType<opcode, funct3, funct7>.E> {
  let isCommutable = commutes;
}
/// The immediate fills the low `width` bits of the upper twelve. Only all twelve have
/// a sign.
class RI<string mnemonic, int opcode, int funct3, int high12 = 0, int width = 12>
    : RVInst<(outs GPR:$rd),
             (ins GPR:$rs1, !if(!eq(width, 12), RangedImmediate<-2048, 2047>,
                                RangedImmediate<0, !sub(!shl(1, width), 1)>):$imm),
             mnemonic#"\t$rd, $rs1, $imm",
             !con(Word<opcode, funct3, high12, "rd", "rs1">.E,
                  (encode (bitField $imm, 20, width)))>;
class R1<string mnemonic, int opcode, int funct3, int high12,
         RegisterClass to = GPR, RegisterClass from = GPR, string suffix = "">
    : RVInst<(outs to:$rd), (ins from:$rs1), mnemonic#"\t$rd, $rs1"#suffix,
             Word<opcode, funct3, high12, "rd", "rs1">.E>;
