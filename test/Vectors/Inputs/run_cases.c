// Runs each function of a generated module on the same inputs, and prints a
// hash of what it wrote.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { Size = 8192, Rounds = 24 };

extern void (*const Cases[])(const uint8_t *In, uint8_t *Out);
extern const int NumCases;

static uint64_t next(void) {
  static uint64_t State = 88172645463325252U;
  State ^= State << 13;
  State ^= State >> 7;
  return State ^= State << 17;
}

// Most rounds are rich in equal lanes and in the ends of each range.
static void fill(uint8_t *In, int Round) {
  static const uint8_t Edges[] = {0, 0, 0xff, 0xff, 0x80, 0x7f, 1, 0x40};
  const int Run = 1 << Round / 3 % 4;
  for (int I = 0; I != Size; ++I) {
    if (Round % 3 == 0 || (Round % 3 == 1 && next() % 4 == 0))
      In[I] = next();
    else
      In[I] = I % Run != 0 && next() % 4 != 0 ? In[I - 1] : Edges[next() % 8];
  }
}

int main(void) {
  static _Alignas(64) uint8_t In[Rounds][Size], Out[Size];
  for (int Round = 0; Round != Rounds; ++Round)
    fill(In[Round], Round);
  for (int Case = 0; Case != NumCases; ++Case) {
    uint64_t Hash = 0, Word = 0;
    for (int Round = 0; Round != Rounds; ++Round) {
      memset(Out, 0xa5, Size);
      Cases[Case](In[Round], Out);
      for (int I = 0; I != Size; I += sizeof Word) {
        memcpy(&Word, Out + I, sizeof Word);
        Hash = (Hash ^ Word ^ Hash >> 29) * 0x100000001b3U;
      }
    }
    printf("%llx\n", (unsigned long long)Hash);
    fflush(stdout);
  }
}
