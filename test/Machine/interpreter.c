// Each operation of a threaded interpreter ends in its own computed goto.
// RUN: %clang -O2 %s -o %t.bc
// RUN: %llc %t.bc -o - | FileCheck %s
// RUN: %run %s

// CHECK-LABEL: interpret:
// CHECK-COUNT-2: jmpq *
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

int main(void) { return interpret("\1\5\2\3\1\1\2") != -42; }
