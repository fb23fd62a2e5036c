// Pieces of custom lowering that are the same on most targets.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

enum class TLSModel : uint8_t;

/// Calls a function of libgcc, libm or libc. `ResultVT` may be no type.
SDValue makeLibCall(SelectionDAG &DAG, const llvm::Twine &Name, MVT ResultVT,
                    llvm::ArrayRef<SDValue> Args);

/// The fastest model that the variable and the kind of code allow.
TLSModel chooseTLSModel(const SelectionDAG &DAG, SymbolId Variable, bool IsPIC);

/// Goes `Depth` frames up from `Record`. The first word of a frame record is
/// the caller's frame pointer, which points `Bias` bytes past its record.
SDValue followFrameChain(SelectionDAG &DAG, SDValue Record, uint64_t Depth,
                         int64_t Bias = 0);

/// For a naturally aligned member of a struct, such as a va_list.
inline SDValue loadField(SelectionDAG &DAG, SDValue Base, int64_t Offset,
                         MVT VT) {
  return DAG.getLoad(VT, DAG.getMemBasePlusOffset(Base, Offset),
                     MemOperand::aligned(VT.getStoreSize()));
}
inline void storeField(SelectionDAG &DAG, SDValue Base, int64_t Offset,
                       SDValue V) {
  DAG.getStore(V, DAG.getMemBasePlusOffset(Base, Offset),
               MemOperand::aligned(DAG.getType(V).getStoreSize()));
}

/// Lowers an ATOMIC_CMP_SWAP of two words to `Swap`, which takes the address,
/// the expected halves and a `Pair` of the new ones, and gives the old halves.
ValuePair swapPairIfEqual(SelectionDAG &DAG, const NodeDesc &Desc,
                          ISD::NodeType Swap, ISD::NodeType Pair);

/// An effect whose one argument is a small constant, such as a barrier.
struct OptionIntrinsic {
  llvm::StringRef Name;
  ISD::NodeType Opc;
  uint8_t LastOption;
};
/// Makes its node, with the option as the payload. Gives nothing if the name or
/// the option is not known.
std::optional<SDValue>
buildOptionIntrinsic(SelectionDAG &DAG, llvm::ArrayRef<OptionIntrinsic> Known,
                     llvm::StringRef Name, llvm::ArrayRef<SDValue> Args);

/// Where a control register keeps the rounding mode.
struct RoundingField {
  uint8_t Position, Width;
  /// For towards zero, to nearest, upwards, downwards and any further mode.
  llvm::ArrayRef<uint8_t> Codes;

  /// The i32 that GET_ROUNDING gives.
  SDValue extract(SelectionDAG &DAG, SDValue Register) const;
  /// The register with the mode that SET_ROUNDING was given.
  SDValue insert(SelectionDAG &DAG, SDValue Register, SDValue Mode) const;
  /// Lowers either node to two that read and write a word-sized register.
  SDValue lower(SelectionDAG &DAG, const NodeDesc &Desc, ISD::NodeType Read,
                ISD::NodeType Write) const;
};

} // namespace dagsel
