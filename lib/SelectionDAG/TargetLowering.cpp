#include "dagsel/SelectionDAG/TargetLowering.h"

using namespace dagsel;

template <typename Fn> static void forEachBit(uint32_t Bits, Fn Visit) {
  for (; Bits != 0; Bits &= Bits - 1)
    Visit(std::countr_zero(Bits));
}

TargetLowering::TargetLowering(const LoweringTables &Tables,
                               FeatureMask Features, DataLayout Layout)
    : Tables(Tables), Features(Features), Layout(Layout),
      Actions(size_t{NumSimpleTypes} * ISD::NumGenericOpcodes * NumSimpleTypes,
              LegalizeAction::Expand) {
  for (const ActionRow &Row : Tables.Actions) {
    if (!hasFeatures(Row.Required) || ISD::isTargetOpcode(Row.Opc))
      continue;
    forEachBit(Row.Types, [&](unsigned Type) {
      forEachBit(Row.SecondTypes, [&](unsigned SecondType) {
        Actions[actionIndex(Row.Opc, Type, SecondType)] = Row.Action;
      });
    });
  }
  for (const CondCodeRow &Row : Tables.ExpandedCondCodes)
    forEachBit(Row.Types, [&](unsigned Type) {
      ExpandedCondCodes[Type] |= Row.CondCodes;
    });
}

TargetLowering::~TargetLowering() = default;

SDValue TargetLowering::combineNode(SelectionDAG &, const NodeDesc &) const {
  return {};
}

void TargetLowering::computeKnownBitsForTargetNode(const SelectionDAG &,
                                                   SDValue, llvm::KnownBits &,
                                                   unsigned) const {}

unsigned TargetLowering::computeNumSignBitsForTargetNode(const SelectionDAG &,
                                                         SDValue,
                                                         unsigned) const {
  return 1;
}

SDValue TargetLowering::loadStackGuard(SelectionDAG &DAG) const {
  MemOperand Mem = MemOperand::aligned(Layout.PointerVT.getStoreSize());
  Mem.IsVolatile = true;
  return DAG.getLoad(Layout.PointerVT,
                     DAG.getExternalSymbol("__stack_chk_guard"), Mem);
}
