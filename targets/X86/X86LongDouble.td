// The x87 unit, for long double. Its registers are never allocated: each node is
// an effect on its stack, and X86LongDouble.cpp leaves that empty between
// operations.

/// The node is X86ISD::<name of the instruction>.
multiclass X87Access<string mnemonic, int opcode, int digit, int size,
                     SDNodeProperty access> {
  def Node : TargetNode<NAME, SDTUsePtr, [access, SDNPSideEffect]>;
  def m : X86Inst<(outs), (ins X86Address<size>:$p), mnemonic#"\t$p",
      (encode (modrm NoPrefix, opcode, digit, $p)), [(!cast<SDNode>(NAME#"Node") addr:$p)]>;
}
defm FLD32   : X87Access<"flds", 0xD9, 0, 4, SDNPMayLoad>;
defm FLD64   : X87Access<"fldl", 0xDD, 0, 8, SDNPMayLoad>;
defm FLD80   : X87Access<"fldt", 0xDB, 5, 10, SDNPMayLoad>;
defm FILD64  : X87Access<"fildll", 0xDF, 5, 8, SDNPMayLoad>;
defm FLDCW   : X87Access<"fldcw", 0xD9, 5, 2, SDNPMayLoad>;
defm FSTP32  : X87Access<"fstps", 0xD9, 3, 4, SDNPMayStore>;
defm FSTP64  : X87Access<"fstpl", 0xDD, 3, 8, SDNPMayStore>;
defm FSTP80  : X87Access<"fstpt", 0xDB, 7, 10, SDNPMayStore>;
defm FISTP64 : X87Access<"fistpll", 0xDF, 7, 8, SDNPMayStore>;
defm FNSTCW  : X87Access<"fnstcw", 0xD9, 7, 2, SDNPMayStore>;

multiclass X87Operation<string asm, int opcode> {
  def Node : TargetNode<NAME, SDTNone, [SDNPSideEffect]>;
  def st : X86Inst<(outs), (ins), asm, (encode (rawBytes 2, opcode)),
      [(!cast<SDNode>(NAME#"Node"))]>;
}
// st(1) = st(1) op st(0), and pop. AT&T syntax calls two of them reversed.
defm FADDP : X87Operation<"faddp\t%st, %st(1)", 0xDEC1>;
defm FSUBP : X87Operation<"fsubrp\t%st, %st(1)", 0xDEE9>;
defm FMULP : X87Operation<"fmulp\t%st, %st(1)", 0xDEC9>;
defm FDIVP : X87Operation<"fdivrp\t%st, %st(1)", 0xDEF9>;
defm FSQRT : X87Operation<"fsqrt", 0xD9FA>;

/// These compare st(0) with st(1) and pop both. The payload of the first is a
/// condition code, which tests the flags as after UCOMISD.
def SDTFlag : SDTypeProfile<1, 0, [SDTCisVT<0, i1>]>;
def x87Test : TargetNode<"X87_TEST", SDTFlag, [SDNPSideEffect]>;
def x87Equal : TargetNode<"X87_EQUAL", SDTFlag, [SDNPSideEffect]>;

let Defs = [EFLAGS], hasSideEffects = true in
def FUCOMIPP : X86Inst<(outs), (ins), "fucomip\t%st(1), %st\n\tfstp\t%st(0)",
    (encode (rawBytes 4, 0xDFE9DDD8))>;
def : Pattern<(x87Test:$n), [(FUCOMIPP), (SETCCr (payload $n))]>;
def : Pattern<(x87Equal), [(FUCOMIPP), (AND8rr (SETCCr CondE), (SETCCr CondNP))]>;
