// Merged, narrowed and forwarded accesses give what the accesses one by one do.
// RUN: %run %s | FileCheck %s
// RUN: %clang -O2 -fno-slp-vectorize %s -o - | %llc -o - | FileCheck %s --check-prefix=ASM

#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))

// ASM-LABEL: put_big:
// ASM: bswapl
// ASM-NOT: movb
// ASM: ret
APART void put_big(uint8_t *p, uint32_t x) {
  p[0] = x >> 24;
  p[1] = x >> 16;
  p[2] = x >> 8;
  p[3] = x;
}

// ASM-LABEL: put_constants:
// ASM-NOT: movb
// ASM: movl $67305985,
APART void put_constants(uint8_t *p) {
  p[1] = 2;
  p[0] = 1;
  p[3] = 4;
  p[2] = 3;
}

// The store through q lies between two that would merge, and may hit the first.
APART void put_around(uint8_t *p, uint8_t *q) {
  p[0] = 1;
  *q = 9;
  p[1] = 2;
}

// So does the load.
APART int read_between(uint8_t *p, const uint8_t *q) {
  p[0] = 5;
  int seen = *q;
  p[1] = 6;
  p[0] = 7;
  return seen;
}

// ASM-LABEL: get_big:
// ASM-NOT: movzbl
// ASM: bswapl
APART uint32_t get_big(const uint8_t *p) {
  return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// The second byte is read after a store that may change the first.
APART uint32_t get_around(uint8_t *p, uint8_t *q) {
  uint32_t low = p[0];
  *q = 0x55;
  return low | p[1] << 8;
}

// ASM-LABEL: has_flag:
// ASM: testb $2, 2(%rdi)
APART int has_flag(const uint32_t *p) { return *p & 0x20000 ? puts("set") : 0; }

int main(void) {
  uint8_t b[4];
  put_big(b, 0xa1b2c3d4);
  // CHECK: a1 d4 a1b2c3d4
  printf("%x %x %x\n", b[0], b[3], get_big(b));
  put_constants(b);
  // CHECK-NEXT: 1020304
  printf("%x\n", get_big(b));
  put_around(b, b);
  // CHECK-NEXT: 9020304
  printf("%x\n", get_big(b));
  int seen = read_between(b, b);
  // CHECK-NEXT: 5 7060304
  printf("%d %x\n", seen, get_big(b));
  // CHECK-NEXT: 607
  printf("%x\n", get_around(b, b));
  // CHECK-NEXT: set
  // CHECK-NOT: set
  has_flag(&(uint32_t){0x20000});
  has_flag(&(uint32_t){~0x20000U});
}
