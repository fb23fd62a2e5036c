#include "dagsel/LoadStore/Selection.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel {

/// Such an offset is added to a distance that is not known yet.
static bool isNearOffset(int64_t Offset) { return llvm::isInt<21>(Offset); }

static bool writePair(MachineOperand Base, int64_t Offset,
                      MachineOperand *Out) {
  Out[0] = Base;
  Out[1] = MachineOperand::imm(static_cast<int32_t>(Offset));
  return true;
}

static std::pair<SDValue, int64_t> peelOffset(const SelectionDAG &DAG,
                                              SDValue V) {
  if (!isBaseWithConstantOffset(DAG, V))
    return {V, 0};
  return {DAG[V].Ops[0], DAG[DAG[V].Ops[1]].getSExtValue()};
}

static bool writeIfInFrame(const Node &Base, int64_t Offset,
                           MachineOperand *Out) {
  return Base.Opc == ISD::FrameIndex && isNearOffset(Offset) &&
         writePair(
             MachineOperand::indexed(MachineOperand::FrameIndex, Base.Payload),
             Offset, Out);
}

bool selectFrameAddress(const MatchContext &Context, SDValue V,
                        MachineOperand *Out) {
  auto [Base, Offset] = peelOffset(Context.DAG, V);
  return writeIfInFrame(Context.DAG[Base], Offset, Out);
}

void splitAddress(const MatchContext &Context, SDValue V,
                  ImmediateRange Offsets, MachineOperand *Out) {
  auto [Base, Offset] = peelOffset(Context.DAG, V);
  if (writeIfInFrame(Context.DAG[Base], Offset, Out))
    return;
  // If only the sum is live here, folding would keep the base alive beside it.
  if (Offsets.contains(Offset) &&
      (!Context.isInRegister(V) || Context.isInRegister(Base)))
    writePair(MatchContext::inRegister(Base), Offset, Out);
  else
    writePair(MatchContext::inRegister(V), 0, Out);
}

bool selectNearSymbol(const MatchContext &Context, SDValue V,
                      MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  return N.Opc == ISD::GlobalAddress && isNearOffset(N.getSymbolOffset()) &&
         Context.DAG.getModule()[N.getSymbol()].isNearCode() &&
         writePair(MachineOperand::symbol(N.getSymbol()), N.getSymbolOffset(),
                   Out);
}

bool selectWholeSymbol(const MatchContext &Context, SDValue V,
                       MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  return N.Opc == ISD::GlobalAddress && N.getSymbolOffset() == 0 &&
         writePair(MachineOperand::symbol(N.getSymbol()), 0, Out);
}

bool selectPooled(const MatchContext &Context, SDValue V, MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  return N.isLiteralOrVector() && N.Opc != ISD::UNDEF &&
         writePair(MatchContext::inConstantPool(V), 0, Out);
}

} // namespace dagsel
