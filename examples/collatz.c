// Finds the start below a million with the longest Collatz sequence.
#include <stdio.h>

__attribute__((noinline)) unsigned countSteps(unsigned long N) {
  unsigned Steps = 0;
  for (; N != 1; ++Steps)
    N = N % 2 ? 3 * N + 1 : N / 2;
  return Steps;
}

int main(void) {
  unsigned Best = 1, MostSteps = 0;
  for (unsigned Start = 1; Start != 1000000; ++Start) {
    unsigned Steps = countSteps(Start);
    if (Steps > MostSteps) {
      MostSteps = Steps;
      Best = Start;
    }
  }
  printf("%u takes %u steps to reach 1\n", Best, MostSteps);
  return 0;
}
