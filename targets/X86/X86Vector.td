// SSE vectors: the classes of their instructions, and moves between vectors,
// scalars and memory.

defvar IntVectors = [v16i8, v8i16, v4i32, v2i64];
defvar FloatVectors = [v4f32, v2f64];
defvar Vectors = !listconcat(IntVectors, FloatVectors);
def IntVector : TypeChoice<IntVectors>;

// Without AVX, a 16-byte operand that is not aligned is a fault.
def alignedLoad : PatFrag<(ops node:$p), (load node:$p),
                          [{ return N.getMemOperand().getAlign() >= 16; }]>;
def pooledVector : PatFrag<(ops node:$p), (node pooled:$p),
    [{ return N.isLiteralOrVector() && !isBuildVectorAllZeros(DAG, V); }]>;
def vectorMem : PatFrags<(ops node:$p), [(alignedLoad addr:$p), (pooledVector node:$p)]>;

class VectorInst<string mnemonic, int opcode, dag uses, bit hasImm = false,
                 DAGOperand to = VR128, int prefixes = NoPrefix>
    : X86Inst<(outs to:$dst), !if(hasImm, !con(uses, (ins u8imm:$imm)), uses),
              mnemonic#!if(hasImm, "\t$imm, ", "\t")#"$src, $dst",
              !con((encode (modrm prefixes, opcode, $dst, $src)),
                   !if(hasImm, (encode (immediate 1, $imm)), (encode)))>;

/// The register and memory forms of an instruction. `first` has the operand that
/// it overwrites, if it reads that too.
multiclass VectorForms<string mnemonic, int opcode, dag first, bit hasImm = false,
                       bit commutes = false> {
  let Constraints = !if(!empty(first), "", "$a = $dst") in {
    let mayLoad = true in
    def rm : VectorInst<mnemonic, opcode, !con(first, (ins i128mem:$src)), hasImm>;
    let isCommutable = commutes, MemoryForm = NAME#"rm" in
    def rr : VectorInst<mnemonic, opcode, !con(first, (ins VR128:$src)), hasImm>;
  }
}

// An instruction whose mnemonic is its name, with the patterns for its node.

