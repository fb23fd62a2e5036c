// Stores take over truncations and bitcasts, and merge with their neighbours.
// Merging goes in pairs, so four bytes become two halves and then one word. The
// earlier store of a pair moves down to the later one: the builder goes back to
// the chain before it, and makes the stores in between again.

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Legalize/Term.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/container/static_vector.hpp>

using namespace dagsel;

namespace {

/// How far back a store looks for its neighbour.
constexpr unsigned MaxStoresPassed = 4, MaxNodesPassed = 64;

struct StoreInfo {
  SDValue Value, Address;
  MemOperand Mem;
  PointerInfo At;

  StoreInfo(const SelectionDAG &DAG, const NodeDesc &Store)
      : Value(Store.Ops[0]), Address(Store.Ops[1]),
        Mem(MemOperand::unpack(Store.Payload)),
        At(inferPointerInfo(DAG, Address)) {}
  unsigned getSize() const { return Mem.MemVT.getStoreSize(); }
  bool endsAt(const StoreInfo &Next) const {
    return static_cast<uint64_t>(Next.At.Offset) - At.Offset == getSize();
  }
};

/// Some bits of `Source`, from `Shift` up, maybe with their bytes reversed.
struct Slice {
  SDValue Source;
  uint64_t Shift = 0;
  bool IsSwapped = false;
};

Slice findSlice(const SelectionDAG &DAG, SDValue V, unsigned Bits) {
  Slice Found{V};
  auto Peel = [&](ISD::NodeType Opc) {
    bool Has = DAG.getOpcode(Found.Source) == Opc;
    if (Has)
      Found.Source = DAG[Found.Source].Ops[0];
    return Has;
  };
  if (DAG[V].NumInlineOps == 1)
    Peel(ISD::LEGAL_PARTS);
  // In a wider register, swapped bytes have been shifted back down.
  const Node &Top = DAG[Found.Source];
  unsigned Padding = Top.VT.getSizeInBits() - Bits;
  if (Padding == 0 ||
      (Top.Opc == ISD::SRL && Bits > 8 &&
       DAG.getConstantValue(Top.Ops[1]) == Padding &&
       DAG.getOpcode(Top.Ops[0]) == ISD::BSWAP && Peel(ISD::SRL)))
    Found.IsSwapped = Peel(ISD::BSWAP);
  Peel(ISD::TRUNCATE);
  const Node &N = DAG[Found.Source];
  if (N.Opc != ISD::SRL && N.Opc != ISD::SRA)
    return Found;
  std::optional<uint64_t> Amount = DAG.getConstantValue(N.Ops[1]);
  if (Amount && *Amount <= N.VT.getSizeInBits() - Bits) {
    Found.Source = N.Ops[0];
    Found.Shift = *Amount;
    Peel(ISD::TRUNCATE);
  }
  return Found;
}

/// The value of type `VT` that two adjacent stores write, if it comes cheap.
SDValue joinValues(SelectionDAG &DAG, const StoreInfo &First,
                   const StoreInfo &Second, MVT VT, bool CanSwap) {
  if (VT.isVector())
    return isNullConstant(DAG, First.Value) &&
                   isNullConstant(DAG, Second.Value) &&
                   !DAG.Info.NoImplicitFloat
               ? DAG.getConstant(0, VT)
               : SDValue();
  SDValue Low = First.Value, High = Second.Value;
  if (DAG.getDataLayout().IsBigEndian)
    std::swap(Low, High);
  unsigned Bits = 8 * First.getSize();
  if (auto A = DAG.getConstantValue(Low), B = DAG.getConstantValue(High);
      A && B)
    return DAG.getConstant(*B << Bits | (*A & lowBits(Bits)), VT);

  Slice A = findSlice(DAG, Low, Bits), B = findSlice(DAG, High, Bits);
  bool Swaps = A.Shift == B.Shift + Bits && CanSwap;
  if (A.Source != B.Source || A.IsSwapped != B.IsSwapped ||
      (!Swaps && B.Shift != A.Shift + Bits) ||
      (Bits != 8 && Swaps != A.IsSwapped))
    return {};
  SDValue Whole = DAG.getAnyExtOrTrunc(
      DAG.getNodeWithImm(ISD::SRL, A.Source, std::min(A.Shift, B.Shift)), VT);
  return Swaps ? DAG.getNode(ISD::BSWAP, VT, Whole) : Whole;
}

/// Whether a load has been made since `Store`. If that is long ago, one may be.
bool mayHaveBeenRead(const SelectionDAG &DAG, SDValue Store) {
  if (DAG.size() - Store.Id > MaxNodesPassed)
    return true;
  for (uint32_t Id = Store.Id + 1; Id != DAG.size(); ++Id)
    if (ISD::hasTrait(DAG.getOpcode({Id}), ISD::Reads))
      return true;
  return false;
}

} // namespace

