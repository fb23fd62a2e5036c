// Under FENV_ACCESS each operation rounds as the mode of its moment says, and
// raises its exceptions there and no others. The peer is clang for x86-64.

// DEFINE: %{cc} = clang -O2 -fPIE -fno-math-errno -ffp-model=strict -Wno-overriding-option %s
// DEFINE: %{target} =
// DEFINE: %{mode} =
// DEFINE: %{check} = %{cc} --target=%{target} %{mode} -emit-llvm -c -o %t.bc && \
// DEFINE:   %run %t.bc -mtriple=%{target} | diff %t.expected -
// RUN: %{cc} -lm -o %t.peer && %t.peer > %t.expected
// RUN: FileCheck %s < %t.expected
// REDEFINE: %{target} = aarch64-linux-gnu
// RUN: %{check}
// REDEFINE: %{target} = riscv64-linux-gnu
// RUN: %{check}
// REDEFINE: %{target} = thumbv7a-linux-gnueabihf
// REDEFINE: %{mode} = -mthumb -Xclang -fexperimental-strict-floating-point -frounding-math -ffp-exception-behavior=strict
// RUN: %{check}
// RUN: %{cc} -DEVERY_TYPE -lm -o %t.peer && %t.peer > %t.expected
// RUN: %{cc} -DEVERY_TYPE -emit-llvm -c -o %t.bc && %run %t.bc | diff %t.expected -

// CHECK:      modes: 0 1 2 3
// CHECK-NEXT: not folded or shared: 0x1.5555555555556p-2 0x1.5555555555555p-2
// CHECK-NEXT: not dropped: 1
// CHECK-NEXT: not sunk: 1 0
// CHECK-NEXT: not hoisted: 0 0 1
// CHECK-NEXT: no padding: 0
// CHECK-NEXT: classes are quiet: 1 0

#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define COUNT(List) (int)(sizeof List / sizeof *List)
static const int Modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
static volatile double Zero = 0, One = 1;

// __builtin_set_flt_rounds, which clang does not offer on every target.
void setRounding(int) __asm__("llvm.set.rounding");

static int takeFlags(void) {
  int Raised = fetestexcept(FE_ALL_EXCEPT);
  feclearexcept(FE_ALL_EXCEPT);
  return !!(Raised & FE_INVALID) | !!(Raised & FE_DIVBYZERO) << 1 |
         !!(Raised & FE_OVERFLOW) << 2 | !!(Raised & FE_INEXACT) << 3;
}

APART static void checkOrder(void) {
  printf("modes:");
  for (int I = 0; I != 4; ++I) {
    setRounding(I);
    printf(" %d", fegetround() == Modes[I] ? __builtin_flt_rounds() : -1);
  }
  setRounding(2);
  double Up = 1.0 / 3.0;
  setRounding(3);
  double Down = 1.0 / 3.0;
  fesetround(FE_TONEAREST);
  printf("\nnot folded or shared: %a %a\n", Up, Down);

  takeFlags();
  (void)(One / Zero);
  printf("not dropped: %d\n", takeFlags() >> 1);

  double Invalid = Zero / Zero, Limit = One;
  takeFlags();
  int IsLess = Invalid < Limit, Before = takeFlags();
  if (IsLess)
    puts("less");
  printf("not sunk: %d %d\n", Before, takeFlags());

  printf("not hoisted:");
  double Divisor = Zero;
  for (volatile int I = 0; I != 3; ++I) {
    if (I == 2)
      Up += 1 / Divisor;
    printf(" %d", takeFlags() >> 1);
  }

  typedef float Pair __attribute__((vector_size(8)));
  volatile Pair Twos = {2, 2};
  Twos = Twos / Twos;
  printf("\nno padding: %d\n", takeFlags());
  volatile float Signalling = __builtin_nansf("");
  int IsNaN = isnan(Signalling);
  printf("classes are quiet: %d %d\n", IsNaN != 0, takeFlags());
}

static uint64_t Hash;
APART static void mix(const void *Value, int Size, int Flags) {
  // After "invalid" a result is some NaN, or an integer that is not specified.
  for (int I = 0; I != Size && !(Flags & 1); ++I)
    Hash = Hash * 131 + ((const unsigned char *)Value)[I];
  Hash = Hash * 131 + Flags;
}

