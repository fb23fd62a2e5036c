// Atomics. Thumb2Lowering puts the barriers around these.

def DMB : ThumbInst<4, (outs), (ins), "dmb\tish", (encode (op32 0xF3BF8F5B)), [(atomic_fence)]>;

/// A loop that ends with "equal" once it has stored. It is one instruction, so that no
/// spill can come between its accesses. `body` has `bytes` bytes, up to the store.
class ExclusiveLoop<int bytes, dag defs, dag uses, string body, dag encoding, string rest = "",
                    DAGOperand status = GPR>
    : ThumbInst<!add(bytes, 6), !con(defs, (outs status:$status)), uses,
        "1:\t"#body#"\n\tcmp.w\t$status, #0\n\tbne.n\t1b"#rest,
        !con(encoding, (encode (op32 0xF1B00F00), (reg 16, $status),
                               (op16 !sub(0xD200, !div(!add(bytes, 8), 2)))))> {
  let Constraints = !foldl("@earlyclobber $status", !range(!size(defs)), text, i,
                           text#", @earlyclobber $"#!getdagname(defs, i));
  let Defs = [CPSR];
  let mayLoad = true;
  let mayStore = true;
  let hasSideEffects = true;
}

/// `number` is that of the AtomicOperation, and `opcode` as for Binary.
class Update<string name, int number, int opcode, int carrying = opcode, string high = name> {
  string Name = name;
  int Number = number;
  int Opcode = opcode;
  /// For the upper word of a pair.
  string HighName = high;
  int HighOpcode = carrying;
}
defvar Updates = [Update<"add", 2, 8, 10, "adc">, Update<"sub", 3, 13, 11, "sbc">,
                  Update<"and", 4, 0>, Update<"orr", 6, 2>, Update<"eor", 7, 4>];
class DoesUpdate<int number> {
  dag Test = (Equal (BitAnd (ShiftRight Payload, 51), 31), number);
}
class Updating<ValueType vt, int number>
    : PatFrag<(ops node:$v, node:$at), (atomic_rmw node:$v, node:$at)> {
  let MemoryVT = vt;
  let Condition = DoesUpdate<number>.Test;
}

multiclass Atomics<string size, ValueType vt, int loading, int storing, int statusAt> {
  defvar letter = !tolower(size);
  defvar read = "ldrex"#letter#"\t$old, [$at]\n\t";
  defvar write = "strex"#letter#"\t$status, $new, [$at]";
  defvar reading = (encode (op32 loading), (reg 12, $old), (reg 16, $at));
  defvar writing = (encode (op32 storing), (reg statusAt, $status), (reg 12, $new), (reg 16, $at));
  let MemoryVT = vt in {
    def NAME#Load : PatFrag<(ops node:$at), (atomic_load node:$at)>;
    def NAME#Store : PatFrag<(ops node:$t, node:$at), (atomic_store node:$t, node:$at)>;
    def NAME#Swap : PatFrag<(ops node:$at, node:$expected, node:$new),
                            (atomic_cmp_swap node:$at, node:$expected, node:$new)>;
  }
  def : Pat<(i32 (!cast<PatFrag>(NAME#"Load") addr:$at)), (Named<"LDR"#size#"i">.I $at)>;
  def : Pat<(!cast<PatFrag>(NAME#"Store") i32:$t, addr:$at), (Named<"STR"#size#"i">.I $t, $at)>;

  def NAME#"_cas" : ExclusiveLoop<14, (outs GPR:$old),
      (ins GPR:$at, GPR:$expected, GPR:$new),
      read#"cmp.w\t$old, $expected\n\tbne.n\t2f\n\t"#write,
      !con(reading, (encode (op32 0xEBB00F00), (reg 16, $old), (reg 0, $expected), (op16 0xD104)),
           writing), "\n2:">;
  def : Pattern<(!cast<PatFrag>(NAME#"Swap") $at, i32:$expected, $new),
                [(resultOf 0, (!cast<Instruction>(NAME#"_cas") $at, $expected, $new)), (SELECTii 0, 1, CondEQ)]>;

  def NAME#"_swap" : ExclusiveLoop<8, (outs GPR:$old), (ins GPR:$new, GPR:$at), read#write,
                                 !con(reading, writing)>;
  def : Pat<(Updating<vt, 1> i32:$v, $at), (!cast<Instruction>(NAME#"_swap") $v, $at)>;
  foreach u = Updates in {
    defvar text = read#u.Name#".w\t$new, $old, $v\n\t"#write;
    defvar fields = (encode (reg 8, $new), (reg 16, $old));
    def NAME#"_"#u.Name#"r" : ExclusiveLoop<12, (outs GPR:$old, GPR:$new), (ins GPR:$v, GPR:$at), text,
        !con(reading, (encode (op32 !or(0xEA000000, !shl(u.Opcode, 21))), (reg 0, $v)), fields, writing)>;
    def NAME#"_"#u.Name#"i" : ExclusiveLoop<12, (outs GPR:$old, GPR:$new), (ins modimm:$v, GPR:$at), text,
        !con(reading, (encode (op32 !or(0xF0000000, !shl(u.Opcode, 21))), (modified $v)), fields, writing)>;
    def : Pat<(Updating<vt, u.Number> i32:$v, $at), (!cast<Instruction>(NAME#"_"#u.Name#"r") $v, $at)>;
    def : Pat<(Updating<vt, u.Number> modImm:$v, $at), (!cast<Instruction>(NAME#"_"#u.Name#"i") $v, $at)>;
  }
}
defm ATOMIC32 : Atomics<"", i32, 0xE8500F00, 0xE8400000, 8>;
defm ATOMIC8  : Atomics<"B", i8, 0xE8D00F4F, 0xE8C00F40, 0>;
defm ATOMIC16 : Atomics<"H", i16, 0xE8D00F5F, 0xE8C00F50, 0>;

// The halves of such a loop, for a program that writes its own. The payload of a node is
// how many bytes it accesses.

foreach name = ["LDREX", "LDAEX"] in
  def name#"Node" : TargetNode<name, SDTUniform<1, 1, [SDTCisPtrTy<0>]>, [SDNPMayLoad, SDNPSideEffect]>;
foreach name = ["STREX", "STLEX"] in
  def name#"Node" : TargetNode<name, SDTUniform<1, 2, [SDTCisPtrTy<0>]>,
                               [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
class OfBytes<dag access, int bytes> : PatFrag<!setdagop(access, ops), access> {
  let Condition = (Equal Payload, bytes);
}
/// `loading` and `storing` have the opcodes for a byte, a half and a word.
multiclass Exclusives<string read, string write, list<Predicate> any, list<int> loading,
                      list<int> storing, int statusOfWordAt> {
  defvar reads = !cast<SDNode>(read#"Node");
  defvar writes = !cast<SDNode>(write#"Node");
  foreach i = 0...2 in {
    defvar size = ["B", "H", ""][i];
    def read#size : ThumbInst<4, (outs GPR:$t), (ins GPR:$at), !tolower(read#size)#"\t$t, [$at]",
        (encode (op32 loading[i]), (reg 12, $t), (reg 16, $at)),
        [(set $t, (OfBytes<(reads node:$at), !shl(1, i)> $at))]>;
    let Constraints = "@earlyclobber $status" in
    def write#size : ThumbInst<4, (outs GPR:$status), (ins GPR:$t, GPR:$at),
        !tolower(write#size)#"\t$status, $t, [$at]",
        (encode (op32 storing[i]), (reg !if(!eq(i, 2), statusOfWordAt, 0), $status), (reg 12, $t),
                (reg 16, $at)),
        [(set $status, (OfBytes<(writes node:$t, node:$at), !shl(1, i)> $t, $at))]>;
  }
  foreach has = any in
    foreach name = [read, write] in
      def : IntrinsicRule<"arm."#!tolower(name),
          (!cast<SDNode>(name#"Node") allArguments, (payload elementBytes, 4))>, Requires<[has]>;
}
defm "" : Exclusives<"LDREX", "STREX", BeyondV6M, [0xE8D00F4F, 0xE8D00F5F, 0xE8500F00],
                     [0xE8C00F40, 0xE8C00F50, 0xE8400000], 8>;
// These also acquire and release.
defm "" : Exclusives<"LDAEX", "STLEX", [HasV8M], [0xE8D00FCF, 0xE8D00FDF, 0xE8D00FEF],
                     [0xE8C00FC0, 0xE8C00FD0, 0xE8C00FE0], 0>;

// Eight bytes, which only ARMv7-A can do at once.

/// The only load that is sure to be atomic.
def loadPair : TargetNode<"ATOMIC_LOAD_PAIR", SDTUniform<2, 1, [SDTCisPtrTy<0>]>,
                          [SDNPMayLoad, SDNPSideEffect]>;
def LDREXD : ThumbInst<4, (outs GPR:$t, GPR:$u), (ins GPR:$at), "ldrexd\t$t, $u, [$at]",
                       (encode (op32 0xE8D0007F), (reg 12, $t), (reg 8, $u), (reg 16, $at)),
                       [(set $t, $u, (loadPair $at))]>;
def storePair : TargetNode<"STREXD", SDTUniform<1, 3, [SDTCisPtrTy<0>]>,
                           [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
let Constraints = "@earlyclobber $status" in
def STREXD : ThumbInst<4, (outs GPR:$status), (ins GPR:$t, GPR:$u, GPR:$at),
    "strexd\t$status, $t, $u, [$at]",
    (encode (op32 0xE8C00070), (reg 0, $status), (reg 12, $t), (reg 8, $u), (reg 16, $at)),
    [(set $status, (storePair $t, $u, $at))]>;
def : Intrinsic<"arm.ldrexd", loadPair>, Requires<[HasAClass]>;
def : Intrinsic<"arm.strexd", storePair>, Requires<[HasAClass]>;

/// (low, high, address). The payload is a MemOperand.
def updatePair : TargetNode<"ATOMIC_RMW_PAIR", SDTUniform<2, 3, [SDTCisPtrTy<0>]>,
                            [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
class UpdatingPair<int number>
    : PatFrag<(ops node:$v0, node:$v1, node:$at), (updatePair node:$v0, node:$v1, node:$at)> {
  let Condition = DoesUpdate<number>.Test;
}
/// Unoptimized code has only five registers to choose from, so the others are named.
class PairLoop<int bytes, dag temporaries, dag values, string body = "", dag encoding = (encode)>
    : ExclusiveLoop<!add(bytes, 8), !con((outs GPR:$old0, GPR:$old1), temporaries),
        !con(values, (ins GPR:$at)),
        "ldrexd\t$old0, $old1, [$at]\n\t"#body#"strexd\t$status, $new0, $new1, [$at]",
        !con((encode (op32 0xE8D0007F), (reg 12, $old0), (reg 8, $old1), (reg 16, $at)), encoding,
             (encode (op32 0xE8C00070), (reg 0, $status), (reg 12, $new0), (reg 8, $new1), (reg 16, $at))),
        "", FixedRegister<GPR, R4>>;
def ATOMIC64_swap : PairLoop<0, (outs), (ins GPR:$new0, GPR:$new1)>;
def : Pat<(UpdatingPair<1> $v0, $v1, $at), (ATOMIC64_swap $v0, $v1, $at)>;
foreach u = Updates in {
  def ATOMIC64_#u.Name : PairLoop<8, (outs FixedRegister<GPR, R5>:$new0, FixedRegister<GPR, LR>:$new1),
      (ins GPR:$v0, GPR:$v1),
      u.Name#"s.w\t$new0, $old0, $v0\n\t"#u.HighName#".w\t$new1, $old1, $v1\n\t",
      (encode (op32 !or(0xEA100000, !shl(u.Opcode, 21))), (reg 8, $new0), (reg 16, $old0), (reg 0, $v0),
              (op32 !or(0xEA000000, !shl(u.HighOpcode, 21))), (reg 8, $new1), (reg 16, $old1), (reg 0, $v1))>;
  def : Pat<(UpdatingPair<u.Number> $v0, $v1, $at), (Named<"ATOMIC64_"#u.Name>.I $v0, $v1, $at)>;
}
