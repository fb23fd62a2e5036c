// The matcher table, and the small functions that its patterns name.

#include "RISCV.h"
#include "RISCVConstants.h"
#include "dagsel/LoadStore/Selection.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"

namespace dagsel::RISCV {
namespace {

bool selectOrZero(const MatchContext &Context, SDValue V, MachineOperand *Out) {
  *Out = Context.DAG.getConstantValue(V) == 0U ? MachineOperand::physical(ZERO)
                                               : MatchContext::inRegister(V);
  return true;
}

bool selectLowHalf(const MatchContext &Context, SDValue V,
                   MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  return selectOrZero(
      Context,
      N.Opc == ISD::TRUNCATE && !Context.isInRegister(V) ? N.Ops[0] : V, Out);
}

bool selectLowSymbol(const MatchContext &Context, SDValue V,
                     MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  if (N.Opc != ISD::GlobalAddress || !llvm::isInt<21>(N.getSymbolOffset()) ||
      Context.DAG.getModule()[N.getSymbol()].IsFar)
    return false;
  Out[0] = MachineOperand::symbol(N.getSymbol());
  Out[1] = MachineOperand::imm(static_cast<int32_t>(N.getSymbolOffset()));
  return true;
}

/// The branches that test the other conditions have their operands swapped.
int64_t getCondition(ISD::CondCode CC) {
  if (ISD::isEqualitySetCC(CC))
    return CC == ISD::SETEQ ? COND_EQ : COND_NE;
  return (ISD::isSignedIntSetCC(CC) ? COND_LT : COND_LTU) +
         int{ISD::isTrueWhenEqual(CC)};
}

} // namespace
} // namespace dagsel::RISCV

#include "RISCVGenMatcher.inc"
