#include "Sampler.h"

#include "llvm/Support/MathExtras.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace dagsel::prove {

uint64_t Sampler::makeEdge(unsigned Width) {
  uint64_t Sign = uint64_t{1} << (Width - 1);
  std::array<uint64_t, 8> Edges{0,        1,        ~uint64_t{0},     Sign,
                                Sign - 1, Sign + 1, below(Width + 2), Random()};
  return Edges[below(Edges.size())] & llvm::maskTrailingOnes<uint64_t>(Width);
}

/// A run of ones, repeated and rotated.
uint64_t Sampler::makeMask() {
  unsigned Period = 2 << below(6);
  uint64_t Mask = llvm::maskTrailingOnes<uint64_t>(1 + below(Period - 1));
  for (; Period != 64; Period *= 2)
    Mask |= Mask << Period;
  return std::rotl(Mask, below(64));
}

double Sampler::makeFloat() {
  using Limits = std::numeric_limits<double>;
  std::array<double, 10> Values{
      0,
      Limits::infinity(),
      Limits::quiet_NaN(),
      below(2) != 0 ? Limits::denorm_min() : 1e-40,
      below(2) != 0 ? Limits::max() : 3e38,
      std::ldexp(1, 31 + below(2) + 32 * below(2)),
      below(8) + 0.5,
      1,
      below(100000) / 7.0,
      std::ldexp(Random(), -static_cast<int>(below(70)))};
  return Values[below(Values.size())] * (below(2) != 0 ? 1 : -1);
}

uint64_t Sampler::makeWord(unsigned Kind) {
  // Clearing the quiet bit of a NaN makes it signal.
  auto MakeSingle = [&]() -> uint64_t {
    return below(16) == 0
               ? 0x7FA00000
               : std::bit_cast<uint32_t>(static_cast<float>(makeFloat()));
  };
  if (Kind < 4) {
    uint64_t Word = 0;
    for (unsigned At = 0; At != 64; At += 8 << Kind)
      Word |= makeEdge(8 << Kind) << At;
    return Word;
  }
  if (Kind == 4)
    return Random();
  if (Kind == 5)
    return below(16) == 0 ? 0x7FF4000000000000
                          : std::bit_cast<uint64_t>(makeFloat());
  // Some processors want ones above a single.
  uint64_t High = Kind == 6 ? MakeSingle() : 0xFFFFFFFF;
  return High << 32 | MakeSingle();
}

llvm::APInt Sampler::makeData(unsigned Width, unsigned Kind) {
  if (Width == 1)
    return {1, below(2)};
  if (below(8) == 0)
    Kind = below(NumKinds);
  std::vector<uint64_t> Words(std::max(2U, Width / 64));
  for (uint64_t &Word : Words)
    Word = makeWord(Kind);
  return {Width, Words};
}

uint64_t Sampler::makeImmediate() {
  uint64_t Power = uint64_t{1} << below(below(2) != 0 ? 14 : 64);
  uint64_t Byte = below(256);
  std::array<uint64_t, 9> Values{
      below(16),
      below(72),
      Power - below(2),
      Random() % Power,
      below(64) << below(8),
      makeMask(),
      static_cast<uint64_t>(llvm::SignExtend64<32>(Byte << below(25))),
      static_cast<uint64_t>(
          llvm::SignExtend64<32>((Byte * 0x10001) << 8 * below(2))),
      Random()};
  uint64_t Value = Values[below(Values.size())];
  return below(4) == 0 ? -Value : Value;
}

} // namespace dagsel::prove
