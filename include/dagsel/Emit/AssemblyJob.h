// A whole module as text, on its way to an assembler.
#pragma once

#include "dagsel/Emit/FileWriter.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace dagsel {

struct AssemblyJob {
  /// From `Start` up to the next part, the text is for this processor.
  struct Part {
    size_t Start;
    std::string CPU, Features;
  };
  /// A range of the text that the program wrote.
  struct Excerpt {
    size_t Start, End;
    /// Such as "in function 'f'", for a message.
    std::string Context;
    /// What the front end knows each line by, if anything.
    std::vector<uint64_t> Cookies;
  };

  llvm::StringRef Triple;
  const TargetEmitter *Target = nullptr;
  bool IsPIC = true;
  /// Where .include and .incbin look.
  std::vector<std::string> IncludeDirs;
  std::string Text;
  /// The first is for the file as a whole.
  std::vector<Part> Parts;
  std::vector<Excerpt> Excerpts;

  /// The object goes to the first if there is one, and else to the second.
  ObjectConsumer TakeObject;
  llvm::raw_ostream *Out = nullptr;
  /// If there is one, it takes the sections for a .dwo file.
  llvm::raw_ostream *SplitDebugOut = nullptr;
  AssemblyWarner Warn;
};

} // namespace dagsel
