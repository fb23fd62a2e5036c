#include "LLVMImport/Attributes.h"

using llvm::Attribute;
using llvm::AttributeSet;
using llvm::StringRef;

namespace dagsel {

/// These change where an argument is passed.
constexpr std::array RefusedOnParameters = {
    Attribute::InAlloca,  Attribute::Preallocated, Attribute::SwiftError,
    Attribute::SwiftSelf, Attribute::SwiftAsync,   Attribute::InReg};

/// Without these a program would not do what it says.
constexpr std::array RefusedOnFunctions = {"naked",
                                           "alignstack",
                                           "stackrealign",
                                           "split-stack",
                                           "fentry-call",
                                           "function-instrument",
                                           "instrument-function-entry-inlined",
                                           "instrument-function-exit-inlined",
                                           "no_caller_saved_registers",
                                           "patchable-function",
                                           "patchable-function-entry",
                                           "patchable-function-prefix"};

/// Without these it is only less well defended.
constexpr std::array IgnoredOnFunctions = {
    "safestack", "shadowcallstack", "speculative_load_hardening",
    "fn_ret_thunk_extern", "zero-call-used-regs"};

static uint8_t getFlags(AttributeSet Set) {
  return (Set.hasAttribute(Attribute::ZExt) ? ArgInfo::ZExt : 0) |
         (Set.hasAttribute(Attribute::SExt) ? ArgInfo::SExt : 0) |
         (Set.hasAttribute(Attribute::ByVal) ? ArgInfo::ByVal : 0) |
         (Set.hasAttribute(Attribute::StructRet) ? ArgInfo::SRet : 0) |
         (Set.hasAttribute(Attribute::Nest) ? ArgInfo::Nest : 0);
}

CallAttributes AttributeTable::readCallAttributes(llvm::AttributeList List) {
  CallAttributes Result;
  Result.ResultFlags = getFlags(List.getRetAttrs());
  Result.ReturnsTwice = List.hasFnAttr(Attribute::ReturnsTwice);
  Result.IsCold = List.hasFnAttr(Attribute::Cold);

  // The function's own set and the result's come before the parameters'.
  for (unsigned I = 0; I + 2 < List.getNumAttrSets(); ++I) {
    AttributeSet Set = List.getParamAttrs(I);
    for (Attribute::AttrKind Kind : RefusedOnParameters)
      if (Set.hasAttribute(Kind))
        Result.Unsupported = Attribute::getNameFromAttrKind(Kind);
    ArgInfo Param{.Flags = getFlags(Set)};
    if (!(Param.Flags & ArgInfo::ByVal) && Set.getStackAlignment())
      Param.StackAlign =
          std::min<uint64_t>(Set.getStackAlignment()->value(), 128);
    if (Param.Flags == 0 && Param.StackAlign == 0)
      continue;
    if (Param.Flags & ArgInfo::ByVal) {
      const TypeInfo &Copied = Types[Set.getByValType()];
      if (!Copied.HasFixedSize || Copied.Stride > MaxStackObjectBytes)
        return {.Params = {}, .Unsupported = "byval of more than 1 GiB"};
      Param.ByValSize = Copied.Stride;
      Param.Log2ByValAlign = Log2(Set.getStackAlignment().value_or(
          Set.getAlignment().value_or(Types.getAlign(Set.getByValType()))));
    }
    Result.Params.resize(I);
    Result.Params.push_back(Param);
  }
  return Result;
}

BodyAttributes AttributeTable::readBodyAttributes(AttributeSet Set) {
  BodyAttributes Result;
  for (Attribute Attr : Set) {
    bool IsString = Attr.isStringAttribute();
    StringRef Name = IsString
                         ? Attr.getKindAsString()
                         : Attribute::getNameFromAttrKind(Attr.getKindAsEnum());
    StringRef Value = IsString ? Attr.getValueAsString() : "";
    bool IsOn = Value != "0" && Value != "false" && Value != "skip";
    if (Name == "target-cpu")
      Result.CPU = Value;
    else if (Name == "target-features")
      Result.Features = Value;
    else if (Name == "frame-pointer" && Value.starts_with("non-leaf"))
      Result.Info.KeepFramePointerUnlessLeaf = true;
    else if (Name == "frame-pointer")
      Result.Info.KeepFramePointer = Value != "none";
    else if (Name == "disable-tail-calls")
      Result.AllowsTailCalls = Value != "true";
    else if (Name == "optsize" || Name == "minsize")
      Result.Info.OptimizeForSize = true;
    else if (Name == "noredzone")
      Result.Info.NoRedZone = true;
    else if (Name == "ssp" || Name == "sspstrong" || Name == "sspreq")
      Result.AsksForProtector = true;
    else if (Name == "probe-stack")
      Result.Info.ProbesStack = true;
    else if (IsOn && llvm::is_contained(RefusedOnFunctions, Name))
      Result.Unsupported = Name;
    else if (uint64_t Bytes = 0;
             (IsOn && llvm::is_contained(IgnoredOnFunctions, Name)) ||
             (Name == "stack-probe-size" && !Value.getAsInteger(0, Bytes) &&
              Bytes < 4096))
      Ignored.insert(Name);
  }
  return Result;
}

BodyAttributes AttributeTable::getForBody(AttributeSet Set) {
  auto [Position, IsNew] = BySet.try_emplace(Set);
  if (IsNew)
    Position->second = readBodyAttributes(Set);
  return Position->second;
}

} // namespace dagsel
