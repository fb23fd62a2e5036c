// What a load-store architecture can say in place of C++: the instructions
// that frames are made of, its encodings and its object format.
// docs/writing-a-target.md shows them in use.
#ifndef DAGSEL_LOADSTORE_TD
#define DAGSEL_LOADSTORE_TD

include "dagsel/Target/Target.td"

/// In place of Target, to change any of these.
class LoadStoreTarget : Target {
  /// The first part of its triples.
  string Architecture = !tolower(NAME);
  /// The order of the bytes of data, and of those of an instruction's words.
  bit IsBigEndian = false;
  bit HasBigEndianCode = IsBigEndian;
  /// An access that may be misaligned is then made in aligned pieces.
  bit TrapsOnMisalignedAccess = false;
  /// A request for position-independent code is refused.
  bit HasOnlyStaticCode = false;
  /// So is one for these features, such as those of another ABI. Spaces part them.
  string RefusedFeatures = "";
}

/// How the values of some classes move. The operands are (to, from),
/// (to, base, offset) and (from, base, offset).
class Moves<list<RegisterClass> classes, Instruction copy, Instruction load,
            Instruction store> {
  list<RegisterClass> Classes = classes;
  Instruction Copy = copy;
  Instruction Load = load;
  Instruction Store = store;
}

/// Exactly one. All work on pointers, and leave any flags alone.
class FrameInstructions {
  Instruction AddImmediate;  ///< (to, from, immediate within its Reach)
  Instruction LoadImmediate; ///< (to, any 32-bit immediate)
  Instruction Add;           ///< (to, a, b)
  Instruction And;           ///< (to, a, b)
  Instruction Jump;          ///< (block)
}

/// In place of FrameInstructions and ElfFormat, for a target whose C++ makes its
/// frames, brings offsets in reach and encodes. It needs no Scratch and no Reach.
class OwnFramesAndEncoder<Instruction jump> {
  Instruction Jump = jump;
}

/// For an instruction: what its offset, its immediate, or its distance in bytes
/// to a block can be.
class Reach<int least, int most, int step = 1> {
  int LeastReach = least;
  int MostReach = most;
  int ReachStep = step;
}
class SignedReach<int width, int step = 1>
    : Reach<!sub(0, !shl(1, !sub(width, 1))), !sub(!shl(1, !sub(width, 1)), step), step>;

/// For a conditional branch: the one with the opposite condition.
class InvertsTo<string name> {
  string InverseForm = name;
}
/// For a conditional branch whose last operand is negated by its low bit.
class InvertsByLowBit : InvertsTo<NAME>;

/// Exactly one.
class ElfFormat : DataRelocations {
  int Machine;
  int Log2FunctionAlign;
  /// Bytes to repeat between functions.
  list<int> Nop;
  /// The e_flags of the file's header.
  int Flags = 0;
  /// Relocations are of the kind SHT_REL, whose addends are in their fields. One
  /// in code then needs an AddendField, unless its addend is always zero.
  bit AddendsInPlace = false;
  /// The lines that assembly starts with.
  string AsmPreamble = "";
}

/// For a FixupKind: the low `width` bits of its four-byte word hold the addend
/// from bit `from` on. An addend that loses bits by that is refused.
class AddendField<int width, int from = 0> {
  int AddendWidth = width;
  int AddendFrom = from;
  bit IsAddendPart = false;
  int AddendBias = 0;
}
/// The same, where another relocation has the other bits. `bias` is added first,
/// to make up for a lower part that is signed.
class AddendPart<int width, int from = 0, int bias = 0> : AddendField<width, from> {
  let IsAddendPart = true;
  let AddendBias = bias;
}

// Encodings: words in the target's byte order, into which each later step XORs some bits of an
// operand. Those are a register's encoding, an immediate, or the distance from
// the word to a block.

/// (word bytes, bits) starts a word.
def word : EncodingStep<"word">;
/// (bitField $operand, position in the word, width)
def bitField : EncodingStep<"field">;
/// (bitSlice $operand, position in the word, width, position in the operand)
def bitSlice : EncodingStep<"slice">;
/// (bitPart $operand, N, position in the word, width, position in the part), for
/// part N of a compound operand.
def bitPart : EncodingStep<"part">;
/// (distanceFrom N): later steps count from N bytes after the start of their word.
def distanceFrom : EncodingStep<"distanceFrom">;
/// (relocate $symbol, kind) leaves the word to the linker. The kind is a FixupKind,
/// or for a target that has no JIT and only ELF, just a relocation's number.
def relocate : EncodingStep<"relocate">;
/// (relocateToStart kind): the same, with this instruction as the symbol.
def relocateToStart : EncodingStep<"relocateToStart">;

/// A symbol, a pool constant or a jump table, and an offset from it.
def symbolic : Operand<iPTR> {
  let MIOperandInfo = (ops i32imm, i32imm);
  let PrintMethod = "printSymbolic";
}
def block : BranchTarget;

// Complex patterns, from dagsel/LoadStore/Selection.h.

/// A register or a frame object, and an offset that an instruction can hold.
class BaseAndOffset<int least, int most, int step = 1>
    : ComplexPattern<iPTR, 2, "selectBaseAndOffset<"#least#", "#most#", "#step#">"> {
  let AlwaysMatches = true;
}
def inFrame : ComplexPattern<iPTR, 2, "selectFrameAddress", [frameindex, add, or], 16>;
// These yield a `symbolic` operand.
/// An address that is fixed, relative to the code, once it is linked.
def nearSymbol : ComplexPattern<iPTR, 2, "selectNearSymbol", [globaladdr], 6>;
/// A symbol with no offset, whether near or not.
def wholeSymbol : ComplexPattern<iPTR, 2, "selectWholeSymbol", [globaladdr], 4>;
class Pooled<ValueType vt, list<SDNode> roots>
    : ComplexPattern<vt, 2, "selectPooled", roots>;

/// Pseudo-instructions that the frame code expands, and what they make legal.
multiclass FrameOperations<RegisterClass rc> {
  let isPseudo = true, OutOperandList = (outs rc:$dst), InOperandList = (ins) in {
    let isReMaterializable = true, isAsCheapAsAMove = true in
    def FRAME_ADDRESS : Instruction {
      let InOperandList = (ins MemoryOperand<(ops rc, i32imm), 0>:$address);
      let Pattern = [(set $dst, inFrame:$address)];
    }
  }
  defm "" : StackOperations<rc>;
  def : Legal<[compiler_barrier], [OtherVT]>;
  def : Custom<[frameaddr, returnaddr], [iPTR]>;
  def : Custom<[vacopy], [OtherVT]>;
  def : Custom<[vaarg], [iAny, fAny]>;
}

#endif
