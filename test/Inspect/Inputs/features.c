// A little of all that a module can hold besides plain code.
#include <stdarg.h>

typedef int Four __attribute__((vector_size(16)));
struct Big {
  long Words[5];
};
void use(void *, struct Big);

_Thread_local int PerThread = 3;
__attribute__((weak, visibility("hidden"), section(".own"))) int Placed = 1;
__attribute__((used, retain)) static const char *Kept = "text";
extern int Other __attribute__((alias("PerThreadCount")));
int PerThreadCount;

__attribute__((constructor(300))) static void start(void) { ++PerThread; }

void guarded(struct Big Argument) {
  char Buffer[10000];
  use(Buffer, Argument);
}

long double add(int Count, ...) {
  va_list List;
  va_start(List, Count);
  long double Sum = 0;
  while (Count--)
    Sum += va_arg(List, double);
  va_end(List);
  return Sum;
}

int jump(int Where, _Atomic int *Count) {
  static void *const Labels[] = {&&First, &&Second};
  goto *Labels[Where];
First:
  switch (++*Count) {
  case 1:
    return Placed;
  case 2:
    return PerThread;
  case 3:
    return Where / Other;
  case 4:
    return Where * Other;
  case 6:
    return 0;
  }
Second:
  return -1;
}

Four mix(Four A, Four B) {
  return __builtin_shufflevector(A * B, B, 0, 5, -1, 7) >> A;
}
