#include "Machine/Debug/Places.h"

#include <numeric>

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
        Held(Held), Resolver(Resolver), Out(Out), Open(Assigned.Parts.size()) {}

  void run() {
    if (!Assigned.IsSettled)
      follow();
    for (auto [Id, Part] : llvm::enumerate(Assigned.Parts))
      if (Part.Home != None)
        Spans.push_back({static_cast<uint32_t>(Id), Part.Home, {0, Out.End}});

    sortSpans();
    llvm::ArrayRef<Span> Rest = Spans;
    for (uint32_t Id = 0; Id != MF.Info.Debug->Variables.size(); ++Id) {
      Out.FirstPlaces.push_back(Out.Places.size());
      addVariable(Id, Rest);
    }
    Out.FirstPlaces.push_back(Out.Places.size());
  }

private:
  static constexpr uint32_t None = Assignments::None;

  /// For a while, a part of a variable has one value in one place.
  struct Span {
    uint32_t Part = 0, Binding = None;
    debug::Extent While{};
    TermResolver::Sites Known{};
    /// The bits of the values that it needs.
    uint64_t Values = 0;
  };

  void spend(size_t Steps) { Budget -= std::min(Budget, Steps); }

  void follow() {
    uint32_t Position = 0;
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
      Held.enter(Id);
      for (const MachineInstr &MI : MF.instrs(Block))
        addInstr(MI, Position++);
    }
    Budget = 0;
    refresh(Out.End);
  }

  /// Those of each part are in order already.
  void sortSpans() {
    std::vector<uint32_t> Firsts(Open.size() + 1);
    for (const Span &Each : Spans)
      ++Firsts[Each.Part + 1];
    std::partial_sum(Firsts.begin(), Firsts.end(), Firsts.begin());
    std::vector<Span> Sorted(Spans.size());
    for (const Span &Each : Spans)
      Sorted[Firsts[Each.Part]++] = Each;
    Spans = std::move(Sorted);
  }

  [[gnu::noinline]] void update(uint32_t Id, uint32_t Binding, Point At) {
    Span &Last = Open[Id];
    Span Now{Id, Binding, {At, At}};
    if (Binding == Last.Binding)
      Now.Known = Last.Known;
    llvm::ArrayRef<Term> Terms;
    if (Binding != None)
      Terms = Notes.Bindings[Binding].Value.in(Notes.Terms);
    if (!Resolver.update(Terms, Now.Known) && Binding == Last.Binding)
      return;
    if (Last.Binding != None && Last.While.Begin != At)
      Spans.emplace_back(Last).While.End = At;
    for (const Term &Each : Terms)
      if (Each.Op == Term::Value)
        Now.Values |= Holdings::getBit(Each.Id);
    Last = Now;
  }

  bool isStale() const { return IsStale || (Held.Moved & Watched); }

  void refresh(Point At) {
    spend(Assigned.Listed.size());
    bool IsAllHidden = IsNowhere || Budget == 0;
    uint64_t Moved = std::exchange(Held.Moved, 0), Values = 0;
    size_t NumKept = 0;
    for (uint32_t Id : Assigned.Listed) {
      Assignments::Part &Part = Assigned.Parts[Id];
      // Code that runs for several places shows only what none of them changes.
      uint32_t Binding =
          IsAllHidden || (IsShared && Part.Varies) ? None : Part.Current;
      if (Binding != Open[Id].Binding || (Open[Id].Values & Moved))
        update(Id, Binding, At);
      Values |= Open[Id].Values;
      Part.IsListed = Part.Current != None && Budget != 0;
      Assigned.Listed[NumKept] = Id;
      NumKept += Part.IsListed;
    }
    Assigned.Listed.resize(NumKept);
    Watched = Values;
    IsStale = false;
  }

  void addInstr(const MachineInstr &MI, uint32_t Position) {
    const SourcePoint &Here = Points[Position];
    if (Here.Source != InstrFacts::None && Budget != 0) {
      size_t Steps = Assigned.moveTo(Here.Source);
      spend(Steps);
      IsStale |= Steps != 0;
    }
    IsStale |= IsNowhere != (Here.Source == InstrFacts::None) ||
               IsShared != Here.IsShared;
    IsNowhere = Here.Source == InstrFacts::None;
    IsShared = Here.IsShared;
    const InstrDesc &Desc = MF.getDesc(MI);
    if (isStale() && !Desc.isMeta())
      refresh(2 * Position);
    Held.overwrite(MI);
    // A debugger would take a register that the callee has changed for ours.
    if (Desc.isCall() && !Desc.isReturn() && isStale())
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

  /// Takes its spans off the front of `Rest`.
  void addVariable(uint32_t Variable, llvm::ArrayRef<Span> &Rest) {
    llvm::SmallVector<llvm::ArrayRef<Span>, 8> ByPart;
    for (const Assignments::Part &Part : Assigned.getParts(Variable)) {
      uint32_t Id = &Part - Assigned.Parts.data();
      ByPart.push_back(
          Rest.take_while([&](const Span &S) { return S.Part == Id; }));
      Rest = Rest.drop_front(ByPart.back().size());
    }
    llvm::SmallVector<const Span *, 8> Now(ByPart.size());
    for (Point Begin = 0, End = 0; Begin != Out.End; Begin = End) {
      End = Out.End;
      for (auto [Left, Current] : llvm::zip_equal(ByPart, Now)) {
        if (!Left.empty() && Left.front().While.End == Begin)
          Left = Left.drop_front();
        Current = !Left.empty() && Left.front().While.Begin <= Begin
                      ? &Left.front()
                      : nullptr;
        if (!Left.empty())
          End = std::min(End, Current ? Current->While.End
                                      : Left.front().While.Begin);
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
  std::vector<Span> Open;
  std::vector<Span> Spans;
  /// The bits of the values that any open span needs.
  uint64_t Watched = 0;
  bool IsStale = true, IsNowhere = false, IsShared = false;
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
