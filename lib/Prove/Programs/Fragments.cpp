// A fragment is what up to three adjacent patterns have covered.

#include "Prove/Programs/Fragments.h"

#include "dagsel/ISel/SelectionTrace.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {
namespace {

/// What one pattern has covered, with the comparison that it reads.
struct Tile {
  std::vector<SDValue> Covered;
  unsigned Cost = 0;
  /// The constants that it needed in registers, and the cost of that.
  std::vector<SDValue> Constants;
  unsigned CostOfConstants = 0;
};

/// For asking complex patterns before anything has a register.
class FreshContext : public MatchContext {
public:
  FreshContext(const SelectionDAG &DAG, const TargetSelector &Target,
               const Schedule &Order)
      : MatchContext(DAG, Target, Order), None(DAG.size(), NoRegister) {
    RegisterOf = None.data();
  }
  void enter(BlockId B) { Block = B; }

private:
  std::vector<VirtReg> None;
};

} // namespace

class FragmentCollector::Function {
public:
  Function(FragmentCollector &Owner, const SelectionDAG &DAG,
           const TargetSelector &Target, const SelectionTrace &Trace)
      : Owner(Owner), Desc(Owner.Desc), DAG(DAG), Context(DAG, Target, Order),
        Epochs(DAG.size()) {
    Order.compute(DAG);
    unsigned Epoch = 0;
    for (BlockId B : Order.blocks())
      for (SDValue V : Order.nodes(B)) {
        Epochs[V.Id] = Epoch;
        Epoch += DAG[V].IsEffect;
      }
    readTiles(Trace);
  }

  void collect() {
    for (const auto &[Id, Top] : Tiles) {
      Context.enter(DAG[SDValue{Id}].Block);
      record({&Top});
      std::vector<const Tile *> Below = findFeeders(Top, Id);
      for (auto [I, Second] : enumerate(Below)) {
        record({&Top, Second});
        for (const Tile *Third : drop_begin(Below, I + 1))
          record({&Top, Second, Third});
        for (const Tile *Third : findFeeders(*Second, Id))
          record({&Top, Second, Third});
      }
    }
  }

private:
  static constexpr unsigned MaxNodes = 12, MaxInputs = 4;
  using TileList = ArrayRef<const Tile *>;

  /// A fragment, and the values that its nodes and inputs stand for.
  struct Cut {
    Fragment Made;
    std::vector<SDValue> Nodes, Inputs;
    std::string Shape;
    std::vector<int64_t> Constants;
  };

  /// Constants and comparisons follow the root that has asked for them.
  void readTiles(const SelectionTrace &Trace) {
    std::vector<unsigned> Costs(Trace.Roots.size());
    for (uint32_t Root : Trace.RootOfInstr)
      if (Root != SelectionTrace::NoRoot)
        ++Costs[Root];
    Tile *Last = nullptr;
    BlockId LastBlock = BlockId::None;
    for (auto [Each, Cost] : zip(Trace.Roots, Costs)) {
      auto Reads = [&](SDValue V) {
        return is_contained(DAG.operands(V), Each.Root);
      };
      if (DAG[Each.Root].Block != BlockId::None) {
        if (!Each.IsCompare)
          Last = &Tiles[Each.Root.Id];
        LastBlock = Each.Block;
        append_range(Last->Covered, Each.Covered);
        Last->Cost += Cost;
      } else if (Last && Each.Block == LastBlock &&
                 DAG.getOpcode(Each.Root) == ISD::Constant &&
                 any_of(Last->Covered, Reads)) {
        Last->Constants.push_back(Each.Root);
        Last->CostOfConstants += Cost;
      }
    }
  }

  /// The tiles that would go if a pattern for the node `Root` covered them.
  std::vector<const Tile *> findFeeders(const Tile &User, uint32_t Root) const {
    std::vector<const Tile *> Feeders;
    for (SDValue V : User.Covered)
      for (SDValue Op : DAG.operands(V)) {
        auto Found = Tiles.find(Op.Id);
        auto CanMove = [&](SDValue Part) {
          return !DAG[Part].HasChain || Epochs[Part.Id] == Epochs[Root];
        };
        if (Found != Tiles.end() && Context.hasOneUse(Op) &&
            DAG[Op].Block == Context.getBlock() && !DAG[Op].IsEffect &&
            !is_contained(User.Covered, Op) &&
            all_of(Found->second.Covered, CanMove))
          Feeders.push_back(&Found->second);
      }
    return Feeders;
  }

