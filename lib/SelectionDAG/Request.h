// The path that most requests take: no fold, no lowering, and a node that holds
// its operands itself. It is inlined into the commonest builders, each of which
// knows the number of operands and often the opcode.
#pragma once

#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Storage.h"

namespace dagsel {

/// Whether answerRaw makes such a node itself.
[[gnu::always_inline]] inline bool isUsualNode(const NodeDesc &Desc) {
  bool HasChain = ISD::hasTrait(Desc.Opc, ISD::Reads | ISD::Effect);
  return Desc.Ops.size() - 1 < 3U - HasChain && !Desc.SecondVT &&
         Desc.Opc != ISD::BUILD_VECTOR && Desc.Opc != ISD::TokenFactor;
}

[[gnu::always_inline]] inline ValuePair
SelectionDAG::answerRaw(const NodeDesc &Desc) {
  if (!isUsualNode(Desc) || !Folding) [[unlikely]]
    return getUnusualPair(Desc);
  unsigned Traits = ISD::OpcodeTraits[Desc.Opc];
  size_t NumOps = Desc.Ops.size();
  SDValue A = Desc.Ops[0], B = NumOps > 1 ? Desc.Ops[1] : SDValue();
  SDValue V{Nodes.size()}, C = Chain;
  // The node is made in any case, and taken back if it has a twin.
  Node &New = Nodes.emplace();
  New.Opc = Desc.Opc;
  New.NumInlineOps = NumOps;
  New.VT = Desc.VT;
  New.Block = InsertBlock;
  New.Payload = Desc.Payload;
  if ((Traits & (ISD::Reads | ISD::Effect)) == 0)
    C = NumOps > 2 ? Desc.Ops[2] : SDValue();
  else
    New.HasChain = true;
  New.Ops = {A, B, C};
  if ((Traits & ISD::Effect) != 0 ||
      ((Traits & ISD::Memory) != 0 && New.getMemOperand().IsVolatile)) {
    New.IsEffect = true;
    return {Chain = V};
  }
  uint32_t &FirstUser = Store->getFirstUser(std::max({A.Id, B.Id, C.Id}));
  if (FirstUser < OldestInBlock) [[likely]]
    return {{FirstUser = V.Id}};
  return {findTwin(V, {FirstUser})};
}

[[gnu::always_inline]] inline ValuePair
SelectionDAG::answerUnfolded(const NodeDesc &Desc) {
  if (ActiveLegalizer && !ActiveLegalizer->isPlainlyLegal(Desc) &&
      !ActiveLegalizer->isLegalScalar(Desc)) [[unlikely]]
    return legalizeNode(Desc);
  return answerRaw(Desc);
}

[[gnu::always_inline]] inline ValuePair
SelectionDAG::answer(const NodeDesc &Desc) {
  if (mayFold(*this, Desc)) [[unlikely]]
    return getFoldedNode(Desc);
  return answerUnfolded(Desc);
}

} // namespace dagsel
