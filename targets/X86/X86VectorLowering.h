// Custom lowering and combines of SSE and AVX vectors.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::X86 {

/// For a `Custom` request with a vector result or operand. No value asks for
/// the generic expansion.
SDValue lowerVectorOperation(const TargetLowering &TLI, SelectionDAG &DAG,
                             const NodeDesc &Desc);

/// An FP_EXTEND from halves to floats, or the FP_ROUND back, with F16C. It
/// gives no value for some vectors.
SDValue convertHalves(const TargetLowering &TLI, SelectionDAG &DAG,
                      const NodeDesc &Desc);

/// Lets a legal FMA take over negations, and a load. It may give no value.
SDValue combineFusedOperation(SelectionDAG &DAG, const NodeDesc &Desc);

} // namespace dagsel::X86
