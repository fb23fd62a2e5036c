// The arena, the CSE map, and the path that every request for a node takes:
// canonicalize, fold, legalize, look up.
//
// Folds and lowering answer a request by making more requests. Two budgets
// bound that recursion whatever the rules do: a request that stems from too
// many folds is no longer folded, and one nested too deeply is refused.

#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Legalize/Calls.h"
#include "SelectionDAG/Request.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/FoldObserver.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace dagsel;
using llvm::ArrayRef;

namespace {
constexpr unsigned MaxFoldDepth = 12;
constexpr unsigned MaxLegalizeDepth = 200;
constexpr unsigned UsualTableSize = 80;

uint64_t hashHeader(ISD::NodeType Opc, MVT VT, BlockId Block) {
  return mixHash(0, uint64_t{index(Block)} << 32 ^ uint64_t{Opc} << 23 ^
                        uint64_t{VT.raw()} * 5);
}

uint64_t hashUsualNode(const Node &N) {
  auto [A, B, C] = N.Ops;
  return mixHash(hashHeader(N.Opc, N.VT, N.Block) + N.Payload + C.Id,
                 uint64_t{A.Id ^ B.Id} << 32 | (A.Id + B.Id));
}

bool areTwins(const Node &A, const Node &B) {
  return A.Opc == B.Opc && A.VT == B.VT && A.Block == B.Block &&
         A.Payload == B.Payload && A.NumInlineOps == B.NumInlineOps &&
         A.NumResults == B.NumResults && A.Ops[2] == B.Ops[2] &&
         ((A.Ops[0] == B.Ops[0] && A.Ops[1] == B.Ops[1]) ||
          (A.Ops[0] == B.Ops[1] && A.Ops[1] == B.Ops[0] &&
           ISD::hasTrait(A.Opc, ISD::Commutative)));
}

bool isDenormal(const SelectionDAG &DAG, SDValue V) {
  if (DAG.getOpcode(V) == ISD::BUILD_VECTOR)
    return llvm::any_of(DAG.operands(V),
                        [&](SDValue Lane) { return isDenormal(DAG, Lane); });
  return DAG.getOpcode(V) == ISD::ConstantFP &&
         DAG.getConstantFPValue(V).isDenormal();
}

/// Whether it takes a denormal constant as a number, and not just as bits.
[[gnu::cold, gnu::noinline]] bool computesWithDenormal(const SelectionDAG &DAG,
                                                       const NodeDesc &Desc) {
  ISD::NodeType Opc = Desc.Opc;
  bool Computes =
      (Opc >= ISD::FADD && Opc <= ISD::FMA) ||
      (Opc >= ISD::FSQRT && Opc <= ISD::FROUNDEVEN) ||
      (Opc >= ISD::VECREDUCE_FMIN && Opc <= ISD::VECREDUCE_SEQ_FMUL) ||
      Opc == ISD::FP_ROUND || Opc == ISD::FP_EXTEND || Opc == ISD::SETCC;
  return Computes && llvm::any_of(Desc.Ops, [&](SDValue Op) {
           return isDenormal(DAG, Op);
         });
}
} // namespace

SelectionDAG::SelectionDAG(Module &M, DataLayout Layout)
    : Store(std::make_unique<Storage>()), TheModule(&M), Layout(Layout) {
  reset({}, {});
}

SelectionDAG::~SelectionDAG() = default;

Signature SelectionDAG::Storage::copy(const Signature &Sig) {
  Signature Copy = Sig;
  Copy.Params = copyInto(Args, Sig.Params);
  Copy.Results = copyInto(Args, Sig.Results);
  return Copy;
}

void SelectionDAG::reset(const FunctionInfo &NewInfo, const Signature &Sig) {
  Info = NewInfo;
  Nodes.clear();
  OperandPool.clear();
  Edges.clear();
  Blocks.assign(1, {.WasEntered = 1});
  WholeParams.clear();
  Frame.clear();
  EntryRegisters.clear();
  Failure.clear();
  InsertBlock = BlockId::Entry;
  Chain = {};
  OldestInBlock = 1;
  EntryIsLowered = HasSplitBlocks = HasResumed = false;
  ActiveLegalizer = nullptr;

  Store->NodeTable.reset(UsualTableSize);
  Store->MaskTable.reset(0);
  Store->FirstUsers.clear();
  Store->WideWords.clear();
  Store->Masks.clear();
  Store->Args.clear();
  Store->Registers.clear();
  Store->Cases.clear();
  Store->JumpTables.clear();
  Store->CallSignatures.clear();
  Store->Assignments.clear();
  Store->Tags.clear();
  Store->OwnSignature = Store->copy(Sig);
  Nodes.push({.VT = MVT::Other});
}

