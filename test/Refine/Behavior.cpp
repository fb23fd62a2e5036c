// Runs a function on terms. Each block that waits to run has one path, which
// stands for all the ways to reach it. The block that comes first in reverse
// postorder goes next, so that the arms of a branch are joined before what
// follows. Loops are thus unrolled, and end only if their counts are constant.

#include "Behavior.h"

#include "Memory.h"
#include "Operations.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Reachability.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::prove;
using namespace dagsel::ISD;

namespace dagsel::refine {

z3::expr getInitialByte(unsigned Offset) {
  return getContext().bv_const(("byte!" + utostr(Offset)).c_str(), 8);
}

namespace {

struct Path {
  z3::expr IsTaken;
  Memory Heap;
  std::map<uint32_t, Terms> Values{};
};

class Translator {
public:
  Translator(Query &Q, const SelectionDAG &DAG, Behavior &Out)
      : Q(Q), DAG(DAG), Out(Out), Graph(DAG), Pure(Q, DAG, Out.Open),
        True(Q.Z.bool_val(true)),
        Current{True, Memory(DAG.getPointerType().getSizeInBits())} {}

  void run(unsigned BufferSize);

private:
  Term makePointer(uint64_t Address) const {
    return makeDefined(
        Q.Z.bv_val(Address, DAG.getPointerType().getSizeInBits()));
  }
  void require(const z3::expr &Truth) {
    if (!Truth.is_true())
      Out.IsUndefined = either(Out.IsUndefined, both(Current.IsTaken, !Truth));
  }
  Terms read(SDValue V);
  /// The node that a call of the C library stands for, if it is one.
  std::optional<NodeType> findMemoryFunction(SDValue Call) const;
  std::vector<Terms> compute(SDValue V);

  std::vector<Memory::Place> locate(const Term &Address, uint64_t Size,
                                    uint64_t Align, const z3::expr &When);
  Terms convert(NodeType Opc, Terms Lanes, MVT From, MVT To);
  Terms load(const Term &Address, MVT VT, uint64_t Align, const z3::expr &When);
  void store(const Term &Address, const Terms &Lanes, uint64_t Align,
             const z3::expr &When);
  Terms accessMasked(const Node &N, ArrayRef<Terms> Operands);
  void fillOrCopy(NodeType Opc, MemOperand Mem, ArrayRef<Terms> Operands);
  std::vector<Terms> access(const Node &N, ArrayRef<Terms> Operands);

  void continueAt(size_t Position, Path Next);
  std::vector<z3::expr> getEdgeConditions(SDValue Branch);
  void branch(SDValue V);
  void runBlock(BlockId B);

