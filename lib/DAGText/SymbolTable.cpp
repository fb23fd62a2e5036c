#include "DAGText/SymbolTable.h"

#include "dagsel/DAGText/NearestNames.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

static bool isUnnamed(const Token &Name) {
  uint32_t Number = 0;
  return !Name.Text.substr(1).getAsInteger(10, Number) &&
         llvm::utostr(Number) == Name.Text.substr(1);
}

SymbolId SymbolTable::find(const Token &Name) {
  return isUnnamed(Name) ? Unnamed.lookup(Name.Text)
                         : M.findSymbol(Tokens.unquote(Name));
}

SymbolId SymbolTable::add(const Token &Name, Symbol::Kind Role) {
  std::string Text = Tokens.unquote(Name);
  if (Text.empty() || Text.find('\0') != std::string::npos)
    Tokens.fail(Name, "a symbol's name may not be empty or hold a zero byte");
  Symbol Added;
  Added.Role = Role;
  if (!isUnnamed(Name)) {
    Added.Name = Text;
    return M.addSymbol(Added);
  }
  Added.Link = Linkage::Private;
  Numbers.resize(M.getSymbolLimit());
  Name.Text.substr(1).getAsInteger(10, Numbers.emplace_back());
  return Unnamed[Name.Text] = M.addSymbol(Added);
}

SymbolId SymbolTable::read() {
  if (Tokens.peek().Is != Token::Symbol) {
    Tokens.failExpected("a symbol such as @name");
    return SymbolId::None;
  }
  Token Name = Tokens.take();
  SymbolId Id = find(Name);
  if (Id == SymbolId::None) {
    std::vector<llvm::StringRef> Known;
    for (uint32_t Other = 1; Other != M.getSymbolLimit(); ++Other)
      Known.push_back(M[SymbolId{Other}].Name);
    Tokens.fail(Name, "'" + Name.Text + "' is not declared" +
                          suggestNames(Tokens.unquote(Name), Known));
  }
  return Id;
}

} // namespace dagsel
