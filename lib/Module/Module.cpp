#include "dagsel/Module/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace dagsel {

/// So many are quicker to look through than to hash.
constexpr size_t NumFewSymbols = 8;

struct Module::Tables {
  llvm::BumpPtrAllocator Strings;
  /// Has the symbols below `NumIndexed`. It is filled by the first search, so
  /// a module that is never searched hashes no name.
  llvm::DenseMap<llvm::StringRef, uint32_t> ByName;
  uint32_t NumIndexed = 1;
  /// By symbol: one more than the position of its contents, or zero.
  std::vector<uint32_t> DataPosition;
  std::function<void(llvm::function_ref<void()>)> RunAlone;

  void indexNames(const std::vector<Symbol> &Symbols) {
    if (NumIndexed == 1)
      ByName.reserve(Symbols.size());
    for (; NumIndexed != Symbols.size(); ++NumIndexed)
      if (!Symbols[NumIndexed].Name.empty())
        ByName.try_emplace(Symbols[NumIndexed].Name, NumIndexed);
  }
};

Module::Module() : Lookup(std::make_unique<Tables>()) {
  Symbols.reserve(NumFewSymbols);
  Symbols.emplace_back();
}
Module::Module(Module &&) noexcept = default;
Module &Module::operator=(Module &&) noexcept = default;
Module::~Module() = default;

llvm::StringRef Module::save(llvm::StringRef Text) {
  return Text.copy(Lookup->Strings);
}

SymbolId Module::addSymbol(const Symbol &Prototype) {
  Symbol &Added = Symbols.emplace_back(Prototype);
  for (llvm::StringRef *Text :
       {&Added.Name, &Added.Section, &Added.Comdat, &Added.Prefix})
    *Text = save(*Text);
  return static_cast<SymbolId>(Symbols.size() - 1);
}

SymbolId Module::findSymbol(llvm::StringRef Name) const {
  if (Symbols.size() <= NumFewSymbols) {
    for (uint32_t Id = 1; Id != Symbols.size() && !Name.empty(); ++Id)
      if (Symbols[Id].Name == Name)
        return static_cast<SymbolId>(Id);
    return SymbolId::None;
  }
  if (Lookup->NumIndexed != Symbols.size())
    Lookup->indexNames(Symbols);
  return static_cast<SymbolId>(Lookup->ByName.lookup(Name));
}

SymbolId Module::getOrDeclareFunction(llvm::StringRef Name) {
  SymbolId Id = findSymbol(Name);
  if (Id != SymbolId::None)
    return Id;
  change([&] {
    // Another thread may have been first.
    Id = findSymbol(Name);
    Symbol Declaration;
    Declaration.Name = Name;
    if (Id == SymbolId::None)
      Id = addSymbol(Declaration);
  });
  return Id;
}

/// The index is kept complete, so that searching changes nothing.
void Module::change(llvm::function_ref<void()> Change) {
  if (!Lookup->RunAlone)
    return Change();
  Lookup->RunAlone([&] {
    Change();
    Lookup->indexNames(Symbols);
  });
}

void Module::shareBetweenThreads(
    std::function<void(llvm::function_ref<void()>)> RunAlone) {
  Lookup->indexNames(Symbols);
  Lookup->RunAlone = std::move(RunAlone);
}

void Module::defineData(DataObject Object) {
  Symbols[index(Object.Name)].IsDefined = true;
  Lookup->DataPosition.resize(Symbols.size());
  Lookup->DataPosition[index(Object.Name)] = Data.size() + 1;
  Data.push_back(std::move(Object));
}

const DataObject *Module::findConstantData(SymbolId Id) const {
  const std::vector<uint32_t> &Positions = Lookup->DataPosition;
  if (index(Id) >= Positions.size() || Positions[index(Id)] == 0)
    return nullptr;
  const Symbol &Name = (*this)[Id];
  if (Name.Link == Linkage::Weak || Name.Link == Linkage::Common)
    return nullptr;
  const DataObject &Object = Data[Positions[index(Id)] - 1];
  return Object.IsConstant ? &Object : nullptr;
}

} // namespace dagsel
