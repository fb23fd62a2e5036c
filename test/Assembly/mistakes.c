// A message names the source line, and the line of the statement.

// RUN: %clang -g -DMNEMONIC %s -o - | not dag-llc -filetype=obj -o %t.o 2>&1 | FileCheck %s
// RUN: %clang -DOPERAND %s -o - | not dag-llc -o %t.s 2>&1 | FileCheck %s --check-prefix=OPERAND
// RUN: %clang -DMODULE -S %s -o - | not dag-llc -filetype=obj -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MODULE
// RUN: %clang -DWARNING %s -o - | dag-llc -filetype=obj -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING
// RUN: %if plugin && plain-libraries %{ \
// RUN:   not clang -fpass-plugin=%build/lib/dagsel-clang.so -DMNEMONIC -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CLANG %}

#ifdef MODULE
// MODULE: in module-level assembly: line 2 of the assembly: unknown directive
__asm__("nop\n.nonsense");
#endif

void wrong(int X) {
#if defined(MNEMONIC)
  // CHECK: in function 'wrong': {{.*}}mistakes.c:[[#@LINE+3]]: line 2 of the assembly: invalid instruction
  // CHECK-NEXT: nonsense %e
  // CLANG: mistakes.c:[[#@LINE+2]]:{{[0-9]+}}: error: invalid instruction
  __asm__("nop\n"
          "nonsense %0"
          :
          : "r"(X));
#elif defined(OPERAND)
  // OPERAND: '${0:x}' in inline assembly is no operand, or no form of one
  __asm__("push %x0" : : "r"(X));
#elif defined(WARNING)
  // WARNING: warning: in function 'wrong': line 1 of the assembly: careful
  __asm__(".warning \"careful\"");
#endif
}
