// Relates the operands of instructions to the bits that encode them.
#pragma once

#include "dagsel/Patterns/TargetModel.h"

namespace dagsel::tblgen {

/// For a description that includes LoadStore.td. Gives each immediate the range
/// that it has room for, and reports the registers and reaches that have none.
void fitOperandsToFields(TargetModel &Target);

} // namespace dagsel::tblgen
