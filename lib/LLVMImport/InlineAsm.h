// What the IR alone says of inline assembly.
#pragma once

#include "llvm/IR/InlineAsm.h"

namespace dagsel {

inline bool hasText(const llvm::InlineAsm &Asm) {
  return !llvm::StringRef(Asm.getAsmString()).trim().empty();
}

/// An operand that names a register may take an instruction to get there.
inline bool mayNeedAssembler(const llvm::InlineAsm &Asm) {
  // The clobbers come last.
  llvm::StringRef Constraints = Asm.getConstraintString();
  return hasText(Asm) || Constraints.split('~').first.contains('{');
}

} // namespace dagsel
