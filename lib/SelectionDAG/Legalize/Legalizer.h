// Legalization, as a hook inside the builder. After folding, getNode does
//
//   if (ActiveLegalizer && !ActiveLegalizer->isPlainlyLegal(Desc))
//     return ActiveLegalizer->legalize(Desc);
//   return getRawNode(Desc);
//
// and getCall, createRet and createSwitch hand over to calls() and switches().
// Lowerings call getNode in turn, at any type.
//
// A value of illegal type is a constant, an UNDEF, or a LEGAL_PARTS node of
// that type whose operands are legal and of one type, least significant first:
//  - An integer has one part of the next legal width, or as many of the widest
//    as it needs. The bits above its own width are unknown.
//  - A float has the parts of the integer with its bits.
//  - A vector has those that getVectorLayout names. With a non-zero payload,
//    the node is in some other form that only the vector legalizer reads.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/SmallVector.h"

namespace dagsel {

class CallLowering;
class SwitchLowering;

/// Boost's small_vector draws false warnings from g++ 12 when it is returned.
using PartList = llvm::SmallVector<SDValue, 8>;

struct PartLayout {
  MVT PartVT;
  unsigned NumParts;
};

class Legalizer {
public:
  Legalizer();
  ~Legalizer();

  /// Prepares to build the legal form of `Source` in `Result`. If they are one
  /// graph, it is legalized as a front end builds it.
  void beginFunction(const SelectionDAG &Source, SelectionDAG &Result,
                     const TargetLowering &Target);
  SelectionDAG &getDAG() const { return *DAG; }
  const TargetLowering &getTarget() const { return *TLI; }

  /// Whether the opcode and the type of the result prove it legal. For vectors
  /// that is only so for loads, target nodes and operations on a single type.
  bool isPlainlyLegal(const NodeDesc &Desc) const {
    return (PlainTypes[Desc.Opc] >> index(Desc.VT.getSimple()) & 1) != 0;
  }
  /// The same for the commonest scalar nodes that need a second type looked at.
  [[gnu::always_inline]] bool isLegalScalar(const NodeDesc &Desc) const {
    if (Desc.Ops.empty())
      return false;
    MVT VT = Desc.VT, OperandVT = DAG->getType(Desc.Ops[0]);
    if (OperandVT.isVector())
      return false;
    if (Desc.Opc == ISD::STORE)
      return TLI->isOperationLegal(ISD::STORE, OperandVT) &&
             (!SplitsMisaligned ||
              MemOperand::unpack(Desc.Payload).getAlign() >=
                  OperandVT.getStoreSize());
    if (Desc.Opc == ISD::SETCC)
      return TLI->isOperationLegal(ISD::SETCC, OperandVT) &&
             TLI->isCondCodeLegal(static_cast<ISD::CondCode>(Desc.Payload),
                                  OperandVT);
    return Desc.Opc >= ISD::TRUNCATE && Desc.Opc <= ISD::ANY_EXTEND &&
           TLI->isOperationLegal(Desc.Opc, VT, OperandVT);
  }
  /// Answers any request, legal or not. An effect without a value gives the
  /// new chain.
  ValuePair legalize(const NodeDesc &Desc);

  CallLowering &calls() { return *Calls; }
  SwitchLowering &switches() { return *Switches; }

  // For all three, a legal type is its own only part.

  PartLayout getLayout(MVT VT) const;
  void appendParts(SDValue V, PartList &Parts);
  SDValue joinParts(MVT VT, llvm::ArrayRef<SDValue> Parts);

  /// The widest legal integer.
  MVT getRegisterType() const { return RegisterVT; }
  /// How many operations on integers were split into parts, in this function.
  unsigned getNumExpansions() const { return NumExpansions; }
  /// Whether it has had vectors, and the target has no registers for them.
  bool hasScalarized() const { return HasScalarized; }

private:
  ValuePair lowerScalar(const NodeDesc &Desc, MVT KeyVT, MVT SecondVT);
  ValuePair lowerIntegerOperation(const NodeDesc &Desc, MVT VT,
                                  LegalizeAction Action);

  /// What `PlainTypes` was computed from.
  struct TargetKey {
    const ActionRow *Actions = nullptr;
    size_t NumActions = 0;
    FeatureMask Features = 0;
    bool operator==(const TargetKey &) const = default;
  } PreparedFor;

  /// For each opcode, a bit for each SimpleType.
  std::array<uint32_t, ISD::OpcodeLimit> PlainTypes{};
  SelectionDAG *DAG = nullptr;
  const TargetLowering *TLI = nullptr;
  std::unique_ptr<CallLowering> Calls;
  std::unique_ptr<SwitchLowering> Switches;
  bool SplitsMisaligned = false, SeesWholeSource = false, HasScalarized = false;
  MVT RegisterVT;
  unsigned NumExpansions = 0;
};

// The vector legalizer.

/// How an illegal vector crosses an edge or a call.
PartLayout getVectorLayout(const Legalizer &L, MVT VT);
/// Appends the parts, in that layout, of any value of an illegal vector type.
void appendVectorParts(Legalizer &L, SDValue V, PartList &Parts);
/// Answers each request that is not plainly legal and has a vector as its
/// result or as its first operand. It may well be legal; if it is `Custom`,
/// the target has not been asked yet.
ValuePair legalizeVectorNode(Legalizer &L, const NodeDesc &Desc);

/// Builds an integer operation, FNEG, FABS, FCOPYSIGN, a float minimum or
/// maximum, or a saturating conversion from simpler nodes of the same shape,
/// scalar or vector. Gives nothing for what has no such form: ADD, SUB, MUL,
/// division, logic, shifts, SETCC, and the rest of float arithmetic.
std::optional<ValuePair> expandOperation(SelectionDAG &DAG,
                                         const NodeDesc &Desc);

} // namespace dagsel
