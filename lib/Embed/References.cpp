// A call gives every reference a new value, which is the very problem that
// variables solve. So a reference that is used beyond the next call, or in
// another block, is put in a variable of its own. Each call then reads and
// writes all such variables that are live, and the player makes SSA form of it.
//
// An address within an object is kept as that object and a distance, and is
// added up again where it is used.

#include "Embed/References.h"

#include "llvm/ADT/SmallVector.h"

#include <set>

namespace dagsel::embed {
namespace {

class ReferenceTracker {
public:
  ReferenceTracker(Tape &Recorded, MVT Pointer)
      : Recorded(Recorded), Steps(Recorded.Steps), Pointer(Pointer),
        Facts(Steps.size()), IsReference(Recorded.Variables.size()) {}

  bool run() {
    Recorded.Runtime.FirstAdded = Steps.size();
    findReferences();
    findInnerAddresses();
    numberStretches();
    giveVariables();
    rereadOperands();
    findLiveVariables();
    for (uint32_t B = 0; B != Recorded.Blocks.size(); ++B)
      if (!mapCalls(B))
        return false;
    return true;
  }

private:
  using IdList = llvm::SmallVector<uint32_t, 2>;
  static constexpr uint32_t NoVariable = UINT32_MAX;

  /// Of a step that the front end made.
  struct StepFacts {
    /// The reference that it is or points into, and how far into it.
    StepId Base = 0, Distance = 0;
    /// Stretches of code end at each call and with each block. A value is good
    /// only in the one where it is made.
    uint32_t MadeIn = 0, RunsIn = 0;
    uint32_t Variable = NoVariable;
  };

  bool isOriginal(StepId Id) const { return Id < Facts.size(); }
  bool mayCollect(StepId Id) const {
    return Steps[Id].Opc == ISD::CALL &&
           Recorded.Calls[Steps[Id].Payload].MayCollect;
  }
  bool isStaleAt(StepId Operand, StepId User) const {
    return isOriginal(Operand) && Facts[Operand].Base != 0 &&
           Facts[Operand].MadeIn != Facts[User].RunsIn;
  }
  /// `Visit` gets each step, and the one before it or zero. It may add steps.
  void forEachStep(uint32_t B, auto Visit) {
    for (StepId Id = Recorded.Blocks[B].First, Before = 0; Id != 0;
         Before = std::exchange(Id, Steps[Id].Next))
      Visit(Id, Before);
  }

  /// Where new steps go: after `Before`, or if that is zero at the start.
  struct Cursor {
    uint32_t Block;
    StepId Before;
    /// The step whose source location they share.
    StepId Cause;
  };
  StepId makeStep(const Step &Made, StepId Cause);
  StepId insert(Cursor &At, ISD::NodeType Opc, llvm::ArrayRef<StepId> Operands,
                uint64_t Payload = 0);
  Cursor getCursorAfter(StepId Value) const;
  StepId getZero() {
    if (Zero == 0)
      Zero = makeStep({.Opc = ISD::Constant, .VT = Pointer}, 0);
    return Zero;
  }

  void mark(StepId Id);
  void findReferences();
  void findInnerAddresses();
  void numberStretches();
  void giveVariables();
  void rereadOperands();
  void findLiveVariables();
  void mapCall(Cursor At, StepId Call);
  bool mapCalls(uint32_t B);

