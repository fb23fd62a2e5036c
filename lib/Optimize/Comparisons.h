// Front ends convert the sides of a comparison to one type, as C does. Without
// the conversions, it can read memory, and tests of one value look alike.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::opt {

/// As SelectionDAG::getSetCC, but of the values from before any conversion.
SDValue getPlainSetCC(SelectionDAG &DAG, SDValue Left, SDValue Right,
                      ISD::CondCode CC, MVT VT);

} // namespace dagsel::opt
