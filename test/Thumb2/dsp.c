// The intrinsics of the DSP extension give what gcc's do.

// RUN: run-on-board cortex-m4f %s --gcc='-O1 -DPEER %s' | FileCheck %s
// CHECK: {{^[1-9][0-9]+}} checks, 0 failed

#include <arm_acle.h>
#include <stdio.h>

// gcc has no names for the products of halves.
#if defined(PEER)
#define BOTTOM(X) ((int16_t)(X))
#define TOP(X) ((int32_t)(X) >> 16)
#define __smulbb(A, B) (BOTTOM(A) * BOTTOM(B))
#define __smulbt(A, B) (BOTTOM(A) * TOP(B))
#define __smultb(A, B) (TOP(A) * BOTTOM(B))
#define __smultt(A, B) (TOP(A) * TOP(B))
#define __smulwb(A, B) ((int64_t)(A) * BOTTOM(B) >> 16)
#define __smulwt(A, B) ((int64_t)(A) * TOP(B) >> 16)
#define compute expect
#endif

#define TWO(Name) *Out++ = (uint32_t)__##Name(A, B);
#define THREE(Name) *Out++ = (uint32_t)__##Name(A, B, C);
#define LONG(Name) *Out++ = __##Name(A, B, (int64_t)C * 0x12345);
#define LANES(Do, Prefix)                                                      \
  Do(Prefix##add8) Do(Prefix##add16) Do(Prefix##sub8) Do(Prefix##sub16)        \
      Do(Prefix##asx) Do(Prefix##sax)
#define SELECTING(Name) TWO(Name) TWO(sel)

int compute(int32_t A, int32_t B, int32_t C, uint64_t *Out) {
  uint64_t *First = Out;
  TWO(smulbb) TWO(smulbt) TWO(smultb) TWO(smultt) TWO(smulwb) TWO(smulwt)
  THREE(smlabb) THREE(smlabt) THREE(smlatb) THREE(smlatt) THREE(smlawb) THREE(smlawt)
  TWO(smuad) TWO(smuadx) TWO(smusd) TWO(smusdx)
  THREE(smlad) THREE(smladx) THREE(smlsd) THREE(smlsdx)
  LONG(smlald) LONG(smlaldx) LONG(smlsld) LONG(smlsldx)
  TWO(qadd) TWO(qsub) TWO(usad8) THREE(usada8) TWO(sxtab16) TWO(uxtab16)
  LANES(TWO, q) LANES(TWO, uq) LANES(TWO, sh) LANES(TWO, uh)
  LANES(SELECTING, s) LANES(SELECTING, u)
  *Out++ = (uint32_t)__sxtb16(A);
  *Out++ = (uint32_t)__uxtb16(A);
  *Out++ = (uint32_t)__ssat(A, 1);
  *Out++ = (uint32_t)__ssat(A, 32);
  *Out++ = (uint32_t)__usat(A, 0);
  *Out++ = (uint32_t)__usat(A, 13);
  *Out++ = (uint32_t)__ssat16(A, 9);
  *Out++ = (uint32_t)__usat16(A, 15);
  return Out - First;
}

#ifndef PEER
int expect(int32_t, int32_t, int32_t, uint64_t *);

int main(void) {
  static volatile int32_t Values[] = {0,          -1,         0x7FFF7FFF, 0x80008000,
                                      0x80000000, 0x7F80017F, 0x12345678, 0xFEDC00FF};
  int NumChecks = 0, NumFailed = 0;
  for (int I = 0; I != 8 * 8; ++I) {
    uint64_t Got[100], Wanted[100];
    int32_t A = Values[I / 8], B = Values[I % 8], C = Values[I * 3 % 7];
    int Count = compute(A, B, C, Got);
    expect(A, B, C, Wanted);
    for (int No = 0; No != Count; ++No, ++NumChecks)
      if (Got[No] != Wanted[No] && NumFailed++ < 10)
        printf("result %d differs for pair %d\n", No, I);
  }
  printf("%d checks, %d failed\n", NumChecks, NumFailed);
}
#endif
