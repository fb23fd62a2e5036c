// The calling conventions of the System V ABI, and LLVM's variants of it.

class SystemV<string name> : CallingConvention {
  let Names = [name];
  let IntegerArguments = [RDI, RSI, RDX, RCX, R8, R9];
  // C needs two. The third is for first-class aggregates and wide types.
  let IntegerResults = [RAX, RDX, RCX];
  let FloatArguments = [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7];
  let FloatResults = [XMM0, XMM1];
  let StructResult = RAX;
  let StaticChain = R10;
  let CalleeSaved = [RBP, R15, R14, R13, R12, RBX];
  let SavedAs = GR64;

  let StackPointer = RSP;
  let StackAlignment = 16;
  let FramePointer = RBP;
  let BasePointer = RBX;
  let ExceptionRegister = RAX;
  let SelectorRegister = RDX;
  let ReturnAddressColumn = 16;
}

def : SystemV<"ccc">;
def : SystemV<"fastcc"> { let FloatResults = [XMM0, XMM1, XMM2]; }
def : SystemV<"preserve_mostcc"> {
  let CalleeSaved = [RBP, R15, R14, R13, R12, RBX, RAX, RCX, RDX, RSI, RDI, R8, R9, R10];
  let StructResult = ?;
}
