// What the fuzzers share. See docs/testing.md.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size);

namespace dagsel::test {

struct Machine {
  const char *Triple, *Features;
};
inline constexpr std::array<Machine, 8> Machines{{
    {"x86_64-linux-gnu", ""},
    {"x86_64-linux-gnu", "+sse4.1,+popcnt"},
    {"x86_64-linux-gnu", "+ssse3,+lzcnt,+bmi"},
    {"thumbv7a-linux-gnueabihf", ""},
    {"thumbv7m-none-eabi", ""},
    {"aarch64-linux-gnu", ""},
    {"riscv64-linux-gnu", ""},
    {"riscv64-linux-gnu", "+zba,+zbb"},
}};

[[noreturn]] inline void reportFault(const llvm::Twine &Message) {
  llvm::errs() << "fault: " << Message << '\n';
  std::abort();
}

/// Any input may be refused, but these refusals blame the compiler.
inline void checkRefusal(llvm::StringRef Message) {
  for (const char *Sign : {"cannot select", "wrong register allocation",
                           "was never expanded", "does not come to an end"})
    if (Message.contains(Sign))
      reportFault(Message);
}

} // namespace dagsel::test
