// What a module says of its target besides the triple.
#pragma once

#include <string>

namespace dagsel {

/// These hold for the whole module, unlike the features of a function. Each may
/// be empty, and means something only to a target that offers the choice.
struct TargetChoices {
  /// Such as "ilp32f".
  std::string ABI{};
  /// The instructions that every function may use, such as "rv32i2p1_m2p0".
  std::string ISA{};
  /// "small" or "medium".
  std::string CodeModel{};
  /// The bytes of a wchar_t and the least of an enum, for a linker to compare.
  std::string WideCharSize{}, EnumSize{};
};

} // namespace dagsel
