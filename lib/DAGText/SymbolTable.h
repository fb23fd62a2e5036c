// The symbols that a `.dag` file has declared.
#pragma once

#include "dagsel/DAGText/TokenStream.h"
#include "dagsel/Module/Module.h"

#include "llvm/ADT/StringMap.h"

namespace dagsel {

class SymbolTable {
public:
  SymbolTable(TokenStream &Tokens, Module &M) : Tokens(Tokens), M(M) {}

  /// Returns SymbolId::None if it has not been added.
  SymbolId find(const Token &Name);
  SymbolId add(const Token &Name, Symbol::Kind Role);
  /// Takes the next token, which must be a known symbol.
  SymbolId read();
  llvm::ArrayRef<uint32_t> getNumbers() const { return Numbers; }

private:
  TokenStream &Tokens;
  Module &M;
  /// Symbols such as `@3` have no name in the module.
  llvm::StringMap<SymbolId> Unnamed;
  std::vector<uint32_t> Numbers;
};

} // namespace dagsel
