// Operands, and the words that instructions are made of.

/// The bit that makes an integer instruction work on 64 bits.
class Width<int width, string letter> {
  int Bits = width;
  string Letter = letter;
  int SF = !shl(!eq(width, 64), 31);
  /// Bit-field instructions say it twice.
  int SFN = !or(SF, !shl(!eq(width, 64), 22));
  ValueType VT = !cast<ValueType>("i"#width);
  RegisterClass RC = !cast<RegisterClass>("GPR"#width);
}
def W : Width<32, "W">;
def X : Width<64, "X">;
def AnyWidth : TypeChoice<[i32, i64]>;

/// One word. The operands named in `d`, `n` and `m` fill the register fields.
class Word<int opcode, string d = "", string n = "", string m = "", string a = ""> {
  defvar names = [d, n, m, a];
  dag E = !foldl((encode (word 4, opcode)), !filter(i, !range(4), !ne(names[i], "")), all, i,
                 !con(all, (encode !dag(bitField, [?, [0, 5, 16, 10][i], 5], [names[i], ?, ?]))));
}

class Sequence<dag defs, dag uses, string asm, int words, dag encoding, list<dag> pattern = []>
    : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let AsmString = asm;
  let Encoding = encoding;
  let Pattern = pattern;
  let Size = !mul(4, words);
}

/// `name` if an operand is called so, or else nothing.
class IfNamed<dag defs, dag uses, string name> {
  defvar all = !con(!setdagop(defs, ins), uses);
  string Name = !if(!empty(!filter(i, !range(!size(all)), !eq(!getdagname(all, i), name))), "", name);
}

/// An instruction of one word. Its operands $d, $n, $m and $a are encoded as the
/// registers of those names in the manual, and any others by the steps in `rest`.
class A64<dag defs, dag uses, string asm, int opcode, list<dag> pattern = [], dag rest = (encode)>
    : Sequence<defs, uses, asm, 1,
               !con(Word<opcode, IfNamed<defs, uses, "d">.Name, IfNamed<defs, uses, "n">.Name,
                         IfNamed<defs, uses, "m">.Name, IfNamed<defs, uses, "a">.Name>.E, rest),
               pattern>;

class Unary<string mnemonic, int opcode, RegisterClass to, RegisterClass from, list<dag> pattern = []>
    : A64<(outs to:$d), (ins from:$n), mnemonic#"\t$d, $n", opcode, pattern>;
class Binary<string mnemonic, int opcode, RegisterClass rc, list<dag> pattern = []>
    : A64<(outs rc:$d), (ins rc:$n, rc:$m), mnemonic#"\t$d, $n, $m", opcode, pattern>;

// Where a type is expected, TableGen takes no subscript on a list.
class PickInt<list<int> all, int i> {
  int N = all[i];
}
class Pick<list<string> all, int i> {
  string S = all[i];
}
class Named<string name> {
  Instruction I = !cast<Instruction>(name);
}

// Encoding steps, as AArch64Emitter.cpp defines them.

/// Twelve bits, maybe shifted left by twelve. A negative number turns an addition
/// into a subtraction.
def arithImm : EncodingStep<"arithmeticImmediate">;
/// (logicImm $value, width)
def logicImm : EncodingStep<"logicalImmediate">;
/// (fieldToBottom $field, width of the register) and likewise fieldFromBottom, for
/// an operand of a register, a position and a width.
def fieldToBottom : EncodingStep<"fieldToBottom">;
def fieldFromBottom : EncodingStep<"fieldFromBottom">;
/// (byteOffset $address, log2 of the size): scaled if it can be, or else unscaled.
def byteOffset : EncodingStep<"offset">;
/// (indexing $address, log2 of the size): how the index is extended and shifted.
def indexing : EncodingStep<"indexing">;

/// A condition, as the instructions number it. Its low bit negates it.
def ccode : RangedImmediate<0, 13> { let PrintMethod = "printCondition"; }
defvar CondEQ = 0;
defvar CondNE = 1;
defvar CondHS = 2;
defvar CondLO = 3;
defvar CondVS = 6;
defvar CondHI = 8;
defvar CondGE = 10;
defvar CondGT = 12;

let AlwaysMatches = true in {
  /// The constant 0 is the zero register.
  def orZero : ComplexPattern<iAny, 1, "selectOrZero", [], 0>;
  def count5 : ComplexPattern<iAny, 1, "selectShiftCount<5>", [], 0>;
  def count6 : ComplexPattern<iAny, 1, "selectShiftCount<6>", [], 0>;
}

// The low 12 bits of an address are its place in its page. An access scales them by its size.
def FixupPage : FixupKind<275>;
def FixupInPage : FixupKind<277>;
def FixupAccess8 : FixupKind<278>;
def FixupAccess16 : FixupKind<284>;
def FixupAccess32 : FixupKind<285>;
def FixupAccess64 : FixupKind<286>;
def FixupAccess128 : FixupKind<299>;
/// By log2 of the size.
defvar FixupAccess = [FixupAccess8, FixupAccess16, FixupAccess32, FixupAccess64, FixupAccess128];
def FixupQuarter0 : FixupKind<264>;
def FixupQuarter1 : FixupKind<266>;
def FixupQuarter2 : FixupKind<268>;
def FixupQuarter3 : FixupKind<269>;
def FixupJump : FixupKind<282, "Callee">;
def FixupCall : FixupKind<283, "Callee">;
def FixupGOTPage : FixupKind<311, "AddressCell"> { let NeedsSymbol = true; }
def FixupGOTInPage : FixupKind<312, "AddressCell"> { let NeedsSymbol = true; }
def FixupInitialExecPage : FixupKind<541>;
def FixupInitialExecInPage : FixupKind<542>;
def FixupLocalExecHigh : FixupKind<549>;
def FixupLocalExecLow : FixupKind<551>;
def FixupDescriptorPage : FixupKind<562, "ThreadLocalCells">;
def FixupDescriptorLoad : FixupKind<563, "ThreadLocalCells">;
def FixupDescriptorInPage : FixupKind<564, "ThreadLocalCells">;
def FixupDescriptorCall : FixupKind<569>;

/// A word that the linker finishes with the address of $sym.
class Relocated<int opcode, FixupKind kind, string d = "", string n = ""> {
  dag E = !con(Word<opcode, d, n>.E, (encode (relocate $sym, kind)));
}
