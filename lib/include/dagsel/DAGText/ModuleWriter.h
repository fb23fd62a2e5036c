// The part of a `.dag` file that comes before its functions.
#pragma once

#include "dagsel/Module/Module.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

class SelectionDAG;

/// The symbols that a file with only some of a module's functions must declare.
class SymbolSelection {
public:
  /// Adds a function whose body is in the file, and all that it refers to.
  void addFunction(const SelectionDAG &DAG, bool KeepDead);
  bool contains(SymbolId Id) const {
    return index(Id) < Uses.size() && Uses[index(Id)] != Unused;
  }
  /// Whether its definition can be in the file.
  bool isDefined(const Module &M, SymbolId Id) const;

private:
  enum Use : uint8_t { Unused, Referenced, HasBody };
  std::vector<Use> Uses;
};

/// Writes the version, the declarations and the data: all, or just `Only`.
void writeModuleHeader(llvm::raw_ostream &OS, const Module &M,
                       const SymbolSelection *Only = nullptr,
                       llvm::ArrayRef<uint32_t> SymbolNumbers = {});

} // namespace dagsel
