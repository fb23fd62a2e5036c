// Atomics, mapped as in the psABI. A loop around a reserved load is one
// instruction here, so that no spill can land inside it.

/// `before` and `after` are 1 for writes, 2 for reads, or both.
class Fence<int before, int after>
    : RVInst<(outs), (ins), "fence\t"#["", "w", "r", "rw"][before]#", "#["", "w", "r", "rw"][after],
             Word<0x0F, 0, !or(!shl(before, 4), after), "zero">.E> {
  let hasSideEffects = true;
}
def FENCE : Fence<3, 3>;
def FENCE_ACQUIRE : Fence<2, 3>;
def FENCE_RELEASE : Fence<3, 1>;
def : Pat<(atomic_fence), (FENCE)>;

class Ordered<dag operands, dag access, string ordering> : PatFrag<operands, access,
    "return N.getMemOperand().Ordering == AtomicOrdering::"#ordering#";">;

multiclass Access<ValueType vt, ValueType inMemory, Instruction Load, Instruction Store> {
  defvar read = !cast<PatFrag>("atomic_load_"#inMemory);
  defvar write = !cast<PatFrag>("atomic_store_"#inMemory);
  defvar relaxedRead = Ordered<(ops node:$p), (read node:$p), "Relaxed">;
  defvar acquire = Ordered<(ops node:$p), (read node:$p), "Acquire">;
  defvar relaxedWrite = Ordered<(ops node:$v, node:$p), (write node:$v, node:$p), "Relaxed">;
  defvar release = Ordered<(ops node:$v, node:$p), (write node:$v, node:$p), "Release">;
  def : Pat<(vt (relaxedRead addr:$p)), (Load $p)>;
  def : Pattern<(vt (acquire addr:$p)), [(Load $p), (FENCE_ACQUIRE)]>;
  def : Pattern<(vt (read addr:$p)), [(FENCE), (Load $p), (FENCE_ACQUIRE)]>;
  def : Pat<(relaxedWrite vt:$v, addr:$p), (Store $v, $p)>;
  def : Pattern<(release vt:$v, addr:$p), [(FENCE_RELEASE), (Store $v, $p)]>;
  def : Pattern<(write vt:$v, addr:$p), [(FENCE_RELEASE), (Store $v, $p), (FENCE)]>;
}
foreach vt = [i8, i16, i32, i64] in
  let MemoryVT = vt in {
    def "atomic_load_"#vt : PatFrag<(ops node:$p), (atomic_load node:$p)>;
    def "atomic_store_"#vt : PatFrag<(ops node:$v, node:$p), (atomic_store node:$v, node:$p)>;
  }
defm : Access<i32, i8, LBU, SB>;
defm : Access<i32, i16, LHU, SH>;
defm : Access<i32, i32, LW, SW>;
defm : Access<i64, i64, LD, SD>;

/// With both ordering bits set, which is right for every ordering.
class AtomicWord<int funct5, bit isDouble, string rd, string rs2, int ordering = 3>
    : RType<OpAtomic, !add(2, isDouble), !or(!shl(funct5, 2), ordering), rd, "p", rs2>;

class Update<string operation, string mnemonic, int funct5>
    : PatFrag<(ops node:$v, node:$p), (atomic_rmw node:$v, node:$p),
              "return N.getMemOperand().Operation == AtomicOperation::"#operation#";"> {
  string Mnemonic = mnemonic;
  int Funct5 = funct5;
}
class InMemory<Update update, ValueType vt>
    : PatFrag<(ops node:$v, node:$p), (update node:$v, node:$p)> {
  let MemoryVT = vt;
}
defvar Updates = [
    Update<"Swap", "swap", 1>, Update<"Add", "add", 0>, Update<"Xor", "xor", 4>,
    Update<"Or", "or", 8>, Update<"And", "and", 12>, Update<"SMin", "min", 16>,
    Update<"SMax", "max", 20>, Update<"UMin", "minu", 24>, Update<"UMax", "maxu", 28>];

/// (address, expected, new, mask) -> the old word. Only the masked bits count.
def maskedSwap : TargetNode<"MASKED_CMP_SWAP",
    SDTypeProfile<1, 4, [SDTCisVT<0, i32>, SDTCisPtrTy<1>, SDTCisVT<2, i32>,
                         SDTCisVT<3, i32>, SDTCisVT<4, i32>]>,
    [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;

let mayLoad = true, mayStore = true, hasSideEffects = true in {
  foreach isDouble = [0, 1] in {
    defvar w = ["w", "d"][isDouble];
    defvar vt = !if(isDouble, i64, i32);
    defvar needs = !if(isDouble, [HasA, IsRV64], [HasA]);
    foreach update = Updates in
      def AMO#!toupper(update.Mnemonic#"_"#w) : RVInst<(outs GPR:$rd), (ins GPR:$v, GPR:$p),
          "amo"#update.Mnemonic#"."#w#".aqrl\t$rd, $v, ($p)",
          AtomicWord<update.Funct5, isDouble, "rd", "v">.E,
          [(set $rd, (vt (InMemory<update, vt> $v, $p)))]>, Requires<needs>;

    let Constraints = "@earlyclobber $rd" in
    def CMPXCHG_#!toupper(w) : RVInst<(outs GPR:$rd), (ins GPR:$p, GPR:$old, GPR:$new),
        "1: lr."#w#".aqrl\t$rd, ($p)\n\tbne\t$rd, $old, 2f\n\tsc."#w#".rl\tt6, $new, ($p)\n\tbnez\tt6, 1b\n2:",
        !con(AtomicWord<2, isDouble, "rd", "zero">.E, ShortBranch<CondNE, "rd", "old", 12>.E,
             AtomicWord<3, isDouble, "t6", "new", 1>.E, ShortBranch<CondNE, "t6", "zero", -12>.E)>,
        Requires<needs>;
  }

  // Where the old bits are the expected ones, an XOR of both puts in the new.
  let Constraints = "@earlyclobber $rd" in
  def CMPXCHG_MASKED : RVInst<(outs GPR:$rd), (ins GPR:$p, GPR:$old, GPR:$change, GPR:$mask),
      "1: lr.w.aqrl\t$rd, ($p)\n\tand\tt6, $rd, $mask\n\tbne\tt6, $old, 2f\n\t"
      "xor\tt6, $rd, $change\n\tsc.w.rl\tt6, t6, ($p)\n\tbnez\tt6, 1b\n2:",
      !con(AtomicWord<2, false, "rd", "zero">.E, RType<OpReg, 7, 0, "t6", "rd", "mask">.E,
           ShortBranch<CondNE, "t6", "old", 16>.E, RType<OpReg, 4, 0, "t6", "rd", "change">.E,
           AtomicWord<3, false, "t6", "t6", 1>.E, ShortBranch<CondNE, "t6", "zero", -20>.E)>,
      Requires<[HasA]>;
}

def wholeSwap : TargetNode<"CMP_SWAP",
    SDTypeProfile<1, 3, [SDTCisPtrTy<1>, SDTCisSameAs<2, 0>, SDTCisSameAs<3, 0>]>,
    [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
def : Pat<(i32 (wholeSwap $p, $old, $new)), (CMPXCHG_W $p, $old, $new)>;
def : Pat<(i64 (wholeSwap $p, $old, $new)), (CMPXCHG_D $p, $old, $new)>;
def : Pat<(maskedSwap $p, $old, $new, $mask), (CMPXCHG_MASKED $p, $old, (XOR $old, $new), $mask)>;

def : Legal<[atomic_fence], [OtherVT]>;
def : Custom<[atomic_load, atomic_store, atomic_rmw, atomic_cmp_swap], [iPTR, i32]>, Requires<[HasA]>;
