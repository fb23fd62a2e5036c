// What the back ends share for writing C++.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::tblgen {

/// `Text` as a C++ string literal.
inline std::string quoted(llvm::StringRef Text) {
  std::string Literal;
  llvm::raw_string_ostream OS(Literal);
  OS << '"';
  OS.write_escaped(Text);
  OS << '"';
  return Literal;
}

inline llvm::FormattedNumber hex(uint64_t Value) {
  return llvm::format_hex(Value, 0);
}

/// Writes a constant array, calling `Write` for each element of `Elements`.
template <typename Range, typename Writer>
void writeArray(llvm::raw_ostream &OS, llvm::StringRef Type,
                const llvm::Twine &Name, const Range &Elements, Writer Write) {
  OS << "constexpr std::array<" << Type << ", " << std::size(Elements) << "> "
     << Name << "{{\n";
  for (const auto &Element : Elements) {
    OS << "  ";
    Write(Element);
    OS << ",\n";
  }
  OS << "}};\n\n";
}

} // namespace dagsel::tblgen
