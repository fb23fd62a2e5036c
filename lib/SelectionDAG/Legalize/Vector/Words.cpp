// A target without vector registers can still hold several lanes in a word. If
// the lanes of a store are constants or adjacent loads, or come from those by
// logic, sums or shifts, each word of them is made at once. Lane 0 is lowest.

#include "SelectionDAG/Legalize/Term.h"
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"

namespace dagsel {

namespace {

class WordJoiner {
public:
  WordJoiner(Legalizer &L, unsigned Bits, unsigned Count)
      : DAG(L.getDAG()), TLI(L.getTarget()), Bits(Bits), Count(Count),
        MemVT(MVT::getInteger(Bits * Count)), VT(L.getLayout(MemVT).PartVT) {}

  bool canAccess(MemOperand Mem) const {
    return Mem.getAlign() >= MemVT.getStoreSize() ||
           TLI.allowsMisalignedAccess(MemVT);
  }

  /// The low bits of each value are a lane. It makes no effect, so what it has
  /// made before it fails is just dead.
  SDValue join(LaneList Lanes, unsigned Level = 0) const {
    constexpr unsigned MaxLevel = 4;
    for (SDValue &V : Lanes)
      while (DAG.getOpcode(V) == ISD::LEGAL_PARTS ||
             DAG.getOpcode(V) == ISD::TRUNCATE)
        V = DAG.getOperand(V, 0);
    ISD::NodeType Opc = DAG.getOpcode(Lanes[0]);
    if (llvm::all_of(Lanes, [&](SDValue V) { return DAG[V].isLiteral(); }))
      return joinConstants(Lanes);
    if (Level == MaxLevel || llvm::any_of(Lanes, [&](SDValue V) {
          return DAG.getOpcode(V) != Opc ||
                 DAG.getType(V).getSizeInBits() < Bits;
        }))
      return {};
    if (ISD::isLoad(Opc))
      return joinLoads(Lanes);
    // The masks that keep lanes apart pay only for several of them.
    bool IsLogic = Opc >= ISD::AND && Opc <= ISD::XOR;
    bool Shifts = Opc == ISD::SHL || Opc == ISD::SRL;
    if (!IsLogic &&
        (Count < 4 || (!Shifts && Opc != ISD::ADD && Opc != ISD::SUB)))
      return {};
    std::array<LaneList, 2> Ops;
    for (SDValue V : Lanes)
      for (unsigned I : {0, 1})
        Ops[I].push_back(DAG[V].Ops[I]);
    Term A(DAG, join(Ops[0], Level + 1));
    if (!A || Shifts)
      return A ? shift(Opc, A, Ops[0], Ops[1]) : SDValue();
    Term B(DAG, join(Ops[1], Level + 1));
    if (!B)
      return {};
    return IsLogic ? A.apply(Opc, B) : addOrSubtract(Opc, A, B);
  }

private:
  Term repeat(uint64_t Lane) const {
    llvm::APInt Each(Bits, Lane & lowBits(Bits));
    return {DAG,
            DAG.getConstant(llvm::APInt::getSplat(Bits * Count, Each), VT)};
  }

  SDValue joinConstants(llvm::ArrayRef<SDValue> Lanes) const {
    uint64_t Word = 0;
    for (auto [I, V] : llvm::enumerate(Lanes))
      Word |= (DAG[V].Payload & lowBits(Bits)) << I * Bits;
    if (llvm::all_of(Lanes, [&](SDValue V) { return DAG.isUndef(V); }))
      return DAG.getUNDEF(VT);
    return DAG.getSignedConstant(llvm::SignExtend64(Word, Bits * Count), VT);
  }

