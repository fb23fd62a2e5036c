// Calls, and the signatures of calls and functions.

#include "LLVMImport/FunctionImporter.h"

namespace dagsel {

void FunctionImporter::describeArgument(llvm::Type *Ty, ArgInfo Info,
                                        std::vector<ArgInfo> &List) {
  if (MVT VT = getType(Ty); VT != MVT::Other) [[likely]] {
    List.emplace_back(Info).VT = VT;
    return;
  }
  if (Ty->isVoidTy())
    return;
  ArgInfo Next{.StackAlign = Info.StackAlign, .Within = ArgInfo::Struct};
  if (Ty->isArrayTy())
    Next.Within = Ty->getArrayElementType()->isIntegerTy()
                      ? ArgInfo::IntegerArray
                      : ArgInfo::Array;
  uint64_t End = 0;
  for (const Member &Part : getMembers(Ty)) {
    // Targets differ on the alignment of what is longer than eight bytes.
    uint64_t Size = std::bit_ceil(Part.VT.getStoreSize());
    bool IsPlain = Size <= 8 && Part.Offset == llvm::alignTo(End, Size);
    End = Part.Offset + Size;
    Next.VT = Part.VT;
    Next.Offset = IsPlain || &List != &ResultInfos ? 0 : Part.Offset;
    List.push_back(Next);
    Next.Flags = ArgInfo::Follows;
  }
}

/// As IR spells it.
static std::string getConventionName(llvm::CallingConv::ID Convention) {
  using namespace llvm::CallingConv;
  static constexpr std::pair<ID, const char *> Names[] = {
      {Cold, "coldcc"},
      {GHC, "ghccc"},
      {AnyReg, "anyregcc"},
      {PreserveMost, "preserve_mostcc"},
      {PreserveAll, "preserve_allcc"},
      {PreserveNone, "preserve_nonecc"},
      {Swift, "swiftcc"},
      {SwiftTail, "swifttailcc"},
      {CXX_FAST_TLS, "cxx_fast_tlscc"},
      {Tail, "tailcc"},
      {GRAAL, "graalcc"},
      {X86_StdCall, "x86_stdcallcc"},
      {X86_FastCall, "x86_fastcallcc"},
      {X86_ThisCall, "x86_thiscallcc"},
      {X86_VectorCall, "x86_vectorcallcc"},
      {X86_RegCall, "x86_regcallcc"},
      {X86_INTR, "x86_intrcc"},
      {X86_64_SysV, "x86_64_sysvcc"},
      {Win64, "win64cc"},
      {ARM_APCS, "arm_apcscc"},
      {ARM_AAPCS, "arm_aapcscc"},
      {ARM_AAPCS_VFP, "arm_aapcs_vfpcc"},
      {AArch64_VectorCall, "aarch64_vector_pcs"},
      {AArch64_SVE_VectorCall, "aarch64_sve_vector_pcs"},
      {RISCV_VectorCall, "riscv_vector_cc"}};
  for (auto [Known, Name] : Names)
    if (Known == Convention)
      return Name;
  return "cc " + std::to_string(Convention);
}

static std::optional<CallConv> importConvention(llvm::CallingConv::ID Id) {
  if (Id == llvm::CallingConv::C || Id == llvm::CallingConv::Fast) [[likely]]
    return Id == llvm::CallingConv::C ? CallConv::C : CallConv::Fast;
  return findCallConv(getConventionName(Id));
}

void FunctionImporter::describeConvention(Signature &Sig,
                                          llvm::CallingConv::ID Convention,
                                          const llvm::Function *F) {
  Sig.Convention = importConvention(Convention).value_or(CallConv::C);
  // No other signature is ever refused, and the question visits each use.
  if (!F || !F->hasLocalLinkage() || !Sig.isUnusual())
    return;
  auto [Position, IsNew] = IsOnlyCalled.try_emplace(F);
  if (IsNew) {
    auto Lock = Types.lockContext();
    Position->second = !F->hasAddressTaken();
  }
  Sig.IsLocal = Position->second;
}

/// Call lowering refuses one that has a name here, but not in the target.
void FunctionImporter::checkConvention(llvm::CallingConv::ID Convention) {
  if (!importConvention(Convention)) [[unlikely]]
    refuse("the calling convention '" + getConventionName(Convention) + "'");
}

bool FunctionImporter::applyRareAttributes(const llvm::CallBase &Call,
                                           const CallAttributes &Own,
                                           const CallAttributes &Declared) {
  using llvm::Attribute;
  for (llvm::StringRef Refusal : {Own.Refusal, Declared.Refusal})
    if (!Refusal.empty())
      DAG->fail(Refusal);
  DAG->Info.KeepsCallsApart |= Call.hasFnAttr(Attribute::NoMerge);
  const llvm::Function *Callee = Call.getCalledFunction();
  if (!Callee) {
    if (Call.hasFnAttr(Attribute::NoCfCheck) && DAG->Info.MarksJumpTargets)
      refuse("an indirect call with the attribute 'nocf_check'");
    return false;
  }
  auto Describe = [&](const char *Kind, Attribute Attr) {
    return ("it calls '" + Callee->getName() + "', which has the attribute '" +
            Kind + "': " + Attr.getValueAsString())
        .str();
  };
  if (Attribute Attr = Call.getFnAttr("dontcall-error"); Attr.isValid())
    DAG->fail(Describe("error", Attr));
  if (Attribute Attr = Call.getFnAttr("dontcall-warn"); Attr.isValid())
    Warnings.insert("in function '" + Call.getFunction()->getName().str() +
                    "': " + Describe("warning", Attr));
  if (Attributes.getModuleFlags().Model == CodeModel::Large)
    return true;
  return Call.hasFnAttr(Attribute::NonLazyBind) && !Callee->isDSOLocal();
}

static void noteReturnsTwice(FunctionInfo &Info, const Node &Callee) {
  SymbolId Symbol =
      Callee.Opc == ISD::GlobalAddress ? Callee.getSymbol() : SymbolId::None;
  bool IsOnlyOne = !Info.CallsReturnsTwice || Info.ReturnsTwiceCallee == Symbol;
  Info.ReturnsTwiceCallee = IsOnlyOne ? Symbol : SymbolId::None;
  Info.CallsReturnsTwice = true;
}

/// Between two tailcc functions, `tail` is a promise.
bool FunctionImporter::isGuaranteedTailCall(const llvm::CallInst &Call) {
  const llvm::Function &Caller = *Call.getFunction();
  return Call.isTailCall() &&
         Caller.getCallingConv() == Call.getCallingConv() &&
         Caller.getReturnType() == Call.getType() &&
         llvm::all_of(DAG->getSignature().Results,
                      [&](const ArgInfo &Promised) {
                        return (Promised.Flags & ~ResultInfos[0].Flags &
                                (ArgInfo::ZExt | ArgInfo::SExt)) == 0;
                      }) &&
         !Caller.getFnAttribute("disable-tail-calls").getValueAsBool() &&
         isFollowedByReturn(Call);
}

SDValue FunctionImporter::buildCall(const llvm::CallBase &Call, MVT VT) {
  const llvm::Function *Callee = Call.getCalledFunction();
  // Those of an assumption are only more assumptions.
  if (Call.hasOperandBundles() &&
      Call.getIntrinsicID() != llvm::Intrinsic::assume &&
      Call.getIntrinsicID() != llvm::Intrinsic::experimental_gc_statepoint)
      [[unlikely]]
    return refuse("the operand bundle '" +
                  Call.getOperandBundleAt(0).getTagName() + "'");
  if (Callee && Callee->isIntrinsic())
    return buildIntrinsic(Call, *Callee, VT);

  // An attribute counts whether the call has it or the callee does.
  const CallAttributes &Own = Attributes.getForCall(Call.getAttributes());
  const CallAttributes &Declared =
      Callee ? Attributes.getForCall(Callee->getAttributes()) : Own;
  bool AvoidsPLT = (Own.IsRare || Declared.IsRare) &&
                   applyRareAttributes(Call, Own, Declared);
  if (Call.isInlineAsm())
    return buildInlineAsm(Call, VT);
  checkConvention(Call.getCallingConv());
  if (Callee && Symbols.isKnownLibraryFunction(*Callee))
    if (SDValue Result = buildLibraryCall(Call, *Callee, VT))
      return Result;
  // A throw leaves the frame too, and the unwinder trusts its return address.
  if (GuardSlot && (Own.IsNoReturn || Declared.IsNoReturn) && !Own.IsNoUnwind &&
      !Declared.IsNoUnwind)
    checkStackGuard();
  if (Own.ReturnsTwice || Declared.ReturnsTwice)
    noteReturnsTwice(DAG->Info, (*DAG)[getValue(Call.getCalledOperand())]);

  Signature Sig;
  Operands.clear();
  ParamInfos.clear();
  ResultInfos.clear();
  unsigned Number = 0, NumFixed = Call.getFunctionType()->getNumParams();
  for (const llvm::Value *Arg : Call.args()) {
    ArgInfo Info = Own.getParam(Number);
    describeArgument(Arg->getType(),
                     Info.Flags || Info.StackAlign ? Info
                                                   : Declared.getParam(Number),
                     ParamInfos);
    appendValue(Arg, Operands);
    if (++Number <= NumFixed)
      Sig.NumFixedParams = ParamInfos.size();
  }
  describeArgument(Call.getType(),
                   {.Flags = uint8_t(Own.ResultFlags | Declared.ResultFlags)},
                   ResultInfos);
  if (ResultInfos.size() > SelectionDAG::MaxResults)
    return DAG->fail("a call returns more than the limit of " +
                     llvm::Twine(SelectionDAG::MaxResults) + " values");
  SDValue Address = getValue(Call.getCalledOperand());
  if (DAG->hasFailed())
    return {};
  if (AvoidsPLT)
    Address = DAG->getNode(ISD::OPAQUE, DAG->getPointerType(), Address);

  const auto *Plain = llvm::dyn_cast<llvm::CallInst>(&Call);
  Sig.Params = ParamInfos;
  Sig.Results = ResultInfos;
  Sig.IsVarArg = Call.getFunctionType()->isVarArg();
  describeConvention(Sig, Call.getCallingConv(), Callee);
  if (DAG->WantsHints) [[unlikely]]
    readHints(Call, Sig);
  Sig.MustTailCall =
      Plain && (Plain->isMustTailCall() || (Sig.Convention == CallConv::Tail &&
                                            isGuaranteedTailCall(*Plain)));
  Sig.MayTailCall =
      Sig.MustTailCall || (Plain && Plain->isTailCall() && AllowsTailCalls);
  if (Sig.MayTailCall && isFollowedByReturn(*Plain)) {
    // With a profiler or a guard, only a musttail call gets here.
    if (!ExitProfiler.empty())
      callProfiler(ExitProfiler);
    if (GuardSlot)
      checkStackGuard();
    DAG->createTailCall(Address, Operands, Sig);
    return {};
  }
  Results.resize(ResultInfos.size());
  DAG->getCall(Address, Operands, Sig, Results);
  return Call.getType()->isVoidTy() ? SDValue() : joinValue(VT, Results);
}

} // namespace dagsel
