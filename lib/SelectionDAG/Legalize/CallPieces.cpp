// Cuts values into the pieces that a call passes, and puts them together again.
// A vector is first dealt out to carriers. Each carrier, and each scalar, is
// converted to its passing type and cut into legal pieces, and the target gives
// each piece a register or a place on the stack.

#include "SelectionDAG/Legalize/CallPieces.h"
#include "SelectionDAG/Legalize/Scalars.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

/// Offsets on the stack are kept in 32 bits.
static constexpr uint64_t MaxByValBytes = uint64_t{1} << 30;
/// What a return instruction has room for.
static constexpr uint32_t MaxPoppedBytes = UINT16_MAX;

static Extension getArgExtension(const ArgInfo &Arg) {
  if ((Arg.Flags & ExtensionFlags) == 0)
    return Extension::Any;
  return getExtension((Arg.Flags & ArgInfo::SExt) != 0);
}

void dagsel::appendInMemoryOrder(Legalizer &L, SDValue V, PartList &Parts) {
  size_t First = Parts.size();
  L.appendParts(V, Parts);
  if (L.getDAG().getDataLayout().IsBigEndian &&
      !L.getDAG().getType(V).isVector()) [[unlikely]]
    std::reverse(Parts.begin() + First, Parts.end());
}

SDValue dagsel::joinInMemoryOrder(Legalizer &L, MVT VT,
                                  ArrayRef<SDValue> Parts) {
  if (!L.getDAG().getDataLayout().IsBigEndian || VT.isVector()) [[likely]]
    return L.joinParts(VT, Parts);
  PartList Ascending(Parts.begin(), Parts.end());
  std::reverse(Ascending.begin(), Ascending.end());
  return L.joinParts(VT, Ascending);
}

CallLowering::Passing CallLowering::getPassing(const ArgInfo &Arg,
                                               const Signature &Sig,
                                               bool IsResult) const {
  const TargetLowering &TLI = L.getTarget();
  if ((Arg.Flags & ArgInfo::InReg) && Arg.VT.isScalarInteger() &&
      TLI.getConvention(Sig.Convention).InRegFillsFromTop) [[unlikely]] {
    unsigned Bits = Arg.VT.getSizeInBits();
    uint8_t Shift = -Bits % L.getRegisterType().getSizeInBits();
    return {Arg.VT, MVT::getInteger(Bits + Shift), 1, Extension::Any, Shift};
  }
  if (!Arg.VT.isVector()) [[likely]]
    return {Arg.VT, TLI.getPassingType(Arg, Sig, IsResult), 1,
            getArgExtension(Arg)};
  auto [VT, Count] = Rules.getCarriers(Arg.VT);
  return {VT, TLI.getPassingType({VT}, Sig, IsResult), Count, Extension::Any};
}

/// How many copies an argument is passed as, if it goes by reference.
unsigned CallLowering::countReferences(const ArgInfo &Arg, const Passing &How,
                                       const Signature &Sig) const {
  const CallingConvention &Convention =
      L.getTarget().getConvention(Sig.Convention);
  // A tail call would leave no frame for a copy to be in.
  if (Convention.PopsArguments)
    return 0;
  bool CopiesLong = Convention.CopiesLongValues;
  if (isByVal(Arg))
    return CopiesLong || Rules.PassesByValByReference;
  if (CopiesLong && !How.PassingVT.isScalarInteger() &&
      How.PassingVT.getSizeInBits() > L.getRegisterType().getSizeInBits())
    return How.Count;
  if (Rules.MaxIntegerPieces == UINT16_MAX)
    return 0;
  auto [PartVT, NumParts] = L.getLayout(How.PassingVT);
  return NumParts * How.Count > Rules.MaxIntegerPieces &&
         PartVT.isScalarInteger();
}

