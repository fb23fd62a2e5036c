// What a description must say of delay slots.

// DEFINE: %{tblgen} = dag-tblgen -I %root/include -I %root/examples/mini32 %s
// DEFINE: %{case} =
// DEFINE: %{fails} = not %{tblgen} -D%{case} 2>&1 | FileCheck %s --check-prefix=%{case}

include "Mini32.td"

def NOP : Inst<0, (outs), (ins), "nop">;
let hasDelaySlot = true in
def DELAYED : Branch<0x50, "bz.d", "DELAYED">;

// REDEFINE: %{case} = MISSING
// RUN: %{fails}
// MISSING: error: 'DELAYED' has a delay slot, so the target needs exactly one DelaySlots record

// REDEFINE: %{case} = OPERANDS
// RUN: %{fails}
#ifdef OPERANDS
// OPERANDS: error: the no-op of a delay slot needs a Size, and can have neither operands nor a slot
def : DelaySlots<MOV>;
#endif

// REDEFINE: %{case} = RELAXED
// RUN: %{fails}
#ifdef RELAXED
// RELAXED: error: a branch and its RelaxedForm must agree on hasDelaySlot
def : DelaySlots<NOP>;
let RelaxedForm = "DELAYED" in
def PROMPT : Branch<0x51, "bz.p", "PROMPT">;
#endif

// REDEFINE: %{case} = SIZE
// RUN: %{fails}
#ifdef SIZE
// SIZE: error: 'TWO' has a Size of 4, but its Encoding makes 8 bytes
def : DelaySlots<NOP>;
let Size = 4, Encoding = (encode (word 4, 0), (word 4, 0)) in
def TWO : Inst<0, (outs), (ins), "two">;
#endif
