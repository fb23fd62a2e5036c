// Runs the functions of scalar_operations.py on edge cases and random values,
// and prints a hash for each. Given a function's name, it prints every case.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NumWords = 16, NumRounds = 400 };
typedef struct {
  uint64_t Words[NumWords];
} Value;

extern const struct Test {
  void (*Run)(const Value *, const Value *, const Value *, Value *);
  const char *Name;
  int Kind;
} Tests[];
extern const int NumTests;

static uint64_t State;
static uint64_t next(void) {
  State = State * 6364136223846793005U + 1442695040888963407U;
  return State ^ State >> 32;
}

static void setBit(Value *V, int Position, uint64_t Bit) {
  uint64_t *Word = &V->Words[Position / 64];
  *Word = (*Word & ~(1ULL << Position % 64)) | (Bit & 1) << Position % 64;
}

static void makeInteger(Value *V, int Bits) {
  for (int I = 0; I != NumWords; ++I)
    V->Words[I] = next();
  int Choices[] = {0, 3, Bits - 1, Bits, next() % Bits, next() % Bits};
  int Edge = Choices[next() % 6];
  uint64_t Below = next() % 3, Above = next(), AtEdge = next();
  for (int I = 0; I != Bits; ++I)
    if (I >= Edge || Below != 2)
      setBit(V, I, I < Edge ? Below : I == Edge ? AtEdge : Above);
}

/// Built from its fields, so that the driver needs no float type.
static void makeFloat(Value *V, int Bits) {
  int ExponentBits = Bits == 16 ? 5 : Bits == 32 ? 8 : Bits == 64 ? 11 : 15;
  int First = Bits - 1 - ExponentBits, Top = (1 << ExponentBits) - 1;
  int Fraction = Bits == 80 ? First - 1 : First;
  makeInteger(V, Fraction);
  int Near[] = {-1, 0, 1, 7, 15, 31, 32, 63, 64, 127, 128, next() % 200};
  int Choices[] = {0, Top, next() % Top, Top / 2 + Near[next() % 12]};
  int Exponent = Choices[next() % 2 ? 3 : next() % 3];
  if (Exponent > Top)
    Exponent = Top;
  // A signalling NaN may or may not be quieted.
  if (Exponent == Top)
    for (int I = 0, IsNaN = next() % 2; I != Fraction; ++I)
      setBit(V, I, IsNaN && I == Fraction - 1);
  for (int I = 0; I != ExponentBits; ++I)
    setBit(V, First + I, Exponent >> I);
  if (Bits == 80)
    setBit(V, Fraction, Exponent != 0);
}

static void print(const Value *V, int Bits) {
  for (int I = (Bits - 1) / 64; I >= 0; --I)
    printf("%016llx%c", (unsigned long long)V->Words[I], I ? '_' : ' ');
}

int main(int NumArgs, char **Args) {
  for (const struct Test *T = Tests; T != Tests + NumTests; ++T) {
    if (NumArgs > 1 && strcmp(Args[1], T->Name) != 0)
      continue;
    uint64_t Hash = State = T - Tests;
    for (int Round = 0; Round != NumRounds; ++Round) {
      Value In[3], Out = {{0}};
      for (int I = 0; I != 3; ++I)
        if (I != 0 && next() % 8 == 0)
          In[I] = In[I - 1];
        else
          (T->Kind < 0 ? makeFloat : makeInteger)(&In[I], abs(T->Kind));
      T->Run(&In[0], &In[1], &In[2], &Out);
      for (int I = 0; I != NumWords; ++I)
        Hash = (Hash ^ Hash >> 29 ^ Out.Words[I]) * 0x9E3779B97F4A7C15U;
      if (NumArgs == 1)
        continue;
      for (int I = 0; I != 3; ++I)
        print(&In[I], abs(T->Kind));
      print(&Out, abs(T->Kind) < 128 ? 128 : abs(T->Kind));
      putchar('\n');
    }
    printf("%s %016llx\n", T->Name, (unsigned long long)Hash);
    fflush(stdout);
  }
}
