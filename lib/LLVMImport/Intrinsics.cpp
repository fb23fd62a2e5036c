// Intrinsics that are hints, touch memory or belong to the target. Those that
// only compute are in Arithmetic.cpp.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/IntrinsicLowering.h"

using llvm::cast;
namespace Intrinsic = llvm::Intrinsic;

namespace dagsel {

static uint64_t getImmediate(const llvm::CallBase &Call, unsigned Argument) {
  return cast<llvm::ConstantInt>(Call.getArgOperand(Argument))->getZExtValue();
}

std::optional<SDValue> FunctionImporter::buildHint(const llvm::CallBase &Call,
                                                   Intrinsic::ID Id, MVT VT) {
  switch (Id) {
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    // Before LLVM 22 it may reach its alloca by any route, and so be missed.
    if (LLVM_VERSION_MAJOR < 22)
      return SDValue();
    if (const Node &Object = (*DAG)[getValue(Call.getArgOperand(0))];
        Object.Opc == ISD::FrameIndex)
      Lifetimes.addMarker(DAG->getInsertBlock(), Object.Payload,
                          Id == Intrinsic::lifetime_start);
    return SDValue();
  case Intrinsic::assume:
  case Intrinsic::codeview_annotation:
  case Intrinsic::dbg_assign:
  case Intrinsic::dbg_declare:
  case Intrinsic::dbg_label:
  case Intrinsic::dbg_value:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
#if LLVM_VERSION_MAJOR >= 20
  case Intrinsic::fake_use:
#endif
  case Intrinsic::invariant_end:
  case Intrinsic::pseudoprobe:
  case Intrinsic::sideeffect:
  case Intrinsic::vaend:
  case Intrinsic::var_annotation:
    return SDValue();
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::threadlocal_address:
    return getValue(Call.getArgOperand(0));
  case Intrinsic::get_dynamic_area_offset:
  case Intrinsic::invariant_start:
    return getZero(VT);
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register:
  case Intrinsic::write_register:
    return buildRegisterAccess(Call, VT);
  case Intrinsic::experimental_gc_statepoint:
  case Intrinsic::experimental_patchpoint:
  case Intrinsic::experimental_patchpoint_void:
  case Intrinsic::experimental_stackmap:
    return buildWithStackMap(Call);
  case Intrinsic::experimental_gc_relocate:
  case Intrinsic::experimental_gc_result:
    // Their statepoint has given them their values, unless it has been deleted.
    if (SDValue Known = Mapped.lookUp(&Call))
      return Known;
    return VT == MVT::Other ? refuse("an aggregate result of no statepoint")
                            : DAG->getUNDEF(VT);
  case Intrinsic::eh_typeid_for:
    return DAG->getConstant(getTypeNumber(*Call.getArgOperand(0)), VT);
  case Intrinsic::is_constant:
    return DAG->getConstant(
        llvm::isa<llvm::ConstantData>(Call.getArgOperand(0)), VT);
  case Intrinsic::allow_runtime_check:
  case Intrinsic::allow_ubsan_check:
  case Intrinsic::experimental_widenable_condition:
    return DAG->getConstant(1, VT);
  case Intrinsic::objectsize:
    // Not known: zero as a lower bound, all ones as an upper one.
    return DAG->getSignedConstant(getImmediate(Call, 1) ? 0 : -1, VT);
  default:
    return std::nullopt;
  }
}

SDValue FunctionImporter::buildTrap(const llvm::CallBase &Call,
                                    ISD::NodeType Opc) {
  llvm::StringRef Handler = Call.getFnAttr("trap-func-name").getValueAsString();
  if (Handler.empty())
    return DAG->getNode(Opc, MVT::Other);
  // The operand of llvm.ubsantrap says which check has failed.
  return callLibrary(*DAG, Handler, MVT::Other, Operands);
}

std::optional<SDValue>
FunctionImporter::buildMemoryIntrinsic(const llvm::CallBase &Call,
                                       Intrinsic::ID Id, MVT VT, Values Args) {
  MVT Pointer = DAG->getPointerType();
  auto GetLog2Align = [&](unsigned Argument) {
    return Log2(Call.getParamAlign(Argument).valueOrOne());
  };
  auto BuildBlockOperation = [&](ISD::NodeType Opc) {
    MemOperand Mem;
    Mem.Log2Align = GetLog2Align(0);
    Mem.Log2SourceAlign = Opc == ISD::MEMSET ? 0 : GetLog2Align(1);
    Mem.IsVolatile = getImmediate(Call, 3);
    Mem.MustInline =
        Id == Intrinsic::memcpy_inline || Id == Intrinsic::memset_inline;
    // No function of the library can be given an address in a segment.
    if (Types.hasSegments())
      Mem.MustInline |= llvm::any_of(Call.args(), [](const llvm::Value *Arg) {
        return Arg->getType()->isPointerTy() &&
               Arg->getType()->getPointerAddressSpace() > CollectedSpace;
      });
    SDValue Size = DAG->getZExtOrTrunc(Args[2], Pointer);
    return DAG->getNode(Opc, VT, {Args[0], Args[1], Size}, Mem.pack());
  };
  auto BuildMasked = [&](ISD::NodeType Opc) {
    bool Stores = VT == MVT::Other;
    MemOperand Mem;
    Mem.MemVT = Stores ? DAG->getType(Args[0]) : VT;
    unsigned Address = Stores ? 1 : 0;
    Mem.Log2Align = GetLog2Align(Address);
    llvm::SmallVector<SDValue, 4> Ops(Args);
    // Before LLVM 22, the alignment is an operand.
    if (LLVM_VERSION_MAJOR < 22)
      Ops.erase(Ops.begin() + Address + 1);
    return DAG->getNode(Opc, VT, Ops, Mem.pack());
  };

  switch (Id) {
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
    return BuildBlockOperation(ISD::MEMCPY);
  case Intrinsic::memmove:
    return BuildBlockOperation(ISD::MEMMOVE);
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    return BuildBlockOperation(ISD::MEMSET);
  case Intrinsic::masked_load:
    return BuildMasked(ISD::MLOAD);
  case Intrinsic::masked_store:
    return BuildMasked(ISD::MSTORE);
  case Intrinsic::masked_gather:
    return BuildMasked(ISD::MGATHER);
  case Intrinsic::masked_scatter:
    return BuildMasked(ISD::MSCATTER);
  case Intrinsic::prefetch:
    if (getImmediate(Call, 3) == 0) // For the instruction cache.
      return SDValue();
    return DAG->getNode(ISD::PREFETCH, VT, Args.take_front(),
                        getImmediate(Call, 2) + 4 * getImmediate(Call, 1));
  case Intrinsic::load_relative: {
    SDValue Entry = DAG->getNode(ISD::ADD, Pointer, Args[0],
                                 DAG->getSExtOrTrunc(Args[1], Pointer));
    SDValue Distance = DAG->getLoad(MVT::i32, Entry, MemOperand::aligned(4));
    return DAG->getNode(ISD::ADD, Pointer, Args[0],
                        DAG->getSExtOrTrunc(Distance, Pointer));
  }
  case Intrinsic::clear_cache:
    return callLibrary(*DAG, "__clear_cache", MVT::Other, Args);
  case Intrinsic::stacksave:
    return DAG->getNode(ISD::STACKSAVE, VT);
  case Intrinsic::stackrestore:
    return DAG->getNode(ISD::STACKRESTORE, VT, Args);
  case Intrinsic::frameaddress:
    return DAG->getNode(ISD::FRAMEADDR, VT, Values(), getImmediate(Call, 0));
  case Intrinsic::returnaddress:
    return DAG->getNode(ISD::RETURNADDR, VT, Values(), getImmediate(Call, 0));
  case Intrinsic::vastart:
    return DAG->getNode(ISD::VASTART, VT, Args);
  case Intrinsic::vacopy:
    return DAG->getNode(ISD::VACOPY, VT, Args);
  case Intrinsic::trap:
  case Intrinsic::ubsantrap:
    return buildTrap(Call, ISD::TRAP);
  case Intrinsic::debugtrap:
    return buildTrap(Call, ISD::DEBUGTRAP);
  default:
    return std::nullopt;
  }
}

static uint64_t getElementBytes(const llvm::CallBase &Call) {
  for (unsigned No = 0; No != Call.arg_size(); ++No)
    if (llvm::Type *Element = Call.getParamElementType(No))
      return Element->isSized() ? Call.getDataLayout()
                                      .getTypeStoreSize(Element)
                                      .getKnownMinValue()
                                : 0;
  return 0;
}

SDValue FunctionImporter::buildIntrinsic(const llvm::CallBase &Call,
                                         const llvm::Function &Callee, MVT VT) {
  Intrinsic::ID Id = Callee.getIntrinsicID();
  if (std::optional<SDValue> Result = buildHint(Call, Id, VT))
    return *Result;
  auto Refuse = [&] {
    return refuse("the intrinsic '" + Callee.getName() + "'");
  };

  if (const CallAttributes &Own = Attributes.getForCall(Call.getAttributes());
      Own.IsRare)
    applyRareAttributes(Call, Own, Own);
  Operands.clear();
  for (const llvm::Value *Arg : Call.args()) {
    // The metadata of a constrained intrinsic follows all of its values.
    if (Arg->getType()->isMetadataTy() || Arg->getType()->isTokenTy()) {
      SDValue Result =
          DAG->hasFailed() ? SDValue() : buildConstrained(Call, VT);
      return Result ? Result : Refuse();
    }
    appendValue(Arg, Operands);
    if (Types.hasSegments() && !Call.doesNotAccessMemory() && !Operands.empty())
      Operands.back() = addSegment(*Arg->getType(), Operands.back());
  }
  if (DAG->hasFailed())
    return {};

  if (Callee.isTargetIntrinsic()) {
    ParamTypes.clear();
    if (!Call.getType()->isVoidTy())
      for (const Member &Part : getMembers(Call.getType()))
        ParamTypes.push_back(Part.VT);
    Results.resize(ParamTypes.size());
    if (buildTargetIntrinsic(*DAG, Intrinsic::getBaseName(Id), Operands,
                             ParamTypes, Results, getElementBytes(Call)))
      return Results.empty() ? SDValue() : joinValue(VT, Results);
    std::optional<SDValue> Result;
    if (!Call.getType()->isAggregateType() && !DAG->hasFailed())
      Result = DAG->getTarget()->buildIntrinsic(*DAG, Callee.getName(), VT,
                                                Operands);
    return Result ? *Result : Refuse();
  }
  if (std::optional<SDValue> Result =
          buildMemoryIntrinsic(Call, Id, VT, Operands))
    return *Result;

  if (VT.isFloatingPoint())
    if (SDValue Result = buildFastIntrinsic(Call, VT))
      return Result;
  if (llvm::is_contained({Intrinsic::round, Intrinsic::lround,
                          Intrinsic::llround, Intrinsic::lrint,
                          Intrinsic::llrint},
                         Id))
    if (SDValue Result = buildRounding(*DAG, Id, VT, Operands[0]))
      return Result;
  // Only a real product shows what the processor makes of a denormal.
  if (Id == Intrinsic::canonicalize && DAG->Info.FlushesDenormals)
    return DAG->getNode(
        ISD::FMUL, VT, Operands[0],
        DAG->getNode(ISD::OPAQUE, VT, DAG->getConstantFP(1.0, VT)));
  if (Id == Intrinsic::is_fpclass && Call.isStrictFP())
    return buildClassTest(*DAG, Operands[0], getImmediate(Call, 1), VT);
  auto BuildOther = [&] {
    std::optional<SDValue> Result = buildStateIntrinsic(Call, Id, VT);
    return Result ? *Result : Refuse();
  };
  llvm::ArrayRef<Member> Parts = getMembers(Call.getType());
  if (Parts.empty())
    return BuildOther();
  auto [First, Second] =
      buildArithmetic(*DAG, Id, Parts.front().VT,
                      Parts.size() == 2 ? Parts.back().VT : MVT(), Operands);
  if (!First)
    return BuildOther();
  return VT == MVT::Other ? joinValue(VT, {First, Second}) : First;
}

} // namespace dagsel
