// Turns LLVM's debug metadata into entries, as the writer asks for them.
#pragma once

#include "LLVMImport/Globals.h"
#include "dagsel/DebugInfo/Description.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <deque>

namespace dagsel {

inline debug::Key getKey(const llvm::MDNode *Node) {
  return std::bit_cast<debug::Key>(Node);
}

/// Fails if the module asks for debug info of a kind that cannot be written.
llvm::Error describeDebugInfo(const llvm::Module &IR, const Globals &Symbols,
                              Module &M);

class IRDescription final : public debug::Description {
public:
  using EntryId = debug::EntryId;

  IRDescription(const llvm::Module &IR, const Globals &Symbols)
      : IR(IR), Symbols(Symbols) {}

  void describeUnits() override;
  debug::FileId getMainFile() override;
  EntryId describe(debug::Key Named, EntryId Parent) override;
  debug::FileId describeFile(debug::Key Named) override;
  bool hasVariables(debug::Key Block) override;
  EntryId describeCallee(SymbolId Callee) override;
  void describeRest() override;

private:
  // IRDescription.cpp: where entries go, and those of functions and variables.

  /// Adds it if need be, with its attributes to follow. Zero for null.
  EntryId get(const llvm::DINode *Node);
  EntryId getContext(const llvm::DIScope *Scope);
  EntryId start(const llvm::DINode &Node, unsigned Tag, EntryId Parent);
  void enterUnit(const llvm::DICompileUnit *Unit);
  void finishPending();
  void fill(const llvm::DINode &Node, EntryId Own);
  void fillFunction(const llvm::DISubprogram &Function, EntryId Own);
  void fillDeclaration(const llvm::DISubprogram &Function, EntryId Own);
  void addRetained(const llvm::DISubprogram &Function);
  void addVariables(const llvm::DILocalScope &Scope, EntryId Own);
  EntryId addLocal(const llvm::DILocalVariable &Variable, EntryId Parent);
  void fillGlobal(const llvm::DIGlobalVariable &Variable, EntryId Own);
  void locateGlobal(const llvm::DIGlobalVariable &Variable, EntryId Own);
  void setSource(EntryId Own, const llvm::DIFile *File, unsigned Line);
  void setType(EntryId Own, const llvm::DIType *Type) {
    setReference(Own, llvm::dwarf::DW_AT_type, get(Type));
  }
  void refuse(const llvm::DINode &Node);

  // IRTypes.cpp
  void fillType(const llvm::DIType &Type, EntryId Own);
  void fillDerived(const llvm::DIDerivedType &Type, EntryId Own);
  void fillMember(const llvm::DIDerivedType &Member, EntryId Own);
  void fillComposite(const llvm::DICompositeType &Type, EntryId Own);
  void addElement(const llvm::DICompositeType &Type,
                  const llvm::DINode &Element, EntryId Own);
  void addRange(const llvm::DISubrange &Range, EntryId Array);
  void addParameters(const llvm::DISubroutineType &Type, EntryId Own);
  void addTemplateParameters(const llvm::MDTuple *List, EntryId Own);
  void setFlags(EntryId Own, llvm::DINode::DIFlags Flags);
  void setInteger(EntryId Own, unsigned Name, const llvm::APInt &Value,
                  bool IsUnsigned);
  void setConstant(EntryId Own, const llvm::Constant *Value,
                   const llvm::DIType *Type);
  static bool isUnsigned(const llvm::DIType *Type);

  const llvm::Module &IR;
  const Globals &Symbols;
  llvm::DenseMap<const llvm::MDNode *, uint32_t> Known;
  /// Each unit opens a namespace for itself.
  llvm::DenseMap<std::pair<const llvm::MDNode *, EntryId>, EntryId> Namespaces;
  std::vector<std::pair<const llvm::DINode *, EntryId>> Pending;
  /// The root of the unit that takes what belongs to none.
  EntryId Root = 0;
  bool HasPrototypes = false;

  llvm::DenseMap<const llvm::DILocalScope *,
                 llvm::SmallVector<const llvm::DILocalVariable *, 2>>
      Retained;
  /// The arrays whose length is in a variable, which may get its entry later.
  struct Bound {
    EntryId Range;
    unsigned Name;
    const llvm::DIVariable *Variable;
  };
  std::vector<Bound> Bounds;
  /// By SymbolId.
  llvm::DenseMap<uint32_t, const llvm::DISubprogram *> Callees;
  /// Where a variable is, or a part of it. Without a symbol it is a constant.
  struct Home {
    const llvm::GlobalVariable *Symbol;
    const llvm::DIExpression *Expression;
  };
  llvm::DenseMap<const llvm::DIGlobalVariable *, llvm::SmallVector<Home, 1>>
      Homes;
  /// The bytes of wide constants that the IR does not hold as such.
  std::deque<llvm::APInt> Numbers;
};

/// Appends an expression that has no values of a function in it, or fails.
bool copyExpression(const llvm::DIExpression &Expression,
                    std::vector<debug::Term> &Terms);

} // namespace dagsel
