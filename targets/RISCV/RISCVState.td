// The state of the processor: float modes and flags, and the clocks.

defvar OpSystem = 0x73;
class ReadCSR<string mnemonic, int number, SDNode op>
    : RVInst<(outs GPR:$rd), (ins), mnemonic#"\t$rd", Word<OpSystem, 2, number, "rd">.E,
             [(set $rd, (i64 (op)))]>;

def readMode : TargetNode<"READ_FRM", SDTPtrLeaf, [SDNPSideEffect]>;
def writeMode : TargetNode<"WRITE_FRM", SDTUsePtr, [SDNPSideEffect]>;
def FRRM : ReadCSR<"frrm", 0x002, readMode>;
def FSRM : RVInst<(outs), (ins GPR:$rs1), "fsrm\t$rs1", Word<OpSystem, 1, 0x002, "zero", "rs1">.E,
                  [(writeMode $rs1)]>;
def : Custom<[get_rounding], [i32]>;
def : Custom<[set_rounding], [OtherVT]>;

foreach p = [Single, Double] in
  def SIGNAL#p.Suffix : RVInst<(outs), (ins p.RC:$rs1, p.RC:$rs2),
      "flt."#p.Letter#"\tzero, $rs1, $rs2", RType<OpFloat, 1, !or(0x50, p.Format), "zero">.E,
      [(signal_unordered p.RC:$rs1, $rs2)]>;
def : Legal<[signal_unordered], [f32, f64]>;

def RDCYCLE : ReadCSR<"rdcycle", 0xC00, readcyclecounter>;
def RDTIME : ReadCSR<"rdtime", 0xC01, readsteadycounter>;
def : Pat<(thread_pointer), (MV TP)>;
def : Legal<[readcyclecounter, readsteadycounter, thread_pointer], [i64]>;
