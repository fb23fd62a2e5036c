// The frame pointer is where the stack pointer was on entry. The return address
// and the caller's frame pointer lie just below, where any debugger looks.

// RUN: run-riscv rv32imc ilp32 %s -fno-omit-frame-pointer
// RUN: run-riscv rv64imac lp64 %s -fno-omit-frame-pointer

#define APART __attribute__((noinline, disable_tail_calls))

static APART int inner(void *Frame, void *Return) {
  void **Own = __builtin_frame_address(0), **Outer = Own[-2];
  return (unsigned long)Own % 16 != 0 || Own[-1] != __builtin_return_address(0) ||
         Outer != Frame || Outer[-1] != Return ||
         __builtin_frame_address(1) != Frame || __builtin_return_address(1) != Return;
}

APART int main(void) {
  return inner(__builtin_frame_address(0), __builtin_return_address(0));
}
