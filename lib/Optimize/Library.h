// What the optimizer knows of the functions that it has finished.
#pragma once

#include "Optimize/Body.h"
#include "dagsel/Module/Module.h"

namespace dagsel::opt {

/// A body as a call needs it, to take its place.
struct Template {
  std::shared_ptr<const Body> Code;
  /// Its reachable blocks, each after its dominators.
  std::vector<uint32_t> Order;
  /// Roughly its instructions.
  uint32_t Size = 0;
  /// The part of its size that is in blocks that never return.
  uint32_t ColdSize = 0;
  uint64_t FrameSize = 0;
  bool HasCalls = false, HasLoops = false;
  /// Its own frame may save a register that some callee does not.
  bool CallsOtherConventions = false;
  /// Some target might have to realign the stack for its frame.
  bool IsOveraligned = false;
};

struct Library {
  struct Entry {
    /// A bit for each alias class that a call may write.
    uint64_t Writes = ~uint64_t{0};
    /// Null unless it can be inlined.
    std::unique_ptr<Template> Inlined;
    /// No code of the module names it, or else only one call needs it.
    bool IsNeverCalled = false, IsCalledOnce = false;
  };

  explicit Library(const Module &M) : M(M) {}
  Entry &getEntry(SymbolId Id) {
    if (index(Id) >= Entries.size())
      Entries.resize(M.getSymbolLimit());
    return Entries[index(Id)];
  }
  /// Null unless `Address` is that of a function that may have an entry.
  const Entry *findCallee(const Node &Address) const {
    return Address.Opc == ISD::GlobalAddress && Address.Payload < Entries.size()
               ? &Entries[Address.Payload]
               : nullptr;
  }

  const Module &M;
  Records Shared;
  /// By symbol.
  std::vector<Entry> Entries;
};

} // namespace dagsel::opt
