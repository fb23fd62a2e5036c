// Addresses, loads and stores, and the data that lies among the code.

// Addresses.

/// A symbol, whose TargetFlags say how to reach it, and an offset.
def symbolPlus : Operand<i32> {
  let MIOperandInfo = (ops i32imm, i32imm);
  let PrintMethod = "printSymbolPlus";
}
let isReMaterializable = true in {
  def ADDRESS : Pseudo<(outs GPR:$d), (ins symbolPlus:$of)>;
  /// A register plus any offset.
  def LEA : Pseudo<(outs GPR:$d), (ins anyMem:$of)>;
}

// What ADDRESS becomes where there can be no literal.
/// (halfOf whether it is the upper one, symbol and offset)
def halfOf : EncodingStep<"halfOfAddress">;
def MOVWsym : Wide<(outs GPR:$d), (ins symbolPlus:$of), "movw", "$d, #:lower16:($of)", 0xF2400000,
                   (encode (reg 8, $d), (halfOf 0, $of))>;
let Constraints = "$a = $d" in
def MOVTsym : Wide<(outs GPR:$d), (ins GPR:$a, symbolPlus:$of), "movt", "$d, #:upper16:($of)",
                   0xF2C00000, (encode (reg 8, $d), (halfOf 1, $of))>;

def directGlobal : ComplexPattern<i32, 2, "selectDirectGlobal", [globaladdr], 4>;
/// Leaves out the offset.
def globalBase : ComplexPattern<i32, 2, "selectGlobalBase", [globaladdr]>;
/// The same, if a load can add the offset.
def nearGlobal : ComplexPattern<i32, 2, "selectNearGlobal", [], 6>;
def : Pat<(i32 directGlobal:$of), (ADDRESS $of)>;
def : Pat<(i32:$global globalBase:$of), (LEA (ops (ADDRESS $of), (symbolOffset $global)))>;

def addr      : BaseAndOffset<-255, 4095>;
def wordsAddr : BaseAndOffset<-1020, 1020, 4>;
def indexAddr : ComplexPattern<i32, 3, "selectIndexedAddress", [], 6>;

// Loads and stores.

def strideImm : RangedImmediate<-255, 255>;
def smallStride : ImmWhere<i32, (InRange Imm, -255, 255)>;

/// `opcode` is that of the form with an index.
multiclass Access<string name, int opcode, dag loaded, dag stored> {
  defvar registers = (encode (reg 12, $t), (reg 16, $at));
  def i : Wide<loaded, !con(stored, (ins offsetMem:$at)), name, "$t, $at", opcode,
               !con(registers, (encode (byteOffset $at))), "${p}${at:printQualifier}">;
  def r : Wide<loaded, !con(stored, (ins indexMem:$at)), name#".w", "$t, $at", opcode,
               !con(registers, (encode (index 0, $at), (indexShift $at)))>;
  // The base must not be the register that is stored.
  let Constraints = "$at = $next, @earlyclobber $next" in
  foreach form = ["pre", "post"] in
    def NAME#form : Wide<!con(loaded, (outs GPR:$next)), !con(stored, (ins GPR:$at, strideImm:$by)),
        name, !if(!eq(form, "pre"), "$t, [$at, $by]!", "$t, [$at], $by"),
        !or(opcode, !if(!eq(form, "pre"), 0xD00, 0x900)), !con(registers, (encode (stride $by)))>;
}
let mayLoad = true in {
  defm LDR   : Access<"ldr", 0xF8500000, (outs GPR:$t), (ins)>;
  defm LDRB  : Access<"ldrb", 0xF8100000, (outs GPR:$t), (ins)>;
  defm LDRH  : Access<"ldrh", 0xF8300000, (outs GPR:$t), (ins)>;
  defm LDRSB : Access<"ldrsb", 0xF9100000, (outs GPR:$t), (ins)>;
  defm LDRSH : Access<"ldrsh", 0xF9300000, (outs GPR:$t), (ins)>;
}
let mayStore = true in {
  defm STR  : Access<"str", 0xF8400000, (outs), (ins GPR:$t)>;
  defm STRB : Access<"strb", 0xF8000000, (outs), (ins GPR:$t)>;
  defm STRH : Access<"strh", 0xF8200000, (outs), (ins GPR:$t)>;
}

