// The lowerings among which Legalizer::legalize chooses for a scalar request.
#pragma once

#include "SelectionDAG/Legalize/Legalizer.h"
#include "SelectionDAG/Legalize/Term.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

namespace dagsel {

/// Refuses the request, and gives values to carry on with.
ValuePair refuseNode(SelectionDAG &DAG, const NodeDesc &Desc);

/// What libgcc's names call the type, such as "si" or "df".
const char *getLibCallMode(MVT VT);

/// TRUNCATE or an extension, from or to an illegal integer.
SDValue resizeInteger(Legalizer &L, const NodeDesc &Desc);
/// Does an integer operation or comparison in the wider type `WideVT`.
ValuePair promoteInteger(SelectionDAG &DAG, const NodeDesc &Desc, MVT WideVT);
/// An operation or comparison on a whole number of registers.
ValuePair expandInteger(Legalizer &L, const NodeDesc &Desc);
SDValue expandMultiply(Legalizer &L, Term A, Term B);
inline bool isDivision(ISD::NodeType Opc) {
  return (Opc >= ISD::SDIV && Opc <= ISD::UREM) || Opc == ISD::SDIVREM ||
         Opc == ISD::UDIVREM;
}
ValuePair lowerDivision(Legalizer &L, const NodeDesc &Desc);

/// An operation on floats or a comparison of them, where it is not legal.
ValuePair lowerFloatOperation(Legalizer &L, const NodeDesc &Desc);
/// FP_ROUND, FP_EXTEND, or a conversion between integers and floats.
SDValue lowerFloatConversion(Legalizer &L, const NodeDesc &Desc);
void lowerSignalUnordered(Legalizer &L, const NodeDesc &Desc);

SDValue lowerLoad(Legalizer &L, const NodeDesc &Desc);
void lowerStore(Legalizer &L, const NodeDesc &Desc);
/// A load or a store that is aligned to less than its size.
bool isMisaligned(const NodeDesc &Desc);
ValuePair splitMisaligned(SelectionDAG &DAG, const NodeDesc &Desc);
ValuePair lowerIndexedAccess(SelectionDAG &DAG, const NodeDesc &Desc);
void lowerMemoryIntrinsic(Legalizer &L, const NodeDesc &Desc);
ValuePair lowerAtomic(Legalizer &L, const NodeDesc &Desc);

/// A loop that runs at least once, with variables of any type. Making it starts
/// the body. Values that the body makes can be used after the loop.
class LoopBuilder {
public:
  LoopBuilder(Legalizer &L, llvm::ArrayRef<SDValue> Initial);
  Term operator[](unsigned I) const { return {DAG, DAG.getParam(Body, I)}; }
  void repeatWhile(SDValue Cond, llvm::ArrayRef<SDValue> Next);

private:
  SelectionDAG &DAG;
  BlockId Body;
};

} // namespace dagsel
