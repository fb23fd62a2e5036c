// Calls, and inline assembly that has no instructions.

#include "LLVMImport/FunctionImporter.h"

#include "SelectionDAG/Legalize/Legalizer.h"

#include "llvm/IR/InlineAsm.h"

using llvm::InlineAsm;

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

void FunctionImporter::describeConvention(Signature &Sig,
                                          llvm::CallingConv::ID Convention,
                                          const llvm::Function *F) {
  Sig.IsFast = Convention == llvm::CallingConv::Fast;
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

void FunctionImporter::checkConvention(llvm::CallingConv::ID Convention,
                                       const CallAttributes &Attrs) {
  if (Convention != llvm::CallingConv::C &&
      Convention != llvm::CallingConv::Fast)
    refuse("calling convention " + llvm::Twine(Convention) +
           " (neither ccc nor fastcc)");
  if (!Attrs.Unsupported.empty())
    refuse("the attribute '" + Attrs.Unsupported + "'");
}

SDValue FunctionImporter::buildCall(const llvm::CallBase &Call, MVT VT) {
  const llvm::Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->isIntrinsic())
    return buildIntrinsic(Call, *Callee, VT);
  if (Call.isInlineAsm())
    return buildInlineAsm(Call, VT);
  if (Call.hasOperandBundles())
    return refuse("the operand bundle '" +
                  Call.getOperandBundleAt(0).getTagName() + "'");

  if (Callee && Symbols.isKnownLibraryFunction(*Callee))
    if (SDValue Result = buildLibraryCall(Call, *Callee, VT))
      return Result;

  // An attribute counts whether the call has it or the callee does.
  const CallAttributes &Own = Attributes.getForCall(Call.getAttributes());
  const CallAttributes &Declared =
      Callee ? Attributes.getForCall(Callee->getAttributes()) : Own;
  checkConvention(Call.getCallingConv(), Own);
  checkConvention(Call.getCallingConv(), Declared);
  if (Own.ReturnsTwice || Declared.ReturnsTwice) {
    DAG->Info.CallsReturnsTwice = true;
    requireSweep();
  }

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

  const auto *Plain = llvm::dyn_cast<llvm::CallInst>(&Call);
  Sig.Params = ParamInfos;
  Sig.Results = ResultInfos;
  Sig.IsVarArg = Call.getFunctionType()->isVarArg();
  describeConvention(Sig, Call.getCallingConv(), Callee);
  Sig.MustTailCall = Plain && Plain->isMustTailCall();
  Sig.MayTailCall =
      Sig.MustTailCall || (Plain && Plain->isTailCall() && AllowsTailCalls);
  if (Sig.MustTailCall && GuardSlot) {
    checkStackGuard();
    IsGuardChecked = true;
  }
  // With a guard, its check comes between any other call and the return.
  if (Direct && Sig.MayTailCall && (!GuardSlot || IsGuardChecked) &&
      findReturnAfter(*Plain) &&
      Direct->lowerTailCall(Address, Operands, Sig)) {
    IsGuardChecked = false;
    return {};
  }
  Results.resize(ResultInfos.size());
  DAG->getCall(Address, Operands, Sig, Results);
  return Call.getType()->isVoidTy() ? SDValue() : joinValue(VT, Results);
}

/// The value that a register has as type `VT` after `V` was put into it.
static SDValue reinterpret(SelectionDAG &DAG, SDValue V, MVT VT) {
  if (DAG.getType(V) == VT)
    return V;
  SDValue Bits =
      DAG.getBitcast(MVT::getInteger(DAG.getType(V).getSizeInBits()), V);
  return DAG.getBitcast(
      VT, DAG.getZExtOrTrunc(Bits, MVT::getInteger(VT.getSizeInBits())));
}

/// Whether the input is in the place from which output `Number` is taken.
static bool sharesPlace(const InlineAsm::ConstraintInfo &Input,
                        const InlineAsm::ConstraintInfo &Output,
                        unsigned Number) {
  const InlineAsm::ConstraintCodeVector &Codes =
      Input.isMultipleAlternative ? Input.multipleAlternatives.front().Codes
                                  : Input.Codes;
  return llvm::any_of(Codes, [&](const std::string &Code) {
    return Code == std::to_string(Number) ||
           (Code.starts_with('{') && llvm::is_contained(Output.Codes, Code));
  });
}

/// With no instructions, each output is the input that shares its place.
SDValue FunctionImporter::buildInlineAsm(const llvm::CallBase &Call, MVT VT) {
  const auto *Asm = llvm::dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!llvm::StringRef(Asm->getAsmString()).trim().empty())
    return refuse("inline assembly that is not empty (" +
                  quoteText(Asm->getAsmString()) + ")");

  struct Constraint {
    InlineAsm::ConstraintInfo Info;
    unsigned Argument;
  };
  std::vector<Constraint> Inputs, Outputs;
  bool IsBarrier = Asm->hasSideEffects();
  unsigned NumArguments = 0;
  for (const InlineAsm::ConstraintInfo &Info : Asm->ParseConstraints()) {
    IsBarrier |= Info.isIndirect || llvm::is_contained(Info.Codes, "{memory}");
    if (Info.Type == InlineAsm::isOutput)
      Outputs.push_back({Info, NumArguments});
    else if (Info.Type == InlineAsm::isInput && !Info.isIndirect)
      Inputs.push_back({Info, NumArguments});
    NumArguments += Info.hasArg();
  }

  Results.clear();
  llvm::ArrayRef<Member> ResultMembers = getMembers(Call.getType());
  for (auto [Number, Output] : llvm::enumerate(Outputs)) {
    SDValue Value;
    for (const Constraint &Input : Inputs) {
      if (!sharesPlace(Input.Info, Output.Info, Number))
        continue;
      const llvm::Value *Source = Call.getArgOperand(Input.Argument);
      if (Source->getType()->isAggregateType())
        return refuse("an aggregate operand of inline assembly");
      Value = getValue(Source);
    }
    SDValue Address = Output.Info.isIndirect
                          ? getValue(Call.getArgOperand(Output.Argument))
                          : SDValue();
    if (DAG->hasFailed())
      return {};
    if (Address && Value) {
      // The output's type says how much is written, whatever the input's is.
      llvm::Type *Stored = Call.getParamElementType(Output.Argument);
      if (!Stored || Stored->isAggregateType())
        return refuse("an aggregate operand of inline assembly");
      DAG->getStore(reinterpret(*DAG, Value, getType(Stored)), Address,
                    MemOperand());
    }
    if (Address)
      continue;
    if (Results.size() == ResultMembers.size())
      break;
    MVT ResultVT = ResultMembers[Results.size()].VT;
    Results.push_back(Value ? DAG->getNode(ISD::FREEZE, ResultVT,
                                           reinterpret(*DAG, Value, ResultVT))
                            : getZero(ResultVT));
  }
  if (Results.size() != ResultMembers.size())
    return refuse("an aggregate operand of inline assembly");
  if (IsBarrier)
    DAG->getNode(ISD::COMPILER_BARRIER, MVT::Other);
  return joinValue(VT, Results);
}

} // namespace dagsel
