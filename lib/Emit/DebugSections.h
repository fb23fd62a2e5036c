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
  /// A fixup of the field at `At`, with the address of a point.
  Fixup locate(uint32_t At, FixupKind Kind, uint32_t Function,
               debug::Point Where, ObjectFile &File);

  std::vector<debug::WrittenFunction> Functions;
  std::vector<ObjectSymbolId> Starts;
  /// By function, and by the number of its cuts that come before it.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, ObjectSymbolId> AfterCuts;
  /// By a function's own symbol.
  llvm::DenseMap<ObjectSymbolId, uint32_t> Numbers;
};

} // namespace dagsel
