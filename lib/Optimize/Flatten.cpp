// Simplifies control flow without copying anything. Blocks are visited last to
// first, so an inner `if` has become a select before the outer one is judged.

#include "Optimize/Passes.h"

namespace dagsel::opt {
namespace {

class Flattener {
public:
  explicit Flattener(Workspace &W)
      : Code(W.Code), Graph(W.Graph), NumIncoming(W.Numbers) {}

  bool run() {
    NumIncoming.resize(Code.Blocks.size());
    for (uint32_t B : Graph.order())
      NumIncoming[B] = Graph.incoming(B).size();
    for (uint32_t B : llvm::reverse(Graph.order())) {
      if (NumIncoming[B] == 0 && B != 0)
        continue;
      if (Code.getEnding(B) != ISD::BR && Code.hasPlainExits(B))
        skipEmptyTargets(B);
      if (Code.getEnding(B) == ISD::BRCOND)
        makeSelects(B);
      if (Code.getEnding(B) == ISD::BR && !absorbTarget(B))
        skipEmptyTargets(B);
    }
    return HasChanged;
  }

private:
  /// One way from a branch to where it joins the other.
  struct Arm {
    /// None if the edge leads straight there.
    uint32_t Between = None;
    Exit Onwards;
    unsigned Cost = 0;
  };
  /// A branch that may be mispredicted costs about as much as this many
  /// instructions, and a select counts as one.
  static constexpr unsigned MaxSelectCost = 5;
  /// Weights that differ by more tell of a branch that is predicted well.
  static constexpr uint64_t MaxBias = 16;
  static constexpr unsigned MaxForwardedArgs = 12;

  bool isOwnedByEdge(uint32_t B) const {
    return NumIncoming[B] == 1 && Code.Blocks[B].Label == SymbolId::None;
  }
  bool isOnlyJump(uint32_t B);
  void skipEmptyTargets(uint32_t B);
  bool absorbTarget(uint32_t B);
  Arm findArm(const Exit &Out) const;
  void makeSelects(uint32_t B);