  SDValue joinLoads(llvm::ArrayRef<SDValue> Lanes) const {
    auto AreAdjacent = [&](int Step) {
      return llvm::all_of(llvm::enumerate(Lanes), [&](auto Lane) {
        return isConsecutiveLoad(DAG, Lane.value(), Lanes[0], Bits / 8,
                                 Step * int(Lane.index()));
      });
    };
    ISD::NodeType Reverse = Bits == 8 ? ISD::BSWAP : ISD::ROTL;
    bool Ascends = AreAdjacent(1);
    bool CanReverse = MemVT == VT && (Bits == 8 || Count == 2) &&
                      TLI.isOperationLegal(Reverse, VT);
    const Node &First = DAG[Ascends ? Lanes.front() : Lanes.back()];
    if ((!Ascends && !(CanReverse && AreAdjacent(-1))) ||
        First.Block != DAG.getInsertBlock() ||
        First.getChain() != DAG.getChain() || !canAccess(First.getMemOperand()))
      return {};
    Term Word(DAG, DAG.getExtLoad(ISD::ZEXTLOAD, VT, First.Ops[0], MemVT,
                                  First.getMemOperand()));
    if (Ascends)
      return Word;
    return Bits == 8 ? Word.apply(Reverse) : Word.apply(Reverse, Bits);
  }

  SDValue shift(ISD::NodeType Opc, Term A, llvm::ArrayRef<SDValue> Shifted,
                llvm::ArrayRef<SDValue> Amounts) const {
    uint64_t Amount = DAG.getConstantValue(Amounts[0]).value_or(Bits);
    auto BringsZeros = [&](SDValue V) {
      return Opc == ISD::SHL || isExtendedFrom(DAG, Extension::Zero, V, Bits);
    };
    if (Amount >= Bits || !llvm::all_equal(Amounts) ||
        !llvm::all_of(Shifted, BringsZeros))
      return {};
    return A.apply(Opc, Amount) &
           repeat(Opc == ISD::SHL ? lowBits(Bits) << Amount
                                  : lowBits(Bits) >> Amount);
  }

  /// The top bit of each lane is left out, so that no carry leaves the lane.
  SDValue addOrSubtract(ISD::NodeType Opc, Term A, Term B) const {
    Term Low = repeat(lowBits(Bits - 1)), Top = repeat(~lowBits(Bits - 1));
    Term Rest = Opc == ISD::ADD ? A & Low : A | Top;
    Rest = Rest.apply(Opc, B & Low);
    return Rest ^ ((A ^ (Opc == ISD::ADD ? B : ~B)) & Top);
  }

  SelectionDAG &DAG;
  const TargetLowering &TLI;
  unsigned Bits, Count;
  MVT MemVT, VT;
};

} // namespace

void storeLanesInWords(Legalizer &L, SDValue V, SDValue Address,
                       MemOperand Mem) {
  SelectionDAG &DAG = L.getDAG();
  MVT VT = DAG.getType(V);
  unsigned Bits = VT.getScalarSizeInBits(), NumLanes = VT.getNumLanes();
  unsigned MaxCount = std::has_single_bit(Bits)
                          ? L.getRegisterType().getSizeInBits() / Bits
                          : 1;
  LaneList Lanes;
  for (unsigned I = 0; I != NumLanes; ++I)
    Lanes.push_back(DAG.getExtractVectorElt(V, I));

  // All words are loaded before the first store, which could overwrite them.
  SmallList<std::pair<SDValue, unsigned>, 16> Words;
  for (unsigned First = 0; First != NumLanes; First += Words.back().second) {
    Words.emplace_back(Lanes[First], 1);
    for (unsigned Count = std::bit_floor(std::min(MaxCount, NumLanes - First));
         Count > 1; Count /= 2) {
      WordJoiner Joiner(L, Bits, Count);
      if (!Joiner.canAccess(Mem.atOffset(First * Bits / 8)))
        continue;
      if (SDValue Word =
              Joiner.join(LaneList(&Lanes[First], &Lanes[First] + Count))) {
        Words.back() = {Word, Count};
        break;
      }
    }
  }
  unsigned At = 0;
  for (auto [Word, Count] : Words) {
    DAG.getTruncStore(Word, DAG.getMemBasePlusOffset(Address, At),
                      Count == 1 ? VT.getScalarType()
                                 : MVT::getInteger(Count * Bits),
                      Mem.atOffset(At));
    At += Count * Bits / 8;
  }
}

} // namespace dagsel
