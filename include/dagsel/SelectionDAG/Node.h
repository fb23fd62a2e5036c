// The records that a graph is made of.
#pragma once

#include "dagsel/SelectionDAG/Opcodes.h"
#include "dagsel/SelectionDAG/ValueType.h"
#include "dagsel/Support/Ids.h"

#include "llvm/ADT/ArrayRef.h"

#include <bit>

namespace dagsel {

enum class BlockId : uint32_t { Entry = 0, None = ~0U };

/// One result of one node. The results of a node have consecutive ids, and the
/// first also names the node. The default value is no value, and as a chain it
/// is the EntryToken.
struct SDValue {
  uint32_t Id = 0;

  constexpr explicit operator bool() const { return Id != 0; }
  constexpr auto operator<=>(const SDValue &) const = default;
  /// Result `Number` of the node that this value names.
  constexpr SDValue getValue(unsigned Number) const { return {Id + Number}; }
};

/// The results of an operation that may have two. After a fold they need not
/// come from one node.
struct ValuePair {
  SDValue First{}, Second{};
};

enum class AtomicOrdering : uint8_t {
  NotAtomic,
  Relaxed,
  Acquire,
  Release,
  AcquireRelease,
  SequentiallyConsistent
};
enum class AtomicOperation : uint8_t {
  None,
  Swap,
  Add,
  Sub,
  And,
  Nand,
  Or,
  Xor,
  SMax,
  SMin,
  UMax,
  UMin,
  FAdd,
  FSub,
  FMax,
  FMin,
  FMaximum,
  FMinimum,
  UIncWrap,
  UDecWrap,
  USubCond,
  USubSat
};
constexpr bool isFloatOperation(AtomicOperation Operation) {
  return Operation >= AtomicOperation::FAdd &&
         Operation <= AtomicOperation::FMinimum;
}
/// The node that combines the old value with the operand, or EntryToken if no
/// one node does.
constexpr ISD::NodeType getStepOpcode(AtomicOperation Operation) {
  using namespace ISD;
  constexpr NodeType No = EntryToken;
  constexpr std::array Steps{No,   No,   ADD,     SUB,     AND,      No,
                             OR,   XOR,  SMAX,    SMIN,    UMAX,     UMIN,
                             FADD, FSUB, FMAXNUM, FMINNUM, FMAXIMUM, FMINIMUM,
                             No,   No,   No,      USUBSAT};
  static_assert(Steps.size() == index(AtomicOperation::USubSat) + 1);
  return Steps[index(Operation)];
}
enum class IndexedMode : uint8_t { Unindexed, PreIncrement, PostIncrement };
enum class Extension : uint8_t { None, Any, Sign, Zero };
/// What is read of the old value that an ATOMIC_RMW gives. `ChangedBits` are
/// those that an AND, OR or XOR with its constant operand may change.
enum class AtomicUse : uint8_t { All, ChangedBits, None };

/// The details of a memory access, packed into a node's payload.
struct MemOperand {
  /// The type in memory. getLoad and getStore fill it in.
  MVT MemVT{};
  uint8_t Log2Align : 6 = 0;
  uint8_t IsVolatile : 1 = 0;
  /// A memcpy or memset that may not become a call.
  uint8_t MustInline : 1 = 0;
  uint8_t Log2SourceAlign : 6 = 0; ///< Of memcpy and memmove.
  IndexedMode Indexing : 2 = IndexedMode::Unindexed;
  AtomicOrdering Ordering : 3 = AtomicOrdering::NotAtomic;
  AtomicOperation Operation : 5 = AtomicOperation::None;
  Extension IndexedExtension : 2 = Extension::None;
  /// A combining sweep finds it out. The rest of the result may be anything.
  AtomicUse ResultUse : 2 = AtomicUse::All;
  uint8_t Reserved : 4 = 0;

