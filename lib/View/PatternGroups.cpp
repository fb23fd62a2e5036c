#include "View/PatternGroups.h"

#include "View/Trail.h"
#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/Machine/MachineFunction.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {
namespace {

/// A group has the position of its root in the trace.
class GroupBuilder : Selection {
public:
  GroupBuilder(const Selection &S, View &Made) : Selection(S), Made(Made) {}

  void run() {
    describeGroups();
    findUsers();
    addOrigins();
    addFates();
    addBoxes();
    connectBoxes();
  }

private:
  uint32_t getItem(SDValue V) const { return ItemOfNode[V.Id]; }
  /// It is selected again for each of its users.
  bool servesOneUser(uint32_t G) const {
    return Trace.Roots[G].IsCompare || getItem(Trace.Roots[G].Root) == None;
  }
  void describeGroups();
  void findUsers();
  void addOrigins();
  void addFates();
  Box makeLeafBox(SDValue Leaf) const;
  void addBoxes();
  void connectBoxes();

  View &Made;
  /// By group: its block, and for one that serves one user, the user's group.
  std::vector<uint32_t> BlockOf, UserOf;
  /// By item of the graph: the group that it is the root of, and its box there
  /// or outside any group.
  std::vector<uint32_t> GroupOfItem, MainBox;
  /// By group and id of a value: the box that gives it to that group. After
  /// the groups, each block has a number for its boxes that are in none.
  /// A constant has one for each use.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>>
      NearBoxes;
};

void GroupBuilder::describeGroups() {
  std::vector<uint32_t> PositionOf(DAG.getNumBlocks());
  for (auto [Position, B] : llvm::enumerate(Trace.Blocks)) {
    PositionOf[index(B)] = Position;
    // A custom inserter may have made blocks that the graph lacks.
    if (Made.Blocks.size() == Graph.Blocks.size())
      Made.Blocks[Position].Exits = Graph.Blocks[Position].Exits;
  }
  GroupOfItem.assign(Graph.Items.size(), None);
  for (auto [G, Each] : llvm::enumerate(Trace.Roots)) {
    const PatternText &Match = *Each.getMatch();
    Group &Added = Made.Groups.emplace_back();
    Added.Name = Match.Name;
    Added.Location = Match.Location;
    Added.Pattern = Match.Source.str() + " -> " + Match.Result.str();
    Added.Root = getItem(Each.Root);
    Added.IsFromFastTable = Each.IsFromFastTable;
    if (Added.Root == None) {
      llvm::raw_string_ostream OS(Added.Subject);
      TextWriter(OS, DAG).writeOperand(Each.Root);
    } else {
      Added.Subject = Each.IsCompare ? "the flags of " : "";
      Added.Subject += Graph.getText(Graph.Items[Added.Root]);
    }
    for (const PatternAttempt &Attempt : Each.Attempts)
      // The orders of a commutative pattern often fail alike.
      if (std::string Line = Attempt.str();
          !llvm::is_contained(Added.Attempts, Line))
        Added.Attempts.push_back(std::move(Line));
    BlockOf.push_back(PositionOf[index(Each.Block)]);
    if (!servesOneUser(G))
      GroupOfItem[Added.Root] = G;
  }
  for (auto [G, Position] : llvm::zip(Trace.RootOfInstr, Items.OfInstr))
    if (G != SelectionTrace::NoRoot)
      Made.Groups[G].Items.push_back(Position);
}

/// A constant is used by what reads its register, or else by an edge. Flags
/// are used by the next instruction that is not for a constant.
void GroupBuilder::findUsers() {
  UserOf.assign(Made.Groups.size(), None);
  std::vector<uint32_t> ReaderOf(MF.VirtRegClasses.size(), None);
  uint32_t Next = None;
  for (uint32_t I = MF.Instrs.size(); I-- != 0;) {
    uint32_t G = Trace.RootOfInstr[I];
    if (G == SelectionTrace::NoRoot)
      continue;
    if (!servesOneUser(G))
      Next = G;
    else if (Trace.Roots[G].IsCompare)
      UserOf[G] = Next;
    for (MachineOperand Op : MF.operands(MF.Instrs[I])) {
      if (Op.isVirtual() && !Op.IsDef)
        ReaderOf[Op.Value] = G;
      else if (Op.isVirtual() && Made.Groups[G].Root == None &&
               UserOf[G] == None)
        UserOf[G] = ReaderOf[Op.Value];
    }
  }
  for (auto [G, Each] : llvm::enumerate(Made.Groups)) {
    if (Each.Root != None)
      continue;
    uint32_t Branch = getItem(DAG.getTerminator(Trace.Roots[G].Block));
    Each.Root = UserOf[G] == None ? Branch : Made.Groups[UserOf[G]].Root;
    if (UserOf[G] == None)
      UserOf[G] = GroupOfItem[Branch];
  }
}

void GroupBuilder::addOrigins() {
  auto GetHeld = [&](VirtReg Reg) {
    return getItem(Trace.ValueOfRegister[index(Reg)]);
  };
  // A constant on an edge serves the parameter, more than the branch.
  std::vector<uint32_t> ParamOf(Made.Items.size(), None);
  for (const MachineEdge &Edge : MF.Edges)
    for (auto [Arg, Param] :
         llvm::zip(MF.args(Edge), MF.params(MF.Blocks[Edge.Target])))
      if (GetHeld(Arg) == None && Items.OfRegister[index(Arg)] != None)
        ParamOf[Items.OfRegister[index(Arg)]] = GetHeld(Param);

  for (auto [Each, Root] : llvm::zip(Made.Groups, Trace.Roots)) {
    uint32_t Served = Each.Items.empty() ? None : ParamOf[Each.Items.back()];
    bool IsLeaf = getItem(Root.Root) == None;
    for (uint32_t Position : Each.Items) {
      Made.addOrigin(Position, IsLeaf && Served != None ? Served : Each.Root);
      for (SDValue V : llvm::drop_begin(Root.Covered))
        Made.addOrigin(Position, getItem(V));
    }
  }
  for (auto [Reg, Position] : llvm::enumerate(Items.OfRegister))
    if (Position != None && Made.Items[Position].Is == Item::Parameter)
      Made.addOrigin(Position, GetHeld(static_cast<VirtReg>(Reg)));
  for (auto [Position, B] : llvm::zip(Items.OfEdges, Trace.Blocks))
    Made.addOrigin(Position, getItem(DAG.getTerminator(B)));
}

void GroupBuilder::addFates() {
  std::vector<bool> IsRoot(Graph.Items.size());
  for (const SelectedRoot &Each : Trace.Roots)
    if (getItem(Each.Root) != None)
      IsRoot[getItem(Each.Root)] = true;
  for (auto [Each, Root] : llvm::zip(Made.Groups, Trace.Roots)) {
    for (SDValue V : llvm::drop_begin(Root.Covered))
      if (!IsRoot[getItem(V)])
        Graph.Items[getItem(V)].Fate =
            "it is folded into its user by the pattern at " + Each.Location;
    if (Each.Items.empty() && getItem(Root.Root) != None &&
        DAG.getOpcode(Root.Root) != ISD::BR)
      Graph.Items[Each.Root].Fate =
          DAG.getType(Root.Root) == MVT::Other
              ? "it needs no instruction"
              : "it needs no instruction: its users read the register of its "
                "operand";
  }
  adoptOrphans(Graph, Made);
}

Box GroupBuilder::makeLeafBox(SDValue Leaf) const {
  Box Added;
  llvm::raw_string_ostream OS(Added.Operation);
  TextWriter(OS, DAG).writeOperation(Leaf);
  Added.Types = {DAG.getType(Leaf).getName()};
  return Added;
}

/// They go in the order of the graph, with what serves one user just before it.
void GroupBuilder::addBoxes() {
  std::vector<bool> IsCovered(Graph.Items.size());
  std::vector<std::vector<uint32_t>> Servants(Made.Groups.size()),
      EdgeServants(Made.Blocks.size());
  for (auto [G, Each] : llvm::enumerate(Trace.Roots)) {
    for (SDValue V : Each.Covered)
      if (getItem(V) != None)
        IsCovered[getItem(V)] = true;
    if (servesOneUser(G))
      (UserOf[G] == None ? EdgeServants[BlockOf[G]] : Servants[UserOf[G]])
          .push_back(G);
  }

  MainBox.assign(Graph.Items.size(), None);
  // It goes two levels deep: a user, its compare, and the compare's constants.
  auto AddGroup = [&](uint32_t G, auto &Recurse) -> void {
    for (uint32_t Servant : Servants[G])
      Recurse(Servant, Recurse);
    std::vector<SDValue> Covered = Trace.Roots[G].Covered;
    std::ranges::sort(Covered);
    for (SDValue V : Covered) {
      uint32_t Position = Made.Boxes.size();
      if (!NearBoxes.try_emplace({G, V.Id}, 1, Position).second)
        continue;
      Box &Added = Made.Boxes.emplace_back(
          getItem(V) == None ? makeLeafBox(V) : Graph.Boxes[getItem(V)]);
      Added.Item = getItem(V) == None ? Made.Groups[G].Root : getItem(V);
      Added.Group = G;
      Added.Block = BlockOf[G];
      if (getItem(V) != None &&
          (GroupOfItem[Added.Item] == G || MainBox[Added.Item] == None))
        MainBox[Added.Item] = Position;
    }
    if (servesOneUser(G))
      NearBoxes[{UserOf[G] == None ? Made.Groups.size() + BlockOf[G]
                                   : UserOf[G],
                 Trace.Roots[G].Root.Id}]
          .push_back(Made.Boxes.size() - 1);
  };
  for (const Box &Each : Graph.Boxes) {
    if (Each.Is == Box::Terminator)
      for (uint32_t G : EdgeServants[Each.Block])
        AddGroup(G, AddGroup);
    if (GroupOfItem[Each.Item] != None) {
      AddGroup(GroupOfItem[Each.Item], AddGroup);
    } else if (!IsCovered[Each.Item]) {
      MainBox[Each.Item] = Made.Boxes.size();
      Made.Boxes.push_back(Each);
    }
  }
}

void GroupBuilder::connectBoxes() {
  for (Box &Each : Made.Boxes) {
    uint32_t G =
        Each.Group == None ? Made.Groups.size() + Each.Block : Each.Group;
    for (Port &Op : llvm::reverse(Each.Operands)) {
      auto Near = NearBoxes.find({G, Op.Value});
      if (Near == NearBoxes.end()) {
        Op.Box = Op.Box == None ? None : MainBox[Op.Box];
        continue;
      }
      Op.Box = Near->second.back();
      if (Near->second.size() > 1)
        Near->second.pop_back();
    }
    for (uint32_t &Chain : Each.Chains)
      Chain = MainBox[Chain];
    llvm::erase(Each.Chains, None);
  }
}

} // namespace

void addPatternGroups(const Selection &S, View &Made) {
  GroupBuilder(S, Made).run();
}

} // namespace dagsel::view
