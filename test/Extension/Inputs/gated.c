long bits(long X) { return __builtin_popcountl(X); }
long prime(long X) { return X * 101; }
long composite(long X) {
#ifdef WITH_ASSEMBLY
  __asm__("mv %0, %0" : "+r"(X));
#endif
  return X * 111;
}
