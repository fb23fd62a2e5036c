// Unwinds through frames that have cleanups and values in saved registers.

#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

static _Unwind_Reason_Code stop(int version, _Unwind_Action actions, _Unwind_Exception_Class kind,
                                struct _Unwind_Exception *thrown, struct _Unwind_Context *context, void *unused) {
  return _URC_NO_REASON;
}

static void leave(int *depth) {
  printf("left %d\n", *depth);
  if (*depth == 300)
    exit(0);
}

__attribute__((noinline)) void descend(int depth) {
  static struct _Unwind_Exception thrown;
  int own __attribute__((cleanup(leave))) = 100 * depth;
  if (depth == 1)
    _Unwind_ForcedUnwind(&thrown, stop, NULL);
  else
    descend(depth - 1);
  puts("returned");
}

int main(void) { descend(3); }
