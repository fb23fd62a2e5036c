// Armv8.0-A with NEON, little-endian, with the AAPCS64.
//
// Bits above a value's type are unknown, but an i1 is 0 or 1 in its low byte.

include "dagsel/Target/LoadStore.td"

def AArch64 : Target {
  let PointerType = i64;
}

// Code has both, or keeps to the general registers and has soft floats.
def FP   : SubtargetFeature<"fp-armv8">;
def NEON : SubtargetFeature<"neon", [FP]>;
def HasNEON : Predicate<[NEON]>;
foreach n = {1...7, 9...15, 20...28} in
  def ReserveX#n : SubtargetFeature<"reserve-x"#n>;
def CRC : SubtargetFeature<"crc">;
def AES : SubtargetFeature<"aes", [NEON]>;
def SHA2 : SubtargetFeature<"sha2", [NEON]>;
def Crypto : SubtargetFeature<"crypto", [AES, SHA2]>;
def RDM : SubtargetFeature<"rdm", [NEON]>;
def DotProd : SubtargetFeature<"dotprod", [NEON]>;
def LSE : SubtargetFeature<"lse">;
// Functions of libgcc choose between LSE and a loop as the program runs.
def OutlineAtomics : SubtargetFeature<"outline-atomics">;
// From Armv8.4 on, an aligned load of a pair is atomic.
def LSE2 : SubtargetFeature<"lse2">;
foreach version = ["8.1", "8.2", "8.3"] in
  def V#!subst(".", "", version)#A : SubtargetFeature<"v"#version#"a", [CRC, LSE]>;
foreach version = ["8.4", "8.5", "8.6", "8.7", "8.8", "8.9", "9", "9.1", "9.2", "9.3", "9.4",
                   "9.5", "9.6", "9.7"] in
  def V#!subst(".", "", version)#A : SubtargetFeature<"v"#version#"a", [CRC, LSE, LSE2]>;
foreach feature = [CRC, AES, SHA2, RDM, DotProd, LSE, LSE2] in
  def Has#!cast<string>(feature) : Predicate<[feature]>;

include "AArch64Registers.td"
include "AArch64Formats.td"
include "AArch64Integer.td"
include "AArch64Bits.td"
include "AArch64Memory.td"
include "AArch64Float.td"
include "AArch64VectorFormats.td"
include "AArch64Vector.td"
include "AArch64VectorWidths.td"
include "AArch64VectorFloat.td"
include "AArch64VectorLanes.td"
include "AArch64VectorMemory.td"
include "AArch64Crypto.td"
include "AArch64Control.td"
include "AArch64Atomics.td"
include "AArch64State.td"
include "AArch64Intrinsics.td"
include "AArch64Hardening.td"
include "AArch64ABI.td"
