// Thumb-2, as ARMv7-A and ARMv7-M have it, with the AAPCS.

include "dagsel/Target/LoadStore.td"

def Thumb2 : Target {
  let PointerType = i32;
}

def VFP    : SubtargetFeature<"vfp3d16">;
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

foreach feature = [VFP, HWDiv, DSP, AClass, FPRegs] in
  def Has#feature : Predicate<[feature]>;
def LacksFPRegs : Predicate<[], [FPRegs]>;

include "Thumb2Registers.td"
include "Thumb2Formats.td"
include "Thumb2Arith.td"
include "Thumb2Memory.td"
include "Thumb2Float.td"
include "Thumb2Control.td"
include "Thumb2Choices.td"
include "Thumb2Lowered.td"
include "Thumb2Atomics.td"
include "Thumb2State.td"
include "Thumb2ABI.td"
include "Thumb2Narrow.td"
include "Thumb2Actions.td"
