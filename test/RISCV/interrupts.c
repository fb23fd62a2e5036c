// A handler leaves every register as it was. A user's program may not run `mret`, so
// a jump through tp stands in for it.

// RUN: %clang --target=riscv32 -march=rv32imc -O2 %s -o - | %llc -o - | FileCheck %s
// CHECK-LABEL: {{^}}leaf:
// CHECK-NOT: ra,
// CHECK: sret
// CHECK-LABEL: {{^}}handler:
// CHECK: mret

// RUN: bash -e %S/Inputs/interrupts.sh %s %t | FileCheck %s --check-prefix=OUT
// OUT-COUNT-5: 1 handled, 0 changed

int printf(const char *, ...);
void spoil(void);
int interruptAndCount(void);

volatile int NumHandled;
volatile float Scale = 1.5f;

__attribute__((interrupt("supervisor"))) void leaf(void) { ++NumHandled; }

__attribute__((interrupt)) void handler(void) {
  volatile char Far[5000];
  Far[4999] = 1;
  Scale *= Scale;
  NumHandled += Far[4999];
  spoil();
}

int main(void) {
  int NumChanged = interruptAndCount();
  printf("%d handled, %d changed\n", NumHandled, NumChanged);
}
