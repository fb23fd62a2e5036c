// What reads the flags of arithmetic: carries, overflow checks, saturation and distances.

let Uses = [EFLAGS], Defs = [EFLAGS] in
foreach w = [W32, W64] in {
  let Constraints = "$a = $dst" in
  foreach op = ["adc", "sbb"] in {
    defvar digit = !if(!eq(op, "adc"), 2, 3);
    let isCommutable = !eq(op, "adc") in
    def !toupper(op)#w.Bits#rr : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$b),
        op#w.Suffix#"\t$b, $dst", (encode (modrm w.Prefixes, !or(!shl(digit, 3), 1), $b, $dst))>;
    def !toupper(op)#w.Bits#ri : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, i32imm:$b),
        op#w.Suffix#"\t$b, $dst", (encode (aluImm w.Prefixes, digit, $dst, $b))>;
  }
  /// The carry in every bit.
  def CARRIES#w.Bits#r : X86Inst<(outs w.RC:$dst), (ins), "sbb"#w.Suffix#"\t$dst, $dst",
      (encode (modrm w.Prefixes, 0x19, $dst, $dst))>;
}

/// (a, b, an i8 that is not zero for a carry) -> result, carry
def SDTWithCarry : SDTypeProfile<2, 3, [SDTCisVT<0, iAny>, SDTCisVT<1, i1>, SDTCisSameAs<2, 0>,
                                        SDTCisSameAs<3, 0>, SDTCisVT<4, i8>]>;
def X86adc : TargetNode<"ADC", SDTWithCarry>;
def X86sbb : TargetNode<"SBB", SDTWithCarry>;

multiclass CarryChain<SDNode op, SDNode step, string low, string high> {
  foreach form = ["rr", "ri"] in
    def : Pattern<(op i64:$a0, $a1, $b0, !if(!eq(form, "rr"), (node $b1), (node simm32:$b1))),
                  [(Form<low, 64, "rr">.I $a0, $b0), (Form<high, 64, form>.I $a1, $b1)]>;
  foreach w = [W32, W64] in
    def : Pattern<(step w.RC:$a, $b, $c),
                  [(ADD8ri:$t $c, -1), (Form<high, w.Bits, "rr">.I $a, $b), (SETCCr CondB)]>;
}
defm : CarryChain<add_parts, X86adc, "ADD", "ADC">;
defm : CarryChain<sub_parts, X86sbb, "SUB", "SBB">;

/// `setup` leaves the truth of `test` in the carry, or if not `isSet` its opposite.
multiclass FromCarry<dag test, dag setup, bit isSet> {
  foreach w = [W32, W64] in {
    defvar vt = TypesAt<w>.VT;
    defvar ADC = Form<"ADC", w.Bits, "ri">.I;
    defvar SBB = Form<"SBB", w.Bits, "ri">.I;
    defvar plus = !if(isSet, (ADC $x, 0), (SBB $x, -1));
    defvar minus = !if(isSet, (SBB $x, 0), (ADC $x, -1));
    defvar one = (oneuse (zext (oneuse test)));
    let AddedComplexity = 4 in {
      def : Pattern<(add vt:$x, one), [setup, plus]>;
      def : Pattern<(sub vt:$x, one), [setup, minus]>;
      def : Pattern<(add vt:$x, (oneuse (sext (oneuse test)))), [setup, minus]>;
    }
    if isSet then
      def : Pattern<(vt (sext (oneuse test))), [setup, (Form<"CARRIES", w.Bits, "r">.I)]>;
  }
}
defm : FromCarry<(setult:$c iAny, node), (flagsOf $c), true>;
defm : FromCarry<(setuge:$c iAny, node), (flagsOf $c), false>;
foreach w = [W8, W16, W32, W64] in {
  defm : FromCarry<(setugt w.RC:$a, $b), (Form<"CMP", w.Bits, "rr">.I $b, $a), true>;
  defm : FromCarry<(seteq w.RC:$a, 0), (Form<"CMP", w.Bits, "ri">.I $a, 1), true>;
  defm : FromCarry<(setne w.RC:$a, 0), (Form<"CMP", w.Bits, "ri">.I $a, 1), false>;
  foreach to = [W32, W64] in
    def : Pattern<(TypesAt<to>.VT (sext (oneuse (setne w.RC:$a, 0)))),
                  [(Form<"ADD", w.Bits, "ri">.I:$t $a, -1), (Form<"CARRIES", to.Bits, "r">.I)]>;
}

class Overflow<dag source, string name, IntWidth w, string form, int condition>
    : Pattern<source, [(resultOf 0, (Form<name, w.Bits, form>.I $a, $b)), (SETCCr condition)]>;
foreach w = [W8, W16, W32, W64] in {
  foreach form = ["rr", "ri"] in {
    defvar b = !if(!eq(form, "rr"), (node $b), (node simm32:$b));
    def : Overflow<(saddo w.RC:$a, b), "ADD", w, form, CondO>;
    def : Overflow<(uaddo w.RC:$a, b), "ADD", w, form, CondB>;
    def : Overflow<(ssubo w.RC:$a, b), "SUB", w, form, CondO>;
    def : Overflow<(usubo w.RC:$a, b), "SUB", w, form, CondB>;
  }
  def : Overflow<(smulo w.RC:$a, $b), "IMUL", w, !if(!eq(w, W8), "r", "rr"), CondO>;
  def : Overflow<(umulo w.RC:$a, $b), "MUL", w, "r", CondO>;
  if !ge(w.Bits, 32) then
    def : Overflow<(smulo w.RC:$a, simm32:$b), "IMUL", w, "rri", CondO>;

  defvar ADD = Form<"ADD", w.Bits, "rr">.I;
  defvar SUB = Form<"SUB", w.Bits, "rr">.I;
  defvar CMOV = Form<"CMOV", w.Whole, "rr">.I;
  defvar ones = !if(!eq(w, W64), (MOV64ri32 -1), (MOV32ri -1));
  def : Pattern<(uaddsat w.RC:$a, $b), [(ADD:$r $a, $b), (CMOV $r, ones, CondB)]>;
  def : Pattern<(usubsat w.RC:$a, $b), [(MOV32ri:$zero 0), (SUB:$r $a, $b), (CMOV $r, $zero, CondB)]>;
  // An overflow goes the way of the first operand's sign.
  defvar most = !sub(!shl(1, !sub(w.Bits, 1)), 1);
  defvar signs = (Form<"SAR", w.Bits, "ri">.I $a, !sub(w.Bits, 1));
  defvar limit = !if(!eq(w, W64), (XOR64rr:$limit signs, (MOV64ri most)), (XOR32ri:$limit signs, most));
  def : Pattern<(saddsat w.RC:$a, $b), [limit, (ADD:$r $a, $b), (CMOV $r, $limit, CondO)]>;
  def : Pattern<(ssubsat w.RC:$a, $b), [limit, (SUB:$r $a, $b), (CMOV $r, $limit, CondO)]>;

  foreach op = [abds, abdu] in
    def : Pattern<(op w.RC:$a, $b),
                  [(SUB:$back $b, $a), (SUB:$forth $a, $b), (CMOV $forth, $back, !if(!eq(op, abds), CondL, CondB))]>;
}
