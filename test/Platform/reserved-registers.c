// A variable in a reserved register keeps its value through code that needs all
// the others.

// RUN: %clang -O2 --target=aarch64-linux-gnu -ffixed-x20 -DNAME='"x20"' %s -o %t.bc
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %clang -O2 --target=riscv64-linux-gnu -ffixed-x19 -DNAME='"s3"' %s -o %t.bc
// RUN: %run %t.bc -mtriple=riscv64-linux-gnu | FileCheck %s
// RUN: %clang -O2 --target=thumbv7a-linux-gnueabihf -mthumb -mfpu=vfpv3-d16 -ffixed-r9 -DNAME='"r9"' \
// RUN:   %s -o %t.bc
// RUN: %run %t.bc -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// CHECK: 1001 496
//
// RUN: %clang -O2 --target=aarch64-linux-gnu -ffixed-x20 -ffixed-x1 -DNAME='"x20"' %s -o - \
// RUN:   | not dag-llc 2>&1 | grep -i "it needs x1, which is reserved"

int printf(const char *, ...);

#ifdef __arm__
// clang allows only the stack pointer in a variable here.
static long get(void) {
  long Value;
  __asm__ volatile("mov %0, " NAME : "=r"(Value));
  return Value;
}
static void set(long Value) { __asm__ volatile("mov " NAME ", %0" : : "r"(Value)); }
#else
register long Counter __asm__(NAME);
static long get(void) { return Counter; }
static void set(long Value) { Counter = Value; }
#endif

volatile long Numbers[32];

__attribute__((noinline)) void count(void) { set(get() + 1); }

__attribute__((noinline)) long crowd(void) {
  long Held[32], Sum = 0;
#pragma unroll
  for (int I = 0; I != 32; ++I)
    Held[I] = Numbers[I] + I;
  count();
#pragma unroll
  for (int I = 0; I != 32; ++I)
    Sum += Numbers[I] = Held[I];
  return Sum;
}

int main(void) {
  long Callers = get();
  set(1000);
  long Sum = crowd(), Count = get();
  set(Callers);
  printf("%ld %ld\n", Count, Sum);
}
