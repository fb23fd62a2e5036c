// Pieces of custom lowering that are the same on most targets.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

enum class TLSModel : uint8_t;

/// The fastest model that the variable and the kind of code allow.
TLSModel chooseTLSModel(const SelectionDAG &DAG, SymbolId Variable, bool IsPIC);

/// Goes `Depth` frames up from `Record`. The first word of a frame record is
/// the caller's frame pointer, which points `Bias` bytes past its record.
SDValue followFrameChain(SelectionDAG &DAG, SDValue Record, uint64_t Depth,
                         int64_t Bias = 0);

/// Lowers an ATOMIC_CMP_SWAP of two words to `Swap`, which takes the address,
/// the expected halves and a `Pair` of the new ones, and gives the old halves.
ValuePair swapPairIfEqual(SelectionDAG &DAG, const NodeDesc &Desc,
                          ISD::NodeType Swap, ISD::NodeType Pair);

} // namespace dagsel
