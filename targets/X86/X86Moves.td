// Loads, stores, constants, addresses and changes of width.

foreach w = [W32, W64] in {
  let isMoveReg = true, MemoryForm = "MOV"#w.Bits#"rm" in
  def MOV#w.Bits#rr : X86Inst<(outs w.RC:$dst), (ins w.RC:$src),
      "mov"#w.Suffix#"\t$src, $dst", (encode (modrm w.Prefixes, 0x89, $src, $dst))>;
  let canFoldAsLoad = true in
  def MOV#w.Bits#rm : X86Inst<(outs w.RC:$dst), (ins w.Mem:$src),
      "mov"#w.Suffix#"\t$src, $dst", (encode (modrm w.Prefixes, 0x8B, $dst, $src)),
      [(set $dst, (load addr:$src))]>;
}

foreach w = [W8, W16, W32, W64] in {
  def MOV#w.Bits#mr : X86Inst<(outs), (ins w.Mem:$dst, w.RC:$src),
      "mov"#w.Suffix#"\t$src, $dst",
      (encode (modrm w.Prefixes, !or(0x88, w.WideBit), $src, $dst)),
      [(store w.RC:$src, addr:$dst)]>;
  def MOV#w.Bits#mi : X86Inst<(outs), (ins w.Mem:$dst, i32imm:$imm),
      "mov"#w.Suffix#"\t$imm, $dst",
      (encode (modrm w.Prefixes, !or(0xC6, w.WideBit), 0, $dst),
              (immediate !if(!eq(w.Bits, 64), 4, !div(w.Bits, 8)), $imm)),
      [(store (w.VT simm32:$imm), addr:$dst)]>;
}
foreach w = [W8, W16, W32] in {
  defvar truncating = !cast<PatFrag>("truncstorei"#w.Bits);
  def : Pat<(truncating iAny:$src, addr:$dst),
            (!cast<Instruction>("MOV"#w.Bits#"mr") $dst, $src)>;
  def : Pat<(truncating imm:$imm, addr:$dst),
            (!cast<Instruction>("MOV"#w.Bits#"mi") $dst,
                (ImmXForm<(SignExtend Imm, w.Bits)> $imm))>;
}

// Constants and addresses. They are made again for each use, maybe between a
// compare and its user, so none of these may write the flags.

let isMoveImm = true, isReMaterializable = true, isAsCheapAsAMove = true in {
  def MOV32ri : X86Inst<(outs GR32:$dst), (ins i32imm:$imm), "movl\t$imm, $dst",
      (encode (plusReg NoPrefix, 0xB8, $dst), (immediate 4, $imm))>;
  def MOV64ri32 : X86Inst<(outs GR64:$dst), (ins i32imm:$imm), "movq\t$imm, $dst",
      (encode (modrm RexW, 0xC7, 0, $dst), (immediate 4, $imm)),
      [(set $dst, simm32:$imm)]>;
  let isAsCheapAsAMove = false in
  def MOV64ri : X86Inst<(outs GR64:$dst), (ins i64imm:$imm), "movabsq\t$imm, $dst",
      (encode (plusReg RexW, 0xB8, $dst), (immediate 8, $imm)),
      [(set $dst, imm:$imm)]>;
}
def : Pat<(UpTo32 imm:$imm), (MOV32ri $imm)>;
def : Pat<(i1 imm:$imm), (MOV32ri (zextImm $imm))>;
// Writing the low half of a register clears the high half.
let AddedComplexity = 1 in
def : Pat<(i64 uimm32:$imm), (MOV32ri $imm)>;
// Even an undefined i1 must be 0 or 1.
let AddedComplexity = 1 in
def : Pat<(i1 undef), (MOV32ri 0)>;

/// Arithmetic that one LEA does better than an ADD or a shift would.
def leaShape : ComplexPattern<iAny, 3, "selectLEA",
                              [add, or, shl, mul, frameindex, globaladdr], 12>;
let isReMaterializable = true in {
  def LEA32r : X86Inst<(outs GR32:$dst), (ins lea32mem:$src), "leal\t$src, $dst",
      (encode (modrm NoPrefix, 0x8D, $dst, $src))>;
  def LEA64r : X86Inst<(outs GR64:$dst), (ins anymem:$src), "leaq\t$src, $dst",
      (encode (modrm RexW, 0x8D, $dst, $src)), [(set $dst, leaShape:$src)]>;
  /// Reads the global offset table, which does not change.
  def MOV64got : X86Inst<(outs GR64:$dst), (ins i64mem:$src), "movq\t$src, $dst",
      (encode (modrm RexW, 0x8B, $dst, $src))>;
}
def : Pat<(UpTo32 leaShape:$src), (LEA32r $src)>;

def gotEntry : ComplexPattern<iPTR, 3, "selectGOTEntry", [globaladdr]> {
  let AlwaysMatches = true;
}
def gotEntryAlone : PatLeaf<(node gotEntry)> {
  let Condition = (IsUInt Payload, 32);
}
def : Pat<(i64 gotEntryAlone:$entry), (MOV64got $entry)>;
def : Pat<(i64:$symbol gotEntry:$entry),
          (LEA64r (ops (MOV64got $entry), zero_reg, (symbolOffset $symbol)))>;

// Extensions.

multiclass Extend<string mnemonic, int opcode, IntWidth from, IntWidth to> {
  defvar asm = mnemonic#from.Suffix#to.Suffix#"\t$src, $dst";
  def rm#from.Bits : X86Inst<(outs to.RC:$dst), (ins from.Mem:$src), asm,
      (encode (modrm to.Prefixes, opcode, $dst, $src))>;
  let MemoryForm = NAME#"rm"#from.Bits in
  def rr#from.Bits : X86Inst<(outs to.RC:$dst), (ins from.RC:$src), asm,
      (encode (modrm to.Prefixes, opcode, $dst, $src))>;
}
defm MOVZX32 : Extend<"movz", 0x0FB6, W8, W32>;
defm MOVZX32 : Extend<"movz", 0x0FB7, W16, W32>;
defm MOVSX32 : Extend<"movs", 0x0FBE, W8, W32>;
defm MOVSX32 : Extend<"movs", 0x0FBF, W16, W32>;
defm MOVSX64 : Extend<"movs", 0x0FBE, W8, W64>;
defm MOVSX64 : Extend<"movs", 0x0FBF, W16, W64>;
defm MOVSX64 : Extend<"movs", 0x63, W32, W64>;
/// A 32-bit move that is there to clear the high half, so never a mere copy.
let MemoryForm = "MOV32rm" in
def MOVZX64rr32 : X86Inst<(outs GR32:$dst), (ins GR32:$src), "movl\t$src, $dst",
    (encode (modrm NoPrefix, 0x89, $src, $dst))>;

multiclass ExtendPatterns<IntWidth from, ValueType to, string zero, string sign> {
  defvar suffix = "i"#from.Bits;
  defvar SignRR = !cast<Instruction>(sign#"rr"#from.Bits);
  defvar SignRM = !cast<Instruction>(sign#"rm"#from.Bits);
  defvar ZeroRM = !cast<Instruction>(zero);
  def : Pat<(to (sext from.RC:$x)), (SignRR $x)>;
  def : Pat<(to (!cast<PatFrag>("sext_inreg"#suffix) $x)), (SignRR $x)>;
  def : Pat<(to (sext (from.VT (load addr:$p)))), (SignRM $p)>;
  def : Pat<(to (!cast<PatFrag>("sextload"#suffix) addr:$p)), (SignRM $p)>;
  foreach kind = ["zextload", "extload"] in
    def : Pat<(to (!cast<PatFrag>(kind#suffix) addr:$p)), (ZeroRM $p)>;
}
defm : ExtendPatterns<W8, UpTo32, "MOVZX32rm8", "MOVSX32">;
defm : ExtendPatterns<W16, i32, "MOVZX32rm16", "MOVSX32">;
defm : ExtendPatterns<W8, i64, "MOVZX32rm8", "MOVSX64">;
defm : ExtendPatterns<W16, i64, "MOVZX32rm16", "MOVSX64">;
defm : ExtendPatterns<W32, i64, "MOV32rm", "MOVSX64">;

// A narrow load that wrote only part of its register would wait for the rest.
def : Pat<(i8 (load addr:$p)), (MOVZX32rm8 $p)>;
def : Pat<(i16 (load addr:$p)), (MOVZX32rm16 $p)>;

def : Pat<(zext TypeChoice<[i1, i8]>:$x), (MOVZX32rr8 $x)>;
def : Pat<(zext i16:$x), (MOVZX32rr16 $x)>;
def : Pat<(zext i32:$x), (MOVZX64rr32 $x)>;

def zeroAbove : PatLeaf<(node), [{ return isZeroAboveType(N); }]>;
def : Pat<(iAny (zext zeroAbove:$x)), (reuse $x)>;
let AddedComplexity = 1 in
def : Pat<(i8 (zext i1:$x)), (reuse $x)>;
def : Pat<(anyext iAny:$x), (reuse $x)>;
def : Pat<(UpTo32 (trunc $x)), (reuse $x)>;

let Uses = [RSP], Defs = [RSP] in {
  let mayStore = true in
  def PUSH64r : X86Inst<(outs), (ins GR64:$src), "pushq\t$src",
      (encode (plusReg NoPrefix, 0x50, $src))>;
  let mayLoad = true in
  def POP64r : X86Inst<(outs GR64:$dst), (ins), "popq\t$dst",
      (encode (plusReg NoPrefix, 0x58, $dst))>;
}
