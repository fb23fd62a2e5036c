// A statement of inline assembly, once each operand has been given a kind of
// place. It travels unchanged from the graph to the writer of assembly.
#pragma once

#include "dagsel/Support/Ids.h"

#include <string>
#include <vector>

namespace dagsel {

/// Only the first two kinds are operands or results of the statement's node.
struct AsmOperand {
  enum Kind : uint8_t {
    Register,
    /// The node has its address. `Name` may be that of an address space.
    Memory,
    /// `Symbol + Value`, or just `Value`.
    Constant,
    /// The edge with the number `Value`, of the br_asm that follows. With a
    /// `Name`, it is that label of the text after, which ends in ${:uid}.
    Label,
    /// `Name`, which dagsel does not allocate. The text before or after the
    /// statement moves its value from or to the operand numbered `Value`.
    Named,
  };
  static constexpr int64_t NotCarried = -1;

  Kind Role = Constant;
  bool IsOutput = false;
  /// It is written before all inputs are read.
  bool IsEarly = false;
  /// How many registers it takes, the least significant first.
  uint8_t NumParts = 1;
  /// For an input: the number of the output whose place it has, or -1.
  int8_t TiedTo = -1;
  /// The size of its value in the source, which may choose a register's name.
  uint16_t Bits = 0;
  SymbolId Symbol = SymbolId::None;
  int64_t Value = 0;
  std::string Name{};
};

struct AsmStatement {
  /// A machine instruction counts its operands in a byte.
  static constexpr unsigned MaxParts = 100;

  /// With LLVM's escapes, such as $0, ${1:w} and $$. Only `Text` is the
  /// program's own, and only that may be in the target's second syntax.
  std::string Before, Text, After;
  std::vector<AsmOperand> Operands;
  std::vector<PhysReg> Clobbers;
  bool UsesSecondSyntax = false;
  /// It needs the stack as a call does, or may even be left by an exception.
  bool MakesCalls = false, MayUnwind = false;
  /// It may be dropped if no output is used.
  bool IsPure = false;
  /// For messages: the file and the line if they are known, and what the front
  /// end knows each line of `Text` by.
  std::string Location;
  std::vector<uint64_t> Cookies;

  bool isEmpty() const {
    return Before.empty() && Text.empty() && After.empty();
  }
  /// No less than the bytes that it adds to its section, unless macros hide
  /// many. The assembler then says that some instruction cannot reach.
  uint32_t getSizeBound(uint32_t PerInstruction) const;
};

} // namespace dagsel
