#include "View/Trail.h"

#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Machine/MachineTrace.h"
#include "dagsel/SelectionDAG/Rewriter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {

using llvm::ArrayRef;

static void sortUnique(std::vector<uint32_t> &Ids) {
  std::ranges::sort(Ids);
  Ids.erase(llvm::unique(Ids), Ids.end());
}

/// By item of `Source`: the items of `Made` that have it among their origins.
static std::vector<std::vector<uint32_t>> findHeirs(const View &Source,
                                                    View &Made) {
  std::vector<std::vector<uint32_t>> Heirs(Source.Items.size());
  for (auto [Position, Each] : llvm::enumerate(Made.Items)) {
    sortUnique(Each.Origins);
    for (uint32_t Origin : Each.Origins)
      Heirs[Origin].push_back(Position);
  }
  return Heirs;
}

void adoptOrphans(View &Source, View &Made) {
  // It keeps the work in proportion when a long sum merges into many nodes.
  constexpr size_t MaxPassedOn = 8;
  std::vector<std::vector<uint32_t>> Heirs = findHeirs(Source, Made);
  std::vector<bool> IsOrphan;
  IsOrphan.reserve(Heirs.size());
  for (const std::vector<uint32_t> &Own : Heirs)
    IsOrphan.push_back(Own.empty());
  auto PassOn = [&](uint32_t User) {
    sortUnique(Heirs[User]);
    for (uint32_t Used : Source.Items[User].Inputs)
      if (IsOrphan[Used] && Source.Items[Used].Is != Item::Parameter)
        llvm::append_range(Heirs[Used],
                           ArrayRef(Heirs[User]).take_front(MaxPassedOn));
  };
  // In the IR a user may come before what it uses.
  for (bool OfOrphans : {false, true})
    for (uint32_t User = Heirs.size(); User-- != 0;)
      if (IsOrphan[User] == OfOrphans)
        PassOn(User);

  for (auto [Position, Each] : llvm::enumerate(Source.Items)) {
    if (!IsOrphan[Position])
      continue;
    sortUnique(Heirs[Position]);
    for (uint32_t Heir : Heirs[Position])
      Made.addOrigin(Heir, Position);
    // The legalized graph is a side branch, and decides nothing.
    if (!Each.Fate.empty() || Made.Stage == Legalized)
      continue;
    if (!Heirs[Position].empty())
      Each.Fate = "it is folded into its user";
    else if (Each.Is == Item::Parameter)
      Each.Fate = "it is a parameter that nothing uses";
    else
      Each.Fate = "it is dead: nothing that runs uses it";
  }
}

/// By item of `Source`: the last fold that left it out as an effect, or null.
static std::vector<const Fold *> findDroppers(const View &Source,
                                              const View &Made) {
  std::vector<const Fold *> Droppers(Source.Items.size());
  for (const Fold &Each : Made.Folds) {
    if (Each.After != "nothing")
      continue;
    if (Each.Subject != None)
      Droppers[Each.Subject] = &Each;
    for (uint32_t Gone : Each.Removed)
      Droppers[Gone] = &Each;
  }
  return Droppers;
}

/// A node that a fold has stopped using may have other users.
static void forgetSurvivors(const View &Source, View &Made) {
  for (Fold &Each : Made.Folds)
    llvm::erase_if(Each.Removed, [&](uint32_t Position) {
      return Source.Items[Position].Fate.empty();
    });
}

/// For a value that has made no node of its own, since it is `V`.
static std::string describeIdentity(const ViewedGraph &In, SDValue V) {
  const Node &N = In.DAG[V];
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  if (N.Block != BlockId::None)
    OS << (N.VT == MVT::Other ? "it is merged into " : "it is the same as ");
  else
    OS << (N.isLiteralOrVector() ? "it is the constant "
                                 : "it is the address ");
  TextWriter(OS, In.DAG, In.Options).writeBriefOperand(V);
  if (N.Block == BlockId::None)
    OS << ", which any user has as an operand";
  else
    OS << " of stage " << KindNames[In.Made.Stage];
  return Text;
}

static void nameEntryCode(View &Made) {
  for (Item &Each : Made.Items)
    if (Each.Origins.empty()) {
      Each.Cause = "prologue";
      Each.Why = "the function begins with it, for its calling convention or "
                 "its stack guard";
    }
}

