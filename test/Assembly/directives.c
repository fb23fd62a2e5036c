// Statements and module-level assembly share macros, labels and sections.

// RUN: %run %s | FileCheck %s
// RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
// RUN: %clang -O2 %s -o - | dag-llc -run - | FileCheck %s
// CHECK: 5 6 6 6 9 | 77 3 0 text

#include <stdio.h>

__asm__(".macro note value\n"
        "  .pushsection notes, \"a\"; .balign 4; .long \\value; .popsection\n"
        ".endm\n"
        "note 5\n"
        // It ends in another section than code's.
        ".data; .balign 4\n"
        "Local: .long 77\n"
        ".weak alias; .set alias, three\n"
        // The compiler's own labels must not meet these.
        ".L1: .L2: .L3: .L4: .L5: .L6: .L7: .L8: .L9:");

extern const int __start_notes[], __stop_notes[];
extern int Local __attribute__((visibility("hidden")));
int alias(void);
int three(void) { return 3; }
static const char *volatile Unnamed = "text";

int main(void) {
  __asm__ volatile(".rept 3; note %c0; .endr" : : "i"(6));
  __asm__ volatile(".macro nine; note 9; .endm");
  __asm__ volatile("nine");
  extern char Aligned[] __attribute__((visibility("hidden")));
  __asm__ volatile(".p2align 6; Aligned: nop");
  for (const int *Note = __start_notes; Note != __stop_notes; ++Note)
    printf("%d ", *Note);
  char *volatile Address = Aligned;
  printf("| %d %d %d %s\n", Local, alias(), (int)((long)Address & 62), Unnamed);
}
