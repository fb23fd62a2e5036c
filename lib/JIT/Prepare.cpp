#include "dagsel/JIT/Prepare.h"

#include "dagsel/JIT/Image.h"
#include "dagsel/JIT/LinkerNames.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::jit {
namespace {

/// `Name` passes its first `NumPassed` pointers to `Callee`, then `NumNulls`
/// nulls, then the module's handle.
struct Wrapper {
  llvm::StringLiteral Name, Callee;
  unsigned NumPassed, NumNulls = 0;
};

constexpr Wrapper Wrappers[] = {
    {"atexit", "__cxa_atexit", 1, 1},
    {"at_quick_exit", "__cxa_at_quick_exit", 1},
    {"pthread_atfork", "__register_atfork", 3},
    {"__pthread_atfork", "__register_atfork", 3},
    {"__stack_chk_fail_local", "__stack_chk_fail", 0},
    // The C library has these, but would not keep the module for the thread.
    {"__cxa_thread_atexit", Image::AtThreadExitName, 2},
    {"__cxa_thread_atexit_impl", Image::AtThreadExitName, 2},
};

} // namespace

llvm::Error checkLoadable(const Module &M) {
  uint64_t Size = 0;
  for (const DataObject &Object : M.data())
    Size = llvm::SaturatingAdd(Size, Object.Size);
  if (Size >= Allocation::MaxBytes)
    return llvm::createStringError(Allocation::TooLarge);
  for (uint32_t Id = 1; Id != M.getSymbolLimit(); ++Id) {
    const Symbol &S = M[static_cast<SymbolId>(Id)];
    if (S.Role == Symbol::IndirectFunction)
      return llvm::createStringError(
          "'" + S.Name + "' is an ifunc, which the JIT does not support");
    if (S.Section.empty() || !S.IsDefined)
      continue;
    if (needsLinker(S.Section) ||
        (S.Role == Symbol::Function && findRoutineList(S.Section)))
      return llvm::createStringError("'" + S.Name + "' is in section '" +
                                     S.Section +
                                     "', which the JIT does not support");
  }
  return llvm::Error::success();
}

llvm::SmallVector<SymbolId, 4> claimWrappers(Module &M) {
  llvm::SmallVector<SymbolId, 4> Claimed;
  for (const Wrapper &Each : Wrappers) {
    SymbolId Id = M.findSymbol(Each.Name);
    if (Id == SymbolId::None || M[Id].IsDefined ||
        M[Id].Role != Symbol::Function)
      continue;
    M[Id].Link = Linkage::Internal;
    M[Id].IsDefined = true;
    Claimed.push_back(Id);
  }
  return Claimed;
}

void buildWrapper(const Module &M, SymbolId Claimed, SelectionDAG &DAG) {
  const Wrapper &Form =
      *std::ranges::find(Wrappers, M[Claimed].Name, &Wrapper::Name);
  MVT Pointer = DAG.getPointerType();
  llvm::SmallVector<ArgInfo, 4> Pointers(Form.NumPassed + Form.NumNulls + 1,
                                         {Pointer});
  ArgInfo Status{MVT::i32};
  DAG.CPU = DAG.Features = {};
  DAG.beginFunction(
      Claimed, {llvm::ArrayRef(Pointers).take_front(Form.NumPassed), Status});
  llvm::SmallVector<SDValue, 4> Arguments;
  for (unsigned I = 0; I != Form.NumPassed; ++I)
    Arguments.push_back(DAG.getParam(BlockId::Entry, I));
  Arguments.append(Form.NumNulls, DAG.getConstant(0, Pointer));
  Arguments.push_back(DAG.getExternalSymbol(Image::HandleName));
  SDValue Returned;
  DAG.getCall(DAG.getExternalSymbol(Form.Callee), Arguments, {Pointers, Status},
              Returned);
  DAG.createRet(Returned);
}

} // namespace dagsel::jit
