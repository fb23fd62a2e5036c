// The classes that describe a target. docs/tablegen.md is the reference.
#ifndef DAGSEL_TARGET_TD
#define DAGSEL_TARGET_TD

include "dagsel/Target/SelectionDAG.td"

/// Exactly one. Its name is the namespace of the generated code.
class Target {
  ValueType PointerType;
}

/// <Target>::Feature<record> in C++; `name` is its spelling in -mattr.
class SubtargetFeature<string name, list<SubtargetFeature> implies = []> {
  string Name = name;
  list<SubtargetFeature> Implies = implies;
}
/// A PointerType that a feature decides. Whatever names iPTR holds for each of
/// the two on the subtargets that have it. The class that holds the pointers
/// takes the place of a convention's SavedAs.
class PointerByFeature<SubtargetFeature feature, SimpleValueType with,
                       SimpleValueType without> : TypeChoice<[with, without]> {
  SubtargetFeature Feature = feature;
}
/// Holds if the subtarget has all of `required` and none of `excluded`.
class Predicate<list<SubtargetFeature> required,
                list<SubtargetFeature> excluded = []> {
  list<SubtargetFeature> Required = required;
  list<SubtargetFeature> Excluded = excluded;
  /// The matcher tests it before the shape of a pattern, and not after. So one
  /// test passes over a whole run of patterns that the subtarget lacks.
  bit IsTestedFirst = false;
}
class Requires<list<Predicate> predicates> {
  list<Predicate> Predicates = predicates;
}

include "dagsel/Target/Intrinsics.td"

// Registers.

/// `names` has its spelling for each NameIndex of the classes that hold it.
class Register<list<string> names, int encoding = 0, int dwarf = -1> {
  list<string> AsmNames = names;
  /// What else inline assembly may call it, or a register that it is part of.
  list<string> OtherNames = [];
  int HWEncoding = encoding;
  int DwarfNumber = dwarf;
  /// The registers that it is made of, and so overlaps.
  list<Register> SubRegs = [];
}

class DAGOperand {
  /// The member function of the target's printer that spells it.
  string PrintMethod;
}

def sequence;
/// `members` is such as (add R0, (sequence "R%u", 4, 7)), the most preferred
/// first. The first class to list a type makes it legal and holds its values.
class RegisterClass<list<ValueType> types, int bytes, dag members> : DAGOperand {
  list<ValueType> RegTypes = types;
  int Size = bytes;
  dag MemberList = members;
  int NameIndex = 0;
  /// If not, no value has this class: it only says what an encoding can name.
  bit isAllocatable = true;
  /// Where these do not hold, the class makes no type legal.
  list<Predicate> Predicates = [];
  let PrintMethod = "printRegister";
}

/// An operand that must be in one particular register of a class.
class FixedRegister<RegisterClass rc, Register reg> : DAGOperand {
  RegisterClass RegClass = rc;
  Register Reg = reg;
  let PrintMethod = "printRegister";
}

/// An immediate, or with `MIOperandInfo`, a compound of several operands.
class Operand<ValueType vt> : DAGOperand {
  ValueType Type = vt;
  dag MIOperandInfo = (ops);
  let PrintMethod = "printImmediate";
}
def i8imm  : Operand<i8>;
def i16imm : Operand<i16>;
def i32imm : Operand<i32>;
def i64imm : Operand<i64>;

/// An immediate from `low` to `high`, and a multiple of a power of two.
class RangedImmediate<int low, int high, int multiple = 1> : Operand<i32> {
  int Min = low;
  int Max = high;
  int ZeroBits = !sub(multiple, 1);
}

/// An address. `bytes` is how much an instruction accesses there.
class MemoryOperand<dag parts, int bytes> : Operand<iPTR> {
  let MIOperandInfo = parts;
  int AccessSize = bytes;
  let PrintMethod = "printAddress";
}
/// A block to branch to.
class BranchTarget : Operand<iPTR> {
  let PrintMethod = "printTarget";
}
/// A result may leave this operand out; it then gets `defaults`.
class OperandWithDefaultOps<ValueType vt, dag parts, dag defaults> : Operand<vt> {
  let MIOperandInfo = parts;
  dag DefaultOps = defaults;
}
class PredicateOperand<ValueType vt, dag parts, dag always>
    : OperandWithDefaultOps<vt, parts, always>;
