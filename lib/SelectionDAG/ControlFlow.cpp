// The builders of SelectionDAG for blocks, calls and terminators.

#include "SelectionDAG/Legalize/Calls.h"
#include "SelectionDAG/Legalize/Switches.h"
#include "SelectionDAG/Storage.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

/// The payload that names a range of a pool.
static uint64_t packRange(uint32_t First, uint32_t Count) {
  return uint64_t{Count} << 32 | First;
}

template <typename T>
static ArrayRef<T> unpackRange(const StablePool<T> &Pool, uint64_t Payload) {
  auto Range = Pool.slice(static_cast<uint32_t>(Payload), Payload >> 32);
  return {Range.data(), Range.size()};
}

Signature SelectionDAG::getCallSignature(SDValue Call) const {
  return Store->CallSignatures[Nodes[Call.Id].Payload];
}

RegisterAssignment
SelectionDAG::getRegisters(SDValue LoweredCallOrReturn) const {
  return Store->Assignments[Nodes[LoweredCallOrReturn.Id].Payload];
}

ArrayRef<SwitchCase> SelectionDAG::getSwitchCases(SDValue Switch) const {
  return unpackRange(Store->Cases, Nodes[Switch.Id].Payload);
}

ArrayRef<uint32_t> SelectionDAG::getJumpTable(SDValue Branch) const {
  return unpackRange(Store->JumpTables, Nodes[Branch.Id].Payload);
}

bool SelectionDAG::checkNumResults(size_t Count) {
  if (Count > MaxResults)
    fail("a call has " + llvm::Twine(Count) + " results, and the limit is " +
         llvm::Twine(MaxResults));
  return Count <= MaxResults;
}

void SelectionDAG::getCall(SDValue Callee, ArrayRef<SDValue> Args,
                           const Signature &Sig,
                           llvm::MutableArrayRef<SDValue> Results) {
  if (!checkNumResults(Sig.Results.size())) {
    for (size_t I = 0; I != Results.size(); ++I)
      Results[I] = getUNDEF(Sig.Results[I].VT);
    return;
  }
  if (ActiveLegalizer)
    return ActiveLegalizer->calls().lowerCall(Callee, Args, Sig, Results);

  SmallList<SDValue, 16> Ops{Callee};
  Ops.insert(Ops.end(), Args.begin(), Args.end());
  SDValue Call =
      appendNode({ISD::CALL,
                  Sig.Results.empty() ? MVT::Other : Sig.Results[0].VT,
                  {Ops.data(), Ops.size()},
                  Store->CallSignatures.size()},
                 InsertBlock);
  Store->CallSignatures.push_back(Store->copy(Sig));
  for (size_t I = 0; I != Sig.Results.size(); ++I) {
    if (I != 0)
      appendResult(Call, Sig.Results[I].VT);
    Results[I] = Call.getValue(I);
  }
}

SDValue SelectionDAG::getLoweredNode(ISD::NodeType Opc, ArrayRef<SDValue> Ops,
                                     ArrayRef<MVT> ResultTypes,
                                     const RegisterAssignment &Registers) {
  SDValue V =
      appendNode({Opc, ResultTypes.empty() ? MVT::Other : ResultTypes[0], Ops,
                  Store->Assignments.size()},
                 InsertBlock);
  Store->Assignments.push_back({copyInto(Store->Registers, Registers.Operands),
                                copyInto(Store->Registers, Registers.Results),
                                Registers.Convention, Registers.Statement});
  checkNumResults(ResultTypes.size());
  for (size_t I = 1; I < ResultTypes.size(); ++I)
    appendResult(V, ResultTypes[I]);
  if (ISD::hasTrait(Opc, ISD::Terminator))
    Blocks[index(InsertBlock)].Terminator = V;
  return V;
}

void SelectionDAG::setEntryRegisters(ArrayRef<PhysReg> Registers) {
  EntryRegisters.assign(Registers.begin(), Registers.end());
  EntryIsLowered = true;
}

