// Does what a processor with indirect branch tracking would: it steps through
// the program, and looks at where each indirect call or jump into it lands.

#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

void takeEachWay(void);
extern const unsigned char __start_tracked[], __stop_tracked[];

static const unsigned char *Last;
static int Marked, Unmarked;

static int isTrackedBranch(const unsigned char *Code) {
  if ((*Code & 0xF0) == 0x40)
    ++Code;
  int Digit = Code[1] >> 3 & 7;
  return Code[0] == 0xFF && (Digit == 2 || Digit == 4);
}

static void onStep(int Signal, siginfo_t *Info, void *Context) {
  const unsigned char *Next =
      (void *)((ucontext_t *)Context)->uc_mcontext.gregs[REG_RIP];
  if (Last && isTrackedBranch(Last) && Next >= __start_tracked &&
      Next < __stop_tracked)
    ++*(memcmp(Next, "\xF3\x0F\x1E\xFA", 4) == 0 ? &Marked : &Unmarked);
  Last = Next;
}

int main(void) {
  sigaction(SIGTRAP,
            &(struct sigaction){.sa_sigaction = onStep, .sa_flags = SA_SIGINFO},
            0);
  __asm__ volatile("pushfq; orq $256, (%rsp); popfq");
  takeEachWay();
  __asm__ volatile("pushfq; andq $~256, (%rsp); popfq");
  printf("%s marked, %s unmarked\n", Marked ? "some" : "none",
         Unmarked ? "some" : "none");
}
