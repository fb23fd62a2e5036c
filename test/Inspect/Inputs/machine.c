// A state machine with too many nodes for one picture, and too many values for
// the registers.

int next(int);

#define STATE(N)                                                               \
  case N:                                                                      \
    if (In[N] > A)                                                             \
      B = next(B ^ (N + 7000));                                                \
    A += C * N, C -= D, D ^= E, E += F, F ^= G, G -= A;                        \
    State = In[A & 63];                                                        \
    break;
#define EIGHT(N)                                                               \
  STATE(N##0) STATE(N##1) STATE(N##2) STATE(N##3)                              \
  STATE(N##4) STATE(N##5) STATE(N##6) STATE(N##7)

int run(const int *In, int State, int A, int B) {
  for (int C = 1, D = 2, E = 3, F = 4, G = 5;;)
    switch (State) {
      EIGHT(1) EIGHT(2) EIGHT(3) EIGHT(4) EIGHT(5) EIGHT(6) EIGHT(7) EIGHT(8)
    default:
      return A + B;
    }
}

int small(int X) { return X + 1; }
