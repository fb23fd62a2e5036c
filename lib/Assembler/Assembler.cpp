// Statements may share macros, labels and sections, so the whole module goes
// through one streamer. Each part of the text gets a parser of its own, with
// the features of its functions.

#include "dagsel/Assembler/Assembler.h"

#include "Assembler/ElfReader.h"
#include "dagsel/Emit/AssemblyJob.h"
#include "dagsel/Emit/TargetEmitter.h"

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR < 22

llvm::Error dagsel::assembleWithMC(const AssemblyJob &) {
  return llvm::createStringError(
      "assembly in the input needs a dagsel that is built with LLVM 22");
}

#else

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

// The build lists LLVM's names for the targets that it has.
#define DAGSEL_MC_TARGET(Name)                                                 \
  extern "C" void LLVMInitialize##Name##TargetInfo();                          \
  extern "C" void LLVMInitialize##Name##TargetMC();                            \
  extern "C" void LLVMInitialize##Name##AsmParser();
#include "MCTargets.def"
#undef DAGSEL_MC_TARGET

namespace dagsel {

using llvm::StringRef;

static void registerTargets() {
#define DAGSEL_MC_TARGET(Name)                                                 \
  LLVMInitialize##Name##TargetInfo();                                          \
  LLVMInitialize##Name##TargetMC();                                            \
  LLVMInitialize##Name##AsmParser();
#include "MCTargets.def"
}

namespace {

/// Turns MC's diagnostics into messages about what the program wrote.
class Reporter {
public:
  explicit Reporter(const AssemblyJob &Job) : Job(Job) {
    Sources.setDiagHandler(
        [](const llvm::SMDiagnostic &Said, void *Self) {
          static_cast<Reporter *>(Self)->note(Said);
        },
        this);
  }

  /// Returns the number of its buffer.
  unsigned addPart(size_t Start, size_t End) {
    unsigned Buffer = Sources.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBufferCopy(
            StringRef(Job.Text).slice(Start, End), "<assembly>"),
        {});
    PartStarts[Buffer] = Start;
    return Buffer;
  }

  void note(const llvm::SMDiagnostic &Said) {
    if (Said.getKind() != llvm::SourceMgr::DK_Note)
      Messages.push_back({Said.getKind() == llvm::SourceMgr::DK_Error,
                          Said.getMessage().str(),
                          Said.getLineContents().trim().str()});
    // What goes wrong in a macro is followed by notes of where it was used.
    if (!Messages.empty() && !Messages.back().Within)
      locate(Said.getLoc(), Messages.back());
  }

  /// Passes on the warnings, and returns the first error.
  llvm::Error finish() const {
    for (const Message &Each : Messages) {
      const AssemblyJob::Excerpt *Within = Each.Within;
      std::string Text = Within ? Within->Context + ": line " +
                                      std::to_string(Each.Line + 1) +
                                      " of the assembly"
                                : "in the module's assembly";
      Text += ": " + Each.Text;
      if (!Each.Source.empty())
        Text += "\n  " + Each.Source;
      if (Each.IsError)
        return llvm::createStringError(Text);
      bool HasCookie = Within && !Within->Cookies.empty();
      if (Job.Warn)
        Job.Warn(Text, HasCookie ? Within->Cookies[std::min(
                                       Each.Line, Within->Cookies.size() - 1)]
                                 : 0);
    }
    return llvm::Error::success();
  }

  llvm::SourceMgr Sources;

private:
  struct Message {
    bool IsError;
    std::string Text, Source;
    const AssemblyJob::Excerpt *Within = nullptr;
    size_t Line = 0;
  };

  void locate(llvm::SMLoc At, Message &Said) const {
    unsigned Buffer = At.isValid() ? Sources.FindBufferContainingLoc(At) : 0;
    if (!PartStarts.contains(Buffer))
      return;
    size_t Offset =
        PartStarts.lookup(Buffer) +
        (At.getPointer() - Sources.getMemoryBuffer(Buffer)->getBufferStart());
    auto Found = std::ranges::upper_bound(Job.Excerpts, Offset, {},
                                          &AssemblyJob::Excerpt::End);
    if (Found == Job.Excerpts.end() || Offset < Found->Start)
      return;
    Said.Within = &*Found;
    Said.Line = StringRef(Job.Text).slice(Found->Start, Offset).count('\n');
  }

  const AssemblyJob &Job;
  llvm::DenseMap<unsigned, size_t> PartStarts;
  std::vector<Message> Messages;
};

/// MC would print a complaint about a name that it does not know.
class Processors {
public:
  Processors(const llvm::Target &Target, const llvm::Triple &Triple)
      : Target(Target), Triple(Triple),
        Plain(Target.createMCSubtargetInfo(Triple, "", "")) {}

