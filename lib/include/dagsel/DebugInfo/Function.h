// The debug info of one function: what its source has, the notes that travel
// beside its graph and its instructions, and what they come to in the end.
#pragma once

#include "dagsel/DebugInfo/Description.h"

#include "llvm/ADT/SmallVector.h"

#include <memory>

namespace dagsel::debug {

struct Location {
  Key File = 0;
  uint32_t Line = 0, Column = 0, Discriminator = 0;
  uint32_t Scope = 0;

  bool isOnLineOf(const Location &Other) const {
    return Line == Other.Line && File == Other.File;
  }
};

/// The function itself, a block, or a call that has been inlined.
struct Scope {
  Key Named = 0;
  uint32_t Parent = 0, Depth = 0;
  /// The location of the call, or zero if it is none.
  uint32_t Call = 0;
};

struct Variable {
  Key Named = 0;
  uint32_t Scope = 0;
  /// Zero if that is not known.
  uint32_t Bits = 0;
  /// For a parameter: its position, from one.
  uint32_t Argument = 0;
};

/// It does not change once the graph is built. All numbers in this file are
/// positions in its lists.
struct Function {
  /// The first is the function, and each comes after its parent.
  std::vector<Scope> Scopes;
  /// The first stands for none, and the second is where the body opens.
  std::vector<Location> Locations{2};
  static constexpr uint32_t Opening = 1;
  std::vector<Variable> Variables;
  /// Its calls are described, and so what their arguments were.
  bool DescribesCalls = false;
};

/// From here on, a part of a variable has a value.
struct Binding {
  uint32_t Block = 0;
  /// It comes before the block's first node or instruction that has this number
  /// or a greater one.
  uint32_t Position = 0;
  uint32_t Variable = 0;
  /// All of it, if there are no bits.
  uint32_t FirstBit = 0, NumBits = 0;
  /// Empty if it is not known.
  TermRange Value{};
  /// `Value` is the address that the variable's first bit would have. If all of
  /// a variable's bindings give one place in the frame, it is always there.
  bool IsAddress = false;
};

/// They keep nothing alive, and no pass reads them, so the code is the same
/// without.
struct Notes {
  /// By node or by instruction.
  std::vector<uint32_t> Locations;
  /// In order within each block.
  std::vector<Binding> Bindings;
  std::vector<Term> Terms;

  void clear() {
    Locations.clear();
    Bindings.clear();
    Terms.clear();
  }
};

/// Twice the position of an instruction is its start, and one more is its last
/// byte if it is a call. A debugger looks there while the call runs.
using Point = uint32_t;

struct Extent {
  Point Begin = 0, End = 0;
};

/// All that the writer needs of the finished code.
struct Code {
  struct Row {
    Location Source;
    Point At = 0;
    bool IsStatement = false, EndsPrologue = false;
  };
  struct Place {
    Extent While;
    TermRange Where;
  };
  struct Call {
    /// Its last byte.
    Point At = 0;
    SymbolId Callee = SymbolId::None;
    bool IsTail = false;
    /// A range of `Arguments`.
    uint32_t FirstArgument = 0, NumArguments = 0;
  };
  struct Argument {
    uint32_t Register = 0;
    TermRange Value;
  };

  std::shared_ptr<const Function> Source;
  Point End = 0;
  Term FrameBase;
  std::vector<Row> Rows;
  /// By scope, in order.
  std::vector<llvm::SmallVector<Extent, 2>> Scopes;
  /// By variable, and one more: where its places start.
  std::vector<uint32_t> FirstPlaces;
  std::vector<Place> Places;
  std::vector<Call> Calls;
  std::vector<Argument> Arguments;
  std::vector<Term> Terms;

  llvm::ArrayRef<Place> getPlaces(uint32_t Variable) const {
    return llvm::ArrayRef(Places).slice(FirstPlaces[Variable],
                                        FirstPlaces[Variable + 1] -
                                            FirstPlaces[Variable]);
  }
};

} // namespace dagsel::debug