  static MemOperand aligned(uint64_t Bytes) {
    MemOperand Mem;
    Mem.Log2Align = std::countr_zero(Bytes);
    return Mem;
  }
  // What a load or a store promises to -O3. Neither has a source to align.
  static constexpr unsigned NumAliasClasses = 62;
  /// Accesses of two different classes never overlap. Zero is no class, and may
  /// overlap any. Classes beyond the last share the others' numbers.
  void setAliasClass(uint32_t Class) {
    Log2SourceAlign = Class == 0 ? 0 : (Class - 1) % NumAliasClasses + 1;
  }
  unsigned getAliasClass() const { return isReadOnly() ? 0 : Log2SourceAlign; }
  /// The load always finds the same bytes at its address.
  void setReadOnly() { Log2SourceAlign = NumAliasClasses + 1; }
  bool isReadOnly() const { return Log2SourceAlign > NumAliasClasses; }

  uint64_t getAlign() const { return uint64_t{1} << Log2Align; }
  /// The same access, `Offset` bytes further on.
  MemOperand atOffset(uint64_t Offset) const {
    MemOperand Mem = *this;
    Mem.Log2Align = std::countr_zero(Offset | getAlign());
    return Mem;
  }
  uint64_t pack() const { return std::bit_cast<uint64_t>(*this); }
  static MemOperand unpack(uint64_t Payload) {
    return std::bit_cast<MemOperand>(Payload);
  }
};

/// A node never changes once it is made, and its operands have smaller ids.
struct Node {
  ISD::NodeType Opc = ISD::EntryToken;
  uint8_t NumResults = 1; ///< Not counting the chain, unless that is all.
  uint8_t NumInlineOps : 2 = 0;
  /// The operands are in the DAG's pool: Ops[0] says where, Ops[1] how many.
  uint8_t HasPooledOps : 1 = 0;
  /// Ops[2] is the incoming chain, which is not counted as an operand.
  uint8_t HasChain : 1 = 0;
  /// Later nodes of the block take this one as their chain.
  uint8_t IsEffect : 1 = 0;
  uint8_t Reserved : 3 = 0;
  MVT VT{};
  BlockId Block = BlockId::None;
  std::array<SDValue, 3> Ops{};
  /// What the opcode needs besides operands; see Opcodes.def. A constant of up
  /// to 64 bits has its bits here, zero-extended.
  uint64_t Payload = 0;

  /// A Constant, a ConstantFP or an UNDEF.
  bool isLiteral() const { return Opc >= ISD::Constant && Opc <= ISD::UNDEF; }
  /// The same, or a BUILD_VECTOR of them.
  bool isLiteralOrVector() const {
    return isLiteral() || (Block == BlockId::None && Opc == ISD::BUILD_VECTOR);
  }
  SDValue getChain() const { return Ops[2]; }
  MemOperand getMemOperand() const { return MemOperand::unpack(Payload); }
  ISD::CondCode getCondCode() const {
    return static_cast<ISD::CondCode>(Payload);
  }
  MVT getPayloadType() const { return MVT::fromRaw(Payload); }
  SymbolId getSymbol() const { return static_cast<SymbolId>(Payload); }
  int32_t getSymbolOffset() const {
    return static_cast<int32_t>(Payload >> 32);
  }
  /// For constants of up to 64 bits.
  uint64_t getZExtValue() const { return Payload; }
  int64_t getSExtValue() const {
    unsigned Unused = 64 - VT.getScalarSizeInBits();
    return static_cast<int64_t>(Payload << Unused) >> Unused;
  }
};
static_assert(sizeof(Node) == 32, "two nodes share a cache line");

/// A node that is being asked for, and may never be made.
struct NodeDesc {
  ISD::NodeType Opc;
  MVT VT;
  llvm::ArrayRef<SDValue> Ops;
  uint64_t Payload = 0;
  MVT SecondVT{}; ///< The type of the second result, if there is one.
};

/// A way out of a block, with a value for each parameter of its target.
struct Edge {
  BlockId Target = BlockId::None;
  llvm::ArrayRef<SDValue> Args{};
  /// How often it is taken, relative to the block's other edges. If all are
  /// zero, nothing is known.
  uint32_t Weight = 0;
};

struct SwitchCase {
  SDValue Value; ///< A constant.
  uint32_t EdgeIndex;
};

} // namespace dagsel
