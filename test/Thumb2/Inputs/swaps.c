// With one core and no interrupts, these are atomic. A byte is signed, as in
// libgcc, so its caller may not count on zeros above it.
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"

int NumCalls;

#define SWAP(Size, Type)                                                       \
  Type __sync_val_compare_and_swap_##Size(Type *At, Type Expected, Type New) { \
    Type Old = *At;                                                            \
    if (Old == Expected)                                                       \
      *At = New;                                                               \
    ++NumCalls;                                                                \
    return Old;                                                                \
  }
SWAP(1, signed char)
SWAP(4, int)
