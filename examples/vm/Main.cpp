// A virtual machine with three tiers, a moving collector, and errors that name
// their lines. Reader.h describes its language.
//
//   vm [OPTION...] trees.lisp
//
//   --tier=N   compiles everything at tier 0, 1 or 2, and leaves it there
//   --stress   moves every array at each call and at each allocation
//   --verify   has the compiler check its own work, stack maps included
//   --report   tells of each promotion, and at the end of the collector's work
//   --gdb      gives gdb the lines of the source

#include "Translator.h"

#include <bit>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <set>
#include <ucontext.h>

using namespace dagsel::embed;

namespace vm {
namespace {

using OptionSet = std::set<std::string_view>;

/// For the signal handler.
const char *SourcePath = "";

void printValue(Word Shown, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (Shown & 1) {
    std::printf("%lld", static_cast<long long>(Shown >> 1));
  } else if (Shown == 0 || Depth == MaxDepth) {
    std::printf(Shown == 0 ? "nil" : "...");
  } else {
    const Word *Array = std::bit_cast<const Word *>(Shown);
    std::printf("(list");
    for (Word Element : std::span(Array + 1, Array[0] >> 1)) {
      std::printf(" ");
      printValue(Element, Depth + 1);
    }
    std::printf(")");
  }
}

class Machine : public Heap {
public:
  Machine(const Program &Whole, const OptionSet &Given)
      : Whole(Whole), Given(Given) {
    IsStressed = Given.contains("--stress");
    bool Verify = Given.contains("--verify");
    Builders.emplace_back(Options{.Optimize = false, .Verify = Verify});
    Builders.emplace_back(Options{.Verify = Verify});
    Builders.emplace_back(Options{.Verify = Verify, .RunOptimizer = true});
    for (unsigned Tier = 0; Tier != Builders.size(); ++Tier)
      if (Given.contains("--tier=" + std::to_string(Tier)))
        OnlyTier = Tier;
  }

  void run() {
    unsigned Tier = OnlyTier.value_or(0);
    translateProgram(Builders[Tier], Whole, getPlan(Tier));
    load(Tier).lookup<void(FreeSpace *)>("run")(this);
    if (Given.contains("--report"))
      std::printf("%s collections moved %s arrays\n",
                  std::to_string(NumCollections).c_str(),
                  std::to_string(NumMoved).c_str());
  }

private:
  Plan getPlan(unsigned Tier) const {
    constexpr std::array HotAfter{20, 200, 0};
    return {.HotAfter = OnlyTier ? 0 : HotAfter[Tier],
            .CopiesLeaves = Tier == 2,
            .CollectsAtEachCall = IsStressed};
  }

  /// What compiled code calls, and the type that its landing pads catch.
  static void *resolve(std::string_view Name) {
    static const std::map<std::string_view, void (*)(FreeSpace *, Word)> Own{
        {"collect",
         [](FreeSpace *Self, Word Bytes) {
           static_cast<Machine *>(Self)->collect(Bytes);
         }},
        {"promote",
         [](FreeSpace *Self, Word Hot) {
           static_cast<Machine *>(Self)->promote(
               *std::bit_cast<const Function *>(Hot));
         }},
        {"print",
         [](FreeSpace *, Word Shown) {
           printValue(Shown);
           std::printf("\n");
         }},
        {"throw", [](FreeSpace *, Word Value) { throw Thrown{Value}; }}};
    if (Name == "thrown")
      return const_cast<std::type_info *>(&typeid(Thrown));
    return Own.contains(Name) ? reinterpret_cast<void *>(Own.at(Name))
                              : nullptr;
  }

  /// A module stays even when it has been replaced, since it may have frames.
  const JITModule &load(unsigned Tier) {
    Result<JITModule> Code =
        Builders[Tier].load({.Resolve = resolve,
                             .RegisterWithGDB = Given.contains("--gdb"),
                             .Namespace = &Names});
    if (!Code)
      throw std::runtime_error(" " + Code.error());
    return Modules.emplace_back(std::move(*Code));
  }

  /// The calls that have begun go on in the old code.
  void promote(const Function &Hot) {
    unsigned Tier = ++Tiers[&Hot];
    std::string Name = Hot.Head.Word + " at tier " + std::to_string(Tier);
    translateAgain(Builders[Tier], Whole, getPlan(Tier), Hot, Name);
    Names.redirect(getCallName(Hot), load(Tier).lookup(Name));
    if (Given.contains("--report"))
      std::printf("%s\n", Name.c_str());
  }

  const Program &Whole;
  const OptionSet &Given;
  std::optional<unsigned> OnlyTier;
  /// By tier.
  std::deque<Builder> Builders;
  JITNamespace Names;
  std::deque<JITModule> Modules;
  std::map<const Function *, unsigned> Tiers;
};

void reportFault(int Signal, siginfo_t *, void *Context) {
  static constexpr std::array Messages{"the call has failed",
                                       "that is not a number",
                                       "that is not an array",
                                       "nil has no elements",
                                       "the index is out of bounds",
                                       "no array can have that size",
                                       "division by zero"};
  const mcontext_t &State = static_cast<ucontext_t *>(Context)->uc_mcontext;
#ifdef __x86_64__
  auto Address = State.gregs[REG_RIP];
#else
  auto Address = State.pc;
#endif
  std::optional<Site> Found = findSite(std::bit_cast<void *>(Address));
  if (!Found) {
    std::signal(Signal, SIG_DFL);
    return;
  }
  // Compiled code was interrupted, so the C library is safe to use.
  std::fflush(stdout);
  std::fprintf(stderr, "%s:%u: %s\n", SourcePath, getLine(Found->Tag),
               Messages[static_cast<size_t>(getEvent(Found->Tag))]);
  forEachActiveSite([](const ActiveSite &Each) {
    if (Each.Tag != 0 && getEvent(Each.Tag) == Event::Call)
      std::fprintf(stderr, "  called from line %u\n", getLine(Each.Tag));
  });
  std::_Exit(1);
}

} // namespace
} // namespace vm

int main(int Count, char **Arguments) {
  using namespace vm;
  const OptionSet Known{"--tier=0", "--tier=1", "--tier=2", "--stress",
                        "--verify", "--report", "--gdb"};
  const OptionSet Given(Arguments + 1, Arguments + std::max(Count - 1, 1));
  std::ifstream Text(SourcePath = Count > 1 ? Arguments[Count - 1] : "");
  if (!Text || !std::ranges::includes(Known, Given)) {
    std::fprintf(stderr, "usage: vm [--tier=N] [--stress] [--verify] "
                         "[--report] [--gdb] FILE\n");
    return 2;
  }
  struct sigaction Handler{};
  Handler.sa_sigaction = reportFault;
  Handler.sa_flags = SA_SIGINFO;
  for (int Signal : {SIGILL, SIGTRAP, SIGSEGV})
    sigaction(Signal, &Handler, nullptr);

  try {
    Machine(readProgram(SourcePath, Text), Given).run();
    return 0;
  } catch (const std::runtime_error &Mistake) {
    std::fprintf(stderr, "%s:%s\n", SourcePath, Mistake.what());
  } catch (const Thrown &) {
    std::fprintf(stderr, "%s: nothing catches what was thrown\n", SourcePath);
  }
  return 1;
}
