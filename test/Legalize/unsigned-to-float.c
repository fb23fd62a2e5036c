// A value with its top bit set is halved before a signed conversion. Its lowest
// bit still decides the rounding when the rest lies midway between two floats.
// RUN: %run %s | FileCheck %s
// CHECK:      0x1p+63 0x1p+63
// CHECK-NEXT: 0x1.000002p+63 0x1.0000000000001p+63
#include <stdio.h>
volatile unsigned long long Midway[] = {0x8000008000000000, 0x8000000000000400};
int main(void) {
  for (int Low = 0; Low != 2; ++Low)
    printf("%a %a\n", (float)(Midway[0] + Low), (double)(Midway[1] + Low));
}
