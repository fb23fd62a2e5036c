// A vector is first dealt out to carriers. Each carrier, and each scalar, is
// converted to its passing type and cut into legal pieces, and the target gives
// each piece a register or a place on the stack. All pieces of a call are
// computed before the first is stored, since computing one may take a library
// call with stack arguments of its own.

#include "SelectionDAG/Legalize/Calls.h"
#include "SelectionDAG/Legalize/Scalars.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/CommonLowering.h"
#include "dagsel/SelectionDAG/VectorQueries.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"

using namespace dagsel;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

namespace {

constexpr uint8_t ExtensionFlags = ArgInfo::ZExt | ArgInfo::SExt;
constexpr uint64_t ResultBufferAlign = 16;
/// Offsets on the stack are kept in 32 bits.
constexpr uint64_t MaxByValBytes = uint64_t{1} << 30;
/// What a return instruction has room for.
constexpr uint32_t MaxPoppedBytes = UINT16_MAX;

bool isByVal(const ArgInfo &Arg) { return (Arg.Flags & ArgInfo::ByVal) != 0; }

Extension getArgExtension(const ArgInfo &Arg) {
  if ((Arg.Flags & ExtensionFlags) == 0)
    return Extension::Any;
  return getExtension((Arg.Flags & ArgInfo::SExt) != 0);
}

MVT getIntegerOfSameSize(MVT VT) { return MVT::getInteger(VT.getSizeInBits()); }

/// Results that do not fit in registers lie in memory as a struct's members do.
/// Visits each with its offset, and returns the size of all.
uint64_t layOutResultBuffer(const SelectionDAG &DAG, ArrayRef<ArgInfo> Results,
                            auto Visit) {
  // Another compiler's buffer for a packed struct is aligned no further.
  MemOperand Mem = MemOperand::aligned(DAG.getPointerType().getStoreSize());
  uint64_t Offset = 0, End = 0;
  for (auto [I, Result] : llvm::enumerate(Results)) {
    uint64_t Size = std::bit_ceil(Result.VT.getStoreSize());
    uint64_t Align = std::min(Size, ResultBufferAlign);
    Offset = Result.Offset != 0 ? Result.Offset : llvm::alignTo(Offset, Align);
    Visit(I, Offset, Mem.atOffset(Offset));
    Offset += Size;
    End = std::max(End, Offset);
  }
  return End;
}

/// Whether the piece stands for a copy among the stack arguments.
bool isCopiedInPlace(const Signature &Sig, const ArgPart &Piece) {
  return Piece.Index < Sig.Params.size() && isByVal(Sig.Params[Piece.Index]) &&
         !Piece.IsReference;
}

/// The bytes of a byval argument that come in registers and must lie just below
/// the rest of it, less those for which the caller has left room.
uint32_t getHomeSize(const Signature &Sig, const ArgPart &Piece) {
  uint32_t InRegisters = Piece.NumByValRegs * Piece.VT.getStoreSize();
  return InRegisters != 0 && Sig.Params[Piece.Index].ByValSize > InRegisters
             ? InRegisters - std::min(InRegisters, Piece.StackOffset)
             : 0;
}

/// Appends the legal parts of a scalar in the order that they have in memory.
void appendInMemoryOrder(Legalizer &L, SDValue V, PartList &Parts) {
  size_t First = Parts.size();
  L.appendParts(V, Parts);
  if (L.getDAG().getDataLayout().IsBigEndian &&
      !L.getDAG().getType(V).isVector()) [[unlikely]]
    std::reverse(Parts.begin() + First, Parts.end());
}

SDValue joinInMemoryOrder(Legalizer &L, MVT VT, ArrayRef<SDValue> Parts) {
  if (!L.getDAG().getDataLayout().IsBigEndian || VT.isVector()) [[likely]]
    return L.joinParts(VT, Parts);
  PartList Ascending(Parts.begin(), Parts.end());
  std::reverse(Ascending.begin(), Ascending.end());
  return L.joinParts(VT, Ascending);
}

/// Between a part of a value and the type that the target gave its piece.
SDValue convertPiece(SelectionDAG &DAG, SDValue V, MVT VT) {
  MVT FromVT = DAG.getType(V);
  if (FromVT == VT)
    return V;
  V = DAG.getBitcast(getIntegerOfSameSize(FromVT), V);
  return DAG.getBitcast(VT, DAG.getSExtOrTrunc(V, getIntegerOfSameSize(VT)));
}

void copyByVal(SelectionDAG &DAG, SDValue To, SDValue From,
               const ArgInfo &Arg) {
  MemOperand Mem;
  Mem.Log2Align = Mem.Log2SourceAlign = Arg.Log2ByValAlign;
  SDValue Size = DAG.getConstant(Arg.ByValSize, DAG.getPointerType());
  DAG.getNode(ISD::MEMCPY, MVT::Other, {To, From, Size}, Mem.pack());
}

SDValue copyToTemporary(SelectionDAG &DAG, SDValue From, const ArgInfo &Arg) {
  SDValue Copy = DAG.createStackTemporary(Arg.ByValSize,
                                          uint64_t{1} << Arg.Log2ByValAlign);
  copyByVal(DAG, Copy, From, Arg);
  return Copy;
}

/// Loads the words of a byval argument that go in registers, and copies the
/// rest.
void sendByValWords(SelectionDAG &DAG, const ArgPart &Piece, ArgInfo Arg,
                    SDValue From, SDValue StackArea, PartList &Words) {
  uint32_t WordSize = Piece.VT.getStoreSize(), Offset = 0;
  MemOperand Mem = MemOperand::aligned(uint64_t{1} << Arg.Log2ByValAlign);
  if (Arg.ByValSize == 0)
    return Words.push_back(DAG.getUNDEF(Piece.VT));
  for (unsigned I = 0; I != Piece.NumByValRegs; ++I, Offset += WordSize) {
    uint32_t Size = std::min(WordSize, Arg.ByValSize - Offset);
    SDValue Word = DAG.getExtLoad(
        ISD::EXTLOAD, Piece.VT, DAG.getMemBasePlusOffset(From, Offset),
        MVT::getInteger(8 * Size), Mem.atOffset(Offset));
    if (DAG.getDataLayout().IsBigEndian && Size != WordSize)
      Word = DAG.getNodeWithImm(ISD::SHL, Word, 8 * (WordSize - Size));
    Words.push_back(Word);
  }
  if (Arg.ByValSize <= Offset)
    return;
  Arg.ByValSize -= Offset;
  Arg.Log2ByValAlign = Mem.atOffset(Offset).Log2Align;
  copyByVal(DAG, DAG.getMemBasePlusOffset(StackArea, Piece.StackOffset),
            DAG.getMemBasePlusOffset(From, Offset), Arg);
}

} // namespace

