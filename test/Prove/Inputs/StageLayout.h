// Where a target's registers and flags are in a Stage.
#pragma once

#include "Stage.h"

#include "dagsel/Prove/Description.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/MapVector.h"

namespace dagsel::prove {

struct Trial {
  Stage Start{}, Expected{};
  /// The bits of `Expected` that the semantics fix.
  Stage IsKnown{};
  /// The instruction and its inputs, for a report.
  std::string Text;
  std::vector<PhysReg> Registers{};
};

class StageLayout {
public:
  explicit StageLayout(const Description &Desc);

  /// Of a Register or a Flag.
  void write(Stage &Image, const llvm::Record *Register,
             const llvm::APInt &Bits) const;
  /// Names the first thing in which a run differs from its prediction, if any.
  std::string findDifference(Trial &Wanted, Stage Actual) const;

private:
  struct Place {
    /// In bits.
    size_t First;
    unsigned Width;
    /// If not, it is scratch space unless an operand names it.
    bool IsKept;
  };

  const Description &Desc;
  llvm::MapVector<const llvm::Record *, Place> Places;
};

std::string spellBits(const llvm::APInt &Bits);

} // namespace dagsel::prove
