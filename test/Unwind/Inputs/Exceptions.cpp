#include "Peer.h"

#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <initializer_list>

#define APART __attribute__((noinline))

struct Noisy {
  long Id;
  ~Noisy() { std::printf("~%ld ", Id); }
};

APART inline long byType(int What) {
  Noisy Outer{1};
  try {
    Noisy Inner{2};
    return mayThrow(What);
  } catch (int Number) {
    return Number;
  } catch (const Derived &Caught) {
    return -Caught.Code;
  } catch (const Base &Caught) {
    return Caught.Code;
  } catch (...) {
    return 99;
  }
}

/// More values reach the handler than there are registers, and they differ from
/// one call to the next.
APART long underPressure(int What) {
  long A = mayThrow(5), B = mayThrow(6), C = mayThrow(7), D = mayThrow(8);
  long E = mayThrow(9), F = mayThrow(10), G = mayThrow(11), H = mayThrow(12);
  double X = A / 3.0;
  for (int Round = 0; Round != 6; ++Round) {
    try {
      A += mayThrow(Round + What) ^ H;
      X *= 1.5;
      long Old = B;
      B = C, C = D + A, D = Old;
      E = mayThrow(Round) * F + mayThrow(4 - Round);
      G -= mayThrow(What + 1);
    } catch (const Base &Caught) {
      H += Caught.Code + A + static_cast<long>(X);
    } catch (...) {
      F ^= B - C + G;
    }
  }
  return A + 3 * B + 5 * C + 7 * D + 11 * E + 13 * F + 17 * G + 19 * H;
}

APART void rethrows(int What) {
  Noisy Guard{mayThrow(0) + What};
  try {
    mayThrow(What);
  } catch (Base &Caught) {
    Caught.Code += 100;
    throw;
  } catch (int) {
    throw Derived(5);
  }
}

APART void throwsFromOddFrame(int What) {
  alignas(256) volatile char Aligned[8192];
  auto *Dynamic = static_cast<volatile long *>(__builtin_alloca(What * 99 + 8));
  Aligned[What] = 3;
  *Dynamic = 40 + What;
  try {
    mayThrow(What);
  } catch (double) {
    std::printf("%ld ", *Dynamic + Aligned[What]);
  }
  mayThrow(What - 2);
}

/// On the way to the handler, nothing may be popped from the x87 stack.
APART void returnsLongDouble(int What) {
  std::feclearexcept(FE_ALL_EXCEPT);
  try {
    std::printf("%Lg ", mayThrowLong(What));
  } catch (...) {
    std::printf("invalid=%d ", std::fetestexcept(FE_INVALID));
  }
}

APART void filters(int What) throw(int, Derived) { mayThrow(What); }
APART void promises(int What) noexcept { mayThrow(What); }

int main() {
  for (int What = 0; What != 6; ++What) {
    std::printf("%ld ", byType(What));
    std::printf("%ld ", underPressure(What));
    for (auto *Callee : {rethrows, throwsFromOddFrame, returnsLongDouble})
      std::printf("%ld ", catchAround(Callee, What));
    std::set_unexpected([] { throw Derived(77); });
    std::printf("%ld\n", catchAround(filters, What));
  }
  std::set_terminate([] {
    std::puts("terminate");
    std::exit(0);
  });
  catchAround(promises, 1);
  return 1;
}