SDValue dagsel::makeLibCall(SelectionDAG &DAG, const llvm::Twine &Name,
                            MVT ResultVT, ArrayRef<SDValue> Args) {
  // Every narrow integer that these functions take or give is unsigned.
  auto Describe = [](MVT VT) {
    bool IsNarrow = VT.isScalarInteger() && VT.getSizeInBits() < 32;
    return ArgInfo{VT, IsNarrow ? uint8_t{ArgInfo::ZExt} : uint8_t{0}};
  };
  SmallList<ArgInfo, 6> Params;
  for (SDValue Arg : Args)
    Params.push_back(Describe(DAG.getType(Arg)));
  ArgInfo ResultInfo = Describe(ResultVT);
  size_t NumResults = ResultVT ? 1 : 0;
  SDValue Result;
  DAG.getCall(DAG.getLibraryFunction(Name.str()), Args,
              {Params, {&ResultInfo, NumResults}}, {&Result, NumResults});
  return Result;
}

const char *dagsel::getLibCallMode(MVT VT) {
  bool IsFloat = VT.isFloatingPoint();
  switch (VT.getSizeInBits()) {
  case 16:
    return IsFloat ? "hf" : "hi";
  case 32:
    return IsFloat ? "sf" : "si";
  case 64:
    return IsFloat ? "df" : "di";
  case 80:
    return "xf";
  default:
    return IsFloat ? "tf" : "ti";
  }
}

void CallLowering::beginFunction(const SelectionDAG &NewSource) {
  Source = &NewSource;
  IncomingArea = VariadicSaveArea = SRetPointer = {};
  OutgoingObject.reset();
  IncomingReferences.clear();
  CallAlignment = Reserve = 0;
  Rules = L.getTarget().getPassingRules();
}

bool CallLowering::sourceContains(ISD::NodeType Opc) const {
  for (uint32_t Id = 0; Id != Source->size(); ++Id)
    if (Source->getOpcode({Id}) == Opc)
      return true;
  return false;
}

