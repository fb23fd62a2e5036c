// Loads, stores and the addresses of symbols.

class OffsetAddress<int least, int most, int step = 1>
    : MemoryOperand<(ops GPR64, RangedImmediate<least, most, step>), 0> {
  let PrintMethod = "printBaseAndOffset";
}
/// A base, an index, and the kind of extension times 16, plus 8 and the amount if
/// the index is shifted.
def indexedMem : MemoryOperand<(ops GPR64, GPR32, RangedImmediate<0, 127>), 0> {
  let PrintMethod = "printIndexed";
}

// The complex patterns for an access of 2^log2 bytes.
class OffsetMode<int log2> : ComplexPattern<iPTR, 2, "selectOffset<"#log2#">"> {
  let AlwaysMatches = true;
}
class IndexMode<int log2> : ComplexPattern<iPTR, 3, "selectIndexed<"#log2#">", [], 4>;
class SymbolMode<int log2> : ComplexPattern<iPTR, 2, "selectAlignedSymbol<"#log2#">", [], 5>;

class MemoryReach<int log2> : Reach<0, !shl(4095, log2), !shl(1, log2)>;

// AArch64Peephole.cpp expects the form that then steps its base right after the plain one.

/// Every form of one access. `opc` and `isFloat` are the fields of the manual.
multiclass Access<string mnemonic, int log2, bit isFloat, int opc, RegisterClass rc, bit loads> {
  defvar opcode = !or(0x38000000, !shl(!and(log2, 3), 30), !shl(isFloat, 26), !shl(opc, 22));
  defvar defs = !if(loads, (outs rc:$d), (outs));
  defvar value = !if(loads, (ins), (ins rc:$d));
  let mayLoad = loads, mayStore = !not(loads) in {
    def NAME : A64<defs, !con(value, (ins OffsetAddress<-256, !shl(4095, log2)>:$n)),
        mnemonic#"\t$d, $n", opcode, [], (encode (byteOffset $n, log2))>, MemoryReach<log2>;
    // The register that is stored must not be the one that is updated.
    let Constraints = "$n = $next"#!if(!or(loads, isFloat), "", ", @earlyclobber $next") in
    foreach isPre = [0, 1] in
      def NAME#!if(isPre, "_pre", "_post") : A64<!con(defs, (outs GPR64:$next)),
          !con(value, (ins GPR64:$n, RangedImmediate<-256, 255>:$step)),
          mnemonic#Pick<["\t$d, [$n], #$step", "\t$d, [$n, #$step]!"], isPre>.S,
          !or(opcode, PickInt<[0x400, 0xC00], isPre>.N), [], (encode (bitField $step, 12, 9))>;
    def _index : A64<defs, !con(value, (ins indexedMem:$n)),
        mnemonic#"\t$d, $n", !or(opcode, 0x200800), [],
        (encode (indexing $n, log2), (bitPart $n, 1, 16, 5, 0))>;
    def _low : A64<defs, !con(value, (ins GPR64:$n, symbolic:$sym)),
        mnemonic#"\t$d, [$n, :lo12:$sym]", !or(opcode, 0x1000000), [],
        (encode (relocate $sym, FixupAccess[log2]))>;
  }
}
defm LDRB   : Access<"ldrb", 0, false, 1, GPR32, true>;
defm LDRH   : Access<"ldrh", 1, false, 1, GPR32, true>;
defm LDRW   : Access<"ldr", 2, false, 1, GPR32, true>;
defm LDRX   : Access<"ldr", 3, false, 1, GPR64, true>;
defm LDRSBW : Access<"ldrsb", 0, false, 3, GPR32, true>;
defm LDRSHW : Access<"ldrsh", 1, false, 3, GPR32, true>;
defm LDRSBX : Access<"ldrsb", 0, false, 2, GPR64, true>;
defm LDRSHX : Access<"ldrsh", 1, false, 2, GPR64, true>;
defm LDRSW  : Access<"ldrsw", 2, false, 2, GPR64, true>;
defm LDRVB  : Access<"ldr", 0, true, 1, FPR8, true>;
defm LDRVH  : Access<"ldr", 1, true, 1, FPR16, true>;
defm LDRS   : Access<"ldr", 2, true, 1, FPR32, true>;
defm LDRD   : Access<"ldr", 3, true, 1, FPR64, true>;
defm LDRQ   : Access<"ldr", 4, true, 3, FPR128, true>;
defm STRB   : Access<"strb", 0, false, 0, GPR32, false>;
defm STRH   : Access<"strh", 1, false, 0, GPR32, false>;
defm STRW   : Access<"str", 2, false, 0, GPR32, false>;
defm STRX   : Access<"str", 3, false, 0, GPR64, false>;
defm STRVB  : Access<"str", 0, true, 0, FPR8, false>;
defm STRVH  : Access<"str", 1, true, 0, FPR16, false>;
defm STRS   : Access<"str", 2, true, 0, FPR32, false>;
defm STRD   : Access<"str", 3, true, 0, FPR64, false>;
defm STRQ   : Access<"str", 4, true, 2, FPR128, false>;

