// Carries out the custom instructions when they trap, and counts them.

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

long dot(const long *, const long *, long), bits(long), prime(long),
    composite(long);

static volatile int Count;

static void emulate(int Signal, siginfo_t *Info, void *Context) {
  // The program counter has the place of x0.
  unsigned long *X = ((ucontext_t *)Context)->uc_mcontext.__gregs;
  uint32_t Word;
  memcpy(&Word, (void *)X[0], 4);
  unsigned Rd = Word >> 7 & 31, Rs1 = Word >> 15 & 31, Rs2 = Word >> 20 & 31;
  if ((Word & 0xFE00707F) == 0x000B)
    X[Rd] += X[Rs1] * X[Rs2];
  else if ((Word & 0xFFF0707F) == 0x100B)
    X[Rd] = __builtin_popcountl(X[Rs1]);
  else if ((Word & 0x707F) == 0x200B)
    X[Rd] = X[Rs1] * (Word >> 20);
  else
    abort();
  X[0] += 4;
  ++Count;
}

static void report(const char *Name, long Result) {
  printf("%s: %ld, with %d\n", Name, Result, Count);
  Count = 0;
}

int main(void) {
  struct sigaction Action = {.sa_sigaction = emulate, .sa_flags = SA_SIGINFO};
  sigaction(SIGILL, &Action, NULL);
  report("dot", dot((long[]){2, -3, 5}, (long[]){8, 10000000000, 7}, 3));
  report("bits", bits(0xF00000000F));
  report("prime", prime(10));
  report("composite", composite(10));
}
