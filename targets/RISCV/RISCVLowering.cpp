#include "RISCVLowering.h"

#include "RISCV.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;
using llvm::MutableArrayRef;

PlatformABI RISCVLowering::getPlatformABI() const {
  return {.Name = "lp64d",
          .Nop = hasFeatures(RISCV::FeatureZca)
                     ? llvm::StringRef("\x01\0", 2)
                     : llvm::StringRef("\x13\0\0\0", 4),
          .PassesCallerToProfiler = true};
}

/// Linux completes such an access in its trap handler, but far too slowly.
bool RISCVLowering::trapsOnMisalignedAccess() const {
  return !hasFeatures(RISCV::FeatureFastMisaligned);
}

PassingRules RISCVLowering::getPassingRules() const {
  return {.MaxIntegerPieces = 2,
          .PassesByValByReference = true,
          .BoxesHalves = true};
}

std::string
RISCVLowering::findDisagreement(const Signature &Sig,
                                llvm::ArrayRef<ArgPart> Args) const {
  for (const ArgInfo &Arg :
       llvm::concat<const ArgInfo>(Sig.Params, Sig.Results))
    if (Arg.VT.isVector() && hasFeatures(RISCV::FeatureZve32x))
      return "cannot pass or return " + Arg.VT.getName() +
             ": with the vector extension it belongs in vector registers, "
             "which are not supported";
    else if (Arg.VT.isVector() && Arg.VT.getScalarType().isShortFloat())
      return "cannot pass or return " + Arg.VT.getName() +
             ": where LLVM puts it depends on the extensions for halves";
  // llc writes the later members over the copy.
  for (const ArgPart &Part : Args)
    if (Part.IsReference && getAggregateAt(Sig.Params, Part.Index).size() > 1)
      return "cannot pass an aggregate in which a member follows " +
             Sig.Params[Part.Index].VT.getName() +
             ": LLVM has no working convention for it";
  // Beyond the registers of C, fastcc goes on to the temporaries.
  auto IsAsInC = [&](const ArgPart &Part) {
    if (Part.Index >= Sig.Params.size())
      return true;
    const ArgInfo &Arg = Sig.Params[Part.Index];
    bool IsFloat =
        Arg.VT.isFloatingPoint() && Arg.VT.getScalarSizeInBits() <= 64;
    return Part.Reg && IsFloat == Part.VT.isFloatingPoint() &&
           !(Arg.Flags & ArgInfo::Nest) &&
           (!Part.IsReference || (Arg.Flags & ArgInfo::ByVal));
  };
  if (Sig.Convention == CallConv::Fast && !llvm::all_of(Args, IsAsInC))
    return "fastcc with arguments that do not fit in a0-a7 and fa0-fa7 is "
           "supported only for a local function whose address is not taken";
  return {};
}

MVT RISCVLowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                  bool IsResult) const {
  if (Arg.VT.isShortFloat())
    return MVT::f32;
  if (Arg.VT.isScalarInteger() && Arg.VT.getSizeInBits() < 64 &&
      (Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)))
    return MVT::i64;
  return LoadStoreLowering::getPassingType(Arg, Sig, IsResult);
}

/// An i32 with no attribute goes out sign-extended, as C wants it, but is not
/// trusted to come in so.
static void widenWords(MutableArrayRef<ArgPart> Parts) {
  for (ArgPart &Part : Parts)
    if (Part.VT == MVT::i32)
      Part.VT = MVT::i64;
}

ArgumentUsage
RISCVLowering::layOutArguments(const Signature &Sig,
                               MutableArrayRef<ArgPart> Parts) const {
  ArgumentUsage Used = LoadStoreLowering::layOutArguments(Sig, Parts);
  widenWords(Parts);
  return Used;
}

bool RISCVLowering::layOutResults(const Signature &Sig,
                                  MutableArrayRef<ArgPart> Parts) const {
  widenWords(Parts);
  // Two at most, of whichever kinds.
  return Parts.size() <= 2 && LoadStoreLowering::layOutResults(Sig, Parts);
}

