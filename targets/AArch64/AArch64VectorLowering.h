// Custom lowering of NEON vectors.
#pragma once

#include "AArch64.h"
#include "dagsel/SelectionDAG/VectorLowering.h"

namespace dagsel::AArch64 {

/// For a `Custom` request with a vector result or operand. No value asks for
/// the generic expansion.
SDValue lowerVectorOperation(const VectorNodeBuilder &B, const NodeDesc &Desc);

/// The length of the mask gives the width of its lanes, and the result has the
/// type `VT` whatever that width is. `Second` may be left out.
SDValue lowerShuffle(const VectorNodeBuilder &B, MVT VT, SDValue First,
                     SDValue Second, llvm::ArrayRef<int> Mask);

} // namespace dagsel::AArch64