/// Takes `Store` off the chain, and keeps the ones after it.
void Combiner::removeStore(SDValue Store, llvm::ArrayRef<SDValue> LatestFirst) {
  DAG->setChain((*DAG)[Store].getChain());
  for (SDValue Kept : llvm::reverse(LatestFirst))
    noteHeir(
        {Kept, DAG->getRawNode(DAG->describe(Kept)).First, Succession::Moved});
}

/// Returns whether it has made the store, as part of a wider one.
bool Combiner::mergeStore(const NodeDesc &Store) {
  SDValue Chain = DAG->getChain();
  StoreInfo Later(*DAG, Store);
  MVT HalfVT = Later.Mem.MemVT;
  boost::container::static_vector<SDValue, MaxStoresPassed> Passed;
  for (;
       ISD::isStore(DAG->getOpcode(Chain)) && Passed.size() != MaxStoresPassed;
       Passed.push_back(std::exchange(Chain, (*DAG)[Chain].getChain()))) {
    MemOperand Mem = (*DAG)[Chain].getMemOperand();
    if (Mem.IsVolatile)
      return false;
    if (Mem.MemVT != HalfVT)
      continue;
    StoreInfo Earlier(*DAG, DAG->describe(Chain));
    bool IsOverwritten = Earlier.At.Offset == Later.At.Offset;
    bool Ascends = Earlier.endsAt(Later);
    if (!Earlier.At.hasSameBase(Later.At) ||
        !(IsOverwritten || Ascends || Later.endsAt(Earlier)))
      continue;
    if (mayHaveBeenRead(*DAG, Chain))
      return false;
    if (IsOverwritten) {
      removeStore(Chain, {Passed.data(), Passed.size()});
      noteHeir({Chain, {}, Succession::Absorbed});
      report(*DAG, RULE(OverwrittenStore), DAG->describe(Chain),
             dropEffect(*DAG));
      return false;
    }

    unsigned Bits = HalfVT.getSizeInBits();
    if (!HalfVT.isScalarInteger() || Bits < 8 || Bits > 64 ||
        !std::has_single_bit(Bits))
      return false;
    const StoreInfo &First = Ascends ? Earlier : Later;
    Mem = First.Mem;
    Mem.MemVT = Bits == 64 ? MVT::v2i64 : MVT::getInteger(2 * Bits);
    auto IsInTheWay = [&](SDValue Between) {
      StoreInfo Other(*DAG, DAG->describe(Between));
      return mayAlias(*DAG, Earlier.At, Earlier.getSize(), Other.At,
                      Other.getSize());
    };
    MVT Holder = getHolder(Mem.MemVT);
    if (!canAccess(ISD::TRUNCSTORE, Holder, Mem) ||
        std::ranges::any_of(Passed, IsInTheWay))
      continue;
    SDValue Whole = joinValues(*DAG, First, Ascends ? Later : Earlier,
                               Mem.MemVT, isLegal(ISD::BSWAP, Holder));
    if (!Whole)
      continue;
    removeStore(Chain, {Passed.data(), Passed.size()});
    std::array Ops{Whole, First.Address};
    NodeDesc Merged{ISD::STORE, MVT::Other, Ops, Mem.pack()};
    if (!mergeStore(Merged))
      DAG->getNode(Merged);
    noteHeir({Chain, DAG->getChain(), Succession::Absorbed});
    report(*DAG, RULE(MergeStores), Store, DAG->getChain());
    return true;
  }
  return false;
}

