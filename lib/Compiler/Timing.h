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
  struct Charge {
    ~Charge() {
      Total += std::chrono::duration<double>(Clock::now() - Start).count();
    }
    double &Total;
    Clock::time_point Start = Clock::now();
  } AtEnd{(*Times)[index(P)]};
  return Work();
}

} // namespace dagsel