/// Its part is a FixedRegister: the flags, which predicates read.
class OptionalDefOperand<ValueType vt, dag parts, dag defaults>
    : OperandWithDefaultOps<vt, parts, defaults> {
  /// The encoding leaves no choice: the def is there unless a predicate is.
  bit IsSetUnlessPredicated = false;
}

// Calls.

/// A target that makes calls has one for "ccc", and may have others. A call with
/// `variable_ops` clobbers all that its callee's convention does not save.
class CallingConvention {
  /// The conventions that it stands for, from dagsel/Support/CallConv.h.
  list<string> Names = ["ccc", "fastcc"];

  list<Register> IntegerArguments;
  list<Register> IntegerResults;
  list<Register> FloatArguments = [];
  list<Register> FloatResults = [];
  /// Where an sret pointer goes, if not among the arguments, and where the
  /// callee gives it back, if it must.
  Register StructReturn = ?;
  Register StructResult = ?;
  Register StaticChain = ?;
  /// If there are any, integers get their registers before all else is laid out:
  /// those that the target calls narrow from this list, and others from the first.
  list<Register> NarrowArguments = [];
  /// Where an indirect tail call has its callee. If this is not set, it is some
  /// register that carries no argument and that 'ccc' does not save.
  Register JumpRegister = ?;

  /// The callee takes its arguments off the stack, and so a tail call can have more.
  bit PopsArguments = false;
  bit AllowsVariadic = !not(PopsArguments);
  /// The Nth argument has the Nth register of either kind, and a variadic call puts a
  /// float in both.
  bit SharesPositions = false;
  /// A byval argument, and a vector or a float of more than a word, go by reference.
  bit CopiesLongValues = false;

  // LoadStoreLowering gives arguments registers in order, and then word-sized
  // slots of the stack, with these choices. A pair is a value of two words.

  /// A float is passed as an integer if it is variadic, or once FloatArguments
  /// are used up.
  bit FloatsUseIntegerRegisters = false;
  bit PairsStartEven = false;
  bit VariadicPairsStartEven = PairsStartEven;
  /// A value may have its first words in registers and the rest on the stack.
  bit SplitsValues = false;
  /// So may a byval argument. IntegerArguments must be defined in their order.
  bit SplitsByVal = false;
  /// A float uses up IntegerArguments as an integer of its size does. It is in
  /// FloatArguments instead only if all before it are, and the callee is not
  /// variadic.
  bit OnlyLeadingFloats = false;
  /// An `inreg` integer stands for the last bytes of a struct, and so lies at the
  /// top of its word, where a big-endian load would put them.
  bit InRegFillsFromTop = false;
  /// Every call leaves this many bytes at the stack pointer to its callee, below
  /// the arguments on the stack. They end with a word for each of IntegerArguments.
  int ReservedArgumentBytes = 0;

  /// The allocatable registers that a call preserves unless they get its
  /// results, and the classes in which they are saved. One that is in no class is
  /// saved by every function.
  list<Register> CalleeSaved;
  RegisterClass SavedAs;
  list<Register> CalleeSavedFloats = [];
  RegisterClass FloatsSavedAs = SavedAs;

  // The rest, like SavedAs, is the same in all the conventions of a target.

  Register StackPointer;
  int StackAlignment;
  /// If this is not set, a call pushes it.
  Register ReturnAddress = ?;
  /// The top of a frame holds the return address, and below it the caller's
  /// frame pointer. The frame pointer is this many bytes above the latter.
  Register FramePointer;
  int FramePointerBias = 0;
  /// Saved, and used only in a dynamic frame: one that is over-aligned, or any
  /// if offsets are too short downwards to reach locals from the frame pointer.
  Register BasePointer;
  bit OffsetsReachOnlyUp = false;
  /// In no register class. It holds offsets that no instruction has room for.
  Register Scratch = ?;
  /// The rest of a 32-bit immediate is for offsets into an object.
  int MaxFrameSize = !sub(!shl(1, 31), !shl(1, 25));

