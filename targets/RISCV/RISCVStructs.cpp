// Classifies the structs of C, as the psABI does.

#include "RISCV.h"
#include "RISCVLowering.h"
#include "dagsel/SelectionDAG/StructPassing.h"

using namespace dagsel;

/// Whether it is a float, alone or with one more number, and each has a
/// register of its kind left.
static bool goesByFields(const StructLayout &Struct,
                         const CallingConvention &ABI, ArgumentUsage Used,
                         unsigned IntegerBits, unsigned FloatBits) {
  bool HasFloat = false;
  uint32_t End = 0;
  for (auto [VT, Offset] : Struct.Fields) {
    if (VT.isVector() ||
        VT.getSizeInBits() > (VT.isFloatingPoint() ? FloatBits : IntegerBits) ||
        Offset < End ||
        (VT.isFloatingPoint()
             ? Used.NumFloatRegs++ == ABI.FloatArguments.size()
             : Used.NumIntegerRegs++ == ABI.IntegerArguments.size()))
      return false;
    HasFloat |= VT.isFloatingPoint();
    End = Offset + VT.getStoreSize();
  }
  return HasFloat && !Struct.HasPointer && Struct.Fields.size() <= 2;
}

std::optional<StructPassing>
RISCVLowering::classifyStruct(const StructLayout &Struct,
                              const Signature &Before, bool IsResult) const {
  StructPassing How{StructPassing::InPieces};
  if (goesByFields(Struct, getConvention(Before.Convention),
                   measureArguments(*this, Before), 8 * WordSize,
                   RISCV::getFloatBitsOfABI(getFeatures()))) {
    for (auto [VT, Offset] : Struct.Fields)
      How.Pieces.push_back({{VT}, Offset});
    return How;
  }
  if (Struct.Size > 2 * WordSize)
    return StructPassing{IsResult ? StructPassing::InMemory
                                  : StructPassing::ByReference};
  if (Struct.Align < 2 * WordSize)
    return StructPassing::asArray(WordVT, Struct.Size);
  How.Pieces.push_back({{MVT::getInteger(16 * WordSize)}});
  return How;
}
