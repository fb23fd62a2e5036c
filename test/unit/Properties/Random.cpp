#include "Random.h"

#include "llvm/ADT/APFloat.h"

namespace dagsel::test {

using llvm::APFloat;
using llvm::APInt;

APInt Random::getBits(MVT VT) {
  unsigned Width = VT.getSizeInBits();
  std::vector<uint64_t> Words(APInt::getNumWords(Width));
  for (uint64_t &Word : Words)
    Word = next();
  APInt Any(Width, Words);
  if (VT.isFloatingPoint()) {
    constexpr double Infinity = std::numeric_limits<double>::infinity();
    APFloat Value(pick({0.0, 0.0, 1.0, 1.0, 2.0, 0.5, 1.5, 2.5, 3.0, 0.1, 255.0,
                        0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-140, 1e300,
                        Infinity, std::numeric_limits<double>::quiet_NaN()}));
    bool IsInexact = false;
    Value.convert(VT.getFloatSemantics(), APFloat::rmTowardZero, &IsInexact);
    if (percent(25)) {
      Value.convertFromAPInt(Any, true, APFloat::rmTowardZero);
      Value = scalbn(Value, -int(below(Width + 4)), APFloat::rmTowardZero);
    } else if (percent(15)) {
      Value.next(percent(50));
    }
    return (percent(35) ? -Value : Value).bitcastToAPInt();
  }
  unsigned Bit = below(Width);
  if (percent(40))
    Bit = ((Bit & ~7) + Width - below(2)) % Width;
  APInt Value = Any;
  switch (below(10)) {
  case 0:
  case 1:
    return APInt(64, below(3) - 1ULL).sextOrTrunc(Width);
  case 2:
    return APInt(64, below(2 * Width + 1)).zextOrTrunc(Width);
  case 3:
    Value = APInt::getSignMask(Width);
    break;
  case 4:
    Value = APInt::getOneBitSet(Width, Bit);
    break;
  case 5:
    Value = APInt::getLowBitsSet(Width, Bit);
    break;
  case 6:
    Value = APInt::getBitsSet(Width, Bit, Bit + 1 + below(Width - Bit));
    break;
  case 7:
    Value = Any.lshr(Bit);
    break;
  default:
    break;
  }
  return percent(70) ? Value : percent(50) ? ~Value : -Value;
}

} // namespace dagsel::test
