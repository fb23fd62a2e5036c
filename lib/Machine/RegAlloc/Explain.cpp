#include "Machine/RegAlloc/Explain.h"

#include "Machine/RegAlloc/Assigner.h"
#include "Machine/Tracing.h"
#include "dagsel/Module/Module.h"

#include "dagsel/Machine/DebugNotes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::regalloc {

void findDefSources(Allocation &State) {
  const MachineFunction &MF = *State.MF;
  State.DefSources.assign(MF.VirtRegClasses.size(), None);
  for (const MachineInstr &MI : MF.Instrs)
    for (MachineOperand Op : MF.operands(MI))
      if (Op.isVirtual() && Op.IsDef)
        State.DefSources[Op.Value] = MF.getFacts(MI).Source;
  if (MF.Trace)
    MF.Trace->WhySplit.assign(MF.VirtRegClasses.size(), {});
}

static std::string describeReason(const MachineFunction &MF, const Move &M) {
  auto Name = [&](Location Place) {
    return Place.isReg()
               ? std::string("$") + MF.Tables->Registers[Place.getReg()].Name
               : "a fixed register";
  };
  switch (M.Why) {
  case Move::FixedUse:
    return "its user takes it in " + Name(M.To);
  case Move::FixedDef:
    return "it comes in " + Name(M.From) + ", and does not live there";
  case Move::TiedUse:
    return M.From.isConstant()
               ? "its user overwrites it"
               : "its user overwrites this operand, and the result does not "
                 "share its place";
  case Move::PlainUse:
    return "its user needs it in a register";
  case Move::Edge:
    return M.From.isConstant()
               ? "it is the argument for a block's parameter"
               : "this parameter does not share a place with its argument";
  case Move::Split:
    if (M.From.isConstant())
      return "one register serves the uses that follow";
    if (M.To.isSlot())
      return "it will be without a register for a while";
    return M.From.isSlot() ? "it has a register again from here on"
                           : "it changes registers here";
  case Move::ToHome:
    return "it goes to its home as soon as it is made";
  case Move::Evicted:
    return "its register is about to be overwritten";
  case Move::Cycle:
    return "it steps aside, since these moves form a cycle";
  case Move::Borrowing:
    return "a move between slots needs a register, and none is free";
  case Move::SecondReturn:
    return "a second return from the call must find the slot as it was";
  }
  llvm_unreachable("not a reason");
}

/// The one-pass allocator decides nothing else about a value.
static void traceHome(const MachineFunction &MF, const Move &M) {
  std::string &Why = MF.Trace->WhySplit[M.Value];
  if (M.Why == Move::Evicted)
    Why = "it is in memory because its register was needed before its last use";
  else if (M.Why == Move::ToHome || M.Why == Move::Edge)
    Why = M.To.isSlot() ? "it lives in memory: it outlasts a call or a join, "
                          "and no callee-saved register was left for it"
                        : "it lives in a callee-saved register: it outlasts a "
                          "call or a join";
}

uint32_t getPlace(Location In) {
  return In.isSlot() ? Placement::FirstSlot + In.getIndex() : In.getReg();
}

static void notePlacement(MachineFunction &MF, const Move &M) {
  // These name a parameter, which has that value only once its block begins.
  bool IsEarly = M.Why == Move::Edge || M.Why == Move::Cycle;
  uint32_t Value = IsEarly ? Placement::None : MF.Debug->findTracked(M.Value);
  if (Value == Placement::None && !M.To.isSlot())
    return;
  MF.setSource(MF.Instrs.back(), InstrFacts::None);
  MF.Debug->addPlacement(MF.Facts.back(), getPlace(M.To), Value);
}

void traceMove(const Allocation &State, Move M) {
  MachineFunction &MF = *State.MF;
  if (MF.Debug)
    return notePlacement(MF, M);
  // The allocator has made values of its own, for constants.
  if (M.Value >= State.DefSources.size())
    M.Value = None;
  // Equal constants share one instruction, but each has its own user.
  uint32_t Source = None;
  if (M.From.isConstant())
    Source = M.Value == None
                 ? MF.getFacts(State.Constants[M.From.getIndex()]).Source
                 : State.DefSources[M.Value];
  if (!MF.Trace) {
    if (Source != None)
      MF.setSource(MF.Instrs.back(), Source);
    return;
  }
  const char *Name = "copy";
  if (M.From.isConstant())
    Name = "constant";
  else if (M.To.isSlot() || M.From.isSlot())
    Name = M.To.isSlot() ? "spill" : "reload";
  addCause(MF, MF.Instrs.back(),
           {Name, describeReason(MF, M), Source, M.Value});
  if (!MF.IsOptimized && M.Value != None && !M.From.isConstant())
    traceHome(MF, M);
}

