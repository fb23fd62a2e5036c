// Lets soft-float code call a hard-float libm: link with --wrap=NAME for each.

#define SOFT __attribute__((pcs("aapcs")))
#define FORWARD(Type, Name, Parameters, Arguments)                             \
  Type __real_##Name Parameters;                                               \
  SOFT Type __wrap_##Name Parameters { return __real_##Name Arguments; }
#define UNARY(Name)                                                            \
  FORWARD(double, Name, (double X), (X)) FORWARD(float, Name##f, (float X), (X))

UNARY(sqrt)
UNARY(floor)
UNARY(ceil)
UNARY(trunc)
UNARY(rint)
UNARY(nearbyint)
UNARY(round)
UNARY(roundeven)
FORWARD(double, fmod, (double X, double Y), (X, Y))
FORWARD(float, fmodf, (float X, float Y), (X, Y))
