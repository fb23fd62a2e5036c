// The callee's side of a call: its arguments, and its return.

#include "SelectionDAG/Legalize/CallPieces.h"
#include "SelectionDAG/Legalize/Scalars.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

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

/// The bytes of a byval argument that come in registers and must lie just below
/// the rest of it, less those for which the caller has left room.
static uint32_t getHomeSize(const Signature &Sig, const ArgPart &Piece) {
  uint32_t InRegisters = Piece.NumByValRegs * Piece.VT.getStoreSize();
  return InRegisters != 0 && Sig.Params[Piece.Index].ByValSize > InRegisters
             ? InRegisters - std::min(InRegisters, Piece.StackOffset)
             : 0;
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
  ReadsVarArgs = Sig.IsVarArg && sourceContains(ISD::VASTART);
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