  /// Where a landing pad gets its two values. With these, and DWARF numbers for
  /// its registers, a target has unwind tables and exceptions.
  Register ExceptionRegister = ?;
  Register SelectorRegister = ?;
  int ReturnAddressColumn = ReturnAddress.DwarfNumber;
  /// Its unwind tables say only how to undo the prologue.
  bit DescribesBodyOnly = false;
}

// Instructions.

def outs;
def ins;
/// Last in (ins ...): the registers that a call or a return passes.
def variable_ops;
/// (set $def..., pattern) in the Pattern of an instruction.
def set;

/// One step of an encoding: a member function of the target's encoder, whose
/// arguments are integers and operands of the instruction.
class EncodingStep<string method> {
  string Method = method;
}
/// Heads the steps of an encoding.
def encode;

/// A kind of field that waits for an address. `goal` is one of FixupGoal in C++.
class FixupKind<int elfType, string goal = "Symbol"> {
  int ElfType = elfType;
  string Goal = goal;
  /// Its relocation must name the symbol itself, and not its section.
  bit NeedsSymbol = false;
}
/// At most one: ELF's types for data of 1, 2, 4 and 8 bytes; zero where there is none.
class DataRelocations {
  list<int> AbsoluteRelocations;
  list<int> RelativeRelocations;
  /// As NeedsSymbol, for the types that have no FixupKind.
  list<int> SymbolRelocations = [];
}

class SchedClass;

class Instruction {
  dag OutOperandList;
  dag InOperandList;
  /// $name or ${name} is an operand, ${name:method} one with another
  /// PrintMethod, and $$ a dollar sign.
  string AsmString = "";
  dag Encoding = (encode);
  /// At most one pattern, whose names are those of the operands.
  list<dag> Pattern = [];
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  /// Such as "$src = $dst, @earlyclobber $tmp".
  string Constraints = "";
  list<Register> Uses = [];
  list<Register> Defs = [];
  /// In bytes, or zero if that depends on the operands.
  int Size = 0;
  SchedClass Sched = ?;
  /// The names of the instruction with an address in place of one register, and
  /// of the branch with a longer reach.
  string MemoryForm = "";
  string RelaxedForm = "";

  /// Inferred from the patterns. Saying otherwise is an error.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;

  /// Overrides isPredicable, which a PredicateOperand implies.
  bit isUnpredicable = false;
  /// It moves the stack pointer, or reads the frame pointer.
  bit needsFramePointer = false;
  /// Its fixed registers are up to four that must be consecutive. They may all
  /// move to later ones of their class, by a multiple of four.
  bit hasRegisterList = false;

  bit isReturn = false;
  bit isEHScopeReturn = false;
  bit isBranch = false;
  bit isIndirectBranch = false;
  bit isCompare = false;
  bit isMoveImm = false;
  bit isMoveReg = false;
  bit isBitcast = false;
  bit isSelect = false;
  bit isBarrier = false;
  bit isCall = false;
  bit isAdd = false;
  bit isTrap = false;
  bit canFoldAsLoad = false;
  bit isPredicable = false;
  bit isConvertibleToThreeAddress = false;
  bit isCommutable = false;
  bit isTerminator = false;
  bit isReMaterializable = false;
  bit hasDelaySlot = false;
  bit usesCustomInserter = false;
  bit hasPostISelHook = false;
  bit hasCtrlDep = false;
  bit isNotDuplicable = false;
  bit isRegSequence = false;
  bit isExtractSubreg = false;
  bit isInsertSubreg = false;
  bit isConvergent = false;
  bit hasNoSchedulingInfo = false;
  bit FastISelShouldIgnore = false;
  bit variadicOpsAreDefs = false;
  bit isAuthenticated = false;
  bit mayRaiseFPException = false;
  bit isAsCheapAsAMove = false;
  bit hasExtraSrcRegAllocReq = false;
  bit hasExtraDefRegAllocReq = false;
  bit isCodeGenOnly = false;
  bit isPseudo = false;
  bit isMeta = false;
  bit isPreISelOpcode = false;
}

