// An instruction that selection did not make belongs to the next one that it
// did, or failing that to the one before.

#include "Machine/Debug/Lines.h"

#include "dagsel/Support/Growth.h"

namespace dagsel {

using debug::Location;

namespace {

class LineFinder {
public:
  LineFinder(const MachineFunction &MF, std::vector<SourcePoint> &Points,
             debug::Code &Out)
      : MF(MF), Source(*MF.Info.Debug), Locations(MF.Debug->Selected.Locations),
        Points(Points), Out(Out) {}

  void run() {
    mergeLocations();
    findSources();
    Out.Scopes.resize(Source.Scopes.size());
    Out.Scopes[0] = {{0, Out.End}};
    Out.Rows.reserve(Points.size() / 2 + 1);
    Out.Rows.push_back({Source.Locations[debug::Function::Opening], 0, true});
    uint32_t Position = 0;
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
      StartsStatement |= IsEnteredFromOtherLine[Id];
      for (const MachineInstr &MI : MF.instrs(Block)) {
        if (!MF.getDesc(MI).isMeta())
          addInstr(Position);
        ++Position;
      }
      if (Block.NumEdges == 1 && MF.Debug->LostJumps.contains(Block.FirstEdge))
        addLostJump(locate(MF.Debug->LostJumps.at(Block.FirstEdge)), Position);
    }
    enterScope(0, Out.End);
  }

private:
  uint32_t findCommonScope(uint32_t A, uint32_t B) const {
    while (A != B) {
      uint32_t &Deeper =
          Source.Scopes[A].Depth > Source.Scopes[B].Depth ? A : B;
      Deeper = Source.Scopes[Deeper].Parent;
    }
    return A;
  }

  /// Null if it has none.
  const Location *locate(uint32_t At) const {
    if (At == InstrFacts::None)
      return nullptr;
    if (isShared(At))
      return &Shared[Locations[At] - Source.Locations.size()];
    return Locations[At] == 0 ? nullptr : &Source.Locations[Locations[At]];
  }
  bool isShared(uint32_t At) const {
    return Locations[At] >= Source.Locations.size();
  }

  /// As seen from `Outer`, code that was inlined is at its call.
  Location viewFrom(uint32_t Outer, Location Seen) const {
    for (uint32_t Id = Seen.Scope; Id != Outer; Id = Source.Scopes[Id].Parent)
      if (uint32_t Call = Source.Scopes[Id].Call)
        Seen = Source.Locations[Call];
    Seen.Scope = Outer;
    return Seen;
  }

  void mergeLocations() {
    for (auto [Kept, Gone] : MF.Debug->Merged) {
      const Location *First = locate(Kept), *Second = locate(Gone);
      Location Both{.File = Source.Locations[debug::Function::Opening].File};
      if (First && Second) {
        uint32_t Outer = findCommonScope(First->Scope, Second->Scope);
        Both = viewFrom(Outer, *First);
        Location Other = viewFrom(Outer, *Second);
        Both.Line = Both.isOnLineOf(Other) ? Both.Line : 0;
        Both.Column =
            Both.Line != 0 && Both.Column == Other.Column ? Both.Column : 0;
        Both.Discriminator = 0;
      }
      Locations[Kept] = Source.Locations.size() + Shared.size();
      Shared.push_back(Both);
    }
  }

  void findSources() {
    refill(Points, Out.End / 2);
    // By block: its first position, and the Source that it is left with.
    std::vector<uint32_t> Firsts(MF.Blocks.size() + 1);
    std::vector<uint32_t> Lasts(MF.Blocks.size(), InstrFacts::None);
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
      llvm::ArrayRef<MachineInstr> Instrs = MF.instrs(Block);
      for (size_t I = Instrs.size(); I-- != 0 && Lasts[Id] == InstrFacts::None;)
        Lasts[Id] = MF.getFacts(Instrs[I]).Source;
      uint32_t Next = Lasts[Id];
      for (size_t I = Instrs.size(); I-- != 0;) {
        uint32_t Own = MF.getFacts(Instrs[I]).Source;
        Next = Own == InstrFacts::None ? Next : Own;
        Points[Firsts[Id] + I].Source = Next;
      }
      Firsts[Id + 1] = Firsts[Id] + Instrs.size();
    }

