// Loads and stores of types that the target cannot access in one piece. They
// touch exactly the bytes of the type in memory.

#include "SelectionDAG/Legalize/Scalars.h"

using namespace dagsel;

namespace {

/// An integer in memory, which is accessed as ranges of its bits.
struct StoredInteger {
  SelectionDAG &DAG;
  SDValue Address;
  MemOperand Mem;

  unsigned bits() const { return Mem.MemVT.getSizeInBits(); }
  uint64_t getOffset(unsigned First, unsigned Count) const {
    bool IsBigEndian = DAG.getDataLayout().IsBigEndian;
    return (IsBigEndian ? bits() - First - Count : First) / 8;
  }
  Term load(ISD::NodeType Opc, MVT VT, unsigned First, unsigned Count) const {
    uint64_t Offset = getOffset(First, Count);
    return {DAG,
            DAG.getExtLoad(Opc, VT, DAG.getMemBasePlusOffset(Address, Offset),
                           MVT::getInteger(Count), Mem.atOffset(Offset))};
  }
  void store(SDValue Value, unsigned First, unsigned Count) const {
    uint64_t Offset = getOffset(First, Count);
    DAG.getTruncStore(Value, DAG.getMemBasePlusOffset(Address, Offset),
                      MVT::getInteger(Count), Mem.atOffset(Offset));
  }
};

Extension getLoadExtension(ISD::NodeType Opc) {
  if (Opc == ISD::SEXTLOAD)
    return Extension::Sign;
  return Opc == ISD::ZEXTLOAD ? Extension::Zero : Extension::Any;
}

MVT roundToBytes(MVT VT) { return MVT::getInteger(8 * VT.getStoreSize()); }

/// `Source` has whole bytes, and no more of them than the legal type `VT`.
SDValue loadIntoRegister(Legalizer &L, const NodeDesc &Desc,
                         const StoredInteger &Source) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  MVT VT = Desc.VT, MemVT = Source.Mem.MemVT;
  unsigned Bits = Source.bits(), LowBits = std::bit_floor(Bits);
  if (LowBits != Bits) {
    Term Low = Source.load(ISD::ZEXTLOAD, VT, 0, LowBits);
    return Low | Source.load(Desc.Opc, VT, LowBits, Bits - LowBits) << LowBits;
  }
  Extension Kind = getLoadExtension(Desc.Opc);
  for (ISD::NodeType Opc : {ISD::ZEXTLOAD, ISD::EXTLOAD, ISD::SEXTLOAD}) {
    if (!TLI.isOperationLegal(Opc, VT, MemVT))
      continue;
    SDValue Loaded = DAG.getRawNode({Opc, VT, Desc.Ops, Desc.Payload}).First;
    if (Kind == Extension::Any)
      return Loaded;
    return Kind == Extension::Sign ? DAG.getSignExtendInReg(Loaded, MemVT)
                                   : DAG.getZeroExtendInReg(Loaded, MemVT);
  }
  if (VT == MemVT || !TLI.isTypeLegal(MemVT))
    return refuseNode(DAG, Desc).First;
  return Source.load(ISD::EXTLOAD, MemVT, 0, Bits).extend(Kind, VT);
}

} // namespace

SDValue dagsel::lowerLoad(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  StoredInteger Source{DAG, Desc.Ops[0], MemOperand::unpack(Desc.Payload)};
  MVT MemVT = Source.Mem.MemVT;
  auto Load = [&](MVT VT) {
    return Term(DAG, DAG.getLoad(VT, Source.Address, Source.Mem));
  };
  if (MemVT.isFloatingPoint()) {
    if (MemVT != Desc.VT)
      return Load(MemVT).convert(ISD::FP_EXTEND, Desc.VT);
    if (L.getTarget().isTypeLegal(MemVT))
      return refuseNode(DAG, Desc).First;
    return Load(MemVT.changeTypeToInteger()).bitcast(MemVT);
  }

  Extension Kind = getLoadExtension(Desc.Opc);
  if (MVT BytesVT = roundToBytes(MemVT); BytesVT != MemVT)
    return Load(BytesVT).resize(MemVT).extend(Kind, Desc.VT);
  if (L.getTarget().isTypeLegal(Desc.VT))
    return loadIntoRegister(L, Desc, Source);
  if (MemVT != Desc.VT)
    return Load(MemVT).extend(Kind, Desc.VT);

  MVT PartVT = L.getLayout(MemVT).PartVT;
  unsigned Width = PartVT.getSizeInBits();
  PartList Parts;
  for (unsigned First = 0; First < Source.bits(); First += Width)
    Parts.push_back(Source.load(ISD::ZEXTLOAD, PartVT, First,
                                std::min(Width, Source.bits() - First)));
  return L.joinParts(MemVT, Parts);
}

