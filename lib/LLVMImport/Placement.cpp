// Where globals go when the code model, a pragma or an attribute has a say.

#include "LLVMImport/Globals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

using llvm::StringRef;

namespace dagsel {

static bool isLargeSection(StringRef Name) {
  return llvm::any_of(
      std::array{".lbss", ".ldata", ".lrodata"}, [&](StringRef Stem) {
        return Name == Stem || Name.starts_with((Stem + ".").str());
      });
}

/// Code takes the address of a far symbol from the global offset table.
void Globals::chooseDistance(const llvm::GlobalValue &GV, Symbol &Sym) {
  const auto *Own = llvm::dyn_cast<llvm::GlobalVariable>(&GV);
  if (Flags.SmallDataLimit != 0 && Own && Sym.IsDefined && !Own->isConstant()) {
    uint64_t Size = Types[Own->getValueType()].Stride;
    Sym.IsInSmallSection = Size != 0 && Size <= Flags.SmallDataLimit;
  }
  if (Flags.Model < CodeModel::Medium && !(Own && Own->getCodeModel()))
    return;
  const auto *Variable =
      llvm::dyn_cast_or_null<llvm::GlobalVariable>(GV.getAliaseeObject());
  if (Variable && Variable->isThreadLocal())
    return;
  bool IsLarge = false;
  if (Variable && Variable->getCodeModel()) {
    IsLarge = Variable->getCodeModel() == llvm::CodeModel::Large;
  } else if (Variable && Variable->hasSection()) {
    IsLarge = isLargeSection(Variable->getSection());
  } else if (Variable) {
    // One that is declared with no size, or is the linker's, may be anywhere.
    uint64_t Size = Types[Variable->getValueType()].Stride;
    IsLarge = Size == 0 || Size > Flags.LargeDataThreshold ||
              (Variable->isDeclaration() && GV.getName().starts_with("__"));
  }
  Sym.IsFar = IsLarge || Flags.Model == CodeModel::Large;
  Sym.IsInLargeSection = IsLarge && Own && Flags.HasLargeSections;
}

void Globals::applySectionPragma(const llvm::GlobalVariable &GV,
                                 Symbol &Sym) const {
  if (GV.isThreadLocal() || GV.hasCommonLinkage())
    return;
  const llvm::Constant &Value = *GV.getInitializer();
  bool IsZero = !GV.isConstant() &&
                (Value.isNullValue() || llvm::isa<llvm::UndefValue>(Value));
  StringRef Kind = IsZero                                    ? "bss-section"
                   : !GV.isConstant()                        ? "data-section"
                   : IsPIC && Value.needsDynamicRelocation() ? "relro-section"
                                                             : "rodata-section";
  Sym.Section = GV.getAttribute(Kind).getValueAsString();
  Sym.IsInZeroSection = IsZero && !Sym.Section.empty();
}

void Globals::definePrefix(const llvm::Function &F) {
  const llvm::Constant &Data = *F.getPrefixData();
  constexpr uint64_t MaxPrefixBytes = 1 << 20;
  TypeInfo Type = Types[Data.getType()];
  if (!Type.HasFixedSize || Type.Stride > MaxPrefixBytes)
    return refuse("its prefix data is past the limit of 1 MiB");
  DataObject Prefix;
  write(Data, 0, Prefix);
  if (!Prefix.Relocations.empty())
    return refuse("prefix data that holds an address is not supported");
  Prefix.Bytes.resize(Type.Stride);
  Symbol &Sym = M[getSymbol(F)];
  Sym.Prefix = M.save((llvm::toStringRef(Prefix.Bytes) + Sym.Prefix).str());
}

void Globals::addPatchableEntry(SymbolId Function, StringRef Nops,
                                int64_t Offset, StringRef Section) {
  M.change([&] {
    if (!Patchable.insert(index(Function)).second)
      return;
    // What callers read must stay next to the function.
    if (Offset < 0)
      Offset -= static_cast<int64_t>(M[Function].Prefix.size());
    M[Function].Prefix = M.save((Nops + M[Function].Prefix).str());
    // It must mean this definition, even if another one replaces it.
    Symbol Start;
    Start.Base = Function;
    Start.Role = Symbol::Alias;
    Start.Link = Linkage::Private;
    Start.IsDefined = Start.IsDSOLocal = true;
    Symbol Entry;
    Entry.Section = Section;
    Entry.Comdat = M[Function].Comdat;
    Entry.KeepsDuplicates = M[Function].KeepsDuplicates;
    Entry.Role = Symbol::Data;
    Entry.Link = Linkage::Private;
    auto Size = static_cast<uint8_t>(Layout.getPointerSize());
    Entry.Log2Align = std::countr_zero(Size);
    Entry.Associated = Function;
    DataObject Object;
    Object.Name = M.addSymbol(Entry);
    Object.Size = Size;
    Object.Relocations = {
        {.Addend = Offset, .Target = M.addSymbol(Start), .Size = Size}};
    M.defineData(std::move(Object));
  });
}

} // namespace dagsel
