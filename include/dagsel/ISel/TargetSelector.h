// What the matcher needs of a target, and what a target's predicates and
// complex patterns can ask of the matcher.
#pragma once

#include "dagsel/ISel/MatcherTable.h"
#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

struct TargetSelector {
  const MatcherTable *Matcher = nullptr;
  const MachineTables *Machine = nullptr;
  FeatureMask Features = 0;
  bool IsPIC = true;
};

class MatchContext {
public:
  MatchContext(const SelectionDAG &DAG, const TargetSelector &Target,
               const Schedule &Order)
      : DAG(DAG), Target(Target), Order(Order) {}

  bool hasOneUse(SDValue V) const { return Order.getNumUses(V) == 1; }
  bool isUnused(SDValue V) const { return Order.getNumUses(V) == 0; }
  /// A later instruction needs the value in a register, so folding it into this
  /// one would save nothing.
  bool isInRegister(SDValue V) const { return RegisterOf[V.Id] != NoRegister; }
  /// The block that the instructions will go in.
  BlockId getBlock() const { return Block; }

  // A complex pattern may still lose to a later test, so it only names values.
  // They get their registers and pool entries once the whole pattern matches.

  static MachineOperand inRegister(SDValue V, uint8_t TargetFlags = 0) {
    return {MachineOperand::Virtual, false, 0, TargetFlags, V.Id};
  }
  /// `V` is a constant, or a BUILD_VECTOR of constants and UNDEFs.
  static MachineOperand inConstantPool(SDValue V) {
    return MachineOperand::indexed(MachineOperand::ConstantPool, V.Id);
  }

  const SelectionDAG &DAG;
  const TargetSelector &Target;
  const Schedule &Order;

protected:
  static constexpr VirtReg NoRegister{~0U};

  /// By SDValue. Leaves have none: they are made again for each use.
  VirtReg *RegisterOf = nullptr;
  BlockId Block = BlockId::Entry;
};

} // namespace dagsel
