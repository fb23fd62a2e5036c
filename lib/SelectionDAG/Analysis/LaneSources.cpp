#include "SelectionDAG/Analysis/LaneSources.h"

#include "dagsel/SelectionDAG/Analysis.h"

using namespace dagsel;

bool dagsel::visitLaneSources(
    const SelectionDAG &DAG, const Node &N, uint64_t Lanes,
    llvm::function_ref<bool(SDValue, uint64_t)> Visit) {
  if (N.Opc < ISD::BUILD_VECTOR || N.Opc > ISD::VECTOR_SHUFFLE)
    return false;
  llvm::ArrayRef<SDValue> Ops = DAG.operands(N);
  unsigned Count = N.VT.getNumLanes();
  unsigned Each = DAG.getType(Ops[0]).getNumLanes();
  if (std::max(Count, Each) > MaxTrackedLanes)
    return false;
  Lanes &= lowBits(Count);
  bool IsWanted = true;
  auto Take = [&](SDValue Source, uint64_t Taken) {
    IsWanted = IsWanted && (Taken == 0 || Visit(Source, Taken));
  };

  switch (N.Opc) {
  case ISD::EXTRACT_VECTOR_ELT:
  case ISD::INSERT_VECTOR_ELT: {
    // Past the end, the result could be anything.
    uint64_t Index = DAG.getConstantValue(Ops.back()).value_or(Each);
    if (Index >= Each)
      return false;
    bool Inserts = N.Opc == ISD::INSERT_VECTOR_ELT;
    Take(Ops[0], Inserts ? Lanes & ~(uint64_t{1} << Index) : Lanes << Index);
    Take(Ops[1], Inserts ? Lanes >> Index & 1 : 0);
    break;
  }
  case ISD::EXTRACT_SUBVECTOR:
    Take(Ops[0], Lanes << N.Payload);
    break;
  case ISD::INSERT_SUBVECTOR: {
    uint64_t Part = lowBits(DAG.getType(Ops[1]).getNumLanes());
    Take(Ops[0], Lanes & ~(Part << N.Payload));
    Take(Ops[1], Lanes >> N.Payload & Part);
    break;
  }
  case ISD::VECTOR_SHUFFLE: {
    std::array<uint64_t, 2> Taken{};
    llvm::ArrayRef<int> Mask = DAG.getShuffleMask(N.Payload);
    for (; Lanes != 0; Lanes &= Lanes - 1)
      if (int M = Mask[std::countr_zero(Lanes)]; M < 0)
        Take({}, 1);
      else
        Taken[M / Count] |= uint64_t{1} << M % Count;
    Take(Ops[0], Taken[0]);
    Take(Ops[1], Taken[1]);
    break;
  }
  default:
    Take({}, Lanes & ~lowBits(Ops.size() * Each));
    for (unsigned I = 0; I != Ops.size() && IsWanted; ++I)
      Take(Ops[I], Lanes >> I * Each & lowBits(Each));
  }
  return true;
}

uint64_t dagsel::rescaleLanes(uint64_t Lanes, MVT To, MVT From) {
  if (std::max(To.getNumLanes(), From.getNumLanes()) > MaxTrackedLanes)
    return AllLanes;
  unsigned ToBits = To.getScalarSizeInBits();
  unsigned FromBits = From.getScalarSizeInBits();
  uint64_t Shared = 0;
  for (Lanes &= lowBits(To.getNumLanes()); Lanes != 0; Lanes &= Lanes - 1) {
    unsigned Low = std::countr_zero(Lanes) * ToBits;
    Shared |=
        lowBits((Low + ToBits - 1) / FromBits + 1) & ~lowBits(Low / FromBits);
  }
  return Shared;
}
