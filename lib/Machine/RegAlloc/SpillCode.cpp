// A value never changes, so one store after its def serves for every time that
// it leaves the registers. It is stored where it leaves instead, if those
// places together are less frequent.

#include "Machine/RegAlloc/SpillCode.h"

#include "llvm/Support/MathExtras.h"

#include <utility>

namespace dagsel::regalloc {

void SpillCode::run() {
  refill(FirstMoves, State.getNumSlots() / 2, None);
  Moves.clear();
  assignSlots();
  for (const Web &W : State.Webs)
    if (W.NumResidences != 0)
      connect(W);
}

/// Webs of one size share a slot if one ends before the other starts.
void SpillCode::assignSlots() {
  MachineFunction &MF = *State.MF;
  Spilled.clear();
  for (uint32_t Id = 0; Id != State.Webs.size(); ++Id) {
    const Web &W = State.Webs[Id];
    if (W.Home != Location())
      continue;
    Range Life{State.Segments[W.FirstSegment].Start, 0};
    bool IsEmpty = true;
    for (uint32_t I = W.FirstSegment; I != None; I = State.Segments[I].Next) {
      Life.End = State.Segments[I].End;
      IsEmpty &= State.Segments[I].Start == Life.End;
    }
    // A store may come in the gap before the slot where a value leaves.
    if (!IsEmpty)
      Spilled.push_back({{Life.Start & ~1U, Life.End}, Id});
  }
  if (Spilled.empty())
    return;

  std::ranges::sort(Spilled, {}, [](const SpilledWeb &S) {
    return std::pair(S.Life.Start, S.Id);
  });
  for (std::vector<uint64_t> &Heap : Slots)
    Heap.clear();
  for (const SpilledWeb &S : Spilled) {
    Web &W = State.Webs[S.Id];
    uint8_t Log2Size = llvm::Log2_32_Ceil(State.getClass(W.Class).Size);
    std::vector<uint64_t> &Heap = Slots[Log2Size];
    uint32_t Object = 0;
    if (!Heap.empty() && Heap.front() >> 32 <= S.Life.Start &&
        State.sharesSlots()) {
      std::ranges::pop_heap(Heap, std::greater{});
      Object = static_cast<uint32_t>(Heap.back());
      Heap.pop_back();
    } else {
      Object = addSpillSlot(MF, Log2Size);
    }
    Heap.push_back(uint64_t{S.Life.End} << 32 | Object);
    std::ranges::push_heap(Heap, std::greater{});
    W.Home = Location::slot(Object);
  }
}

void SpillCode::connect(const Web &W) {
  llvm::ArrayRef<Residence> Residences =
      llvm::ArrayRef(State.Residences).slice(W.FirstResidence, W.NumResidences);
  const Segment *Live = &State.Segments[W.FirstSegment];
  auto AdvanceTo = [&](uint32_t Slot) {
    while (Live->End <= Slot)
      Live = &State.Segments[Live->Next];
  };
  Departures.clear();
  for (const Residence &R : Residences) {
    AdvanceTo(R.Start);
    const Segment *Reloaded = nullptr;
    if (!State.isBlockStart(R.Start) &&
        (W.Home.isConstant() || State.Values[Live->Value].Start != R.Start)) {
      Location From = State.locateSource(Live->Value, R.Start);
      addMove(R.Start, Location::reg(R.Reg), From, Live->Value);
      Reloaded = From.isReg() ? nullptr : Live;
    }
    if (W.Home.isConstant())
      continue;

    AdvanceTo(R.End - 1);
    bool IsHandedOn = &R != &Residences.back() && (&R)[1].Start == R.End;
    bool IsStillInMemory =
        Reloaded == Live && State.getBlock(R.Start) == State.getBlock(R.End);
    // After its last read the register may be reused, so the store comes first.
    if (Live->End != R.End && !State.isBlockStart(R.End) && !IsHandedOn &&
        !IsStillInMemory)
      Departures.push_back({Live->Value, R.End & ~1U});
  }

  std::ranges::sort(Departures, {}, [](const Departure &D) {
    return std::pair(D.Value, D.Gap);
  });
  for (llvm::ArrayRef<Departure> Rest = Departures; !Rest.empty();) {
    llvm::ArrayRef<Departure> OfOneValue = Rest.take_while(
        [&](const Departure &D) { return D.Value == Rest.front().Value; });
    addStores(W, OfOneValue);
    Rest = Rest.drop_front(OfOneValue.size());
  }
}

void SpillCode::addStores(const Web &W, llvm::ArrayRef<Departure> OfOneValue) {
  uint32_t Id = OfOneValue.front().Value;
  const Value &V = State.Values[Id];
  if (!State.locate(Id, V.Start).isReg())
    return;
  auto Store = [&](uint32_t Gap) {
    addMove(Gap, W.Home, State.locateSource(Id, Gap), Id);
  };
  float Cost = 0;
  for (Departure D : OfOneValue)
    Cost += State.getBlockCost(State.getBlock(D.Gap));
  if (State.getBlockCost(State.getBlock(V.Start)) <= Cost)
    return Store(V.ReadyGap);
  uint32_t Previous = None;
  for (Departure D : OfOneValue)
    if (std::exchange(Previous, D.Gap) != D.Gap)
      Store(D.Gap);
}

} // namespace dagsel::regalloc