bool CallLowering::sourceHasMustTailCall() const {
  for (SDValue V; V.Id != Source->size(); ++V.Id)
    if (Source->getOpcode(V) == ISD::CALL &&
        Source->getCallSignature(V).MustTailCall)
      return true;
  return false;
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

/// One object holds all the arguments on the stack, so that the stores of a
/// tail call alias the loads of any.
SDValue CallLowering::getIncomingArea() {
  if (IncomingArea)
    return IncomingArea;
  SelectionDAG &DAG = L.getDAG();
  Signature Sig = DAG.getSignature();
  uint32_t Home = 0;
  for (const ArgPart &Piece : Own.Args)
    Home += getHomeSize(Sig, Piece);
  MemOperand Mem = MemOperand::aligned(L.getTarget().getStackAlignment());
  SDValue Object = DAG.getFrameIndex(
      DAG.addFrameObject({.Size = Own.Used.StackSize + Home,
                          .Offset = -int64_t{Home},
                          .Log2Align = Mem.atOffset(Home).Log2Align,
                          .Role = FrameObject::IncomingArgument}));
  return IncomingArea = DAG.getMemBasePlusOffset(Object, Home);
}

/// Stores the registers of a byval argument, and returns the address of all of
/// it.
SDValue CallLowering::receiveByValWords(const ArgPart &Piece,
                                        const ArgInfo &Arg,
                                        unsigned &NextParam) {
  SelectionDAG &DAG = L.getDAG();
  uint32_t WordSize = Piece.VT.getStoreSize();
  uint32_t InRegisters = Piece.NumByValRegs * WordSize;
  SDValue Copy =
      Arg.ByValSize <= InRegisters
          ? DAG.createStackTemporary(
                InRegisters, std::max(WordSize, 1U << Arg.Log2ByValAlign))
          : DAG.getMemBasePlusOffset(getIncomingArea(),
                                     int64_t{Piece.StackOffset} - InRegisters);
  for (uint32_t Offset = 0; Offset != InRegisters; Offset += WordSize)
    DAG.getStore(DAG.getParam(BlockId::Entry, NextParam++),
                 DAG.getMemBasePlusOffset(Copy, Offset),
                 MemOperand::aligned(WordSize));
  return Copy;
}

/// In a copy that is passed by reference, each part has at least a word.
static int64_t getStrideInCopy(const SelectionDAG &DAG, MVT PartVT) {
  return std::max(PartVT.getStoreSize(), DAG.getPointerType().getStoreSize());
}

SDValue CallLowering::receiveByReference(ArrayRef<SDValue> Addresses,
                                         const ArgInfo &Arg,
                                         const Signature &Sig) {
  if (isByVal(Arg))
    return Addresses[0];
  SelectionDAG &DAG = L.getDAG();
  Passing How = getPassing(Arg, Sig, /*IsResult=*/false);
  auto [PartVT, NumParts] = L.getLayout(How.PassingVT);
  MemOperand Mem = MemOperand::aligned(DAG.getPointerType().getStoreSize());
  PartList Parts;
  for (SDValue Address : Addresses)
    for (unsigned I = 0; I != NumParts * How.Count / Addresses.size(); ++I)
      Parts.push_back(DAG.getLoad(
          PartVT,
          DAG.getMemBasePlusOffset(Address, I * getStrideInCopy(DAG, PartVT)),
          Mem));
  return join(Arg.VT, How, Parts);
}

/// The frame leaves a gap below the arguments, for a tail call that has more.
void CallLowering::reserveForTailCalls() {
  for (SDValue V; V.Id != Source->size(); ++V.Id) {
    if (Source->getOpcode(V) != ISD::CALL)
      continue;
    Signature Sig = Source->getCallSignature(V);
    Layout Where;
    if (Sig.MayTailCall || Sig.MustTailCall)
      computeLayout(Sig, Where);
    if (Where.Popped > Own.Popped)
      Reserve = std::max(Reserve, Where.Popped - Own.Popped);
  }
  // A prologue steps over the gap before it probes.
  if (L.getDAG().Info.ProbesStack && Reserve > ProbeInterval / 2)
    L.getDAG().fail("with stack probes, a tail call may have at most 1 KiB of "
                    "arguments more than its caller");
  int64_t Pushed =
      L.getTarget().getConvention(Own.Used.Convention).PushedByCall;
  if (Reserve != 0)
    L.getDAG().addFrameObject({.Size = Reserve,
                               .Offset = -Pushed - Reserve,
                               .Role = FrameObject::IncomingArgument});
}

void CallLowering::popArguments(int64_t Bytes) {
  SelectionDAG &DAG = L.getDAG();
  DAG.getNode(ISD::POP_ARGUMENTS, MVT::Other,
              DAG.getSignedConstant(Bytes, DAG.getPointerType()));
}

void CallLowering::lowerFormalArguments(MutableArrayRef<SDValue> Values) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  Signature Sig = DAG.getSignature();
  Own = {};
  computeLayout(Sig, Own);
  if (TLI.getConvention(Sig.Convention).PopsArguments) [[unlikely]]
    reserveForTailCalls();

  VariadicRegisters.clear();
  bool ReadsVarArgs = Sig.IsVarArg && sourceContains(ISD::VASTART);
  bool ForwardsVarArgs = Sig.IsVarArg && sourceHasMustTailCall();
  if (ReadsVarArgs || ForwardsVarArgs)
    TLI.getVariadicRegisters(Own.Used, VariadicRegisters);
  size_t NumToSave = VariadicRegisters.size();
  if (ForwardsVarArgs)
    if (ExtraRegister Extra = TLI.getVariadicCallRegister(DAG, Own.Used);
        Extra.Reg)
      VariadicRegisters.push_back(Extra);
  SmallList<MVT, 16> Types;
  RegisterList Registers;
  auto Receive = [&](MVT VT, PhysReg First, unsigned Count) {
    for (unsigned I = 0; First != 0 && I != Count; ++I) {
      Types.push_back(VT);
      Registers.push_back(First + I);
    }
  };
  for (const ArgPart &Piece : Own.Args) {
    if (!Piece.SecondReg) [[likely]]
      Receive(Piece.VT, Piece.Reg, std::max<unsigned>(Piece.NumByValRegs, 1));
    else
      for (PhysReg Reg : {Piece.Reg, Piece.SecondReg})
        Receive(DAG.getPointerType(), Reg, 1);
  }
  for (const ExtraRegister &Extra : VariadicRegisters)
    Receive(Extra.VT, Extra.Reg, 1);
  DAG.setBlockParams(BlockId::Entry, Types);
  DAG.setEntryRegisters(Registers);

  MemOperand Mem = MemOperand::aligned(TLI.getStackAlignment());
  auto GetAddress = [&](const ArgPart &Piece) {
    return DAG.getMemBasePlusOffset(getIncomingArea(), Piece.StackOffset);
  };
  unsigned NextParam = 0;
  auto ReceivePair = [&](MVT VT) {
    std::array Words{DAG.getParam(BlockId::Entry, NextParam++),
                     DAG.getParam(BlockId::Entry, NextParam++)};
    return DAG.getBitcast(
        VT, joinInMemoryOrder(L, getIntegerOfSameSize(VT), Words));
  };
  PartList Parts;
  for (const ArgPart &Piece : Own.Args) {
    if (Piece.NumByValRegs != 0)
      Parts.push_back(
          receiveByValWords(Piece, Sig.Params[Piece.Index], NextParam));
    else if (Piece.SecondReg)
      Parts.push_back(ReceivePair(Piece.VT));
    else if (Piece.Reg)
      Parts.push_back(DAG.getParam(BlockId::Entry, NextParam++));
    else if (isCopiedInPlace(Sig, Piece))
      Parts.push_back(GetAddress(Piece));
    else
      Parts.push_back(DAG.getLoad(Piece.VT, GetAddress(Piece),
                                  Mem.atOffset(Piece.StackOffset)));
    if (Parts.size() != Piece.NumParts)
      continue;
    bool IsHidden = Piece.Index >= Sig.Params.size();
    if (IsHidden || (Sig.Params[Piece.Index].Flags & ArgInfo::SRet))
      SRetPointer = Parts[0];
    if (Piece.IsReference) {
      IncomingReferences.resize(Piece.Index);
      IncomingReferences.push_back(Parts.size() == 1 ? Parts[0] : SDValue());
      Values[Piece.Index] =
          receiveByReference(Parts, Sig.Params[Piece.Index], Sig);
    } else if (!IsHidden && Piece.IsWhole) {
      Values[Piece.Index] =
          convertPiece(DAG, Parts[0], Sig.Params[Piece.Index].VT);
    } else if (!IsHidden) {
      const ArgInfo &Arg = Sig.Params[Piece.Index];
      Passing How = getPassing(Arg, Sig, /*IsResult=*/false);
      // A caller may write no more of a slot than the value's own bytes.
      if (!Piece.Reg)
        How.Extends = Extension::Any;
      Values[Piece.Index] = join(Arg.VT, How, Parts);
    }
    Parts.clear();
  }

  for (ExtraRegister &Extra : VariadicRegisters)
    Extra.Value = DAG.getParam(BlockId::Entry, NextParam++);
  if (ReadsVarArgs)
    VariadicSaveArea = TLI.saveVariadicRegisters(
        DAG, Own.Used, ArrayRef(VariadicRegisters).take_front(NumToSave));
}

