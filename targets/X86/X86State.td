// The state of the processor: float modes and flags, the clock, and the jumps that
// put back the stack.

def : Custom<[get_rounding], [i32]>;
def : Custom<[set_rounding], [OtherVT]>;

let Defs = [EFLAGS] in
foreach e = ShortEncodings in
foreach p = [Single, Double] in
  def e.Prefix#"COMI"#p.Name#rr : SSEInst<e, "comis"#p.Letter, !or(p.PackedPrefix, 0x0F2F), (outs),
      (ins p.RC:$dst, p.RC:$src), [(signal_unordered p.RC:$dst, $src)]>;
def : Legal<[signal_unordered], [f32, f64]>;

/// It gives a number in EDX and EAX.
class ReadsHalves<string mnemonic, dag opcode, dag uses, dag source>
    : X86Inst<(outs InRAX:$dst), uses, mnemonic#"\n\tshlq\t$$32, %rdx\n\torq\t%rdx, %rax",
              !con(opcode, (encode (rawBytes 4, 0x48C1E220), (rawBytes 3, 0x4809D0))),
              [(set $dst, source)]> {
  let Defs = [RDX, EFLAGS];
}
def RDTSC : ReadsHalves<"rdtsc", (encode (rawBytes 2, 0x0F31)), (ins), (readcyclecounter)>;
def readExtendedControl : TargetNode<"XGETBV",
    SDTypeProfile<1, 1, [SDTCisVT<0, i64>, SDTCisVT<1, i32>]>, [SDNPSideEffect]>;
def XGETBV : ReadsHalves<"xgetbv", (encode (rawBytes 3, 0x0F01D0)), (ins InECX:$number),
                         (readExtendedControl $number)>;
def readCounterAndProcessor : TargetNode<"RDTSCP",
    SDTypeProfile<2, 0, [SDTCisVT<0, i64>, SDTCisVT<1, i32>]>, [SDNPSideEffect]>;
let OutOperandList = (outs InRAX:$dst, InECX:$processor) in
def RDTSCP : ReadsHalves<"rdtscp", (encode (rawBytes 3, 0x0F01F9)), (ins), (readCounterAndProcessor)>;
def : Pat<(thread_pointer), (MOV64fs)>;
def : Legal<[readcyclecounter, thread_pointer], [i64]>;

// A buffer holds what RBP is to be, where to go on, and RSP. RBX may be the base of
// the frame, and no compiler's jump restores it. So the jump is made to bring the
// address of a record that has both.
let isCall = true, needsFramePointer = true, Defs = [R12, R13, R14, R15] in
def SETJMP : X86Inst<(outs InEAX:$dst),
    (ins FixedRegister<GR64, RDI>:$buffer, FixedRegister<GR64, RSI>:$record, variable_ops),
    "movq\t%rbp, (%rsi)\n\tmovq\t%rbx, 8(%rsi)\n\tmovq\t%rsi, (%rdi)\n\tmovq\t%rsp, 16(%rdi)\n\t"
      # "leaq\t1f(%rip), %rax\n\tmovq\t%rax, 8(%rdi)\n\txorl\t%eax, %eax\n\tjmp\t2f\n"
      # "1:\tendbr64\n\tmovq\t8(%rbp), %rbx\n\tmovq\t(%rbp), %rbp\n\tmovl\t$$1, %eax\n2:",
    (encode (rawBytes 3, 0x48892E), (rawBytes 4, 0x48895E08), (rawBytes 3, 0x488937),
            (rawBytes 4, 0x48896710), (rawBytes 3, 0x488D05), (immediate 4, 8),
            (rawBytes 4, 0x48894708), (rawBytes 2, 0x31C0), (rawBytes 2, 0xEB11),
            (rawBytes 4, 0xF30F1EFA), (rawBytes 4, 0x488B5D08), (rawBytes 4, 0x488B6D00),
            (rawBytes 1, 0xB8), (immediate 4, 1)),
    [(set $dst, (builtin_setjmp $buffer, $record))]>;
def LONGJMP : X86Inst<(outs), (ins FixedRegister<GR64, RDI>:$buffer),
    "movq\t8(%rdi), %rax\n\tmovq\t(%rdi), %rbp\n\tmovq\t16(%rdi), %rsp\n\tjmpq\t*%rax",
    (encode (rawBytes 4, 0x488B4708), (rawBytes 3, 0x488B2F), (rawBytes 4, 0x488B6710),
            (rawBytes 2, 0xFFE0)),
    [(builtin_longjmp $buffer)]>;
def : Legal<[builtin_setjmp], [i32]>;
def : Legal<[builtin_longjmp], [OtherVT]>;
