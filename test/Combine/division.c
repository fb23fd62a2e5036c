// Division by a constant agrees with the machine's division, at each width.
// RUN: %run %s | FileCheck %s
// CHECK: {{^}}0 wrong

#include <stdint.h>
#include <stdio.h>

static int wrong;

#define TRY_ONE(type, divisor)                                               \
  {                                                                            \
    type x = (type)value;                                                      \
    volatile type hidden = (type)(divisor);                                    \
    wrong += (type)(x / (type)(divisor)) != (type)(x / hidden);                \
    wrong += (type)(x % (type)(divisor)) != (type)(x % hidden);                \
  }
#define TRY_TYPE(type)                                                       \
  TRY_ONE(type, 2)                                                           \
  TRY_ONE(type, 3)                                                           \
  TRY_ONE(type, 7)                                                           \
  TRY_ONE(type, 14)                                                          \
  TRY_ONE(type, 64)                                                          \
  TRY_ONE(type, -7)                                                          \
  TRY_ONE(type, -128)                                                        \
  TRY_ONE(type, 1000000007)

__attribute__((noinline)) static void check(uint64_t value) {
  TRY_TYPE(int8_t)
  TRY_TYPE(uint8_t)
  TRY_TYPE(int16_t)
  TRY_TYPE(uint16_t)
  TRY_TYPE(int32_t)
  TRY_TYPE(uint32_t)
  TRY_TYPE(int64_t)
  TRY_TYPE(uint64_t)
}

int main(void) {
  for (int bit = 0; bit != 64; ++bit)
    for (int near = -20; near <= 20; ++near) {
      check((UINT64_C(1) << bit) + near);
      check(-(UINT64_C(1) << bit) + near);
    }
  printf("%d wrong\n", wrong);
}
