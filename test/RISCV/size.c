// What is done for size computes what gcc's code does.

// RUN: link-riscv rv32im ilp32 -O1 %s -o %t && qemu-riscv32 %t > %t.wanted
// RUN: run-riscv rv32imc ilp32 %s -Oz | diff %t.wanted -
// RUN: run-riscv rv32imc ilp32 %s -Oz -msave-restore | diff %t.wanted -
// RUN: run-riscv rv32imafdc ilp32d %s -msave-restore | diff %t.wanted -
// RUN: run-riscv rv64imafdc lp64d %s -Oz -msave-restore | diff %t.wanted -

// DEFINE: %{flags} = -Oz
// DEFINE: %{show} = clang --target=riscv32 -march=rv32imc %{flags} -emit-llvm -c %s -o - \
// DEFINE:   | %llc -relocation-model=static -o -
// RUN: %{show} | FileCheck %s
// REDEFINE: %{flags} = -O2 -msave-restore
// RUN: %{show} | FileCheck %s --check-prefix=FAST

int printf(const char *, ...);
#define APART __attribute__((noinline))

unsigned Hash;
APART unsigned mix(unsigned Value) { return Hash = Hash * 33 + Value; }

// CHECK-LABEL: {{^}}divide:
// CHECK: divu
// FAST-LABEL: {{^}}divide:
// FAST: mulhu
APART unsigned divide(unsigned A, int B) { return A / 10 + B % 7; }

struct Large {
  char Before[20000];
  int A, B, C;
  long long Pair;
};
// CHECK-LABEL: {{^}}far:
// CHECK: lui
// CHECK-NOT: lui
// CHECK: c.jr
APART void far(struct Large *P) { P->A = P->B + P->C * P->A; }
APART void farPair(struct Large *P, int I) { P->Pair += P->Before[I + 4100]; }

// CHECK-LABEL: {{^}}compare:
// CHECK: addi [[DIFFERENCE:a[0-5]]], a0, -100
// CHECK-NEXT: c.b{{eq|ne}}z [[DIFFERENCE]]
APART int compare(int A) { return A == 100 ? mix(A) + 1 : A; }
APART int compareEdges(int A) {
  if (A == -2048)
    mix(1);
  if (A != 2047)
    mix(2);
  return mix(A) % 64 == 32 ? mix(3) : 0;
}

// CHECK-LABEL: {{^}}fields:
// CHECK: addi [[BASE:a[0-5]]], a0, 384
// CHECK-COUNT-3: c.lw {{.*}}([[BASE]])
APART int fields(const int *P) { return P[100] * P[101] + P[120]; }

// CHECK-LABEL: {{^}}readSwapped:
// CHECK-NOT: srli
// CHECK-LABEL: {{^}}writeSwapped:
// CHECK-NOT: slli
// CHECK: c.jr
#define SWAPPED(Suffix, Type, Bits)                                            \
  APART Type readSwapped##Suffix(const char *P) {                              \
    Type Value;                                                                \
    __builtin_memcpy(&Value, P, sizeof Value);                                 \
    return __builtin_bswap##Bits(Value);                                       \
  }                                                                            \
  APART void writeSwapped##Suffix(char *P, Type Value) {                       \
    Value = __builtin_bswap##Bits(Value);                                      \
    __builtin_memcpy(P, &Value, sizeof Value);                                 \
  }
SWAPPED(, unsigned, 32)
SWAPPED(Half, unsigned short, 16)
SWAPPED(Pair, unsigned long long, 64)

// FAST-LABEL: {{^}}many:
// FAST: call t0, __riscv_save_12
// FAST-NOT: s11, {{.*}}(sp)
// FAST: tail __riscv_restore_12
#define TEN(Do) Do(0) Do(1) Do(2) Do(3) Do(4) Do(5) Do(6) Do(7) Do(8) Do(9)
#define MAKE(N) unsigned V##N = mix(N), W##N = mix(V##N);
#define USE(N) mix(V##N ^ W##N);
APART unsigned many(int A, int B, int C, int D, int E, int F, int G, int H, int OnStack) {
  TEN(MAKE) TEN(USE)
  return mix(OnStack) + 1;
}

APART unsigned tailCalls(unsigned A, unsigned B) {
  unsigned C = mix(A);
  if (C & 1)
    return mix(C + B);
  return mix(B) + A;
}

APART double floats(double A, int B) {
  volatile int Frame[900];
  Frame[899] = mix(B);
  return A * mix(B) + Frame[899];
}

APART unsigned variadic(int Count, ...) {
  __builtin_va_list List;
  __builtin_va_start(List, Count);
  while (Count-- != 0)
    mix(__builtin_va_arg(List, int));
  __builtin_va_end(List);
  return Hash;
}

int main(void) {
  static const volatile int Edges[] = {0, 100, -2048, 2047, 32, -100, 0x12345678};
  static struct Large Object;
  static char Bytes[16];
  Object.Before[4101] = 7;
  for (int I = 0; I != sizeof Edges / sizeof *Edges; ++I) {
    int A = Edges[I];
    mix(divide(A, A)), mix(compare(A)), mix(compareEdges(A));
    Object.B = I, Object.C = 3;
    far(&Object), farPair(&Object, I);
    mix(Object.A), mix(Object.Pair), mix(fields(&Object.A - 100 - 20));
    writeSwappedPair(Bytes + 1, Hash * 0x8765432187654321);
    writeSwapped(Bytes + 9, Hash), writeSwappedHalf(Bytes + 13, Hash);
    for (int At = 0; At != 8; ++At) {
      mix(readSwapped(Bytes + At)), mix(readSwappedHalf(Bytes + 2 * At));
      mix(readSwappedPair(Bytes + At) % 1000003);
    }
    mix(many(1, 2, 3, 4, 5, 6, 7, 8, A)), mix(tailCalls(I, A));
    mix((long long)floats(0.5, A)), mix(variadic(9, 1, 2, 3, 4, 5, 6, 7, 8, A));
    printf("%x\n", Hash);
  }
}
