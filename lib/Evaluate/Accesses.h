// The meaning of the nodes that read or write memory.
#pragma once

#include "Evaluate/Memory.h"

namespace dagsel::eval {

/// An address, a size or a condition, on which the run depends.
uint64_t requireDefined(const Lane &Value, Halt &Stop);

/// For an opcode with the trait ISD::Memory.
Outcome evaluateAccess(const NodeDesc &Desc,
                       llvm::ArrayRef<RuntimeValue> Operands, Memory &Heap,
                       Halt &Stop);

} // namespace dagsel::eval
