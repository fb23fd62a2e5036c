// run-semantics FILE.td -I FOLDER -mtriple=TRIPLE [-skip=REGEX] -- COMMAND...
//
// Encodes each instruction that has semantics, with many operands, has COMMAND
// run them all, and compares the registers, flags and memory that it gives
// back.

#include "Subject.h"

#include "dagsel/Compiler/Target.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/Machine/TargetInstrInfo.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::prove;

namespace {

cl::opt<std::string> File(cl::Positional, cl::Required);
cl::list<std::string> Command(cl::Positional, cl::OneOrMore);
cl::list<std::string> IncludeDirs("I", cl::Prefix);
cl::opt<std::string> TripleName("mtriple", cl::Required);
cl::opt<std::string> Skip("skip", cl::desc("Instructions that cannot be run"));
cl::opt<std::string> Only("only", cl::init(".*"));
cl::opt<unsigned> NumTrials("trials", cl::desc("For each instruction"),
                            cl::init(48));
ExitOnError ExitOnFailure("run-semantics: error: ", 2);

/// Expands the one instruction of `MF` as the last passes would, and encodes
/// it. It fails if that needs a constant pool.
bool encode(const Subtarget &Target, MachineFunction &MF, Stage &Start) {
  MF.Blocks.emplace_back();
  const InstrDesc &Desc = MF.getDesc(MF.Instrs[0]);
  if (Desc.isPseudo())
    Target.getInstrInfo().finishBlock(MF, 0, ~RegUnitMask{0});
  if (any_of(MF.Instrs, [&](auto MI) { return MF.getDesc(MI).isPseudo(); }))
    return false;
  MF.Blocks[0].NumInstrs = MF.Instrs.size();
  if (!Desc.isBranch())
    Target.getInstrInfo().finishFunction(MF);

  std::array<uint8_t, 4 * CodeCursor::MaxInstrBytes> Bytes{};
  std::vector<OperandFixup> Fixups;
  CodeCursor Out{nullptr, Bytes.data(), &Fixups,
                 static_cast<int64_t>(Desc.Size + TakenAddress - NextAddress)};
  for (const MachineInstr &MI : MF.Instrs) {
    Out.Start = Out.Next;
    Target.getEmitter().encode(MF, MI, Out);
  }
  std::copy_backward(Bytes.data(), Out.Next, Start.Code.end());
  Start.Entry = NextAddress - (Out.Next - Bytes.data());
  return true;
}

/// Gives back fewer stages than there are trials if one of them was fatal.
std::vector<Stage> runAll(ArrayRef<Trial> Trials) {
  SmallString<128> Input, Output;
  for (SmallString<128> *Path : {&Input, &Output})
    ExitOnFailure(
        errorCodeToError(sys::fs::createTemporaryFile("stages", "", *Path)));
  FileRemover RemoveInput(Input), RemoveOutput(Output);
  ExitOnFailure(writeToOutput(Input, [&](raw_ostream &OS) {
    for (const Trial &T : Trials)
      OS.write(reinterpret_cast<const char *>(&T.Start), sizeof(Stage));
    return Error::success();
  }));
  sys::ExecuteAndWait(
      ExitOnFailure(errorOrToExpected(sys::findProgramByName(Command[0]))),
      std::vector<StringRef>(Command.begin(), Command.end()), std::nullopt,
      {Input.str(), Output.str(), std::nullopt});
  auto Written =
      ExitOnFailure(errorOrToExpected(MemoryBuffer::getFile(Output)));
  std::vector<Stage> Stages(Written->getBufferSize() / sizeof(Stage));
  std::copy_n(Written->getBufferStart(), Stages.size() * sizeof(Stage),
              reinterpret_cast<char *>(Stages.data()));
  return Stages;
}

} // namespace

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::ParseCommandLineOptions(Argc, Argv);
  IncludeDirs.push_back(sys::path::parent_path(File).str());
  std::unique_ptr<Description> Desc =
      ExitOnFailure(Description::load(File, IncludeDirs));
  SubtargetOptions Options;
  Options.Triple = TripleName;
  std::unique_ptr<Subtarget> Target = ExitOnFailure(createSubtarget(Options));
  StageLayout Places(*Desc);
  Sampler Random;
  Regex Skipped("^(" + Skip + ")$"), Chosen("^(" + Only + ")$");

  std::vector<Trial> Trials;
  unsigned NumRun = 0, NumSkipped = 0, NumFaults = 0;
  for (const tblgen::InstrModel &Instr : Desc->Target->Instrs) {
    StringRef Name = Instr.Def->getName();
    if (!Desc->findMeaning(Instr.Def) || !Chosen.match(Name))
      continue;
    if (!Skip.empty() && Skipped.match(Name)) {
      ++NumSkipped;
      continue;
    }
    ++NumRun;
    Subject Tested(*Desc, Instr, Places, Random);
    size_t Wanted = Trials.size() + NumTrials;
    for (unsigned Try = 0; Trials.size() != Wanted; ++Try) {
      if (Try == 8 * NumTrials)
        ExitOnFailure(createStringError("found too few operands for " + Name));
      MachineFunction MF;
      MF.Tables = Target->getSelector().Machine;
      MF.IsOptimized = false;
      if (std::optional<Trial> T = Tested.draw(Try % Sampler::NumKinds, MF);
          T && encode(*Target, MF, T->Start))
        Trials.push_back(std::move(*T));
    }
  }

  std::vector<Stage> Stages = runAll(Trials);
  for (size_t No = 0; No < Stages.size(); ++No)
    if (std::string Fault = Places.findDifference(Trials[No], Stages[No]);
        !Fault.empty()) {
      outs() << Trials[No].Text << ": " << Fault << '\n';
      ++NumFaults;
      No = alignTo(No + 1, NumTrials) - 1;
    }
  if (Stages.size() < Trials.size())
    ExitOnFailure(
        createStringError("the run ended at " + Trials[Stages.size()].Text));
  outs() << NumRun << " instructions run " << NumTrials << " times each, "
         << NumFaults << " wrong, " << NumSkipped << " skipped\n";
  return NumFaults != 0;
}
