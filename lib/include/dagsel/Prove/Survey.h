// Work on a description that needs to see its target select real functions.
#pragma once

#include "dagsel/Prove/Description.h"

namespace llvm {
class Regex;
} // namespace llvm

namespace dagsel {
class SelectionDAG;
struct TargetSelector;
} // namespace dagsel

namespace dagsel::prove {

class Survey {
public:
  virtual ~Survey() = default;
  /// `DAG` is ready for selection by `Target`, which was built from the
  /// description.
  virtual llvm::Error add(const SelectionDAG &DAG,
                          const TargetSelector &Target) = 0;
  /// Returns false if it has found a fault.
  virtual bool report(llvm::raw_ostream &OS) = 0;
};

/// Proves what the C++ answers, each time that it is asked something new,
/// against its contract. `Limit` is as for decide().
std::unique_ptr<Survey> checkContracts(const Description &Desc, unsigned Limit);

struct SuggestOptions {
  unsigned Limit;
  /// For how many fragments to try pairs of instructions too.
  unsigned NumPairSearches;
  /// If set, selection lacks the patterns whose place or text it matches.
  const llvm::Regex *Without;
};
/// Finds cheaper patterns for what took several instructions.
std::unique_ptr<Survey> suggestPatterns(const Description &Desc,
                                        SuggestOptions Options);

} // namespace dagsel::prove
