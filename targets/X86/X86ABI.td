// The calling conventions of the System V ABI, LLVM's variants of it, and Microsoft's.

class XMMRange<int first, int last> {
  list<Register> List = !foreach(n, !range(first, !add(last, 1)), !cast<Register>("XMM"#n));
}
defvar SavedByC = [RBP, R15, R14, R13, R12, RBX];
defvar ArgumentsOfC = [RDI, RSI, RDX, RCX, R8, R9];

class SystemV<list<string> names> : CallingConvention {
  let Names = names;
  let IntegerArguments = ArgumentsOfC;
  // C needs two. The third is for first-class aggregates and wide types.
  let IntegerResults = [RAX, RDX, RCX];
  let FloatArguments = XMMRange<0, 7>.List;
  let FloatResults = [XMM0, XMM1];
  let StructResult = RAX;
  let StaticChain = R10;
  let JumpRegister = R11;
  let CalleeSaved = SavedByC;
  let SavedAs = GR64;
  let FloatsSavedAs = VR128;

  let StackPointer = RSP;
  let StackAlignment = 16;
  let FramePointer = RBP;
  let BasePointer = RBX;
  let ExceptionRegister = RAX;
  let SelectorRegister = RDX;
  let ReturnAddressColumn = 16;
}

def : SystemV<["ccc", "x86_64_sysvcc"]>;
let FloatResults = [XMM0, XMM1, XMM2] in {
  def : SystemV<["fastcc"]>;
  def : SystemV<["tailcc"]> { let PopsArguments = true; }
}

let CalleeSaved = !listconcat(SavedByC, [RAX, RCX, RDX, RSI, RDI, R8, R9, R10]), StructResult = ? in {
  def : SystemV<["preserve_mostcc"]>;
  def : SystemV<["preserve_allcc"]> { let CalleeSavedFloats = XMMRange<0, 15>.List; }
}
def : SystemV<["coldcc"]> {
  let CalleeSaved = !listconcat(SavedByC, [RCX, RDX, RSI, RDI, R8, R9, R10, R11]);
  let CalleeSavedFloats = XMMRange<0, 15>.List;
}
def : SystemV<["x86_intrcc"]> {
  let IntegerArguments = [];
  let StaticChain = ?;
  let StructResult = ?;
  let AllowsVariadic = false;
  let CalleeSaved = !listconcat(SavedByC, [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11]);
  let CalleeSavedFloats = XMMRange<0, 15>.List;
}
def : SystemV<["preserve_nonecc"]> {
  let IntegerArguments = !listconcat([R12, R13, R14, R15], ArgumentsOfC, [R11, RAX]);
  let NarrowArguments = ArgumentsOfC;
  let StaticChain = ?;
  let AllowsVariadic = false;
  let CalleeSaved = [RBP];
}

def : SystemV<["win64cc"]> {
  let IntegerArguments = [RCX, RDX, R8, R9];
  let FloatArguments = XMMRange<0, 3>.List;
  let SharesPositions = true;
  let CopiesLongValues = true;
  let CalleeSaved = !listconcat(SavedByC, [RSI, RDI]);
  let CalleeSavedFloats = XMMRange<6, 15>.List;
}
