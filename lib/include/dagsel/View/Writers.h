// The output formats.
#pragma once

#include "dagsel/View/View.h"

#include "llvm/Support/Error.h"

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace dagsel::view {

void writeText(llvm::raw_ostream &OS, const View &V);
/// `ForPage` leaves out the title, and lets parameters take clicks.
void writeDot(llvm::raw_ostream &OS, llvm::StringRef FunctionName,
              const View &V, bool ForPage = false);
/// One element of the list "functions" in docs/dag-dump.md.
void writeJson(llvm::json::OStream &Json, const Function &F,
               llvm::ArrayRef<Kind> Stages);
/// A stage that cannot be drawn has only its text, and the reason.
void writePage(llvm::raw_ostream &OS, const Function &F,
               llvm::ArrayRef<Kind> Stages);

/// The bytes of a picture from Graphviz. `Format` is "svg" or "png".
llvm::Expected<std::string> drawPicture(llvm::StringRef FunctionName,
                                        const View &V, llvm::StringRef Format,
                                        bool ForPage = false);

/// Writes a temporary file, opens it, and returns its name.
llvm::Expected<std::string> showInViewer(llvm::StringRef Contents,
                                         llvm::StringRef Extension);
llvm::Error openViewer(llvm::StringRef Path);

} // namespace dagsel::view
