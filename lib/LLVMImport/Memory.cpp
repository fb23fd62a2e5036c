// Addresses, stack objects and accesses to memory.

#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/IntrinsicLowering.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/IR/Operator.h"

using llvm::cast;
using llvm::ConstantInt;
using llvm::dyn_cast;
using llvm::Instruction;

namespace dagsel {

namespace {
/// An index that equals `Variable + Constant` once both are extended.
struct SplitIndex {
  const llvm::Value *Variable;
  uint64_t Constant = 0;
  bool IsSigned = true;
};
} // namespace

/// Finds the 1 in `a[i + 1]`, which costs nothing as part of the address.
static SplitIndex splitIndex(const llvm::Value *Index, unsigned PointerBits) {
  const auto *Sum = dyn_cast<Instruction>(Index);
  if (!Sum || Index->getType()->getScalarSizeInBits() != PointerBits)
    return {Index};
  bool IsExtended = llvm::isa<llvm::SExtInst, llvm::ZExtInst>(Sum);
  bool IsSigned = !llvm::isa<llvm::ZExtInst>(Sum);
  if (IsExtended) {
    // If the sum is needed anyway, its extension is as cheap as another.
    Sum =
        Sum->hasOneUse() ? dyn_cast<Instruction>(Sum->getOperand(0)) : nullptr;
    if (!Sum || !Sum->hasOneUse())
      return {Index};
  }

  if (Sum->getOpcode() == Instruction::Add) {
    if (IsExtended &&
        !(IsSigned ? Sum->hasNoSignedWrap() : Sum->hasNoUnsignedWrap()))
      return {Index};
  } else if (Sum->getOpcode() != Instruction::Or ||
             !cast<llvm::PossiblyDisjointInst>(Sum)->isDisjoint()) {
    return {Index};
  }
  const auto *Addend = dyn_cast<ConstantInt>(Sum->getOperand(1));
  constexpr unsigned MaxAddendBits = 16;
  if (!Addend || !Sum->hasOneUse() ||
      !(IsSigned ? Addend->getValue().isSignedIntN(MaxAddendBits)
                 : Addend->getValue().isIntN(MaxAddendBits)))
    return {Index};
  return {Sum->getOperand(0),
          IsSigned ? Addend->getSExtValue() : Addend->getZExtValue(), IsSigned};
}

/// The variable part of `Index * Stride`; the rest is added to `Offset`.
SDValue FunctionImporter::buildIndex(const llvm::Value *Index, uint64_t Stride,
                                     MVT VT, uint64_t &Offset) {
  SplitIndex Split = splitIndex(Index, VT.getScalarSizeInBits());
  Offset += Split.Constant * Stride;
  SDValue Result = getValue(Split.Variable);
  if (DAG->hasFailed())
    return DAG->getUNDEF(VT);

  if (MVT From = DAG->getType(Result); From != VT) {
    MVT Wide = From.changeElementType(VT.getScalarType());
    Result = Split.IsSigned ? DAG->getSExtOrTrunc(Result, Wide)
                            : DAG->getZExtOrTrunc(Result, Wide);
    if (Wide != VT)
      Result = DAG->getSplat(VT, Result);
  }
  if (Stride == 1)
    return Result;
  if (std::has_single_bit(Stride))
    return DAG->getNodeWithImm(ISD::SHL, Result, std::countr_zero(Stride));
  return DAG->getNodeWithImm(ISD::MUL, Result, static_cast<int64_t>(Stride));
}

unsigned FunctionImporter::getFieldNumber(const llvm::Value &Index) {
  if (const auto *Int = dyn_cast<ConstantInt>(&Index)) [[likely]]
    return Int->getZExtValue();
  auto Lock = Types.lockContext();
  return cast<llvm::Constant>(Index).getUniqueInteger().getZExtValue();
}

SDValue FunctionImporter::addSegment(const llvm::Type &Pointer,
                                     SDValue Offset) {
  if (!Pointer.isPtrOrPtrVectorTy() ||
      Pointer.getPointerAddressSpace() <= CollectedSpace || DAG->hasFailed())
    return Offset;
  if (Pointer.isVectorTy())
    return refuse("an access through a vector of pointers into a segment");
  return DAG->getTarget()->getSegmentAddress(
      *DAG, Pointer.getPointerAddressSpace(), Offset);
}

/// The result is (add (add base, indices...), constant): the shape that
/// address modes have.
SDValue FunctionImporter::buildGEP(const llvm::User &U, MVT VT) {
  const auto &GEP = cast<llvm::GEPOperator>(U);
  SDValue Address = getValue(GEP.getPointerOperand());
  if (VT.isVector() && !DAG->getType(Address).isVector()) [[unlikely]]
    Address = DAG->getSplat(VT, Address);

  uint64_t Offset = 0;
  llvm::Type *Ty = GEP.getSourceElementType();
  bool IsFirst = true;
  for (const llvm::Value *Index : GEP.indices()) {
    if (!std::exchange(IsFirst, false)) {
      if (Ty->isStructTy()) {
        unsigned Field = getFieldNumber(*Index);
        Offset += Types[Ty].Fields->getElementOffset(Field);
        Ty = Ty->getContainedType(Field);
        continue;
      }
      Ty = Ty->getContainedType(0);
    }
    TypeInfo Element = Types[Ty];
    if (!Element.HasFixedSize) [[unlikely]]
      return DAG->fail(Types.explainSize(Ty), VT);
    uint64_t Stride = Element.Stride;
    if (const auto *Int = dyn_cast<ConstantInt>(Index);
        Int && Int->getBitWidth() <= 64) {
      Offset += Int->getSExtValue() * Stride;
      continue;
    }

    if (const Node &Base = (*DAG)[Address]; Base.Opc == ISD::ADD)
      if (const Node &Addend = (*DAG)[Base.Ops[1]];
          Addend.Opc == ISD::Constant &&
          llvm::isInt<24>(Addend.getSExtValue())) {
        Offset += Addend.getSExtValue();
        Address = Base.Ops[0];
      }
    SDValue Scaled = buildIndex(Index, Stride, VT, Offset);
    Address = DAG->getNode(ISD::ADD, VT, Address, Scaled);
  }
  if (Offset == 0)
    return Address;
  return DAG->getMemBasePlusOffset(Address, static_cast<int64_t>(Offset));
}

SDValue FunctionImporter::buildAlloca(const llvm::AllocaInst &I) {
  TypeInfo Element = Types[I.getAllocatedType()];
  if (!Element.HasFixedSize)
    return DAG->fail(Types.explainSize(I.getAllocatedType()));
  uint64_t Stride = Element.Stride;
  uint8_t Log2Align = Log2(I.getAlign());

  if (I.isStaticAlloca()) {
    uint64_t Count = cast<ConstantInt>(I.getArraySize())->getLimitedValue();
    // Even empty objects have distinct addresses.
    uint64_t Size =
        std::max<uint64_t>(llvm::SaturatingMultiply(Stride, Count), 1);
    StackBytes = llvm::SaturatingAdd(StackBytes, Size, I.getAlign().value());
    if (StackBytes > MaxStackObjectBytes)
      return DAG->fail("its allocas are past the limit of 1 GiB");
    return DAG->getFrameIndex(DAG->addFrameObject(
        {.Size = Size,
         .Log2Align = Log2Align,
         .Exposed = GuardSlot ? getExposure(I) : FrameObject::Hidden}));
  }

  MVT Pointer = DAG->getPointerType();
  SDValue Count = DAG->getZExtOrTrunc(getValue(I.getArraySize()), Pointer);
  SDValue Size =
      DAG->getNodeWithImm(ISD::MUL, Count, static_cast<int64_t>(Stride));
  return DAG->getNode(ISD::DYNAMIC_STACKALLOC, Pointer, {Size}, Log2Align);
}

static AtomicOrdering convertOrdering(llvm::AtomicOrdering Ordering) {
  switch (Ordering) {
  case llvm::AtomicOrdering::NotAtomic:
    return AtomicOrdering::NotAtomic;
  case llvm::AtomicOrdering::Unordered:
  case llvm::AtomicOrdering::Monotonic:
    return AtomicOrdering::Relaxed;
  case llvm::AtomicOrdering::Acquire:
    return AtomicOrdering::Acquire;
  case llvm::AtomicOrdering::Release:
    return AtomicOrdering::Release;
  case llvm::AtomicOrdering::AcquireRelease:
    return AtomicOrdering::AcquireRelease;
  default:
    return AtomicOrdering::SequentiallyConsistent;
  }
}

template <typename Access> static MemOperand getMemOperand(const Access &I) {
  MemOperand Mem;
  Mem.Log2Align = Log2(I.getAlign());
  Mem.IsVolatile = I.isVolatile();
  return Mem;
}

template <typename Access>
static MemOperand getAtomicOperand(SelectionDAG &DAG, const Access &I, MVT VT,
                                   llvm::AtomicOrdering Ordering) {
  MemOperand Mem = getMemOperand(I);
  if (Mem.getAlign() < VT.getStoreSize())
    DAG.fail("an atomic access that is aligned to less than its size is not "
             "supported");
  Mem.MemVT = VT;
  Mem.Ordering = convertOrdering(Ordering);
  return Mem;
}

SDValue FunctionImporter::buildLoad(const llvm::LoadInst &I, MVT VT) {
  SDValue Address = getPointer(I.getPointerOperand());
  if (DAG->hasFailed())
    return Address;
  if (I.getOrdering() != llvm::AtomicOrdering::NotAtomic) [[unlikely]]
    return DAG->getNode(ISD::ATOMIC_LOAD, VT, {Address},
                        getAtomicOperand(*DAG, I, VT, I.getOrdering()).pack());
  MemOperand Mem = getMemOperand(I);
  if (DAG->WantsHints) [[unlikely]]
    readHints(I, Mem);
  if (VT != MVT::Other) [[likely]]
    return DAG->getLoad(VT, Address, Mem);

  Results.clear();
  for (const Member &Part : getMembers(I.getType()))
    Results.push_back(DAG->getLoad(
        Part.VT, DAG->getMemBasePlusOffset(Address, int64_t(Part.Offset)),
        Mem.atOffset(Part.Offset)));
  return joinValue(VT, Results);
}

/// By the target's rule for the name below, if it has one. Returns whether so.
static bool storePastCaches(SelectionDAG &DAG, SDValue Value, SDValue Address,
                            MemOperand Mem) {
  MVT VT = DAG.getType(Value);
  bool Suits = VT.isVector() ? VT.getSizeInBits() >= 128 &&
                                   Mem.getAlign() >= VT.getStoreSize()
                             : VT == MVT::i32 || VT == MVT::i64;
  return Suits && !Mem.IsVolatile &&
         buildTargetIntrinsic(DAG, "llvm.nontemporal.store", {Value, Address},
                              {}, {});
}

void FunctionImporter::buildStore(const llvm::StoreInst &I) {
  const llvm::Value *Stored = I.getValueOperand();
  SDValue Value = getValue(Stored), Address = getPointer(I.getPointerOperand());
  if (DAG->hasFailed())
    return;
  if (I.getOrdering() != llvm::AtomicOrdering::NotAtomic) [[unlikely]] {
    DAG->getNode(
        ISD::ATOMIC_STORE, MVT::Other, {Value, Address},
        getAtomicOperand(*DAG, I, DAG->getType(Value), I.getOrdering()).pack());
    return;
  }
  MemOperand Mem = getMemOperand(I);
  if (DAG->WantsHints) [[unlikely]]
    readHints(I, Mem);
  if (Attributes.getModuleFlags().HasStreams &&
      I.hasMetadata(llvm::LLVMContext::MD_nontemporal) &&
      !Stored->getType()->isAggregateType() &&
      I.getPointerAddressSpace() == 0 &&
      storePastCaches(*DAG, Value, Address, Mem)) [[unlikely]]
    return;
  if (!Stored->getType()->isAggregateType()) [[likely]]
    return DAG->getStore(Value, Address, Mem);

  for (auto [Position, Part] : llvm::enumerate(getMembers(Stored->getType())))
    DAG->getStore(Members[Value.Id + Position],
                  DAG->getMemBasePlusOffset(Address, int64_t(Part.Offset)),
                  Mem.atOffset(Part.Offset));
}

static AtomicOperation convertOperation(llvm::AtomicRMWInst::BinOp Operation) {
  using IR = llvm::AtomicRMWInst;
  switch (Operation) {
    // clang-format off
  case IR::Xchg: return AtomicOperation::Swap;
  case IR::Add:  return AtomicOperation::Add;
  case IR::Sub:  return AtomicOperation::Sub;
  case IR::And:  return AtomicOperation::And;
  case IR::Nand: return AtomicOperation::Nand;
  case IR::Or:   return AtomicOperation::Or;
  case IR::Xor:  return AtomicOperation::Xor;
  case IR::Max:  return AtomicOperation::SMax;
  case IR::Min:  return AtomicOperation::SMin;
  case IR::UMax: return AtomicOperation::UMax;
  case IR::UMin: return AtomicOperation::UMin;
  case IR::FAdd: return AtomicOperation::FAdd;
  case IR::FSub: return AtomicOperation::FSub;
  case IR::FMax: return AtomicOperation::FMax;
  case IR::FMin: return AtomicOperation::FMin;
  case IR::UIncWrap: return AtomicOperation::UIncWrap;
  case IR::UDecWrap: return AtomicOperation::UDecWrap;
#if LLVM_VERSION_MAJOR >= 20
  case IR::USubCond: return AtomicOperation::USubCond;
  case IR::USubSat:  return AtomicOperation::USubSat;
#endif
#if LLVM_VERSION_MAJOR >= 21
  case IR::FMaximum: return AtomicOperation::FMaximum;
  case IR::FMinimum: return AtomicOperation::FMinimum;
#endif
  default:       return AtomicOperation::None;
    // clang-format on
  }
}

SDValue FunctionImporter::buildAtomicRMW(const llvm::AtomicRMWInst &I, MVT VT) {
  MemOperand Mem = getAtomicOperand(*DAG, I, VT, I.getOrdering());
  Mem.Operation = convertOperation(I.getOperation());
  if (Mem.Operation == AtomicOperation::None)
    return refuse("'atomicrmw " +
                  llvm::AtomicRMWInst::getOperationName(I.getOperation()) +
                  "'");
  std::array Ops{getValue(I.getValOperand()),
                 getPointer(I.getPointerOperand())};
  if (DAG->hasFailed())
    return {};
  return DAG->getNode(ISD::ATOMIC_RMW, VT, Ops, Mem.pack());
}

SDValue
FunctionImporter::buildCompareExchange(const llvm::AtomicCmpXchgInst &I) {
  std::array Ops{getPointer(I.getPointerOperand()),
                 getValue(I.getCompareOperand()),
                 getValue(I.getNewValOperand())};
  if (DAG->hasFailed())
    return {};
  MVT VT = DAG->getType(Ops[1]);
  MemOperand Mem = getAtomicOperand(*DAG, I, VT, I.getMergedOrdering());
  auto [Old, Succeeded] =
      DAG->getNode({ISD::ATOMIC_CMP_SWAP, VT, Ops, Mem.pack(), MVT::i1});
  return joinValue(MVT::Other, {Old, Succeeded});
}

void FunctionImporter::buildFence(const llvm::FenceInst &I) {
  if (I.getSyncScopeID() == llvm::SyncScope::SingleThread) {
    DAG->getNode(ISD::COMPILER_BARRIER, MVT::Other);
    return;
  }
  MemOperand Mem;
  Mem.Ordering = convertOrdering(I.getOrdering());
  DAG->getNode(ISD::ATOMIC_FENCE, MVT::Other, Values(), Mem.pack());
}

SDValue FunctionImporter::buildVAArg(const llvm::User &U, MVT VT) {
  if (VT == MVT::Other)
    return refuse("'va_arg' of an aggregate");
  return buildUnary(U, ISD::VAARG, VT);
}

} // namespace dagsel
