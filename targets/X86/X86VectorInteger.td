// Arithmetic on integer lanes. X86VectorInteger.cpp lowers what is `Custom`.

def : Legal<[add, sub, and, or, xor], IntVectors>;
def : Legal<[saddsat, uaddsat, ssubsat, usubsat], [v16i8, v8i16]>;
def : Custom<[shl, srl, sra, mul, setcc, ctpop], IntVectors>;
def : Custom<[bswap], [v8i16, v4i32, v2i64]>;
def : Custom<[mulhu, mulhs], [v16i8, v4i32]>;
def : Custom<[abs], [v16i8, v8i16]>;
def : Custom<[umin, umax], [v8i16]>;
def : Custom<[vecreduce_add], [v16i8]>;
def : Custom<[vselect], Vectors>;
def : Legal<[select], Vectors>;
def : Legal<[mul, mulhu, mulhs, smin, smax], [v8i16]>;
def : Legal<[umin, umax], [v16i8]>;
let Predicates = [HasSSSE3] in
def : Legal<[abs], [v16i8, v8i16, v4i32]>;
let Predicates = [HasSSE41] in
def : Legal<[smin, smax, umin, umax], [v16i8, v8i16, v4i32]>;

defm PAND : Binary128<0x660FDB, and, IntVector>;
defm POR  : Binary128<0x660FEB, or, IntVector>;
defm PXOR : Binary128<0x660FEF, xor, IntVector>;
defm PANDN : VectorForms<"pandn", 0x660FDF, (ins VR128:$a)>;
let AddedComplexity = 2 in {
  def : Pat<(and (xor $a, allOnes), $b), (PANDNrr $a, $b)>;
  def : Pat<(and (xor $a, allOnes), (vectorMem $p)), (PANDNrm $a, $p)>;
}

defm PADDB   : Binary128<0x660FFC, add, v16i8>;
defm PADDW   : Binary128<0x660FFD, add, v8i16>;
defm PADDD   : Binary128<0x660FFE, add, v4i32>;
defm PADDQ   : Binary128<0x660FD4, add, v2i64>;
defm PSUBB   : Binary128<0x660FF8, sub, v16i8>;
defm PSUBW   : Binary128<0x660FF9, sub, v8i16>;
defm PSUBD   : Binary128<0x660FFA, sub, v4i32>;
defm PSUBQ   : Binary128<0x660FFB, sub, v2i64>;
defm PADDSB  : Binary128<0x660FEC, saddsat, v16i8>;
defm PADDSW  : Binary128<0x660FED, saddsat, v8i16>;
defm PADDUSB : Binary128<0x660FDC, uaddsat, v16i8>;
defm PADDUSW : Binary128<0x660FDD, uaddsat, v8i16>;
defm PSUBSB  : Binary128<0x660FE8, ssubsat, v16i8>;
defm PSUBSW  : Binary128<0x660FE9, ssubsat, v8i16>;
defm PSUBUSB : Binary128<0x660FD8, usubsat, v16i8>;
defm PSUBUSW : Binary128<0x660FD9, usubsat, v8i16>;
defm PMINUB  : Binary128<0x660FDA, umin, v16i8>;
defm PMAXUB  : Binary128<0x660FDE, umax, v16i8>;
defm PMINSW  : Binary128<0x660FEA, smin, v8i16>;
defm PMAXSW  : Binary128<0x660FEE, smax, v8i16>;
defm PMULLW  : Binary128<0x660FD5, mul, v8i16>;
defm PMULHW  : Binary128<0x660FE5, mulhs, v8i16>;
defm PMULHUW : Binary128<0x660FE4, mulhu, v8i16>;
defm PMULUDQ : Binary128<0x660FF4, VectorNode<"PMULUDQ", 2, [SDNPCommutative]>, v2i64>;
defm PMADDWD : Binary128<0x660FF5, VectorNode<"PMADDWD", 2, [SDNPCommutative]>, v4i32>;
defm PSADBW  : Binary128<0x660FF6, VectorNode<"PSADBW", 2, [SDNPCommutative]>, v2i64>;

let Predicates = [HasSSSE3] in {
  defm PABSB : Unary128<0x660F381C, abs, v16i8>;
  defm PABSW : Unary128<0x660F381D, abs, v8i16>;
  defm PABSD : Unary128<0x660F381E, abs, v4i32>;
}
let Predicates = [HasSSE41] in {
  defm PMINSB : Binary128<0x660F3838, smin, v16i8>;
  defm PMINSD : Binary128<0x660F3839, smin, v4i32>;
  defm PMINUW : Binary128<0x660F383A, umin, v8i16>;
  defm PMINUD : Binary128<0x660F383B, umin, v4i32>;
  defm PMAXSB : Binary128<0x660F383C, smax, v16i8>;
  defm PMAXSD : Binary128<0x660F383D, smax, v4i32>;
  defm PMAXUW : Binary128<0x660F383E, umax, v8i16>;
  defm PMAXUD : Binary128<0x660F383F, umax, v4i32>;
  defm PMULLD : Binary128<0x660F3840, mul, v4i32>;
  defm PMULDQ : Binary128<0x660F3828, VectorNode<"PMULDQ", 2, [SDNPCommutative]>, v2i64>;
}

// Comparisons give lanes of all ones or all zeros.

