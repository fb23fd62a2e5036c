// Operands, encoding steps and the classes that instructions are made from.

// Operands. An address is (base, index, displacement); see X86.h.

class X86Address<int bytes> : MemoryOperand<(ops GR64, GR64, i32imm), bytes>;
def i8mem   : X86Address<1>;
def i16mem  : X86Address<2>;
def i32mem  : X86Address<4>;
def i64mem  : X86Address<8>;
def i128mem : X86Address<16>;
def i256mem : X86Address<32>;
def anymem  : X86Address<0>;
/// A 32-bit LEA reads only the low halves of its registers.
def lea32mem : MemoryOperand<(ops GR32, GR32, i32imm), 0>;

def brtarget : BranchTarget;
def symbol   : Operand<i64> { let PrintMethod = "printSymbol"; }
def ccode    : Operand<i8> { let PrintMethod = "printCondition"; }
/// A byte that assembly spells as unsigned, such as a shuffle's mask.
def u8imm    : Operand<i8> { let PrintMethod = "printUnsignedByte"; }

def AnyFloatOrVector : TypeChoice<[fAny, vAny]>;

let AlwaysMatches = true in
def addr : ComplexPattern<iPTR, 3, "selectAddress">;
/// A float or vector constant, as its address in the constant pool.
def pooled : ComplexPattern<AnyFloatOrVector, 3, "selectPooledOperand">;

def simm32 : ImmWhere<iAny, (IsInt Imm, 32)>;
def uimm32 : ImmWhere<i64, (IsUInt Imm, 32), ImmXForm<(SignExtend Imm, 32)>>;

/// A float operand that may be read from memory.
def fpmem : PatFrags<(ops node:$p), [(load addr:$p), (node pooled:$p)]>;

// Encoding steps, as X86Encoder.cpp defines them. `opcode` is spelled as in the
// manual, with any mandatory prefix and escape bytes: 0x01, 0x0FAF, 0x660F3800.

defvar NoPrefix = 0;
defvar RexW     = 1;
defvar Size16   = 2;
defvar Lock     = 4;
defvar Size8    = 8; // Only tells the steps below which immediate to write.
defvar VexL     = 16; // The vectors have 256 bits.

/// (bytes prefixes, opcode)
def bytes : EncodingStep<"bytes">;
/// (rawBytes count, value): these bytes as they are, the highest first.
def rawBytes : EncodingStep<"rawBytes">;
/// (modrm prefixes, opcode, register or /digit, register or address)
def modrm : EncodingStep<"modRM">;
/// The same, with a condition to add to the opcode as a fifth argument.
def modrmCond : EncodingStep<"modRMWithCondition">;
/// (bytesCond opcode, condition)
def bytesCond : EncodingStep<"bytesWithCondition">;
/// (plusReg prefixes, opcode, register)
def plusReg : EncodingStep<"plusRegister">;
/// (vex prefixes, opcode, register or /digit, vvvv register or 0, register or address)
def vex : EncodingStep<"vex">;
/// (fourthRegister register): a byte that names it.
def fourthRegister : EncodingStep<"fourthRegister">;
/// (vsib prefixes, opcode, register, vvvv register, base, vector of indices, scale)
def vsib : EncodingStep<"vexWithIndices">;
/// (immediate bytes, operand or number)
def immediate : EncodingStep<"immediate">;
/// These take the shortest form that the immediate and the register allow.
/// (aluImm prefixes, /digit, register or address, immediate), likewise shiftImm
def aluImm   : EncodingStep<"arithmeticImmediate">;
def shiftImm : EncodingStep<"shiftImmediate">;
/// (testImm prefixes, register or address, immediate)
def testImm  : EncodingStep<"testImmediate">;
/// (imulImm prefixes, register, register or address, immediate)
def imulImm  : EncodingStep<"multiplyImmediate">;
/// (branch opcode, bytes of distance, condition or 0)
def branch   : EncodingStep<"branch">;
/// (relative symbol): four bytes, from the end of the instruction to it.
def relative : EncodingStep<"relative">;

class X86Inst<dag defs, dag uses, string asm, dag encoding,
              list<dag> pattern = []> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let AsmString = asm;
  let Encoding = encoding;
  let Pattern = pattern;
}

/// What differs between the four widths of an integer instruction.
class IntWidth<int width, string suffix, int prefixes> {
  int Bits = width;
  string Suffix = suffix;
  int Prefixes = prefixes;
  /// Most opcodes have their low bit set unless the operands are bytes.
  int WideBit = !ne(width, 8);
  ValueType VT = !cast<ValueType>("i"#width);
  RegisterClass RC = !cast<RegisterClass>("GR"#width);
  Operand Mem = !cast<Operand>("i"#width#"mem");
  /// The width of an instruction that has no narrow form, or a slow one.
  int Whole = !if(!eq(width, 64), 64, 32);
}
def W8  : IntWidth<8, "b", Size8>;
def W16 : IntWidth<16, "w", Size16>;
def W32 : IntWidth<32, "l", NoPrefix>;
def W64 : IntWidth<64, "q", RexW>;

/// Arithmetic whose low bits do not depend on the high ones is done at 32 bits.
def Narrow : TypeChoice<[i8, i16]>;
def UpTo32 : TypeChoice<[i8, i16, i32]>;

// Fields that wait for an address, with the numbers of R_X86_64_*.
def : DataRelocations {
  let AbsoluteRelocations = [14, 12, 10, 1];
  let RelativeRelocations = [15, 13, 2, 24];
}
def FixupSigned32 : FixupKind<11>;
def FixupGeneralDynamic : FixupKind<19, "ThreadLocalCells">;
def FixupInitialExec : FixupKind<22>;
def FixupLocalExec : FixupKind<23>;
def FixupThreadLocalOffset : FixupKind<17>;
let NeedsSymbol = true in {
  def FixupCall : FixupKind<4, "Callee">;
  def FixupGOT : FixupKind<9, "AddressCell">;
  // The linker may turn these uses of the table into direct ones.
  def FixupGOTJump : FixupKind<41, "AddressCell">;
  def FixupGOTLoad : FixupKind<42, "AddressCell">;
}
