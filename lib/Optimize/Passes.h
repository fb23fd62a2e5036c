// The passes that edit a body in place. Each needs an up-to-date Flow.
#pragma once

#include "Optimize/Memory.h"
#include "Optimize/Variables.h"

namespace dagsel::opt {

/// The function at hand, and what is known of it.
struct Workspace {
  explicit Workspace(const Library &Known) : Known(Known), Heap(Known) {}

  const Library &Known;
  Body Code;
  Flow Graph;
  Memory Heap;
  Variables Pending;
  /// Working memory, which any pass may use.
  std::vector<SDValue> Values;
  std::vector<uint32_t> Numbers;
};

/// Removes dead nodes and parameters, counts uses, and leaves no operand that
/// has been replaced. All passes but inlining need a pruned body.
void prune(Workspace &W);

/// What a replay may find after a pass.
enum class Gain : uint8_t { Nothing, Branches, Values };

// Those that return true, or add blocks, have changed the edges.

/// Null if the pruned body cannot take the place of a call.
std::unique_ptr<Template> makeTemplate(const Workspace &W);
bool inlineCalls(Workspace &W, Records &Shared);

/// Joins blocks, skips empty ones, and turns short branches into selects.
bool flatten(Workspace &W);

// These leave variables pending.

/// Takes the parts of private frame objects out of memory.
void promoteSlots(Workspace &W);
/// Unrolls and rotates loops, and threads jumps. The body may have been
/// flattened since it was pruned.
Gain duplicateBlocks(Workspace &W);
Gain hoistInvariants(Workspace &W);

} // namespace dagsel::opt
