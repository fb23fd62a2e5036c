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
      if (Code.getEnding(B) == ISD::BRCOND) {
        if (!mergeTests(B, 0))
          mergeTests(B, 1);
        makeSelects(B);
      }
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
  static constexpr unsigned MaxSelectCost = 5, TooCostly = MaxSelectCost + 1;
  /// Weights that differ by more tell of a branch that is predicted well.
  static constexpr uint64_t MaxBias = 16;
  static constexpr unsigned MaxForwardedArgs = 12;

  bool isOwnedByEdge(uint32_t B) const {
    return NumIncoming[B] == 1 && Code.Blocks[B].Label == SymbolId::None;
  }
  SDValue getCondition(uint32_t B) const {
    return Code.resolve(Code[Code.Blocks[B].Terminator].Ops[0]);
  }
  bool isOnlyJump(uint32_t B);
  void skipEmptyTargets(uint32_t B);
  bool absorbTarget(uint32_t B);

  unsigned getCostOfTarget(const Exit &Out) const;
  void speculate(uint32_t B, uint32_t Into);
  SDValue append(uint32_t B, ISD::NodeType Opc, llvm::ArrayRef<SDValue> Ops);
  Arm findArm(const Exit &Out) const;
  unsigned getCostOfSelects(SDValue Cond, const Arm &First,
                            const Arm &Second) const;
  void makeSelects(uint32_t B);
  bool areAlike(const Exit &First, const Exit &Second) const;
  bool testRange(SDValue First, SDValue Second) const;
  bool mergeTests(uint32_t B, unsigned Way);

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

bool fitsRegister(MVT VT) {
  return VT == MVT::f32 || VT == MVT::f64 ||
         (VT.isScalarInteger() && VT.getSizeInBits() <= 64);
}

bool isCheap(const Node &N) {
  using namespace ISD;
  return fitsRegister(N.VT) &&
         ((N.Opc >= FREEZE && N.Opc <= MUL) || (N.Opc >= AND && N.Opc <= ABS) ||
          (N.Opc >= TRUNCATE && N.Opc <= ANY_EXTEND) ||
          llvm::is_contained({SETCC, SELECT, FADD, FSUB, FNEG, FABS}, N.Opc));
}

/// What it costs to run the nodes of its target even if `Out` is not taken.
unsigned Flattener::getCostOfTarget(const Exit &Out) const {
  if (!isOwnedByEdge(Out.Target) || Out.Args.Count != 0)
    return TooCostly;
  unsigned Cost = 0;
  for (SDValue V : Code.nodes(Out.Target)) {
    Cost += Code[V].Opc != ISD::TRUNCATE;
    if (!isCheap(Code[V]) || Cost == MaxSelectCost)
      return TooCostly;
  }
  return Cost;
}

/// Moves the nodes of `B`, which nothing leads to afterwards.
void Flattener::speculate(uint32_t B, uint32_t Into) {
  // Their lines may not be ones that run.
  if (Code.Debug)
    for (SDValue V : Code.nodes(B))
      Code.Locations[V.Id] = 0;
  Code.splice(Code.Blocks[Into], Code.Blocks[B]);
  NumIncoming[B] = 0;
  HasChanged = true;
}

/// The node has the type of its last operand, and gets one user.
SDValue Flattener::append(uint32_t B, ISD::NodeType Opc,
                          llvm::ArrayRef<SDValue> Ops) {
  SDValue Made = Code.addOperation(Opc, Code[Ops.back()].VT, Ops,
                                   Code.getLocation(Code.Blocks[B].Terminator));
  Code.append(Code.Blocks[B], Made);
  Code.uses(Made) = 1;
  return Made;
}

Flattener::Arm Flattener::findArm(const Exit &Out) const {
  unsigned Cost =
      Code.getEnding(Out.Target) == ISD::BR ? getCostOfTarget(Out) : TooCostly;
  if (Cost == TooCostly)
    return {.Onwards = Out};
  return {Out.Target, Code.exits(Out.Target).front(), Cost};
}

unsigned Flattener::getCostOfSelects(SDValue Cond, const Arm &First,
                                     const Arm &Second) const {
  if (First.Onwards.Target != Second.Onwards.Target)
    return TooCostly;
  unsigned Cost = First.Cost + Second.Cost;
  for (auto [Arg, Other] : llvm::zip_equal(Code.list(First.Onwards.Args),
                                           Code.list(Second.Onwards.Args))) {
    if (Code.resolve(Arg) == Code.resolve(Other))
      continue;
    // A truth value is mostly for a later branch, which threading does better.
    // Floats are quick to choose between only by a comparison of their like.
    MVT VT = Code[Arg].VT;
    const Node &Test = Code[Cond];
    if (!fitsRegister(VT) || VT == MVT::i1 ||
        (VT.isFloatingPoint() &&
         (Test.Opc != ISD::SETCC || Code[Test.Ops[0]].VT != VT)))
      return TooCostly;
    ++Cost;
  }
  return Cost;
}

