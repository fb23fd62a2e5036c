// Comparisons, what reads their flags, and branches, calls and traps.

def conditionOf : SDNodeXForm<setcc, "return getCondition(DAG, N);">;
def inverseOf : SDNodeXForm<setcc, "return getCondition(DAG, N) ^ 1;">;

// No one condition tests these two.
def : ExpandCondCodes<[SETONE, SETUEQ], [f32, f64]>;
def : Legal<[setcc], [AnyWidth, f32, f64]>;

/// TST leaves the carry clear, where a comparison with zero would set it.
def compareBits : PatFrag<(ops node:$a, node:$b), (compare (oneuse (and node:$a, node:$b)), 0)> {
  let CondCodes = [SETEQ, SETNE, SETGT, SETGE, SETLT, SETLE];
}
def compareEquality : PatFrag<(ops node:$a, node:$b), (compare node:$a, node:$b)> {
  let CondCodes = [SETEQ, SETNE];
}
def subtrahend : ImmWhere<AnyWidth, (InRange Imm, 1, 4095), ImmXForm<(Minus 0, Imm)>>;
def uimm5 : ImmWhere<AnyWidth, (IsUInt Imm, 5)>;
defvar Conditional = (encode (bitField $cc, 12, 4));

let isCompare = true, Defs = [NZCV] in {
  foreach w = [W, X] in {
    def CMP#w.Letter#ri : A64<(outs), (ins w.RC:$n, i32imm:$imm),
        "${imm:printCmpOrCmn}\t$n, #${imm:printMagnitude}", !or(w.SF, 0x7100001F),
        [(compare w.RC:$n, arithmeticImm:$imm)], (encode (arithImm $imm))>;
    def CMP#w.Letter#rs : WithShift<"cmp", 0x6B00001F, w, (outs)>;
    def CMP#w.Letter#rx : WithExtension<"cmp", 0x6B00001F, w, (outs)>;
    def TST#w.Letter#ri : WithMask<"tst", 0x7200001F, w, (outs)>;
    def TST#w.Letter#rs : WithShift<"tst", 0x6A00001F, w, (outs)>;
    // Unless $cc holds, the flags become $flags.
    let Uses = [NZCV] in
    foreach isImm = [0, 1] in
      def CCMP#w.Letter#!if(isImm, "ri", "rr") : A64<(outs),
          (ins w.RC:$n, !if(isImm, i32imm, w.RC):$m, i32imm:$flags, ccode:$cc),
          "ccmp\t$n, "#Pick<["", "#"], isImm>.S#"$m, #$flags, $cc", !or(w.SF, 0x7A400000, !shl(isImm, 11)),
          [], !con(Conditional, (encode (bitField $flags, 0, 4)))>;
  }
  foreach p = [Single, Double] in {
    def FCMP#p.Letter : A64<(outs), (ins p.RC:$n, p.RC:$m), "fcmp\t$n, $m",
                            !or(0x1E202000, p.Type), [(compare p.RC:$n, $m)]>;
    def FCMP#p.Letter#zero : A64<(outs), (ins p.RC:$n), "fcmp\t$n, #0.0",
                                 !or(0x1E202008, p.Type), [(compare p.RC:$n, fpZero)]>;
    let Uses = [NZCV] in
    def FCCMP#p.Letter : A64<(outs), (ins p.RC:$n, p.RC:$m, i32imm:$flags, ccode:$cc),
        "fccmp\t$n, $m, #$flags, $cc", !or(0x1E200400, p.Type), [],
        !con(Conditional, (encode (bitField $flags, 0, 4)))>;
  }
}
foreach w = [W, X] in {
  defvar CMP = Named<"CMP"#w.Letter#"rs">.I;
  def : Pat<(compare w.VT:$a, $b), (CMP $a, (ops $b, 0))>;
  def : Pat<(compare w.VT:$a, shifted:$b), (CMP $a, $b)>;
  def : Pat<(compare w.VT:$a, extended:$b), (Named<"CMP"#w.Letter#"rx">.I $a, $b)>;
  let AddedComplexity = -2 in
  def : Pat<(compareEquality (w.VT extended:$b), $a), (Named<"CMP"#w.Letter#"rx">.I $a, $b)>;
  let AddedComplexity = -2 in
  def : Pat<(compareEquality (w.VT shifted:$b), $a), (CMP $a, $b)>;
  def : Pat<(compareBits w.VT:$a, $b), (Named<"TST"#w.Letter#"rs">.I $a, (ops $b, 0))>;
  def : Pat<(compareBits w.VT:$a, logicalImm:$b), (Named<"TST"#w.Letter#"ri">.I $a, $b)>;
}

/// $d is $n if the condition holds, and otherwise made from $m.
class Select<string mnemonic, int opcode, RegisterClass rc>
    : A64<(outs rc:$d), (ins rc:$n, rc:$m, ccode:$cc), mnemonic#"\t$d, $n, $m, $cc", opcode, [],
          Conditional>;
let Uses = [NZCV] in {
  foreach w = [W, X] in {
    def CSEL#w.Letter : Select<"csel", !or(w.SF, 0x1A800000), w.RC>;
    def CSINC#w.Letter : Select<"csinc", !or(w.SF, 0x1A800400), w.RC>;
    def CSINV#w.Letter : Select<"csinv", !or(w.SF, 0x5A800000), w.RC>;
    def CSNEG#w.Letter : Select<"csneg", !or(w.SF, 0x5A800400), w.RC>;
  }
  foreach p = [Single, Double] in
    def FCSEL#p.Letter : Select<"fcsel", !or(0x1E200C00, p.Type), p.RC>;
  def CSET : A64<(outs GPR32:$d), (ins ccode:$cc), "cset\t$d, $cc", 0x1A9F17E0, [], Conditional>;
}

// Branches. One that is out of reach skips a jump instead.

multiclass Branches<dag uses, string mnemonic, string operands, int opcode, int width, dag rest,
                    bit testsFlags = false> {
  defvar all = !con((ins block:$to), uses,
                    (ins !if(testsFlags, ccode, RangedImmediate<CondEQ, CondNE>):$cc));
  defvar negation = !if(testsFlags, 1, 0x1000000);
  let isBranch = true, isTerminator = true, Uses = !if(testsFlags, [NZCV], []<Register>) in {
    let RelaxedForm = NAME#"_far" in
    def NAME : A64<(outs), all,
        mnemonic#!if(testsFlags, "$cc", "${cc:printZeroTest}")#"\t"#operands#"$to", opcode, [],
        !con(rest, (encode (bitSlice $to, 5, width, 2)))>,
        SignedReach<!add(width, 2), 4>, InvertsTo<NAME>;
    let Size = 8 in
    def _far : A64<(outs), all,
        mnemonic#!if(testsFlags, "${cc:printInverse}", "${cc:printInverseZeroTest}")#"\t"#operands#
            ".+8\n\tb\t$to", !xor(opcode, negation, 0x40), [],
        !con(rest, (encode (word 4, 0x14000000), (bitSlice $to, 0, 26, 2)))>,
        SignedReach<27, 4>;
  }
}
defm BCC : Branches<(ins), "b.", "", 0x54000000, 19, (encode (bitField $cc, 0, 4)), true>;
// The condition of these is CondEQ for zero, or CondNE.
foreach w = [W, X] in {
  defm CBZ#w.Letter : Branches<(ins w.RC:$d), "cb", "$d, ", !or(w.SF, 0x34000000), 19,
                               (encode (bitField $cc, 24, 1))>;
  defm TBZ#w.Letter : Branches<(ins w.RC:$d, RangedImmediate<0, !sub(w.Bits, 1)>:$bit),
      "tb", "$d, #$bit, ", 0x36000000, 14,
      (encode (bitField $cc, 24, 1), (bitField $bit, 19, 5), (bitSlice $bit, 31, 1, 5))>;
}
let isBranch = true, isTerminator = true, isBarrier = true in {
  def B : A64<(outs), (ins block:$to), "b\t$to", 0x14000000, [], (encode (bitSlice $to, 0, 26, 2))>,
          SignedReach<28, 4>;
  let isIndirectBranch = true in
  def BR : A64<(outs), (ins GPR64:$n), "br\t$n", 0xD61F0000, [(brind $n)]>;
}

def equality : SetCCWith<[SETEQ, SETNE]>;
def oneBit : ImmWhere<AnyWidth, (IsPowerOf2 UImm), ImmXForm<(TrailingZeros UImm)>>;
foreach w = [W, X] in {
  defvar TBZ = Named<"TBZ"#w.Letter>.I;
  defvar sign = !sub(w.Bits, 1);
  def : Pat<(brcond (equality:$c w.VT:$a, 0)), (Named<"CBZ"#w.Letter>.I taken, $a, (conditionOf $c))>;
  def : Pat<(brcond (equality:$c (and w.VT:$a, oneBit:$n), 0)), (TBZ taken, $a, $n, (conditionOf $c))>;
  def : Pat<(brcond (setlt w.VT:$a, 0)), (TBZ taken, $a, sign, CondNE)>;
  def : Pat<(brcond (setge w.VT:$a, 0)), (TBZ taken, $a, sign, CondEQ)>;
  def : Pat<(brcond (setgt w.VT:$a, -1)), (TBZ taken, $a, sign, CondEQ)>;
  foreach i = [0, 1] in {
    defvar narrow = !dag([sext_inregi8, sext_inregi16][i], [w.VT], ["a"]);
    def : Pat<(brcond (setlt narrow, 0)), (TBZ taken, $a, PickInt<[7, 15], i>.N, CondNE)>;
    def : Pat<(brcond (setgt narrow, -1)), (TBZ taken, $a, PickInt<[7, 15], i>.N, CondEQ)>;
  }
}
def : Pattern<(brcond (setcc:$c node, node)), [(flagsOf $c), (BCC taken, (conditionOf $c))]>;
def : Pat<(brcond (trunc $c)), (TBZW taken, $c, 0, CondNE)>;
def : Pat<(brcond (not $c)), (TBZW taken, $c, 0, CondEQ)>;
def : Pat<(brcond $c), (TBZW taken, $c, 0, CondNE)>;

// The other readers of the flags.

/// A shape of condition, what puts it into the flags, and what then tests it.
class Test<dag source, list<dag> steps, dag holds = (ops (conditionOf $c)),
           dag fails = (ops (inverseOf $c))> {
  dag Source = source;
  list<dag> Steps = steps;
  dag Holds = holds;
  dag Fails = fails;
}
/// The last instruction of `result` gets the condition as its last operand.
class Reads<Test test, dag source, dag result, bit holds = true>
    : Pattern<source, !listconcat(test.Steps,
          [!con(result, !setdagop(!if(holds, test.Holds, test.Fails), !getdagop(result)))])>;

def Compared : Test<(setcc:$c node, node), [(flagsOf $c)]>;
class BitTest<dag source> : Test<source, [(TSTWri $c, 1)], (ops CondNE), (ops CondEQ)>;

// The second comparison of an AND or an OR happens only if the first leaves the
// answer open.
def flagsThatFail : SDNodeXForm<setcc, "return getFlagsFor(getCondition(DAG, N) ^ 1);">;
def flagsThatHold : SDNodeXForm<setcc, "return getFlagsFor(getCondition(DAG, N));">;
class Chained<SDNode op, dag second, Instruction test>
    : Test<(op (oneuse (setcc:$first node, node)), (oneuse second)),
           [(flagsOf $first),
            !if(!eq(op, and), (test $x, $y, (flagsThatFail $c), (conditionOf $first)),
                              (test $x, $y, (flagsThatHold $c), (inverseOf $first)))]>;
class ChainsOf<SDNode op> {
  list<Test> All = [
    Chained<op, (setcc:$c i32:$x, $y), CCMPWrr>, Chained<op, (setcc:$c i32:$x, uimm5:$y), CCMPWri>,
    Chained<op, (setcc:$c i64:$x, $y), CCMPXrr>, Chained<op, (setcc:$c i64:$x, uimm5:$y), CCMPXri>,
    Chained<op, (setcc:$c f32:$x, $y), FCCMPS>, Chained<op, (setcc:$c f64:$x, $y), FCCMPD>];
}
defvar Joined = !listconcat(ChainsOf<and>.All, ChainsOf<or>.All);
defvar Chains = !foreach(test, Joined, Test<(oneuse test.Source), test.Steps>);

foreach test = !listconcat([Compared, BitTest<(trunc $c)>, BitTest<(node $c)>], Chains) in {
  def : Reads<test, (TypeChoice<[i1, i32]> (select test.Source, orZero:$t, orZero:$f)), (CSELW $t, $f)>;
  def : Reads<test, (i64 (select test.Source, orZero:$t, orZero:$f)), (CSELX $t, $f)>;
}
foreach test = Chains in
  def : Reads<test, (brcond test.Source), (BCC taken)>;
foreach test = !listconcat([Compared, BitTest<(node $c)>], Chains) in {
  def : Reads<test, (select test.Source, f32:$t, $f), (FCSELS $t, $f)>;
  def : Reads<test, (select test.Source, f64:$t, $f), (FCSELD $t, $f)>;
}
foreach test = !listconcat([Compared], Joined) in
  def : Reads<test, (i1 test.Source), (CSET)>;
def : Legal<[select], [i1, AnyWidth, f32, f64]>;

/// What a conditional select can make of its second operand.
class Changed<string name, dag source, dag operand> {
  string Name = name;
  dag Source = source;
  dag Operand = operand;
}
foreach w = [W, X] in {
  foreach other = [Changed<"CSINC", (oneuse (add $f, 1)), (ops $f)>,
                   Changed<"CSINV", (oneuse (not $f)), (ops $f)>,
                   Changed<"CSNEG", (oneuse (ineg $f)), (ops $f)>,
                   Changed<"CSINC", (node 1), (ops ZR)>,
                   Changed<"CSINV", (node -1), (ops ZR)>] in {
    defvar result = !setdagop(!con((ops $t), other.Operand), Named<other.Name#w.Letter>.I);
    def : Reads<Compared, (w.VT (select Compared.Source, orZero:$t, other.Source)), result>;
    def : Reads<Compared, (w.VT (select Compared.Source, other.Source, orZero:$t)), result, false>;
  }
  def : Reads<Compared, (w.VT (sext Compared.Source)), (Named<"CSINV"#w.Letter>.I ZR, ZR), false>;
  def : Reads<Compared, (add (w.VT (oneuse (zext Compared.Source))), $a),
              (Named<"CSINC"#w.Letter>.I $a, $a), false>;
  def : Reads<Compared, (xor (w.VT (oneuse (sext Compared.Source))), $a),
              (Named<"CSINV"#w.Letter>.I $a, $a), false>;

  // The sign of a number, spread over its width, is a mask.
  defvar signs = (ops $a, !add(128, w.Bits, -1));
  defvar keep = Named<"AND"#w.Letter#"rs">.I;
  defvar clear = Named<"AND"#w.Letter#"not">.I;
  def : Pat<(select (setlt w.VT:$a, 0), w.VT:$b, 0), (keep $b, signs)>;
  def : Pat<(select (setlt w.VT:$a, 0), 0, w.VT:$b), (clear $b, signs)>;
  def : Pat<(select (setgt w.VT:$a, -1), w.VT:$b, 0), (clear $b, signs)>;
  def : Pat<(select (setgt w.VT:$a, 0), $a, 0), (clear $a, signs)>;

  // Minus one, zero or one, by the order of two numbers.
  foreach i = [0, 1] in
    def : Pattern<(w.VT (sub (oneuse (zext ([setgt, setugt][i] w.VT:$a, $b))),
                             (oneuse (zext ([setlt, setult][i] $a, $b))))),
                  [(Named<"CMP"#w.Letter#"rs">.I $a, (ops $b, 0)),
                   (Named<"CSINV"#w.Letter>.I (CSET PickInt<[CondGT, CondHI], i>.N), ZR,
                                              PickInt<[CondGE, CondHS], i>.N)]>;

  // A subtraction that borrows clears the carry.
  defvar sum = Named<"ADD"#w.Letter#"flags">.I;
  defvar difference = Named<"SUB"#w.Letter#"flags">.I;
  defvar step = Named<"ADDS"#w.Letter#"ri">.I;
  foreach i = [0, 1] in {
    defvar overflows = (CSET PickInt<[CondVS, CondHS], i>.N);
    defvar borrows = (CSET PickInt<[CondVS, CondLO], i>.N);
    def : Pattern<([saddo, uaddo][i] w.VT:$a, $b), [(sum $a, $b), overflows]>;
    def : Pattern<([saddo, uaddo][i] w.VT:$a, arithmeticImm:$b), [(step $a, $b), overflows]>;
    def : Pattern<([ssubo, usubo][i] w.VT:$a, $b), [(difference $a, $b), borrows]>;
    def : Pattern<([ssubo, usubo][i] w.VT:$a, subtrahend:$b), [(step $a, $b), borrows]>;
  }
  def : Pattern<(abds w.VT:$a, $b), [(difference:$t $a, $b), (Named<"CSNEG"#w.Letter>.I $t, $t, CondGE)]>;
  def : Pattern<(abdu w.VT:$a, $b), [(difference:$t $a, $b), (Named<"CSNEG"#w.Letter>.I $t, $t, CondHS)]>;
  def : Pat<(uaddsat w.VT:$a, $b), (Named<"CSINV"#w.Letter>.I (sum $a, $b), ZR, CondLO)>;
  def : Pat<(usubsat w.VT:$a, $b), (Named<"CSEL"#w.Letter>.I (difference $a, $b), ZR, CondHS)>;
  def : Pat<(usubsat w.VT:$a, subtrahend:$b), (Named<"CSEL"#w.Letter>.I (step $a, $b), ZR, CondHS)>;
}
def : Legal<[saddo, uaddo, ssubo, usubo, uaddsat, usubsat, abds, abdu], [AnyWidth]>;

// A jump table holds distances from its own start.
def : Pattern<(br_jt $index), [
  (ADDRESS:$table (ops jumptable, 0)),
  (BR (ADDXrs $table, (ops (LDRSW_index (ops $table, $index, 0x3A)), 0)))]>;

class DirectCall<string mnemonic, int opcode, FixupKind relocation, SDNode op>
    : Sequence<(outs), (ins symbolic:$sym, variable_ops), mnemonic#"\t$sym", 1,
               Relocated<opcode, relocation>.E, [(op wholeSymbol:$sym)]>;
class IndirectCall<string mnemonic, int opcode, DAGOperand callee, SDNode op>
    : Sequence<(outs), (ins callee:$n, variable_ops), mnemonic#"\t$n", 1, Word<opcode, "", "n">.E,
               [(op $n)]>;
let isCall = true in {
  def BL : DirectCall<"bl", 0x94000000, FixupCall, call>;
  def BLR : IndirectCall<"blr", 0xD63F0000, GPR64, call>;
}
let isReturn = true, isTerminator = true, isBarrier = true in {
  let isCall = true in {
    def TAIL : DirectCall<"b", 0x14000000, FixupJump, tail_call>;
    // X9 carries no argument, and the epilogue leaves it alone.
    def TAILR : IndirectCall<"br", 0xD61F0000, InX9, tail_call>;
  }
  def RET : Sequence<(outs), (ins variable_ops), "ret", 1, Word<0xD65F03C0>.E, [(ret)]>;
}

let isTrap = true in
def BRK : A64<(outs), (ins), "brk\t#1", 0xD4200020, [(trap)]>;
def BREAKPOINT : A64<(outs), (ins), "brk\t#0xf000", 0xD43E0000, [(debugtrap)]>;
def : Legal<[br_jt, trap, debugtrap], [OtherVT]>;
