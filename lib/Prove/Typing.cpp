// Enumerates the types at which a source can match.

#include "Prove/Graph.h"

#include <set>

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

/// The operands of a VectorNode are only bits, so one type of each size will
/// do.
static TypeSet keepOnePerSize(const Description &Desc, TypeSet Set) {
  std::set<unsigned> Sizes;
  return Desc.Types->filter(
      Set, [&](MVT VT) { return Sizes.insert(VT.getSizeInBits()).second; });
}

static TypeChoice *findOpenType(const Description &Desc, PatternNode &Node) {
  if (Node.getNumResults() > 0 && !std::has_single_bit(Node.Type.Set))
    return &Node.Type;
  if (Node.getNumResults() > 1 && !std::has_single_bit(Node.SecondType.Set))
    return &Node.SecondType;
  for (PatternNode &Child : Node.Children)
    if (TypeChoice *Open = findOpenType(Desc, Child)) {
      if (Child.Role == PatternNode::Any && Child.Fragments.empty() &&
          Node.Def->isSubClassOf("VectorNode"))
        Open->Set = keepOnePerSize(Desc, Open->Set);
      return Open;
    }
  return nullptr;
}

static std::vector<unsigned> getNarrowWidths(const Description &Desc,
                                             const PatternNode &Node) {
  TypeSet Narrow = 0;
  for (const Record *Fragment : Node.Fragments)
    if (!Fragment->isValueUnset("MemoryVT"))
      Narrow = Desc.Types->get(Fragment->getValueAsDef("MemoryVT"));
  const Record *Meaning =
      Node.Role == PatternNode::Operator ? Desc.findMeaning(Node.Def) : nullptr;
  if (!Meaning || (!Narrow && !Meaning->getValueAsBit("MayNarrow")))
    return {0};
  if (!Narrow)
    Narrow = typeBit(SimpleType::i8) | typeBit(SimpleType::i16) |
             typeBit(SimpleType::i32) | typeBit(SimpleType::i64) |
             typeBit(SimpleType::i128);
  const PatternNode &Whole =
      Node.getNumResults() && !Node.isOperator("indexed_store")
          ? Node
          : Node.Children[0];
  unsigned Limit = Desc.getType(Whole.Type.Set).getSizeInBits() -
                   Meaning->getValueAsBit("MustNarrow");
  std::vector<unsigned> Widths;
  for (TypeSet Type : members(Narrow))
    if (unsigned Width = Desc.getType(Type).getSizeInBits(); Width <= Limit)
      Widths.push_back(Width);
  return Widths;
}

static std::vector<TypedNode> assignNarrowWidths(const Description &Desc,
                                                 const PatternNode &Node) {
  TypedNode Root{Node};
  Root.Shape.Children.clear();
  if (Node.getNumResults() > 0)
    Root.VT = Desc.getType(Node.Type.Set);
  if (Node.getNumResults() > 1)
    Root.SecondVT = Desc.getType(Node.SecondType.Set);
  std::vector<TypedNode> Trees;
  for (unsigned Width : getNarrowWidths(Desc, Node))
    Trees.emplace_back(Root).NarrowWidth = Width;
  for (const PatternNode &Child : Node.Children) {
    std::vector<TypedNode> Longer;
    for (const TypedNode &Choice : assignNarrowWidths(Desc, Child))
      for (const TypedNode &Tree : Trees)
        Longer.emplace_back(Tree).Children.push_back(Choice);
    Trees = std::move(Longer);
  }
  return Trees;
}

std::vector<TypedNode> assignTypes(const Description &Desc, PatternNode Tree,
                                   TypeSet Allowed) {
  // The profiles allow more, but scalars compare or overflow into an i1.
  TypeSet Truths = Desc.Types->filter(
      Desc.Types->all(), [](MVT VT) { return VT.isVector() || VT == MVT::i1; });
  Tree.walk([&](PatternNode &N) {
    if (N.isOperator("setcc"))
      N.Type.Set &= Truths;
    if (N.Role == PatternNode::Operator &&
        N.Def->getValueAsDef("TypeProfile")->getName() == "SDTOverflowOp")
      N.SecondType.Set &= Truths;
  });
  if (!inferTypes(Tree, *Desc.Types, Allowed).empty())
    return {};
  TypeChoice *Open = findOpenType(Desc, Tree);
  if (!Open)
    return assignNarrowWidths(Desc, Tree);
  std::vector<TypedNode> Trees;
  for (TypeSet Type : members(Open->Set)) {
    Open->Set = Type;
    append_range(Trees, assignTypes(Desc, Tree, Allowed));
  }
  return Trees;
}

std::string describeTypes(const TypedNode &Tree) {
  std::string Text;
  if (MVT VT = Tree.VT)
    Text = (VT.isVector() ? "v" + std::to_string(VT.getNumLanes()) : "") +
           (VT.isInteger() ? "i" : "f") +
           std::to_string(VT.getScalarSizeInBits());
  if (Tree.NarrowWidth != 0)
    Text += "/" + std::to_string(Tree.NarrowWidth);
  for (const TypedNode &Child : Tree.Children)
    Text += (Text.empty() ? "" : " ") + describeTypes(Child);
  return Text;
}

} // namespace dagsel::prove