  /// Null if no pattern could name the node as it is.
  const Record *findHead(SDValue V) const {
    const Node &N = DAG[V];
    const Record *Def = Owner.Records.find(N.Opc);
    if (!Owner.Records.hasMeaning(DAG, V) || Def->isAnonymous() ||
        N.NumResults != 1 || (N.IsEffect && !ISD::isStore(N.Opc)))
      return nullptr;
    if (N.Opc == ISD::SETCC)
      for (const Record *Code :
           Desc.Records.getAllDerivedDefinitions("CondCode"))
        if (std::cmp_equal(Code->getValueAsInt("Value"), N.Payload))
          return Desc.Records.getDef(Code->getName().lower());
    if (unsigned Width = Owner.Records.getTypes(N).NarrowWidth)
      return Desc.Records.getDef((Def->getName() + "i" + Twine(Width)).str());
    return N.Payload == 0 || N.Opc == ISD::LOAD || N.Opc == ISD::STORE
               ? Def
               : nullptr;
  }

  bool addNode(Cut &C, SDValue V, TileList List, bool KeepsConstants,
               bool IsAddress) const {
    const Node &N = DAG[V];
    auto Has = [&](std::vector<SDValue> Tile::*Member) {
      return any_of(List,
                    [&](const Tile *T) { return is_contained(T->*Member, V); });
    };
    unsigned Position = C.Made.Nodes.size();
    C.Nodes.push_back(V);
    C.Made.Nodes.push_back({FragmentNode::Operator, N.VT});
    FragmentNode Made = C.Made.Nodes.back();
    if (Position == MaxNodes ||
        (N.VT != MVT::Other && (!hasRegisters(Desc, N.VT) || N.VT == MVT::f80)))
      return false;
    // What a pattern spends on the address of a symbol is not the access's
    // cost.
    if (IsAddress && N.Block == BlockId::None && N.Opc != ISD::FrameIndex)
      return false;
    C.Shape += " " + N.VT.getName();
    if (N.Opc == ISD::Constant && !IsAddress &&
        (KeepsConstants || !Has(&Tile::Constants))) {
      Made.Role = FragmentNode::Constant;
      C.Constants.push_back(Made.Value = N.getSExtValue());
      C.Shape += " #";
    } else if (IsAddress || !Has(&Tile::Covered)) {
      if (!is_contained(C.Inputs, V)) {
        C.Inputs.push_back(V);
        C.Made.Inputs.push_back(N.VT);
      }
      Made.Role = FragmentNode::Input;
      Made.Value = find(C.Inputs, V) - C.Inputs.begin();
      Made.Inputs = 1U << Made.Value;
      C.Made.Addresses |= IsAddress ? Made.Inputs : 0;
      C.Shape += " $" + itostr(Made.Value);
    } else {
      Made.Head = findHead(V);
      if (!Made.Head)
        return false;
      C.Shape += " " + Made.Head->getName().str();
      ArrayRef<SDValue> Ops = DAG.operands(N);
      for (auto [I, Op] : enumerate(Ops)) {
        Made.Operands.push_back(C.Made.Nodes.size());
        if (!addNode(C, Op, List, KeepsConstants,
                     N.HasChain && I + 1 == Ops.size()))
          return false;
        Made.Inputs |= C.Made.Nodes[Made.Operands.back()].Inputs;
      }
    }
    C.Made.Nodes[Position] = std::move(Made);
    return C.Inputs.size() <= MaxInputs;
  }

  std::optional<Cut> cut(TileList List, bool KeepsConstants) const {
    Cut C;
    C.Made.Features = Context.Target.Features;
    C.Shape = utohexstr(C.Made.Features);
    if (List[0]->Covered.empty() ||
        !addNode(C, List[0]->Covered[0], List, KeepsConstants, false))
      return std::nullopt;
    for (const Tile *Each : List) {
      // It only makes an address.
      if (none_of(zip(C.Nodes, C.Made.Nodes), [&](const auto &Both) {
            return std::get<0>(Both) == Each->Covered[0] &&
                   std::get<1>(Both).Role == FragmentNode::Operator;
          }))
        return std::nullopt;
      if (KeepsConstants && !all_of(Each->Constants, [&](SDValue V) {
            return is_contained(C.Nodes, V);
          }))
        return std::nullopt;
      C.Made.Cost += Each->Cost + (KeepsConstants ? Each->CostOfConstants : 0);
    }
    return C;
  }