void CallLowering::lowerVAStart(SDValue List) {
  SelectionDAG &DAG = L.getDAG();
  if (DAG.getSignature().IsVarArg)
    L.getTarget().lowerVAStart(DAG, List, Own.Used, VariadicSaveArea);
  else
    DAG.fail("va_start in a function that is not variadic");
}

/// Moves the stack in steps, and reads at the stack pointer after each. A goal
/// that has wrapped round is never met, and so ends at the guard page too.
static void probeDownTo(SelectionDAG &DAG, SDValue From, SDValue Goal) {
  MVT VT = DAG.getPointerType();
  BlockId Loop = DAG.createBlock(VT), Done = DAG.createBlock();
  DAG.createBr({Loop, From});
  DAG.setInsertBlock(Loop);
  Term Top(DAG, DAG.getParam(Loop, 0));
  Top = Top - (Top - Goal).apply(ISD::UMIN, ProbeInterval);
  DAG.getNode(ISD::STACKRESTORE, MVT::Other, Top);
  MemOperand Mem = MemOperand::aligned(VT.getStoreSize());
  Mem.IsVolatile = true;
  uint32_t Bottom =
      DAG.addFrameObject({.Role = FrameObject::OutgoingArguments});
  DAG.getLoad(VT, DAG.getFrameIndex(Bottom), Mem);
  DAG.createBrCond(Top.is(ISD::SETNE, Goal), {Loop, Top}, {Done});
  DAG.setInsertBlock(Done);
}

