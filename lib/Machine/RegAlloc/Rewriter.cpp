// First the operands get their locations, and the gaps their moves. Then one
// pass copies the instructions and fills the gaps. The moves of an edge go at
// the end of its source or the start of its target, if no other edge passes
// there or would notice them. Otherwise they get a block of their own.

#include "Machine/RegAlloc/Rewriter.h"

#include "dagsel/Machine/BlockEditor.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace dagsel::regalloc {

static constexpr uint32_t MaxRepeatDistance = 32;

void Rewriter::run(std::vector<RegUnitMask> &LiveOuts) {
  MachineFunction &MF = *State.MF;
  Spills.run();
  placeOperands();
  addGapMoves();
  findLiveOuts(LiveOuts);
  Pending.reset();
  Edges.reset();
  EdgesToSplit.clear();
  uint32_t NumBlocks = MF.Blocks.size();
  HasEdgeMoves.assign(NumBlocks, false);
  for (const EdgeCopy &Copy : State.EdgeCopies)
    HasEdgeMoves[Copy.Block] = true;

  MF.restartInstrs();
  for (uint32_t Id = 0; Id != NumBlocks; ++Id) {
    EarlyUnits = State.Flow->predecessors(Id).size() == 1 ? EarlyUnits : 0;
    FirstEarlyMove = None;
    rewriteBlock(Id);
    if (FirstEarlyMove != None)
      dropRepeatedMoves(Id, LiveOuts);
  }
  for (FlowGraph::Predecessor Edge : EdgesToSplit) {
    LiveOuts.push_back(
        State.Busy.at(State.BlockStarts[MF.Edges[Edge.Edge].Target]));
    uint32_t First = MF.Instrs.size();
    addEdgeMoves(Edge);
    emitEdge(Edge);
    Edges.split(Edge, First);
  }
  for (MachineBlock &Block : MF.Blocks)
    Block.NumParams = 0;
}

/// Fixed and tied operands are set right afterwards.
void Rewriter::placeOperands() {
  MachineOperand *Operands = State.MF->Operands.data();
  for (const Reference &Each : State.References)
    if (State.Values[Each.Value].Web != None) [[likely]]
      setLocation(Operands[Each.Operand],
                  State.locate(Each.Value, Each.What.getEnd() - 1));
  Operands[State.SpareOperand] = {};
}

void Rewriter::addGapMoves() {
  MachineFunction &MF = *State.MF;
  for (const Tie &T : State.Ties) {
    Location Place = State.locate(T.Def, T.Slot);
    setLocation(MF.operands(MF.Instrs[T.Instr])[T.UseNo], Place);
    Spills.addMove(T.Slot, Place, State.locateSource(T.Source, T.Slot),
                   T.Source, Move::TiedUse);
  }
  for (auto [Operand, Id, Slot, Reg] : State.FixedUses) {
    setLocation(MF.Operands[Operand], Location::reg(Reg));
    Spills.addMove(Slot, Location::reg(Reg), State.locateSource(Id, Slot), Id,
                   Move::FixedUse);
  }
  for (auto [Operand, Id, Slot, Reg] : llvm::reverse(State.FixedDefs)) {
    setLocation(MF.Operands[Operand], Location::reg(Reg));
    if (State.Values[Id].End != Slot)
      Spills.addMove(Slot, State.locate(Id, Slot), Location::reg(Reg), Id,
                     Move::FixedDef);
  }
}

void Rewriter::findLiveOuts(std::vector<RegUnitMask> &LiveOuts) const {
  const MachineFunction &MF = *State.MF;
  LiveOuts.resize(MF.Blocks.size());
  for (uint32_t Id = 0; Id != LiveOuts.size(); ++Id)
    LiveOuts[Id] = State.Busy.at(State.BlockStarts[Id + 1] - 1);
  for (auto [Block, Edge] : State.Flow->allPredecessors())
    LiveOuts[Block] |= State.Busy.at(State.BlockStarts[MF.Edges[Edge].Target]);
}

void Rewriter::rewriteBlock(uint32_t Id) {
  MachineFunction &MF = *State.MF;
  MachineBlock &Block = MF.Blocks[Id];
  llvm::ArrayRef<MachineInstr> Instrs(MF.OldInstrs.data() + Block.FirstInstr,
                                      Block.NumInstrs);
  Block.FirstInstr = MF.Instrs.size();
  if (allHold(Block.NumParams != 0, State.Flow->predecessors(Id).size() == 1)) {
    addEdgeMoves(State.Flow->predecessors(Id).front());
    emitEdge(State.Flow->predecessors(Id).front());
  }

  uint32_t Slot = State.BlockStarts[Id] + 2, Exit = State.BlockExits[Id];
  uint32_t EdgeSlot = pick(HasEdgeMoves[Id], Exit, None);
  for (MachineInstr MI : Instrs) {
    if (Spills.hasMoves(Slot))
      emitGap(Slot);
    if (Slot == EdgeSlot)
      emitExits(Id, true);
    if (MI.Opcode != TargetOpcode::COPY)
      MF.Instrs.push_back(MI);
    Slot += 2;
  }
  if (allHold(Slot == Exit, Spills.hasMoves(Exit)))
    emitGap(Slot);
  if (Slot == EdgeSlot)
    emitExits(Id, false);
  Block.NumInstrs = MF.Instrs.size() - Block.FirstInstr;
}

