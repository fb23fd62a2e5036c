// Narrows a function down to a block, or to the surroundings of a value.
#pragma once

#include "dagsel/View/View.h"

#include "llvm/Support/Error.h"

namespace dagsel::view {

/// By stage and item.
using ItemSets = std::array<std::vector<bool>, KindNames.size()>;

/// In each stage, the items that `Seeds` came from or became.
ItemSets follow(const Function &F, Kind Stage, std::vector<bool> Seeds);

// Both look the name up in the stage `Shown`, and failing that in the IR.

/// Leaves that block, and what corresponds to it in the other stages.
llvm::Error keepBlock(Function &F, Kind Shown, llvm::StringRef Name);
/// Leaves the nodes within `Depth` uses of that one, in either direction.
llvm::Error keepSurroundings(Function &F, Kind Shown, llvm::StringRef Name,
                             unsigned Depth);

/// The items of the graph `Stage` that a node or an IR value stands for.
llvm::Expected<std::vector<bool>> findValue(const Function &F, Kind Stage,
                                            llvm::StringRef Name);

} // namespace dagsel::view
