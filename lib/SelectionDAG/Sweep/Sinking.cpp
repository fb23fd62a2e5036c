// A vector that becomes scalars is done one operation at a time, so all of its
// lanes are live at once. This order finishes a lane before it starts the next:
// a value waits until a store needs it, or until something could change what it
// reads. Each node is placed once, and meets a bounded number of stores.

#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/Schedule.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

namespace {

class ValueSinker {
public:
  explicit ValueSinker(const SelectionDAG &DAG)
      : DAG(DAG), IsWaiting(DAG.size()), IsOperand(DAG.size()) {}

  llvm::ArrayRef<SDValue> order(llvm::ArrayRef<SDValue> Block) {
    Placed.clear();
    while (!Block.empty()) {
      SDValue V = Block.front();
      if (!DAG[V].IsEffect) {
        wait(V);
        Block = Block.drop_front();
        continue;
      }
      // Two stores go together, so that a target can pair their accesses.
      size_t Count = 1;
      if (isPlainStore(V)) {
        auto Next = llvm::find_if(Block.drop_front(), [&](SDValue Later) {
          return DAG.getOpcode(Later) != ISD::ADD;
        });
        if (isPlainStore(*Next))
          Count = Next - Block.begin() + 1;
      }
      for (SDValue Between : Block.slice(1, std::max<size_t>(Count, 2) - 2))
        wait(Between);
      placeEffects({V, Block[Count - 1]});
      Block = Block.drop_front(Count);
    }
    return Placed;
  }

private:
  static constexpr size_t MaxWaitingLoads = 256;
  /// Any target has registers for so many.
  static constexpr int FewLoads = 8;

  bool isPlainStore(SDValue V) const {
    return ISD::isStore(DAG.getOpcode(V)) && !DAG[V].getMemOperand().IsVolatile;
  }
  SDValue getMaker(SDValue V) const {
    return DAG.getOpcode(V) == ISD::RESULT ? DAG[V].Ops[0] : V;
  }

  void wait(SDValue V) {
    IsWaiting.set(V.Id);
    Waiting.push_back(V);
    if (DAG[V].HasChain)
      Loads.push_back(V);
  }

  /// Whether all that is waiting may go on waiting past the effect.
  bool canPass(SDValue Effect) {
    llvm::erase_if(Loads, [&](SDValue V) { return !IsWaiting[V.Id]; });
    if (!isPlainStore(Effect) || Loads.size() > MaxWaitingLoads)
      return false;
    PointerInfo To = inferPointerInfo(DAG, DAG[Effect].Ops[1]);
    auto GetSize = [&](SDValue V) {
      return DAG[V].getMemOperand().MemVT.getStoreSize();
    };
    return llvm::all_of(Loads, [&](SDValue V) {
      return ISD::isLoad(DAG.getOpcode(V)) &&
             !mayAlias(DAG, inferPointerInfo(DAG, DAG[V].Ops[0]), GetSize(V),
                       To, GetSize(Effect));
    });
  }

  /// Places what is waiting of these values and their operands.
  void place(llvm::ArrayRef<SDValue> Values) {
    size_t First = Placed.size();
    std::vector<SDValue> Open(Values.rbegin(), Values.rend());
    while (!Open.empty()) {
      SDValue V = getMaker(Open.back());
      // The youngest operand tends to have the most behind it, so it goes
      // first.
      SDValue Next;
      for (SDValue Op :
           IsWaiting[V.Id] ? DAG.operands(V) : llvm::ArrayRef<SDValue>())
        if (IsWaiting[getMaker(Op).Id])
          Next = std::max(Next, Op);
      if (Next) {
        Open.push_back(Next);
        continue;
      }
      if (IsWaiting[V.Id])
        Placed.push_back(V);
      IsWaiting.reset(V.Id);
      Open.pop_back();
    }
    // A few loads keep their order, in which neighbours are adjacent.
    if (std::count_if(Placed.begin() + First, Placed.end(),
                      [&](SDValue V) { return DAG[V].HasChain; }) <= FewLoads)
      std::sort(Placed.begin() + First, Placed.end());
  }

  void placeEffects(std::array<SDValue, 2> Effects) {
    llvm::SmallVector<SDValue, 8> Needed;
    for (SDValue Effect : Effects)
      llvm::append_range(Needed, DAG.operands(Effect));
    if (isPlainStore(Effects[0]))
      place(Needed);
    if (!canPass(Effects[0]) || !canPass(Effects[1]))
      placeAll();
    Placed.push_back(Effects[0]);
    if (Effects[1] != Effects[0])
      Placed.push_back(Effects[1]);
  }

  /// Finishes each value that no other waiting one uses, two at a time.
  void placeAll() {
    llvm::erase_if(Waiting, [&](SDValue V) { return !IsWaiting[V.Id]; });
    for (SDValue V : Waiting)
      for (SDValue Op : DAG.operands(V))
        IsOperand.set(getMaker(Op).Id);
    llvm::erase_if(Waiting, [&](SDValue V) { return IsOperand[V.Id]; });
    for (size_t I = 0; I < Waiting.size(); I += 2)
      place(llvm::ArrayRef(Waiting).drop_front(I).take_front(2));
    Waiting.clear();
  }

  const SelectionDAG &DAG;
  llvm::BitVector IsWaiting, IsOperand;
  std::vector<SDValue> Waiting, Loads, Placed;
};

} // namespace

void Schedule::sinkValues(const SelectionDAG &DAG) {
  ValueSinker Sinker(DAG);
  constexpr size_t FewNodes = 16;
  for (BlockId B : BlockOrder)
    if (nodes(B).size() > FewNodes)
      std::ranges::copy(Sinker.order(nodes(B)),
                        NodeOrder.begin() + Ranges[index(B)].First);
}
