// What the matcher needs of a target, and what a target's predicates and
// complex patterns can ask of the matcher.
#pragma once

#include "dagsel/ISel/MatcherTable.h"
#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

class MatchContext;

struct TargetSelector {
  const MatcherTable *Matcher = nullptr;
  const MachineTables *Machine = nullptr;
  FeatureMask Features = 0;
  bool IsPIC = true;
  /// The complex pattern and the slots of an address in inline assembly. They
  /// end with an immediate. Without them, such an address is one register.
  bool (*SelectAsmAddress)(const MatchContext &, SDValue,
                           MachineOperand *) = nullptr;
  llvm::ArrayRef<OperandDesc> AsmAddress{};
  /// As TargetLowering::getReservedByUser.
  RegUnitMask ReservedByUser = 0;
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

/// A complex pattern for a shift that reads only the low `Bits` bits of its
/// count. It looks through whatever keeps those.
template <unsigned Bits>
bool selectShiftCount(const MatchContext &Context, SDValue V,
                      MachineOperand *Out) {
  const SelectionDAG &DAG = Context.DAG;
  auto KeepsCount = [&](const Node &N) {
    if (N.Opc == ISD::AND)
      return (~DAG.getConstantValue(N.Ops[1]).value_or(0) &
              ((1U << Bits) - 1)) == 0;
    return N.Opc >= ISD::TRUNCATE && N.Opc <= ISD::ANY_EXTEND &&
           DAG.getType(N.Ops[0]) != MVT::i1;
  };
  for (unsigned Depth = 0; Depth != 3 && KeepsCount(DAG[V]); ++Depth)
    V = DAG[V].Ops[0];
  *Out = MatchContext::inRegister(V);
  return true;
}

} // namespace dagsel
