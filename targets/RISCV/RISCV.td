// RV64GC with the LP64D ABI.
//
// An i32 is always sign-extended in its register, as the W instructions leave it
// and as the ABI passes it, so comparing or widening one takes no instruction.
// An i1 is 0 or 1.

include "dagsel/Target/LoadStore.td"

def RISCV : Target {
  let PointerType = i64;
}

// Turning off a part of an extension turns off the whole.
foreach part = ["Zmmul", "Zaamo", "Zalrsc", "Zca", "Zcd"] in
  def "" # part : SubtargetFeature<!tolower(part)>;
def M   : SubtargetFeature<"m", [Zmmul]>;
def A   : SubtargetFeature<"a", [Zaamo, Zalrsc]>;
def C   : SubtargetFeature<"c", [Zca, Zcd]>;
def Zba : SubtargetFeature<"zba">;
def Zbb : SubtargetFeature<"zbb">;
foreach n = 5...30 in
  def ReserveX#n : SubtargetFeature<"reserve-x"#n>;
def FastMisaligned : SubtargetFeature<"unaligned-scalar-mem">;
// The ABI needs these two.
def F   : SubtargetFeature<"f">;
def D   : SubtargetFeature<"d", [F]>;
// With any of these, llc passes vectors in registers that dagsel does not have.
def Zve32x : SubtargetFeature<"zve32x">;
def Zve32f : SubtargetFeature<"zve32f", [Zve32x]>;
def Zve64x : SubtargetFeature<"zve64x", [Zve32x]>;
def Zve64f : SubtargetFeature<"zve64f", [Zve32x]>;
def Zve64d : SubtargetFeature<"zve64d", [Zve32x]>;
def VectorUnit : SubtargetFeature<"v", [Zve32x]>;

foreach feature = [M, A, C, Zba, Zbb] in
  def Has#feature : Predicate<[feature]>;

include "RISCVRegisters.td"
include "RISCVFormats.td"
include "RISCVInteger.td"
include "RISCVBitManip.td"
include "RISCVMemory.td"
include "RISCVControl.td"
include "RISCVFloat.td"
include "RISCVAtomics.td"
include "RISCVCompressed.td"
include "RISCVState.td"
include "RISCVABI.td"
