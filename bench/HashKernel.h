// The function that the JIT's benchmarks compile, and how they time it. It uses
// only what the first release has, so that it also builds against that.
#pragma once

#include "dagsel/Embed/Builder.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace bench {

namespace embed = dagsel::embed;
namespace ISD = dagsel::ISD;
using dagsel::MVT;
using Kernel = uint64_t(const uint64_t *Words, uint64_t Count);

[[noreturn]] inline void fail(const std::string &Message) {
  std::fprintf(stderr, "%s\n", Message.c_str());
  std::exit(1);
}

// A loop that hashes words. It has 5 instructions in each of these rounds, and
// 10 others, counted as in LLVM IR.
constexpr unsigned NumRounds = 8, NumInstructions = 5 * NumRounds + 10;
constexpr uint64_t Multiplier = 0x9E3779B97F4A7C15;

inline uint64_t computeDirectly(const uint64_t *Words, uint64_t Count,
                                uint64_t Seed) {
  uint64_t Hash = Seed;
  for (uint64_t I = 0; I != Count; ++I)
    for (unsigned Round = 0; Round != NumRounds; ++Round) {
      uint64_t Mixed = (Hash ^ Words[I]) * (Multiplier + Round);
      Hash = (Mixed ^ Mixed >> (20 + Round)) + I;
    }
  return Hash;
}

/// The wall clock suits only the median of short rounds, since a busy machine
/// holds up a long one far more often. Reading the processor's time, on the
/// other hand, takes a microsecond.
inline clockid_t Clock = CLOCK_PROCESS_CPUTIME_ID;

inline double getMicroseconds() {
  timespec Now{};
  clock_gettime(Clock, &Now);
  return static_cast<double>(Now.tv_sec) * 1e6 +
         static_cast<double>(Now.tv_nsec) / 1e3;
}

/// What one round leaves: the time that it took, and whether the code was
/// right.
struct Outcome {
  double Microseconds;
  bool IsRight;
};

inline Outcome finishRound(double Start, Kernel *Made, uint64_t Seed) {
  double Taken = getMicroseconds() - Start;
  constexpr std::array<uint64_t, 3> Words{3, 14, 15};
  return {Taken, Made(Words.data(), Words.size()) ==
                     computeDirectly(Words.data(), Words.size(), Seed)};
}

inline Outcome runDagsel(embed::Builder &B, uint64_t Seed) {
  double Start = getMicroseconds();
  auto Number = [&](uint64_t N) { return B.getInteger(MVT::i64, N); };
  B.beginFunction(
      B.declareFunction("hash", {{MVT::i64}, {MVT::i64, MVT::i64}}));
  embed::Variable Index = B.createVariable(MVT::i64);
  embed::Variable State = B.createVariable(MVT::i64);
  embed::Block Loop = B.createBlock(), Done = B.createBlock();
  B.set(State, Number(Seed));
  B.jump(Loop);
  B.setInsertBlock(Loop);
  embed::Value I = B.get(Index), Hash = B.get(State);
  embed::Value Word = B.load(
      MVT::i64,
      B.binary(ISD::ADD, B.getParam(0), B.binary(ISD::SHL, I, Number(3))), {8});
  for (unsigned Round = 0; Round != NumRounds; ++Round) {
    embed::Value Mixed = B.binary(ISD::MUL, B.binary(ISD::XOR, Hash, Word),
                                  Number(Multiplier + Round));
    embed::Value High = B.binary(ISD::SRL, Mixed, Number(20 + Round));
    Hash = B.binary(ISD::ADD, B.binary(ISD::XOR, Mixed, High), I);
  }
  embed::Value Next = B.binary(ISD::ADD, I, Number(1));
  B.set(Index, Next);
  B.set(State, Hash);
  B.branch(B.compare(ISD::SETNE, Next, B.getParam(1)), Loop, Done);
  B.setInsertBlock(Done);
  B.ret({Hash});
  B.endFunction();
  embed::Result<embed::JITModule> Code = B.load();
  if (!Code)
    fail(Code.error());
  return finishRound(Start, Code->lookup<Kernel>("hash"), Seed);
}

inline double getTime(Outcome Result) {
  if (!Result.IsRight)
    fail("a function gave a wrong result");
  return Result.Microseconds;
}

inline double getMedian(std::vector<double> &Times) {
  std::ranges::sort(Times);
  return Times[Times.size() / 2];
}

} // namespace bench
