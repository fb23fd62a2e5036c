// Operands, encoding steps and the classes that instructions are made from.

// The conditions, as the instructions number them.
defvar CondEQ = 0;
defvar CondNE = 1;
defvar CondHS = 2;
defvar CondLO = 3;
defvar CondMI = 4;
defvar CondPL = 5;
defvar CondVS = 6;
defvar CondHI = 8;
defvar CondLT = 11;
defvar CondGT = 12;
defvar CondAL = 14;

// Operands.

def ccode : RangedImmediate<0, 13> { let PrintMethod = "printCondition"; }
/// Anything but "always" puts the instruction in an IT block.
def pred : PredicateOperand<i32, (ops i32imm), (ops CondAL)> {
  let PrintMethod = "printCondition";
}
class FlagsOperand<dag default> : OptionalDefOperand<i32, (ops FixedRegister<GPR, CPSR>), default> {
  let PrintMethod = "printSetsFlags";
}
/// The S bit of a 32-bit instruction.
def sbit : FlagsOperand<(ops zero_reg)>;
/// A 16-bit instruction has no such bit.
def sOutsideIT : FlagsOperand<(ops CPSR)> { let IsSetUnlessPredicated = true; }

/// A byte that is shifted anywhere, or repeated; see encodeModifiedImmediate.
def modimm : Operand<i32> { let PrintMethod = "printModifiedImmediate"; }
def amount : RangedImmediate<1, 31>;
/// A register, and four times the amount of its shift plus a ShiftKind.
def shifted : Operand<i32> {
  let MIOperandInfo = (ops GPR, RangedImmediate<4, 127>);
  let PrintMethod = "printShifted";
}
def brtarget : BranchTarget;
def symbol : Operand<i32> { let PrintMethod = "printSymbol"; }

class OffsetAddress<DAGOperand base, int low, int high, int multiple = 1>
    : MemoryOperand<(ops base, RangedImmediate<low, high, multiple>), 0>;
/// A base, an index, and the index's left shift.
def indexMem : MemoryOperand<(ops GPR, GPR, RangedImmediate<0, 3>), 0> {
  let PrintMethod = "printIndexedAddress";
}
def offsetMem : OffsetAddress<GPR, -255, 4095>;
def wordsMem  : OffsetAddress<GPR, -1020, 1020, 4>;
def anyMem    : MemoryOperand<(ops GPR, i32imm), 0>;

// Constants, and what instructions make of them.

def negated  : ImmXForm<(SignExtend (Minus 0, Imm), 32)>;
def inverted : ImmXForm<(BitNot Imm)>;
def modImm    : ImmLeaf<i32, [{ return isModifiedImmediate(Imm); }]>;
def modImmNeg : ImmLeaf<i32, [{ return isModifiedImmediate(-Imm); }], negated>;
def modImmNot : ImmLeaf<i32, [{ return isModifiedImmediate(~Imm); }], inverted>;
def uimm12    : ImmWhere<i32, (IsUInt Imm, 12)>;
def uimm12Neg : ImmWhere<i32, (InRange Imm, -4095, -1), negated>;
def shiftImm  : ImmWhere<i32, (InRange Imm, 1, 31)>;

def shiftedReg : ComplexPattern<i32, 2, "selectShifted">;

// Encoding steps, as Thumb2Encoder.cpp defines them. The first two start an
// instruction, spelled as in the manual, and the others fill in its fields.