  const llvm::MCSubtargetInfo &get(const AssemblyJob::Part &Part) {
    std::unique_ptr<llvm::MCSubtargetInfo> &Known =
        Made[Part.CPU + ' ' + Part.Features];
    if (Known)
      return *Known;
    StringRef CPU =
        Part.CPU == "native" ? llvm::sys::getHostCPUName() : Part.CPU;
    llvm::SmallVector<StringRef, 32> Features;
    for (StringRef Each : llvm::split(Part.Features, ','))
      if (Each = Each.trim();
          Each.size() > 1 &&
          std::ranges::binary_search(
              Plain->getAllProcessorFeatures(), Each.drop_front(), {},
              [](auto &Feature) { return StringRef(Feature.Key); }))
        Features.push_back(Each);
    Known.reset(Target.createMCSubtargetInfo(
        Triple, Plain->isCPUStringValid(CPU) ? CPU : "",
        llvm::join(Features, ",")));
    return *Known;
  }

private:
  const llvm::Target &Target;
  const llvm::Triple &Triple;
  std::unique_ptr<llvm::MCSubtargetInfo> Plain;
  llvm::StringMap<std::unique_ptr<llvm::MCSubtargetInfo>> Made;
};

} // namespace

static llvm::Error assembleTo(const AssemblyJob &Job,
                              llvm::raw_pwrite_stream &Out,
                              llvm::raw_pwrite_stream &Split) {
  static std::once_flag Registered;
  std::call_once(Registered, registerTargets);
  llvm::Triple Triple(llvm::Triple::normalize(Job.Triple));
  std::string Unused;
  const llvm::Target *Target =
      llvm::TargetRegistry::lookupTarget(Triple, Unused);
  if (!Target || !Target->hasMCAsmParser())
    return llvm::createStringError(
        "the module has assembly, and there is no assembler for '" +
        Job.Triple + "'; write it as text");

  llvm::MCTargetOptions Options;
  Options.ABIName = Job.Target->getFormat().AssemblerABI;
  std::unique_ptr<llvm::MCRegisterInfo> Registers(
      Target->createMCRegInfo(Triple));
  std::unique_ptr<llvm::MCAsmInfo> Syntax(
      Target->createMCAsmInfo(*Registers, Triple, Options));
  std::unique_ptr<llvm::MCInstrInfo> Instrs(Target->createMCInstrInfo());
  Processors Known(*Target, Triple);
  const llvm::MCSubtargetInfo &ForFile = Known.get(Job.Parts.front());

  Reporter Report(Job);
  Report.Sources.setIncludeDirs(Job.IncludeDirs);
  llvm::MCContext Context(Triple, Syntax.get(), Registers.get(), &ForFile,
                          &Report.Sources, &Options);
  Context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic &Said, auto &&...) { Report.note(Said); });
  std::unique_ptr<llvm::MCObjectFileInfo> Sections(
      Target->createMCObjectFileInfo(Context, Job.IsPIC));
  Context.setObjectFileInfo(Sections.get());
  std::unique_ptr<llvm::MCAsmBackend> Backend(
      Target->createMCAsmBackend(ForFile, *Registers, Options));
  std::unique_ptr<llvm::MCObjectWriter> Writer =
      Job.SplitDebugOut ? Backend->createDwoObjectWriter(Out, Split)
                        : Backend->createObjectWriter(Out);
  std::unique_ptr<llvm::MCStreamer> Streamer(Target->createMCObjectStreamer(
      Triple, Context, std::move(Backend), std::move(Writer),
      std::unique_ptr<llvm::MCCodeEmitter>(
          Target->createMCCodeEmitter(*Instrs, Context)),
      ForFile));
  Streamer->setUseAssemblerInfoForParsing(true);

  for (auto [No, Part] : llvm::enumerate(Job.Parts)) {
    bool IsLast = No + 1 == Job.Parts.size();
    size_t End = IsLast ? Job.Text.size() : Job.Parts[No + 1].Start;
    if (No != 0 && End == Part.Start && !IsLast)
      continue;
    std::unique_ptr<llvm::MCAsmParser> Parser(
        llvm::createMCAsmParser(Report.Sources, Context, *Streamer, *Syntax,
                                Report.addPart(Part.Start, End)));
    std::unique_ptr<llvm::MCTargetAsmParser> Mnemonics(
        Target->createMCAsmParser(Known.get(Part), *Parser, *Instrs, Options));
    Parser->setTargetParser(*Mnemonics);
    if (Parser->Run(/*NoInitialTextSection=*/No != 0, /*NoFinalize=*/!IsLast))
      break;
  }
  return Report.finish();
}

llvm::Error assembleWithMC(const AssemblyJob &Job) {
  llvm::SmallVector<char, 0> Bytes, SplitBytes;
  llvm::raw_svector_ostream Elf(Bytes), Split(SplitBytes);
  if (llvm::Error Failure = assembleTo(Job, Elf, Split))
    return Failure;
  if (Job.SplitDebugOut)
    *Job.SplitDebugOut << Split.str();
  if (Job.TakeObject)
    return readElf(Elf.str(), *Job.Target, Job.TakeObject);
  *Job.Out << Elf.str();
  return llvm::Error::success();
}

} // namespace dagsel

#endif
