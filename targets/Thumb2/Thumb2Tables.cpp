// Defines Thumb2::Lowering and Thumb2::Machine.

#include "Thumb2.h"

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "Thumb2GenDescriptors.inc"
#include "Thumb2GenLowering.inc"
