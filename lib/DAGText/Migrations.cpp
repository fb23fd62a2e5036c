// Nodes that stored snapshots have and that targets no longer do. Each is read
// as the legal nodes that have taken its place.

#include "DAGText/FunctionParser.h"

namespace dagsel {

BlockId FunctionParser::addUnwrittenBlock(const Token &At,
                                          llvm::ArrayRef<MVT> Params) {
  Blocks.push_back({At, /*IsDefined=*/true});
  Names.Blocks.push_back("probe." + std::to_string(Blocks.size()));
  return DAG->createBlock(Params);
}

void FunctionParser::probeStack(const Token &At, SDValue From, SDValue Goal) {
  constexpr int64_t PageSize = 4096;
  MVT VT = DAG->getPointerType();
  auto MoveAndRead = [&](SDValue Top) {
    DAG->getNode(ISD::STACKRESTORE, MVT::Other, Top);
    MemOperand Mem;
    Mem.IsVolatile = true;
    uint32_t Bottom =
        DAG->addFrameObject({.Role = FrameObject::OutgoingArguments});
    DAG->getLoad(VT, DAG->getFrameIndex(Bottom), Mem);
  };
  BlockId Test = addUnwrittenBlock(At, VT), Step = addUnwrittenBlock(At);
  BlockId Done = addUnwrittenBlock(At);
  DAG->createBr({Test, From});
  DAG->setInsertBlock(Test);
  SDValue Next =
      DAG->getNodeWithImm(ISD::ADD, DAG->getParam(Test, 0), -PageSize);
  DAG->createBrCond(DAG->getSetCC(Next, Goal, ISD::SETUGT), {Step}, {Done});
  DAG->setInsertBlock(Step);
  MoveAndRead(Next);
  DAG->createBr({Test, Next});
  DAG->setInsertBlock(Done);
  MoveAndRead(Goal);
}

bool FunctionParser::readRetiredNode(const Token &Name, const Token &Opcode) {
  bool Probes = Opcode.Text == "target.PROBE_STACK";
  if ((!Probes && Opcode.Text != "target.GROW_STACK") ||
      Opcodes.contains(Opcode.Text))
    return false;
  MVT VT = DAG->getPointerType();
  SDValue Size = readOperand();
  if (!Tokens.hasFailed() && DAG->getType(Size) != VT)
    Tokens.fail(Opcode, "the size must be as wide as a pointer");
  if (Tokens.hasFailed())
    return true;
  SDValue Old = DAG->getNode(ISD::STACKSAVE, VT);
  SDValue Top = DAG->getNode(ISD::SUB, VT, Old, Size);
  if (Probes)
    probeStack(Opcode, Old, Top);
  else
    DAG->getNode(ISD::STACKRESTORE, MVT::Other, Top);
  define(Name, {{Top}, DAG->getChain()});
  return true;
}

} // namespace dagsel
