// The Builder's functions. Handles, calls and the shape of blocks are checked
// here; the rules of each node are checked when the tape is played.

#include "Embed/BuilderImpl.h"

namespace dagsel::embed {

using llvm::Twine;

void Builder::Impl::failToFind(const char *What) {
  if (checkInFunction())
    fail(Twine(What) + " is not one of this function");
}

bool Builder::Impl::checkTypeOf(Value V, MVT Wanted, const Twine &What) {
  if (const Step *Made = find(V); Made && Made->VT != Wanted)
    fail(What + " is " + Made->VT.getName() + ", but must be " +
         Wanted.getName());
  return Failure.empty();
}

Value Builder::Impl::addLeaf(ISD::NodeType Opc, MVT VT, uint64_t Payload) {
  if (!checkInFunction())
    return {};
  // A temporary would be read back in wider pieces than it was written in,
  // which stalls the processor.
  Step &Made = Recorded.Steps.emplace_back();
  Made.Opc = Opc;
  Made.VT = VT;
  Made.Payload = Payload;
  return makeHandle<Value>(FunctionStamp, Recorded.Steps.size() - 1);
}

[[gnu::always_inline]] inline Value Builder::Impl::addStep(ISD::NodeType Opc,
                                                           MVT VT,
                                                           uint32_t NumOperands,
                                                           uint64_t Payload) {
  Tape::Run &Owner = Recorded.Blocks[index(InsertBlock)];
  if (Owner.IsEnded) [[unlikely]] {
    fail("block " + Twine(index(InsertBlock)) + " has its terminator already");
    return {};
  }
  StepId Id = Recorded.Steps.size();
  Step &Made = Recorded.Steps.emplace_back();
  Made.Opc = Opc;
  Made.VT = VT;
  Made.Block = InsertBlock;
  Made.FirstOperand = Recorded.Operands.size() - NumOperands;
  Made.NumOperands = NumOperands;
  Made.Payload = Payload;
  (Owner.Last != 0 ? Recorded.Steps[Owner.Last].Next : Owner.First) = Id;
  Owner.Last = Id;
  return makeHandle<Value>(FunctionStamp, Id);
}

Value Builder::Impl::addNode(ISD::NodeType Opc, MVT VT,
                             std::span<const Value> Operands,
                             uint64_t Payload) {
  if (!checkInFunction())
    return {};
  for (Value Operand : Operands) {
    if (!find(Operand))
      return {};
    Recorded.Operands.push_back(static_cast<StepId>(Operand.Bits));
  }
  Value Made = addStep(Opc, VT, Operands.size(), Payload);
  if (Made && ISD::hasTrait(Opc, ISD::Terminator)) {
    Tape::Run &Owner = Recorded.Blocks[index(InsertBlock)];
    Owner.IsEnded = true;
    Owner.FirstEdge = Recorded.Edges.size();
  }
  return Made;
}

void Builder::Impl::addResult(Value Of, MVT VT) {
  ++Recorded.Steps[static_cast<StepId>(Of.Bits)].NumResults;
  Recorded.Steps.push_back({ISD::RESULT, 1, VT, InsertBlock});
}

void Builder::Impl::addEdge(Block Target, uint32_t Weight) {
  std::optional<uint32_t> Id = find(Target, Recorded.Blocks.size(), "a block");
  if (!Id || !check(*Id != 0, "a branch leads to the entry block") ||
      !check(!Recorded.Blocks[*Id].IsPad, "a branch leads to a landing pad"))
    return;
  Recorded.Edges.push_back({static_cast<BlockId>(*Id), {}, Weight});
  ++Recorded.Blocks[index(InsertBlock)].NumEdges;
}

void Builder::Impl::endDispatcher() {
  InsertBlock = static_cast<BlockId>(Dispatcher.Bits);
  Value Address =
      addNode(Step::Read, Pointer, {}, static_cast<uint32_t>(Dispatched.Bits));
  addNode(ISD::BRIND, MVT::Other, std::array{Address});
  for (auto [Id, Each] : llvm::enumerate(Recorded.Blocks))
    if (Each.Label != SymbolId::None)
      addEdge(makeHandle<Block>(FunctionStamp, Id));
  check(!Recorded.edges(InsertBlock).empty(),
        "it has an indirect jump, but no label");
}

Value Builder::Impl::addSlot(uint64_t Size, uint32_t Align) {
  Recorded.Frame.push_back(
      {.Size = Size,
       .Log2Align = static_cast<uint8_t>(std::countr_zero(Align))});
  return addLeaf(ISD::FrameIndex, Pointer, Recorded.Frame.size() - 1);
}

bool Builder::Impl::checkNumArguments(size_t Count, size_t NumFixed,
                                      bool IsVariadic) {
  return check(IsVariadic ? Count >= NumFixed : Count == NumFixed,
               "a call has " + Twine(Count) +
                   " arguments, but its callee takes " + Twine(NumFixed));
}

Value Builder::Impl::addCall(Value Address, const StoredSignature &Type,
                             std::span<const Value> Arguments,
                             bool IsTailCall) {
  if (Type.Structs) [[unlikely]]
    return addStructCall(Address, Type, Arguments, IsTailCall);
  size_t NumFixed = Type.Params.size();
  if (!checkTypeOf(Address, Pointer, "the address of a callee") ||
      !checkNumArguments(Arguments.size(), NumFixed, Type.IsVariadic))
    return {};
  Recorded.Calls.push_back({static_cast<uint32_t>(Recorded.CallValues.size()),
                            static_cast<uint32_t>(Arguments.size()),
                            static_cast<uint32_t>(NumFixed), Type.IsVariadic,
                            IsTailCall, Type.MayCollect && !IsTailCall,
                            Type.Convention});
  llvm::append_range(Recorded.CallValues, Type.Params);
  for (size_t I = 0; I != Arguments.size(); ++I)
    if (I < NumFixed)
      checkTypeOf(Arguments[I], Type.Params[I].VT,
                  "argument " + Twine(I) + " of a call");
    else if (const Step *Extra = find(Arguments[I]))
      Recorded.CallValues.push_back({Extra->VT});
  llvm::append_range(Recorded.CallValues, Type.Results);

  llvm::SmallVector<Value, 8> Operands{Address};
  llvm::append_range(Operands, Arguments);
  Value Call =
      addNode(ISD::CALL, Type.Results.empty() ? MVT::Other : Type.Results[0].VT,
              Operands, Recorded.Calls.size() - 1);
  for (size_t I = 1; Call && I < Type.Results.size(); ++I)
    addResult(Call, Type.Results[I].VT);
  if (Call && Recorded.Runtime.Pad != BlockId::Entry) [[unlikely]]
    addUnwindEdge(Call);
  return Call;
}

void Builder::beginFunction(Global Function, const FunctionOptions &How) {
  Self->check(Self->FunctionStamp == 0,
              "another function is begun before this one has ended");
  SymbolId Id = Self->find(Function);
  if (!Self->checkRole(Id, Symbol::Function) ||
      !Self->checkAlignment(How.Align))
    return;
  const StoredSignature *Type = Self->findSignature(Function);
  Self->M[Id].Log2Align = std::countr_zero(How.Align);
  Self->Dispatcher = {};
  Tape &Recorded = Self->Recorded;
  Recorded.clear();
  Recorded.Info = {.Symbol = Id,
                   .OptimizeForSize = How.OptimizeForSize,
                   .KeepFramePointer = How.KeepsFramePointer,
                   .NoRedZone = How.NoRedZone,
                   .NoJumpTables = How.NoJumpTables,
                   .NoImplicitFloat = How.NoImplicitFloat,
                   .NoUnwindTable = How.NoUnwinding,
                   .CallsReturnsTwice = How.CallsReturnsTwice,
                   .ProbesStack = How.ProbesStack,
                   .IsNeverInlined = How.Inline == Inlining::Never,
                   .IsAlwaysInlined = How.Inline == Inlining::Always,
                   .NumEntryNops = How.NumEntryNops};
  Recorded.CPU = How.CPU;
  Recorded.Features = How.Features;
  Recorded.Own = *Type;
  Recorded.Blocks.emplace_back();
  Self->FunctionStamp = Self->makeStamp();
  Self->InsertBlock = BlockId::Entry;
  Self->addLeaf(ISD::EntryToken, MVT::Other, 0);
  for (const ArgInfo &Each : Type->Params)
    Self->addLeaf(ISD::BlockParam, Each.VT, 0);
  if (Type->Structs)
    Self->receiveStructs();
}

Value Builder::getParam(unsigned Number) {
  const StoredSignature &Own = Self->Recorded.Own;
  if (!Self->checkInFunction() ||
      !Self->check(Number < (Own.Structs ? Self->StructParams.size()
                                         : Own.Params.size()),
                   "there is no parameter " + Twine(Number)))
    return {};
  return Own.Structs ? Self->StructParams[Number]
                     : Self->makeHandle<Value>(Self->FunctionStamp, 1 + Number);
}

Block Builder::createBlock() {
  if (!Self->checkInFunction())
    return {};
  Self->Recorded.Blocks.emplace_back();
  return Self->makeHandle<Block>(Self->FunctionStamp,
                                 Self->Recorded.Blocks.size() - 1);
}

void Builder::setInsertBlock(Block Where) {
  if (auto Id = Self->find(Where, Self->Recorded.Blocks.size(), "a block"))
    Self->InsertBlock = static_cast<BlockId>(*Id);
}

Block Builder::getInsertBlock() {
  if (!Self->checkInFunction())
    return {};
  return Self->makeHandle<Block>(Self->FunctionStamp, index(Self->InsertBlock));
}

void Builder::markCold(Block Rare) {
  if (auto Id = Self->find(Rare, Self->Recorded.Blocks.size(), "a block"))
    Self->Recorded.Blocks[*Id].IsCold = Self->Recorded.HasColdBlocks = true;
}

Global Builder::getLabel(Block Of) {
  auto Id = Self->find(Of, Self->Recorded.Blocks.size(), "a block");
  if (!Id || !Self->check(*Id != 0, "the entry block cannot have a label"))
    return {};
  SymbolId &Label = Self->Recorded.Blocks[*Id].Label;
  if (Label == SymbolId::None) {
    Label = Self->find(Self->declare({}, Symbol::Label, Scope::Local));
    Self->M[Label].Base = Self->Recorded.Info.Symbol;
    Self->M[Label].IsDefined = true;
  }
  return Self->makeHandle<Global>(Self->ModuleStamp, index(Label));
}

Variable Builder::createVariable(MVT Type) {
  if (!Self->checkInFunction() || !Self->checkType(Type))
    return {};
  Self->Recorded.Variables.push_back(Type);
  return Self->makeHandle<Variable>(Self->FunctionStamp,
                                    Self->Recorded.Variables.size() - 1);
}

Value Builder::get(Variable From) {
  auto Id = Self->find(From, Self->Recorded.Variables.size(), "a variable");
  if (!Id)
    return {};
  return Self->addNode(Step::Read, Self->Recorded.Variables[*Id], {}, *Id);
}

void Builder::set(Variable To, Value New) {
  auto Id = Self->find(To, Self->Recorded.Variables.size(), "a variable");
  if (!Id)
    return;
  if (Self->checkTypeOf(New, Self->Recorded.Variables[*Id],
                        "the new value of a variable"))
    Self->addNode(Step::Write, MVT::Other, std::array{New}, *Id);
}

Value Builder::getInteger(MVT Type, int64_t Number) {
  Self->checkType(Type);
  Self->check(Type.isInteger(), "an integer constant needs an integer type");
  return Self->addLeaf(ISD::Constant, Type, Number);
}

Value Builder::getFloat(MVT Type, double Number) {
  Self->checkType(Type);
  Self->check(Type.isFloatingPoint(), "a float constant needs a float type");
  return Self->addLeaf(ISD::ConstantFP, Type, std::bit_cast<uint64_t>(Number));
}

Value Builder::getFromBits(MVT Type, List<uint64_t> Words) {
  size_t Count = (Type.getScalarSizeInBits() + 63) / 64;
  if (!Self->checkType(Type) ||
      !Self->check(Words.size() == Count, "a constant of that type needs " +
                                              Twine(Count) + " words, not " +
                                              Twine(Words.size())))
    return {};
  llvm::append_range(Self->Recorded.Words, Words);
  return Self->addLeaf(Step::Bits, Type, Self->Recorded.Words.size() - Count);
}

Value Builder::getUndefined(MVT Type) {
  Self->checkType(Type);
  return Self->addLeaf(ISD::UNDEF, Type, 0);
}

Value Builder::getAddress(Global Of) {
  SymbolId Id = Self->find(Of);
  bool IsThreadLocal = Self->M[Id].ThreadLocal != TLSModel::None;
  Value Address =
      Self->addLeaf(IsThreadLocal ? ISD::TLS_ADDRESS : ISD::GlobalAddress,
                    Self->Pointer, index(Id));
  // The new target may rely on all that was written before it was chosen.
  return Self->Redirectables.contains(index(Id))
             ? load(Self->Pointer, Address, {.Order = Ordering::Acquire})
             : Address;
}

Value Builder::createStackSlot(uint64_t Size, uint32_t Align) {
  constexpr uint64_t MaxSize = uint64_t{1} << 30;
  if (!Self->checkAlignment(Align) ||
      !Self->check(Size <= MaxSize, "a stack slot is larger than 1 GiB"))
    return {};
  return Self->addSlot(Size, Align);
}

static bool isPlainOperation(ISD::NodeType Opcode) {
  using namespace ISD;
  switch (Opcode) {
  case EXTRACT_ELEMENT:
  case SIGN_EXTEND_INREG:
  case SETCC:
  case EXTRACT_SUBVECTOR:
  case INSERT_SUBVECTOR:
  case VECTOR_SHUFFLE:
    return false;
  default:
    return (Opcode >= ADD && Opcode <= VECREDUCE_SEQ_FMUL) ||
           (Opcode >= GET_ROUNDING && Opcode <= THREADPOINTER) ||
           llvm::is_contained({FREEZE, COMPILER_BARRIER, OPAQUE, STACKSAVE,
                               STACKRESTORE, FRAMEADDR, RETURNADDR, VASTART,
                               VACOPY, VAARG, TRAP, DEBUGTRAP},
                              Opcode);
  }
}

Value Builder::operation(ISD::NodeType Opcode, MVT Type, List<Value> Operands) {
  using namespace ISD;
  if (!Self->check(Opcode < NumGenericOpcodes, "an opcode is not known") ||
      (Type != MVT::Other && !Self->checkType(Type)))
    return {};
  uint64_t Payload = 0;
  if (!isPlainOperation(Opcode)) [[unlikely]] {
    constexpr uint32_t StackAlign = 16;
    if (Opcode == DYNAMIC_STACKALLOC)
      return operationWith(Opcode, Type, Operands, StackAlign);
    if (Opcode >= MLOAD && Opcode <= MEMSET)
      return access(Opcode, Type, Operands, {});
    if (!Self->check(Opcode >= ATOMIC_LOAD && Opcode <= ATOMIC_FENCE &&
                         Opcode != ATOMIC_RMW,
                     Twine(getOpcodeName(Opcode)) +
                         " is not a plain operation"))
      return {};
    Payload = Self->describeAtomic(Opcode,
                                   Opcode == ATOMIC_STORE && !Operands.empty()
                                       ? getType(Operands.front())
                                       : Type,
                                   {.Order = Ordering::SequentiallyConsistent});
  }
  Value Made = Self->addNode(Opcode, Type, Operands, Payload);
  if (Made &&
      ((Opcode >= SADDO && Opcode <= UMULO) || Opcode == ATOMIC_CMP_SWAP))
    Self->addResult(Made, Type.changeElementType(MVT::i1));
  else if (Made && Opcode >= SMUL_LOHI && Opcode <= SRA_PARTS)
    Self->addResult(Made, Type);
  return Made;
}

Value Builder::operationWith(ISD::NodeType Opcode, MVT Type,
                             List<Value> Operands, uint32_t Number) {
  using namespace ISD;
  // Each frame is a load in the code.
  constexpr uint32_t MaxDepth = 1024;
  if (!Self->checkType(Type))
    return {};
  uint64_t Payload = Number;
  switch (Opcode) {
  case EXTRACT_ELEMENT:
  case EXTRACT_SUBVECTOR:
  case INSERT_SUBVECTOR:
    break;
  case FRAMEADDR:
  case RETURNADDR:
    Self->check(Number <= MaxDepth, "a frame is more than 1024 up");
    break;
  case SIGN_EXTEND_INREG:
  case AssertZext:
  case AssertSext:
    if (Self->check(Number != 0 && Number <= Type.getScalarSizeInBits(),
                    Type.getName() + " has no " + Twine(Number) + " low bits"))
      Payload = MVT::getInteger(Number).raw();
    break;
  case DYNAMIC_STACKALLOC:
    Self->checkAlignment(Number);
    Payload = std::countr_zero(Number);
    break;
  default:
    Self->fail("that operation takes no number");
  }
  return Self->addNode(Opcode, Type, Operands, Payload);
}

Value Builder::binary(ISD::NodeType Opcode, Value Left, Value Right) {
  if (!isIntegerBinary(Opcode))
    return operation(Opcode, getType(Left), {Left, Right});
  const Step *First = Self->find(Left);
  if (!First || !Self->find(Right))
    return {};
  Self->Recorded.Operands.push_back(static_cast<StepId>(Left.Bits));
  Self->Recorded.Operands.push_back(static_cast<StepId>(Right.Bits));
  return Self->addStep(Opcode, First->VT, 2, 0);
}

Value Builder::compare(ISD::CondCode Condition, Value Left, Value Right) {
  return Self->addNode(ISD::SETCC, getType(Left).changeElementType(MVT::i1),
                       std::array{Left, Right}, Condition);
}

Value Builder::select(Value Condition, Value IfTrue, Value IfFalse) {
  // Wider lanes would have to be all zeros or all ones.
  MVT Type = getType(Condition);
  Self->checkTypeOf(Condition, Type.changeElementType(MVT::i1),
                    "the condition of a select");
  return Self->addNode(Type.isVector() ? ISD::VSELECT : ISD::SELECT,
                       getType(IfTrue), std::array{Condition, IfTrue, IfFalse});
}

Value Builder::shuffle(Value First, Value Second, List<int> Lanes) {
  MVT From = getType(First);
  int NumInputs = static_cast<int>(2 * From.getNumLanes());
  if (!Self->check(From.isVector(), "a shuffle needs vectors") ||
      !Self->checkTypeOf(Second, From, "the second vector of a shuffle") ||
      !Self->check(!Lanes.empty() && Lanes.size() <= MaxVectorLanes,
                   "a shuffle needs from 1 to 1024 lanes"))
    return {};
  for (int Lane : Lanes)
    Self->check(Lane >= -1 && Lane < NumInputs,
                "a shuffle has no lane " + Twine(Lane) + " to take");
  MVT Type = MVT::getVector(From.getScalarType(), Lanes.size());
  Self->checkType(Type);
  size_t Position = Self->Recorded.Lanes.size();
  llvm::append_range(Self->Recorded.Lanes, Lanes);
  return Self->addNode(ISD::VECTOR_SHUFFLE, Type, std::array{First, Second},
                       Position);
}

Value Builder::shuffleBy(Value Table, Value Indices) {
  MVT From = getType(Table), By = getType(Indices);
  if (!Self->check(From.isVector() && By.isVector() && By.isInteger(),
                   "a shuffle needs a vector, and a vector of integers") ||
      !Self->check(From.getScalarSizeInBits() == By.getScalarSizeInBits(),
                   "the lanes of a shuffle and its indices differ in width"))
    return {};
  return Self->addNode(Step::LookUp, By.changeElementType(From.getScalarType()),
                       std::array{Table, Indices});
}

Value Builder::call(Global Function, List<Value> Arguments) {
  const StoredSignature *Type = Self->findSignature(Function);
  return Type ? Self->addCall(getAddress(Function), *Type, Arguments, false)
              : Value();
}

Value Builder::call(Value Address, const FunctionType &Type,
                    List<Value> Arguments) {
  Self->convert(Type, Self->IndirectType);
  return Self->addCall(Address, Self->IndirectType, Arguments, false);
}

Value Builder::getResult(Value First, unsigned Number) {
  const Step *Made = Self->find(First);
  if (!Made || !Self->check(Number < Made->NumResults,
                            "there is no result " + Twine(Number)))
    return {};
  return {First.Bits + Number};
}

MVT Builder::getType(Value Of) {
  const Step *Made = Self->find(Of);
  return Made ? Made->VT : MVT();
}

void Builder::jump(Block Target) {
  Self->addNode(ISD::BR, MVT::Other, {});
  Self->addEdge(Target);
}

void Builder::branch(Value Condition, Block IfTrue, Block IfFalse,
                     Weights Taken) {
  Self->checkTypeOf(Condition, MVT::i1, "the condition of a branch");
  Self->addNode(ISD::BRCOND, MVT::Other, std::array{Condition});
  Self->addEdge(IfTrue, Taken.IfTrue);
  Self->addEdge(IfFalse, Taken.IfFalse);
}

void Builder::switchOn(Value Tested, List<Case> Cases, Block Default,
                       uint32_t DefaultWeight) {
  MVT Type = getType(Tested);
  Self->check(Type.isScalarInteger(), "a switch needs a scalar integer");
  llvm::SmallVector<Value, 16> Operands{Tested};
  for (const Case &Each : Cases)
    Operands.push_back(getInteger(Type, Each.Match));
  Self->addNode(ISD::SWITCH, MVT::Other, Operands);
  Self->addEdge(Default, DefaultWeight);
  for (const Case &Each : Cases)
    Self->addEdge(Each.Target, Each.Weight);
}

void Builder::jumpIndirectly(Value Address) {
  if (!Self->checkTypeOf(Address, Self->Pointer, "the address of a jump"))
    return;
  if (!Self->Dispatcher) {
    Self->Dispatcher = createBlock();
    Self->Dispatched = createVariable(Self->Pointer);
  }
  set(Self->Dispatched, Address);
  jump(Self->Dispatcher);
}

void Builder::ret(List<Value> Results) {
  if (Self->Recorded.Own.returnsStruct()) [[unlikely]]
    return Self->returnStruct(Results);
  const std::vector<ArgInfo> &Wanted = Self->Recorded.Own.Results;
  if (!Self->checkInFunction() ||
      !Self->check(Results.size() == Wanted.size(),
                   "a return has " + Twine(Results.size()) +
                       " results, but the function has " +
                       Twine(Wanted.size())))
    return;
  for (size_t I = 0; I != Wanted.size(); ++I)
    Self->checkTypeOf(Results[I], Wanted[I].VT,
                      "result " + Twine(I) + " of a return");
  Self->addNode(ISD::RET, MVT::Other, Results);
}

void Builder::tailCall(Value Address, const FunctionType &Type,
                       List<Value> Arguments) {
  Self->convert(Type, Self->IndirectType);
  Self->check(!Type.IsVariadic, "a tail call cannot be variadic");
  Value First = Self->addCall(Address, Self->IndirectType, Arguments, true);
  if (Self->IndirectType.returnsStruct())
    return;
  std::vector<Value> Results;
  for (unsigned I = 0; I != Type.Results.size(); ++I)
    Results.push_back(getResult(First, I));
  ret(Results);
}

void Builder::unreachable() { Self->addNode(ISD::UNREACHABLE, MVT::Other, {}); }

} // namespace dagsel::embed
