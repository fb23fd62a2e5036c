// SSA form is made as Cytron and others describe it. A variable becomes a
// parameter of the blocks in the iterated dominance frontier of its writes,
// except those from which every path to a read passes one and the same write;
// the sweep drops the other parameters that are dead. A walk of the dominator
// tree then builds the nodes, and knows on its way what each variable holds.

#include "Embed/Player.h"

#include "Embed/LookUp.h"
#include "dagsel/SelectionDAG/Verifier.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace dagsel::embed {

using llvm::ArrayRef;
using llvm::Twine;

void Player::fail(const Twine &Mistake) {
  DAG->fail("in block " + Twine(index(Current)) + ", " + Mistake);
}

void Player::orderBlocks() {
  uint32_t NumBlocks = Source->Blocks.size();
  Tree.emplace(NumBlocks, [&](BlockId B) { return Source->edges(B); });
  Order.resize(Tree->getNumReachable());
  for (uint32_t Id = 0; Id != NumBlocks; ++Id)
    if (auto B = static_cast<BlockId>(Id); Tree->dominates(B, B))
      Order[Tree->getPreorderNumber(B)] = B;
  Facts.assign(NumBlocks, {});
}

void Player::findReads() {
  Uses.assign(Source->Variables.size(), {});
  Writes.clear();
  for (auto [Number, B] : llvm::enumerate(Order))
    for (StepId Id = Source->Blocks[index(B)].First; Id != 0;
         Id = Source->Steps[Id].Next) {
      const Step &S = Source->Steps[Id];
      if (S.Opc != Step::Read && S.Opc != Step::Write)
        continue;
      VariableUses &Use = Uses[S.Payload];
      if (Use.LastWriter == B)
        continue;
      if (S.Opc == Step::Read) {
        Use.FirstRead = std::min<uint32_t>(Use.FirstRead, Number);
        Use.LastRead = Number;
        continue;
      }
      Use.LastWriter = B;
      if (B != BlockId::Entry)
        Writes.emplace_back(S.Payload, Number);
    }
}

void Player::placeParams() {
  findReads();
  llvm::erase_if(Writes, [&](auto W) { return Uses[W.first].LastRead == 0; });
  if (Writes.empty())
    return;
  std::ranges::sort(Writes);
  // Without this, each counter in a nest of loops would be a parameter of all
  // the loops around its own.
  for (auto [Variable, Writer] : Writes)
    if (VariableUses &Use = Uses[Variable];
        Writer < Use.FirstRead &&
        Tree->dominates(Order[Writer], Order[Use.LastRead]))
      Use.Root = Writer;

  Joins.reset(*Source, *Tree, Order);
  llvm::SmallVector<uint32_t, 16> Open;
  for (auto [Variable, Writer] : Writes) {
    uint32_t Root = Uses[Variable].Root;
    if (Writer == Root || !Tree->dominates(Order[Root], Order[Writer]))
      continue;
    Joins.take(Variable, Writer, Root, Open);
    while (!Open.empty()) {
      uint32_t Join = Open.pop_back_val();
      auto &Params = Facts[index(Order[Join])].Params;
      if (Params.empty() || Params.back() != Variable) {
        Params.push_back(Variable);
        Joins.take(Variable, Join, Root, Open);
      }
    }
  }
}

/// A block that leads only to cold ones is cold too.
void Player::findColdBlocks() {
  for (BlockId B : Order)
    Facts[index(B)].IsCold = Source->Blocks[index(B)].IsCold;
  for (BlockId B : llvm::reverse(Order))
    Facts[index(B)].IsCold |=
        !Source->edges(B).empty() &&
        llvm::all_of(Source->edges(B), [&](const Edge &Each) {
          return Facts[index(Each.Target)].IsCold;
        });
}

void Player::beginNotes() {
  DAG->Info.Debug = Source->Debug;
  debug::Notes &Notes = DAG->getNotes();
  Notes.clear();
  for (auto [Object, Named] : Source->NamedSlots) {
    Notes.Bindings.push_back({.Variable = Named,
                              .Value = {uint32_t(Notes.Terms.size()), 1},
                              .IsAddress = true});
    Notes.Terms.push_back({debug::Term::Frame, 0, FirstObject + Object});
  }
  Names.assign(Source->Variables.size(), UINT32_MAX);
  for (auto [Variable, Named] : Source->NamedVariables)
    Names[Variable] = Named;
}