/// AArch64Peephole.cpp makes these from two single accesses.
multiclass Pair<string mnemonic, int log2, bit isFloat, int opc, RegisterClass rc, bit loads> {
  defvar opcode = !or(0x28000000, !shl(opc, 30), !shl(isFloat, 26), !shl(loads, 22));
  defvar defs = !if(loads, (outs rc:$d, rc:$a), (outs));
  defvar values = !if(loads, (ins), (ins rc:$d, rc:$a));
  defvar size = !shl(1, log2);
  defvar address = OffsetAddress<!mul(-64, size), !mul(63, size), size>;
  let mayLoad = loads, mayStore = !not(loads) in {
    def NAME : A64<defs, !con(values, (ins address:$n)), mnemonic#"\t$d, $a, $n",
                   !or(opcode, 0x1000000), [], (encode (bitPart $n, 1, 15, 7, log2))>;
    // A prologue's saves move the stack pointer first.
    let Constraints = "$n = $next, @earlyclobber $next" in
    foreach isPre = !if(!and(!eq(log2, 3), !not(loads)), [0, 1], [0]) in
      def NAME#!if(isPre, "_pre", "_post") : A64<!con(defs, (outs GPR64:$next)),
          !con(values, (ins GPR64:$n, RangedImmediate<!mul(-64, size), !mul(63, size), size>:$step)),
          mnemonic#"\t$d, $a, "#!if(isPre, "[$n, #$step]!", "[$n], #$step"),
          !or(opcode, !if(isPre, 0x1800000, 0x800000)), [], (encode (bitSlice $step, 15, 7, log2))>;
  }
}
foreach loads = [0, 1] in {
  defvar name = Pick<["STP", "LDP"], loads>.S;
  defm name#"W" : Pair<!tolower(name), 2, false, 0, GPR32, loads>;
  defm name#"X" : Pair<!tolower(name), 3, false, 2, GPR64, loads>;
  defm name#"S" : Pair<!tolower(name), 2, true, 0, FPR32, loads>;
  defm name#"D" : Pair<!tolower(name), 3, true, 1, FPR64, loads>;
  defm name#"Q" : Pair<!tolower(name), 4, true, 2, FPR128, loads>;
}
defm LDPSW : Pair<"ldpsw", 2, false, 1, GPR64, true>;

// Addresses. The global offset table and the constant pool do not change.

class TwoParts<string asm, FixupKind high, int opcode, FixupKind low>
    : Sequence<(outs GPR64:$d), (ins symbolic:$sym), asm, 2,
               !con(Relocated<0x90000000, high, "d">.E, Relocated<opcode, low, "d", "d">.E)>;
