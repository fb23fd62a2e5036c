// Each operation of a threaded interpreter ends in its own computed goto.
// RUN: %clang -O2 %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %run %s

// CHECK-LABEL: interpret:
// CHECK-COUNT-4: jmpq *
__attribute__((noinline)) long interpret(const volatile char *Code) {
  static void *Operations[] = {&&Halt, &&Add, &&Triple, &&Negate};
  long Value = 0;
#define NEXT goto *Operations[(int)*Code++]
  NEXT;
Add:
  Value += *Code++;
  NEXT;
Triple:
  Value *= 3;
  NEXT;
Negate:
  Value = -Value;
  NEXT;
Halt:
  return Value;
}

// Each handler looks rare, and all end alike, but none jumps to a shared end.
// CHECK-LABEL: manyHandlers:
// CHECK: .p2align 6,,7
// CHECK-NOT: jmp .
// CHECK-COUNT-13: jmpq *
// CHECK-NOT: jmp .
// CHECK-LABEL: main:
#define EACH(DO) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12)
#define ADDRESS(N) &&Handler##N,
#define HANDLER(N) Handler##N : Counts[N] += N; Counts[0] = 0; NEXT;
__attribute__((noinline)) void manyHandlers(const volatile char *Code,
                                            volatile long *Counts) {
  static void *Operations[] = {&&Halt, EACH(ADDRESS)};
  NEXT;
  EACH(HANDLER)
Halt:;
}

int main(void) {
  long Counts[13] = {0};
  manyHandlers("\14\3\14\1", Counts);
  return interpret("\1\5\2\3\1\1\2") != -42 || Counts[12] + Counts[3] + Counts[1] != 28;
}