bool CallLowering::appendPieces(const Signature &Sig, bool IsResult,
                                PieceList &Pieces) const {
  ArrayRef<ArgInfo> Values = IsResult ? Sig.Results : Sig.Params;
  bool AreWhole = true;
  for (uint32_t I = 0; I != Values.size(); ++I) {
    Passing How = getPassing(Values[I], Sig, IsResult);
    if (MVT VT = Values[I].VT; How.PassingVT == VT && !VT.isVector() &&
                               !isByVal(Values[I]) &&
                               L.getTarget().isTypeLegal(VT)) [[likely]] {
      Pieces.push_back({.VT = VT, .Index = I, .IsWhole = true});
      continue;
    }
    AreWhole = false;
    auto [PartVT, NumParts] = L.getLayout(How.PassingVT);
    NumParts *= How.Count;
    if (unsigned Count = IsResult ? 0 : countReferences(Values[I], How, Sig))
        [[unlikely]] {
      Pieces.insert(Pieces.end(), Count,
                    {.VT = L.getDAG().getPointerType(),
                     .Index = I,
                     .NumParts = Count,
                     .IsReference = true});
      continue;
    }
    for (unsigned Part = 0; Part != NumParts; ++Part)
      Pieces.push_back({PartVT, I, NumParts});
  }
  return AreWhole;
}

void CallLowering::checkSignature(const Signature &Sig,
                                  const Layout &Where) const {
  const TargetLowering &TLI = L.getTarget();
  if (const CallingConvention &Convention = TLI.getConvention(Sig.Convention);
      Convention.IsRefused || (Sig.IsVarArg && !Convention.AllowsVariadic))
    L.getDAG().fail(llvm::Twine("the calling convention '") +
                    CallConvNames[index(Sig.Convention)] +
                    "' is not supported" +
                    (Convention.IsRefused ? "" : " with variadic arguments"));
  uint64_t ByValBytes = 0;
  for (const ArgInfo &Param : Sig.Params)
    if (isByVal(Param))
      ByValBytes += Param.ByValSize + (uint64_t{1} << Param.Log2ByValAlign);
  if (ByValBytes > MaxByValBytes)
    L.getDAG().fail("the byval arguments of a call take more than 1 GiB");
  if (!Sig.IsLocal && Sig.isUnusual())
    if (std::string Reason = TLI.findDisagreement(Sig, Where.Args);
        !Reason.empty())
      L.getDAG().fail(Reason);
}

/// With the return address they keep the stack aligned, so that a tail call can
/// exchange them for those of any other callee.
uint32_t CallLowering::countPoppedBytes(const Signature &Sig,
                                        ArgumentUsage Used) const {
  const CallingConvention &Convention =
      L.getTarget().getConvention(Sig.Convention);
  uint32_t Pushed = Convention.PushedByCall;
  uint32_t Bytes = llvm::alignTo(Used.StackSize + Pushed,
                                 L.getTarget().getStackAlignment()) -
                   Pushed;
  if (Bytes > MaxPoppedBytes)
    L.getDAG().fail("a callee would take more than 65,535 bytes of arguments "
                    "off the stack");
  return Bytes;
}

void CallLowering::computeLayout(const Signature &Sig, Layout &Where) const {
  const TargetLowering &TLI = L.getTarget();
  bool AreWhole = appendPieces(Sig, /*IsResult=*/true, Where.Results);
  Where.HasHiddenPointer = !TLI.layOutResults(Sig, Where.Results);
  if (!Where.HasHiddenPointer) {
    AreWhole &= appendPieces(Sig, /*IsResult=*/false, Where.Args);
    Where.Used = TLI.layOutArguments(Sig, Where.Args);
  } else {
    SmallList<ArgInfo, 8> Params{
        {TLI.getDataLayout().PointerVT, ArgInfo::SRet}};
    Params.insert(Params.end(), Sig.Params.begin(), Sig.Params.end());
    Signature Demoted = Sig;
    Demoted.Params = Params;
    Demoted.Results = {};
    ++Demoted.NumFixedParams;
    Where.Results.clear();
    AreWhole &= appendPieces(Demoted, /*IsResult=*/false, Where.Args);
    Where.Used = TLI.layOutArguments(Demoted, Where.Args);
    // From here on, an index is a position in `Sig`. The pointer's wraps round.
    for (ArgPart &Piece : Where.Args)
      --Piece.Index;
  }
  Where.Used.Convention = Sig.Convention;
  if (AreWhole && Sig.Convention == CallConv::C)
    return;
  checkSignature(Sig, Where);
  if (TLI.getConvention(Sig.Convention).PopsArguments) [[unlikely]]
    Where.Used.StackSize = Where.Popped = countPoppedBytes(Sig, Where.Used);
}

