#include "dagsel/Module/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace dagsel {

struct Module::Tables {
  llvm::BumpPtrAllocator Strings;
  /// Has the symbols below `NumIndexed`. It is filled by the first search, so
  /// a module that is never searched hashes no name.
  llvm::DenseMap<llvm::StringRef, uint32_t> ByName;
  uint32_t NumIndexed = 1;
  /// By symbol: one more than the position of its contents, or zero.
  std::vector<uint32_t> DataPosition;
};

Module::Module() : Symbols(1), Lookup(std::make_unique<Tables>()) {}
Module::Module(Module &&) noexcept = default;
Module &Module::operator=(Module &&) noexcept = default;
Module::~Module() = default;

SymbolId Module::addSymbol(const Symbol &Prototype) {
  Symbol &Added = Symbols.emplace_back(Prototype);
  for (llvm::StringRef *Text : {&Added.Name, &Added.Section, &Added.Comdat})
    *Text = Text->copy(Lookup->Strings);
  return static_cast<SymbolId>(Symbols.size() - 1);
}

SymbolId Module::findSymbol(llvm::StringRef Name) const {
  if (Lookup->ByName.empty())
    Lookup->ByName.reserve(Symbols.size());
  for (uint32_t &Id = Lookup->NumIndexed; Id != Symbols.size(); ++Id)
    if (!Symbols[Id].Name.empty())
      Lookup->ByName.try_emplace(Symbols[Id].Name, Id);
  return static_cast<SymbolId>(Lookup->ByName.lookup(Name));
}

SymbolId Module::getOrDeclareFunction(llvm::StringRef Name) {
  if (SymbolId Known = findSymbol(Name); Known != SymbolId::None)
    return Known;
  Symbol Declaration;
  Declaration.Name = Name;
  return addSymbol(Declaration);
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
