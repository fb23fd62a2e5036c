// A function in the form that the optimizer edits. It has the nodes of a graph,
// but each block keeps its own in a list, so that they can move, and its edges
// can be changed. Nothing folds here: a replay does that on the way back.
#pragma once

#include "dagsel/DebugInfo/Function.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace dagsel::opt {

/// A node that has given way to the value in Ops[0].
inline constexpr ISD::NodeType Replaced = ISD::NumGenericOpcodes;
inline constexpr uint32_t None = ~0U;

/// Whether its result depends on its operands alone.
constexpr bool isArithmetic(ISD::NodeType Opc) {
  return Opc >= ISD::FREEZE && Opc <= ISD::VECREDUCE_SEQ_FMUL;
}

/// What a payload names in the pools of a graph. All bodies of a module share
/// these lists, so a node means the same in each.
struct Records {
  struct Case {
    uint64_t Value;
    uint32_t Exit;
  };
  uint32_t add(Signature Sig);
  template <typename T> llvm::ArrayRef<T> save(llvm::ArrayRef<T> List) {
    return List.empty() ? List : List.copy(Arena);
  }

  std::vector<Signature> Signatures;
  std::vector<RegisterAssignment> Assignments;
  std::vector<std::vector<Case>> Cases;
  std::vector<llvm::ArrayRef<int>> Masks;
  std::vector<llvm::APInt> WideConstants;
  llvm::BumpPtrAllocator Arena;
};

struct Range {
  uint32_t First = 0, Count = 0;
};

struct Exit {
  uint32_t Target = None, Weight = 0;
  Range Args{};
};

struct Block {
  /// The ends of its list, which has neither parameters nor the terminator.
  SDValue First{}, Last{}, Terminator{};
  Range Params{}, Exits{};
  SymbolId Label = SymbolId::None;
};

/// References into it last only until something is added.
struct Body {
  struct Link {
    SDValue Next{};
    /// Exact after prune(), and never too low in the passes that follow it.
    uint32_t Uses = 0;
  };
  struct NodeList {
    struct Iterator {
      SDValue operator*() const { return At; }
      void operator++() { At = Owner->Links[At.Id].Next; }
      bool operator!=(std::nullptr_t) const { return bool(At); }
      const Body *Owner;
      SDValue At;
    };
    Iterator begin() const { return Start; }
    std::nullptr_t end() const { return nullptr; }
    Iterator Start;
  };

  /// Takes the code of `DAG`. Returns false if it has something that a body
  /// cannot hold. `Signatures` has the records of its calls, if they are known.
  bool readCode(const SelectionDAG &DAG, Records &Shared,
                llvm::ArrayRef<uint32_t> Signatures = {});
  /// Takes all else.
  void readHeader(const SelectionDAG &DAG, Records &Shared);

  Node &operator[](SDValue V) { return Nodes[V.Id]; }
  const Node &operator[](SDValue V) const { return Nodes[V.Id]; }
  bool isLeaf(SDValue V) const { return Nodes[V.Id].Block == BlockId::None; }
  /// What has taken the place of `V`, or else `V`. It halves the way there.
  SDValue resolve(SDValue V) {
    while (Nodes[V.Id].Opc == Replaced) {
      SDValue &Next = Nodes[V.Id].Ops[0];
      if (Nodes[Next.Id].Opc == Replaced)
        Next = Nodes[Next.Id].Ops[0];
      V = Next;
    }
    return V;
  }
  uint32_t &uses(SDValue V) { return Links[V.Id].Uses; }
  uint32_t getLocation(SDValue V) const { return Debug ? Locations[V.Id] : 0; }

  NodeList nodes(uint32_t B) const { return {{this, Blocks[B].First}}; }
  llvm::MutableArrayRef<SDValue> list(Range R) {
    return {Pool.data() + R.First, R.Count};
  }
  llvm::ArrayRef<SDValue> list(Range R) const {
    return {Pool.data() + R.First, R.Count};
  }
  llvm::MutableArrayRef<SDValue> operands(SDValue V) {
    Node &N = Nodes[V.Id];
    return N.HasPooledOps ? list({N.Ops[0].Id, N.Ops[1].Id})
                          : llvm::MutableArrayRef(N.Ops.data(), N.NumInlineOps);
  }
  llvm::ArrayRef<SDValue> operands(SDValue V) const {
    const Node &N = Nodes[V.Id];
    return N.HasPooledOps ? list({N.Ops[0].Id, N.Ops[1].Id})
                          : llvm::ArrayRef(N.Ops.data(), N.NumInlineOps);
  }
  llvm::ArrayRef<SDValue> params(uint32_t B) const {
    return list(Blocks[B].Params);
  }
  llvm::MutableArrayRef<Exit> exits(uint32_t B) {
    return {Exits.data() + Blocks[B].Exits.First, Blocks[B].Exits.Count};
  }
  llvm::ArrayRef<Exit> exits(uint32_t B) const {
    return {Exits.data() + Blocks[B].Exits.First, Blocks[B].Exits.Count};
  }
  ISD::NodeType getEnding(uint32_t B) const {
    return Nodes[Blocks[B].Terminator.Id].Opc;
  }
  /// Whether the edges of `B` may lead elsewhere, or by way of another block.
  bool hasPlainExits(uint32_t B) const {
    return getEnding(B) >= ISD::BR && getEnding(B) <= ISD::SWITCH;
  }
  /// Roughly the instructions that end `B`.
  uint32_t measureEnding(uint32_t B, const Records &Shared) const;
  /// Whether a node of a pruned body may run where it did not before.
  bool canSpeculate(SDValue V) const;

