// Arithmetic on float lanes. X86VectorFloat.cpp lowers what is `Custom`.

def : Legal<[fadd, fsub, fmul, fdiv, fsqrt], [FloatVector]>;
def : Legal<!foreach(r, Roundings, r.Node), [FloatVector]>, Requires<[HasSSE41]>;
def : Custom<[setcc], [FloatVector]>;

/// The first operand if it is less (greater) than the second, or else the second.
def X86minp : SSENode<"MINP", 2>;
def X86maxp : SSENode<"MAXP", 2>;
/// The payloads of these two are their immediates.
def X86cmpp : SSENode<"CMPP", 2>;
def X86roundp : SSENode<"ROUNDP", 1>;

multiclass Packed<int opcode, SDNode op> {
  defm PS : VectorBinary<opcode, op, Singles>;
  defm PD : VectorBinary<!or(0x660000, opcode), op, Doubles>;
}
defm ADD : Packed<0x0F58, fadd>;
defm MUL : Packed<0x0F59, fmul>;
defm SUB : Packed<0x0F5C, fsub>;
defm DIV : Packed<0x0F5E, fdiv>;
defm MIN : Packed<0x0F5D, X86minp>;
defm MAX : Packed<0x0F5F, X86maxp>;

/// It gives $a if that is on the `wanted` side of $b, and otherwise $b, for NaNs and zeros too.
class Extreme<PatFrag wanted, PatFrag exchanged, PatFrag inverse, PatFrag exchangedInverse>
    : PatFrags<(ops node:$a, node:$b), [(vselect (wanted node:$a, node:$b), node:$a, node:$b),
                                        (vselect (exchanged node:$b, node:$a), node:$a, node:$b),
                                        (vselect (inverse node:$a, node:$b), node:$b, node:$a),
                                        (vselect (exchangedInverse node:$b, node:$a), node:$b, node:$a)]>;
def lesser : Extreme<setolt, setogt, setuge, setule>;
def greater : Extreme<setogt, setolt, setule, setuge>;
def legacyCompare : PatFrag<(ops node:$a, node:$b), (X86cmpp node:$a, node:$b)> {
  let Condition = (IsUInt Payload, 3);
}
def setAny : SetCCWith<!listconcat(setDirect.CondCodes, setExchanged.CondCodes, [SETONE, SETUEQ])>;
def exchanged : PatFrag<(ops node:$a, node:$b), (setExchanged node:$b, node:$a)>;

