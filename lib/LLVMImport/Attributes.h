// What the attributes of functions and calls mean for code generation.
#pragma once

#include "LLVMImport/ModuleFlags.h"
#include "LLVMImport/Types.h"
#include "dagsel/SelectionDAG/Signature.h"
#include "dagsel/Support/AllowList.h"
#include "dagsel/Support/FunctionInfo.h"

#include "llvm/IR/Attributes.h"

#include <deque>

namespace dagsel {

/// The part of an attribute list that a caller must know.
struct CallAttributes {
  /// Without their types. Those past the end are plain.
  std::vector<ArgInfo> Params;
  uint8_t ResultFlags = 0;
  bool ReturnsTwice = false;
  bool IsCold = false;
  bool IsNoReturn = false, IsNoUnwind = false;
  /// It has an attribute for applyRareAttributes, or a refusal.
  bool IsRare = false;
  llvm::StringRef Refusal;

  ArgInfo getParam(size_t I) const {
    return I < Params.size() ? Params[I] : ArgInfo();
  }
};

/// The part that matters only to the function's own body.
struct BodyAttributes {
  FunctionInfo Info;
  llvm::StringRef CPU, Features;
  bool AllowsTailCalls = true;
  bool AsksForProtector = false;
  /// It does not trust its callers to have aligned the stack.
  bool RealignsStack = false;
  /// As a plain function, which some cores allow.
  bool HandlesInterrupts = false;
  /// It calls a profiler, or has a patchable entry.
  bool IsInstrumented = false;
  llvm::StringRef Refusal;
  /// The convention that the attribute "interrupt" stands for.
  std::optional<CallConv> Handler;
};

/// A module has few distinct lists, and asking LLVM about one is slow, so each
/// is read once.
class AttributeTable {
public:
  AttributeTable(TypeTable &Types, const ModuleFlags &Flags)
      : Types(Types), Flags(Flags) {}

  const CallAttributes &getForCall(llvm::AttributeList List) {
    const CallAttributes *&Known = ByList[List];
    if (!Known) [[unlikely]]
      Known = &Lists.emplace_back(readCallAttributes(List));
    return *Known;
  }
  BodyAttributes getForBody(llvm::AttributeSet Set);

  const ModuleFlags &getModuleFlags() const { return Flags; }

private:
  CallAttributes readCallAttributes(llvm::AttributeList List);
  BodyAttributes readBodyAttributes(llvm::AttributeSet Set);
  void readBodyAttribute(llvm::Attribute Attr, BodyAttributes &Body);
  Verdict judge(llvm::Attribute Attr);
  llvm::StringRef findRefusal(llvm::AttributeSet Set, bool IsBody);
  llvm::StringRef getCallRefusal(llvm::AttributeSet Set);
  llvm::StringRef save(std::string Text) {
    return Texts.emplace_back(std::move(Text));
  }

  TypeTable &Types;
  const ModuleFlags &Flags;
  std::deque<CallAttributes> Lists;
  llvm::DenseMap<llvm::AttributeList, const CallAttributes *> ByList;
  llvm::DenseMap<llvm::AttributeSet, BodyAttributes> BySet;
  llvm::DenseMap<llvm::AttributeSet, llvm::StringRef> CallRefusals;
  std::array<Verdict, llvm::Attribute::EndAttrKinds> VerdictOfKind{};
  llvm::DenseMap<void *, Verdict> VerdictOfText;
  std::deque<std::string> Texts;
};

} // namespace dagsel
