// Prints, for each function of intrinsics.py, a hash of what it makes of many inputs.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern const struct {
  const char *Name;
  void (*Run)(void *, void *);
} Cases[];

static uint64_t State;
static uint64_t next(void) {
  State = State * 6364136223846793005U + 1442695040888963407U;
  return State ^ State >> 29;
}

/// Random bits, small bytes for amounts and indices, the limits of lanes, and floats.
static uint64_t draw(void) {
  static const uint64_t Limits[] = {0, ~0UL, 1UL << 63, 0x8000000080000000, 0x8000800080008000, 0x7FFFFFFF7FFFFFFF};
  double Wide = (double)(int16_t)next() / 4;
  float Narrow[2] = {(float)Wide, (float)(int16_t)next() / 2};
  uint64_t Bits = next();
  switch (next() % 6) {
  case 0:
    return Bits & 0x3F1F0F071F0F3F0F;
  case 1:
    return Limits[Bits % 6];
  case 2:
    return memcpy(&Bits, &Wide, 8), Bits;
  case 3:
    return memcpy(&Bits, Narrow, 8), Bits;
  case 4:
    return Bits | 0xF8F0F8F8F0F8F0F0;
  default:
    return Bits;
  }
}

int main(void) {
  for (int I = 0; Cases[I].Name; ++I) {
    uint64_t Hash = State = 0;
    for (int Round = 0; Round != 64; ++Round) {
      _Alignas(16) uint64_t Memory[24] = {0};
      for (int Word = 0; Word != 16; ++Word)
        Memory[Word] = draw();
      Cases[I].Run(Memory, Memory + 16);
      for (int Word = 0; Word != 24; ++Word)
        Hash = (Hash ^ Hash >> 31 ^ Memory[Word]) * 1099511628211U;
    }
    printf("%s: %lx\n", Cases[I].Name, Hash);
  }
}
