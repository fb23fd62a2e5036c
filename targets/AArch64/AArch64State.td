// The state of the processor: float modes and flags, and the clock.

def readControl : TargetNode<"READ_FPCR", SDTPtrLeaf, [SDNPSideEffect]>;
def writeControl : TargetNode<"WRITE_FPCR", SDTUsePtr, [SDNPSideEffect]>;
def MRS_FPCR : A64<(outs GPR64:$d), (ins), "mrs\t$d, fpcr", 0xD53B4400, [(set $d, (readControl))]>;
def MSR_FPCR : A64<(outs), (ins GPR64:$d), "msr\tfpcr, $d", 0xD51B4400, [(writeControl $d)]>;
def : Custom<[get_rounding], [i32]>;
def : Custom<[set_rounding], [OtherVT]>;

let Defs = [NZCV] in
foreach p = [Single, Double] in
  def FCMPE#p.Letter : A64<(outs), (ins p.RC:$n, p.RC:$m), "fcmpe\t$n, $m",
                           !or(0x1E202010, p.Type), [(signal_unordered p.RC:$n, $m)]>;
def : Legal<[signal_unordered], [f32, f64]>;

/// A program may not read the count of cycles itself, but may read this timer.
def MRS_COUNTER : A64<(outs GPR64:$d), (ins), "mrs\t$d, cntvct_el0", 0xD53BE040,
                      [(set $d, (readcyclecounter))]>;
def : Pat<(thread_pointer), (THREAD_POINTER)>;
def : Legal<[readcyclecounter, thread_pointer], [i64]>;

/// A barrier or a hint, whose option is the payload of AArch64ISD::<its name>.
multiclass Optioned<int opcode, int position, int width> {
  def Node : TargetNode<NAME, SDTNone, [SDNPSideEffect]>;
  let hasSideEffects = true in
  def i : A64<(outs), (ins i32imm:$option), !tolower(NAME)#"\t#$option", opcode, [],
              (encode (bitField $option, position, width))>;
  def : Pat<(!cast<SDNode>(NAME#"Node"):$n), (!cast<Instruction>(NAME#"i") (payload $n))>;
}
defm DSB : Optioned<0xD503309F, 8, 4>;
defm DMB : Optioned<0xD50330BF, 8, 4>;
defm ISB : Optioned<0xD50330DF, 8, 4>;
defm HINT : Optioned<0xD503201F, 5, 7>;
