// With -Oz a division by a constant is an instruction, and is right at each
// width.
//
// RUN: run-on-board cortex-m4f %s --clang=-Oz | FileCheck %s
// RUN: run-riscv rv32imc ilp32 %s -Oz | FileCheck %s
// RUN: %clang --target=aarch64-linux-gnu -Oz %s -o %t.bc
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %llc %t.bc -o - | FileCheck %s --check-prefix=CODE
// RUN: %clang -Oz %s -o %t.bc && %run %t.bc | FileCheck %s
// CHECK: all agree
// CODE-LABEL: quotientU32:
// CODE-NOT: ret
// CODE: udiv

int puts(const char *);

#define WIDTH(NAME, TYPE, BY)                                                  \
  __attribute__((noinline)) TYPE quotient##NAME(TYPE X) { return X / BY; }     \
  __attribute__((noinline)) TYPE rest##NAME(TYPE X) { return X % BY; }         \
  static int differs##NAME(TYPE X) {                                           \
    volatile TYPE By = BY;                                                     \
    return quotient##NAME(X) != (TYPE)(X / By) ||                              \
           rest##NAME(X) != (TYPE)(X % By);                                    \
  }
WIDTH(S8, signed char, 5)
WIDTH(U8, unsigned char, 7)
WIDTH(S16, short, -5)
WIDTH(U16, unsigned short, 7)
WIDTH(S32, int, 1000)
WIDTH(U32, unsigned, 10)
WIDTH(S64, long long, 9)
WIDTH(U64, unsigned long long, 7)

int main(void) {
  unsigned long long X = 1;
  for (int Round = 0; Round != 2000; ++Round) {
    X = X * 6364136223846793005 + 1442695040888963407;
    int High = X >> 32;
    if (differsS8(High) || differsU8(High) || differsS16(High) ||
        differsU16(High) || differsS32(High) || differsU32(High) ||
        differsS64(X) || differsU64(X))
      return 1;
  }
  puts("all agree");
  return 0;
}
