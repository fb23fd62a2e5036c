// jit-scale variable|thread-local|namespace|churn
//
// Keeps a million modules alive, each with a function and a variable of its
// own. In a namespace they also have names of their own. With `churn` it keeps
// fewer, and replaces them at random by others of several sizes, a million
// times. It fails if a limit below is passed.

#include "HashKernel.h"

#include <fstream>
#include <optional>
#include <random>

using namespace bench;

namespace {

constexpr size_t NumFew = 10, NumMany = 1'000'000;
/// The first includes the code and the data.
constexpr double MaxBytesEach = 1024, MaxMappings = 1000, MaxSlowdown = 3,
                 MaxGrowth = 1.05;

using Counter = int64_t(int64_t Addend, void (*Visit)(int64_t));

class Crowd {
public:
  explicit Crowd(std::string_view Kind)
      : IsThreadLocal(Kind == "thread-local"), IsShared(Kind == "namespace") {}

  void growTo(size_t Count) {
    while (Modules.size() != Count)
      Modules.emplace_back(load(Modules.size(), 1));
  }
  void replaceOne() {
    constexpr unsigned MaxCalls = 16;
    size_t Number = Random() % Modules.size();
    // Its names must be free first.
    Modules[Number].reset();
    Modules[Number] = load(Number, 1 + Random() % MaxCalls);
  }
  Counter *find(size_t Number) const {
    return Modules[Number]->lookup<Counter>(getName("f", Number));
  }
  void checkAll() const {
    for (size_t Number = 0; Number != Modules.size(); ++Number)
      if (find(Number)(0, [](int64_t) {}) != static_cast<int64_t>(Number))
        fail("a module has lost its variable");
  }
  /// The median microseconds for a throw through one of ten modules, which are
  /// spread over all that there are.
  double timeThrow() const {
    std::vector<double> Times;
    while (Times.size() != 20'000) {
      size_t Number = (Times.size() % NumFew + 1) * Modules.size() / NumFew - 1;
      Counter *Function = find(Number);
      double Start = getMicroseconds();
      try {
        Function(0, [](int64_t Total) { throw Total; });
        fail("nothing was thrown");
      } catch (int64_t) {
        Times.push_back(getMicroseconds() - Start);
      }
    }
    return getMedian(Times);
  }

private:
  std::string getName(const char *Stem, size_t Number) const {
    return Stem + (IsShared ? std::to_string(Number) : "");
  }

  /// Its function adds to the variable, shows that to Visit and returns it.
  embed::JITModule load(size_t Number, unsigned NumCalls) {
    std::string Name = getName("total", Number);
    embed::Global Total =
        IsThreadLocal ? B.declareThreadLocal(Name) : B.declareData(Name);
    B.defineData(Total,
                 {.Bytes = {reinterpret_cast<char *>(&Number), sizeof(Number)},
                  .Align = sizeof(Number)});
    B.beginFunction(B.declareFunction(getName("f", Number),
                                      {{MVT::i64}, {MVT::i64, MVT::i64}}));
    embed::Value Address = B.getAddress(Total);
    embed::Value Sum =
        B.binary(ISD::ADD, B.load(MVT::i64, Address), B.getParam(0));
    B.store(Sum, Address);
    for (unsigned I = 0; I != NumCalls; ++I)
      B.call(B.getParam(1), {{}, {MVT::i64}}, {Sum});
    B.ret({Sum});
    B.endFunction();
    auto Code = B.load({.Namespace = IsShared ? &Names : nullptr});
    if (!Code)
      fail(Code.error());
    return std::move(*Code);
  }

  const bool IsThreadLocal, IsShared;
  embed::Builder B{{.Optimize = false}};
  embed::JITNamespace Names;
  std::vector<std::optional<embed::JITModule>> Modules;
  std::minstd_rand Random;
};

double getResidentBytes() {
  std::ifstream Status("/proc/self/status");
  double KiB = 0;
  for (std::string Word; Status >> Word;)
    if (Word == "VmRSS:")
      Status >> KiB;
  return KiB * 1024;
}

double countMappings() {
  std::ifstream Maps("/proc/self/maps");
  return static_cast<double>(
      std::count(std::istreambuf_iterator(Maps), {}, '\n'));
}

bool report(const char *What, double Found, double Limit) {
  std::printf("  %-44s %8.2f   limit %g\n", What, Found, Limit);
  return Found <= Limit;
}

/// Memory must not grow once the mix of sizes has settled.
bool churn() {
  constexpr size_t NumLive = 20'000;
  Crowd All("namespace");
  auto Replace = [&](size_t Count) {
    for (size_t I = 0; I != Count; ++I)
      All.replaceOne();
    All.checkAll();
    return getResidentBytes();
  };
  All.growTo(NumLive);
  double Settled = Replace(10 * NumLive), Last = Replace(NumMany);
  std::printf("churn: %.0f KiB before, and %.0f KiB after\n", Settled / 1024,
              Last / 1024);
  return report("growth of memory", Last / Settled, MaxGrowth);
}

bool fill(const char *Kind) {
  Crowd All(Kind);
  All.growTo(NumFew);
  double Before = getResidentBytes(), WithFew = All.timeThrow();
  All.growTo(NumMany);
  All.checkAll();
  double BytesEach = (getResidentBytes() - Before) / NumMany;
  double WithMany = All.timeThrow();
  std::printf("%s: a throw takes %.2f us with ten modules, and %.2f us with a "
              "million\n",
              Kind, WithFew, WithMany);
  bool Holds = report("bytes for each module", BytesEach, MaxBytesEach);
  Holds &= report("mappings of the process", countMappings(), MaxMappings);
  Holds &= report("slowdown of a throw", WithMany / WithFew, MaxSlowdown);
  return Holds;
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count != 2)
    fail("give one of variable, thread-local, namespace and churn");
  Clock = CLOCK_MONOTONIC;
  bool Churns = std::string_view(Arguments[1]) == "churn";
  return (Churns ? churn() : fill(Arguments[1])) ? 0 : 1;
}
