// Charges work to a phase.
#pragma once

#include "dagsel/Compiler/Compiler.h"

#include <chrono>

namespace dagsel {

/// Runs `Work`, and adds its time to that of the phase.
template <typename Function>
auto timePhase(PhaseTimes *Times, Phase P, Function Work) {
  using Clock = std::chrono::steady_clock;
  if (!Times)
    return Work();
  Clock::time_point Start = Clock::now();
  auto Result = Work();
  (*Times)[index(P)] +=
      std::chrono::duration<double>(Clock::now() - Start).count();
  return Result;
}

} // namespace dagsel
