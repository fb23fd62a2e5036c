// Two moves pay. One is into the only block that uses the result, which may not
// run at all. The other is past the last use of the operand: `j = i + 1` can
// then reuse the register of i. One backward walk finds both, and since users
// move first, a chain of instructions follows its last link.
//
// If the last use of i is to pass it on beside j, a copy is passed instead.

#include "Machine/Sinker.h"

#include "Machine/OperandSearch.h"
#include "dagsel/Support/Growth.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace dagsel {

/// How far to back away from a point where the flags are live.
static constexpr unsigned MaxRetreat = 8;
static constexpr unsigned MaxSearchedArgs = 16;
/// Two operands live longer in place of one result only to run this much less.
static constexpr float ColderRatio = 0.7F;

static constexpr uint64_t EffectFlags =
    maskFlags(InstrFlag::MayStore, InstrFlag::HasSideEffects, InstrFlag::Call,
              InstrFlag::MayRaiseFPException, InstrFlag::Convergent);

/// Whether it does nothing but read its operands, and perhaps plain memory.
bool Sinker::onlyReads(const MachineInstr &MI) const {
  const InstrDesc &Desc = MF->getDesc(MI);
  if (Desc.NumDefs != 1 || Desc.ImplicitUses || (Desc.Flags & EffectFlags) ||
      MI.IsOrdered)
    return false;
  // An instruction among several for one node may not say what it accesses.
  bool MayHaveAddress = Desc.mayLoad() || Desc.isReMaterializable();
  for (unsigned No = 0; No != MI.NumOperands; ++No) {
    MachineOperand Op = MF->operands(MI)[No];
    if (Op.isPhysical() || Op.FixedReg ||
        ((Desc.OperandList[No].Flags & OperandDesc::InAddress) &&
         !MayHaveAddress))
      return false;
  }
  return true;
}

/// Whether its result must take the register of its first use.
static bool overwritesOperand(const InstrDesc &Desc) {
  return Desc.NumOperands > 1 && Desc.OperandList[1].isTied() &&
         !Desc.isConvertibleToThreeAddress();
}

/// The same as findPoint, for arithmetic with an operand in memory. It moves
/// only a little, past the last use of the value that it overwrites.
uint32_t Sinker::findPointForLoad(const MachineInstr &MI, uint32_t Block,
                                  uint32_t At) const {
  llvm::ArrayRef<MachineOperand> Ops = MF->operands(MI);
  if (!Ops[1].isVirtual())
    return None;
  const Uses &Source = Values[Ops[1].Value];
  uint32_t To = Source.getLast() + 1;
  if (Source.getOnlyBlock() != Block || To > At + MaxRetreat ||
      To > std::min(Values[Ops[0].Value].First, BlockExit) ||
      !admits(To, Block, MF->getDesc(MI).ImplicitDefs) || MF->findSite(MI) ||
      !onlyReads(MI))
    return None;
  for (uint32_t Passed = At + 1; Passed != To; ++Passed)
    if (!onlyReads(MF->Instrs[Passed - Block]))
      return None;
  return To;
}

bool Sinker::admits(uint32_t At, uint32_t Block, RegUnitMask Clobbered) const {
  // The engine's own instructions mark places, so nothing may precede them.
  const MachineBlock &Around = MF->Blocks[Block];
  return !(Points[At].Live & Clobbered) &&
         (At - Block == Around.FirstInstr + Around.NumInstrs ||
          MF->Instrs[At - Block].Opcode >= TargetOpcode::FirstTargetOpcode);
}

/// Whether `Latch` only takes `Block` back to its start. A step that went there
/// would save little, and could no longer join the access before it.
bool Sinker::isBackEdge(uint32_t Block, uint32_t Latch) const {
  llvm::ArrayRef<MachineEdge> Edges = MF->edges(MF->Blocks[Latch]);
  return Edges.size() == 1 && Edges.front().Target == Block;
}

