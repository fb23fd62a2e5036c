// With CALLEES, functions that check their arguments; otherwise, their callers.

#include <complex.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef long long Long;
typedef struct { char c[3]; } Three;
typedef struct { short s[3]; } Six;
typedef struct { char c; double d; } Aligned;
typedef struct { char c[83]; } Big;
typedef struct __attribute__((packed)) { char c; int i; Long l; unsigned a : 3, b : 11; } Packed;

#ifdef CALLEES
#define CASE(name, parameters, arguments, holds) int name parameters { return holds; }
#else
#define CASE(name, parameters, arguments, holds) \
  { int name parameters; printf(#name " %s\n", name arguments ? "agrees" : "DIFFERS"); }
#endif

extern Packed packed;
Long next(Long);
Six reversed(double, Six);
double complex turned(double complex);
_Complex long long conjugate(_Complex long long);
int listed(float, const char *, ...);

#ifdef CALLEES
Packed packed = {1, 0x02030405, 0x060708090A0B0C0D, 5, 1234};
Long next(Long x) { return x + 1; }
Six reversed(double by, Six s) { return (Six){s.s[2] * by, s.s[1] * by, s.s[0] * by}; }
double complex turned(double complex z) { return __builtin_complex(-cimag(z), creal(z)); }
_Complex long long conjugate(_Complex long long z) { return ~z; }
int listed(float first, const char *text, ...) {
  va_list rest;
  va_start(rest, text);
  int holds = first == 1.5f && va_arg(rest, double) == 2.25 && va_arg(rest, int) == 3 &&
              va_arg(rest, Long) == 0x400000005 && va_arg(rest, Three).c[2] == 8;
  va_end(rest);
  return holds;
}
#else
static void report(const char *name, int holds) { printf("%s %s\n", name, holds ? "agrees" : "DIFFERS"); }
int main(void) {
#endif

CASE(floats, (float a, float b, float c, float d, float e), (1, 2, 3, 4, 5),
     a == 1 && b == 2 && c == 3 && d == 4 && e == 5)
CASE(doubles, (double a, double b, double c), (.1, .2, .3), a == .1 && b == .2 && c == .3)
CASE(mixed, (float a, double b, int c), (1, .2, 3), a == 1 && b == .2 && c == 3)
CASE(afterFloat, (double a, int b, float c, int d), (.1, 2, 3, 4), a == .1 && b == 2 && c == 3 && d == 4)
CASE(afterInt, (int a, double b, double c), (1, .2, .3), a == 1 && b == .2 && c == .3)
CASE(skipping, (int a, int b, int c, double d, int e), (1, 2, 3, .4, 5), c == 3 && d == .4 && e == 5)
CASE(longs, (int a, Long b, int c, Long d), (1, 0x200000003, 4, 0x500000006),
     a == 1 && b == 0x200000003 && c == 4 && d == 0x500000006)
CASE(narrow, (Long a, Long b, signed char c, unsigned short d, _Bool e), (1, 2, -3, 65000, 1),
     c == -3 && d == 65000 && e)
CASE(tails, (Three a, Six b, Six c, Three d), ((Three){1, 2, 3}, (Six){4, 5, 6}, (Six){7, 8, 9}, (Three){10, 11, 12}),
     a.c[0] == 1 && a.c[2] == 3 && b.s[2] == 6 && c.s[0] == 7 && c.s[2] == 9 && d.c[2] == 12)
CASE(aligned, (int a, Aligned b, int c), (1, (Aligned){2, .3}, 4), a == 1 && b.c == 2 && b.d == .3 && c == 4)
CASE(big, (int a, Big b, int c), (1, (Big){"from the registers to the stack"}, 2),
     a == 1 && !strcmp(b.c, "from the registers to the stack") && c == 2)

#ifndef CALLEES
  report("data", packed.i == 0x02030405 && packed.l == 0x060708090A0B0C0D && packed.a == 5 && packed.b == 1234);
  Long (*volatile indirect)(Long) = next;
  report("results", indirect(0x1FFFFFFFF) == 0x200000000 && reversed(2, (Six){1, 2, 3}).s[0] == 6 &&
                        turned(1 + 2 * I) == -2 + I && conjugate(3 + 4i) == 3 - 4i);
  report("variadic", listed(1.5f, "", 2.25, 3, 0x400000005, (Three){6, 7, 8}));
}
#endif
