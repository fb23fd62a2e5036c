// Gives the declared entries their code. A function that is inlined anywhere
// stays abstract, and each instance of it gets entries that refer to its own.
// Any other has its addresses and locations put on the declared entries.

#include "DebugInfo/Output.h"

#include "llvm/ADT/DenseSet.h"

#include <numeric>

namespace dagsel::debug {

using namespace llvm::dwarf;

namespace {

class InstanceMaker {
public:
  InstanceMaker(Output &Out, ListWriter &Locations, ListWriter &Ranges)
      : Out(Out), D(Out.Declared), Locations(Locations), Ranges(Ranges) {}

  std::vector<std::vector<uint32_t>> run() {
    for (const WrittenFunction &Each : Out.Functions)
      for (auto [Inner, Extents] :
           llvm::zip_equal(Each.Body->Source->Scopes, Each.Body->Scopes))
        if (Inner.Call != 0 && !Extents.empty())
          makeAbstract(D.describe(Inner.Named, 0));

    // Calls refer to the entries that have the code.
    std::vector<std::vector<uint32_t>> ByUnit(D.Units.size());
    for (auto [No, Each] : llvm::enumerate(Out.Functions)) {
      EntryId Own = D.describe(Each.Body->Source->Scopes.front().Named, 0);
      Roots.push_back({Own, Own});
      if (Abstract.contains(Own))
        Roots.back().Concrete =
            addInstance(DW_TAG_subprogram, Own, D.Entries[Own].Parent);
      WithCode[Own] = Roots.back().Concrete;
      ByUnit[D.Entries[Own].Unit].push_back(No);
    }
    for (Number = 0; Number != Roots.size(); ++Number) {
      // These have left the cache, and will be read in no order.
      llvm::ArrayRef<uint32_t> Offsets = Out.Functions[Number].Offsets;
      for (size_t At = 0; At < Offsets.size(); At += OffsetsPerCacheLine)
        __builtin_prefetch(&Offsets[At]);
      addFunction(*Out.Functions[Number].Body);
    }
    return ByUnit;
  }

private:
  static constexpr size_t OffsetsPerCacheLine = 16;

  /// They are the same unless the scope is within an instance.
  struct ScopeEntries {
    EntryId Declared = 0, Concrete = 0;
  };

  void makeAbstract(EntryId Function) {
    if (Abstract.insert(Function).second)
      D.setNumber(Function, DW_AT_inline, DW_INL_inlined);
  }

  EntryId addInstance(unsigned Tag, EntryId Origin, EntryId Parent) {
    EntryId Made = D.add(Tag, Parent);
    D.setReference(Made, DW_AT_abstract_origin, Origin);
    return Made;
  }

  ScopeEntries addWithin(ScopeEntries Parent, Key Named) {
    EntryId Own = D.describe(Named, Parent.Declared);
    if (Parent.Declared == Parent.Concrete)
      return {Own, Own};
    return {Own, addInstance(D.Entries[Own].Tag, Own, Parent.Concrete)};
  }

  void setExtents(EntryId Owner, llvm::ArrayRef<Extent> Extents) {
    if (Extents.size() == 1) {
      auto [Begin, End] = Extents.front();
      D.set(Owner, DW_AT_low_pc, Attribute::CodeAddress, Begin, Number);
      // A linker fills in nothing in a split file.
      if (Out.isSplit() && Out.Functions[Number].MayShrink)
        D.set(Owner, DW_AT_high_pc, Attribute::CodeAddress, End, Number);
      else
        D.set(Owner, DW_AT_high_pc, Attribute::CodeSize,
              uint64_t{End} << 32 | Begin, Number);
      return;
    }
    D.set(Owner, DW_AT_ranges, Attribute::Ranges, Ranges.begin());
    Ranges.enter(Number);
    for (Extent Each : Extents)
      Ranges.add(Each);
    Ranges.end();
  }