// The fields of one global share the register that holds its address.
defvar InGlobal = (ops (ADDRESS $of), (symbolOffset $global));
multiclass LoadPatterns<SDPatternOperator op, string name> {
  def : Pat<(i32 (op addr:$at)), (Named<name#"i">.I $at)>;
  def : Pat<(i32 (op indexAddr:$at)), (Named<name#"r">.I $at)>;
  def : Pat<(i32 (op (i32:$global nearGlobal:$of))), (Named<name#"i">.I InGlobal)>;
}
multiclass StorePatterns<SDPatternOperator op, string name> {
  def : Pat<(op i32:$t, addr:$at), (Named<name#"i">.I $t, $at)>;
  def : Pat<(op i32:$t, indexAddr:$at), (Named<name#"r">.I $t, $at)>;
  def : Pat<(op i32:$t, (i32:$global nearGlobal:$of)), (Named<name#"i">.I $t, InGlobal)>;
}
defm : LoadPatterns<load, "LDR">;
defm : LoadPatterns<zextloadi8, "LDRB">;
defm : LoadPatterns<extloadi8, "LDRB">;
defm : LoadPatterns<sextloadi8, "LDRSB">;
defm : LoadPatterns<zextloadi16, "LDRH">;
defm : LoadPatterns<extloadi16, "LDRH">;
defm : LoadPatterns<sextloadi16, "LDRSH">;
defm : StorePatterns<store, "STR">;
defm : StorePatterns<truncstorei8, "STRB">;
defm : StorePatterns<truncstorei16, "STRH">;

// Two words, at an address that must be a multiple of four. Neighbouring accesses
// become these after allocation.
class Pair<string name, int opcode, dag loaded, dag stored>
    : Wide<loaded, !con(stored, (ins wordsMem:$at)), name, "$t, $u, $at", opcode,
           (encode (reg 12, $t), (reg 8, $u), (reg 16, $at), (wordOffset $at))>;
let mayLoad = true in
def LDRD : Pair<"ldrd", 0xE9500000, (outs GPR:$t, GPR:$u), (ins)>;
let mayStore = true in
def STRD : Pair<"strd", 0xE9400000, (outs), (ins GPR:$t, GPR:$u)>;

/// An indexed access of `width` bits that updates its base at the time `form`.
class IsIndexed<string form, int width, bit isSigned> {
  code Code = "return isIndexedAccess(N, IndexedMode::"
              #!if(!eq(form, "pre"), "Pre", "Post")#"Increment, "#width#", "#isSigned#");";
}
multiclass IndexedPatterns<string suffix, int width, bit isSigned = false> {
  foreach form = ["pre", "post"] in {
    defvar test = IsIndexed<form, width, isSigned>.Code;
    defvar loading = PatFrag<(ops node:$at, node:$by), (indexed_load node:$at, node:$by), test>;
    def : Pat<(i32 (loading $at, smallStride:$by)), (Named<"LDR"#suffix#form>.I $at, $by)>;
    if !not(isSigned) then {
      defvar storing = PatFrag<(ops node:$t, node:$at, node:$by),
                               (indexed_store node:$t, node:$at, node:$by), test>;
      def : Pat<(storing i32:$t, $at, smallStride:$by), (Named<"STR"#suffix#form>.I $t, $at, $by)>;
    }
  }
}
defm : IndexedPatterns<"", 32>;
defm : IndexedPatterns<"B", 8>;
defm : IndexedPatterns<"H", 16>;
defm : IndexedPatterns<"SB", 8, true>;
defm : IndexedPatterns<"SH", 16, true>;

def PLD : Wide<(outs), (ins offsetMem:$at), "pld", "$at", 0xF810F000,
               (encode (reg 16, $at), (byteOffset $at))>;
def : Pat<(prefetch addr:$at), (PLD $at)>;

// Pushes and pops. A list has a bit for each register, and at least two here.

class RegisterList<int allowed> : RangedImmediate<1, allowed> {
  let ZeroBits = !xor(allowed, 0xffff);
  let PrintMethod = "printRegisterList";
}
defvar ListField = (encode (number 0, 0, $list));
let Uses = [SP], Defs = [SP] in {
  let mayStore = true in
  def PUSH : Wide<(outs), (ins RegisterList<0x5fff>:$list), "push.w", "$list", 0xE92D0000,
                  ListField>;
  let mayLoad = true in {
    def POP : Wide<(outs), (ins RegisterList<0x5fff>:$list), "pop.w", "$list", 0xE8BD0000,
                   ListField>;
    let isReturn = true, isTerminator = true, isBarrier = true in
    def POPRET : Wide<(outs), (ins RegisterList<0x9fff>:$list, variable_ops), "pop.w", "$list",
                      0xE8BD0000, ListField>;
  }
}

// Literals, and the instructions that read them. Each is a block of its own.

def literal   : EncodingStep<"literal">;
def address   : EncodingStep<"symbolicWord">;
def data      : EncodingStep<"data">;
/// (tableEntry bytes, its position in the table)
def tableEntry : EncodingStep<"tableEntry">;

def tLDRpc : Narrow<(outs LowGPR:$t), (ins brtarget:$at), "ldr.n", "$t, $at", 0x4800,
                    (encode (reg 8, $t), (literal 2))>;
def LDRpc : Wide<(outs GPR:$t), (ins brtarget:$at), "ldr.w", "$t, $at", 0xF8DF0000,
                 (encode (reg 12, $t), (literal 0))>;
let Constraints = "$a = $d", isNotDuplicable = true in
def ADDpc : Narrow<(outs GPR:$d), (ins GPR:$a), "add", "$d, pc", 0x4478, (encode (anyReg $d))>;

def WORD : ThumbInst<4, (outs), (ins i32imm:$value), ".long\t${value:printNumber}",
                     (encode (data $value))>;
def WORDabs : ThumbInst<4, (outs), (ins symbolPlus:$of), ".long\t$of", (encode (address $of))>;
/// The distance to the symbol from what the ADDpc at `from` reads as the PC.
def WORDrel : ThumbInst<4, (outs), (ins symbolPlus:$of, brtarget:$from),
                        ".long\t${of:printRelativeSymbol}", (encode (address $of))>;

foreach bytes = [1, 2] in
  def ENTRY#bytes : ThumbInst<bytes, (outs), (ins brtarget:$to, brtarget:$table, i32imm:$position),
      !if(!eq(bytes, 1), ".byte", ".short")#"\t($to-$table)/2",
      (encode (tableEntry bytes, $position))>;
