// Conditional arithmetic, saturation and atomic updates compute what the host does.

// DEFINE: %{thumb} = -mtriple=thumbv7a-linux-gnueabihf
// RUN: cc -O0 %s -o %t.host && %t.host > %t.wanted
// RUN: %clang --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=vfpv3-d16 -O2 %s -o %t.bc
// RUN: %run %t.bc %{thumb} | diff - %t.wanted
// RUN: %run %t.bc %{thumb} -O0 | diff - %t.wanted
// RUN: %llc %t.bc -o - | FileCheck %s

#include <stdint.h>
#include <stdio.h>

#define FUNCTION(name, T, value)                                               \
  __attribute__((noinline)) T name(T a, T b) { return value; }
#define UPDATE(name, T, operation, operand)                                    \
  __attribute__((noinline)) T name(T a, T b) {                                 \
    static T cell;                                                             \
    __atomic_store_n(&cell, a, __ATOMIC_RELEASE);                              \
    T old = operation(&cell, operand, __ATOMIC_SEQ_CST);                       \
    return old * 3U + __atomic_load_n(&cell, __ATOMIC_ACQUIRE);                \
  }

// CHECK-LABEL: counted:
// CHECK: addlo
FUNCTION(counted, uint32_t, a + (b < 77))
// CHECK-LABEL: distance:
// CHECK: rsblo
FUNCTION(distance, uint32_t, a < b ? b - a : a - b)
// CHECK-LABEL: clamped:
// CHECK: ssat r0, #16, r0
FUNCTION(clamped, int32_t, a < -32768 ? -32768 : a > 32767 ? 32767 : a)
// CHECK-LABEL: positive:
// CHECK: bic r0, r0, r0, asr #31
FUNCTION(positive, int32_t, a > 0 ? a : 0)
// CHECK-LABEL: least_pair:
// CHECK: itt ge
FUNCTION(least_pair, int64_t, a < b ? a : b)
// CHECK-LABEL: capped_pair:
// CHECK: itt hs
FUNCTION(capped_pair, uint64_t, a + b < a ? -1 : a + b)
// CHECK-LABEL: capped_byte:
// CHECK: uqadd8
FUNCTION(capped_byte, uint8_t, a + b > 255 ? 255 : a + b)

// CHECK-LABEL: add_byte:
// CHECK: ldrexb [[OLD:.*]], [
// CHECK-NEXT: add.w [[NEW:.*]], [[OLD]], #5
// CHECK-NEXT: strexb {{.*}}, [[NEW]], [
UPDATE(add_byte, uint8_t, __atomic_fetch_add, 5)
UPDATE(swap_half, uint16_t, __atomic_exchange_n, b)
UPDATE(flip_word, uint32_t, __atomic_fetch_xor, b)
UPDATE(nand_word, uint32_t, __atomic_fetch_nand, b)
// CHECK-LABEL: sub_pair:
// CHECK: sbc.w
// CHECK-NEXT: strexd
UPDATE(sub_pair, uint64_t, __atomic_fetch_sub, b)
UPDATE(nand_pair, uint64_t, __atomic_fetch_nand, b)

// CHECK-LABEL: swap_floats:
// CHECK: ldrd
__attribute__((noinline)) void swap_floats(float *to, const float *from) {
  float a = from[0], b = from[1];
  to[0] = b, to[1] = a;
}

int main(void) {
  static const int64_t values[] = {0,     1,          -1,         76,       200,
                                   40000, 0x7FFFFFFF, 0xFFFFFFFF, INT64_MIN};
  for (int i = 0; i != 81; ++i) {
    int64_t a = values[i / 9], b = values[i % 9];
#define SHOW(f) printf("%llx ", (unsigned long long)f(a, b))
    SHOW(counted), SHOW(distance), SHOW(clamped), SHOW(positive);
    SHOW(least_pair), SHOW(capped_pair), SHOW(capped_byte), SHOW(add_byte);
    SHOW(swap_half), SHOW(flip_word), SHOW(nand_word), SHOW(sub_pair);
    SHOW(nand_pair);
    float from[] = {a, b}, to[2];
    swap_floats(to, from);
    printf("%a %a\n", to[0], to[1]);
  }
}