  Tape &Recorded;
  llvm::SmallVectorImpl<Step> &Steps;
  MVT Pointer;
  std::vector<StepFacts> Facts;
  /// By variable.
  std::vector<bool> IsReference;
  /// By block, for those that have calls.
  std::vector<IdList> LiveOut;
  std::set<uint32_t> Live;
  StepId Zero = 0;
  size_t NumListed = 0;
};

} // namespace

StepId ReferenceTracker::makeStep(const Step &Made, StepId Cause) {
  Steps.push_back(Made);
  Recorded.Runtime.Causes.push_back(Cause);
  return Steps.size() - 1;
}

StepId ReferenceTracker::insert(Cursor &At, ISD::NodeType Opc,
                                llvm::ArrayRef<StepId> Operands,
                                uint64_t Payload) {
  bool HasValue = Opc != Step::Write && Opc != ISD::STACK_MAP;
  StepId Id =
      makeStep({.Opc = Opc,
                .VT = HasValue ? Pointer : MVT::Other,
                .Block = static_cast<BlockId>(At.Block),
                .FirstOperand = static_cast<uint32_t>(Recorded.Operands.size()),
                .NumOperands = static_cast<uint32_t>(Operands.size()),
                .Payload = Payload},
               At.Cause);
  llvm::append_range(Recorded.Operands, Operands);
  StepId &Link =
      At.Before != 0 ? Steps[At.Before].Next : Recorded.Blocks[At.Block].First;
  Steps[Id].Next = std::exchange(Link, Id);
  return At.Before = Id;
}

ReferenceTracker::Cursor ReferenceTracker::getCursorAfter(StepId Value) const {
  if (Steps[Value].Opc == ISD::BlockParam)
    return {0, 0, Value};
  while (Steps[Value].Opc == ISD::RESULT)
    --Value;
  // The results of a call that has a landing pad belong to the next block.
  bool StartsBlock = Steps[Value].Opc == ISD::CALL &&
                     Steps[Steps[Value].Next].Opc == ISD::BR_UNWIND;
  return {index(Steps[Value].Block), StartsBlock ? 0 : Value, Value};
}

/// What is constant does not move.
void ReferenceTracker::mark(StepId Id) {
  if (Steps[Id].Block != BlockId::None || Steps[Id].Opc == ISD::BlockParam)
    Facts[Id].Base = Id;
}

void ReferenceTracker::findReferences() {
  for (StepId Id : Recorded.Runtime.ReferenceValues)
    mark(Id);
  for (uint32_t Variable : Recorded.Runtime.ReferenceVariables)
    IsReference[Variable] = true;
  for (StepId Id = 0; isOriginal(Id); ++Id) {
    const Step S = Steps[Id];
    if (S.Opc == Step::Read && IsReference[S.Payload])
      mark(Id);
    if (S.Opc != Step::Write || !IsReference[S.Payload])
      continue;
    // A collector must not be shown junk.
    if (StepId &Written = Recorded.Operands[S.FirstOperand];
        Steps[Written].Opc == ISD::UNDEF)
      Written = getZero();
    else
      mark(Written);
  }
}

void ReferenceTracker::findInnerAddresses() {
  for (StepId Id = 0; isOriginal(Id); ++Id) {
    const Step S = Steps[Id];
    if ((S.Opc != ISD::ADD && S.Opc != ISD::SUB) || S.NumOperands != 2 ||
        S.VT != Pointer || Facts[Id].Base != 0)
      continue;
    StepId From = Recorded.operands(S)[0], Amount = Recorded.operands(S)[1];
    if (S.Opc == ISD::ADD && Facts[From].Base == 0)
      std::swap(From, Amount);
    if (Facts[From].Base == 0 || Facts[Amount].Base != 0)
      continue;
    Facts[Id].Base = Facts[From].Base;
    StepId Before = Facts[From].Distance;
    Cursor At = getCursorAfter(Id);
    Facts[Id].Distance =
        Before == 0 && S.Opc == ISD::ADD
            ? Amount
            : insert(At, S.Opc, {Before != 0 ? Before : getZero(), Amount});
  }
}

/// The parameters are made in stretch zero, which is the entry's first.
void ReferenceTracker::numberStretches() {
  uint32_t Stretch = 0;
  for (uint32_t B = 0; B != Recorded.Blocks.size(); ++B, ++Stretch)
    forEachStep(B, [&](StepId Id, StepId) {
      if (!isOriginal(Id))
        return;
      Facts[Id].RunsIn = Stretch;
      Stretch += mayCollect(Id);
      for (unsigned No = 0; No != Steps[Id].NumResults; ++No)
        Facts[Id + No].MadeIn = Stretch;
    });
}

void ReferenceTracker::giveVariables() {
  for (StepId Id = 0; isOriginal(Id); ++Id)
    for (uint32_t No = 0; No != Steps[Id].NumOperands; ++No) {
      StepId Operand = Recorded.operands(Steps[Id])[No];
      if (!isStaleAt(Operand, Id))
        continue;
      StepId Base = Facts[Operand].Base;
      if (Facts[Base].Variable != NoVariable)
        continue;
      Facts[Base].Variable = Recorded.Variables.size();
      Recorded.Variables.push_back(Pointer);
      IsReference.push_back(true);
      Cursor At = getCursorAfter(Base);
      insert(At, Step::Write, Base, Facts[Base].Variable);
    }
}

void ReferenceTracker::rereadOperands() {
  for (uint32_t B = 0; B != Recorded.Blocks.size(); ++B)
    forEachStep(B, [&](StepId Id, StepId Before) {
      Cursor At{B, Before, Id};
      for (uint32_t No = 0; isOriginal(Id) && No != Steps[Id].NumOperands;
           ++No) {
        StepId Old = Recorded.operands(Steps[Id])[No];
        if (!isStaleAt(Old, Id))
          continue;
        // The operand is only for the player to check that it may be used here.
        StepId New =
            insert(At, Step::Read, Old, Facts[Facts[Old].Base].Variable);
        if (Facts[Old].Distance != 0)
          New = insert(At, ISD::ADD, {New, Facts[Old].Distance});
        Recorded.Operands[Steps[Id].FirstOperand + No] = New;
      }
    });
}

/// Follows each variable back from its reads, as far as its writes.
void ReferenceTracker::findLiveVariables() {
  struct VariableBlocks {
    IdList Readers, Writers;
  };
  struct BlockFacts {
    IdList Sources;
    bool HasCall = false;
    /// Each names the last variable of which it holds.
    uint32_t Writes = NoVariable, IsLiveIn = NoVariable, IsLiveOut = NoVariable;
  };
  std::vector<VariableBlocks> Variables(IsReference.size());
  std::vector<BlockFacts> Blocks(Recorded.Blocks.size());
  for (uint32_t B = 0; B != Blocks.size(); ++B) {
    for (const Edge &Out : Recorded.edges(static_cast<BlockId>(B)))
      Blocks[index(Out.Target)].Sources.push_back(B);
    forEachStep(B, [&](StepId Id, StepId) {
      const Step &S = Steps[Id];
      Blocks[B].HasCall |= mayCollect(Id);
      if ((S.Opc != Step::Read && S.Opc != Step::Write) ||
          !IsReference[S.Payload])
        return;
      auto &[Readers, Writers] = Variables[S.Payload];
      if (Writers.empty() || Writers.back() != B)
        (S.Opc == Step::Read ? Readers : Writers).push_back(B);
    });
  }

  LiveOut.resize(Blocks.size());
  for (uint32_t Variable = 0; Variable != Variables.size(); ++Variable) {
    IdList &Open = Variables[Variable].Readers;
    for (uint32_t B : Variables[Variable].Writers)
      Blocks[B].Writes = Variable;
    while (!Open.empty() && NumListed <= MaxListedReferences) {
      BlockFacts &Reached = Blocks[Open.pop_back_val()];
      if (std::exchange(Reached.IsLiveIn, Variable) == Variable)
        continue;
      for (uint32_t B : Reached.Sources) {
        if (std::exchange(Blocks[B].IsLiveOut, Variable) == Variable)
          continue;
        if (Blocks[B].HasCall)
          LiveOut[B].push_back(Variable);
        if (Blocks[B].Writes == Variable)
          continue;
        NumListed += Blocks[B].HasCall;
        Open.push_back(B);
      }
    }
  }
  // So far it was a lower bound, so as to give up early.
  if (NumListed <= MaxListedReferences)
    NumListed = 0;
}

void ReferenceTracker::mapCall(Cursor At, StepId Call) {
  llvm::SmallVector<StepId, 16> Kept;
  for (uint32_t Variable : Live)
    Kept.push_back(insert(At, ISD::KEEP, insert(At, Step::Read, {}, Variable)));
  At.Before = Call;
  insert(At, ISD::STACK_MAP, Kept);
  for (auto [Variable, Place] : llvm::zip_equal(Live, Kept))
    insert(At, Step::Write, insert(At, ISD::RELOCATE, Place), Variable);
}

bool ReferenceTracker::mapCalls(uint32_t B) {
  llvm::SmallVector<StepId, 32> Order{0};
  forEachStep(B, [&](StepId Id, StepId) { Order.push_back(Id); });
  Live = {LiveOut[B].begin(), LiveOut[B].end()};
  while (Order.size() != 1 && NumListed <= MaxListedReferences) {
    StepId Id = Order.pop_back_val();
    const Step S = Steps[Id];
    if (S.Opc == Step::Write)
      Live.erase(S.Payload);
    else if (S.Opc == Step::Read && IsReference[S.Payload])
      Live.insert(S.Payload);
    else if (mayCollect(Id) && !Live.empty()) {
      NumListed += Live.size();
      Recorded.Info.HasSites = true;
      mapCall({B, Order.back(), Id}, Id);
    }
  }
  return NumListed <= MaxListedReferences;
}

bool addStackMaps(Tape &Recorded, MVT Pointer) {
  return ReferenceTracker(Recorded, Pointer).run();
}

} // namespace dagsel::embed
