// The pipeline from graphs to an object file: what an embedder calls.
#pragma once

#include "dagsel/Compiler/Target.h"
#include "dagsel/Emit/FileWriter.h"
#include "dagsel/SelectionDAG/ModuleSource.h"

#include <array>
#include <functional>
#include <memory>
#include <string>

namespace dagsel {

class FrameLog;
struct MachineFunction;
struct MachineTrace;
struct NodeDesc;
struct SDValue;
class Rewriter;
struct SelectionTrace;
struct TargetPlugin;

/// The forms that a function goes through. The first three are graphs.
enum class Stage : uint8_t { Built, Legalized, Combined, Selected, Allocated };

/// Looks at functions on their way through the pipeline, and does not change
/// their code. So at -O0 a built graph is mostly legal already.
class StageObserver {
public:
  virtual ~StageObserver() = default;
  /// compileModule calls it once, before it builds any function.
  virtual void observeModule(const Module &) {}
  /// compileModule builds only the functions for which this holds.
  virtual bool wantsFunction(const Module &, SymbolId) const { return true; }
  /// Without an output file, the pipeline stops after the last wanted stage.
  virtual bool wantsStage(Stage S) const = 0;
  virtual void observe(Stage, const SelectionDAG &, const Subtarget &) {}
  /// Comes before observing a legalized or a combined graph. The rewriter knows
  /// the origin of each of its nodes in the built graph.
  virtual void observeSweep(Stage, const Rewriter &, const SelectionDAG &) {}
  /// If there is one, selection fills it before its stage is observed.
  virtual SelectionTrace *getSelectionTrace() { return nullptr; }
  /// If there is one, the passes after selection fill it.
  virtual MachineTrace *getMachineTrace() { return nullptr; }
  /// If there is one, it is told why instructions did not take a shorter form.
  virtual llvm::raw_ostream *getNarrowingLog() { return nullptr; }
  /// Allocated code has its frame and its final order of blocks.
  virtual void observe(Stage, const MachineFunction &, const Subtarget &) {}
};

/// The parts of the work that are timed, in the order in which they run.
enum class Phase : uint8_t {
  Import,
  /// Only at -O3.
  Optimize,
  Legalize,
  Select,
  Allocate,
  Frame,
  Layout,
  Emit,
  /// Verifiers and observers.
  Inspect,
};
inline constexpr unsigned NumPhases = index(Phase::Inspect) + 1;
const char *getPhaseName(Phase P);
/// Seconds, by Phase.
using PhaseTimes = std::array<double, NumPhases>;

enum class FileType : uint8_t { Object, Assembly, None };

struct CompilerOptions {
  /// If empty, that of the module; failing that, the host's.
  std::string Triple;
  /// A function's own CPU wins; these features are applied after its own.
  std::string CPU, Features;
  /// The features of a function that lists none, and of the file as a whole.
  std::string DefaultFeatures;
  SubtargetFactory *CreateSubtarget = createSubtarget;
  /// More targets, which are asked first.
  std::vector<const TargetPlugin *> Plugins;
  /// 0 is the fast tier, and 1 is the same as 2. 3 is 2 after an optimizer, for
  /// front ends that have none.
  unsigned OptLevel = 2;
  bool IsPIC = true;
  /// If not, code may call only what shared libraries have.
  bool LinksStaticLibraries = true;
  /// Whether instructions take the shorter forms that the target lists.
  bool Narrow = true;
  FileType Output = FileType::Object;
  /// Whether each function, and each data object, gets a section of its own.
  bool FunctionSections = false, DataSections = false;
  /// If there is one, most debug info goes to sections for a .dwo file of this
  /// name. They stay in the object unless there is a stream for that file.
  std::string SplitDebugName;
  llvm::raw_ostream *SplitDebugOut = nullptr;
  /// A client's own combine, as in SweepOptions. It runs before legalization.
  std::function<SDValue(SelectionDAG &, const NodeDesc &)> Combine;
  /// A client's own passes over the code of Stage::Selected and ::Allocated.
  std::function<void(MachineFunction &)> AfterSelection, AfterAllocation;
  /// If given, it is told the sizes of frames.
  FrameLog *Frames = nullptr;
  /// If given, it takes the code in place of the writer for `Output`.
  FileWriter *Writer = nullptr;
  /// If given, it takes the object, which is then not written as ELF.
  ObjectConsumer TakeObject;
  /// Makes the object of a module that has assembly. Without one, such a module
  /// can only be written as text.
  Assembler *Assemble = nullptr;
  /// Where its .include and .incbin look, after the current folder.
  std::vector<std::string> IncludeDirs;
  /// If given, it takes that assembler's warnings.
  AssemblyWarner WarnOfAssembly;
  /// For compileModule, if it has no observer. The output does not depend on
  /// it.
  unsigned Threads = 1;
  /// Checks each graph, and the allocation of registers.
  bool Verify = false;
  /// Whether functions are folded as they are built.
  bool FoldWhileBuilding = true;
  StageObserver *Observer = nullptr;
  /// If given, the time of each phase is added to it, by every thread.
  PhaseTimes *Times = nullptr;
};

/// Compiles the functions of one module, one at a time. After an error the
/// output is incomplete.
class Compiler {
public:
  static llvm::Expected<std::unique_ptr<Compiler>>
  create(Module &M, const CompilerOptions &Options, llvm::raw_ostream &Out);
  ~Compiler();

  /// The subtarget that the options name.
  const Subtarget &getSubtarget() const;
  /// Null if there is no output.
  FileWriter *getWriter();
  /// Chooses the writer again, once the module has come to have assembly. No
  /// function may have been compiled.
  void expectAssembly();
  /// The graph in which to build each function.
  SelectionDAG &getDAG();
  /// Has `Build` fill that graph. At -O0 it saves a sweep if `Build` starts
  /// with beginDirectly. `Build` runs again if the function needs one after
  /// all.
  llvm::Error
  buildFunction(llvm::function_ref<llvm::Error(SelectionDAG &)> Build);
  /// Compiles the function in getDAG(), whose contents are lost.
  llvm::Error compileFunction();
  /// The same, but it stops after selection and emits nothing. The result lasts
  /// until the next function is compiled.
  llvm::Expected<MachineFunction &> selectFunction();
  /// Writes the module's data and completes the file.
  llvm::Error finish();
  /// Empties the module and starts another file. That is far quicker than to
  /// make another compiler. Returns what the module held.
  Module restart();

private:
  class Pipeline;
  explicit Compiler(std::unique_ptr<Pipeline> Self);
  std::unique_ptr<Pipeline> Self;
};

/// Compiles all of `Source` to `Out`.
llvm::Error compileModule(ModuleSource &Source, const CompilerOptions &Options,
                          llvm::raw_ostream &Out);

} // namespace dagsel
