#include "dagsel/LLVMImport/LLVMImporter.h"

#include "LLVMImport/Debug/IRDescription.h"
#include "LLVMImport/FunctionImporter.h"
#include "LLVMImport/Reading.h"
#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <list>

using llvm::Error;
using llvm::Expected;

namespace dagsel {

struct LLVMImporter::Impl {
  /// Both are null if the caller owns the IR.
  std::unique_ptr<llvm::LLVMContext> OwnContext;
  std::unique_ptr<llvm::Module> OwnIR;
  const llvm::Module *IR = nullptr;
  bool HasLostDebugInfo = false;

  llvm::DataLayout Layout{""};
  std::mutex ContextMutex;
  /// It points into `Layout`, so each compilation makes it anew.
  std::optional<TypeTable> Types;
  ModuleSurvey Survey;
  ModuleFlags Flags;
  std::optional<Globals> Symbols;
  const TargetLowering *Target = nullptr;

  /// All that one thread needs to build functions.
  struct Builder {
    explicit Builder(Impl &Shared)
        : Types(Shared.Layout, Shared.ContextMutex),
          Attributes(Types, Shared.Flags),
          Functions(Types, Attributes, *Shared.Symbols, Shared.Survey,
                    *Shared.Target) {
      Types.setTarget(*Shared.Target);
    }
    TypeTable Types;
    AttributeTable Attributes;
    FunctionImporter Functions;
  };
  /// The first serves buildFunction.
  std::list<Builder> Builders;
};

LLVMImporter::LLVMImporter(const llvm::Module &IR)
    : Self(std::make_unique<Impl>()) {
  Self->IR = &IR;
  Self->Survey = surveyModule(IR);
}

LLVMImporter::~LLVMImporter() = default;

Expected<std::unique_ptr<LLVMImporter>>
LLVMImporter::parse(llvm::MemoryBufferRef Buffer, bool Verify) {
  auto Context = std::make_unique<llvm::LLVMContext>();
  // Readers report only that they dropped invalid debug info, and by default
  // they would print that.
  bool HasLostDebugInfo = false;
  Context->setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *, void *Flag) {
        *static_cast<bool *>(Flag) = true;
      },
      &HasLostDebugInfo);
  Expected<std::unique_ptr<llvm::Module>> IR = readModule(Buffer, *Context);
  if (!IR)
    return IR.takeError();
  if (Verify)
    if (Error Invalid = verifyModule(**IR, HasLostDebugInfo))
      return Invalid;
  Context->setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *, void *) {});

  auto Importer = std::make_unique<LLVMImporter>(**IR);
  Importer->Self->HasLostDebugInfo = HasLostDebugInfo;
  Importer->Self->OwnContext = std::move(Context);
  Importer->Self->OwnIR = std::move(*IR);
  return Importer;
}

llvm::StringRef LLVMImporter::getTargetTriple() const {
#if LLVM_VERSION_MAJOR < 21
  return Self->IR->getTargetTriple();
#else
  return Self->IR->getTargetTriple().str();
#endif
}

TargetChoices LLVMImporter::getTargetChoices() const {
  return readTargetChoices(*Self->IR);
}

static std::string getUsualLayout([[maybe_unused]] const Module &M,
                                  const DataLayout &Wanted) {
#if LLVM_VERSION_MAJOR >= 22
  if (llvm::Triple Named(M.TargetTriple);
      Named.getArch() != llvm::Triple::UnknownArch)
    return Named.computeDataLayout();
#endif
  // These align as the ABIs of all the targets in this tree do.
  return std::string(Wanted.IsBigEndian ? "E" : "e") +
         (Wanted.PointerVT == MVT::i64 ? "-i64:64-i128:128-f80:128"
                                       : "-p:32:32-i64:64-v128:64:128");
}

Error LLVMImporter::declareSymbols(Module &M, const TargetLowering &Target,
                                   bool IsPIC) {
  Self->Layout = Self->IR->getDataLayout();
  if (Self->Layout.isDefault() && !M.TargetTriple.empty()) {
    Expected<llvm::DataLayout> Usual =
        llvm::DataLayout::parse(getUsualLayout(M, Target.getDataLayout()));
    if (!Usual)
      return Usual.takeError();
    Self->Layout = *Usual;
  }
  const DataLayout &Wanted = Target.getDataLayout();
  if (Self->Layout.getPointerSizeInBits() != Wanted.PointerVT.getSizeInBits() ||
      Self->Layout.isBigEndian() != Wanted.IsBigEndian)
    return llvm::createStringError(
        "the module's data layout has another pointer size or byte order "
        "than the target '" +
        M.TargetTriple + "'");

  if (Error Refused =
          readModuleFlags(*Self->IR, Target, M).moveInto(Self->Flags))
    return Refused;
  if (!Self->Survey.Refusal.empty())
    return llvm::createStringError(Self->Survey.Refusal);
  M.HasAssembly = Self->Survey.HasInlineAssembly;
  Self->Flags.HasStreams = Self->Survey.HasStreams;
  Self->Types.emplace(Self->Layout, Self->ContextMutex).setTarget(Target);
  Self->Symbols.emplace(*Self->IR, Self->Layout, *Self->Types, Self->Flags, M,
                        IsPIC);
  Self->Target = &Target;
  Self->Builders.clear();
  Self->Builders.emplace_back(*Self);
  if (Error Refused = describeDebugInfo(*Self->IR, *Self->Symbols, M))
    return Refused;
  return Self->Symbols->declareAll();
}

llvm::ArrayRef<SymbolId> LLVMImporter::functions() const {
  return Self->Symbols->functions();
}

Error LLVMImporter::buildFunction(SymbolId Function, SelectionDAG &DAG) {
  return Self->Builders.front().Functions.build(Function, DAG);
}

FunctionBuilder LLVMImporter::makeConcurrentBuilder() {
  return std::bind_front(&FunctionImporter::build,
                         &Self->Builders.emplace_back(*Self).Functions);
}

std::vector<std::string> LLVMImporter::getWarnings() const {
  std::set<std::string> Warnings;
  if (Self->HasLostDebugInfo)
    Warnings.emplace("the debug info is invalid, and is dropped");
  for (const Impl::Builder &Each : Self->Builders)
    llvm::set_union(Warnings, Each.Functions.getWarnings());
  return {Warnings.begin(), Warnings.end()};
}

std::string LLVMImporter::findSourceText(SymbolId Function, SelectionDAG &DAG,
                                         const SDValue &Node) {
  if (auto Listing = expectedToOptional(buildAndList(Function, DAG)))
    for (const IRListing::Value &Each : Listing->Values)
      if (llvm::is_contained(Each.Nodes, Node) ||
          (Each.Is == IRListing::Value::Parameter &&
           llvm::is_contained(Each.Results, Node)))
        return Each.Text;
  return {};
}

Expected<IRListing> LLVMImporter::buildAndList(SymbolId Function,
                                               SelectionDAG &DAG) {
  return Self->Builders.front().Functions.buildAndList(Function, DAG);
}

} // namespace dagsel
