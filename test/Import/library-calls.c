// Short comparisons and square roots are done in line, with the same results.
// RUN: %run %s | FileCheck %s
// RUN: %clang -O2 %s -o - | %llc | FileCheck %s --check-prefix=CODE
// RUN: %clang -O2 -fno-builtin %s -o - | %llc | FileCheck %s --check-prefix=PLAIN
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define DIFFER(N)                                                              \
  int differ##N(const char *A, const char *B) { return memcmp(A, B, N) != 0; }
// CODE-LABEL: differ3:
// CODE-NOT: bcmp
// CODE-LABEL: differ65:
// CODE: bcmp
DIFFER(3) DIFFER(7) DIFFER(9) DIFFER(16) DIFFER(31) DIFFER(32) DIFFER(65)

// CODE-LABEL: ownRoot:
// CODE-NOT: sqrtsd
// CODE: sqrt
__attribute__((no_builtin("sqrt"))) double ownRoot(double X) { return sqrt(X); }

// CODE-LABEL: root:
// CODE: sqrtsd
// PLAIN-NOT: sqrtsd
__attribute__((noinline)) double root(double X) { return sqrt(X); }
__attribute__((noinline)) float rootOfFloat(float X) { return sqrtf(X); }

// How many bytes the comparison notices a change in, and the last of them.
void probe(int (*volatile Differ)(const char *, const char *)) {
  char A[80] = {0}, B[80] = {0};
  int Count = 0, Last = -1;
  for (int I = 0; I != 80; ++I) {
    B[I] = -128;
    if (Differ(A + 1, B + 1)) {
      ++Count;
      Last = I;
    }
    B[I] = 0;
  }
  printf("%d/%d ", Count, Last);
}

int main(void) {
  // CHECK: 3/3 7/7 9/9 16/16 31/31 32/32 65/65
  int (*All[])(const char *, const char *) = {
      differ3, differ7, differ9, differ16, differ31, differ32, differ65};
  for (int I = 0; I != 7; ++I)
    probe(All[I]);

  // CHECK-NEXT: 1.5 1.5 0
  // CHECK-NEXT: -0 -0 0
  // CHECK-NEXT: nan {{.*}}nan 0
  // CHECK-NEXT: nan {{.*}}nan 1
  volatile double Squares[] = {2.25, -0.0, NAN, -1};
  for (int I = 0; I != 4; ++I) {
    errno = 0;
    double Root = root(Squares[I]), Single = rootOfFloat(Squares[I]);
    printf("\n%g %g %d", Root, Single, errno == EDOM);
  }
  return 0;
}