BlockId SelectionDAG::createBlock(ArrayRef<MVT> ParamTypes) {
  auto B = static_cast<BlockId>(Blocks.size());
  Blocks.emplace_back();
  if (!ParamTypes.empty())
    setBlockParams(B, ParamTypes);
  return B;
}

void SelectionDAG::addBlockParam(BlockId B, MVT VT) {
  BlockRecord &Record = Blocks[index(B)];
  if (Record.NumParams == 0)
    Record.FirstParam = {Nodes.size()};
  Node &N = Nodes.emplace();
  N.Opc = ISD::BlockParam;
  N.VT = VT;
  N.Block = B;
  N.Payload = Record.NumParams++;
}

void SelectionDAG::setBlockParams(BlockId B, ArrayRef<MVT> Types) {
  assert(getNumParams(B) == 0 && "the block already has its parameters");
  if (ActiveLegalizer)
    for (MVT VT : Types)
      if (!Target->isTypeLegal(VT)) [[unlikely]]
        return splitBlockParams(B, Types);
  for (MVT VT : Types)
    addBlockParam(B, VT);
}

void SelectionDAG::setWholeParams(BlockId B, ArrayRef<SDValue> Wholes) {
  WholeParams.push_back(copyInto(OperandPool, Wholes));
  Blocks[index(B)].Split = WholeParams.size();
}

void SelectionDAG::splitBlockParams(BlockId B, ArrayRef<MVT> Types) {
  for (MVT VT : Types)
    for (auto [PartVT, Left] = ActiveLegalizer->getLayout(VT); Left != 0;
         --Left)
      addBlockParam(B, PartVT);
  BlockId Outer = std::exchange(InsertBlock, B);
  PartList Wholes, Parts;
  unsigned Next = 0;
  for (MVT VT : Types) {
    Parts.resize(ActiveLegalizer->getLayout(VT).NumParts);
    for (SDValue &Part : Parts)
      Part = getParam(B, Next++);
    Wholes.push_back(ActiveLegalizer->joinParts(VT, Parts));
  }
  InsertBlock = Outer;
  setWholeParams(B, Wholes);
  HasSplitBlocks = true;
}

/// Splitting edges a second time changes nothing.
ArrayRef<Edge> SelectionDAG::splitEdges(ArrayRef<Edge> To) {
  llvm::SmallVector<Edge, 2> Result(To);
  for (Edge &Each : Result) {
    if (!isSplit(Each.Target))
      continue;
    PartList Parts;
    for (SDValue Whole : Each.Args)
      ActiveLegalizer->appendParts(Whole, Parts);
    Each.Args = copyInto<SDValue>(OperandPool, Parts);
  }
  return copyInto<Edge>(Edges, Result);
}

void SelectionDAG::setInsertBlock(BlockId B) {
  if (B == InsertBlock)
    return;
  Blocks[index(InsertBlock)].Chain = Chain;
  InsertBlock = B;
  BlockRecord &Record = Blocks[index(B)];
  Chain = Record.Chain;
  if (HasResumed)
    return;
  HasResumed = Record.WasEntered;
  Record.WasEntered = 1;
  OldestInBlock = size();
  if (HasResumed) [[unlikely]]
    indexAllBlocks();
}

void SelectionDAG::createRawTerminator(ISD::NodeType Opc, ArrayRef<SDValue> Ops,
                                       ArrayRef<Edge> To, uint64_t Payload) {
  if (HasSplitBlocks) [[unlikely]]
    To = splitEdges(To);
  BlockRecord &Record = Blocks[index(InsertBlock)];
  Record.Terminator = appendNode({Opc, MVT::Other, Ops, Payload}, InsertBlock);
  Record.FirstEdge = Edges.size();
  Record.NumEdges = To.size();
  for (const Edge &Each : To)
    Edges.emplace() = {Each.Target, copyInto(OperandPool, Each.Args),
                       Each.Weight};
}

