// The caller's side of a call, and the stack that holds its arguments. All
// pieces of a call are computed before the first is stored, since computing one
// may take a library call with stack arguments of its own.

#include "SelectionDAG/Legalize/CallPieces.h"
#include "SelectionDAG/Legalize/Scalars.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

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

static void copyByVal(SelectionDAG &DAG, SDValue To, SDValue From,
                      const ArgInfo &Arg) {
  MemOperand Mem;
  Mem.Log2Align = Mem.Log2SourceAlign = Arg.Log2ByValAlign;
  SDValue Size = DAG.getConstant(Arg.ByValSize, DAG.getPointerType());
  DAG.getNode(ISD::MEMCPY, MVT::Other, {To, From, Size}, Mem.pack());
}

SDValue dagsel::copyByValToFrame(SelectionDAG &DAG, SDValue From,
                                 const ArgInfo &Arg) {
  SDValue Copy = DAG.createStackTemporary(Arg.ByValSize,
                                          uint64_t{1} << Arg.Log2ByValAlign);
  copyByVal(DAG, Copy, From, Arg);
  return Copy;
}

/// Loads the words of a byval argument that go in registers, and copies the
/// rest.
static void sendByValWords(SelectionDAG &DAG, const ArgPart &Piece, ArgInfo Arg,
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
      Parts.push_back(copyByValToFrame(DAG, Args[I], Arg));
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