def op16 : EncodingStep<"start16">;
def op32 : EncodingStep<"start32">;
/// (reg position, register or the base of an address)
def reg : EncodingStep<"reg">;
/// (anyReg register): bits 0 to 2, and bit 7.
def anyReg : EncodingStep<"anyRegister">;
/// (vreg position, position of the fifth bit, VFP register)
def vreg : EncodingStep<"floatRegister">;
/// (number position, log2 of the unit, immediate)
def number : EncodingStep<"number">;
/// The same for the offset of an address.
def offset : EncodingStep<"offset">;
/// (index position, address)
def index : EncodingStep<"indexRegister">;
// Each of these takes one operand, whose bits are scattered.
def sFlag      : EncodingStep<"setsFlags">;
def modified   : EncodingStep<"modifiedImmediate">;
def imm16      : EncodingStep<"immediate16">;
def imm5       : EncodingStep<"immediate5">;
def shiftedRm  : EncodingStep<"shiftedRegister">;
def byteOffset : EncodingStep<"byteOffset">;
def wordOffset : EncodingStep<"wordOffset">;
def indexShift : EncodingStep<"indexShift">;
def stride     : EncodingStep<"stride">;
/// (bitRange whether the last bit is wanted rather than the width less one, field)
def bitRange : EncodingStep<"bitField">;

class ThumbInst<int size, dag defs, dag uses, string asm, dag encoding,
                list<dag> pattern = []> : Instruction {
  let Size = size;
  let OutOperandList = defs;
  let InOperandList = uses;
  let AsmString = asm;
  let Encoding = encoding;
  let Pattern = pattern;
}

/// One that an IT block may hold. `name` is the mnemonic, with any qualifier
/// after a dot; the suffixes go between the two.
class Predicable<int size, dag defs, dag uses, string name, string operands, dag encoding,
                 string suffixes = "${p}", dag more = (ins)>
    : ThumbInst<size, defs, !con(uses, (ins pred:$p), more),
                !if(!ge(!find(name, "."), 0),
                    !substr(name, 0, !find(name, "."))#suffixes#!substr(name, !find(name, ".")),
                    name#suffixes)#"\t"#operands,
                encoding>;

class Wide<dag defs, dag uses, string name, string operands, int opcode, dag fields,
           string suffixes = "${p}">
    : Predicable<4, defs, uses, name, operands, !con((encode (op32 opcode)), fields), suffixes>;
/// The same, with an S bit.
class WideS<dag defs, dag uses, string name, string operands, int opcode, dag fields>
    : Predicable<4, defs, uses, name, operands,
                 !con((encode (op32 opcode), (sFlag $s)), fields), "${s}${p}", (ins sbit:$s)>;

class Narrow<dag defs, dag uses, string name, string operands, int opcode, dag fields>
    : Predicable<2, defs, uses, name, operands, !con((encode (op16 opcode)), fields)>;
/// The same, if it sets the flags outside an IT block.
class NarrowS<dag defs, dag uses, string name, string operands, int opcode, dag fields>
    : Predicable<2, defs, uses, name, operands, !con((encode (op16 opcode)), fields),
                 "${s}${p}", (ins sOutsideIT:$s)>;

/// It becomes real instructions once its registers are known.
class Pseudo<dag defs, dag uses> : ThumbInst<0, defs, uses, "", (encode)> {
  let isPseudo = true;
}

class Named<string name> {
  Instruction I = !cast<Instruction>(name);
}

// Fields that wait for an address, with the numbers of R_ARM_*. Only a symbol tells
// the linker whether a function is Thumb or ARM.
def : DataRelocations {
  let AbsoluteRelocations = [8, 5, 2, 0];
  let RelativeRelocations = [0, 0, 3, 0];
  let SymbolRelocations = [8, 5];
}
def FixupUnwindOffset : FixupKind<42>;
let NeedsSymbol = true in {
  def FixupCall : FixupKind<10, "Callee">;
  def FixupJump : FixupKind<30, "Callee">;
  def FixupLowerHalf : FixupKind<47>;
  def FixupUpperHalf : FixupKind<48>;
  def FixupExceptionType : FixupKind<41>;
  def FixupGOT : FixupKind<96, "AddressCell">;
  def FixupGeneralDynamic : FixupKind<104, "ThreadLocalCells">;
  def FixupInitialExec : FixupKind<107>;
  def FixupLocalExec : FixupKind<108>;
  def FixupThreadLocalOffset : FixupKind<106>;
}
