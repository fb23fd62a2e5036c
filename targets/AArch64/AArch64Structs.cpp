// Classifies the structs of C, as the AAPCS64 does.

#include "AArch64Lowering.h"
#include "dagsel/SelectionDAG/StructPassing.h"

using namespace dagsel;

std::optional<StructPassing>
AArch64Lowering::classifyStruct(const StructLayout &Struct, const Signature &,
                                bool IsResult) const {
  if (MVT Member = Struct.findHomogeneousType(); Member && hasVectors())
    return StructPassing::asArray(Member, Struct.Size);
  if (Struct.Size > 16)
    return StructPassing{IsResult ? StructPassing::InMemory
                                  : StructPassing::ByReference};
  // What counts is the alignment of its fields, and not any that it was given.
  for (const StructLayout::Field &Each : Struct.Fields)
    if (Each.VT.getStoreSize() == 16 && Struct.Align == 16)
      return StructPassing{StructPassing::InPieces, 1, {{{MVT::i128}}}};
  return StructPassing::asArray(MVT::i64, Struct.Size);
}
