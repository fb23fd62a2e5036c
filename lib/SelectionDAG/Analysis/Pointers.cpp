// Addresses, and the states of memory that chains stand for.

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/Support/MathExtras.h"

using namespace dagsel;

bool dagsel::isBaseWithConstantOffset(const SelectionDAG &DAG, SDValue V) {
  const Node &N = DAG[V];
  if (N.Opc != ISD::ADD && N.Opc != ISD::OR)
    return false;
  std::optional<uint64_t> Offset = DAG.getConstantValue(N.Ops[1]);
  return Offset &&
         (N.Opc == ISD::ADD || maskedValueIsZero(DAG, N.Ops[0], *Offset));
}

PointerInfo dagsel::inferPointerInfo(const SelectionDAG &DAG, SDValue Address) {
  uint64_t Offset = 0;
  for (unsigned Depth = 0; Depth != MaxAnalysisDepth; ++Depth) {
    const Node &N = DAG[Address];
    if (N.Opc == ISD::ADD
            ? !DAG.getConstantValue(N.Ops[1])
            : N.Opc != ISD::OR || !isBaseWithConstantOffset(DAG, Address))
      break;
    Offset += DAG[DAG[Address].Ops[1]].Payload;
    Address = DAG[Address].Ops[0];
  }
  const Node &Base = DAG[Address];
  PointerInfo Info;
  if (Base.Opc == ISD::GlobalAddress) {
    Info.Symbol = Base.getSymbol();
    Offset += Base.getSymbolOffset();
  } else {
    Info.Base = Address;
  }
  if (Base.Opc == ISD::FrameIndex)
    Info.FrameObject = Base.Payload;
  Info.Offset =
      llvm::SignExtend64(Offset, std::min(Base.VT.getScalarSizeInBits(), 64U));
  return Info;
}

uint64_t dagsel::inferPointerAlign(const SelectionDAG &DAG, SDValue Address) {
  constexpr uint64_t MaxAlign = uint64_t{1} << 32;
  const Node &N = DAG[Address];
  uint64_t MayBeSet = 1;
  if (N.Opc == ISD::FrameIndex) {
    // Where the arguments lie is up to the caller.
    const FrameObject &Object = DAG.frameObjects()[N.Payload];
    if (Object.Role == FrameObject::Local)
      MayBeSet = uint64_t{1} << Object.Log2Align;
  } else if (N.Opc == ISD::GlobalAddress) {
    // Some targets keep a mode in the low bit of a function's address.
    const Symbol &Target = DAG.getModule()[N.getSymbol()];
    if (Target.Role == Symbol::Data)
      MayBeSet = uint64_t{1} << Target.Log2Align | N.getSymbolOffset();
  } else {
    MayBeSet = ~computeKnownWord(DAG, Address).Zero;
  }
  return uint64_t{1} << std::countr_zero(MayBeSet | MaxAlign);
}

/// Whether the base is an object that no other name can stand for.
static bool isDistinctObject(const SelectionDAG &DAG, const PointerInfo &Info) {
  if (Info.FrameObject)
    return DAG.frameObjects()[*Info.FrameObject].Role == FrameObject::Local;
  if (Info.Symbol == SymbolId::None)
    return false;
  const Symbol &Target = DAG.getModule()[Info.Symbol];
  return Target.Role == Symbol::Data && Target.IsDefined && Target.IsDSOLocal &&
         Target.Link != Linkage::Weak;
}

bool dagsel::mayAlias(const SelectionDAG &DAG, const PointerInfo &A,
                      uint64_t SizeOfA, const PointerInfo &B,
                      uint64_t SizeOfB) {
  if (A.hasSameBase(B)) {
    uint64_t All = lowBits(DAG.getPointerType().getScalarSizeInBits());
    uint64_t Distance = static_cast<uint64_t>(B.Offset) - A.Offset;
    return (Distance & All) < SizeOfA || (-Distance & All) < SizeOfB;
  }
  if ((A.FrameObject && !B.Base) || (B.FrameObject && !A.Base))
    return false;
  if (!isDistinctObject(DAG, A) || !isDistinctObject(DAG, B))
    return true;
  if (!A.FrameObject)
    return false;
  uint32_t Slot = DAG.frameObjects()[*A.FrameObject].SharedSlot;
  return Slot != 0 && Slot == DAG.frameObjects()[*B.FrameObject].SharedSlot;
}

bool dagsel::isConsecutiveLoad(const SelectionDAG &DAG, SDValue Load,
                               SDValue Base, unsigned Bytes, int Distance) {
  const Node &Later = DAG[Load], &First = DAG[Base];
  for (const Node *N : {&Later, &First})
    if (!ISD::isLoad(N->Opc) || N->IsEffect ||
        N->getMemOperand().MemVT.getSizeInBits() != 8 * Bytes)
      return false;
  if (Later.Block != First.Block || Later.getChain() != First.getChain())
    return false;
  PointerInfo To = inferPointerInfo(DAG, Later.Ops[0]);
  PointerInfo From = inferPointerInfo(DAG, First.Ops[0]);
  return To.hasSameBase(From) &&
         static_cast<uint64_t>(To.Offset) - From.Offset ==
             static_cast<uint64_t>(int64_t{Distance} * Bytes);
}

bool dagsel::reachesChainWithoutSideEffects(const SelectionDAG &DAG,
                                            SDValue Chain, SDValue Destination,
                                            unsigned Depth) {
  if (Chain == Destination)
    return true;
  if (Depth >= MaxAnalysisDepth)
    return false;
  const Node &N = DAG[Chain];
  auto Reaches = [&](SDValue Earlier) {
    return reachesChainWithoutSideEffects(DAG, Earlier, Destination, Depth + 1);
  };
  if (N.Opc == ISD::TokenFactor)
    return std::ranges::all_of(DAG.operands(N), Reaches);
  return N.Opc == ISD::PREFETCH && Reaches(N.getChain());
}
