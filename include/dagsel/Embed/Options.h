// What to compile for, and how.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace dagsel {
struct MachineFunction;
struct NodeDesc;
struct SDValue;
class SelectionDAG;
} // namespace dagsel

namespace dagsel::embed {

struct Options {
  /// If empty, that of the IR; failing that, the host's.
  std::string Triple{};
  /// As for -mcpu, which takes "native" on x86-64, and as for -mattr: "+a,-b".
  std::string CPU{}, Features{};
  bool Optimize = true;
  bool IsPIC = true;
  /// Whether the output is text for GNU as, or an ELF object.
  bool EmitAssembly = false;
  bool FunctionSections = false, DataSections = false;
  /// Whether the compiler checks its own work, which is slow.
  bool Verify = false;
  /// -O3, for a front end that has no optimizer: it inlines, and removes what
  /// is computed or loaded twice. Without `Optimize` it does nothing. See
  /// docs/optimizer.md.
  bool RunOptimizer = false;

  // These see the engine's own types, which may change between versions.

  /// It is asked, before legalization, about each node that has one result and
  /// touches no memory. It builds an equal value, or returns none.
  std::function<SDValue(SelectionDAG &, const NodeDesc &)> Combine{};
  /// Machine passes: on SSA form, and on the code that is to be encoded.
  std::function<void(MachineFunction &)> AfterSelection{}, AfterAllocation{};

  /// The paths of targets that were built outside dagsel, as for -load.
  std::vector<std::string> TargetLibraries{};
};

} // namespace dagsel::embed
