// Typed indices that the graph, the machine code and the emitter share.
#pragma once

#include <cstdint>
#include <type_traits>

namespace dagsel {

/// A symbol of a Module.
enum class SymbolId : uint32_t { None = 0 };

/// A register of the target, as numbered by dag-tblgen. Zero is no register.
using PhysReg = uint8_t;

/// One bit for each subtarget feature, as numbered by dag-tblgen.
using FeatureMask = uint64_t;

/// The position that a typed id stands for.
template <typename Id>
  requires std::is_enum_v<Id>
constexpr uint32_t index(Id Value) {
  return static_cast<uint32_t>(Value);
}

} // namespace dagsel
