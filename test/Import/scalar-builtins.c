// Builtins that reach the processor or the frame, and have no vectors.

// RUN: %run %s | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// RUN: %clang --target=aarch64-linux-gnu %s -o - | %llc | FileCheck %s --check-prefixes=ARM,A64
// RUN: %clang --target=thumbv7m-none-eabi %s -o - | %llc | FileCheck %s --check-prefixes=ARM,THUMB

// CHECK: found 4, the frame ends at its argument 1, processor 1

int printf(const char *, ...);
#define APART __attribute__((noinline))
volatile long Secret = 0x5EC0;

// A collector scans from its own frame up to that of its caller.
APART static int scan(long *End) {
  int Found = 0;
  for (volatile long *At = __builtin_dwarf_cfa(); At != End; ++At)
    Found += (unsigned long)(*At - Secret - 1) < 4;
  return Found;
}
APART int collect(void) {
  __builtin_unwind_init();
  volatile int Found = scan(__builtin_dwarf_cfa());
  return Found;
}
// Its four values stay in registers that `collect` has no use for.
APART int countInRegisters(void) {
  long A = Secret + 1, B = Secret + 2, C = Secret + 3, D = Secret + 4;
  static long *volatile Sink;
  int Found = collect();
  Sink = (long *)(A * Secret + B * Secret + C * Secret + D * Secret);
  return Found;
}

APART int endsAtArgument(long A, long B, long C, long D, long E, long F, long G, long H, long Last) {
  long *Top = __builtin_dwarf_cfa();
  return Top[sizeof(long) == 4 ? 4 : 0] == Last || Top[2] == Last;
}

#ifdef __x86_64__
APART static int tryProcessor(void) {
  volatile unsigned long long Most = -1;
  unsigned long long Sum, Start = __builtin_ia32_rdtsc();
  unsigned Difference;
  return __builtin_ia32_addcarryx_u64(2, Most, 0, &Sum) == 1 && Sum == 0 &&
         __builtin_ia32_addcarryx_u64(0, Most, Most, &Sum) == 1 && Sum == -2ULL &&
         __builtin_ia32_addcarryx_u64(1, Most - 2, 1, &Sum) == 0 && Sum == Most &&
         __builtin_ia32_subborrow_u32(1, Most, Most, &Difference) == 1 && Difference == -1U &&
         __builtin_ia32_subborrow_u32(1, Most, 1, &Difference) == 0 && Difference == -3U &&
         __builtin_ia32_rdtsc() != Start;
}
// The x87 unit and SSE are always on.
__attribute__((target("xsave"))) APART static int readControl(void) { return (__builtin_ia32_xgetbv(0) & 3) == 3; }
#define PROCESSOR (tryProcessor() && (!__builtin_cpu_supports("avx") || readControl()))
#elif defined __riscv
#define PROCESSOR 1
#else
// ARM: isb #15
// ARM-NEXT: dsb #11
// ARM-NEXT: dmb #10
// A64-NEXT: hint #1
// A64-NEXT: hint #4
// THUMB-NEXT: yield
// THUMB-NEXT: sev
APART int tryProcessor(void) {
  __builtin_arm_isb(15);
  __builtin_arm_dsb(11);
  __builtin_arm_dmb(10);
  __builtin_arm_yield();
  __builtin_arm_sev();
  return 1;
}
#define PROCESSOR tryProcessor()
#endif

int main(void) {
  printf("found %d, the frame ends at its argument %d, processor %d\n", countInRegisters(),
         endsAtArgument(1, 2, 3, 4, 5, 6, 7, 8, Secret), PROCESSOR);
}
