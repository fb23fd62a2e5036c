// The stack, thread-locals, atomics and traps: the nodes that X86Lowering makes
// for them, and their instructions.

// The stack.

/// It names RBP as an operand, only to have it encoded.
let needsFramePointer = true in
def READFP : X86Inst<(outs GR64:$dst), (ins GR64:$src), "movq\t$src, $dst",
    (encode (modrm RexW, 0x89, $src, $dst))>;
def framePointer : TargetNode<"FRAME_POINTER", SDTPtrLeaf>;
def : Pat<(framePointer), (READFP RBP)>;
defm "" : StackOperations<GR64>;

/// Moves the stack pointer down to R11, reading from each page on the way.
let hasSideEffects = true, Uses = [RSP], Defs = [RSP, EFLAGS] in
def PROBESTACK : X86Inst<(outs), (ins InR11:$top),
    "1:\ttestq\t%rsp, (%rsp)\n\tsubq\t$$4096, %rsp\n\tcmpq\t$top, %rsp\n\tja\t1b\n\t"
      # "movq\t$top, %rsp\n\ttestq\t%rsp, (%rsp)",
    (encode (rawBytes 4, 0x48852424), (rawBytes 3, 0x4881EC), (rawBytes 4, 0x00100000),
            (rawBytes 3, 0x4C39DC), (rawBytes 2, 0x77F0), (rawBytes 3, 0x4C89DC),
            (rawBytes 4, 0x48852424))>;

/// An offset into the segment that is its payload. It is only ever part of an
/// address, since no instruction that any program may use reads a segment's base.
def inSegment : TargetNode<"IN_SEGMENT", SDTPtrUnaryOp>;

/// What patchable entries are filled with.
let hasSideEffects = true in
def NOOP : X86Inst<(outs), (ins), "nop", (encode (rawBytes 1, 0x90))>;

/// The C library keeps the stack protector's secret in each thread's block.
def stackGuard : TargetNode<"STACK_GUARD", SDTPtrLeaf, [SDNPSideEffect]>;
let hasSideEffects = true in
def READGUARD : X86Inst<(outs GR64:$dst), (ins i64mem:$src), "movq\t%fs:$src, $dst",
    (encode (rawBytes 1, 0x64), (modrm RexW, 0x8B, $dst, $src))>;
def : Pat<(stackGuard), (READGUARD (ops zero_reg, zero_reg, 40))>;

// Thread-locals. The first operand of each node is the variable's symbol.

def tlsLocalExec : TargetNode<"TLS_LOCAL_EXEC", SDTPtrUnaryOp>;
def tlsInitialExec : TargetNode<"TLS_INITIAL_EXEC", SDTPtrUnaryOp>;
/// The second operand is __tls_get_addr.
def tlsGeneralDynamic
    : TargetNode<"TLS_GENERAL_DYNAMIC", SDTUniform<1, 2, [SDTCisPtrTy<0>]>>;
def tlsThroughGOT : TargetNode<"TLS_THROUGH_GOT", SDTUniform<1, 2, [SDTCisPtrTy<0>]>>;

// As in X86.h.
defvar MO_GOTPCREL = 2;
defvar MO_TPOFF = 3;
defvar MO_GOTTPOFF = 4;
defvar MO_TLSGD = 5;

/// The first word of a thread's block holds the address of that block.
def MOV64fs : X86Inst<(outs InRAX:$dst), (ins), "movq\t%fs:0, $dst",
    (encode (rawBytes 1, 0x64), (rawBytes 4, 0x488B0425), (immediate 4, 0))>;
defvar ThreadPointer = (MOV64fs);

/// The prefixes are padding: the linker may rewrite exactly these 16 bytes.
let isCall = true in
class ThreadLocalCall<string call, int bytes> : X86Inst<(outs InRAX:$dst),
    (ins symbol:$var, symbol:$to, variable_ops),
    ".byte\t0x66\n\tleaq\t${var}(%rip), %rdi\n\t"#call,
    (encode (rawBytes 4, 0x66488D3D), (relative $var), (rawBytes 4, bytes), (relative $to))>;
def TLSCALL : ThreadLocalCall<".byte\t0x66, 0x66, 0x48\n\tcallq\t$to", 0x666648E8>;
def TLSCALLm : ThreadLocalCall<".byte\t0x66, 0x48\n\tcallq\t*${to}(%rip)", 0x6648FF15>;

def : Pat<(tlsLocalExec globaladdr:$var),
          (LEA64r (ops (symbolOf $var, MO_TPOFF), ThreadPointer, 0))>;
