#include "LLVMImport/Globals.h"

#include "LLVMImport/AllowLists.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"

using llvm::dyn_cast;
using llvm::GlobalValue;
using llvm::isa;

namespace dagsel {

Globals::Globals(const llvm::Module &IR, const llvm::DataLayout &Layout,
                 TypeTable &Types, const ModuleFlags &Flags, Module &M,
                 bool IsPIC)
    : IR(IR), Layout(Layout), Types(Types), Flags(Flags), M(M), IsPIC(IsPIC),
      IsSharedLibrary(IsPIC && IR.getPIELevel() == llvm::PIELevel::Default) {}

void Globals::refuse(const llvm::Twine &Reason) {
  if (Refusal.empty())
    Refusal = ("in global '" + Current->getName() + "': " + Reason).str();
}

/// Intrinsics, lists of constructors and notes for the optimizer.
static bool isSpecial(const GlobalValue &GV) {
  if (const auto *F = dyn_cast<llvm::Function>(&GV))
    return F->isIntrinsic();
  return GV.hasAppendingLinkage() ||
         (GV.hasSection() && GV.getSection() == "llvm.metadata");
}

static Linkage getLinkage(const GlobalValue &GV) {
  if (GV.hasPrivateLinkage() || !GV.hasName())
    return Linkage::Private;
  if (GV.hasInternalLinkage())
    return Linkage::Internal;
  if (GV.hasCommonLinkage() && !GV.isThreadLocal())
    return Linkage::Common;
  return GV.isWeakForLinker() ? Linkage::Weak : Linkage::External;
}

/// The fastest model that is safe, unless the IR asks for a faster one.
TLSModel Globals::chooseTLSModel(const GlobalValue &GV, bool IsLocal) const {
  using enum TLSModel;
  TLSModel Safe = IsSharedLibrary ? (IsLocal ? LocalDynamic : GeneralDynamic)
                                  : (IsLocal ? LocalExec : InitialExec);
  switch (GV.getThreadLocalMode()) {
  case GlobalValue::NotThreadLocal:
    return None;
  case GlobalValue::GeneralDynamicTLSModel:
    return Safe;
  case GlobalValue::LocalDynamicTLSModel:
    return std::max(Safe, LocalDynamic);
  case GlobalValue::InitialExecTLSModel:
    return std::max(Safe, InitialExec);
  case GlobalValue::LocalExecTLSModel:
    return LocalExec;
  }
  return Safe;
}

void Globals::describe(const GlobalValue &GV, Symbol &Sym) {
  Sym.Link = getLinkage(GV);
  Sym.Visible = GV.hasHiddenVisibility()      ? Visibility::Hidden
                : GV.hasProtectedVisibility() ? Visibility::Protected
                                              : Visibility::Default;
  Sym.IsDefined = !GV.isDeclarationForLinker();
  // No instruction-relative address can be null, as an absent weak symbol is,
  // and that of an ifunc is known only once the program is loaded.
  Sym.IsDSOLocal = (GV.isDSOLocal() || (!IsPIC && Sym.IsDefined)) &&
                   !GV.hasExternalWeakLinkage() && !isa<llvm::GlobalIFunc>(GV);
  Sym.ThreadLocal = chooseTLSModel(GV, Sym.IsDSOLocal);
  chooseDistance(GV, Sym);

  if (isa<llvm::GlobalAlias>(GV)) {
    Sym.Role = Symbol::Alias;
    return;
  }
  if (isa<llvm::GlobalIFunc>(GV)) {
    Sym.Role = Symbol::IndirectFunction;
    return;
  }
  if (const auto *F = dyn_cast<llvm::Function>(&GV)) {
    Sym.Log2Align = Log2(F->getAlign().valueOrOne());
  } else {
    const auto &Variable = llvm::cast<llvm::GlobalVariable>(GV);
    Sym.Role = Symbol::Data;
    bool IsSized = Types[Variable.getValueType()].HasFixedSize;
    Sym.Log2Align =
        Log2(Sym.IsDefined && IsSized ? Layout.getPreferredAlign(&Variable)
                                      : Variable.getAlign().valueOrOne());
  }
  if (!Sym.IsDefined)
    return;
  Sym.Section = GV.getSection();
  if (const auto *Variable = dyn_cast<llvm::GlobalVariable>(&GV);
      Variable && Variable->hasAttributes() && Sym.Section.empty())
    applySectionPragma(*Variable, Sym);
  if (const llvm::Comdat *Group = GV.getComdat()) {
    Sym.Comdat = Group->getName();
    Sym.KeepsDuplicates =
        Group->getSelectionKind() == llvm::Comdat::NoDeduplicate;
    if (Group->getSelectionKind() != llvm::Comdat::Any && !Sym.KeepsDuplicates)
      refuse("ELF has only the comdat kinds 'any' and 'nodeduplicate'");
  }
}

/// Of the others, DLL storage means nothing in ELF, and all that concerns a
/// sanitizer but memory tagging has been done to the IR.
void Globals::checkProperties(const GlobalValue &GV) {
  if (GV.getAddressSpace() != 0 &&
      (!Types[GV.getType()].VT || isa<llvm::Function>(GV) ||
       GV.isThreadLocal()))
    refuse("its address space is not supported");
  if (!GV.hasName() && GV.isDeclarationForLinker())
    refuse("a declaration needs a name");
  if (GV.hasPartition())
    refuse("the partition '" + GV.getPartition() + "' is not supported");
  if (GV.isTagged())
    refuse("'sanitize_memtag' is not supported");
  const auto *Variable = dyn_cast<llvm::GlobalVariable>(&GV);
  if (!Variable)
    return;
  for (llvm::Attribute Attr : Variable->getAttributes()) {
    std::string Name = Attr.isStringAttribute() ? Attr.getKindAsString().str()
                                                : Attr.getAsString();
    if (Verdict Ruling = findVerdict(allowed::VariableAttributes, Name);
        Ruling != Verdict::Safe && Ruling != Verdict::ActedOn)
      refuse(describeRefusal("attribute", Name, Ruling));
  }
}

void Globals::readMetadata(const llvm::GlobalObject &GO) {
  using llvm::LLVMContext;
  SymbolId Id = getSymbol(GO);
  // It may be any number, however far from the code.
  if (GO.isAbsoluteSymbolRef() && !M[Id].IsDefined)
    M[Id].IsDSOLocal = false;
  if (const llvm::MDNode *Node = GO.getMetadata(LLVMContext::MD_associated))
    if (const auto *Value = llvm::mdconst::dyn_extract_or_null<llvm::Constant>(
            Node->getOperand(0)))
      if (const auto *Other = dyn_cast<GlobalValue>(Value->stripPointerCasts()))
        M[Id].Associated = getSymbol(*Other);
  // Callers that are sanitized read a signature and the hash of its type.
  if (const llvm::MDNode *Node =
          GO.getMetadata(LLVMContext::MD_func_sanitize)) {
    DataObject Prefix;
    for (const llvm::MDOperand &Op : Node->operands()) {
      const auto *Field =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(Op);
      if (!Field)
        return refuse("'!func_sanitize' may hold only integers");
      writeBits(Field->getValue(), Prefix.Size, Prefix);
      Prefix.Size += Layout.getTypeStoreSize(Field->getType());
    }
    Prefix.Bytes.resize(Prefix.Size);
    M[Id].Prefix = M.save(llvm::toStringRef(Prefix.Bytes));
  }
}

/// Not every linker can give the distance to a function's entry in the PLT.
SymbolId Globals::getNearEquivalent(const GlobalValue &GV) {
  SymbolId Callee = getSymbolForCode(GV);
  if (Callee == SymbolId::None || M[Callee].isNearCode())
    return Callee;
  SymbolId &Thunk = Thunks[&GV];
  if (Thunk == SymbolId::None) {
    Symbol Near;
    Near.Link = Linkage::Private;
    Near.IsDefined = Near.IsDSOLocal = true;
    Thunk = M.addSymbol(Near);
    Functions.push_back(Thunk);
    ThunkCallees[index(Thunk)] = Callee;
  }
  return Thunk;
}

void Globals::declare(const GlobalValue &GV) {
  Symbol Sym;
  Sym.Name = GV.getName();
  describe(GV, Sym);
  checkProperties(GV);

  // A leading \01 only says that the name is not to be mangled, so two globals
  // can spell one symbol.
  SymbolId Id = SymbolId::None;
  if (Sym.Name.consume_front("\1"))
    Id = M.findSymbol(Sym.Name);
  if (Id == SymbolId::None) {
    Id = M.addSymbol(Sym);
  } else if (Sym.IsDefined) {
    if (M[Id].IsDefined)
      refuse("the symbol '" + Sym.Name + "' is defined twice");
    if (!Sym.Section.empty() || !Sym.Comdat.empty())
      refuse("a renamed definition cannot have a section or a comdat");
    Sym.Name = M[Id].Name;
    M[Id] = Sym;
  }

  // A linker takes every exported symbol of a shared library to be
  // replaceable, and would reject a direct reference to it.
  SymbolId ForCode = Id;
  if (IsSharedLibrary && Sym.IsDSOLocal && Sym.IsDefined &&
      Sym.Visible == Visibility::Default && !GV.hasLocalLinkage() &&
      Sym.ThreadLocal == TLSModel::None && Sym.Link == Linkage::External &&
      !GV.hasComdat())
    ForCode = M.addSymbol({.Name = {},
                           .Section = {},
                           .Comdat = {},
                           .Base = Id,
                           .Role = Symbol::Alias,
                           .Link = Linkage::Private,
                           .Log2Align = Sym.Log2Align,
                           .IsDefined = true,
                           .IsDSOLocal = true,
                           .IsFar = Sym.IsFar});
  Symbols[&GV] = {Id, ForCode};

  if (const auto *F = dyn_cast<llvm::Function>(&GV); F && Sym.IsDefined) {
    Functions.push_back(Id);
    Bodies.resize(M.getSymbolLimit());
    Bodies[index(Id)] = F;
  }
}

SymbolId Globals::getLabel(const llvm::BasicBlock &Block) {
  if (SymbolId Known = Labels.lookup(&Block); Known != SymbolId::None)
    return Known;
  M.change([&] {
    Symbol Label;
    Label.Base = getSymbol(*Block.getParent());
    Label.Role = Symbol::Label;
    Label.Link = Linkage::Private;
    Label.IsDefined = Label.IsDSOLocal = true;
    // Another thread may have been first.
    if (!Labels.contains(&Block))
      Labels[&Block] = M.addSymbol(Label);
  });
  return Labels.lookup(&Block);
}

void Globals::defineAlias(const GlobalValue &GV,
                          const llvm::Constant &Aliasee) {
  unsigned Budget = MaxConstantDepth;
  std::optional<LinkTimeValue> Value = evaluate(Aliasee, Budget);
  if (!Value || Value->Target == SymbolId::None ||
      Value->Minus != SymbolId::None || !M[Value->Target].IsDefined)
    return refuse("an alias must name a definition, with at most an offset");
  Symbol &Sym = M[getSymbol(GV)];
  Sym.Base = Value->Target;
  Sym.Offset = static_cast<int64_t>(Value->Addend);
}

void Globals::readSpecialVariable(const llvm::GlobalVariable &GV) {
  bool Retains = GV.getName() == "llvm.used";
  if ((Retains || GV.getName() == "llvm.compiler.used") && GV.hasInitializer())
    for (const llvm::Value *Used : GV.getInitializer()->operand_values())
      if (const auto *Kept = dyn_cast<GlobalValue>(Used);
          Kept && !isSpecial(*Kept))
        M[getSymbol(*Kept)].*(Retains ? &Symbol::IsRetained : &Symbol::IsUsed) =
            true;
  bool Constructs = GV.getName() == "llvm.global_ctors";
  if (!Constructs && GV.getName() != "llvm.global_dtors") {
    if (GV.hasAppendingLinkage() &&
        findVerdict(allowed::SpecialVariables, GV.getName()) ==
            Verdict::Unknown)
      refuse("appending linkage is not supported");
    return;
  }
  if (!GV.hasInitializer())
    return;
  for (const llvm::Value *Element : GV.getInitializer()->operand_values()) {
    const auto *Entry = dyn_cast<llvm::ConstantStruct>(Element);
    if (!Entry || Entry->getOperand(1)->isNullValue())
      continue;
    const auto *Priority = dyn_cast<llvm::ConstantInt>(Entry->getOperand(0));
    const auto *Callee = dyn_cast<GlobalValue>(Entry->getOperand(1));
    if (!Priority || !Callee)
      return refuse("an entry must have a priority and a function");
    Initializer Added{getSymbol(*Callee)};
    Added.Priority = Priority->getLimitedValue(Added.Priority);
    if (const auto *Owner = dyn_cast<GlobalValue>(Entry->getOperand(2))) {
      // Whichever file defines it also runs this.
      if (Owner->isDeclarationForLinker())
        continue;
      Added.Owner = getSymbol(*Owner);
    }
    (Constructs ? M.Constructors : M.Destructors).push_back(Added);
  }
}

llvm::Error Globals::declareAll() {
  if (!llvm::StringRef(IR.getModuleInlineAsm()).trim().empty())
    M.Assembly = IR.getModuleInlineAsm();
  M.HasAssembly |= !M.Assembly.empty();
  M.SourceName = IR.getSourceFileName();

  for (const char *Name : {"bcmp", "memcmp", "sqrt", "sqrtf"})
    if (const llvm::Function *F = IR.getFunction(Name); F && F->isDeclaration())
      LibraryFunctions.push_back(F);

  Symbols.reserve(IR.getValueSymbolTable().size());
  std::vector<const GlobalValue *> Renamed;
  for (const GlobalValue &GV : IR.global_values()) {
    if (isSpecial(GV)) {
      M.HasAssembly |= GV.getName().contains("_register.");
      continue;
    }
    if (GV.getName().starts_with("\1"))
      Renamed.push_back(&GV);
    else
      declare(*(Current = &GV));
  }
  for (const GlobalValue *GV : Renamed)
    declare(*(Current = GV));
  for (const llvm::GlobalObject &GO : IR.global_objects())
    if (GO.hasMetadata() && !isSpecial(GO)) {
      Current = &GO;
      readMetadata(GO);
    }

  for (const llvm::GlobalVariable &GV : IR.globals()) {
    Current = &GV;
    if (isSpecial(GV))
      readSpecialVariable(GV);
    else if (!GV.isDeclarationForLinker())
      defineVariable(GV);
  }
  for (const llvm::Function &F : IR)
    if (F.hasPrefixData() && !F.isDeclarationForLinker()) {
      Current = &F;
      definePrefix(F);
    }
  for (const llvm::GlobalAlias &GV : IR.aliases())
    if (!GV.isDeclarationForLinker())
      defineAlias(*(Current = &GV), *GV.getAliasee());
  for (const llvm::GlobalIFunc &GV : IR.ifuncs())
    defineAlias(*(Current = &GV), *GV.getResolver());

  if (Refusal.empty())
    return llvm::Error::success();
  return llvm::createStringError(Refusal);
}

} // namespace dagsel
