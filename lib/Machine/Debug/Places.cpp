#include "Machine/Debug/Places.h"

namespace dagsel {

using debug::Point;
using debug::Term;

namespace {

class PlaceFinder {
public:
  PlaceFinder(const MachineFunction &MF, llvm::ArrayRef<SourcePoint> Points,
              Assignments &Assigned, Holdings &Held, TermResolver &Resolver,
              debug::Code &Out)
      : MF(MF), Notes(MF.Debug->Selected), Points(Points), Assigned(Assigned),
        Held(Held), Resolver(Resolver), Out(Out),
        Tracks(Assigned.Parts.size()) {}

  void run() {
    if (!Assigned.IsSettled)
      follow();
    for (auto [Id, Part] : llvm::enumerate(Assigned.Parts))
      if (Part.Home != None)
        addSpan(Tracks[Id], {Part.Home, {0, Out.End}});

    Out.FirstPlaces.reserve(MF.Info.Debug->Variables.size() + 1);
    Out.Places.reserve(Spans.size());
    for (uint32_t Id = 0; Id != MF.Info.Debug->Variables.size(); ++Id) {
      Out.FirstPlaces.push_back(Out.Places.size());
      addVariable(Id);
    }
    Out.FirstPlaces.push_back(Out.Places.size());
  }

private:
  static constexpr uint32_t None = Assignments::None;

  /// For a while, a part of a variable has one value in one place.
  struct Span {
    uint32_t Binding = None;
    debug::Extent While{};
    TermResolver::Sites Known{};
    /// The part's next one.
    uint32_t Next = None;
  };
  /// What is shown of one part.
  struct Track {
    Span Open;
    uint32_t FirstSpan = None, LastSpan = None;
    /// How many bindings it has had.
    uint32_t Turn = 0;
  };
  /// One of a list of the parts that need a value. It has lapsed once its part
  /// has had another turn.
  struct Watcher {
    uint32_t Part, Turn, Next;
  };
  /// Code that runs for several places shows only what none of them changes.
  enum class Shows : uint8_t { All, Unvarying, Nothing };

  void spend(size_t Steps) { Budget -= std::min(Budget, Steps); }

  void follow() {
    FirstWatchers.assign(Held.getNumValues(), None);
    Spans.reserve(2 * Notes.Bindings.size());
    Watchers.reserve(2 * Notes.Bindings.size());
    uint32_t Position = 0;
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
      Held.enter(Id);
      for (const MachineInstr &MI : MF.instrs(Block))
        addInstr(MI, Position++);
    }
    show(Shows::Nothing);
    refresh(Out.End);
  }

  void addSpan(Track &Own, const Span &Added) {
    (Own.LastSpan == None ? Own.FirstSpan : Spans[Own.LastSpan].Next) =
        Spans.size();
    Own.LastSpan = Spans.size();
    Spans.push_back(Added);
  }

  void startSpan(Track &Own, uint32_t Binding, const TermResolver::Sites &Known,
                 Point At) {
    Own.Open.While.End = At;
    if (Own.Open.Binding != None && Own.Open.While.Begin != At)
      addSpan(Own, Own.Open);
    Own.Open = {Binding, {At, At}, Known};
  }

  llvm::ArrayRef<Term> getTerms(uint32_t Binding) const {
    if (Binding == None)
      return {};
    return Notes.Bindings[Binding].Value.in(Notes.Terms);
  }

  void rebind(uint32_t Id, uint32_t Binding, Point At) {
    Track &Own = Tracks[Id];
    TermResolver::Sites Known{};
    Resolver.update(getTerms(Binding), Known);
    startSpan(Own, Binding, Known, At);
    ++Own.Turn;
    for (const Term &Each : getTerms(Binding))
      if (Each.Op == Term::Value)
        Watchers.push_back(
            {Id, Own.Turn,
             std::exchange(FirstWatchers[Each.Id], Watchers.size())});
  }

  [[gnu::noinline]] void relocate(uint32_t Value, Point At) {
    for (uint32_t *Link = &FirstWatchers[Value]; *Link != None;) {
      Watcher &Each = Watchers[*Link];
      Track &Own = Tracks[Each.Part];
      if (Each.Turn != Own.Turn) {
        *Link = Each.Next;
        continue;
      }
      spend(1);
      if (TermResolver::Sites Known = Own.Open.Known;
          Resolver.update(getTerms(Own.Open.Binding), Known))
        startSpan(Own, Own.Open.Binding, Known, At);
      Link = &Each.Next;
    }
  }