/// For an instruction that replaces `wide` after allocation, wherever the operands
/// of the same names fit its classes, ties and ranges, the immediates that it lacks
/// are zero, and no one can tell the difference in the flags. Earlier ones win.
class Narrowing<Instruction wide> {
  Instruction WideForm = wide;
}

/// One, if any instruction has a delay slot. A slot takes one instruction of the
/// Size of `nop`, and gets `nop` if no other may run there.
class DelaySlots<Instruction nop> {
  Instruction Nop = nop;
}

/// In the order of TargetOpcode in Machine/InstrDesc.h.
class StandardInstruction<dag defs = (outs), dag uses = (ins)> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let isPseudo = true;
  let isCodeGenOnly = true;
}
/// A register of whichever class its value has.
def any_reg : DAGOperand { let PrintMethod = "printRegister"; }
def landing_pad : BranchTarget;
def INVALID : StandardInstruction;
let isMoveReg = true in
def COPY : StandardInstruction<(outs any_reg:$dst), (ins any_reg:$src)>;
let isMeta = true in {
  let isReMaterializable = true, isAsCheapAsAMove = true in
  def IMPLICIT_DEF : StandardInstruction<(outs any_reg:$dst)>;
  let variadicOpsAreDefs = true, hasSideEffects = true in
  def ARGUMENTS : StandardInstruction<(outs), (ins variable_ops)>;
  let hasSideEffects = true in
  def BARRIER : StandardInstruction<(outs), (ins variable_ops)>;
  let hasSideEffects = true, Constraints = "$src = $dst" in
  def KEEP : StandardInstruction<(outs any_reg:$dst), (ins any_reg:$src)>;
  let hasSideEffects = true in
  def PINNED_COPY : StandardInstruction<(outs), (ins variable_ops)>;
  let hasSideEffects = true, isTerminator = true in
  def UNWIND_EDGE : StandardInstruction<(outs), (ins landing_pad:$pad, i32imm:$action)>;
}
let hasSideEffects = true, isNotDuplicable = true in {
  def INLINE_ASM : StandardInstruction<(outs), (ins variable_ops)>;
  let isTerminator = true in
  def ASM_GOTO : StandardInstruction<(outs), (ins variable_ops)>;
}

// Patterns.

/// The instructions run in the order of `results`, operands before their users.
/// What they define, in that order, are the results of the matched node. One
/// with a name, as in (INSTR:$t ...), is a temporary for later ones instead.
class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
}
class Pat<dag source, dag result> : Pattern<source, [result]>;

// Besides instructions, transforms, integers and registers, a result may use:
/// (reuse $x): no instruction; the register of $x already holds the result.
def reuse;
/// (resultOf N, (INSTR ...)): only def N of the instruction.
def resultOf;
/// (flagsOf $c): selects the setcc $c here, by the patterns for `compare`.
def flagsOf;
/// (symbolOf $g, N): the symbol of a globaladdr or tls_address, with N as its
/// TargetFlags. The offset of a globaladdr is not part of it; see symbolOffset.
def symbolOf;
def symbolOffset : ImmXForm<(SignExtend (ShiftRight Payload, 32), 32)>;
/// An absent register.
def zero_reg;
/// The first successor of the block.
def taken;
/// The second, for a branch that comes before the last one.
def not_taken;
/// The table of the br_jt that is being selected.
def jumptable;
/// (splatInPool N): 16 bytes of the constant pool that hold the 64-bit N twice.
def splatInPool;

// Vectors. A matcher that uses the two leaves includes VectorQueries.h.

