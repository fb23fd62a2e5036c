#include "JIT/AtExit.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::jit {

SymbolId claimAtExit(Module &M) {
  SymbolId Id = M.findSymbol("atexit");
  if (Id == SymbolId::None || M[Id].IsDefined || M[Id].Role != Symbol::Function)
    return SymbolId::None;
  M[Id].Link = Linkage::Internal;
  M[Id].IsDefined = true;
  return Id;
}

void buildAtExit(SymbolId AtExit, SelectionDAG &DAG) {
  MVT Pointer = DAG.getPointerType();
  std::array<ArgInfo, 3> Pointers{{{Pointer}, {Pointer}, {Pointer}}};
  ArgInfo Status{MVT::i32};
  DAG.beginFunction(AtExit, {Pointers.front(), Status});
  DAG.CPU = DAG.Features = {};
  SDValue Returned;
  DAG.getCall(DAG.getExternalSymbol("__cxa_atexit"),
              {DAG.getParam(BlockId::Entry, 0), DAG.getConstant(0, Pointer),
               DAG.getExternalSymbol("__dso_handle")},
              {Pointers, Status}, Returned);
  DAG.createRet(Returned);
}

} // namespace dagsel::jit
