// Loads, stores and the addresses of symbols.

/// Under the model medlow, any symbol lies within 2 GiB of address zero.
def lowSymbol : ComplexPattern<iPTR, 2, "selectLowSymbol", [globaladdr], 6>;

/// With a base and an offset, and with a symbol by way of the register `via`.
multiclass Load<string mnemonic, int opcode, int funct3, RegisterClass rc = GPR,
                string via = "rd"> {
  let mayLoad = true in {
    def NAME : RVInst<(outs rc:$rd), (ins mem:$p), mnemonic#"\t$rd, $p",
        !con(Word<opcode, funct3, 0, "rd">.E,
             (encode (bitField $p, 15, 5), (bitPart $p, 1, 20, 12, 0)))>,
        SignedReach<12>;
    def _SYM : RVInst<(outs rc:$rd), (ins symbolic:$sym),
        mnemonic#"\t$rd, $sym"#!if(!eq(via, "rd"), "", ", "#via),
        !con(AUIPC<via, FixupHigh>.E, Word<opcode, funct3, 0, "rd", via>.E, LowPart)>;
    def _ABS : RVInst<(outs rc:$rd), (ins symbolic:$sym),
        AbsoluteHigh<via>.Asm#mnemonic#"\t$rd, %lo($sym)("#!if(!eq(via, "rd"), "$rd", via)#")",
        !con(AbsoluteHigh<via>.E, Word<opcode, funct3, 0, "rd", via>.E, AbsoluteLow)>;
  }
}
multiclass Store<string mnemonic, int opcode, int funct3, RegisterClass rc = GPR> {
  let mayStore = true in {
    def NAME : RVInst<(outs), (ins rc:$v, mem:$p), mnemonic#"\t$v, $p",
        !con(Word<opcode, funct3, 0, "zero", "p", "v">.E,
             (encode (bitPart $p, 1, 7, 5, 0), (bitPart $p, 1, 25, 7, 5)))>,
        SignedReach<12>;
    def _SYM : RVInst<(outs), (ins rc:$v, symbolic:$sym), mnemonic#"\t$v, $sym, t6",
        !con(AUIPC<"t6", FixupHigh>.E, Word<opcode, funct3, 0, "zero", "t6", "v">.E,
             LowPartOfStore)>;
    def _ABS : RVInst<(outs), (ins rc:$v, symbolic:$sym),
        AbsoluteHigh<"t6">.Asm#mnemonic#"\t$v, %lo($sym)(t6)",
        !con(AbsoluteHigh<"t6">.E, Word<opcode, funct3, 0, "zero", "t6", "v">.E,
             (encode (relocate $sym, FixupAbsoluteLowOfStore)))>;
  }
}
defm LB  : Load<"lb", OpLoad, 0>;
defm LH  : Load<"lh", OpLoad, 1>;
defm LW  : Load<"lw", OpLoad, 2>;
defm LD  : Load<"ld", OpLoad, 3>;
defm LBU : Load<"lbu", OpLoad, 4>;
defm LHU : Load<"lhu", OpLoad, 5>;
defm LWU : Load<"lwu", OpLoad, 6>;
defm SB  : Store<"sb", OpStore, 0>;
defm SH  : Store<"sh", OpStore, 1>;
defm SW  : Store<"sw", OpStore, 2>;
defm SD  : Store<"sd", OpStore, 3>;

