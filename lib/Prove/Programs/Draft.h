// A pattern that the search has put together, as dags and as text.
#pragma once

#include "Prove/Programs/Fragments.h"
#include "Prove/Programs/Toolbox.h"

namespace dagsel::prove {

/// What an operand of an instruction is given.
struct Argument {
  enum Kind : uint8_t {
    /// In an operand of several slots, the others are zero.
    Input,
    /// An input, through the ComplexPattern `Def`.
    Address,
    /// `Value` is a position in Fragment::Matches.
    Match,
    Immediate,
    /// The constant that is the node `Value`, through its leaf.
    Constant,
    /// The ConstantRegister `Def`.
    Register,
    /// The result of the instruction before.
    Earlier,
  };
  Kind Role;
  int64_t Value = 0;
  const llvm::Record *Def = nullptr;
  /// A bit for each input that it reads.
  unsigned Inputs = 0;
};

struct ToolUse {
  Tool *Used;
  llvm::SmallVector<Argument, 4> Arguments{};
};

struct Draft {
  const Description &Desc;
  const Fragment &Source;
  std::vector<ToolUse> Steps{};
  /// The leaves that stand for constants, by node.
  std::map<unsigned, const llvm::Record *> Leaves{};

  /// With no steps, it has only a source. Nothing if a name of the source
  /// would be missing or unused.
  std::optional<tblgen::SourcePattern> getPattern() const;
};

/// That of an input in the source, without the dollar sign.
std::string getInputName(unsigned Number);

} // namespace dagsel::prove
