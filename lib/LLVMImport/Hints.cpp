// What the IR tells the optimizer. None of this runs below -O3.

#include "LLVMImport/FunctionImporter.h"

namespace dagsel {

using llvm::Attribute;
using llvm::MDNode;

void FunctionImporter::readHints(const llvm::Function &F, bool IsInstrumented) {
  FunctionInfo &Info = DAG->Info;
  Info.IsNeverInlined = F.hasFnAttribute(Attribute::NoInline) ||
                        F.isInterposable() || IsInstrumented ||
                        F.hasFnAttribute(Attribute::ReturnsTwice) ||
                        F.hasFnAttribute(Attribute::NoDuplicate);
  Info.IsAlwaysInlined = F.hasFnAttribute(Attribute::AlwaysInline);
  Info.IsWorthInlining = F.hasFnAttribute(Attribute::InlineHint);
  Info.HasEqualRivals = !F.isInterposable();
}

void FunctionImporter::readHints(const llvm::CallBase &Call, Signature &Sig) {
  Sig.IsNeverInlined = Call.isNoInline();
  DAG->Info.IsNeverInlined |= Call.cannotDuplicate();
}

/// The parent of a scalar type of TBAA, or null.
static const MDNode *getParentType(const MDNode &Type) {
  unsigned Count = Type.getNumOperands();
  return (Count == 2 || Count == 3) &&
                 llvm::isa_and_nonnull<llvm::MDString>(Type.getOperand(0))
             ? llvm::dyn_cast_or_null<MDNode>(Type.getOperand(1))
             : nullptr;
}

/// Two types may alias if one is above the other in their tree. So each subtree
/// two levels below the root is a class: in C, those below `char`. The types
/// above them, and those of any other tree, may alias all.
unsigned FunctionImporter::findAliasClass(const MDNode &Type) {
  constexpr size_t MaxDepth = 32;
  llvm::SmallVector<const MDNode *, 8> Path{&Type};
  while (const MDNode *Parent = getParentType(*Path.back())) {
    if (Path.size() == MaxDepth)
      return 0;
    Path.push_back(Parent);
  }
  if (Path.size() < 3 || Path.back()->getNumOperands() > 1)
    return 0;
  if (!AliasRoot)
    AliasRoot = Path.back();
  if (AliasRoot != Path.back())
    return 0;
  return AliasClasses.try_emplace(Path.end()[-3], AliasClasses.size() + 1)
      .first->second;
}

void FunctionImporter::readHints(const llvm::Instruction &Access,
                                 MemOperand &Mem) {
  if (!Access.hasMetadataOtherThanDebugLoc())
    return;
  if (llvm::isa<llvm::LoadInst>(Access) &&
      Access.hasMetadata(llvm::LLVMContext::MD_invariant_load))
    return Mem.setReadOnly();
  const MDNode *Tag = Access.getMetadata(llvm::LLVMContext::MD_tbaa);
  if (!Tag)
    return;
  auto [Known, IsNew] = ClassesOfTags.try_emplace(Tag);
  if (IsNew && Tag->getNumOperands() >= 3)
    if (const auto *Type = llvm::dyn_cast_or_null<MDNode>(Tag->getOperand(1)))
      Known->second = findAliasClass(*Type);
  Mem.setAliasClass(Known->second);
}

} // namespace dagsel