  Query &Q;
  const SelectionDAG &DAG;
  Behavior &Out;
  Reachability Graph;
  Operations Pure;
  const z3::expr True;
  uint64_t Buffer = 0;
  std::vector<uint64_t> Frame;
  Path Current;
  /// By the position of the block. The one after the last is the function's
  /// end.
  std::map<size_t, Path> Waiting;
};

Terms Translator::read(SDValue V) {
  const Node &N = DAG[V];
  Terms Lanes;
  if (N.Block != BlockId::None) {
    for (const Term &Lane : Current.Values.at(V.Id))
      Lanes.push_back(Out.Open.use(Lane));
  } else if (N.Opc == Constant || N.Opc == ConstantFP) {
    Lanes = {makeDefined(toNumeral(Q.Z, DAG.getConstantBits(V)))};
  } else if (N.Opc == FrameIndex) {
    Lanes = {makePointer(Frame[N.Payload])};
  } else if (N.Opc == BUILD_VECTOR) {
    Lanes = compute(V)[0];
  } else {
    if (N.Opc != UNDEF)
      Q.giveUp("symbols and calls are not modelled");
    while (Lanes.size() != N.VT.getNumLanes())
      Lanes.push_back(Out.Open.makeUndef(N.VT.getScalarSizeInBits()));
  }
  return Lanes;
}

std::optional<NodeType> Translator::findMemoryFunction(SDValue Call) const {
  if (DAG.getOpcode(Call) != LOWERED_CALL)
    return std::nullopt;
  const Node &Callee = DAG[DAG.getOperand(Call, 0)];
  for (NodeType Opc : {MEMCPY, MEMMOVE, MEMSET})
    if (Callee.Opc == GlobalAddress &&
        DAG.getModule()[Callee.getSymbol()].Name == getOpcodeName(Opc))
      return Opc;
  return std::nullopt;
}

std::vector<Terms> Translator::compute(SDValue V) {
  std::vector<Terms> Operands;
  if (std::optional<NodeType> Opc = findMemoryFunction(V)) {
    for (SDValue Argument : drop_begin(DAG.operands(V)))
      Operands.push_back(read(Argument));
    if (*Opc == MEMSET)
      Operands[1] = regroup(Operands[1], 8);
    fillOrCopy(*Opc, MemOperand::aligned(1), Operands);
    return {};
  }
  std::vector<MVT> Types;
  for (SDValue Operand : DAG.operands(V)) {
    Operands.push_back(read(Operand));
    Types.push_back(DAG.getType(Operand));
  }
  if (!Q.Obstacle.empty())
    return {};
  return hasTrait(DAG.getOpcode(V), ISD::Memory)
             ? access(DAG[V], Operands)
             : Pure.apply(DAG.describe(V), Operands, Types);
}

// Memory.

std::vector<Memory::Place> Translator::locate(const Term &Address,
                                              uint64_t Size, uint64_t Align,
                                              const z3::expr &When) {
  std::vector<Memory::Place> Places =
      Current.Heap.locate(Address.Bits, Size, Align);
  z3::expr IsAnywhere = Q.Z.bool_val(false);
  for (const Memory::Place &Each : Places)
    IsAnywhere = either(IsAnywhere, Each.IsHere);
  require(z3::implies(When, IsAnywhere && !Address.IsPoison).simplify());
  return Places;
}

Terms Translator::convert(NodeType Opc, Terms Lanes, MVT From, MVT To) {
  if (From == To)
    return Lanes;
  if (To.isFloatingPoint())
    Opc = Opc == TRUNCATE ? FP_ROUND : FP_EXTEND;
  for (Term &Lane : Lanes)
    Lane = Pure.apply(Opc, To.getScalarType(), {Lane}, From.getScalarType());
  return Lanes;
}

Terms Translator::load(const Term &Address, MVT VT, uint64_t Align,
                       const z3::expr &When) {
  if (VT.getSizeInBits() % 8 != 0) {
    Q.giveUp("loads of part of a byte are not modelled");
    return Terms(VT.getNumLanes(),
                 Out.Open.makeUndef(VT.getScalarSizeInBits()));
  }
  uint64_t Size = VT.getStoreSize();
  Terms Lanes = Pure.reinterpret(
      Current.Heap.read(locate(Address, Size, Align, When), Size),
      VT.getScalarSizeInBits());
  for (Term &Lane : Lanes)
    Lane = Out.Open.use(Lane);
  return Lanes;
}

void Translator::store(const Term &Address, const Terms &Lanes, uint64_t Align,
                       const z3::expr &When) {
  unsigned Width = widthOf(Lanes[0].Bits);
  Terms Padded = Lanes;
  if (unsigned Padding =
          offsetToAlignment(Width * Lanes.size(), llvm::Align(8)))
    Padded.insert(DAG.getDataLayout().IsBigEndian ? Padded.begin()
                                                  : Padded.end(),
                  Out.Open.makeUndef(Padding));
  Terms Bytes = Pure.reinterpret(Padded, 8);
  std::vector<Memory::Place> Places =
      locate(Address, Bytes.size(), Align, When);
  Current.Heap.write(Places, When, Bytes);
  for (const Memory::Place &Each : Places)
    for (uint64_t At = 0; At <= Bytes.size() && Each.Object == Buffer; ++At)
      if (8 * At % Width == 0 || At == Bytes.size())
        Out.Boundaries.insert(Each.Offset + At);
}

Terms Translator::accessMasked(const Node &N, ArrayRef<Terms> Operands) {
  bool Stores = N.Opc == MSTORE;
  Terms Data = Operands[Stores ? 0 : 2];
  MVT Element = MVT::getInteger(widthOf(Data[0].Bits));
  if (Element.getSizeInBits() % 8 != 0)
    Q.giveUp("masked lanes that are part of a byte are not modelled");
  for (auto [I, Lane, Mask] : enumerate(Data, Operands[Stores + 1])) {
    require((!Mask.IsPoison).simplify());
    z3::expr IsOn = toTruth(Out.Open.freeze(Mask).Bits);
    Term Address = Operands[Stores][0];
    int LowBits = N.getMemOperand().getAlign() - 1;
    require(z3::implies(IsOn, (Address.Bits & LowBits) == 0).simplify());
    Address.Bits = Address.Bits + static_cast<int>(I * Element.getStoreSize());
    if (Stores)
      store(Address, {Lane}, 1, IsOn);
    else
      Lane = choose(IsOn, load(Address, Element, 1, IsOn)[0], Lane);
  }
  return Data;
}

void Translator::fillOrCopy(NodeType Opc, MemOperand Mem,
                            ArrayRef<Terms> Operands) {
  const Term &To = Operands[0][0], &From = Operands[1][0];
  uint64_t Size = 0;
  if (!Operands[2][0].Bits.is_numeral_u64(Size) || Size > Memory::MaxObjectSize)
    return Q.giveUp("copies of a large or variable size are not modelled");
  if (Size == 0)
    return;
  if (Opc == MEMCPY) {
    z3::expr Limit = makePointer(Size).Bits;
    require((To.Bits == From.Bits || (z3::uge(To.Bits - From.Bits, Limit) &&
                                      z3::uge(From.Bits - To.Bits, Limit)))
                .simplify());
  }
  store(To,
        Opc == MEMSET
            ? Terms(Size, From)
            : Current.Heap.read(
                  locate(From, Size, uint64_t{1} << Mem.Log2SourceAlign, True),
                  Size),
        Mem.getAlign(), True);
}

std::vector<Terms> Translator::access(const Node &N, ArrayRef<Terms> Operands) {
  MemOperand Mem = N.getMemOperand();
  auto Load = [&](const Term &Address, Extension How) {
    return convert(How == Extension::Sign   ? SIGN_EXTEND
                   : How == Extension::Zero ? ZERO_EXTEND
                                            : ANY_EXTEND,
                   load(Address, Mem.MemVT, Mem.getAlign(), True), Mem.MemVT,
                   N.VT);
  };
  auto Store = [&](const Term &Address) {
    MVT Whole = DAG.getType(DAG.operands(N)[0]);
    store(Address, convert(TRUNCATE, Operands[0], Whole, Mem.MemVT),
          Mem.getAlign(), True);
  };
  switch (N.Opc) {
  case LOAD ... ZEXTLOAD:
    return {Load(Operands[0][0], static_cast<Extension>(N.Opc - LOAD))};
  case STORE:
  case TRUNCSTORE:
    Store(Operands[1][0]);
    return {};
  case INDEXED_LOAD:
  case INDEXED_STORE: {
    MVT Pointer = DAG.getPointerType();
    Term Base = Operands[Operands.size() - 2][0],
         Moved = Pure.apply(ADD, Pointer, {Base, Operands.back()[0]}, Pointer);
    const Term &At = Mem.Indexing == IndexedMode::PostIncrement ? Base : Moved;
    if (N.Opc == INDEXED_LOAD)
      return {Load(At, Mem.IndexedExtension), {Moved}};
    Store(At);
    return {{Moved}};
  }
  case MLOAD:
  case MSTORE:
    return {accessMasked(N, Operands)};
  case MEMCPY ... MEMSET:
    fillOrCopy(N.Opc, Mem, Operands);
    return {};
  default:
    Q.giveUp(Twine("the node ") + getOpcodeName(N.Opc) + " is not modelled");
    return {};
  }
}

// Control.

void Translator::continueAt(size_t Position, Path Next) {
  auto Found = Waiting.find(Position);
  if (Found == Waiting.end()) {
    Waiting.emplace(Position, std::move(Next));
    return;
  }
  Path &Joined = Found->second;
  Joined.Heap.merge(Next.IsTaken, Next.Heap);
  // A value that only one of them has does not dominate the block.
  for (auto &[Id, Lanes] : Joined.Values)
    if (auto Theirs = Next.Values.find(Id); Theirs != Next.Values.end())
      for (auto [Mine, Other] : zip(Lanes, Theirs->second))
        Mine = choose(Next.IsTaken, Other, Mine);
  Joined.IsTaken = either(Joined.IsTaken, Next.IsTaken).simplify();
}

std::vector<z3::expr> Translator::getEdgeConditions(SDValue Branch) {
  NodeType Opc = DAG.getOpcode(Branch);
  if (Opc == BR)
    return {True};
  std::vector<z3::expr> Conditions(DAG.edges(DAG[Branch].Block).size(),
                                   Q.Z.bool_val(false));
  if (Opc != BRCOND && Opc != SWITCH && Opc != BR_JT) {
    Q.giveUp(Twine("the node ") + getOpcodeName(Opc) + " is not modelled");
    return Conditions;
  }
  z3::expr Key = Out.Open.freeze(read(DAG.getOperand(Branch, 0))[0]).Bits;
  if (Opc == BRCOND)
    return {toTruth(Key), !toTruth(Key)};
  z3::expr HasCase = Q.Z.bool_val(false);
  auto AddCase = [&](const z3::expr &Matches, uint32_t Edge) {
    Conditions[Edge] = either(Conditions[Edge], Matches);
    HasCase = either(HasCase, Matches);
  };
  if (Opc == BR_JT) {
    for (auto [I, Edge] : enumerate(DAG.getJumpTable(Branch)))
      AddCase(Key == static_cast<int>(I), Edge);
    require(HasCase);
  } else {
    for (const SwitchCase &Case : DAG.getSwitchCases(Branch))
      AddCase(Key == read(Case.Value)[0].Bits, Case.EdgeIndex);
    Conditions[0] = either(Conditions[0], !HasCase);
  }
  return Conditions;
}

void Translator::branch(SDValue V) {
  NodeType Opc = DAG.getOpcode(V);
  if (Opc == UNREACHABLE)
    return require(Q.Z.bool_val(false));
  if (Opc == RET || Opc == LOWERED_RET)
    return continueAt(Graph.blocks().size(), {Current.IsTaken, Current.Heap});
  for (auto [To, Condition] :
       zip(DAG.edges(DAG[V].Block), getEdgeConditions(V))) {
    z3::expr Simple = Condition.simplify();
    if (Simple.is_false())
      continue;
    Path Next = Current;
    Next.IsTaken = both(Current.IsTaken, Simple);
    for (auto [I, Argument] : enumerate(To.Args))
      Next.Values.insert_or_assign(DAG.getParam(To.Target, I).Id,
                                   read(Argument));
    continueAt(find(Graph.blocks(), To.Target) - Graph.blocks().begin(),
               std::move(Next));
  }
}

void Translator::runBlock(BlockId B) {
  // Each use of an undefined value makes new variables for all that it holds.
  constexpr size_t MaxOpenBits = 5000;
  for (SDValue V : Graph.nodes(B)) {
    if (Out.Open.size() > MaxOpenBits)
      Q.giveUp("too many values are undefined");
    if (!Q.Obstacle.empty())
      return;
    if (V == DAG.getTerminator(B))
      return branch(V);
    if (DAG.getOpcode(V) == TokenFactor)
      continue;
    for (auto [I, Lanes] : enumerate(compute(V)))
      Current.Values.insert_or_assign(V.getValue(I).Id, Lanes);
    require(Pure.takeRequirement());
    Out.Signals =
        either(Out.Signals, both(Current.IsTaken, Pure.takeSignalling()));
  }
}

void Translator::run(unsigned BufferSize) {
  constexpr unsigned BufferAlign = 16, MaxBlocksRun = 1000;
  if (DAG.getNumParams(BlockId::Entry) != 1 ||
      DAG.getType(DAG.getParam(BlockId::Entry, 0)) != DAG.getPointerType() ||
      !DAG.getSignature().Results.empty())
    return Q.giveUp("the function must take one address and return nothing");
  Terms Contents;
  while (Contents.size() != BufferSize)
    Contents.push_back(makeDefined(getInitialByte(Contents.size())));
  Buffer = Current.Heap.addObject(Contents, BufferAlign);
  Out.Bytes = Contents;
  for (const FrameObject &Object : DAG.frameObjects()) {
    if (Object.Size > Memory::MaxObjectSize || Object.SharedSlot != 0)
      return Q.giveUp("large and shared frame objects are not modelled");
    for (Contents.clear(); Contents.size() != Object.Size;)
      Contents.push_back(Out.Open.makeUndef(8));
    Frame.push_back(
        Current.Heap.addObject(Contents, uint64_t{1} << Object.Log2Align));
  }
  Current.Values[DAG.getParam(BlockId::Entry, 0).Id] = {makePointer(Buffer)};

  continueAt(0, Current);
  for (unsigned Count = 0; !Waiting.empty() && Q.Obstacle.empty(); ++Count) {
    if (Count == MaxBlocksRun)
      return Q.giveUp("a loop has no constant count");
    auto First = Waiting.extract(Waiting.begin());
    Current = std::move(First.mapped());
    if (First.key() == Graph.blocks().size())
      Out.Bytes = Current.Heap.getObject(Buffer);
    else
      runBlock(Graph.blocks()[First.key()]);
  }
}

} // namespace

Expected<Behavior> translate(const Description &Desc, const SelectionDAG &DAG,
                             unsigned BufferSize, Role Part, bool IsAbstract) {
  Query Q(getContext(), Desc, {.IsAbstract = IsAbstract, .Commutes = true});
  Behavior Out{OpenBits(Part), Q.Z.bool_val(false), Q.Z.bool_val(false)};
  Out.Boundaries = {0, BufferSize};
  Translator(Q, DAG, Out).run(BufferSize);
  if (!Q.Obstacle.empty())
    return createStringError(Q.Obstacle);
  // Or else the source could choose a signalling NaN, and be excused all goals.
  Out.Signals = Out.Open.takeAsZeros(Out.Signals);
  Out.IsHard = Q.IsHard;
  return Out;
}

} // namespace dagsel::refine