    // A block of moves belongs to the branch that leads to it, if only one
    // does.
    std::vector<uint32_t> NumEntries(MF.Blocks.size());
    for (const MachineBlock &Block : MF.Blocks)
      for (const MachineEdge &Edge : MF.edges(Block))
        ++NumEntries[Edge.Target];
    IsEnteredFromOtherLine.assign(MF.Blocks.size(), false);
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks))
      for (const MachineEdge &Edge : MF.edges(Block)) {
        auto Target = llvm::MutableArrayRef(Points).slice(
            Firsts[Edge.Target], MF.Blocks[Edge.Target].NumInstrs);
        if (Lasts[Edge.Target] == InstrFacts::None &&
            NumEntries[Edge.Target] == 1)
          std::ranges::fill(
              Target, SourcePoint{.Source = Lasts[Id], .OnlyFollows = true});
        const Location *From = locate(Lasts[Id]);
        const Location *To =
            Target.empty() ? nullptr : locate(Target.front().Source);
        if (To && (!From || !From->isOnLineOf(*To)))
          IsEnteredFromOtherLine[Edge.Target] = true;
      }
    if (!Shared.empty())
      for (SourcePoint &Each : Points)
        Each.IsShared =
            Each.Source != InstrFacts::None && isShared(Each.Source);
  }

  void enterScope(uint32_t Inner, debug::Point At) {
    uint32_t Common = findCommonScope(Scope, Inner);
    for (; Scope != Common; Scope = Source.Scopes[Scope].Parent)
      Out.Scopes[Scope].back().End = At;
    for (uint32_t Id = Inner; Id != Common; Id = Source.Scopes[Id].Parent)
      Out.Scopes[Id].push_back({At, At});
    Scope = Inner;
  }

  /// A breakpoint on its line stops where it would have gone.
  void addLostJump(const Location *Own, uint32_t Position) {
    if (!Own || Own->Line == 0 || Own->isOnLineOf(LastLine))
      return;
    Out.Rows.push_back(
        {*Own, 2 * Position, true, !std::exchange(HasEndedPrologue, true)});
    LastLine = *Own;
    LastSeen = nullptr;
    StartsStatement = true;
  }

  void addInstr(uint32_t Position) {
    const Location *Own = locate(Points[Position].Source);
    if (std::exchange(LastSeen, Own) == Own && Own && !StartsStatement)
      return;
    const debug::Code::Row &Last = Out.Rows.back();
    // Code that has no place must not seem to be that of the block before it.
    Location Nowhere{.File = Last.Source.File, .Scope = Scope};
    if (!Own && HasEndedPrologue && Points[Position].Source == InstrFacts::None)
      Own = &Nowhere;
    if (!Own)
      return;
    if (Own->Scope != Scope)
      enterScope(Own->Scope, 2 * Position);

    bool HasLine = Own->Line != 0;
    if (!HasLine && !HasEndedPrologue)
      return;
    bool EndsPrologue = !std::exchange(HasEndedPrologue, true);
    bool IsStatement =
        HasLine && !Points[Position].OnlyFollows &&
        (EndsPrologue || StartsStatement || !Own->isOnLineOf(LastLine));
    if (HasLine) {
      LastLine = *Own;
      StartsStatement = false;
    }
    if (IsStatement || !Own->isOnLineOf(Last.Source) ||
        (HasLine && (Own->Column != Last.Source.Column ||
                     Own->Discriminator != Last.Source.Discriminator)))
      Out.Rows.push_back({*Own, 2 * Position, IsStatement, EndsPrologue});
  }

  const MachineFunction &MF;
  const debug::Function &Source;
  /// By Source. The numbers after those of `Source` are for `Shared`.
  std::vector<uint32_t> &Locations;
  std::vector<SourcePoint> &Points;
  debug::Code &Out;

  /// For code that tail merging has made one.
  std::vector<Location> Shared;
  std::vector<bool> IsEnteredFromOtherLine;

  const Location *LastSeen = nullptr;
  uint32_t Scope = 0;
  Location LastLine;
  bool StartsStatement = false, HasEndedPrologue = false;
};

} // namespace

void findLines(const MachineFunction &MF, std::vector<SourcePoint> &Points,
               debug::Code &Out) {
  LineFinder(MF, Points, Out).run();
}

} // namespace dagsel
