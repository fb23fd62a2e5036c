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