/// A store that will be made in bytes can put them in either order.
bool Combiner::swapInStore(SDValue OldNode, SDValue Address, MemOperand Mem) {
  const Node &Swap = (*Old)[(*Old)[OldNode].Ops[0]];
  if (Swap.Opc != ISD::BSWAP || Swap.VT != Mem.MemVT ||
      !isSmallScalar(Swap.VT) || Mem.getAlign() != 1 || Mem.IsVolatile ||
      !TLI || !TLI->trapsOnMisalignedAccess() || !Map[Swap.Ops[0].Id])
    return false;
  Term Value(*DAG, Map[Swap.Ops[0].Id]);
  MVT Word = DAG->getPointerType();
  unsigned Size = Swap.VT.getStoreSize();
  for (unsigned At = 0; At != Size; ++At) {
    unsigned Bit = 8 * (DAG->getDataLayout().IsBigEndian ? At : Size - 1 - At);
    unsigned InWord = Bit % Word.getSizeInBits();
    Term Byte = (Value >> (Bit - InWord)).resize(Word) >> InWord;
    DAG->getTruncStore(Byte, DAG->getMemBasePlusOffset(Address, At), MVT::i8,
                       Mem.atOffset(At));
  }
  return true;
}

/// Returns the new chain.
SDValue Combiner::combineStore(SDValue OldNode, const NodeDesc &Desc) {
  std::array Ops{Desc.Ops[0], Desc.Ops[1]};
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  if (!isAligned(Mem)) {
    Mem = improveAlignment(Mem, Ops[1]);
    if (swapInStore(OldNode, Ops[1], Mem))
      return report(*DAG, RULE(SwapInStore), Desc, DAG->getChain());
  }
  const Node &Value = (*DAG)[Ops[0]];
  if (Value.Opc == ISD::LOAD && Value.Ops[0] == Ops[1] &&
      Value.VT == Mem.MemVT && !Value.IsEffect && !Mem.IsVolatile &&
      Value.Block == DAG->getInsertBlock() &&
      Value.getChain() == DAG->getChain()) {
    return report(*DAG, RULE(StoreOfLoad), Desc, dropEffect(*DAG)).First;
  }

  // A float constant would have to be loaded first.
  bool IsFloatConstant =
      Value.Opc == ISD::ConstantFP && isSmallScalar(Value.VT);
  if (Desc.Opc == ISD::STORE &&
      (IsFloatConstant || Value.Opc == ISD::BITCAST)) {
    MemOperand Other = Mem;
    Other.MemVT = IsFloatConstant ? Value.VT.changeTypeToInteger()
                                  : DAG->getType(Value.Ops[0]);
    if (Other.MemVT.getScalarSizeInBits() % 8 == 0 &&
        Value.VT.getScalarSizeInBits() % 8 == 0 &&
        canAccess(ISD::STORE, Other.MemVT, Other)) {
      Mem = Other;
      Ops[0] = IsFloatConstant ? DAG->getConstant(Value.Payload, Mem.MemVT)
                               : Value.Ops[0];
    }
  } else if (Value.Opc == ISD::TRUNCATE && hasOneUse(Ops[0]) &&
             canAccess(ISD::TRUNCSTORE, DAG->getType(Value.Ops[0]), Mem)) {
    Ops[0] = Value.Ops[0];
  }

  NodeDesc Store{DAG->getType(Ops[0]) == Mem.MemVT ? ISD::STORE
                                                   : ISD::TRUNCSTORE,
                 MVT::Other, Ops, Mem.pack()};
  bool MayMerge =
      !Mem.IsVolatile && ISD::isStore(DAG->getOpcode(DAG->getChain()));
  if (!(MayMerge && mergeStore(Store)) &&
      !(HasIndexedAccess && makeIndexed(OldNode, Store)))
    getNode(Store);
  if (Ops[0] != Desc.Ops[0])
    report(*DAG, RULE(RetypeStore), Desc, DAG->getChain());
  return DAG->getChain();
}
