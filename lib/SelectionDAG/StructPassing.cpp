#include "dagsel/SelectionDAG/StructPassing.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel {

MVT StructLayout::findHomogeneousType() const {
  constexpr unsigned MaxMembers = 4;
  MVT First = Fields.front().VT;
  uint32_t Each = First.getStoreSize(), End = 0;
  if (First.isVector() ? Each != 8 && Each != 16 : !First.isFloatingPoint())
    return {};
  for (auto [VT, Offset] : Fields) {
    bool IsAlike = First.isVector() ? VT.isVector() && VT.getStoreSize() == Each
                                    : VT == First;
    if (!IsAlike || Offset > End || Offset % Each != 0)
      return {};
    End = Offset + Each;
  }
  return End == Size && Size <= MaxMembers * Each ? First : MVT();
}

StructPassing StructPassing::asArray(MVT VT, uint32_t Size) {
  StructPassing How{InPieces};
  ArgInfo Next{.VT = VT,
               .Within = VT.isScalarInteger() ? ArgInfo::IntegerArray
                                              : ArgInfo::Array};
  for (uint32_t Offset = 0; Offset < Size; Offset += VT.getStoreSize()) {
    How.Pieces.push_back({Next, Offset});
    Next.Flags = ArgInfo::Follows;
  }
  return How;
}

ArgumentUsage measureArguments(const TargetLowering &Target,
                               const Signature &Sig) {
  MVT Word = Target.getDataLayout().PointerVT;
  llvm::SmallVector<ArgPart, 16> Parts;
  for (uint32_t No = 0; No != Sig.Params.size(); ++No) {
    MVT VT = Target.getPassingType(Sig.Params[No], Sig, /*IsResult=*/false);
    if (Target.isTypeLegal(VT) || VT.isVector()) {
      Parts.push_back({VT, No});
      continue;
    }
    uint32_t Count = llvm::divideCeil(VT.getSizeInBits(), Word.getSizeInBits());
    Parts.append(Count, {Word, No, Count});
  }
  return Target.layOutArguments(Sig, Parts);
}

std::optional<StructPassing>
TargetLowering::classifyStruct(const StructLayout &, const Signature &,
                               bool /*IsResult*/) const {
  return std::nullopt;
}

} // namespace dagsel