void SelectionDAG::createBr(const Edge &To) {
  createRawTerminator(ISD::BR, {}, To);
}

void SelectionDAG::createBrCond(SDValue Cond, const Edge &IfTrue,
                                const Edge &IfFalse) {
  if (Folding) {
    const Node &N = Nodes[Cond.Id];
    if (N.Opc == ISD::Constant || N.Opc == ISD::UNDEF)
      return createBr(N.Payload ? IfTrue : IfFalse);
    if (IfTrue.Target == IfFalse.Target && IfTrue.Args == IfFalse.Args)
      return createBr(IfTrue);
    // Folding leaves no NOT of a NOT, so one step is enough.
    if (N.Opc == ISD::XOR && isOneConstant(*this, N.Ops[1]))
      return createRawTerminator(ISD::BRCOND, N.Ops[0], {IfFalse, IfTrue});
  }
  createRawTerminator(ISD::BRCOND, Cond, {IfTrue, IfFalse});
}

void SelectionDAG::createSwitch(SDValue Value, ArrayRef<SwitchCase> Cases,
                                ArrayRef<Edge> To, bool DefaultIsUnreachable) {
  if (Folding &&
      (Cases.empty() || isUndef(Value) || getOpcode(Value) == ISD::Constant)) {
    const auto *Taken = std::ranges::find(Cases, Value, &SwitchCase::Value);
    return createBr(To[Taken == Cases.end() ? 0 : Taken->EdgeIndex]);
  }
  if (ActiveLegalizer)
    return ActiveLegalizer->switches().lower(
        *this, Value, Cases, HasSplitBlocks ? splitEdges(To) : To,
        DefaultIsUnreachable);
  uint32_t First = Store->Cases.append({Cases.data(), Cases.size()});
  createRawTerminator(ISD::SWITCH, Value, To, packRange(First, Cases.size()));
}

void SelectionDAG::createJumpTable(SDValue Index, ArrayRef<uint32_t> Table,
                                   ArrayRef<Edge> To) {
  if (auto Known = getConstantValue(Index);
      Folding && Known && *Known < Table.size())
    return createBr(To[Table[*Known]]);
  uint32_t First = Store->JumpTables.append({Table.data(), Table.size()});
  createRawTerminator(ISD::BR_JT, Index, To, packRange(First, Table.size()));
}

void SelectionDAG::createIndirectBr(SDValue Address, ArrayRef<Edge> To) {
  createRawTerminator(ISD::BRIND, Address, To);
}

void SelectionDAG::createBrUnwind(const Edge &Pad, const Edge &Returned,
                                  uint32_t Action) {
  if (!Info.Exceptions)
    fail("br_unwind needs an exception table");
  createRawTerminator(ISD::BR_UNWIND, {}, {Pad, Returned}, Action);
}

void SelectionDAG::createBrAsm(ArrayRef<Edge> To) {
  createRawTerminator(ISD::BR_ASM, {}, To);
}

void SelectionDAG::createRet(ArrayRef<SDValue> Results) {
  if (ActiveLegalizer)
    return ActiveLegalizer->calls().lowerReturn(Results);
  createRawTerminator(ISD::RET, Results, {});
}

void SelectionDAG::createTailCall(SDValue Callee, ArrayRef<SDValue> Args,
                                  const Signature &Sig) {
  if (ActiveLegalizer && (Sig.MayTailCall || Sig.MustTailCall) &&
      ActiveLegalizer->calls().lowerTailCall(Callee, Args, Sig))
    return;
  PartList Results(Sig.Results.size());
  getCall(Callee, Args, Sig, Results);
  createRet(ArrayRef(Results).take_front(getSignature().Results.size()));
}

void SelectionDAG::createUnreachable() {
  createRawTerminator(ISD::UNREACHABLE, {}, {});
}