def : Pat<(tlsInitialExec globaladdr:$var),
          (ADD64rr ThreadPointer, (MOV64got (ops (symbolOf $var, MO_GOTTPOFF), zero_reg, 0)))>;
def : Pat<(tlsGeneralDynamic globaladdr:$var, callee:$to),
          (TLSCALL (symbolOf $var, MO_TLSGD), $to)>;
def : Pat<(tlsThroughGOT globaladdr:$var, globaladdr:$to),
          (TLSCALLm (symbolOf $var, MO_TLSGD), (symbolOf $to, MO_GOTPCREL))>;

// Atomics. Only a later load can pass a store, and only sequential consistency
// forbids that.

defvar ReadsAndWrites = [SDNPMayLoad, SDNPMayStore, SDNPSideEffect];
def exchange : TargetNode<"EXCHANGE", SDTAtomicRMW, ReadsAndWrites>;
def exchangeAdd : TargetNode<"EXCHANGE_ADD", SDTAtomicRMW, ReadsAndWrites>;

defvar IsSequential = [{
  return N.getMemOperand().Ordering == AtomicOrdering::SequentiallyConsistent;
}];
def sequentialStore
    : PatFrag<(ops node:$v, node:$p), (atomic_store node:$v, node:$p), IsSequential>;
def sequentialFence : PatFrag<(ops), (atomic_fence), IsSequential>;

