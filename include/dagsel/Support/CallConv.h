// The calling conventions that a signature can name. What each means is in the
// target's CallingConvention records.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace dagsel {

enum class CallConv : uint8_t {
  C,
  Fast,
  PreserveMost,
  PreserveAll,
  PreserveNone,
  Cold,
  Tail,
  Win64,
  SysV64,
  AAPCS,
  AAPCSWithVFP,
  /// Its parameters are what the processor has pushed, from the last on.
  X86Interrupt,
  /// Handlers that save every register, and return from a trap into this mode.
  MachineInterrupt,
  SupervisorInterrupt
};

/// As IR, `.dag` files and those records spell them.
inline constexpr std::array CallConvNames{"ccc",
                                          "fastcc",
                                          "preserve_mostcc",
                                          "preserve_allcc",
                                          "preserve_nonecc",
                                          "coldcc",
                                          "tailcc",
                                          "win64cc",
                                          "x86_64_sysvcc",
                                          "arm_aapcscc",
                                          "arm_aapcs_vfpcc",
                                          "x86_intrcc",
                                          "machine_intrcc",
                                          "supervisor_intrcc"};
inline constexpr size_t NumCallConvs = CallConvNames.size();

inline std::optional<CallConv> findCallConv(llvm::StringRef Name) {
  for (size_t Id = 0; Id != NumCallConvs; ++Id)
    if (Name == CallConvNames[Id])
      return static_cast<CallConv>(Id);
  return std::nullopt;
}

} // namespace dagsel
