// The instructions that only Thumb-2 has are chosen, and compute what the host does.

// DEFINE: %{thumb} = -mtriple=thumbv7a-linux-gnueabihf
// RUN: cc -O0 %s -o %t.host && %t.host > %t.wanted
// RUN: %clang --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=vfpv3-d16 -O2 \
// RUN:   -fno-unroll-loops %s -o %t.bc
// RUN: %run %t.bc %{thumb} | diff - %t.wanted
// RUN: %run %t.bc %{thumb} -mattr=+hwdiv -disable-narrowing | diff - %t.wanted
// RUN: %llc %t.bc -o - | FileCheck %s

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define FUNCTION(name, value)                                                  \
  __attribute__((noinline)) uint32_t name(uint32_t a, uint32_t b) {            \
    return value;                                                              \
  }
#define WIDE(a, b) ((uint64_t)(a) << 32 | (b))
static uint32_t fold(uint64_t x) { return x ^ x >> 32; }

// CHECK-LABEL: repeated:
// CHECK: eor.w r0, r0, #2868947712
FUNCTION(repeated, a ^ 0xAB00AB00)
// CHECK-LABEL: too_wide:
// CHECK: movw r1, #257
FUNCTION(too_wide, a ^ 0x101)
// CHECK-LABEL: negated:
// CHECK: sub.w r0, r0, #65280
FUNCTION(negated, a - 0xFF00)
// CHECK-LABEL: inverted:
// CHECK: bic.w r0, r0, #1020
FUNCTION(inverted, a & ~0x3FCu)
// CHECK-LABEL: twelve_bits:
// CHECK: addw r0, r0, #4095
FUNCTION(twelve_bits, a + 4095)
// CHECK-LABEL: shifted:
// CHECK: rsb r0, r1, r0, asr #3
FUNCTION(shifted, ((int32_t)a >> 3) - b)
// CHECK-LABEL: times_seven:
// CHECK: rsb r0, r0, r0, lsl #3
FUNCTION(times_seven, a * 7)
// CHECK-LABEL: accumulate:
// CHECK: mla
FUNCTION(accumulate, a * b + (a | b))
// CHECK-LABEL: accumulate_long:
// CHECK: umlal
FUNCTION(accumulate_long, ((uint64_t)a * b + (WIDE(b, a) ^ 0x100000003)) >> 7)
// CHECK-LABEL: extract:
// CHECK: ubfx r0, r0, #5, #10
FUNCTION(extract, a >> 5 & 0x3FF)
// CHECK-LABEL: extract_signed:
// CHECK: sbfx r0, r0, #6, #20
FUNCTION(extract_signed, (int32_t)(a << 6) >> 12)
// CHECK-LABEL: clear:
// CHECK: bfc r0, #4, #20
FUNCTION(clear, a & 0xFF00000F)
// CHECK-LABEL: insert:
// CHECK: bfi r0, r1, #8, #12
FUNCTION(insert, (a & ~0xFFF00u) | (b << 8 & 0xFFF00))
// CHECK-LABEL: overlap:
// CHECK-NOT: bfi
FUNCTION(overlap, (a & ~0x7FF00u) | (b << 8 & 0xFFF00))
// CHECK-LABEL: extend_add:
// CHECK: uxtah
FUNCTION(extend_add, a + (uint16_t)b)
// CHECK-LABEL: reverse:
// CHECK: rev r0, r0
FUNCTION(reverse, __builtin_bswap32(a))
// CHECK-LABEL: trailing:
// CHECK: rbit
FUNCTION(trailing, a ? __builtin_ctz(a) : 32)
// CHECK-LABEL: quotient:
// CHECK: __aeabi_uidiv
FUNCTION(quotient, a / (b | 1))
// CHECK-LABEL: less_pair:
// CHECK: sbcs
FUNCTION(less_pair, (int64_t)WIDE(a, b) < (int64_t)WIDE(b, a))
FUNCTION(above_limit, WIDE(a, b) > 0xFFFFFFFFFFFFFFFEu ? a : b + 1)
FUNCTION(shift_pairs, fold(WIDE(a, ~a) << b % 64) + fold(WIDE(a, ~a) >> b % 64) +
                          fold((int64_t)WIDE(a, ~a) >> b % 64))

static uint32_t (*const functions[])(uint32_t, uint32_t) = {
    repeated, too_wide,    negated,        inverted,        twelve_bits,
    shifted,  times_seven, accumulate,     accumulate_long, extract,
    clear,    insert,      extract_signed, overlap,         extend_add,
    reverse,  trailing,    quotient,       less_pair,       above_limit,
    shift_pairs};

// CHECK-LABEL: walk:
// CHECK: ldrsh {{.*}}{{\], #2|\]!}}
__attribute__((noinline)) int32_t walk(const int16_t *from, const int16_t *to) {
  int32_t sum = 0;
  while (from != to)
    sum = sum * 3 + *from++;
  return sum;
}

// CHECK-LABEL: pair:
// CHECK: ldrd
__attribute__((noinline)) uint64_t pair(const uint64_t *at) { return at[20] + 1; }

// LDRD and VLDR would fault here.
// CHECK-LABEL: unaligned:
// CHECK-NOT: {{ldrd|vldr}}
// CHECK: .size
__attribute__((noinline)) double unaligned(const char *at) {
  double value;
  memcpy(&value, at + 1, sizeof(value));
  return value;
}

int main(void) {
  static const uint32_t values[] = {0,          1,          31,        32, 33, 63,
                                    0x7FFFFFFF, 0x80000000, 0x9ABCDEF5, -1};
  for (unsigned f = 0; f != sizeof(functions) / sizeof(*functions); ++f) {
    uint32_t hash = 0;
    for (unsigned i = 0; i != 100; ++i)
      hash = hash * 33 + functions[f](values[i / 10], values[i % 10]);
    printf("%u: %x\n", f, hash);
  }
  static int16_t halves[] = {-5, 300, -32768, 7};
  static uint64_t words[21] = {[20] = 0xFFFFFFFF};
  static _Alignas(8) char bytes[9] = {0, 1, 2, 3, 4, 5, 6, 0xF0, 0x3F};
  printf("%d %llx %a\n", walk(halves, halves + 4),
         (unsigned long long)pair(words), unaligned(bytes));
}
