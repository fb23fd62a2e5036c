// The text of an IR function, with the nodes that were built from each part.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <string>
#include <vector>

namespace dagsel {

struct IRListing {
  /// An argument, or an instruction on one line and without its metadata. Their
  /// positions count the arguments first.
  struct Value {
    enum Kind : uint8_t { Plain, Parameter, Jump, Terminator };
    Kind Is = Plain;
    /// Its block was reached.
    bool WasBuilt = true;
    std::string Name, Text;
    /// The nodes that were made for it, and those that are its value.
    std::vector<SDValue> Nodes{}, Results{};
    /// The positions of its operands.
    std::vector<uint32_t> Operands{};
    /// Where it is in the source, if the line is not zero.
    std::string Path{};
    unsigned Line = 0;
  };
  struct Block {
    /// As the IR spells it, and the same without quotes or escapes.
    std::string Label, Name;
    /// None if it was never reached, or was joined to its predecessor.
    BlockId Built = BlockId::None;
    size_t NumInstructions = 0;
  };

  /// `define`, the type of the result and the name.
  std::string Header;
  std::vector<Value> Values;
  size_t NumArguments = 0;
  std::vector<Block> Blocks;
  /// For each fold that the graph's observer was told of: the position of the
  /// instruction that was being built, or ~0 before the first.
  std::vector<uint32_t> FoldSubjects;
};

} // namespace dagsel
