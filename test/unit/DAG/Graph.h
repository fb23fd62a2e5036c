// A function that is written and read back as s-expressions:
//
//   (store (add x 1) p) (zextload.i8:i32 (add p 4))
//
// The last one is returned, if it has a value. `:type` gives the type of a
// node, which is otherwise that of its operands, and `.word` gives its payload.
// The parameters are c and d (i1), a and b (i8), h (i16), x, y and z (i32), p,
// q and r (i64), w (i128), f and g (f32), and v (v4i32).
#pragma once

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/FoldObserver.h"
#include "dagsel/SelectionDAG/Rewriter.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <functional>
#include <set>

namespace dagsel::test {

class Graph : private FoldObserver {
public:
  explicit Graph(DataLayout Layout = {});

  /// Starts the function again.
  void clear();
  /// Builds the expressions, and gives the value of the last.
  SDValue build(llvm::StringRef Text);
  /// The same, and ends the function.
  void define(llvm::StringRef Text);
  /// Sweeps `DAG` into `Swept`, which must pass the verifier.
  void sweep(bool Combine);

  static std::string show(const SelectionDAG &In, SDValue V);
  /// The effects of the entry block, and then what it returns.
  static std::string show(const SelectionDAG &In);
  /// What an expression folds to.
  std::string fold(llvm::StringRef Text);
  /// What a function combines to.
  std::string combine(llvm::StringRef Text);

  /// The integer that the function returns, by folding constants alone. Nothing
  /// if some step is undefined. `Args` go by the position of the parameter.
  std::optional<uint64_t> evaluate(const SelectionDAG &In,
                                   llvm::ArrayRef<uint64_t> Args);
  static constexpr unsigned NumParams = 15;

  Module M;
  SelectionDAG DAG, Swept;
  Rewriter Sweeper;
  /// The names of the rules that have fired.
  std::set<std::string> Fired;
  unsigned NumShared = 0;
  /// If set, it may put another integer in the place of each that is read.
  std::function<int64_t(int64_t)> Vary;

private:
  struct Expression;
  static Expression parse(llvm::StringRef &Text);
  MVT findType(const Expression &E) const;
  SDValue buildLeaf(const Expression &E, MVT VT);
  SDValue build(const Expression &E, MVT Default);
  SDValue substitute(const SelectionDAG &In, SDValue V,
                     llvm::ArrayRef<uint64_t> Args);

  void folded(const SelectionDAG &, const FoldRule &Rule, const NodeDesc &,
              ValuePair) override {
    Fired.insert(Rule.Name);
  }
  void shared(const SelectionDAG &, SDValue) override { ++NumShared; }

  SelectionDAG Constants;
};

} // namespace dagsel::test
