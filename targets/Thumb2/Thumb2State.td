// The state of the processor: float modes and flags, the clock, and the jumps that
// put back the stack.

def readControl : TargetNode<"READ_FPSCR", SDTPtrLeaf, [SDNPSideEffect]>;
def writeControl : TargetNode<"WRITE_FPSCR", SDTUsePtr, [SDNPSideEffect]>;
def VMRS : ThumbInst<4, (outs GPR:$t), (ins), "vmrs\t$t, fpscr",
                     (encode (op32 0xEEF10A10), (reg 12, $t)), [(set $t, (readControl))]>;
def VMSR : ThumbInst<4, (outs), (ins GPR:$t), "vmsr\tfpscr, $t",
                     (encode (op32 0xEEE10A10), (reg 12, $t)), [(writeControl $t)]>;
def : IntrinsicRule<"arm.get.fpscr", (readControl)>, Requires<[HasFPRegs]>;
def : Intrinsic<"arm.set.fpscr", writeControl>, Requires<[HasFPRegs]>;
def : Custom<[get_rounding], [i32]>, Requires<[HasFPRegs]>;
def : Custom<[set_rounding], [OtherVT]>, Requires<[HasFPRegs]>;

foreach p = [Single, Double] in
  def VCMPE#p.Letter : ThumbInst<4, (outs), (ins p.RC:$d, p.RC:$a), "vcmpe"#p.Suffix#"\t$d, $a",
      !con((encode (op32 !or(0xEEB40AC0, p.Bit))), VdVm), [(signal_unordered p.RC:$d, $a)]>;
def : Legal<[signal_unordered], [f32, f64]>, Requires<[HasVFP]>;

def cycleCount : TargetNode<"CYCLE_COUNT", SDTPtrLeaf, [SDNPSideEffect]>;
def READCYCLES : ThumbInst<4, (outs GPR:$d), (ins), "mrc\tp15, #0, $d, c9, c13, #0",
                           (encode (op32 0xEE190F1D), (reg 12, $d)), [(set $d, (cycleCount))]>;
def : Custom<[readcyclecounter], [i64]>, Requires<[HasAClass]>;
def : Custom<[thread_pointer], [i32]>;

// A buffer holds what R7 is to be, where to go on, and SP. R6 is the base of the
// frame, and no compiler's jump restores it. So the jump is made to bring the
// address of a record that has both.
def InR0 : FixedRegister<GPR, R0>;
class SetJump<list<Register> floats> : ThumbInst<26, (outs InR0:$d),
    (ins InR0:$buffer, FixedRegister<GPR, R1>:$record, variable_ops),
    "str\tr7, [r1]\n\tstr\tr6, [r1, #4]\n\tstr\tr1, [r0]\n\tmov\tr1, sp\n\tstr\tr1, [r0, #8]\n\t"
      # "mov\tr1, pc\n\tadds\tr1, #7\n\tstr\tr1, [r0, #4]\n\tmovs\tr0, #0\n\tb.n\t1f\n\t"
      # "ldr\tr6, [r7, #4]\n\tldr\tr7, [r7]\n\tmovs\tr0, #1\n1:",
    (encode (op16 0x600F), (op16 0x604E), (op16 0x6001), (op16 0x4669), (op16 0x6081),
            (op16 0x4679), (op16 0x3107), (op16 0x6041), (op16 0x2000), (op16 0xE002),
            (op16 0x687E), (op16 0x683F), (op16 0x2001)),
    [(set $d, (i32 (builtin_setjmp $buffer, $record)))]> {
  let isCall = true;
  let needsFramePointer = true;
  let Defs = !listconcat([R4, R5, R8, R9, R10, R11], floats);
}
def SETJMP : SetJump<Registers<"D", !range(8, 16)>.List>, Requires<[HasFPRegs]>;
def SETJMP_SOFT : SetJump<[]>, Requires<[LacksFPRegs]>;
/// A function in ARM code has its frame pointer in R11.
def LONGJMP : ThumbInst<12, (outs), (ins InR0:$buffer),
    "ldr\tr1, [r0, #4]\n\tldr\tr7, [r0]\n\tldr\tr0, [r0, #8]\n\tmov\tr11, r7\n\tmov\tsp, r0\n\tbx\tr1",
    (encode (op16 0x6841), (op16 0x6807), (op16 0x6880), (op16 0x46BB), (op16 0x4685), (op16 0x4708)),
    [(builtin_longjmp $buffer)]>;
foreach unit = [HasFPRegs, LacksFPRegs] in
  def : Legal<[builtin_setjmp], [i32]>, Requires<[unit]>;
def : Legal<[builtin_longjmp], [OtherVT]>;

/// A barrier, whose option is the payload of Thumb2ISD::<its name>.
multiclass Barrier<int opcode> {
  def Node : TargetNode<NAME, SDTNone, [SDNPSideEffect]>;
  let hasSideEffects = true in
  def i : ThumbInst<4, (outs), (ins RangedImmediate<0, 15>:$option), !tolower(NAME)#"\t$option",
                    (encode (op32 opcode), (number 0, 0, $option))>;
  def : Pat<(!cast<SDNode>(NAME#"Node"):$n), (!cast<Instruction>(NAME#"i") (payload $n))>;
}
defm DSB : Barrier<0xF3BF8F40>;
defm DMB : Barrier<0xF3BF8F50>;
defm ISB : Barrier<0xF3BF8F60>;
/// A hint to a debugger, which has the same form.
defm DBG : Barrier<0xF3AF80F0>;

def clearExclusive : TargetNode<"CLREX", SDTNone, [SDNPSideEffect]>;
def CLREX : ThumbInst<4, (outs), (ins), "clrex", (encode (op32 0xF3BF8F2F)), [(clearExclusive)]>;
foreach has = BeyondV6M in
  def : IntrinsicRule<"arm.clrex", (clearExclusive)>, Requires<[has]>;

def hint : TargetNode<"HINT", SDTNone, [SDNPSideEffect]>;
class HintNumber<int n> : PatFrag<(ops), (hint)> { let Condition = (Equal Payload, n); }
defvar HintNames = ["nop", "yield", "wfe", "wfi", "sev"];
foreach n = !range(HintNames) in
  def HINT#n : ThumbInst<2, (outs), (ins), HintNames[n],
                         (encode (op16 !or(0xBF00, !shl(n, 4)))), [(HintNumber<n>)]>;
