// Branch protection, and stack probes. A processor that lacks an extension takes
// its hints for no-ops.

class Hint<int number> : A64<(outs), (ins), "hint\t#"#number, !or(0xD503201F, !shl(number, 5))> {
  let hasSideEffects = true;
}
def NOP : Hint<0>;
/// Where an indirect call, and an indirect jump, must land.
def BTI_C : Hint<34>;
def BTI_J : Hint<36>;
let Uses = [X30, SP], Defs = [X30] in {
  def PACIASP : Hint<25>;
  def PACIBSP : Hint<27>;
  def AUTIASP : Hint<29>;
  def AUTIBSP : Hint<31>;
}

let isReturn = true, isTerminator = true, isBarrier = true, isCall = true, Uses = [X16] in
def TAILR_X16 : Sequence<(outs), (ins variable_ops), "br\tx16", 1, Word<0xD61F0200>.E>;

/// A return address without its signature. Whoever asks for one has saved X30.
def stripSignature : TargetNode<"STRIP_SIGNATURE", SDTPtrUnaryOp>;
let Defs = [X30] in
def STRIP : Sequence<(outs GPR64:$d), (ins GPR64:$m), "mov\tx30, $m\n\thint\t#7\n\tmov\t$d, x30", 3,
    !con(Word<0xAA0003FE, "", "", "m">.E, Word<0xD50320FF>.E, Word<0xAA1E03E0, "d">.E),
    [(set $d, (stripSignature $m))]>;

let hasSideEffects = true, Uses = [SP, X16], Defs = [SP, NZCV] in
def PROBE_LOOP : Sequence<(outs), (ins),
    "sub\tsp, sp, #2048\n\tstr\txzr, [sp]\n\tcmp\tsp, x16\n\tb.ne\t.-12", 4,
    !con(Word<0xD12003FF>.E, Word<0xF90003FF>.E, Word<0xEB3063FF>.E, Word<0x54FFFFA1>.E)>;
