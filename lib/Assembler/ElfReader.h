// For a client that takes an ObjectFile, such as the JIT: MC writes only ELF.
#pragma once

#include "dagsel/Emit/FileWriter.h"

#include "llvm/ADT/StringRef.h"

namespace dagsel {

/// Gives `Consume` the sections that are loaded, and their symbols.
llvm::Error readElf(llvm::StringRef Bytes, const TargetEmitter &Target,
                    const ObjectConsumer &Consume);

} // namespace dagsel