  /// The node is in no list yet.
  SDValue add(Node N, uint32_t Location = 0) {
    Nodes.push_back(N);
    Links.emplace_back();
    if (Debug)
      Locations.push_back(Location);
    return {static_cast<uint32_t>(Nodes.size() - 1)};
  }
  /// The same for one result, up to three operands, and no payload.
  SDValue addOperation(ISD::NodeType Opc, MVT VT, llvm::ArrayRef<SDValue> Ops,
                       uint32_t Location);
  /// A scalar of up to 64 bits, which has the low ones of `Bits`.
  SDValue addConstant(uint64_t Bits, MVT VT);
  /// `Values` must not lie in the pool.
  Range addList(llvm::ArrayRef<SDValue> Values);
  SDValue addParam(MVT VT) {
    return add({.Opc = ISD::BlockParam, .VT = VT, .Block = BlockId::Entry});
  }
  uint32_t addBlock() {
    Blocks.emplace_back();
    return Blocks.size() - 1;
  }
  /// A copy of `V` and its later results, with the operands that `Map` gives.
  template <typename Mapper>
  SDValue addCopy(const Body &From, SDValue V, uint32_t Location, Mapper Map);
  /// Ends `B` with a jump, in place of any terminator that it had.
  void setJump(uint32_t B, Exit To, uint32_t Location = 0);
  void replace(SDValue Old, SDValue New);

  void append(Block &To, SDValue V) {
    Links[V.Id].Next = {};
    (To.Last ? Links[To.Last.Id].Next : To.First) = V;
    To.Last = V;
  }
  /// Moves the list of `From` to the end of that of `To`.
  void splice(Block &To, Block &From);
  /// The same, to just after the node `At` of `To`. `From` is not empty.
  void insertAfter(Block &To, SDValue At, const Block &From);
  /// Keeps the nodes of `B` for which `Keep` holds. It may put the others in
  /// another list.
  template <typename Filter> void filter(uint32_t B, Filter Keep) {
    Block Kept;
    for (SDValue V = Blocks[B].First, Next; V; V = Next) {
      Next = Links[V.Id].Next;
      if (Keep(V))
        append(Kept, V);
    }
    Blocks[B].First = Kept.First;
    Blocks[B].Last = Kept.Last;
  }

  /// The block of a node, and the position of a parameter, are right only after
  /// prune(). Chains mean nothing.
  std::vector<Node> Nodes;
  std::vector<Link> Links;
  std::vector<SDValue> Pool;
  /// The first is the entry.
  std::vector<Block> Blocks;
  std::vector<Exit> Exits;
  std::vector<FrameObject> Frame;
  /// If not, the address of each frame object is known to escape.
  bool MayHavePrivateObjects = true;
  /// By node. Each copy of a node has its tag.
  llvm::DenseMap<uint32_t, uint64_t> Tags;

  FunctionInfo Info;
  llvm::StringRef CPU, Features;
  Signature Own;

  /// Null unless it has debug info.
  std::shared_ptr<debug::Function> Debug;
  /// By node.
  std::vector<uint32_t> Locations;
  /// Those that hold throughout. A value in a term is a parameter's position.
  std::vector<debug::Binding> Bindings;
  std::vector<debug::Term> Terms;
};

template <typename Mapper>
SDValue Body::addCopy(const Body &From, SDValue V, uint32_t Location,
                      Mapper Map) {
  Node N = From[V];
  if (N.HasPooledOps) {
    llvm::SmallVector<SDValue, 8> Ops(From.operands(V));
    for (SDValue &Op : Ops)
      Op = Map(Op);
    N.Ops[0].Id = addList(Ops).First;
  }
  for (SDValue &Op : llvm::MutableArrayRef(N.Ops.data(), N.NumInlineOps))
    Op = Map(Op);
  SDValue Made = add(N, Location);
  if (uint64_t Tag = From.Tags.lookup(V.Id)) [[unlikely]]
    Tags[Made.Id] = Tag;
  for (unsigned I = 1; I < N.NumResults; ++I)
    Nodes[add(From[V.getValue(I)], Location).Id].Ops[0] = Made;
  return Made;
}

} // namespace dagsel::opt