void dagsel::lowerStore(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  Term Value(DAG, Desc.Ops[0]);
  StoredInteger Target{DAG, Desc.Ops[1], MemOperand::unpack(Desc.Payload)};
  MVT MemVT = Target.Mem.MemVT;
  auto Store = [&](SDValue V) { DAG.getStore(V, Target.Address, Target.Mem); };
  bool IsWholeAndLegal = MemVT == Value.type() && TLI.isTypeLegal(MemVT);
  if (MVT BytesVT = roundToBytes(MemVT); Target.bits() % 8 != 0)
    return Store(Value.resize(MemVT).zext(BytesVT));
  if (IsWholeAndLegal) {
    refuseNode(DAG, Desc);
    return;
  }
  if (MemVT.isFloatingPoint())
    return Store(MemVT == Value.type() ? Value.asInteger()
                                       : Value.convert(ISD::FP_ROUND, MemVT));

  unsigned Bits = Target.bits();
  if (!TLI.isTypeLegal(Value.type())) {
    PartList Parts;
    L.appendParts(Value, Parts);
    unsigned Width = DAG.getType(Parts[0]).getSizeInBits();
    for (unsigned First = 0; First < Bits; First += Width)
      Target.store(Parts[First / Width], First, std::min(Width, Bits - First));
  } else if (unsigned LowBits = std::bit_floor(Bits); LowBits != Bits) {
    Target.store(Value, 0, LowBits);
    Target.store(Value >> LowBits, LowBits, Bits - LowBits);
  } else if (TLI.isOperationLegal(ISD::STORE, MemVT)) {
    DAG.getRawNode({ISD::STORE,
                    MVT::Other,
                    {Value.resize(MemVT), Target.Address},
                    Desc.Payload});
  } else {
    refuseNode(DAG, Desc);
  }
}

bool dagsel::isMisaligned(const NodeDesc &Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  return (ISD::isLoad(Desc.Opc) || ISD::isStore(Desc.Opc)) &&
         Mem.getAlign() < Mem.MemVT.getStoreSize();
}

/// Each half is split again if it is still misaligned.
ValuePair dagsel::splitMisaligned(SelectionDAG &DAG, const NodeDesc &Desc) {
  StoredInteger Place{DAG, Desc.Ops.back(), MemOperand::unpack(Desc.Payload)};
  unsigned Half = Place.bits() / 2;
  if (ISD::isStore(Desc.Opc)) {
    Term Value = Term(DAG, Desc.Ops[0]).asInteger();
    Place.store(Value, 0, Half);
    Place.store(Value >> Half, Half, Half);
    return {DAG.getChain()};
  }
  MVT VT = Desc.VT.changeTypeToInteger();
  Term Low = Place.load(ISD::ZEXTLOAD, VT, 0, Half);
  Term High =
      Place.load(Desc.Opc == ISD::SEXTLOAD ? ISD::SEXTLOAD : ISD::ZEXTLOAD, VT,
                 Half, Half);
  return {(Low | High << Half).bitcast(Desc.VT)};
}

ValuePair dagsel::lowerIndexedAccess(SelectionDAG &DAG, const NodeDesc &Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  Term Base(DAG, Desc.Ops[Desc.Ops.size() - 2]);
  Term Updated = Base + Desc.Ops.back();
  SDValue Address = Mem.Indexing == IndexedMode::PreIncrement ? Updated : Base;
  Extension Kind = Mem.IndexedExtension;
  Mem.IndexedExtension = Extension::None;
  Mem.Indexing = IndexedMode::Unindexed;
  if (Desc.Opc == ISD::INDEXED_STORE) {
    DAG.getTruncStore(Desc.Ops[0], Address, Mem.MemVT, Mem);
    return {Updated};
  }
  ISD::NodeType Opc = ISD::EXTLOAD;
  if (Kind == Extension::Sign || Kind == Extension::Zero)
    Opc = Kind == Extension::Sign ? ISD::SEXTLOAD : ISD::ZEXTLOAD;
  return {DAG.getExtLoad(Opc, Desc.VT, Address, Mem.MemVT, Mem), Updated};
}
