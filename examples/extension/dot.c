long dot(const long *A, const long *B, long Count) {
  long Sum = 0;
  for (long I = 0; I != Count; ++I)
    Sum += A[I] * B[I];
  return Sum;
}
