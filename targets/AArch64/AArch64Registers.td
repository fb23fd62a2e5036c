// X16 is the scratch register of frames, and X17 that of atomic loops. X18 is
// left to the platform.

foreach n = !listconcat(!range(17), !range(19, 31)) in
  def X#n : Register<["x"#n, "w"#n], n, n> {
    let OtherNames = !cond(!eq(n, 29) : ["fp"], !eq(n, 30) : ["lr"], true : []<string>);
  }
// The instruction decides which of these two the number 31 means.
def SP : Register<["sp", "wsp"], 31, 31>;
def ZR : Register<["xzr", "wzr"], 31>;
def NZCV : Register<["nzcv"]>;
foreach n = 0...31 in
  def V#n : Register<["v"#n, "q"#n, "d"#n, "s"#n, "h"#n, "b"#n], n, !add(64, n)> {
    let OtherNames = ["z"#n];
  }

class Registers<string prefix, int first, int last> {
  list<Register> List =
      !foreach(n, !range(first, !add(last, 1)), !cast<Register>(prefix#n));
}

class GeneralRegisters<ValueType vt, int bytes, int nameIndex>
    : RegisterClass<[vt], bytes, (add (sequence "X%u", 8, 15), (sequence "X%u", 0, 7),
                                      (sequence "X%u", 19, 29))> {
  let NameIndex = nameIndex;
}
def GPR64 : GeneralRegisters<i64, 8, 0>;
def GPR32 : GeneralRegisters<i32, 4, 1>;
def GPR1  : GeneralRegisters<i1, 4, 1>;

defvar FullVectors = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];
defvar HalfVectors = [v8i8, v4i16, v2i32, v2f32];
defvar Vectors = !listconcat(FullVectors, HalfVectors);
def AnyFull : TypeChoice<FullVectors>;
def AnyHalf : TypeChoice<HalfVectors>;

class VectorRegisters<list<ValueType> types, int bytes, int nameIndex>
    : RegisterClass<types, bytes, (add (sequence "V%u", 0, 7), (sequence "V%u", 16, 31),
                                       (sequence "V%u", 8, 15))> {
  let Predicates = [HasNEON];
  let NameIndex = nameIndex;
}
def VPR    : VectorRegisters<FullVectors, 16, 0>;
def VPR64  : VectorRegisters<HalfVectors, 8, 0>;
def FPR128 : VectorRegisters<FullVectors, 16, 1>;
def FPR64  : VectorRegisters<[f64], 8, 2>;
def FPR32  : VectorRegisters<[f32], 4, 3>;
def FPR16  : VectorRegisters<[f32], 4, 4>;
def FPR8   : VectorRegisters<[f32], 4, 5>;
/// A factor that is one 16-bit lane must be in one of these.
def VPRLow : VectorRegisters<FullVectors, 16, 0> {
  let MemberList = (add (sequence "V%u", 0, 15));
}

def InX0 : FixedRegister<GPR64, X0>;
def InX9 : FixedRegister<GPR64, X9>;
