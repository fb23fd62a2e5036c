// A long double lives in two integer registers. Each operation passes its
// operands to the x87 unit through memory and fetches the result the same way,
// so that the allocator never has to model a register stack.

#include "X86.h"
#include "X86Lowering.h"

using namespace dagsel;

namespace {

class X87Stack {
public:
  explicit X87Stack(SelectionDAG &DAG)
      : DAG(DAG), Slot(DAG.getFrameIndex(DAG.addFrameObject(
                      {.Size = 16, .SharedSlot = ~0U, .Log2Align = 4}))) {
    if (!DAG.getTarget()->hasFeatures(X86::FeatureX87 | X86::FeatureSSE2))
      DAG.fail("x86_fp80 needs the features 'x87' and 'sse2'");
  }

  void push(SDValue V) {
    DAG.getStore(V, Slot, Aligned);
    run(pick(DAG.getType(V), X86ISD::FLD32, X86ISD::FLD64, X86ISD::FLD80,
             X86ISD::FILD64),
        Slot);
  }
  SDValue pop(MVT VT) {
    run(pick(VT, X86ISD::FSTP32, X86ISD::FSTP64, X86ISD::FSTP80,
             X86ISD::FISTP64),
        Slot);
    return DAG.getLoad(VT, Slot, Aligned);
  }
  void run(ISD::NodeType Opc, llvm::ArrayRef<SDValue> Ops = {}) {
    DAG.getNode(Opc, MVT::Other, Ops);
  }
  SDValue popTruncated();
  SDValue compare(SDValue A, SDValue B, ISD::CondCode CC);

private:
  static ISD::NodeType pick(MVT VT, ISD::NodeType Single, ISD::NodeType Double,
                            ISD::NodeType Extended, ISD::NodeType Integer) {
    if (VT == MVT::f32)
      return Single;
    if (VT == MVT::f64)
      return Double;
    return VT == MVT::f80 ? Extended : Integer;
  }

  SelectionDAG &DAG;
  /// No operation leaves anything in it, so all share their storage.
  SDValue Slot;
  MemOperand Aligned = MemOperand::aligned(16);
};

/// FISTP rounds as the control word says, which is changed for its sake.
SDValue X87Stack::popTruncated() {
  constexpr int64_t TowardZero = 0xC00;
  MemOperand Word = MemOperand::aligned(2);
  SDValue Saved = DAG.getMemBasePlusOffset(Slot, 12);
  SDValue Changed = DAG.getMemBasePlusOffset(Slot, 14);
  run(X86ISD::FNSTCW, Saved);
  DAG.getStore(DAG.getNodeWithImm(ISD::OR, DAG.getLoad(MVT::i16, Saved, Word),
                                  TowardZero),
               Changed, Word);
  run(X86ISD::FLDCW, Changed);
  SDValue Result = pop(MVT::i64);
  run(X86ISD::FLDCW, Saved);
  return Result;
}

SDValue X87Stack::compare(SDValue A, SDValue B, ISD::CondCode CC) {
  if (CC >= ISD::SETUO)
    return DAG.getNOT(compare(A, B, ISD::getSetCCInverse(CC, false)));
  if (CC == ISD::SETOLT || CC == ISD::SETOLE)
    return compare(B, A, ISD::getSetCCSwappedOperands(CC));
  if (CC == ISD::SETFALSE)
    return DAG.getConstant(0, MVT::i1);
  push(B);
  push(A);
  if (CC == ISD::SETOEQ)
    return DAG.getNode(X86ISD::X87_EQUAL, MVT::i1);
  X86::CondCode Flags = X86::COND_NP;
  if (CC == ISD::SETOGT || CC == ISD::SETOGE)
    Flags = CC == ISD::SETOGT ? X86::COND_A : X86::COND_AE;
  else if (CC == ISD::SETONE)
    Flags = X86::COND_NE;
  return DAG.getNode(X86ISD::X87_TEST, MVT::i1, llvm::ArrayRef<SDValue>(),
                     Flags);
}

} // namespace

SDValue X86Lowering::lowerLongDouble(SelectionDAG &DAG, const NodeDesc &Desc) {
  X87Stack Stack(DAG);
  if (Desc.Opc == ISD::SETCC)
    return Stack.compare(Desc.Ops[0], Desc.Ops[1],
                         static_cast<ISD::CondCode>(Desc.Payload));
  for (SDValue Op : Desc.Ops)
    Stack.push(Op);
  constexpr std::array Arithmetic{X86ISD::FADDP, X86ISD::FSUBP, X86ISD::FMULP,
                                  X86ISD::FDIVP};
  if (Desc.Opc >= ISD::FADD && Desc.Opc <= ISD::FDIV)
    Stack.run(Arithmetic[Desc.Opc - ISD::FADD]);
  else if (Desc.Opc == ISD::FSQRT)
    Stack.run(X86ISD::FSQRT);
  return Desc.Opc == ISD::FP_TO_SINT ? Stack.popTruncated()
                                     : Stack.pop(Desc.VT);
}

void X86Lowering::sendSpecialResult(SelectionDAG &DAG, SDValue Value) const {
  X87Stack(DAG).push(Value);
}

SDValue X86Lowering::receiveSpecialResult(SelectionDAG &DAG, MVT VT) const {
  return X87Stack(DAG).pop(VT);
}
