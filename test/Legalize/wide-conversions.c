// Conversions between floats and integers too wide for libgcc. A power of two
// only changes a float's exponent, so those of __int128 say what is right.
// RUN: %run %s | FileCheck %s
// CHECK: 0 wrong

#include <stdio.h>

typedef _BitInt(1000) Signed;
typedef unsigned _BitInt(1000) Unsigned;
static int Wrong;

#define CHECK_TYPE(Name, Float)                                                \
  static __attribute__((noinline)) void Name(__int128 Seed, int Shift) {       \
    volatile Signed Wide = (Signed)Seed * ((Signed)1 << Shift);                \
    volatile Unsigned Magnitude = Wide < 0 ? -Wide : Wide;                     \
    volatile Float Expected = (Float)Seed;                                     \
    for (int I = 0; I != Shift; ++I)                                           \
      Expected *= 2;                                                           \
    Wrong += (Float)Wide != Expected;                                          \
    Wrong += (Float)Magnitude != (Seed < 0 ? -Expected : Expected);            \
    if (Expected - Expected != 0)                                              \
      return;                                                                  \
    Signed Back = (Signed)(__int128)(Float)Seed * ((Signed)1 << Shift);        \
    Wrong += (Signed)Expected != Back;                                         \
    Wrong += Seed > 0 && (Unsigned)Expected != (Unsigned)Back;                 \
    Wrong += Shift == 0 && (Signed)(Expected / 8) != Back / 8;                 \
  }
CHECK_TYPE(half, _Float16)
CHECK_TYPE(single, float)
CHECK_TYPE(twice, double)
CHECK_TYPE(extended, long double)
CHECK_TYPE(quad, __float128)

int main(void) {
  // Each precision meets a tie, and a tie that only the lowest bit breaks.
  static const int Precisions[] = {1, 11, 24, 53, 64, 113};
  for (int Shift = 0; Shift < 870; Shift += 1 + Shift / 3)
    for (int I = 0; I != 6; ++I)
      for (int Low = 0; Low != 8; ++Low) {
        __int128 Seed = ((__int128)1 << Precisions[I]) + 1;
        Seed = (Seed << (Low & 4 ? 125 - Precisions[I] : 2)) + (Low & 1);
        Seed = Low & 2 ? -Seed : Seed;
        half(Seed, Shift), single(Seed, Shift), twice(Seed, Shift);
        extended(Seed, Shift), quad(Seed, Shift);
      }
  printf("%d wrong\n", Wrong);
}
