// Compiles LLVM IR or a `.dag` file to an object or to assembly, with llc's
// spellings for the options.

#include "Common/Files.h"
#include "Common/Options.h"
#include "Process/Heap.h"
#include "Process/Output.h"
#include "dagsel/Assembler/Assembler.h"
#include "dagsel/Compiler/FrameLog.h"
#include "dagsel/DAGText/DAGReader.h"
#include "dagsel/JIT/Image.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

#include <chrono>
#include <thread>
#include <unistd.h>

using namespace dagsel;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace cl = llvm::cl;

namespace {

cl::OptionCategory Category("dag-llc options");
cl::opt<std::string> InputName(cl::Positional, cl::init("-"),
                               cl::desc("<.ll, .bc or .dag file>"),
                               cl::cat(Category));
cl::opt<std::string> OutputName("o", cl::value_desc("file"),
                                cl::desc("Output file, or - for stdout"),
                                cl::cat(Category));
cl::opt<FileType>
    OutputType("filetype", cl::init(FileType::Assembly),
               cl::desc("What to write"),
               cl::values(clEnumValN(FileType::Assembly, "asm",
                                     "Assembly for GNU as (the default)"),
                          clEnumValN(FileType::Object, "obj", "An ELF object"),
                          clEnumValN(FileType::None, "null", "Nothing")),
               cl::cat(Category));
cl::opt<bool> TrustInput("disable-verify",
                         cl::desc("Do not run LLVM's verifier on the input"),
                         cl::cat(Category));
cl::opt<unsigned> Threads("j", cl::Prefix, cl::init(1), cl::value_desc("N"),
                          cl::desc("Compile on N threads; 0 is one per core"),
                          cl::cat(Category));
cl::list<std::string>
    IncludeDirs("I", cl::Prefix, cl::value_desc("folder"),
                cl::desc("Where assembly's .include and .incbin look"),
                cl::cat(Category));
cl::opt<std::string> UsageName("stack-usage-file", cl::value_desc("file"),
                               cl::desc("Write the size of each frame"),
                               cl::cat(Category));
cl::opt<std::string>
    SplitName("split-dwarf-file", cl::value_desc("name"),
              cl::desc("Split the debug info, and call its .dwo file this"),
              cl::cat(Category));
cl::opt<std::string>
    SplitOutputName("split-dwarf-output", cl::value_desc("file"),
                    cl::desc("Write that file here, not into the object"),
                    cl::cat(Category));
cl::opt<std::string> TimesName("time-json", cl::value_desc("file"),
                               cl::desc("Write the seconds of each phase"),
                               cl::cat(Category));
cl::opt<bool>
    RunMain("run", cl::desc("-run FILE [ARGUMENT...] runs its main, in memory"),
            cl::cat(Category));
cl::list<std::string> Libraries("dlopen", cl::value_desc("library"),
                                cl::desc("With -run: load a shared library"),
                                cl::cat(Category));
cl::opt<bool> TellGDB("jit-gdb", cl::desc("With -run: tell gdb of the code"),
                      cl::cat(Category));
cl::opt<bool>
    DumpForPerf("jit-dump",
                cl::desc("With -run: write /tmp/jit-PID.dump, for perf"),
                cl::cat(Category));
cl::opt<bool> TellPerf("jit-perf-map",
                       cl::desc("With -run: write /tmp/perf-PID.map"),
                       cl::cat(Category));

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point Start) {
  return std::chrono::duration<double>(Clock::now() - Start).count();
}

std::string chooseOutputName() {
  if (!OutputName.empty())
    return OutputName;
  StringRef Stem = InputName;
  if (Stem == "-")
    return "-";
  for (StringRef Extension : {".ll", ".bc", ".dag"})
    if (Stem.consume_back(Extension))
      break;
  return (Stem + (OutputType == FileType::Object ? ".o" : ".s")).str();
}

std::string formatTimes(const PhaseTimes &Times, double Read, double Backend) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  auto Field = [&](StringRef Name, double Seconds) {
    OS << (Text.empty() ? "{\n" : ",\n") << "  \"" << Name
       << "\": " << llvm::format("%.9f", Seconds);
  };
  Field("read", Read);
  for (unsigned P = 0; P != NumPhases; ++P)
    Field(getPhaseName(static_cast<Phase>(P)), Times[P]);
  Field("isel", Times[index(Phase::Import)] + Times[index(Phase::Legalize)] +
                    Times[index(Phase::Select)]);
  Field("backend", Backend);
  OS << "\n}\n";
  return Text;
}

void warn(const llvm::Twine &Message) {
  llvm::WithColor::warning(llvm::errs(), "dag-llc") << Message << '\n';
}

Error reportFrames(const FrameLog &Frames) {
  std::string Usage;
  for (const FrameReport &Frame : llvm::make_second_range(Frames.Reports)) {
    Usage += Frame.describe(InputName);
    if (Frame.Size > Frame.QuietSize)
      warn("in function '" + Frame.Function + "': its frame of " +
           llvm::Twine(Frame.Size) + " bytes is larger than " +
           llvm::Twine(Frame.QuietSize));
  }
  return UsageName.empty() ? Error::success() : writeFile(UsageName, Usage);
}

Expected<std::unique_ptr<ModuleSource>> readInput() {
  auto Buffer = llvm::MemoryBuffer::getFileOrSTDIN(InputName);
  if (!Buffer)
    return llvm::createFileError(InputName, Buffer.getError());
  if (DAGReader::recognizes(**Buffer))
    return DAGReader::parse(**Buffer);
  return readIR("dag-llc", **Buffer, !TrustInput);
}

