// Calls each subject with the trap flag set. At each trap, the unwinder must
// get back to the caller, with the caller's registers.

#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unwind.h>

extern long (*const Subjects[])(long);
long opaque(long X) { return X + 1; }
void touch(void *Bytes) { *(char *)Bytes = 1; }

// Each callee-saved register holds 100 plus its DWARF number.
void callStepping(long Argument, long (*Subject)(long));
extern char AfterCall[], AfterStepping[];
asm(".pushsection .text\n"
    "callStepping:\n"
    ".irp r, rbx, rbp, r12, r13, r14, r15, rax\n push %\\r\n .endr\n"
    "mov $103, %rbx\n mov $106, %rbp\n"
    ".irp n, 12, 13, 14, 15\n mov $100 + \\n, %r\\n\n .endr\n"
    "pushf\n orl $0x100, (%rsp)\n popf\n"
    "call *%rsi\n"
    "AfterCall:\n"
    "pushf\n andl $~0x100, (%rsp)\n popf\n"
    "AfterStepping:\n"
    ".irp r, rax, r15, r14, r13, r12, rbp, rbx\n pop %\\r\n .endr\n"
    "ret\n"
    ".popsection");

static long NumSteps, NumUnwound;

static _Unwind_Reason_Code visit(struct _Unwind_Context *Frame, void *Unused) {
  static const int Saved[] = {3, 6, 12, 13, 14, 15};
  if (_Unwind_GetIP(Frame) != (_Unwind_Ptr)AfterCall)
    return _URC_NO_REASON;
  for (int I = 0; I != 6; ++I)
    if (_Unwind_GetGR(Frame, Saved[I]) != 100U + Saved[I])
      return _URC_END_OF_STACK;
  ++NumUnwound;
  return _URC_END_OF_STACK;
}

static void onStep(int Signal, siginfo_t *Info, void *Context) {
  char *At = (char *)((ucontext_t *)Context)->uc_mcontext.gregs[REG_RIP];
  if (At >= AfterCall && At <= AfterStepping)
    return;
  _Unwind_Backtrace(visit, 0);
  if (++NumSteps != NumUnwound) {
    printf("cannot unwind from %p\n", At);
    exit(1);
  }
}

int main(void) {
  struct sigaction Action = {.sa_sigaction = onStep, .sa_flags = SA_SIGINFO};
  sigaction(SIGTRAP, &Action, 0);
  for (int I = 0; Subjects[I]; ++I)
    for (long Argument = 0; Argument != 4; ++Argument)
      callStepping(Argument, Subjects[I]);
  if (NumSteps > 500)
    puts("unwound from every step");
}