void SelectionDAG::expectNodes(uint32_t Count) {
  if (Nodes.size() == 1)
    Store->NodeTable.reset(Count / 4);
}

void SelectionDAG::beginFunction(SymbolId Symbol, const Signature &Sig) {
  llvm::SaveAndRestore Offer(MayLegalize, false);
  beginDirectly({.Symbol = Symbol}, Sig);
}

void SelectionDAG::beginDirectly(const FunctionInfo &NewInfo,
                                 const Signature &Sig) {
  reset(NewInfo, Sig);
  if (FindTarget)
    Target = FindTarget(*this);
  // How these two kinds begin depends on what the whole body has.
  if (!MayLegalize || Sig.IsVarArg || Info.NoImplicitFloat) {
    for (const ArgInfo &Param : Sig.Params)
      addBlockParam(BlockId::Entry, Param.VT);
    return;
  }
  ActiveLegalizer = Store->Direct ? &*Store->Direct : &Store->Direct.emplace();
  ActiveLegalizer->beginFunction(*this, *this, *Target);
  PartList Arguments(Sig.Params.size());
  ActiveLegalizer->calls().lowerFormalArguments(Arguments);
  setWholeParams(BlockId::Entry, Arguments);
}

debug::Notes &SelectionDAG::getNotes() const { return Store->Notes; }

void SelectionDAG::setTag(SDValue V, uint64_t Tag) {
  Info.HasSites = true;
  if (V.Id >= Store->Tags.size())
    Store->Tags.resize(V.Id + 1);
  Store->Tags[V.Id] = Tag;
}

uint64_t SelectionDAG::getTag(SDValue V) const {
  return V.Id < Store->Tags.size() ? Store->Tags[V.Id] : 0;
}

Signature SelectionDAG::getSignature() const { return Store->OwnSignature; }

SDValue SelectionDAG::fail(const llvm::Twine &Message, MVT VT) {
  if (Failure.empty())
    Failure = Message.str();
  return getUNDEF(VT);
}

llvm::Error SelectionDAG::takeError() {
  if (Failure.empty())
    return llvm::Error::success();
  llvm::StringRef Name;
  if (Info.Symbol != SymbolId::None)
    Name = (*TheModule)[Info.Symbol].Name;
  return llvm::createStringError("in function '" + Name +
                                 "': " + std::exchange(Failure, {}));
}

NodeDesc SelectionDAG::describe(SDValue V) const {
  const Node &N = Nodes[V.Id];
  return {N.Opc, N.VT, operands(N), N.Payload,
          N.NumResults > 1 ? Nodes[V.Id + 1].VT : MVT()};
}

SDValue SelectionDAG::getLeaf(ISD::NodeType Opc, MVT VT, uint64_t Payload) {
  return {Store->NodeTable.intern(
      mixHash(hashHeader(Opc, VT, BlockId::None), Payload),
      [&](uint32_t Id) {
        const Node &N = Nodes[Id];
        return N.Payload == Payload && N.VT == VT && N.Opc == Opc;
      },
      [&] {
        Node &N = Nodes.emplace();
        N.Opc = Opc;
        N.VT = VT;
        N.Payload = Payload;
        return Nodes.size() - 1;
      })};
}

SDValue SelectionDAG::getWideLeaf(ISD::NodeType Opc, MVT VT,
                                  const llvm::APInt &Bits) {
  std::span Words(Bits.getRawData(), Bits.getNumWords());
  uint64_t Hash = hashHeader(Opc, VT, BlockId::None);
  for (uint64_t Word : Words)
    Hash = mixHash(Hash, Word);
  return {Store->NodeTable.intern(
      Hash,
      [&](uint32_t Id) {
        const Node &N = Nodes[Id];
        return N.Opc == Opc && N.VT == VT &&
               std::ranges::equal(
                   Words, Store->WideWords.slice(N.Ops[0].Id, Words.size()));
      },
      [&] {
        return Nodes.push({.Opc = Opc,
                           .VT = VT,
                           .Ops = {SDValue{Store->WideWords.append(Words)}},
                           .Payload = Words[0]});
      })};
}

