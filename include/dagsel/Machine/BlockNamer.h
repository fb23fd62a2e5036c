// Names for the blocks of one function, which they keep from stage to stage.
#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>

namespace dagsel {

class BlockNamer {
public:
  /// `Name`, unless a block has that already.
  std::string add(llvm::StringRef Name) {
    return NumParts.try_emplace(Name).second ? Name.str() : addPartOf(Name);
  }
  /// For a block that a pass has split off `loop` or off one of its parts:
  /// `loop$1`, then `loop$2`.
  std::string addPartOf(llvm::StringRef Name) {
    std::string Whole = getWhole(Name).str(), Part;
    do
      Part = Whole + '$' + std::to_string(++NumParts[Whole]);
    while (!NumParts.try_emplace(Part).second);
    Wholes[Part] = Whole;
    return Part;
  }
  llvm::StringRef getWhole(llvm::StringRef Name) const {
    auto Found = Wholes.find(Name);
    return Found == Wholes.end() ? Name : llvm::StringRef(Found->second);
  }

private:
  llvm::StringMap<unsigned> NumParts;
  llvm::StringMap<std::string> Wholes;
};

} // namespace dagsel
