class Numbered<string prefix, int first, int last> {
  list<string> Names = !foreach(n, !range(first, !add(last, 1)), prefix#n);
}
defvar IntegerNames = !listconcat(
    ["zero", "ra", "sp", "gp", "tp"], Numbered<"t", 0, 2>.Names, ["s0", "s1"],
    Numbered<"a", 0, 7>.Names, Numbered<"s", 2, 11>.Names, Numbered<"t", 3, 6>.Names);
defvar FloatNames = !listconcat(
    Numbered<"ft", 0, 7>.Names, ["fs0", "fs1"], Numbered<"fa", 0, 7>.Names,
    Numbered<"fs", 2, 11>.Names, Numbered<"ft", 8, 11>.Names);

// The records go by the names of the ABI: ZERO, SP, A0, FA0.
foreach n = 0...31 in
  def !toupper(IntegerNames[n]) : Register<[IntegerNames[n]], n, n> {
    let OtherNames = !if(!eq(n, 8), ["x8", "fp"], ["x"#n]);
  }
foreach n = 0...31 in
  def !toupper(FloatNames[n]) : Register<[FloatNames[n]], n, !add(32, n)> {
    let OtherNames = ["f"#n];
  }

class Registers<string prefix, int first, int last> {
  list<Register> List =
      !foreach(name, Numbered<prefix, first, last>.Names, !cast<Register>(name));
}

// Compressed instructions can name A0 to A5, S0 and S1. T6 is the scratch register.
// On RV32, RISCVSubtarget.cpp halves the size.
def GPR : RegisterClass<[iPTR, i32, i1], 8,
    (add (sequence "A%u", 0, 7), (sequence "T%u", 0, 5), (sequence "S%u", 0, 11))>;
class FloatRegisters<ValueType vt, int bytes> : RegisterClass<[vt], bytes,
    (add (sequence "FA%u", 0, 7), (sequence "FT%u", 0, 11), (sequence "FS%u", 0, 11))>;
def FPR32 : FloatRegisters<f32, 4>, Requires<[HasF]>;
def FPR64 : FloatRegisters<f64, 8>, Requires<[HasD]>;

/// The linker's stubs may overwrite it too, and the epilogue leaves it alone.
def InT1 : FixedRegister<GPR, T1>;
