// The AAPCS, of which only the VFP variant passes floats in their registers.

class AAPCS<list<string> names> : CallingConvention {
  let Names = names;
  let IntegerArguments = [R0, R1, R2, R3];
  let IntegerResults = IntegerArguments;
  let FloatArguments = Registers<"S", !range(16)>.List;
  let FloatResults = FloatArguments;
  let StaticChain = R12;
  let JumpRegister = R12;
  let CalleeSaved = Registers<"R", !range(4, 12)>.List;
  let SavedAs = GPR;
  let CalleeSavedFloats = Registers<"D", !range(8, 16)>.List;
  let FloatsSavedAs = DPR;

  let StackPointer = SP;
  let StackAlignment = 8;
  let ReturnAddress = LR;
  let FramePointer = R7;
  let BasePointer = R6;
  let OffsetsReachOnlyUp = true;
  let MaxFrameSize = !shl(1, 30);
  let ExceptionRegister = R0;
  let SelectorRegister = R1;
  let DescribesBodyOnly = true;
}
def : AAPCS<["ccc", "fastcc", "arm_aapcs_vfpcc"]>;
def : AAPCS<["tailcc"]> { let PopsArguments = true; }
/// The base variant, which is also all that LLVM makes of the other two here.
def : AAPCS<["arm_aapcscc", "preserve_mostcc", "preserve_allcc"]> { let FloatArguments = []; }

def : Moves<[GPR, LowGPR, HighGPR], MOVr, LDRi, STRi>;
def : Moves<[SPR], VMOVS, VLDRS, VSTRS>;
def : Moves<[DPR], VMOVD, VLDRD, VSTRD>;
def : OwnFramesAndEncoder<tB>;
