#pragma once

inline bool isSmallPrime(long long Number) {
  if (Number < 2 || Number > 2047)
    return false;
  for (long long Factor = 2; Factor != Number; ++Factor)
    if (Number % Factor == 0)
      return false;
  return true;
}
