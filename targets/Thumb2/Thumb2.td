// Thumb-2, as ARMv7-A and the M profiles have it, with the AAPCS.

include "dagsel/Target/LoadStore.td"

def Thumb2 : Target {
  let PointerType = i32;
}

// A float unit computes with singles, and perhaps with doubles. What a later version adds,
// it adds for both.
def VFP    : SubtargetFeature<"vfp3d16sp">;
def FP64   : SubtargetFeature<"vfp3d16", [VFP]>;
def VFP4   : SubtargetFeature<"vfp4d16sp", [VFP]>;
def VFP5   : SubtargetFeature<"fp-armv8d16sp", [VFP4]>;
def ThreadRegister : SubtargetFeature<"read-tp-tpidruro">;
def ReserveR9 : SubtargetFeature<"reserve-r9">;
def HWDiv  : SubtargetFeature<"hwdiv">;
def DSP    : SubtargetFeature<"dsp">;
def AClass : SubtargetFeature<"aclass">;
/// There is a float unit, though perhaps not one that dagsel computes with.
def FPRegs : SubtargetFeature<"fpregs">;
/// No instruction needs it. It decides where llc passes some values.
def NEON   : SubtargetFeature<"neon">;
/// The variant of the AAPCS that uses VFP registers. Only the triple sets it.
def HardFloat : SubtargetFeature<"hard-float-abi">;
// Only the triple sets these two.
/// ARMv6-M, or with V8M its successor; see Thumb1.td.
def Baseline : SubtargetFeature<"thumb1">;
def V8M : SubtargetFeature<"v8m">;

def StrictAlign : SubtargetFeature<"strict-align">;
/// The code cannot be read, so it holds neither literals nor tables.
def ExecuteOnly : SubtargetFeature<"execute-only">;
/// No address may be made with MOVW and MOVT, as only execute-only code does.
def NoMovt : SubtargetFeature<"no-movt">;
def LongCalls : SubtargetFeature<"long-calls">;
/// On ARMv6-M, the library's compare-and-swap takes no lock.
def Atomics32 : SubtargetFeature<"atomics-32">;

// The sizes of C's types, if the module gives them. They only go into the build attributes.
def ShortWideChars : SubtargetFeature<"wchar-16">;
def LongWideChars  : SubtargetFeature<"wchar-32">;
def ShortEnums     : SubtargetFeature<"enum-8">;
def LongEnums      : SubtargetFeature<"enum-32">;

foreach feature = [VFP, FP64, VFP4, VFP5, HWDiv, DSP, AClass, FPRegs, ExecuteOnly, V8M, Atomics32] in
  def Has#feature : Predicate<[feature]>;
def HasBaseline : Predicate<[Baseline]> { let IsTestedFirst = true; }
def LacksFPRegs : Predicate<[], [FPRegs]>;
def LacksBaseline : Predicate<[], [Baseline]>;
def IsV6M : Predicate<[Baseline], [V8M]>;
/// One of these holds for all but ARMv6-M.
defvar BeyondV6M = [LacksBaseline, HasV8M];

include "Thumb2Registers.td"
include "Thumb2Formats.td"
include "Thumb2Arith.td"
include "Thumb2Memory.td"
include "Thumb2Float.td"
include "Thumb2Control.td"
include "Thumb2Choices.td"
include "Thumb2DSP.td"
include "Thumb2Lowered.td"
include "Thumb2Atomics.td"
include "Thumb2State.td"
include "Thumb2ABI.td"
include "Thumb2Narrow.td"
include "Thumb2Actions.td"
include "Thumb1.td"
