// Three rewrites that copy blocks so that a replay can fold their branches, or
// so that code can leave a loop. Each copies a bounded number of nodes for an
// edge or a loop, and none gives a loop a second entry.

#include "Optimize/Copier.h"
#include "Optimize/Facts.h"

namespace dagsel::opt {
namespace {

class Duplicator {
public:
  explicit Duplicator(Workspace &W)
      : Code(W.Code), Graph(W.Graph), Copies(W),
        IsUnrolled(Graph.loops().size()) {}

  Gain run() {
    size_t NumBlocks = Code.Blocks.size();
    for (uint32_t L = 0; L != IsUnrolled.size(); ++L)
      if (!Code.Info.OptimizeForSize && !unroll(L))
        rotate(L);
    for (uint32_t B : Graph.order())
      if (Graph.incoming(B).size() > 1 && Code.Blocks[B].Exits.Count > 1)
        thread(B);
    if (llvm::is_contained(IsUnrolled, true))
      return Gain::Values;
    return Code.Blocks.size() != NumBlocks ? Gain::Branches : Gain::Nothing;
  }

private:
  static constexpr unsigned MaxTrips = 16, MaxUnrolledSize = 256;
  static constexpr unsigned MaxRotatedSize = 16, MaxThreadedSize = 8;

  const Node &get(SDValue V) const { return Code[Code.resolve(V)]; }
  bool isExiting(uint32_t L, uint32_t B) const {
    return llvm::any_of(Code.exits(B), [&](const Exit &Out) {
      return !Graph.contains(L, Out.Target);
    });
  }
  SDValue skipExtension(SDValue V) const;
  unsigned countTrips(uint32_t L, Flow::Incoming Entry,
                      Flow::Incoming Back) const;
  bool unroll(uint32_t L);
  void rotate(uint32_t L);
  SDValue findDecider(uint32_t B, unsigned &NumSteps) const;
  void thread(uint32_t B);

