#include "Machine/Debug/Assignments.h"

#include <numeric>

namespace dagsel {

using debug::Binding;
using debug::Term;

/// A variable that would have more parts is known only where it is whole.
static constexpr size_t MaxParts = 64;

void Assignments::findLives(const MachineFunction &MF) {
  ScopeEnds.assign(Source->Scopes.size(), 0);
  BlockOf.resize(MF.Instrs.size() + MF.Blocks.size());
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
    auto Note = [&, Id = Id](uint32_t At) {
      BlockOf[At] = Id;
      ScopeEnds[Source->Locations[Notes->Locations[At]].Scope] = Id + 1;
    };
    for (uint32_t I = 0; I != Block.NumInstrs; ++I)
      Note(Block.FirstInstr + I);
    Note(MF.Instrs.size() + Id);
  }
  for (size_t Id = ScopeEnds.size(); Id-- != 0;) {
    uint32_t &Outer = ScopeEnds[Source->Scopes[Id].Parent];
    Outer = std::max(Outer, ScopeEnds[Id]);
  }
}

void Assignments::divideVariables() {
  Scratch.clear();
  for (const Binding &Each : Notes->Bindings)
    if (Each.NumBits != 0)
      for (uint32_t Border : {0U, Each.FirstBit, Each.FirstBit + Each.NumBits,
                              Source->Variables[Each.Variable].Bits})
        Scratch.emplace_back(Each.Variable, Border);
  llvm::sort(Scratch);
  Scratch.erase(llvm::unique(Scratch), Scratch.end());

  Parts.clear();
  FirstParts.assign(1, 0);
  llvm::ArrayRef<Agreement::Pair> Rest = Scratch;
  for (uint32_t Id = 0; Id != Source->Variables.size(); ++Id) {
    auto Borders =
        Rest.take_while([&](auto Border) { return Border.first == Id; });
    Rest = Rest.drop_front(Borders.size());
    if (Borders.empty() || Borders.size() > MaxParts)
      Parts.push_back({Id, 0, Source->Variables[Id].Bits});
    else
      for (auto [Low, High] : llvm::zip(Borders, Borders.drop_front()))
        Parts.push_back({Id, Low.second, High.second - Low.second});
    FirstParts.push_back(Parts.size());
  }
}

/// Paths agree on a variable if they give it equal bindings.
uint32_t Assignments::findEqual(uint32_t Id) {
  auto GetKey = [](const Binding &B) {
    return std::tuple(B.Variable, B.IsAddress, B.IsAddress ? 0 : B.FirstBit,
                      B.IsAddress ? 0 : B.NumBits);
  };
  const Binding &Own = Notes->Bindings[Id];
  uint64_t Hash = uint64_t{Own.Variable} << 32 | std::get<2>(GetKey(Own));
  for (const Term &Each : Own.Value.in(Notes->Terms))
    Hash = (std::rotl(Hash, 23) + (uint64_t{Each.Id} << 16 | Each.Op) +
            Each.Number) *
           0x9E3779B97F4A7C15;
  // The map keeps the greatest keys for itself.
  uint32_t First = ByHash.try_emplace(Hash >> 1, Id).first->second;
  const Binding &Other = Notes->Bindings[First];
  return GetKey(Own) == GetKey(Other) &&
                 Own.Value.in(Notes->Terms) == Other.Value.in(Notes->Terms)
             ? First
             : Id;
}

void Assignments::listEvents(size_t NumBlocks) {
  ByHash.clear();
  Events.clear();
  FirstEvents.assign(NumBlocks + 1, 0);
  for (auto [Id, Each] : llvm::enumerate(Notes->Bindings)) {
    if (ScopeEnds[Source->Variables[Each.Variable].Scope] <= Each.Block)
      continue;
    uint32_t Known = Each.Value.Count == 0 ? None : findEqual(Id);
    bool IsWhole = getParts(Each.Variable).size() == 1;
    for (uint32_t No = FirstParts[Each.Variable];
         No != FirstParts[Each.Variable + 1]; ++No) {
      Part &Own = Parts[No];
      if (!IsWhole && Each.NumBits != 0 &&
          Own.FirstBit - Each.FirstBit >= Each.NumBits)
        continue;
      // Of a variable with too many parts, one place in memory is still of use.
      bool IsPartial = Each.NumBits != 0 && Each.NumBits < Own.NumBits;
      uint32_t Given = IsPartial && Known != Own.Some ? None : Known;
      Own.Varies |= Given == None || (Own.Some != None && Own.Some != Given);
      Own.Some = Given;
      Events.push_back({Each.Position, No, IsPartial ? None : Given});
      ++FirstEvents[Each.Block + 1];
    }
  }
  std::partial_sum(FirstEvents.begin(), FirstEvents.end(), FirstEvents.begin());

  for (Part &Each : Parts)
    if (Each.Some != None && !Each.Varies &&
        Notes->Bindings[Each.Some].IsAddress &&
        llvm::none_of(Notes->Bindings[Each.Some].Value.in(Notes->Terms),
                      std::mem_fn(&Term::isValue)))
      Each.Home = Each.Some;
}

