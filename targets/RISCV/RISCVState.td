// The state of the processor: float modes and flags, and the clocks.

defvar OpSystem = 0x73;
class ReadCSR<string mnemonic, int number, SDNode op, ValueType vt = i64>
    : RVInst<(outs GPR:$rd), (ins), mnemonic#"\t$rd", Word<OpSystem, 2, number, "rd">.E,
             [(set $rd, (vt (op)))]>;

def readMode : TargetNode<"READ_FRM", SDTPtrLeaf, [SDNPSideEffect]>;
def writeMode : TargetNode<"WRITE_FRM", SDTUsePtr, [SDNPSideEffect]>;
def FRRM : ReadCSR<"frrm", 0x002, readMode, iPTR>;
def FSRM : RVInst<(outs), (ins GPR:$rs1), "fsrm\t$rs1", Word<OpSystem, 1, 0x002, "zero", "rs1">.E,
                  [(writeMode $rs1)]>;
def : Custom<[get_rounding], [i32]>, Requires<[HasF]>;
def : Custom<[set_rounding], [OtherVT]>, Requires<[HasF]>;

foreach p = [Single, Double] in
  def SIGNAL#p.Suffix : RVInst<(outs), (ins p.RC:$rs1, p.RC:$rs2),
      "flt."#p.Letter#"\tzero, $rs1, $rs2", RType<OpFloat, 1, !or(0x50, p.Format), "zero">.E,
      [(signal_unordered p.RC:$rs1, $rs2)]>;
def : Legal<[signal_unordered], [f32, f64]>;

def RDCYCLE : ReadCSR<"rdcycle", 0xC00, readcyclecounter>, OnRV64;
def RDTIME : ReadCSR<"rdtime", 0xC01, readsteadycounter>, OnRV64;

/// RV32 reads a clock in halves, and again if the high one has changed meanwhile.
multiclass ReadHalves<string mnemonic, int number> {
  def _NODE : TargetNode<NAME, SDTypeProfile<2, 0, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>,
                         [SDNPSideEffect]>;
  defvar high = !add(number, 0x80);
  def NAME : RVInst<(outs GPR:$low, GPR:$high), (ins),
      "1: "#mnemonic#"h\t$high\n\t"#mnemonic#"\t$low\n\t"#mnemonic#"h\tt6\n\tbne\t$high, t6, 1b",
      !con(Word<OpSystem, 2, high, "high">.E, Word<OpSystem, 2, number, "low">.E,
           Word<OpSystem, 2, high, "t6">.E, ShortBranch<CondNE, "high", "t6", -12>.E),
      [(set $low, $high, (!cast<SDNode>(NAME#"_NODE")))]>, OnRV32;
}
defm RDCYCLE_RV32 : ReadHalves<"rdcycle", 0xC00>;
defm RDTIME_RV32 : ReadHalves<"rdtime", 0xC01>;
def : Custom<[readcyclecounter, readsteadycounter], [i64]>, OnRV32;

def : Pat<(thread_pointer), (MV TP)>;
def : Legal<[readcyclecounter, readsteadycounter], [i64]>, OnRV64;
def : Legal<[thread_pointer], [iPTR]>;
