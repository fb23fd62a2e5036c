// Selects in a loop, before a jump table and before a call.

#include <stdio.h>

__attribute__((noinline)) unsigned step(unsigned n, unsigned turn) {
  unsigned next = n & 1 ? 3 * n + 1 : n >> 1;
  switch (next % 6) {
  case 0: return next + turn / 1000;
  case 1: return next + turn / 2000;
  case 2: return next + turn / 3000;
  case 4: return next + turn / 4000;
  case 5: return next + turn / 5000;
  }
  return next;
}

int main(void) {
  unsigned turns = 0, most = 0;
  for (unsigned n = 27; n > 1; n = step(n, turns++))
    most = n > most ? n : most;
  printf("%u turns, twice the peak is %u\n", turns, most << 1);
}