let isReMaterializable = true in {
  let isAsCheapAsAMove = true in
  def ADRP : Sequence<(outs GPR64:$d), (ins symbolic:$sym), "adrp\t$d, $sym", 1,
                      Relocated<0x90000000, FixupPage, "d">.E>;
  def ADDRESS : TwoParts<"adrp\t$d, $sym\n\tadd\t$d, $d, :lo12:$sym",
                         FixupPage, 0x91000000, FixupInPage>;
  def GOT_ENTRY : TwoParts<"adrp\t$d, :got:$sym\n\tldr\t$d, [$d, :got_lo12:$sym]",
                           FixupGOTPage, 0xF9400000, FixupGOTInPage>;
  def FAR_ADDRESS : Sequence<(outs GPR64:$d), (ins symbolic:$sym),
      "movz\t$d, #:abs_g0_nc:$sym\n\tmovk\t$d, #:abs_g1_nc:$sym\n\t"
      "movk\t$d, #:abs_g2_nc:$sym\n\tmovk\t$d, #:abs_g3:$sym", 4,
      !con(Relocated<0xD2800000, FixupQuarter0, "d">.E, Relocated<0xF2A00000, FixupQuarter1, "d">.E,
           Relocated<0xF2C00000, FixupQuarter2, "d">.E, Relocated<0xF2E00000, FixupQuarter3, "d">.E)>;
}
// GNU as gives a wrong entry of the table for a local symbol. The ABI has no large model
// for code that is position independent, so that stays within the 4 GiB that ADRP reaches.
class OwnFarSymbol<string isPIC> : ComplexPattern<iPTR, 2, "selectOwnFarSymbol<"#isPIC#">", [globaladdr], 5>;
def : Pat<(i64 OwnFarSymbol<"false">:$sym), (FAR_ADDRESS $sym)>;
def : Pat<(i64 OwnFarSymbol<"true">:$sym), (ADDRESS $sym)>;
def : Pat<(i64 nearSymbol:$sym), (ADDRESS $sym)>;
def : Pat<(i64 wholeSymbol:$sym), (GOT_ENTRY $sym)>;
def : Pat<(i64 globaladdr:$g),
          (ADDXrs (GOT_ENTRY (ops (symbolOf $g, 0), 0)), (ops (CONSTX (symbolOffset $g)), 0))>;

class PoolLoad<RegisterClass rc, int opcode, int log2, ValueType vt, SDNode root>
    : Sequence<(outs rc:$d), (ins symbolic:$sym), "adrp\tx16, $sym\n\tldr\t$d, [x16, :lo12:$sym]", 2,
               !con(Relocated<0x90000010, FixupPage>.E,
                    Relocated<!or(opcode, 0x200), FixupAccess[log2], "d">.E),
               [(set $d, Pooled<vt, [root]>:$sym)]> {
  let isReMaterializable = true;
}
def POOLS : PoolLoad<FPR32, 0xBD400000, 2, f32, fpimm>;
def POOLD : PoolLoad<FPR64, 0xFD400000, 3, f64, fpimm>;
def POOLQ : PoolLoad<FPR128, 0x3DC00000, 4, AnyFull, build_vector>;
def : Pat<(AnyHalf Pooled<AnyHalf, [build_vector]>:$sym), (POOLD $sym)>;

// Patterns.

def InD : TypeChoice<[f64, AnyHalf]>;

