// The DSP extension: products of halves, arithmetic on the lanes of a word, and the
// intrinsics of the ACLE that name them. Nothing reads the Q flag, which some of these set.

/// An instruction's intrinsic has its name in lower case, and becomes a node for it alone.
multiclass OwnIntrinsic<string name, dag operands, list<SDNodeProperty> properties = []> {
  def name#"Node" : TargetNode<name, SDTUniform<1, !size(operands), [SDTCisVT<0, i32>]>, properties>;
  defvar node = !cast<SDNode>(name#"Node");
  let Predicates = [HasDSP] in {
    def : Pat<!setdagop(operands, node), !setdagop(operands, !cast<Instruction>(name))>;
    def : Intrinsic<"arm."#!tolower(name), node>;
  }
}
multiclass OfTwoWords<string name, int opcode, list<SDNodeProperty> properties = []> {
  def name : Product<!tolower(name), opcode>;
  defm "" : OwnIntrinsic<name, (ops $a, $b), properties>;
}
multiclass OfThreeWords<string name, int opcode> {
  def name : Accumulate<!tolower(name), opcode>;
  defm "" : OwnIntrinsic<name, (ops $a, $b, $c)>;
}

// Products of the bottom or the top half of each word.

def bottomHalf : PatFrag<(ops node:$x), (sext_inregi16 node:$x)>;
def topHalf : PatFrag<(ops node:$x), (sra node:$x, 16)>;
class Half<bit isTop> {
  string Letter = !if(isTop, "T", "B");
  PatFrag Frag = !if(isTop, topHalf, bottomHalf);
  /// The same, of the arguments of an intrinsic.
  dag OfA = !if(isTop, (sra $a, 16), (sra (shl $a, 16), 16));
  dag OfB = !if(isTop, (sra $b, 16), (sra (shl $b, 16), 16));
}
foreach n = [0, 1] in
  foreach m = [0, 1] in {
    defvar first = Half<n>;
    defvar second = Half<m>;
    defvar xy = first.Letter#second.Letter;
    defvar which = !or(!shl(n, 5), !shl(m, 4));
    def SMUL#xy : Product<"smul"#!tolower(xy), !or(0xFB10F000, which)>;
    def SMLA#xy : Accumulate<"smla"#!tolower(xy), !or(0xFB100000, which)>;
    let Predicates = [HasDSP] in {
      def : IntrinsicRule<"arm.smul"#!tolower(xy), (mul first.OfA, second.OfB)>;
      def : IntrinsicRule<"arm.smla"#!tolower(xy), (add (mul first.OfA, second.OfB), $c)>;
      // The product commutes, so BT serves for TB.
      if !le(n, m) then {
        defvar product = (mul (first.Frag i32:$a), (second.Frag $b));
        def : Pat<product, (Named<"SMUL"#xy>.I $a, $b)>;
        def : Pat<(add (oneuse product), $c), (Named<"SMLA"#xy>.I $a, $b, $c)>;
      }
    }
  }

// The upper words of longer products.

def SMMUL : Product<"smmul", 0xFB50F000>;
def SMMLA : Accumulate<"smmla", 0xFB500000>;
let Predicates = [HasDSP] in {
  def : Pat<(mulhs i32:$a, $b), (SMMUL $a, $b)>;
  def : Pat<(add (oneuse (mulhs i32:$a, $b)), $c), (SMMLA $a, $b, $c)>;
}
foreach m = [0, 1] in {
  defm "" : OfTwoWords<"SMULW"#Half<m>.Letter, !or(0xFB30F000, !shl(m, 4))>;
  defm "" : OfThreeWords<"SMLAW"#Half<m>.Letter, !or(0xFB300000, !shl(m, 4))>;
}

// The sum or the difference of two products of halves. An X exchanges the halves of $b.

/// Its node takes the addend, and gives the sum, as two words.
def buildLongSum : IntrinsicFunction<"buildLongSum">;
foreach subtracts = [0, 1] in
  foreach exchanges = [0, 1] in {
    defvar ending = !if(subtracts, "S", "A")#"D"#!if(exchanges, "X", "");
    defvar short = !or(!if(subtracts, 0xFB400000, 0xFB200000), !shl(exchanges, 4));
    defm "" : OfTwoWords<"SMU"#ending, !or(short, 0xF000)>;
    defm "" : OfThreeWords<"SML"#ending, short>;

    defvar long = "SML"#!subst("D", "LD", ending);
    let Constraints = "$sumLo = $lo, $sumHi = $d" in
    def long : LongProduct<!tolower(long), !or(0xFBC000C0, !shl(subtracts, 20), !shl(exchanges, 4)),
                           (ins GPR:$sumLo, GPR:$sumHi)>;
    def long#"Node" : TargetNode<long, SDTIntPartsOp>;
    defvar node = !cast<SDNode>(long#"Node");
    let Predicates = [HasDSP] in {
      def : Pat<(node i32:$a, $b, $lo, $hi), (Named<long>.I $a, $b, $lo, $hi)>;
      def : IntrinsicRule<"arm."#!tolower(long), (buildLongSum node, $a, $b, $c)>;
    }
  }

// Saturation of whole words.

class WordSaturation<string name, int opcode, SDNode op>
    : Wide<(outs GPR:$d), (ins GPR:$a, GPR:$b), name, "$d, $a, $b", opcode,
           (encode (reg 8, $d), (reg 0, $a), (reg 16, $b))> {
  let Pattern = [(set $d, (op i32:$a, $b))];
  let Predicates = [HasDSP];
}
def QADD : WordSaturation<"qadd", 0xFA80F080, saddsat>;
def QSUB : WordSaturation<"qsub", 0xFA80F0A0, ssubsat>;
def : Intrinsic<"arm.qadd", saddsat>, Requires<[HasDSP]>;
def : Intrinsic<"arm.qsub", ssubsat>, Requires<[HasDSP]>;

def signedHalfWidth : RangedImmediate<0, 15> { let PrintMethod = "printOneMore"; }
def SSAT16 : Clamp<"ssat16", 0xF3200000, signedHalfWidth>;
def USAT16 : Clamp<"usat16", 0xF3A00000, RangedImmediate<0, 15>>;
defm "" : ClampIntrinsics<"16", 16, [HasDSP]>;

// Lanes. The wrapping forms set the GE flags and SEL reads them. No other instruction
// does either, so it is enough that these are effects, and keep their order.

class LaneStep<string name, int number> {
  string Name = name;
  int Bits = !shl(number, 20);
}
defvar LaneSteps = [LaneStep<"ADD8", 0>, LaneStep<"ADD16", 1>, LaneStep<"ASX", 2>,
                    LaneStep<"SUB8", 4>, LaneStep<"SUB16", 5>, LaneStep<"SAX", 6>];
foreach step = LaneSteps in
  foreach isUnsigned = [0, 1] in {
    defvar opcode = !or(0xFA80F000, step.Bits, !shl(isUnsigned, 6));
    defvar sign = !if(isUnsigned, "U", "S");
    defm "" : OfTwoWords<sign#step.Name, opcode, [SDNPSideEffect]>;
    defm "" : OfTwoWords<!if(isUnsigned, "UQ", "Q")#step.Name, !or(opcode, 0x10)>;
    defm "" : OfTwoWords<sign#"H"#step.Name, !or(opcode, 0x20)>;
  }
defm "" : OfTwoWords<"SEL", 0xFAA0F080, [SDNPSideEffect]>;

defm "" : OfTwoWords<"USAD8", 0xFB70F000>;
defm "" : OfThreeWords<"USADA8", 0xFB700000>;

foreach isUnsigned = [0, 1] in {
  defvar sign = !if(isUnsigned, "U", "S");
  defvar opcode = !or(0xFA20F080, !shl(isUnsigned, 20));
  def sign#"XTB16" : Wide<(outs GPR:$d), (ins GPR:$a), !tolower(sign)#"xtb16", "$d, $a",
                          !or(opcode, 0xF0000), (encode (reg 8, $d), (reg 0, $a))>;
  defm "" : OwnIntrinsic<sign#"XTB16", (ops $a)>;
  defm "" : OfTwoWords<sign#"XTAB16", opcode>;
}
