// What functions repeat becomes a function of its own, and the program does the
// same as before.
//
// RUN: run-on-board cortex-m4f %s --clang=-Oz | FileCheck %s
// RUN: run-on-board cortex-m0 %s --clang=-Oz | FileCheck %s
// RUN: run-on-board cortex-m33 %s --clang='-Oz -g' --llc=-function-sections \
// RUN:   --gcc=-Wl,--gc-sections | FileCheck %s
// RUN: run-riscv rv32imc ilp32 %s -Oz | FileCheck %s
// RUN: run-riscv rv64imafd lp64d %s -Oz -mno-relax | FileCheck %s
// CHECK: all agree
//
// DEFINE: %{ir} = clang --target=thumbv7em-none-eabi -ffreestanding -emit-llvm -c %s
// RUN: %{ir} -Oz -o %t.bc
// RUN: %llc -relocation-model=static %t.bc -o - | FileCheck %s --check-prefix=CODE
// CODE-LABEL: plain1:
// CODE: bl outlined.
// CODE-LABEL: tail1:
// CODE: b.w outlined.
// CODE-LABEL: trapping1:
// CODE-NOT: bl outlined.
// CODE-LABEL: inRAM:
// CODE-NOT: outlined.
// CODE-LABEL: main:
// CODE: {{^}}outlined.{{[0-9]+}}:
// CODE: b.w note
//
// Neither threads, nor debug info, nor the way through an assembler changes it.
// DEFINE: %{text} = llvm-objcopy -O binary --only-section=.text
// RUN: %llc -filetype=obj %t.bc -o %t.o && %{text} %t.o %t.text
// RUN: %llc -filetype=obj -j3 %t.bc -o - | cmp - %t.o
// RUN: %{ir} -Oz -g -o - | %llc -filetype=obj -o %t.g.o
// RUN: llvm-dwarfdump --verify --quiet %t.g.o
// RUN: %{text} %t.g.o - | cmp - %t.text
//
// A call costs time, and -Os does not ask for that. A far one would save nothing.
// RUN: %{ir} -Os -o - | %llc | not grep 'outlined\.'
// RUN: %{ir} -Oz -mlong-calls -o - | %llc | not grep 'outlined\.'

#define APART __attribute__((noinline))
int puts(const char *);

struct State {
  unsigned A, B, C, D;
};
static unsigned Notes;

APART unsigned note(unsigned X, unsigned Y) {
  return Notes = Notes * 31 + X - Y;
}

#define STIR(S)                                                                \
  (S)->A += (S)->B * 37 ^ (S)->C >> 3;                                         \
  (S)->D = ((S)->D << 5) + ((S)->A > (S)->C ? (S)->A : 7 - (S)->B);            \
  (S)->B ^= (S)->D + 1000

// The sequence lies between calls, ends in one, ends in the return, or is in a
// function that must keep its return address in a register.
#define FAMILY(N, SUFFIX, ATTRIBUTES)                                          \
  ATTRIBUTES unsigned plain##SUFFIX(struct State *S) {                         \
    note(N, 0);                                                                \
    STIR(S);                                                                   \
    return note(N + 1, N) + N;                                                 \
  }                                                                            \
  ATTRIBUTES unsigned call##SUFFIX(struct State *S) {                          \
    note(N, 1);                                                                \
    return note(S->A * S->B + 77 * S->C, S->D >> 9 ^ S->A) * (N + 2);          \
  }                                                                            \
  ATTRIBUTES unsigned tail##SUFFIX(struct State *S) {                          \
    unsigned X = note(N, 2);                                                   \
    S->C += X * X ^ S->D >> 7;                                                 \
    return S->A - S->C * S->B;                                                 \
  }                                                                            \
  ATTRIBUTES unsigned leaf##SUFFIX(struct State *S) {                          \
    STIR(S);                                                                   \
    return S->C % (N + 100);                                                   \
  }
FAMILY(1, 1, APART)
FAMILY(2, 2, APART)
FAMILY(3, 3, APART)
#define PLAINLY __attribute__((noinline, optnone))
FAMILY(1, Right1, PLAINLY)
FAMILY(2, Right2, PLAINLY)
FAMILY(3, Right3, PLAINLY)

// A handler must still find out who called these.
#define TRAPPING(N)                                                            \
  void trapping##N(volatile struct State *S) {                                 \
    S->A = N;                                                                  \
    S->A += S->B * S->C ^ S->D >> 3;                                           \
    S->B -= S->A * S->D;                                                       \
    __builtin_trap();                                                          \
  }
TRAPPING(1)
TRAPPING(2)
TRAPPING(3)

APART __attribute__((section(".text.ram"))) unsigned inRAM(struct State *S) {
  note(1, 0);
  STIR(S);
  return note(2, 1) + 1;
}

typedef unsigned Subject(struct State *);
#define PAIRS(NAME)                                                            \
  {NAME##1, NAME##Right1}, {NAME##2, NAME##Right2}, {NAME##3, NAME##Right3}
static Subject *const Pairs[][2] = {PAIRS(plain), PAIRS(call), PAIRS(tail),
                                    PAIRS(leaf), {inRAM, plainRight1}};

int main(void) {
  for (unsigned Seed = 1; Seed != 20; ++Seed)
    for (unsigned I = 0; I != sizeof Pairs / sizeof *Pairs; ++I) {
      unsigned Sums[2];
      for (int Side = 0; Side != 2; ++Side) {
        struct State S = {Seed * 2654435761U, Seed, ~Seed << Seed, 9};
        Notes = Seed;
        Sums[Side] = Pairs[I][Side](&S);
        Sums[Side] += S.A + 3 * S.B + 5 * S.C + 7 * S.D + 11 * Notes;
      }
      if (Sums[0] != Sums[1])
        return 1 + I;
    }
  puts("all agree");
  return 0;
}
