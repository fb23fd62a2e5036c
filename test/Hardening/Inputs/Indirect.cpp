// Each way in which control arrives somewhere indirectly.

#include <csetjmp>
#include <cstdio>

#define APART __attribute__((noinline))

namespace {

volatile int One = 1;
int twice(int X) { return 2 * X; }
int (*volatile Pointer)(int) = twice;

APART int byCall(int X) { return Pointer(X) + 1; }
APART int byTailCall(int X) { return Pointer(X + 1); }

APART int byLabel(int X) {
  static void *const Labels[] = {&&Even, &&Odd, &&Done};
  int Sum = 0;
  goto *Labels[X & 1];
Even:
  Sum += Pointer(X);
  goto *Labels[X-- > 0 ? 1 : 2];
Odd:
  Sum += 3;
  goto *Labels[X-- > 0 ? 0 : 2];
Done:
  return Sum;
}

APART int byTable(int X) {
  switch (X) {
  case 0:
    return Pointer(5) + 1;
  case 1:
    return byCall(6) * 3;
  case 2:
    return byLabel(2) - 4;
  case 3:
    return byTailCall(8) ^ 5;
  case 4:
    return One << 4;
  case 5:
    return Pointer(1) - 2;
  case 6:
    return byCall(0) - 1;
  default:
    return 0;
  }
}

std::jmp_buf Saved;
APART void jumpBack() { std::longjmp(Saved, 1); }
APART int byLongJump() {
  if (setjmp(Saved) != 0)
    return 7;
  jumpBack();
  return 0;
}

APART void fail(int X) {
  if (X != 0)
    throw X;
}
APART int passOn(int X) {
  fail(X);
  return One + 1;
}
APART int byThrow(int X) {
  try {
    return passOn(X);
  } catch (int Thrown) {
    return Thrown + 8;
  }
}

} // namespace

extern "C" APART void *whereFrom() { return __builtin_return_address(0); }

extern "C" void takeEachWay() {
  int Sum = 0;
  for (int X = 0; X != 7 * One; ++X)
    Sum += byTable(X);
  std::printf("%d %d %d %d\n", Sum, byLabel(3 * One), byLongJump(),
              byThrow(One));
}

/// Overwrites the return address that it has saved.
extern "C" void returnTo(void (*Goal)()) {
  static_cast<void (*volatile *)()>(__builtin_frame_address(0))[1] = Goal;
}
