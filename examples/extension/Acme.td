// RISC-V with one more instruction, which adds a product to a register.
include "RISCVSemantics.td"

def MAC : Instruction {
  let OutOperandList = (outs GPR:$rd);
  let InOperandList = (ins GPR:$sum, GPR:$rs1, GPR:$rs2);
  let Constraints = "$sum = $rd";
  // An R-type word with the opcode custom-0. Any assembler takes this spelling.
  let AsmString = ".insn\tr 0x0b, 0, 0, $rd, $rs1, $rs2 # mac";
  let Encoding = (encode (word 4, 0x0b), (bitField $rd, 7, 5),
                         (bitField $rs1, 15, 5), (bitField $rs2, 20, 5));
  let Size = 4;
}

// What the processor does, and where the compiler may use that.
def : Semantics<"MAC", (set $rd, (bvadd $sum, (bvmul $rs1, $rs2)))>;
def : Pat<(add (oneuse (mul iPTR:$a, $b)), $sum), (MAC $sum, $a, $b)>;
