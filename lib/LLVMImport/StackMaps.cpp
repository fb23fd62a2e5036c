// llvm.experimental.stackmap, patchpoint and gc.statepoint. Each becomes a call
// with a stack map; the first is a call of nothing, which no-ops replace.

#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/StackMap.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Statepoint.h"

using llvm::CallBase;
using llvm::cast;
namespace Intrinsic = llvm::Intrinsic;

namespace dagsel {

struct FunctionImporter::MappedCall {
  uint8_t Flags = StackMap::Standard;
  /// Null if there is none.
  const llvm::Value *Callee = nullptr;
  llvm::Type *ResultType = nullptr;
  /// The callee's arguments, among those of the intrinsic.
  unsigned FirstArg = 0, NumArgs = 0;
  std::optional<unsigned> NumFixedArgs{};
  llvm::CallingConv::ID Convention = llvm::CallingConv::C;
  std::vector<SDValue> Listed{};
  llvm::DenseMap<const llvm::Value *, SDValue> Kept{};
};

static uint64_t getNumber(const CallBase &Call, unsigned Argument) {
  return cast<llvm::ConstantInt>(Call.getArgOperand(Argument))->getZExtValue();
}

bool FunctionImporter::hasStackMap(const CallBase &Call) {
  return llvm::is_contained({Intrinsic::experimental_gc_statepoint,
                             Intrinsic::experimental_patchpoint,
                             Intrinsic::experimental_patchpoint_void},
                            Call.getIntrinsicID());
}

SDValue FunctionImporter::keep(const llvm::Value &V, MappedCall &Site) {
  if (SDValue Known = Site.Kept.lookup(&V))
    return Known;
  MVT VT = getType(V.getType());
  if (VT == MVT::Other)
    refuse("an aggregate in a stack map");
  SDValue Value = DAG->hasFailed() ? SDValue() : getValue(&V);
  if (DAG->hasFailed())
    return DAG->getUNDEF(MVT::i1);
  const Node &N = (*DAG)[Value];
  // As llc has it: no collector takes this for an address.
  constexpr uint32_t Undefined = 0xFEFEFEFE;
  if (N.Opc == ISD::UNDEF)
    Value = DAG->getSignedConstant(static_cast<int32_t>(Undefined), MVT::i64);
  else if (DAG->getConstantValue(Value))
    Value = DAG->getSignedConstant(N.getSExtValue(), MVT::i64);
  else if (VT.getSizeInBits() < 32 && !VT.isVector())
    Value = DAG->getNode(
        ISD::KEEP, MVT::i32,
        DAG->getZExtOrTrunc(DAG->getBitcast(VT.changeTypeToInteger(), Value),
                            MVT::i32));
  else if (!llvm::isa<llvm::AllocaInst>(V) || N.Opc != ISD::FrameIndex)
    Value = DAG->getNode(ISD::KEEP, VT, Value);
  return Site.Kept[&V] = Value;
}

SDValue FunctionImporter::buildMappedCall(const CallBase &Call,
                                          MappedCall &Site) {
  uint64_t PatchBytes = getNumber(Call, 1);
  llvm::StringRef Nop = DAG->getTarget()->getPlatformABI().Nop;
  if (PatchBytes > StackMap::MaxPatchBytes ||
      PatchBytes % (Nop.empty() ? 4 : Nop.size()) != 0)
    return refuse("patching " + llvm::Twine(PatchBytes) + " bytes");
  if (Site.Listed.size() > StackMap::MaxStandardValues)
    return refuse("a stack map of " + llvm::Twine(Site.Listed.size()) +
                  " values");
  checkConvention(Site.Convention);

  const CallAttributes &Own = Attributes.getForCall(Call.getAttributes());
  const auto *Known = llvm::dyn_cast_or_null<llvm::Function>(Site.Callee);
  const CallAttributes &Declared = Attributes.getForCall(
      Known ? Known->getAttributes() : llvm::AttributeList());
  if (Own.IsRare || Declared.IsRare)
    applyRareAttributes(Call, Own, Declared);
  DAG->Info.CallsReturnsTwice |= Own.ReturnsTwice || Declared.ReturnsTwice;
  Signature Sig{.IsVarArg = Site.NumFixedArgs.has_value()};
  Operands.clear();
  ParamInfos.clear();
  ResultInfos.clear();
  for (unsigned No = 0; No != Site.NumArgs; ++No) {
    const llvm::Value *Arg = Call.getArgOperand(Site.FirstArg + No);
    ArgInfo Info = Own.getParam(Site.FirstArg + No);
    describeArgument(Arg->getType(), Info.Flags ? Info : Declared.getParam(No),
                     ParamInfos);
    appendValue(Arg, Operands);
    if (No < Site.NumFixedArgs.value_or(0))
      Sig.NumFixedParams = ParamInfos.size();
  }
  describeArgument(Site.ResultType, {}, ResultInfos);
  Sig.Params = ParamInfos;
  Sig.Results = ResultInfos;
  describeConvention(Sig, Site.Convention, nullptr);
  SDValue Address =
      Site.Callee ? getValue(Site.Callee) : DAG->getUNDEF(MVT::i64);
  if (DAG->hasFailed())
    return {};
  // No linker changes the size of an indirect call.
  if (!Site.Callee)
    Site.Flags |= StackMap::OmitsCall;
  else if (PatchBytes != 0)
    Address = DAG->getNode(ISD::OPAQUE, MVT::i64, Address);
  Results.resize(ResultInfos.size());
  DAG->getCall(Address, Operands, Sig, Results);

  Site.Listed.insert(Site.Listed.begin(),
                     {DAG->getConstant(Site.Flags, MVT::i64),
                      DAG->getConstant(PatchBytes, MVT::i64)});
  DAG->getNode(ISD::STACK_MAP, MVT::Other, Site.Listed, getNumber(Call, 0));
  return Site.ResultType->isVoidTy()
             ? SDValue()
             : joinValue(getType(Site.ResultType), Results);
}

/// Whether C's convention has a register for each.
static bool fitInRegisters(llvm::ArrayRef<llvm::Use> Args,
                           const CallingConvention &ABI) {
  auto Count = [&](auto Has) {
    return static_cast<size_t>(llvm::count_if(
        Args, [&](const llvm::Use &Arg) { return Has(*Arg->getType()); }));
  };
  size_t NumIntegers = Count([](const llvm::Type &Ty) {
    return Ty.isIntOrPtrTy() && Ty.getScalarSizeInBits() <= 64;
  });
  size_t NumFloats = Count(
      [](const llvm::Type &Ty) { return Ty.isFloatTy() || Ty.isDoubleTy(); });
  return NumIntegers + NumFloats == Args.size() &&
         NumIntegers <= ABI.IntegerArguments.size() &&
         NumFloats <= ABI.FloatArguments.size();
}

SDValue FunctionImporter::buildPatchPoint(const CallBase &Call) {
  MappedCall Site{.Flags = StackMap::Standard | StackMap::AtStart,
                  .ResultType = Call.getType(),
                  .FirstArg = 2};
  if (Call.getIntrinsicID() != Intrinsic::experimental_stackmap) {
    Site.Flags |= StackMap::ListsLiveRegisters;
    if (!llvm::isa<llvm::ConstantPointerNull>(Call.getArgOperand(2)))
      Site.Callee = Call.getArgOperand(2);
    Site.FirstArg = 4;
    if (getNumber(Call, 3) > Call.arg_size() - Site.FirstArg)
      return DAG->fail("a patchpoint has fewer arguments than it says");
    Site.NumArgs = getNumber(Call, 3);
    Site.Convention = Call.getCallingConv();
  }
  // Any registers will do, so it takes those of C, and counts on less than the
  // patched code promises.
  if (Site.Convention == llvm::CallingConv::AnyReg) {
    Site.Convention = llvm::CallingConv::C;
    Site.Flags |= StackMap::ListsPassedValues;
    if (!fitInRegisters({Call.arg_begin() + Site.FirstArg, Site.NumArgs},
                        DAG->getTarget()->getConvention(CallConv::C)))
      return refuse("'anyregcc' with more arguments than C has registers for");
  }
  for (const llvm::Use &Live :
       llvm::drop_begin(Call.args(), Site.FirstArg + Site.NumArgs))
    Site.Listed.push_back(keep(*Live, Site));
  return buildMappedCall(Call, Site);
}

static bool isReference(const llvm::Value &V) {
  return V.getType()->isPtrOrPtrVectorTy() &&
         V.getType()->getPointerAddressSpace() == CollectedSpace;
}

void FunctionImporter::buildStatepoint(const CallBase &Call) {
  const auto &Point = cast<llvm::GCStatepointInst>(Call);
  for (unsigned No = 0; No != Call.getNumOperandBundles(); ++No)
    if (llvm::StringRef Name = Call.getOperandBundleAt(No).getTagName();
        !llvm::is_contained({"deopt", "gc-live", "gc-transition"}, Name))
      refuse("the operand bundle '" + Name + "'");
  const auto *Type = cast<llvm::FunctionType>(
      Call.getParamElementType(llvm::GCStatepointInst::CalledFunctionPos));
  MappedCall Site{.Callee = Point.getNumPatchBytes() == 0
                                ? Point.getActualCalledOperand()
                                : nullptr,
                  .ResultType = Type->getReturnType(),
                  .FirstArg = llvm::GCStatepointInst::CallArgsBeginPos,
                  .NumArgs = static_cast<unsigned>(Point.actual_arg_size()),
                  .Convention = Call.getCallingConv()};
  if (Type->isVarArg())
    Site.NumFixedArgs = Type->getNumParams();

  for (uint64_t Number : {uint64_t{Call.getCallingConv()}, Point.getFlags(),
                          uint64_t(llvm::size(Point.deopt_operands()))})
    Site.Listed.push_back(DAG->getConstant(Number, MVT::i64));
  for (const llvm::Value *State : Point.deopt_operands())
    Site.Listed.push_back(keep(*State, Site));
  // Each pointer comes once, after the object that it points into.
  llvm::SmallPtrSet<const llvm::Value *, 16> Seen;
  auto AddPair = [&](const llvm::Value *Base, const llvm::Value *Derived) {
    if (Seen.insert(Derived).second)
      for (const llvm::Value *V : {Base, Derived})
        Site.Listed.push_back(keep(*V, Site));
  };
  std::vector<const llvm::GCRelocateInst *> Relocations =
      Point.getGCRelocates();
  std::ranges::sort(Relocations, {}, [](const llvm::GCRelocateInst *Each) {
    return std::pair(Each->getDerivedPtrIndex(), Each->getBasePtrIndex());
  });
  for (const llvm::GCRelocateInst *Each : Relocations)
    AddPair(Each->getBasePtr(), Each->getDerivedPtr());
  for (const llvm::Value *State : Point.deopt_operands())
    if (isReference(*State))
      AddPair(State, State);
  if (auto Live = Call.getOperandBundle(llvm::LLVMContext::OB_gc_live))
    for (const llvm::Value *V : Live->Inputs)
      if (llvm::isa<llvm::AllocaInst>(V) && !Seen.contains(V))
        Site.Listed.push_back(keep(*V, Site));

  SDValue Result = buildMappedCall(Call, Site);
  if (DAG->hasFailed())
    return;
  for (const llvm::User *User : Call.users())
    if (llvm::isa<llvm::GCResultInst>(User))
      Mapped.set(User, Result);
  // They come before any branch to a landing pad, and so serve both paths.
  llvm::DenseMap<uint32_t, SDValue> Moved;
  for (const llvm::GCRelocateInst *Each : Relocations) {
    SDValue Kept = Site.Kept.lookup(Each->getDerivedPtr());
    SDValue &New = Moved[Kept.Id];
    if (DAG->getOpcode(Kept) != ISD::KEEP)
      New = getValue(Each->getDerivedPtr());
    else if (!New)
      New = DAG->getNode(ISD::RELOCATE, DAG->getType(Kept), Kept);
    Mapped.set(Each, New);
  }
}

SDValue FunctionImporter::buildWithStackMap(const CallBase &Call) {
  if (DAG->getPointerType() != MVT::i64)
    return refuse("a stack map on a 32-bit target");
  DAG->Info.HasSites = true;
  if (!llvm::isa<llvm::GCStatepointInst>(Call))
    return buildPatchPoint(Call);
  buildStatepoint(Call);
  return {};
}

} // namespace dagsel