multiclass Loads<ValueType vt, SDPatternOperator op, string name> {
  def : Pat<(vt (op addr:$p)), (!cast<Instruction>(name) $p)>;
  def : Pat<(vt (op nearSymbol:$p)), (!cast<Instruction>(name#"_SYM") $p)>;
  def : Pat<(vt (op lowSymbol:$p)), (!cast<Instruction>(name#"_ABS") $p)>, Requires<[HasMedlow]>;
}
multiclass Stores<dag value, SDPatternOperator op, string name> {
  def : Pat<(op value:$v, addr:$p), (!cast<Instruction>(name) $v, $p)>;
  def : Pat<(op value:$v, nearSymbol:$p), (!cast<Instruction>(name#"_SYM") $v, $p)>;
  def : Pat<(op value:$v, lowSymbol:$p), (!cast<Instruction>(name#"_ABS") $v, $p)>,
      Requires<[HasMedlow]>;
}
defm : Loads<i64, load, "LD">;
defm : Loads<i32, load, "LW">;
defm : Loads<i64, sextloadi32, "LW">;
defm : Loads<i64, extloadi32, "LW">;
defm : Loads<i64, zextloadi32, "LWU">;
defm : Stores<(i64 orZero), store, "SD">;
defm : Stores<(i32 lowHalf), store, "SW">;
defm : Stores<(i64 orZero), truncstorei32, "SW">;
foreach letter = ["B", "H"] in {
  defvar vt = !if(!eq(letter, "B"), "i8", "i16");
  defm : Loads<XLen, !cast<PatFrag>("sextload"#vt), "L"#letter>;
  defm : Loads<XLen, !cast<PatFrag>("zextload"#vt), "L"#letter#"U">;
  defm : Loads<XLen, !cast<PatFrag>("extload"#vt), "L"#letter#"U">;
  defm : Stores<(i32 lowHalf), !cast<PatFrag>("truncstore"#vt), "S"#letter>;
  defm : Stores<(i64 orZero), !cast<PatFrag>("truncstore"#vt), "S"#letter>;
}
def : Legal<[load, store], [XLen]>;
def : Legal<[extload, sextload, zextload, truncstore], [XLen], [i8, i16, i32]>;

class Address<string asm, FixupKind relocation, int opcode, int funct3>
    : RVInst<(outs GPR:$rd), (ins symbolic:$sym), asm,
             !con(AUIPC<"rd", relocation>.E, Word<opcode, funct3, 0, "rd", "rd">.E, LowPart)>;
class FromTable<string load, int funct3>
    : Address<"1: auipc\t$rd, %got_pcrel_hi($sym)\n\t"#load#"\t$rd, %pcrel_lo(1b)($rd)",
              FixupGOTHigh, OpLoad, funct3>;
// The global offset table and the constant pool do not change.
let isReMaterializable = true in {
  def LLA : Address<"lla\t$rd, $sym", FixupHigh, OpImm, 0>;
  def LD_CONST : Address<"ld\t$rd, $sym", FixupHigh, OpLoad, 3>;
  def LA_ABS : RVInst<(outs GPR:$rd), (ins symbolic:$sym),
      AbsoluteHigh<"rd">.Asm#"addi\t$rd, $rd, %lo($sym)",
      !con(AbsoluteHigh<"rd">.E, Word<OpImm, 0, 0, "rd", "rd">.E, AbsoluteLow)>;
  def LA_GOT : FromTable<"ld", 3>;
  def LA_GOT_RV32 : FromTable<"lw", 2>;
}
def : Pat<(iPTR nearSymbol:$sym), (LLA $sym)>;
def : Pat<(iPTR lowSymbol:$sym), (LA_ABS $sym)>, Requires<[HasMedlow]>;
multiclass FarAddresses<ValueType vt, Instruction Load> {
  def : Pat<(vt wholeSymbol:$sym), (Load $sym)>;
  def : Pat<(vt globaladdr:$g), (ADD (Load (ops (symbolOf $g, 0), 0)), (LI (symbolOffset $g)))>;
}
defm : FarAddresses<i64, LA_GOT>, OnRV64;
defm : FarAddresses<i32, LA_GOT_RV32>, OnRV32;

def longConstant : PatLeaf<(node Pooled<i64, [imm]>), [{ return isBetterLoaded(Imm); }]>;
let AddedComplexity = 2 in
def : Pat<(i64 longConstant:$sym), (LD_CONST $sym)>;

// Thread-locals. The operand of each node is the variable's symbol.

def tlsLocalExec : TargetNode<"TLS_LOCAL_EXEC", SDTPtrUnaryOp>;
def tlsInitialExec : TargetNode<"TLS_INITIAL_EXEC", SDTPtrUnaryOp>;
/// The argument for __tls_get_addr.
def tlsIndex : TargetNode<"TLS_INDEX", SDTPtrUnaryOp>;

def LA_TLS_IE : Address<"la.tls.ie\t$rd, $sym", FixupInitialExecHigh, OpLoad, 3>;
def LA_TLS_IE_RV32 : Address<"la.tls.ie\t$rd, $sym", FixupInitialExecHigh, OpLoad, 2>;
def LA_TLS_GD : Address<"la.tls.gd\t$rd, $sym", FixupGeneralDynamicHigh, OpImm, 0>;
/// For a near variable, a relaxing linker leaves just an addition to TP.
def LA_TLS_LE : RVInst<(outs GPR:$rd), (ins symbolic:$sym),
    "lui\t$rd, %tprel_hi($sym)\n\tadd\t$rd, $rd, tp, %tprel_add($sym)\n"
    "\taddi\t$rd, $rd, %tprel_lo($sym)",
    !con(Word<OpLUI, 0, 0, "rd">.E, (encode (relocate $sym, FixupLocalExecHigh)),
         RType<OpReg, 0, 0, "rd", "rd", "tp">.E, (encode (relocate $sym, FixupLocalExecAdd)),
         Word<OpImm, 0, 0, "rd", "rd">.E, (encode (relocate $sym, FixupLocalExecLow)))>;
def : Pat<(tlsLocalExec wholeSymbol:$sym), (LA_TLS_LE $sym)>;
def : Pat<(tlsInitialExec wholeSymbol:$sym), (ADD (LA_TLS_IE $sym), TP)>, OnRV64;
def : Pat<(tlsInitialExec wholeSymbol:$sym), (ADD (LA_TLS_IE_RV32 $sym), TP)>, OnRV32;
def : Pat<(tlsIndex wholeSymbol:$sym), (LA_TLS_GD $sym)>;
def : Custom<[tls_address], [iPTR]>;
