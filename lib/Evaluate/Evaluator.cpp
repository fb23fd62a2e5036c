// Runs the live nodes of each block in the order of their ids, which is the
// schedule. Calls push a frame of the evaluator's own, so nothing recurses.

#include "dagsel/Evaluate/Evaluator.h"

#include "Evaluate/Accesses.h"
#include "dagsel/DAGText/Printer.h"
#include "dagsel/SelectionDAG/Reachability.h"
#include "dagsel/Support/SmallList.h"

#include <deque>

namespace dagsel {

using llvm::ArrayRef;
using llvm::Expected;
using llvm::Twine;
using namespace eval;
using namespace ISD;

struct Evaluator::Impl {
  static constexpr size_t MaxCallDepth = 10'000;

  struct Frame {
    const SelectionDAG &DAG;
    const Reachability &Graph;
    std::map<uint32_t, RuntimeValue> Values{};
    /// The addresses of the frame objects, then of all else to be released.
    std::vector<uint64_t> Objects{};
    /// The rest of the block. The first is the node that is running.
    ArrayRef<SDValue> Nodes{};
  };

  Impl(const Module &M, DataLayout Layout, EvaluatorOptions Given)
      : M(M), Options(std::move(Given)), Choices(Options.ChoiceSeed),
        Heap(M, Layout, Choices, Stop), PointerVT(Layout.PointerVT) {}

  Frame &top() { return Stack.back(); }
  RuntimeValue makePointer(uint64_t Address) const {
    return {PointerVT,
            {Lane::defined(
                llvm::APInt(64, Address).trunc(PointerVT.getSizeInBits()))}};
  }
  RuntimeValue read(SDValue V);
  std::vector<RuntimeValue> read(ArrayRef<SDValue> Values);
  void define(SDValue V, RuntimeValue Value);
  void enterBlock(BlockId B, std::vector<RuntimeValue> Arguments);
  void enterFunction(const SelectionDAG &DAG,
                     std::vector<RuntimeValue> Arguments);
  void call(SDValue V, std::vector<RuntimeValue> Operands);
  void leaveFunction(std::vector<RuntimeValue> Values);
  void releaseFrom(size_t First);
  void branch(SDValue V, ArrayRef<RuntimeValue> Operands);
  Outcome compute(const NodeDesc &Desc, ArrayRef<RuntimeValue> Operands);
  void step();
  llvm::Error takeError();

