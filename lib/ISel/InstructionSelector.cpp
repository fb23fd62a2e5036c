// One backward walk, from the last block of the reverse postorder to the first
// node of the entry, meets every user before the value that it uses. So a node
// that all of its users have folded is never asked for, and is skipped.
//
// Instructions pile up in that order too, and are turned round at the end.

#include "dagsel/ISel/InstructionSelector.h"

#include "ISel/Notes.h"
#include "ISel/PatternEmitter.h"
#include "ISel/Sites.h"
#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/Machine/CallConv.h"
#include "dagsel/Support/Branchless.h"
#include "dagsel/Support/Growth.h"

#include "llvm/Support/Error.h"

using namespace dagsel;
using llvm::ArrayRef;

namespace {

struct WalkStorage : SelectionStorage {
  /// By BlockId: its position in the machine function.
  std::vector<uint32_t> BlockNumbers;
  std::vector<MachineOperand> Arguments;
  std::vector<VirtReg> Renamed;
  /// With debug info or sites, by instruction: the node that it was selected
  /// for.
  std::vector<SDValue> Roots;
};

class Walk : public PatternEmitter {
public:
  Walk(const SelectionDAG &DAG, const TargetSelector &Target,
       const Schedule &Order, MachineFunction &MF, WalkStorage &Memory,
       SelectionTrace *Trace)
      : PatternEmitter(DAG, Target, Order, MF, Memory, Trace), Memory(Memory) {}

  void run() {
    ArrayRef<BlockId> Blocks = Order.blocks();
    Memory.BlockNumbers.resize(DAG.getNumBlocks());
    for (uint32_t I = 0; I != Blocks.size(); ++I)
      Memory.BlockNumbers[index(Blocks[I])] = I;
    MF.Blocks.resize(Blocks.size());
    Memory.Roots.clear();
    for (BlockNumber = Blocks.size(); BlockNumber-- != 0;)
      selectBlock(Blocks[BlockNumber], MF.Blocks[BlockNumber]);

    MF.VirtRegClasses.resize(NumRegisters);
    reverseSince(0);
    for (MachineBlock &Each : MF.Blocks)
      Each.FirstInstr = MF.Instrs.size() - Each.FirstInstr - Each.NumInstrs;
    resolveAliases();
  }

  /// Of the values that share a register, the oldest is the one that fills it.
  void finishTrace() {
    Trace->ValueOfRegister.resize(MF.VirtRegClasses.size());
    for (SDValue V{DAG.size()}; --V.Id != 0;)
      if (isInRegister(V))
        Trace->ValueOfRegister[index(RegisterOf[V.Id])] = V;
  }

  llvm::Error finishNotes() {
    std::ranges::reverse(Memory.Roots);
    auto FindRegister = [&](SDValue V) -> std::optional<VirtReg> {
      if (!isInRegister(V))
        return std::nullopt;
      VirtReg Reg = RegisterOf[V.Id];
      return Memory.Aliases.empty() ? Reg : Memory.Renamed[index(Reg)];
    };
    if (DAG.Info.HasSites)
      if (llvm::Error Refusal =
              selectSites(DAG, Order, Memory.Roots, FindRegister, MF))
        return Refusal;
    if (DAG.Info.Debug)
      selectNotes(DAG, Order, Memory.Roots, FindRegister, MF);
    return llvm::Error::success();
  }

private:
  void reverseSince(size_t First, SDValue Root = {}) {
    if (MF.Instrs.size() - First > 1)
      std::reverse(MF.Instrs.begin() + First, MF.Instrs.end());
    if (IsWatched) [[unlikely]]
      noteRoot(First, Root);
  }

  [[gnu::noinline]] void noteRoot(size_t First, SDValue Root) {
    while (Memory.Roots.size() < MF.Instrs.size())
      Memory.Roots.push_back(Root);
    if (!Trace)
      return;
    std::vector<uint32_t> &Owners = Trace->RootOfInstr;
    Owners.resize(MF.Instrs.size(), SelectionTrace::NoRoot);
    std::reverse(Owners.begin() + First, Owners.end());
  }

  bool isNeeded(SDValue V) const {
    const Node &N = DAG[V];
    if (N.NumResults > 1 || N.Opc == ISD::TokenFactor) [[unlikely]]
      return N.Opc != ISD::TokenFactor &&
             (N.IsEffect || isInRegister(V) || isInRegister(V.getValue(1)));
    return anyHolds(N.IsEffect, isInRegister(V));
  }

  void selectBlock(BlockId B, MachineBlock &Out) {
    enterBlock(B);
    Out.Label = DAG.getBlockLabel(B);
    Out.FirstInstr = MF.Instrs.size();
    // Constant arguments come before the terminator's compare.
    addEdges(B, Out);
    for (size_t Unturned = Out.FirstInstr; Position-- != 0;) {
      if (SDValue V = BlockNodes[Position]; isNeeded(V)) {
        selectNode(V);
        reverseSince(std::exchange(Unturned, MF.Instrs.size()), V);
      }
    }
    if (B == BlockId::Entry)
      addArguments();
    else
      addParams(B, Out);
    Out.NumInstrs = MF.Instrs.size() - Out.FirstInstr;
  }

