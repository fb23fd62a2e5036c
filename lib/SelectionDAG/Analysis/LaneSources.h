// Follows a set of lanes through a node that only moves them.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace dagsel {

/// A set of lanes is a word, so longer vectors are only taken as a whole.
inline constexpr unsigned MaxTrackedLanes = 64;

/// Calls `Visit` with each operand that some of `Lanes` come from, and with
/// those lanes of it, for as long as that returns true. An undefined lane comes
/// from no value. Returns false, and calls nothing, for another kind of node.
bool visitLaneSources(const SelectionDAG &DAG, const Node &N, uint64_t Lanes,
                      llvm::function_ref<bool(SDValue, uint64_t)> Visit);

/// The lanes of a `From` that share bits with `Lanes` of a `To` of that size.
uint64_t rescaleLanes(uint64_t Lanes, MVT To, MVT From);

} // namespace dagsel
