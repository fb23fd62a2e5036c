// Each shape of frame, run: its locals are aligned, and they and the arguments
// keep their values across calls.
// RUN: %run %s

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

static int Failures;

static NOINLINE void fill(volatile char *P, long Size, long Align) {
  Failures += (uintptr_t)P % Align != 0;
  // The ABI aligns the stack at every call.
  Failures += (uintptr_t)__builtin_frame_address(0) % 16 != 0;
  for (long I = 0; I != Size; ++I)
    P[I] = (char)(I + Size);
}

static NOINLINE void expectFilled(volatile char *P, long Size) {
  for (long I = 0; I != Size; ++I)
    Failures += P[I] != (char)(I + Size);
}

#define NINE long A, long B, long C, long D, long E, long F, long G, long H, long I
#define PASS_ON A, B, C, D, E, F, G, H, I

NOINLINE long weigh(NINE) {
  return A + 2 * B + 3 * C + 4 * D + 5 * E + 6 * F + 7 * G + 8 * H + 9 * I;
}

#define FRAME(Name, Size, Align, DynamicSize)                                  \
  NOINLINE long Name(NINE) {                                                   \
    _Alignas(Align) char Local[Size];                                          \
    char *Dynamic = DynamicSize ? __builtin_alloca(DynamicSize) : 0;           \
    fill(Local, Size, Align);                                                  \
    fill(Dynamic, DynamicSize, 16);                                            \
    long Sum = weigh(PASS_ON);                                                 \
    expectFilled(Local, Size);                                                 \
    expectFilled(Dynamic, DynamicSize);                                        \
    return Sum + A + I;                                                        \
  }
FRAME(small, 3, 1, 0)
FRAME(large, 100000, 16, 0)
FRAME(aligned, 40, 256, 0)
FRAME(dynamic, 24, 16, 5 * I)
FRAME(alignedAndDynamic, 40, 128, 5 * I)

#define LEAF(Name, Count)                                                      \
  NOINLINE long Name(NINE) {                                                   \
    volatile long Local[Count];                                                \
    for (int At = 0; At != Count; ++At)                                        \
      Local[At] = At + H;                                                      \
    return Local[A] + Local[Count - 1] + I;                                    \
  }
LEAF(inRedZone, 15)
LEAF(pastRedZone, 17)

// The frame is needed on some paths only.
NOINLINE long earlyExits(NINE) {
  if (A == 0)
    return I;
  if (B > 100)
    return B * C + H;
  long Sum = weigh(PASS_ON);
  return Sum + weigh(Sum, B, C, D, E, F, G, H, A) + I;
}

static jmp_buf Again;
static NOINLINE void jumpBack(void) { longjmp(Again, 1); }

// Before is dead on the path to the jump, but its slot must stay its own.
NOINLINE long returnsTwice(NINE) {
  long Before = weigh(PASS_ON), Others = A * B + C * D + E * F + G * H;
  if (setjmp(Again))
    return Before + Others + A + B + C + D + E + F + G + H + I;
  long X = weigh(I, H, G, F, E, D, C, B, A), Y = weigh(X, X, X, 1, 2, 3, 4, 5, 6);
  Failures += weigh(X, Y, X * Y, X - Y, A, B, C, D, E) + X + Y == 0;
  jumpBack();
  abort();
}

static long call(long (*volatile Function)(NINE), long First, long Second) {
  return Function(First, Second, 3, 4, 5, 6, 7, 8, 9);
}

int main(void) {
  Failures += call(small, 1, 2) != 295;
  Failures += call(large, 1, 2) != 295;
  Failures += call(aligned, 1, 2) != 295;
  Failures += call(dynamic, 1, 2) != 295;
  Failures += call(alignedAndDynamic, 1, 2) != 295;
  Failures += call(inRedZone, 1, 2) != 40;
  Failures += call(pastRedZone, 1, 2) != 42;
  Failures += call(earlyExits, 0, 2) != 9;
  Failures += call(earlyExits, 1, 200) != 608;
  Failures += call(earlyExits, 1, 2) != 791;
  Failures += call(returnsTwice, 1, 2) != 430;
  return Failures != 0;
}
