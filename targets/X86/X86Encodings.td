// The three encodings of an SSE instruction, which one record stands for: the legacy
// one, and VEX with 128 or 256 bits. ADDPSrr then has VADDPSrr and VADDPSYrr beside it.
// Code for AVX uses only VEX, since a processor is slow to change between the two.

// Without AVX, a 16-byte operand that is not aligned is a fault.
def alignedLoad : PatFrag<(ops node:$p), (load node:$p),
                          [{ return N.getMemOperand().getAlign() >= 16; }]>;
def pooledVector : PatFrag<(ops node:$p), (node pooled:$p),
    [{ return N.isLiteralOrVector() && !isBuildVectorAllZeros(DAG, V); }]>;
class VectorInMemory<SDPatternOperator read>
    : PatFrags<(ops node:$p), [(read addr:$p), (pooledVector node:$p)]>;

class VectorEncoding<bit isVEX, int size> {
  bit IsVEX = isVEX;
  bit IsLong = !eq(size, 256);
  int Bits = size;
  Predicate Needs = !if(isVEX, HasAVX, NoAVX);
  /// Around the name of the legacy record, and before its mnemonic.
  string Prefix = !if(isVEX, "V", "");
  string Suffix = !if(IsLong, "Y", "");
  string Letter = !tolower(Prefix);
  int Prefixes = !if(IsLong, VexL, NoPrefix);
  RegisterClass RC = !cast<RegisterClass>("VR"#size);
  Operand Mem = !cast<Operand>("i"#size#"mem");
  /// An operand that it can read from memory.
  PatFrags Source = VectorInMemory<!if(isVEX, load, alignedLoad)>;
}
def Legacy : VectorEncoding<false, 128>;
def VEX128 : VectorEncoding<true, 128>;
def VEX256 : VectorEncoding<true, 256>;
defvar AllEncodings = [Legacy, VEX128, VEX256];
defvar ShortEncodings = [Legacy, VEX128];
defvar VEXEncodings = [VEX128, VEX256];

/// Where a pattern for that encoding applies.
class On<VectorEncoding e, list<Predicate> needs = [], Predicate whenLong = HasAVX>
    : Requires<!listconcat([!if(e.IsLong, whenLong, e.Needs)], needs)>;
class In<VectorEncoding e, string name, string form = "rr"> {
  Instruction I = !cast<Instruction>(e.Prefix#name#e.Suffix#form);
}

/// "op [$imm,] $src, [$a,] $dst". The legacy encoding overwrites $a.
class SSEShape<VectorEncoding e, string mnemonic, dag defs, dag uses, list<dag> pattern,
               dag legacy, dag withFirst, dag withoutFirst>
    : X86Inst<defs, uses, "", (encode), pattern> {
  let Predicates = [e.Needs];
  list<string> Names = !foreach(i, !range(!size(uses)), !getdagname(uses, i));
  bit HasFirst = !not(!empty(!filter(name, Names, !eq(name, "a"))));
  bit HasImm = !not(!empty(!filter(name, Names, !eq(name, "imm"))));
  let AsmString = e.Letter#mnemonic#!if(HasImm, "\t$imm, $src, ", "\t$src, ")
                  # !if(!and(e.IsVEX, HasFirst), "$a, $dst", "$dst");
  let Constraints = !if(!and(HasFirst, !not(e.IsVEX)), "$a = $dst", "");
  let Encoding = !con(!cond(!not(e.IsVEX): (encode legacy), HasFirst: (encode withFirst),
                            true: (encode withoutFirst)),
                      !if(HasImm, (encode (immediate 1, $imm)), (encode)));
}
class SSEInst<VectorEncoding e, string mnemonic, int opcode, dag defs, dag uses,
              list<dag> pattern = [], int prefixes = NoPrefix>
    : SSEShape<e, mnemonic, defs, uses, pattern, (modrm prefixes, opcode, $dst, $src),
               (vex !or(prefixes, e.Prefixes), opcode, $dst, $a, $src),
               (vex !or(prefixes, e.Prefixes), opcode, $dst, 0, $src)>;
/// The same, where the destination is the r/m operand.
class SSEStore<VectorEncoding e, string mnemonic, int opcode, dag defs, dag uses,
               list<dag> pattern = [], int prefixes = NoPrefix>
    : SSEShape<e, mnemonic, defs, uses, pattern, (modrm prefixes, opcode, $src, $dst),
               (vex !or(prefixes, e.Prefixes), opcode, $src, $a, $dst),
               (vex !or(prefixes, e.Prefixes), opcode, $src, 0, $dst)>;
/// It gives the same whatever the register held.
class Fill<VectorEncoding e, string mnemonic, int opcode, RegisterClass rc, dag value>
    : X86Inst<(outs rc:$dst), (ins), e.Letter#mnemonic#"\t$dst, $dst"#!if(e.IsVEX, ", $dst", ""),
              !if(e.IsVEX, (encode (vex e.Prefixes, opcode, $dst, $dst, $dst)),
                           (encode (modrm NoPrefix, opcode, $dst, $dst))),
              [(set $dst, value)]> {
  let Predicates = [e.Needs];
  let isReMaterializable = true;
  let isAsCheapAsAMove = true;
}

/// The vectors with one kind of lane, and the feature that works on the long ones.
class LaneKind<list<ValueType> types, Predicate whenLong> : TypeChoice<types> {
  Predicate WhenLong = whenLong;
}
def Bytes   : LaneKind<[v16i8, v32i8], HasAVX2>;
def Words   : LaneKind<[v8i16, v16i16], HasAVX2>;
def Dwords  : LaneKind<[v4i32, v8i32], HasAVX2>;
def Qwords  : LaneKind<[v2i64, v4i64], HasAVX2>;
def Singles : LaneKind<[v4f32, v8f32], HasAVX>;
def Doubles : LaneKind<[v2f64, v4f64], HasAVX>;
def IntVector   : LaneKind<[Bytes, Words, Dwords, Qwords], HasAVX2>;
def FloatVector : LaneKind<[Singles, Doubles], HasAVX>;
/// Integers that an instruction for floats makes, or moves.
def DwordsOfFloats : LaneKind<[Dwords], HasAVX>;
def QwordsOfFloats : LaneKind<[Qwords], HasAVX>;
def AnyDwords : LaneKind<[Dwords, Singles], HasAVX>;
def AnyQwords : LaneKind<[Qwords, Doubles], HasAVX>;
def ShortVector : TypeChoice<VR128.RegTypes>;

/// A VectorNode whose operands are as long as it is. One that moves lanes does so
/// within each 128 bits, unless it says otherwise.
class SSENode<string name, int operands, list<SDNodeProperty> properties = []>
    : VectorNode<name, operands, properties> {
  let TypeProfile = SDTypeProfile<1, operands, !listconcat(
      !foreach(i, !range(!add(operands, 1)), SDTCisVec<i>),
      !foreach(i, !range(operands), SDTCisSameSizeAs<!add(i, 1), 0>))>;
}
class CommutingNode<string name> : SSENode<name, 2, [SDNPCommutative]>;
class PayloadIs<SDNode op, dag condition> : PatFrag<(ops node:$x), (op node:$x)> {
  let Condition = condition;
}

/// The register and memory forms of the instruction whose mnemonic is its name.
multiclass VectorForms<int opcode, bit isBinary, bit hasImm = false, bit commutes = false,
                       list<VectorEncoding> encodings = AllEncodings, int prefixes = NoPrefix> {
  foreach e = encodings in {
    defvar first = !if(isBinary, (ins e.RC:$a), (ins));
    defvar last = !if(hasImm, (ins u8imm:$imm), (ins));
    let mayLoad = true in
    def e.Prefix#NAME#e.Suffix#"rm" : SSEInst<e, !tolower(NAME), opcode, (outs e.RC:$dst),
        !con(first, (ins e.Mem:$src), last), [], prefixes>;
    let isCommutable = commutes, MemoryForm = e.Prefix#NAME#e.Suffix#"rm" in
    def e.Prefix#NAME#e.Suffix#"rr" : SSEInst<e, !tolower(NAME), opcode, (outs e.RC:$dst),
        !con(first, (ins e.RC:$src), last), [], prefixes>;
  }
}

/// Selects those forms. `source` has the operands $a and $b, or $b alone. `last` has
/// the immediate, if there is one, which may be made from the node $n.
multiclass VectorPatterns<string name, SDPatternOperator op, LaneKind vt, bit isBinary,
                          dag last = (ops), list<Predicate> needs = [],
                          list<VectorEncoding> encodings = AllEncodings, bit namesNode = false> {
  foreach e = encodings in
  foreach form = ["rr", "rm"] in {
    defvar source = !con(!if(isBinary, (op e.RC:$a), (op)),
                         !if(!eq(form, "rr"), (op e.RC:$b), (op (e.RC (e.Source $b)))));
    def : Pat<!if(namesNode, (vt:$n (e.RC source)), (vt (e.RC source))),
              !setdagop(!con(!if(isBinary, (ops $a, $b), (ops $b)), last),
                        !cast<Instruction>(e.Prefix#name#e.Suffix#form))>,
          On<e, needs, vt.WhenLong>;
  }
}

// An instruction with the patterns for its node. An immediate is the node's payload.

multiclass VectorUnary<int opcode, SDNode op, LaneKind vt, list<Predicate> needs = [],
                       list<VectorEncoding> encodings = AllEncodings>
    : VectorForms<opcode, false, false, false, encodings>,
      VectorPatterns<NAME, op, vt, false, (ops), needs, encodings>;
multiclass VectorUnaryImm<int opcode, SDNode op, LaneKind vt, list<Predicate> needs = [],
                          list<VectorEncoding> encodings = AllEncodings, int prefixes = NoPrefix>
    : VectorForms<opcode, false, true, false, encodings, prefixes>,
      VectorPatterns<NAME, op, vt, false, (ops (payload $n)), needs, encodings, true>;
multiclass VectorBinary<int opcode, SDNode op, LaneKind vt, list<Predicate> needs = [],
                        list<VectorEncoding> encodings = AllEncodings, int prefixes = NoPrefix>
    : VectorForms<opcode, true, false, !not(!empty(op.Properties)), encodings, prefixes>,
      VectorPatterns<NAME, op, vt, true, (ops), needs, encodings>;
multiclass VectorBinaryImm<int opcode, SDNode op, LaneKind vt, list<Predicate> needs = [],
                           list<VectorEncoding> encodings = AllEncodings>
    : VectorForms<opcode, true, true, false, encodings>,
      VectorPatterns<NAME, op, vt, true, (ops (payload $n)), needs, encodings, true>;