  ScopeEntries addInlinedCall(const Code &Body, const Scope &Inner,
                              EntryId Parent) {
    EntryId Callee = D.describe(Inner.Named, 0);
    EntryId Made = addInstance(DW_TAG_inlined_subroutine, Callee, Parent);
    const Location &Call = Body.Source->Locations[Inner.Call];
    D.set(Made, DW_AT_call_file, Attribute::SourceFile,
          D.describeFile(Call.File));
    D.setNumber(Made, DW_AT_call_line, Call.Line);
    D.setNumber(Made, DW_AT_call_column, Call.Column);
    D.setNumber(Made, DW_AT_GNU_discriminator, Call.Discriminator);
    return {Callee, Made};
  }

  /// The variable that has its length is one of the instance's. Returns zero
  /// for any other type.
  EntryId copyVariableArray(EntryId Type, EntryId Parent) {
    if (D.Entries[Type].Tag != DW_TAG_array_type)
      return 0;
    llvm::SmallVector<Attribute, 4> Counts;
    for (EntryId Range = D.Entries[Type].FirstChild; Range;
         Range = D.Entries[Range].NextSibling)
      if (const Attribute *Count = D.find(Range, DW_AT_count))
        Counts.push_back(*Count);
    if (!llvm::is_contained(
            llvm::map_range(Counts, std::mem_fn(&Attribute::Role)),
            Attribute::Reference))
      return 0;
    EntryId Made = D.add(DW_TAG_array_type, Parent);
    if (const Attribute *Element = D.find(Type, DW_AT_type))
      D.setReference(Made, DW_AT_type, Element->Value);
    for (const Attribute &Each : Counts)
      D.set(D.add(DW_TAG_subrange_type, Made), DW_AT_count, Each.Role,
            Each.Role == Attribute::Reference
                ? Latest.try_emplace(Each.Value, Each.Value).first->second
                : Each.Value,
            Each.Size);
    return Made;
  }

  void addVariable(const Code &Body, uint32_t Id, ScopeEntries Parent) {
    const Variable &Own = Body.Source->Variables[Id];
    auto [Declared, Made] = addWithin(Parent, Own.Named);
    if (Declared != Made) {
      Latest[Declared] = Made;
      if (const Attribute *Type = D.find(Declared, DW_AT_type))
        D.setReference(Made, DW_AT_type,
                       copyVariableArray(Type->Value, Parent.Concrete));
    }
    llvm::ArrayRef<Code::Place> Places = Body.getPlaces(Id);
    if (Places.empty())
      return;
    llvm::ArrayRef<Extent> Extents = Body.Scopes[Own.Scope];
    if (Places.front().While.Begin <= Extents.front().Begin &&
        Places.front().While.End >= Extents.back().End)
      return D.setExpression(Made, DW_AT_location,
                             Places.front().Where.in(Body.Terms));
    D.set(Made, DW_AT_location, Attribute::Locations, Locations.begin());
    Locations.enter(Number);
    for (const Code::Place &Each : Places)
      Locations.add(Each.While, Each.Where.in(Body.Terms));
    Locations.end();
  }

  /// Version 4 has these as extensions of GNU's.
  unsigned choose(unsigned InVersion5, unsigned InVersion4) const {
    return Out.isVersion5() ? InVersion5 : InVersion4;
  }

