// What becomes of NEON's intrinsics. Clang writes much of <arm_neon.h> as plain IR, and these are
// the rest. AArch64Intrinsics.cpp has the functions.

/// The node, with any scalar or lone lane in a vector, and the same for its result.
def inLanes : IntrinsicFunction<"buildInLanes">;
// The same for a node that shifts by its payload, if that is in range.
def leftShift : IntrinsicFunction<"buildLeftShift">;
def rightShift : IntrinsicFunction<"buildRightShift">;
// These give no value unless each lane of the last operand shifts that way by one constant.
def leftByConstant : IntrinsicFunction<"buildLeftByConstant">;
def rightByConstant : IntrinsicFunction<"buildRightByConstant">;
/// The lane of the operand that the payload names, in each lane.
def splatOfLane : IntrinsicFunction<"buildSplatOfLane">;
// A reduction, whose result is then extended.
def signedTotal : IntrinsicFunction<"buildSignedTotal">;
def unsignedTotal : IntrinsicFunction<"buildUnsignedTotal">;
/// A reduction by a node that joins neighbours.
def totalByPairs : IntrinsicFunction<"buildTotalByPairs">;

class InLanes<string names, SDNode op> : IntrinsicRule<names, (inLanes op, allArguments)>;

let Prefix = "aarch64.neon." in {
  // Those that a generic node stands for.
  def : InLanes<"abs", abs>;
  def : InLanes<"sqadd", saddsat>;
  def : InLanes<"uqadd", uaddsat>;
  def : InLanes<"sqsub", ssubsat>;
  def : InLanes<"uqsub", usubsat>;
  foreach op = [smax, umax, smin, umin] in
    def : Intrinsic<!cast<string>(op), op>;
  def : Intrinsic<"shadd", avgfloors>;
  def : Intrinsic<"uhadd", avgflooru>;
  def : Intrinsic<"srhadd", avgceils>;
  def : Intrinsic<"urhadd", avgceilu>;
  def : Intrinsic<"sabd", abds>;
  def : Intrinsic<"uabd", abdu>;
  def : InLanes<"saddlp", slanesum>;
  def : InLanes<"uaddlp", ulanesum>;
  def : Intrinsic<"fmax", fmaximum>;
  def : Intrinsic<"fmin", fminimum>;
  def : Intrinsic<"fmaxnm", fmaxnum>;
  def : Intrinsic<"fminnm", fminnum>;
  def : IntrinsicRule<"fabd", (fabs (fsub $a, $b))>;
  def : IntrinsicRule<"facge", (sext (setcc (fabs $a), (fabs $b), SETOGE))>;
  def : IntrinsicRule<"facgt", (sext (setcc (fabs $a), (fabs $b), SETOGT))>;
  foreach i = 0...4 in {
    defvar name = "fcvt"#!substr(RoundingLetters, i, 1);
    defvar rounded = !if(!eq(i, 3), (node $a), (Roundings[i] $a));
    def : IntrinsicRule<name#"s", (fp_to_sint_sat rounded)>;
    def : IntrinsicRule<name#"u", (fp_to_uint_sat rounded)>;
  }
  let Predicates = [HasDotProd] in {
    def : IntrinsicRule<"sdot", (add $a, (resultType (sdotsum $b, $c)))>;
    def : IntrinsicRule<"udot", (add $a, (resultType (udotsum $b, $c)))>;
  }

  // Shifts. Those by a register come with the nodes below.
  def : IntrinsicRule<"{s,u,sr,ur}shl", (leftByConstant shli, $a, $b)>;
  def : IntrinsicRule<"sqshl sqrshl", (leftByConstant Neon<"SQSHLI", 1>, $a, $b)>;
  def : IntrinsicRule<"uqshl uqrshl", (leftByConstant Neon<"UQSHLI", 1>, $a, $b)>;
  def : IntrinsicRule<"sqshlu", (leftByConstant Neon<"SQSHLUI", 1>, $a, $b)>;
  def : IntrinsicRule<"sshl", (rightByConstant sshri, $a, $b)>;
  def : IntrinsicRule<"ushl", (rightByConstant ushri, $a, $b)>;
  def : IntrinsicRule<"srshl", (rightByConstant srshri, $a, $b)>;
  def : IntrinsicRule<"urshl", (rightByConstant urshri, $a, $b)>;
  def : IntrinsicRule<"vsli", (leftShift Neon<"SLI">, $a, $b, (payload $c))>;
  def : IntrinsicRule<"vsri", (rightShift Neon<"SRI">, $a, $b, (payload $c))>;
  foreach name = ["rshrn", "sqshrn", "uqshrn", "sqrshrn", "uqrshrn", "sqshrun", "sqrshrun"] in
    def : IntrinsicRule<name, (rightShift Narrows<!toupper(name)>, $a, (payload $b))>;
  foreach sign = ["s", "u"] in {
    def : IntrinsicRule<"vcvtfp2fx"#sign, (rightShift Neon<"FCVTZ"#!toupper(sign)#"I", 1>, $a, (payload $b))>;
    def : IntrinsicRule<"vcvtfx"#sign#"2fp", (rightShift Neon<!toupper(sign)#"CVTFI", 1>, $a, (payload $b))>;
  }

  // Those with a node of their own name.
  foreach name = ["cls", "sqabs", "sqneg", "frecpe", "frsqrte", "urecpe", "ursqrte"] in
    def : InLanes<name, Neon<!toupper(name), 1>>;
  foreach name = ["shsub", "uhsub", "suqadd", "usqadd", "pmul", "sshl", "ushl", "srshl", "urshl", "sqshl",
                  "uqshl", "sqrshl", "uqrshl", "addp", "smaxp", "umaxp", "sminp", "uminp", "faddp", "fmaxp",
                  "fminp", "fmaxnmp", "fminnmp", "frecps", "frsqrts", "fmulx"] in
    def : InLanes<name, Neon<!toupper(name)>>;
  foreach name = ["sqrdmlah", "sqrdmlsh"] in
    def : InLanes<name, Neon<!toupper(name), 3>>, Requires<[HasRDM]>;
  foreach name = ["sqxtn", "uqxtn", "sqxtun"] in
    def : InLanes<"{,scalar.}"#name, Narrows<!toupper(name)>>;
  foreach name = ["raddhn", "rsubhn"] in
    def : InLanes<name, Narrows<!toupper(name), 2>>;
  foreach op = [sqdmulh, sqrdmulh] in {
    def : InLanes<!cast<string>(op), op>;
    def : IntrinsicRule<!cast<string>(op)#".lane{,q}", (op $a, (resultType (splatOfLane $b, (payload $c))))>;
  }
  def : Intrinsic<"smull", smull>;
  def : Intrinsic<"umull", umull>;
  def : Intrinsic<"pmull", Lengthens<"PMULL">>;
  def : InLanes<"sqdmull sqdmulls.scalar", sqdmull>;
  def : Intrinsic<"frecpx", frecpx>;
  def : Intrinsic<"fcvtxn", roundToOdd>;
  def : Intrinsic<"vcvtfp2hf", toHalves>;
  def : Intrinsic<"vcvthf2fp", fromHalves>;

  // Reductions.
  def : IntrinsicRule<"saddv", (signedTotal vecreduce_add, $a)>;
  def : IntrinsicRule<"smaxv", (signedTotal vecreduce_smax, $a)>;
  def : IntrinsicRule<"sminv", (signedTotal vecreduce_smin, $a)>;
  def : IntrinsicRule<"saddlv", (signedTotal slanesum, $a)>;
  def : IntrinsicRule<"uaddv", (unsignedTotal vecreduce_add, $a)>;
  def : IntrinsicRule<"umaxv", (unsignedTotal vecreduce_umax, $a)>;
  def : IntrinsicRule<"uminv", (unsignedTotal vecreduce_umin, $a)>;
  def : IntrinsicRule<"uaddlv", (unsignedTotal ulanesum, $a)>;
  foreach name = ["fadd", "fmax", "fmin", "fmaxnm", "fminnm"] in
    def : IntrinsicRule<name#"v", (totalByPairs Neon<!toupper(name)#"P">, $a)>;

  // Tables and structures.
  def : Intrinsic<"tbl1", LooksUp<"TBL1", 2>>;
  def : Intrinsic<"tbx1", LooksUp<"TBX1", 3>>;
  def : IntrinsicRule<"ld1x{2,3,4}", (IntrinsicFunction<"buildLoadsInTurn"> $a)>;
  def : IntrinsicRule<"st1x{2,3,4}", (IntrinsicFunction<"buildStoresInTurn"> allArguments)>;
  def : IntrinsicRule<"ld{2,3,4}lane", (IntrinsicFunction<"buildLaneLoads"> allArguments)>;
  def : IntrinsicRule<"st{2,3,4}lane", (IntrinsicFunction<"buildLaneStores"> allArguments)>;
  foreach count = 2...4 in {
    defvar names = ["a", "b", "c", "d", "e", "f"];
    defvar first = !dag(ListNode<count>, ?, names[!range(count)]);
    defvar later = !dag(ListNode<count>, ?, names[!range(1, !add(count, 1))]);
    def : IntrinsicRule<"tbl"#count, (LooksUp<"TBL"#count, 2> first, lastArgument)>;
    def : IntrinsicRule<"tbx"#count, (LooksUp<"TBX"#count, 3> $a, later, lastArgument)>;
    foreach name = ["ld"#count, "ld"#count#"r"] in
      def : IntrinsicRule<name, (IntrinsicFunction<"buildListLoad"> LoadsList<!toupper(name), count>, $a)>;
    def : IntrinsicRule<"st"#count, (IntrinsicFunction<"buildListStore"> StoresList<"ST"#count>, allArguments)>;
  }
}

let Prefix = "aarch64." in {
  def : IntrinsicRule<"sisd.fabd", (fabs (fsub $a, $b))>;
  def : InLanes<"sisd.fcvtxn", roundToOdd>;
  def : IntrinsicRule<"cls", (ctlz (or (xor $a, (shl $a, 1)), 1))>;
  def : IntrinsicRule<"cls64", (trunc (ctlz (or (xor $a, (shl $a, 1)), 1)))>;
  def : Intrinsic<"get.fpcr", readControl>;
  def : Intrinsic<"set.fpcr", writeControl>;
  def : IntrinsicWithImm<"dsb", DSBNode, 0, 15>;
  def : IntrinsicWithImm<"dmb", DMBNode, 0, 15>;
  def : IntrinsicWithImm<"isb", ISBNode, 0, 15>;
  // The later hints have effects on registers, or on the flow of control.
  def : IntrinsicWithImm<"hint", HINTNode, 0, 5>;
}

// For the builder's shuffleBy.
def : Intrinsic<"dagsel.lookup.bytes", LooksUp<"TBL1", 2>>;