  const Module &M;
  EvaluatorOptions Options;
  Halt Stop;
  Chooser Choices;
  eval::Memory Heap;
  MVT PointerVT;
  std::map<const SelectionDAG *, Reachability> Graphs;
  std::deque<Frame> Stack;
  std::vector<RuntimeValue> Results;
};

RuntimeValue Evaluator::Impl::read(SDValue V) {
  const SelectionDAG &DAG = top().DAG;
  const Node &N = DAG[V];
  if (N.Block != BlockId::None)
    return top().Values[V.Id];
  switch (N.Opc) {
  case Constant:
  case ConstantFP:
    return {N.VT, {Lane::defined(DAG.getConstantBits(V))}};
  case GlobalAddress:
    return makePointer(Heap.getAddress(N.getSymbol()) + N.getSymbolOffset());
  case FrameIndex:
    if (DAG.frameObjects()[N.Payload].Role == FrameObject::IncomingArgument)
      Stop.unsupported("uses an argument on the stack");
    return makePointer(top().Objects[N.Payload]);
  case BUILD_VECTOR:
    return evaluatePure(DAG, DAG.describe(V), read(DAG.operands(N)))->First;
  default:
    RuntimeValue Any = makeUndefined(N.VT);
    Choices.settle(Any);
    return Any;
  }
}

std::vector<RuntimeValue> Evaluator::Impl::read(ArrayRef<SDValue> Values) {
  std::vector<RuntimeValue> Read;
  for (SDValue V : Values)
    Read.push_back(read(V));
  return Read;
}

void Evaluator::Impl::define(SDValue V, RuntimeValue Value) {
  Choices.settle(Value);
  if (Options.Watch)
    Options.Watch(V, Value);
  top().Values[V.Id] = std::move(Value);
}

void Evaluator::Impl::enterBlock(BlockId B,
                                 std::vector<RuntimeValue> Arguments) {
  for (auto [I, Each] : llvm::enumerate(Arguments))
    define(top().DAG.getParam(B, I), std::move(Each));
  top().Nodes = top().Graph.nodes(B);
}

void Evaluator::Impl::enterFunction(const SelectionDAG &DAG,
                                    std::vector<RuntimeValue> Arguments) {
  bool Agree = Arguments.size() == DAG.getNumParams(BlockId::Entry);
  for (size_t I = 0; Agree && I != Arguments.size(); ++I)
    Agree = Arguments[I].VT == DAG.getType(DAG.getParam(BlockId::Entry, I)) &&
            Arguments[I].Lanes.size() == Arguments[I].VT.getNumLanes();
  if (!Agree)
    return Stop.undefined("calls a function with the wrong arguments");
  if (Stack.size() == MaxCallDepth)
    return Stop.unsupported("is nested in more than " + Twine(MaxCallDepth) +
                            " calls");

  std::vector<uint64_t> Objects;
  for (const FrameObject &Each : DAG.frameObjects())
    Objects.push_back(Heap.allocate(Each.Size, uint64_t{1} << Each.Log2Align));
  for (auto [Param, Value] : llvm::zip(DAG.getSignature().Params, Arguments)) {
    if (!(Param.Flags & ArgInfo::ByVal) || DAG.hasEntryRegisters())
      continue;
    Objects.push_back(
        Heap.allocate(Param.ByValSize, uint64_t{1} << Param.Log2ByValAlign));
    RuntimeValue Copy = makePointer(Objects.back());
    evaluateAccess({MEMCPY, MVT::Other, {}},
                   {Copy, Value, makePointer(Param.ByValSize)}, Heap, Stop);
    Value = Copy;
  }
  if (Stop)
    return;
  Stack.push_back(
      {DAG, Graphs.try_emplace(&DAG, DAG).first->second, {}, Objects});
  enterBlock(BlockId::Entry, std::move(Arguments));
}

void Evaluator::Impl::call(SDValue V, std::vector<RuntimeValue> Operands) {
  SymbolId Callee = Heap.findSymbol(requireDefined(Operands[0].Lanes[0], Stop));
  if (Callee == SymbolId::None || M[Callee].Role == Symbol::Data)
    return Stop.undefined("calls what is not a function");
  Expected<const SelectionDAG *> Body =
      Options.FindBody ? Options.FindBody(Callee) : nullptr;
  if (!Body)
    return Stop.unsupported("needs a function that was refused: " +
                            toString(Body.takeError()));
  if (!*Body)
    return Stop.unsupported("calls '" + M[Callee].Name +
                            "', which has no body here");
  Signature Wanted = top().DAG.getCallSignature(V);
  if (!std::ranges::equal(Wanted.Results, (*Body)->getSignature().Results, {},
                          &ArgInfo::VT, &ArgInfo::VT))
    return Stop.undefined("calls a function with other results");
  Operands.erase(Operands.begin());
  if (Wanted.IsVarArg)
    Operands.resize(Wanted.NumFixedParams);
  enterFunction(**Body, std::move(Operands));
}

void Evaluator::Impl::releaseFrom(size_t First) {
  for (; top().Objects.size() > First; top().Objects.pop_back())
    Heap.release(top().Objects.back());
}

void Evaluator::Impl::leaveFunction(std::vector<RuntimeValue> Values) {
  releaseFrom(0);
  Stack.pop_back();
  if (Stack.empty()) {
    Results = std::move(Values);
    return;
  }
  SDValue Call = takeFirst(top().Nodes);
  for (auto [I, Each] : llvm::enumerate(Values))
    define(Call.getValue(I), std::move(Each));
}

void Evaluator::Impl::branch(SDValue V, ArrayRef<RuntimeValue> Operands) {
  const SelectionDAG &DAG = top().DAG;
  ArrayRef<Edge> Edges = DAG.edges(DAG[V].Block);
  uint64_t Key =
      Operands.empty() ? 0 : requireDefined(Operands[0].Lanes[0], Stop);
  size_t Taken = 0;
  switch (DAG.getOpcode(V)) {
  case BRCOND:
    Taken = Key ? 0 : 1;
    break;
  case BR_UNWIND:
    Taken = 1; // No call that can be evaluated throws.
    break;
  case SWITCH:
    for (const SwitchCase &Case : DAG.getSwitchCases(V))
      if (DAG.getConstantBits(Case.Value) == Operands[0].Lanes[0].Bits)
        Taken = Case.EdgeIndex;
    break;
  case BR_JT:
    Taken = Key < DAG.getJumpTable(V).size() ? DAG.getJumpTable(V)[Key]
                                             : Edges.size();
    break;
  case BRIND:
    while (Taken != Edges.size() &&
           DAG.getBlockLabel(Edges[Taken].Target) != Heap.findSymbol(Key))
      ++Taken;
    break;
  default:
    break;
  }
  if (Taken == Edges.size())
    Stop.undefined(Edges.empty() ? "is reached" : "has no edge for this value");
  if (!Stop)
    enterBlock(Edges[Taken].Target, read(Edges[Taken].Args));
}

Outcome Evaluator::Impl::compute(const NodeDesc &Desc,
                                 ArrayRef<RuntimeValue> Operands) {
  if (hasTrait(Desc.Opc, ISD::Memory))
    return evaluateAccess(Desc, Operands, Heap, Stop);
  if (std::optional<Outcome> Pure = evaluatePure(top().DAG, Desc, Operands))
    return std::move(*Pure);
  std::vector<uint64_t> &Objects = top().Objects;
  switch (Desc.Opc) {
  case TLS_ADDRESS:
    return {makePointer(Heap.getAddress(SymbolId(uint32_t(Desc.Payload))) +
                        int32_t(Desc.Payload >> 32))};
  case DYNAMIC_STACKALLOC:
  case STACKSAVE:
    // A saved stack pointer is an empty object that marks its place.
    Objects.push_back(Heap.allocate(
        Operands.empty() ? 0 : requireDefined(Operands[0].Lanes[0], Stop),
        uint64_t{1} << Desc.Payload));
    return {makePointer(Objects.back())};
  case STACKRESTORE: {
    auto Mark = llvm::find(Objects, requireDefined(Operands[0].Lanes[0], Stop));
    if (Mark == Objects.end())
      return {.Fault = "restores a stack pointer that was not saved"};
    releaseFrom(std::max<size_t>(Mark - Objects.begin() + 1,
                                 top().DAG.frameObjects().size()));
    return {};
  }
  case TRAP:
  case DEBUGTRAP:
    Stop.unsupported("traps");
    return {};
  case OPAQUE:
  case KEEP:
  case RELOCATE:
    return {.First = Operands[0]};
  case GET_ROUNDING:
    return {{MVT::i32, {Lane::defined(llvm::APInt(32, 1))}}};
  case PREFETCH:
  case SIGNAL_UNORDERED:
  case POP_ARGUMENTS:
  case STACK_MAP:
  case COMPILER_BARRIER:
    return {};
  default:
    Stop.unsupported("cannot be evaluated without a machine");
    return {};
  }
}

void Evaluator::Impl::step() {
  const SelectionDAG &DAG = top().DAG;
  SDValue V = top().Nodes.front();
  const Node &N = DAG[V];
  if (N.Opc == TokenFactor) {
    takeFirst(top().Nodes);
    return;
  }
  std::vector<RuntimeValue> Operands = read(DAG.operands(N));
  if (Stop)
    return;
  if (N.Opc == CALL)
    return call(V, std::move(Operands));
  if (N.Opc == RET || N.Opc == LOWERED_RET)
    return leaveFunction(std::move(Operands));
  if (N.Opc >= BR && N.Opc <= UNREACHABLE)
    return branch(V, Operands);

  Outcome Computed = compute(DAG.describe(V), Operands);
  if (Computed.Fault)
    Stop.undefined(Computed.Fault);
  if (Stop)
    return;
  if (N.VT != MVT::Other)
    define(V, std::move(Computed.First));
  if (N.NumResults > 1)
    define(V.getValue(1), std::move(Computed.Second));
  takeFirst(top().Nodes);
}

llvm::Error Evaluator::Impl::takeError() {
  if (!Stop)
    return llvm::Error::success();
  Halt Ended = std::exchange(Stop, {});
  std::string Message = "the caller ";
  if (!Stack.empty())
    Message = "in function '" + M[top().DAG.Info.Symbol].Name.str() + "': '" +
              formatNode(top().DAG, top().Nodes.front()) + "' ";
  for (; !Stack.empty(); Stack.pop_back())
    releaseFrom(0);
  if (Ended.IsUndefinedBehavior)
    return llvm::make_error<UndefinedBehavior>(Message + Ended.Reason);
  return llvm::createStringError(Message + Ended.Reason);
}

Evaluator::Evaluator(const Module &M, DataLayout Layout,
                     EvaluatorOptions Options)
    : Self(std::make_unique<Impl>(M, Layout, std::move(Options))) {}
Evaluator::~Evaluator() = default;

Expected<std::vector<RuntimeValue>>
Evaluator::run(const SelectionDAG &DAG, ArrayRef<RuntimeValue> Arguments) {
  Self->Graphs.clear();
  Self->enterFunction(DAG, Arguments);
  for (uint64_t Steps = 0; !Self->Stack.empty() && !Self->Stop; ++Steps) {
    if (Steps == Self->Options.MaxSteps)
      Self->Stop.unsupported("comes after the limit of " + Twine(Steps) +
                             " steps");
    else
      Self->step();
  }
  if (llvm::Error Failure = Self->takeError())
    return Failure;
  return std::move(Self->Results);
}

Expected<uint64_t> Evaluator::allocate(ArrayRef<uint8_t> Bytes) {
  constexpr uint64_t Align = 64;
  uint64_t Address = Self->Heap.allocate(Bytes.size(), Align);
  for (auto [To, From] :
       llvm::zip(Self->Heap.access(Address, Bytes.size(), true), Bytes))
    To = {From};
  if (llvm::Error Failure = Self->takeError())
    return Failure;
  return Address;
}

Expected<uint64_t> Evaluator::getAddress(SymbolId Symbol) {
  uint64_t Address = Self->Heap.getAddress(Symbol);
  if (llvm::Error Failure = Self->takeError())
    return Failure;
  return Address;
}

Expected<RuntimeValue> Evaluator::load(uint64_t Address, MVT VT) {
  RuntimeValue Value = Self->Heap.load(Address, VT);
  if (llvm::Error Failure = Self->takeError())
    return Failure;
  return Value;
}

} // namespace dagsel
