// The 16-bit encodings. Only Thumb1.td's patterns select them. Otherwise each is the
// `Narrowing` of a 32-bit instruction, and its operands say when it can stand in for that.

def imm3 : RangedImmediate<0, 7>;
def imm8 : RangedImmediate<0, 255>;

defvar TwoRegisters = (encode (reg 0, $d), (reg 3, $a));
class ThreeOperand<string name, int opcode, DAGOperand last, EncodingStep step = reg>
    : NarrowS<(outs LowGPR:$d), (ins LowGPR:$a, last:$b), name, "$d, $a, $b", opcode,
              !con(TwoRegisters, !if(!eq(step, reg), (encode (reg 6, $b)),
                                                     (encode (number 6, 0, $b))))>;
let Constraints = "$a = $d" in {
  class TwoAddress<string name, int opcode, string operands = "$d, $b">
      : NarrowS<(outs LowGPR:$d), (ins LowGPR:$a, LowGPR:$b), name, operands, opcode,
                (encode (reg 0, $d), (reg 3, $b))>;
  class ByteInPlace<string name, int opcode>
      : NarrowS<(outs LowGPR:$d), (ins LowGPR:$a, imm8:$b), name, "$d, $b", opcode,
                (encode (reg 8, $d), (number 0, 0, $b))>;
  class AdjustSP<string name, int opcode>
      : Narrow<(outs InSP:$d), (ins InSP:$a, RangedImmediate<0, 508, 4>:$b), name, "$d, $b",
               opcode, (encode (number 0, 2, $b))>;
}
class OneOperand<string name, int opcode>
    : Narrow<(outs LowGPR:$d), (ins LowGPR:$a), name, "$d, $a", opcode, TwoRegisters>;

// Additions and subtractions.
def tADDi8 : ByteInPlace<"add", 0x3000>, Narrowing<ADDri>;
def tSUBi8 : ByteInPlace<"sub", 0x3800>, Narrowing<SUBri>;
def tADDi3 : ThreeOperand<"add", 0x1C00, imm3, number>, Narrowing<ADDri>;
def tSUBi3 : ThreeOperand<"sub", 0x1E00, imm3, number>, Narrowing<SUBri>;
def tADDsp : AdjustSP<"add", 0xB000>, Narrowing<ADDri>;
def tSUBsp : AdjustSP<"sub", 0xB080>, Narrowing<SUBri>;
def tADDrsp : Narrow<(outs LowGPR:$d), (ins InSP:$a, RangedImmediate<0, 1020, 4>:$b), "add",
                     "$d, $a, $b", 0xA800, (encode (reg 8, $d), (number 0, 2, $b))>,
              Narrowing<ADDri>;
def tADDrr : ThreeOperand<"add", 0x1800, LowGPR>, Narrowing<ADDrr>;
def tSUBrr : ThreeOperand<"sub", 0x1A00, LowGPR>, Narrowing<SUBrr>;
let Constraints = "$a = $d" in
def tADDany : Narrow<(outs GPR:$d), (ins GPR:$a, GPR:$b), "add", "$d, $b", 0x4400,
                     (encode (anyReg $d), (reg 3, $b))>, Narrowing<ADDrr>;
def tNEG : NarrowS<(outs LowGPR:$d), (ins LowGPR:$a), "rsb", "$d, $a, #0", 0x4240, TwoRegisters>,
           Narrowing<RSBri>;
let Uses = [CPSR] in {
  def tADC : TwoAddress<"adc", 0x4140>, Narrowing<ADCrr> { let isCommutable = true; }
  def tSBC : TwoAddress<"sbc", 0x4180>, Narrowing<SBCrr>;
}
def tMUL : TwoAddress<"mul", 0x4340, "$d, $b, $d">, Narrowing<MUL> { let isCommutable = true; }

// Moves, logic and shifts.
def tMOVi : NarrowS<(outs LowGPR:$d), (ins imm8:$b), "mov", "$d, $b", 0x2000,
                    (encode (reg 8, $d), (number 0, 0, $b))>, Narrowing<MOVi>;
def tMVN : NarrowS<(outs LowGPR:$d), (ins LowGPR:$a), "mvn", "$d, $a", 0x43C0, TwoRegisters>,
           Narrowing<MVNr>;
def tAND : TwoAddress<"and", 0x4000>, Narrowing<ANDrr> { let isCommutable = true; }
def tEOR : TwoAddress<"eor", 0x4040>, Narrowing<EORrr> { let isCommutable = true; }
def tORR : TwoAddress<"orr", 0x4300>, Narrowing<ORRrr> { let isCommutable = true; }
def tBIC : TwoAddress<"bic", 0x4380>, Narrowing<BICrr>;
def tLSLr : TwoAddress<"lsl", 0x4080>, Narrowing<LSLrr>;
def tLSRr : TwoAddress<"lsr", 0x40C0>, Narrowing<LSRrr>;
def tASRr : TwoAddress<"asr", 0x4100>, Narrowing<ASRrr>;
def tRORr : TwoAddress<"ror", 0x41C0>, Narrowing<RORrr>;
def tLSLi : ThreeOperand<"lsl", 0x0000, amount, number>, Narrowing<LSLri>;
def tLSRi : ThreeOperand<"lsr", 0x0800, amount, number>, Narrowing<LSRri>;
def tASRi : ThreeOperand<"asr", 0x1000, amount, number>, Narrowing<ASRri>;
def tSXTH : OneOperand<"sxth", 0xB200>, Narrowing<SXTH>;
def tSXTB : OneOperand<"sxtb", 0xB240>, Narrowing<SXTB>;
def tUXTH : OneOperand<"uxth", 0xB280>, Narrowing<UXTH>;
def tUXTB : OneOperand<"uxtb", 0xB2C0>, Narrowing<UXTB>;
def tREV   : OneOperand<"rev", 0xBA00>, Narrowing<REV>;
def tREV16 : OneOperand<"rev16", 0xBA40>, Narrowing<REV16>;
def tREVSH : OneOperand<"revsh", 0xBAC0>, Narrowing<REVSH>;

