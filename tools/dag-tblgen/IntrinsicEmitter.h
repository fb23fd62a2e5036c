// The part of -gen-lowering that comes from IntrinsicRule records.
#pragma once

#include "dagsel/Patterns/TargetModel.h"

namespace dagsel::tblgen {

/// Writes the IntrinsicTable `IntrinsicRules`, and declares its functions.
void writeIntrinsics(const TargetModel &Target, llvm::raw_ostream &OS);

} // namespace dagsel::tblgen
