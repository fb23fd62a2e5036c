// A stack machine whose handlers each end in a computed goto, and the same machine with a switch.
#include <stdio.h>

#define HANDLERS \
  HANDLE(Push, *++Top = *PC++) \
  HANDLE(Get, *++Top = Frame[*PC++]) \
  HANDLE(Set, Frame[*PC++] = *Top--) \
  HANDLE(Step, Frame[PC[0]] += PC[1]; PC += 2) \
  HANDLE(Load, *Top = Heap[*Top & 0xFFFF]) \
  HANDLE(Store, Heap[Top[-1] & 0xFFFF] = *Top; Top -= 2) \
  HANDLE(Add, --Top; *Top += Top[1]) \
  HANDLE(Sub, --Top; *Top -= Top[1]) \
  HANDLE(Mul, --Top; *Top *= Top[1]) \
  HANDLE(And, --Top; *Top &= Top[1]) \
  HANDLE(Xor, --Top; *Top ^= Top[1]) \
  HANDLE(Shift, --Top; *Top >>= Top[1]) \
  HANDLE(Less, --Top; *Top = *Top < Top[1]) \
  HANDLE(Equal, --Top; *Top = *Top == Top[1]) \
  HANDLE(Jump, PC = Code + *PC) \
  HANDLE(Unless, if (*Top--) ++PC; else PC = Code + *PC) \
  HANDLE(Call, *++Return = (struct Caller){PC + 1, Frame}; Frame = Top; PC = Code + *PC) \
  HANDLE(Leave, *Frame = *Top; Top = Frame; PC = Return->PC; Frame = Return--->Frame) \
  HANDLE(Print, printf("%ld\n", *Top--)) \
  HANDLE(Halt, return)

#define HANDLE(Name, ...) Name,
enum { HANDLERS };
#undef HANDLE

struct Caller { const int *PC; long *Frame; };
static long Heap[1 << 16];

#define REGISTERS \
  long Stack[256] = {0}, *Frame = Stack, *Top = Stack + 8; \
  struct Caller Callers[64], *Return = Callers; \
  const int *PC = Code

__attribute__((noinline)) void runThreaded(const int *Code) {
#define HANDLE(Name, ...) &&Do##Name,
  static const void *const Handlers[] = {HANDLERS};
#undef HANDLE
  REGISTERS;
  goto *Handlers[*PC++];
#define HANDLE(Name, ...) Do##Name: __VA_ARGS__; goto *Handlers[*PC++];
  HANDLERS
#undef HANDLE
}

__attribute__((noinline)) void runSwitched(const int *Code) {
  REGISTERS;
  for (;;)
    switch (*PC++) {
#define HANDLE(Name, ...) case Name: __VA_ARGS__; break;
      HANDLERS
    }
}

// The numbers in comments are positions in the code.
static const int Fibonacci[] = {
    Push, 31, Call, 6, Print, Halt,
    /* 6 */ Get, 0, Push, 2, Less, Unless, 16, Get, 0, Leave,
    /* 16 */ Get, 0, Push, 1, Sub, Call, 6, Get, 0, Push, 2, Sub, Call, 6, Add, Leave};

static const int Collatz[] = {
    /* 0 */ Step, 0, 1, Get, 0, Set, 1,
    /* 7 */ Get, 1, Push, 1, Equal, Unless, 25, Push, 30000, Get, 0, Less, Unless, 0, Get, 2, Print, Halt,
    /* 25 */ Step, 2, 1, Get, 1, Push, 1, And, Unless, 47, Get, 1, Push, 3, Mul, Push, 1, Add, Set, 1, Jump, 7,
    /* 47 */ Get, 1, Push, 1, Shift, Set, 1, Jump, 7};

static const int Scramble[] = {
    /* 0 */ Get, 0, Get, 0, Push, 7, Mul, Load, Get, 0, Xor, Push, 0xFFFFF, And, Store,
    /* 15 */ Step, 0, 1, Push, 2000000, Get, 0, Less, Unless, 0, Push, 77, Load, Print, Halt};

int main(void) {
  const int *Programs[] = {Fibonacci, Collatz, Scramble};
  for (int I = 0; I < 3; ++I) {
    runThreaded(Programs[I]);
    runThreaded(Programs[I]);
    runSwitched(Programs[I]);
  }
}