def X86pcmpeq : VectorNode<"PCMPEQ", 2, [SDNPCommutative]>;
def X86pcmpgt : VectorNode<"PCMPGT", 2>;
defm PCMPEQB : Binary128<0x660F74, X86pcmpeq, v16i8>;
defm PCMPEQW : Binary128<0x660F75, X86pcmpeq, v8i16>;
defm PCMPEQD : Binary128<0x660F76, X86pcmpeq, v4i32>;
defm PCMPGTB : Binary128<0x660F64, X86pcmpgt, v16i8>;
defm PCMPGTW : Binary128<0x660F65, X86pcmpgt, v8i16>;
defm PCMPGTD : Binary128<0x660F66, X86pcmpgt, v4i32>;
let Predicates = [HasSSE41] in
defm PCMPEQQ : Binary128<0x660F3829, X86pcmpeq, v2i64>;
let Predicates = [HasSSE42] in
defm PCMPGTQ : Binary128<0x660F3837, X86pcmpgt, v2i64>;

/// (if clear, if set, condition) Only the top bit of each lane of the condition counts.
def X86blendv : VectorNode<"BLENDV", 3>;
def InXMM0 : FixedRegister<VR128, XMM0>;
class VariableBlend<string mnemonic, int opcode, ValueType vt>
    : X86Inst<(outs VR128:$dst), (ins VR128:$a, VR128:$src, InXMM0:$cond),
              mnemonic#"\t$cond, $src, $dst", (encode (modrm NoPrefix, opcode, $dst, $src)),
              [(set $dst, (vt (X86blendv $a, $src, $cond)))]>, Requires<[HasSSE41]> {
  let Constraints = "$a = $dst";
}
def PBLENDVBrr : VariableBlend<"pblendvb", 0x660F3810, v16i8>;
def BLENDVPSrr : VariableBlend<"blendvps", 0x660F3814, v4f32>;
def BLENDVPDrr : VariableBlend<"blendvpd", 0x660F3815, v2f64>;

// Shifts of every lane by one amount: the payload, or the low 64 bits of a second
// vector. An oversized amount shifts all bits out. At v16i8, VSHLI and VSRLI shift
// the whole register by bytes.

def X86vshli : VectorNode<"VSHLI", 1>;
def X86vsrli : VectorNode<"VSRLI", 1>;
def X86vsrai : VectorNode<"VSRAI", 1>;
def X86vshl  : VectorNode<"VSHL", 2>;
def X86vsrl  : VectorNode<"VSRL", 2>;
def X86vsra  : VectorNode<"VSRA", 2>;

multiclass ShiftLanesByImm<int opcode, int digit, SDNode op, ValueType vt> {
  let Constraints = "$a = $dst" in
  def ri : X86Inst<(outs VR128:$dst), (ins VR128:$a, u8imm:$imm),
      !tolower(NAME)#"\t$imm, $dst",
      (encode (modrm NoPrefix, opcode, digit, $dst), (immediate 1, $imm))>;
  def : Pat<(vt (op:$n $a)), (!cast<Instruction>(NAME#"ri") $a, (payload $n))>;
}
multiclass ShiftLanes<int opcode, SDNode op, int immOpcode, int digit, SDNode immOp,
                      ValueType vt>
    : Binary128<opcode, op, vt>, ShiftLanesByImm<immOpcode, digit, immOp, vt>;
defm PSLLW : ShiftLanes<0x660FF1, X86vshl, 0x660F71, 6, X86vshli, v8i16>;
defm PSLLD : ShiftLanes<0x660FF2, X86vshl, 0x660F72, 6, X86vshli, v4i32>;
defm PSLLQ : ShiftLanes<0x660FF3, X86vshl, 0x660F73, 6, X86vshli, v2i64>;
defm PSRLW : ShiftLanes<0x660FD1, X86vsrl, 0x660F71, 2, X86vsrli, v8i16>;
defm PSRLD : ShiftLanes<0x660FD2, X86vsrl, 0x660F72, 2, X86vsrli, v4i32>;
defm PSRLQ : ShiftLanes<0x660FD3, X86vsrl, 0x660F73, 2, X86vsrli, v2i64>;
defm PSRAW : ShiftLanes<0x660FE1, X86vsra, 0x660F71, 4, X86vsrai, v8i16>;
defm PSRAD : ShiftLanes<0x660FE2, X86vsra, 0x660F72, 4, X86vsrai, v4i32>;
defm PSLLDQ : ShiftLanesByImm<0x660F73, 7, X86vshli, v16i8>;
defm PSRLDQ : ShiftLanesByImm<0x660F73, 3, X86vsrli, v16i8>;

// Without SSE4.1, a lane gets its sign by being doubled and shifted back.
class SignShift<int amount> : PatFrag<(ops node:$x), (X86vsrai node:$x)> {
  let Condition = (Equal Payload, amount);
}
def PMOVSXBWrr : ExtendLanes<"pmovsxbw", 0x660F3820,
                             (v8i16 (SignShift<8> (v16i8 (X86unpckl $src, $src))))>;
def PMOVSXWDrr : ExtendLanes<"pmovsxwd", 0x660F3823,
                             (v4i32 (SignShift<16> (v8i16 (X86unpckl $src, $src))))>;
