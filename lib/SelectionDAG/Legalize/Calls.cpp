// A value is converted to its passing type and cut into legal pieces, and the
// target gives each piece a register or a place on the stack. All pieces of a
// call are computed before the first is stored, since computing one may take a
// library call with stack arguments of its own.

#include "SelectionDAG/Legalize/Calls.h"
#include "SelectionDAG/Legalize/Scalars.h"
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

bool isByVal(const ArgInfo &Arg) { return (Arg.Flags & ArgInfo::ByVal) != 0; }

Extension getArgExtension(const ArgInfo &Arg) {
  if ((Arg.Flags & ExtensionFlags) == 0)
    return Extension::Any;
  return getExtension((Arg.Flags & ArgInfo::SExt) != 0);
}

MVT getIntegerOfSameSize(MVT VT) { return MVT::getInteger(VT.getSizeInBits()); }

/// Results that do not fit in registers lie in memory as a struct's members do.
/// Visits each with its offset, and returns the size of all.
uint64_t layOutResultBuffer(ArrayRef<ArgInfo> Results, auto Visit) {
  uint64_t Offset = 0;
  for (size_t I = 0; I != Results.size(); ++I) {
    uint64_t Size = Results[I].VT.getStoreSize();
    uint64_t Align = std::min(std::bit_ceil(Size), ResultBufferAlign);
    Offset = llvm::alignTo(Offset, Align);
    Visit(I, Offset, MemOperand::aligned(Align));
    Offset += llvm::alignTo(Size, Align);
  }
  return Offset;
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

/// Stores the registers of a byval argument, and returns the address of all of
/// it.
SDValue receiveByValWords(SelectionDAG &DAG, const ArgPart &Piece,
                          const ArgInfo &Arg, unsigned &NextParam) {
  uint32_t WordSize = Piece.VT.getStoreSize();
  uint32_t InRegisters = Piece.NumByValRegs * WordSize;
  SDValue Copy =
      Arg.ByValSize <= InRegisters
          ? DAG.createStackTemporary(
                InRegisters, std::max(WordSize, 1U << Arg.Log2ByValAlign))
          : DAG.getFrameIndex(
                DAG.addFrameObject({.Size = Arg.ByValSize,
                                    .Offset = -int64_t{InRegisters},
                                    .Role = FrameObject::IncomingArgument}));
  for (uint32_t Offset = 0; Offset != InRegisters; Offset += WordSize)
    DAG.getStore(DAG.getParam(BlockId::Entry, NextParam++),
                 DAG.getMemBasePlusOffset(Copy, Offset),
                 MemOperand::aligned(WordSize));
  return Copy;
}

/// Loads the words of a byval argument that go in registers, and copies the
/// rest.
void sendByValWords(SelectionDAG &DAG, const ArgPart &Piece, ArgInfo Arg,
                    SDValue From, SDValue StackArea, PartList &Words) {
  uint32_t WordSize = Piece.VT.getStoreSize(), Offset = 0;
  MemOperand Mem = MemOperand::aligned(uint64_t{1} << Arg.Log2ByValAlign);
  for (unsigned I = 0; I != Piece.NumByValRegs; ++I, Offset += WordSize)
    Words.push_back(DAG.getExtLoad(
        ISD::EXTLOAD, Piece.VT, DAG.getMemBasePlusOffset(From, Offset),
        MVT::getInteger(8 * std::min(WordSize, Arg.ByValSize - Offset)),
        Mem.atOffset(Offset)));
  if (Arg.ByValSize <= Offset)
    return;
  Arg.ByValSize -= Offset;
  Arg.Log2ByValAlign = Mem.atOffset(Offset).Log2Align;
  copyByVal(DAG, StackArea, DAG.getMemBasePlusOffset(From, Offset), Arg);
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
  DAG.getCall(DAG.getExternalSymbol(Name.str()), Args,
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

void CallLowering::appendPieces(const Signature &Sig, bool IsResult,
                                PieceList &Pieces) const {
  ArrayRef<ArgInfo> Values = IsResult ? Sig.Results : Sig.Params;
  for (uint32_t I = 0; I != Values.size(); ++I) {
    if (Values[I].VT.isVector())
      if (const char *Reason = L.getTarget().whyNotPassable(Values[I].VT))
        L.getDAG().fail("cannot pass or return " + Values[I].VT.getName() +
                        ": " + Reason);
    auto [PartVT, NumParts] =
        L.getLayout(L.getTarget().getPassingType(Values[I], Sig, IsResult));
    for (unsigned Part = 0; Part != NumParts; ++Part)
      Pieces.push_back({PartVT, I, NumParts});
  }
}

void CallLowering::computeLayout(const Signature &Sig, Layout &Where) const {
  const TargetLowering &TLI = L.getTarget();
  uint64_t ByValBytes = 0;
  for (const ArgInfo &Param : Sig.Params)
    if (isByVal(Param))
      ByValBytes += Param.ByValSize + (uint64_t{1} << Param.Log2ByValAlign);
  if (ByValBytes > MaxByValBytes)
    L.getDAG().fail("the byval arguments of a call take more than 1 GiB");

  appendPieces(Sig, /*IsResult=*/true, Where.Results);
  Where.HasHiddenPointer = !TLI.layOutResults(Sig, Where.Results);
  if (!Where.HasHiddenPointer) {
    appendPieces(Sig, /*IsResult=*/false, Where.Args);
    Where.Used = TLI.layOutArguments(Sig, Where.Args);
    return;
  }
  SmallList<ArgInfo, 8> Params{{TLI.getDataLayout().PointerVT, ArgInfo::SRet}};
  Params.insert(Params.end(), Sig.Params.begin(), Sig.Params.end());
  Signature Demoted{Params, {}, Sig.IsVarArg, Sig.NumFixedParams + 1};
  Where.Results.clear();
  appendPieces(Demoted, /*IsResult=*/false, Where.Args);
  Where.Used = TLI.layOutArguments(Demoted, Where.Args);
  // From here on, an index is a position in `Sig`. The pointer's wraps round.
  for (ArgPart &Piece : Where.Args)
    --Piece.Index;
}

void CallLowering::split(SDValue V, const ArgInfo &Arg, MVT PassingVT,
                         PartList &Parts) {
  if (PassingVT != Arg.VT)
    V = Term(L.getDAG(), V)
            .bitcast(getIntegerOfSameSize(Arg.VT))
            .extend(getArgExtension(Arg), getIntegerOfSameSize(PassingVT))
            .bitcast(PassingVT);
  L.appendParts(V, Parts);
}

SDValue CallLowering::join(const ArgInfo &Arg, MVT PassingVT,
                           ArrayRef<SDValue> Parts) {
  SelectionDAG &DAG = L.getDAG();
  PartList Converted;
  MVT PartVT = L.getLayout(PassingVT).PartVT;
  for (SDValue Part : Parts)
    Converted.push_back(convertPiece(DAG, Part, PartVT));
  Term V(DAG, L.joinParts(PassingVT, Converted));
  if (PassingVT == Arg.VT)
    return V;
  V = V.bitcast(getIntegerOfSameSize(PassingVT));
  if (Extension Kind = getArgExtension(Arg); Kind != Extension::Any)
    V = V.with(
        DAG.getNode(Kind == Extension::Sign ? ISD::AssertSext : ISD::AssertZext,
                    V.type(), ArrayRef<SDValue>(V), Arg.VT.raw()));
  return V.resize(getIntegerOfSameSize(Arg.VT)).bitcast(Arg.VT);
}

void CallLowering::lowerFormalArguments(MutableArrayRef<SDValue> Values) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  Signature Sig = DAG.getSignature();
  Own = {};
  computeLayout(Sig, Own);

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
  for (const ArgPart &Piece : Own.Args)
    Receive(Piece.VT, Piece.Reg, std::max<unsigned>(Piece.NumByValRegs, 1));
  for (const ExtraRegister &Extra : VariadicRegisters)
    Receive(Extra.VT, Extra.Reg, 1);
  DAG.setBlockParams(BlockId::Entry, Types);
  DAG.setEntryRegisters(Registers);

  // One object holds them all, so that a tail call's stores alias these loads.
  MemOperand Mem = MemOperand::aligned(TLI.getStackAlignment());
  auto GetAddress = [&](const ArgPart &Piece) {
    if (!IncomingArea)
      IncomingArea = DAG.getFrameIndex(
          DAG.addFrameObject({.Size = Own.Used.StackSize,
                              .Log2Align = Mem.Log2Align,
                              .Role = FrameObject::IncomingArgument}));
    return DAG.getMemBasePlusOffset(IncomingArea, Piece.StackOffset);
  };
  unsigned NextParam = 0;
  PartList Parts;
  for (const ArgPart &Piece : Own.Args) {
    bool IsHidden = Piece.Index >= Sig.Params.size();
    if (Piece.NumByValRegs != 0)
      Parts.push_back(
          receiveByValWords(DAG, Piece, Sig.Params[Piece.Index], NextParam));
    else if (Piece.Reg)
      Parts.push_back(DAG.getParam(BlockId::Entry, NextParam++));
    else if (!IsHidden && isByVal(Sig.Params[Piece.Index]))
      Parts.push_back(GetAddress(Piece));
    else
      Parts.push_back(DAG.getLoad(Piece.VT, GetAddress(Piece),
                                  Mem.atOffset(Piece.StackOffset)));
    if (Parts.size() != Piece.NumParts)
      continue;
    if (IsHidden || (Sig.Params[Piece.Index].Flags & ArgInfo::SRet))
      SRetPointer = Parts[0];
    if (!IsHidden) {
      const ArgInfo &Arg = Sig.Params[Piece.Index];
      Values[Piece.Index] =
          join(Arg, TLI.getPassingType(Arg, Sig, /*IsResult=*/false), Parts);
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

void CallLowering::splitArguments(ArrayRef<SDValue> Args, const Signature &Sig,
                                  PartList &Parts) {
  for (size_t I = 0; I != Args.size(); ++I)
    split(Args[I], Sig.Params[I],
          L.getTarget().getPassingType(Sig.Params[I], Sig, /*IsResult=*/false),
          Parts);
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
    if (Piece.Reg) {
      Call.Ops.push_back(convertPiece(DAG, Parts[I], Piece.VT));
      Call.Registers.push_back(Piece.Reg);
      continue;
    }
    // Only empty byval arguments leave a call without an area.
    if (!StackArea)
      continue;
    SDValue Address = DAG.getMemBasePlusOffset(StackArea, Piece.StackOffset);
    if (Piece.Index < Sig.Params.size() && isByVal(Sig.Params[Piece.Index]))
      copyByVal(DAG, Address, Parts[I], Sig.Params[Piece.Index]);
    else
      DAG.getStore(convertPiece(DAG, Parts[I], Piece.VT), Address,
                   MemOperand::aligned(TLI.getStackAlignment())
                       .atOffset(Piece.StackOffset));
  }
  if (!Sig.IsVarArg)
    return;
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
  // These come first, before anything can disturb the place where they are.
  for (size_t I = 0; I != Where.Results.size(); I += Where.Results[I].NumParts)
    if (const ArgPart &Piece = Where.Results[I]; !Piece.Reg)
      Results[Piece.Index] =
          TLI.receiveSpecialResult(L.getDAG(), Sig.Results[Piece.Index].VT);
  unsigned NextResult = 0;
  PartList Parts;
  for (const ArgPart &Piece : Where.Results) {
    if (!Piece.Reg)
      continue;
    Parts.push_back(Call.getValue(NextResult++));
    if (Parts.size() != Piece.NumParts)
      continue;
    const ArgInfo &Info = Sig.Results[Piece.Index];
    Results[Piece.Index] =
        join(Info, TLI.getPassingType(Info, Sig, /*IsResult=*/true), Parts);
    Parts.clear();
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
        layOutResultBuffer(Sig.Results, [](auto...) {}), ResultBufferAlign));
  splitArguments(Args, Sig, Parts);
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
  SDValue Call = DAG.getLoweredNode(ISD::LOWERED_CALL, Lowered.Ops, Types,
                                    {Lowered.Registers, Registers});
  receiveResults(Call, Sig, Where, Results);
  if (Where.HasHiddenPointer)
    layOutResultBuffer(Sig.Results, [&](size_t I, uint64_t At, MemOperand Mem) {
      Results[I] = DAG.getLoad(Sig.Results[I].VT,
                               DAG.getMemBasePlusOffset(Parts[0], At), Mem);
    });
}

/// Why the call cannot become a jump, or null.
const char *CallLowering::findTailCallObstacle(ArrayRef<SDValue> Args,
                                               const Signature &Sig,
                                               const Layout &Where) const {
  const SelectionDAG &DAG = L.getDAG();
  Signature Caller = DAG.getSignature();
  if (DAG.Info.CallsReturnsTwice)
    return "the caller calls a function that returns twice";
  if (Sig.MustTailCall && (Sig.IsVarArg || Caller.IsVarArg) &&
      (Sig.IsVarArg != Caller.IsVarArg ||
       !std::ranges::equal(Where.Args, Own.Args, {}, &ArgPart::Reg,
                           &ArgPart::Reg)))
    return "it forwards variadic arguments, but its own are not the caller's";
  if (Where.Used.StackSize > Own.Used.StackSize ||
      (uint64_t{1} << Where.Used.Log2StackAlign) >
          L.getTarget().getStackAlignment())
    return "its arguments do not fit where the caller's are";
  if (!Sig.MustTailCall && std::ranges::any_of(Sig.Params, isByVal))
    return "its byval arguments would be copied twice";
  if (Where.Used.StackSize != 0 &&
      std::ranges::any_of(Own.Args, &ArgPart::NumByValRegs))
    return "its arguments would overwrite part of a byval argument";
  if (Where.HasHiddenPointer != Own.HasHiddenPointer)
    return "it returns its results elsewhere";

  if (SRetPointer && !Own.HasHiddenPointer &&
      L.getTarget().getSRetResultRegister()) {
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

bool CallLowering::lowerTailCall(SDValue Callee, ArrayRef<SDValue> Args,
                                 const Signature &Sig) {
  SelectionDAG &DAG = L.getDAG();
  Layout Where;
  computeLayout(Sig, Where);
  if (const char *Obstacle = findTailCallObstacle(Args, Sig, Where)) {
    if (Sig.MustTailCall)
      DAG.fail(llvm::Twine("a musttail call cannot become a jump: ") +
               Obstacle);
    return false;
  }

  // A byval argument may lie in the area that the others overwrite.
  PartList Values(Args.begin(), Args.end());
  for (size_t I = 0; I != Values.size(); ++I)
    if (const ArgInfo &Arg = Sig.Params[I]; isByVal(Arg)) {
      Values[I] = DAG.createStackTemporary(Arg.ByValSize,
                                           uint64_t{1} << Arg.Log2ByValAlign);
      copyByVal(DAG, Values[I], Args[I], Arg);
    }
  PartList Parts;
  if (Where.HasHiddenPointer)
    Parts.push_back(SRetPointer);
  splitArguments(Values, Sig, Parts);
  if (DAG.hasFailed())
    return false;
  Outgoing Lowered;
  Lowered.Ops.push_back(Callee);
  passArguments(Sig, Where, Parts, IncomingArea, Lowered);
  DAG.getLoweredNode(ISD::TAIL_CALL, Lowered.Ops, {}, {Lowered.Registers, {}});
  return true;
}

void CallLowering::lowerReturn(ArrayRef<SDValue> Results) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  Signature Sig = DAG.getSignature();
  if (Own.HasHiddenPointer)
    layOutResultBuffer(Sig.Results, [&](size_t I, uint64_t At, MemOperand Mem) {
      DAG.getStore(Results[I], DAG.getMemBasePlusOffset(SRetPointer, At), Mem);
    });

  Outgoing Return;
  PartList Special;
  for (size_t I = 0; I != Own.Results.size(); I += Own.Results[I].NumParts) {
    const ArgPart &Piece = Own.Results[I];
    const ArgInfo &Info = Sig.Results[Piece.Index];
    if (!Piece.Reg) {
      Special.insert(Special.begin(), Results[Piece.Index]);
      continue;
    }
    split(Results[Piece.Index], Info,
          TLI.getPassingType(Info, Sig, /*IsResult=*/true), Return.Ops);
    for (const ArgPart &Each : ArrayRef(&Piece, Piece.NumParts)) {
      SDValue &Op = Return.Ops[Return.Registers.size()];
      Op = convertPiece(DAG, Op, Each.VT);
      Return.Registers.push_back(Each.Reg);
    }
  }
  if (PhysReg Reg = TLI.getSRetResultRegister();
      Reg && SRetPointer && Own.Results.empty()) {
    Return.Ops.push_back(SRetPointer);
    Return.Registers.push_back(Reg);
  }
  for (SDValue V : Special)
    TLI.sendSpecialResult(DAG, V);
  DAG.getLoweredNode(ISD::LOWERED_RET, Return.Ops, {}, {Return.Registers, {}});
}