multiclass Atomics<IntWidth w, Instruction Load, Instruction Store> {
  defvar A = FixedRegister<w.RC, RAX>;
  defvar locked = !or(w.Prefixes, Lock);
  let Constraints = "$v = $dst" in {
    def XCHG#NAME#rm : X86Inst<(outs w.RC:$dst), (ins w.RC:$v, w.Mem:$p),
        "xchg"#w.Suffix#"\t$dst, $p", (encode (modrm w.Prefixes, !or(0x86, w.WideBit), $dst, $p)),
        [(set $dst, (exchange $v, addr:$p))]>;
    let Defs = [EFLAGS] in
    def LXADD#NAME#rm : X86Inst<(outs w.RC:$dst), (ins w.RC:$v, w.Mem:$p),
        "lock xadd"#w.Suffix#"\t$dst, $p", (encode (modrm locked, !or(0x0FC0, w.WideBit), $dst, $p)),
        [(set $dst, (exchangeAdd $v, addr:$p))]>;
  }
  let Defs = [EFLAGS], mayLoad = true, mayStore = true, hasSideEffects = true in
  def LCMPXCHG#NAME#mr : X86Inst<(outs A:$old), (ins w.Mem:$p, A:$expected, w.RC:$new),
      "lock cmpxchg"#w.Suffix#"\t$new, $p", (encode (modrm locked, !or(0x0FB0, w.WideBit), $new, $p))>;

  def : Pat<(w.VT (atomic_load addr:$p)), (Load $p)>;
  def : Pat<(atomic_store w.RC:$v, addr:$p), (Store $p, $v)>;
  def : Pat<(sequentialStore w.RC:$v, addr:$p), (!cast<Instruction>("XCHG"#NAME#"rm") $v, $p)>;
  def : Pattern<(atomic_cmp_swap addr:$p, w.RC:$expected, $new),
                [(!cast<Instruction>("LCMPXCHG"#NAME#"mr") $p, $expected, $new), (SETCCr CondE)]>;
}
defm "8" : Atomics<W8, MOVZX32rm8, MOV8mr>;
defm "16" : Atomics<W16, MOVZX32rm16, MOV16mr>;
defm "32" : Atomics<W32, MOV32rm, MOV32mr>;
defm "64" : Atomics<W64, MOV64rm, MOV64mr>;

/// (value, address) An update whose old value nothing reads.
multiclass LockedUpdate<int digit> {
  def Node : TargetNode<NAME, SDTStore, ReadsAndWrites>;
  defvar op = !cast<SDNode>(NAME#"Node");
  let Defs = [EFLAGS] in
  foreach w = [W8, W16, W32, W64] in {
    defvar asm = "lock "#!tolower(!substr(NAME, 4))#w.Suffix#"\t$b, $dst";
    defvar locked = !or(w.Prefixes, Lock);
    def NAME#w.Bits#mr : X86Inst<(outs), (ins w.Mem:$dst, w.RC:$b), asm,
        (encode (modrm locked, !or(!shl(digit, 3), w.WideBit), $b, $dst)), [(op w.RC:$b, addr:$dst)]>;
    def NAME#w.Bits#mi : X86Inst<(outs), (ins w.Mem:$dst, i32imm:$b), asm,
        (encode (aluImm locked, digit, $dst, $b)), [(op (w.VT simm32:$b), addr:$dst)]>;
  }
}
defm LOCKADD : LockedUpdate<0>;
defm LOCKOR  : LockedUpdate<1>;
defm LOCKAND : LockedUpdate<4>;
defm LOCKSUB : LockedUpdate<5>;
defm LOCKXOR : LockedUpdate<6>;

/// (number of a bit, address) -> what it was. The number has the type of the word.
multiclass LockedBit<int digit> {
  def Node : TargetNode<NAME, SDTypeProfile<1, 2, [SDTCisVT<0, i1>, SDTCisVT<1, iAny>, SDTCisPtrTy<2>]>,
                        ReadsAndWrites>;
  foreach w = [W16, W32, W64] in {
    let Defs = [EFLAGS], mayLoad = true, mayStore = true, hasSideEffects = true in
    def NAME#w.Bits#mi : X86Inst<(outs), (ins w.Mem:$dst, u8imm:$n),
        "lock "#!tolower(!substr(NAME, 4))#w.Suffix#"\t$n, $dst",
        (encode (modrm !or(w.Prefixes, Lock), 0x0FBA, digit, $dst), (immediate 1, $n))>;
    def : Pattern<(!cast<SDNode>(NAME#"Node") (w.VT imm:$n), addr:$p),
                  [(!cast<Instruction>(NAME#w.Bits#"mi") $p, (countImm $n)), (SETCCr CondB)]>;
  }
}
defm LOCKBTS : LockedBit<5>;
defm LOCKBTR : LockedBit<6>;
defm LOCKBTC : LockedBit<7>;

/// (address, expected low, high, new pair) -> old low, high
def exchangePair : TargetNode<"EXCHANGE_PAIR", SDTUniform<2, 4, [SDTCisPtrTy<0>]>,
                              ReadsAndWrites>;
/// Only ever that last operand: a pattern sees four operands of a node at most.
def pair : TargetNode<"PAIR", SDTIntBinOp>;
/// RBX may be the base of the frame, so it is only borrowed.
let Defs = [EFLAGS] in
def LCMPXCHG16B : X86Inst<(outs InRAX:$lo, InRDX:$hi),
    (ins FixedRegister<GR64, RDI>:$p, InRAX:$a, InRDX:$d, FixedRegister<GR64, RSI>:$b,
         FixedRegister<GR64, RCX>:$c),
    "xchgq\t%rbx, %rsi\n\tlock cmpxchg16b\t(%rdi)\n\txchgq\t%rbx, %rsi",
    (encode (rawBytes 3, 0x4887F3), (rawBytes 1, 0xF0), (rawBytes 4, 0x480FC70F),
            (rawBytes 3, 0x4887F3)),
    [(set $lo, $hi, (exchangePair $p, $a, $d, (pair $b, $c)))]>, Requires<[HasCX16]>;

/// A processor that has AVX makes this load atomically, and it writes nothing.
def loadPair : TargetNode<"LOAD_PAIR", SDTypeProfile<1, 1, [SDTCisVT<0, v2i64>, SDTCisPtrTy<1>]>,
                          [SDNPMayLoad, SDNPSideEffect]>;
def VMOVAPSatomic : SSEInst<VEX128, "movaps", 0x0F28, (outs VR128:$dst), (ins i128mem:$src),
    [(set $dst, (loadPair addr:$src))]>;

def MFENCE : X86Inst<(outs), (ins), "mfence", (encode (rawBytes 3, 0x0FAEF0)),
    [(sequentialFence)]>;
def : Pat<(atomic_fence), (BARRIER)>;

// Traps and hints.

let isTrap = true in
def UD2 : X86Inst<(outs), (ins), "ud2", (encode (rawBytes 2, 0x0F0B)), [(trap)]>;
def INT3 : X86Inst<(outs), (ins), "int3", (encode (rawBytes 1, 0xCC)), [(debugtrap)]>;

class Prefetch<string hint, int digit, SDPatternOperator op>
    : X86Inst<(outs), (ins i8mem:$p), "prefetch"#hint#"\t$p",
              (encode (modrm NoPrefix, 0x0F18, digit, $p)), [(op addr:$p)]>;
class PrefetchAt<int locality> : PatFrag<(ops node:$p), (prefetch node:$p)> {
  let Condition = (Equal (BitAnd Payload, 3), locality);
}
def PREFETCHNTA : Prefetch<"nta", 0, PrefetchAt<0>>;
def PREFETCHT2 : Prefetch<"t2", 3, PrefetchAt<1>>;
def PREFETCHT1 : Prefetch<"t1", 2, PrefetchAt<2>>;
def PREFETCHT0 : Prefetch<"t0", 1, prefetch>;
