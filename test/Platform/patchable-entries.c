// Each function's no-ops are where its entry in the table says.

// RUN: %run %s | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
// CHECK: 2 entries: 0 -2, with 3 and 5 no-ops; 42
//
// A marker stays first.
// RUN: %clang -O2 -fcf-protection %s -o %t.bc && %run %t.bc | FileCheck %s --check-prefix=MARKED
// MARKED: 2 entries: 4 -2,

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
static const char Nop[] = {0x90};
#elif defined(__aarch64__)
static const char Nop[] = {0x1F, 0x20, 0x03, 0xD5};
#else
static const char Nop[] = {0x01, 0x00};
#endif

__attribute__((noinline, patchable_function_entry(3))) int first(int X) {
  return X + 1;
}
__attribute__((noinline, patchable_function_entry(5, 2))) int second(int X) {
  return X * 2;
}

extern const char *const __start___patchable_function_entries[],
    *const __stop___patchable_function_entries[];

static int countNops(const char *At) {
  int Count = 0;
  for (; memcmp(At, Nop, sizeof Nop) == 0; At += sizeof Nop)
    ++Count;
  return Count;
}

int main(void) {
  const char *const *Table = __start___patchable_function_entries;
  printf("%d entries: %d %d, with %d and %d no-ops; %d\n",
         (int)(__stop___patchable_function_entries - Table),
         (int)((Table[0] - (const char *)first) / (long)sizeof Nop),
         (int)((Table[1] - (const char *)second) / (long)sizeof Nop),
         countNops(Table[0]), countNops(Table[1]), second(first(20)));
}
