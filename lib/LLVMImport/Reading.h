// Reads LLVM IR without ever printing or aborting on input that is invalid.
#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace dagsel {

/// Takes text or bitcode.
llvm::Expected<std::unique_ptr<llvm::Module>>
readModule(llvm::MemoryBufferRef Buffer, llvm::LLVMContext &Context);

/// The error names the first function that is invalid.
/// As LLVM does, it drops debug info that is invalid, and then sets the flag.
llvm::Error verifyModule(llvm::Module &IR, bool &HasLostDebugInfo);

} // namespace dagsel
