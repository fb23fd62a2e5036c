// On x86-64 this convention leaves the one-pass allocator a single register
// that it need not save.
// RUN: %clang -O0 -DCALLEE %s -o %t.bc && clang -O2 -c %s -o %t.o
// RUN: %run %t.bc -- %t.o

__attribute__((preserve_most)) void put(long *To, long A, long B, long C);

#ifdef CALLEE
void put(long *To, long A, long B, long C) { To[A] = (A + B) * (B + C) / C; }
#else
int main(int Count, char **Arguments) {
  long Results[4] = {0}, Sum = 0;
  for (long I = 0; I != 3 + Count; ++I) {
    put(Results, I, Sum, Count);
    Sum += Results[I] + I;
  }
  return Sum != 342;
}
#endif
