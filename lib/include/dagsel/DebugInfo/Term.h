// Expressions in postfix order, as in DWARF. On their way through the compiler
// their leaves are values of a graph, then virtual registers, and at last
// registers and offsets.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/BinaryFormat/Dwarf.h"

#include <vector>

namespace dagsel::debug {

/// An operation of DWARF has its operand in `Number`. Besides:
///
///  - DW_OP_addr is the symbol `Id`, plus `Number`.
///  - DW_OP_regx, DW_OP_bregx and DW_OP_entry_value have the register in `Id`.
///  - DW_OP_plus_uconst may add a negative number.
///  - DW_OP_piece counts bits.
///
/// The bits above a narrow value are unknown, until it is extended.
struct Term {
  enum Leaf : uint16_t {
    /// The node or the virtual register `Id`.
    Value = 0x100,
    /// What the register `Id` held when the function was entered.
    Argument,
    /// The address of the frame object `Id`, plus `Number`.
    Frame,
    /// The address of this thread's copy of the symbol `Id`.
    ThreadLocal,
  };
  uint16_t Op = 0;
  /// Of a Value or an Argument: its width, if it is an integer that an
  /// expression can compute with, and else zero.
  uint16_t Bits = 0;
  uint32_t Id = 0;
  int64_t Number = 0;

  static Term of(unsigned Op, int64_t Number = 0) {
    return {static_cast<uint16_t>(Op), 0, 0, Number};
  }
  bool isValue() const { return Op == Value || Op == Argument; }
  bool isPiece() const { return Op == llvm::dwarf::DW_OP_piece; }
  bool operator==(const Term &) const = default;
};

/// A part of a list of terms.
struct TermRange {
  uint32_t First = 0, Count = 0;

  llvm::ArrayRef<Term> in(llvm::ArrayRef<Term> All) const {
    return All.slice(First, Count);
  }
  /// All that has been added to `All` since it had the size `First`.
  static TermRange since(size_t First, llvm::ArrayRef<Term> All) {
    return {static_cast<uint32_t>(First),
            static_cast<uint32_t>(All.size() - First)};
  }
};

enum class Widening : uint8_t { None, Zero, Sign };

/// Appends operations on the values at the top of an expression's stack.
struct TermBuilder {
  std::vector<Term> &Terms;
  /// The width of each entry of the stack.
  unsigned WordBits;
  bool IsBigEndian = false;

  void add(unsigned Op, int64_t Number = 0) {
    Terms.push_back(Term::of(Op, Number));
  }
  /// One that is wider than a word becomes pieces.
  void addConstant(llvm::ArrayRef<uint64_t> Words, unsigned Bits);
  void addOffset(int64_t Offset);
  void extend(Widening How, unsigned Bits);
  /// The operands have `Bits` bits, and are extended first. Fails if DWARF has
  /// no way to do that.
  bool addBinary(unsigned Op, Widening How, unsigned Bits);
};

/// Calls `Visit` with the terms of each piece and its size in bits. An
/// expression that has no pieces is one of size zero.
template <typename Visitor>
void forEachPiece(llvm::ArrayRef<Term> Terms, Visitor Visit) {
  if (Terms.empty() || !Terms.back().isPiece())
    return Visit(Terms, 0);
  while (!Terms.empty()) {
    llvm::ArrayRef<Term> Part =
        Terms.take_until([](const Term &Each) { return Each.isPiece(); });
    Visit(Part, static_cast<uint32_t>(Terms[Part.size()].Number));
    Terms = Terms.drop_front(Part.size() + 1);
  }
}

} // namespace dagsel::debug