void CallLowering::splitCarrier(SDValue V, const Passing &How,
                                PartList &Parts) {
  if (How.PassingVT != How.CarrierVT) {
    Term Bits =
        Term(L.getDAG(), V).bitcast(getIntegerOfSameSize(How.CarrierVT));
    MVT WideVT = getIntegerOfSameSize(How.PassingVT);
    Bits = Rules.BoxesHalves && How.CarrierVT.isShortFloat()
               ? Bits.resize(WideVT) | -0x10000
               : Bits.extend(How.Extends, WideVT);
    if (How.Shift != 0)
      Bits = Bits << How.Shift;
    V = Bits.bitcast(How.PassingVT);
  }
  appendInMemoryOrder(L, V, Parts);
}

void CallLowering::split(SDValue V, const Passing &How, PartList &Parts) {
  SelectionDAG &DAG = L.getDAG();
  MVT VT = DAG.getType(V);
  if (VT == How.CarrierVT) [[likely]]
    return splitCarrier(V, How, Parts);
  unsigned Lanes = How.CarrierVT.getNumLanes();
  for (unsigned I = 0; I != How.Count; ++I) {
    SDValue Carrier;
    if (!How.CarrierVT.isVector())
      Carrier = DAG.getExtractVectorElt(V, I);
    else if (How.Count == 1)
      Carrier = resizeVector(DAG, V, Lanes);
    else
      Carrier = DAG.getNode(ISD::EXTRACT_SUBVECTOR, How.CarrierVT, ArrayRef(V),
                            uint64_t{I} * Lanes);
    if (DAG.getType(Carrier) != How.CarrierVT)
      Carrier = DAG.getAnyExtOrTrunc(Carrier, How.CarrierVT);
    splitCarrier(Carrier, How, Parts);
  }
}

SDValue CallLowering::joinCarrier(const Passing &How, ArrayRef<SDValue> Parts) {
  SelectionDAG &DAG = L.getDAG();
  PartList Converted;
  MVT PartVT = L.getLayout(How.PassingVT).PartVT;
  for (SDValue Part : Parts)
    Converted.push_back(convertPiece(DAG, Part, PartVT));
  Term V(DAG, joinInMemoryOrder(L, How.PassingVT, Converted));
  if (How.PassingVT == How.CarrierVT)
    return V;
  V = V.bitcast(getIntegerOfSameSize(How.PassingVT));
  if (How.Shift != 0)
    V = V >> How.Shift;
  if (How.Extends != Extension::Any)
    V = V.with(DAG.getNode(
        How.Extends == Extension::Sign ? ISD::AssertSext : ISD::AssertZext,
        V.type(), ArrayRef<SDValue>(V), How.CarrierVT.raw()));
  return V.resize(getIntegerOfSameSize(How.CarrierVT)).bitcast(How.CarrierVT);
}

SDValue CallLowering::join(MVT VT, const Passing &How,
                           ArrayRef<SDValue> Parts) {
  if (VT == How.CarrierVT) [[likely]]
    return joinCarrier(How, Parts);
  SelectionDAG &DAG = L.getDAG();
  MVT NarrowVT = How.CarrierVT.changeElementType(VT.getScalarType());
  size_t Each = Parts.size() / How.Count;
  PartList Carriers;
  for (; !Parts.empty(); Parts = Parts.drop_front(Each)) {
    SDValue Carrier = joinCarrier(How, Parts.take_front(Each));
    Carriers.push_back(NarrowVT == How.CarrierVT
                           ? Carrier
                           : DAG.getNode(ISD::TRUNCATE, NarrowVT, Carrier));
  }
  if (!NarrowVT.isVector())
    return DAG.getBuildVector(VT, Carriers);
  return How.Count == 1 ? resizeVector(DAG, Carriers[0], VT.getNumLanes())
                        : DAG.getNode(ISD::CONCAT_VECTORS, VT, Carriers);
}
