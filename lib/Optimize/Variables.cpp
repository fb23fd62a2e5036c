// As Cytron and others describe it: a variable becomes a parameter of the
// blocks in the iterated dominance frontier of its writes, and a walk of the
// dominator tree knows what it holds. Joins at which it is plainly dead get no
// parameter, or the cases of a large switch would each add some to its end.

#include "Optimize/Variables.h"

namespace dagsel::opt {

void Variables::setBudget(const Body &Function) {
  constexpr int64_t StepsPerNode = 16, FreeSteps = 50000;
  Budget = StepsPerNode * std::ssize(Function.Nodes) + FreeSteps;
}

void Variables::survey(uint32_t B) {
  auto Read = [&](uint32_t Id) {
    if (Id == None || All[Id].LastWriter == B)
      return;
    All[Id].LastReader = Graph->getPosition(B);
    All[Id].FirstReader = std::min(All[Id].FirstReader, All[Id].LastReader);
  };
  auto Write = [&](uint32_t Id) {
    if (Id != None && std::exchange(All[Id].LastWriter, B) != B)
      push(All[Id].Writers, B);
  };
  auto Use = [&](llvm::MutableArrayRef<SDValue> Used) {
    for (SDValue &Each : Used) {
      Each = Code->resolve(Each);
      Read(Marks[Each.Id].OfValue);
    }
  };

  for (SDValue Param : Code->params(B))
    Write(Marks[Param.Id].OfValue);
  for (SDValue V : Code->nodes(B)) {
    Use(Code->operands(V));
    if ((*Code)[V].Opc == ISD::STORE)
      Write(Marks[V.Id].OfAccess);
    else
      Read(Marks[V.Id].OfAccess);
    for (unsigned I = 0; I != (*Code)[V].NumResults; ++I)
      Write(Marks[V.Id + I].OfValue);
  }
  Use(Code->operands(Code->Blocks[B].Terminator));
  for (const Exit &Each : Code->exits(B))
    Use(Code->list(Each.Args));
}

void Variables::findFrontiers() {
  for (uint32_t Join : Graph->order()) {
    if (Graph->incoming(Join).size() < 2)
      continue;
    for (auto [B, Exit] : Graph->incoming(Join))
      for (; B != Graph->getDominator(Join); B = Graph->getDominator(B)) {
        uint32_t &List = States[B].Frontier;
        if (List != None && Items[List].Value == Join)
          break;
        push(List, Join);
      }
  }
}

/// A block such that the variable is live only in those that it dominates.
uint32_t Variables::findRoot(const Variable &Of) const {
  constexpr unsigned MaxSlotSteps = 64;
  uint32_t FirstWriter = None;
  for (uint32_t At = Of.Writers; At != None; At = Items[At].Next)
    FirstWriter = Items[At].Value;
  // What dominates the first and the last in this order dominates them all.
  uint32_t Root = FirstWriter;
  for (unsigned Steps = 0; !Graph->dominates(Root, Of.LastWriter); ++Steps)
    Root = Of.Role == Slot && Steps == MaxSlotSteps ? 0
                                                    : Graph->getDominator(Root);
  // A slot may be read before it is written, or in a later iteration.
  bool IsWrittenFirst = Root == FirstWriter &&
                        Graph->getPosition(Root) < Of.FirstReader &&
                        Graph->dominates(Root, Graph->order()[Of.LastReader]);
  return Of.Role != Slot || IsWrittenFirst ? Root : 0;
}

void Variables::placeParams(uint32_t Id) {
  // Each later stage pays for an argument too.
  constexpr int64_t StepsPerArgument = 16;
  Variable &Own = All[Id];
  if (Own.FirstReader == None || Own.Writers == None)
    return;
  if (Own.Role == Slot && Budget < 0) {
    Own.IsGivenUp = true;
    return;
  }
  uint32_t Root = findRoot(Own);
  for (uint32_t At = Own.Writers; At != None; At = Items[At].Next)
    Open.push_back(Items[At].Value);
  while (!Open.empty()) {
    uint32_t At = States[Open.back()].Frontier;
    for (Open.pop_back(); At != None; At = Items[At].Next, --Budget) {
      uint32_t Join = Items[At].Value;
      bool IsPastReaders = Graph->getPosition(Join) > Own.LastReader &&
                           Graph->getLoop(Join) == None && !Graph->hasTangles();
      if (IsPastReaders || Join == Root || !Graph->dominates(Root, Join) ||
          std::exchange(States[Join].LastTaken, Id) == Id)
        continue;
      push(States[Join].Taken, Id);
      Open.push_back(Join);
      Budget -= StepsPerArgument * std::ssize(Graph->incoming(Join));
    }
  }
}

SDValue Variables::read(uint32_t Id) {
  SDValue Held = All[Id].Current;
  return Held ? Held : Code->add({.Opc = ISD::UNDEF, .VT = All[Id].VT});
}

void Variables::write(uint32_t Id, SDValue New, uint32_t B) {
  if (Id != None)
    Undo.push_back({B, Id, std::exchange(All[Id].Current, New)});
}

/// A value's variable has been written wherever the value is used.
void Variables::renameUse(SDValue &Use) {
  if (uint32_t Id = Marks[Use.Id].OfValue; Id != None)
    Use = All[Id].Current;
}

/// An access becomes a bitcast, since their types may differ.
void Variables::renameAccess(SDValue V, uint32_t Id, uint32_t B) {
  bool IsStore = (*Code)[V].Opc == ISD::STORE;
  SDValue Moved = IsStore ? (*Code)[V].Ops[0] : read(Id);
  MVT VT = IsStore ? All[Id].VT : (*Code)[V].VT;
  bool HasType = (*Code)[Moved].VT == VT;
  if (IsStore)
    write(Id, HasType ? Moved : V, B);
  else if (HasType)
    Loaded.push_back(V);
  if (!IsStore || All[Id].Role == Slot)
    (*Code)[V] = {.Opc = ISD::BITCAST,
                  .NumInlineOps = 1,
                  .VT = VT,
                  .Block = BlockId::Entry,
                  .Ops = {Moved}};
}

void Variables::rename(uint32_t B) {
  for (; !Undo.empty() && !Graph->dominates(Undo.back().Block, B);
       Undo.pop_back())
    All[Undo.back().Id].Current = Undo.back().Old;

  Range Own = Code->Blocks[B].Params;
  if (States[B].Taken != None) {
    Values.assign(Code->params(B).begin(), Code->params(B).end());
    for (uint32_t At = States[B].Taken; At != None; At = Items[At].Next) {
      uint32_t Id = Items[At].Value;
      Values.push_back(Code->addParam(All[Id].VT));
      write(Id, Values.back(), B);
    }
    Code->Blocks[B].Params = Code->addList(Values);
  }
  for (SDValue Param : Code->list(Own))
    write(Marks[Param.Id].OfValue, Param, B);

  for (SDValue V : Code->nodes(B)) {
    for (SDValue &Op : Code->operands(V))
      renameUse(Op);
    if (uint32_t Id = Marks[V.Id].OfAccess; Id != None && !All[Id].IsGivenUp)
      renameAccess(V, Id, B);
    for (unsigned I = 0; I != (*Code)[V].NumResults; ++I)
      write(Marks[V.Id + I].OfValue, V.getValue(I), B);
  }
  for (SDValue &Op : Code->operands(Code->Blocks[B].Terminator))
    renameUse(Op);
  for (Exit &Each : Code->exits(B)) {
    for (SDValue &Arg : Code->list(Each.Args))
      renameUse(Arg);
    uint32_t At = States[Each.Target].Taken;
    if (At == None)
      continue;
    Values.assign(Code->list(Each.Args).begin(), Code->list(Each.Args).end());
    for (; At != None; At = Items[At].Next)
      Values.push_back(read(Items[At].Value));
    Each.Args = Code->addList(Values);
  }
}

void Variables::rebuild(Body &Function, const Flow &Shape) {
  Code = &Function;
  Graph = &Shape;
  Marks.resize(Code->Nodes.size());
  States.assign(Code->Blocks.size(), {});
  for (uint32_t B : Graph->order())
    survey(B);
  findFrontiers();
  for (uint32_t Id = 0; Id != All.size(); ++Id)
    placeParams(Id);
  for (uint32_t B : Graph->order())
    rename(B);
  for (SDValue V : Loaded)
    Code->replace(V, (*Code)[V].Ops[0]);
  [](auto &...Lists) { (Lists.clear(), ...); }(Marks, All, Items, Undo, Loaded);
}

} // namespace dagsel::opt