SDValue SelectionDAG::appendNode(const NodeDesc &Desc, BlockId Block) {
  bool IsEffect = ISD::hasTrait(Desc.Opc, ISD::Effect);
  bool HasChain = ISD::hasTrait(Desc.Opc, ISD::Effect | ISD::Reads) &&
                  Desc.Opc != ISD::TokenFactor;
  if (ISD::hasTrait(Desc.Opc, ISD::Memory))
    IsEffect |= MemOperand::unpack(Desc.Payload).IsVolatile;

  SDValue V{Nodes.size()};
  Node &N = Nodes.emplace();
  N.Opc = Desc.Opc;
  N.VT = Desc.VT;
  N.Block = Block;
  N.Payload = Desc.Payload;
  N.HasChain = HasChain;
  N.IsEffect = IsEffect;
  uint32_t NumOps = Desc.Ops.size();
  if (NumOps + HasChain <= N.Ops.size()) {
    N.NumInlineOps = NumOps;
    // A loop here would become a call to memcpy.
    if (NumOps > 0)
      N.Ops[0] = Desc.Ops[0];
    if (NumOps > 1)
      N.Ops[1] = Desc.Ops[1];
    if (NumOps > 2)
      N.Ops[2] = Desc.Ops[2];
  } else {
    N.HasPooledOps = true;
    N.Ops[0].Id = OperandPool.append({Desc.Ops.data(), NumOps});
    N.Ops[1].Id = NumOps;
  }
  if (HasChain)
    N.Ops[2] = Chain;
  if (IsEffect)
    Chain = V;
  if (Desc.SecondVT)
    appendResult(V, Desc.SecondVT);
  if (Desc.SecondVT && Desc.Opc >= ISD::FirstTargetEffectOpcode && Target) {
    ArrayRef<uint8_t> Counts = Target->getTables().EffectNodeResults;
    size_t Position = Desc.Opc - ISD::FirstTargetEffectOpcode;
    while (Position < Counts.size() && N.NumResults < Counts[Position])
      appendResult(V, Desc.SecondVT);
  }
  return V;
}

void SelectionDAG::appendResult(SDValue Of, MVT VT) {
  uint8_t Number = Nodes[Of.Id].NumResults++;
  Nodes.push({.Opc = ISD::RESULT,
              .NumInlineOps = 1,
              .VT = VT,
              .Block = Nodes[Of.Id].Block,
              .Ops = {Of},
              .Payload = Number});
}

SDValue SelectionDAG::getUnusualNode(const NodeDesc &Desc) {
  if (ISD::hasTrait(Desc.Opc, ISD::Leaf))
    return getLeaf(Desc.Opc, Desc.VT, Desc.Payload);
  if (ISD::hasTrait(Desc.Opc, ISD::Effect) ||
      (ISD::hasTrait(Desc.Opc, ISD::Memory) &&
       MemOperand::unpack(Desc.Payload).IsVolatile))
    return appendNode(Desc, InsertBlock);

  BlockId Block = InsertBlock;
  if (Desc.Opc == ISD::BUILD_VECTOR && areLiterals(*this, Desc.Ops))
    Block = BlockId::None;
  else if (!Folding)
    return appendNode(Desc, Block);

  SDValue Epoch = ISD::hasTrait(Desc.Opc, ISD::Reads) ? Chain : SDValue();
  uint64_t Hash =
      mixHash(hashHeader(Desc.Opc, Desc.VT, Block) + Epoch.Id, Desc.Payload);
  for (SDValue Op : Desc.Ops)
    Hash = mixHash(Hash, Op.Id);
  return {Store->NodeTable.intern(
      Hash,
      [&](uint32_t Id) {
        const Node &N = Nodes[Id];
        return N.Opc == Desc.Opc && N.VT == Desc.VT && N.Block == Block &&
               N.Payload == Desc.Payload && operands(N) == Desc.Ops &&
               (!N.HasChain || N.getChain() == Epoch) &&
               describe({Id}).SecondVT == Desc.SecondVT;
      },
      [&] { return appendNode(Desc, Block).Id; })};
}

