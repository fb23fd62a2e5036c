// One description for pointers of 32 and 64 bits, with floats only under a feature.
// It has just what features.ll needs, and its encodings are empty words.

include "dagsel/Target/LoadStore.td"

def Wide   : SubtargetFeature<"wide">;
def Floats : SubtargetFeature<"floats">;
def IsWide    : Predicate<[Wide]>;
def HasFloats : Predicate<[Floats]>;

def Duo : Target {
  let PointerType = PointerByFeature<Wide, i64, i32>;
}

foreach n = 0...9 in
  def R#n : Register<["r"#n], n>;
foreach n = 0...3 in
  def F#n : Register<["f"#n], n>;
def GPR   : RegisterClass<[i32, i1], 4, (sequence "R%u", 0, 6)>;
def GPR64 : RegisterClass<[i64], 8, (add GPR)>, Requires<[IsWide]>;
def PTR   : RegisterClass<[iPTR], 4, (add GPR)>;
def FPR   : RegisterClass<[f32], 4, (sequence "F%u", 0, 3)>, Requires<[HasFloats]>;

def mem : MemoryOperand<(ops PTR, i32imm), 0>;
def addr : BaseAndOffset<-128, 127>;

class Inst<dag defs, dag uses, string operands> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let AsmString = !tolower(NAME)#operands;
  let Encoding = (encode (word 4, 0));
  let Size = 4;
}
class Binary<RegisterClass rc> : Inst<(outs rc:$a), (ins rc:$b, rc:$c), " $a, $b, $c">;
class Move<RegisterClass rc> : Inst<(outs rc:$a), (ins rc:$b), " $a, $b"> {
  let isMoveReg = true;
}
class Load<RegisterClass rc> : Inst<(outs rc:$a), (ins mem:$p), " $a, $p">, SignedReach<8>;
class Store<RegisterClass rc> : Inst<(outs), (ins rc:$a, mem:$p), " $a, $p">, SignedReach<8>;

// ADD works on a whole register, so an i32 needs ADDW once those are wider.
def ADD  : Binary<GPR>;
def ADDW : Binary<GPR>;
def AND  : Binary<GPR>;
def FADD : Binary<FPR>;
def ADDI : Inst<(outs GPR:$a), (ins GPR:$b, i32imm:$c), " $a, $b, $c">, SignedReach<8>;
def LI   : Inst<(outs GPR:$a), (ins i32imm:$c), " $a, $c">;
def : Pat<(add iPTR:$b, $c), (ADD $b, $c)>;
def : Pat<(add i32:$b, $c), (ADDW $b, $c)>, Requires<[IsWide]>;
def : Pat<(and iPTR:$b, $c), (AND $b, $c)>;
def : Pat<(fadd f32:$b, $c), (FADD $b, $c)>;
def : Legal<[add], [i32, i64]>;
def : Legal<[and], [iPTR]>;
def : Legal<[fadd], [f32]>;

def MOV  : Move<GPR>;
def FMOV : Move<FPR>;
def LW  : Load<GPR>;
def LD  : Load<GPR64>;
def FLW : Load<FPR> { let mayLoad = true; }
def SW  : Store<GPR>;
def SD  : Store<GPR64>;
def FSW : Store<FPR> { let mayStore = true; }
def : Pat<(i32 (load addr:$p)), (LW $p)>;
def : Pat<(i64 (load addr:$p)), (LD $p)>;
def : Pat<(store i32:$a, addr:$p), (SW $a, $p)>;
def : Pat<(store i64:$a, addr:$p), (SD $a, $p)>;
def : Legal<[load, store], [i32, i64]>;
#ifdef UNCOVERED
def : Legal<[and], [i32]>;
#endif

// Rules of each kind, for intrinsics.ll. LLVM must know the names, so they are borrowed.
def : Pat<(i32 imm:$c), (LI $c)>;
def saturate : TargetNode<"SATURATE", SDTIntUnaryOp>;
def SAT : Inst<(outs GPR:$a), (ins GPR:$b, i32imm:$c), " $a, $b, $c">;
def : Pat<(i32 (saturate:$n $b)), (SAT $b, (payload $n))>;
let Prefix = "arm." in {
  def : Intrinsic<"{s,u}add16", add>, Requires<[IsWide]>;
  def : IntrinsicRule<"{s,u}add16 qadd", (and (add $b, 7), $a)>;
  def : Intrinsic<"qsub", add>, Requires<[HasFloats]>;
  def : IntrinsicWithImm<"ssat", saturate, 1, 32>;
  def : IntrinsicRule<"ldrex", (load $a)>;
}

let isTerminator = true, isBarrier = true in {
  let isBranch = true in
  def B : Inst<(outs), (ins block:$to), " $to">, SignedReach<16>;
  let isReturn = true in
  def RET : Inst<(outs), (ins variable_ops), "">;
}
let isCall = true in
def CALL : Inst<(outs), (ins symbolic:$to, variable_ops), " $to">;
def : Pat<(ret), (RET)>;
def : Pat<(call wholeSymbol:$to), (CALL $to)>;

def : CallingConvention {
  let IntegerArguments = [R0, R1, R2, R3];
  let IntegerResults = [R0, R1];
  let FloatArguments = [F0, F1];
  let FloatResults = [F0];
  let CalleeSaved = [R5, R6];
  let SavedAs = GPR;
  let FramePointer = R6;
  let BasePointer = R5;
  let Scratch = R7;
  let ReturnAddress = R8;
  let StackPointer = R9;
  let StackAlignment = 16;
}
def : Moves<[GPR, PTR], MOV, LW, SW>;
def : Moves<[GPR64], MOV, LD, SD>;
def : Moves<[FPR], FMOV, FLW, FSW>;
def : FrameInstructions {
  let AddImmediate = ADDI;
  let LoadImmediate = LI;
  let Add = ADD;
  let And = AND;
  let Jump = B;
}
defm "" : FrameOperations<PTR>;
def : ElfFormat {
  let Machine = 0;
  let AbsoluteRelocations = [0, 0, 1, 2];
  let RelativeRelocations = [0, 0, 0, 0];
  let Log2FunctionAlign = 2;
  let Nop = [0];
}
