// RV32 and RV64, with any of the standard extensions below.
//
// A pattern for iPTR serves the whole register of either width. On RV64, an i32 is
// always sign-extended in its register, as the W instructions leave it and as the
// ABI passes it, so comparing or widening one takes no instruction. An i1 is 0 or 1.

include "dagsel/Target/LoadStore.td"

def Is32Bit : SubtargetFeature<"32bit">;
def Is64Bit : SubtargetFeature<"64bit">;
def RISCV : Target {
  let PointerType = PointerByFeature<Is64Bit, i64, i32>;
}

// Turning off a part of an extension turns off the whole.
foreach part = ["Zmmul", "Zaamo", "Zalrsc", "Zca", "Zicsr"] in
  def "" # part : SubtargetFeature<!tolower(part)>;
def M   : SubtargetFeature<"m", [Zmmul]>;
def A   : SubtargetFeature<"a", [Zaamo, Zalrsc]>;
def F   : SubtargetFeature<"f", [Zicsr]>;
def D   : SubtargetFeature<"d", [F]>;
def C   : SubtargetFeature<"c", [Zca]>;
foreach name = ["Zba", "Zbb", "Zbs", "Zicond", "Relax"] in
  def "" # name : SubtargetFeature<!tolower(name)>;
foreach n = 5...30 in
  def ReserveX#n : SubtargetFeature<"reserve-x"#n>;
def SaveRestore : SubtargetFeature<"save-restore">;
def FastMisaligned : SubtargetFeature<"unaligned-scalar-mem">;
// With any of these, llc passes vectors in registers that dagsel does not have.
def Zve32x : SubtargetFeature<"zve32x">;
def Zve32f : SubtargetFeature<"zve32f", [Zve32x]>;
def Zve64x : SubtargetFeature<"zve64x", [Zve32x]>;
def Zve64f : SubtargetFeature<"zve64f", [Zve32x]>;
def Zve64d : SubtargetFeature<"zve64d", [Zve32x]>;
def VectorUnit : SubtargetFeature<"v", [Zve32x]>;

// These follow from the module's ABI and code model. No input may name them.
def SingleABI : SubtargetFeature<"single-abi">;
def DoubleABI : SubtargetFeature<"double-abi", [SingleABI]>;
def Medlow : SubtargetFeature<"medlow">;

foreach feature = [M, A, F, D, C, Zba, Zbb, Zbs, Zicond, Medlow] in
  def Has#feature : Predicate<[feature]>;
def IsRV32 : Predicate<[], [Is64Bit]>;
def IsRV64 : Predicate<[Is64Bit]>;
/// For a narrowing row, which cannot exclude a feature.
def Has32Bit : Predicate<[Is32Bit], [Is64Bit]>;
class OnRV32<list<Predicate> more = []> : Requires<!listconcat(more, [IsRV32])>;
class OnRV64<list<Predicate> more = []> : Requires<!listconcat(more, [IsRV64])>;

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
