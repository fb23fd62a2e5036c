// On each target, in objects and in assembly, and by way of an assembler.

// DEFINE: %{check} = bash %S/Inputs/check-target
// RUN: %{check} x86_64-linux-gnu %s %t -DASSEMBLY
// RUN: %{check} x86_64-linux-gnu %s %t -gline-tables-only
// RUN: %{check} aarch64-linux-gnu %s %t
// RUN: %{check} riscv64-linux-gnu %s %t -DASSEMBLY
// RUN: riscv64-linux-gnu-gcc -nostdlib -Wl,-e,walk,--defsym,report=walk %t.o -o %t
// RUN: %{check} riscv64-linux-gnu %s %t -gdwarf-4
// RUN: %{check} thumbv7a-linux-gnueabihf %s %t -mthumb
//
// With no .eh_frame, a debugger has a table of its own.
// RUN: llvm-dwarfdump --debug-frame %t.o | FileCheck %s --check-prefix=FRAME
// RUN: llvm-dwarfdump --debug-frame %t.text.o | FileCheck %s --check-prefix=FRAME
// RUN: %{check} x86_64-linux-gnu %s %t -fno-asynchronous-unwind-tables -fno-unwind-tables
// RUN: llvm-dwarfdump --debug-frame %t.o | FileCheck %s --check-prefix=FRAME
// FRAME: .debug_frame contents:
// FRAME: FDE
// FRAME: DW_CFA_def_cfa_offset
// FRAME: .eh_frame contents:
// FRAME-NOT: FDE
//
// RUN: %clang -O1 -g -fdebug-prefix-map=%S=/elsewhere -fdebug-info-for-profiling %s -o - \
// RUN:   | %llc -filetype=obj -o %t.o
// RUN: llvm-dwarfdump --debug-info --debug-line %t.o | FileCheck %s --check-prefix=MAPPED
// MAPPED: DW_AT_name ("/elsewhere/targets.c")
// MAPPED: Discriminator
// MAPPED: {{^0x[0-9a-f]+ [0-9]+ [1-9][0-9]* [0-9]+ 0 [1-9]}}
//
// RUN: %clang -gdwarf-3 %s -o - | not %llc 2>&1 | grep 'debug info in DWARF 3 is not supported'
// RUN: %clang -g -gdwarf64 %s -o - | not %llc 2>&1 | grep 'DWARF64 is not supported'
// RUN: %clang -g -fdebug-macro %s -o - | not %llc 2>&1 | grep 'macros is not supported'

struct Pair {
  long long Wide;
  float Parts[2];
};

extern int report(int, struct Pair *);
__thread int Calls;
static const char *Names[] = {"one", "two"};

static inline long long scale(long long Value, int By) {
  long long Doubled = Value * 2;
  return report(By, 0) ? Doubled / By : Doubled;
}

int walk(struct Pair Start, int Count, ...) {
  static int Last;
  for (int I = 0; I < Count; ++I) {
    switch (report(I, &Start)) {
    case 0:
      Start.Wide = scale(Start.Wide, I);
      break;
    case 1:
      continue;
    case 2:
      return Names[I % 2][Last++];
    case 3:
      ++Calls;
    }
#ifdef ASSEMBLY
    __asm__ volatile("nop" : : "r"(I));
#endif
  }
  return report(Count, &Start);
}
