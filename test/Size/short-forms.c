// With -Os, registers and branches are chosen for their 16-bit forms.
//
// RUN: run-on-board cortex-m4f %s --clang=-Os | FileCheck %s
// RUN: run-on-board cortex-m0 %s --clang=-Os | FileCheck %s
// RUN: run-riscv rv32imc ilp32 %s -Os | FileCheck %s
// RUN: %clang -Os %s -o %t.bc && %run %t.bc | FileCheck %s
// CHECK: 30 -1 -1 7 9 4 41 413
//
// RUN: clang --target=thumbv7m-none-eabi -ffreestanding -Os -emit-llvm -c %s -o - \
// RUN:   | %llc -filetype=obj | llvm-objdump -d - | FileCheck %s --check-prefix=CODE

#define APART __attribute__((noinline))
int printf(const char *, ...);
static volatile int Sink;
APART int opaque(int X) { return Sink = X; }

// Of thirty branches to one far exit, only a few are long.
// CODE-LABEL: <checks>:
// CODE-NOT: {{b(eq|ne|mi|lt|le).w}}
#define CHECK1(N)                                                              \
  if (opaque(Limit - (N)) < 0)                                                   \
    goto Failed;                                                               \
  Sink = Sink * 77 + (N);
#define CHECK5(N) CHECK1(N) CHECK1(N - 1) CHECK1(N - 2) CHECK1(N - 3) CHECK1(N - 4)
APART int checks(int Limit) {
  CHECK5(5) CHECK5(10) CHECK5(15) CHECK5(20) CHECK5(25) CHECK5(30)
  return Limit;
Failed:
  opaque(-7);
  return opaque(-1);
}

// The result is made once for all the early exits.
// CODE-LABEL: <exits>:
// CODE: #0x7
// CODE-NOT: #0x7
APART int exits(const volatile int *P) {
  int Result = 7;
  if (P[0] != 1 && P[1] != 2 && P[2] != 3)
    Result = P[3] + P[4];
  return opaque(Result) + Sink - Result;
}

// CODE-LABEL: <less>:
// CODE: subs r0, #0x1
APART int less(int X) { return X - 1; }

// The pointer is used most, so it gets a low register although it lives longest.
// CODE-LABEL: <crowded>:
// CODE-NOT: {{\[(r8|r9|r10|r11)}}
// CODE-LABEL: <main>:
APART int crowded(volatile int *P) {
  int Sum = 0;
  for (int Round = 0; Round != P[5]; ++Round) {
    int A = opaque(1), B = opaque(2), C = opaque(3), D = opaque(4);
    int E = opaque(5);
    opaque(A * B + C);
    Sum += opaque(A + B + C + D + E) * A * B * C * D / E;
  }
  P[0] += P[1];
  opaque(P[2] + P[3]);
  P[1] += P[0] + P[4];
  return Sum + 10 * (P[0] + P[1] + P[2] + P[3] + P[4] + P[5]) - 1;
}

int main(void) {
  volatile int Early[] = {0, 2, 0, 4, 5}, Late[] = {0, 0, 0, 4, 5};
  volatile int Six[] = {1, 2, 3, 4, 5, 2};
  printf("%d %d %d ", checks(30), checks(29), checks(3));
  printf("%d %d ", exits(Early), exits(Late));
  printf("%d %d %d\n", less(5), less(42), crowded(Six));
  return 0;
}