/// What is saved and restored is the top of the outgoing arguments. They lie at
/// the stack pointer, so that top keeps the alignment that any of them needs.
std::optional<ValuePair>
CallLowering::lowerDynamicAllocation(const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  if (CallAlignment == 0) {
    CallAlignment = L.getTarget().getStackAlignment();
    for (SDValue V; V.Id != Source->size(); ++V.Id)
      if (Source->getOpcode(V) == ISD::CALL &&
          (!Rules.PassesByValByReference ||
           Source->getCallSignature(V).Convention == CallConv::Tail))
        for (const ArgInfo &Param : Source->getCallSignature(V).Params)
          CallAlignment =
              std::max(CallAlignment, int64_t{1} << Param.Log2ByValAlign);
  }
  Term Old(DAG, DAG.getNode(ISD::STACKSAVE, Desc.VT));
  Term Top = (Old - Desc.Ops[0]) &
             -std::max(int64_t{1} << Desc.Payload, CallAlignment);
  if (DAG.Info.ProbesStack)
    probeDownTo(DAG, Old, Top);
  else
    DAG.getNode(ISD::STACKRESTORE, MVT::Other, Top);
  return {{Top}};
}

/// `Parts` has the hidden pointer already. The frame does not outlive a tail
/// call, so what that passes by reference goes where the caller's own came.
void CallLowering::splitArguments(ArrayRef<SDValue> Args, const Signature &Sig,
                                  const Layout &Where, bool IsTailCall,
                                  PartList &Parts) {
  SelectionDAG &DAG = L.getDAG();
  for (size_t I = 0; I != Args.size(); ++I) {
    if (Where.Args[Parts.size()].IsWhole) [[likely]] {
      Parts.push_back(Args[I]);
      continue;
    }
    const ArgInfo &Arg = Sig.Params[I];
    Passing How = getPassing(Arg, Sig, /*IsResult=*/false);
    if (!Where.Args[Parts.size()].IsReference) {
      split(Args[I], How, Parts);
    } else if (isByVal(Arg) && !IsTailCall) {
      Parts.push_back(copyToTemporary(DAG, Args[I], Arg));
    } else if (isByVal(Arg)) {
      Parts.push_back(IncomingReferences[I]);
      copyByVal(DAG, Parts.back(), Args[I], Arg);
    } else {
      PartList Words;
      split(Args[I], How, Words);
      size_t Each = Words.size() / Where.Args[Parts.size()].NumParts;
      int64_t Stride = getStrideInCopy(DAG, DAG.getType(Words[0]));
      MemOperand Mem = MemOperand::aligned(DAG.getPointerType().getStoreSize());
      for (auto [Number, Word] : llvm::enumerate(Words)) {
        if (Number % Each == 0)
          Parts.push_back(IsTailCall ? IncomingReferences[I]
                                     : DAG.createStackTemporary(
                                           Each * Stride,
                                           L.getTarget().getStackAlignment()));
        DAG.getStore(
            Word,
            DAG.getMemBasePlusOffset(Parts.back(), Number % Each * Stride),
            Mem);
      }
    }
  }
}

void CallLowering::passArguments(const Signature &Sig, const Layout &Where,
                                 ArrayRef<SDValue> Parts, SDValue StackArea,
                                 Outgoing &Call) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  for (size_t I = 0; I != Parts.size(); ++I) {
    const ArgPart &Piece = Where.Args[I];
    if (Piece.NumByValRegs != 0) {
      sendByValWords(DAG, Piece, Sig.Params[Piece.Index], Parts[I], StackArea,
                     Call.Ops);
      for (unsigned Word = 0; Word != Piece.NumByValRegs; ++Word)
        Call.Registers.push_back(Piece.Reg + Word);
      continue;
    }
    if (Piece.SecondReg) [[unlikely]] {
      appendInMemoryOrder(
          L, DAG.getBitcast(getIntegerOfSameSize(Piece.VT), Parts[I]),
          Call.Ops);
      Call.Registers.push_back(Piece.Reg);
      Call.Registers.push_back(Piece.SecondReg);
      continue;
    }
    if (Piece.Reg) {
      Call.Ops.push_back(convertPiece(DAG, Parts[I], Piece.VT));
      Call.Registers.push_back(Piece.Reg);
      continue;
    }
    // Only empty byval arguments leave a call without an area.
    if (!StackArea)
      continue;
    SDValue Address = DAG.getMemBasePlusOffset(StackArea, Piece.StackOffset);
    if (isCopiedInPlace(Sig, Piece))
      copyByVal(DAG, Address, Parts[I], Sig.Params[Piece.Index]);
    else
      DAG.getStore(convertPiece(DAG, Parts[I], Piece.VT), Address,
                   MemOperand::aligned(TLI.getStackAlignment())
                       .atOffset(Piece.StackOffset));
  }
  if (!Sig.IsVarArg)
    return;
  if (const CallingConvention &Convention = TLI.getConvention(Sig.Convention);
      Convention.SharesPositions)
    for (auto [Piece, Part] : llvm::zip(Where.Args, Parts))
      for (auto [Float, Twin] :
           llvm::zip(Convention.FloatArguments, Convention.IntegerArguments))
        if (Piece.Reg == Float) {
          Call.Ops.push_back(convertPiece(DAG, Part, DAG.getPointerType()));
          Call.Registers.push_back(Twin);
        }
  // The caller's own variadic arguments go on; those on the stack stay put.
  if (Sig.MustTailCall) {
    for (const ExtraRegister &Forwarded : VariadicRegisters) {
      Call.Ops.push_back(Forwarded.Value);
      Call.Registers.push_back(Forwarded.Reg);
    }
    return;
  }
  if (ExtraRegister Extra = TLI.getVariadicCallRegister(DAG, Where.Used);
      Extra.Reg) {
    Call.Ops.push_back(Extra.Value);
    Call.Registers.push_back(Extra.Reg);
  }
}