  Body &Code;
  const Flow &Graph;
  Copier Copies;
  std::vector<bool> IsUnrolled;
};

SDValue Duplicator::skipExtension(SDValue V) const {
  bool Extends =
      get(V).Opc == ISD::ZERO_EXTEND || get(V).Opc == ISD::SIGN_EXTEND;
  return Code.resolve(Extends ? get(V).Ops[0] : V);
}

/// Zero unless a counter with constant bounds ends the loop soon. The count is
/// only a guess at how many copies will fold: the loop itself stays after them.
unsigned Duplicator::countTrips(uint32_t L, Flow::Incoming Entry,
                                Flow::Incoming Back) const {
  if (Code.getEnding(Back.From) != ISD::BRCOND || !isExiting(L, Back.From))
    return 0;
  const Node &Test = get(Code[Code.Blocks[Back.From].Terminator].Ops[0]);
  if (Test.Opc != ISD::SETCC || get(Test.Ops[1]).Opc != ISD::Constant ||
      get(Test.Ops[1]).VT.getSizeInBits() > 64)
    return 0;
  SDValue Tested = skipExtension(Test.Ops[0]);
  bool GoesOnIfTrue = Back.Exit == Code.Blocks[Back.From].Exits.First;
  for (auto [Param, Start, Next] :
       llvm::zip_equal(Code.params(Graph.loops()[L].Header),
                       Code.list(Code.Exits[Entry.Exit].Args),
                       Code.list(Code.Exits[Back.Exit].Args))) {
    const Node &Sum = get(Next);
    if ((Tested != Param && Tested != Code.resolve(Next)) ||
        Sum.Opc != ISD::ADD || Code.resolve(Sum.Ops[0]) != Param ||
        get(Sum.Ops[1]).Opc != ISD::Constant || get(Start).Opc != ISD::Constant)
      continue;
    Interval GoesOn = Interval::of(
        GoesOnIfTrue ? Test.getCondCode()
                     : ISD::getSetCCInverse(Test.getCondCode(), true),
        get(Test.Ops[1]));
    uint64_t Step = get(Sum.Ops[1]).getSExtValue();
    uint64_t Counter = get(Start).getSExtValue() + (Tested != Param ? Step : 0);
    for (unsigned Trips = 1; Trips <= MaxTrips; ++Trips, Counter += Step)
      if (!GoesOn.contains(Counter))
        return Trips;
  }
  return 0;
}

bool Duplicator::unroll(uint32_t L) {
  llvm::ArrayRef<Flow::Incoming> In = Graph.incoming(Graph.loops()[L].Header);
  if (In.size() != 2 || !Code.hasPlainExits(In[0].From))
    return false;
  unsigned Trips = countTrips(L, In[0], In[1]);
  if (Trips == 0 || Copies.measureLoop(L, MaxUnrolledSize / Trips) == None)
    return false;
  Copies.peel(L, In[0].Exit, Trips);
  IsUnrolled[L] = true;
  return true;
}

/// `while (c) b` becomes `if (c) do b while (c)`, in which b is sure to run.
void Duplicator::rotate(uint32_t L) {
  uint32_t Header = Graph.loops()[L].Header;
  if (Code.getEnding(Header) != ISD::BRCOND || !isExiting(L, Header) ||
      Copies.measure(Header, MaxRotatedSize) == None)
    return;
  uint32_t Last = None;
  for (auto [From, Exit] : Graph.incoming(Header))
    if (std::exchange(Last, From) != From &&
        (Graph.contains(L, From) ? isExiting(L, From)
                                 : !Code.hasPlainExits(From)))
      return;

  // The new header must not be that of an inner loop as well.
  uint32_t Onwards = Code.Blocks[Header].Exits.First;
  Onwards += !Graph.contains(L, Code.Exits[Onwards].Target);
  if (Graph.isHeader(Code.Exits[Onwards].Target)) {
    uint32_t Between = Code.addBlock();
    Code.setJump(Between, Code.Exits[Onwards]);
    Code.Exits[Onwards].Target = Between;
    Code.Exits[Onwards].Args = {};
  }
  uint32_t Guard = Copies.copyBlock(Header);
  for (auto [From, Exit] : Graph.incoming(Header))
    if (!Graph.contains(L, From) && Code.Exits[Exit].Target == Header)
      Code.Exits[Exit].Target = Guard;
}

/// The value that alone decides where `B` goes, and in how many steps.
SDValue Duplicator::findDecider(uint32_t B, unsigned &NumSteps) const {
  SDValue V = Code.resolve(Code[Code.Blocks[B].Terminator].Ops[0]);
  for (; NumSteps != MaxThreadedSize; ++NumSteps) {
    const Node &N = Code[V];
    if (!isArithmetic(N.Opc) || N.NumInlineOps == 0 || N.NumInlineOps > 2 ||
        (N.NumInlineOps == 2 && !get(N.Ops[1]).isLiteral()))
      break;
    V = Code.resolve(N.Ops[0]);
  }
  return V;
}

/// An edge that brings the outcome of the block's branch gets its own copy.
void Duplicator::thread(uint32_t B) {
  constexpr unsigned MaxSideNodes = 12;
  uint32_t L = Graph.getLoop(B);
  if (Code.params(B).empty() || !Code.hasPlainExits(B) || Graph.isHeader(B) ||
      (L != None && IsUnrolled[L]))
    return;
  unsigned NumSteps = 0, NumSideNodes = 0;
  size_t Position = llvm::find(Code.params(B), findDecider(B, NumSteps)) -
                    Code.params(B).begin();
  if (Position == Code.params(B).size())
    return;
  uint32_t Size = Copies.measure(B, MaxThreadedSize);
  if (Size == None)
    return;
  // What remains of a copy once its branch has folded.
  uint32_t Side = Size - std::min(Size, NumSteps + 1);
  for (auto [From, Exit] : Graph.incoming(B)) {
    if (!Code.hasPlainExits(From) || Code.Exits[Exit].Target != B)
      continue;
    SDValue Arg = Code.list(Code.Exits[Exit].Args)[Position];
    // A comparison is best next to the branch that reads it.
    bool IsTest = Side == 0 && Code.getEnding(From) == ISD::BR &&
                  get(skipExtension(Arg)).Opc == ISD::SETCC;
    if ((get(Arg).Opc != ISD::Constant && !IsTest) ||
        NumSideNodes + Side > MaxSideNodes)
      continue;
    NumSideNodes += Side;
    uint32_t Made = Copies.copyBlock(B);
    Code.Exits[Exit].Target = Made;
  }
}

} // namespace

Gain duplicateBlocks(Workspace &W) { return Duplicator(W).run(); }

} // namespace dagsel::opt
