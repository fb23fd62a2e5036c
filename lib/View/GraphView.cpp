#include "dagsel/View/GraphView.h"

#include "dagsel/SelectionDAG/Reachability.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {
namespace {

class GraphViewBuilder {
public:
  GraphViewBuilder(const SelectionDAG &DAG, const TextOptions &Options,
                   NodeItems &ItemOf)
      : DAG(DAG), Graph(DAG, Options.ShowDead), Writer(OS, DAG, Options),
        ItemOf(ItemOf) {}

  View build();

private:
  /// What a function of the writer prints.
  template <typename... Args>
  std::string format(void (TextWriter::*Write)(Args...), Args... Values) {
    (Writer.*Write)(Values...);
    return std::exchange(Text, {});
  }
  void addBlock(BlockId B);
  void addBox(SDValue V);
  Port makePort(SDValue V);
  void connect(SDValue V);
  void connectEdges(BlockId B);

  const SelectionDAG &DAG;
  Reachability Graph;
  std::string Text;
  llvm::raw_string_ostream OS{Text};
  TextWriter Writer;
  NodeItems &ItemOf;
  std::vector<uint32_t> PositionOf;
  View Made;
};

Box::Role getRole(const Node &N) {
  if (N.Opc == ISD::BlockParam)
    return Box::Param;
  if (ISD::hasTrait(N.Opc, ISD::Terminator))
    return Box::Terminator;
  if (N.IsEffect)
    return Box::Effect;
  return N.HasChain ? Box::Load : Box::Pure;
}

void GraphViewBuilder::addBox(SDValue V) {
  Box &Added = Made.Boxes.emplace_back();
  Added.Is = getRole(DAG[V]);
  Added.Item = Made.Items.size() - 1;
  Added.Block = Made.Items.back().Block;
  Added.Name = Made.Items.back().Name;
  Added.Operation = format(&TextWriter::writeOperation, V);
  for (unsigned I = 0; I != DAG[V].NumResults; ++I) {
    ItemOf[V.Id + I] = Added.Item;
    if (MVT VT = DAG.getType(V.getValue(I)); VT != MVT::Other)
      Added.Types.push_back(VT.getName());
  }
}

void GraphViewBuilder::addBlock(BlockId B) {
  PositionOf[index(B)] = Made.Blocks.size();
  Made.addBlock(format(&TextWriter::writeBlockName, B),
                format(&TextWriter::writeBlockHeader, B));
  size_t Column = Made.Blocks.back().Name.size() + 1;
  for (uint32_t I = 0; I != DAG.getNumParams(B); ++I) {
    const std::string &Header = Made.Lines.back().Text;
    size_t End = Header.find_first_of(",)", Column);
    Made.addItemAt(Column, End - Column,
                   format(&TextWriter::writeName, DAG.getParam(B, I)))
        .Is = Item::Parameter;
    addBox(DAG.getParam(B, I));
    Column = End + 2;
  }
  SDValue Chain;
  for (SDValue V : Graph.nodes(B)) {
    if (std::string Place = format(&TextWriter::writeLocation, V);
        !Place.empty())
      Made.addLeadingLine(llvm::StringRef(Place).drop_back().str());
    Made.addItemLine("  " + format(&TextWriter::writeNode, V, Chain),
                     format(&TextWriter::writeName, V));
    addBox(V);
    if (DAG[V].IsEffect)
      Chain = V;
  }
}

Port GraphViewBuilder::makePort(SDValue V) {
  if (V.Id >= DAG.size())
    return {"?"};
  return {format(&TextWriter::writeBriefOperand, V), ItemOf[V.Id],
          V.Id - getDefiningNode(DAG, V).Id, V.Id};
}

void GraphViewBuilder::connect(SDValue V) {
  const Node &N = DAG[V];
  Box &User = Made.Boxes[ItemOf[V.Id]];
  auto AddChain = [&](SDValue Chain) {
    if (Chain.Id < ItemOf.size() && ItemOf[Chain.Id] != None)
      User.Chains.push_back(ItemOf[Chain.Id]);
  };
  if (N.HasChain)
    AddChain(N.getChain());
  for (SDValue Op : DAG.operands(N)) {
    if (N.Opc == ISD::TokenFactor) {
      AddChain(Op);
      continue;
    }
    User.Operands.push_back(makePort(Op));
    if (User.Operands.back().Box != None)
      Made.Items[User.Item].Inputs.push_back(User.Operands.back().Box);
  }
}

void GraphViewBuilder::connectEdges(BlockId B) {
  SDValue Branch = DAG.getTerminator(B);
  std::vector<std::string> Labels = Writer.getCasesByEdge(B);
  if (DAG.getOpcode(Branch) == ISD::BRCOND)
    Labels = {"true", "false"};
  else if (DAG.getOpcode(Branch) == ISD::BR_UNWIND)
    Labels = {"threw", "returned"};
  else if (DAG.getOpcode(Branch) == ISD::SWITCH && !Labels.empty())
    Labels[0] = "default";

  for (auto [Label, E] : llvm::zip(Labels, DAG.edges(B))) {
    if (index(E.Target) >= DAG.getNumBlocks())
      continue;
    Made.Blocks[PositionOf[index(B)]].Exits.push_back(
        {Label, PositionOf[index(E.Target)]});
    for (auto [I, Arg] :
         llvm::enumerate(E.Args.take_front(DAG.getNumParams(E.Target)))) {
      Item &Param = Made.Items[ItemOf[DAG.getParam(E.Target, I).Id]];
      Port Passed = makePort(Arg);
      Passed.Text = Param.Name + " = " + Passed.Text;
      if (Passed.Box != None)
        Param.Inputs.push_back(Passed.Box);
      Made.Boxes[ItemOf[Branch.Id]].Operands.push_back(std::move(Passed));
    }
  }
}

View GraphViewBuilder::build() {
  ItemOf.assign(DAG.size(), None);
  PositionOf.assign(DAG.getNumBlocks(), None);
  std::string Header = format(&TextWriter::writeHeader);
  for (llvm::StringRef Each :
       llvm::split(llvm::StringRef(Header).rtrim(), '\n'))
    Made.Lines.push_back({Each.str()});
  for (BlockId B : Graph.blocks())
    addBlock(B);
  Made.Lines.push_back({"}"});

  for (BlockId B : Graph.blocks()) {
    for (SDValue V : Graph.nodes(B))
      connect(V);
    connectEdges(B);
  }
  return std::move(Made);
}

} // namespace

View makeGraphView(Kind Stage, const SelectionDAG &DAG,
                   const TextOptions &Options, NodeItems &ItemOf) {
  View Made = GraphViewBuilder(DAG, Options, ItemOf).build();
  Made.Stage = Stage;
  return Made;
}

} // namespace dagsel::view
