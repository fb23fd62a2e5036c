// How C passes a struct. clang works this out before it writes IR; a front end
// that has no clang asks TargetLowering::classifyStruct.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/SmallVector.h"

namespace dagsel {

/// A struct or a union, as the scalars and vectors in it.
struct StructLayout {
  struct Field {
    MVT VT{};
    uint32_t Offset = 0;
    bool operator==(const Field &) const = default;
  };
  /// In order of offset. Those of a union overlap.
  std::vector<Field> Fields;
  uint32_t Size = 0, Align = 1;
  /// Whether C has one of its integers as a pointer.
  bool HasPointer = false;

  /// The type of which it is just an array of up to four, if that is a float or
  /// a vector of 8 or 16 bytes.
  MVT findHomogeneousType() const;
  bool operator==(const StructLayout &) const = default;
};

struct StructPassing {
  enum Kind : uint8_t {
    /// As values that are loaded from it. The last may reach past its end.
    InPieces,
    /// As one ArgInfo::ByVal, or for a result one ArgInfo::SRet.
    InMemory,
    /// As the address of a copy that the caller makes.
    ByReference,
  };
  struct Piece {
    ArgInfo Info{};
    uint32_t Offset = 0;
  };
  Kind Role = InMemory;
  /// For a parameter in memory: the alignment of its copy.
  uint32_t Align = 1;
  llvm::SmallVector<Piece, 4> Pieces{};

  /// As many of `VT` as cover `Size` bytes, which stay together as an array.
  static StructPassing asArray(MVT VT, uint32_t Size);
};

/// What the parameters of `Sig`, which must be legal or scalars, use up.
ArgumentUsage measureArguments(const TargetLowering &Target,
                               const Signature &Sig);

} // namespace dagsel
