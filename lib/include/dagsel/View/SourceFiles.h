// The lines of the source files that debug info names.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace dagsel::view {

class SourceFiles {
public:
  /// Such as `a.c:3: return 1;`. In place of the text it may say why there is
  /// none.
  std::string describeLine(llvm::StringRef Path, unsigned Line);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };
  llvm::StringMap<File> Files;
};

} // namespace dagsel::view
