// How the tools read their input.
#pragma once

#include "dagsel/LLVMImport/LLVMImporter.h"

namespace dagsel {

/// LLVMImporter::parse for a program that owns its process. LLVM's readers
/// crash on some damaged files; here that ends the process with a message from
/// `Tool` and exit status 1.
llvm::Expected<std::unique_ptr<LLVMImporter>>
readIR(llvm::StringRef Tool, llvm::MemoryBufferRef Buffer, bool Verify = true);

} // namespace dagsel
