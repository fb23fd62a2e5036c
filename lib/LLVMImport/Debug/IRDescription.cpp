// An entry is added when something refers to it, and filled in from a list of
// those that are pending, since types may form chains of any length.

#include "LLVMImport/Debug/IRDescription.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/Module.h"

namespace dagsel {

using namespace llvm::dwarf;
using debug::EntryId;
using debug::Term;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

llvm::Error describeDebugInfo(const llvm::Module &IR, const Globals &Symbols,
                              Module &M) {
  if (IR.debug_compile_units().empty())
    return llvm::Error::success();
  auto Refuse = [](const llvm::Twine &What) {
    return llvm::createStringError(What +
                                   " is not supported; DWARF 4 and 5 are");
  };
  // That is also what LLVM writes if the module does not say.
  unsigned Version = IR.getDwarfVersion() == 0 ? 4 : IR.getDwarfVersion();
  if (Version != 4 && Version != 5)
    return Refuse("debug info in DWARF " + llvm::Twine(Version));
  if (IR.isDwarf64())
    return Refuse("debug info in DWARF64");
  if (IR.getCodeViewFlag())
    return Refuse("debug info in CodeView");
  for (const llvm::DICompileUnit *Unit : IR.debug_compile_units())
    if (!Unit->getMacros().empty() || Unit->getFile()->getSource())
      return llvm::createStringError(
          llvm::Twine(Unit->getMacros().empty()
                          ? "debug info with embedded source"
                          : "debug info about macros") +
          " is not supported");
  M.Debug = std::make_shared<IRDescription>(IR, Symbols);
  M.Debug->Version = Version;
  // Its spelling has the directory of the compilation, so it must be the first.
  M.Debug->getMainFile();
  M.Debug->HasOnlyDebugFrames = llvm::none_of(IR, [](const llvm::Function &F) {
    return !F.isDeclaration() && F.needsUnwindTableEntry();
  });
  return llvm::Error::success();
}

debug::FileId IRDescription::getMainFile() {
  return describeFile(getKey((*IR.debug_compile_units_begin())->getFile()));
}

debug::FileId IRDescription::describeFile(debug::Key Named) {
  const auto *Source = std::bit_cast<const llvm::DIFile *>(Named);
  debug::FileId &Id = Known[Source];
  if (Id != 0)
    return Id;
  if (!Source)
    return Id = addFile({});
  auto Sum = Source->getChecksum();
  return Id = addFile(
             {Source->getDirectory(), Source->getFilename(),
              Sum && Sum->Kind == llvm::DIFile::CSK_MD5 ? Sum->Value : ""});
}

static SourceLanguage getLanguage(const llvm::DICompileUnit &Unit) {
#if LLVM_VERSION_MAJOR < 22
  return static_cast<SourceLanguage>(Unit.getSourceLanguage());
#else
  llvm::DISourceLanguageName Name = Unit.getSourceLanguage();
  if (!Name.hasVersionedName())
    return static_cast<SourceLanguage>(Name.getName());
  return toDW_LANG(static_cast<SourceLanguageName>(Name.getName()),
                   Name.getVersion())
      .value_or(DW_LANG_C);
#endif
}

void IRDescription::describeUnits() {
  for (const llvm::DICompileUnit *Unit : IR.debug_compile_units()) {
    // A split file has room for one.
    if (Root == 0 || SplitFile.empty()) {
      Root = addUnit(describeFile(getKey(Unit->getFile())));
      setString(Root, DW_AT_producer, Unit->getProducer());
      setNumber(Root, DW_AT_language, getLanguage(*Unit));
      Units.back().ListsNames = Unit->getNameTableKind() ==
                                llvm::DICompileUnit::DebugNameTableKind::GNU;
    }
    Known[Unit] = Root;
  }
  enterUnit(*IR.debug_compile_units_begin());

  llvm::SmallVector<llvm::DIGlobalVariableExpression *, 1> Attached;
  for (const llvm::GlobalVariable &GV : IR.globals()) {
    Attached.clear();
    if (!GV.isDeclarationForLinker())
      GV.getDebugInfo(Attached);
    for (const llvm::DIGlobalVariableExpression *Each : Attached)
      Homes[Each->getVariable()].push_back({&GV, Each->getExpression()});
  }
  for (const llvm::DICompileUnit *Unit : IR.debug_compile_units())
    for (const llvm::DIGlobalVariableExpression *Each :
         Unit->getGlobalVariables())
      if (Each->getExpression()->isConstant())
        Homes[Each->getVariable()].push_back({nullptr, Each->getExpression()});
  for (const llvm::Function &F : IR)
    if (const llvm::DISubprogram *Source = F.getSubprogram())
      for (SymbolId Name : {Symbols.getSymbol(F), Symbols.getSymbolForCode(F)})
        if (Name != SymbolId::None)
          Callees[index(Name)] = Source;
}

void IRDescription::enterUnit(const llvm::DICompileUnit *Unit) {
  if (EntryId Own = Unit ? Known.lookup(Unit) : 0) {
    Root = Own;
    HasPrototypes = isC(getLanguage(*Unit));
  }
}

void IRDescription::refuse(const llvm::DINode &Node) {
  if (Refusal.empty())
    Refusal =
        ("debug info with a " + TagString(Node.getTag()) + " is not supported")
            .str();
}

EntryId IRDescription::start(const llvm::DINode &Node, unsigned Tag,
                             EntryId Parent) {
  EntryId Own = add(Tag, Parent);
  Pending.emplace_back(&Node, Own);
  return Known[&Node] = Own;
}

/// What a block declares, other than its variables, goes to its function.
EntryId IRDescription::getContext(const llvm::DIScope *Scope) {
  if (!Scope || isa<llvm::DIFile, llvm::DICompileUnit>(Scope))
    return Root;
  if (const auto *Block = dyn_cast<llvm::DILexicalBlockBase>(Scope))
    return get(Block->getSubprogram());
  return get(Scope);
}

EntryId IRDescription::get(const llvm::DINode *Node) {
  if (!Node)
    return 0;
  if (const auto *Space = dyn_cast<llvm::DINamespace>(Node)) {
    if (EntryId Own = Namespaces.lookup({Space, Root}))
      return Own;
    EntryId Own = add(DW_TAG_namespace, getContext(Space->getScope()));
    setString(Own, DW_AT_name, Space->getName());
    setFlag(Own, DW_AT_export_symbols, Space->getExportSymbols());
    return Namespaces[{Space, Root}] = Own;
  }
  // Scopes that contain each other end at the unit.
  if (auto [Found, IsNew] = Known.try_emplace(Node, Root); !IsNew)
    return Found->second;

  const llvm::DIScope *Scope = nullptr;
  if (const auto *Function = dyn_cast<llvm::DISubprogram>(Node))
    Scope = Function->getDeclaration() ? nullptr : Function->getScope();
  else if (const auto *Named = dyn_cast<llvm::DIScope>(Node))
    Scope = Named->getScope();
  else if (const auto *Variable = dyn_cast<llvm::DIVariable>(Node))
    Scope = Variable->getScope();
  else if (const auto *Import = dyn_cast<llvm::DIImportedEntity>(Node))
    Scope = Import->getScope();
  return start(*Node, Node->getTag(), getContext(Scope));
}

void IRDescription::finishPending() {
  // It grows meanwhile.
  for (size_t Next = 0; Next != Pending.size();) {
    auto [Node, Own] = Pending[Next++];
    fill(*Node, Own);
  }
  Pending.clear();
}

void IRDescription::setSource(EntryId Own, const llvm::DIFile *File,
                              unsigned Line) {
  if (File && Line != 0)
    setPlace(Own, describeFile(getKey(File)), Line);
}

/// As `btf_decl_tag` and `btf_type_tag` make.
static bool isAnnotated(const llvm::DINode &Node) {
  return llvm::TypeSwitch<const llvm::DINode *, bool>(&Node)
      .Case<llvm::DIDerivedType, llvm::DICompositeType, llvm::DISubprogram,
            llvm::DIGlobalVariable>(
          [](const auto *Own) { return Own->getRawAnnotations() != nullptr; })
      .Default([](const llvm::DINode *) { return false; });
}

void IRDescription::fill(const llvm::DINode &Node, EntryId Own) {
  if (isAnnotated(Node) && Refusal.empty())
    Refusal = "debug info with BTF tags is not supported";
  if (const auto *Type = dyn_cast<llvm::DIType>(&Node))
    return fillType(*Type, Own);
  if (const auto *Function = dyn_cast<llvm::DISubprogram>(&Node))
    return fillFunction(*Function, Own);
  if (const auto *Variable = dyn_cast<llvm::DIGlobalVariable>(&Node))
    return fillGlobal(*Variable, Own);
  if (const auto *Module = dyn_cast<llvm::DIModule>(&Node))
    return setString(Own, DW_AT_name, Module->getName());
  const auto *Import = dyn_cast<llvm::DIImportedEntity>(&Node);
  if (!Import)
    return refuse(Node);
  setSource(Own, Import->getFile(), Import->getLine());
  setReference(Own, DW_AT_import, get(Import->getEntity()));
  setString(Own, DW_AT_name, Import->getName());
}

void IRDescription::fillDeclaration(const llvm::DISubprogram &Function,
                                    EntryId Own) {
  setString(Own, DW_AT_name, Function.getName());
  setString(Own, DW_AT_linkage_name, Function.getLinkageName());
  setSource(Own, Function.getFile(), Function.getLine());
  setFlag(Own, DW_AT_external, !Function.isLocalToUnit());
  setFlag(Own, DW_AT_declaration, !Function.isDefinition());
  setFlag(Own, DW_AT_main_subprogram, Function.isMainSubprogram());
  setFlag(Own, DW_AT_deleted, Version == 5 && Function.isDeleted());
  setFlags(Own, Function.getFlags());
  if (Function.getVirtuality() != 0) {
    setNumber(Own, DW_AT_virtuality, Function.getVirtuality());
    if (Function.getVirtualIndex() != UINT_MAX)
      setExpression(Own, DW_AT_vtable_elem_location,
                    Term::of(DW_OP_constu, Function.getVirtualIndex()));
    setReference(Own, DW_AT_containing_type, get(Function.getContainingType()));
  }
  const llvm::DISubroutineType *Type = Function.getType();
  if (!Type || Type->getTypeArray().size() == 0)
    return;
  setType(Own, Type->getTypeArray()[0]);
  if (Type->getCC() != DW_CC_normal)
    setNumber(Own, DW_AT_calling_convention, Type->getCC());
  if (!Function.isDefinition())
    addParameters(*Type, Own);
}

void IRDescription::fillFunction(const llvm::DISubprogram &Function,
                                 EntryId Own) {
  auto GetTypes = [](const llvm::DISubprogram &Of) {
    return Of.getType() ? Of.getType()->getTypeArray()
                        : decltype(Of.getType()->getTypeArray())();
  };
  auto Types = GetTypes(Function);
  if (const llvm::DISubprogram *Declared = Function.getDeclaration()) {
    setReference(Own, DW_AT_specification, get(Declared));
    if (Declared->getLinkageName() != Function.getLinkageName())
      setString(Own, DW_AT_linkage_name, Function.getLinkageName());
    if (Declared->getLine() != Function.getLine() ||
        Declared->getFile() != Function.getFile())
      setSource(Own, Function.getFile(), Function.getLine());
    // The result may have been declared as `auto`.
    if (Types.size() != 0 && GetTypes(*Declared).size() != 0 &&
        Types[0] != GetTypes(*Declared)[0])
      setType(Own, Types[0]);
  } else {
    fillDeclaration(Function, Own);
  }
  addTemplateParameters(Function.getTemplateParams().get(), Own);
  if (!Function.isDefinition())
    return;
  addRetained(Function);
  addVariables(Function, Own);
  if (Types.size() > 1 && !Types[Types.size() - 1])
    add(DW_TAG_unspecified_parameters, Own);
}

/// Optimized code lists its variables, since it may have lost all trace of
/// some.
void IRDescription::addRetained(const llvm::DISubprogram &Function) {
  for (const llvm::DINode *Node : Function.getRetainedNodes())
    if (const auto *Variable = dyn_cast<llvm::DILocalVariable>(Node))
      Retained[Variable->getScope()->getNonLexicalBlockFileScope()].push_back(
          Variable);
    else if (!isa<llvm::DILabel>(Node))
      get(Node);
}

void IRDescription::addVariables(const llvm::DILocalScope &Scope, EntryId Own) {
  auto Found = Retained.find(&Scope);
  if (Found == Retained.end())
    return;
  // The parameters come first, and in order.
  llvm::SmallVector<const llvm::DILocalVariable *, 8> Parameters(
      llvm::make_filter_range(
          Found->second, std::mem_fn(&llvm::DILocalVariable::isParameter)));
  std::ranges::sort(Parameters, {}, &llvm::DILocalVariable::getArg);
  for (const llvm::DILocalVariable *Each : Parameters)
    addLocal(*Each, Own);
  for (const llvm::DILocalVariable *Each : Found->second)
    addLocal(*Each, Own);
}

EntryId IRDescription::addLocal(const llvm::DILocalVariable &Variable,
                                EntryId Parent) {
  if (EntryId Own = Known.lookup(&Variable))
    return Own;
  EntryId Own =
      add(Variable.isParameter() ? DW_TAG_formal_parameter : DW_TAG_variable,
          Parent);
  setString(Own, DW_AT_name, Variable.getName());
  setSource(Own, Variable.getFile(), Variable.getLine());
  setType(Own, Variable.getType());
  setFlag(Own, DW_AT_artificial, Variable.isArtificial());
  if (Variable.isObjectPointer() && Entries[Parent].Tag == DW_TAG_subprogram)
    setReference(Parent, DW_AT_object_pointer, Own);
  return Known[&Variable] = Own;
}

bool copyExpression(const llvm::DIExpression &Expression,
                    std::vector<Term> &Terms) {
  for (llvm::DIExpression::ExprOperand Next : Expression.expr_ops()) {
    uint64_t Op = Next.getOp();
    if (Op == DW_OP_LLVM_fragment)
      break;
    bool HasNumber = llvm::is_contained(
        {DW_OP_constu, DW_OP_consts, DW_OP_plus_uconst, DW_OP_deref_size}, Op);
    if (Op > UINT8_MAX || Next.getNumArgs() != unsigned{HasNumber})
      return false;
    Terms.push_back(
        Term::of(Op, HasNumber ? static_cast<int64_t>(Next.getArg(0)) : 0));
  }
  return true;
}

void IRDescription::locateGlobal(const llvm::DIGlobalVariable &Variable,
                                 EntryId Own) {
  auto Parts = Homes.lookup(&Variable);
  auto GetBits = [](const Home &Part) {
    return Part.Expression->getFragmentInfo().value_or(
        llvm::DIExpression::FragmentInfo(0, 0));
  };
  std::ranges::sort(
      Parts, {}, [&](const Home &Part) { return GetBits(Part).OffsetInBits; });
  std::vector<Term> Where;
  uint64_t Done = 0;
  for (const Home &Part : Parts) {
    auto Bits = GetBits(Part);
    if (!Part.Symbol && Bits.SizeInBits == 0)
      return set(Own, DW_AT_const_value,
                 isUnsigned(Variable.getType()) ? debug::Attribute::Unsigned
                                                : debug::Attribute::Signed,
                 Part.Expression->getElement(1));
    bool IsThreadLocal = Part.Symbol && Part.Symbol->isThreadLocal();
    SymbolId Name =
        Part.Symbol ? Symbols.getSymbol(*Part.Symbol) : SymbolId::None;
    if (Bits.OffsetInBits < Done || (IsThreadLocal && !LocatesThreadLocals) ||
        (Part.Symbol && Name == SymbolId::None))
      continue;
    if (Bits.OffsetInBits != Done)
      Where.push_back(Term::of(DW_OP_piece,
                               static_cast<int64_t>(Bits.OffsetInBits - Done)));
    if (Part.Symbol)
      Where.push_back(
          {IsThreadLocal ? uint16_t{Term::ThreadLocal} : uint16_t{DW_OP_addr},
           0, index(Name)});
    if (!copyExpression(*Part.Expression, Where))
      return;
    if (Bits.SizeInBits == 0)
      break;
    Where.push_back(
        Term::of(DW_OP_piece, static_cast<int64_t>(Bits.SizeInBits)));
    Done = Bits.endInBits();
  }
  setExpression(Own, DW_AT_location, Where);
}

void IRDescription::fillGlobal(const llvm::DIGlobalVariable &Variable,
                               EntryId Own) {
  const llvm::DIDerivedType *Member = Variable.getStaticDataMemberDeclaration();
  if (Member) {
    setReference(Own, DW_AT_specification, get(Member));
  } else {
    setString(Own, DW_AT_name, Variable.getName());
    setFlag(Own, DW_AT_external, !Variable.isLocalToUnit());
    setSource(Own, Variable.getFile(), Variable.getLine());
  }
  if (!Member || Member->getBaseType() != Variable.getType())
    setType(Own, Variable.getType());
  setString(Own, DW_AT_linkage_name, Variable.getLinkageName());
  setFlag(Own, DW_AT_declaration, !Variable.isDefinition());
  setNumber(Own, DW_AT_alignment, Variable.getAlignInBytes());
  addTemplateParameters(Variable.getTemplateParams(), Own);
  locateGlobal(Variable, Own);
}

EntryId IRDescription::describe(debug::Key Named, EntryId Parent) {
  const auto *Node = std::bit_cast<const llvm::DINode *>(Named);
  EntryId Own = Known.lookup(Node);
  // This spares a look at the node, which has long left the cache.
  if (Own != 0 && Parent != 0)
    return Own;
  if (const auto *Function = dyn_cast<llvm::DISubprogram>(Node)) {
    enterUnit(Function->getUnit());
    Own = get(Function);
  } else if (const auto *Variable = dyn_cast<llvm::DILocalVariable>(Node)) {
    Own = addLocal(*Variable, Parent);
  } else if (Own == 0) {
    Own = Known[Node] = add(DW_TAG_lexical_block, Parent);
    addVariables(*cast<llvm::DILocalScope>(Node), Own);
  }
  finishPending();
  return Own;
}

bool IRDescription::hasVariables(debug::Key Block) {
  return Retained.contains(std::bit_cast<const llvm::DILocalScope *>(Block));
}

EntryId IRDescription::describeCallee(SymbolId Callee) {
  EntryId Own = get(Callees.lookup(index(Callee)));
  finishPending();
  return Own;
}

void IRDescription::describeRest() {
  for (const llvm::DICompileUnit *Unit : IR.debug_compile_units()) {
    enterUnit(Unit);
    for (const llvm::DIGlobalVariableExpression *Each :
         Unit->getGlobalVariables())
      get(Each->getVariable());
    for (const llvm::DINode *Each : Unit->getEnumTypes())
      get(Each);
    for (const llvm::DINode *Each : Unit->getRetainedTypes())
      if (isa<llvm::DIType>(Each))
        get(Each);
    for (const llvm::DINode *Each : Unit->getImportedEntities())
      get(Each);
    finishPending();
  }
  for (auto [Range, Name, Variable] : Bounds)
    setReference(Range, Name, Known.lookup(Variable));
}

} // namespace dagsel