SDValue CallLowering::getOutgoingArea(ArgumentUsage Used) {
  SelectionDAG &DAG = L.getDAG();
  if (!OutgoingObject) {
    ArrayRef<FrameObject> Frame = DAG.frameObjects();
    const FrameObject *Found = std::ranges::find(
        Frame, FrameObject::OutgoingArguments, &FrameObject::Role);
    OutgoingObject =
        Found != Frame.end()
            ? Found - Frame.begin()
            : DAG.addFrameObject({.Role = FrameObject::OutgoingArguments});
    StackMoves = sourceContains(ISD::DYNAMIC_STACKALLOC);
  }
  FrameObject &Object = DAG.getFrameObject(*OutgoingObject);
  Object.Size = std::max<uint64_t>(Object.Size, Used.StackSize);
  Object.Log2Align =
      std::max<uint8_t>({Object.Log2Align, Used.Log2StackAlign,
                         static_cast<uint8_t>(std::countr_zero(
                             L.getTarget().getStackAlignment()))});
  // The area moves with the stack pointer, so two calls must not share an
  // address in it. Each then has its own name for it, which takes no room.
  return DAG.getFrameIndex(
      StackMoves ? DAG.addFrameObject({.Role = FrameObject::OutgoingArguments})
                 : *OutgoingObject);
}

void CallLowering::receiveResults(SDValue Call, const Signature &Sig,
                                  const Layout &Where,
                                  MutableArrayRef<SDValue> Results) {
  const TargetLowering &TLI = L.getTarget();
  PartList Parts;
  Parts.resize(Where.Results.size());
  // These come first, before anything can disturb the place where they are.
  for (size_t I = 0; I != Parts.size(); ++I) {
    const ArgPart &Piece = Where.Results[I];
    if (Piece.Reg || Parts[I])
      continue;
    MVT VT =
        getPassing(Sig.Results[Piece.Index], Sig, /*IsResult=*/true).PassingVT;
    PartList Special;
    appendInMemoryOrder(L, TLI.receiveSpecialResult(L.getDAG(), VT), Special);
    llvm::copy(Special, &Parts[I]);
  }
  unsigned NextResult = 0;
  for (size_t I = 0; I != Parts.size(); ++I)
    if (Where.Results[I].Reg)
      Parts[I] = Call.getValue(NextResult++);
  for (size_t I = 0; I != Parts.size(); I += Where.Results[I].NumParts) {
    const ArgPart &Piece = Where.Results[I];
    const ArgInfo &Info = Sig.Results[Piece.Index];
    Results[Piece.Index] =
        Piece.IsWhole ? convertPiece(L.getDAG(), Parts[I], Info.VT)
                      : join(Info.VT, getPassing(Info, Sig, /*IsResult=*/true),
                             ArrayRef(Parts).slice(I, Piece.NumParts));
  }
}

void CallLowering::lowerCall(SDValue Callee, ArrayRef<SDValue> Args,
                             const Signature &Sig,
                             MutableArrayRef<SDValue> Results) {
  SelectionDAG &DAG = L.getDAG();
  if (Sig.MustTailCall)
    DAG.fail("a musttail call is not followed by a return of its results");
  Layout Where;
  computeLayout(Sig, Where);
  PartList Parts;
  if (Where.HasHiddenPointer)
    Parts.push_back(DAG.createStackTemporary(
        layOutResultBuffer(DAG, Sig.Results, [](auto...) {}),
        ResultBufferAlign));
  if (!DAG.hasFailed())
    splitArguments(Args, Sig, Where, /*IsTailCall=*/false, Parts);
  if (DAG.hasFailed()) {
    for (size_t I = 0; I != Results.size(); ++I)
      Results[I] = DAG.getUNDEF(Sig.Results[I].VT);
    return;
  }

  SDValue StackArea;
  if (Where.Used.StackSize != 0)
    StackArea = getOutgoingArea(Where.Used);
  Outgoing Lowered;
  Lowered.Ops.push_back(Callee);
  passArguments(Sig, Where, Parts, StackArea, Lowered);

  SmallList<MVT, 4> Types;
  RegisterList Registers;
  for (const ArgPart &Piece : Where.Results)
    if (Piece.Reg) {
      Types.push_back(Piece.VT);
      Registers.push_back(Piece.Reg);
    }
  // This also gives the frame a pointer, by which spills and an unwinder find
  // their way wherever the callee, or one that it jumps to, leaves the stack.
  SDValue Stack;
  if (L.getTarget().getConvention(Sig.Convention).PopsArguments) [[unlikely]]
    Stack = DAG.getNode(ISD::STACKSAVE, DAG.getPointerType());
  SDValue Call =
      DAG.getLoweredNode(ISD::LOWERED_CALL, Lowered.Ops, Types,
                         {Lowered.Registers, Registers, Sig.Convention});
  if (Stack)
    DAG.getNode(ISD::STACKRESTORE, MVT::Other, Stack);
  receiveResults(Call, Sig, Where, Results);
  if (Where.HasHiddenPointer)
    layOutResultBuffer(
        DAG, Sig.Results, [&](size_t I, uint64_t At, MemOperand Mem) {
          Results[I] = DAG.getLoad(Sig.Results[I].VT,
                                   DAG.getMemBasePlusOffset(Parts[0], At), Mem);
        });
}