  void show(Shows Wanted) {
    if (std::exchange(Shown, Wanted) != Wanted)
      llvm::append_range(Assigned.Changed, Assigned.Listed);
  }

  void refresh(Point At) {
    if (!Assigned.Changed.empty())
      rebindChanged(At);
    for (uint32_t Value : Held.Moved)
      if (FirstWatchers[Value] != None)
        relocate(Value, At);
    Held.Moved.clear();
  }

  [[gnu::noinline]] void rebindChanged(Point At) {
    spend(Assigned.Changed.size());
    for (uint32_t Id : Assigned.Changed) {
      const Assignments::Part &Part = Assigned.Parts[Id];
      bool IsShown =
          Shown == Shows::All || (Shown == Shows::Unvarying && !Part.Varies);
      if (uint32_t Binding = IsShown ? Part.Current : None;
          Binding != Tracks[Id].Open.Binding)
        rebind(Id, Binding, At);
    }
    Assigned.Changed.clear();
  }

  void addInstr(const MachineInstr &MI, uint32_t Position) {
    const SourcePoint &Here = Points[Position];
    if (Here.Source == InstrFacts::None || Budget == 0) {
      show(Shows::Nothing);
    } else {
      spend(Assigned.moveTo(Here.Source));
      show(Here.IsShared ? Shows::Unvarying : Shows::All);
    }
    const InstrDesc &Desc = MF.getDesc(MI);
    if (!Desc.isMeta())
      refresh(2 * Position);
    Held.overwrite(MI);
    // A debugger would take a register that the callee has changed for ours.
    if (Desc.isCall() && !Desc.isReturn())
      refresh(2 * Position + 1);
    if (Desc.isCall() && MF.Info.Debug->DescribesCalls)
      addCall(MI, Position);
    Held.place(MI);
  }

  /// A debugger computes the arguments when the callee has long been running.
  void addCall(const MachineInstr &MI, uint32_t Position) {
    debug::Code::Call Call{.At = 2 * Position + 1,
                           .IsTail = MF.getDesc(MI).isReturn(),
                           .FirstArgument =
                               static_cast<uint32_t>(Out.Arguments.size())};
    llvm::ArrayRef<MachineOperand> Operands = MF.operands(MI);
    const auto *Named = std::ranges::find(Operands, MachineOperand::Symbol,
                                          &MachineOperand::Role);
    if (Named != Operands.end())
      Call.Callee = Named->getSymbol();
    else if (!Call.IsTail)
      return;
    uint32_t Source = Points[Position].IsShared ? None : MF.getFacts(MI).Source;
    for (const DebugNotes::CallArgument &Each :
         std::ranges::equal_range(MF.Debug->CallArguments, Source, {},
                                  &DebugNotes::CallArgument::Source)) {
      llvm::ArrayRef<Term> Terms = Each.Value.in(Notes.Terms);
      TermResolver::Sites Known{};
      Resolver.update(Terms, Known);
      // After a tail call, neither the frame nor its registers are there.
      bool IsLost =
          llvm::count_if(Terms, std::mem_fn(&Term::isValue)) > 1 ||
          (Call.IsTail &&
           ((Known[0] != 0 && Known[0] != TermResolver::AtEntry) ||
            llvm::any_of(Terms, [](Term T) { return T.Op == Term::Frame; })));
      size_t First = Out.Terms.size();
      int Register = MF.Tables->Registers[Each.Reg].DwarfNumber;
      if (IsLost || Register < 0 ||
          !Resolver.addComputation(Terms, Known.data()))
        Out.Terms.resize(First);
      else
        Out.Arguments.push_back({static_cast<uint32_t>(Register),
                                 debug::TermRange::since(First, Out.Terms)});
    }
    Call.NumArguments = Out.Arguments.size() - Call.FirstArgument;
    Out.Calls.push_back(Call);
  }