// Comparisons. The form for any registers must have one that is not low.
class CompareTwo<string name, int opcode, RegisterClass first, RegisterClass second>
    : Narrow<(outs), (ins first:$a, second:$b), name, "$a, $b", opcode,
             (encode (anyReg $a), (reg 3, $b))>;
let isCompare = true, Defs = [CPSR] in {
  def tCMPi : Narrow<(outs), (ins LowGPR:$a, imm8:$b), "cmp", "$a, $b", 0x2800,
                     (encode (reg 8, $a), (number 0, 0, $b))>, Narrowing<CMPri>;
  def tCMPr    : CompareTwo<"cmp", 0x4280, LowGPR, LowGPR>, Narrowing<CMPrr>;
  def tCMPhigh : CompareTwo<"cmp", 0x4500, HighGPR, GPR>, Narrowing<CMPrr>;
  def tCMPlow  : CompareTwo<"cmp", 0x4500, LowGPR, HighGPR>, Narrowing<CMPrr>;
  def tTST     : CompareTwo<"tst", 0x4200, LowGPR, LowGPR>, Narrowing<TSTrr>;
}

// Loads and stores.
def lowIndexMem : MemoryOperand<(ops LowGPR, LowGPR), 0> {
  let PrintMethod = "printUnshiftedAddress";
}
class LowAccess<string name, int opcode, DAGOperand address, dag fields>
    : Narrow<!if(!eq(!substr(name, 0, 3), "ldr"), (outs LowGPR:$t), (outs)),
             !con(!if(!eq(!substr(name, 0, 3), "ldr"), (ins), (ins LowGPR:$t)), (ins address:$at)),
             name, "$t, $at", opcode, fields> {
  let mayLoad = !eq(!substr(name, 0, 3), "ldr");
  let mayStore = !not(mayLoad);
}
defvar ValueAndBase = (encode (reg 0, $t), (reg 3, $at));
class ByOffset<string name, int opcode, int log2Size>
    : LowAccess<name, opcode, OffsetAddress<LowGPR, 0, !shl(31, log2Size), !shl(1, log2Size)>,
                !con(ValueAndBase, (encode (offset 6, log2Size, $at)))>;
class ByIndex<string name, int opcode>
    : LowAccess<name, opcode, lowIndexMem, !con(ValueAndBase, (encode (index 6, $at)))>;
class OnStack<string name, int opcode>
    : LowAccess<name, opcode, OffsetAddress<InSP, 0, 1020, 4>,
                (encode (reg 8, $t), (offset 0, 2, $at))>;
def tLDRi   : ByOffset<"ldr", 0x6800, 2>, Narrowing<LDRi>;
def tSTRi   : ByOffset<"str", 0x6000, 2>, Narrowing<STRi>;
def tLDRsp  : OnStack<"ldr", 0x9800>, Narrowing<LDRi>;
def tSTRsp  : OnStack<"str", 0x9000>, Narrowing<STRi>;
def tLDRHi  : ByOffset<"ldrh", 0x8800, 1>, Narrowing<LDRHi>;
def tSTRHi  : ByOffset<"strh", 0x8000, 1>, Narrowing<STRHi>;
def tLDRBi  : ByOffset<"ldrb", 0x7800, 0>, Narrowing<LDRBi>;
def tSTRBi  : ByOffset<"strb", 0x7000, 0>, Narrowing<STRBi>;
def tLDRr   : ByIndex<"ldr", 0x5800>, Narrowing<LDRr>;
def tSTRr   : ByIndex<"str", 0x5000>, Narrowing<STRr>;
def tLDRHr  : ByIndex<"ldrh", 0x5A00>, Narrowing<LDRHr>;
def tSTRHr  : ByIndex<"strh", 0x5200>, Narrowing<STRHr>;
def tLDRBr  : ByIndex<"ldrb", 0x5C00>, Narrowing<LDRBr>;
def tSTRBr  : ByIndex<"strb", 0x5400>, Narrowing<STRBr>;
def tLDRSBr : ByIndex<"ldrsb", 0x5600>, Narrowing<LDRSBr>;
def tLDRSHr : ByIndex<"ldrsh", 0x5E00>, Narrowing<LDRSHr>;

/// The low registers, and bit 8 for the one other that the instruction allows.
def shortList : EncodingStep<"shortRegisterList">;
class ShortList<string name, int opcode, int allowed, dag more = (ins)>
    : Narrow<(outs), !con((ins RegisterList<allowed>:$list), more), name, "$list", opcode,
             (encode (shortList $list))>;
let Uses = [SP], Defs = [SP] in {
  let mayStore = true in
  def tPUSH : ShortList<"push", 0xB400, 0x40ff>, Narrowing<PUSH>;
  let mayLoad = true, isReturn = true, isTerminator = true, isBarrier = true in
  def tPOPRET : ShortList<"pop", 0xBC00, 0x80ff, (ins variable_ops)>, Narrowing<POPRET>;
}
