// Puts a module's debug info in an object.
#pragma once

#include "dagsel/DebugInfo/Writer.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Object/ObjectFile.h"

namespace dagsel {

/// One of the object's sections, as yet without its contents.
Section describeDebugSection(const debug::Sections &All, unsigned Name);

class DebugSections {
public:
  /// `Start` is a private symbol at the function's first byte.
  void addFunction(debug::WrittenFunction Function, ObjectSymbolId Own,
                   ObjectSymbolId Start) {
    Numbers[Own] = Functions.size();
    Functions.push_back(std::move(Function));
    Starts.push_back(Start);
  }
  llvm::Error finish(const std::shared_ptr<debug::Description> &Declared,
                     const ObjectFormat &Format,
                     llvm::function_ref<ObjectSymbolId(SymbolId)> Use,
                     ObjectFile &File);

private:
  std::vector<debug::WrittenFunction> Functions;
  std::vector<ObjectSymbolId> Starts;
  /// By a function's own symbol.
  llvm::DenseMap<ObjectSymbolId, uint32_t> Numbers;
};

} // namespace dagsel