void Player::bind(uint32_t Variable, SDValue New) {
  if (Names[Variable] == UINT32_MAX)
    return;
  debug::Notes &Notes = DAG->getNotes();
  size_t First = Notes.Terms.size();
  Notes.Terms.push_back({debug::Term::Value, 0, New.Id});
  if (MVT VT = Source->Variables[Variable];
      VT.isScalarInteger() && VT.getSizeInBits() % 8 != 0)
    debug::TermBuilder{Notes.Terms, DAG->getPointerType().getSizeInBits()}
        .extend(debug::Widening::Zero, VT.getSizeInBits());
  Notes.Bindings.push_back(
      {.Block = index(DAG->getInsertBlock()),
       .Position = DAG->size(),
       .Variable = Names[Variable],
       .Value = debug::TermRange::since(First, Notes.Terms)});
}

void Player::playLocatedStep(StepId Id) {
  std::vector<uint32_t> &Locations = DAG->getNotes().Locations;
  Locations.resize(DAG->size());
  playStep(Id);
  if (Id >= Source->Runtime.FirstAdded)
    Id = Source->Runtime.Causes[Id - Source->Runtime.FirstAdded];
  // Until one is set, it is that of the function.
  Locations.resize(DAG->size(),
                   debug::Function::Opening +
                       (std::ranges::upper_bound(Source->LocationStarts, Id) -
                        Source->LocationStarts.begin()));
}

void Player::write(uint32_t Variable, SDValue New) {
  Undo.push_back({Current, Variable, std::exchange(Contents[Variable], New)});
  if (Source->Debug) [[unlikely]]
    bind(Variable, New);
}

SDValue Player::read(uint32_t Variable) {
  if (SDValue Held = Contents[Variable])
    return Held;
  MVT VT = Source->Variables[Variable];
  return VT.isInteger() ? DAG->getConstant(0, VT) : DAG->getConstantFP(0.0, VT);
}

/// Its address may take a call, so it is computed only where it is needed.
SDValue Player::getThreadLocal(StepId Id) {
  const Step &S = Source->Steps[Id];
  auto &[MadeIn, Address] = ThreadLocals[S.Payload];
  if (!Address || !Tree->dominates(MadeIn, Current)) {
    MadeIn = Current;
    Address = DAG->getNode(S.Opc, S.VT, ArrayRef<SDValue>(), S.Payload);
  }
  return Address;
}

SDValue Player::getOtherValue(StepId Id) {
  const Step &S = Source->Steps[Id];
  if (S.Block != BlockId::None && !Tree->dominates(S.Block, Current)) {
    fail("a value of block " + Twine(index(S.Block)) +
         " is used, but not every path leads through that block");
    return DAG->getUNDEF(S.VT);
  }
  SDValue &V = Values[Id];
  if (V)
    return V;
  switch (S.Opc) {
  case ISD::Constant:
    return V = DAG->getSignedConstant(static_cast<int64_t>(S.Payload), S.VT);
  case ISD::ConstantFP:
    return V = DAG->getConstantFP(std::bit_cast<double>(S.Payload), S.VT);
  case Step::Bits: {
    unsigned Width = S.VT.getScalarSizeInBits();
    llvm::APInt Bits(Width,
                     ArrayRef(Source->Words)
                         .slice(S.Payload, llvm::APInt::getNumWords(Width)));
    return V = DAG->getConstantFromBits(Bits, S.VT);
  }
  case ISD::UNDEF:
    return V = DAG->getUNDEF(S.VT);
  case ISD::TLS_ADDRESS:
    return getThreadLocal(Id);
  case ISD::GlobalAddress:
    return V = DAG->getGlobalAddress(static_cast<SymbolId>(S.Payload));
  default:
    return V = DAG->getFrameIndex(FirstObject + S.Payload);
  }
}

/// Declines if the types are wrong, so that playNode says why.
bool Player::playIntegerBinary(StepId Id) {
  const Step &S = Source->Steps[Id];
  if (!isIntegerBinary(S.Opc) || S.NumOperands != 2 || !S.VT.isInteger())
    return false;
  StepId Left = Source->Operands[S.FirstOperand];
  StepId Right = Source->Operands[S.FirstOperand + 1];
  if (Source->Steps[Left].VT != S.VT || Source->Steps[Right].VT != S.VT)
    return false;
  std::array Pair{getValue(Left), getValue(Right)};
  Values[Id] = DAG->getNode(NodeDesc{S.Opc, S.VT, Pair}).First;
  return true;
}

