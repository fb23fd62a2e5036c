// Terminators, their edges, and phis as block parameters.

#include "LLVMImport/FunctionImporter.h"

#include "llvm/IR/ProfDataUtils.h"

using llvm::BasicBlock;
using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;

namespace dagsel {

void FunctionImporter::createBlock(const BasicBlock &Block) {
  ParamTypes.clear();
  for (auto Phi = Block.begin(); llvm::isa<llvm::PHINode>(*Phi); ++Phi) {
    MVT VT = getType(Phi->getType());
    if (!VT)
      return;
    if (VT != MVT::Other) [[likely]]
      ParamTypes.push_back(VT);
    else
      for (const Member &Part : getMembers(Phi->getType()))
        ParamTypes.push_back(Part.VT);
  }

  BlockState &State = getState(Block);
  State.Id = DAG->createBlock(ParamTypes);
  if (Block.hasAddressTaken())
    DAG->setBlockLabel(State.Id, Symbols.getLabel(Block));
  if (State.WasSkipped)
    ReachedLate.push_back(&Block);
}

const llvm::Value *FunctionImporter::getIncoming(const llvm::PHINode &Phi,
                                                 const BasicBlock &From) {
  constexpr unsigned MaxSearched = 64;
  // The phis of a block mostly list their predecessors in the same order.
  if (LastIncoming < Phi.getNumIncomingValues() &&
      Phi.getIncomingBlock(LastIncoming) == &From)
    return Phi.getIncomingValue(LastIncoming);
  if (Phi.getNumIncomingValues() <= MaxSearched) [[likely]] {
    LastIncoming = Phi.getBasicBlockIndex(&From);
    return Phi.getIncomingValue(LastIncoming);
  }
  if (const llvm::Value *Known = IncomingValues.lookup({&Phi, &From}))
    return Known;
  for (auto [Block, Value] : llvm::zip(Phi.blocks(), Phi.incoming_values()))
    IncomingValues[{&Phi, Block}] = Value;
  return IncomingValues.lookup({&Phi, &From});
}

void FunctionImporter::beginEdges() {
  ++NumTerminators;
  Edges.clear();
  Operands.clear();
}

uint32_t FunctionImporter::addEdge(const BasicBlock &From,
                                   const BasicBlock &To) {
  BlockState &State = getState(To);
  if (State.Terminator == NumTerminators)
    return State.EdgeIndex;
  if (State.Id == BlockId::None)
    createBlock(To);
  if (!DAG->hasFailed() && DAG->getNumParams(State.Id) != 0)
    for (const llvm::PHINode &Phi : To.phis())
      appendValue(getIncoming(Phi, From), Operands);
  State.Terminator = NumTerminators;
  State.EdgeIndex = Edges.size();
  Edges.push_back({State.Id});
  return State.EdgeIndex;
}

bool FunctionImporter::finishEdges() {
  if (DAG->hasFailed())
    return false;
  Values Rest = Operands;
  for (Edge &E : Edges) {
    E.Args = Rest.take_front(DAG->getNumParams(E.Target));
    Rest = Rest.drop_front(E.Args.size());
  }
  return true;
}

/// It ends the program, or starts by calling a function that is marked cold.
bool FunctionImporter::isCold(const BasicBlock &Block) {
  if (llvm::isa<llvm::UnreachableInst>(Block.back()))
    return true;
  const auto *Call = dyn_cast<llvm::CallInst>(&Block.front());
  if (!Call)
    return false;
  const llvm::Function *Callee = Call->getCalledFunction();
  return Attributes.getForCall(Call->getAttributes()).IsCold ||
         (Callee && Attributes.getForCall(Callee->getAttributes()).IsCold);
}

/// Sets `Weights`, by successor. Returns false if nothing is known.
bool FunctionImporter::readProfile(const Instruction &I) {
  return Survey.HasProfile && I.hasMetadataOtherThanDebugLoc() &&
         llvm::extractBranchWeights(I, Weights) &&
         Weights.size() == I.getNumSuccessors();
}

void FunctionImporter::buildReturn(const llvm::Value *Result) {
  if (!ExitProfiler.empty())
    callProfiler(ExitProfiler);
  if (GuardSlot)
    checkStackGuard();
  Results.clear();
  if (Result)
    appendValue(Result, Results);
  if (!DAG->hasFailed())
    DAG->createRet(Results);
}

/// Whether a return of the call's result, or of nothing, comes next or is all
/// that the jump after the call leads to.
bool FunctionImporter::isFollowedByReturn(const llvm::CallInst &Call) {
  const Instruction *Next = Call.getNextNode();
  const auto *Jump = dyn_cast<llvm::BranchInst>(Next);
  if (Jump && Jump->isUnconditional())
    Next = &Jump->getSuccessor(0)->front();
  const llvm::Value *Passed = &Call;
  if (const auto *Phi = dyn_cast<llvm::PHINode>(Next)) {
    if (getIncoming(*Phi, *Call.getParent()) == &Call)
      Passed = Phi;
    Next = Phi->getNextNode();
  }
  const auto *Return = dyn_cast<llvm::ReturnInst>(Next);
  const llvm::Value *Result = Return ? Return->getReturnValue() : nullptr;
  return Return && (!Result || Result == Passed);
}

const BasicBlock *FunctionImporter::buildJump(const Instruction &I,
                                              const BasicBlock &To) {
  // Its only use is this edge, so the two blocks are one.
  if (To.hasOneUse() && !llvm::isa<llvm::PHINode>(To.front()))
    return &To;
  beginEdges();
  addEdge(*I.getParent(), To);
  if (finishEdges())
    DAG->createBr(Edges.front());
  return nullptr;
}

void FunctionImporter::weighEdges(const llvm::BranchInst &I) {
  if (readProfile(I)) {
    Edges[0].Weight = Weights[0];
    Edges[1].Weight = Weights[1];
  } else if (bool TrueIsCold = isCold(*I.getSuccessor(0));
             TrueIsCold != isCold(*I.getSuccessor(1))) {
    Edges[0].Weight = TrueIsCold ? 1 : WarmWeight;
    Edges[1].Weight = TrueIsCold ? WarmWeight : 1;
  }
}

const BasicBlock *FunctionImporter::buildBranch(const llvm::BranchInst &I) {
  const BasicBlock &IfTrue = *I.getSuccessor(0);
  if (I.isUnconditional() || &IfTrue == I.getSuccessor(1))
    return buildJump(I, IfTrue);
  const BasicBlock &IfFalse = *I.getSuccessor(1);
  SDValue Cond = getValue(I.getCondition());

  beginEdges();
  addEdge(*I.getParent(), IfTrue);
  addEdge(*I.getParent(), IfFalse);
  if (!finishEdges())
    return nullptr;
  // The fast tier has no use for weights.
  if (!DAG->isLegalizing())
    weighEdges(I);
  DAG->createBrCond(Cond, Edges[0], Edges[1]);
  return nullptr;
}

void FunctionImporter::buildSwitch(const llvm::SwitchInst &I) {
  SDValue Value = getValue(I.getCondition());
  bool HasProfile = readProfile(I), IsKnown = HasProfile;
  beginEdges();
  auto AddSuccessor = [&](unsigned Number) {
    const BasicBlock &To = *I.getSuccessor(Number);
    uint32_t Position = addEdge(*I.getParent(), To);
    uint32_t &Weight = Edges[Position].Weight;
    if (HasProfile) {
      Weight = llvm::SaturatingAdd(Weight, Weights[Number]);
    } else if (Weight == 0) {
      Weight = isCold(To) ? 1 : WarmWeight;
      IsKnown |= Weight == 1;
    }
    return Position;
  };

  AddSuccessor(0);
  Cases.clear();
  for (const auto &Case : I.cases())
    Cases.push_back({getConstant(*Case.getCaseValue()),
                     AddSuccessor(Case.getSuccessorIndex())});
  if (!finishEdges())
    return;
  if (!IsKnown)
    for (Edge &E : Edges)
      E.Weight = 0;
  if (Edges.size() == 1)
    DAG->createBr(Edges.front());
  else
    DAG->createSwitch(Value, Cases, Edges);
}

/// A label can serve only one indirect branch, since it moves to that edge if
/// the edge needs copies. Any other branch compares the address with it.
void FunctionImporter::buildIndirectBranch(const llvm::IndirectBrInst &I) {
  SDValue Address = getValue(I.getAddress());
  for (const BasicBlock *To : I.successors()) {
    if (!getState(*To).IsIndirectTarget)
      continue;
    beginEdges();
    addEdge(*I.getParent(), *To);
    if (!finishEdges())
      return;
    SDValue Label = DAG->getGlobalAddress(Symbols.getLabel(*To));
    BlockId Next = DAG->createBlock();
    DAG->createBrCond(DAG->getSetCC(Address, Label, ISD::SETEQ), Edges.front(),
                      {Next});
    DAG->setInsertBlock(Next);
  }

  beginEdges();
  for (const BasicBlock *To : I.successors())
    if (To->hasAddressTaken() &&
        !std::exchange(getState(*To).IsIndirectTarget, true))
      addEdge(*I.getParent(), *To);
  if (!finishEdges())
    return;
  if (Edges.empty())
    DAG->createUnreachable();
  else
    DAG->createIndirectBr(Address, Edges);
}

const BasicBlock *FunctionImporter::buildTerminator(const Instruction &I) {
  if (DAG->hasEndedBlock())
    return nullptr; // By a tail call.
  switch (I.getOpcode()) {
  case Instruction::Br:
    return buildBranch(cast<llvm::BranchInst>(I));
  case Instruction::Ret:
    buildReturn(cast<llvm::ReturnInst>(I).getReturnValue());
    break;
  case Instruction::Switch:
    buildSwitch(cast<llvm::SwitchInst>(I));
    break;
  case Instruction::IndirectBr:
    buildIndirectBranch(cast<llvm::IndirectBrInst>(I));
    break;
  case Instruction::Invoke:
    return buildInvoke(cast<llvm::InvokeInst>(I));
  case Instruction::Resume:
    buildResume(cast<llvm::ResumeInst>(I));
    break;
  case Instruction::Unreachable:
    DAG->createUnreachable();
    break;
  case Instruction::CallBr:
    return buildAsmGoto(cast<llvm::CallBrInst>(I));
  default:
    refuseOpcode(I.getOpcode());
  }
  return nullptr;
}

} // namespace dagsel
