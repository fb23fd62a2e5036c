// The same meanings, with registers of 32 bits.

#define RV32
include "RISCVSemantics.td"