void Player::playNode(StepId Id) {
  const Step &S = Source->Steps[Id];
  NodeDesc Desc{S.Opc, S.VT, Operands, S.Payload,
                S.NumResults > 1 ? Source->Steps[Id + 1].VT : MVT()};
  if (std::string Broken = findBrokenRule(*DAG, Desc); !Broken.empty())
    return fail(Twine(ISD::getOpcodeName(S.Opc)) + " " + Broken);
  ValuePair Made = DAG->getNode(Desc);
  Values[Id] = Made.First;
  if (Desc.SecondVT)
    Values[Id + 1] = Made.Second;
}

void Player::playCall(StepId Id) {
  const Step &S = Source->Steps[Id];
  const Tape::Call &Call = Source->Calls[S.Payload];
  ArrayRef<ArgInfo> Passed =
      ArrayRef(Source->CallValues).drop_front(Call.First);
  size_t NumResults = S.VT == MVT::Other ? 0 : S.NumResults;
  Signature Sig{.Params = Passed.take_front(Call.NumParams),
                .Results = Passed.slice(Call.NumParams, NumResults),
                .IsVarArg = Call.IsVariadic,
                .NumFixedParams = Call.NumFixedParams,
                .MayTailCall = Call.IsTailCall,
                .MustTailCall = Call.IsTailCall,
                .Convention = Call.Convention};
  ArrayRef<SDValue> Args = ArrayRef(Operands).drop_front();
  if (Call.IsTailCall)
    DAG->createTailCall(Operands.front(), Args, Sig);
  else
    DAG->getCall(Operands.front(), Args, Sig, {&Values[Id], NumResults});
}

/// The warm edges keep their ratios, and all but outweigh the cold ones.
void Player::weighColdEdges(llvm::MutableArrayRef<Edge> Edges) {
  constexpr int WarmBits = 13;
  llvm::SmallVector<bool, 16> IsCold(Edges.size());
  for (const Edge &Each : Source->edges(Current))
    IsCold[Facts[index(Each.Target)].LastEdge] =
        Facts[index(Each.Target)].IsCold;
  if (llvm::all_equal(IsCold))
    return;
  uint32_t Heaviest = 0;
  for (auto [Each, Cold] : llvm::zip_equal(Edges, IsCold))
    Heaviest = std::max(Heaviest, Cold ? 0 : Each.Weight);
  int Shift =
      std::max(0, WarmBits - static_cast<int>(std::bit_width(Heaviest)));
  for (auto [Each, Cold] : llvm::zip_equal(Edges, IsCold))
    Each.Weight = Cold ? 1 : (Heaviest == 0 ? 1 : Each.Weight) << Shift;
}

void Player::playBranch(const Step &S) {
  // Cases that go to one block share an edge.
  llvm::SmallVector<Edge, 2> Edges;
  llvm::SmallVector<SwitchCase, 8> Cases;
  llvm::SmallVector<SDValue, 16> Arguments;
  for (auto [Number, Recorded] : llvm::enumerate(Source->edges(Current))) {
    BlockFacts &Target = Facts[index(Recorded.Target)];
    if (Target.LastEdge >= Edges.size() ||
        Edges[Target.LastEdge].Target != Target.Made) {
      Target.LastEdge = Edges.size();
      Edges.push_back({Target.Made});
      for (uint32_t Variable : Target.Params)
        Arguments.push_back(read(Variable));
    }
    uint32_t &Weight = Edges[Target.LastEdge].Weight;
    Weight = llvm::SaturatingAdd(Weight, Recorded.Weight);
    if (S.Opc == ISD::SWITCH && Number != 0)
      Cases.push_back({Operands[Number], Target.LastEdge});
  }
  ArrayRef<SDValue> Rest = Arguments;
  for (Edge &E : Edges) {
    E.Args = Rest.take_front(DAG->getNumParams(E.Target));
    Rest = Rest.drop_front(E.Args.size());
  }

  if (Source->HasColdBlocks)
    weighColdEdges(Edges);

  std::ranges::sort(Cases, {}, &SwitchCase::Value);
  if (std::ranges::adjacent_find(Cases, {}, &SwitchCase::Value) != Cases.end())
    fail("a switch has the same case twice");
  else if (S.Opc == ISD::BRIND)
    DAG->createIndirectBr(Operands.front(), Edges);
  else if (S.Opc == ISD::BR_UNWIND)
    DAG->createBrUnwind(Edges[0], Edges[1], S.Payload);
  else if (Edges.size() == 1)
    DAG->createBr(Edges.front());
  else if (S.Opc == ISD::SWITCH)
    DAG->createSwitch(Operands.front(), Cases, Edges);
  else
    DAG->createBrCond(Operands.front(), Edges[0], Edges[1]);
}