multiclass Unary128<int opcode, SDNode op, ValueType vt> {
  defm "" : VectorForms<!tolower(NAME), opcode, (ins)>;
  def : Pat<(vt (op $a)), (!cast<Instruction>(NAME#"rr") $a)>;
  def : Pat<(vt (op (vectorMem $p))), (!cast<Instruction>(NAME#"rm") $p)>;
}
multiclass Unary128Imm<int opcode, SDNode op, ValueType vt> {
  defm "" : VectorForms<!tolower(NAME), opcode, (ins), true>;
  def : Pat<(vt (op:$n $a)), (!cast<Instruction>(NAME#"rr") $a, (payload $n))>;
  def : Pat<(vt (op:$n (alignedLoad addr:$p))),
            (!cast<Instruction>(NAME#"rm") $p, (payload $n))>;
}
multiclass Binary128<int opcode, SDNode op, ValueType vt> {
  defm "" : VectorForms<!tolower(NAME), opcode, (ins VR128:$a), false,
                        !not(!empty(op.Properties))>;
  def : Pat<(vt (op $a, $b)), (!cast<Instruction>(NAME#"rr") $a, $b)>;
  def : Pat<(vt (op $a, (vectorMem $p))), (!cast<Instruction>(NAME#"rm") $a, $p)>;
}
multiclass Binary128Imm<int opcode, SDNode op, ValueType vt> {
  defm "" : VectorForms<!tolower(NAME), opcode, (ins VR128:$a), true>;
  def : Pat<(vt (op:$n $a, $b)), (!cast<Instruction>(NAME#"rr") $a, $b, (payload $n))>;
  def : Pat<(vt (op:$n $a, (vectorMem $p))),
            (!cast<Instruction>(NAME#"rm") $a, $p, (payload $n))>;
}

// Whole vectors. MOVUPS is as quick as MOVAPS on an address that is aligned.

def : Legal<[load, store], Vectors>;
def : Legal<[bitconvert], Vectors, Vectors>;
def : Pat<(vAny (load addr:$p)), (MOVUPSrm $p)>;
def : Pat<(store vAny:$v, addr:$p), (MOVUPSmr $p, $v)>;
def : Pat<(vAny (bitconvert vAny:$v)), (reuse $v)>;

def poolableVector : ComplexPattern<vAny, 3, "selectPooledConstant", [build_vector]>;
let isReMaterializable = true in {
  def MOVAPSconst : SSEInst<"movaps", 0x0F28, (outs VR128:$dst), (ins i128mem:$src),
      [(set $dst, poolableVector:$src)]>;
  let isAsCheapAsAMove = true in {
    def ZEROV : X86Inst<(outs VR128:$dst), (ins), "xorps\t$dst, $dst",
        (encode (modrm NoPrefix, 0x0F57, $dst, $dst)), [(set $dst, allZeros)]>;
    def ONESV : X86Inst<(outs VR128:$dst), (ins), "pcmpeqd\t$dst, $dst",
        (encode (modrm NoPrefix, 0x660F76, $dst, $dst)), [(set $dst, allOnes)]>;
  }
}

// Scalars into lanes.

def : Legal<[scalar_to_vector], Vectors>;
def : Custom<[build_vector, insertelt, extractelt, vector_shuffle], Vectors>;

/// An i32 in the first lane, and zeros in the others.
def X86movd : TargetNode<"MOVD", SDTypeProfile<1, 1, [SDTCisVT<0, v4i32>, SDTCisVT<1, i32>]>>;
def intoFirstLane : PatFrags<(ops node:$x), [(scalar_to_vector node:$x), (X86movd node:$x)]>;

def MOVDrm : SSEInst<"movd", 0x660F6E, (outs VR128:$dst), (ins i32mem:$src),
    [(set $dst, (v4i32 (intoFirstLane (load addr:$src))))]>;
def MOVQrm : SSEInst<"movq", 0xF30F7E, (outs VR128:$dst), (ins i64mem:$src),
    [(set $dst, (v2i64 (scalar_to_vector (load addr:$src))))]>;
def MOVDrr : SSEInst<"movd", 0x660F6E, (outs VR128:$dst), (ins GR32:$src)>;
def MOVQ64rr : SSEInst<"movq", 0x660F6E, (outs VR128:$dst), (ins GR64:$src),
    [(set $dst, (v2i64 (scalar_to_vector $src)))], RexW>;
def : Pat<(intoFirstLane UpTo32:$x), (MOVDrr $x)>;
def : Pat<(scalar_to_vector fAny:$x), (reuse $x)>;

multiclass InsertLane<int opcode, ValueType vt, IntWidth w, IntWidth from> {
  let Constraints = "$a = $dst" in {
    def rm : VectorInst<!tolower(NAME), opcode, (ins VR128:$a, w.Mem:$src), true, VR128,
                        from.Prefixes>;
    def rr : VectorInst<!tolower(NAME), opcode, (ins VR128:$a, from.RC:$src), true, VR128,
                        from.Prefixes>;
  }
  def : Pat<(insertelt vt:$a, (load addr:$p), imm:$lane),
            (!cast<Instruction>(NAME#"rm") $a, $p, $lane)>;
  def : Pat<(insertelt vt:$a, $x, imm:$lane), (!cast<Instruction>(NAME#"rr") $a, $x, $lane)>;
}
defm PINSRW : InsertLane<0x660FC4, v8i16, W16, W32>;
let Predicates = [HasSSE41] in {
  defm PINSRB : InsertLane<0x660F3A20, v16i8, W8, W32>;
  defm PINSRD : InsertLane<0x660F3A22, v4i32, W32, W32>;
  defm PINSRQ : InsertLane<0x660F3A22, v2i64, W64, W64>;
}

// Lanes into scalars. X86VectorShuffles.td has those that need a shuffle first.

def MOVDmr : SSEStore<"movd", 0x660F7E, (outs), (ins i32mem:$dst, VR128:$src),
    [(store (extractelt v4i32:$src, 0), addr:$dst)]>;
def MOVLPSmr : SSEStore<"movlps", 0x0F13, (outs), (ins i64mem:$dst, VR128:$src),
    [(store (extractelt v2i64:$src, 0), addr:$dst)]>;
def MOVHPSmr : SSEStore<"movhps", 0x0F17, (outs), (ins i64mem:$dst, VR128:$src),
    [(store (extractelt TypeChoice<[v2i64, v2f64]>:$src, 1), addr:$dst)]>;
def MOVD2Irr : SSEStore<"movd", 0x660F7E, (outs GR32:$dst), (ins VR128:$src),
    [(set $dst, (extractelt $src, 0))]>;
def MOVQ2Irr : SSEStore<"movq", 0x660F7E, (outs GR64:$dst), (ins VR128:$src),
    [(set $dst, (extractelt $src, 0))], RexW>;
def : Pat<(fAny (extractelt $v, 0)), (reuse $v)>;

/// The lane that the payload names, zero-extended.
def SDTExtractLane : SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVec<1>]>;
def X86pextrb : TargetNode<"PEXTRB", SDTExtractLane>;
def X86pextrw : TargetNode<"PEXTRW", SDTExtractLane>;

def PEXTRWrr : VectorInst<"pextrw", 0x660FC5, (ins VR128:$src), true, GR32>;
def : Pat<(X86pextrw:$n $v), (PEXTRWrr $v, (payload $n))>;

class ExtractLane<string mnemonic, int opcode, IntWidth w>
    : X86Inst<(outs w.RC:$dst), (ins VR128:$src, u8imm:$lane), mnemonic#"\t$lane, $src, $dst",
              (encode (modrm w.Prefixes, opcode, $src, $dst), (immediate 1, $lane))>;
def laterLane : ImmWhere<iAny, (NotEqual Imm, 0)>;
let Predicates = [HasSSE41] in {
  def PEXTRBrr : ExtractLane<"pextrb", 0x660F3A14, W32>;
  def PEXTRDrr : ExtractLane<"pextrd", 0x660F3A16, W32>;
  def PEXTRQrr : ExtractLane<"pextrq", 0x660F3A16, W64>;
  def : Pat<(X86pextrb:$n $v), (PEXTRBrr $v, (payload $n))>;
  def : Pat<(extractelt v4i32:$v, laterLane:$lane), (PEXTRDrr $v, $lane)>;
  def : Pat<(extractelt v2i64:$v, laterLane:$lane), (PEXTRQrr $v, $lane)>;
}

def : Legal<[sign_mask], [v16i8, v4i32, v2i64, v4f32, v2f64]>;
def : Custom<[sign_mask], [v8i16]>;
class SignMask<int opcode, list<ValueType> types>
    : SSEInst<!tolower(!substr(NAME, 0, 8)), opcode, (outs GR32:$dst), (ins VR128:$src),
              [(set $dst, (sign_mask TypeChoice<types>:$src))]>;
def PMOVMSKBrr : SignMask<0x660FD7, [v16i8]>;
def MOVMSKPSrr : SignMask<0x0F50, [v4i32, v4f32]>;
def MOVMSKPDrr : SignMask<0x660F50, [v2i64, v2f64]>;

include "X86VectorShuffles.td"
include "X86VectorInteger.td"
include "X86VectorFloat.td"
include "X86VectorIntrinsics.td"
