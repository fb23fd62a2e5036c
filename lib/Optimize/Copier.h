// Copies blocks within a body. A value that is used outside its block becomes
// a pending variable, together with its copies.
#pragma once

#include "Optimize/Passes.h"

namespace dagsel::opt {

class Copier {
public:
  explicit Copier(Workspace &W) : W(W), Code(W.Code) {}

  /// The number of its nodes, or None if that is over `Limit` or it may not be
  /// copied. No call is, since its callee may count on that.
  uint32_t measure(uint32_t B, uint32_t Limit) const;
  /// The same for the blocks of an innermost loop.
  uint32_t measureLoop(uint32_t L, uint32_t Limit);
  /// The copy has the same successors, and no predecessor yet.
  uint32_t copyBlock(uint32_t B);
  /// Puts copies of an innermost loop's iteration before it. `Entry` is the
  /// position of the only exit that leads into it.
  void peel(uint32_t L, uint32_t Entry, unsigned Times);

private:
  llvm::ArrayRef<uint32_t> getBlocks(uint32_t L);

  struct Copy {
    /// It counts only while `Block` is the copy that is being made.
    SDValue Value;
    uint32_t Block = None, NumUses = 0;
  };
  Workspace &W;
  Body &Code;
  /// By value.
  std::vector<Copy> Copies;
  /// By loop, once they are needed.
  std::vector<llvm::SmallVector<uint32_t, 4>> Members;
};

} // namespace dagsel::opt