/// Where the instruction after `At` should go, or None. Sets `Block` to match.
uint32_t Sinker::findPoint(const MachineInstr &MI, uint32_t &Block,
                           uint32_t At) const {
  llvm::ArrayRef<MachineOperand> Ops = MF->operands(MI);
  const Uses &Result = Values[Ops[0].Value];
  uint32_t Source = None;
  forEachUsedValue(Ops.data(), Ops.size(), None, [&](uint32_t Value) {
    bool IsAnother = allHold(Value != None, Source != None, Source != Value);
    Source = pick(IsAnother, Several, std::min(Source, Value));
  });
  if (Source == None || Result.getOnlyBlock() == None)
    return None;

  uint32_t To = Result.First, Home = Result.getOnlyBlock(), Earliest = At + 2;
  bool MayLeave = Home != Block && Home != Several &&
                  Flow->contains(Flow->getLoopOf(Home), Block);
  if (MayLeave && Source == Several)
    MayLeave =
        Flow->getFrequency(Home) < Flow->getFrequency(Block) * ColderRatio &&
        Flow->predecessors(Home).size() == 1 &&
        Flow->predecessors(Home).front().Block == Block;
  else if (MayLeave)
    MayLeave =
        Flow->getFrequency(Home) < Flow->getFrequency(Block) &&
        !(Values[Source].getOnlyBlock() == Block && isBackEdge(Block, Home));
  if (MayLeave) {
    Earliest = MF->Blocks[Home].FirstInstr + Home;
  } else if (Source != Several && Values[Source].getEarliestBlock() == Block) {
    Home = Block;
    To = std::min({To, Values[Source].getLast() + 1, BlockExit});
    if (To >= Earliest && isWantedByLastUser(Source, Block))
      return None;
  } else {
    return None;
  }

  if (To < Earliest || !onlyReads(MI))
    return None;
  RegUnitMask Clobbered = MF->getDesc(MI).ImplicitDefs;
  // If the operand's last use sets flags, their readers come first.
  if (!MayLeave)
    for (uint32_t Limit = std::min({Result.First, BlockExit, To + MaxRetreat}),
                  Later = To;
         Later <= Limit; ++Later)
      if (admits(Later, Home, Clobbered))
        return Later;
  for (unsigned Step = 0; To >= Earliest && Step != MaxRetreat; ++Step, --To)
    if (admits(To, Home, Clobbered)) {
      Block = Home;
      return To;
    }
  return None;
}

/// The parameter that `Value` becomes on the edge, if it is passed there.
static std::optional<VirtReg>
getReceiver(const MachineFunction &MF, const MachineEdge &Edge, VirtReg Value) {
  llvm::ArrayRef<VirtReg> Args = MF.args(Edge).take_front(MaxSearchedArgs);
  const VirtReg *Found = llvm::find(Args, Value);
  if (Found == Args.end())
    return std::nullopt;
  return MF.params(MF.Blocks[Edge.Target])[Found - Args.begin()];
}

/// The same, but if the way back to a loop's header leads through a shared
/// latch, the parameter that it becomes after that.
static std::optional<VirtReg> getHeir(const MachineFunction &MF, uint32_t Block,
                                      const MachineEdge &Edge, VirtReg Value) {
  std::optional<VirtReg> Param = getReceiver(MF, Edge, Value);
  const MachineBlock &Next = MF.Blocks[Edge.Target];
  return Param && Edge.Target > Block && Next.NumEdges == 1
             ? getReceiver(MF, MF.edges(Next).front(), *Param)
             : Param;
}

/// Whether the last user of a value in the block has a better claim to its
/// register, since it overwrites the value or makes a counter's next one.
bool Sinker::isWantedByLastUser(uint32_t Value, uint32_t Block) const {
  auto Wants = [&](const MachineInstr &MI) {
    llvm::ArrayRef<MachineOperand> Ops = MF->operands(MI);
    if (Ops.size() < 2 || !Ops[0].isVirtual() || !Ops[0].IsDef)
      return false;
    if (Ops[1] == MachineOperand::use(VirtReg{Value}) &&
        overwritesOperand(MF->getDesc(MI)))
      return true;
    return Values[Ops[0].Value].getLast() == BlockExit &&
           llvm::any_of(MF->edges(MF->Blocks[Block]).take_front(2),
                        [&](const MachineEdge &Edge) {
                          return getHeir(*MF, Block, Edge,
                                         Ops[0].getVirtReg()) == VirtReg{Value};
                        });
  };
  uint32_t Last = Values[Value].getLast();
  if (uint32_t Moved = Points[Last].FirstArrival;
      Moved != None && Wants(Arrivals[Moved].MI))
    return true;
  return Last < BlockExit && !Points[Last].HasLeft &&
         Wants(MF->Instrs[Last - Block]);
}

/// In `j = i + 1; -> loop(j, i)`, where i is the first parameter, one copy made
/// before the addition does the work of two on the edge.
[[gnu::noinline]] void Sinker::passCopy(const MachineInstr &MI, uint32_t Block,
                                        uint32_t At) {
  auto MayBePassed = [&](MachineOperand Op) {
    return Op.isVirtual() && Values[Op.Value].getLast() == BlockExit;
  };
  if (llvm::none_of(MF->operands(MI).drop_front(), MayBePassed))
    return;
  for (const MachineEdge &Edge : MF->edges(MF->Blocks[Block]).take_front(2)) {
    std::optional<VirtReg> Old =
        getHeir(*MF, Block, Edge, MF->operands(MI)[0].getVirtReg());
    if (!Old || !getReceiver(*MF, Edge, *Old) ||
        !llvm::is_contained(MF->operands(MI), MachineOperand::use(*Old)))
      continue;
    VirtReg Copy = MF->createVirtReg(MF->VirtRegClasses[index(*Old)]);
    *std::find(MF->EdgeArgs.begin() + Edge.FirstArg, MF->EdgeArgs.end(), *Old) =
        Copy;
    return arrive(
        MF->makeInstr(TargetOpcode::COPY,
                      {MachineOperand::def(Copy), MachineOperand::use(*Old)}),
        At);
  }
}

