// The options that are not read here are safe to ignore. They give leave to
// optimize, tune debug info or add indexes to it, concern other formats than
// ELF, or choose between sequences that work alike.

#include "ClangOptions.h"

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace dagsel {

/// The flag that asks for the first thing that dagsel cannot do, or null.
static const char *findRefusedFlag(const llvm::Module &IR,
                                   const llvm::TargetMachine &Machine,
                                   llvm::CodeGenFileType Type) {
  const llvm::TargetOptions &Asked = Machine.Options;
  const llvm::MCTargetOptions &OfAssembler = Asked.MCOptions;
  const llvm::Triple &Triple = Machine.getTargetTriple();
  llvm::Reloc::Model Model = Machine.getRelocationModel();
  bool HasThreadLocals =
      llvm::any_of(IR.globals(), [](auto &GV) { return GV.isThreadLocal(); });
  bool HasInitializers = IR.getNamedGlobal("llvm.global_ctors") ||
                         IR.getNamedGlobal("llvm.global_dtors");
  bool HasDebugInfo = !IR.debug_compile_units().empty();
  bool IsHardFloat = Triple.getEnvironmentName().contains("eabihf");
  const auto *ABI =
      llvm::dyn_cast_or_null<llvm::MDString>(IR.getModuleFlag("target-abi"));
  // What the instructions that reach a thread-local have room for.
  constexpr unsigned MaxTLSBits = 24;

  const std::pair<bool, const char *> Checks[] = {
      {Model == llvm::Reloc::ROPI || Model == llvm::Reloc::ROPI_RWPI, "-fropi"},
      {Model == llvm::Reloc::RWPI, "-frwpi"},
      {OfAssembler.FDPIC, "-mfdpic"},
      // The importer goes by what the module says.
      {Machine.getCodeModel() !=
           IR.getCodeModel().value_or(llvm::CodeModel::Small),
       "-mcmodel"},
      {!llvm::is_contained({"", "aapcs", "aapcs-linux", "aapcs-soft", "lp64d"},
                           OfAssembler.ABIName) &&
           !(ABI && ABI->getString() == OfAssembler.ABIName),
       "-mabi"},
      {Triple.isThumb() && Asked.FloatABIType != llvm::FloatABI::Default &&
           IsHardFloat != (Asked.FloatABIType == llvm::FloatABI::Hard),
       "-mfloat-abi"},
      {Asked.GuaranteedTailCallOpt, "-tailcallopt"},
      {HasThreadLocals && Asked.EmulatedTLS, "-femulated-tls"},
      {HasThreadLocals && Asked.TLSSize > MaxTLSBits, "-mtls-size"},
      {HasInitializers && !Asked.UseInitArray, "-fno-use-init-array"},
      {Asked.ExceptionModel == llvm::ExceptionHandling::SjLj,
       "-fsjlj-exceptions"},
      {Asked.ExceptionModel == llvm::ExceptionHandling::DwarfCFI &&
           Triple.isThumb(),
       "-fdwarf-exceptions"},
      {Asked.NoZerosInBSS, "-fno-zero-initialized-in-bss"},
      {!Asked.UniqueSectionNames &&
           (Asked.FunctionSections || Asked.DataSections),
       "-fno-unique-section-names"},
      {Asked.SeparateNamedSections, "-fseparate-named-sections"},
      {Asked.BBSections != llvm::BasicBlockSection::None,
       "-fbasic-block-sections"},
      {Asked.BBAddrMap, "-fbasic-block-address-map"},
      {Asked.EmitCallGraphSection, "-fexperimental-call-graph-section"},
      {Asked.EmitStackSizeSection, "-fstack-size-section"},
      {Asked.ForceDwarfFrameSection, "-fforce-dwarf-frame"},
      {OfAssembler.EmitSFrameUnwind, "-Wa,--gsframe"},
      {HasDebugInfo && OfAssembler.CompressDebugSections !=
                           llvm::DebugCompressionType::None,
       "-gz"},
      {Asked.TrapUnreachable, "-trap-unreachable"},
      {Asked.Hotpatch, "-fms-hotpatch"},
      {Asked.JMCInstrument, "-fjmc"},
      {OfAssembler.Crel, "-Wa,--crel"},
      {OfAssembler.X86Sse2Avx, "-msse2avx"},
      {Triple.isX86() && !OfAssembler.X86RelaxRelocations,
       "-Wa,-mrelax-relocations=no"},
      {Type == llvm::CodeGenFileType::AssemblyFile &&
           OfAssembler.OutputAsmVariant.value_or(0) != 0,
       "-masm"},
  };
  for (auto [IsRefused, Flag] : Checks)
    if (IsRefused)
      return Flag;
  return nullptr;
}

llvm::Expected<CompilerOptions>
readClangOptions(const llvm::Module &IR, const llvm::TargetMachine &Machine,
                 llvm::CodeGenFileType Type) {
  if (const char *Flag = findRefusedFlag(IR, Machine, Type))
    return llvm::createStringError(llvm::Twine("the option '") + Flag +
                                   "' is not supported as it is given");
  CompilerOptions Options;
  Options.CPU = Machine.getTargetCPU();
  Options.DefaultFeatures = Machine.getTargetFeatureString();
  // What -O3 adds here is for IR that no optimizer has seen.
  Options.OptLevel = std::min(static_cast<unsigned>(Machine.getOptLevel()), 2U);
  Options.IsPIC = Machine.isPositionIndependent();
  Options.FunctionSections = Machine.getFunctionSections();
  Options.DataSections = Machine.getDataSections();
  Options.SplitDebugName = Machine.Options.MCOptions.SplitDwarfFile;
  Options.IncludeDirs = Machine.Options.MCOptions.IASSearchPaths;
  Options.Output = Type == llvm::CodeGenFileType::ObjectFile
                       ? FileType::Object
                       : FileType::Assembly;
  return Options;
}

} // namespace dagsel
