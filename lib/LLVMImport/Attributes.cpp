#include "LLVMImport/Attributes.h"

#include "LLVMImport/AllowLists.h"

using llvm::Attribute;
using llvm::AttributeSet;
using llvm::StringRef;

namespace dagsel {

static StringRef getAttributeName(Attribute Attr) {
  return Attr.isStringAttribute()
             ? Attr.getKindAsString()
             : Attribute::getNameFromAttrKind(Attr.getKindAsEnum());
}

static bool isTurnedOff(Attribute Attr) {
  if (!Attr.isStringAttribute())
    return false;
  // Elsewhere a number is a threshold, and zero asks for the most.
  if (Attr.getValueAsString() == "0")
    return Attr.getKindAsString().starts_with("patchable-function-");
  return llvm::is_contained({"false", "none", "skip", "xray-never"},
                            Attr.getValueAsString());
}

Verdict AttributeTable::judge(Attribute Attr) {
  Verdict &Known = Attr.isStringAttribute()
                       ? VerdictOfText[Attr.getRawPointer()]
                       : VerdictOfKind[Attr.getKindAsEnum()];
  if (Known == Verdict::Unknown)
    Known = findVerdict(allowed::Attributes, getAttributeName(Attr));
  return Known;
}

StringRef AttributeTable::findRefusal(AttributeSet Set, bool IsBody) {
  for (Attribute Attr : Set) {
    Verdict Ruling = judge(Attr);
    bool IsRefused = Ruling == Verdict::Refused ||
                     (IsBody && Ruling == Verdict::RefusedOnBody);
    if (Ruling == Verdict::Unknown || (IsRefused && !isTurnedOff(Attr)))
      return save(describeRefusal("attribute", getAttributeName(Attr), Ruling));
  }
  return {};
}

StringRef AttributeTable::getCallRefusal(AttributeSet Set) {
  auto [Position, IsNew] = CallRefusals.try_emplace(Set);
  if (IsNew)
    Position->second = findRefusal(Set, /*IsBody=*/false);
  return Position->second;
}

static uint8_t getFlags(AttributeSet Set) {
  return (Set.hasAttribute(Attribute::ZExt) ? ArgInfo::ZExt : 0) |
         (Set.hasAttribute(Attribute::SExt) ? ArgInfo::SExt : 0) |
         (Set.hasAttribute(Attribute::ByVal) ? ArgInfo::ByVal : 0) |
         (Set.hasAttribute(Attribute::StructRet) ? ArgInfo::SRet : 0) |
         (Set.hasAttribute(Attribute::InReg) ? ArgInfo::InReg : 0) |
         (Set.hasAttribute(Attribute::Nest) ? ArgInfo::Nest : 0);
}

CallAttributes AttributeTable::readCallAttributes(llvm::AttributeList List) {
  CallAttributes Result;
  Result.ResultFlags = getFlags(List.getRetAttrs());
  Result.ReturnsTwice = List.hasFnAttr(Attribute::ReturnsTwice);
  Result.IsCold = List.hasFnAttr(Attribute::Cold);
  Result.IsNoReturn = List.hasFnAttr(Attribute::NoReturn);
  Result.IsNoUnwind = List.hasFnAttr(Attribute::NoUnwind);
  for (AttributeSet Set : List)
    if (Result.Refusal.empty())
      Result.Refusal = getCallRefusal(Set);
  Result.IsRare =
      !Result.Refusal.empty() || List.hasFnAttr(Attribute::NoMerge) ||
      List.hasFnAttr(Attribute::NonLazyBind) ||
      Flags.Model == CodeModel::Large || List.hasFnAttr(Attribute::NoCfCheck) ||
      List.hasFnAttr("dontcall-error") || List.hasFnAttr("dontcall-warn");

  // The function's own set and the result's come before the parameters'.
  for (unsigned I = 0; I + 2 < List.getNumAttrSets(); ++I) {
    AttributeSet Set = List.getParamAttrs(I);
    ArgInfo Param{.Flags = getFlags(Set)};
    if (!(Param.Flags & ArgInfo::ByVal) && Set.getStackAlignment())
      Param.StackAlign =
          std::min<uint64_t>(Set.getStackAlignment()->value(), 128);
    if (Param.Flags == 0 && Param.StackAlign == 0)
      continue;
    if (Param.Flags & ArgInfo::ByVal) {
      TypeInfo Copied = Types[Set.getByValType()];
      if (!Copied.HasFixedSize || Copied.Stride > MaxStackObjectBytes)
        return {.Params = {},
                .IsRare = true,
                .Refusal = "a byval argument is past the limit of 1 GiB"};
      Param.ByValSize = Copied.Stride;
      Param.Log2ByValAlign = Log2(Set.getStackAlignment().value_or(
          Set.getAlignment().value_or(Types.getAlign(Set.getByValType()))));
    }
    Result.Params.resize(I);
    Result.Params.push_back(Param);
  }
  return Result;
}

void AttributeTable::readBodyAttribute(Attribute Attr, BodyAttributes &Body) {
  constexpr uint64_t PageSize = 4096;
  StringRef Name = getAttributeName(Attr);
  StringRef Value = Attr.isStringAttribute() ? Attr.getValueAsString() : "";
  FunctionInfo &Info = Body.Info;
  bool IsOn = !isTurnedOff(Attr), IsSupported = true;
  if (Name == "target-cpu") {
    Body.CPU = Value;
  } else if (Name == "target-features") {
    Body.Features = Value;
  } else if (Name == "frame-pointer") {
    Info.KeepFramePointer = Value == "all";
    Info.KeepFramePointerUnlessLeaf = Value.starts_with("non-leaf");
    Info.ReservesFramePointer = Value == "reserved" || Value == "non-leaf";
  } else if (Name == "disable-tail-calls") {
    Body.AllowsTailCalls = !IsOn;
  } else if (Name == "interrupt" &&
             (Value == "machine" || Value == "supervisor")) {
    Body.Handler = Value == "machine" ? CallConv::MachineInterrupt
                                      : CallConv::SupervisorInterrupt;
    Body.AllowsTailCalls = false;
  } else if (Name == "interrupt") {
    Body.HandlesInterrupts = IsOn;
  } else if (Name == "no-jump-tables") {
    Info.NoJumpTables |= IsOn;
  } else if (Name == "use-soft-float" && IsOn) {
    // The attributes are sorted, so the features have been read.
    Body.Features = save((Body.Features + ",+soft-float").str());
  } else if (Name.starts_with("denormal-fp-math")) {
    Info.FlushesDenormals |= Value != "ieee" && Value != "ieee,ieee";
  } else if (Name == "probe-stack") {
    Info.ProbesStack = true;
  } else if (uint64_t Bytes = 0; Name == "stack-probe-size") {
    IsSupported = !Info.ProbesStack ||
                  (!Value.getAsInteger(0, Bytes) && Bytes >= PageSize);
  } else if (Name == "stackrealign") {
    Body.RealignsStack = IsOn;
  } else if (Name == "warn-stack-size") {
    IsSupported = !Value.getAsInteger(10, Info.QuietFrameSize);
  } else if (Name == "patchable-function-entry") {
    IsSupported = !Value.getAsInteger(10, Info.NumEntryNops);
    Body.IsInstrumented |= IsOn;
  } else if (Name.starts_with("patchable-") || Name == "fentry-call" ||
             Name.starts_with("instrument-function-")) {
    Body.IsInstrumented |= IsOn;
  } else if (Name == "branch-target-enforcement") {
    Info.MarksJumpTargets |= IsOn;
  } else if (Name == "sign-return-address") {
    Info.SignsReturnAddress = IsOn;
    Info.SignsInLeaf = Value == "all";
  } else if (Name == "sign-return-address-key") {
    Info.SignsWithKeyB = Value == "b_key";
  }
  if (!IsSupported)
    Body.Refusal = save(describeRefusal("attribute", (Name + "=" + Value).str(),
                                        Verdict::Refused));
}

BodyAttributes AttributeTable::readBodyAttributes(AttributeSet Set) {
  auto Has = [&](auto... Kinds) { return (Set.hasAttribute(Kinds) || ...); };
  BodyAttributes Body;
  Body.Refusal = findRefusal(Set, /*IsBody=*/true);
  Body.AsksForProtector =
      Has(Attribute::StackProtect, Attribute::StackProtectStrong,
          Attribute::StackProtectReq);
  FunctionInfo &Info = Body.Info;
  Info.OptimizeForSize = Has(Attribute::OptimizeForSize, Attribute::MinSize);
  Info.MinimizeSize = Has(Attribute::MinSize);
  Info.NoRedZone = Has(Attribute::NoRedZone);
  Info.NoImplicitFloat = Has(Attribute::NoImplicitFloat);
  Info.NoUnwindTable = Has(Attribute::NoUnwind) && !Has(Attribute::UWTable);
  Info.LibraryAvoidsPLT = Flags.LibraryAvoidsPLT;
  Info.HasAbsoluteAddresses = Flags.HasAbsoluteAddresses;
  // Linux checks its objects, and can follow only tables of whole addresses.
  Info.NoJumpTables = Flags.Model == CodeModel::Kernel;
  Info.KnownStackAlign = Flags.KnownStackAlign;
  Info.WantedStackAlign = Flags.WantedStackAlign;
  if (llvm::MaybeAlign Wanted = Set.getStackAlignment()) {
    Info.WantedStackAlign =
        std::max<uint16_t>(Info.WantedStackAlign, Wanted->value());
    Body.RealignsStack = true;
  }
  Info.MarksJumpTargets = Flags.MarksBranchTargets;
  Info.SignsReturnAddress = Flags.SignsReturnAddress;
  Info.SignsInLeaf = Flags.SignsInLeaf;
  Info.SignsWithKeyB = Flags.SignsWithKeyB;
  for (Attribute Attr : Set)
    if (Attr.isStringAttribute() && judge(Attr) == Verdict::ActedOn)
      readBodyAttribute(Attr, Body);
  if (Has(Attribute::Naked)) {
    Info.IsNaked = true;
    Body.RealignsStack = false;
    Info.WantedStackAlign = Info.KnownStackAlign = 0;
    Body.AsksForProtector = Info.SignsReturnAddress = Info.SignsInLeaf = false;
    Info.KeepFramePointer = Info.KeepFramePointerUnlessLeaf = false;
  }
  Info.MarksEntry = Info.MarksJumpTargets && !Has(Attribute::NoCfCheck);
  Info.SignsWithKeyB &= Info.SignsReturnAddress;
  return Body;
}

BodyAttributes AttributeTable::getForBody(AttributeSet Set) {
  auto [Position, IsNew] = BySet.try_emplace(Set);
  if (IsNew)
    Position->second = readBodyAttributes(Set);
  return Position->second;
}

} // namespace dagsel
