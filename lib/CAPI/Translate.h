// Turns the C API's numbers and records into those of the C++ one. Each
// function fails the builder if it is given something that it does not know.
#pragma once

#include "Handles.h"

#include "llvm/ADT/SmallVector.h"

namespace dagsel::embed {

ISD::NodeType toOpcode(dagsel_builder *B, unsigned Number);
ISD::CondCode toCondition(dagsel_builder *B, unsigned Number);
Scope toScope(dagsel_builder *B, unsigned Number);
Ordering toOrdering(dagsel_builder *B, unsigned Number);
llvm::SmallVector<Value, 8> toValues(dagsel_builder *B,
                                     const dagsel_value *Items, size_t Count);
FunctionType toFunctionType(dagsel_builder *B,
                            const dagsel_function_type *Type);

} // namespace dagsel::embed
