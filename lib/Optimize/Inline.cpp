// Puts the bodies of small functions in the place of their calls. A callee has
// been optimized before its callers, so its size is known, and the calls that
// are left in it are not looked at again unless an argument names their target.

#include "Optimize/Passes.h"
#include "dagsel/Support/StackMap.h"

#include "llvm/ADT/DenseMap.h"

namespace dagsel::opt {
namespace {

// A call is inlined if the callee's size, less what the call itself costs, is
// within the sum of the allowances that apply.
constexpr uint32_t CallCost = 4;
constexpr uint32_t BaseAllowance = 8, LoopAllowance = 48, HintAllowance = 32,
                   ConstantAllowance = 8, ColdAllowance = 16;
/// The slot may then leave memory.
constexpr uint32_t SlotAllowance = 48;
/// Such a callee moves, and is not copied.
constexpr uint32_t CalledOnceAllowance = 400;
constexpr uint32_t MaxTemplateSize = 2000;
/// A recursive caller has the callee's frame at each level.
constexpr uint64_t MaxFrameSize = 512, MaxFrameGrowth = 1024;
constexpr uint8_t Log2LeastStackAlign = 3;
/// A function grows by no more than this, and so many times its own size.
constexpr int64_t FreeGrowth = 3000, GrowthFactor = 3;

bool dependsOnOwnFrame(ISD::NodeType Opc) {
  return (Opc >= ISD::DYNAMIC_STACKALLOC && Opc <= ISD::VASTART) ||
         Opc == ISD::POP_ARGUMENTS || Opc == ISD::INLINE_ASM ||
         Opc == ISD::STACK_MAP;
}

bool hasPlainFrame(const FunctionInfo &Info) {
  return !Info.Exceptions && !Info.HasStackGuard && !Info.SavesAllIntegers &&
         !Info.HasErrorCode && !Info.RestoresPinned && Info.NumEntryNops == 0 &&
         Info.EntryHook == SymbolId::None && Info.WantedStackAlign == 0;
}

bool haveSameTypes(llvm::ArrayRef<ArgInfo> A, llvm::ArrayRef<ArgInfo> B) {
  return std::ranges::equal(A, B, [](const ArgInfo &X, const ArgInfo &Y) {
    return X.VT == Y.VT && ((X.Flags | Y.Flags) & ArgInfo::ByVal) == 0;
  });
}

class Inliner {
public:
  Inliner(Workspace &W, Records &Shared) : W(W), Code(W.Code), Shared(Shared) {}
  bool run();

private:
  struct Site {
    uint32_t Block;
    bool IsInLoop, IsCold;
  };

  bool fits(const Template &Callee, const Signature &Sig) const;
  const Template *choose(Site At, SDValue Call) const;
  bool dropStackMap(SDValue Call, const Template &Callee);
  uint32_t mapScope(uint32_t Scope);
  uint32_t mapLocation(SDValue V);
  SDValue map(SDValue V);
  void copyNodes(Site At, uint32_t Old, bool MayTailCall);
  void copyEnding(uint32_t Old, uint32_t Rest);
  bool hasCall(uint32_t B) const;
  uint32_t split(uint32_t B, SDValue Before, SDValue Call);
  void expand(Site At, SDValue Before, SDValue Call, const Template &Callee);

  Workspace &W;
  Body &Code;
  Records &Shared;
  std::vector<Site> Sites;
  /// The nodes from here on came of inlining.
  uint32_t FirstCopied = 0;
  llvm::SmallVector<SDValue, 4> Revealed;
  int64_t Budget = 0;
  uint64_t FrameBudget = MaxFrameGrowth;

