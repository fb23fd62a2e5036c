// A second calling convention, on top of Mini32.

// DEFINE: %{tblgen} = dag-tblgen -I %root/include -I %root/examples/mini32 %s -gen-descriptors
// DEFINE: %{case} =
// DEFINE: %{fails} = not %{tblgen} -D%{case} 2>&1 | FileCheck %s --check-prefix=%{case}

include "Mini32.td"

class Other<string name, list<Register> saved = [R5, R11, R12]> : CallingConvention {
  let Names = [name];
  let IntegerArguments = [R1];
  let IntegerResults = [R1];
  let CalleeSaved = saved;
  let SavedAs = GPR;
  let StackPointer = SP;
  let StackAlignment = 16;
  let ReturnAddress = LR;
  let FramePointer = R12;
  let BasePointer = R11;
  let Scratch = TMP;
}

// RUN: %{tblgen} -DVALID | FileCheck %s
#ifdef VALID
// It clobbers R1 to R4, R6 to R10, TMP and LR.
// CHECK: {CalleeSaved2, CalleeSavedFloats2, GPRRegClass, RegUnitMask{0x1820}, RegUnitMask{0x67de}, RegUnitMask{0x0}}
def : Other<"preserve_mostcc">;
#endif

// REDEFINE: %{case} = UNKNOWN
// RUN: %{fails}
#ifdef UNKNOWN
// UNKNOWN: error: no convention is named 'mine'
def : Other<"mine">;
#endif

// REDEFINE: %{case} = TWICE
// RUN: %{fails}
#ifdef TWICE
// TWICE: error: two conventions are named 'fastcc'
def : Other<"fastcc">;
#endif

// REDEFINE: %{case} = FRAME
// RUN: %{fails}
#ifdef FRAME
// FRAME: error: the StackAlignment must be the same as for 'ccc'
def : Other<"preserve_mostcc"> { let StackAlignment = 8; }
#endif

// REDEFINE: %{case} = POINTER
// RUN: %{fails}
#ifdef POINTER
// POINTER: error: the FramePointer must be among the CalleeSaved
def : Other<"preserve_mostcc", [R11]>;
#endif

// REDEFINE: %{case} = RESERVED
// RUN: %{fails}
#ifdef RESERVED
// RESERVED: error: ReservedArgumentBytes must be whole words, at least one for each of the IntegerArguments
def : Other<"preserve_mostcc"> { let ReservedArgumentBytes = 2; }
#endif

// REDEFINE: %{case} = LEADING
// RUN: %{fails}
#ifdef LEADING
// LEADING: error: OnlyLeadingFloats needs pairs that start even
def : Other<"preserve_mostcc"> { let OnlyLeadingFloats = true; }
#endif

// REDEFINE: %{case} = BYVAL
// RUN: %{fails}
#ifdef BYVAL
// BYVAL: error: SplitsByVal needs IntegerArguments that are defined one after another
def : Other<"preserve_mostcc"> { let SplitsByVal = true; let IntegerArguments = [R1, R3]; }
#endif
