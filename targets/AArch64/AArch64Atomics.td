// Atomics. A loop around an exclusive load is one instruction here, so that no
// spill can land inside it. AArch64Atomics.cpp chooses among loops, LSE and calls.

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

/// Its high bit makes an access acquire, and its low bit makes it release.
def order : RangedImmediate<0, 3>;
def orderOf : ImmXForm<(BitAnd (ShiftRight 0x331200, (Times (BitAnd (ShiftRight Payload, 48), 7), 4)), 3)>;
class OrderBits<int acquire, int release> {
  dag E = (encode (bitSlice $order, acquire, 1, 1), (bitSlice $order, release, 1, 0));
}
class ExclusiveLoad<dag word> {
  dag E = !con(word, (encode (bitSlice $order, 15, 1, 1)));
}
class ExclusiveStore<dag word> {
  dag E = !con(word, (encode (bitSlice $order, 15, 1, 0)));
}

defvar Updates = ["Add", "Sub", "And", "Or", "Xor"];
defvar UpdateMnemonics = ["add", "sub", "and", "orr", "eor"];
defvar UpdateBits = [0x0B000000, 0x4B000000, 0x0A000000, 0x2A000000, 0x4A000000];
/// In the order of their encodings. The second clears the bits that it is given.
defvar LSEUpdates = ["Add", "And", "Xor", "Or", "SMax", "SMin", "UMax", "UMin", "Swap"];
defvar LSEMnemonics = ["ldadd", "ldclr", "ldeor", "ldset", "ldsmax", "ldsmin", "ldumax", "ldumin", "swp"];
class Updating<ValueType vt, string operation> : AtomicAt<(ops node:$v, node:$p),
    (atomic_rmw node:$v, node:$p), vt, "Operation == AtomicOperation::"#operation>;

