// A constant is a smaller one, shifted left, plus twelve bits. Each round takes
// at least twelve bits off, so there are at most three before an LUI will do.

#include "RISCVConstants.h"

#include "RISCV.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel::RISCV {

static void buildFromTheTop(int64_t Value, ConstantSteps &Steps) {
  auto Low = static_cast<int32_t>(llvm::SignExtend64<12>(Value));
  uint64_t High = static_cast<uint64_t>(Value) - Low;
  if (llvm::isInt<32>(Value)) {
    if (High != 0)
      Steps.push_back({LUI, static_cast<int32_t>(High >> 12 & 0xFFFFF)});
    // Just below 2^31, the LUI is negative and the sum must wrap at 32 bits.
    if (Low != 0 || High == 0)
      Steps.push_back({llvm::isInt<32>(High) ? ADDI : ADDIW, Low});
    return;
  }
  int Shift = std::countr_zero(High);
  int64_t Rest = static_cast<int64_t>(High) >> Shift;
  // An LUI brings twelve zeros of its own.
  if (Shift > 12 && !llvm::isInt<12>(Rest) && llvm::isInt<20>(Rest)) {
    Shift -= 12;
    Rest *= 4096;
  }
  buildFromTheTop(Rest, Steps);
  Steps.push_back({SLLI, Shift});
  if (Low != 0)
    Steps.push_back({ADDI, Low});
}

ConstantSteps buildConstant(int64_t Value) {
  ConstantSteps Best;
  buildFromTheTop(Value, Best);
  if (Best.size() <= 2 || Value < 0)
    return Best;
  // Leading zeros can be shifted in last, so the bits shifted out are free.
  int Zeros = std::countl_zero(static_cast<uint64_t>(Value));
  for (uint64_t Fill : {llvm::maskTrailingOnes<uint64_t>(Zeros), uint64_t{0}}) {
    ConstantSteps Other;
    buildFromTheTop(static_cast<uint64_t>(Value) << Zeros | Fill, Other);
    Other.push_back({SRLI, Zeros});
    if (Other.size() < Best.size())
      Best = Other;
  }
  return Best;
}

} // namespace dagsel::RISCV
