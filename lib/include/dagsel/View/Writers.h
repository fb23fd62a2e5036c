// The output formats.
#pragma once

#include "dagsel/View/View.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace dagsel::view {

void writeText(llvm::raw_ostream &OS, const View &V);
void writeDot(llvm::raw_ostream &OS, llvm::StringRef FunctionName,
              const View &V);
/// One element of the list "functions" in docs/dag-dump.md.
void writeJson(llvm::json::OStream &Json, const Function &F,
               llvm::ArrayRef<Kind> Stages);

/// Writes a page for any number of functions.
class PageWriter {
public:
  /// `Runs` has a title for each of one or two. `Open` are the stages that the
  /// page starts with.
  PageWriter(llvm::raw_ostream &OS, std::vector<std::string> Runs,
             std::vector<Kind> Open);
  /// `Other` is the function in the second run, or null.
  void add(const Function &F, const Function *Other);
  /// For a function that could not be compiled.
  void addRefusal(llvm::StringRef Message);
  void finish();

private:
  llvm::raw_ostream &OS;
  std::vector<std::string> Runs;
  std::vector<Kind> Open;
  llvm::json::Array Index, Refusals;
};

/// Bytes that are not UTF-8 become U+FFFD.
llvm::json::Value toJsonText(llvm::StringRef Bytes);

/// The bytes of a picture from Graphviz. `Format` is "svg" or "png".
llvm::Expected<std::string> drawPicture(llvm::StringRef FunctionName,
                                        const View &V, llvm::StringRef Format);

/// Writes a temporary file, opens it, and returns its name.
llvm::Expected<std::string> showInViewer(llvm::StringRef Contents,
                                         llvm::StringRef Extension);
llvm::Error openViewer(llvm::StringRef Path);

} // namespace dagsel::view