/// As atomic_cmp_swap, but it gives only the old value.
def compareAndSwap : TargetNode<"CAS",
    SDTypeProfile<1, 3, [SDTCisPtrTy<1>, SDTCisSameAs<2, 0>, SDTCisSameAs<3, 0>]>,
    [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;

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

  defvar start = "1: ld${order:printAcquire}xr"#suffix#"\t$old, [$p]\n\t";
  defvar exclusive = ExclusiveLoad<Word<!or(size, 0x085F7C00), "old", "p">.E>.E;
  defvar store = "st${order:printRelease}xr"#suffix#"\tw17, ";
  defvar storeBits = !or(size, 0x08117C00);
  defvar storeValue = ExclusiveStore<Word<storeBits, "v", "p">.E>.E;
  defvar ordering = "${order:printAcquire}${order:printRelease}";
  defvar retry = ", [$p]\n\tcbnz\tw17, 1b";
  defvar operands = (ins w.RC:$v, GPR64:$p, order:$order);
  defvar swapOperands = (ins GPR64:$p, w.RC:$expected, w.RC:$v, order:$order);
  let Constraints = "@earlyclobber $old", mayLoad = true, mayStore = true, hasSideEffects = true in {
    def _SWAP : Sequence<(outs w.RC:$old), operands, start#store#"$v"#retry, 3,
        !con(exclusive, storeValue, Word<0x35FFFFD1>.E)>;
    foreach i = !range(Updates) in
      def NAME#"_"#!toupper(Updates[i]) : Sequence<(outs w.RC:$old), operands,
          start#Pick<UpdateMnemonics, i>.S#"\t"#x16#", $old, $v\n\t"#store#x16#retry, 4,
          !con(exclusive, Word<!or(w.SF, UpdateBits[i], 16), "", "old", "v">.E,
               ExclusiveStore<Word<!or(storeBits, 16), "", "p">.E>.E, Word<0x35FFFFB1>.E)>;

    // It leaves the flags of the comparison, which extends a narrow expected value.
    let Defs = [NZCV] in
    def _CAS : Sequence<(outs w.RC:$old), swapOperands,
        start#"cmp\t$old, $expected"#Pick<[", uxtb", ", uxth", "", ""], log2>.S#"\n\tb.ne\t2f\n\t"#
            store#"$v"#retry#"\n2:", 5,
        !con(exclusive, Word<!or(w.SF, 0x6B00001F, PickInt<[0x200000, 0x202000, 0, 0], log2>.N), "", "old", "expected">.E,
             Word<0x54000061>.E, storeValue, Word<0x35FFFF91>.E)>;
  }
  foreach update = !listconcat(Updates, ["Swap"]) in
    def : Pat<(w.VT (Updating<vt, update>:$n $v, $p)),
              (!cast<Instruction>(NAME#"_"#!toupper(update)) $v, $p, (orderOf $n))>;
  defvar swap = (ops node:$p, node:$a, node:$b);
  def : Pattern<(w.VT (AtomicAt<swap, !setdagop(swap, atomic_cmp_swap), vt>:$n $p, $a, $b)),
                [(!cast<Instruction>(NAME#"_CAS") $p, $a, $b, (orderOf $n)), (CSET CondEQ)]>;

  let Predicates = [HasLSE], mayLoad = true, mayStore = true, hasSideEffects = true in {
    foreach i = !range(LSEUpdates) in
      def NAME#"_LSE_"#!toupper(LSEUpdates[i]) : Sequence<(outs w.RC:$old), operands,
          Pick<LSEMnemonics, i>.S#ordering#suffix#"\t$v, $old, [$p]", 1,
          !con(Word<!or(size, 0x38200000, !shl(i, 12)), "old", "p", "v">.E, OrderBits<23, 22>.E)>;
    let Constraints = "$expected = $old" in
    def _LSE_CAS : Sequence<(outs w.RC:$old), swapOperands,
        "cas"#ordering#suffix#"\t$old, $v, [$p]", 1,
        !con(Word<!or(size, 0x08A07C00), "v", "p", "old">.E, OrderBits<22, 15>.E)>;
  }
  let Predicates = [HasLSE] in {
    foreach update = !listremove(LSEUpdates, ["And"]) in
      def : Pat<(w.VT (Updating<vt, update>:$n $v, $p)),
                (!cast<Instruction>(NAME#"_LSE_"#!toupper(update)) $v, $p, (orderOf $n))>;
    defvar clear = !cast<Instruction>(NAME#"_LSE_AND");
    def : Pat<(w.VT (Updating<vt, "And">:$n (not $v), $p)), (clear $v, $p, (orderOf $n))>;
    def : Pat<(w.VT (Updating<vt, "And">:$n imm:$v, $p)),
              (clear (Named<"CONST"#w.Letter>.I (ImmXForm<(BitNot Imm)> $v)), $p, (orderOf $n))>;
    def : Pat<(w.VT (Updating<vt, "And">:$n $v, $p)),
              (clear (Named<"ORR"#w.Letter#"not">.I ZR, (ops $v, 0)), $p, (orderOf $n))>;
    def : Pat<(w.VT (AtomicAt<swap, !setdagop(swap, compareAndSwap), vt>:$n $p, $a, $b)),
              (!cast<Instruction>(NAME#"_LSE_CAS") $p, $a, $b, (orderOf $n))>;
  }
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
    (ins GPR64:$p, GPR64:$a, GPR64:$b, GPR64:$v, GPR64:$w, order:$order),
    "1: ld${order:printAcquire}xp\t$lo, $hi, [$p]\n\t"#
        "cmp\t$lo, $a\n\tccmp\t$hi, $b, #0, eq\n\tb.ne\t2f\n\t"#
        "st${order:printRelease}xp\tw17, $v, $w, [$p]\n\tb\t3f\n"#
        "2: st${order:printRelease}xp\tw17, $lo, $hi, [$p]\n3: cbnz\tw17, 1b", 8,
    !con(ExclusiveLoad<Word<0xC87F0000, "lo", "p", "", "hi">.E>.E, Word<0xEB00001F, "", "lo", "a">.E,
         Word<0xFA400000, "", "hi", "b">.E, Word<0x54000061>.E,
         ExclusiveStore<Word<0xC8310000, "v", "p", "", "w">.E>.E, Word<0x14000002>.E,
         ExclusiveStore<Word<0xC8310000, "lo", "p", "", "hi">.E>.E, Word<0x35FFFF31>.E)>;
// Each pair must start at an even register.
class InX<int number> : FixedRegister<GPR64, !cast<Register>("X"#number)>;
let Constraints = "$a = $lo, $b = $hi", Predicates = [HasLSE] in
def ATOMIC128_LSE_CAS : Sequence<(outs InX<0>:$lo, InX<1>:$hi),
    (ins GPR64:$p, InX<0>:$a, InX<1>:$b, InX<2>:$v, InX<3>:$w, order:$order),
    "casp${order:printAcquire}${order:printRelease}\t$lo, $hi, $v, $w, [$p]", 1,
    !con(Word<0x48207C00, "v", "p", "lo">.E, OrderBits<22, 15>.E)>;
foreach swap = [ATOMIC128_CAS, ATOMIC128_LSE_CAS] in
  def : Pat<(swapPair:$n $p, $a, $b, (pair $v, $w)), (swap $p, $a, $b, $v, $w, (orderOf $n))>,
        Requires<swap.Predicates>;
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
