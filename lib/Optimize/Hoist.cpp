// Moves what a loop computes alike each time to just before it. One walk in
// dominator order takes each node out of as many loops as it can leave.
//
// A load or a division may fault, so it moves only if the loop's first
// iteration is sure to reach it. If a check stands in the way, that iteration
// is peeled instead, and the replay finds the loop's own copy redundant.

#include "Optimize/Copier.h"

namespace dagsel::opt {
namespace {

class Hoister {
public:
  explicit Hoister(Workspace &W)
      : W(W), Code(W.Code), Graph(W.Graph), States(Graph.loops().size()) {}
  Gain run();

private:
  /// Each value that moves needs a register throughout the loop.
  static constexpr unsigned MaxHoisted = 24, MaxPeeledSize = 96;
  static constexpr unsigned MaxLevels = 4;

  struct LoopState {
    Block Hoisted;
    unsigned NumHoisted = 0;
    /// The position of the exit that leads into it, once it has only one.
    uint32_t Entry = None;
    /// Nothing so far could leave the iteration, or keep it from going on.
    bool IsOpen = true;
    /// Each iteration of the loop around it is sure to reach it.
    bool IsSure = false;
    bool IsEnterable = true, WantsPeeling = false;
  };

  bool isRegular(uint32_t L, uint32_t B) const {
    return Graph.dominates(B, Graph.loops()[L].Latch);
  }
  bool isInvariant(uint32_t L, SDValue V) const {
    return Code.isLeaf(V) || !Graph.contains(L, index(Code[V].Block));
  }
  bool hasInvariantOperands(uint32_t L, SDValue V) const {
    return llvm::all_of(Code.operands(V),
                        [&](SDValue Op) { return isInvariant(L, Op); });
  }
  bool isWritten(uint32_t L, SDValue Load, const Place &Read) const;
  void moveBefore(uint32_t L, SDValue V);
  void cache(uint32_t L, SDValue Load, const Place &Read);
  bool hoist(uint32_t B, SDValue V);
  void visit(uint32_t B);
  void makeEntry(uint32_t L);

