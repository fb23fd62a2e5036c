// Each mix of extensions computes what gcc's code does, on a core that has no more.

// RUN: link-riscv rv32im ilp32 -O1 %s -o %t && qemu-riscv32 %t > %t.wanted
// RUN: run-riscv rv32i ilp32 %s | diff %t.wanted -
// RUN: run-riscv rv32imc ilp32 %s -Os | diff %t.wanted -
// RUN: run-riscv rv32imafc ilp32f %s -mcmodel=medany | diff %t.wanted -
// RUN: run-riscv rv32imafdc_zba_zbb_zbs ilp32d %s | diff %t.wanted -
// RUN: run-riscv rv64imac_zbs lp64 %s | diff %t.wanted -

// RUN: clang --target=riscv32 -march=rv32im_zicond -O2 -emit-llvm -c %s -o - \
// RUN:   -isystem /usr/lib/picolibc/riscv64-unknown-elf/include | %llc -relocation-model=static -o %t.s
// RUN: grep -q czero.eqz %t.s && grep -q czero.nez %t.s
// RUN: grep -hv zicond %S/Inputs/zicond.s %t.s > %t.plain.s
// RUN: link-riscv rv32im ilp32 %t.plain.s -o %t && qemu-riscv32 %t | diff %t.wanted -

#include <stdint.h>
#include <stdio.h>

static volatile uint64_t Edges[] = {0, 1, 31, 32, 0x7FFFF800, 0x80000000, 0xFFFFFFFF,
                                    0x123456789ABCDEF0, 1ULL << 63, -2049ULL, -1ULL};
static uint32_t Hash;
static __thread uint32_t PerThread = 7;

static __attribute__((noinline)) void mix(uint64_t Value) {
  Hash = (Hash * 33 + (uint32_t)Value) * 31 + (uint32_t)(Value >> 32);
}

#define INTEGERS(Name, Unsigned, Signed, Last)                                 \
  static void Name(Unsigned A, Unsigned B) {                                   \
    Unsigned Count = B & Last, Bit = (Unsigned)1 << Count;                     \
    mix(A + B), mix(A - 3000), mix(A * B), mix(A * 8 + B), mix(A / (B | 1));   \
    mix((Signed)A / 7), mix((Signed)A % (Signed)(B >> 1 | 1));                 \
    mix(A << Count), mix(A >> Count), mix((Signed)A >> Count);                 \
    mix(A << Count | A >> (-Count & Last)), mix(A << 5 | A >> (Last - 4));     \
    mix(A | Bit), mix(A ^ Bit), mix(A & ~Bit), mix(A >> Count & 1);            \
    mix(A | 0x80000000), mix(A ^ 0x800), mix(A & ~(Unsigned)0x4000);           \
    mix(A >> 13 & 1), mix(A & 0xFFFF), mix(A & 0x7FFFFFF);                     \
    mix((int8_t)A), mix((int16_t)B), mix(A + 0x7FFFF800);                      \
    mix(A < B ? A : B), mix((Signed)A > (Signed)B), mix(A == B ? 0 : A);       \
  }
INTEGERS(words, uint32_t, int32_t, 31)
INTEGERS(pairs, uint64_t, int64_t, 63)

static void others(uint64_t A, uint64_t B) {
  mix(__builtin_bswap32(A)), mix(__builtin_bswap64(B));
  mix(__builtin_clz(A | 1)), mix(__builtin_ctzll(B | 1ULL << 63));
  mix(__builtin_popcountll(A)), mix(PerThread += A);
  union {
    double Number;
    uint64_t Bits;
  } Double = {(double)(int64_t)A / (float)(uint32_t)(B | 1)};
  mix(Double.Bits), mix(Double.Number < 0), mix((int64_t)(Double.Number / 4));
  mix((uint32_t)((float)(uint16_t)A / (float)((uint8_t)B | 1)));
}

int main(void) {
  enum { Count = sizeof Edges / sizeof *Edges };
  for (int I = 0; I != Count; ++I) {
    for (int J = 0; J != Count; ++J) {
      words(Edges[I], Edges[J]);
      pairs(Edges[I], Edges[J]);
      others(Edges[I], Edges[J]);
    }
    printf("%lx\n", (unsigned long)Hash);
  }
}
