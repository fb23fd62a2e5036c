// QEMU enforces both BTI and PAC. The code is a library of its own, since the
// linker guards a file only if all of its objects have the note.

// DEFINE: %{flags} =
// DEFINE: %{how} =
// DEFINE: %{make} = %clang --target=aarch64-linux-gnu -fPIC %{flags} \
// DEFINE:     %S/Inputs/Indirect.cpp -o - | %llc %{how} && \
// DEFINE:   aarch64-linux-gnu-g++ -shared -nostartfiles %t.code.* -o %t.so && rm %t.code.*
// DEFINE: %{qemu} = qemu-aarch64 -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu %t
// RUN: rm -f %t.code.*

// Without protection, both attacks succeed.
// REDEFINE: %{flags} = -O2
// REDEFINE: %{how} = -filetype=obj -o %t.code.o
// RUN: %{make} && aarch64-linux-gnu-gcc %s %t.so -o %t
// RUN: %{qemu} | FileCheck %s --check-prefixes=CHECK,OPEN
// CHECK: 92 10 7 9
// CHECK-NEXT: the return address is plain
// OPEN-NEXT: call: went through
// OPEN-NEXT: return: went through

// REDEFINE: %{flags} = -O2 -mbranch-protection=standard
// RUN: %{make} && %{qemu} | FileCheck %s --check-prefixes=CHECK,SHUT
// RUN: llvm-readelf -n %t.so | grep 'aarch64 feature: BTI, PAC'
// RUN: %clang --target=aarch64-linux-gnu %{flags} %S/Inputs/Indirect.cpp -o - \
// RUN:   | %llc -filetype=obj | llvm-readelf -n - | grep 'BTI, PAC, GCS'
// SHUT-NEXT: call: stopped
// SHUT-NEXT: return: stopped

// REDEFINE: %{flags} = -O2 -mbranch-protection=bti+pac-ret+leaf+b-key
// RUN: %{make} && %{qemu} | FileCheck %s --check-prefixes=CHECK,SHUT
// REDEFINE: %{how} = -O0 -o %t.code.s
// RUN: %{make} && %{qemu} | FileCheck %s --check-prefixes=CHECK,SHUT

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

void takeEachWay(void), returnTo(void (*)(void));
void *whereFrom(void);

static sigjmp_buf Over;
static void onFault(int Signal) { siglongjmp(Over, 1); }
static void goThrough(void) { siglongjmp(Over, 2); }

static void attack(const char *Name, void (*Attempt)(void)) {
  int Outcome = sigsetjmp(Over, 1);
  if (Outcome == 0)
    Attempt();
  printf("%s: %s\n", Name, Outcome == 1 ? "stopped" : "went through");
}

// Calls the function's `ret`.
static void callIntoTheMiddle(void) {
  const unsigned *Code = (const unsigned *)returnTo;
  while (*Code != 0xD65F03C0)
    ++Code;
  ((void (*)(void))Code)();
}

// One signature in 128 is right by chance, so it takes several to go through.
static void returnElsewhere(void) {
  for (volatile int Depth = 1; Depth != 5; ++Depth)
    switch (sigsetjmp(Over, 1)) {
    case 0:
      *(volatile char *)__builtin_alloca(16 * Depth) = 0;
      returnTo(goThrough);
    case 1:
      puts("return: stopped");
      return;
    }
  puts("return: went through");
}

int main(void) {
  signal(SIGILL, onFault);
  signal(SIGSEGV, onFault);
  takeEachWay();
  if ((unsigned long)((char *)whereFrom() - (char *)main) < 1000)
    puts("the return address is plain");
  attack("call", callIntoTheMiddle);
  returnElsewhere();
}
