// The calling convention, frames and object files of the RISC-V ELF psABI.

/// As LP64D has it. The other ABIs pass some floats as integers, which lowering sees to.
class Standard : CallingConvention {
  let IntegerArguments = Registers<"A", 0, 7>.List;
  let IntegerResults = [A0, A1];
  let FloatArguments = Registers<"FA", 0, 7>.List;
  let FloatResults = [FA0, FA1];
  let StaticChain = T2;
  let ExceptionRegister = A0;
  let SelectorRegister = A1;
  let FloatsUseIntegerRegisters = true;
  let VariadicPairsStartEven = true;
  let SplitsValues = true;

  let CalleeSaved = Registers<"S", 0, 11>.List;
  let SavedAs = GPR;
  let CalleeSavedFloats = Registers<"FS", 0, 11>.List;
  let FloatsSavedAs = FPR64;

  let StackPointer = SP;
  let StackAlignment = 16;
  let ReturnAddress = RA;
  let FramePointer = S0;
  let FramePointerBias = 16; // Two registers, so RISCVSubtarget.cpp halves it for RV32.
  let BasePointer = S1;
  let Scratch = T6;
}
def : Standard;
def : Standard {
  let Names = ["tailcc"];
  let PopsArguments = true;
}
/// The linker's stubs may write T1, T2 and T3. As in LLVM, it saves no floats.
def : Standard {
  let Names = ["preserve_mostcc"];
  let CalleeSaved = !listconcat(Registers<"S", 0, 11>.List, Registers<"A", 0, 7>.List, [T0, T4, T5, T6]);
  let CalleeSavedFloats = [];
}
def : Standard {
  let Names = ["machine_intrcc", "supervisor_intrcc"];
  let CalleeSaved = !listconcat(Registers<"S", 0, 11>.List, Registers<"A", 0, 7>.List,
                                Registers<"T", 0, 6>.List);
  let CalleeSavedFloats = !listconcat(Registers<"FS", 0, 11>.List, Registers<"FA", 0, 7>.List,
                                      Registers<"FT", 0, 11>.List);
}

def : Moves<[GPR], MV, LD, SD>;
def : Moves<[FPR32], FMV_S, FLW, FSW>;
def : Moves<[FPR64], FMV_D, FLD, FSD>;

def : FrameInstructions {
  let AddImmediate = ADDI;
  let LoadImmediate = LI;
  let Add = ADD;
  let And = AND;
  let Jump = J;
}
defm "" : FrameOperations<GPR>;

let hasSideEffects = true, Uses = [SP, T6], Defs = [SP] in
def PROBE_LOOP : RVInst<(outs), (ins),
    "1:\taddi\tsp, sp, -2048\n\tsw\tzero, 0(sp)\n\tbne\tsp, t6, 1b",
    (encode (word 4, 0x80010113), (word 4, 0x00012023), (word 4, 0xFFF11CE3))>;

def : ElfFormat {
  let Machine = 243;
  let AbsoluteRelocations = [0, 0, 1, 2]; // R_RISCV_32, R_RISCV_64
  let RelativeRelocations = [0, 0, 57, 0]; // R_RISCV_32_PCREL
  let Log2FunctionAlign = 2;
  let Nop = [0x13, 0x00, 0x00, 0x00];
}
