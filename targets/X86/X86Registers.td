// One record stands for a register at every width; the classes are its views.
// Bits above a value's type are unknown, but an i1 is 0 or 1 in its low byte.

def RAX : Register<["rax", "eax", "ax", "al"], 0, 0> { let OtherNames = ["ah"]; }
def RCX : Register<["rcx", "ecx", "cx", "cl"], 1, 2> { let OtherNames = ["ch"]; }
def RDX : Register<["rdx", "edx", "dx", "dl"], 2, 1> { let OtherNames = ["dh"]; }
def RBX : Register<["rbx", "ebx", "bx", "bl"], 3, 3> { let OtherNames = ["bh"]; }
def RSP : Register<["rsp", "esp", "sp", "spl"], 4, 7>;
def RBP : Register<["rbp", "ebp", "bp", "bpl"], 5, 6>;
def RSI : Register<["rsi", "esi", "si", "sil"], 6, 4>;
def RDI : Register<["rdi", "edi", "di", "dil"], 7, 5>;
foreach n = 8...15 in
  def R#n : Register<["r"#n, "r"#n#"d", "r"#n#"w", "r"#n#"b"], n, n>;
foreach n = 0...15 in
  def XMM#n : Register<["xmm"#n, "ymm"#n], n, !add(17, n)> {
    let OtherNames = ["zmm"#n];
  }
def EFLAGS : Register<["flags"], 0, 49>;

// Those that need no saving and no REX prefix come first. R12 and R13 come last
// because an address based on either is a byte longer.
class GeneralRegisters<ValueType vt, int bytes, int nameIndex>
    : RegisterClass<[vt], bytes, (add RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11,
                                      RBX, RBP, R14, R15, R12, R13)> {
  let NameIndex = nameIndex;
}
// Narrow values are copied at 32 bits, which does not wait for the old contents.
def GR64 : GeneralRegisters<i64, 8, 0>;
def GR32 : GeneralRegisters<i32, 4, 1>;
def GR16 : GeneralRegisters<i16, 4, 2>;
def GR8  : GeneralRegisters<i8, 4, 3>;
def GR1  : GeneralRegisters<i1, 4, 3>;

class XMMRegisters<list<ValueType> types, int bytes>
    : RegisterClass<types, bytes, (sequence "XMM%u", 0, 15)>, Requires<[HasSSE2]>;
def FR32  : XMMRegisters<[f32], 4>;
def FR64  : XMMRegisters<[f64], 8>;
def VR128 : XMMRegisters<[v16i8, v8i16, v4i32, v2i64, v4f32, v2f64], 16>;
let NameIndex = 1, Predicates = [HasAVX] in
def VR256 : XMMRegisters<[v32i8, v16i16, v8i32, v4i64, v8f32, v4f64], 32>;

def InCL  : FixedRegister<GR8, RCX>;
def InEAX : FixedRegister<GR32, RAX>;
def InECX : FixedRegister<GR32, RCX>;
def InEDX : FixedRegister<GR32, RDX>;
def InRAX : FixedRegister<GR64, RAX>;
def InRDX : FixedRegister<GR64, RDX>;
def InR11 : FixedRegister<GR64, R11>;
def InXMM0 : FixedRegister<VR128, XMM0>;
