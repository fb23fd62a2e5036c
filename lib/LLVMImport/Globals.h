// The symbols and the data of an IR module.
#pragma once

#include "LLVMImport/ModuleFlags.h"
#include "LLVMImport/Types.h"
#include "dagsel/Module/Module.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"

namespace llvm {
class BasicBlock;
class Constant;
class Function;
class GlobalObject;
class GlobalValue;
class GlobalVariable;
class Module;
} // namespace llvm

namespace dagsel {

/// Constant expressions may nest this deep.
inline constexpr unsigned MaxConstantDepth = 256;

class Globals {
public:
  Globals(const llvm::Module &IR, const llvm::DataLayout &Layout,
          TypeTable &Types, const ModuleFlags &Flags, Module &M, bool IsPIC);

  /// Adds every global of the IR to the Module.
  llvm::Error declareAll();

  SymbolId getSymbol(const llvm::GlobalValue &GV) const {
    return Symbols.lookup(&GV).Own;
  }
  /// The symbol by which code should refer to `GV`.
  SymbolId getSymbolForCode(const llvm::GlobalValue &GV) const {
    return Symbols.lookup(&GV).ForCode;
  }
  /// Whether it is one that LibraryCalls.cpp can do without.
  bool isKnownLibraryFunction(const llvm::Function &F) const {
    return llvm::is_contained(LibraryFunctions, &F);
  }
  /// The symbol that stands for the address of a block.
  SymbolId getLabel(const llvm::BasicBlock &Block);

  /// Puts `Nops` before the function, and lists the address at `Offset` from
  /// it. It does so once, however often the function is built.
  void addPatchableEntry(SymbolId Function, llvm::StringRef Nops,
                         int64_t Offset, llvm::StringRef Section);
  /// The symbol and the offset that make up a constant, if it is of that form.
  std::optional<std::pair<SymbolId, int64_t>>
  findAddress(const llvm::Constant &C);

  llvm::ArrayRef<SymbolId> functions() const { return Functions; }
  const llvm::Function &getFunction(SymbolId Id) const {
    return *Bodies[index(Id)];
  }
  /// For one of `functions()` that stands in for a function of another library:
  /// that function. It has no body in the IR.
  SymbolId getThunkCallee(SymbolId Id) const {
    return ThunkCallees.lookup(index(Id));
  }

private:
  struct Names {
    SymbolId Own = SymbolId::None, ForCode = SymbolId::None;
  };
  /// What a linker can compute: Target - Minus + Addend.
  struct LinkTimeValue {
    SymbolId Target = SymbolId::None, Minus = SymbolId::None;
    uint64_t Addend = 0;
    bool isAbsolute() const {
      return Target == SymbolId::None && Minus == SymbolId::None;
    }
  };

  // Globals.cpp
  void declare(const llvm::GlobalValue &GV);
  void describe(const llvm::GlobalValue &GV, Symbol &Sym);
  void checkProperties(const llvm::GlobalValue &GV);
  void readMetadata(const llvm::GlobalObject &GO);
  SymbolId getNearEquivalent(const llvm::GlobalValue &GV);
  TLSModel chooseTLSModel(const llvm::GlobalValue &GV, bool IsLocal) const;
  void defineAlias(const llvm::GlobalValue &GV, const llvm::Constant &Aliasee);
  void readSpecialVariable(const llvm::GlobalVariable &GV);
  void refuse(const llvm::Twine &Reason);

  // Placement.cpp
  void chooseDistance(const llvm::GlobalValue &GV, Symbol &Sym);
  void applySectionPragma(const llvm::GlobalVariable &GV, Symbol &Sym) const;
  void definePrefix(const llvm::Function &F);

  // Initializers.cpp
  void defineVariable(const llvm::GlobalVariable &GV);
  void write(const llvm::Constant &C, uint64_t Offset, DataObject &Object);
  void writeVector(const llvm::Constant &C, uint64_t Offset,
                   DataObject &Object);
  void writeBits(const llvm::APInt &Bits, uint64_t Offset, DataObject &Object);
  void writeBytes(llvm::StringRef Bytes, uint64_t Offset, DataObject &Object);
  void writeExpression(const llvm::Constant &C, uint64_t Offset,
                       DataObject &Object);
  std::optional<LinkTimeValue> evaluate(const llvm::Constant &C,
                                        unsigned &Budget);

  const llvm::Module &IR;
  const llvm::DataLayout &Layout;
  TypeTable &Types;
  const ModuleFlags &Flags;
  Module &M;
  bool IsPIC, IsSharedLibrary;

  llvm::DenseMap<const llvm::GlobalValue *, Names> Symbols;
  llvm::DenseMap<const llvm::BasicBlock *, SymbolId> Labels;
  llvm::DenseMap<const llvm::GlobalValue *, SymbolId> Thunks;
  llvm::DenseMap<uint32_t, SymbolId> ThunkCallees;
  llvm::DenseSet<uint32_t> Patchable;
  std::vector<SymbolId> Functions;
  llvm::SmallVector<const llvm::Function *, 4> LibraryFunctions;
  /// By symbol.
  std::vector<const llvm::Function *> Bodies;
  /// The global that is being read, and the first refusal.
  const llvm::GlobalValue *Current = nullptr;
  std::string Refusal;
};

} // namespace dagsel
