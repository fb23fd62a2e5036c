// Defines X86::Lowering and X86::Machine.

#include "X86.h"

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "X86GenDescriptors.inc"
#include "X86GenLowering.inc"
