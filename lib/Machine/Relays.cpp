// A relay goes where no block falls through, and is free if the block before
// ends in a jump to the same place. Or one of the far branches is inverted to
// skip it. Distances are estimates: one that is too low costs some bytes, since
// the encoder lengthens what does not reach.

#include "Machine/Relays.h"

#include "Machine/FlowGraph.h"
#include "Machine/Narrowing.h"

#include <algorithm>

namespace dagsel {
namespace {

/// How many gaps on either side of a branch are tried, and how many of the
/// later branches may join it.
constexpr size_t MaxGapsTried = 16, MaxSharers = 24;
constexpr uint32_t NoBlock = UINT32_MAX;

class RelayPlacer {
public:
  RelayPlacer(MachineFunction &MF, const TargetInstrInfo &TII,
              const FlowGraph &Flow, std::vector<uint32_t> &Order)
      : MF(MF), TII(TII), Flow(Flow), Order(Order), Offsets(MF.Blocks.size()) {}

  void run() {
    Sizes = previewNarrowing(MF, TII.getFeatures());
    findJumpOpcode();
    // The first round learns which branches will be long.
    survey(/*KnowsOffsets=*/false);
    survey(/*KnowsOffsets=*/true);
    std::ranges::sort(Branches, {}, [](const Branch &B) {
      return std::pair(B.Target, B.Offset);
    });
    for (size_t I = 0; I != Branches.size(); ++I)
      if (MF.Edges[Branches[I].Edge].Target == Branches[I].Target)
        relay(llvm::MutableArrayRef(Branches).drop_front(I).take_front(
            MaxSharers));

    std::ranges::sort(Relays);
    std::vector<uint32_t> Old = std::exchange(Order, {});
    auto Next = Relays.begin();
    for (auto [Position, Id] : llvm::enumerate(Old)) {
      Order.push_back(Id);
      for (; Next != Relays.end() && Next->After == Position; ++Next)
        Order.push_back(Next->Block);
    }
  }

private:
  struct Branch {
    uint32_t Edge, Target;
    int64_t Offset;
    uint16_t Opcode;
  };
  /// The end of a block, where a relay may go.
  struct Gap {
    uint32_t After;
    int64_t Offset;
    /// The edge of the jump that it ends in, and where that leads.
    uint32_t Edge = 0, Target = NoBlock;
    /// If that is a conditional branch, its opcode. No other relay fits then.
    uint16_t Condition = 0;
    /// The relay that the edge now falls into.
    uint32_t Relay = NoBlock;
  };
  struct Relay {
    uint32_t After;
    bool HasOwnJump;
    uint32_t Block;
    auto operator<=>(const Relay &) const = default;
  };

  void findJumpOpcode() {
    TII.emitJump(MF, MachineOperand::indexed(MachineOperand::Block, 0));
    Jump = MF.Instrs.back().Opcode;
    MF.Instrs.pop_back();
    for (const NarrowingRow &Row : MF.Tables->Narrowing.getRows(Jump))
      if (!(Row.Required & ~TII.getFeatures()))
        Jump = Row.Narrow;
  }

  int getSize(uint16_t Opcode, int64_t Distance) const {
    for (;; Opcode = MF.Tables->Instrs[Opcode].RelaxedForm) {
      const ImmediateRange *Reach = TII.findReach(Opcode);
      if (!Reach || (Distance >= Reach->Min && Distance <= Reach->Max) ||
          !MF.Tables->Instrs[Opcode].RelaxedForm)
        return MF.Tables->Instrs[Opcode].Size;
    }
  }
  int getSaving(const Branch &B, const Gap &G) const {
    int64_t Start = G.Offset - (G.Target == B.Target ? getSize(Jump, 0) : 0);
    return getSize(B.Opcode, Offsets[B.Target] - B.Offset) -
           getSize(B.Opcode, Start - B.Offset);
  }

  /// Of a relay to `Target`, in bytes.
  int getCost(const Gap &G, uint32_t Target) const {
    int64_t Distance = Offsets[Target] - G.Offset;
    if (G.Target != Target)
      return G.Condition ? INT16_MAX : getSize(Jump, Distance);
    if (G.Relay != NoBlock || !G.Condition)
      return 0;
    return getSize(G.Condition, 4) + getSize(Jump, Distance) -
           (MF.Edges[G.Edge].Target == Target ? getSize(G.Condition, Distance)
                                              : getSize(G.Condition, 4));
  }

  /// A jump more on the way round a loop is only for the least size.
  bool mayTakeDetour(uint32_t From, uint32_t To) const {
    uint32_t Loop = Flow.getLoopOf(From);
    return MF.Info.MinimizeSize || Loop == 0 || !Flow.contains(Loop, To) ||
           Flow.getFrequency(From) <
               Flow.getFrequency(Flow.getLoop(Loop).Header) / 4;
  }

