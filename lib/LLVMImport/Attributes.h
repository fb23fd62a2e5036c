// What the attributes of functions and calls mean for code generation.
#pragma once

#include "LLVMImport/Types.h"
#include "dagsel/SelectionDAG/Signature.h"
#include "dagsel/Support/FunctionInfo.h"

#include "llvm/IR/Attributes.h"

#include <deque>
#include <set>

namespace dagsel {

/// The part of an attribute list that a caller must know.
struct CallAttributes {
  /// Without their types. Those past the end are plain.
  std::vector<ArgInfo> Params;
  uint8_t ResultFlags = 0;
  bool ReturnsTwice = false;
  bool IsCold = false;
  /// The name of an attribute that is refused, if there is one.
  llvm::StringRef Unsupported;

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
  llvm::StringRef Unsupported;
};

/// A module has few distinct lists, and asking LLVM about one is slow, so each
/// is read once.
class AttributeTable {
public:
  explicit AttributeTable(TypeTable &Types) : Types(Types) {}

  const CallAttributes &getForCall(llvm::AttributeList List) {
    const CallAttributes *&Known = ByList[List];
    if (!Known) [[unlikely]]
      Known = &Lists.emplace_back(readCallAttributes(List));
    return *Known;
  }
  BodyAttributes getForBody(llvm::AttributeSet Set);

  /// The requests for hardening, seen so far, that the code does not honour.
  const std::set<llvm::StringRef> &getIgnored() const { return Ignored; }

private:
  CallAttributes readCallAttributes(llvm::AttributeList List);
  BodyAttributes readBodyAttributes(llvm::AttributeSet Set);

  TypeTable &Types;
  std::deque<CallAttributes> Lists;
  llvm::DenseMap<llvm::AttributeList, const CallAttributes *> ByList;
  llvm::DenseMap<llvm::AttributeSet, BodyAttributes> BySet;
  std::set<llvm::StringRef> Ignored;
};

} // namespace dagsel