  /// Values are seldom equal to a given one, and seldom negative.
  int8_t guessOutcome(const Node &Branch) const {
    if (Branch.Opc != ISD::BRCOND || DAG.getOpcode(Branch.Ops[0]) != ISD::SETCC)
      return 0;
    const Node &Compare = DAG[Branch.Ops[0]];
    const Node &Bound = DAG[Compare.Ops[1]];
    bool IsZero = Bound.Opc == ISD::Constant && Bound.getSExtValue() == 0;
    bool IsMinusOne = Bound.Opc == ISD::Constant && Bound.getSExtValue() == -1;
    bool IsBitTest = IsZero && DAG.getOpcode(Compare.Ops[0]) == ISD::AND;
    switch (Compare.getCondCode()) {
    case ISD::SETEQ:
      return IsBitTest ? 0 : -1;
    case ISD::SETNE:
      return IsBitTest ? 0 : 1;
    case ISD::SETLT:
    case ISD::SETLE:
      return IsZero ? -1 : 0;
    case ISD::SETGT:
    case ISD::SETGE:
      return IsZero || IsMinusOne ? 1 : 0;
    default:
      return 0;
    }
  }

  void addEdges(BlockId B, MachineBlock &Out) {
    Out.Guess = guessOutcome(DAG[Order.nodes(B).back()]);
    ArrayRef<Edge> Edges = DAG.edges(B);
    Out.FirstEdge = MF.Edges.size();
    Out.NumEdges = Edges.size();
    for (const Edge &Each : Edges) {
      MF.Edges.push_back({Memory.BlockNumbers[index(Each.Target)],
                          static_cast<uint32_t>(MF.EdgeArgs.size()),
                          Each.Weight});
      for (unsigned I = 0; I != Each.Args.size(); ++I)
        if (Order.isLiveParam(DAG.getParam(Each.Target, I)))
          MF.EdgeArgs.push_back(getRegister(Each.Args[I]));
    }
  }

  void addParams(BlockId B, MachineBlock &Out) {
    Out.FirstParam = MF.Params.size();
    for (unsigned I = 0, End = DAG.getNumParams(B); I != End; ++I)
      if (SDValue Param = DAG.getParam(B, I); Order.isLiveParam(Param))
        MF.Params.push_back(getHomeRegister(Param));
    Out.NumParams = MF.Params.size() - Out.FirstParam;
  }

  void addArguments() {
    Memory.Arguments.clear();
    for (auto [I, Reg] : llvm::enumerate(DAG.getEntryRegisters()))
      if (SDValue Param = DAG.getParam(BlockId::Entry, I); isInRegister(Param))
        Memory.Arguments.push_back(
            MachineOperand::def(RegisterOf[Param.Id], Reg));
    MF.append(TargetOpcode::ARGUMENTS, Memory.Arguments);
  }

  void resolveAliases() {
    if (Memory.Aliases.empty())
      return;
    Memory.Renamed.resize(MF.VirtRegClasses.size());
    VirtReg *Renamed = Memory.Renamed.data();
    for (uint32_t I = 0, End = Memory.Renamed.size(); I != End; ++I)
      Renamed[I] = VirtReg{I};
    for (auto [Alias, Reg] : llvm::reverse(Memory.Aliases))
      Renamed[index(Alias)] = Renamed[index(Reg)];
    // A branch on the kind of operand would be mispredicted all the time.
    for (MachineOperand &Op : MF.Operands) {
      uint32_t Reg = Op.Value & -uint32_t{Op.isVirtual()};
      Op.Value ^= (Reg ^ index(Renamed[Reg])) & -uint32_t{Op.isVirtual()};
    }
    for (VirtReg &Arg : MF.EdgeArgs)
      Arg = Renamed[index(Arg)];
  }

  WalkStorage &Memory;
  const bool IsWatched = Trace || DAG.Info.Debug || DAG.Info.HasSites;
};

} // namespace

class InstructionSelector::Impl {
public:
  Schedule Order;
  WalkStorage Memory;
  SDValue Unmatched;
};

InstructionSelector::InstructionSelector() : Self(std::make_unique<Impl>()) {}
InstructionSelector::~InstructionSelector() = default;

void InstructionSelector::setFastTier(bool Enabled) {
  Self->Memory.IsFastTier = Enabled;
}

llvm::Error InstructionSelector::select(const SelectionDAG &DAG,
                                        const TargetSelector &Target,
                                        MachineFunction &MF,
                                        SelectionTrace *Trace) {
  MF.clear();
  constexpr size_t UsualOperandsPerNode = 6;
  reserveAmply(MF.Operands, UsualOperandsPerNode * DAG.size());
  reserveAmply(MF.Instrs, DAG.size());
  reserveAmply(MF.Blocks, size_t{2} * DAG.getNumBlocks());
  reserveAmply(MF.Edges, size_t{2} * DAG.getNumBlocks());
  MF.Tables = Target.Machine;
  MF.Symbols = &DAG.getModule();
  MF.Info = DAG.Info;
  MF.Convention = DAG.getSignature().Convention;
  MF.ReservedByUser = Target.ReservedByUser;
  MF.CalleeSavedUnits =
      MF.Tables->Frames->getSaves(MF.Convention).Units & ~MF.ReservedByUser;
  llvm::append_range(MF.Frame, DAG.frameObjects());
  Self->Order.compute(DAG);
  if (Trace)
    *Trace = {{}, {}, {}, Self->Order.blocks().vec()};

  Walk TheWalk(DAG, Target, Self->Order, MF, Self->Memory, Trace);
  TheWalk.run();
  MF.Info.KeepFramePointer |= MF.HasCalls && MF.Info.KeepFramePointerUnlessLeaf;
  if (Trace)
    TheWalk.finishTrace();
  Self->Unmatched = TheWalk.Unmatched;
  if (TheWalk.Unmatched)
    return llvm::createStringError(TheWalk.Failure);
  if (DAG.Info.PinnedRegister != 0) [[unlikely]]
    if (llvm::Error Refusal = pinRegister(MF))
      return Refusal;
  if (DAG.Info.Debug || DAG.Info.HasSites) [[unlikely]]
    return TheWalk.finishNotes();
  return llvm::Error::success();
}

SDValue InstructionSelector::getUnmatchedNode() const {
  return Self->Unmatched;
}
