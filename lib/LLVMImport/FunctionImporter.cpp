// The walk over a function, and its arguments and constants.

#include "LLVMImport/FunctionImporter.h"

#include "llvm/IR/Function.h"

using llvm::BasicBlock;
using llvm::Constant;
using llvm::dyn_cast;
using llvm::isa;

namespace dagsel {

void FunctionImporter::refuseType(llvm::Type *Ty) {
  DAG->fail(Types.explainRefusal(Ty));
}

SDValue FunctionImporter::refuse(const llvm::Twine &Construct) {
  return DAG->fail(Construct + " is not supported");
}

llvm::Error FunctionImporter::build(SymbolId Function, SelectionDAG &Graph) {
  DAG = &Graph;
  if (!DAG->getTarget())
    DAG->setTarget(&DefaultTarget);
  buildBody(Function);
  return DAG->takeError();
}

/// With no signature it touches no register, and so passes on any arguments.
void FunctionImporter::buildThunk(SymbolId Id, SymbolId Callee) {
  DAG->CPU = DAG->Features = {};
  DAG->beginFunction(Id, {});
  DAG->Info.MarksEntry = Attributes.getModuleFlags().MarksBranchTargets;
  DAG->createTailCall(DAG->getGlobalAddress(Callee), {},
                      {.MayTailCall = true, .MustTailCall = true});
}

/// Whether a variable may be declared at the argument itself: a result that is
/// returned in memory, or what rustc passes in the place of a large value.
static bool mayHoldVariable(const llvm::Argument &Arg) {
  using llvm::Attribute;
  if (!Arg.getType()->isPointerTy())
    return false;
  llvm::AttributeSet Own =
      Arg.getParent()->getAttributes().getParamAttrs(Arg.getArgNo());
  return Own.hasAttribute(Attribute::StructRet) ||
         (Own.hasAttribute(Attribute::Alignment) &&
          !Own.hasAttribute(Attribute::NoUndef) &&
          !Own.hasAttribute(Attribute::ByVal));
}

/// In unoptimized code a debugger needs such an address after its last use. It
/// is kept without debug info too, which must not change the code.
void FunctionImporter::keepVariableAddresses(const llvm::Function &F) {
  for (const llvm::Argument &Arg : F.args()) {
    if (!mayHoldVariable(Arg))
      continue;
    uint64_t Size = DAG->getType(getValue(&Arg)).getStoreSize();
    SDValue Slot = DAG->createStackTemporary(Size, Size);
    MemOperand Mem = MemOperand::aligned(Size);
    Mem.IsVolatile = true;
    DAG->getStore(getValue(&Arg), Slot, Mem);
    if (DAG->Info.Debug)
      Records.noteHome(Arg, Slot);
  }
}

/// An edge looks at both ends of its target, which may lie far ahead. g++ drops
/// a call that does nothing but prefetch, so this one is inlined.
[[gnu::always_inline]] static inline void
prefetchBlockEnds(const llvm::Function &F) {
  for (const BasicBlock &Block : F)
    for (const llvm::Instruction *End : {&Block.front(), &Block.back()}) {
      __builtin_prefetch(End);
      __builtin_prefetch(reinterpret_cast<const llvm::Use *>(End) - 1);
    }
}

void FunctionImporter::buildBody(SymbolId Id) {
  if (SymbolId Callee = Symbols.getThunkCallee(Id); Callee != SymbolId::None)
    return buildThunk(Id, Callee);
  const llvm::Function &F = Symbols.getFunction(Id);
  prefetchBlockEnds(F);
  beginFunction(Id, F);
  IsWatched =
      (DAG->getModule().Debug &&
       Records.beginFunction(F, Survey.NumInstructions.lookup(&F), *DAG)) ||
      Steps;
  if ((DAG->isLegalizing() || F.hasOptNone()) && !DAG->hasFailed() &&
      !DAG->Info.IsNaked)
    keepVariableAddresses(F);

  for (const BasicBlock &Block : F) {
    BlockState &State = getState(Block);
    if (State.Id == BlockId::None) {
      State.WasSkipped = true;
      continue;
    }
    ReachedLate.push_back(&Block);
    while (!ReachedLate.empty() && !DAG->hasFailed()) {
      const BasicBlock *Next = ReachedLate.back();
      ReachedLate.pop_back();
      buildBlocksFrom(Next);
    }
  }
  if (DAG->Info.Debug)
    Records.finishInstruction();
  if (!DAG->hasFailed())
    Lifetimes.assignSlots(*DAG);
}

void FunctionImporter::beginFunction(SymbolId Id, const llvm::Function &F) {
#if LLVM_VERSION_MAJOR < 20
  BlockNumbers.clear();
  for (const BasicBlock &Block : F)
    BlockNumbers.try_emplace(&Block, BlockNumbers.size());
  unsigned NumBlocks = BlockNumbers.size();
#else
  unsigned NumBlocks = F.getMaxBlockNumber();
#endif
  // There are about as many constants as instructions without a value.
  Mapped.beginFunction(Survey.NumInstructions.lookup(&F));
  Computed.clear();
  Lifetimes.beginFunction();
  Blocks.assign(NumBlocks, {});
  getState(F.getEntryBlock()).Id = BlockId::Entry;
  ReachedLate.clear();
  IncomingValues.clear();
  // Position zero would read as no value.
  Members.assign(1, SDValue());
  StackBytes = 0;
  Exceptions.reset();
  GuardSlot = {};
  if (Steps)
    Steps->clear();

  // A refusal needs a function to name, so the types are checked first.
  auto IsRefused = [&](llvm::Type *Ty) { return !Types[Ty].VT; };
  llvm::ArrayRef<llvm::Type *> OwnTypes = F.getFunctionType()->subtypes();
  if (const auto *Ty = llvm::find_if(OwnTypes, IsRefused);
      Ty != OwnTypes.end()) {
    DAG->beginFunction(Id, {});
    return refuseType(*Ty);
  }

  const CallAttributes &Attrs = Attributes.getForCall(F.getAttributes());
  ParamInfos.clear();
  ResultInfos.clear();
  for (auto [I, Ty] : llvm::enumerate(F.getFunctionType()->params()))
    describeArgument(Ty, Attrs.getParam(I), ParamInfos);
  describeArgument(F.getReturnType(), {.Flags = Attrs.ResultFlags},
                   ResultInfos);
  BodyAttributes Body = Attributes.getForBody(F.getAttributes().getFnAttrs());
  Signature Sig{.Params = ParamInfos,
                .Results = ResultInfos,
                .IsVarArg = F.isVarArg(),
                .NumFixedParams = uint32_t(ParamInfos.size())};
  describeConvention(Sig, F.getCallingConv(), &F);
  // Its text finds the arguments, wherever they are.
  bool IgnoresArguments = Body.Info.IsNaked &&
                          llvm::all_of(F.args(), [](const llvm::Argument &Arg) {
                            return Arg.use_empty();
                          });
  if (IgnoresArguments)
    Sig = {.Results = ResultInfos};
  Body.Info.Symbol = Id;
  Sig.Convention = Body.Handler.value_or(Sig.Convention);
  if (Sig.Convention == CallConv::X86Interrupt) [[unlikely]] {
    std::ranges::reverse(ParamInfos);
    Body.Info.HasErrorCode = ParamInfos.size() > 1;
    Body.Info.NoRedZone = Body.RealignsStack = true;
    Body.AllowsTailCalls = false;
  }
  if (Body.RealignsStack) {
    Body.Info.KnownStackAlign = DAG->getPointerType().getStoreSize();
    Body.Info.WantedStackAlign = std::max<uint16_t>(
        Body.Info.WantedStackAlign, DefaultTarget.getStackAlignment());
  }
  DAG->CPU = Body.CPU;
  DAG->Features = Body.Features;
  DAG->beginDirectly(Body.Info, Sig);
  AllowsTailCalls = Body.AllowsTailCalls;
  if (DAG->WantsHints)
    readHints(F, Body.IsInstrumented);
  if (DAG->Info.MarksEntry && F.hasLocalLinkage()) {
    auto Lock = Types.lockContext();
    DAG->Info.MarksEntry = F.hasAddressTaken();
  }

  checkConvention(F.getCallingConv());
  if (Body.HandlesInterrupts &&
      !DAG->getTarget()->getPlatformABI().HasPlainHandlers)
    refuse("the attribute 'interrupt'");
  for (llvm::StringRef Refusal : {Attrs.Refusal, Body.Refusal})
    if (!Refusal.empty())
      DAG->fail(Refusal);
  // These two need nothing but their statepoints.
  if (F.hasGC() && F.getGC() != "statepoint-example" && F.getGC() != "coreclr")
    refuse("the garbage collector '" + F.getGC() + "'");
  if (F.hasPrologueData())
    refuse("prologue data");

  unsigned Next = 0;
  if (!IgnoresArguments)
    for (const llvm::Argument &Arg : F.args())
      mapMembers(Arg,
                 [&](MVT) { return DAG->getParam(BlockId::Entry, Next++); });
  if (DAG->Info.HasErrorCode) [[unlikely]] {
    Mapped.set(F.getArg(0), DAG->getParam(BlockId::Entry, 1));
    Mapped.set(F.getArg(1), DAG->getParam(BlockId::Entry, 0));
  }
  if (Body.AsksForProtector)
    protectStack(F);
  ExitProfiler = {};
  if (Body.IsInstrumented)
    instrumentEntry(F);
}

template <typename Source>
void FunctionImporter::mapMembers(const llvm::Value &V, Source GetNext) {
  if (MVT VT = Types[V.getType()].VT; VT != MVT::Other) [[likely]]
    return Mapped.set(&V, GetNext(VT));
  Mapped.set(&V, {static_cast<uint32_t>(Members.size())});
  for (const Member &Part : getMembers(V.getType()))
    Members.push_back(GetNext(Part.VT));
}

/// Instructions mostly lie in memory in the order in which they were read, but
/// at uneven distances that the hardware does not foresee.
static void prefetchBeyond(const llvm::Instruction &I, unsigned NumLines = 3) {
  constexpr unsigned CacheLine = 64, Distance = 64 * CacheLine;
  const char *Ahead = reinterpret_cast<const char *>(&I) + Distance;
#pragma GCC unroll 10
  for (unsigned Line = 0; Line != NumLines; ++Line)
    __builtin_prefetch(Ahead + Line * CacheLine);
}

[[gnu::noinline]] void FunctionImporter::watch(const llvm::Instruction &I) {
  if (Steps)
    Steps->emplace_back(&I, DAG->size());
  if (!DAG->Info.Debug)
    return;
  // Locations and records lie between the instructions.
  constexpr unsigned LinesWithDebugInfo = 10;
  prefetchBeyond(I, LinesWithDebugInfo);
  Records.read(I);
}

void FunctionImporter::buildBlocksFrom(const BasicBlock *Block) {
  BlockId First = getState(*Block).Id;
  DAG->setInsertBlock(First);
  unsigned NextParam = 0;
  for (auto Next = Block->begin(); !DAG->hasFailed();) {
    const llvm::Instruction &I = *Next++;
    prefetchBeyond(I);
    Mapped.prefetch(&I);
    if (IsWatched) [[unlikely]]
      watch(I);
    if (I.isTerminator()) {
      Block = buildTerminator(I);
      if (!Block)
        return;
      Next = Block->begin();
    } else if (isa<llvm::PHINode>(I)) {
      mapMembers(I, [&](MVT) { return DAG->getParam(First, NextParam++); });
    } else {
      MVT VT = getType(I.getType());
      if (!VT)
        return;
      if (SDValue Result = buildOperation(I, I.getOpcode(), VT))
        Mapped.set(&I, Result);
    }
  }
}

SDValue FunctionImporter::getUnmapped(const llvm::Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  if (!C)
    return {};
  SDValue Result = getConstant(*C);
  if (C->getType()->isAggregateType() || DAG->hasFailed())
    return Result;
  if ((*DAG)[Result].Block == BlockId::None)
    Mapped.set(C, Result);
  else
    Computed[C] = Result;
  return Result;
}

SDValue FunctionImporter::getConstant(const Constant &C) {
  MVT VT = getType(C.getType());
  if (!VT) [[unlikely]]
    return DAG->getUNDEF(MVT::i1);
  if (const auto *Int = dyn_cast<llvm::ConstantInt>(&C))
    return VT.getScalarSizeInBits() <= 64
               ? DAG->getConstant(Int->getZExtValue(), VT)
               : DAG->getConstant(Int->getValue(), VT);
  if (VT == MVT::Other) {
    std::vector<SDValue> Parts;
    appendValue(&C, Parts);
    return joinValue(VT, Parts);
  }

  if (SDValue Known = Computed.lookup(&C);
      Known && (*DAG)[Known].Block == DAG->getInsertBlock())
    return Known;
  if (ConstantDepth == MaxConstantDepth || DAG->hasFailed())
    return DAG->fail("a constant expression is nested past the limit of " +
                         llvm::Twine(MaxConstantDepth) + " levels",
                     VT);
  ++ConstantDepth;
  SDValue Result = buildConstant(C, VT);
  --ConstantDepth;
  return DAG->hasFailed() ? DAG->getUNDEF(VT) : Result;
}

SDValue FunctionImporter::getAddress(const llvm::GlobalValue &GV) {
  SymbolId Id = Symbols.getSymbolForCode(GV);
  if (Id == SymbolId::None)
    return refuse("taking the address of '" + GV.getName() + "'");
  if (GV.isThreadLocal())
    return DAG->getNode(ISD::TLS_ADDRESS, DAG->getPointerType(), Values(),
                        index(Id));
  return DAG->getGlobalAddress(Id);
}

SDValue FunctionImporter::buildConstant(const Constant &C, MVT VT) {
  if (const auto *GV = dyn_cast<llvm::GlobalValue>(&C))
    return getAddress(*GV);
  if (isa<llvm::ConstantPointerNull, llvm::ConstantAggregateZero>(C))
    return getZero(VT);
  if (isa<llvm::UndefValue>(C))
    return DAG->getUNDEF(VT);
  if (const auto *Float = dyn_cast<llvm::ConstantFP>(&C))
    return DAG->getConstantFP(Float->getValueAPF(), VT);
  if (const auto *Expr = dyn_cast<llvm::ConstantExpr>(&C)) {
    // Only an initializer gets a thunk, whose distance is sure to be short.
    if (const auto *Near = dyn_cast<llvm::DSOLocalEquivalent>(C.getOperand(0));
        Near && !Near->getGlobalValue()->isDSOLocal())
      return refuse("arithmetic on a 'dso_local_equivalent' in a function");
    return buildOperation(C, Expr->getOpcode(), VT);
  }
  if (VT.isVector())
    return buildConstantVector(C, VT);
  if (const auto *Address = dyn_cast<llvm::BlockAddress>(&C))
    return DAG->getGlobalAddress(Symbols.getLabel(*Address->getBasicBlock()));
  if (isa<llvm::DSOLocalEquivalent, llvm::NoCFIValue>(C))
    return getOperand(C, 0);
  return refuse("the constant " + quote(C));
}

SDValue FunctionImporter::getZero(MVT VT) {
  return VT.isInteger() ? DAG->getConstant(0, VT) : DAG->getConstantFP(0.0, VT);
}

SDValue FunctionImporter::buildConstantVector(const Constant &C, MVT VT) {
  const auto *Data = dyn_cast<llvm::ConstantDataVector>(&C);
  MVT Element = VT.getScalarType();
  llvm::SmallVector<SDValue, 32> Lanes;
  for (unsigned I = 0; I != VT.getNumLanes(); ++I) {
    if (!Data)
      Lanes.push_back(getOperand(C, I));
    else if (VT.isInteger())
      Lanes.push_back(DAG->getConstant(Data->getElementAsInteger(I), Element));
    else
      Lanes.push_back(
          DAG->getConstantFP(Data->getElementAsAPFloat(I), Element));
  }
  return DAG->getBuildVector(VT, Lanes);
}

const Constant &FunctionImporter::getElement(const Constant &C, unsigned I) {
  auto Lock = Types.lockContext();
  return *C.getAggregateElement(I);
}

void FunctionImporter::appendMembers(const llvm::Value *V,
                                     std::vector<SDValue> &List) {
  llvm::Type *Ty = V->getType();
  unsigned Count = getType(Ty) ? Types[Ty].NumMembers : 0;
  if (Count == 0)
    return;
  const auto *C = dyn_cast<Constant>(V);
  if (!C) {
    auto First = Members.begin() + Mapped.lookUp(V).Id;
    List.insert(List.end(), First, First + Count);
    return;
  }
  unsigned NumParts =
      Ty->isArrayTy() ? Ty->getArrayNumElements() : Ty->getNumContainedTypes();
  for (unsigned I = 0; I != NumParts; ++I)
    appendValue(&getElement(*C, I), List);
}

SDValue FunctionImporter::joinValue(MVT VT, Values Parts) {
  if (VT != MVT::Other)
    return Parts.front();
  SDValue First{static_cast<uint32_t>(Members.size())};
  Members.insert(Members.end(), Parts.begin(), Parts.end());
  return First;
}

llvm::ArrayRef<Member> FunctionImporter::getMembers(llvm::Type *Ty) {
  Layout.clear();
  Types.flatten(Ty, 0, Layout);
  return Layout;
}

} // namespace dagsel
