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
  std::vector<uint8_t> HasBorders(Source->Variables.size());
  for (const Binding &Each : Notes->Bindings) {
    if (Each.NumBits == 0)
      continue;
    uint32_t End = Each.FirstBit + Each.NumBits;
    uint32_t Bits = Source->Variables[Each.Variable].Bits;
    if (!std::exchange(HasBorders[Each.Variable], true)) {
      Scratch.emplace_back(Each.Variable, 0);
      Scratch.emplace_back(Each.Variable, Bits);
    }
    if (Each.FirstBit != 0)
      Scratch.emplace_back(Each.Variable, Each.FirstBit);
    if (End != Bits)
      Scratch.emplace_back(Each.Variable, End);
  }
  Agreement::sort(Scratch);
  Scratch.erase(llvm::unique(Scratch), Scratch.end());

  Parts.clear();
  reserveAmply(Parts, Source->Variables.size() + Scratch.size());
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
  for (Part &Each : Parts)
    Each.EndBlock = ScopeEnds[Source->Variables[Each.Variable].Scope];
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
  if (First == Id)
    return Id;
  const Binding &Other = Notes->Bindings[First];
  return GetKey(Own) == GetKey(Other) &&
                 Own.Value.in(Notes->Terms) == Other.Value.in(Notes->Terms)
             ? First
             : Id;
}

void Assignments::listEvents(size_t NumBlocks) {
  ByHash.clear();
  ByHash.reserve(Notes->Bindings.size());
  Events.clear();
  reserveAmply(Events, Notes->Bindings.size());
  FirstEvents.assign(NumBlocks + 1, 0);
  for (auto [Id, Each] : llvm::enumerate(Notes->Bindings)) {
    if (Parts[FirstParts[Each.Variable]].EndBlock <= Each.Block)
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
  if (Own.Home != None || std::exchange(Own.Current, To) == To)
    return;
  Changed.push_back(Id);
  if (!std::exchange(Own.IsListed, true))
    Listed.push_back(Id);
}

void Assignments::enter(uint32_t Block) {
  for (auto [Id, To] : Entries.at(Block)) {
    Parts[Id].Incoming = To;
    if (!std::exchange(Parts[Id].IsListed, true))
      Listed.push_back(Id);
  }
  size_t NumKept = 0;
  for (uint32_t Id : Listed) {
    Part &Own = Parts[Id];
    uint32_t To = std::exchange(Own.Incoming, None);
    if (std::exchange(Own.Current, To) != To)
      Changed.push_back(Id);
    Own.IsListed = To != None;
    Listed[NumKept] = Id;
    NumKept += Own.IsListed;
  }
  Listed.resize(NumKept);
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

void Assignments::leave(uint32_t Block) {
  Given.clear();
  for (uint32_t No = FirstEvents[Block]; No != FirstEvents[Block + 1]; ++No)
    if (Parts[Events[No].Part].Home == None)
      Given.emplace_back(Events[No].Part, No);
  Agreement::sort(Given);

  llvm::ArrayRef<Agreement::Pair> Older = Entries.at(Block);
  Scratch.resize(Older.size() + Given.size());
  size_t Count = 0;
  // Of a part's bindings, the last one counts.
  auto Add = [&](uint32_t Id, uint32_t Bound) {
    Count -= Count != 0 && Scratch[Count - 1].first == Id;
    Scratch[Count] = {Id, Bound};
    Count += Bound != None && Block < Parts[Id].EndBlock;
  };
  for (auto [Id, No] : Given) {
    for (; !Older.empty() && Older.front().first <= Id;
         Older = Older.drop_front())
      Add(Older.front().first, Older.front().second);
    Add(Id, Events[No].Binding);
  }
  for (auto [Id, Bound] : Older)
    Add(Id, Bound);
  Scratch.resize(Count);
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
  auto MayBePassed = [&](Agreement::Pair Each) {
    return (GetBit(Notes->Bindings[Each.second].Value) & Bits) != 0;
  };
  auto FirstPassed = std::ranges::find_if(Scratch, MayBePassed);
  if (FirstPassed == Scratch.end())
    return Scratch;
  Crossed.assign(Scratch.begin(), FirstPassed);
  for (auto [Id, Bound] : llvm::make_range(FirstPassed, Scratch.end())) {
    if (!MayBePassed({Id, Bound})) {
      Crossed.emplace_back(Id, Bound);
      continue;
    }
    size_t FirstOfPart = Crossed.size();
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
    llvm::sort(llvm::drop_begin(Crossed, FirstOfPart));
  }
  return Crossed;
}

void Assignments::analyze(const MachineFunction &MF) {
  Source = MF.Info.Debug.get();
  Notes = &MF.Debug->Selected;
  findLives(MF);
  divideVariables();
  listEvents(MF.Blocks.size());
  Listed.clear();
  Changed.clear();
  IsSettled =
      !Source->DescribesCalls && llvm::all_of(Parts, [](const Part &Each) {
        return Each.Home != None || (Each.Some == None && !Each.Varies);
      });
  if (IsSettled)
    return;
  Entries.solve(MF.Blocks.size(), [&](uint32_t Block) {
    leave(Block);
    for (const MachineEdge &Edge : MF.edges(MF.Blocks[Block]))
      Entries.arrive(Edge.Target, cross(*MF.Debug, &Edge - MF.Edges.data()));
  });
  CurrentBlock = None;
}

} // namespace dagsel
