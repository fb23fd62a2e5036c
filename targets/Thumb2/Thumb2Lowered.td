// The stack, thread-locals, atomics and traps: the nodes that Thumb2Lowering
// makes for them, and their instructions.

// The stack.

def framePointer : TargetNode<"FRAME_POINTER", SDTPtrLeaf>;
let needsFramePointer = true in
def READFP : Pseudo<(outs GPR:$d), (ins)>;
def : Pat<(framePointer), (READFP)>;
defm "" : FrameOperations<GPR>;

/// Moves the stack pointer down, touching each page on the way.
let hasSideEffects = true, Uses = [SP], Defs = [SP, CPSR], Constraints = "$size = $d" in
def PROBE : ThumbInst<28, (outs GPR:$d), (ins GPR:$size),
    "1:\tcmp.w\t$d, #4096\n\tblo.n\t2f\n\tsub.w\tsp, sp, #4096\n\tstr.w\t$d, [sp]\n"
    #"\tsub.w\t$d, $d, #4096\n\tb.n\t1b\n2:\tsub.w\tsp, sp, $d\n\tldr.w\t$d, [sp]",
    (encode (op32 0xF5B05F80), (reg 16, $d), (op16 0xD306), (op32 0xF5AD5D80),
            (op32 0xF8CD0000), (reg 12, $d), (op32 0xF5A05080), (reg 8, $d), (reg 16, $d),
            (op16 0xE7F5), (op32 0xEBAD0D00), (reg 0, $d), (op32 0xF8DD0000), (reg 12, $d))>;

// Thread-locals.

def threadPointer : TargetNode<"THREAD_POINTER", SDTPtrLeaf>;
def READTP : ThumbInst<4, (outs GPR:$d), (ins), "mrc\tp15, #0, $d, c13, c0, #3",
                       (encode (op32 0xEE1D0F70), (reg 12, $d)), [(set $d, (threadPointer))]>;

/// What the linker makes of a variable's symbol with the SymbolFlag in the payload.
def linkerValue : TargetNode<"LINKER_VALUE", SDTPtrUnaryOp>;
def flaggedSymbol : ComplexPattern<i32, 2, "selectFlaggedSymbol", [linkerValue]>;
def : Pat<(i32 flaggedSymbol:$of), (ADDRESS $of)>;

// Atomics. Thumb2Lowering puts the barriers around these.

def DMB : ThumbInst<4, (outs), (ins), "dmb\tish", (encode (op32 0xF3BF8F5B)), [(atomic_fence)]>;

/// The loop is one instruction, so that no spill can come between its accesses.
/// It ends with "equal" if it has stored.
class CompareAndSwap<string size, int loading, int storing, int statusAt>
    : ThumbInst<20, (outs GPR:$old, GPR:$status), (ins GPR:$at, GPR:$expected, GPR:$new),
        "1:\tldrex"#size#"\t$old, [$at]\n\tcmp.w\t$old, $expected\n\tbne.n\t2f\n"
        #"\tstrex"#size#"\t$status, $new, [$at]\n\tcmp.w\t$status, #0\n\tbne.n\t1b\n2:",
        (encode (op32 loading), (reg 12, $old), (reg 16, $at),
                (op32 0xEBB00F00), (reg 16, $old), (reg 0, $expected), (op16 0xD104),
                (op32 storing), (reg statusAt, $status), (reg 12, $new), (reg 16, $at),
                (op32 0xF1B00F00), (reg 16, $status), (op16 0xD1F5))> {
  let Constraints = "@earlyclobber $old, @earlyclobber $status";
  let Defs = [CPSR];
  let mayLoad = true;
  let mayStore = true;
  let hasSideEffects = true;
}
def CAS   : CompareAndSwap<"", 0xE8500F00, 0xE8400000, 8>;
def CASB  : CompareAndSwap<"b", 0xE8D00F4F, 0xE8C00F40, 0>;
def CASH  : CompareAndSwap<"h", 0xE8D00F5F, 0xE8C00F50, 0>;

multiclass AtomicPatterns<string size, ValueType vt> {
  let MemoryVT = vt in {
    def NAME#Load : PatFrag<(ops node:$at), (atomic_load node:$at)>;
    def NAME#Store : PatFrag<(ops node:$t, node:$at), (atomic_store node:$t, node:$at)>;
    def NAME#Swap : PatFrag<(ops node:$at, node:$expected, node:$new),
                            (atomic_cmp_swap node:$at, node:$expected, node:$new)>;
  }
  def : Pat<(i32 (!cast<PatFrag>(NAME#"Load") addr:$at)), (Named<"LDR"#size#"i">.I $at)>;
  def : Pat<(!cast<PatFrag>(NAME#"Store") i32:$t, addr:$at), (Named<"STR"#size#"i">.I $t, $at)>;
  def : Pattern<(!cast<PatFrag>(NAME#"Swap") $at, i32:$expected, $new),
                [(resultOf 0, (Named<"CAS"#size>.I $at, $expected, $new)), (SELECTii 0, 1, CondEQ)]>;
}
defm atomicWord : AtomicPatterns<"", i32>;
defm atomicByte : AtomicPatterns<"B", i8>;
defm atomicHalf : AtomicPatterns<"H", i16>;

/// The only load of eight bytes that is sure to be atomic.
def loadPair : TargetNode<"ATOMIC_LOAD_PAIR", SDTUniform<2, 1, [SDTCisPtrTy<0>]>,
                          [SDNPMayLoad, SDNPSideEffect]>;
def LDREXD : ThumbInst<4, (outs GPR:$t, GPR:$u), (ins GPR:$at), "ldrexd\t$t, $u, [$at]",
                       (encode (op32 0xE8D0007F), (reg 12, $t), (reg 8, $u), (reg 16, $at)),
                       [(set $t, $u, (loadPair $at))]>;

// Traps.

let isTrap = true in
def UDF : ThumbInst<2, (outs), (ins), "udf\t#254", (encode (op16 0xDEFE)), [(trap)]>;
def BKPT : ThumbInst<2, (outs), (ins), "bkpt\t#0", (encode (op16 0xBE00)), [(debugtrap)]>;