/// A node that stands for an instruction, or for one of each lane type. Its own
/// type says which. Its operands are just 128 bits, and may be of any vector
/// type, so they need no bitcast. An immediate is the node's payload.
class VectorNode<string name, int operands, list<SDNodeProperty> properties = []>
    : TargetNode<name, SDTypeProfile<1, operands,
                     !foreach(i, !range(!add(operands, 1)), SDTCisVec<i>)>, properties>;

def allZeros : PatLeaf<(build_vector), [{ return isBuildVectorAllZeros(DAG, V); }]>;
def allOnes  : PatLeaf<(build_vector), [{ return isBuildVectorAllOnes(DAG, V); }]>;

// What every target selects in the same way.
def : Pattern<(br), []>;
def : Pattern<(unreachable), []>;
def : Pattern<(br_unwind:$n), [(UNWIND_EDGE taken, (payload $n))]>;
def : Pat<(compiler_barrier), (BARRIER)>;
def : Pat<(inline_asm), (INLINE_ASM)>;
def : Pattern<(br_asm), [(ASM_GOTO)]>;
def : Pattern<(opaque $x), [(BARRIER), (reuse $x)]>;
foreach op = [freeze, assertzext, assertsext] in
  def : Pat<(op $x), (reuse $x)>;
def : Pat<(undef), (IMPLICIT_DEF)>;

// Legalization. `types` are those of the result, or of operand 0 for stores,
// setcc, extractelt and reductions. A conversion also needs `from`, the types of
// its operand; so do extending loads, truncating stores and sext_inreg, for the
// narrow type. A later record overrides an earlier one.
class OperationAction<string action, list<SDNode> nodes, list<ValueType> types,
                      list<ValueType> from> {
  string Action = action;
  list<SDNode> Nodes = nodes;
  list<ValueType> Types = types;
  list<ValueType> From = from;
  list<Predicate> Predicates = [];
}
/// The type of an effect that has no value, such as a trap.
def OtherVT : ValueType;

/// dag-tblgen checks that some pattern always matches each of these.
class Legal<list<SDNode> nodes, list<ValueType> types, list<ValueType> from = []>
    : OperationAction<"Legal", nodes, types, from>;
class Promote<list<SDNode> nodes, list<ValueType> types, list<ValueType> from = []>
    : OperationAction<"Promote", nodes, types, from>;
class Expand<list<SDNode> nodes, list<ValueType> types, list<ValueType> from = []>
    : OperationAction<"Expand", nodes, types, from>;
class LibCall<list<SDNode> nodes, list<ValueType> types, list<ValueType> from = []>
    : OperationAction<"LibCall", nodes, types, from>;
class Custom<list<SDNode> nodes, list<ValueType> types, list<ValueType> from = []>
    : OperationAction<"Custom", nodes, types, from>;

/// Gives a target `alloca` of any size. Frame lowering expands these two, which
/// read and write the address just above the outgoing arguments.
multiclass StackOperations<RegisterClass rc> {
  let isPseudo = true, needsFramePointer = true in {
    def STACK_SAVE : Instruction {
      let OutOperandList = (outs rc:$dst);
      let InOperandList = (ins);
      let Pattern = [(set $dst, (stacksave))];
    }
    def STACK_RESTORE : Instruction {
      let OutOperandList = (outs);
      let InOperandList = (ins rc:$top);
      let Pattern = [(stackrestore $top)];
    }
  }
  def : Pattern<(pop_arguments imm), []>;
  def : Legal<[stacksave], [iPTR]>;
  def : Legal<[stackrestore], [OtherVT]>;
  def : Custom<[pop_arguments], [OtherVT]>;
  def : Custom<[dynamic_stackalloc], [iPTR]>;
}

/// The legalizer rewrites these conditions, so no pattern need test them.
class ExpandCondCodes<list<CondCode> conditions, list<ValueType> types> {
  list<CondCode> CondCodes = conditions;
  list<ValueType> Types = types;
}

#endif