/// Such as "the call of @f in block loop", or nothing.
std::string Assigner::findCrossedCall(const Piece &P) const {
  // It keeps the time in proportion where other instructions take registers.
  constexpr unsigned MaxTries = 64;
  const MachineFunction &MF = *State.MF;
  RegUnitMask Units = State.getClass(State.Webs[P.Web].Class).Units;
  unsigned Tries = 0;
  for (Range R : ranges(P))
    for (uint32_t Slot = R.Start;
         (Slot = State.Fixed.findFirst(Units, Slot, R.End)) < R.End &&
         Tries++ < MaxTries;
         ++Slot) {
      uint32_t Block = State.getBlock(Slot);
      const MachineInstr &MI = MF.instrs(
          MF.Blocks[Block])[(Slot - State.BlockStarts[Block] - LabelSlots) / 2];
      if (!MF.getDesc(MI).isCall() || Slot % 2 == 0)
        continue;
      std::string Text;
      llvm::raw_string_ostream OS(Text);
      OS << "a call";
      for (MachineOperand Op : MF.operands(MI))
        if (Op.Role == MachineOperand::Symbol && MF.Symbols)
          printEscapedString((*MF.Symbols)[Op.getSymbol()].Name, OS << " of @");
      return Text + " in block " + getBlockName(MF, Block);
    }
  return {};
}

/// Such as "$RBX (%3), $RBP (%9)": each register that is not `Blocked`, with a
/// value that has it while `P` lives.
std::string Assigner::listRivals(const Piece &P, RegUnitMask Blocked) const {
  constexpr size_t MaxListed = 6;
  std::vector<std::string> Rivals;
  for (PhysReg Reg : State.getOrder(State.Webs[P.Web].Class)) {
    RegUnitMask Units = State.getUnits(Reg);
    for (Range R : Units &Blocked ? llvm::ArrayRef<Range>() : ranges(P)) {
      uint32_t Slot = State.Busy.findFirst(Units, R.Start, R.End);
      if (Slot == R.End)
        continue;
      uint32_t Owner =
          Owners.find(findFirstUnit(State.Busy.at(Slot) & Units), Slot).Piece;
      const Web &Rival = State.Webs[Pieces[Owner].Web];
      Rivals.push_back(
          std::string("$") + State.MF->Tables->Registers[Reg].Name + " (%" +
          llvm::utostr(State.Segments[Rival.FirstSegment].Value) + ")");
      break;
    }
  }
  if (Rivals.size() > MaxListed) {
    Rivals[MaxListed] = llvm::utostr(Rivals.size() - MaxListed) + " more";
    Rivals.resize(MaxListed + 1);
  }
  return llvm::join(Rivals, ", ");
}

/// The first split of a web is the one that the others follow from.
void Assigner::traceSplit(const Piece &P) const {
  if (P.Generation != 0)
    return;
  RegUnitMask Blocked = findBlocked(P, State.Fixed);
  bool HasCandidate = State.findRegister(State.Webs[P.Web].Class, Blocked) != 0;
  std::string Why = State.Webs[P.Web].HasSeveralValues
                        ? "it is split, as one with the values that it is "
                          "passed from or to: "
                        : "it is split: ";
  std::string Call = findCrossedCall(P);
  if (!Call.empty())
    Why += "it lives across " + Call + ", and ";
  if (isTooLong(P))
    Why += "the allocator has used up its budget for evictions";
  else if (!HasCandidate)
    Why += Call.empty() ? "instructions in its life need each register that it "
                          "could have"
                        : "no register that it could have survives that";
  else if (State.findRegister(State.Webs[P.Web].Class,
                              findBlocked(P, State.Busy)))
    Why += P.Evictions != 0 && !findTooCostly(P)
               ? "it has lost its register too often"
               : "it is not worth saving a register for";
  else
    Why +=
        "values that gain more from a register have all that it could use: " +
        listRivals(P, Blocked);

  std::vector<std::string> &Known = State.MF->Trace->WhySplit;
  for (uint32_t I = State.Webs[P.Web].FirstSegment; I != None;
       I = State.Segments[I].Next)
    if (uint32_t Id = State.Segments[I].Value;
        Id < Known.size() && Known[Id].empty())
      Known[Id] = Why;
}

} // namespace dagsel::regalloc