  /// `Now` has, by part, the span that it is in or null.
  void addPlace(uint32_t Variable, debug::Extent While,
                llvm::ArrayRef<const Span *> Now) {
    llvm::ArrayRef<Assignments::Part> Parts = Assigned.getParts(Variable);
    size_t First = Out.Terms.size();
    bool IsAnyKnown = false;
    for (size_t No = 0, End = 0; No != Parts.size(); No = End) {
      auto GetBinding = [&](size_t At) {
        return Now[At] ? Now[At]->Binding : None;
      };
      uint32_t Bits = 0;
      for (End = No; End != Parts.size() && GetBinding(End) == GetBinding(No);
           ++End)
        Bits += Parts[End].NumBits;
      size_t Before = Out.Terms.size();
      if (Now[No])
        Resolver.addLocation(Notes.Bindings[Now[No]->Binding], Now[No]->Known,
                             Parts[No].FirstBit, Bits);
      bool IsKnown = Out.Terms.size() != Before;
      IsAnyKnown |= IsKnown;
      if (End - No != Parts.size() && !(IsKnown && Out.Terms.back().isPiece()))
        Out.Terms.push_back(Term::of(llvm::dwarf::DW_OP_piece, Bits));
    }

    debug::TermRange Where = debug::TermRange::since(First, Out.Terms);
    debug::Code::Place *Last = Out.Places.size() == Out.FirstPlaces.back()
                                   ? nullptr
                                   : &Out.Places.back();
    // Between the ranges of its scope, it does not matter what is said.
    bool GoesOn = IsAnyKnown && Last &&
                  !isInScope(Variable, {Last->While.End, While.Begin}) &&
                  Last->Where.in(Out.Terms) == Where.in(Out.Terms);
    if (GoesOn)
      Last->While.End = While.End;
    if (IsAnyKnown && !GoesOn)
      Out.Places.push_back({While, Where});
    else
      Out.Terms.resize(First);
  }

  bool isInScope(uint32_t Variable, debug::Extent While) const {
    const auto &Extents = Out.Scopes[MF.Info.Debug->Variables[Variable].Scope];
    auto Next =
        std::ranges::upper_bound(Extents, While.Begin, {}, &debug::Extent::End);
    return While.Begin != While.End && Next != Extents.end() &&
           Next->Begin < While.End;
  }

  void addVariable(uint32_t Variable) {
    // By part: the first span that has not ended.
    llvm::SmallVector<uint32_t, 8> Ahead;
    for (const Assignments::Part &Part : Assigned.getParts(Variable))
      Ahead.push_back(Tracks[&Part - Assigned.Parts.data()].FirstSpan);
    if (Ahead.size() == 1) {
      for (uint32_t Id = Ahead.front(); Id != None; Id = Spans[Id].Next)
        if (const Span *Only = &Spans[Id]; isInScope(Variable, Only->While))
          addPlace(Variable, Only->While, Only);
      return;
    }

    llvm::SmallVector<const Span *, 8> Now(Ahead.size());
    for (Point Begin = 0, End = 0; Begin != Out.End; Begin = End) {
      End = Out.End;
      for (auto [Id, Current] : llvm::zip_equal(Ahead, Now)) {
        if (Id != None && Spans[Id].While.End == Begin)
          Id = Spans[Id].Next;
        Current =
            Id != None && Spans[Id].While.Begin <= Begin ? &Spans[Id] : nullptr;
        if (Id != None)
          End = std::min(End,
                         Current ? Current->While.End : Spans[Id].While.Begin);
      }
      if (llvm::any_of(Now, std::identity()) &&
          isInScope(Variable, {Begin, End}))
        addPlace(Variable, {Begin, End}, Now);
    }
  }

  const MachineFunction &MF;
  const debug::Notes &Notes;
  llvm::ArrayRef<SourcePoint> Points;
  Assignments &Assigned;
  Holdings &Held;
  TermResolver &Resolver;
  debug::Code &Out;

  /// By part.
  std::vector<Track> Tracks;
  std::vector<Span> Spans;
  /// By value.
  std::vector<uint32_t> FirstWatchers;
  std::vector<Watcher> Watchers;
  Shows Shown = Shows::All;
  /// Once it is spent, only the variables that live in the frame are known.
  size_t Budget = Agreement::MaxPairs * (Points.size() + 1024);
};

} // namespace

void findPlaces(const MachineFunction &MF, llvm::ArrayRef<SourcePoint> Points,
                Assignments &Assigned, Holdings &Held, TermResolver &Resolver,
                debug::Code &Out) {
  PlaceFinder(MF, Points, Assigned, Held, Resolver, Out).run();
}

} // namespace dagsel