void Flattener::makeSelects(uint32_t B) {
  Exit IfTrue = Code.exits(B)[0], IfFalse = Code.exits(B)[1];
  std::array Arms{findArm(IfTrue), findArm(IfFalse)};
  SDValue Cond = getCondition(B);
  auto [Least, Most] = std::minmax(IfTrue.Weight, IfFalse.Weight);
  if (getCostOfSelects(Cond, Arms[0], Arms[1]) >
      (Most > MaxBias * Least ? 0 : MaxSelectCost))
    return;

  for (const Arm &Each : Arms)
    if (Each.Between != None)
      speculate(Each.Between, B);
  llvm::SmallVector<SDValue, 8> Args(Code.list(Arms[0].Onwards.Args));
  for (auto [Arg, Other] :
       llvm::zip_equal(Args, Code.list(Arms[1].Onwards.Args)))
    if (Code.resolve(Arg) != Code.resolve(Other)) {
      Arg = append(B, ISD::SELECT, {Cond, Arg, Other});
      ++Code.uses(Cond);
    }
  --Code.uses(Cond);
  uint32_t Join = Arms[0].Onwards.Target;
  --NumIncoming[Join];
  Code.setJump(B, {Join, 0, Code.addList(Args)},
               Code.getLocation(Code.Blocks[B].Terminator));
  HasChanged = true;
}

bool Flattener::areAlike(const Exit &First, const Exit &Second) const {
  return First.Target == Second.Target &&
         std::ranges::equal(Code.list(First.Args), Code.list(Second.Args),
                            [&](SDValue A, SDValue B) {
                              return Code.resolve(A) == Code.resolve(B);
                            });
}

/// Whether the two compare one value with constants, and so may fold to one.
bool Flattener::testRange(SDValue First, SDValue Second) const {
  auto IsBound = [&](const Node &N) {
    return N.Opc == ISD::SETCC && !ISD::isEqualitySetCC(N.getCondCode()) &&
           Code[Code.resolve(N.Ops[1])].Opc == ISD::Constant;
  };
  return IsBound(Code[First]) && IsBound(Code[Second]) &&
         Code.resolve(Code[First].Ops[0]) == Code.resolve(Code[Second].Ops[0]);
}

/// `if (a) if (b)` becomes `if (a & b)`, if that is a range or can become a
/// select. `Way` is the exit of `B` that may lead to the second test.
bool Flattener::mergeTests(uint32_t B, unsigned Way) {
  const Exit Inwards = Code.exits(B)[Way], Shared = Code.exits(B)[1 - Way];
  uint32_t Inner = Inwards.Target;
  if (Code.getEnding(Inner) != ISD::BRCOND || Inner == B)
    return false;
  unsigned InnerWay = areAlike(Code.exits(Inner)[0], Shared) ? 1 : 0;
  const Exit Onwards = Code.exits(Inner)[InnerWay];
  if (!areAlike(Code.exits(Inner)[1 - InnerWay], Shared) ||
      (Inwards.Weight | Shared.Weight | Onwards.Weight) != 0)
    return false;
  unsigned Cost = getCostOfTarget(Inwards);
  SDValue First = getCondition(B), Second = getCondition(Inner);
  --NumIncoming[Shared.Target];
  if (Cost == 1 && testRange(First, Second))
    Cost = 0;
  else
    Cost += getCostOfSelects({}, findArm(Onwards), findArm(Shared));
  if (Cost >= MaxSelectCost) {
    ++NumIncoming[Shared.Target];
    return false;
  }

  speculate(Inner, B);
  if (InnerWay != Way)
    Second = append(B, ISD::XOR, {Second, Code.addConstant(1, MVT::i1)});
  SDValue Both = append(B, Way == 0 ? ISD::AND : ISD::OR, {First, Second});
  Code[Code.Blocks[B].Terminator].Ops[0] = Both;
  Code.exits(B)[Way] = Onwards;
  return true;
}

} // namespace

bool flatten(Workspace &W) { return Flattener(W).run(); }

} // namespace dagsel::opt