foreach p = [Single, Double] in {
  defvar P = p.PackedName;
  defm "SQRT"#P : VectorUnary<!or(p.PackedPrefix, 0x0F51), fsqrt, p.Vector>;
  defm "ROUND"#P : VectorUnaryImm<!add(0x660F3A08, p.IsDouble), X86roundp, p.Vector, [HasSSE41]>;
  foreach r = Roundings in
    defm : VectorPatterns<"ROUND"#P, r.Node, p.Vector, false, (ops r.Mode), [HasSSE41]>;

  let AddedComplexity = 8 in
  foreach e = AllEncodings in {
    def : Pat<(p.Vector (lesser e.RC:$a, $b)), (In<e, "MIN"#P>.I $a, $b)>, On<e>;
    def : Pat<(p.Vector (greater e.RC:$a, $b)), (In<e, "MAX"#P>.I $a, $b)>, On<e>;
  }

  defm "CMP"#P : VectorForms<!or(p.PackedPrefix, 0x0FC2), true, true>;
  defm : VectorPatterns<"CMP"#P, legacyCompare, p.Mask, true, (ops (payload $n)), [], [Legacy], true>;
  defm : VectorPatterns<"CMP"#P, X86cmpp, p.Mask, true, (ops (payload $n)), [], VEXEncodings, true>;
}
class OfFloats<Precision p, PatFrag op> : PatFrag<(ops node:$a, node:$b), (op (p.Vector node:$a), node:$b)>;
foreach p = [Single, Double] in {
  defvar name = "CMP"#p.PackedName;
  defm : VectorPatterns<name, OfFloats<p, setAny>, p.Mask, true, (ops (predicateOf $n)), [], VEXEncodings, true>;
  defm : VectorPatterns<name, OfFloats<p, setDirect>, p.Mask, true, (ops (predicateOf $n)), [], [Legacy], true>;
  defm : VectorPatterns<name, OfFloats<p, exchanged>, p.Mask, true, (ops (exchangedPredicateOf $n)), [],
                        [Legacy], true>;
  defvar CMP = In<Legacy, name>.I;
  def : Pat<(VR128 (p.Mask (OfFloats<p, setone> VR128:$a, $b))), (PANDrr (CMP $a, $b, 7), (CMP $a, $b, 4))>,
        On<Legacy>;
  def : Pat<(VR128 (p.Mask (OfFloats<p, setueq> VR128:$a, $b))), (PORrr (CMP $a, $b, 3), (CMP $a, $b, 0))>,
        On<Legacy>;
}

// Conversions. Between widths, 128 bits have two narrow lanes or all four. A float that
// is out of range becomes the least integer.

def : Custom<[sint_to_fp, uint_to_fp], [FloatVector], [Dwords, v2i32]>;
def : Custom<[uint_to_fp], [Doubles], [Qwords]>;
def : Custom<[fp_to_sint, fp_to_uint], [Dwords, v2i32], [FloatVector]>;
def : Custom<[fpextend], [Doubles], [v2f32, v4f32]>;
def : Custom<[fpround], [v2f32, v4f32], [Doubles]>;
def : Custom<[fpextend], [f32], [f16]>, Requires<[HasF16C]>;
def : Custom<[fpround], [f16], [f32]>, Requires<[HasF16C]>;

def X86cvtdq2p : VectorNode<"CVTDQ2P", 1>;
def X86cvtps2pd : FromShort<"CVTPS2PD">;
def X86cvtph2ps : FromShort<"CVTPH2PS">;
def X86cvttps2dq : SSENode<"CVTTPS2DQ", 1>;
def X86cvtps2dq : SSENode<"CVTPS2DQ", 1>;
defm CVTDQ2PS  : VectorUnary<0x0F5B, X86cvtdq2p, Singles>;
defm CVTTPS2DQ : VectorUnary<0xF30F5B, X86cvttps2dq, DwordsOfFloats>;
defm CVTPS2DQ  : VectorUnary<0x660F5B, X86cvtps2dq, DwordsOfFloats>;
foreach e = AllEncodings in {
  defm CVTDQ2PD : ReadsPart<e, 0xF30FE6, X86cvtdq2p, Doubles, !div(e.Bits, 2), []>;
  defm CVTPS2PD : ReadsPart<e, 0x0F5A, X86cvtps2pd, Doubles, !div(e.Bits, 2), []>;
}

multiclass FromDoubles<int opcode, SDNode op, ValueType vt> {
  foreach e = AllEncodings in {
    def e.Prefix#NAME#e.Suffix#rr : SSEInst<e, !tolower(NAME), opcode, (outs VR128:$dst), (ins e.RC:$src),
        [(set $dst, (vt (op e.RC:$src)))]>;
    def e.Prefix#NAME#e.Suffix#rm : SSEInst<e, !tolower(NAME)#!cond(e.IsLong: "y", e.IsVEX: "x", true: ""),
        opcode, (outs VR128:$dst), (ins e.Mem:$src), [(set $dst, (vt (op (e.RC (e.Source $src)))))]>;
  }
}
def X86cvttpd2dq : VectorNode<"CVTTPD2DQ", 1>;
def X86cvtpd2dq : VectorNode<"CVTPD2DQ", 1>;
def X86cvtpd2ps : VectorNode<"CVTPD2PS", 1>;
defm CVTTPD2DQ : FromDoubles<0x660FE6, X86cvttpd2dq, v4i32>;
defm CVTPD2DQ  : FromDoubles<0xF20FE6, X86cvtpd2dq, v4i32>;
defm CVTPD2PS  : FromDoubles<0x660F5A, X86cvtpd2ps, v4f32>;

/// The payload says how to round, as ROUNDPS's does.
def X86cvtps2ph : VectorNode<"CVTPS2PH", 1>;
foreach e = VEXEncodings in {
  defm CVTPH2PS : ReadsPart<e, 0x660F3813, X86cvtph2ps, Singles, !div(e.Bits, 2), [HasF16C]>;
  def "VCVTPS2PH"#e.Suffix#rr : SSEStore<e, "cvtps2ph", 0x660F3A1D, (outs VR128:$dst),
      (ins e.RC:$src, u8imm:$imm)>;
  def : Pat<(v8i16 (X86cvtps2ph:$n e.RC:$a)), (In<e, "CVTPS2PH">.I $a, (payload $n))>, Requires<[HasF16C]>;
}
