// Which value each variable has at each selected instruction. Later passes may
// move or drop instructions, but each that is left shows the variables as they
// were at its Source.
#pragma once

#include "Machine/Debug/Agreement.h"
#include "dagsel/Machine/DebugNotes.h"

#include "llvm/ADT/DenseMap.h"

namespace dagsel {

class Assignments {
public:
  static constexpr uint32_t None = UINT32_MAX;

  /// Bits of a variable that each binding covers wholly or not at all.
  struct Part {
    uint32_t Variable = 0, FirstBit = 0, NumBits = 0;
    /// The binding that it has at the cursor, or None.
    uint32_t Current = None;
    /// The one that it has throughout, if it lives in the frame.
    uint32_t Home = None;
    /// Any of its bindings, and whether there are others that differ.
    uint32_t Some = None;
    /// From this block on, its scope has no code.
    uint32_t EndBlock = 0;
    /// For enter(): the binding that it is about to get.
    uint32_t Incoming = None;
    bool Varies = false;
    bool IsListed = false;
  };

  /// `MF` is as selection has left it.
  void analyze(const MachineFunction &MF);
  /// Moves the cursor. Returns how many steps that took.
  size_t moveTo(uint32_t Source);

  llvm::ArrayRef<Part> getParts(uint32_t Variable) const {
    return llvm::ArrayRef(Parts).slice(
        FirstParts[Variable], FirstParts[Variable + 1] - FirstParts[Variable]);
  }

  std::vector<Part> Parts;
  /// No part ever moves, as is usual at -O0, so there is nothing to follow.
  bool IsSettled = false;
  /// Those that have a binding at the cursor are among these.
  std::vector<uint32_t> Listed;
  /// Those whose binding has changed, some more than once. The caller may clear
  /// it.
  std::vector<uint32_t> Changed;

private:
  struct Event {
    uint32_t Position, Part, Binding, Undone = None;
  };

  void findLives(const MachineFunction &MF);
  void divideVariables();
  void listEvents(size_t NumBlocks);
  uint32_t findEqual(uint32_t Binding);
  void set(uint32_t Part, uint32_t Binding);
  void enter(uint32_t Block);
  /// Lists in `Scratch` the bindings that hold at the end of the block.
  void leave(uint32_t Block);
  /// What `Scratch` comes to at the other end of an edge.
  llvm::ArrayRef<Agreement::Pair> cross(const DebugNotes &All, uint32_t Edge);

  const debug::Function *Source = nullptr;
  debug::Notes *Notes = nullptr;
  /// By variable, and one more.
  std::vector<uint32_t> FirstParts;
  /// By scope: one more than the last block that has code of it.
  std::vector<uint32_t> ScopeEnds;
  /// By Source.
  std::vector<uint32_t> BlockOf;
  /// By block and in order, and where each block's start.
  std::vector<Event> Events;
  std::vector<uint32_t> FirstEvents;
  llvm::DenseMap<uint64_t, uint32_t> ByHash;
  Agreement Entries;
  std::vector<Agreement::Pair> Scratch, Crossed, Given;

  uint32_t CurrentBlock = None, NextEvent = 0;
};

} // namespace dagsel