  // The call at hand.
  const Body *From = nullptr;
  /// By value of the callee. Those below `FirstOfCall` may be an earlier one's.
  std::vector<SDValue> &Map = W.Values;
  uint32_t FirstOfCall = 0;
  llvm::SmallVector<uint32_t, 16> BlockMap;
  llvm::DenseMap<uint32_t, uint32_t> Scopes, Locations;
  uint32_t CallLocation = 0;
};

bool Inliner::fits(const Template &Callee, const Signature &Sig) const {
  const Body &Other = *Callee.Code;
  return !Sig.MustTailCall && !Sig.IsNeverInlined && !Sig.IsVarArg &&
         Sig.Convention == Other.Own.Convention &&
         haveSameTypes(Sig.Params, Other.Own.Params) &&
         haveSameTypes(Sig.Results, Other.Own.Results) &&
         Code.CPU == Other.CPU && Code.Features == Other.Features &&
         Code.Info.FlushesDenormals == Other.Info.FlushesDenormals &&
         Code.Info.NoImplicitFloat == Other.Info.NoImplicitFloat &&
         (Other.Info.PinnedRegister == Code.Info.PinnedRegister ||
          (Other.Info.PinnedRegister == 0 && !Callee.CallsOtherConventions)) &&
         !(Callee.IsOveraligned && Code.Info.HasSites) &&
         Callee.FrameSize <= (Code.Info.HasStackGuard ? 0 : FrameBudget);
}

const Template *Inliner::choose(Site At, SDValue Call) const {
  llvm::ArrayRef<SDValue> Ops = Code.operands(Call);
  const Library::Entry *Known = W.Known.findCallee(Code[Code.resolve(Ops[0])]);
  if (!Known || !Known->Inlined || Code.Tags.count(Call.Id) ||
      (Call.Id >= FirstCopied && !llvm::is_contained(Revealed, Call)))
    return nullptr;
  const Template &Callee = *Known->Inlined;
  const FunctionInfo &Advice = Callee.Code->Info;
  uint32_t Allowance = CallCost + Ops.size();
  if (!At.IsCold && !Code.Info.OptimizeForSize) {
    Allowance += BaseAllowance + (At.IsInLoop ? LoopAllowance : 0) +
                 (Advice.IsWorthInlining ? HintAllowance : 0) +
                 std::min(Callee.ColdSize, ColdAllowance);
    for (SDValue Arg : Ops.drop_front())
      if (const Node &N = Code[Code.resolve(Arg)]; N.Block == BlockId::None)
        Allowance +=
            N.Opc == ISD::FrameIndex ? SlotAllowance : ConstantAllowance;
  }
  // Such a callee does so much that the call adds little.
  if (Callee.HasLoops && Callee.HasCalls)
    Allowance /= 2;
  if (Known->IsCalledOnce && !At.IsCold)
    Allowance += CalledOnceAllowance;
  // Only a call that ends its block can lead to a landing pad.
  bool IsCaught = Code.getEnding(At.Block) == ISD::BR_UNWIND;
  return (Callee.Size <= Allowance || Advice.IsAlwaysInlined) &&
                 Callee.Size < Budget && !(IsCaught && Callee.HasCalls) &&
                 fits(Callee, Shared.Signatures[Code[Call].Payload])
             ? &Callee
             : nullptr;
}

/// Returns false if the call has a stack map that must stay. A callee that
/// calls nothing cannot collect, so the references need not be listed for it.
bool Inliner::dropStackMap(SDValue Call, const Template &Callee) {
  SDValue Found = Code.Info.HasSites ? Code.Links[Call.Id].Next : SDValue();
  while (Found && Code[Found].Opc != ISD::CALL &&
         Code[Found].Opc != ISD::STACK_MAP)
    Found = Code.Links[Found.Id].Next;
  if (Code[Found].Opc != ISD::STACK_MAP)
    return true;
  llvm::ArrayRef<SDValue> Ops = Code.operands(Found);
  if (Callee.HasCalls || Code[Ops[StackMap::FlagsOperand]].Payload != 0)
    return false;
  for (SDValue Keep : Ops.drop_front(StackMap::FirstValueOperand))
    Code.replace(Keep, Code[Keep].Ops[0]);
  Code.replace(Found, {});
  return true;
}

uint32_t Inliner::mapScope(uint32_t Scope) {
  debug::Function &Own = *Code.Debug;
  const debug::Function &Other = *From->Debug;
  llvm::SmallVector<uint32_t, 8> Missing;
  for (uint32_t At = Scope; !Scopes.contains(At);
       At = Other.Scopes[At].Parent) {
    Missing.push_back(At);
    if (At == 0)
      break;
  }
  for (uint32_t At : llvm::reverse(Missing)) {
    debug::Scope Made = Other.Scopes[At];
    Made.Parent =
        At == 0 ? Own.Locations[CallLocation].Scope : Scopes[Made.Parent];
    Made.Depth = Own.Scopes[Made.Parent].Depth + 1;
    if (At == 0) {
      Made.Call = CallLocation;
    } else if (Made.Call != 0) {
      Own.Locations.push_back(Other.Locations[Made.Call]);
      Own.Locations.back().Scope = Made.Parent;
      Made.Call = Own.Locations.size() - 1;
    }
    Scopes[At] = Own.Scopes.size();
    Own.Scopes.push_back(Made);
  }
  return Scopes[Scope];
}

/// Code that has no debug info of its own belongs to the line of the call.
uint32_t Inliner::mapLocation(SDValue V) {
  if (CallLocation == 0 || !From->Debug)
    return CallLocation;
  uint32_t Old = From->getLocation(V);
  if (Old == 0)
    return 0;
  if (uint32_t Known = Locations.lookup(Old))
    return Known;
  debug::Location Made = From->Debug->Locations[Old];
  Made.Scope = mapScope(Made.Scope);
  Code.Debug->Locations.push_back(Made);
  return Locations[Old] = Code.Debug->Locations.size() - 1;
}

/// Only a leaf is not mapped before its users are.
SDValue Inliner::map(SDValue V) {
  if (!From->isLeaf(V) || Map[V.Id].Id >= FirstOfCall)
    return Map[V.Id];
  SDValue Made =
      Code.addCopy(*From, V, 0, [&](SDValue Lane) { return map(Lane); });
  if (Node &N = Code[Made]; N.Opc == ISD::FrameIndex) {
    Code.Frame.push_back(From->Frame[N.Payload]);
    Code.Frame.back().SharedSlot = 0;
    N.Payload = Code.Frame.size() - 1;
  }
  return Map[V.Id] = Made;
}

void Inliner::copyNodes(Site At, uint32_t Old, bool MayTailCall) {
  constexpr size_t MaxRevealed = 32;
  size_t NumRevealed = Revealed.size();
  for (SDValue V : From->nodes(Old)) {
    SDValue Made = Code.addCopy(*From, V, mapLocation(V),
                                [&](SDValue Op) { return map(Op); });
    Code.append(Code.Blocks[At.Block], Made);
    for (unsigned I = 0; I != Code[Made].NumResults; ++I)
      Map[V.Id + I] = Made.getValue(I);
    if (Code[Made].Opc != ISD::CALL)
      continue;
    // Its arguments may now point into the frame that it would give up.
    if (Signature Sig = Shared.Signatures[Code[Made].Payload];
        Sig.MayTailCall && !MayTailCall) {
      Sig.MayTailCall = false;
      Code[Made].Payload = Shared.Signatures.size();
      Shared.Signatures.push_back(Sig);
    }
    if (!From->isLeaf(From->operands(V)[0]) &&
        Code.isLeaf(Code.operands(Made)[0]) && Revealed.size() != MaxRevealed)
      Revealed.push_back(Made);
  }
  if (Revealed.size() != NumRevealed)
    Sites.push_back({At.Block, /*IsInLoop=*/true, At.IsCold});
}

void Inliner::copyEnding(uint32_t Old, uint32_t Rest) {
  auto MapList = [&](llvm::ArrayRef<SDValue> Values) {
    llvm::SmallVector<SDValue, 8> Mapped;
    for (SDValue V : Values)
      Mapped.push_back(map(V));
    return Code.addList(Mapped);
  };
  uint32_t B = BlockMap[Old];
  SDValue Last = From->Blocks[Old].Terminator;
  if ((*From)[Last].Opc == ISD::RET)
    return Code.setJump(B, {Rest, 0, MapList(From->operands(Last))},
                        mapLocation(Last));
  Code.Blocks[B].Terminator = Code.addCopy(*From, Last, mapLocation(Last),
                                           [&](SDValue Op) { return map(Op); });
  Code.Blocks[B].Exits = {static_cast<uint32_t>(Code.Exits.size()),
                          From->Blocks[Old].Exits.Count};
  for (const Exit &Out : From->exits(Old))
    Code.Exits.push_back(
        {BlockMap[Out.Target], Out.Weight, MapList(From->list(Out.Args))});
}

bool Inliner::hasCall(uint32_t B) const {
  SDValue V = Code.Blocks[B].First;
  while (V && Code[V].Opc != ISD::CALL && Code[V].Opc != ISD::INLINE_ASM)
    V = Code.Links[V.Id].Next;
  return bool(V);
}

/// Takes the call out, and returns a block that has what followed it. That
/// block's parameters replace the results.
uint32_t Inliner::split(uint32_t B, SDValue Before, SDValue Call) {
  uint32_t Rest = Code.addBlock();
  Block &Head = Code.Blocks[B], &Tail = Code.Blocks[Rest];
  Tail.First = Code.Links[Call.Id].Next;
  Tail.Last = Tail.First ? Head.Last : SDValue();
  Tail.Terminator = Head.Terminator;
  Tail.Exits = Head.Exits;
  (Before ? Code.Links[Before.Id].Next : Head.First) = {};
  Head.Last = Before;

  if (Code.getEnding(Rest) == ISD::BR_UNWIND && !hasCall(Rest))
    Code.setJump(Rest, Code.exits(Rest)[1]);
  llvm::SmallVector<SDValue, 2> Results;
  for (const ArgInfo &Each : From->Own.Results) {
    Results.push_back(Code.addParam(Each.VT));
    Code.replace(Call.getValue(Results.size() - 1), Results.back());
  }
  Tail.Params = Code.addList(Results);
  return Rest;
}

void Inliner::expand(Site At, SDValue Before, SDValue Call,
                     const Template &Callee) {
  From = Callee.Code.get();
  Budget -= Callee.Size + 1;
  Code.Info.ProbesStack |= From->Info.ProbesStack;
  Code.Info.KeepsCallsApart |= From->Info.KeepsCallsApart;
  Code.Info.HasSites |= From->Info.HasSites;
  Code.Info.NoJumpTables |= From->Info.NoJumpTables;
  CallLocation = Code.getLocation(Call);
  Scopes.clear();
  Locations.clear();
  Map.resize(std::max(Map.size(), From->Nodes.size()));
  FirstOfCall = Code.Nodes.size();
  FrameBudget -= Callee.FrameSize;
  for (auto [Param, Arg] :
       llvm::zip_equal(From->params(0), Code.operands(Call).drop_front()))
    Map[Param.Id] = Code.resolve(Arg);
  bool MayTailCall = Shared.Signatures[Code[Call].Payload].MayTailCall;
  uint32_t Rest = split(At.Block, Before, Call);
  Sites.push_back({Rest, At.IsInLoop, At.IsCold});

  BlockMap.resize(From->Blocks.size());
  BlockMap[0] = At.Block;
  for (uint32_t Old : llvm::drop_begin(Callee.Order)) {
    llvm::SmallVector<SDValue, 8> Params;
    for (SDValue Param : From->params(Old))
      Params.push_back(Map[Param.Id] = Code.addParam((*From)[Param].VT));
    BlockMap[Old] = Code.addBlock();
    Code.Blocks.back().Params = Code.addList(Params);
  }
  for (uint32_t Old : Callee.Order) {
    copyNodes({BlockMap[Old], At.IsInLoop, At.IsCold}, Old, MayTailCall);
    copyEnding(Old, Rest);
  }
}

bool Inliner::run() {
  Map.clear();
  FirstCopied = Code.Nodes.size();
  Budget = FreeGrowth + GrowthFactor * FirstCopied;
  size_t NumBlocks = Code.Blocks.size();
  // The calls in loops are the first to draw on the budget.
  for (bool InLoop : {false, true})
    for (uint32_t B : W.Graph.order())
      if ((W.Graph.getLoop(B) != None) == InLoop)
        Sites.push_back({B, InLoop, Code.getEnding(B) == ISD::UNREACHABLE});
  while (!Sites.empty()) {
    Site At = Sites.back();
    Sites.pop_back();
    SDValue Before;
    for (SDValue V : Code.nodes(At.Block)) {
      if (Code[V].Opc == ISD::CALL)
        if (const Template *Callee = choose(At, V);
            Callee && dropStackMap(V, *Callee)) {
          expand(At, Before, V, *Callee);
          break;
        }
      Before = V;
    }
  }
  for (SDValue V; Code.Info.HasSites && V.Id != FirstCopied; ++V.Id)
    if (Code[V].Opc == ISD::RELOCATE && Code[Code[V].Ops[0]].Opc == Replaced)
      Code.replace(V, Code[V].Ops[0]);
  return Code.Blocks.size() != NumBlocks;
}

} // namespace

std::unique_ptr<Template> makeTemplate(const Workspace &W) {
  const Body &Code = W.Code;
  if (Code.Own.IsVarArg || !hasPlainFrame(Code.Info) ||
      llvm::any_of(Code.Blocks,
                   [](const Block &B) { return B.Label != SymbolId::None; }))
    return nullptr;
  Template Made;
  for (uint32_t B : W.Graph.order()) {
    uint32_t Before = Made.Size;
    Made.Size += Code.measureEnding(B, W.Known.Shared);
    for (SDValue V : Code.nodes(B)) {
      const Node &N = Code[V];
      if (dependsOnOwnFrame(N.Opc) || Made.Size > MaxTemplateSize)
        return nullptr;
      if (N.Opc != ISD::CALL) {
        // These mostly become a part of their users.
        Made.Size += N.Opc != ISD::TRUNCATE && N.Opc != ISD::SETCC &&
                     (N.Opc != ISD::ADD || !Code.isLeaf(N.Ops[1]));
        continue;
      }
      const Signature &Sig = W.Known.Shared.Signatures[N.Payload];
      if (Sig.MustTailCall)
        return nullptr;
      Made.CallsOtherConventions |= Sig.Convention != CallConv::C;
      Made.Size += CallCost + Code.operands(V).size();
      Made.HasCalls = true;
    }
    if (B != 0 && Code.getEnding(B) == ISD::UNREACHABLE)
      Made.ColdSize += Made.Size - Before;
  }
  for (uint32_t Id = 0; Id != Code.Nodes.size(); ++Id)
    if (Code.Nodes[Id].Opc == ISD::FrameIndex && Code.Links[Id].Uses != 0) {
      const FrameObject &Object = Code.Frame[Code.Nodes[Id].Payload];
      Made.FrameSize += std::min(Object.Size, MaxFrameSize + 1);
      Made.IsOveraligned |= Object.Log2Align > Log2LeastStackAlign;
      if (Object.Role != FrameObject::Local || Made.FrameSize > MaxFrameSize)
        return nullptr;
    }
  if (Made.Size > MaxTemplateSize)
    return nullptr;
  Made.HasLoops = !W.Graph.loops().empty();
  Made.Order = W.Graph.order().vec();
  return std::make_unique<Template>(std::move(Made));
}

bool inlineCalls(Workspace &W, Records &Shared) {
  return Inliner(W, Shared).run();
}

} // namespace dagsel::opt
