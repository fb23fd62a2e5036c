// The options that clang keeps in its TargetMachine, and not in the IR.
#pragma once

#include "dagsel/Compiler/Compiler.h"

#include "llvm/Support/CodeGen.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace dagsel {

/// Fails, with the name of clang's flag, on one that dagsel cannot honour.
llvm::Expected<CompilerOptions>
readClangOptions(const llvm::Module &IR, const llvm::TargetMachine &Machine,
                 llvm::CodeGenFileType Type);

} // namespace dagsel