  /// The compiled table knows a ComplexPattern by the name of its record.
  void findMatches(Cut &C) {
    const MatcherTable &Table = *Context.Target.Matcher;
    if (Functions.empty())
      for (const CandidateTest &Test : Table.CandidateTests)
        if (Test.Step.Op == MatchStep::Complex)
          Functions.emplace(Table.Strings + Test.Wanted,
                            Table.ComplexPatterns[Test.Step.Arg]);
    for (auto [Name, Select] : Functions) {
      const Record *Def = Desc.Records.getDef(Name);
      if (!Def || Def->isAnonymous() || !Def->isSubClassOf("ComplexPattern") ||
          Def->getValueAsInt("NumOperands") < 2 ||
          !Desc.findContract(Def->getValueAsString("SelectFunc")))
        continue;
      for (auto [Position, V] : enumerate(C.Nodes))
        if (C.Made.Nodes[Position].Role == FragmentNode::Operator)
          tryMatch(C, {Def, static_cast<unsigned>(Position), {}}, Select, V);
    }
  }

  void tryMatch(Cut &C, ComplexMatch Match, MatcherTable::ComplexFn Select,
                SDValue V) const {
    auto Roots = Match.Def->getValueAsListOfDefs("RootNodes");
    Match.Slots.resize(Match.Def->getValueAsInt("NumOperands"));
    if ((Desc.Types->get(Match.Def->getValueAsDef("Ty")) &
         typeBit(DAG.getType(V).getSimple())) == 0 ||
        (Roots.empty()
             ? Match.Node == 0
             : !is_contained(Roots, Owner.Records.find(DAG.getOpcode(V)))) ||
        !Select(Context, V, Match.Slots.data()))
      return;
    for (MachineOperand &Slot : Match.Slots) {
      if (Slot.Role != MachineOperand::Immediate &&
          !(Slot.isVirtual() && is_contained(C.Inputs, SDValue{Slot.Value})))
        return;
      if (Slot.isVirtual())
        Slot.Value = find(C.Inputs, SDValue{Slot.Value}) - C.Inputs.begin();
    }
    C.Made.Matches.push_back(std::move(Match));
  }

  void findParts(Fragment &Whole, TileList List) const {
    for (unsigned Subset = 1; Subset + 1 != 1U << List.size(); ++Subset) {
      std::vector<const Tile *> Part;
      for (auto [I, Each] : enumerate(List))
        if ((Subset >> I & 1) != 0)
          Part.push_back(Each);
      for (bool KeepsConstants : {true, false})
        if (std::optional<Cut> C = cut(Part, KeepsConstants))
          Whole.Parts.push_back(C->Shape);
    }
  }

  void record(TileList List) {
    for (bool KeepsConstants : {true, false}) {
      std::optional<Cut> C = cut(List, KeepsConstants);
      if (!C || C->Made.Cost < 2)
        continue;
      Fragment &Known = Owner.Shapes[C->Shape][C->Constants];
      if (Known.Count == 0) {
        findMatches(*C);
        findParts(C->Made, List);
        Known = C->Made;
      }
      Known.Cost = std::min(Known.Cost, C->Made.Cost);
      ++Known.Count;
      if (all_of(List, [](const Tile *T) { return T->Constants.empty(); }))
        return;
    }
  }

  FragmentCollector &Owner;
  const Description &Desc;
  const SelectionDAG &DAG;
  Schedule Order;
  FreshContext Context;
  /// By node: how many effects come before it.
  std::vector<unsigned> Epochs;
  std::map<uint32_t, Tile> Tiles;
  std::map<StringRef, MatcherTable::ComplexFn> Functions;
};

Error FragmentCollector::add(const SelectionDAG &DAG,
                             const TargetSelector &Target) {
  SelectionTrace Trace;
  if (Error Failure = Selector.select(DAG, Target, Selected, &Trace))
    return Failure;
  Function(*this, DAG, Target, Trace).collect();
  return Error::success();
}

} // namespace dagsel::prove
