// Calls the functions of choices.ll.

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

// Declared wider than they are, to see and to set the upper halves.
int64_t word_sum(int64_t, int64_t), plain_less(uint64_t), rotate(int64_t);
int64_t add_edges(int64_t, int64_t, int64_t, int64_t), load_edges(int64_t *),
    misaligned(const char *), element(int64_t *, int);
void constants(int64_t *);

int main(void) {
  assert(word_sum(INT32_MAX, 1) == INT32_MIN);
  assert(plain_less(0x7700000004) == 1 && plain_less(0xffffffff00000005) == 0);
  assert(add_edges(1, 2, 3, 4) == (32 ^ 34 ^ 2051 ^ 4100));
  int64_t words[33] = {[31] = 9, [32] = 2};
  assert(load_edges(words) == 7 && element(words, 31) == 9);
  assert(misaligned(&"\0\x01\x02\x03\x84"[1]) == (int32_t)0x84030201);
  assert(rotate(0x12f45678) == (int32_t)0xf4567812);
  constants(words);
  assert(words[0] == 0xffffffffff && words[1] == INT32_MAX &&
         words[2] == 0x0123456789abcdef);
  puts("all right");
}
