// A frame that is larger than the guard page still faults in it.
//
// RUN: %clang -O2 -fstack-clash-protection %s -o %t.bc
// RUN: %run %t.bc | FileCheck %s
// CHECK:      fixed: stopped
// CHECK-NEXT: aligned: stopped
// CHECK-NEXT: dynamic: stopped
// CHECK-NEXT: fits: returned
//
// RUN: %run %s | FileCheck %s --check-prefix=UNPROBED
// UNPROBED:      fixed: returned
// UNPROBED-NEXT: aligned: returned
// UNPROBED-NEXT: dynamic: returned

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { Page = 4096, Stack = 8 * Page, Below = 256 * Page };

static volatile int Large = 5 * Stack;
static char *Guard;
static sigjmp_buf Stopped;

__attribute__((noinline)) static void touch(volatile char *Byte) { *Byte = 1; }

static void fixed(void) {
  char Buffer[3 * Stack];
  touch(Buffer);
}

// The nearest such boundary lies below the guard page.
static void aligned(void) {
  _Alignas(Below / 2) char Buffer[8];
  touch(Buffer);
}

static void dynamic(void) { touch(__builtin_alloca(Large)); }

static void fits(void) {
  char Buffer[Stack / 2];
  touch(Buffer);
  touch(__builtin_alloca(Large / 20));
}

static void onFault(int Signal, siginfo_t *Info, void *Context) {
  char *At = Info->si_addr;
  if (At < Guard || At >= Guard + Page)
    abort();
  siglongjmp(Stopped, 1);
}

static void runOnSmallStack(const char *Name, void (*Function)(void)) {
  static ucontext_t Caller, Callee;
  getcontext(&Callee);
  Callee.uc_stack = (stack_t){.ss_sp = Guard + Page, .ss_size = Stack};
  Callee.uc_link = &Caller;
  makecontext(&Callee, Function, 0);
  if (sigsetjmp(Stopped, 1) == 0) {
    swapcontext(&Caller, &Callee);
    printf("%s: returned\n", Name);
  } else {
    printf("%s: stopped\n", Name);
  }
}

int main(void) {
  Guard = (char *)aligned_alloc(Below, 2 * Below) + Below + Page;
  mprotect(Guard, Page, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = malloc(Below), .ss_size = Below}, 0);
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_sigaction = onFault,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK},
            0);
  runOnSmallStack("fixed", fixed);
  runOnSmallStack("aligned", aligned);
  runOnSmallStack("dynamic", dynamic);
  runOnSmallStack("fits", fits);
  mprotect(Guard, Page, PROT_READ | PROT_WRITE);
}
