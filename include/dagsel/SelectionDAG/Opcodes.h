// What a node does, and the conditions that a comparison can test.
#pragma once

#include <array>
#include <cstdint>

namespace dagsel::ISD {

enum NodeType : uint16_t {
#define DAGSEL_NODE(Enumerator, Name, Traits) Enumerator,
#include "dagsel/SelectionDAG/Opcodes.def"
  NumGenericOpcodes,
  /// dag-tblgen numbers a target's own nodes from these two.
  FirstTargetOpcode = 256,
  FirstTargetEffectOpcode = 640,
  OpcodeLimit = 768,
};
static_assert(NumGenericOpcodes <= FirstTargetOpcode);

enum Trait : uint8_t {
  Leaf = 1, ///< Belongs to no block.
  Commutative = 2,
  Reads = 4,  ///< Takes a chain, but makes no new one.
  Effect = 8, ///< Takes a chain and is the next one. Never shared by CSE.
  Terminator = 16,
  Memory = 32,         ///< The payload is a MemOperand.
  KeyedByOperand = 64, ///< Its legality goes by the type of operand 0.
  Converts = 128,      ///< Its legality also depends on the type of operand 0,
  Resizes = Converts,  ///< or, with `Memory`, on the type in memory.
};

inline constexpr std::array<uint8_t, OpcodeLimit> OpcodeTraits = [] {
  std::array<uint8_t, OpcodeLimit> Table{};
#define DAGSEL_NODE(Enumerator, Name, Traits) Table[Enumerator] = (Traits);
#include "dagsel/SelectionDAG/Opcodes.def"
  for (unsigned Opc = FirstTargetEffectOpcode; Opc != OpcodeLimit; ++Opc)
    Table[Opc] = Effect;
  return Table;
}();

/// Whether the opcode has any of `Traits`.
constexpr bool hasTrait(NodeType Opc, unsigned Traits) {
  return (OpcodeTraits[Opc] & Traits) != 0;
}
constexpr bool convertsOperand(NodeType Opc) {
  return hasTrait(Opc, Converts) && !hasTrait(Opc, Memory);
}
constexpr bool isTargetOpcode(NodeType Opc) { return Opc >= FirstTargetOpcode; }
/// LOAD or one of its three extending forms.
constexpr bool isLoad(NodeType Opc) { return Opc >= LOAD && Opc <= ZEXTLOAD; }
constexpr bool isStore(NodeType Opc) {
  return Opc == STORE || Opc == TRUNCSTORE;
}

constexpr bool isSignedLaneSum(NodeType Opc) {
  return Opc == SLANESUM || Opc == SDOTSUM;
}

/// The engine selects these itself, so no target has patterns for them.
constexpr bool servesRuntime(NodeType Opc) {
  return Opc >= KEEP && Opc <= WRITE_PINNED;
}

/// Whether its payload is a RegisterAssignment.
constexpr bool hasRegisterAssignment(NodeType Opc) {
  return Opc == LOWERED_CALL || Opc == TAIL_CALL || Opc == LOWERED_RET ||
         Opc == INLINE_ASM;
}

/// The name of a target-independent opcode, as in `.dag` files.
const char *getOpcodeName(NodeType Opc);

/// A condition is the set of outcomes for which it holds: 1 equal, 2 greater,
/// 4 less, 8 unordered. Integers use SETEQ, SETNE, the signed SETGT to SETLE
/// and the unsigned SETUGT to SETULE.
// clang-format off
enum CondCode : uint8_t {
  SETFALSE, SETOEQ, SETOGT, SETOGE, SETOLT, SETOLE, SETONE, SETO,
  SETUO, SETUEQ, SETUGT, SETUGE, SETULT, SETULE, SETUNE, SETTRUE,
  SETEQ = 17, SETGT, SETGE, SETLT, SETLE, SETNE,
};
// clang-format on
inline constexpr unsigned NumCondCodes = SETNE + 1;

constexpr bool isEqualitySetCC(CondCode CC) {
  return CC == SETEQ || CC == SETNE;
}
constexpr bool isSignedIntSetCC(CondCode CC) {
  return CC >= SETGT && CC <= SETLE;
}
constexpr bool isUnsignedIntSetCC(CondCode CC) {
  return CC >= SETUGT && CC <= SETULE;
}
constexpr bool isTrueWhenEqual(CondCode CC) { return (CC & 1) != 0; }
constexpr CondCode getSetCCInverse(CondCode CC, bool IsInteger) {
  return static_cast<CondCode>(CC ^ (IsInteger ? 7 : 15));
}
constexpr CondCode getSetCCSwappedOperands(CondCode CC) {
  return static_cast<CondCode>((CC & ~6) | (CC & 2) << 1 | (CC & 4) >> 1);
}
/// Such as "setult".
const char *getCondCodeName(CondCode CC);

} // namespace dagsel::ISD
