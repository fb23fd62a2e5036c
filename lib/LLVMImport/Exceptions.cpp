// Invokes, landing pads, and the table of what those catch.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "LLVMImport/InlineAsm.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/IR/EHPersonalities.h"

using llvm::BasicBlock;

namespace dagsel {

/// Against 1 for the edge to the landing pad.
constexpr uint32_t ReturnWeight = 1U << 20;

ExceptionTable &FunctionImporter::getExceptionTable() {
  if (Exceptions)
    return *Exceptions;
  DAG->Info.Exceptions = Exceptions = std::make_shared<ExceptionTable>();
  ActionNumbers.clear();
  TypeNumbers.clear();
  PadActions.clear();
  FilterNumbers.clear();
  uint64_t Size = DAG->getPointerType().getStoreSize();
  FrameObject Word{.Size = Size, .Log2Align = uint8_t(llvm::Log2_64(Size))};
  Exceptions->ExceptionObject = DAG->addFrameObject(Word);
  Exceptions->SelectorObject = DAG->addFrameObject(Word);

  const llvm::Function &F = Symbols.getFunction(DAG->Info.Symbol);
  const auto *Routine = llvm::dyn_cast_or_null<llvm::GlobalValue>(
      F.hasPersonalityFn() ? F.getPersonalityFn()->stripPointerCasts()
                           : nullptr);
  if (Routine)
    Exceptions->Personality = Symbols.getSymbol(*Routine);
  if (Exceptions->Personality == SymbolId::None) {
    refuse("handling exceptions without a named personality");
    return *Exceptions;
  }
  llvm::EHPersonality Kind = llvm::classifyEHPersonality(Routine);
  if (llvm::isScopedEHPersonality(Kind) ||
      Kind == llvm::EHPersonality::GNU_C_SjLj ||
      Kind == llvm::EHPersonality::GNU_CXX_SjLj)
    refuse("the personality '" + Routine->getName() + "'");
  return *Exceptions;
}

uint32_t FunctionImporter::getTypeNumber(const llvm::Value &TypeInfo) {
  ExceptionTable &Table = getExceptionTable();
  const llvm::Value *Named = TypeInfo.stripPointerCasts();
  SymbolId Type = SymbolId::None;
  if (const auto *GV = llvm::dyn_cast<llvm::GlobalValue>(Named))
    Type = Symbols.getSymbol(*GV);
  else if (!llvm::isa<llvm::ConstantPointerNull>(Named))
    refuse("an exception type that is neither a global nor null");
  uint32_t &Number = TypeNumbers[index(Type)];
  if (Number == 0) {
    Table.Types.push_back(Type);
    Number = Table.Types.size();
  }
  return Number;
}

uint32_t FunctionImporter::getAction(const llvm::LandingPadInst &Pad) {
  ExceptionTable &Table = getExceptionTable();
  if (Pad.getNumClauses() == 0)
    return 0;
  uint32_t &Action = PadActions[&Pad];
  if (Action != 0)
    return Action;
  std::vector<int32_t> Clauses;
  for (unsigned I = 0; I != Pad.getNumClauses(); ++I) {
    const llvm::Constant *Clause = Pad.getClause(I);
    if (Pad.isCatch(I)) {
      Clauses.push_back(getTypeNumber(*Clause));
      continue;
    }
    // LLVM makes each constant once, so equal filters have one address.
    auto [Known, IsNew] =
        FilterNumbers.try_emplace(Clause, Table.Filters.size());
    Clauses.push_back(-1 - static_cast<int32_t>(Known->second));
    if (!IsNew)
      continue;
    std::vector<uint32_t> &Filter = Table.Filters.emplace_back();
    for (unsigned J = 0; J != Clause->getType()->getArrayNumElements(); ++J)
      Filter.push_back(getTypeNumber(getElement(*Clause, J)));
  }
  if (Pad.isCleanup())
    Clauses.push_back(0);
  auto [Entry, IsNew] =
      ActionNumbers.try_emplace(Clauses, Table.Actions.size() + 1);
  if (IsNew)
    Table.Actions.push_back(std::move(Clauses));
  return Action = Entry->second;
}

const BasicBlock *FunctionImporter::buildInvoke(const llvm::InvokeInst &I) {
  const llvm::LandingPadInst *Pad = I.getUnwindDest()->getLandingPadInst();
  MVT VT = getType(I.getType());
  if (!Pad)
    refuse("unwinding to a funclet");
  if (DAG->hasFailed())
    return nullptr;
  // An intrinsic throws only if it is a call, and assembly if it says so.
  const auto *Asm = llvm::dyn_cast<llvm::InlineAsm>(I.getCalledOperand());
  if ((Asm && !(Asm->canThrow() && hasText(*Asm))) ||
      (I.getIntrinsicID() != llvm::Intrinsic::not_intrinsic &&
       !hasStackMap(I))) {
    if (SDValue Result = buildCall(I, VT))
      Mapped.set(&I, Result);
    return buildJump(I, *I.getNormalDest());
  }

  // The arguments of the edges may take calls, which must not come between
  // this call and its branch.
  beginEdges();
  addEdge(*I.getParent(), *I.getUnwindDest());
  if (!finishEdges())
    return nullptr;
  llvm::SmallVector<SDValue, 8> PadArgs(Edges.front().Args);
  BlockId PadBlock = Edges.front().Target;
  uint32_t Action = getAction(*Pad);
  if (SDValue Result = buildCall(I, VT))
    Mapped.set(&I, Result);
  if (DAG->hasFailed())
    return nullptr;
  BlockId Returned = DAG->createBlock();
  DAG->createBrUnwind({PadBlock, PadArgs, 1}, {Returned, {}, ReturnWeight},
                      Action);
  DAG->setInsertBlock(Returned);
  return buildJump(I, *I.getNormalDest());
}

SDValue FunctionImporter::buildLandingPad(const llvm::LandingPadInst &I,
                                          MVT VT) {
  // That of a statepoint is only for gc.relocate to name.
  if (I.getType()->isTokenTy())
    return {};
  MVT Pointer = DAG->getPointerType();
  llvm::ArrayRef<Member> Parts = getMembers(I.getType());
  if (Parts.size() != 2 || Parts[0].VT != Pointer ||
      !Parts[1].VT.isScalarInteger())
    return refuse("a landing pad that gives more or less than a pointer and "
                  "an integer");
  // No node of the graph shows the stores, so the loads are volatile.
  auto Read = [&](uint32_t Object) {
    MemOperand Mem = MemOperand::aligned(Pointer.getStoreSize());
    Mem.IsVolatile = true;
    return DAG->getLoad(Pointer, DAG->getFrameIndex(Object), Mem);
  };
  const ExceptionTable &Table = getExceptionTable();
  SDValue Exception = Read(Table.ExceptionObject);
  SDValue Selector =
      I.getNumClauses() == 0
          ? getZero(Parts[1].VT)
          : DAG->getSExtOrTrunc(Read(Table.SelectorObject), Parts[1].VT);
  return joinValue(VT, {Exception, Selector});
}

void FunctionImporter::buildResume(const llvm::ResumeInst &I) {
  Results.clear();
  appendValue(I.getValue(), Results);
  if (Results.empty() || DAG->getType(Results[0]) != DAG->getPointerType())
    refuse("resuming a value that does not start with a pointer");
  if (DAG->hasFailed())
    return;
  SDValue Exception = Results[0];
  if (GuardSlot)
    checkStackGuard();
  const llvm::Function &F = *I.getFunction();
  if (DAG->getTarget()->getPlatformABI().TracksCleanups &&
      llvm::classifyEHPersonality(F.getPersonalityFn()) ==
          llvm::EHPersonality::GNU_CXX)
    callLibrary(*DAG, "__cxa_end_cleanup", MVT::Other, {});
  else
    callLibrary(*DAG, "_Unwind_Resume", MVT::Other, Exception);
  DAG->createUnreachable();
}

} // namespace dagsel
