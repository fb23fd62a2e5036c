// Collects the sizes of frames, for -fstack-usage and -Wframe-larger-than.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <map>
#include <mutex>

namespace dagsel {

struct MachineFunction;

struct FrameReport {
  std::string Function;
  /// The bytes by which its prologue moves the stack pointer, apart from any
  /// realignment, and the most that its attributes want no warning for.
  uint64_t Size, QuietSize;
  /// Its body may move the stack pointer further.
  bool IsDynamic;

  /// A line of gcc's .su files. `Place` is a file, with or without a line.
  std::string describe(llvm::StringRef Place) const;
};

class FrameLog {
public:
  /// Without `WantsAll` it keeps only those of functions that set a limit.
  explicit FrameLog(bool WantsAll) : WantsAll(WantsAll) {}

  /// Any thread may call it.
  void add(const MachineFunction &MF);

  /// By the numbers of their symbols.
  std::map<uint32_t, FrameReport> Reports;

private:
  bool WantsAll;
  std::mutex Adding;
};

} // namespace dagsel
