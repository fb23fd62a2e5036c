// x86-64, with the System V ABI.

include "dagsel/Target/Target.td"

def X86 : Target {
  let PointerType = i64;
}

// Code without SSE2 keeps to the general registers.
def SSE2   : SubtargetFeature<"sse2">;
def X87    : SubtargetFeature<"x87">;
def SoftFloat : SubtargetFeature<"soft-float">;
def SSE3   : SubtargetFeature<"sse3", [SSE2]>;
def SSSE3  : SubtargetFeature<"ssse3", [SSE3]>;
def SSE41  : SubtargetFeature<"sse4.1", [SSSE3]>;
def SSE42  : SubtargetFeature<"sse4.2", [SSE41]>;
def AVX    : SubtargetFeature<"avx", [SSE42]>;
def AVX2   : SubtargetFeature<"avx2", [AVX]>;
def FMA    : SubtargetFeature<"fma", [AVX]>;
def F16C   : SubtargetFeature<"f16c", [AVX]>;
/// It only decides how vectors of 512 bits are passed.
def AVX512 : SubtargetFeature<"avx512f", [AVX2, FMA, F16C]>;
def AES    : SubtargetFeature<"aes", [SSE2]>;
def PCLMUL : SubtargetFeature<"pclmul", [SSE2]>;
def VAES   : SubtargetFeature<"vaes", [AES, AVX2]>;
def VPCLMUL : SubtargetFeature<"vpclmulqdq", [PCLMUL, AVX]>;
def SHA    : SubtargetFeature<"sha", [SSE2]>;
def CRC32  : SubtargetFeature<"crc32">;
def POPCNT : SubtargetFeature<"popcnt">;
def LZCNT  : SubtargetFeature<"lzcnt">;
def BMI    : SubtargetFeature<"bmi">;
def BMI2   : SubtargetFeature<"bmi2">;
def MOVBE  : SubtargetFeature<"movbe">;
def CX16   : SubtargetFeature<"cx16">;
def RDRAND : SubtargetFeature<"rdrnd">;
def RDSEED : SubtargetFeature<"rdseed">;
/// Upper halves are cleared before other code runs.
def ClearsUpper : SubtargetFeature<"vzeroupper">;

foreach feature = [SSE2, SSE3, SSSE3, SSE41, SSE42, AVX, AVX2, FMA, F16C, AES, PCLMUL, VAES, VPCLMUL, SHA,
                   CRC32, POPCNT, LZCNT, BMI, BMI2, MOVBE, CX16, RDRAND, RDSEED] in
  def Has#feature : Predicate<[feature]>;
foreach feature = [SSSE3, SSE41, AVX, POPCNT, LZCNT, BMI, BMI2] in
  def No#feature : Predicate<[], [feature]>;
/// There are registers of 256 bits, but no instructions for their integers.
def OnlyAVX : Predicate<[AVX], [AVX2]>;

include "X86Registers.td"
include "X86ABI.td"
include "X86Formats.td"
include "X86Moves.td"
include "X86Arith.td"
include "X86Shifts.td"
include "X86Compare.td"
include "X86Control.td"
include "X86Bits.td"
include "X86Carries.td"
include "X86Encodings.td"
include "X86Float.td"
include "X86Select.td"
include "X86Lowered.td"
include "X86LongDouble.td"
include "X86State.td"
include "X86Actions.td"
include "X86Vector.td"
include "X86FusedFloat.td"
include "X86Crypto.td"
include "X86Intrinsics.td"
