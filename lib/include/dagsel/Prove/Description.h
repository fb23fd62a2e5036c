// A .td file that includes Semantics.td, with its meanings indexed.
#pragma once

#include "dagsel/Patterns/PatternSet.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace dagsel::prove {

class Description {
public:
  /// TableGen's diagnostics are global, so only the latest description can be
  /// used, and a fault in its records ends the program.
  static llvm::Expected<std::unique_ptr<Description>>
  load(llvm::StringRef Path, const std::vector<std::string> &IncludeDirs);

  // Each of these gives a record with Parameters and a Body, or null.
  /// Of an instruction, a node, an operand, an operator or a register.
  const llvm::Record *findMeaning(const llvm::Record *Def) const {
    return Meanings.lookup(Def);
  }
  const llvm::Record *findContract(llvm::StringRef Code) const;
  const llvm::Record *findRepresentation(MVT VT) const;

  MVT getType(tblgen::TypeSet Single) const;
  /// That of the widest class that has the same registers.
  unsigned getClassWidth(RegClassId Class) const;
  /// Of a Register or a Flag.
  unsigned getRegisterWidth(const llvm::Record *Register) const;

  llvm::RecordKeeper Records;
  std::optional<tblgen::TypeTable> Types;
  /// Absent if there are only folds.
  std::optional<tblgen::TargetModel> Target;
  std::optional<tblgen::PatternSet> Patterns;
  /// The subtargets that the proofs are of.
  const tblgen::PointerMode *Mode = nullptr;
  std::vector<const llvm::Record *> Flags;
  unsigned PointerWidth = 64;

private:
  void index();
  void chooseMode();
  void indexMeaning(const llvm::Record *Meaning);

  llvm::DenseMap<const llvm::Record *, const llvm::Record *> Meanings;
  llvm::StringMap<const llvm::Record *> Contracts;
  llvm::DenseMap<const llvm::Record *, unsigned> RegisterWidths;
};

/// A dag as its author would write it.
std::string spell(const llvm::Init *Value);
/// The name of a record, or for a node that has none, its opcode.
llvm::StringRef getNameOf(const llvm::Record *Def);

} // namespace dagsel::prove
