// A musttail call passes on structs that it has changed or swapped. On ARM the
// first starts in registers and ends on the stack.

// RUN: %run %s
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf

typedef struct {
  int Words[20];
} Big;

__attribute__((noinline)) int last(int N, Big A, Big B) {
  int Sum = N;
  for (int I = 0; I != 20; ++I)
    Sum += (A.Words[I] != I + 100) + (B.Words[I] != (I % 9 == 1 ? -I : I));
  return Sum;
}

__attribute__((noinline)) int swap(int N, Big A, Big B) {
  for (int I = 1; I < 20; I += N)
    A.Words[I] = -I;
  __attribute__((musttail)) return last(N - 9, B, A);
}

int (*volatile First)(int, Big, Big) = swap;

int main(void) {
  Big A, B;
  for (int I = 0; I != 20; ++I)
    A.Words[I] = I, B.Words[I] = I + 100;
  return First(9, A, B) + (A.Words[1] != 1) + (B.Words[0] != 100);
}
