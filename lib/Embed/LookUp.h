// Shuffles whose lanes are chosen as the code runs.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::embed {

/// Builds Builder::shuffleBy.
SDValue lookUpLanes(SelectionDAG &DAG, SDValue Table, SDValue Indices);

} // namespace dagsel::embed
