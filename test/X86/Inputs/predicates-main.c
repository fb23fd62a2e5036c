// Calls the functions of predicates.ll.

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

uint64_t xor_fits(uint64_t), xor_too_big(uint64_t), and_low_half(uint64_t),
    and_one_bit_more(uint64_t), widen_result(uint32_t, uint32_t, uint64_t *),
    count_mask_is_free(uint64_t, uint64_t),
    count_mask_is_needed(uint64_t, uint64_t);
// Declared wider than it is, to put rubbish above the argument.
uint64_t widen_argument(uint64_t);
int64_t load_byte(const void *), load_half(const void *);
uint32_t mask_byte(uint32_t), mask_almost_byte(uint32_t),
    test_byte(uint32_t, uint32_t, uint32_t), test_shared(uint32_t, uint32_t),
    load_is_folded(uint32_t *, uint32_t),
    load_before_store(uint32_t *, uint32_t, uint32_t *),
    and_not(uint32_t, uint32_t);
char scale_eight(const char *, uint64_t), scale_sixteen(const char *, uint64_t);
void update_in_place(uint32_t *, uint32_t),
    update_elsewhere(uint32_t *, uint32_t, uint32_t *);

int main(void) {
  assert(xor_fits(-1) == 0xffffffff80000000);
  assert(xor_too_big(0) == 0x80000001);
  assert(and_low_half(-1) == 0xfffffff0);
  assert(and_one_bit_more(-1) == 0x1fffffff0);
  assert(mask_byte(-1) == 255 && mask_almost_byte(-1) == 254);

  uint64_t wide;
  widen_result(-1, 2, &wide);
  assert(wide == 0xfffffffe);
  assert(widen_argument(-1) == 0xffffffff);
  assert(test_byte(0x100, 1, 2) == 1 && test_byte(0x80, 1, 2) == 2);
  assert(test_shared(0x100, 7) == 7 && test_shared(0x180, 7) == 0x80);
  assert(load_byte("\x80\x7f") == -128 && load_half("\x80\x7f") == 0x7f80);

  const char *digits = "0123456789abcdefgh";
  assert(scale_eight(digits, 1) == 'g' && scale_sixteen(digits, 1) == 'g');
  assert(count_mask_is_free(1, 97) == UINT64_C(1) << 33);
  assert(count_mask_is_needed(1, 97) == 2);

  uint32_t a = 10, b = 0;
  update_in_place(&a, 3);
  update_elsewhere(&a, 2, &b);
  assert(a == 7 && b == 5);
  assert(load_is_folded(&a, 3) == 21);
  assert(load_before_store(&a, 3, &a) == 21 && a == 0);
  assert(and_not(0x0f, 0x3c) == 0x30);
  puts("all right");
}
