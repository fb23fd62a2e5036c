#include "Programs.h"

#include "Common/Files.h"
#include "dagsel/DAGText/DAGReader.h"
#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/Module/Module.h"
#include "dagsel/Target/Subtarget.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace dagsel::prove {
namespace {

Expected<std::unique_ptr<ModuleSource>> readProgram(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  if (DAGReader::recognizes(**Buffer))
    return DAGReader::parse(**Buffer);
  return readIR("dag-prove", **Buffer);
}

class GraphObserver final : public StageObserver {
public:
  GraphObserver(Survey &Work, const Description &Desc)
      : Work(Work), Desc(Desc) {}

  bool wantsStage(Stage S) const override { return S == Stage::Combined; }
  using StageObserver::observe;
  void observe(Stage, const SelectionDAG &DAG, const Subtarget &ST) override {
    if (!Failure.empty())
      return;
    const TargetSelector &Target = ST.getSelector();
    auto HasName = [](const RegisterDesc &Built, const auto &Described) {
      return !Described.Def || Described.Def->getName() == Built.Name;
    };
    if (!std::ranges::equal(Target.Machine->Registers, Desc.Target->Registers,
                            HasName))
      Failure = "it is not for the target " + Desc.Target->Name.str();
    else if (Error Fault = Work.add(DAG, Target))
      Failure = toString(std::move(Fault));
  }

  std::string Failure;

private:
  Survey &Work;
  const Description &Desc;
};

} // namespace

Error surveyProgram(Survey &Work, const Description &Desc, StringRef Path,
                    CompilerOptions Options) {
  auto Source = readProgram(Path);
  if (!Source)
    return Source.takeError();
  GraphObserver Observer(Work, Desc);
  Options.Observer = &Observer;
  Options.Output = FileType::None;
  if (Error Failure = compileModule(**Source, Options, nulls()))
    return createFileError(Path, std::move(Failure));
  return Observer.Failure.empty()
             ? Error::success()
             : createFileError(Path, createStringError(Observer.Failure));
}

Expected<std::string> findTargetOf(StringRef Path,
                                   const CompilerOptions &Options) {
  auto Source = readProgram(Path);
  if (!Source)
    return Source.takeError();
  Triple Parsed(Options.Triple.empty() ? (*Source)->getTargetTriple().str()
                                       : Options.Triple);
  if (Parsed.str().empty())
    return createStringError("'" + Path + "' names no target; give -mtriple");
  return Parsed.isThumb() || Parsed.isARM() ? "thumb2"
                                            : Parsed.getArchName().str();
}

} // namespace dagsel::prove
