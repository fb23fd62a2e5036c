// Arithmetic on float lanes. X86VectorFloat.cpp lowers what is `Custom`.

def : Legal<[fadd, fsub, fmul, fdiv, fsqrt], FloatVectors>;
def : Custom<[setcc], FloatVectors>;

/// The first operand if it is less (greater) than the second, or else the second.
def X86minp : VectorNode<"MINP", 2>;
def X86maxp : VectorNode<"MAXP", 2>;
/// The payload is the instruction's predicate.
def X86cmpp : VectorNode<"CMPP", 2>;

multiclass Packed<int opcode, SDNode op> {
  defm PS : Binary128<opcode, op, v4f32>;
  defm PD : Binary128<!or(0x660000, opcode), op, v2f64>;
}
defm ADD : Packed<0x0F58, fadd>;
defm MUL : Packed<0x0F59, fmul>;
defm SUB : Packed<0x0F5C, fsub>;
defm DIV : Packed<0x0F5E, fdiv>;
defm MIN : Packed<0x0F5D, X86minp>;
defm MAX : Packed<0x0F5F, X86maxp>;
defm SQRTPS : Unary128<0x0F51, fsqrt, v4f32>;
defm SQRTPD : Unary128<0x660F51, fsqrt, v2f64>;
defm CMPPS : Binary128Imm<0x0FC2, X86cmpp, v4i32>;
defm CMPPD : Binary128Imm<0x660FC2, X86cmpp, v2i64>;

def X86roundp : VectorNode<"ROUNDP", 1>;
let Predicates = [HasSSE41] in {
  def : Custom<[froundeven, ffloor, fceil, ftrunc, frint, fnearbyint], FloatVectors>;
  defm ROUNDPS : Unary128Imm<0x660F3A08, X86roundp, v4f32>;
  defm ROUNDPD : Unary128Imm<0x660F3A09, X86roundp, v2f64>;
}

// Conversions. Between widths they read or write the two low 32-bit lanes. A float
// that is out of range becomes the least integer.

def : Custom<[sint_to_fp, uint_to_fp], FloatVectors, [v4i32, v2i32]>;
def : Custom<[uint_to_fp], [v2f64], [v2i64]>;
def : Custom<[fp_to_sint, fp_to_uint], [v4i32, v2i32], FloatVectors>;
def : Custom<[fpextend], [v2f64], [v2f32]>;
def : Custom<[fpround], [v2f32], [v2f64]>;

def X86cvtdq2p : VectorNode<"CVTDQ2P", 1>;
defm CVTDQ2PS  : Unary128<0x0F5B, X86cvtdq2p, v4f32>;
defm CVTTPS2DQ : Unary128<0xF30F5B, VectorNode<"CVTTPS2DQ", 1>, v4i32>;
defm CVTTPD2DQ : Unary128<0x660FE6, VectorNode<"CVTTPD2DQ", 1>, v4i32>;
defm CVTPD2PS  : Unary128<0x660F5A, VectorNode<"CVTPD2PS", 1>, v4f32>;

def X86cvtps2pd : VectorNode<"CVTPS2PD", 1>;
multiclass WidenLowHalf<int opcode, SDNode op> {
  def rr : SSEInst<!tolower(NAME), opcode, (outs VR128:$dst), (ins VR128:$src),
      [(set $dst, (v2f64 (op $src)))]>;
  def rm : SSEInst<!tolower(NAME), opcode, (outs VR128:$dst), (ins i64mem:$src),
      [(set $dst, (v2f64 (op (scalar_to_vector (TypeChoice<[i64, f64]> (load addr:$src))))))]>;
}
defm CVTDQ2PD : WidenLowHalf<0xF30FE6, X86cvtdq2p>;
defm CVTPS2PD : WidenLowHalf<0x0F5A, X86cvtps2pd>;