void Rewriter::emitGap(uint32_t Slot) {
  Spills.forEachMove(Slot, [&](const Move &M) { Pending.add(M); });
  Pending.emit(State.Busy.at(Slot - 1) | State.Busy.at(Slot));
}

void Rewriter::addEdgeMoves(FlowGraph::Predecessor From) {
  const MachineFunction &MF = *State.MF;
  const MachineEdge &Edge = MF.Edges[From.Edge];
  uint32_t End = State.BlockStarts[From.Block + 1];
  const VirtReg *NextParam = MF.params(MF.Blocks[Edge.Target]).data();
  for (VirtReg Arg : MF.args(Edge)) {
    uint32_t Param = index(*NextParam++), WebId = State.Values[Param].Web;
    if (WebId == None || WebId == State.Values[index(Arg)].Web)
      continue;
    Pending.add(State.getEdgeMove(
        State.locate(Param, State.BlockStarts[Edge.Target]), Param,
        State.locateSource(index(Arg), End), index(Arg)));
  }
}

void Rewriter::emitEdge(FlowGraph::Predecessor From) {
  uint32_t Target = State.MF->Edges[From.Edge].Target;
  if (!Pending.moves().empty())
    Pending.emit(State.Busy.at(State.BlockStarts[Target]));
}

/// Running a few moves in vain is better than the jump that a block of their
/// own would need, unless the edge is rare in hot code.
bool Rewriter::tryEmitBeforeBranch(FlowGraph::Predecessor From,
                                   RegUnitMask &Taken) {
  float Frequency = State.Flow->getFrequency(From.Block);
  float Probability = State.Flow->getProbability(From.Edge);
  float Wasted = Frequency * (1 - Probability) *
                 static_cast<float>(Pending.moves().size());
  constexpr float JumpCost = 5;
  if (Wasted > JumpCost * State.getCost(Frequency * Probability))
    return false;
  RegUnitMask Written = 0;
  for (const Move &M : Pending.moves()) {
    if (!M.To.isReg())
      return false;
    Written |= State.getUnits(M.To.getReg());
  }
  if (Written & Taken)
    return false;
  Taken |= Written;
  if (Written & std::exchange(EarlyUnits, EarlyUnits | Written))
    FirstEarlyMove = State.MF->Instrs.size();
  Pending.emit(Taken);
  return true;
}

/// The block in which the move at `At` was last made, if that is on every path
/// to it, and nothing has changed either side since. Otherwise None.
uint32_t Rewriter::findEqualMove(uint32_t Id, uint32_t At) const {
  const MachineFunction &MF = *State.MF;
  const MachineInstr &Move = MF.Instrs[At];
  for (MachineOperand Op : MF.operands(Move))
    if (Op.Role == MachineOperand::FrameIndex)
      return None;
  RegUnitMask Sides = getRegAccess(MF, Move).all();
  for (uint32_t I = At, Limit = At - std::min(At, MaxRepeatDistance);
       I-- != Limit;) {
    for (; I < MF.Blocks[Id].FirstInstr; --Id)
      if (llvm::ArrayRef Preds = State.Flow->predecessors(Id);
          Preds.size() != 1 || Preds[0].Block != Id - 1)
        return None;
    const MachineInstr &MI = MF.Instrs[I];
    if (MI.Opcode == Move.Opcode && MF.operands(MI) == MF.operands(Move))
      return Id;
    // Some of the engine's own opcodes change registers unseen.
    if ((getRegAccess(MF, MI).Writes & Sides) ||
        (MI.Opcode < TargetOpcode::FirstTargetOpcode &&
         MI.Opcode != TargetOpcode::COPY))
      return None;
  }
  return None;
}

/// Each of a series of tests that lead to one block would make the same moves.
void Rewriter::dropRepeatedMoves(uint32_t Id,
                                 std::vector<RegUnitMask> &LiveOuts) {
  MachineFunction &MF = *State.MF;
  // A collector or a second return may change a register too.
  if (MF.Info.HasSites || MF.Info.CallsReturnsTwice)
    return;
  for (uint32_t At = FirstEarlyMove;
       !MF.getDesc(MF.Instrs[At]).isTerminator();) {
    uint32_t Home = findEqualMove(Id, At);
    if (Home == None) {
      ++At;
      continue;
    }
    for (; Home != Id; ++Home)
      LiveOuts[Home] |= getRegAccess(MF, MF.Instrs[At]).Writes;
    MF.Instrs.erase(MF.Instrs.begin() + At);
    --MF.Blocks[Id].NumInstrs;
  }
}

void Rewriter::emitExits(uint32_t Id, bool HasTerminator) {
  const MachineFunction &MF = *State.MF;
  const MachineBlock &Block = MF.Blocks[Id];
  RegUnitMask Taken =
      State.Busy.query(State.BlockExits[Id], State.BlockStarts[Id + 1]);
  for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges;
       ++E) {
    uint32_t Target = MF.Edges[E].Target;
    if (MF.Blocks[Target].NumParams == 0 ||
        State.Flow->predecessors(Target).size() == 1)
      continue;
    addEdgeMoves({Id, E});
    if (!HasTerminator) {
      emitEdge({Id, E});
    } else if (!Pending.moves().empty() &&
               !tryEmitBeforeBranch({Id, E}, Taken)) {
      Pending.clear();
      EdgesToSplit.push_back({Id, E});
    }
  }
}

} // namespace dagsel::regalloc
