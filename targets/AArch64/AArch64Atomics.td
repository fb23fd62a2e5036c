// Atomics. A loop around an exclusive load is one instruction here, so that no
// spill can land inside it. The loops acquire and release, which is right for
// every ordering.

def DMB : A64<(outs), (ins), "dmb\tish", 0xD5033BBF, [(atomic_fence)]>;
def DMB_LOADS : A64<(outs), (ins), "dmb\tishld", 0xD50339BF,
    [(PatFrag<(ops), (atomic_fence),
              "return N.getMemOperand().Ordering == AtomicOrdering::Acquire;">)]>;

/// The access, if it is to `vt` in memory and `condition` holds of its details.
class AtomicAt<dag operands, dag access, ValueType vt, string condition = "">
    : PatFrag<operands, access,
              !if(!empty(condition), "", "return N.getMemOperand()."#condition#";")> {
  let MemoryVT = vt;
}
defvar IsRelaxed = "Ordering == AtomicOrdering::Relaxed";

defvar Updates = ["Add", "Sub", "And", "Or", "Xor"];
defvar UpdateMnemonics = ["add", "sub", "and", "orr", "eor"];
defvar UpdateBits = [0x0B000000, 0x4B000000, 0x0A000000, 0x2A000000, 0x4A000000];

multiclass Atomics<int log2, string suffix, Width w> {
  defvar size = !shl(log2, 30);
  defvar vt = [i8, i16, i32, i64][log2];
  defvar x16 = !tolower(w.Letter)#"16";
  def _LOAD : A64<(outs w.RC:$d), (ins GPR64:$n), "ldar"#suffix#"\t$d, [$n]", !or(size, 0x08DFFC00),
      [(set $d, (AtomicAt<(ops node:$p), (atomic_load node:$p), vt> $n))]>;
  def _STORE : A64<(outs), (ins w.RC:$d, GPR64:$n), "stlr"#suffix#"\t$d, [$n]", !or(size, 0x089FFC00),
      [(AtomicAt<(ops node:$v, node:$p), (atomic_store node:$v, node:$p), vt> w.RC:$d, $n)]>;
  defvar letter = Pick<["B", "H", "W", "X"], log2>.S;
  def : Pat<(w.VT (AtomicAt<(ops node:$p), (atomic_load node:$p), vt, IsRelaxed>
                      OffsetMode<log2>:$p)), (Named<"LDR"#letter>.I $p)>;
  def : Pat<(AtomicAt<(ops node:$v, node:$p), (atomic_store node:$v, node:$p), vt, IsRelaxed>
                w.RC:$v, OffsetMode<log2>:$p), (Named<"STR"#letter>.I $v, $p)>;

  defvar start = "1: ldaxr"#suffix#"\t$old, [$p]\n\t";
  defvar exclusive = Word<!or(size, 0x085FFC00), "old", "p">.E;
  defvar store = "stlxr"#suffix#"\tw17, ";
  defvar storeBits = !or(size, 0x0811FC00);
  defvar retry = ", [$p]\n\tcbnz\tw17, 1b";
  let Constraints = "@earlyclobber $old", mayLoad = true, mayStore = true, hasSideEffects = true in {
    def _SWAP : Sequence<(outs w.RC:$old), (ins w.RC:$v, GPR64:$p), start#store#"$v"#retry, 3,
        !con(exclusive, Word<storeBits, "v", "p">.E, Word<0x35FFFFD1>.E),
        [(set $old, (AtomicAt<(ops node:$v, node:$p), (atomic_rmw node:$v, node:$p), vt,
                              "Operation == AtomicOperation::Swap"> $v, $p))]>;
    foreach i = !range(Updates) in
      def NAME#"_"#!toupper(Updates[i]) : Sequence<(outs w.RC:$old), (ins w.RC:$v, GPR64:$p),
          start#Pick<UpdateMnemonics, i>.S#"\t"#x16#", $old, $v\n\t"#store#x16#retry, 4,
          !con(exclusive, Word<!or(w.SF, UpdateBits[i], 16), "", "old", "v">.E,
               Word<!or(storeBits, 16), "", "p">.E, Word<0x35FFFFB1>.E),
          [(set $old, (AtomicAt<(ops node:$v, node:$p), (atomic_rmw node:$v, node:$p), vt,
                                "Operation == AtomicOperation::"#Pick<Updates, i>.S> $v, $p))]>;

    // It leaves the flags of the comparison, which extends a narrow expected value.
    let Defs = [NZCV] in
    def _CAS : Sequence<(outs w.RC:$old), (ins GPR64:$p, w.RC:$expected, w.RC:$v),
        start#"cmp\t$old, $expected"#Pick<[", uxtb", ", uxth", "", ""], log2>.S#"\n\tb.ne\t2f\n\t"#
            store#"$v"#retry#"\n2:", 5,
        !con(exclusive, Word<!or(w.SF, 0x6B00001F, PickInt<[0x200000, 0x202000, 0, 0], log2>.N), "", "old", "expected">.E,
             Word<0x54000061>.E, Word<storeBits, "v", "p">.E, Word<0x35FFFF91>.E)>;
  }
  def : Pattern<(w.VT (AtomicAt<(ops node:$p, node:$a, node:$b),
                                (atomic_cmp_swap node:$p, node:$a, node:$b), vt> $p, $a, $b)),
                [(!cast<Instruction>(NAME#"_CAS") $p, $a, $b), (CSET CondEQ)]>;
}
defm ATOMIC8  : Atomics<0, "b", W>;
defm ATOMIC16 : Atomics<1, "h", W>;
defm ATOMIC32 : Atomics<2, "", W>;
defm ATOMIC64 : Atomics<3, "", X>;

// Sixteen bytes. An exclusive load of a pair is only known to have been atomic
// once a store has succeeded, so a comparison that fails stores what it saw.

/// (address, expected low, high, new pair) -> old low, high
def swapPair : TargetNode<"SWAP_PAIR", SDTUniform<2, 4, [SDTCisPtrTy<0>]>,
                          [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
/// Only ever that last operand: a pattern sees four operands of a node at most.
def pair : TargetNode<"PAIR", SDTIntBinOp>;
let Constraints = "@earlyclobber $lo, @earlyclobber $hi", Defs = [NZCV] in
def ATOMIC128_CAS : Sequence<(outs GPR64:$lo, GPR64:$hi),
    (ins GPR64:$p, GPR64:$a, GPR64:$b, GPR64:$v, GPR64:$w),
    "1: ldaxp\t$lo, $hi, [$p]\n\tcmp\t$lo, $a\n\tccmp\t$hi, $b, #0, eq\n\tb.ne\t2f\n\t"#
        "stlxp\tw17, $v, $w, [$p]\n\tb\t3f\n2: stlxp\tw17, $lo, $hi, [$p]\n3: cbnz\tw17, 1b", 8,
    !con(Word<0xC87F8000, "lo", "p", "", "hi">.E, Word<0xEB00001F, "", "lo", "a">.E,
         Word<0xFA400000, "", "hi", "b">.E, Word<0x54000061>.E,
         Word<0xC8318000, "v", "p", "", "w">.E, Word<0x14000002>.E,
         Word<0xC8318000, "lo", "p", "", "hi">.E, Word<0x35FFFF31>.E),
    [(set $lo, $hi, (swapPair $p, $a, $b, (pair $v, $w)))]>;
def : Custom<[atomic_cmp_swap], [i128]>;

/// It works on read-only memory. LDAR keeps it after an earlier releasing store.
def loadPair : TargetNode<"LOAD_PAIR", SDTUniform<2, 1, [SDTCisPtrTy<0>]>,
                          [SDNPMayLoad, SDNPSideEffect]>;
let Constraints = "@earlyclobber $lo" in
def ATOMIC128_LOAD : Sequence<(outs GPR64:$lo, GPR64:$hi), (ins GPR64:$p),
    "ldar\t$lo, [$p]\n\tldp\t$lo, $hi, [$p]\n\tdmb\tishld", 3,
    !con(Word<0xC8DFFC00, "lo", "p">.E, Word<0xA9400000, "lo", "p", "", "hi">.E, Word<0xD50339BF>.E),
    [(set $lo, $hi, (loadPair $p))]>, Requires<[HasLSE2]>;
def : Custom<[atomic_load], [i128]>, Requires<[HasLSE2]>;

def : Legal<[atomic_fence], [OtherVT]>;
def : Custom<[atomic_load, atomic_store, atomic_rmw, atomic_cmp_swap], [i8, i16, i32, i64]>;
