// Classifies the structs of C, as the System V ABI and Microsoft's do.

#include "X86.h"
#include "X86Lowering.h"
#include "dagsel/SelectionDAG/StructPassing.h"

using namespace dagsel;

/// For each eight bytes that hold anything, an integer or a double. A long
/// value that is alone goes whole.
static StructPassing classifyWords(const StructLayout &Struct, bool HasAVX) {
  bool IsAlone = llvm::all_equal(Struct.Fields);
  MVT Whole;
  std::array<MVT, 2> Words{};
  for (auto [VT, Offset] : Struct.Fields) {
    uint32_t Size = std::bit_ceil(VT.getStoreSize());
    if (Offset % Size != 0)
      return {};
    if (IsAlone && Size == Struct.Size &&
        (VT == MVT::f80 || (VT.isVector() && Size == 32 && HasAVX)))
      return {StructPassing::InPieces, 1, {{{VT}}}};
    if (Struct.Size > 16 || VT == MVT::f80)
      return {};
    bool IsInteger = VT.isScalarInteger() || (VT.isVector() && Size <= 4);
    if (Size == 16 && !IsInteger)
      Whole = MVT::v2i64;
    for (uint32_t No = Offset / 8; 8 * No < Offset + Size; ++No)
      Words[No] = IsInteger || Words[No] == MVT::i64 ? MVT::i64 : MVT::f64;
  }
  // The upper half stays with the lower unless something else starts in it.
  if (Whole && Words == std::array{MVT::f64, MVT::f64} &&
      Struct.Fields.back().Offset < 8)
    return {StructPassing::InPieces, 1, {{{Whole}}}};
  StructPassing How{StructPassing::InPieces};
  for (uint32_t No = 0; No != Words.size(); ++No)
    if (Words[No])
      How.Pieces.push_back({{Words[No]}, 8 * No});
  return How;
}

std::optional<StructPassing>
X86Lowering::classifyStruct(const StructLayout &Struct, const Signature &Before,
                            bool IsResult) const {
  const CallingConvention &ABI = getConvention(Before.Convention);
  if (ABI.SharesPositions) {
    if (Struct.Size <= 8 && std::has_single_bit(Struct.Size))
      return StructPassing{StructPassing::InPieces, 1, {{{MVT::i64}}}};
    return StructPassing{IsResult ? StructPassing::InMemory
                                  : StructPassing::ByReference};
  }
  StructPassing How = classifyWords(Struct, hasFeatures(X86::FeatureAVX));
  if (IsResult)
    return How;
  // It goes in registers whole, or not at all.
  ArgumentUsage Used = measureArguments(*this, Before);
  bool Fits = How.Role == StructPassing::InPieces;
  for (const StructPassing::Piece &Each : How.Pieces)
    Fits &= Each.Info.VT.isScalarInteger()
                ? Used.NumIntegerRegs++ < ABI.IntegerArguments.size()
                : Each.Info.VT != MVT::f80 &&
                      Used.NumFloatRegs++ < ABI.FloatArguments.size();
  return Fits ? How
              : StructPassing{StructPassing::InMemory,
                              std::max(Struct.Align, 8U)};
}