/// Why the call cannot become a jump, or null.
const char *CallLowering::findTailCallObstacle(SDValue Callee,
                                               ArrayRef<SDValue> Args,
                                               const Signature &Sig,
                                               const Layout &Where) const {
  const SelectionDAG &DAG = L.getDAG();
  Signature Caller = DAG.getSignature();
  if (DAG.Info.CallsReturnsTwice)
    return "the caller calls a function that returns twice";
  const CallingConvention &Promises =
      L.getTarget().getConvention(Caller.Convention);
  if (!Rules.HasTailCalls)
    return "the processor has no jump for it";
  if (Promises.BarredTailCalls >> index(Sig.Convention) & 1)
    return "the caller's convention saves registers that a jump may lose";
  if (Rules.SkipsAbsentCallees && DAG.getOpcode(Callee) == ISD::GlobalAddress)
    if (const Symbol &Name = DAG.getModule()[DAG[Callee].getSymbol()];
        Name.Link == Linkage::Weak && !Name.IsDefined)
      return "its callee is weak, and may be absent";
  if (Sig.MustTailCall && (Sig.IsVarArg || Caller.IsVarArg) &&
      (Sig.IsVarArg != Caller.IsVarArg ||
       !std::ranges::equal(Where.Args, Own.Args, {}, &ArgPart::Reg,
                           &ArgPart::Reg)))
    return "it forwards variadic arguments, but its own are not the caller's";
  const CallingConvention &Expects =
      L.getTarget().getConvention(Sig.Convention);
  if (Promises.PopsArguments != Expects.PopsArguments &&
      Own.Popped != Where.Popped)
    return "only one of the two takes its arguments off the stack";
  if (Where.Popped > Own.Popped && DAG.Info.SignsReturnAddress)
    return "its further arguments would move the stack pointer with which the "
           "return address is signed";
  if (Expects.JumpRegister &&
      (DAG.getOpcode(Callee) != ISD::GlobalAddress ||
       Rules.CallsThroughRegisters) &&
      std::ranges::find(Where.Args, Expects.JumpRegister, &ArgPart::Reg) !=
          Where.Args.end())
    return "its arguments leave no register for the address of its callee";
  bool Moves = Promises.PopsArguments && Expects.PopsArguments;
  if (Where.Used.StackSize > Own.Used.StackSize + (Moves ? Reserve : 0) ||
      ((Where.Used.Log2StackAlign > Own.Used.Log2StackAlign ||
        Own.Popped != Where.Popped) &&
       (uint64_t{1} << Where.Used.Log2StackAlign) >
           L.getTarget().getStackAlignment()))
    return "its arguments do not fit where the caller's are";
  if (!Sig.MustTailCall && std::ranges::any_of(Sig.Params, isByVal))
    return "its byval arguments would be copied twice";
  for (const ArgPart &Piece : Where.Args) {
    uint32_t I = Piece.Index;
    if (Piece.IsReference &&
        !(I < IncomingReferences.size() && IncomingReferences[I] &&
          Sig.Params[I] == Caller.Params[I]))
      return "an argument is passed by reference to the caller's frame";
  }
  if (Where.HasHiddenPointer != Own.HasHiddenPointer ||
      (SRetPointer && Promises.StructResult != Expects.StructResult))
    return "it returns its results elsewhere";

  if (SRetPointer && !Own.HasHiddenPointer && Promises.StructResult) {
    bool PassesItOn = false;
    for (size_t I = 0; I != Args.size(); ++I)
      PassesItOn |=
          Args[I] == SRetPointer && (Sig.Params[I].Flags & ArgInfo::SRet);
    if (!PassesItOn)
      return "the caller must return its own sret pointer";
  }
  if (Caller.Results.empty())
    return std::ranges::all_of(Where.Results, &ArgPart::Reg)
               ? nullptr
               : "the caller must discard its result";
  auto Serves = [](const ArgInfo &Given, const ArgInfo &Promised) {
    return Given.VT == Promised.VT &&
           (Promised.Flags & ExtensionFlags & ~Given.Flags) == 0;
  };
  if (!std::ranges::equal(Sig.Results, Caller.Results, Serves) ||
      !std::ranges::equal(Where.Results, Own.Results, {}, &ArgPart::Reg,
                          &ArgPart::Reg))
    return "its results are not passed as the caller's are";
  return nullptr;
}

