// x86-64, with the System V ABI.

include "dagsel/Target/Target.td"

def X86 : Target {
  let PointerType = i64;
}

// Code without SSE2 keeps to the general registers.
def SSE2   : SubtargetFeature<"sse2">;
def X87    : SubtargetFeature<"x87">;
def SoftFloat : SubtargetFeature<"soft-float">;
def SSSE3  : SubtargetFeature<"ssse3", [SSE2]>;
def SSE41  : SubtargetFeature<"sse4.1", [SSSE3]>;
def SSE42  : SubtargetFeature<"sse4.2", [SSE41]>;
def AVX    : SubtargetFeature<"avx", [SSE42]>;
def POPCNT : SubtargetFeature<"popcnt">;
def LZCNT  : SubtargetFeature<"lzcnt">;
def BMI    : SubtargetFeature<"bmi">;
def BMI2   : SubtargetFeature<"bmi2">;
def CX16   : SubtargetFeature<"cx16">;

foreach feature = [SSE2, SSSE3, SSE41, SSE42, AVX, POPCNT, LZCNT, BMI, BMI2, CX16] in
  def Has#feature : Predicate<[feature]>;

include "X86Registers.td"
include "X86ABI.td"
include "X86Formats.td"
include "X86Moves.td"
include "X86Arith.td"
include "X86Shifts.td"
include "X86Compare.td"
include "X86Control.td"
include "X86Float.td"
include "X86Select.td"
include "X86Lowered.td"
include "X86LongDouble.td"
include "X86State.td"
include "X86Actions.td"
include "X86Vector.td"