static const volatile int64_t Integers[] = {
    0, 1, -1, 16777217, -16777219, INT32_MAX, INT64_MAX, INT64_MIN + 1,
    (1LL << 53) + 1, (1LL << 60) + (1LL << 36) + 1, -(1LL << 60) - (1LL << 36) - 1};
#define NUMBERS(Signalling)                                                    \
  {0, -0.0, 1, -2.5, 0.1, 3, 0x1p31, 0x1.8p63, 3e38, INFINITY, NAN, Signalling}
static const volatile float Floats[] = NUMBERS(__builtin_nansf(""));
static const volatile double Doubles[] = NUMBERS(__builtin_nans(""));

// A quiet NaN has no fixed bits either.
#define TRY(List, Count, Expression, KeptFlags)                                \
  for (int Mode = 0; Mode != 4; ++Mode)                                        \
    for (int I = 0; I != Count; ++I) {                                         \
      __auto_type A = List[I % COUNT(List)];                                   \
      __auto_type B = List[I / COUNT(List)];                                   \
      fesetround(Modes[Mode]);                                                 \
      takeFlags();                                                             \
      __auto_type Result = Expression;                                         \
      int Flags = takeFlags() & KeptFlags;                                     \
      mix(&Result, Result != Result ? 0 : sizeof Result == 16 ? 10 : sizeof Result, Flags); \
    }                                                                          \
  printf(#List ", " #Expression ": %llx\n", (unsigned long long)Hash), Hash = 0;
#define UNARY(List, Expression) TRY(List, COUNT(List), Expression, 15)
#define BINARY(List, Expression) TRY(List, COUNT(List) * COUNT(List), Expression, 15)
// On a 32-bit processor the flags of these are libgcc's.
#define IF_FITS(List, Least, Most, Type)                                       \
  TRY(List, COUNT(List), isgreaterequal(A, Least) && isless(A, Most) ? (Type)A : 0, \
      (sizeof(Type) == 8 ? WideFlags : 15))
#ifdef EVERY_TYPE
enum { WideFlags = 15 };
static const volatile long double Longs[] = NUMBERS(__builtin_nansl(""));
static const volatile _Float16 Halves[] = NUMBERS(__builtin_nansf16(""));
#else
enum { WideFlags = 1 };
#endif

#define EVERYTHING(List, Type)                                                 \
  APART static void check##List(void) {                                        \
    BINARY(List, (Type)(A + B)) BINARY(List, (Type)(A - B))                    \
    BINARY(List, (Type)(A * B)) BINARY(List, (Type)(A / B))                    \
    BINARY(List, A < B) BINARY(List, A >= B) BINARY(List, A == B)              \
    BINARY(List, isless(A, B)) BINARY(List, islessgreater(A, B))               \
    BINARY(List, !isunordered(A, B))                                           \
    UNARY(List, (float)A) UNARY(List, (double)A) UNARY(List, (int32_t)A)       \
    IF_FITS(List, 0, 0x1p32, uint32_t) IF_FITS(List, 0, 0x1p64, uint64_t)      \
    IF_FITS(List, -0x1p63, 0x1p63, int64_t)                                    \
    UNARY(Integers, (Type)A) UNARY(Integers, (Type)(uint64_t)A)                \
    UNARY(Integers, (Type)(int32_t)A) UNARY(Integers, (Type)(uint32_t)A)       \
  }
EVERYTHING(Floats, float)
EVERYTHING(Doubles, double)
#ifdef EVERY_TYPE
EVERYTHING(Longs, long double)
EVERYTHING(Halves, _Float16)
#endif

int main(void) {
  checkOrder();
  checkFloats();
  checkDoubles();
  UNARY(Doubles, sqrt(A)) UNARY(Doubles, rint(A)) UNARY(Doubles, nearbyint(A))
  UNARY(Floats, floorf(A)) BINARY(Doubles, fma(A, B, 0.1))
  BINARY(Doubles, A == 0 ? 0 : fmin(A, B))
  TRY(Doubles, 6, (int)lrint(A), 15)
#ifdef EVERY_TYPE
  checkLongs();
  checkHalves();
#endif
}
