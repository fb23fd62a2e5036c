// The stack, thread-locals and traps: the nodes that Thumb2Lowering makes for
// them, and their instructions.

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

// Traps.

let isTrap = true in
def UDF : ThumbInst<2, (outs), (ins), "udf\t#254", (encode (op16 0xDEFE)), [(trap)]>;
def BKPT : ThumbInst<2, (outs), (ins), "bkpt\t#0", (encode (op16 0xBE00)), [(debugtrap)]>;