/// `op` stands for the whole shape, with the address as its one operand.
multiclass FoldedLoads<ValueType vt, SDPatternOperator op, string name, int log2> {
  def : Pat<(vt (op OffsetMode<log2>:$p)), (Named<name>.I $p)>;
  def : Pat<(vt (op IndexMode<log2>:$p)), (Named<name#"_index">.I $p)>;
}
multiclass Loads<ValueType vt, SDPatternOperator op, string name, int log2>
    : FoldedLoads<vt, op, name, log2> {
  def : Pat<(vt (op SymbolMode<log2>:$p)), (Named<name#"_low">.I (ADRP $p), $p)>;
}
multiclass Stores<dag value, SDPatternOperator op, string name, int log2> {
  def : Pat<(op value, OffsetMode<log2>:$p), (Named<name>.I $v, $p)>;
  def : Pat<(op value, IndexMode<log2>:$p), (Named<name#"_index">.I $v, $p)>;
  def : Pat<(op value, SymbolMode<log2>:$p), (Named<name#"_low">.I $v, (ADRP $p), $p)>;
}

class Unsigned<string vt> : PatFrags<(ops node:$p),
    [(!cast<PatFrag>("zextload"#vt) node:$p), (!cast<PatFrag>("extload"#vt) node:$p)]>;
class Signed<string vt> : PatFrags<(ops node:$p), [(!cast<PatFrag>("sextload"#vt) node:$p),
    (!cast<PatFrag>("sext_inreg"#vt) (!cast<PatFrag>("extload"#vt) node:$p))]>;
defm : Loads<AnyWidth, Unsigned<"i8">, "LDRB", 0>;
defm : Loads<AnyWidth, Unsigned<"i16">, "LDRH", 1>;
defm : Loads<i64, Unsigned<"i32">, "LDRW", 2>;
defm : Loads<i32, Signed<"i8">, "LDRSBW", 0>;
defm : Loads<i32, Signed<"i16">, "LDRSHW", 1>;
defm : Loads<i64, Signed<"i8">, "LDRSBX", 0>;
defm : Loads<i64, Signed<"i16">, "LDRSHX", 1>;
defm : Loads<i64, Signed<"i32">, "LDRSW", 2>;
defm : Loads<i32, load, "LDRW", 2>;
defm : Loads<i64, load, "LDRX", 3>;
defm : Loads<f32, load, "LDRS", 2>;
defm : Loads<InD, load, "LDRD", 3>;
defm : Loads<AnyFull, load, "LDRQ", 4>;
defm : Stores<(AnyWidth orZero:$v), truncstorei8, "STRB", 0>;
defm : Stores<(AnyWidth orZero:$v), truncstorei16, "STRH", 1>;
defm : Stores<(i64 orZero:$v), truncstorei32, "STRW", 2>;
defm : Stores<(i32 orZero:$v), store, "STRW", 2>;
defm : Stores<(i64 orZero:$v), store, "STRX", 3>;
defm : Stores<(f32 node:$v), store, "STRS", 2>;
defm : Stores<(InD node:$v), store, "STRD", 3>;
defm : Stores<(AnyFull node:$v), store, "STRQ", 4>;

def fpZero : PatLeaf<(fpimm)> { let Condition = (Equal Payload, 0); }
def : Pat<(store (f32 fpZero), OffsetMode<2>:$p), (STRW ZR, $p)>;
def : Pat<(store (f64 fpZero), OffsetMode<3>:$p), (STRX ZR, $p)>;
def : Pat<(store (AnyHalf allZeros), OffsetMode<3>:$p), (STRX ZR, $p)>;

def : Legal<[load, store], [AnyWidth, f32, f64, TypeChoice<Vectors>]>;
def : Legal<[extload, sextload, zextload, truncstore], [AnyWidth], [i8, i16, i32]>;

// Accesses that also step their base.

class Stepping<dag operands, dag access, ValueType inMemory, bit isPre, bit isSigned>
    : PatFrag<operands, access, "return isStepping(N, "#isPre#", "#isSigned#");"> {
  let MemoryVT = inMemory;
}
multiclass SteppingLoads<ValueType vt, ValueType inMemory, string name, bit isSigned = false> {
  foreach isPre = [0, 1] in
    def : Pat<(vt (Stepping<(ops node:$p, node:$n), (indexed_load node:$p, node:$n), inMemory,
                            isPre, isSigned> $p, imm:$n)),
              (Named<name#Pick<["_post", "_pre"], isPre>.S>.I $p, $n)>;
}
multiclass SteppingAccesses<dag value, ValueType vt, ValueType inMemory, string size>
    : SteppingLoads<vt, inMemory, "LDR"#size> {
  foreach isPre = [0, 1] in
    def : Pat<(Stepping<(ops node:$v, node:$p, node:$n), (indexed_store node:$v, node:$p, node:$n),
                        inMemory, isPre, false> (vt value), $p, imm:$n),
              (Named<"STR"#size#Pick<["_post", "_pre"], isPre>.S>.I $v, $p, $n)>;
  def : Custom<[indexed_load, indexed_store], [vt], [inMemory]>;
}
defm : SteppingAccesses<(node orZero:$v), AnyWidth, i8, "B">;
defm : SteppingAccesses<(node orZero:$v), AnyWidth, i16, "H">;
defm : SteppingAccesses<(node orZero:$v), AnyWidth, i32, "W">;
defm : SteppingAccesses<(node orZero:$v), i64, i64, "X">;
defm : SteppingAccesses<(node node:$v), f32, f32, "S">;
defm : SteppingAccesses<(node node:$v), InD, InD, "D">;
defm : SteppingAccesses<(node node:$v), AnyFull, AnyFull, "Q">;
defm : SteppingLoads<i32, i8, "LDRSBW", true>;
defm : SteppingLoads<i32, i16, "LDRSHW", true>;
defm : SteppingLoads<i64, i8, "LDRSBX", true>;
defm : SteppingLoads<i64, i16, "LDRSHX", true>;
defm : SteppingLoads<i64, i32, "LDRSW", true>;

def PRFM : A64<(outs), (ins i32imm:$kind, GPR64:$n), "prfm\t#$kind, [$n]", 0xF9800000, [],
               (encode (bitField $kind, 0, 5))>;
/// Locality 3 is the nearest cache, and 0 asks it not to keep the line.
def prefetchKind : ImmXForm<(BitOr (ShiftLeft (BitAnd Payload, 4), 2),
    (If (BitAnd Payload, 3), (Times (Minus 3, (BitAnd Payload, 3)), 2), 1))>;
def : Pat<(prefetch:$n $p), (PRFM (prefetchKind $n), $p)>;
def : Legal<[prefetch], [OtherVT]>;

// Thread-locals. The operand of each node is the variable's symbol. The last two
// give its distance from the thread pointer.

def tlsLocalExec : TargetNode<"TLS_LOCAL_EXEC", SDTPtrUnaryOp>;
def tlsInitialExec : TargetNode<"TLS_INITIAL_EXEC", SDTPtrUnaryOp>;
def tlsDescriptor : TargetNode<"TLS_DESCRIPTOR", SDTPtrUnaryOp>;

def THREAD_POINTER : A64<(outs GPR64:$d), (ins), "mrs\t$d, tpidr_el0", 0xD53BD040>;
def ADD_TPREL : Sequence<(outs GPR64:$d), (ins GPR64:$n, symbolic:$sym),
    "add\t$d, $n, :tprel_hi12:$sym\n\tadd\t$d, $d, :tprel_lo12_nc:$sym", 2,
    !con(Relocated<0x91400000, FixupLocalExecHigh, "d", "n">.E,
         Relocated<0x91000000, FixupLocalExecLow, "d", "d">.E)>;
def GOT_TPREL : TwoParts<"adrp\t$d, :gottprel:$sym\n\tldr\t$d, [$d, :gottprel_lo12:$sym]",
                         FixupInitialExecPage, 0xF9400000, FixupInitialExecInPage>;
/// The linker may rewrite exactly these words. The resolver keeps other registers.
let isCall = true, Defs = [X0, X1, X30, NZCV] in
def TLSDESC_CALL : Sequence<(outs InX0:$d), (ins symbolic:$sym),
    "adrp\tx0, :tlsdesc:$sym\n\tldr\tx1, [x0, :tlsdesc_lo12:$sym]\n\t"
    "add\tx0, x0, :tlsdesc_lo12:$sym\n\t.tlsdesccall\t$sym\n\tblr\tx1", 4,
    !con(Relocated<0x90000000, FixupDescriptorPage>.E, Relocated<0xF9400001, FixupDescriptorLoad>.E,
         Relocated<0x91000000, FixupDescriptorInPage>.E, Relocated<0xD63F0020, FixupDescriptorCall>.E)>;

def : Pat<(tlsLocalExec wholeSymbol:$sym), (ADD_TPREL (THREAD_POINTER), $sym)>;
def : Pat<(tlsInitialExec wholeSymbol:$sym), (ADDXrs (GOT_TPREL $sym), (ops (THREAD_POINTER), 0))>;
def : Pat<(tlsDescriptor wholeSymbol:$sym), (ADDXrs (TLSDESC_CALL $sym), (ops (THREAD_POINTER), 0))>;
def : Custom<[tls_address], [i64]>;
