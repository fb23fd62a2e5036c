#include "RISCVLowering.h"

#include "RISCV.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;
using llvm::MutableArrayRef;

PlatformABI RISCVLowering::getPlatformABI() const {
  return {.Name = RISCV::getABIName(getFeatures()),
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
          .BoxesHalves = hasFeatures(RISCV::FeatureSingleABI)};
}

std::string
RISCVLowering::findDisagreement(const Signature &Sig,
                                llvm::ArrayRef<ArgPart> Args) const {
  if (RISCV::isInterruptHandler(Sig.Convention) &&
      !(Sig.Params.empty() && Sig.Results.empty()))
    return "an interrupt handler can have no parameters and no result";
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
  // A lane cannot turn into a pair of integers, as a lone double does.
  for (const ArgPart &Part : Args)
    if (Part.VT.getStoreSize() > WordSize &&
        (!Part.Reg || (Sig.IsVarArg && Part.Index >= Sig.NumFixedParams)))
      return "cannot pass " + Sig.Params[Part.Index].VT.getName() +
             " other than in fa0-fa7 with the ABI 'ilp32d'";
  // Beyond the registers of C, fastcc goes on to the temporaries.
  auto IsAsInC = [&](const ArgPart &Part) {
    if (Part.Index >= Sig.Params.size())
      return true;
    const ArgInfo &Arg = Sig.Params[Part.Index];
    bool IsFloat = Arg.VT.isFloatingPoint() &&
                   isTypeLegal(Arg.VT.getScalarType().isShortFloat()
                                   ? MVT::f32
                                   : Arg.VT.getScalarType());
    return Part.Reg && IsFloat == Part.VT.isFloatingPoint() &&
           !(Arg.Flags & ArgInfo::Nest) &&
           (!Part.IsReference || (Arg.Flags & ArgInfo::ByVal));
  };
  if (Sig.Convention == CallConv::Fast && !llvm::all_of(Args, IsAsInC))
    return "fastcc with arguments that do not fit in a0-a7 and fa0-fa7 is "
           "supported only for a local function whose address is not taken";
  return {};
}

/// Whether one of FA0 to FA7 is there for a parameter. The lane of a vector is
/// not among those of `Sig`, and is taken to find one.
static bool findsFloatRegister(const ArgInfo &Arg, const Signature &Sig) {
  constexpr unsigned NumFloatRegisters = 8;
  if (std::less()(&Arg, Sig.Params.begin()) ||
      !std::less()(&Arg, Sig.Params.end()))
    return true;
  size_t Index = &Arg - Sig.Params.begin();
  if (Sig.IsVarArg && Index >= Sig.NumFixedParams)
    return false;
  unsigned NumTaken = 0;
  for (size_t I = Index; I != 0 && NumTaken < NumFloatRegisters; --I)
    if (MVT VT = Sig.Params[I - 1].VT;
        VT.isFloatingPoint() && VT.getScalarSizeInBits() <= 64)
      NumTaken += VT.getNumLanes();
  return NumTaken < NumFloatRegisters;
}

MVT RISCVLowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                  bool IsResult) const {
  unsigned Bits = Arg.VT.getSizeInBits();
  if (Arg.VT.isFloatingPoint() && Bits <= 64) {
    Bits = std::max(Bits, 32U);
    // LoadStoreLowering moves to the integer registers only what fits in one.
    bool StaysFloat =
        Bits <= RISCV::getFloatBitsOfABI(getFeatures()) &&
        (Bits <= 8 * WordSize || IsResult || findsFloatRegister(Arg, Sig));
    return StaysFloat ? MVT::getFloat(Bits) : MVT::getInteger(Bits);
  }
  if (Arg.VT.isScalarInteger() && Bits < 8 * WordSize &&
      (Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)))
    return WordVT;
  return LoadStoreLowering::getPassingType(Arg, Sig, IsResult);
}

/// On RV64, an i32 with no attribute goes out sign-extended, as C wants it, but
/// is not trusted to come in so.
static void widenWords(MutableArrayRef<ArgPart> Parts, MVT WordVT) {
  for (ArgPart &Part : Parts)
    if (Part.VT == MVT::i32)
      Part.VT = WordVT;
}

ArgumentUsage
RISCVLowering::layOutArguments(const Signature &Sig,
                               MutableArrayRef<ArgPart> Parts) const {
  ArgumentUsage Used = LoadStoreLowering::layOutArguments(Sig, Parts);
  widenWords(Parts, WordVT);
  return Used;
}

bool RISCVLowering::layOutResults(const Signature &Sig,
                                  MutableArrayRef<ArgPart> Parts) const {
  widenWords(Parts, WordVT);
  // Two at most, of whichever kinds.
  return Parts.size() <= 2 && LoadStoreLowering::layOutResults(Sig, Parts);
}

SDValue RISCVLowering::lowerThreadLocal(SelectionDAG &DAG,
                                        SymbolId Variable) const {
  TLSModel Model = getTLSModel(DAG, Variable);
  SDValue Name = DAG.getGlobalAddress(Variable);
  if (Model == TLSModel::LocalExec)
    return DAG.getNode(RISCVISD::TLS_LOCAL_EXEC, WordVT, Name);
  if (Model == TLSModel::InitialExec)
    return DAG.getNode(RISCVISD::TLS_INITIAL_EXEC, WordVT, Name);
  ArgInfo Pointer{WordVT};
  SDValue Address;
  DAG.getCall(DAG.getLibraryFunction("__tls_get_addr"),
              DAG.getNode(RISCVISD::TLS_INDEX, WordVT, Name),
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

/// A far offset is added in two steps. The fields of a large struct then share
/// the first, and their loads and stores do the second.
SDValue RISCVLowering::combineNode(SelectionDAG &DAG,
                                   const NodeDesc &Desc) const {
  if (!DAG.Info.OptimizeForSize || Desc.Opc != ISD::ADD || Desc.VT != WordVT ||
      DAG.getOpcode(Desc.Ops[1]) != ISD::Constant)
    return {};
  SDValue Base = Desc.Ops[0];
  uint64_t Sum = DAG[Desc.Ops[1]].getSExtValue();
  if (const Node &Inner = DAG[Base];
      Inner.Opc == ISD::ADD && DAG.getOpcode(Inner.Ops[1]) == ISD::Constant) {
    Sum += DAG[Inner.Ops[1]].getSExtValue();
    Base = Inner.Ops[0];
  }
  int64_t Low = llvm::SignExtend64<12>(Sum);
  auto High = static_cast<int64_t>(Sum - Low);
  if (Low == 0 || High == 0 || !llvm::isInt<32>(High) ||
      DAG[Base].Block == BlockId::None)
    return {};
  // The folds would join the two again.
  SDValue Near = DAG.getNodeWithImm(ISD::ADD, Base, High);
  return DAG
      .getRawNode(
          {ISD::ADD, WordVT, {Near, DAG.getSignedConstant(Low, WordVT)}})
      .First;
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
  case ISD::READCYCLECOUNTER:
  case ISD::READSTEADYCOUNTER: {
    ISD::NodeType Read = Desc.Opc == ISD::READCYCLECOUNTER
                             ? RISCVISD::RDCYCLE_RV32
                             : RISCVISD::RDTIME_RV32;
    auto [Low, High] = DAG.getNode({Read, MVT::i32, {}, 0, MVT::i32});
    return {{DAG.getNode(ISD::BUILD_PAIR, MVT::i64, Low, High)}};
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
