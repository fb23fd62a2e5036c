#include "Prove/Conditions.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace dagsel::prove {

/// Of the outermost choice, below any changes of width.
static std::optional<z3::expr> findCondition(const z3::expr &Bits) {
  if (Bits.is_ite())
    return Bits.arg(0);
  if (is_contained({Z3_OP_EXTRACT, Z3_OP_ZERO_EXT, Z3_OP_SIGN_EXT},
                   Bits.decl().decl_kind()))
    return findCondition(Bits.arg(0));
  return std::nullopt;
}

/// Without the assumptions about the data, many rules ask the same question.
static z3::expr withItsAssumptions(const Query &Q, z3::expr Formula) {
  DenseSet<unsigned> Own;
  for (const z3::expr &Variable : findVariables(Formula))
    Own.insert(Variable.id());
  for (const z3::expr &Assumption : Q.Assumptions)
    if (any_of(findVariables(Assumption),
               [&](const z3::expr &V) { return Own.contains(V.id()); }))
      Formula = Formula && Assumption;
  return Formula;
}

void shareConditions(Query &Q,
                     function_ref<bool(const z3::expr &)> IsImpossible) {
  for (Goal &G : Q.Goals) {
    std::optional<z3::expr> Wanted = findCondition(G.Expected),
                            Tested = findCondition(G.Actual);
    if (widthOf(G.Actual) < 32 || !Wanted || !Tested)
      continue;
    for (const z3::expr &Same : {*Wanted, !*Wanted}) {
      if (!IsImpossible(withItsAssumptions(Q, *Tested != Same)))
        continue;
      z3::expr_vector From(Q.Z), To(Q.Z);
      From.push_back(*Tested);
      To.push_back(Same);
      G.Actual = G.Actual.substitute(From, To);
      break;
    }
  }
}

} // namespace dagsel::prove
