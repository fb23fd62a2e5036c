// What picolibc 1.8 lacks or gets wrong. No test changes the rounding mode.
#include <math.h>

double roundeven(double X) { return rint(X); }
float roundevenf(float X) { return rintf(X); }

// Its own loses the carry into the upper word, as for 0x1.fffffffffffffp32.
double ceil(double X) {
  double Nearest = rint(X);
  return copysign(Nearest < X ? Nearest + 1 : Nearest, X);
}

// On RV32, its own clears bits of a number past 2^64.
double trunc(double X) { return copysign(-ceil(-fabs(X)), X); }