  Body &Code;
  const Flow &Graph;
  std::vector<uint32_t> &NumIncoming;
  bool HasChanged = false;
};

/// Whether the edges to `B` may as well lead where it does.
bool Flattener::isOnlyJump(uint32_t B) {
  const Block &Own = Code.Blocks[B];
  if (Own.First || Code.getEnding(B) != ISD::BR ||
      Own.Label != SymbolId::None || Graph.isHeader(B) || Graph.isTangled(B))
    return false;
  const Exit &Out = Code.exits(B).front();
  // A latch that several edges share makes the copies of a loop only once.
  if (Out.Args.Count > MaxForwardedArgs ||
      (NumIncoming[B] > 1 && Graph.isHeader(Out.Target)))
    return false;
  return llvm::all_of(Code.params(B), [&](SDValue Param) {
    return Code.uses(Param) == llvm::count(Code.list(Out.Args), Param);
  });
}

void Flattener::skipEmptyTargets(uint32_t B) {
  for (Exit &Out : Code.exits(B)) {
    uint32_t Skipped = Out.Target;
    if (!isOnlyJump(Skipped))
      continue;
    const Exit &Next = Code.exits(Skipped).front();
    llvm::ArrayRef<SDValue> Params = Code.params(Skipped);
    llvm::SmallVector<SDValue, MaxForwardedArgs> Args(Code.list(Next.Args));
    bool IsGone = --NumIncoming[Skipped] == 0;
    for (SDValue &Arg : Args) {
      const SDValue *Own = llvm::find(Params, Arg);
      bool IsPassed = Own != Params.end();
      Arg = Code.resolve(IsPassed ? Code.list(Out.Args)[Own - Params.begin()]
                                  : Arg);
      Code.uses(Arg) += IsPassed || !IsGone;
    }
    for (SDValue Old : Code.list(Out.Args))
      --Code.uses(Code.resolve(Old));
    NumIncoming[Next.Target] += !IsGone;
    Out = {Next.Target, Out.Weight, Code.addList(Args)};
    HasChanged = true;
  }
}

bool Flattener::absorbTarget(uint32_t B) {
  const Exit &Out = Code.exits(B).front();
  if (!isOwnedByEdge(Out.Target) || Out.Target == B)
    return false;
  for (auto [Param, Arg] :
       llvm::zip_equal(Code.params(Out.Target), Code.list(Out.Args))) {
    --Code.uses(Code.resolve(Arg));
    Code.replace(Param, Arg);
  }
  NumIncoming[Out.Target] = 0;
  Block &Own = Code.Blocks[B], &Next = Code.Blocks[Out.Target];
  Code.splice(Own, Next);
  Own.Terminator = Next.Terminator;
  Own.Exits = Next.Exits;
  return HasChanged = true;
}

Flattener::Arm Flattener::findArm(const Exit &Out) const {
  uint32_t B = Out.Target;
  Arm Direct{.Onwards = Out};
  if (!isOwnedByEdge(B) || Code.getEnding(B) != ISD::BR || Out.Args.Count != 0)
    return Direct;
  unsigned Cost = 0;
  for (SDValue V : Code.nodes(B)) {
    const Node &N = Code[V];
    bool IsCheap = N.Opc < ISD::MULHU ||
                   (N.Opc >= ISD::AND && N.Opc <= ISD::ABS) ||
                   (N.Opc >= ISD::TRUNCATE && N.Opc <= ISD::ANY_EXTEND) ||
                   N.Opc == ISD::SETCC || N.Opc == ISD::SELECT;
    Cost += N.Opc != ISD::TRUNCATE;
    if (!IsCheap || !isArithmetic(N.Opc) || !N.VT.isScalarInteger() ||
        N.VT.getSizeInBits() > 64 || Cost >= MaxSelectCost)
      return Direct;
  }
  return {B, Code.exits(B).front(), Cost};
}

void Flattener::makeSelects(uint32_t B) {
  Exit IfTrue = Code.exits(B)[0], IfFalse = Code.exits(B)[1];
  std::array Arms{findArm(IfTrue), findArm(IfFalse)};
  uint32_t Join = Arms[0].Onwards.Target;
  if (Join != Arms[1].Onwards.Target)
    return;
  llvm::SmallVector<SDValue, 8> Args(Code.list(Arms[0].Onwards.Args)),
      Others(Code.list(Arms[1].Onwards.Args));
  unsigned Cost = Arms[0].Cost + Arms[1].Cost;
  for (auto [Arg, Other] : llvm::zip_equal(Args, Others)) {
    Arg = Code.resolve(Arg);
    Other = Code.resolve(Other);
    if (Arg == Other)
      continue;
    // A truth value is mostly for a later branch, which threading does better.
    MVT VT = Code[Arg].VT;
    if (!VT.isScalarInteger() || VT == MVT::i1 || VT.getSizeInBits() > 64)
      return;
    ++Cost;
  }
  auto [Least, Most] = std::minmax(IfTrue.Weight, IfFalse.Weight);
  if (Cost > (Most > MaxBias * Least ? 0 : MaxSelectCost))
    return;

  for (const Arm &Each : Arms)
    if (Each.Between != None) {
      // Its line may not be one that runs.
      if (Code.Debug)
        for (SDValue V : Code.nodes(Each.Between))
          Code.Locations[V.Id] = 0;
      Code.splice(Code.Blocks[B], Code.Blocks[Each.Between]);
      NumIncoming[Each.Between] = 0;
    }
  SDValue Branch = Code.Blocks[B].Terminator;
  SDValue Cond = Code.resolve(Code[Branch].Ops[0]);
  for (auto [Arg, Other] : llvm::zip_equal(Args, Others)) {
    if (Arg == Other)
      continue;
    Arg = Code.add({.Opc = ISD::SELECT,
                    .NumInlineOps = 3,
                    .VT = Code[Arg].VT,
                    .Block = static_cast<BlockId>(B),
                    .Ops = {Cond, Arg, Other}},
                   Code.getLocation(Branch));
    Code.append(Code.Blocks[B], Arg);
    ++Code.uses(Arg);
    ++Code.uses(Cond);
  }
  --Code.uses(Cond);
  --NumIncoming[Join];
  Code.setJump(B, {Join, 0, Code.addList(Args)}, Code.getLocation(Branch));
  HasChanged = true;
}

} // namespace

bool flatten(Workspace &W) { return Flattener(W).run(); }

} // namespace dagsel::opt