constexpr const char *JoinedFate = "it needs no jump: its block and the next "
                                   "one are joined",
                     *TailCallFate = "the tail call before it has left the "
                                     "function",
                     *UnreachedFate = "it is dead: its block is never reached";

NodeItems findMakers(const IRListing &Listing, const SelectionDAG &DAG) {
  NodeItems Makers(DAG.size(), None);
  for (auto [Position, Each] : llvm::enumerate(Listing.Values))
    for (SDValue V : Each.Nodes)
      Makers[V.Id] = Position;
  // A parameter is made before its turn, and if the graph is legalized as it is
  // built, out of parts.
  for (auto [Position, Each] : llvm::enumerate(Listing.Values)) {
    if (Each.Is != IRListing::Value::Parameter)
      continue;
    for (std::vector<SDValue> Open = Each.Results; !Open.empty();) {
      SDValue V = Open.back();
      Open.pop_back();
      if (std::exchange(Makers[V.Id], Position) != Position)
        llvm::append_range(Open, DAG.operands(V));
    }
  }
  return Makers;
}

void linkToIR(const IRListing &Listing, const NodeItems &Makers, View &Source,
              const ViewedGraph &To) {
  for (auto [Position, Maker] : llvm::zip(To.ItemOf, Makers))
    To.Made.addOrigin(Position, Maker);
  std::vector<std::vector<uint32_t>> Own = findHeirs(Source, To.Made);
  std::vector<const Fold *> Droppers = findDroppers(Source, To.Made);
  bool FollowsTailCall = false;
  for (auto [Position, Each] : llvm::enumerate(Listing.Values)) {
    std::string Fate;
    for (SDValue V : Each.Results) {
      To.Made.addOrigin(To.ItemOf[V.Id], Position);
      if (To.ItemOf[V.Id] != None || To.DAG[V].Block == BlockId::None)
        Fate = describeIdentity(To, V);
    }
    if (!Each.WasBuilt)
      Fate = UnreachedFate;
    else if (Droppers[Position])
      Fate = "the fold " + Droppers[Position]->Name + " has removed it";
    else if (Each.Is == IRListing::Value::Jump ||
             Each.Is == IRListing::Value::Terminator)
      Fate = FollowsTailCall ? TailCallFate : JoinedFate;
    else if (Each.Name.empty())
      Fate = "it is only a hint, or has nothing to do";
    if (Own[Position].empty())
      Source.Items[Position].Fate = std::move(Fate);
    FollowsTailCall = Each.Is == IRListing::Value::Plain &&
                      llvm::any_of(Own[Position], [&](uint32_t Node) {
                        return To.Made.Boxes[Node].Is == Box::Terminator;
                      });
  }
  adoptOrphans(Source, To.Made);
  forgetSurvivors(Source, To.Made);
  nameEntryCode(To.Made);
}

/// By block of `Source`: whether the sweep has copied it, perhaps as the rest
/// of its predecessor.
static std::vector<bool> findCopiedBlocks(const View &Source,
                                          const View &Made) {
  std::vector<bool> IsCopied(Source.Blocks.size());
  for (const Item &Each : Made.Items)
    for (uint32_t Origin : Each.Origins)
      IsCopied[Source.Items[Origin].Block] = true;
  IsCopied[0] = true;
  for (auto [Position, Each] : llvm::enumerate(Source.Blocks))
    if (IsCopied[Position] && Each.Exits.size() == 1)
      IsCopied[Each.Exits[0].Block] = true;
  return IsCopied;
}

/// For the nodes of `Source` that have made none.
static void addSweptFates(const Rewriter &Sweep, const NodeItems &BuiltItems,
                          View &Source, const ViewedGraph &To) {
  std::vector<std::vector<uint32_t>> Own = findHeirs(Source, To.Made);
  std::vector<const Fold *> Droppers = findDroppers(Source, To.Made);
  std::vector<bool> IsCopied = findCopiedBlocks(Source, To.Made);
  for (auto [Id, Position] : llvm::enumerate(BuiltItems)) {
    if (Position == None || !Own[Position].empty())
      continue;
    SDValue New = Sweep.getReplacement({static_cast<uint32_t>(Id)});
    const Box &Old = Source.Boxes[Position];
    std::string &Fate = Source.Items[Position].Fate;
    if (New &&
        (To.ItemOf[New.Id] != None || To.DAG[New].Block == BlockId::None))
      Fate = describeIdentity(To, New);
    else if (!New && !IsCopied[Old.Block])
      Fate = UnreachedFate;
    else if (Old.Is == Box::Terminator)
      Fate = Source.Blocks[Old.Block].Exits.empty() ? TailCallFate : JoinedFate;
    else if (Old.Is == Box::Effect && Droppers[Position])
      Fate = "the fold " + Droppers[Position]->Name + " has removed it";
    else if (Old.Is == Box::Effect)
      Fate = "it has nothing to do on this target";
  }
}

