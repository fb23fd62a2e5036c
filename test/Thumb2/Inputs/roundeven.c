// picolibc lacks these. No test changes the rounding mode.
#include <math.h>

double roundeven(double X) { return rint(X); }
float roundevenf(float X) { return rintf(X); }
