// What the legalizer and the combiner need to know of a target.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace llvm {
struct KnownBits;
} // namespace llvm

namespace dagsel {

/// What becomes of an operation. Whatever a target does not mention is
/// expanded.
enum class LegalizeAction : uint8_t { Expand, Legal, Promote, LibCall, Custom };

/// dag-tblgen makes these from `Legal`, `Promote`, `LibCall`, `Custom` and
/// `Expand` records. A later row overrides an earlier one.
struct ActionRow {
  FeatureMask Required;
  /// A bit for each SimpleType. `SecondTypes` has the source or memory types
  /// of a node that converts or resizes, or the inner types of
  /// SIGN_EXTEND_INREG; for any other node it has the bit of SimpleType::None.
  uint32_t Types, SecondTypes;
  ISD::NodeType Opc;
  LegalizeAction Action;
};

/// From `ExpandCondCodes` records: no pattern tests these conditions.
struct CondCodeRow {
  uint32_t Types, CondCodes;
};

/// The generated half of a TargetLowering.
struct LoweringTables {
  /// The types of the register classes, with a bit for each SimpleType.
  uint32_t LegalTypes;
  llvm::ArrayRef<ActionRow> Actions;
  llvm::ArrayRef<CondCodeRow> ExpandedCondCodes;
  /// From ISD::FirstTargetOpcode and ISD::FirstTargetEffectOpcode on.
  llvm::ArrayRef<const char *> NodeNames, EffectNodeNames;
  /// By PhysReg, for dumps.
  llvm::ArrayRef<const char *> RegisterNames;
};

class TargetLowering {
public:
  TargetLowering(const LoweringTables &Tables, FeatureMask Features,
                 DataLayout Layout);
  virtual ~TargetLowering();

  const DataLayout &getDataLayout() const { return Layout; }
  bool hasFeatures(FeatureMask Wanted) const {
    return (Features & Wanted) == Wanted;
  }
  bool isTypeLegal(MVT VT) const {
    return (Tables.LegalTypes >> index(VT.getSimple()) & 1) != 0;
  }
  /// `VT` is the type of the result, or of operand 0 for an opcode that is
  /// ISD::KeyedByOperand. A target's own nodes are always legal.
  LegalizeAction getOperationAction(ISD::NodeType Opc, MVT VT,
                                    MVT SecondVT = {}) const {
    if (ISD::isTargetOpcode(Opc))
      return LegalizeAction::Legal;
    return Actions[actionIndex(Opc, index(VT.getSimple()),
                               index(SecondVT.getSimple()))];
  }
  bool isOperationLegal(ISD::NodeType Opc, MVT VT, MVT SecondVT = {}) const {
    return getOperationAction(Opc, VT, SecondVT) == LegalizeAction::Legal;
  }
  bool isOperationLegalOrCustom(ISD::NodeType Opc, MVT VT,
                                MVT SecondVT = {}) const {
    LegalizeAction Action = getOperationAction(Opc, VT, SecondVT);
    return Action == LegalizeAction::Legal || Action == LegalizeAction::Custom;
  }
  bool isCondCodeLegal(ISD::CondCode CC, MVT VT) const {
    return (ExpandedCondCodes[index(VT.getSimple())] >> CC & 1) == 0;
  }
  const LoweringTables &getTables() const { return Tables; }

  /// Builds a `Custom` operation from other nodes, which are legalized in turn.
  /// DAG.getRawNode(Desc) keeps it as it is. An effect without a value returns
  /// the new chain. No result at all asks for the generic expansion.
  virtual std::optional<ValuePair>
  lowerOperation(SelectionDAG &DAG, const NodeDesc &Desc) const = 0;

  /// A better form of a node, or no value. It runs after the generic combines.
  virtual SDValue combineNode(SelectionDAG &DAG, const NodeDesc &Desc) const;

  /// For vectors, these two describe every lane.
  virtual void computeKnownBitsForTargetNode(const SelectionDAG &DAG, SDValue V,
                                             llvm::KnownBits &Known,
                                             unsigned Depth) const;
  virtual unsigned computeNumSignBitsForTargetNode(const SelectionDAG &DAG,
                                                   SDValue V,
                                                   unsigned Depth) const;

private:
  static size_t actionIndex(ISD::NodeType Opc, size_t Type, size_t SecondType) {
    return (SecondType * ISD::NumGenericOpcodes + Opc) * NumSimpleTypes + Type;
  }

  LoweringTables Tables;
  FeatureMask Features;
  DataLayout Layout;
  std::vector<LegalizeAction> Actions;
  std::array<uint32_t, NumSimpleTypes> ExpandedCondCodes{};
};

} // namespace dagsel