  void survey(bool KnowsOffsets) {
    Branches.clear();
    Gaps.clear();
    std::vector<int64_t> Starts(Offsets.size());
    int64_t Offset = 0;
    for (auto [Position, Id] : llvm::enumerate(Order)) {
      const MachineBlock &Block = MF.Blocks[Id];
      Starts[Id] = Offset;
      Offset += Sizes[Id].Bytes;
      auto AddBranch = [&](uint16_t Opcode, uint32_t Edge) {
        uint32_t Target = MF.Edges[Edge].Target;
        int64_t Distance = Offsets[Target] - Offsets[Id] - Sizes[Id].Bytes;
        if (mayTakeDetour(Id, Target))
          Branches.push_back({Edge, Target, Offset, Opcode});
        Offset += getSize(Opcode, KnowsOffsets ? Distance : 4);
      };
      uint32_t Next = Position + 1 == Order.size() ? 0 : Order[Position + 1];
      const InstrDesc &Last = MF.Tables->Instrs[Sizes[Id].LastOpcode];
      uint32_t Edge = Block.FirstEdge;
      if (Block.NumEdges == 2 && Last.isConditionalBranch() &&
          Last.RelaxedForm) {
        bool IsInverted = MF.Edges[Edge].Target == Next;
        Offset -= Last.Size;
        AddBranch(Sizes[Id].LastOpcode, Edge + IsInverted);
        if (IsInverted || MF.Edges[Edge + 1].Target == Next) {
          if (mayTakeDetour(Id, Next))
            Gaps.push_back(
                {static_cast<uint32_t>(Position), Offset, Edge + IsInverted,
                 MF.Edges[Edge + IsInverted].Target, Sizes[Id].LastOpcode});
          continue;
        }
        Offset += getSize(Jump, 0);
        Gaps.push_back({static_cast<uint32_t>(Position), Offset});
      } else if (Block.NumEdges == 0 || Last.isBarrier()) {
        Gaps.push_back({static_cast<uint32_t>(Position), Offset});
      } else if (Block.NumEdges == 1 && !Last.isTerminator() &&
                 MF.Edges[Edge].Target != Next) {
        AddBranch(Jump, Edge);
        Gaps.push_back({static_cast<uint32_t>(Position), Offset, Edge,
                        MF.Edges[Edge].Target});
      }
    }
    Offsets = std::move(Starts);
  }

  /// Finds the best relay that helps the first of these branches.
  void relay(llvm::MutableArrayRef<Branch> Rest) {
    const Branch &First = Rest.front();
    Rest = Rest.take_while(
        [&](const Branch &B) { return B.Target == First.Target; });
    // A jump that has been redirected, or replaced by a relay, stays so.
    auto Helps = [&](const Branch &B, const Gap &G) {
      return MF.Edges[B.Edge].Target == B.Target &&
             !(G.Target == B.Target && G.Edge == B.Edge) && getSaving(B, G) > 0;
    };
    size_t Near =
        std::ranges::lower_bound(Gaps, First.Offset, {}, &Gap::Offset) -
        Gaps.begin();
    Gap *Best = nullptr;
    int Most = 0;
    for (Gap &G : llvm::MutableArrayRef(Gaps)
                      .drop_front(Near - std::min(Near, MaxGapsTried))
                      .take_front(2 * MaxGapsTried)) {
      if (!Helps(First, G) && !(G.Condition && G.Edge == First.Edge))
        continue;
      int Saving = -getCost(G, First.Target);
      for (const Branch &B : Rest)
        Saving += Helps(B, G) ? getSaving(B, G) : 0;
      if (Saving > Most) {
        Most = Saving;
        Best = &G;
      }
    }
    if (!Best)
      return;
    uint32_t Block = addRelay(*Best, First.Target);
    for (Branch &B : Rest)
      if (Helps(B, *Best))
        MF.Edges[B.Edge].Target = Block;
  }

  uint32_t addRelay(Gap &G, uint32_t Target) {
    bool IsFree = G.Target == Target;
    if (IsFree && G.Relay != NoBlock)
      return G.Relay;
    uint32_t Id = MF.Blocks.size();
    MF.Blocks.push_back(
        {.FirstEdge = static_cast<uint32_t>(MF.Edges.size()), .NumEdges = 1});
    MF.Edges.push_back({.Target = Target});
    if (IsFree)
      MF.Edges[G.Edge].Target = G.Relay = Id;
    Relays.push_back({G.After, !IsFree, Id});
    return Id;
  }

  MachineFunction &MF;
  const TargetInstrInfo &TII;
  const FlowGraph &Flow;
  std::vector<uint32_t> &Order;
  /// By block.
  std::vector<NarrowedBlock> Sizes;
  std::vector<int64_t> Offsets;
  uint16_t Jump = 0;
  std::vector<Branch> Branches;
  std::vector<Gap> Gaps;
  std::vector<Relay> Relays;
};

} // namespace

void addRelays(MachineFunction &MF, const TargetInstrInfo &TII,
               const FlowGraph &Flow, std::vector<uint32_t> &Order) {
  if (!MF.Tables->Narrowing.Rows.empty())
    RelayPlacer(MF, TII, Flow, Order).run();
}

} // namespace dagsel