/// Returns only if the program cannot be started. `Arguments` begin with its
/// file, and a null follows them.
Error runMain(ModuleSource &Source, const CompilerOptions &Options,
              llvm::MutableArrayRef<char *> Arguments) {
  for (const std::string &Name : Libraries)
    if (std::string Problem; llvm::sys::DynamicLibrary::LoadLibraryPermanently(
            Name.c_str(), &Problem))
      return llvm::createStringError(Problem);
  auto Program = jit::linkModule(Source, Options,
                                 {.WritePerfMap = TellPerf,
                                  .RegisterWithGDB = TellGDB,
                                  .WriteJitDump = DumpForPerf});
  if (!Program)
    return Program.takeError();
  auto *Main = reinterpret_cast<int (*)(int, char **, char **)>(
      (*Program)->Exports.lookup("main").Address);
  if (!Main)
    return llvm::createStringError("'" + InputName + "' has no main");
  throwWhenOutOfMemory();
  // Its threads and its exit handlers need the code until the very end, even
  // if pthread_exit unwinds this frame.
  Program->release()->start(Arguments.size(), Arguments.data());
  std::exit(Main(Arguments.size(), Arguments.data(), environ));
}

Error run(llvm::MutableArrayRef<char *> ProgramArguments) {
  if (RunMain && ProgramArguments.empty())
    return llvm::createStringError("the file must come right after -run");
  if (!RunMain && (TellGDB || TellPerf || DumpForPerf || !Libraries.empty()))
    return llvm::createStringError(
        "-dlopen, -jit-dump, -jit-gdb and -jit-perf-map need -run");
  if (!SplitOutputName.empty() &&
      (SplitName.empty() || OutputType != FileType::Object))
    return llvm::createStringError(
        "-split-dwarf-output needs -split-dwarf-file and -filetype=obj");
  CompilerOptions Options;
  if (Error Failure = readCompilerOptions(Options))
    return Failure;
  PhaseTimes Times{};
  Options.Output = OutputType;
  Options.Assemble = assembleWithMC;
  Options.IncludeDirs = IncludeDirs;
  Options.WarnOfAssembly = [](const std::string &Message, uint64_t) {
    warn(Message);
  };
  FrameLog Frames(/*WantsAll=*/!UsageName.empty());
  Options.Frames = &Frames;
  // More threads than this could only run the process out of memory.
  constexpr unsigned MaxThreads = 256;
  Options.Threads = std::min<unsigned>(
      Threads == 0 ? std::thread::hardware_concurrency() : Threads, MaxThreads);
  Options.Times = TimesName.empty() ? nullptr : &Times;

  Clock::time_point Start = Clock::now();
  Expected<std::unique_ptr<ModuleSource>> Input = readInput();
  if (!Input)
    return Input.takeError();
  // Freeing the IR would take about as long as compiling it.
  ModuleSource &Source = **Input;
  llvm::BuryPointer(std::move(*Input));
  double ReadTime = secondsSince(Start);
  if (RunMain)
    return runMain(Source, Options, ProgramArguments);

  // The file is opened only once all has gone well.
  llvm::SmallVector<char, 0> Bytes, SplitBytes;
  llvm::raw_svector_ostream Output(Bytes), SplitOutput(SplitBytes);
  Options.SplitDebugName = SplitName;
  Options.SplitDebugOut = SplitOutputName.empty() ? nullptr : &SplitOutput;
  Start = Clock::now();
  if (Error Failure = compileModule(Source, Options, Output))
    return Failure;
  double BackendTime = secondsSince(Start);

  for (const std::string &Warning : Source.getWarnings())
    warn(Warning);
  if (Error Failure = reportFrames(Frames))
    return Failure;
  if (Options.Times)
    if (Error Failure =
            writeFile(TimesName, formatTimes(Times, ReadTime, BackendTime)))
      return Failure;
  if (!SplitBytes.empty())
    if (Error Failure = writeFile(SplitOutputName, SplitOutput.str()))
      return Failure;
  if (OutputType == FileType::None)
    return Error::success();
  return writeFile(chooseOutputName(), Output.str());
}

} // namespace

int main(int Argc, char **Argv) {
  prepareHeap();
  exitWhenOutOfMemory("dag-llc");
  cl::HideUnrelatedOptions({&Category, &getCompilerCategory()});
  cl::SetVersionPrinter(
      [](llvm::raw_ostream &OS) { OS << "dag-llc " DAGSEL_VERSION "\n"; });
  // What follows the file of -run is the program's, even if it looks like ours.
  llvm::MutableArrayRef<char *> All(Argv, Argc);
  llvm::MutableArrayRef<char *> ForProgram = All.drop_until(
      [](StringRef Word) { return Word == "-run" || Word == "--run"; });
  if (!ForProgram.empty())
    ForProgram = ForProgram.drop_front();
  cl::ParseCommandLineOptions(ForProgram.empty() ? Argc
                                                 : Argc - ForProgram.size() + 1,
                              Argv, "The dagsel compiler\n");
  if (Error Failure = run(ForProgram)) {
    llvm::WithColor::error(llvm::errs(), "dag-llc")
        << toString(std::move(Failure)) << '\n';
    return 1;
  }
  return 0;
}