void linkToBuilt(const Rewriter *Sweep, const NodeItems &BuiltItems,
                 View &Source, const ViewedGraph &To) {
  for (SDValue New{1}; New.Id != To.DAG.size(); ++New.Id)
    To.Made.addOrigin(To.ItemOf[New.Id],
                      BuiltItems[(Sweep ? Sweep->getOrigin(New) : New).Id]);
  if (Sweep && To.Made.Stage == Combined)
    addSweptFates(*Sweep, BuiltItems, Source, To);
  for (SDValue Old{1}; Sweep && Old.Id != BuiltItems.size(); ++Old.Id)
    To.Made.addOrigin(To.ItemOf[Sweep->getReplacement(Old).Id],
                      BuiltItems[Old.Id]);
  adoptOrphans(Source, To.Made);
  forgetSurvivors(Source, To.Made);
  nameEntryCode(To.Made);
}

/// What a Source stands for among the selected items, or None.
static uint32_t findSelected(const MachineTrace &Trace,
                             const MachineItems &Items, uint32_t Source) {
  const Cause *Added = Trace.findCause(Source);
  if (Added && Added->Value < Items.OfRegister.size())
    return Items.OfRegister[Added->Value];
  if (Added && Added->Block != None)
    return Items.OfEdges[Added->Block];
  if (Added)
    Source = Added->Source;
  return Source == None ? None : Items.OfInstr[Source];
}

static void addMachineFates(const MachineTrace &Trace,
                            const MachineItems &Items, View &Source,
                            View &Made) {
  for (auto [Position, Why] : llvm::zip(Items.OfInstr, Trace.WhyRemoved))
    if (Position != None && Why)
      Source.Items[Position].Fate = Why;
  for (auto [Position, Why] : llvm::zip(Items.OfRegister, Trace.WhySplit))
    if (Position != None && !Why.empty())
      Source.Items[Position].Why = Why;
  std::vector<std::vector<uint32_t>> Heirs = findHeirs(Source, Made);
  for (auto [Each, Own] : llvm::zip(Source.Items, Heirs)) {
    if (!Own.empty())
      continue;
    if (Each.Is == Item::Parameter)
      Each.Fate = Each.Block == 0
                      ? "it is a parameter, and stays where it arrives"
                      : "it is a parameter, and its arguments are made right "
                        "where it lives";
    if (Each.Is == Item::Edges && Source.Blocks[Each.Block].Exits.size() == 1)
      Each.Fate = "it needs no jump: block layout has put the code of its "
                  "target next, or has led the way round it";
  }
}

void linkToSelected(const MachineFunction &MF, const MachineItems &Before,
                    View &Source, const MachineItems &After, View &Made) {
  const MachineTrace &Trace = *MF.Trace;
  llvm::DenseMap<uint32_t, std::vector<uint32_t>> TakenOver;
  for (auto [Gone, Stays] : Trace.Merged)
    if (Gone != None && Stays != None)
      TakenOver[Stays].push_back(Gone);
  for (auto [Position, MI] : llvm::zip(After.OfInstr, MF.Instrs)) {
    uint32_t Own = MF.getFacts(MI).Source;
    if (Position == None || Own == None)
      continue;
    if (const Cause *Added = Trace.findCause(Own)) {
      Made.Items[Position].Cause = Added->Name;
      Made.Items[Position].Why = Added->Why;
    }
    llvm::SmallSetVector<uint32_t, 4> Sources;
    Sources.insert(Own);
    for (size_t I = 0; I != Sources.size(); ++I) {
      Made.addOrigin(Position, findSelected(Trace, Before, Sources[I]));
      if (auto Found = TakenOver.find(Sources[I]); Found != TakenOver.end())
        Sources.insert(Found->second.begin(), Found->second.end());
    }
  }
  addMachineFates(Trace, Before, Source, Made);
}

} // namespace dagsel::view
