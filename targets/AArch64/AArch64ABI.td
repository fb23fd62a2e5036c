// The calling convention, frames and object files of the AAPCS64 and its ELF ABI.

class AAPCS64 : CallingConvention {
  let IntegerArguments = Registers<"X", 0, 7>.List;
  let IntegerResults = IntegerArguments;
  let FloatArguments = Registers<"V", 0, 7>.List;
  let FloatResults = FloatArguments;
  let StructReturn = X8;
  let StaticChain = X15;
  let JumpRegister = X9;
  let ExceptionRegister = X0;
  let SelectorRegister = X1;
  let PairsStartEven = true;

  let CalleeSaved = Registers<"X", 19, 29>.List;
  let SavedAs = GPR64;
  // A call keeps only their low halves, so a function with vectors leaves these
  // alone; see getReservedUnits.
  let CalleeSavedFloats = Registers<"V", 8, 15>.List;
  let FloatsSavedAs = FPR64;

  let StackPointer = SP;
  let StackAlignment = 16;
  let ReturnAddress = X30;
  let FramePointer = X29;
  let BasePointer = X19;
  let Scratch = X16;
}
def : AAPCS64;
def : AAPCS64 {
  let Names = ["tailcc"];
  let PopsArguments = true;
}
let CalleeSaved = !listconcat(Registers<"X", 9, 15>.List, Registers<"X", 19, 29>.List) in {
  def : AAPCS64 { let Names = ["preserve_mostcc"]; }
  def : AAPCS64 {
    let Names = ["preserve_allcc"];
    let CalleeSavedFloats = Registers<"V", 8, 31>.List;
    let FloatsSavedAs = FPR128;
  }
}
/// A variadic function takes its arguments as C's do.
def : AAPCS64 {
  let Names = ["preserve_nonecc"];
  let IntegerArguments = !listconcat(Registers<"X", 20, 28>.List, Registers<"X", 0, 7>.List,
                                     Registers<"X", 10, 14>.List, [X9, X15]);
  let IntegerResults = Registers<"X", 0, 7>.List;
  let NarrowArguments = IntegerResults;
  let StructReturn = ?;
  let StaticChain = ?;
  let CalleeSaved = [X29];
  let CalleeSavedFloats = [];
}
/// Microsoft's also keeps X18. That has no record, so X16 takes it to the frame.
def : AAPCS64 {
  let Names = ["win64cc"];
  let CalleeSaved = !listconcat([X16], Registers<"X", 19, 29>.List);
}
let hasSideEffects = true in {
  def FROM_X18 : A64<(outs GPR64:$d), (ins), "mov\t$d, x18", 0xAA1203E0>;
  def TO_X18 : A64<(outs), (ins GPR64:$m), "mov\tx18, $m", 0xAA0003F2>;
}

def : Moves<[GPR64], MOVX, LDRX, STRX>;
def : Moves<[GPR32, GPR1], MOVW, LDRW, STRW>;
def : Moves<[FPR32, FPR16, FPR8], FMOVS, LDRS, STRS>;
def : Moves<[FPR64, VPR64], FMOVD, LDRD, STRD>;
def : Moves<[VPR, VPRLow, FPR128], MOVV, LDRQ, STRQ>;

/// Only the extended form of an addition can name the stack pointer.
def ADD_TO_POINTER : A64<(outs GPR64:$d), (ins GPR64:$n, GPR64:$m), "add\t$d, $n, $m, uxtx", 0x8B206000>;
def ANDXrr : Binary<"and", 0x8A000000, GPR64>;

def : FrameInstructions {
  let AddImmediate = ADDXri;
  let LoadImmediate = CONSTX;
  let Add = ADD_TO_POINTER;
  let And = ANDXrr;
  let Jump = B;
}
defm "" : FrameOperations<GPR64>;

def : ElfFormat {
  let Machine = 183;
  let AbsoluteRelocations = [0, 259, 258, 257]; // R_AARCH64_ABS16 to ABS64
  let RelativeRelocations = [0, 262, 261, 260]; // R_AARCH64_PREL16 to PREL64
  let Log2FunctionAlign = 2;
  let Nop = [0x1F, 0x20, 0x03, 0xD5];
}
