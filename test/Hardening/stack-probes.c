// A frame that is larger than the guard page still faults in it.
//
// DEFINE: %{target} =
// DEFINE: %{flags} =
// DEFINE: %{run} = %clang --target=%{target} %{flags} -O2 -Xclang -default-function-attr \
// DEFINE:   -Xclang probe-stack=inline-asm %s -o %t.bc && \
// DEFINE:   %run %t.bc -mtriple=%{target} | FileCheck %s
// REDEFINE: %{target} = x86_64-linux-gnu
// RUN: %{run}
// REDEFINE: %{target} = aarch64-linux-gnu
// RUN: %{run}
// REDEFINE: %{target} = riscv64-linux-gnu
// RUN: %{run}
// REDEFINE: %{target} = thumbv7a-linux-gnueabihf
// REDEFINE: %{flags} = -mthumb
// RUN: %{run}
// CHECK:      fixed: stopped
// CHECK-NEXT: aligned: stopped
// CHECK-NEXT: dynamic: stopped
// CHECK-NEXT: fits: returned
// CHECK-NEXT: from every depth: stopped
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

// Frames that are each smaller than a page must not add up to skip one.
__attribute__((noinline)) static void leaf(void) {
  volatile char Buffer[4000];
  __asm__("" : : "r"(Buffer));
  Buffer[0] = 1;
}
__attribute__((noinline)) static void callLeaf(void) {
  volatile char Buffer[4000];
  __asm__("" : : "r"(Buffer));
  Buffer[3999] = 1;
  leaf();
  Buffer[3999] = 1;
}
__attribute__((noinline)) static void allocate(void) {
  volatile char Buffer[3000];
  __asm__("" : : "r"(Buffer));
  Buffer[2999] = 1;
  *(volatile char *)__builtin_alloca(Large) = 1;
}
__attribute__((noinline)) static void realign(void) {
  _Alignas(Page) volatile char Buffer[2 * Page];
  __asm__("" : : "r"(Buffer));
  Buffer[0] = 1;
}

static int Room;
static void (*Subject)(void);
static void descend(void) {
  char Here;
  touch(__builtin_alloca(&Here - (Guard + Page) - Room));
  Subject();
  Large = Large;
}

static void onFault(int Signal, siginfo_t *Info, void *Context) {
  char *At = Info->si_addr;
  if (At < Guard || At >= Guard + Page)
    abort();
  siglongjmp(Stopped, 1);
}

static const char *runOnSmallStack(void (*Function)(void)) {
  static ucontext_t Caller, Callee;
  getcontext(&Callee);
  Callee.uc_stack = (stack_t){.ss_sp = Guard + Page, .ss_size = Stack};
  Callee.uc_link = &Caller;
  makecontext(&Callee, Function, 0);
  if (sigsetjmp(Stopped, 1) != 0)
    return "stopped";
  swapcontext(&Caller, &Callee);
  return "returned";
}

static const char *runFromEveryDepth(void) {
  void (*Subjects[])(void) = {callLeaf, allocate, realign};
  for (int I = 0; I != 3; ++I)
    for (Subject = Subjects[I], Room = 256; Room < 7000; Room += 112)
      if (*runOnSmallStack(descend) != 's')
        return "returned";
  return "stopped";
}

int main(void) {
  Guard = (char *)aligned_alloc(Below, 2 * Below) + Below + Page;
  mprotect(Guard, Page, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = malloc(Below), .ss_size = Below}, 0);
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_sigaction = onFault,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK},
            0);
  printf("fixed: %s\n", runOnSmallStack(fixed));
  printf("aligned: %s\n", runOnSmallStack(aligned));
  printf("dynamic: %s\n", runOnSmallStack(dynamic));
  printf("fits: %s\n", runOnSmallStack(fits));
  printf("from every depth: %s\n", runFromEveryDepth());
  mprotect(Guard, Page, PROT_READ | PROT_WRITE);
}
