// Tells gdb and perf of code that no file holds.
#pragma once

#include "dagsel/Object/ObjectFile.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace dagsel::jit {

/// gdb knows of the object for as long as this lives.
class GDBEntry {
public:
  /// The headers of the object's sections must hold their addresses.
  explicit GDBEntry(std::string Object);
  GDBEntry(const GDBEntry &) = delete;
  GDBEntry &operator=(const GDBEntry &) = delete;
  ~GDBEntry();

  /// What gdb reads.
  struct Link {
    Link *Next = nullptr, *Previous = nullptr;
    const char *Start = nullptr;
    uint64_t Size = 0;
  };

private:
  std::string Object;
  Link Listed;
};

/// Appends to this process's map. Each line is an address and a size, both in
/// hexadecimal, and a name.
llvm::Error appendToPerfMap(llvm::StringRef Lines);

/// Appends a function that has been loaded to this process's jitdump file.
llvm::Error appendToJitDump(uint16_t Machine, llvm::StringRef Name,
                            llvm::ArrayRef<uint8_t> Code,
                            llvm::ArrayRef<ObjectFile::SourceLine> Lines);

} // namespace dagsel::jit
