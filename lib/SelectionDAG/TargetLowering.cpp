#include "dagsel/SelectionDAG/TargetLowering.h"

using namespace dagsel;

template <typename Fn> static void forEachBit(uint32_t Bits, Fn Visit) {
  for (; Bits != 0; Bits &= Bits - 1)
    Visit(std::countr_zero(Bits));
}

static bool applies(const auto &Row, FeatureMask Features) {
  return (Row.Required & ~Features) == 0 && (Row.Excluded & Features) == 0;
}

MVT LoweringTables::getPointerType(FeatureMask Features) const {
  const TypeRow &Row = PointerTypes[applies(PointerTypes[0], Features) ? 0 : 1];
  return MVT::get(static_cast<SimpleType>(std::countr_zero(Row.Types)));
}

TargetLowering::TargetLowering(const LoweringTables &Tables,
                               FeatureMask Features, DataLayout Layout)
    : Tables(Tables), Features(Features), Layout(Layout) {
  uint32_t Absent = 0;
  for (const TypeRow &Row : Tables.ClassTypes)
    (applies(Row, Features) ? this->Tables.LegalTypes : Absent) |= Row.Types;
  Absent &= ~this->Tables.LegalTypes;
  Actions.emplace_back().fill(LegalizeAction::Expand);
  for (const ActionRow &Row : Tables.Actions) {
    if (!applies(Row, Features) || ISD::isTargetOpcode(Row.Opc))
      continue;
    // No operation is legal on an absent type, though memory may hold one.
    uint32_t Kept = Row.Action == LegalizeAction::Legal ? ~Absent : ~0U;
    uint32_t Seconds =
        Row.SecondTypes & (ISD::convertsOperand(Row.Opc) ? Kept : ~0U);
    forEachBit(Seconds, [&](unsigned SecondType) {
      uint16_t &Own = RowOf[SecondType][Row.Opc];
      if (Own == 0) {
        Own = Actions.size();
        Actions.push_back(Actions.front());
      }
      forEachBit(Row.Types & Kept,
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