  /// llvm-dwarfdump accepts it only as a child of the function itself.
  void addCall(const Code &Body, const Code::Call &Call) {
    EntryId Callee = D.describeCallee(Call.Callee);
    if (Callee == 0 && !Call.IsTail)
      return;
    EntryId Made = D.add(choose(DW_TAG_call_site, DW_TAG_GNU_call_site),
                         Roots[Number].Concrete);
    D.setReference(Made, choose(DW_AT_call_origin, DW_AT_abstract_origin),
                   WithCode.contains(Callee) ? WithCode[Callee] : Callee);
    D.setFlag(Made, choose(DW_AT_call_tail_call, DW_AT_GNU_tail_call),
              Call.IsTail);
    D.set(Made, choose(DW_AT_call_return_pc, DW_AT_low_pc),
          Attribute::CodeAddress, Call.At, Number);
    for (const Code::Argument &Each :
         llvm::ArrayRef(Body.Arguments)
             .slice(Call.FirstArgument, Call.NumArguments)) {
      EntryId Passed = D.add(
          choose(DW_TAG_call_site_parameter, DW_TAG_GNU_call_site_parameter),
          Made);
      D.setExpression(Passed, DW_AT_location,
                      Term{DW_OP_regx, 0, Each.Register});
      D.setExpression(Passed,
                      choose(DW_AT_call_value, DW_AT_GNU_call_site_value),
                      Each.Value.in(Body.Terms));
    }
  }

  void addFunction(const Code &Body) {
    const Function &Source = *Body.Source;
    FirstVariables.assign(Source.Scopes.size() + 2, 0);
    for (const Variable &Each : Source.Variables)
      ++FirstVariables[Each.Scope + 2];
    std::partial_sum(FirstVariables.begin(), FirstVariables.end(),
                     FirstVariables.begin());
    Order.resize(Source.Variables.size());
    for (auto [Id, Each] : llvm::enumerate(Source.Variables))
      Order[FirstVariables[Each.Scope + 1]++] = Id;

    Scopes.assign(Source.Scopes.size(), Roots[Number]);
    for (uint32_t Id = 0; Id != Scopes.size(); ++Id) {
      const Scope &Inner = Source.Scopes[Id];
      auto Own = llvm::MutableArrayRef(Order).slice(
          FirstVariables[Id], FirstVariables[Id + 1] - FirstVariables[Id]);
      Scopes[Id] = Scopes[Inner.Parent];
      if (Body.Scopes[Id].empty())
        continue;
      if (Inner.Call != 0)
        Scopes[Id] = addInlinedCall(Body, Inner, Scopes[Id].Concrete);
      else if (Id != 0 && Own.empty() && !D.hasVariables(Inner.Named))
        continue;
      else if (Id != 0)
        Scopes[Id] = addWithin(Scopes[Id], Inner.Named);
      setExtents(Scopes[Id].Concrete, Body.Scopes[Id]);
      // A debugger lists the parameters in the order of their entries.
      std::ranges::sort(Own, {}, [&](uint32_t Each) {
        return uint64_t{Source.Variables[Each].Argument - 1} << 32 | Each;
      });
      for (uint32_t Each : Own)
        addVariable(Body, Each, Scopes[Id]);
    }

    EntryId Root = Roots[Number].Concrete;
    if (Body.FrameBase.Op != 0)
      D.setExpression(Root, DW_AT_frame_base, Body.FrameBase);
    D.setFlag(Root,
              choose(DW_AT_call_all_tail_calls, DW_AT_GNU_all_tail_call_sites),
              Source.DescribesCalls);
    for (const Code::Call &Call : Body.Calls)
      addCall(Body, Call);
  }

  Output &Out;
  Description &D;
  ListWriter &Locations, &Ranges;
  llvm::DenseSet<EntryId> Abstract;
  /// By a function's declared entry.
  llvm::DenseMap<EntryId, EntryId> WithCode;
  /// By a variable's declared entry: that of its last instance.
  llvm::DenseMap<EntryId, EntryId> Latest;
  /// By function, and by scope of the function `Number`.
  std::vector<ScopeEntries> Roots, Scopes;
  /// Its variables in the order of their scopes, and where each scope's start.
  std::vector<uint32_t> Order, FirstVariables;
  uint32_t Number = 0;
};

} // namespace

std::vector<std::vector<uint32_t>>
addInstances(Output &Out, ListWriter &Locations, ListWriter &Ranges) {
  return InstanceMaker(Out, Locations, Ranges).run();
}

} // namespace dagsel::debug
