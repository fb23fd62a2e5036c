#include "dagsel/JIT/Load.h"

#include "dagsel/JIT/Image.h"
#include "dagsel/JIT/Prepare.h"
#include "dagsel/Module/Module.h"

namespace dagsel {
namespace {

/// Undoes what a front end has assumed about the linked program.
class SourceForJIT final : public ModuleSource {
public:
  explicit SourceForJIT(ModuleSource &Original) : Original(Original) {}

  llvm::StringRef getTargetTriple() const override {
    return Original.getTargetTriple();
  }
  llvm::Error declareSymbols(Module &M, const TargetLowering &Target,
                             bool IsPIC) override {
    if (llvm::Error Failure = Original.declareSymbols(M, Target, IsPIC))
      return Failure;
    for (uint32_t Id = 1; Id != M.getSymbolLimit(); ++Id) {
      Symbol &S = M[static_cast<SymbolId>(Id)];
      S.IsDSOLocal = S.IsDefined && S.Role != Symbol::IndirectFunction;
      if (S.ThreadLocal != TLSModel::None)
        S.ThreadLocal = TLSModel::GeneralDynamic;
    }
    Functions = Original.functions().vec();
    Wrappers = jit::claimWrappers(M);
    llvm::append_range(Functions, Wrappers);
    Declared = &M;
    return jit::checkLoadable(M);
  }
  llvm::ArrayRef<SymbolId> functions() const override { return Functions; }
  llvm::Error buildFunction(SymbolId Function, SelectionDAG &DAG) override {
    if (!llvm::is_contained(Wrappers, Function))
      return Original.buildFunction(Function, DAG);
    jit::buildWrapper(*Declared, Function, DAG);
    return llvm::Error::success();
  }

private:
  ModuleSource &Original;
  std::vector<SymbolId> Functions;
  const Module *Declared = nullptr;
  llvm::SmallVector<SymbolId, 4> Wrappers;
};

} // namespace

llvm::Expected<std::unique_ptr<jit::Image>>
jit::linkModule(ModuleSource &Source, CompilerOptions Options,
                const embed::JITOptions &Linking) {
  Options.IsPIC = true;
  Options.LinksStaticLibraries = false;
  Options.Output = FileType::Object;
  SourceForJIT Adapted(Source);
  std::unique_ptr<Image> Linked;
  Options.TakeObject = [&](ObjectFile &Object, const TargetEmitter &Target) {
    return linkObject(Object, Target, Linking).moveInto(Linked);
  };
  llvm::raw_null_ostream Unused;
  if (llvm::Error Failure = compileModule(Adapted, Options, Unused))
    return Failure;
  return Linked;
}

llvm::Expected<embed::JITModule> loadModule(ModuleSource &Source,
                                            CompilerOptions Options,
                                            const embed::JITOptions &Linking) {
  return jit::startImage(jit::linkModule(Source, std::move(Options), Linking));
}

} // namespace dagsel
