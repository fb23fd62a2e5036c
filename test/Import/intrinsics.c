// Intrinsics that the importer builds from other nodes or from library calls.
// RUN: %clang -O2 -fno-math-errno %s -o %t.bc
// RUN: %run %t.bc | FileCheck %s
#include <float.h>
#include <math.h>
#include <stdio.h>

// Bits 0 to 9: sNaN, qNaN, -inf, -normal, -subnormal, -0, +0, and so on.
#define TEST(Mask) (__builtin_isfpclass(X, Mask) ? Mask : 0)
#define CLASSIFY(Name, Type)                                                   \
  __attribute__((noinline)) int Name(Type X) {                                 \
    int Class = TEST(1) | TEST(2) | TEST(4) | TEST(8) | TEST(16) | TEST(32) |  \
                TEST(64) | TEST(128) | TEST(256) | TEST(512);                  \
    return !TEST(0x1f8) == !(Class & 0x1f8) && !TEST(0x2b1) == !(Class & 0x2b1)\
               ? __builtin_ctz(Class)                                          \
               : -1;                                                           \
  }
CLASSIFY(classifyFloat, float)
CLASSIFY(classifyDouble, double)
CLASSIFY(classifyLong, long double)

#define SHOW_CLASSES(Classify, Signaling, Least)                               \
  printf("%d %d %d %d %d %d %d %d %d %d\n", Classify(Signaling), Classify(NAN),\
         Classify(-INFINITY), Classify(-Least), Classify(-Least / 2),          \
         Classify(-0.0), Classify(0.0), Classify(Least / 2), Classify(Least),  \
         Classify(INFINITY))

volatile double Half = 0.5, Twelve = 12.5;
volatile int Three = 3;

int main(void) {
  // CHECK-COUNT-3: 0 1 2 3 4 5 6 7 8 9
  SHOW_CLASSES(classifyFloat, __builtin_nansf(""), FLT_MIN);
  SHOW_CLASSES(classifyDouble, __builtin_nans(""), DBL_MIN);
  SHOW_CLASSES(classifyLong, __builtin_nansl(""), LDBL_MIN);

  // CHECK-NEXT: 0.479426 1.64872 3.53553 0.125 4 13 12
  printf("%g %g %g %g %g %ld %ld\n", sin(Half), expf(Half), pow(Twelve, Half),
         __builtin_powi(Half, Three), ldexp(Half, Three), lround(Twelve),
         lrint(Twelve));

  // CHECK-NEXT: 0.78125 4 0.5 12
  int Exponent;
  double Whole, Mantissa = frexp(Twelve, &Exponent), Part = modf(Twelve, &Whole);
  printf("%g %d %g %g\n", Mantissa, Exponent, Part, Whole);

  // CHECK-NEXT: -1 0 1
  int X = Three;
  printf("%d %d %d\n", (X > 4) - (X < 4), (X > 3) - (X < 3), (X > 2) - (X < 2));

  // Empty assembly gives each output the input that shares its place.
  // CHECK-NEXT: 3 12.5
  int Copy;
  double Kept = Twelve;
  __asm__("" : "=r"(Copy), "+x"(Kept) : "0"(X));
  printf("%d %g\n", Copy, Kept);
  return 0;
}