  Workspace &W;
  Body &Code;
  const Flow &Graph;
  std::vector<LoopState> States;
};

bool Hoister::isWritten(uint32_t L, SDValue Load, const Place &Read) const {
  const Memory::LoopWrites &Writes = W.Heap.getWrites(L);
  return !Code[Load].getMemOperand().isReadOnly() &&
         (W.Heap.mayOverlap(Read, Writes.Others) ||
          llvm::any_of(Writes.Listed, [&](const auto &Each) {
            return W.Heap.mayOverlap(Read, Each.first);
          }));
}

/// The block that it is said to be in is only one of the right loop.
void Hoister::moveBefore(uint32_t L, SDValue V) {
  Code.append(States[L].Hoisted, V);
  // An offset mostly becomes a part of an access, and needs no register.
  States[L].NumHoisted +=
      Code[V].Opc != ISD::ADD || !Code.isLeaf(Code[V].Ops[1]);
  for (unsigned I = 0; I != Code[V].NumResults; ++I)
    Code[V.getValue(I)].Block =
        static_cast<BlockId>(Graph.getDominator(Graph.loops()[L].Header));
  if (Code.Debug)
    Code.Locations[V.Id] = 0;
}

/// If the loop writes the place only as a whole, it can keep the value in a
/// register. The stores stay.
void Hoister::cache(uint32_t L, SDValue Load, const Place &Read) {
  const Memory::LoopWrites &Writes = W.Heap.getWrites(L);
  if (Code[Load].Opc != ISD::LOAD || W.Heap.mayOverlap(Read, Writes.Others))
    return;
  llvm::SmallVector<SDValue, 4> Stores;
  for (const auto &[Where, Write] : Writes.Listed) {
    if (!W.Heap.mayOverlap(Read, Where))
      continue;
    if (Code[Write].Opc != ISD::STORE || !isPlainAccess(Code[Write]) ||
        !Where.startsAt(Read) ||
        Code[Write].getMemOperand().MemVT != Code[Load].VT ||
        W.Pending.ofAccess(Write) != None)
      return;
    Stores.push_back(Write);
  }
  uint32_t Id = W.Pending.create(Code[Load].VT, Variables::Cached);
  SDValue First = Code.add(Code[Load]);
  moveBefore(L, First);
  W.Pending.ofValue(First) = Id;
  W.Pending.ofAccess(Load) = Id;
  for (SDValue Store : Stores)
    W.Pending.ofAccess(Store) = Id;
}

bool Hoister::hoist(uint32_t B, SDValue V) {
  uint32_t L = Graph.getLoop(B), Best = None;
  bool IsLoad = ISD::isLoad(Code[V].Opc);
  // A comparison is made again next to each of its users.
  if ((!IsLoad && !isArithmetic(Code[V].Opc)) || Code[V].Opc == ISD::SETCC ||
      !hasInvariantOperands(L, V))
    return false;
  Place Read = IsLoad ? W.Heap.locate(V, Code[V].Ops[0]) : Place();
  bool IsSafe = IsLoad ? W.Heap.isReadable(Read) : Code.canSpeculate(V);
  bool IsRegular = isRegular(L, B), IsSure = IsRegular && States[L].IsOpen;

  for (unsigned Level = 0; Level != MaxLevels; ++Level) {
    LoopState &State = States[L];
    const Flow::Loop &Own = Graph.loops()[L];
    // In a loop with much else to do, rare paths are not worth a register.
    bool IsBusy = W.Heap.getWrites(L).HasCall || (Own.HasInner && Level == 0);
    if (!State.IsEnterable || State.NumHoisted >= MaxHoisted ||
        (IsBusy && !IsRegular))
      break;
    if (IsLoad && isWritten(L, V, Read)) {
      if (Level == 0 && (IsSafe || IsSure))
        cache(L, V, Read);
      break;
    }
    if (!IsSafe && !IsSure) {
      State.WantsPeeling |= IsRegular;
      break;
    }
    Best = L;
    L = Own.Parent;
    if (L == None || !hasInvariantOperands(L, V))
      break;
    IsSure &= State.IsSure;
    IsRegular &= isRegular(L, Own.Header);
  }
  if (Best != None)
    moveBefore(Best, V);
  return Best != None;
}

void Hoister::visit(uint32_t B) {
  uint32_t L = Graph.getLoop(B);
  LoopState &State = States[L];
  if (Graph.isHeader(B)) {
    State.IsEnterable =
        llvm::all_of(Graph.incoming(B), [&](Flow::Incoming Each) {
          return Code.hasPlainExits(Each.From) || Graph.contains(L, Each.From);
        });
    if (uint32_t Parent = Graph.loops()[L].Parent; Parent != None)
      State.IsSure =
          std::exchange(States[Parent].IsOpen, false) && isRegular(Parent, B);
  }
  State.IsOpen &= !Graph.isTangled(B);
  Code.filter(B, [&](SDValue V) {
    if (!Code[V].IsEffect)
      return !hoist(B, V);
    State.IsOpen &= isPlainAccess(Code[V]);
    return true;
  });

  if (llvm::all_of(Code.exits(B), [&](const Exit &Out) {
        return Graph.contains(L, Out.Target);
      }))
    return;
  State.IsOpen = false;
  // A check that passes once passes each time.
  if (Code.getEnding(B) == ISD::BRCOND && isRegular(L, B)) {
    SDValue Cond = Code[Code.Blocks[B].Terminator].Ops[0];
    State.WantsPeeling |=
        isInvariant(L, Cond) ||
        (Code[Cond].Opc == ISD::SETCC && hasInvariantOperands(L, Cond));
  }
}

/// Leads all the edges into the loop through a new block.
void Hoister::makeEntry(uint32_t L) {
  uint32_t Header = Graph.loops()[L].Header, Before = Code.addBlock();
  llvm::SmallVector<SDValue, 8> Params;
  for (SDValue Param : Code.params(Header))
    Params.push_back(Code.addParam(Code[Param].VT));
  Code.Blocks[Before].Params = Code.addList(Params);
  Code.setJump(Before, {Header, 0, Code.addList(Params)});
  Code.splice(Code.Blocks[Before], States[L].Hoisted);
  States[L].Entry = Code.Blocks[Before].Exits.First;
  for (auto [From, Exit] : Graph.incoming(Header))
    if (!Graph.contains(L, From))
      Code.Exits[Exit].Target = Before;
}

Gain Hoister::run() {
  W.Heap.findObjects(Code, Graph);
  W.Heap.summarizeLoops(Graph);
  for (uint32_t B : Graph.order())
    if (Graph.getLoop(B) != None)
      visit(B);

  Copier Copies(W);
  bool IsRedundant = !W.Pending.isEmpty();
  for (uint32_t L = 0; L != States.size(); ++L) {
    LoopState &State = States[L];
    State.WantsPeeling = State.WantsPeeling && State.IsEnterable &&
                         !Code.Info.OptimizeForSize &&
                         Copies.measureLoop(L, MaxPeeledSize) != None;
    IsRedundant |= State.WantsPeeling;
    if (State.WantsPeeling || State.Hoisted.First)
      makeEntry(L);
  }
  // The copies of one loop may lead into the next, by way of its new entry.
  for (uint32_t L = 0; L != States.size(); ++L)
    if (States[L].WantsPeeling)
      Copies.peel(L, States[L].Entry, 1);
  return IsRedundant ? Gain::Values : Gain::Nothing;
}

} // namespace

Gain hoistInvariants(Workspace &W) { return Hoister(W).run(); }

} // namespace dagsel::opt
