// Calls that become jumps.

#include "SelectionDAG/Legalize/CallPieces.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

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

/// Why the call cannot become a jump, or null.
const char *CallLowering::findTailCallObstacle(SDValue Callee,
                                               ArrayRef<SDValue> Args,
                                               const Signature &Sig,
                                               const Layout &Where) const {
  const SelectionDAG &DAG = L.getDAG();
  Signature Caller = DAG.getSignature();
  if (DAG.Info.CallsReturnsTwice)
    return "the caller calls a function that returns twice";
  // LLVM marks a call as a tail call even if a global va_list is still open.
  if (Caller.IsVarArg && ReadsVarArgs && !Sig.MustTailCall)
    return "a va_list may point into the caller's frame";
  const CallingConvention &Promises =
      L.getTarget().getConvention(Caller.Convention);
  if (Rules.AvoidsTailCalls && !Sig.MustTailCall)
    return "a plain call is shorter";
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
       Rules.JumpsThroughRegisters) &&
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
      Values[I] = copyByValToFrame(DAG, Args[I], Sig.Params[I]);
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
