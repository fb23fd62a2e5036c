// The text of an IR function, with the nodes that were built from each part.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <string>
#include <vector>

namespace dagsel {

struct IRListing {
  /// An argument, or an instruction on one line and without its metadata.
  struct Value {
    std::string Name, Text;
    /// Those that were made for it, and any older one that is its result.
    std::vector<SDValue> Nodes{};
  };
  struct Block {
    std::string Name;
    std::vector<Value> Instructions{};
  };

  /// `define`, the type of the result and the name.
  std::string Header;
  std::vector<Value> Arguments;
  std::vector<Block> Blocks;
};

} // namespace dagsel
