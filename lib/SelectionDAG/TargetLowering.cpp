#include "dagsel/SelectionDAG/TargetLowering.h"

using namespace dagsel;

template <typename Fn> static void forEachBit(uint32_t Bits, Fn Visit) {
  for (; Bits != 0; Bits &= Bits - 1)
    Visit(std::countr_zero(Bits));
}

TargetLowering::TargetLowering(const LoweringTables &Tables,
                               FeatureMask Features, DataLayout Layout)
    : Tables(Tables), Features(Features), Layout(Layout) {
  Actions.emplace_back().fill(LegalizeAction::Expand);
  for (const ActionRow &Row : Tables.Actions) {
    if (!hasFeatures(Row.Required) || ISD::isTargetOpcode(Row.Opc))
      continue;
    forEachBit(Row.SecondTypes, [&](unsigned SecondType) {
      uint16_t &Own = RowOf[SecondType][Row.Opc];
      if (Own == 0) {
        Own = Actions.size();
        Actions.push_back(Actions.front());
      }
      forEachBit(Row.Types,
                 [&](unsigned Type) { Actions[Own][Type] = Row.Action; });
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