[[gnu::noinline]] ValuePair SelectionDAG::getUnusualPair(const NodeDesc &Desc) {
  uint32_t FirstNewId = Nodes.size();
  SDValue V = getUnusualNode(Desc);
  if (Observer && V.Id < FirstNewId && Nodes[V.Id].Block != BlockId::None)
    Observer->shared(*this, V);
  return {V, Desc.SecondVT ? V.getValue(1) : SDValue()};
}

/// Drops `New`, the last node, if it has a twin. The hash ignores the order of
/// the first two operands, so that b + a finds a + b.
SDValue SelectionDAG::findTwin(SDValue New, SDValue FirstUser) {
  const Node &N = Nodes[New.Id];
  SDValue Found = FirstUser;
  if (!areTwins(Nodes[FirstUser.Id], N))
    Found.Id = Store->NodeTable.intern(
        hashUsualNode(N), [&](uint32_t Id) { return areTwins(Nodes[Id], N); },
        [&] { return New.Id; });
  if (Found != New) {
    Nodes.pop();
    if (Observer) [[unlikely]]
      Observer->shared(*this, Found);
  }
  return Found;
}

/// Finds again the first users that later blocks have displaced.
void SelectionDAG::indexAllBlocks() {
  OldestInBlock = 1;
  Store->FirstUsers.clear();
  for (SDValue V{1}; V.Id != size(); ++V.Id) {
    const Node &N = Nodes[V.Id];
    if (N.IsEffect || N.Opc == ISD::RESULT || !isUsualNode(describe(V)))
      continue;
    uint32_t &FirstUser = Store->getFirstUser(std::ranges::max(N.Ops).Id);
    if (FirstUser == 0)
      FirstUser = V.Id;
    else
      Store->NodeTable.intern(
          hashUsualNode(N), [&](uint32_t Id) { return areTwins(Nodes[Id], N); },
          [&] { return V.Id; });
  }
}

ValuePair SelectionDAG::getRawNode(const NodeDesc &Desc) {
  return answerRaw(Desc);
}

[[gnu::noinline]] ValuePair SelectionDAG::legalizeNode(const NodeDesc &Desc) {
  // Constants are legal at any type.
  if (Desc.Opc == ISD::BUILD_VECTOR && areLiterals(*this, Desc.Ops))
    return getRawNode(Desc);
  if (LegalizeDepth == MaxLegalizeDepth)
    fail(llvm::Twine("the lowering of ") + ISD::getOpcodeName(Desc.Opc) +
         " on " + Desc.VT.getName() + " does not come to an end");
  // After a refusal the open requests must unwind, not try again.
  if (hasFailed())
    return getRawNode(Desc);
  ++LegalizeDepth;
  ValuePair Result = ActiveLegalizer->legalize(Desc);
  --LegalizeDepth;
  return Result;
}

[[gnu::noinline]] ValuePair SelectionDAG::getFoldedNode(const NodeDesc &Desc) {
  if (Folding && FoldDepth != MaxFoldDepth &&
      !(Info.FlushesDenormals && computesWithDenormal(*this, Desc))) {
    ++FoldDepth;
    ValuePair Folded = foldNode(*this, Desc);
    --FoldDepth;
    if (Folded.First || Folded.Second)
      return {Folded.First,
              Folded.Second == DroppedEffect ? SDValue() : Folded.Second};
  }
  return answerUnfolded(Desc);
}

ValuePair SelectionDAG::getNode(const NodeDesc &Desc) { return answer(Desc); }

SDValue SelectionDAG::getNode(ISD::NodeType Opc, MVT VT, SDValue A) {
  return answer({Opc, VT, A}).First;
}

SDValue SelectionDAG::getNode(ISD::NodeType Opc, MVT VT, SDValue A, SDValue B) {
  return answer({Opc, VT, {A, B}}).First;
}

uint64_t SelectionDAG::internShuffleMask(ArrayRef<int> Mask) {
  uint64_t Hash = 1;
  for (int Lane : Mask)
    Hash = mixHash(Hash, Lane);
  return Store->MaskTable.intern(
      Hash, [&](uint32_t Id) { return getShuffleMask(Id) == Mask; },
      [&] {
        Store->Masks.push(Mask.size());
        return Store->Masks.append({Mask.data(), Mask.size()});
      });
}

ArrayRef<int> SelectionDAG::getShuffleMask(uint64_t Payload) const {
  auto Mask = Store->Masks.slice(Payload, Store->Masks[Payload - 1]);
  return {Mask.data(), Mask.size()};
}
