// Writes an object file to standard output that defines
//   long sum(const int *Values, unsigned long Count);

#include "dagsel/Compiler/Compiler.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

using namespace dagsel;

static void buildSum(SelectionDAG &DAG, SymbolId Name) {
  std::array<ArgInfo, 2> Params{{{MVT::i64}, {MVT::i64}}};
  ArgInfo Result{MVT::i64};
  DAG.beginFunction(Name, {.Params = Params, .Results = Result});
  SDValue Values = DAG.getParam(BlockId::Entry, 0);
  SDValue Count = DAG.getParam(BlockId::Entry, 1);

  // What would be a phi is a parameter of its block.
  BlockId Loop = DAG.createBlock({MVT::i64, MVT::i64});
  BlockId Done = DAG.createBlock({MVT::i64});
  SDValue Zero = DAG.getConstant(0, MVT::i64);
  DAG.createBrCond(DAG.getSetCC(Count, Zero, ISD::SETNE), {Loop, {Zero, Zero}},
                   {Done, {Zero}});

  DAG.setInsertBlock(Loop);
  SDValue Index = DAG.getParam(Loop, 0);
  SDValue Address = DAG.getNode(ISD::ADD, MVT::i64, Values,
                                DAG.getNodeWithImm(ISD::SHL, Index, 2));
  SDValue Value = DAG.getExtLoad(ISD::SEXTLOAD, MVT::i64, Address, MVT::i32,
                                 MemOperand::aligned(4));
  SDValue Sum = DAG.getNode(ISD::ADD, MVT::i64, DAG.getParam(Loop, 1), Value);
  SDValue Next = DAG.getNodeWithImm(ISD::ADD, Index, 1);
  DAG.createBrCond(DAG.getSetCC(Next, Count, ISD::SETULT), {Loop, {Next, Sum}},
                   {Done, {Sum}});

  DAG.setInsertBlock(Done);
  DAG.createRet(DAG.getParam(Done, 0));
}

int main() {
  llvm::ExitOnError Check("builder-example: ");
  Module M;
  CompilerOptions Options;
  Options.Verify = true;
  auto C = Check(Compiler::create(M, Options, llvm::outs()));
  buildSum(C->getDAG(), M.getOrDeclareFunction("sum"));
  Check(C->compileFunction());
  Check(C->finish());
}
