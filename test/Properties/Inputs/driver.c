// Runs the functions that `dag-properties --compile` wrote, and compares the
// buffer that each leaves with the one that the evaluator left.

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Case {
  void (*Run)(uint8_t *Buffer);
  // Three times `Size` bytes: before, after, and the bits that do not matter.
  const uint8_t *Bytes;
  uintptr_t Size, Seed, Kept;
};
extern const struct Case Cases[];
static const struct Case *Current;

static void report(const char *Problem) {
  printf("--seed=%lu --keep=%lu: %s\n", (unsigned long)Current->Seed,
         (unsigned long)Current->Kept, Problem);
}

static void crash(int Signal) {
  report(strsignal(Signal));
  exit(1);
}

int main(void) {
  signal(SIGSEGV, crash);
  signal(SIGBUS, crash);
  signal(SIGFPE, crash);
  signal(SIGILL, crash);
  unsigned NumFailed = 0, Run = 0;
  for (Current = Cases; Current->Run; ++Current) {
    size_t Size = Current->Size;
    const uint8_t *Wanted = Current->Bytes + Size, *Free = Wanted + Size;
    uint8_t *Buffer = aligned_alloc(64, (Size + 63) / 64 * 64);
    memcpy(Buffer, Current->Bytes, Size);
    Run = Current != Cases && Current[-1].Run == Current->Run ? Run + 1 : 0;
    Current->Run(Buffer);
    for (size_t At = 0; At != Size; ++At)
      if ((Buffer[At] & ~Free[At]) != Wanted[At]) {
        char Problem[80];
        snprintf(Problem, sizeof Problem, "run %u: byte %zu is %#x, not %#x",
                 Run, At, Buffer[At], Wanted[At]);
        report(Problem);
        ++NumFailed;
        break;
      }
    free(Buffer);
  }
  printf("%ld runs, %u failed\n", (long)(Current - Cases), NumFailed);
  return NumFailed != 0 || Current == Cases;
}
