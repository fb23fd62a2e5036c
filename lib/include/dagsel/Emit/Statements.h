// Fills in the text of inline assembly.
#pragma once

#include "dagsel/Emit/TargetEmitter.h"

#include "llvm/Support/Error.h"

namespace dagsel {

/// The three parts of an AsmStatement. Each is empty or ends with a newline.
struct FilledStatement {
  std::string Before, Text, After;
};

/// `Names` must write to `Scratch`, which is left empty. `Serial` differs for
/// each statement of a file.
llvm::Expected<FilledStatement>
fillStatement(const MachineFunction &MF, const MachineInstr &MI,
              const TargetEmitter &Target, unsigned Serial, AsmNames &Names,
              llvm::raw_string_ostream &Scratch);

} // namespace dagsel
