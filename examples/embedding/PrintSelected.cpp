// Stops after instruction selection and prints the MachineInstrs, as a client
// with an allocator of its own would take them. It adds a combine on the way.

#include "dagsel/Embed/Builder.h"
#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <iostream>

using namespace dagsel;

/// This language takes x / 3.0 to be x * (1 / 3.0), though IEEE 754 does not.
static SDValue multiplyByReciprocal(SelectionDAG &DAG, const NodeDesc &Node) {
  if (Node.Opc != ISD::FDIV || DAG.getOpcode(Node.Ops[1]) != ISD::ConstantFP)
    return {};
  SDValue One = DAG.getConstantFP(1.0, Node.VT);
  // It stays a division only until getNode has folded it.
  SDValue Reciprocal = DAG.getNode(ISD::FDIV, Node.VT, One, Node.Ops[1]);
  return DAG.getNode(ISD::FMUL, Node.VT, Node.Ops[0], Reciprocal);
}

static void print(const MachineFunction &Code, MachineOperand Operand) {
  if (Operand.isVirtual())
    std::cout << " %" << Operand.Value;
  else if (Operand.Role == MachineOperand::Immediate)
    std::cout << ' ' << Operand.getImm();
  else if (Operand.Role == MachineOperand::ConstantPool)
    std::cout << " constant" << Operand.Value;
  else
    std::cout << " _";
  if (Operand.FixedReg != 0)
    std::cout << ':' << Code.Tables->Registers[Operand.FixedReg].Name;
}

int main() {
  embed::Builder B({.Triple = "x86_64-linux", .Combine = multiplyByReciprocal});
  // double third(const double *Numbers, long I) { return Numbers[I] / 3; }
  B.beginFunction(
      B.declareFunction("third", {{MVT::f64}, {MVT::i64, MVT::i64}}));
  embed::Value Offset =
      B.binary(ISD::MUL, B.getParam(1), B.getInteger(MVT::i64, 8));
  embed::Value Number =
      B.load(MVT::f64, B.binary(ISD::ADD, B.getParam(0), Offset));
  B.ret({B.binary(ISD::FDIV, Number, B.getFloat(MVT::f64, 3))});

  embed::Result<const MachineFunction *> Selected = B.selectFunction();
  if (!Selected) {
    std::cerr << Selected.error() << '\n';
    return 1;
  }
  const MachineFunction &Code = **Selected;
  for (const MachineBlock &Block : Code.Blocks)
    for (const MachineInstr &Instr : Code.instrs(Block)) {
      std::cout << Code.getDesc(Instr).Name;
      for (MachineOperand Operand : Code.operands(Instr))
        print(Code, Operand);
      std::cout << '\n';
    }
}
