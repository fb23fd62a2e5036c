// The base pointer is no spare register, even where no convention saves it.
//
// RUN: %clang -O2 --target=aarch64-linux-gnu -fno-vectorize -fno-slp-vectorize -fno-unroll-loops %s -o %t.bc
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu

#define EACH(DO)                                                               \
  DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)    \
  DO(12) DO(13) DO(14)
#define READ(I) long Product##I = Products[I];
#define STEP(I) Product##I *= Factors[I];
#define WRITE(I) Products[I] = Product##I;

__attribute__((noinline)) void touch(void *Counter, void *Byte) {
  *(volatile long *)Counter += 1;
  *(volatile char *)Byte = 1;
}

__attribute__((preserve_none, noinline)) long
multiply(volatile long *Products, long *Factors, int Size, int Rounds) {
  _Alignas(64) long Aligned[8] = {5};
  char *Dynamic = __builtin_alloca(Size);
  touch(Aligned, Dynamic);
  EACH(READ)
  for (int I = 0; I < Rounds; ++I, Factors += 16) {
    EACH(STEP)
  }
  EACH(WRITE)
  touch(Aligned, Dynamic);
  return Aligned[0];
}

long Factors[64];

int main(void) {
  long Products[32];
  for (int I = 0; I != 64; ++I) {
    Factors[I] = I + 1;
    Products[I / 2] = I;
  }
  return multiply(Products, Factors, 16, 3) != 7 ||
         Products[3] != 7 * 4 * 20 * 36;
}
