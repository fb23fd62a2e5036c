// Runs what calls.py builds.
#include "dagsel/Support/SiteTable.h"

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <ucontext.h>

extern "C" {
extern const char __start_dagsel_sites[], __stop_dagsel_sites[];
alignas(16) int Ones[4] = {1, 1, 1, 1};
int Numbers[8] = {0, 9, 0, 0, 0, 0, 77, 77};
uintptr_t Last;
void fail(uintptr_t Which, void *Address);
uintptr_t checkBoth(uintptr_t First, uintptr_t Second);
void checkInLoop(uintptr_t Address, uintptr_t Count);
uintptr_t goRound(uintptr_t Steps);
void crowded(uintptr_t *Numbers);
uintptr_t withPinned(void (*Function)(uintptr_t *), uintptr_t *Numbers);
int catches(int Which);
}

static sigjmp_buf Escape;
static volatile uint64_t Tag;

static void noteTag(uintptr_t Address) {
  auto Found = dagsel::SiteTable::find(__start_dagsel_sites,
                                       __stop_dagsel_sites, Address);
  Tag = Found ? Found->Tag : 0;
}

static void handle(int, siginfo_t *, void *Context) {
  mcontext_t &State = static_cast<ucontext_t *>(Context)->uc_mcontext;
#if defined(__x86_64__)
  noteTag(State.gregs[REG_RIP]);
#elif defined(__aarch64__)
  noteTag(State.pc);
#elif defined(__arm__)
  noteTag(State.arm_pc);
#else
  noteTag(State.__gregs[REG_PC]);
#endif
  siglongjmp(Escape, 1);
}

template <typename Work> static uint64_t getTagOf(Work Fails) {
  Tag = 0;
  if (sigsetjmp(Escape, 1) == 0)
    Fails();
  return Tag;
}

extern "C" void reportCaller() {
  noteTag(dagsel::SiteTable::getCallAddress(
      reinterpret_cast<uintptr_t>(__builtin_return_address(0))));
}

static bool ThrowsThrough;
extern "C" void callThrough(uintptr_t Total) {
  if (ThrowsThrough)
    throw Total;
}

/// It has its numbers in the registers that a callee must save.
[[gnu::optimize("O2")]] static void keepRegisters() {
  uintptr_t Twos[40], Total;
  std::fill_n(Twos, 40, 2);
  volatile uintptr_t One = 1;
  uintptr_t A = One, B = One, C = One, D = One, E = One, F = One, G = One;
  try {
    Total = withPinned(crowded, Twos);
  } catch (uintptr_t Thrown) {
    Total = Thrown + 1;
  }
  asm volatile(""
               : "+r"(A), "+r"(B), "+r"(C), "+r"(D), "+r"(E), "+r"(F), "+r"(G));
  std::printf("pinned %d, kept %d\n", int(Total),
              int(A + B + C + D + E + F + G));
}

extern "C" int thrower(int Which) {
  if (Which == 1)
    throw 50;
  if (Which == 2)
    throw 0.0;
  if (Which == 3)
    throw 'x';
  return 7;
}
extern "C" void logCleanup(int Step) { std::printf("cleanup at %d\n", Step); }

int main() {
  struct sigaction Handler = {};
  Handler.sa_sigaction = handle;
  Handler.sa_flags = SA_SIGINFO;
  for (int Signal : {SIGILL, SIGTRAP, SIGSEGV})
    sigaction(Signal, &Handler, nullptr);
  std::printf("tags");
  for (uintptr_t Which = 1; Which <= 17; ++Which) {
    uint64_t Found = getTagOf([&] { fail(Which, nullptr); });
    std::printf(" %d", Found >> 32 == uint32_t(Found) ? int(Found) : -1);
  }
  uintptr_t Valid = reinterpret_cast<uintptr_t>(Ones);
  std::printf("\nchecks");
  for (auto [First, Second] : {std::pair<uintptr_t, uintptr_t>{0, Valid},
                               {Valid, 1},
                               {8, Valid},
                               {Valid, 8}})
    std::printf(" %d", int(getTagOf([&] { checkBoth(First, Second); })));
  for (auto [Address, Count] : {std::pair<uintptr_t, int>{0, 1},
                                {8, 1},
                                {Valid, 5},
                                {Valid, 9},
                                {Valid, 4}})
    std::printf(" %d", int(getTagOf([&] { checkInLoop(Address, Count); })));
  for (int Signal : {SIGILL, SIGTRAP, SIGSEGV})
    std::signal(Signal, SIG_DFL);

  unsigned Sum = goRound(1000000);
  std::printf("\nround %u, last %d\n", Sum, int(Last));
  keepRegisters();
  ThrowsThrough = true;
  keepRegisters();
  for (int Which = 0; Which != 4; ++Which)
    try {
      std::printf("catches %d\n", catches(Which));
    } catch (char Passed) {
      std::printf("passed %c\n", Passed);
    }
}
