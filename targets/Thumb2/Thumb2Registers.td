// An i1 is 0 or 1 in the whole of its register.

foreach n = 0...12 in
  def R#n : Register<["r"#n], n, n> {
    let OtherNames = !cond(!eq(n, 9) : ["sb"], !eq(n, 10) : ["sl"], !eq(n, 11) : ["fp"],
                           !eq(n, 12) : ["ip"], true : []<string>);
  }
def SP : Register<["sp"], 13, 13> { let OtherNames = ["r13"]; }
def LR : Register<["lr"], 14, 14> { let OtherNames = ["r14"]; }
def CPSR : Register<["cpsr"]>;

class Registers<string prefix, list<int> numbers> {
  list<Register> List = !foreach(n, numbers, !cast<Register>(prefix#n));
}
foreach n = 0...31 in
  def S#n : Register<["s"#n], n, !add(64, n)>;
foreach n = 0...15 in
  def D#n : Register<["d"#n], n, !add(256, n)> {
    let OtherNames = ["q"#!div(n, 2)];
    let SubRegs = Registers<"S", [!mul(n, 2), !add(!mul(n, 2), 1)]>.List;
  }

def GPR : RegisterClass<[i32, i1], 4,
                        (add (sequence "R%u", 0, 7), R12, LR, (sequence "R%u", 8, 11))>;
/// Most 16-bit encodings have three bits for a register.
def LowGPR  : RegisterClass<[i32, i1], 4, (sequence "R%u", 0, 7)>;
def HighGPR : RegisterClass<[i32, i1], 4, (sub GPR, LowGPR)>;
def SPR : RegisterClass<[f32], 4, (sequence "S%u", 0, 31)>, Requires<[HasVFP]>;
def DPR : RegisterClass<[f64], 8, (sequence "D%u", 0, 15)>, Requires<[HasFP64]>;

def InSP  : FixedRegister<GPR, SP>;
def InR12 : FixedRegister<GPR, R12>;