void Assignments::set(uint32_t Id, uint32_t To) {
  Part &Own = Parts[Id];
  if (Own.Home != None)
    return;
  Own.Current = To;
  if (To != None && !std::exchange(Own.IsListed, true))
    Listed.push_back(Id);
}

void Assignments::enter(uint32_t Block) {
  for (uint32_t Each : Listed)
    Parts[Each].Current = None;
  for (auto [Id, To] : Entries.at(Block))
    set(Id, To);
  CurrentBlock = Block;
  NextEvent = FirstEvents[Block];
}

size_t Assignments::moveTo(uint32_t At) {
  size_t Steps = 0;
  if (BlockOf[At] != CurrentBlock) {
    enter(BlockOf[At]);
    Steps = 1 + Listed.size();
  }
  for (; NextEvent != FirstEvents[CurrentBlock + 1] &&
         Events[NextEvent].Position <= At;
       ++Steps) {
    Event &Next = Events[NextEvent++];
    Next.Undone = Parts[Next.Part].Current;
    set(Next.Part, Next.Binding);
  }
  for (; NextEvent != FirstEvents[CurrentBlock] &&
         Events[NextEvent - 1].Position > At;
       ++Steps) {
    const Event &Last = Events[--NextEvent];
    set(Last.Part, Last.Undone);
  }
  return Steps;
}

/// A variable may have two bindings afterwards: the value that is passed, and
/// the parameter.
llvm::ArrayRef<Agreement::Pair> Assignments::cross(const DebugNotes &All,
                                                   uint32_t Edge) {
  auto Passed = std::ranges::equal_range(All.EdgeArguments, Edge, {},
                                         &DebugNotes::EdgeArgument::Edge);
  if (Passed.empty() || Passed.size() > Agreement::MaxPairs)
    return Scratch;
  // Few variables have any of these values.
  auto GetBit = [&](debug::TermRange Value) {
    if (Value.Count == 0)
      return uint64_t{0};
    const Term &First = Notes->Terms[Value.First];
    return uint64_t{1} << (First.Id + static_cast<uint64_t>(First.Number)) % 64;
  };
  uint64_t Bits = 0;
  for (const DebugNotes::EdgeArgument &Each : Passed)
    Bits |= GetBit(Each.Passed) | GetBit(Each.Param);
  Crossed.clear();
  for (auto [Id, Bound] : Scratch) {
    if (!(GetBit(Notes->Bindings[Bound].Value) & Bits)) {
      Crossed.emplace_back(Id, Bound);
      continue;
    }
    Binding Own = Notes->Bindings[Bound];
    llvm::ArrayRef<Term> Value = Own.Value.in(Notes->Terms);
    bool IsReplaced = false;
    for (const DebugNotes::EdgeArgument &Each : Passed) {
      IsReplaced |= Value == Each.Param.in(Notes->Terms);
      if (Each.Param.Count != 1 || Value != Each.Passed.in(Notes->Terms))
        continue;
      Own.Value = Each.Param;
      Notes->Bindings.push_back(Own);
      uint32_t Added = Notes->Bindings.size() - 1;
      Crossed.emplace_back(Id, findEqual(Added));
      if (Crossed.back().second != Added)
        Notes->Bindings.pop_back();
    }
    if (!IsReplaced)
      Crossed.emplace_back(Id, Bound);
  }
  if (!llvm::is_sorted(Crossed))
    llvm::sort(Crossed);
  return Crossed;
}

void Assignments::analyze(const MachineFunction &MF) {
  Source = MF.Info.Debug.get();
  Notes = &MF.Debug->Selected;
  findLives(MF);
  divideVariables();
  listEvents(MF.Blocks.size());
  Listed.clear();
  IsSettled =
      !Source->DescribesCalls && llvm::all_of(Parts, [](const Part &Each) {
        return Each.Home != None || (Each.Some == None && !Each.Varies);
      });
  if (IsSettled)
    return;
  Entries.solve(MF.Blocks.size(), [&](uint32_t Block) {
    CurrentBlock = None;
    moveTo(MF.Instrs.size() + Block);
    Scratch.clear();
    for (uint32_t Id : Listed) {
      Part &Own = Parts[Id];
      if (Own.Current != None &&
          Block < ScopeEnds[Source->Variables[Own.Variable].Scope])
        Scratch.emplace_back(Id, Own.Current);
      Own.Current = None;
      Own.IsListed = false;
    }
    Listed.clear();
    llvm::sort(Scratch);
    for (const MachineEdge &Edge : MF.edges(MF.Blocks[Block]))
      Entries.arrive(Edge.Target, cross(*MF.Debug, &Edge - MF.Edges.data()));
  });
  CurrentBlock = None;
}

} // namespace dagsel
