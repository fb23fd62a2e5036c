// Narrows a function down to a block, or to the surroundings of a value.
#pragma once

#include "dagsel/View/View.h"

#include "llvm/Support/Error.h"

namespace dagsel::view {

/// By stage and item.
using ItemSets = std::array<std::vector<bool>, KindNames.size()>;

/// In each stage, the items that `Seeds` came from or became.
ItemSets follow(const Function &F, Kind Stage, std::vector<bool> Seeds);

/// Leaves that block and its parts. A stage that has joined it to another block
/// keeps what came of it.
llvm::Error keepBlock(Function &F, llvm::StringRef Name);

// These look the name up in the given stage, and failing that in the IR.

/// Leaves the nodes within `Depth` uses of that one, in either direction.
llvm::Error keepSurroundings(Function &F, Kind Shown, llvm::StringRef Name,
                             unsigned Depth);

/// All that a node or an IR value came from or became.
llvm::Expected<ItemSets> findValue(const Function &F, Kind Stage,
                                   llvm::StringRef Name);

} // namespace dagsel::view