/// The arguments end where the caller's own do, and a return address that is on
/// the stack moves to just below them.
void CallLowering::passShiftedArguments(const Signature &Sig,
                                        const Layout &Where,
                                        ArrayRef<SDValue> Parts, int64_t Shift,
                                        Outgoing &Call) {
  SelectionDAG &DAG = L.getDAG();
  int64_t Pushed = L.getTarget().getConvention(Sig.Convention).PushedByCall;
  SDValue ReturnAddress;
  if (Pushed != 0)
    ReturnAddress =
        loadField(DAG, getIncomingArea(), -Pushed, DAG.getPointerType());
  SDValue Area = DAG.getMemBasePlusOffset(getIncomingArea(), Shift);
  passArguments(Sig, Where, Parts, Area, Call);
  if (ReturnAddress)
    storeField(DAG, Area, -Pushed, ReturnAddress);
  popArguments(Shift);
}

bool CallLowering::lowerTailCall(SDValue Callee, ArrayRef<SDValue> Args,
                                 const Signature &Sig) {
  SelectionDAG &DAG = L.getDAG();
  Layout Where;
  computeLayout(Sig, Where);
  if (const char *Obstacle = findTailCallObstacle(Callee, Args, Sig, Where)) {
    if (Sig.MustTailCall)
      DAG.fail(llvm::Twine("a musttail call cannot become a jump: ") +
               Obstacle);
    return false;
  }

  // A byval argument may lie in the area that the others overwrite.
  PartList Values(Args.begin(), Args.end());
  for (size_t I = 0; I != Values.size(); ++I)
    if (isByVal(Sig.Params[I]))
      Values[I] = copyToTemporary(DAG, Args[I], Sig.Params[I]);
  PartList Parts;
  if (Where.HasHiddenPointer)
    Parts.push_back(SRetPointer);
  if (!DAG.hasFailed())
    splitArguments(Values, Sig, Where, /*IsTailCall=*/true, Parts);
  if (DAG.hasFailed())
    return false;
  Outgoing Lowered;
  Lowered.Ops.push_back(Callee);
  if (int64_t Shift = int64_t{Own.Popped} - Where.Popped)
    passShiftedArguments(Sig, Where, Parts, Shift, Lowered);
  else
    passArguments(Sig, Where, Parts,
                  Where.Used.StackSize != 0 ? getIncomingArea() : IncomingArea,
                  Lowered);
  DAG.getLoweredNode(ISD::TAIL_CALL, Lowered.Ops, {}, {Lowered.Registers, {}});
  return true;
}

void CallLowering::lowerReturn(ArrayRef<SDValue> Results) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  Signature Sig = DAG.getSignature();
  if (Own.HasHiddenPointer)
    layOutResultBuffer(
        DAG, Sig.Results, [&](size_t I, uint64_t At, MemOperand Mem) {
          DAG.getStore(Results[I], DAG.getMemBasePlusOffset(SRetPointer, At),
                       Mem);
        });

  Outgoing Return;
  PartList Parts, Special;
  for (size_t I = 0; I != Own.Results.size(); I += Own.Results[I].NumParts) {
    uint32_t Index = Own.Results[I].Index;
    Passing How = getPassing(Sig.Results[Index], Sig, /*IsResult=*/true);
    Parts.clear();
    split(Results[Index], How, Parts);
    size_t Each = Parts.size() / How.Count;
    for (size_t Part = 0; Part != Parts.size(); ++Part) {
      if (const ArgPart &Piece = Own.Results[I + Part]; Piece.Reg) {
        Return.Ops.push_back(convertPiece(DAG, Parts[Part], Piece.VT));
        Return.Registers.push_back(Piece.Reg);
      } else if (Part % Each == 0) {
        Special.push_back(joinInMemoryOrder(L, How.PassingVT,
                                            ArrayRef(Parts).slice(Part, Each)));
      }
    }
  }
  if (PhysReg Reg = TLI.getConvention(Sig.Convention).StructResult;
      Reg && SRetPointer && Own.Results.empty()) {
    Return.Ops.push_back(SRetPointer);
    Return.Registers.push_back(Reg);
  }
  for (SDValue V : llvm::reverse(Special))
    TLI.sendSpecialResult(DAG, V);
  if (Own.Popped != 0)
    popArguments(Own.Popped);
  DAG.getLoweredNode(ISD::LOWERED_RET, Return.Ops, {}, {Return.Registers, {}});
}
