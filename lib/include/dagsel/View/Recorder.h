// Runs the functions of one input through the pipeline, and keeps their views.
#pragma once

#include "dagsel/Compiler/Compiler.h"
#include "dagsel/DAGText/ModuleWriter.h"
#include "dagsel/View/FoldLog.h"
#include "dagsel/View/SourceFiles.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace dagsel {
class DAGReader;
class LLVMImporter;
} // namespace dagsel

namespace dagsel::view {

class FunctionRecorder;

class Recorder {
public:
  using IRParser =
      llvm::function_ref<llvm::Expected<std::unique_ptr<LLVMImporter>>(
          llvm::MemoryBufferRef)>;
  /// `Input` is LLVM IR or a `.dag` file.
  static llvm::Expected<std::unique_ptr<Recorder>>
  open(llvm::MemoryBufferRef Input, CompilerOptions Options, IRParser ParseIR);
  ~Recorder();

  bool hasIR() const { return Importer != nullptr; }
  Module &getModule() { return M; }
  ModuleSource &getSource() { return *Source; }
  Compiler &getCompiler() { return *Pipeline; }
  /// As in the input, or `@3` for a function without a name.
  std::string getName(SymbolId Id) const;
  /// If there is no such body, the error offers the nearest names.
  llvm::Expected<SymbolId> findFunction(llvm::StringRef Name) const;

  /// The target and the level, as in "x86_64-linux-gnu -O2".
  std::string describeSettings() const;

  /// Records `Stages`, and each stage that they were made from. Only with
  /// `WithPatterns` does the trail lead through selection.
  llvm::Expected<Function> record(SymbolId Id, llvm::ArrayRef<Kind> Stages,
                                  bool WithPatterns);

  /// From now on, the IR has the lines of its source.
  void showSource() { Sources.emplace(); }
  /// From now on, the views of graphs have their folds.
  void traceFolds();
  /// From now on, they have the obstacles to this one.
  llvm::Error probeFold(llvm::StringRef Name);
  /// From now on, notes the symbols that the recorded graphs refer to.
  void selectSymbols() { Selection.emplace(); }
  /// What a `.dag` file has before its functions: all symbols, or those noted.
  void writeHeader(llvm::raw_ostream &OS) const;

private:
  friend FunctionRecorder;
  Recorder();

  llvm::ArrayRef<uint32_t> getSymbolNumbers() const;
  llvm::Error optimize();

  Module M;
  /// Null below -O3.
  std::unique_ptr<ModuleSource> Unoptimized;
  std::unique_ptr<ModuleSource> Source;
  /// One of these is the input. At -O3 there is no importer to ask.
  LLVMImporter *Importer = nullptr;
  DAGReader *Reader = nullptr;
  std::unique_ptr<FunctionRecorder> Observer;
  std::unique_ptr<Compiler> Pipeline;
  std::optional<SymbolSelection> Selection;
  std::optional<SourceFiles> Sources;
  std::optional<FoldLog> Folds;
  std::string ProbedFold;
  CompilerOptions Settings;
};

} // namespace dagsel::view