SDValue RISCVLowering::lowerThreadLocal(SelectionDAG &DAG,
                                        SymbolId Variable) const {
  TLSModel Model = getTLSModel(DAG, Variable);
  SDValue Name = DAG.getGlobalAddress(Variable);
  if (Model == TLSModel::LocalExec)
    return DAG.getNode(RISCVISD::TLS_LOCAL_EXEC, MVT::i64, Name);
  if (Model == TLSModel::InitialExec)
    return DAG.getNode(RISCVISD::TLS_INITIAL_EXEC, MVT::i64, Name);
  ArgInfo Pointer{MVT::i64};
  SDValue Address;
  DAG.getCall(DAG.getLibraryFunction("__tls_get_addr"),
              DAG.getNode(RISCVISD::TLS_INDEX, MVT::i64, Name),
              {Pointer, Pointer}, Address);
  return Address;
}

/// A byte or a half is swapped within the aligned word that holds it.
static ValuePair lowerCompareAndSwap(SelectionDAG &DAG, const NodeDesc &Desc) {
  MVT MemVT = MemOperand::unpack(Desc.Payload).MemVT;
  SDValue Address = Desc.Ops[0], Expected = Desc.Ops[1];
  if (!MemVT || MemVT == Desc.VT) {
    SDValue Old = DAG.getNode(RISCVISD::CMP_SWAP, Desc.VT, Desc.Ops);
    return {Old, DAG.getSetCC(Old, Expected, ISD::SETEQ)};
  }
  SDValue Byte = DAG.getNodeWithImm(ISD::AND, Address, 3);
  SDValue Shift =
      DAG.getZExtOrTrunc(DAG.getNodeWithImm(ISD::SHL, Byte, 3), MVT::i32);
  auto Place = [&](SDValue V) {
    return DAG.getNode(ISD::SHL, MVT::i32, DAG.getZeroExtendInReg(V, MemVT),
                       Shift);
  };
  Expected = Place(Expected);
  SDValue New = Place(Desc.Ops[2]);
  SDValue Mask = Place(DAG.getAllOnesConstant(MVT::i32));
  SDValue Word = DAG.getNode(
      RISCVISD::MASKED_CMP_SWAP, MVT::i32,
      {DAG.getNodeWithImm(ISD::AND, Address, -4), Expected, New, Mask});
  SDValue Old = DAG.getNode(ISD::AND, MVT::i32, Word, Mask);
  return {DAG.getNode(ISD::SRL, MVT::i32, Old, Shift),
          DAG.getSetCC(Old, Expected, ISD::SETEQ)};
}

/// Nothing for an update that takes a loop around a compare-and-swap.
static std::optional<ValuePair> lowerAtomicAccess(SelectionDAG &DAG,
                                                  NodeDesc Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  MVT VT = Desc.Opc == ISD::ATOMIC_STORE ? DAG.getType(Desc.Ops[0]) : Desc.VT;
  if (!Mem.MemVT)
    Mem.MemVT = VT;
  std::array<SDValue, 2> Negated;
  if (Desc.Opc == ISD::ATOMIC_RMW) {
    if (Mem.MemVT != VT || Mem.Operation == AtomicOperation::Nand ||
        Mem.Operation > AtomicOperation::UMin)
      return std::nullopt;
    if (Mem.Operation == AtomicOperation::Sub) {
      Mem.Operation = AtomicOperation::Add;
      Desc.Ops = Negated = {DAG.getNegative(Desc.Ops[0]), Desc.Ops[1]};
    }
  }
  Desc.Payload = Mem.pack();
  return DAG.getRawNode(Desc);
}

std::optional<ValuePair>
RISCVLowering::lowerOperation(SelectionDAG &DAG, const NodeDesc &Desc) const {
  switch (Desc.Opc) {
  case ISD::TLS_ADDRESS:
    return {{lowerThreadLocal(DAG, static_cast<SymbolId>(Desc.Payload))}};
  case ISD::GET_ROUNDING:
  case ISD::SET_ROUNDING: {
    static constexpr uint8_t Codes[] = {1, 0, 3, 2, 4};
    return {{RoundingField{0, 3, Codes}.lower(DAG, Desc, RISCVISD::READ_FRM,
                                              RISCVISD::WRITE_FRM)}};
  }
  case ISD::ATOMIC_CMP_SWAP:
    return lowerCompareAndSwap(DAG, Desc);
  case ISD::ATOMIC_LOAD:
  case ISD::ATOMIC_STORE:
  case ISD::ATOMIC_RMW:
    return lowerAtomicAccess(DAG, Desc);
  default:
    return LoadStoreLowering::lowerOperation(DAG, Desc);
  }
}
