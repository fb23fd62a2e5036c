// Classifies the structs of C, as the AAPCS and its VFP variant do.

#include "Thumb2Lowering.h"
#include "dagsel/SelectionDAG/StructPassing.h"

using namespace dagsel;

std::optional<StructPassing>
Thumb2Lowering::classifyStruct(const StructLayout &Struct,
                               const Signature &Before, bool IsResult) const {
  if (MVT Member = Struct.findHomogeneousType();
      Member && usesFloatRegisters(Before) &&
      (Member.isVector() || Member == MVT::f32 || Member == MVT::f64))
    return StructPassing::asArray(Member, Struct.Size);
  if (Struct.Size <= 4)
    return StructPassing::asArray(MVT::i32, Struct.Size);
  // A copy may start in the core registers, and go on to the stack. What counts
  // is the alignment of its fields, and not any that it was given.
  bool IsLong = Struct.Align >= 8 &&
                std::ranges::any_of(Struct.Fields, [](const auto &Each) {
                  return Each.VT.getStoreSize() >= 8;
                });
  return StructPassing{StructPassing::InMemory, IsLong && !IsResult ? 8U : 4U};
}