void Player::playStep(StepId Id) {
  if (playIntegerBinary(Id))
    return;
  const Step &S = Source->Steps[Id];
  Operands.clear();
  for (StepId Operand : Source->operands(S))
    Operands.push_back(getValue(Operand));
  switch (S.Opc) {
  case Step::Read:
    Values[Id] = read(S.Payload);
    return;
  case Step::Write:
    return write(S.Payload, Operands.front());
  case ISD::VECTOR_SHUFFLE:
    Values[Id] = DAG->getVectorShuffle(
        Operands[0], Operands[1],
        ArrayRef(Source->Lanes).slice(S.Payload, S.VT.getNumLanes()));
    return;
  case Step::LookUp:
    Values[Id] = lookUpLanes(*DAG, Operands[0], Operands[1]);
    return;
  case ISD::CALL:
    return playCall(Id);
  case ISD::BR:
  case ISD::BRCOND:
  case ISD::SWITCH:
  case ISD::BRIND:
  case ISD::BR_UNWIND:
    return playBranch(S);
  case ISD::KEEP:
  case ISD::STACK_MAP:
  case ISD::RELOCATE:
  case Step::Landing:
    return playRuntimeStep(Id);
  case ISD::RET:
    return DAG->createRet(Operands);
  case ISD::UNREACHABLE:
    return DAG->createUnreachable();
  default:
    return playNode(Id);
  }
}

void Player::playBlock(BlockId B) {
  Current = B;
  if (!Source->Blocks[index(B)].IsEnded) {
    DAG->fail("block " + Twine(index(B)) + " has no terminator");
    return;
  }
  for (; !Undo.empty() && !Tree->dominates(Undo.back().Writer, B);
       Undo.pop_back())
    Contents[Undo.back().Variable] = Undo.back().Old;
  const BlockFacts &Own = Facts[index(B)];
  DAG->setInsertBlock(Own.Made);
  for (auto [Number, Variable] : llvm::enumerate(Own.Params))
    write(Variable, DAG->getParam(Own.Made, Number));
  bool IsWatched = Source->Debug || !Source->Runtime.Tags.empty();
  // A tail call does the work of the return that follows it.
  for (StepId Id = Source->Blocks[index(B)].First;
       Id != 0 && !DAG->hasFailed() && !DAG->hasEndedBlock();
       Id = Source->Steps[Id].Next)
    IsWatched ? playWatchedStep(Id) : playStep(Id);
}

void Player::play(const Tape &Recorded, SelectionDAG &Graph) {
  Source = &Recorded;
  DAG = &Graph;
  DAG->CPU = Source->CPU;
  DAG->Features = Source->Features;
  DAG->beginDirectly(Source->Info, Source->Own.view());
  FirstObject = DAG->frameObjects().size();
  for (const FrameObject &Object : Source->Frame)
    DAG->addFrameObject(Object);
  if (Source->Runtime.Exceptions) [[unlikely]]
    addExceptionTable();
  Values.assign(Source->Steps.size(), {});
  for (unsigned I = 0; I != Source->Own.Params.size(); ++I)
    Values[1 + I] = DAG->getParam(BlockId::Entry, I);
  Contents.assign(Source->Variables.size(), {});
  Undo.clear();
  ThreadLocals.clear();
  Kept.clear();
  if (Source->Debug)
    beginNotes();

  orderBlocks();
  placeParams();
  if (Source->HasColdBlocks)
    findColdBlocks();
  llvm::SmallVector<MVT, 16> Types;
  for (BlockId B : Order) {
    Types.clear();
    for (uint32_t Variable : Facts[index(B)].Params)
      Types.push_back(Source->Variables[Variable]);
    Facts[index(B)].Made = B == BlockId::Entry ? B : DAG->createBlock(Types);
    if (SymbolId Label = Source->Blocks[index(B)].Label;
        Label != SymbolId::None)
      DAG->setBlockLabel(Facts[index(B)].Made, Label);
  }
  for (BlockId B : Order)
    if (!DAG->hasFailed())
      playBlock(B);
}

} // namespace dagsel::embed
