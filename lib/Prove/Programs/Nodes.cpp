#include "Prove/Programs/Nodes.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

NodeRecords::NodeRecords(const Description &Desc) : Desc(Desc) {
  for (const Record *Def : definitionsOf(Desc.Records, "SDNode"))
    Records.try_emplace(Desc.Target->opcodeOf(Def), Def);
}

bool NodeRecords::hasMeaning(const SelectionDAG &DAG, SDValue V) const {
  const Node &N = DAG[V];
  const Record *Meaning = Desc.findMeaning(find(N.Opc));
  return Meaning &&
         Meaning->getValueAsDag("Parameters")->getNumArgs() ==
             DAG.operands(N).size() &&
         !(Meaning->getValueAsBit("MayNarrow") &&
           N.getPayloadType().isVector());
}

TypedNode NodeRecords::getTypes(const Node &N) const {
  TypedNode Types{{}, N.VT == MVT::Other ? MVT() : N.VT};
  const Record *Meaning = Desc.findMeaning(find(N.Opc));
  if (Meaning && Meaning->getValueAsBit("MayNarrow") && N.getPayloadType())
    Types.NarrowWidth = N.getPayloadType().getSizeInBits();
  return Types;
}

bool hasRegisters(const Description &Desc, MVT VT) {
  return VT && (Desc.Target->LegalTypes & typeBit(VT.getSimple())) != 0;
}

} // namespace dagsel::prove
