// A protected function keeps a secret between its buffers and its return
// address, and checks it before it leaves.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using llvm::AllocaInst;

namespace dagsel {

/// Whether an array lies in the type: any, or one of at least `MinBytes` bytes.
static bool holdsArray(llvm::Type *Whole, std::optional<uint64_t> MinBytes) {
  llvm::SmallPtrSet<llvm::Type *, 8> Seen;
  llvm::SmallVector<llvm::Type *, 8> Open{Whole};
  while (!Open.empty()) {
    llvm::Type *Ty = Open.pop_back_val();
    if (Ty->isArrayTy() &&
        (!MinBytes || (Ty->getArrayElementType()->isIntegerTy(8) &&
                       Ty->getArrayNumElements() >= *MinBytes)))
      return true;
    if (Ty->isAggregateType() && Seen.insert(Ty).second)
      llvm::append_range(Open, Ty->subtypes());
  }
  return false;
}

static bool isAddressTaken(const AllocaInst &Local) {
  return llvm::any_of(Local.users(), [&](const llvm::User *U) {
    if (const auto *Store = llvm::dyn_cast<llvm::StoreInst>(U))
      return Store->getValueOperand() == &Local;
    return !llvm::isa<llvm::LoadInst>(U) &&
           !llvm::cast<llvm::Instruction>(U)->isLifetimeStartOrEnd();
  });
}

FrameObject::Exposure FunctionImporter::getExposure(const AllocaInst &Local) {
  if (Local.isArrayAllocation() ||
      holdsArray(Local.getAllocatedType(), std::nullopt))
    return FrameObject::Buffer;
  return isAddressTaken(Local) ? FrameObject::Addressed : FrameObject::Hidden;
}

static bool needsProtector(const llvm::Function &F) {
  if (F.hasFnAttribute(llvm::Attribute::StackProtectReq))
    return true;
  std::optional<uint64_t> MinBytes;
  if (!F.hasFnAttribute(llvm::Attribute::StackProtectStrong)) {
    MinBytes = 8;
    F.getFnAttribute("stack-protector-buffer-size")
        .getValueAsString()
        .getAsInteger(10, *MinBytes);
  }
  return llvm::any_of(llvm::instructions(F), [&](const llvm::Instruction &I) {
    const auto *Local = llvm::dyn_cast<AllocaInst>(&I);
    return Local && (Local->isArrayAllocation() ||
                     holdsArray(Local->getAllocatedType(), MinBytes) ||
                     (!MinBytes && isAddressTaken(*Local)));
  });
}

static MemOperand getGuardAccess(MVT Pointer) {
  MemOperand Mem = MemOperand::aligned(Pointer.getStoreSize());
  Mem.IsVolatile = true;
  return Mem;
}

SDValue FunctionImporter::loadSecret() {
  const ModuleFlags &Flags = Attributes.getModuleFlags();
  if (Flags.GuardSymbol.empty() && Flags.GuardSegment == 0)
    return DAG->getTarget()->loadStackGuard(*DAG);
  MVT Pointer = DAG->getPointerType();
  SDValue Address = Flags.GuardSymbol.empty()
                        ? DAG->getSignedConstant(Flags.GuardOffset, Pointer)
                        : DAG->getExternalSymbol(Flags.GuardSymbol);
  if (Flags.GuardSegment != 0)
    Address =
        DAG->getTarget()->getSegmentAddress(*DAG, Flags.GuardSegment, Address);
  return DAG->getLoad(Pointer, Address, getGuardAccess(Pointer));
}

void FunctionImporter::protectStack(const llvm::Function &F) {
  if (!needsProtector(F))
    return;
  if (llvm::StringRef Flag = Attributes.getModuleFlags().RefusedGuardFlag;
      !Flag.empty())
    refuse("the module flag '" + Flag + "'");
  MVT Pointer = DAG->getPointerType();
  MemOperand Mem = getGuardAccess(Pointer);
  GuardSlot =
      DAG->getFrameIndex(DAG->addFrameObject({.Size = Pointer.getStoreSize(),
                                              .Log2Align = Mem.Log2Align,
                                              .Exposed = FrameObject::Guard}));
  DAG->getStore(loadSecret(), GuardSlot, Mem);
  DAG->Info.HasStackGuard = true;
  AllowsTailCalls = false;
  GuardFailure = BlockId::None;
}

void FunctionImporter::checkStackGuard() {
  constexpr uint32_t IntactWeight = 1U << 20;
  MVT Pointer = DAG->getPointerType();
  SDValue Secret = loadSecret();
  SDValue Kept = DAG->getLoad(Pointer, GuardSlot, getGuardAccess(Pointer));
  bool IsFirst = GuardFailure == BlockId::None;
  if (IsFirst)
    GuardFailure = DAG->createBlock();
  BlockId Intact = DAG->createBlock();
  DAG->createBrCond(DAG->getSetCC(Secret, Kept, ISD::SETNE),
                    {GuardFailure, {}, 1}, {Intact, {}, IntactWeight});
  if (IsFirst) {
    DAG->setInsertBlock(GuardFailure);
    callLibrary(*DAG, "__stack_chk_fail", MVT::Other, {});
    DAG->createUnreachable();
  }
  DAG->setInsertBlock(Intact);
}

} // namespace dagsel