void Sinker::arrive(MachineInstr MI, uint32_t At) {
  Arrivals.push_back(
      {MI, std::exchange(Points[At].FirstArrival, Arrivals.size())});
}

/// Returns the point where the instruction is then, and sets `Block` to match.
[[gnu::noinline]] uint32_t Sinker::tryToMove(const MachineInstr &MI,
                                             uint32_t &Block, uint32_t At) {
  uint32_t To = MF->getDesc(MI).mayLoad() ? findPointForLoad(MI, Block, At)
                                          : findPoint(MI, Block, At);
  if (To == None)
    return At;
  Points[At].HasLeft = true;
  arrive(MI, To);
  return To;
}

[[gnu::noinline]] RegUnitMask Sinker::findLiveBefore(const MachineInstr &MI,
                                                     RegUnitMask Live) const {
  RegUnitMask Read = MF->getDesc(MI).ImplicitUses;
  for (MachineOperand Op : MF->operands(MI)) {
    if (Op.isPhysical() && Op.IsDef)
      Live &= ~MF->getUnits(Op.Value);
    else if (Op.isPhysical())
      Read |= MF->getUnits(Op.Value);
  }
  return Live | Read;
}

void Sinker::visitBlock(uint32_t Id) {
  const MachineBlock &Block = MF->Blocks[Id];
  const InstrDesc *Descs = MF->Tables->Instrs.data();
  Uses *All = Values.data();
  llvm::ArrayRef<MachineInstr> Instrs = MF->instrs(Block);
  uint32_t At = Block.FirstInstr + Block.NumInstrs + Id;
  uint32_t Spare = Values.size() - 1;
  BlockExit = At;
  for (size_t I = Instrs.size();
       I != 0 && Descs[Instrs[I - 1].Opcode].isTerminator(); --I)
    --BlockExit;
  for (const MachineEdge &Edge : MF->edges(Block))
    for (VirtReg Arg : MF->args(Edge))
      All[index(Arg)].add(Id, BlockExit);

  Points[At] = {};
  RegUnitMask Live = 0;
  for (const MachineInstr &MI : llvm::reverse(Instrs)) {
    const InstrDesc &Desc = Descs[MI.Opcode];
    uint32_t Home = Id, To = --At;
    Point &Here = Points[At] = {};
    const MachineOperand *Ops = MF->operands(MI).data();
    bool HasResult = allHold(Desc.NumDefs == 1, Ops[0].isVirtual());
    const Uses &Result = All[pick(HasResult, Ops[0].Value, Spare)];
    // Most results are for the next instruction.
    RegUnitMask Obstacles = Desc.ImplicitUses | (Desc.ImplicitDefs & Live) |
                            RegUnitMask{Desc.Flags & EffectFlags};
    if (allHold(HasResult, Result.First != At + 1, !Obstacles) &&
        (!Desc.mayLoad() || overwritesOperand(Desc)))
      To = tryToMove(MI, Home, At);
    if (allHold(HasResult, Result.getLast() == BlockExit, Home == Id)) {
      passCopy(MI, Id, To);
      Ops = MF->operands(MI).data();
    }

    To = std::min(To, pick(Home == Id, BlockExit, None));
    bool MayHavePhysical = anyHolds(matchOperands(Ops, PhysicalOperands) &
                                        maskOperands(MI.NumOperands),
                                    MI.NumOperands > SearchWidth);
    forEachUsedValue(Ops, MI.NumOperands, Spare,
                     [&](uint32_t Value) { All[Value].add(Home, To); });
    Live &= ~Desc.ImplicitDefs;
    Here.Live = Live =
        MayHavePhysical ? findLiveBefore(MI, Live) : Live | Desc.ImplicitUses;
  }
}

void Sinker::reorder() {
  MF->restartInstrs();
  for (uint32_t Id = 0; Id != MF->Blocks.size(); ++Id) {
    MachineBlock &Block = MF->Blocks[Id];
    uint32_t First = std::exchange(Block.FirstInstr, MF->Instrs.size());
    for (uint32_t I = First, End = First + Block.NumInstrs; I <= End; ++I) {
      const Point &Here = Points[I + Id];
      for (uint32_t A = Here.FirstArrival; A != None; A = Arrivals[A].Next)
        MF->Instrs.push_back(Arrivals[A].MI);
      if (I != End && !Here.HasLeft)
        MF->Instrs.push_back(MF->OldInstrs[I]);
    }
    Block.NumInstrs = MF->Instrs.size() - Block.FirstInstr;
  }
}

void Sinker::run(MachineFunction &Function, const FlowGraph &Graph) {
  MF = &Function;
  Flow = &Graph;
  prepareSearches(Function);
  refill(Values, MF->VirtRegClasses.size() + 1);
  Points.restart(MF->Instrs.size() + MF->Blocks.size());
  Arrivals.clear();
  for (uint32_t Id = MF->Blocks.size(); Id-- != 0;)
    visitBlock(Id);
  if (!Arrivals.empty())
    reorder();
}

} // namespace dagsel
