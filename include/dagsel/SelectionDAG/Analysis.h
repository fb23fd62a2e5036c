// What can be proved about a value by looking at the nodes above it. Each query
// looks a few levels up at most, so it takes constant time. For a vector, the
// answer holds for every lane, or for those whose bits are set in `Lanes`.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace llvm {
struct KnownBits;
} // namespace llvm

namespace dagsel {

/// A query gives up once its `Depth` has reached this.
inline constexpr unsigned MaxAnalysisDepth = 6;

inline constexpr uint64_t AllLanes = ~uint64_t{0};

/// A word whose lowest `Bits` bits are set. More than 64 count as 64.
constexpr uint64_t lowBits(unsigned Bits) {
  return Bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << Bits) - 1;
}

/// The zero-extended value of an integer constant of up to 64 bits, or of a
/// vector that has it in every lane.
std::optional<uint64_t> getConstantOrSplat(const SelectionDAG &DAG, SDValue V);
/// These four take integers of any width, and splats of them.
bool isConstantOrSplatOf(const SelectionDAG &DAG, SDValue V, int64_t Value);
bool isNullConstant(const SelectionDAG &DAG, SDValue V);
bool isOneConstant(const SelectionDAG &DAG, SDValue V);
bool isAllOnesConstant(const SelectionDAG &DAG, SDValue V);

/// Known bits without APInt. Bits above the type's width are in neither set.
struct KnownWord {
  uint64_t Zero = 0, One = 0;
};
/// Of a wider type, it describes the low 64 bits.
KnownWord computeKnownWord(const SelectionDAG &DAG, SDValue V,
                           unsigned Depth = 0, uint64_t Lanes = AllLanes);
llvm::KnownBits computeKnownBits(const SelectionDAG &DAG, SDValue V,
                                 unsigned Depth = 0);
/// How many of the top bits equal the sign bit, itself included.
unsigned computeNumSignBits(const SelectionDAG &DAG, SDValue V,
                            unsigned Depth = 0, uint64_t Lanes = AllLanes);
/// Whether `V` already is that extension of its own low `Bits` bits.
bool isExtendedFrom(const SelectionDAG &DAG, Extension Kind, SDValue V,
                    unsigned Bits);
inline bool maskedValueIsZero(const SelectionDAG &DAG, SDValue V,
                              uint64_t Mask) {
  return (Mask & ~computeKnownWord(DAG, V).Zero) == 0;
}
bool signBitIsZero(const SelectionDAG &DAG, SDValue V);
/// If so, OR, XOR and ADD of the two are the same.
bool haveNoCommonBitsSet(const SelectionDAG &DAG, SDValue A, SDValue B);
/// For an integer.
bool isKnownNeverZero(const SelectionDAG &DAG, SDValue V, unsigned Depth = 0);
bool isKnownNeverNaN(const SelectionDAG &DAG, SDValue V, unsigned Depth = 0);

/// An ADD of a constant, or an OR of a constant that acts as one.
bool isBaseWithConstantOffset(const SelectionDAG &DAG, SDValue V);

/// An address as a base and a constant offset.
struct PointerInfo {
  /// No value if the base is a symbol.
  SDValue Base{};
  int64_t Offset = 0;
  SymbolId Symbol = SymbolId::None;
  /// Set if the base is the address of a frame object.
  std::optional<uint32_t> FrameObject{};

  bool hasSameBase(const PointerInfo &Other) const {
    return Base == Other.Base && Symbol == Other.Symbol;
  }
};
PointerInfo inferPointerInfo(const SelectionDAG &DAG, SDValue Address);
/// In bytes, and at least 1.
uint64_t inferPointerAlign(const SelectionDAG &DAG, SDValue Address);
/// False only if the two ranges of bytes cannot overlap.
bool mayAlias(const SelectionDAG &DAG, const PointerInfo &A, uint64_t SizeOfA,
              const PointerInfo &B, uint64_t SizeOfB);

/// Whether two loads that are not volatile each read `Bytes` bytes of the same
/// state of memory, `Load` at `Distance * Bytes` after `Base`.
bool isConsecutiveLoad(const SelectionDAG &DAG, SDValue Load, SDValue Base,
                       unsigned Bytes, int Distance);
/// Whether memory is the same at `Chain` as at the earlier `Destination` of the
/// same block.
bool reachesChainWithoutSideEffects(const SelectionDAG &DAG, SDValue Chain,
                                    SDValue Destination, unsigned Depth = 0);

} // namespace dagsel
